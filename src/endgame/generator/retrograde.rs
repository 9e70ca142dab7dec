//! Working back from the decided positions, a ply at a time.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::campaign::{Campaign, Turn};
use super::graph::{FRAMES_A_JOB, Frame, Graph, take};
use crate::board::SquareSet;
use crate::cpu;
use crate::endgame::parallel;
use crate::endgame::value::{BY_RULE, Level, NEVER, Row};

/// One frame's part of a [`Turn`].
struct Slot<'a> {
    goals: &'a mut SquareSet,
    levels: &'a mut Row,
    due: &'a mut Level,
}

impl Campaign<'_> {
    pub fn find_mates(&mut self, on_pass: &mut dyn FnMut()) {
        self.work_back(0, BY_RULE, on_pass);
    }

    /// Decides what it can at each level from `first` on, below `end`.
    pub fn work_back(&mut self, first: Level, end: Level, on_pass: &mut dyn FnMut()) {
        let mut next = first;
        while next < end {
            self.level = next;
            let has_decided = if next % 2 == 1 { self.win() } else { self.lose() };
            on_pass();
            let due = || self.attacker.due.iter().chain(&self.defender.due).copied();
            next = if has_decided { next + 1 } else { due().fold(NEVER, Level::min) };
            assert!(next != end, "no ending is this long");
        }
    }

    /// The attacker wins by any move to a lost position.
    fn win(&mut self) -> bool {
        let (graph, level, side, lost) =
            (self.graph, self.level, self.attacker.side, &self.defender.goals);
        pass(
            graph,
            (&mut self.attacker, &self.defender.flags, level),
            #[inline(always)]
            |frame, Slot { goals, levels, due }| {
                let mut won = graph.origins(frame, side, *goals, |next| lost[next]);
                if *due == level {
                    won |= reached(*goals - won, levels, level, due);
                }
                *goals = *goals - won;
                won
            },
        )
    }

    /// The defender loses once every move leads to a won position.
    fn lose(&mut self) -> bool {
        let (graph, level, side, safe) =
            (self.graph, self.level, self.defender.side, &self.attacker.goals);
        pass(
            graph,
            (&mut self.defender, &self.attacker.flags, level),
            #[inline(always)]
            |frame, Slot { goals, levels, due }| {
                let open = graph.legal(side)[frame.index] - *goals;
                let stuck = open - graph.origins(frame, side, open, |next| safe[next]);
                let lost = reached(stuck, levels, level, due);
                *goals |= lost;
                lost
            },
        )
    }
}

/// Those of `squares` whose captures are at `level` or below. The least of the others is `due`.
#[inline(always)]
pub fn reached(squares: SquareSet, levels: &Row, level: Level, due: &mut Level) -> SquareSet {
    let mut reached = SquareSet::EMPTY;
    *due = NEVER;
    for square in squares {
        match levels[square.index()] {
            own if own <= level => reached |= SquareSet::single(square),
            own => *due = own.min(*due),
        }
    }
    reached
}

/// Has `decide` look at each frame of a turn that may have changed, and flags the parents of those
/// that do. Tells whether any did.
fn pass(
    graph: &Graph,
    (turn, parents, level): (&mut Turn, &[AtomicBool], Level),
    decide: impl Fn(&Frame, Slot) -> SquareSet + Sync,
) -> bool {
    let Turn { side, goals, levels, due, flags } = turn;
    let jobs = goals.chunks_mut(FRAMES_A_JOB).zip(levels.chunks_mut(FRAMES_A_JOB));
    let jobs = jobs.zip(due.chunks_mut(FRAMES_A_JOB)).zip(flags.chunks(FRAMES_A_JOB));
    let has_decided = AtomicBool::new(false);
    parallel::for_each(
        graph.threads,
        jobs.enumerate(),
        |(job, (((goals, levels), due), flags))| {
            cpu::accelerated(
                #[inline(always)]
                || {
                    let mut all = SquareSet::EMPTY;
                    for (at, (flag, due)) in flags.iter().zip(due).enumerate() {
                        if !take(flag) && *due != level {
                            continue;
                        }
                        let (frame, levels) =
                            (graph.frame(job * FRAMES_A_JOB + at), &mut levels[at]);
                        let decided = decide(&frame, Slot { goals: &mut goals[at], levels, due });
                        if !decided.is_empty() {
                            decided.into_iter().for_each(|square| levels[square.index()] = level);
                            graph.flag_parents(&frame, !*side, parents);
                            all |= decided;
                        }
                    }
                    has_decided.fetch_or(!all.is_empty(), Relaxed);
                },
            );
        },
    );
    has_decided.into_inner()
}
