//! Simultaneous perturbation stochastic approximation (Spall, 1992).
//!
//! Every parameter is pushed up or down at random for one engine, and the other way for its
//! opponent. The values then move a little towards the winner's. What the other parameters did to
//! the result averages out, so one pair of games is a sample of the whole gradient.

use rand::prelude::*;

use super::parameter::Parameter;

/// The usual exponents by which the perturbation and the gain shrink over a run.
const GAMMA: f64 = 0.101;
const ALPHA: f64 = 0.602;
/// The gain shrinks as if this share of the run came before it, which tames the first moves.
const STABILITY: f64 = 0.1;

/// With this rate, chance alone moves a value by about half a step, however long the run.
pub fn usual_rate(pairs: u32) -> f64 {
    0.3 / f64::from(pairs).sqrt()
}

/// The values with which the two engines play one pair.
pub struct Trial {
    pub plus: Vec<i32>,
    pub minus: Vec<i32>,
}

pub struct Optimiser<'a> {
    parameters: &'a [Parameter],
    /// The length of the whole run.
    pairs: u32,
    /// The share of a step by which a won game moves a value, at the end of the run.
    rate: f64,
    pub values: Vec<f64>,
    /// The pairs that have been learnt from.
    pub done: u32,
}

impl<'a> Optimiser<'a> {
    pub fn new(parameters: &'a [Parameter], pairs: u32, rate: f64) -> Self {
        let values = parameters.iter().map(|parameter| parameter.start.into()).collect();
        Self { parameters, pairs, rate, values, done: 0 }
    }

    pub fn trial(&self, rng: &mut impl Rng) -> Trial {
        let sides = self.parameters.iter().zip(&self.values).map(|(parameter, value)| {
            let sign = if rng.random() { 1.0 } else { -1.0 };
            let shift = sign * parameter.step * self.perturbation();
            // Rounded at random, so that on average the engines get even a fraction.
            let centre = value + rng.random::<f64>();
            let whole = |value: f64| (value.floor() as i32).clamp(parameter.min, parameter.max);
            (whole(centre + shift), whole(centre - shift))
        });
        let (plus, minus) = sides.unzip();
        Trial { plus, minus }
    }

    /// `score` is the wins less the losses of the engine that played with `trial.plus`.
    pub fn learn(&mut self, trial: &Trial, score: i32) {
        let rate = self.rate * self.gain() / self.perturbation().powi(2);
        for (index, value) in self.values.iter_mut().enumerate() {
            let Parameter { min, max, .. } = self.parameters[index];
            let shift = f64::from(trial.plus[index] - trial.minus[index]) / 2.0;
            let moved = (*value + rate * f64::from(score) * shift).clamp(min.into(), max.into());
            // A number with few digits comes back exactly from the file.
            *value = (moved * 1e6).round() / 1e6;
        }
        self.done += 1;
    }

    /// The values as the search can use them.
    pub fn rounded(&self) -> Vec<i32> {
        self.values.iter().map(|value| value.round() as i32).collect()
    }

    /// Spall's c(k), as a multiple of its last value.
    fn perturbation(&self) -> f64 {
        self.progress().powf(-GAMMA)
    }

    /// Spall's a(k), as a multiple of its last value.
    fn gain(&self) -> f64 {
        ((1.0 + STABILITY) / (self.progress() + STABILITY)).powf(ALPHA)
    }

    fn progress(&self) -> f64 {
        f64::from(self.done + 1) / f64::from(self.pairs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parameter(start: i32, step: f64) -> Parameter {
        Parameter { name: String::new(), start, step, min: -100_000, max: 100_000 }
    }

    /// Tunes by simulated games, of which 40% are drawn, between engines of the strength `elo`.
    fn tune(
        parameters: &[Parameter],
        pairs: u32,
        seed: u64,
        elo: impl Fn(&[i32]) -> f64,
    ) -> Vec<i32> {
        let mut optimiser = Optimiser::new(parameters, pairs, usual_rate(pairs));
        let mut rng = StdRng::seed_from_u64(seed);
        for _ in 0..pairs {
            let trial = optimiser.trial(&mut rng);
            let expected =
                1.0 / (1.0 + 10_f64.powf((elo(&trial.minus) - elo(&trial.plus)) / 400.0));
            let mut game = || match rng.random::<f64>() - expected {
                ..-0.2 => 1,
                0.2.. => -1,
                _ => 0,
            };
            optimiser.learn(&trial, game() + game());
        }
        optimiser.rounded()
    }

    #[test]
    fn noisy_games_lead_most_of_the_way_to_the_best_values() {
        let parameters = [(100, 20.0), (9000, 1800.0), (3, 1.0), (-50, 10.0), (400, 80.0)]
            .map(|(start, step)| parameter(start, step));
        let best = [150, 5400, 5, -70, 400];
        // A step away from its best value, each parameter costs 3 Elo.
        let elo = |values: &[i32]| -> f64 {
            let distance = |i: usize| f64::from(values[i] - best[i]) / parameters[i].step;
            (0..best.len()).map(|index| -3.0 * distance(index).powi(2)).sum()
        };
        assert!(elo(&parameters.each_ref().map(|parameter| parameter.start)) < -50.0);
        for seed in 0..10 {
            let values = tune(&parameters, 10_000, seed, elo);
            assert!(elo(&values) > -6.0, "seed {seed}: {values:?}");
        }
    }

    #[test]
    fn chance_alone_moves_a_value_about_half_a_step_in_a_run_of_any_length() {
        for pairs in [100, 2000] {
            let drift = |seed| tune(&[parameter(0, 1000.0)], pairs, seed, |_| 0.0)[0];
            let drifts: Vec<f64> = (0..100).map(|seed| f64::from(drift(seed)) / 1000.0).collect();
            let mean = drifts.iter().sum::<f64>() / 100.0;
            let spread = (drifts.iter().map(|drift| drift * drift).sum::<f64>() / 100.0).sqrt();
            assert!(mean.abs() < 0.2 && (0.4..0.7).contains(&spread), "{mean} and {spread}");
        }
    }

    #[test]
    fn no_engine_gets_a_value_out_of_bounds_or_moves_one_that_is_held() {
        let parameters = [Parameter { min: 8, max: 12, ..parameter(9, 3.0) }, parameter(7, 0.0)];
        let values = tune(&parameters, 500, 1, |values| {
            assert!((8..=12).contains(&values[0]) && values[1] == 7, "{values:?}");
            50.0 * f64::from(values[0])
        });
        assert_eq!(values, [12, 7]);
    }
}
