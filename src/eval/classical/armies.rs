//! What depends on which pieces are left, and not on where they stand.

use super::drawn::{self, Scale};
use super::terms::Phased;
use super::{tally, weights};
use crate::board::{Color, Kind, Piece, Position, Square};
use crate::memory;

/// How many of each piece there are, in fields of bits. Soldiers on the last rank count apart.
pub(super) type Census = u32;

/// What `piece` on `square` adds to a [`Census`].
pub(super) const fn census_unit(piece: Piece, square: Square) -> Census {
    let field = match piece.kind() {
        Kind::General => return 0,
        Kind::Soldier if drawn::last_rank(piece.color()).contains(square) => 13,
        kind => 2 * (kind.index() - 1),
    };
    1 << (16 * piece.color().index() + field)
}

#[derive(Clone, Copy, Default)]
pub(super) struct Armies {
    pub sum: Phased,
    pub phase: i32,
    /// For a lead of Red, and of Black.
    pub scales: [u8; 2],
}

impl Armies {
    #[inline(never)]
    pub fn of(position: &Position) -> Self {
        let mut armies = Self { phase: tally::phase(position), ..Self::default() };
        tally::tally_armies(position, &mut armies.sum);
        for leader in Color::ALL {
            armies.scales[leader.index()] = match drawn::scale(position, leader) {
                Scale::Zero => 0,
                Scale::Weight(force, defence) => weights::SCALES[force][defence],
                Scale::Full => drawn::FULL_SCALE as u8,
            };
        }
        armies
    }
}

const SLOT_BITS: u32 = 10;

/// The armies that a search has met lately.
pub(crate) struct KnownArmies(Box<[(Census, Armies); 1 << SLOT_BITS]>);

impl Default for KnownArmies {
    fn default() -> Self {
        // No position has this census.
        Self(memory::boxed((Census::MAX, Armies::default())))
    }
}

impl KnownArmies {
    #[inline(always)]
    pub(super) fn get(&mut self, census: Census, position: &Position) -> Armies {
        let slot = &mut self.0[(census.wrapping_mul(0x9E37_79B9) >> (32 - SLOT_BITS)) as usize];
        if slot.0 != census {
            *slot = (census, Armies::of(position));
        }
        slot.1
    }
}
