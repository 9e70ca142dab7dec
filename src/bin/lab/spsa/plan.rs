//! What the file of a tuning run holds. `docs/spsa.md` has the layout.

use std::hash::Hash;

use serde::{Deserialize, Serialize};

use super::parameter::Parameter;
use crate::arena::journal::Format;
use crate::arena::setup::{Entrant, Fact, Terms};

/// All that must stay the same when a run is resumed.
#[derive(Serialize, Deserialize)]
pub struct Plan {
    pub engine: Entrant,
    pub terms: Terms,
    pub openings: String,
    pub seed: u64,
    pub parameters: Vec<Parameter>,
}

/// One pair of games, and what came of it.
#[derive(Serialize, Deserialize)]
pub struct Iteration {
    pub pair: u32,
    /// The wins less the losses of the engine that was shifted one way.
    pub score: i32,
    /// The value of each parameter afterwards.
    pub values: Vec<f64>,
}

impl Plan {
    pub fn facts(&self) -> Vec<Fact> {
        let names: Vec<_> = self.parameters.iter().map(|parameter| &*parameter.name).collect();
        let mut facts = self.terms.facts();
        facts.extend(self.engine.facts("the engine", false));
        facts.extend([
            ("the openings".into(), self.openings.clone()),
            ("the seed".into(), self.seed.to_string()),
            ("the parameters".into(), names.join(" ")),
        ]);
        facts.extend(self.parameters.iter().map(|one| ("a parameter".into(), one.to_string())));
        facts
    }

    /// Whether an iteration has a value for each parameter, within its bounds.
    pub fn admits(&self, Iteration { values, .. }: &Iteration) -> bool {
        let in_bounds = |(one, value): (&Parameter, &f64)| {
            (f64::from(one.min)..=f64::from(one.max)).contains(value)
        };
        values.len() == self.parameters.len() && self.parameters.iter().zip(values).all(in_bounds)
    }
}

impl Format for Plan {
    const NAME: &str = "chuhe-spsa";
    const WRITER: &str = "lab spsa";
    const LATEST_VERSION: u32 = 2;
    type Entry = Iteration;

    /// A reader of version 1 would take any rules for the WXF's.
    fn version(&self) -> u32 {
        if self.terms.rules.is_default() { 1 } else { 2 }
    }

    fn identity(iteration: &Iteration) -> impl Hash + Eq + use<> {
        iteration.pair
    }
}
