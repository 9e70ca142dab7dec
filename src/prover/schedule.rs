//! Which search runs when. They take turns by nodes, so that the clock changes only how far they get.

use std::ops::ControlFlow;

use super::exhaustive::{Exhaustive, Finding};
use super::fortress::Fortress;
use super::numbers::{Hunt, Standing};
use super::solution::{MAX_MATE_PLIES, Solution, Verdict};
use super::table::Scope;
use super::tree::Tree;
use super::verify::{Unverified, verify};

/// Far more than any classical run of checks has needed.
const CHECKING_NODES: u64 = 300_000;
/// The nodes of the exhaustive search in the first round. Each round is half as long again.
const FIRST_TURN: u64 = 10_000;
/// When any mate will do, shortening it gets the nodes that finding it took, and this many more.
const COURTESY_NODES: u64 = 500_000;

/// How a search ended.
enum Upshot {
    /// The table holds a mate within the plies that are wanted.
    Mate,
    Done,
}

pub(super) struct Schedule<'a> {
    tree: Tree<'a>,
    on_mate: &'a mut dyn FnMut(&Solution) -> ControlFlow<()>,
    solution: Solution,
    exhaustive: Exhaustive,
    /// The longest mate that would be news.
    most_moves: u32,
    /// Whether the mates so far were all found among checks.
    trusts_checks: bool,
}

impl<'a> Schedule<'a> {
    pub fn new(tree: Tree<'a>, on_mate: &'a mut dyn FnMut(&Solution) -> ControlFlow<()>) -> Self {
        let limits = tree.request.limits;
        let by_depth = limits.depth.unwrap_or(MAX_MATE_PLIES).min(MAX_MATE_PLIES).div_ceil(2);
        let most_moves = limits.mate.map_or(by_depth, |moves| moves.min(by_depth));
        let (solution, exhaustive) = (Solution::default(), Exhaustive::new());
        Self { tree, on_mate, solution, exhaustive, most_moves, trusts_checks: true }
    }

    pub fn run(mut self) -> Solution {
        if self.tree.game.outcome().is_some() {
            self.solution.verdict = Verdict::NoMate;
        } else {
            while matches!(self.search(), Upshot::Mate) && self.claim().is_continue() {}
        }
        self.stamp();
        self.solution
    }

    /// Looks for a mate in at most `most_moves`, and for a proof that there is none.
    fn search(&mut self) -> Upshot {
        if self.solution.no_mate_within >= self.most_moves {
            return Upshot::Done;
        }
        let plies = self.most_plies();
        let mut fortress = self.solution.mate().is_none().then(|| Fortress::new(&self.tree));
        if self.trusts_checks {
            let mut checks = Hunt::new(&mut self.tree, Scope::Checks, plies);
            if let Standing::Mate(_) = checks.run(&mut self.tree, CHECKING_NODES) {
                return Upshot::Mate;
            }
            self.trusts_checks = false;
        }
        let mut hunt = Hunt::new(&mut self.tree, Scope::All, plies);
        let mut turn = FIRST_TURN;
        while !self.tree.is_over() {
            // The exhaustive search gets far where positions are few, and there a fortress is likely.
            let reach = u64::from(self.solution.no_mate_within.clamp(4, 32));
            if self.deepen(turn) {
                return Upshot::Mate;
            } else if let Some(fortress) = &mut fortress
                && fortress.build(&mut self.tree, turn * reach * reach / 256)
            {
                self.solution.verdict = Verdict::NoMate;
                break;
            } else if self.solution.no_mate_within >= self.most_moves {
                // Without a limit on the length, what is left is to prove that there is no mate.
                let limits = self.tree.request.limits;
                if let Some(fortress) = &mut fortress
                    && limits.depth.or(limits.mate).is_none()
                    && fortress.build(&mut self.tree, u64::MAX)
                {
                    self.solution.verdict = Verdict::NoMate;
                }
                break;
            }
            // Finding a first mate matters more than anything that is said about its length.
            let share = if fortress.is_some() { 3 } else { 1 };
            match hunt.run(&mut self.tree, turn * share) {
                Standing::Mate(_) => return Upshot::Mate,
                Standing::Safe { .. } => self.solution.no_mate_within = self.most_moves,
                Standing::Open(_) => {}
            }
            turn += turn / 2;
        }
        Upshot::Done
    }

    /// Rules out one length after another, and tells whether it has come upon a mate instead.
    fn deepen(&mut self, nodes: u64) -> bool {
        let pause_at = self.tree.nodes + nodes;
        while self.solution.no_mate_within < self.most_moves {
            let plies = self.solution.no_mate_within as u8 * 2 + 1;
            let nodes = pause_at.saturating_sub(self.tree.nodes);
            match self.exhaustive.run(&mut self.tree, plies, nodes) {
                Some(Finding::Mate(_)) => return true,
                Some(Finding::Safe(soonest)) => {
                    self.solution.no_mate_within = self.most_moves.min(u32::from(soonest / 2));
                }
                None => break,
            }
        }
        false
    }

    /// Verifies the table's mate, and makes it the one to beat.
    fn claim(&mut self) -> ControlFlow<()> {
        let plies = self.most_plies();
        match verify(&mut self.tree, plies) {
            Ok(line) => {
                if self.tree.request.limits.mate.is_some() {
                    let enough = self.tree.nodes * 2 + COURTESY_NODES;
                    self.tree.most_nodes = self.tree.most_nodes.min(enough);
                }
                self.most_moves = line.len() as u32 / 2;
                self.solution.verdict = Verdict::Mate(line);
                self.stamp();
                (self.on_mate)(&self.solution)
            }
            // Counting changes every key, so it gets round a collision as well.
            Err(Unverified::Refuted) if !self.tree.is_counting => {
                self.tree.is_counting = true;
                self.tree.table.clear();
                ControlFlow::Continue(())
            }
            Err(_) => ControlFlow::Break(()),
        }
    }

    fn most_plies(&self) -> u8 {
        (self.most_moves * 2 - 1) as u8
    }

    fn stamp(&mut self) {
        self.solution.nodes = self.tree.nodes;
        self.solution.elapsed = self.tree.request.started.elapsed();
    }
}
