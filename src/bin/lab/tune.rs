//! `lab tune`: fits the classical Eval's weights to self-play games, starting from nothing.

use std::io::{self, Write};
use std::path::PathBuf;

use chuhe::board::{Color, Position};
use chuhe::eval::tuning::{
    self, DEFENCES, FORCES, FULL_SCALE, OPENING_PHASE, SCALES, Scale, TERMS, TermCounter,
    WEIGHT_COUNT, WEIGHTS,
};
use rand::prelude::*;

use crate::labels::{Games, Labels, SCORE_UNIT, expectation};
use crate::train::optimiser::{Moments, adam_ascent};
use crate::{Failure, note};

const BATCH: usize = 8192;

/// Fit the classical Eval to self-play games, and print the new `src/eval/classical/weights.rs`.
#[derive(clap::Args)]
pub struct Tune {
    /// Shards, or folders of them.
    #[arg(required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    labels: Labels,
    /// The steps of descent, of 8192 positions each.
    #[arg(long, default_value_t = 6000)]
    steps: u32,
}

impl Tune {
    pub fn run(self) -> Result<(), Failure> {
        let Games { training, held_out } = Games::read(&self.shards, u64::MAX)?;
        let [mut samples, held_out] = [training, held_out].map(|games| {
            let mut samples = Vec::new();
            let mut add = |position: &Position, target: f32| {
                let is_red = position.side_to_move() == Color::Red;
                samples.push(Sample::new(position, if is_red { target } else { 1.0 - target }));
            };
            for game in games {
                self.labels.each(&game, |_| true, &mut add);
            }
            samples
        });
        let built_in = Model::built_in().loss(&held_out);
        note(format_args!("held-out loss of the built-in weights: {built_in:.6}"));

        let (mut model, mut moments) = (Model(vec![0.0; PARAMETERS]), vec![[0.0; 2]; PARAMETERS]);
        samples.shuffle(&mut StdRng::seed_from_u64(0));
        for (step, batch) in (1..=self.steps).zip(samples.chunks(BATCH).cycle()) {
            let progress = step as f32 / self.steps as f32;
            model.step(&mut moments, batch, 0.1 + 6.0 * (1.0 - progress).powi(2));
            if step % self.steps.div_ceil(5) == 0 {
                note(format_args!("step {step}: held-out loss {:.6}", model.loss(&held_out)));
            }
        }
        Ok(io::stdout().write_all(render(&model).as_bytes())?)
    }
}

/// Pulls weights to zero and scales to full, which settles those that few positions speak for.
const DECAY: f32 = 1e-9;
const SCALES_START: usize = 2 * WEIGHT_COUNT;
const PARAMETERS: usize = SCALES_START + FORCES * DEFENCES;

/// One position, as Eval sees it, from Red's side.
struct Sample {
    counts: Box<[(u16, i8)]>,
    /// The shares of the opening's and the ending's weights.
    blend: [f32; 2],
    /// For Red and for Black in the lead.
    scales: [Scale; 2],
    target: f32,
}

struct Counts([i8; WEIGHT_COUNT]);

impl TermCounter for Counts {
    fn add(&mut self, color: Color, index: usize, count: u32) {
        self.0[index] += if color == Color::Red { count as i8 } else { -(count as i8) };
    }
}

impl Sample {
    fn new(position: &Position, target: f32) -> Self {
        let mut counts = Counts([0; WEIGHT_COUNT]);
        tuning::count_material_terms(position, &mut counts);
        tuning::count_positional_terms(position, &mut counts);
        for (square, piece) in position.placement() {
            for index in tuning::piece_terms(piece, square) {
                counts.add(piece.color(), index, 1);
            }
        }
        let opening = tuning::phase(position) as f32 / OPENING_PHASE as f32;
        Self {
            counts: (0..).zip(counts.0).filter(|&(_, count)| count != 0).collect(),
            blend: [opening, 1.0 - opening],
            scales: Color::ALL.map(|leader| tuning::scale(position, leader)),
            target,
        }
    }
}

/// Each weight's two parts, and then each scale's distance from full.
struct Model(Vec<f32>);

impl Model {
    fn built_in() -> Self {
        let scales =
            SCALES.as_flattened().iter().map(|&scale| f32::from(scale) - FULL_SCALE as f32);
        Self(WEIGHTS.as_flattened().iter().map(|&weight| weight.into()).chain(scales).collect())
    }

    /// The sum before scaling, the scale's parameter, and the scale as a factor.
    fn forward(&self, sample: &Sample) -> (f32, Option<usize>, f32) {
        let mut parts = [0.0; 2];
        for &(index, count) in &sample.counts {
            parts[0] += self.0[2 * usize::from(index)] * f32::from(count);
            parts[1] += self.0[2 * usize::from(index) + 1] * f32::from(count);
        }
        let sum = parts[0] * sample.blend[0] + parts[1] * sample.blend[1];
        match sample.scales[usize::from(sum <= 0.0)] {
            Scale::Zero => (sum, None, 0.0),
            Scale::Weight(force, defence) => {
                let scale = SCALES_START + force * DEFENCES + defence;
                (sum, Some(scale), 1.0 + self.0[scale] / FULL_SCALE as f32)
            }
            Scale::Full => (sum, None, 1.0),
        }
    }

    fn score(&self, sample: &Sample) -> f32 {
        let (sum, _, factor) = self.forward(sample);
        sum * factor
    }

    /// The mean squared error of the expected result.
    fn loss(&self, samples: &[Sample]) -> f64 {
        let error =
            |sample: &Sample| f64::from(expectation(self.score(sample)) - sample.target).powi(2);
        samples.iter().map(error).sum::<f64>() / samples.len() as f64
    }

    fn gradient(&self, samples: &[Sample]) -> Vec<f32> {
        let mut gradient = vec![0.0; PARAMETERS];
        for sample in samples {
            let (sum, scale, factor) = self.forward(sample);
            let expected = expectation(sum * factor);
            let slope = 2.0 * (expected - sample.target) * expected * (1.0 - expected)
                / (SCORE_UNIT * samples.len() as f32);
            let [opening, ending] = sample.blend.map(|share| slope * factor * share);
            for &(index, count) in &sample.counts {
                gradient[2 * usize::from(index)] += opening * f32::from(count);
                gradient[2 * usize::from(index) + 1] += ending * f32::from(count);
            }
            if let Some(scale) = scale {
                gradient[scale] += slope * sum / FULL_SCALE as f32;
            }
        }
        gradient
    }

    /// One step of Adam.
    fn step(&mut self, moments: &mut [Moments], batch: &[Sample], rate: f32) {
        // Material, the first term, is free to take up what the others have in common.
        let first_decayed = 2 * TERMS[1].start;
        for (index, slope) in self.gradient(batch).into_iter().enumerate() {
            let parameter = &mut self.0[index];
            let slope = slope + if index < first_decayed { 0.0 } else { DECAY * *parameter };
            *parameter -= rate * adam_ascent(moments[index].each_mut(), slope, 1e-9);
            if index >= SCALES_START {
                *parameter = parameter.clamp(-FULL_SCALE as f32, FULL_SCALE as f32);
            }
        }
    }
}

const PREAMBLE: &str = "\
//! Eval's weights, as `lab tune` fitted them to our own games. Not for editing by hand.

use super::material::{DEFENCES, FORCES};
use super::terms::WEIGHT_COUNT;

/// The score in the opening and in the ending of each of [`super::terms`], row by row.
#[rustfmt::skip]
pub static WEIGHTS: [[i16; 2]; WEIGHT_COUNT] = [";

const INTERLUDE: &str = "\
];

/// In 64ths, placed by [`super::material::scale`].
#[rustfmt::skip]
pub static SCALES: [[u8; DEFENCES]; FORCES] = [";

fn render(model: &Model) -> String {
    let (weights, scales) = model.0.split_at(SCALES_START);
    let weights: Vec<i16> = weights.iter().map(|weight| weight.round() as i16).collect();
    let scales: Vec<u8> = scales.iter().map(|it| (it + FULL_SCALE as f32).round() as u8).collect();
    let mut lines = vec![PREAMBLE.to_owned()];
    for term in TERMS {
        lines.push(format!("    // {}", term.name));
        for row in weights.as_chunks().0[term.start..].chunks(term.columns).take(term.rows) {
            let pairs: Vec<String> =
                row.iter().map(|[opening, ending]| format!("[{opening:4},{ending:4}],")).collect();
            lines.push(format!("    {}", pairs.join(" ")));
        }
    }
    lines.push(INTERLUDE.to_owned());
    lines.extend(scales.chunks(DEFENCES).map(|row| format!("    {row:3?},")));
    lines.join("\n") + "\n];\n"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::openings::random_positions;

    #[test]
    fn the_model_is_the_engines_eval() {
        let model = Model::built_in();
        for position in random_positions(1500) {
            let sign = if position.side_to_move() == Color::Red { 1.0 } else { -1.0 };
            let gap = sign * model.score(&Sample::new(&position, 0.5))
                - chuhe::eval::evaluate_classical(&position) as f32;
            assert!(gap.abs() < 1.01, "{position}: {gap}");
        }
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let samples: Vec<_> =
            random_positions(1500).iter().map(|position| Sample::new(position, 0.9)).collect();
        let mut model = Model::built_in();
        let mut checked = [0; 2];
        for (index, slope) in
            model.gradient(&samples).into_iter().enumerate().filter(|(_, slope)| slope.abs() > 1e-6)
        {
            let [below, above, _] = [-0.5, 1.0, -0.5].map(|shift| {
                model.0[index] += shift;
                model.loss(&samples) as f32
            });
            assert!((above - below - slope).abs() < 0.1 * slope.abs() + 1e-6, "{index}");
            checked[usize::from(index >= SCALES_START)] += 1;
        }
        assert!(checked.iter().all(|&count| count > 3), "{checked:?}");
    }
}
