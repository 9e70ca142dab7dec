//! One game, from its opening to its record.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use chuhe::board::Color;
use chuhe::protocol::client::{Limit, Reply};
use chuhe::record::GameResult;
use chuhe::rules::Game;
use chuhe::search::{Clock, Score};

use super::clock::TimeControl;
use super::record::{Ending, Forfeit, MATE_SCORE, Record};
use super::seat::{Interruption, Seat};
use super::setup::{Pace, Terms};
use crate::{Failure, openings};

/// The world rules allow a draw to be claimed here, and `ElephantEye` does so by not moving.
const CLAIMABLE_QUIET_PLIES: u32 = 100;

type Ruling = (Option<Color>, Ending);

struct Referee<'a, 'b> {
    terms: Terms,
    stopped: &'a AtomicBool,
    game: Game,
    /// Red's, then Black's, as are the next three.
    seats: [&'a mut Seat<'b>; 2],
    paces: [Pace; 2],
    clocks: [Clock; 2],
    least_clock_ms: [Option<i64>; 2],
    scores: Vec<Option<i32>>,
}

/// Plays one game of a pair, unless the run is stopped first. It fails if an engine that forfeited
/// cannot be started again.
pub fn play(
    [first, second]: &mut [Seat<'_>; 2],
    (pair, first_is_red): (u32, bool),
    opening: &Game,
    terms: Terms,
    stopped: &AtomicBool,
) -> Result<Option<Record>, Failure> {
    first.restart_if_spoiled()?;
    second.restart_if_spoiled()?;
    let mut paces = terms.paces();
    if !first_is_red {
        paces.reverse();
    }
    let mut referee = Referee {
        terms,
        stopped,
        game: opening.clone().with_rules(terms.rules),
        seats: if first_is_red { [first, second] } else { [second, first] },
        paces,
        clocks: paces.map(|pace| pace.control().map(TimeControl::new_clock).unwrap_or_default()),
        least_clock_ms: [None; 2],
        scores: Vec::new(),
    };
    let ((winner, ending), fault) = match referee.play_out() {
        Ok(ruling) => (ruling, None),
        Err((_, Interruption::Stopped)) => return Ok(None),
        Err((culprit, Interruption::Forfeit(forfeit, fault))) => {
            referee.seats[culprit.index()].spoiled = true;
            ((Some(!culprit), Ending::Forfeit(forfeit)), Some(fault))
        }
    };
    let Referee { game, seats, mut least_clock_ms, scores, .. } = referee;
    for seat in seats {
        seat.spoiled |= seat.stop_pondering().is_err();
    }
    if !first_is_red {
        least_clock_ms.reverse();
    }
    let moves: Vec<_> = game.moves().skip(opening.plies()).map(|mv| mv.to_string()).collect();
    let record = Record {
        pair,
        first_is_red,
        result: GameResult::decided(winner),
        ending,
        fault,
        least_clock_ms,
        opening: openings::spell(opening),
        moves: moves.join(" "),
        scores,
    };
    Ok((!stopped.load(Relaxed)).then_some(record))
}

impl Referee<'_, '_> {
    fn play_out(&mut self) -> Result<Ruling, (Color, Interruption)> {
        for color in Color::ALL {
            self.seats[color.index()].client.new_game().map_err(|error| (color, error.into()))?;
        }
        loop {
            if let Some(outcome) = self.game.outcome() {
                return Ok((outcome.winner, outcome.reason.into()));
            }
            if let Some(ruling) = self.terms.adjudication.ruling(self.game.plies(), &self.scores) {
                return Ok(ruling);
            }
            let mover = self.game.position().side_to_move();
            if let Some(ruling) = self.take_turn(mover).map_err(|cause| (mover, cause))? {
                return Ok(ruling);
            }
        }
    }

    fn take_turn(&mut self, mover: Color) -> Result<Option<Ruling>, Interruption> {
        let reply = self.timed_reply(mover.index())?;
        let Some(mv) = reply.best else {
            if self.game.position().quiet_plies() >= CLAIMABLE_QUIET_PLIES {
                return Ok(Some((None, Ending::DrawClaim)));
            }
            return Err(Interruption::Forfeit(Forfeit::NoMove, "the engine gave no move".into()));
        };
        let played = self.game.play(mv);
        played.map_err(|error| Interruption::Forfeit(Forfeit::IllegalMove, error.to_string()))?;
        self.scores.push(reply.score.map(|score| for_red(score, mover)));
        let limit = self.limit(mover.index());
        self.seats[mover.index()].ponder(&self.game, reply.ponder, limit);
        Ok(None)
    }

    fn timed_reply(&mut self, side: usize) -> Result<Reply, Interruption> {
        let (limit, clock) = (self.limit(side), self.clocks[side]);
        let control = self.paces[side].control();
        let grace = Duration::from_millis(self.terms.grace_ms.into());
        let allowed = control.map(|_| clock.remaining + grace);
        let (reply, spent) = self.seats[side].think(&self.game, limit, allowed, self.stopped)?;
        if let Some(control) = control {
            let left = ((clock.remaining.as_secs_f64() - spent.as_secs_f64()) * 1e3).floor() as i64;
            let least = &mut self.least_clock_ms[side];
            *least = Some(least.map_or(left, |least| least.min(left)));
            self.clocks[side] = control.after_move(clock, spent);
        }
        reply.ok_or_else(|| {
            let had = allowed.map(|_| format!(" with {:.1?} left", clock.remaining));
            let forfeit = if allowed.is_some() { Forfeit::FlagFall } else { Forfeit::Silence };
            Interruption::Forfeit(
                forfeit,
                format!("it took {spent:.1?}{}", had.unwrap_or_default()),
            )
        })
    }

    fn limit(&self, side: usize) -> Limit {
        match self.paces[side] {
            Pace::Clock(_) => Limit::Clocks(self.clocks),
            Pace::Nodes(nodes) => Limit::Nodes(nodes),
            Pace::Depth(depth) => Limit::Depth(depth),
        }
    }
}

fn for_red(score: Score, mover: Color) -> i32 {
    let score = match score {
        Score::Cp(score) => score,
        Score::Mate(distance @ 1..) => MATE_SCORE - distance,
        Score::Mate(distance) => -MATE_SCORE - distance,
    };
    if mover == Color::Red { score } else { score.saturating_neg() }
}
