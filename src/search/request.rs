//! What to search, for how long, and how to interrupt it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

// The standard one, except in a browser, where that panics.
use web_time::Instant;

use crate::board::Move;
use crate::rules::Game;

/// The deepest iteration of any search.
pub const MAX_DEPTH: u32 = 100;

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// The time added after each move.
    pub increment: Duration,
    /// The moves until more time is given, if it ever is.
    pub moves_to_go: Option<u32>,
}

/// A search ends at the first limit that it reaches. With none it runs to [`MAX_DEPTH`].
///
/// However tight they are, the first iteration gives a legal move.
///
/// ```
/// use std::time::Duration;
///
/// use chuhe::search::Limits;
///
/// let mut limits = Limits::move_time(Duration::from_secs(2));
/// limits.depth = Some(20);
/// assert_eq!(limits.nodes, None);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The last iteration, held to 1..=[`MAX_DEPTH`].
    pub depth: Option<u32>,
    /// The most nodes, over all threads.
    pub nodes: Option<u64>,
    /// No iteration starts after this many nodes.
    pub soft_nodes: Option<u64>,
    /// The time for this move, all of which may be used.
    pub move_time: Option<Duration>,
    /// A game clock, of which the search takes a share.
    pub clock: Option<Clock>,
    /// Stop on finding a mate in at most this many moves.
    pub mate: Option<u32>,
}

impl Limits {
    /// Only a last iteration.
    pub fn depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// Only a number of nodes.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// Only a time for this move.
    pub fn move_time(move_time: Duration) -> Self {
        Self { move_time: Some(move_time), ..Self::default() }
    }

    /// Only a game clock.
    pub fn clock(clock: Clock) -> Self {
        Self { clock: Some(clock), ..Self::default() }
    }

    /// Only a mate in at most this many moves. If there is none, the search may never end.
    pub fn mate(mate: u32) -> Self {
        Self { mate: Some(mate), ..Self::default() }
    }
}

/// Lets chance decide among moves that are nearly equal, at no cost in depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variety {
    /// How much worse than the best a move may look and still be chosen. It never delays a mate.
    pub margin: u16,
    /// The same seed favours the same moves.
    pub seed: u64,
}

/// One search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The position, with the history that decides repetitions.
    pub game: Game,
    /// When to stop.
    pub limits: Limits,
    /// Moves that are not to be played now.
    pub banned: Vec<Move>,
    /// How many of the best moves get a line of their own.
    pub lines: usize,
    /// None by default.
    pub variety: Variety,
    /// Prune and reduce nothing: far slower, but no mate within the depth is missed.
    pub exhaustive: bool,
    /// The time that each move loses on its way to the referee's clock.
    pub overhead: Duration,
    /// When the time began to run, unless the search ponders.
    pub started: Instant,
}

impl Request {
    /// A search for the best move, with no limit yet, timed from now.
    pub fn new(game: Game) -> Self {
        Self {
            game,
            limits: Limits::default(),
            banned: Vec::new(),
            lines: 1,
            variety: Variety::default(),
            exhaustive: false,
            overhead: Duration::ZERO,
            started: Instant::now(),
        }
    }

    /// The same search, with these limits.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }
}

/// Lets another thread steer one search.
#[derive(Debug, Default)]
pub struct Signals {
    stop: AtomicBool,
    pondering: AtomicBool,
    wants_stop: Option<fn() -> bool>,
}

impl Signals {
    /// For a search whose time does not run until [`Signals::ponder_hit`].
    pub fn pondering() -> Self {
        Self { pondering: true.into(), ..Self::default() }
    }

    /// For a caller with no second thread: the search calls `wants_stop` every few thousand nodes
    /// at most, and stops once that has been true.
    ///
    /// ```
    /// use chuhe::rules::Game;
    /// use chuhe::search::{Request, Searcher, Signals};
    ///
    /// let endless = Request::new(Game::default());
    /// let report = Searcher::default().search(&endless, &Signals::asking(|| true), |_| {});
    /// assert!(report.best_move().is_some() && report.nodes < 10_000);
    /// ```
    pub fn asking(wants_stop: fn() -> bool) -> Self {
        Self { wants_stop: Some(wants_stop), ..Self::default() }
    }

    /// Ends the search, which still reports its best move.
    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    /// Starts the time of a pondering search.
    pub fn ponder_hit(&self) {
        self.pondering.store(false, Relaxed);
    }

    /// Whether [`Signals::stop`] was called, or a stop is wanted as [`Signals::asking`] says.
    pub fn is_stopped(&self) -> bool {
        if self.wants_stop.is_some_and(|wants_stop| wants_stop()) {
            self.stop();
        }
        self.stop.load(Relaxed)
    }

    /// Whether the search still waits for [`Signals::ponder_hit`].
    pub fn is_pondering(&self) -> bool {
        self.pondering.load(Relaxed)
    }
}
