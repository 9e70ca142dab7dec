//! The kinds of forcing move that a defender may not keep up for ever.

use super::attacks::harassed;
use super::graph::Graph;
use crate::board::{Color, Kind, Piece, Position, Square, SquareSet};
use crate::rules::is_threatened;

/// One kind, by frame.
pub struct Forcing {
    /// The positions that such a move leads to.
    pub after: Vec<SquareSet>,
    /// The positions that the attacker may answer with, for the next such move to count.
    pub before: Vec<SquareSet>,
}

impl Forcing {
    /// Checks. If the attacker checked too, the fault might be mutual.
    pub fn checks(graph: &Graph, attacker: Color) -> Self {
        // A side is in check where the other could not be to move.
        let after = graph.map(|frame| !graph.legal(!attacker)[frame]);
        Self { after, before: graph.legal(attacker).to_vec() }
    }

    /// The same, for all that an attacker could hope for.
    pub fn whatever_the_answer(mut self) -> Self {
        self.before.fill(SquareSet::ALL);
        self
    }

    /// Every attack by a guard, which covers its chases under any rules.
    pub fn attacks(graph: &Graph, attacker: Color) -> Self {
        let after = graph.map(|frame| {
            let (diagram, room) = graph.layout.diagram(frame);
            room & harassed(&diagram, graph.layout.lead.kind(), !attacker)
        });
        Self { before: vec![SquareSet::ALL; after.len()], after }
    }

    /// New threats, for each kind of victim: checks and chases in turn are permitted, and so is
    /// a change of victim. They cover the chases of the WXF's rules.
    pub fn threats(graph: &Graph, attacker: Color, safe: &[SquareSet]) -> Vec<Self> {
        let (layout, candidates) = (graph.layout, Self::attacks(graph, attacker).after);
        let victims = Kind::ALL[1..].iter().map(|&kind| Piece::new(attacker, kind));
        let threats_to = |victim: Piece| {
            let mut after = graph.map(|frame| {
                let (diagram, _) = layout.diagram(frame);
                let is_threat = |&lead: &Square| {
                    let placement = || diagram.placement().chain([(lead, layout.lead)]);
                    let mut positions =
                        Color::ALL.into_iter().flat_map(|it| Position::new(placement(), it));
                    positions.next().is_some_and(|mut position| {
                        let mut victims = position.pieces(attacker, victim.kind()).into_iter();
                        victims.any(|square| is_threatened(&mut position, square))
                    })
                };
                candidates[frame].into_iter().filter(is_threat).collect()
            });
            let is_alone = layout.ending.count(victim) == 1;
            let before = graph.map(|frame| if is_alone { !after[frame] } else { SquareSet::ALL });
            graph.update(&mut after, |frame, set| {
                *set &= safe[frame] & graph.legal(!attacker)[frame];
            });
            Self { after, before }
        };
        victims.filter(|&victim| layout.ending.count(victim) > 0).map(threats_to).collect()
    }
}
