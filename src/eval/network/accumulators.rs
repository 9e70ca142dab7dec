//! The neurons' sums over the placement at each ply, brought up to date only when they are needed.

use super::Network;
use super::inputs::{self, INPUTS, Input};
use super::kernel::{self, Block};
use super::relations::{Found, add_relations};
use super::shape::{BLOCK, INPUT_UNIT, OUTPUT_UNIT, Shape, bucket};
use crate::board::{Color, Position, Undo};
use crate::cpu;
use crate::eval::classical::attackers;
use crate::eval::follower::PLIES;

/// That of the built-in network.
const USUAL: Shape = Shape::new(2 * BLOCK).expect("a width of two blocks");

/// What a move does to the inputs. The default does nothing, as a pass.
#[derive(Clone, Copy, Default)]
struct Change {
    left: Input,
    reached: Input,
    captured: Option<Input>,
}

/// The first block of each view, to which the relations add.
struct Related<'a> {
    /// By input, though only those of the relations mean anything.
    weights: &'a [Block; INPUTS],
    red: Block,
    black: Block,
}

impl Found for Related<'_> {
    #[inline(always)]
    fn push(&mut self, input: Input) {
        let input = usize::from(input);
        let views = &self.weights.as_chunks::<2>().0[input / 2];
        self.red = self.red + views[input % 2];
        self.black = self.black + views[1 - input % 2];
    }
}

pub struct Accumulators<'a> {
    network: &'a Network,
    /// For each ply that has been reached, Red's view and then Black's.
    sums: Vec<Block>,
    /// By the ply at which it was made.
    changes: Box<[Change; PLIES]>,
    /// The sums are right up to this ply.
    known: usize,
}

impl<'a> Accumulators<'a> {
    pub fn new(network: &'a Network, root: &Position) -> Self {
        let Network { shape, blocks, .. } = network;
        let mut sums = blocks[shape.biases()].repeat(2);
        for (view, sums) in (0..).zip(sums.chunks_mut(shape.row())) {
            for input in inputs::placements(root) {
                for (sum, weights) in sums.iter_mut().zip(&blocks[shape.placement(input ^ view)]) {
                    *sum = *sum + *weights;
                }
            }
        }
        Self { network, sums, changes: Box::new([Change::default(); PLIES]), known: 0 }
    }

    #[inline(always)]
    pub fn make(&mut self, ply: usize, &Undo { mv, piece, captured, .. }: &Undo) {
        let change = Change {
            left: inputs::placement(piece, mv.from),
            reached: inputs::placement(piece, mv.to),
            captured: captured.map(|victim| inputs::placement(victim, mv.to)),
        };
        self.note(ply, change);
    }

    #[inline(always)]
    pub fn pass(&mut self, ply: usize) {
        self.note(ply, Change::default());
    }

    #[inline(always)]
    fn note(&mut self, ply: usize, change: Change) {
        self.changes[ply % PLIES] = change;
        self.known = self.known.min(ply);
    }

    /// The worth of `position`, which is the one at `ply`, to the side to move.
    #[inline(always)]
    pub fn value(&mut self, ply: usize, position: &Position) -> i32 {
        cpu::accelerated(
            #[inline(always)]
            || {
                // A constant width takes more than half off the instructions.
                let worth = match self.network.shape {
                    USUAL => self.output(USUAL, ply, position),
                    shape => self.output(shape, ply, position),
                };
                let us = position.side_to_move();
                // With nothing to mate with, no lead wins.
                let leader = if worth > 0 { us } else { !us };
                if attackers(position, leader).is_empty() { 0 } else { worth }
            },
        )
    }

    #[inline(always)]
    fn advance(&mut self, shape: Shape) {
        let blocks = &self.network.blocks[..shape.blocks()];
        let (row, change) = (shape.row(), self.changes[self.known % PLIES]);
        let start = 2 * row * self.known;
        if self.sums.len() < start + 4 * row {
            self.sums.extend_from_within(start..);
        }
        let (before, after) = self.sums[start..start + 4 * row].split_at_mut(2 * row);
        for view in 0..2 {
            let weights = |input: Input| &blocks[shape.placement(input ^ view as Input)];
            let (before, after) = (&before[view * row..][..row], &mut after[view * row..][..row]);
            let (left, reached) = (weights(change.left), weights(change.reached));
            for index in 0..row {
                after[index] = before[index] - left[index] + reached[index];
            }
            if let Some(captured) = change.captured {
                for (sum, weights) in after.iter_mut().zip(weights(captured)) {
                    *sum = *sum - *weights;
                }
            }
        }
        self.known += 1;
    }

    #[inline(always)]
    fn output(&mut self, shape: Shape, ply: usize, position: &Position) -> i32 {
        while self.known < ply {
            self.advance(shape);
        }
        let Network { scale, blocks, .. } = self.network;
        let blocks = &blocks[..shape.blocks()];
        let views = self.sums[2 * shape.row() * ply..][..2 * shape.row()].split_at(shape.row());
        let weights = blocks[shape.relation(0)..].first_chunk().expect("there is one for each");
        let mut related = Related { weights, red: views.0[0], black: views.1[0] };
        add_relations(position, &mut related);
        let Related { red, black, .. } = related;

        let (bucket, us) = (bucket(position), position.side_to_move());
        let weights = |color: Color| &blocks[shape.outputs(bucket, usize::from(color != us))];
        let (for_red, for_black) = (weights(Color::Red), weights(Color::Black));
        let mut sum = kernel::activate_and_weigh([(red, &for_red[0]), (black, &for_black[0])]);
        for index in 1..shape.row() {
            let pairs = [(views.0[index], &for_red[index]), (views.1[index], &for_black[index])];
            sum = sum.wrapping_add(kernel::activate_and_weigh(pairs));
        }
        let bias = blocks[shape.output_biases()].0[bucket];
        let output = i64::from(sum) / i64::from(INPUT_UNIT) + i64::from(bias);
        (output * i64::from(*scale) / i64::from(INPUT_UNIT * OUTPUT_UNIT)).clamp(-MAX, MAX) as i32
    }
}

/// Whatever a file holds, its scores stay in the range that a search can work with.
const MAX: i64 = 15_000;
