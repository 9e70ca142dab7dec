//! Training positions in memory, as the network's inputs: about 100 bytes each.

use chuhe::board::Position;
use chuhe::eval::training::{self, Input};

/// One position from the view of the side to move.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub placements: &'a [Input],
    pub relations: &'a [Input],
    pub bucket: usize,
    pub target: f32,
}

/// Each sample is its target, its bucket, two counts in a word, and then its inputs.
#[derive(Default)]
pub struct Samples {
    words: Vec<u16>,
    /// Where each sample starts.
    pub starts: Vec<usize>,
}

impl Samples {
    pub fn add(&mut self, position: &Position, target: f32) {
        let (relations, view) = (training::relations(position), position.side_to_move().index());
        let counts = [position.occupied().len() as u8, relations.len() as u8];
        let target = (target * f32::from(u16::MAX)).round() as u16;
        self.starts.push(self.words.len());
        self.words.extend([target, training::bucket(position) as u16, u16::from_le_bytes(counts)]);
        let inputs = training::placements(position).chain(relations);
        self.words.extend(inputs.map(|input| input ^ view as Input));
    }

    #[inline(always)]
    pub fn at(&self, start: usize) -> Sample<'_> {
        let (&[target, bucket, counts], inputs) =
            self.words[start..].split_first_chunk().expect("a sample starts there");
        let [placements, relations] = counts.to_le_bytes().map(usize::from);
        Sample {
            placements: &inputs[..placements],
            relations: &inputs[placements..][..relations],
            bucket: bucket.into(),
            target: f32::from(target) / f32::from(u16::MAX),
        }
    }

    /// Starts to fetch a sample that will soon be wanted.
    #[inline(always)]
    pub fn prefetch(&self, start: usize) {
        self.words[start..].iter().step_by(32).take(3).for_each(training::prefetch);
    }

    pub fn iter(&self) -> impl Iterator<Item = Sample<'_>> {
        self.starts.iter().map(|&start| self.at(start))
    }
}
