//! What the engine finds in each position of a game.

use crate::board::Move;
use crate::engine::Engine;
use crate::rules::Game;
use crate::search::{Bound, Limits, Line, RULE_WIN, Report, Request, Score, Signals};

/// Further on, a line says more about the search than about the position.
const LINE_PLIES: usize = 8;

/// What is known of one position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// For the side to move.
    pub score: Score,
    /// The best play; empty once the game is over.
    pub line: Vec<Move>,
}

impl Finding {
    /// A finding that was stored, or made elsewhere.
    pub fn new(score: Score, line: Vec<Move>) -> Self {
        Self { score, line }
    }
}

/// A finding for the start of `game` and after each move, or none if `signals` stop it.
///
/// Each position is searched within `limits`, from the last to the first, so that the hash table
/// knows where a move led. Before each, `on_progress` is told how many are done.
pub fn examine(
    game: &Game,
    engine: &mut Engine,
    limits: Limits,
    signals: &Signals,
    mut on_progress: impl FnMut(usize),
) -> Option<Vec<Finding>> {
    let (mut game, mut findings) = (game.clone(), Vec::new());
    loop {
        on_progress(findings.len());
        // Where play went on, the referee saw no ending.
        let ruling = if findings.is_empty() { ruling(&game) } else { None };
        findings.push(if let Some(score) = ruling {
            Finding::new(score, Vec::new())
        } else {
            let (request, mut best) = (Request::new(game.clone()).with_limits(limits), None);
            engine.analyze(&request, signals, |report| keep_settled(&mut best, report));
            let best = best.filter(|_| !signals.is_stopped())?;
            Finding::new(best.score, best.pv.into_iter().take(LINE_PLIES).collect())
        });
        if game.take_back().is_none() {
            findings.reverse();
            return Some(findings);
        }
    }
}

/// A search that is cut short may end on a bound, with no more of a line than one move.
fn keep_settled(kept: &mut Option<Line>, report: &Report) {
    let is_exact = |line: &Line| line.bound == Bound::Exact;
    if let Some(line) = report.lines.first()
        && (is_exact(line) || !kept.as_ref().is_some_and(is_exact))
    {
        *kept = Some(line.clone());
    }
}

fn ruling(game: &Game) -> Option<Score> {
    Some(match game.outcome()?.winner {
        None => Score::Cp(0),
        Some(_) if game.legal_moves().is_empty() => Score::Mate(0),
        Some(winner) if winner == game.position().side_to_move() => Score::Cp(RULE_WIN),
        Some(_) => Score::Cp(-RULE_WIN),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_does_not_replace_the_last_exact_line() {
        let report = |value, bound| {
            let line = Line { score: Score::Cp(value), bound, pv: vec!["h2e2".parse().unwrap()] };
            Report { lines: vec![line], ..Report::default() }
        };
        let score_after = |reports: &[Report]| {
            let mut kept = None;
            for report in reports {
                keep_settled(&mut kept, report);
            }
            kept.unwrap().score
        };
        let reports = [report(1, Bound::Exact), report(2, Bound::Exact), report(3, Bound::Lower)];
        assert_eq!(score_after(&reports), Score::Cp(2));
        assert_eq!(score_after(&reports[2..]), Score::Cp(3));
    }
}
