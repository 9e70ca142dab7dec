//! The searches of a review: a first look at every move, then deeper ones where the mark is in doubt.

use super::comparison::{Comparison, doubts};
use super::estimate::Estimate;
use super::look::{Analyst, Effort};
use super::standing::expectation;
use super::{Finding, Prospect};
use crate::board::Move;
use crate::engine::Engine;
use crate::rules::Game;
use crate::search::{Limits, RULE_WIN, Score, Signals};

/// The looks that a move may get, each with its efforts for finding a rival and comparing the two.
const LOOKS: [[Effort; 2]; 4] =
    [look(0.12, 0.08, -1), look(0.4, 0.4, 1), look(1.5, 1.5, 3), look(5.0, 5.0, 5)];
/// A mark that is surer than this is left alone.
const LEAST_DOUBT: f64 = 0.05;

const fn look(finding: f64, comparing: f64, plies: i32) -> [Effort; 2] {
    [Effort { share: finding, plies }, Effort { share: comparing, plies }]
}

fn cost(look: [Effort; 2]) -> f64 {
    look[0].share + look[1].share
}

/// A finding for the start of `game` and after each move, or none if `signals` stop it.
///
/// `limits` are those of an ordinary position. A plain move gets less, and one whose mark is in
/// doubt far more, so that a game takes up to about their sum. A game and its
/// mirror image are searched alike.
///
/// `on_progress` is told how much is done, from 0 up to the number of moves, once for each.
pub fn examine(
    game: &Game,
    engine: &mut Engine,
    limits: Limits,
    signals: &Signals,
    mut on_progress: impl FnMut(usize),
) -> Option<Vec<Finding>> {
    let mirror = mirrored(game);
    let is_mirrored = spelling(&mirror) < spelling(game);
    let turn = |mv: Move| if is_mirrored { mv.mirrored() } else { mv };
    let mut unreported = 0..=game.plies();
    let mut report = |spent: f64| {
        while !unreported.is_empty() && *unreported.start() as f64 <= spent {
            unreported.next().into_iter().for_each(&mut on_progress);
        }
        (!signals.is_stopped()).then_some(())
    };

    report(0.0)?;
    let analyst = Analyst { engine, limits, signals };
    let mut work = Examination::new(if is_mirrored { mirror } else { game.clone() }, analyst)?;
    while work.look_back() {
        report(work.spent)?;
    }
    work.comparisons.reverse();
    while work.look_deeper() {
        report(work.spent)?;
    }
    report(f64::INFINITY)?;

    let finding =
        |it: &Comparison| Finding::new(it.best().shown(turn), Some(it.played().shown(turn)));
    let end = Finding::new(work.end.shown(turn), None);
    Some(work.comparisons.iter().map(finding).chain([end]).collect())
}

struct Examination<'a> {
    analyst: Analyst<'a>,
    /// At the move that was looked at last.
    game: Game,
    /// Last move first, until each has had a look.
    comparisons: Vec<Comparison>,
    /// For each ply, its move and the rival. A deeper look goes on from them.
    estimates: Vec<[Estimate; 2]>,
    /// The best play after the last move, and the chances of the side to move there.
    end: Prospect,
    chances_at_end: f64,
    /// Whether the rules end the game there. Where play went on, the referee saw no ending.
    is_ruled: bool,
    /// In multiples of the limits.
    spent: f64,
}

impl<'a> Examination<'a> {
    fn new(game: Game, mut analyst: Analyst<'a>) -> Option<Self> {
        let (ruling, plain) = (ruling(&game), Effort { share: 1.0, plies: 0 });
        let end = match ruling {
            Some(score) => Prospect::new(score, Vec::new()),
            None => analyst.best(&game, &[], plain)?,
        };
        let (chances_at_end, is_ruled) =
            (expectation(end.score, game.position()), ruling.is_some());
        let (comparisons, spent) = (Vec::new(), plain.share);
        let estimates = game.moves().map(|_| Default::default()).collect();
        Some(Self { analyst, game, comparisons, estimates, end, chances_at_end, is_ruled, spent })
    }

    /// Takes a first look at the move before, if there is one. The hash table knows where it led.
    fn look_back(&mut self) -> bool {
        let Some(mv) = self.game.take_back() else { return false };
        let [played, rival] = self.compare(mv, LOOKS[0], self.comparisons.is_empty());
        let next = self.comparisons.last().map_or(&self.end, Comparison::best);
        let played = played.unwrap_or_else(|| next.before(mv));
        self.comparisons.push(Comparison::new(self.game.position().clone(), played, rival));
        true
    }

    /// Looks again at the move that most needs it, if any does.
    fn look_deeper(&mut self) -> bool {
        self.share_mates();
        let Some(ply) = self.most_doubtful() else { return false };
        while self.game.plies() > ply {
            self.game.take_back();
        }
        for earlier in &self.comparisons[self.game.plies()..ply] {
            self.game.make(earlier.mv());
        }
        let (it, is_last) = (&self.comparisons[ply], ply + 1 == self.comparisons.len());
        let found = self.compare(it.mv(), LOOKS[it.looks], is_last);
        self.comparisons[ply].revise(found);
        true
    }

    fn compare(&mut self, mv: Move, look: [Effort; 2], is_last: bool) -> [Option<Prospect>; 2] {
        self.spent += cost(look);
        let estimates = &mut self.estimates[self.game.plies()];
        self.analyst.compare(&self.game, mv, look, estimates);
        let [played, rival] = estimates.each_ref().map(|it| it.prospect.clone());
        [if is_last && self.is_ruled { Some(self.end.before(mv)) } else { played }, rival]
    }

    /// A mate that is known in one position counts in those around it.
    fn share_mates(&mut self) {
        for ply in 1..self.comparisons.len() {
            let (earlier, later) = self.comparisons.split_at_mut(ply);
            later[0].learn_from_last(earlier[ply - 1].played());
        }
        let mut next = &self.end;
        for comparison in self.comparisons.iter_mut().rev() {
            comparison.learn_from_next(next);
            next = comparison.best();
        }
    }

    /// Every mark gets a second look, which the budget always covers. The rest goes where it buys most.
    fn most_doubtful(&self) -> Option<usize> {
        let all = &self.comparisons;
        let left = (all.len() + 1) as f64 - self.spent;
        all.iter().rposition(Comparison::is_unconfirmed).or_else(|| {
            let worth = |(ply, doubt): (usize, f64)| {
                let cost = cost(*LOOKS.get(all[ply].looks)?);
                (doubt >= LEAST_DOUBT && cost <= left).then_some((ply, doubt / cost))
            };
            let bids = doubts(all, self.chances_at_end).filter_map(worth);
            Some(bids.max_by(|a, b| a.1.total_cmp(&b.1))?.0)
        })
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

fn mirrored(game: &Game) -> Game {
    let mut mirror = Game::new(game.start().mirrored()).with_rules(game.rules());
    for mv in game.moves() {
        mirror.make(mv.mirrored());
    }
    mirror
}

/// Any order will do, so long as it picks the same one of a game and its mirror image.
fn spelling(game: &Game) -> (String, Vec<String>) {
    (game.start().to_string(), game.moves().map(|mv| mv.to_string()).collect())
}
