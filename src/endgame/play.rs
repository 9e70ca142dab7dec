//! The best play, as the tables have it.

use std::cmp::Reverse;

use super::value::Value;
use super::{TableError, Tables, Verdict};
use crate::board::{Move, Position};
use crate::rules::{Game, MAX_GAME_PLIES, Outcome, Reason};

/// How a game goes on with the best play by both.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Continuation {
    /// The moves to the end of the game. Where neither side wins, only the first few.
    pub line: Vec<Move>,
    /// How it ends, leaving the no-capture limit aside.
    pub outcome: Option<Outcome>,
    /// The plies of the line after which the game's no-capture limit would draw it first.
    pub drawn_after: Option<usize>,
}

/// All that the tables say of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The worth of its position, under its rules.
    pub verdict: Verdict,
    /// The best play from there.
    pub best: Continuation,
    /// Every legal move with its worth to the side that makes it, best first.
    pub moves: Vec<(Move, Verdict)>,
}

/// Enough for a move and a reply to ponder on.
const UNDECIDED_PLIES: usize = 2;

impl Tables {
    /// The verdict on a game's position and on each of its moves, and the best line.
    ///
    /// # Errors
    /// If a table that it needs is missing or damaged.
    pub fn answer(&self, game: &Game) -> Result<Answer, TableError> {
        let (position, rules) = (game.position(), game.rules());
        let verdict = self.probe(position)?.under(rules, position);
        let mut moves = self.moves(position)?;
        for (mv, verdict) in &mut moves {
            let mut next = position.clone();
            next.make(*mv);
            *verdict = verdict.under(rules, &next);
        }
        Ok(Answer { verdict, best: self.continuation(game)?, moves })
    }

    /// Every legal move with its worth to the side that makes it, best first.
    ///
    /// # Errors
    /// If a table that they need is missing or damaged.
    pub fn moves(&self, position: &Position) -> Result<Vec<(Move, Verdict)>, TableError> {
        Ok(self.ranked(position)?.into_iter().map(|(mv, value)| (mv, value.verdict())).collect())
    }

    /// Plays `game` on: the winner by the quickest way, and the loser by the slowest.
    ///
    /// # Errors
    /// If a table that it needs is missing or damaged.
    pub fn continuation(&self, game: &Game) -> Result<Continuation, TableError> {
        let (mut game, limit) = (game.clone(), game.no_capture_limit());
        game.set_no_capture_limit(u32::MAX);
        let is_decided = self.value(game.position())?.level().is_some();
        let most = if is_decided { MAX_GAME_PLIES } else { UNDECIDED_PLIES };
        let (mut line, mut drawn_after) = (Vec::new(), None);
        let outcome = loop {
            // A repetition that stands at the start is behind the players.
            let outcome = game.outcome().filter(|it| {
                !line.is_empty() || matches!(it.reason, Reason::Checkmate | Reason::Stalemate)
            });
            if outcome.is_some() || line.len() == most {
                break outcome;
            } else if is_decided && game.no_capture_plies() >= limit {
                drawn_after.get_or_insert(line.len());
            }
            let (best, _) = self.ranked(game.position())?[0];
            game.make(best);
            line.push(best);
        };
        Ok(Continuation { line, outcome, drawn_after })
    }

    pub(super) fn ranked(&self, position: &Position) -> Result<Vec<(Move, Value)>, TableError> {
        let (mut next, mut moves) = (position.clone(), Vec::new());
        for mv in position.legal_moves() {
            let undo = next.make(mv);
            let is_capture = undo.captured.is_some();
            let value = self.value(&next)?.before(is_capture);
            // To check in turn would make a perpetual check mutual, and a draw.
            let is_mutual = value.verdict() == Verdict::RuleWin && next.in_check();
            // The no-capture limit is on the loser's side.
            let suits_limit = is_capture != value.may_lose();
            moves.push(((value.merit(), !is_mutual, suits_limit), mv, value));
            next.unmake(undo);
        }
        moves.sort_by_key(|&(merit, ..)| Reverse(merit));
        Ok(moves.into_iter().map(|(_, mv, value)| (mv, value)).collect())
    }
}
