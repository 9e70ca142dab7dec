//! What a node's result teaches the histories and the transposition table.

use arrayvec::ArrayVec;

use super::history::{bonus, malus};
use super::table::Entry;
use super::task::{Node, Task};
use super::value::Value;
use super::worker::Worker;
use super::{Bound, params};
use crate::board::Move;

/// The first moves that failed to be best, to be marked down.
pub(super) type Failures = ArrayVec<Move, 32>;

impl Worker<'_> {
    /// Marks the best move up and the others down. With no best move, the opponent's last move was
    /// good, and gets the prior countermove bonus.
    #[inline(always)]
    pub fn learn_moves(&mut self, depth: i32, best_move: Option<Move>, failures: &Failures) {
        let Some(best_move) = best_move else {
            let reward = bonus(depth) * params::prior_move_share() / 16;
            self.reward_prior_continuation(reward);
            return self
                .reward_prior_butterfly(bonus(depth) * params::prior_butterfly_share() / 16);
        };
        let is_quiet = self.game.position().piece_at(best_move.to).is_none();
        if is_quiet {
            self.frame(0).killer = Some(best_move);
        }
        let context = self.context(0);
        let (position, history) = (self.game.position(), &mut self.heuristics.history);
        history.reward_move(position, &context, best_move, bonus(depth));
        for &mv in failures {
            if is_quiet || position.piece_at(mv.to).is_some() {
                history.reward_move(position, &context, mv, -malus(depth));
            }
        }
        self.punish_early_prior_move(depth);
    }

    /// A cut-off by the table counts in the histories as a searched one would.
    #[inline(always)]
    pub fn learn_table_cutoff(&mut self, depth: i32, entry: Entry) {
        let Some(mv) = entry.mv else { return };
        let position = self.game.position();
        if position.piece_at(mv.to).is_none() && self.game.generator().is_legal(mv) {
            self.note_threats();
            let (context, reward) =
                (self.context(0), bonus(depth) * params::table_cut_share() / 16);
            self.heuristics.history.reward_move(self.game.position(), &context, mv, reward);
        }
        self.punish_early_prior_move(depth);
    }

    /// Eval history: a quiet move that raised its side's Eval is tried sooner next time.
    #[inline(always)]
    pub fn learn_eval_change(&mut self, node: &Node) {
        if let Some((now, before)) = node.eval.zip(self.frame(-1).eval) {
            let limit = params::eval_history_max();
            let gain = -(now + before) + params::eval_history_tempo();
            self.reward_prior_butterfly((gain * params::eval_history_slope()).clamp(-limit, limit));
        }
    }

    /// The opponent's first choice has been refuted, so it should not have been first.
    #[inline(always)]
    fn punish_early_prior_move(&mut self, depth: i32) {
        if self.frame(-1).move_number == 1 {
            self.reward_prior_continuation(-malus(depth) * params::early_move_share() / 16);
        }
    }

    #[inline(always)]
    pub fn reward_prior_continuation(&mut self, bonus: i32) {
        if self.frame(-1).quiet_move.is_some() {
            let (arrival, context) = (self.frame(-1).arrival, self.context(-1));
            self.heuristics.history.reward_continuation(&context, arrival, bonus);
        }
    }

    #[inline(always)]
    fn reward_prior_butterfly(&mut self, bonus: i32) {
        if let Some(mv) = self.frame(-1).quiet_move {
            let (side, threats) = (!self.game.position().side_to_move(), self.frame(-1).threats);
            self.heuristics.history.reward_butterfly(side, &threats, mv, bonus);
        }
    }

    /// Stores the result, and corrects Eval if the result shows it to be off.
    #[inline(always)]
    pub fn remember(&mut self, task: Task, node: &Node, value: Value, mv: Option<Move>) {
        let bound = match mv {
            None => Bound::Upper,
            Some(_) if value >= task.beta => Bound::Lower,
            Some(_) => Bound::Exact,
        };
        let Task { depth, .. } = task;
        let entry = Entry { mv, value, bound: Some(bound), depth, was_pv: node.was_pv };
        let position = self.game.position();
        self.table.store(position.key(), self.ply, entry);
        if let Some(eval) = node.eval
            && mv.is_none_or(|mv| position.piece_at(mv.to).is_none())
            && entry.settles(eval)
        {
            let (side, keys) = (position.side_to_move(), self.frame(0).correction_keys);
            self.heuristics.corrections.learn(keys, side, value - eval, depth);
        }
    }
}
