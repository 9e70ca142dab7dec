//! Moves the model down its gradient by Adam, and keeps a running average of its weights.
//!
//! The first layer is factorised. A piece's weights for a square in a bucket are its weights for any
//! square, plus a difference for that square, plus one for that bucket. Only the differences decay,
//! so what is rare starts from what the common cases have taught.

use chuhe::board::{Piece, Square};
use chuhe::eval::training::{self, BLOCK, PLACEMENTS, Shape};
use rayon::prelude::*;

use super::backprop::Block;
use super::model::{MAX_WEIGHT, Model};

/// The blocks that a thread takes at a time.
const CHUNK: usize = 512;
/// Adam's epsilon. It is large, so that a single sample of a rare input cannot take a full step.
const EPSILON: f32 = 0.01;

/// All that training changes about one block.
#[derive(Clone, Copy)]
pub struct Parameter {
    pub weights: Block,
    /// Adam's running means of the slopes and of their squares.
    pub moments: [Block; 2],
    pub average: Block,
}

/// The settings of one step.
#[derive(Clone, Copy)]
pub struct Step {
    pub rate: f32,
    /// The share of `rate` by which the weights of the inputs shrink.
    pub decay: f32,
    /// The share that the new weights get in the average.
    pub averaging: f32,
}

pub struct Optimiser {
    shape: Shape,
    /// The blocks of the shape, then a row for each piece and, with buckets, one for each placement.
    pub parameters: Vec<Parameter>,
    /// Each shared block, with the blocks that it is added to. A group comes after its members' groups.
    groups: Vec<(usize, Vec<usize>)>,
    /// By block, the shared one that is added to it.
    parents: Vec<Option<usize>>,
    /// The slopes of the shared blocks, and then their full weights.
    shared: Vec<Block>,
}

impl Optimiser {
    pub fn parameter_count(shape: Shape) -> usize {
        let placements = if shape.size().input_buckets > 1 { PLACEMENTS } else { 0 };
        shape.blocks() + (Piece::COUNT + placements) * shape.row()
    }

    pub fn new(Model { shape, mut blocks, .. }: Model) -> Self {
        let (row, buckets) = (shape.row(), shape.size().input_buckets);
        let squares = shape.blocks() + Piece::COUNT * row;
        let (mut groups, mut first_square) = (Vec::new(), 0);
        if buckets > 1 {
            let copies =
                |block: usize| (0..buckets).map(|it| it * PLACEMENTS * row + block).collect();
            groups.extend((0..PLACEMENTS * row).map(|block| (squares + block, copies(block))));
            first_square = squares;
        }
        blocks.resize(Self::parameter_count(shape), Block::ZERO);
        for (piece, part) in
            Piece::ALL.into_iter().flat_map(|it| (0..row).map(move |part| (it, part)))
        {
            let posts = Square::all().filter(|&square| training::can_stand(piece, square));
            let inputs = posts.map(|square| usize::from(training::placement(piece, square)));
            let members: Vec<usize> =
                inputs.map(|input| first_square + input * row + part).collect();
            groups.push((shape.blocks() + piece.index() * row + part, members));
        }
        let mut parents = vec![None; blocks.len()];
        for (shared, members) in &groups {
            let mut mean = Block::ZERO;
            for &member in members {
                mean.add_scaled(1.0 / members.len() as f32, &blocks[member]);
            }
            for &member in members {
                blocks[member].add_scaled(-1.0, &mean);
                parents[member] = Some(*shared);
            }
            blocks[*shared] = mean;
        }
        let shared = vec![Block::ZERO; blocks.len() - shape.blocks()];
        let fresh =
            |weights: Block| Parameter { weights, moments: [Block::ZERO; 2], average: weights };
        Self { shape, parameters: blocks.into_iter().map(fresh).collect(), groups, parents, shared }
    }

    /// Makes `model` the sums of the parts that `pick` chooses: the weights, or their averages.
    pub fn compose(&mut self, model: &mut Model, pick: impl Fn(&Parameter) -> &Block + Sync) {
        let Self { shape, parameters, groups, parents, shared } = self;
        let whole = |block: usize, shared: &[Block]| {
            let mut whole = *pick(&parameters[block]);
            parents[block].inspect(|parent| whole.add(&shared[parent - shape.blocks()]));
            whole
        };
        for &(block, _) in groups.iter().rev() {
            shared[block - shape.blocks()] = whole(block, shared);
        }
        in_parallel(
            &mut model.blocks,
            #[inline(always)]
            |index, block| *block = whole(index, shared),
        );
    }

    /// Follows the sum of the threads' `gradients`, and leaves them at zero.
    pub fn step(&mut self, gradients: &mut [Model], Step { rate, decay, averaging }: Step) {
        let Self { shape, parameters, groups, shared, .. } = self;
        let own = shape.blocks();
        let slopes = |block: usize, shared: &[Block]| {
            if block >= own {
                return shared[block - own];
            }
            let mut total = Block::ZERO;
            for gradient in &*gradients {
                total.add(&gradient.blocks[block]);
            }
            total
        };
        for (block, members) in &*groups {
            let mut total = Block::ZERO;
            for &member in members {
                total.add(&slopes(member, shared));
            }
            shared[block - own] = total;
        }
        let kept = shape.biases().start..own + Piece::COUNT * shape.row();
        in_parallel(
            parameters,
            #[inline(always)]
            |index, Parameter { weights, moments: [means, squares], average }| {
                let shrink = if kept.contains(&index) { 1.0 } else { 1.0 - rate * decay };
                let slopes = slopes(index, shared);
                for lane in 0..BLOCK {
                    let moments = [&mut means.0[lane], &mut squares.0[lane]];
                    let step = rate * adam_ascent(moments, slopes.0[lane], EPSILON);
                    weights.0[lane] =
                        (shrink * weights.0[lane] - step).clamp(-MAX_WEIGHT, MAX_WEIGHT);
                    average.0[lane] += averaging * (weights.0[lane] - average.0[lane]);
                }
            },
        );
        gradients.par_iter_mut().for_each(|gradient| gradient.blocks.fill(Block::ZERO));
    }
}

fn in_parallel<T: Send>(items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
    items.par_chunks_mut(CHUNK).enumerate().for_each(|(chunk, items)| {
        training::vectorised(
            #[inline(always)]
            || {
                for (index, item) in items.iter_mut().enumerate() {
                    work(chunk * CHUNK + index, item);
                }
            },
        );
    });
}

/// Running means of one parameter's slope and of its square.
pub type Moments = [f32; 2];

/// Updates Adam's moments with the latest slope, and returns the step uphill. Its size is near 1 if
/// the slopes agree and are well above `epsilon`.
#[inline(always)]
pub fn adam_ascent([mean, square]: [&mut f32; 2], slope: f32, epsilon: f32) -> f32 {
    // Means that faded to subnormal numbers would be very slow on some CPUs.
    let slope = slope + 1e-16;
    *mean += 0.1 * (slope - *mean);
    *square += 0.01 * (slope * slope - *square);
    *mean / (square.sqrt() + epsilon)
}
