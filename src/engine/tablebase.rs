//! A search beside endgame tables: they answer where they can, and else narrow its choice.

use std::cmp::Reverse;

use crate::board::Move;
use crate::endgame::{Tables, Verdict};
use crate::rules::{Game, Outcome, Reason};
use crate::search::{Bound, Line, MAX_DEPTH, Report, Request, Score, Searcher, Signals};

/// A move of the root.
struct Choice {
    /// None if it is unsolved.
    score: Option<Score>,
    pv: Vec<Move>,
    /// Whether `pv` has been played out, and `score` allows for the game's history and limit.
    is_played_out: bool,
}

impl Choice {
    fn worth(&self) -> Score {
        self.score.unwrap_or(Score::Cp(0))
    }

    fn line(&self) -> Line {
        Line { score: self.worth(), bound: Bound::Exact, pv: self.pv.clone() }
    }

    /// A win that the rules would cut short counts for next to nothing, but is still worth a try.
    fn play_out(&mut self, tables: &Tables, game: &Game) -> Option<()> {
        let (us, mut game) = (game.position().side_to_move(), game.clone());
        game.make(self.pv[0]);
        let (rest, is_win) = (tables.continuation(&game).ok()?, self.worth() > Score::Cp(0));
        let winner = rest.outcome.and_then(|outcome| outcome.winner);
        if rest.drawn_after.is_some() || winner != Some(if is_win { us } else { !us }) {
            self.score = Some(Score::Cp(if is_win { 1 } else { -1 }));
        }
        self.pv.extend(&rest.line[..rest.drawn_after.unwrap_or(rest.line.len())]);
        self.is_played_out = true;
        Some(())
    }
}

pub(super) fn search(
    tables: &Tables,
    request: &Request,
    searcher: &mut Searcher,
    signals: &Signals,
    mut on_report: impl FnMut(&Report),
) -> Report {
    let choices = choices(tables, request).unwrap_or_default();
    let is_level = |choice: &&Choice| choice.worth() == Score::Cp(0);
    let tbhits = choices.len() as u64;
    if choices.first().is_some_and(|best| !is_level(&best)) {
        let lines: Vec<Line> =
            choices.iter().take(request.lines.max(1)).map(Choice::line).collect();
        let (plies, elapsed) = (lines[0].pv.len() as u32, request.started.elapsed());
        let (depth, seldepth) = (plies.min(MAX_DEPTH), plies);
        let report = Report { depth, seldepth, nodes: tbhits, elapsed, hashfull: 0, tbhits, lines };
        on_report(&report);
        return report;
    }

    // Among the moves that hold the draw, the search picks the one that sets the most problems.
    let is_proved = tables.probe(request.game.position()) == Ok(Verdict::Draw)
        && choices.iter().any(|choice| choice.score == Some(Score::Cp(0)));
    let is_worse = |choice: &&Choice| !is_level(choice) || is_proved && choice.score.is_none();
    let mut narrowed = request.clone();
    narrowed.banned.extend(choices.iter().filter(is_worse).map(|choice| choice.pv[0]));
    let amend = |report: &Report| {
        let mut report = Report { tbhits: report.tbhits + tbhits, ..report.clone() };
        for line in &mut report.lines {
            let known = choices.iter().find(|it| it.pv[0] == line.pv[0]).and_then(|it| it.score);
            match known {
                Some(score) if line.score.advantage().is_some() => {
                    (line.score, line.bound) = (score, Bound::Exact);
                }
                _ => finish(line, tables, &request.game),
            }
        }
        if !choices.is_empty() {
            report.lines.sort_by_key(|line| Reverse(line.score));
            let room = request.lines.saturating_sub(report.lines.len());
            report
                .lines
                .extend(choices.iter().filter(|it| !is_level(it)).take(room).map(Choice::line));
        }
        report
    };
    amend(&searcher.search(&narrowed, signals, |report| on_report(&amend(report))))
}

/// The moves that the request allows, best first. None unless the tables know them all.
fn choices(tables: &Tables, request: &Request) -> Option<Vec<Choice>> {
    let mut game = request.game.clone();
    if game.position().occupied().len() > tables.most_pieces() {
        return None;
    } else if game.no_capture_plies() >= game.no_capture_limit() {
        // A game that goes on past our limit has a referee with a longer one.
        game.set_no_capture_limit(u32::MAX);
    }
    let mut moves = tables.moves(game.position()).ok()?;
    moves.retain(|(mv, _)| !request.banned.contains(mv));
    // As in the search, even a move that gets mated is better than a forfeit.
    let forfeits: Vec<_> = moves.extract_if(.., |(mv, _)| game.forfeits(*mv)).collect();
    let moves = if moves.is_empty() { forfeits } else { moves };
    let mut choices: Vec<Choice> =
        moves.into_iter().map(|(mv, verdict)| choice(&mut game, mv, verdict)).collect();
    loop {
        choices.sort_by_key(|choice| Reverse(choice.worth()));
        match choices.iter_mut().take(request.lines.max(1)).find(|it| !it.is_played_out) {
            Some(choice) => choice.play_out(tables, &game)?,
            None => return Some(choices),
        }
    }
}

fn choice(game: &mut Game, mv: Move, verdict: Verdict) -> Choice {
    let us = game.position().side_to_move();
    game.make(mv);
    let outcome = game.outcome();
    let verdict = match outcome {
        None | Some(Outcome { reason: Reason::Checkmate | Reason::Stalemate, .. }) => {
            verdict.under(game.rules(), game.position())
        }
        Some(Outcome { winner: None, .. }) => Verdict::Draw,
        Some(Outcome { winner, .. }) if winner == Some(us) => Verdict::RuleWin,
        Some(_) => Verdict::RuleLoss,
    };
    game.unmake();
    let is_played_out = outcome.is_some() || !verdict.is_win() && !verdict.is_loss();
    Choice { score: verdict.score(), pv: vec![mv], is_played_out }
}

/// Carries a line that ends in a table on to its mate.
fn finish(line: &mut Line, tables: &Tables, game: &Game) {
    if line.score.mate().is_some() && line.bound == Bound::Exact {
        let mut game = game.clone();
        line.pv.iter().for_each(|&mv| _ = game.make(mv));
        if let Ok(Verdict::Mate(_)) = tables.probe(game.position()) {
            line.pv.extend(tables.continuation(&game).into_iter().flat_map(|rest| rest.line));
        }
    }
}
