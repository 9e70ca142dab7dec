//! A shuffle buffer: some games' positions, decoded into the rows of weights that they use.

use chuhe::board::Position;
use chuhe::eval::training::{self, Input, Perspective, Rays, Shape};

use crate::labels::Labels;
use crate::shard::Record;

/// For one input, its row in the mover's view and in the other.
type Rows = [u16; 2];

/// One position.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub placements: &'a [Rows],
    pub relations: &'a [Rows],
    pub bucket: usize,
    pub target: f32,
}

#[derive(Clone, Copy)]
pub struct Entry {
    start: u32,
    placements: u8,
    relations: u8,
    bucket: u8,
    target: f32,
}

#[derive(Default)]
pub struct Samples {
    rows: Vec<Rows>,
    /// In the order in which they are handed out.
    pub entries: Vec<Entry>,
}

impl Samples {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.entries.clear();
    }

    pub fn add_game(&mut self, shape: Shape, labels: Labels, game: &Record) {
        training::vectorised(
            #[inline(always)]
            || {
                labels.each(
                    game,
                    #[inline(always)]
                    |position, target| self.add(shape, position, target),
                );
            },
        );
    }

    #[inline(always)]
    pub fn add(&mut self, shape: Shape, position: &Position, target: f32) {
        let (is_extended, us) = (shape.size().is_extended, position.side_to_move());
        let views = [us, !us].map(|side| Perspective::of(shape, position, side));
        let (start, placements) = (self.rows.len(), position.occupied().len() as usize);
        let placement = |input: Input| views.map(|it| it.placement(input) as u16);
        let relation = |input: Input| views.map(|it| it.image(input) as u16);
        self.rows.extend(training::placements(position).map(placement));
        self.rows.extend(training::relations(position, is_extended).iter().copied().map(relation));
        if is_extended {
            self.rows.extend(Rays::of(position).inputs().map(relation));
        }
        self.entries.push(Entry {
            start: start as u32,
            placements: placements as u8,
            relations: (self.rows.len() - start - placements) as u8,
            bucket: training::bucket(position) as u8,
            target,
        });
    }

    #[inline(always)]
    pub fn at(&self, index: usize) -> Sample<'_> {
        const AHEAD: usize = 3;
        if let Some(later) = self.entries.get(index + AHEAD) {
            self.rows[later.start as usize..]
                .iter()
                .step_by(16)
                .take(6)
                .for_each(chuhe::plumbing::prefetch);
        }
        let Entry { start, placements, relations, bucket, target } = self.entries[index];
        let (placements, rest) = self.rows[start as usize..].split_at(placements.into());
        Sample { placements, relations: &rest[..relations.into()], bucket: bucket.into(), target }
    }
}
