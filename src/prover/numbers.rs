//! Depth-first proof-number search (df-pn): work on whichever line is nearest to being settled.
//!
//! A line that returns to a position of its own path fails. That holds only on this path, so the
//! failure is not stored until it has come back up to the position that it leans on.

use arrayvec::ArrayVec;

use super::guess::Hardness;
use super::table::{Entry, NEVER, Numbers, Scope};
use super::tree::Tree;
use crate::board::Move;
use crate::movegen::MAX_MOVES;

/// What a failure leans on if it holds on every path.
const NOTHING: u8 = u8::MAX;
/// Numbers are held to this, as cycles can make them grow without end.
const HUGE: f32 = 1e30;
/// Moves share much of their work through transpositions. When all must be dealt with, the dearest
/// counts in full and the others by these shares.
const ATTACKS_SHARE: f32 = 0.1;
const DEFENCES_SHARE: f32 = 0.75;
/// How far the best move may fall behind before it is left, so that the search does not dither.
const LEEWAY: f32 = 1.2;

/// What is known of a position, for the plies that are left.
#[derive(Clone, Copy, Debug)]
pub(super) enum Standing {
    /// A mate within this many plies.
    Mate(u8),
    /// No mate in fewer than `soonest` plies, if the path from ply `leans_on` is not returned to.
    Safe {
        soonest: u8,
        leans_on: u8,
    },
    Open(Numbers),
}

impl Standing {
    const fn safe(soonest: u8) -> Self {
        Self::Safe { soonest, leans_on: NOTHING }
    }
}

struct Child {
    mv: Move,
    standing: Standing,
}

type Children = ArrayVec<Child, MAX_MOVES>;

/// [`Numbers`] as the side to move sees them. It needs one move to win, and loses if all fail.
#[derive(Clone, Copy)]
struct Costs {
    win: f32,
    lose: f32,
}

impl Costs {
    fn of(Numbers { proof, disproof }: Numbers, is_attacking: bool) -> Self {
        let (win, lose) = if is_attacking { (proof, disproof) } else { (disproof, proof) };
        Self { win, lose }
    }

    fn numbers(self, is_attacking: bool) -> Numbers {
        let Self { win, lose } = self;
        let (proof, disproof) = if is_attacking { (win, lose) } else { (lose, win) };
        Numbers { proof, disproof }
    }
}

/// The search for a mate of one scope and length, which can be taken up again after a pause.
pub(super) struct Hunt {
    scope: Scope,
    plies: u8,
    /// Not 0, and unlike that of any recent hunt.
    id: u8,
    pause_at: u64,
    /// The keys of the positions above the current one.
    path: Vec<u64>,
}

impl Hunt {
    pub fn new(tree: &mut Tree, scope: Scope, plies: u8) -> Self {
        tree.hunts = tree.hunts % u8::MAX + 1;
        Self { scope, plies, id: tree.hunts, pause_at: 0, path: Vec::new() }
    }

    /// Works on the tree's position for about this many nodes.
    pub fn run(&mut self, tree: &mut Tree, nodes: u64) -> Standing {
        self.pause_at = tree.nodes.saturating_add(nodes);
        self.visit(tree, self.plies, Numbers { proof: f32::INFINITY, disproof: f32::INFINITY })
    }

    /// Works on the position until it is settled, or one of its numbers reaches its threshold.
    fn visit(&mut self, tree: &mut Tree, plies: u8, thresholds: Numbers) -> Standing {
        // It is not stored, since the root is a dead end only for lines that return to it.
        if tree.is_dead_end() {
            return Standing::safe(NEVER);
        }
        let (since, is_attacking) = (tree.nodes, tree.is_attacking());
        let thresholds = Costs::of(thresholds, is_attacking);
        let mut children = Children::new();
        let (standing, best) = if let Some(settled) = self.expand(tree, plies, &mut children) {
            settled
        } else {
            self.path.push(tree.game.position().key());
            let result = loop {
                let Some(front) = Front::of(&children, is_attacking) else {
                    break settle(&children, is_attacking);
                };
                let costs = front.costs();
                if costs.win >= thresholds.win
                    || costs.lose >= thresholds.lose
                    || tree.nodes >= self.pause_at
                    || tree.is_over()
                {
                    break (Standing::Open(costs.numbers(is_attacking)), None);
                }
                let child = &mut children[front.index];
                tree.make(child.mv);
                let thresholds = front.thresholds(thresholds).numbers(is_attacking);
                child.standing = self.visit(tree, plies - 1, thresholds);
                tree.unmake();
            };
            self.path.pop();
            result
        };
        self.store(tree.entry(since), standing, best)
    }

    /// Lists the moves with what is known or guessed of each, unless the position needs none.
    fn expand(
        &self,
        tree: &mut Tree,
        plies: u8,
        children: &mut Children,
    ) -> Option<(Standing, Option<Move>)> {
        let moves = tree.moves(self.scope);
        if moves.is_empty() && !tree.is_attacking() {
            return Some((Standing::Mate(0), None));
        } else if moves.is_empty() {
            return Some((Standing::safe(NEVER), None));
        } else if plies == 1 {
            let mate = tree.mate_in_one();
            return Some((mate.map_or(Standing::safe(3), |_| Standing::Mate(1)), mate));
        }
        let keys: ArrayVec<u64, MAX_MOVES> = moves.iter().map(|&mv| tree.key_after(mv)).collect();
        keys.iter().for_each(|&key| tree.table.prefetch(key));
        let hardness = Hardness::of(tree);
        for (mv, key) in moves.into_iter().zip(keys) {
            let known = tree.table.get(key);
            let standing = if known.mate < plies {
                Standing::Mate(known.mate)
            } else if known.soonest(self.scope) >= plies {
                Standing::safe(known.soonest(self.scope))
            } else if let Some(ply) = self.repeats(tree, mv) {
                Standing::Safe { soonest: NEVER, leans_on: ply as u8 }
            } else if known.hunt == self.id {
                Standing::Open(known.numbers)
            } else {
                match hardness.guess(tree, mv) {
                    Some(numbers) => Standing::Open(numbers),
                    None if tree.is_attacking() => Standing::Mate(0),
                    None => Standing::safe(NEVER),
                }
            };
            children.push(Child { mv, standing });
        }
        None
    }

    /// The ply of the path that `mv` returns to.
    #[inline(always)]
    fn repeats(&self, tree: &Tree, mv: Move) -> Option<usize> {
        let position = tree.game.position();
        let key = position.key_after(mv);
        let since_capture = self.path.len().saturating_sub(position.quiet_plies() as usize);
        (since_capture..self.path.len()).rev().step_by(2).find(|&ply| self.path[ply] == key)
    }

    /// Writes down what holds on every path, and returns the standing as the parent is to see it.
    fn store(&self, entry: &mut Entry, standing: Standing, best: Option<Move>) -> Standing {
        match standing {
            Standing::Mate(plies) => entry.prove(plies, best),
            Standing::Safe { soonest, leans_on } if usize::from(leans_on) >= self.path.len() => {
                entry.disprove(self.scope, soonest, best);
                // With more plies left, the position is open again, and no more promising.
                entry.hunt = 0;
                return Standing::safe(soonest);
            }
            Standing::Safe { .. } => {
                // It may be worth another look by another path, but less so each time.
                let before = if entry.hunt == self.id { entry.numbers.proof } else { 0.0 };
                let proof = (before * 2.0 + 4.0).min(HUGE);
                (entry.numbers, entry.hunt) = (Numbers { proof, disproof: 1.0 }, self.id);
            }
            Standing::Open(numbers) => (entry.numbers, entry.hunt) = (numbers, self.id),
        }
        standing
    }
}

/// The open moves of a position, and the most promising of them.
struct Front {
    index: usize,
    best: Costs,
    /// The lowest cost of winning by another move.
    second_win: f32,
    /// The sum and the highest of the other moves' costs of losing.
    others_sum: f32,
    others_most: f32,
    share: f32,
}

impl Front {
    /// None if the position is settled.
    #[inline(always)]
    fn of(children: &[Child], is_attacking: bool) -> Option<Self> {
        let mut front: Option<Self> = None;
        for (index, child) in children.iter().enumerate() {
            let mut costs = match child.standing {
                Standing::Open(numbers) => Costs::of(numbers, is_attacking),
                Standing::Mate(_) if is_attacking => return None,
                Standing::Safe { .. } if !is_attacking => return None,
                _ => continue,
            };
            let Some(front) = &mut front else {
                let second_win = f32::INFINITY;
                let share = if is_attacking { ATTACKS_SHARE } else { DEFENCES_SHARE };
                front = Some(Self {
                    index,
                    best: costs,
                    second_win,
                    others_sum: 0.0,
                    others_most: 0.0,
                    share,
                });
                continue;
            };
            if costs.win < front.best.win {
                front.index = index;
                std::mem::swap(&mut costs, &mut front.best);
            }
            front.second_win = front.second_win.min(costs.win);
            front.others_sum += costs.lose;
            front.others_most = front.others_most.max(costs.lose);
        }
        front
    }

    fn costs(&self) -> Costs {
        let most = self.others_most.max(self.best.lose);
        let lose = (1.0 - self.share) * most + self.share * (self.others_sum + self.best.lose);
        Costs { win: self.best.win, lose: lose.min(HUGE) }
    }

    /// How far the best move's costs may rise before another move or position is to be preferred.
    fn thresholds(&self, own: Costs) -> Costs {
        /// Above any rounding, so that every visit achieves something.
        const PROGRESS: f32 = 1.001;
        let as_dearest = own.lose - self.share * self.others_sum;
        let as_other =
            (own.lose - (1.0 - self.share) * self.others_most) / self.share - self.others_sum;
        Costs {
            win: own.win.min(self.second_win * LEEWAY),
            lose: as_dearest.min(as_other).max(self.best.lose * PROGRESS),
        }
    }
}

/// The standing of a position that has no [`Front`], and the winner's move if it is to move.
fn settle(children: &[Child], is_attacking: bool) -> (Standing, Option<Move>) {
    let mates = children.iter().filter_map(|child| match child.standing {
        Standing::Mate(plies) => Some((plies + 1, child.mv)),
        _ => None,
    });
    let escapes = children.iter().filter_map(|child| match child.standing {
        Standing::Safe { soonest, leans_on } => {
            Some((leans_on, soonest.saturating_add(1), child.mv))
        }
        _ => None,
    });
    if is_attacking {
        if let Some((plies, mv)) = mates.min() {
            return (Standing::Mate(plies), Some(mv));
        }
        let (leans_on, soonest) =
            escapes.fold((NOTHING, NEVER), |all, one| (all.0.min(one.0), all.1.min(one.1)));
        (Standing::Safe { soonest, leans_on }, None)
    } else if let Some((leans_on, soonest, mv)) = escapes.max() {
        (Standing::Safe { soonest, leans_on }, Some(mv))
    } else {
        (Standing::Mate(mates.max().map_or(0, |(plies, _)| plies)), None)
    }
}
