//! What is known so far of one side's wins.

use std::sync::atomic::AtomicBool;

use super::captures::{Best, Heirs};
use super::graph::Graph;
use crate::board::{Color, Square, SquareSet};
use crate::endgame::value::{Level, NEVER, Row};

/// The positions with one side to move, by frame.
pub struct Turn {
    pub side: Color,
    /// With the attacker to move, the legal positions that are not won. With the defender, those
    /// that are lost. Each is what the other side looks for among its moves.
    pub goals: Vec<SquareSet>,
    /// The level of a position that is decided, and else that of its best capture.
    pub levels: Vec<Row>,
    /// The next level at which a capture may decide a position.
    pub due: Vec<Level>,
    /// A move leads to a frame in which something has just been decided.
    pub flags: Vec<AtomicBool>,
}

pub struct Campaign<'a> {
    pub graph: &'a Graph<'a>,
    pub attacker: Turn,
    pub defender: Turn,
    /// The level of the latest pass.
    pub level: Level,
}

impl<'a> Campaign<'a> {
    pub fn new(graph: &'a Graph<'a>, heirs: &Heirs, attacker: Color) -> Self {
        let turn = |side: Color| {
            let (is_attacker, legal) = (side == attacker, graph.legal(side));
            let mut levels = vec![[0; Square::COUNT]; legal.len()];
            graph.update(
                &mut levels,
                #[inline(always)]
                |frame, levels| {
                    levels.fill(if is_attacker { NEVER } else { 0 });
                    if !legal[frame].is_empty() {
                        let (diagram, _) = graph.layout.diagram(frame);
                        heirs.captures(
                            &diagram,
                            legal[frame],
                            side,
                            &mut Best { levels, is_attacker },
                        );
                    }
                },
            );
            let (mut goals, mut due) = (legal.to_vec(), vec![0; legal.len()]);
            if is_attacker {
                graph.update(&mut due, |frame, due| {
                    *due = levels[frame].into_iter().fold(NEVER, Level::min);
                });
            } else {
                goals.fill(SquareSet::EMPTY);
            }
            Turn { side, goals, levels, due, flags: graph.flags(false) }
        };
        Self { graph, attacker: turn(attacker), defender: turn(!attacker), level: 0 }
    }

    /// The level of every position, by the side to move.
    pub fn into_levels(self) -> [Vec<Row>; 2] {
        let Self { graph, attacker, defender, .. } = self;
        // A capture that wins has been played by now, so only the defender's are left over.
        let (legal, mut levels) = (graph.legal(defender.side), defender.levels);
        graph.update(&mut levels, |frame, levels| {
            let held = legal[frame] - defender.goals[frame];
            if held == legal[frame] {
                levels.fill(NEVER);
            } else {
                held.into_iter().for_each(|square| levels[square.index()] = NEVER);
            }
        });
        match attacker.side {
            Color::Red => [attacker.levels, levels],
            Color::Black => [levels, attacker.levels],
        }
    }
}
