//! The first layer's sums over the rays at each ply, each made from those of a like position.

use super::inputs::Input;
use super::kernel::Block;
use super::rays::Rays;
use super::shape::Shape;
use super::weights::Network;
use crate::board::Position;

/// Each ply's sums always match its rays, even when the search has left that position.
#[derive(Default)]
pub struct RaySums {
    rays: Vec<Rays>,
    /// For each ply and each block of neurons, Red's view and Black's.
    sums: Vec<[Block; 2]>,
}

impl RaySums {
    #[cold]
    fn grow(&mut self, shape: Shape, plies: usize) {
        self.rays.resize(plies, Rays::NONE);
        self.sums.resize(plies * shape.relation_row(), [Block::ZERO; 2]);
    }

    #[inline(always)]
    pub fn at(&self, shape: Shape, ply: usize, part: usize) -> &[Block; 2] {
        &self.sums[ply * shape.relation_row() + part]
    }

    /// Makes the sums at `ply` those of `position`, starting from the ones at `like`.
    #[inline(always)]
    pub fn update(&mut self, network: &Network, like: usize, ply: usize, position: &Position) {
        let (Network { shape, blocks, .. }, new) = (network, Rays::of(position));
        if self.rays.len() <= ply {
            self.grow(*shape, ply + 1);
        }
        let (old, changes) = (&self.rays[like], new.changes(&self.rays[like]));
        for part in 0..shape.relation_row() {
            // A ray looks the same in a mirror, so no perspective is needed.
            let weights = |input: Input| blocks[shape.relation(input.into()).start + part];
            let ([mut red, mut black], mut rest) = (*self.at(*shape, like, part), changes);
            while rest != 0 {
                let slot = rest.trailing_zeros() as usize;
                let (gone, come) = (old.0[slot], new.0[slot]);
                red = red + weights(come) - weights(gone);
                black = black + weights(come ^ 1) - weights(gone ^ 1);
                rest &= rest - 1;
            }
            self.sums[ply * shape.relation_row() + part] = [red, black];
        }
        self.rays[ply] = new;
    }
}
