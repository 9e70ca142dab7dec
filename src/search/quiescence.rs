//! Past the last ply, only captures and answers to check, until Eval can be trusted.

use super::correction::Likeness;
use super::ordering::Picker;
use super::table::Entry;
use super::value::{self, DRAW, Value, mated_at};
use super::worker::Worker;
use super::{Bound, exchange, params};
use crate::board::Move;
use crate::cpu;

impl Worker<'_> {
    #[inline(always)]
    pub fn quiesce<const PV: bool>(&mut self, alpha: Value, beta: Value) -> Value {
        cpu::accelerated(
            #[inline(always)]
            || self.quiesce_node::<PV>(alpha, beta),
        )
    }

    #[inline(always)]
    fn quiesce_node<const PV: bool>(&mut self, alpha: Value, beta: Value) -> Value {
        if PV {
            self.open_pv();
        }
        if let Some(value) = self.ending() {
            return value;
        }
        // Out of check the side to move may stand pat, which settles most nodes without the table.
        let mut standing = mated_at(self.ply);
        if !self.game.in_check() {
            standing = self.evaluate(Likeness::of(self.game.position()));
            if standing >= beta {
                return standing;
            }
        }
        let key = self.game.position().key();
        let entry = self.table.probe(key, self.ply);
        if !PV
            && let Some(entry) = entry
            && entry.settles(beta)
            && !self.depends_on_path()
        {
            return entry.value;
        }

        let (value, mv) = self.quiesce_moves::<PV>(alpha.max(standing), beta, standing);
        if self.is_stopped {
            return DRAW;
        }
        let bound = Some(if value >= beta { Bound::Lower } else { Bound::Upper });
        let was_pv = entry.is_some_and(|entry| entry.was_pv);
        self.table.store(key, self.ply, Entry { mv, value, bound, depth: 0, was_pv });
        value
    }

    #[inline(always)]
    fn quiesce_moves<const PV: bool>(
        &mut self,
        mut alpha: Value,
        beta: Value,
        standing: Value,
    ) -> (Value, Option<Move>) {
        let in_check = self.game.in_check();
        let (mut best_value, mut best_move) = (standing, None);
        let mut picker = Picker::new(None, None, self.context(0));
        loop {
            // In check, every answer counts until one of them holds.
            let next = if value::is_loss(best_value) {
                picker.next(&self.game, &self.experience.history)
            } else {
                picker.next_good_capture(&self.game, &self.experience.history)
            };
            let Some(mv) = next else { break };
            self.prefetch(mv);
            let hope = standing
                + exchange::gain(self.game.position(), mv)
                + params::quiescence_futility_margin();
            if !in_check && hope <= alpha && !self.game.generator().gives_check(mv) {
                best_value = best_value.max(hope.min(value::MAX_EVAL));
                continue;
            }

            self.make(mv);
            let value = -self.quiesce::<PV>(-beta, -alpha);
            self.unmake();
            best_value = best_value.max(value);
            if value > alpha {
                (alpha, best_move) = (value, Some(mv));
                if PV {
                    self.extend_pv(mv);
                }
            }
            if value >= beta || self.is_stopped {
                break;
            }
        }
        (best_value, best_move)
    }
}
