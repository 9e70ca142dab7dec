//! What each move of a game cost its player, and what was better.
//!
//! [`examine`] has every position of the main line searched, and a [`Review`] compares each with the next.

mod pgn;
mod standing;

use serde::Serialize;

use crate::board::{Color, Move, Position};
use crate::record::Record;
use crate::rules::Game;
use crate::search::{Bound, RULE_WIN, Report, Score};
pub use standing::{JsonScore, Standing};

/// Further on, a line says more about the search than about the position.
const LINE_PLIES: usize = 8;

/// What is known of one position.
#[derive(Clone, Debug)]
pub struct Finding {
    /// For the side to move.
    pub score: Score,
    /// The best play; empty once the game is over.
    pub line: Vec<Move>,
}

/// A finding for the start and after each move of the main line, or none if `search` gives up.
///
/// `search` is to pass each report to its second argument, and to return the last.
///
/// It goes from the last position to the first, so that the hash table knows where a move led.
pub fn examine(
    record: &Record,
    no_capture_limit: u32,
    mut search: impl FnMut(&Game, &mut dyn FnMut(&Report)) -> Option<Report>,
) -> Option<Vec<Finding>> {
    let mut game = Game::new(record.start().clone());
    game.set_no_capture_limit(no_capture_limit);
    for mv in record.moves() {
        game.make(mv);
    }
    let mut findings = Vec::new();
    loop {
        // Where play went on, the referee saw no ending.
        let ruling = if findings.is_empty() { ruling(&game) } else { None };
        findings.push(if let Some(score) = ruling {
            Finding { score, line: Vec::new() }
        } else {
            // A search that is cut short may end on a bound, with no more of a line than one move.
            let mut settled = None;
            let last = search(&game, &mut |report| {
                let exact = report.lines.first().filter(|line| line.bound == Bound::Exact);
                settled = exact.cloned().or(settled.take());
            })?;
            let best = settled.or(last.lines.into_iter().next())?;
            Finding { score: best.score, line: best.pv.into_iter().take(LINE_PLIES).collect() }
        });
        if game.take_back().is_none() {
            findings.reverse();
            return Some(findings);
        }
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

/// One line that tells a game from the others of its file.
pub fn title(record: &Record) -> String {
    let tag = |name| record.tag(name).filter(|value| !value.trim_matches(['?', '.']).is_empty());
    // A problem or a lesson has a title instead of players.
    let has_players = tag("Red").or(tag("Black")).is_some() || tag("Title").is_none();
    let [red, black] = ["Red", "Black"].map(|side| tag(side).unwrap_or(side));
    let players = has_players.then(|| format!("{red} - {black}"));
    let result = record.result().to_string();
    let parts = [players.as_deref(), tag("Title"), Some(&result), tag("Event"), tag("Date")];
    parts.into_iter().flatten().collect::<Vec<_>>().join("  ")
}

/// How bad a move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    fn for_loss(loss: f64) -> Option<Self> {
        match loss {
            0.20.. => Some(Self::Blunder),
            0.10.. => Some(Self::Mistake),
            0.05.. => Some(Self::Inaccuracy),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }

    pub fn symbol(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }
}

/// The judgement on one move.
pub struct Verdict {
    /// Where it was played.
    pub position: Position,
    pub mv: Move,
    /// How the game stood with the best play.
    pub before: Standing,
    pub after: Standing,
    pub best_line: Vec<Move>,
    /// The winning chances that the mover gave away, from 0 to 1.
    pub loss: f64,
    pub mark: Option<Mark>,
}

impl Verdict {
    fn new(position: Position, mv: Move, before: &Finding, after: &Finding) -> Self {
        let (side, best_line) = (position.side_to_move(), before.line.clone());
        let before = Standing::new(before.score, &position);
        let mut next = position.clone();
        next.make(mv);
        let after = Standing::new(after.score, &next);
        // Two searches seldom agree exactly, and that is no fault of the best move.
        let is_best = best_line.first() == Some(&mv);
        let loss = if is_best { 0.0 } else { before.chances(side) - after.chances(side) };
        let loss = (loss.max(0.0) * 1000.0).round() / 1000.0;
        Self { position, mv, before, after, best_line, loss, mark: Mark::for_loss(loss) }
    }

    pub fn side(&self) -> Color {
        self.position.side_to_move()
    }

    pub fn is_best(&self) -> bool {
        self.best_line.first() == Some(&self.mv)
    }
}

/// How one side played.
#[derive(Serialize)]
pub struct Summary {
    pub moves: usize,
    /// The moves that the search chose too.
    pub best_moves: usize,
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
    pub mean_loss: f64,
}

/// How both sides played.
#[derive(Serialize)]
pub struct Summaries {
    pub red: Summary,
    pub black: Summary,
}

/// The verdicts on a game's main line.
pub struct Review {
    /// The start, and then the position after each move.
    pub findings: Vec<Finding>,
    pub verdicts: Vec<Verdict>,
}

impl Review {
    /// Judges as many moves as `findings` cover.
    pub fn new(record: &Record, findings: Vec<Finding>) -> Self {
        let mut position = record.start().clone();
        let judge = |(mv, pair): (Move, &[Finding])| {
            let verdict = Verdict::new(position.clone(), mv, &pair[0], &pair[1]);
            position.make(mv);
            verdict
        };
        let verdicts = record.moves().into_iter().zip(findings.windows(2)).map(judge).collect();
        Self { findings, verdicts }
    }

    pub fn summaries(&self) -> Summaries {
        Summaries { red: self.summary(Color::Red), black: self.summary(Color::Black) }
    }

    pub fn summary(&self, side: Color) -> Summary {
        let own = || self.verdicts.iter().filter(|verdict| verdict.side() == side);
        let marked = |mark| own().filter(|verdict| verdict.mark == Some(mark)).count();
        let total_loss = own().fold(0.0, |sum, verdict| sum + verdict.loss);
        Summary {
            moves: own().count(),
            best_moves: own().filter(|verdict| verdict.is_best()).count(),
            inaccuracies: marked(Mark::Inaccuracy),
            mistakes: marked(Mark::Mistake),
            blunders: marked(Mark::Blunder),
            mean_loss: (total_loss / own().count().max(1) as f64 * 1000.0).round() / 1000.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Line;

    #[test]
    fn a_bound_does_not_replace_the_last_exact_line() {
        let report = |value, bound| {
            let line = Line { score: Score::Cp(value), bound, pv: vec!["h2e2".parse().unwrap()] };
            Report { lines: vec![line], ..Report::default() }
        };
        let score_after = |reports: &[Report]| {
            let findings = examine(&Record::default(), 120, |_, on_report| {
                reports.iter().for_each(on_report);
                reports.last().cloned()
            });
            findings.unwrap()[0].score
        };
        let reports = [report(1, Bound::Exact), report(2, Bound::Exact), report(3, Bound::Lower)];
        assert_eq!(score_after(&reports), Score::Cp(2));
        assert_eq!(score_after(&reports[2..]), Score::Cp(3));
    }
}
