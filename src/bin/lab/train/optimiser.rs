//! Moves the model down its gradient, and is all that a checkpoint needs to hold.
//!
//! A piece's weights for a square are its weights for any square, plus a difference that decays.
//! So a rare square starts from what the common ones have taught.

use chuhe::board::{Piece, Square};
use chuhe::eval::training::{self, BLOCK, Shape};

use super::model::{Block, Model};
use crate::adam::{self, Moments};

/// A weight past this would overflow the engine's arithmetic.
const MAX_WEIGHT: f32 = 1.98;

pub struct Optimiser {
    shape: Shape,
    /// The blocks of the shape, and then a row for each piece.
    parameters: Vec<Block>,
    moments: Vec<[Moments; BLOCK]>,
    /// Each block of a piece on a square, with that of the piece anywhere.
    links: Vec<(usize, usize)>,
}

impl Optimiser {
    pub fn new(Model { shape, blocks: mut parameters }: Model) -> Self {
        let mut links = Vec::new();
        for piece in Piece::ALL {
            let squares = Square::all().filter(|&square| training::can_stand(piece, square));
            let rows: Vec<_> =
                squares.map(|it| shape.placement(training::placement(piece, it))).collect();
            for part in 0..shape.row() {
                let mut mean = Block::ZERO;
                for row in &rows {
                    mean.add(&parameters[row.start + part]);
                }
                let shift = Block(mean.0.map(|sum| -sum / rows.len() as f32));
                for row in &rows {
                    parameters[row.start + part].add(&shift);
                    links.push((row.start + part, parameters.len()));
                }
                parameters.push(Block(shift.0.map(|it| -it)));
            }
        }
        Self { shape, moments: vec![[[0.0; 2]; BLOCK]; parameters.len()], parameters, links }
    }

    #[inline(always)]
    pub fn model(&self) -> Model {
        let mut blocks = self.parameters[..self.shape.blocks()].to_vec();
        for &(own, shared) in &self.links {
            blocks[own].add(&self.parameters[shared]);
        }
        Model { shape: self.shape, blocks }
    }

    /// `decay` is the share of `rate` by which the weights of the inputs shrink.
    #[inline(always)]
    pub fn step(&mut self, gradient: Model, rate: f32, decay: f32) {
        let mut slopes = gradient.blocks;
        slopes.resize(self.parameters.len(), Block::ZERO);
        for &(own, shared) in &self.links {
            let slope = slopes[own];
            slopes[shared].add(&slope);
        }
        for (index, slopes) in slopes.iter().enumerate() {
            let kept = if index < self.shape.biases().start { 1.0 - rate * decay } else { 1.0 };
            let (weights, moments) = (&mut self.parameters[index].0, &mut self.moments[index]);
            for lane in 0..BLOCK {
                let step = rate * adam::ascent(&mut moments[lane], slopes.0[lane]);
                weights[lane] = (kept * weights[lane] - step).clamp(-MAX_WEIGHT, MAX_WEIGHT);
            }
        }
    }

    /// Every number that training changes.
    pub fn state(&mut self) -> impl Iterator<Item = &mut f32> {
        let moments = self.moments.as_flattened_mut().as_flattened_mut();
        self.parameters.iter_mut().flat_map(|block| &mut block.0).chain(moments)
    }
}
