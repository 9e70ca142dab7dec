//! The network in floating point, with its gradient.

use chuhe::eval::Network;
use chuhe::eval::training::{self, BLOCK, INPUT_UNIT, INPUTS, Input, OUTPUT_UNIT, Shape};
use rand::prelude::*;

use super::samples::{Sample, Samples};
use crate::labels::{SCORE_UNIT, expectation};

/// The weights in a block of [`Shape`].
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Block(pub [f32; BLOCK]);

impl Block {
    pub const ZERO: Self = Self([0.0; BLOCK]);

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for lane in 0..BLOCK {
            self.0[lane] += other.0[lane];
        }
    }
}

/// What each input is taken for: itself, or its reflection.
pub type Lens = [Input; INPUTS];

pub fn plain_lens() -> Lens {
    std::array::from_fn(|input| input as Input)
}

/// Weights, or a slope for each.
#[derive(Clone)]
pub struct Model {
    pub shape: Shape,
    pub blocks: Vec<Block>,
}

impl Model {
    pub fn zero(shape: Shape) -> Self {
        Self { shape, blocks: vec![Block::ZERO; shape.blocks()] }
    }

    pub fn random(shape: Shape, rng: &mut impl Rng) -> Self {
        let mut model = Self::zero(shape);
        for (index, block) in model.blocks.iter_mut().enumerate() {
            let (centre, spread) = match index {
                _ if shape.biases().contains(&index) => (0.25, 0.1),
                _ if index < shape.biases().start => (0.0, 0.03),
                _ => (0.0, 0.1),
            };
            block.0.fill_with(|| centre + rng.random_range(-spread..spread));
        }
        model
    }

    /// Takes over the neurons of a network that is no wider. The others start with no say.
    pub fn adopt(&mut self, network: &Network) {
        let (shape, (old, weights)) = (self.shape, network.weights());
        self.blocks[shape.outputs(0, 0).start..].fill(Block::ZERO);
        let rows = |shape: Shape| {
            let inputs = (0..training::PLACEMENTS as Input).map(move |it| shape.placement(it));
            let outputs = (0..2 * training::BUCKETS).map(move |it| shape.outputs(it / 2, it % 2));
            let relations =
                (training::PLACEMENTS..INPUTS).map(move |it| shape.relation(it as Input));
            let singles = relations.chain([shape.output_biases()]).map(|block| block..block + 1);
            inputs.chain([shape.biases()]).chain(outputs).chain(singles)
        };
        for (to, from) in rows(shape).zip(rows(old)).flat_map(|(to, from)| to.zip(from)) {
            self.blocks[to] = Block(weights[from].map(|it| f32::from(it) / unit(shape, to)));
        }
    }

    /// The network file, in which an output of 1 is a score of `scale`.
    pub fn export(&self, scale: u16) -> Vec<u8> {
        let blocks = self.blocks.iter().enumerate();
        let rounded =
            blocks.map(|(at, block)| block.0.map(|it| (it * unit(self.shape, at)).round() as i16));
        training::encode(self.shape, scale, &rounded.collect::<Vec<_>>())
    }

    /// The score for the side to move. It leaves the neurons' activity, before squaring, in `active`.
    #[inline(always)]
    pub fn score(&self, sample: Sample, lens: &Lens, active: &mut [Block]) -> f32 {
        let Self { shape, blocks } = self;
        let mut totals = [0.0; 16];
        for (place, active) in active.iter_mut().enumerate() {
            let (part, view) = (place / 2, place % 2);
            let seen = |input: Input| lens[usize::from(input)] ^ view as Input;
            let mut sums = blocks[shape.biases().start + part];
            for &input in sample.placements {
                sums.add(&blocks[shape.placement(seen(input)).start + part]);
            }
            for &input in if part == 0 { sample.relations } else { &[] } {
                sums.add(&blocks[shape.relation(seen(input))]);
            }
            let weights = &blocks[shape.outputs(sample.bucket, view).start + part];
            for lane in 0..BLOCK {
                active.0[lane] = sums.0[lane].clamp(0.0, 1.0);
            }
            // Separate totals, as the compiler may not reorder one long sum into vectors.
            for (active, weights) in active.0.chunks(16).zip(weights.0.chunks(16)) {
                for lane in 0..totals.len() {
                    totals[lane] += active[lane] * active[lane] * weights[lane];
                }
            }
        }
        SCORE_UNIT * (totals.iter().sum::<f32>() + blocks[shape.output_biases()].0[sample.bucket])
    }

    /// Room for [`Model::score`] to work in.
    pub fn scratch(&self) -> Vec<Block> {
        vec![Block::ZERO; 2 * self.shape.row()]
    }

    /// The mean squared error of the expected result.
    pub fn loss(&self, samples: &Samples) -> f64 {
        let (lens, mut active, mut total) = (plain_lens(), self.scratch(), 0.0);
        training::accelerated(
            #[inline(always)]
            || {
                for sample in samples.iter() {
                    let expected = expectation(self.score(sample, &lens, &mut active));
                    total += f64::from(expected - sample.target).powi(2);
                }
            },
        );
        total / samples.starts.len() as f64
    }

    /// Adds the slopes of one sample's squared error to `gradient`, and returns that error.
    #[inline(always)]
    pub fn learn(
        &self,
        sample: Sample,
        lens: &Lens,
        active: &mut [Block],
        gradient: &mut Self,
    ) -> f32 {
        let (shape, slopes) = (self.shape, &mut gradient.blocks[..]);
        let expected = expectation(self.score(sample, lens, active));
        let error = expected - sample.target;
        let slope = 2.0 * error * expected * (1.0 - expected);
        slopes[shape.output_biases()].0[sample.bucket] += slope;
        for (place, active) in active.iter().enumerate() {
            let (part, view) = (place / 2, place % 2);
            let seen = |input: Input| lens[usize::from(input)] ^ view as Input;
            let outputs = shape.outputs(sample.bucket, view).start + part;
            let (weights, mut of_sums, mut of_outputs) = (self.blocks[outputs], *active, *active);
            for lane in 0..BLOCK {
                let active = active.0[lane];
                of_outputs.0[lane] = slope * active * active;
                of_sums.0[lane] =
                    2.0 * slope * weights.0[lane] * if active < 1.0 { active } else { 0.0 };
            }
            slopes[outputs].add(&of_outputs);
            slopes[shape.biases().start + part].add(&of_sums);
            for &input in sample.placements {
                slopes[shape.placement(seen(input)).start + part].add(&of_sums);
            }
            for &input in if part == 0 { sample.relations } else { &[] } {
                slopes[shape.relation(seen(input))].add(&of_sums);
            }
        }
        error * error
    }
}

/// The integer that stands for 1 in this block of a file.
fn unit(shape: Shape, block: usize) -> f32 {
    f32::from(match block {
        _ if block < shape.biases().end => INPUT_UNIT,
        _ if block < shape.output_biases() => OUTPUT_UNIT,
        _ => INPUT_UNIT * OUTPUT_UNIT,
    })
}

#[cfg(test)]
mod tests {
    use chuhe::board::Position;
    use chuhe::eval::Evaluator;

    use super::*;
    use crate::openings::random_positions;

    fn model(width: usize) -> Model {
        let mut model = Model::random(Shape::new(width).unwrap(), &mut StdRng::seed_from_u64(1));
        model.blocks.iter_mut().flat_map(|block| &mut block.0).for_each(|weight| *weight *= 2.0);
        model
    }

    fn samples(positions: &[Position]) -> Samples {
        let mut samples = Samples::default();
        for position in positions {
            samples.add(position, 0.9);
        }
        samples
    }

    fn scores(model: &Model, samples: &Samples) -> Vec<f32> {
        samples.iter().map(|it| model.score(it, &plain_lens(), &mut model.scratch())).collect()
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        const STEP: f32 = 0.004;
        let positions: Vec<_> = random_positions(400).into_iter().step_by(20).collect();
        let (mut model, samples) = (model(128), samples(&positions));
        let mut gradient = Model::zero(model.shape);
        for sample in samples.iter() {
            model.learn(sample, &plain_lens(), &mut model.scratch(), &mut gradient);
        }
        let (mut miss, mut size) = (0.0, 0.0);
        for (index, block) in gradient.blocks.iter().enumerate() {
            let lane = if index == model.shape.output_biases() { 3 } else { index % BLOCK };
            let slope = block.0[lane] / positions.len() as f32;
            let [below, above, _] = [-STEP, 2.0 * STEP, -STEP].map(|shift| {
                model.blocks[index].0[lane] += shift;
                model.loss(&samples)
            });
            let gap = ((above - below) as f32 / (2.0 * STEP) - slope).abs();
            // A neuron that crosses its ceiling within the step blurs a slope a little.
            assert!(gap < 0.1 * slope.abs() + 1e-3, "block {index}");
            (miss, size) = (miss + gap, size + slope.abs());
        }
        assert!(miss < 0.02 * size, "{miss} of {size}");
    }

    #[test]
    fn the_engine_tracks_the_float_model() {
        let (model, positions) = (model(128), &random_positions(150));
        let evaluator = Evaluator::Network(Network::from_bytes(&model.export(300)).unwrap());
        let (mut miss, mut size) = (0.0, 0.0);
        for (position, score) in positions.iter().zip(scores(&model, &samples(positions))) {
            miss += (evaluator.evaluate(position) as f32 - score).abs();
            size += score.abs();
        }
        assert!(miss < 0.08 * size, "{miss} of {size}");
    }

    #[test]
    fn a_wider_model_that_adopts_a_network_scores_as_the_engine_does() {
        let (network, positions) =
            (Network::from_bytes(&model(128).export(300)).unwrap(), random_positions(150));
        let mut wider = model(256);
        wider.adopt(&network);
        let evaluator = Evaluator::Network(network);
        for (position, score) in positions.iter().zip(scores(&wider, &samples(&positions))) {
            assert!((evaluator.evaluate(position) as f32 - score).abs() < 1.1, "{position}");
        }
    }
}
