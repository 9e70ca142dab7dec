//! Quiescence search: past the last ply, only captures and answers to check, until Eval can be trusted.

use super::history::HistoryContext;
use super::movepick::{MovePicker, Threats};
use super::score::{self, DRAW, Value, mated_at};
use super::tt::TtEntry;
use super::worker::Worker;
use super::{Bound, params, see};
use crate::board::Move;
use crate::cpu;

/// Fail-high blending: a cut-off with no depth overstates its value, so that is moved towards beta.
#[inline(always)]
fn toward_beta(value: Value, beta: Value) -> Value {
    let is_estimate = !score::is_decisive(value) && !score::is_decisive(beta);
    if is_estimate { value - (value - beta) * params::quiescence_blend() / 16 } else { value }
}

impl Worker<'_> {
    #[inline(always)]
    pub fn qsearch<const PV: bool>(&mut self, alpha: Value, beta: Value) -> Value {
        cpu::accelerated(
            #[inline(always)]
            || self.qsearch_node::<PV>(alpha, beta),
        )
    }

    #[inline(always)]
    fn qsearch_node<const PV: bool>(&mut self, mut alpha: Value, beta: Value) -> Value {
        if PV {
            self.open_pv();
        }
        if let Some(value) = self.value_without_search() {
            return value;
        }
        let (eval, key) = (self.static_eval(), self.game.position().key());
        let entry = self.tt.probe(key, self.ply);
        if !PV
            && let Some(entry) = entry
            && entry.settles(beta)
            && !self.depends_on_path(entry.value)
        {
            return entry.value;
        }

        // Out of check, the side to move may stand pat.
        let stand_pat = eval.unwrap_or(mated_at(self.ply));
        if stand_pat >= beta {
            return if self.game.in_check() { stand_pat } else { toward_beta(stand_pat, beta) };
        }
        alpha = alpha.max(stand_pat);

        let context = HistoryContext { threats: Threats::default(), ..self.context(0) };
        let game = &self.game;
        let tt_move = entry.and_then(|entry| entry.mv).filter(|&mv| {
            (game.in_check() || game.position().piece_at(mv.to).is_some())
                && game.generator().is_legal(mv)
        });
        let mut picker = MovePicker::new(tt_move, None, context);
        let (mut best_value, mut best_move) = (stand_pat, None);
        let mut next = match tt_move {
            Some(_) => picker.next(game, &self.heuristics.history),
            None => self.next_to_try(&mut picker, stand_pat, alpha, &mut best_value),
        };
        if next.is_none() || self.is_stopped {
            return best_value;
        }

        while let Some(mv) = next {
            self.prefetch(mv);
            self.make(mv);
            let value = -self.qsearch::<PV>(-beta, -alpha);
            self.unmake();
            if self.is_stopped {
                return DRAW;
            }
            best_value = best_value.max(value);
            if value > alpha {
                (alpha, best_move) = (value, Some(mv));
                if PV {
                    self.extend_pv(mv);
                }
            }
            if value >= beta {
                let (position, history) = (self.game.position(), &mut self.heuristics.history);
                if position.piece_at(mv.to).is_some() {
                    history.update_move(position, &context, mv, params::quiescence_bonus());
                }
                best_value = toward_beta(value, beta);
                break;
            }
            next = self.next_to_try(&mut picker, stand_pat, alpha, &mut best_value);
        }

        let bound = Some(if best_value >= beta { Bound::Lower } else { Bound::Upper });
        let was_pv = entry.is_some_and(|entry| entry.was_pv);
        self.tt.store(
            key,
            self.ply,
            TtEntry { mv: best_move, value: best_value, bound, depth: 0, was_pv },
        );
        best_value
    }

    /// The next move that could raise alpha. `best_value` allows for those that are pruned.
    #[inline(always)]
    fn next_to_try(
        &self,
        picker: &mut MovePicker,
        stand_pat: Value,
        alpha: Value,
        best_value: &mut Value,
    ) -> Option<Move> {
        let (game, history) = (&self.game, &self.heuristics.history);
        loop {
            // In check, every answer counts until one of them holds.
            let mv = if score::is_loss(*best_value) {
                picker.next(game, history)?
            } else {
                picker.next_good_capture(game, history)?
            };
            // Delta pruning: the capture and a margin still fall short of alpha.
            let futility_bound =
                stand_pat + see::gain(game.position(), mv) + params::quiescence_futility_margin();
            if game.in_check() || futility_bound > alpha || game.generator().gives_check(mv) {
                return Some(mv);
            }
            *best_value = futility_bound.min(score::MAX_EVAL).max(*best_value);
        }
    }
}
