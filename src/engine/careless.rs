//! How the weak levels play. Each plays the best move that it sees, and fails to see some.
//!
//! Nothing is added to its scores: it misses a threat or a chance as a person would, most often a
//! long or a backward move.

use std::collections::HashMap;

use rand::prelude::*;

use crate::board::{Color, Move};
use crate::rules::Game;
use crate::search::{Request, Score, Searcher, Signals};

/// What a weak level overlooks.
#[derive(Clone, Copy, Debug)]
pub struct Carelessness {
    /// The plies that it looks at after its own move.
    pub depth: u32,
    /// The chance of missing a reply that is hard to see.
    pub misses_reply: f64,
    /// The same for a move of its own.
    pub misses_move: f64,
}

impl Carelessness {
    /// The move that looks best, of those that `request` allows.
    pub fn choose(
        self,
        request: &Request,
        searcher: &mut Searcher,
        signals: &Signals,
        rng: &mut impl Rng,
    ) -> Option<Move> {
        let (game, us) = (&request.game, request.game.position().side_to_move());
        let last_move = game.moves().next_back();
        let mut moves = game.legal_moves();
        moves.retain(|mv| !request.banned.contains(mv));
        moves.shuffle(rng);
        // One draw a reply, so that a threat missed after one move is missed after the others too.
        let mut attention = HashMap::new();
        let mut best = None;
        for mv in moves {
            let is_seen = rng.random::<f64>() >= self.misses_move * obscurity(mv, us, last_move);
            let mut after = Request::new(game.clone());
            let forfeits = after.game.forfeits(mv);
            after.game.make(mv);
            after.limits.depth = Some(self.depth);
            after.banned = self.missed_replies(&after.game, mv, |reply| {
                *attention.entry(reply).or_insert_with(|| rng.random())
            });
            let worth = -worth_to_mover(&after, searcher, signals);
            // Whatever else it overlooks, it knows the rules and will not forfeit.
            let merit = (!forfeits, is_seen, worth);
            if best.is_none_or(|(most, _)| merit > most) {
                best = Some((merit, mv));
            }
        }
        best.map(|(_, mv)| mv)
    }

    fn missed_replies(
        self,
        game: &Game,
        mv: Move,
        mut attention: impl FnMut(Move) -> f64,
    ) -> Vec<Move> {
        let (replies, side) = (game.legal_moves(), game.position().side_to_move());
        let is_missed = |reply: &Move| {
            attention(*reply) < self.misses_reply * obscurity(*reply, side, Some(mv))
        };
        let missed: Vec<Move> = replies.iter().copied().filter(is_missed).collect();
        if missed.len() == replies.len() || game.recurrences().next().is_some() {
            Vec::new()
        } else {
            missed
        }
    }
}

/// How easy `mv` by `side` is to overlook, up to 1.
fn obscurity(mv: Move, side: Color, last_move: Option<Move>) -> f64 {
    let is_long = mv.from.file().abs_diff(mv.to.file()) + mv.from.rank().abs_diff(mv.to.rank()) > 3;
    let is_backward = mv.to.relative_to(side).rank() < mv.from.relative_to(side).rank();
    let takes_last_mover = last_move.is_some_and(|last| last.to == mv.to);
    (if is_long || is_backward { 1.0 } else { 0.7 }) * if takes_last_mover { 0.5 } else { 1.0 }
}

const MATE: i32 = 100_000;

fn worth_to_mover(request: &Request, searcher: &mut Searcher, signals: &Signals) -> i32 {
    let (game, mover) = (&request.game, request.game.position().side_to_move());
    if let Some(outcome) = game.outcome() {
        return outcome.winner.map_or(0, |winner| if winner == mover { MATE } else { -MATE });
    }
    let report = searcher.search(request, signals, |_| {});
    let Some(line) = report.lines.first() else { return 0 };
    match line.score {
        Score::Cp(worth) => worth,
        Score::Mate(distance) => distance.signum() * MATE - distance,
    }
}
