//! A search of every line to a fixed depth, which shows that there is no shorter mate.
//!
//! It takes no notice of repetitions, so all that it finds holds on every path.

use super::table::{NEVER, Scope};
use super::tree::Tree;
use crate::board::{Move, Square};
use crate::search::exchange;

/// How a search to some depth came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Finding {
    /// A mate within this many plies.
    Mate(u8),
    /// No mate in fewer plies than this.
    Safe(u8),
}

/// What the search has learnt about the order of moves.
pub(super) struct Exhaustive {
    pause_at: u64,
    /// By ply: the latest move that settled a position.
    killers: Vec<Option<Move>>,
    /// By side, origin and target: the work that the move has settled.
    history: Vec<i32>,
}

impl Exhaustive {
    pub fn new() -> Self {
        let history = vec![0; 2 * Square::COUNT * Square::COUNT];
        Self { pause_at: 0, killers: vec![None; NEVER.into()], history }
    }

    /// None if it takes more than `nodes`. The table keeps most of the work for another try.
    pub fn run(&mut self, tree: &mut Tree, plies: u8, nodes: u64) -> Option<Finding> {
        self.pause_at = tree.nodes.saturating_add(nodes);
        self.search(tree, plies)
    }

    fn search(&mut self, tree: &mut Tree, plies: u8) -> Option<Finding> {
        if tree.is_dead_end() {
            return Some(Finding::Safe(NEVER));
        } else if plies == 1 {
            return Some(tree.mate_in_one().map_or(Finding::Safe(3), |_| Finding::Mate(1)));
        }
        let (known, since, is_attacking) = (tree.known(), tree.nodes, tree.is_attacking());
        if known.mate <= plies {
            return Some(Finding::Mate(known.mate));
        } else if known.soonest(Scope::All) > plies {
            return Some(Finding::Safe(known.soonest(Scope::All)));
        } else if tree.nodes >= self.pause_at || tree.is_over() {
            return None;
        }
        let mut moves = tree.moves(Scope::All);
        let (mut longest, mut soonest, mut best) = (0, NEVER, None);
        while let Some(index) = self.pick(tree, &moves, known.best) {
            let mv = moves.swap_remove(index);
            tree.make(mv);
            let finding = self.search(tree, plies - 1);
            tree.unmake();
            match finding? {
                Finding::Mate(after) if is_attacking => (longest, best) = (after + 1, Some(mv)),
                Finding::Mate(after) => longest = longest.max(after + 1),
                Finding::Safe(after) => {
                    soonest = soonest.min(after.saturating_add(1));
                    best = (!is_attacking).then_some(mv);
                }
            }
            if best.is_some() {
                self.killers[tree.ply()] = best;
                let history = &mut self.history[history_index(tree, mv)];
                *history = (*history + i32::from(plies)).min(1 << 20);
                break;
            }
        }
        if best.is_some() == is_attacking {
            tree.entry(since).prove(longest, best);
            Some(Finding::Mate(longest))
        } else {
            tree.entry(since).disprove(Scope::All, soonest, best);
            Some(Finding::Safe(soonest))
        }
    }

    /// The index of the move to try next.
    fn pick(&self, tree: &Tree, moves: &[Move], remembered: Option<Move>) -> Option<usize> {
        let killer = self.killers[tree.ply()];
        if let Some(index) = moves.iter().position(|&mv| Some(mv) == remembered) {
            return Some(index);
        } else if tree.is_attacking() {
            // Nearly always every move has to be tried, so their order is not worth much.
            let index = moves.iter().position(|&mv| Some(mv) == killer);
            return index.or(moves.len().checked_sub(1));
        }
        let (position, generator) = (tree.game.position(), tree.game.generator());
        (0..moves.len()).max_by_key(|&index| {
            let mv = moves[index];
            // A check leaves the attacker few moves, and so the least to search.
            let force = exchange::gain(position, mv) + 500 * i32::from(generator.gives_check(mv));
            (force, Some(mv) == killer, self.history[history_index(tree, mv)])
        })
    }
}

fn history_index(tree: &Tree, mv: Move) -> usize {
    (usize::from(tree.is_attacking()) * Square::COUNT + mv.from.index()) * Square::COUNT
        + mv.to.index()
}
