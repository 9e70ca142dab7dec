//! The other end of UCCI and UCI: driving another engine as a GUI would.

mod dialect;
mod error;
mod limit;
mod process;
mod spec;

use std::collections::BTreeMap;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use dialect::{Dialect, option_name, read_score};
pub use error::ClientError;
pub use limit::Limit;
use process::{Heard, Process};
pub use spec::{Protocol, Spec, SpecError};

use crate::board::{Move, excerpt};
use crate::rules::Game;
use crate::search::Score;

/// Every move here starts on Red's back rank, so any reply shows what that rank is called.
const RANK_PROBE: &str = "4k4/9/9/9/9/9/9/9/9/R2K5 w - - 0 1";
/// No more of an engine's options are remembered.
const MAX_OPTIONS: usize = 4096;

/// The end of an engine's search. The moves are not checked for legality.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Reply {
    /// None if the engine says that it has no move.
    pub best: Option<Move>,
    /// The answer that it expects.
    pub ponder: Option<Move>,
    /// Its latest score, in its own units.
    pub score: Option<Score>,
    /// When the reply arrived.
    pub at: Instant,
}

/// A running engine. Dropping it ends the process.
pub struct Client {
    process: Process,
    dialect: Dialect,
    patience: Duration,
    name: String,
    options: Vec<String>,
    score: Option<Score>,
}

impl Client {
    /// Starts an engine, with its opening book off unless `spec` turns it on.
    ///
    /// `patience` is how long it may take over a reply that needs no thought.
    pub fn start(spec: &Spec, patience: Duration) -> Result<Self, ClientError> {
        let process = Process::spawn(spec)
            .map_err(|error| ClientError::Spawn(spec.program.clone(), error))?;
        let dialect = Dialect { protocol: spec.protocol, first_rank: 0, milliseconds: true };
        let name = spec.program.clone();
        let mut client =
            Self { process, dialect, patience, name, options: Vec::new(), score: None };
        client.shake_hands()?;

        let mut defaults = vec![("usebook", "false"), ("OwnBook", "false")];
        match spec.protocol {
            Protocol::Uci => defaults.push(("UCI_Variant", "xiangqi")),
            Protocol::Ucci => {
                defaults.push(("usemillisec", "true"));
                client.dialect.milliseconds = client.has_option("usemillisec");
            }
        }
        for (name, value) in defaults {
            client.set_if_offered(name, value);
        }
        for (name, value) in &spec.options {
            client.process.send(&client.dialect.set_option(name, value));
            if spec.protocol == Protocol::Ucci && name.eq_ignore_ascii_case("usemillisec") {
                client.dialect.milliseconds = ["true", "on"].contains(&&*value.to_lowercase());
            }
        }
        client.synchronize()?;
        if spec.protocol == Protocol::Uci {
            client.detect_ranks()?;
        }
        Ok(client)
    }

    /// What the engine calls itself.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the engine lists this option, in upper or lower case.
    pub fn has_option(&self, name: &str) -> bool {
        self.offered(name).is_some()
    }

    /// Sets an option if the engine lists it.
    pub fn set_if_offered(&self, name: &str, value: &str) {
        if let Some(name) = self.offered(name) {
            self.process.send(&self.dialect.set_option(name, value));
        }
    }

    /// Has the engine forget earlier games, and waits until it has.
    pub fn new_game(&mut self) -> Result<(), ClientError> {
        self.process.send(match self.dialect.protocol {
            Protocol::Ucci => "setoption newgame",
            Protocol::Uci => "ucinewgame",
        });
        self.synchronize()
    }

    /// Starts a search and returns the moment at which it did.
    pub fn go(&mut self, game: &Game, limit: Limit) -> Instant {
        self.search("go", game, limit)
    }

    /// Starts a search on the opponent's time. The guessed move is the last of `game`.
    pub fn ponder(&mut self, game: &Game, limit: Limit) {
        self.search("go ponder", game, limit);
    }

    /// Turns pondering into a search and returns the moment at which it did.
    pub fn ponder_hit(&self) -> Instant {
        self.process.send("ponderhit");
        Instant::now()
    }

    /// The reply to the search under way, or none if `deadline` comes first; it may then be asked
    /// for again.
    pub fn reply(&mut self, deadline: Instant) -> Result<Option<Reply>, ClientError> {
        let Some(line) = self.listen(deadline, is_closing)? else { return Ok(None) };
        let mut words = line.text.split_whitespace();
        let best = match (words.next(), words.next()) {
            (Some("nobestmove"), _) | (_, None | Some("(none)" | "none" | "0000" | "resign")) => {
                None
            }
            (_, Some(text)) => Some(self.read_move(text)?),
        };
        let ponder = words.skip_while(|&word| word != "ponder").nth(1);
        let ponder = ponder.and_then(|text| self.dialect.read_move(text));
        Ok(Some(Reply { best, ponder, score: self.score, at: line.at }))
    }

    /// Ends the search under way, discards its reply and returns when that arrived.
    pub fn stop(&mut self, timeout: Duration) -> Result<Instant, ClientError> {
        self.process.send("stop");
        let reply = self.expect("bestmove", timeout, is_closing)?;
        // If the search had ended by itself, a UCCI engine answers the `stop` as well.
        self.synchronize()?;
        Ok(reply.at)
    }

    /// The engine's perft count after each legal move, sorted by move. `depth` is at least 1.
    pub fn divide(
        &mut self,
        game: &Game,
        depth: u32,
        timeout: Duration,
    ) -> Result<Vec<(Move, u64)>, ClientError> {
        self.process.send(&self.dialect.position(game));
        self.process.send(&format!("go perft {depth}"));
        let dialect = self.dialect;
        let searches = |line: &str| is_closing(line) || line.starts_with("info depth");
        let mut counts = BTreeMap::new();
        let last = self.expect("Nodes searched", timeout, |line| {
            if let Some((mv, count)) = line.split_once(':') {
                counts.extend(dialect.read_move(mv.trim()).zip(count.trim().parse::<u64>().ok()));
            }
            line.starts_with("Nodes searched") || searches(line)
        })?;
        if searches(&last.text) {
            return Err(ClientError::NoPerft);
        }
        let total = last.text.rsplit([' ', ':']).next().unwrap_or_default();
        let sum = counts.values().map(|&count| u128::from(count)).sum();
        if total.parse() != Ok(sum) {
            return Err(ClientError::PerftTotal(excerpt(total), sum));
        }
        Ok(counts.into_iter().collect())
    }

    fn shake_hands(&mut self) -> Result<(), ClientError> {
        self.process.send(self.dialect.protocol.greeting());
        let done = if self.dialect.protocol == Protocol::Ucci { "ucciok" } else { "uciok" };
        let (mut name, mut options) = (None, Vec::new());
        self.expect(done, self.patience, |line| {
            if let Some(text) = line.strip_prefix("id name ") {
                name = Some(text.trim().replace(char::is_control, " "));
            }
            options.extend(option_name(line).filter(|_| options.len() < MAX_OPTIONS));
            line == done
        })?;
        self.options = options;
        if let Some(name) = name {
            self.name = name;
        }
        Ok(())
    }

    fn detect_ranks(&mut self) -> Result<(), ClientError> {
        self.process.send(&format!("position fen {RANK_PROBE}\ngo depth 1"));
        let reply = self.expect("bestmove", self.patience, is_closing)?;
        let text = reply.text.split_whitespace().nth(1).unwrap_or_default();
        let legal = Game::new(RANK_PROBE.parse().expect("the probe is a position")).legal_moves();
        self.dialect = [0, 1]
            .map(|first_rank| Dialect { first_rank, ..self.dialect })
            .into_iter()
            .find(|dialect| dialect.read_move(text).is_some_and(|mv| legal.contains(&mv)))
            .ok_or(ClientError::NotXiangqi)?;
        Ok(())
    }

    fn offered(&self, name: &str) -> Option<&str> {
        self.options.iter().map(String::as_str).find(|option| option.eq_ignore_ascii_case(name))
    }

    fn read_move(&self, text: &str) -> Result<Move, ClientError> {
        self.dialect.read_move(text).ok_or_else(|| ClientError::BadMove(excerpt(text)))
    }

    fn search(&mut self, go: &str, game: &Game, limit: Limit) -> Instant {
        let limit = self.dialect.limit(limit, game.position().side_to_move());
        let commands = format!("{}\n{go} {limit}", self.dialect.position(game));
        self.score = None;
        let started = Instant::now();
        self.process.send(&commands);
        started
    }

    fn synchronize(&mut self) -> Result<(), ClientError> {
        self.process.send("isready");
        self.expect("readyok", self.patience, |line| line == "readyok").map(drop)
    }

    fn expect(
        &mut self,
        what: &'static str,
        timeout: Duration,
        wanted: impl FnMut(&str) -> bool,
    ) -> Result<Heard, ClientError> {
        // `Duration::MAX` means no limit, but would overflow an `Instant`.
        let deadline = Instant::now() + timeout.min(Duration::from_secs(u32::MAX.into()));
        self.listen(deadline, wanted)?.ok_or(ClientError::Silent(what, timeout))
    }

    /// Reads up to the first `wanted` line. A flood of others does not put off the deadline.
    fn listen(
        &mut self,
        deadline: Instant,
        mut wanted: impl FnMut(&str) -> bool,
    ) -> Result<Option<Heard>, ClientError> {
        loop {
            let line = match self.process.receive(deadline) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => return Ok(None),
                Err(RecvTimeoutError::Disconnected) => {
                    let status = self.process.end().map(|status| status.to_string());
                    return Err(ClientError::Ended(status.unwrap_or("status unknown".into())));
                }
            };
            self.score = read_score(&line.text).or(self.score);
            if wanted(&line.text) {
                return Ok(Some(line));
            }
            if line.at >= deadline {
                return Ok(None);
            }
        }
    }
}

fn is_closing(line: &str) -> bool {
    matches!(line.split_whitespace().next(), Some("bestmove" | "nobestmove"))
}
