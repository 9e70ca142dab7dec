//! Playing a proof out before it is claimed.
//!
//! The table only suggests the attacker's moves. Every legal defence is tried, the rules judge
//! every position, and positions are compared in full, so no collision of keys can make a mate.

use std::collections::HashMap;
use std::iter::successors;

use super::numbers::{Hunt, Standing};
use super::snapshot::Snapshot;
use super::table::Scope;
use super::tree::Tree;
use crate::board::Move;

/// Why there is no line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unverified {
    OutOfTime,
    /// The table was wrong, or the no-capture limit comes first.
    Refuted,
}

/// A verified attacking move.
#[derive(Clone, Copy)]
struct Step {
    attack: Move,
    /// The longest defence, and the index of the step that answers it.
    next: Option<(Move, usize)>,
    plies: u8,
}

#[derive(Default)]
struct Proof {
    steps: Vec<Step>,
    by_position: HashMap<Snapshot, usize>,
}

/// The longest line of a mate within `plies`, which the table says that there is.
pub(super) fn verify(tree: &mut Tree, plies: u8) -> Result<Vec<Move>, Unverified> {
    let mut proof = Proof::default();
    let first = proof.attack(tree, plies)?;
    let steps = successors(Some(proof.steps[first]), |step| Some(proof.steps[step.next?.1]));
    let moves = steps.flat_map(|step| [Some(step.attack), step.next.map(|(defence, _)| defence)]);
    let line: Vec<Move> = moves.flatten().collect();
    // Its steps were verified on different paths, and repetitions depend on the path.
    let mut game = tree.game.clone();
    let is_playable = line.iter().all(|&mv| game.outcome().is_none() && game.play(mv).is_ok());
    if is_playable { Ok(line) } else { Err(Unverified::Refuted) }
}

impl Proof {
    fn attack(&mut self, tree: &mut Tree, plies: u8) -> Result<usize, Unverified> {
        if tree.game.outcome().is_some() {
            return Err(Unverified::Refuted);
        } else if let Some(attack) = tree.mate_in_one() {
            return Ok(self.add(tree, Step { attack, next: None, plies: 1 }));
        }
        let (game, plies) = (&tree.game, plies.min(tree.known().mate));
        let is_near_limit = game.no_capture_plies() + u32::from(plies) > game.no_capture_limit();
        let snapshot =
            Snapshot::new(game.position(), is_near_limit.then(|| game.no_capture_count()));
        if let Some(&index) = self.by_position.get(&snapshot)
            && self.steps[index].plies <= plies
        {
            return Ok(index);
        }
        let (attack, plies) = suggestion(tree, plies)?;
        tree.make(attack);
        let next = self.defend(tree, plies - 1);
        tree.unmake();
        let next = next?;
        let plies = next.map_or(1, |(_, index)| self.steps[index].plies + 2);
        let index = self.add(tree, Step { attack, next, plies });
        self.by_position.insert(snapshot, index);
        Ok(index)
    }

    fn defend(&mut self, tree: &mut Tree, plies: u8) -> Result<Option<(Move, usize)>, Unverified> {
        let defences = tree.game.legal_moves();
        if !defences.is_empty() && (plies == 0 || tree.game.outcome().is_some()) {
            return Err(Unverified::Refuted);
        }
        let (stubborn, mut longest) = (tree.known().best, None);
        for defence in defences {
            tree.make(defence);
            let index = self.attack(tree, plies - 1);
            tree.unmake();
            let index = index?;
            // Of equally long lines, show the one that is least likely to have a shortcut.
            let merit = (self.steps[index].plies, Some(defence) == stubborn);
            longest = longest.max(Some((merit, defence, index)));
        }
        Ok(longest.map(|(_, defence, index)| (defence, index)))
    }

    /// The table learns of a mate that has come out shorter than it said.
    fn add(&mut self, tree: &mut Tree, step: Step) -> usize {
        tree.entry(tree.nodes).prove(step.plies, Some(step.attack));
        self.steps.push(step);
        self.steps.len() - 1
    }
}

/// A legal move that is said to mate within `plies`, and how soon.
fn suggestion(tree: &mut Tree, plies: u8) -> Result<(Move, u8), Unverified> {
    if tree.is_over() {
        return Err(Unverified::OutOfTime);
    }
    // A full table forgets.
    if tree.known().mate > plies
        && let Standing::Open(_) = Hunt::new(tree, Scope::All, plies).run(tree, u64::MAX)
    {
        return Err(Unverified::OutOfTime);
    }
    let known = tree.known();
    let is_sound =
        |mv: &Move| (1..=plies).contains(&known.mate) && tree.moves(Scope::All).contains(mv);
    known.best.filter(is_sound).map(|mv| (mv, known.mate)).ok_or(Unverified::Refuted)
}
