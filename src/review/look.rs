//! One look at a move: the search that sets it beside its best rival.

use super::Prospect;
use super::estimate::Estimate;
use crate::board::Move;
use crate::engine::Engine;
use crate::rules::Game;
use crate::search::{Bound, Limits, Line, Request, Score, Signals};

/// How hard one search tries, beside the limits that the review was given.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// What time and nodes are multiplied by.
    pub share: f64,
    /// What is added to a depth.
    pub plies: i32,
}

impl Effort {
    fn of(self, limits: Limits) -> Limits {
        let nodes = |nodes: u64| (nodes as f64 * self.share).ceil() as u64;
        let time = |time: std::time::Duration| {
            std::time::Duration::try_from_secs_f64(time.as_secs_f64() * self.share).unwrap_or(time)
        };
        Limits {
            depth: limits.depth.map(|depth| depth.saturating_add_signed(self.plies)),
            nodes: limits.nodes.map(nodes),
            soft_nodes: limits.soft_nodes.map(nodes),
            move_time: limits.move_time.map(time),
            ..limits
        }
    }
}

/// An engine, and the terms on which a review uses it.
pub(super) struct Analyst<'a> {
    pub engine: &'a mut Engine,
    pub limits: Limits,
    pub signals: &'a Signals,
}

impl Analyst<'_> {
    /// The best play that begins with none of `banned`.
    pub fn best(&mut self, game: &Game, banned: &[Move], effort: Effort) -> Option<Prospect> {
        let mut best = Estimate::default();
        self.search(game, banned, 1, effort, |depth, line| best.hear(depth, line));
        best.prospect
    }

    /// Deepens what is known of the play that begins with `mv`, and of the best that does not. The
    /// efforts are for finding that rival, and for searching the two together.
    ///
    /// Nothing is learnt of a move that forfeits the game, as the search passes over those.
    pub fn compare(
        &mut self,
        game: &Game,
        mv: Move,
        [finding, comparing]: [Effort; 2],
        [played, rival]: &mut [Estimate; 2],
    ) {
        self.search(game, &[mv], 1, finding, |depth, line| rival.hear(depth, line));
        let is_mated = |it: &Prospect| matches!(it.score, Score::Mate(..=0));
        let were_all_mated = rival.prospect.as_ref().is_none_or(is_mated);
        let pair = [mv, rival.prospect.as_ref().map_or(mv, |it| it.line[0])];
        let others: Vec<_> =
            game.legal_moves().into_iter().filter(|it| !pair.contains(it)).collect();
        self.search(game, &others, 2, comparing, |depth, line| {
            if line.pv[0] == mv { &mut *played } else { &mut *rival }.hear(depth, line);
        });
        // The rival has fallen to a mate, which says nothing of the moves that it had outshone.
        if !were_all_mated
            && let Some(rival) = rival.prospect.as_mut().filter(|it| is_mated(it))
            && let Some(third) = self.best(game, &pair, finding)
            && third.score > rival.score
        {
            *rival = third;
        }
    }

    fn search(
        &mut self,
        game: &Game,
        banned: &[Move],
        lines: usize,
        effort: Effort,
        mut on_line: impl FnMut(u32, &Line),
    ) {
        let request = Request::new(game.clone()).with_limits(effort.of(self.limits));
        let request = Request { banned: banned.to_vec(), lines, ..request };
        let mut is_heard = false;
        let last = self.engine.analyze(&request, self.signals, |report| {
            // A search that is cut short may end on a bound, with no more of a line than one move.
            if report.lines.iter().all(|line| line.bound == Bound::Exact) {
                report.lines.iter().for_each(|line| on_line(report.depth, line));
                is_heard = true;
            }
        });
        last.lines.iter().filter(|_| !is_heard).for_each(|line| on_line(last.depth, line));
    }
}
