//! One engine at the board: getting its moves, and telling its faults apart.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use chuhe::board::Move;
use chuhe::protocol::client::{Client, ClientError, Limit, Reply, Spec};
use chuhe::rules::Game;

use super::record::Forfeit;
use super::rules::RuleChoice;
use super::setup::Entrant;
use super::warn;
use crate::Failure;

/// How often a wait for a move looks whether the match has been stopped.
const STOP_POLL: Duration = Duration::from_millis(200);
/// A short time-out for moves must not hurry an engine that loads a network or clears a table.
const MIN_TIME_TO_GET_READY: Duration = Duration::from_secs(30);

/// Why a game cannot go on.
pub enum Interruption {
    /// The engine loses; the text says what it did.
    Forfeit(Forfeit, String),
    /// The match is over, and this game does not count.
    Stopped,
}

impl From<ClientError> for Interruption {
    fn from(error: ClientError) -> Self {
        let forfeit = match error {
            ClientError::Silent(..) => Forfeit::Silence,
            ClientError::BadMove(_) => Forfeit::IllegalMove,
            _ => Forfeit::Crash,
        };
        Self::Forfeit(forfeit, error.to_string())
    }
}

pub struct Seat<'a> {
    spec: &'a Spec,
    timeout: Duration,
    ponders: bool,
    rules: RuleChoice,
    pub client: Client,
    /// The opponent's move that it is pondering on.
    guess: Option<Move>,
    /// It has forfeited, so its process is not to be trusted with another game.
    pub spoiled: bool,
}

impl<'a> Seat<'a> {
    pub fn new(
        spec: &'a Spec,
        timeout: Duration,
        ponders: bool,
        rules: RuleChoice,
    ) -> Result<Self, Failure> {
        let client =
            Client::start(spec, timeout.max(MIN_TIME_TO_GET_READY)).map_err(
                |error| match error {
                    ClientError::Spawn(..) => error.to_string(),
                    _ => format!("{}:{}: {error}", spec.protocol.greeting(), spec.program),
                },
            )?;
        if ponders {
            client.set_if_offered("Ponder", "true");
        }
        for (name, value) in rules.options() {
            // UCCI's names have no spaces. What the user has set for this engine stands.
            let names = [name, &name.replace(' ', "")];
            let is_own =
                |(own, _): &(String, _)| names.iter().any(|it| it.eq_ignore_ascii_case(own));
            if !spec.options.iter().any(is_own) {
                for name in names {
                    client.set_if_offered(name, value);
                }
            }
        }
        Ok(Self { spec, timeout, ponders, rules, client, guess: None, spoiled: false })
    }

    /// Who sits here. Warns of options that the engine does not list.
    pub fn entrant(&self) -> Entrant {
        for (name, _) in self.spec.options.iter().filter(|(name, _)| !self.client.has_option(name))
        {
            warn(format!("{} does not list the option {name}", self.client.name()));
        }
        Entrant::new(self.spec, self.client.name())
    }

    pub fn restart_if_spoiled(&mut self) -> Result<(), Failure> {
        if self.spoiled {
            *self = Self::new(self.spec, self.timeout, self.ponders, self.rules)?;
        }
        Ok(())
    }

    /// The engine's reply and the time it took. One that takes longer than `allowed` is stopped,
    /// and has no reply.
    pub fn think(
        &mut self,
        game: &Game,
        limit: Limit,
        allowed: Option<Duration>,
        stopped: &AtomicBool,
    ) -> Result<(Option<Reply>, Duration), Interruption> {
        let started = if self.guess.take_if(|&mut mv| Some(mv) == game.moves().last()).is_some() {
            self.client.ponder_hit()
        } else {
            self.stop_pondering()?;
            self.client.go(game, limit)
        };
        let deadline = started + allowed.unwrap_or(self.timeout);
        loop {
            if stopped.load(Relaxed) {
                return Err(Interruption::Stopped);
            }
            let until = deadline.min(Instant::now() + STOP_POLL);
            match self.client.reply(until)? {
                Some(reply) => {
                    let spent = reply.at.saturating_duration_since(started);
                    return Ok(((reply.at <= deadline).then_some(reply), spent));
                }
                None if until < deadline => {}
                None if allowed.is_some() => {
                    return Ok((
                        None,
                        self.client.stop(self.timeout)?.saturating_duration_since(started),
                    ));
                }
                None => return Err(ClientError::Silent("bestmove", self.timeout).into()),
            }
        }
    }

    /// Lets the engine think on about `guess`, if that would leave it a move to find.
    pub fn ponder(&mut self, game: &Game, guess: Option<Move>, limit: Limit) {
        let Some(guess) = guess.filter(|_| self.ponders) else { return };
        let mut game = game.clone();
        if game.outcome().is_none() && game.play(guess).is_ok() && game.outcome().is_none() {
            self.client.ponder(&game, limit);
            self.guess = Some(guess);
        }
    }

    pub fn stop_pondering(&mut self) -> Result<(), ClientError> {
        self.guess.take().map_or(Ok(()), |_| self.client.stop(self.timeout).map(drop))
    }
}
