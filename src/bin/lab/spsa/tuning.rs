//! A run under way, and the loop in which each job plays its pairs.

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, PoisonError};

use chuhe::protocol::client::Spec;
use chuhe::rules::Game;

use super::engine;
use super::optimiser::{Optimiser, Trial};
use super::plan::{Iteration, Plan};
use crate::Failure;
use crate::arena::conditions::Conditions;
use crate::arena::journal::Journal;
use crate::arena::progress::Progress;
use crate::arena::referee;
use crate::arena::supply::Supply;

pub struct Tuning<'a> {
    pub engine: &'a Spec,
    pub conditions: &'a Conditions,
    pub plan: &'a Plan,
    pub supply: &'a Supply,
    pub stopped: &'a AtomicBool,
    pub state: Mutex<State<'a>>,
}

/// What the jobs share. None waits for another: each starts a pair from the latest values.
pub struct State<'a> {
    pub optimiser: Optimiser<'a>,
    pub unplayed: Box<dyn Iterator<Item = u32> + Send>,
    pub journal: Option<Journal>,
    pub progress: Progress,
}

/// The numbers of the pairs that bring a run to its length, those lost to a kill first.
pub fn unplayed(pairs: u32, played: &[Iteration]) -> impl Iterator<Item = u32> + use<> {
    let played: HashSet<_> = played.iter().map(|iteration| iteration.pair).collect();
    let missing = (pairs as usize).saturating_sub(played.len());
    (0..pairs).filter(move |pair| !played.contains(pair)).take(missing)
}

impl<'a> Tuning<'a> {
    /// Plays pairs until none is left or the run is stopped.
    pub fn work(&self) -> Result<(), Failure> {
        loop {
            let Some(pair) = self.state().unplayed.next() else { return Ok(()) };
            let mut rng = self.supply.rng(pair);
            let opening = self.supply.opening(pair, &mut rng)?;
            let trial = self.state().optimiser.trial(&mut rng);
            let Some(score) = self.play(pair, &opening, &trial)? else { return Ok(()) };

            let State { optimiser, journal, progress, .. } = &mut *self.state();
            optimiser.learn(&trial, score);
            if let Some(journal) = journal {
                journal.append(&Iteration { pair, score, values: optimiser.values.clone() })?;
            }
            progress.advance(engine::settings(&self.plan.parameters, &optimiser.rounded()));
        }
    }

    /// The wins less the losses of `trial.plus`, unless the run is stopped first.
    fn play(&self, pair: u32, opening: &Game, trial: &Trial) -> Result<Option<i32>, Failure> {
        // An engine reads its values once, so each pair has new processes.
        let settings = [&trial.plus, &trial.minus]
            .map(|values| engine::settings(&self.plan.parameters, values));
        let [plus, minus] =
            settings.each_ref().map(|text| engine::with_settings(self.engine, text));
        let mut seats = [self.conditions.seat(&plus)?, self.conditions.seat(&minus)?];
        let mut score = 0;
        for game in [(pair, true), (pair, false)] {
            let played = referee::play(&mut seats, game, opening, self.plan.terms, self.stopped)?;
            let Some(game) = played else { return Ok(None) };
            if let Some(culprit) = game.culprit() {
                let note = game.forfeit_note(format_args!("the engine with {}", settings[culprit]));
                self.state().progress.warn(note);
            }
            score += game.half_points() as i32 - 1;
        }
        Ok(Some(score))
    }

    pub fn state(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
