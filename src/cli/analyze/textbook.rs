//! The textbook search under the full search's limits, so that it need not know of them itself.

use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::board::Move;
use crate::cli::shared::interrupt;
use crate::eval::Evaluator;
use crate::movegen::MoveList;
use crate::search::textbook::xiangqi::score;
use crate::search::textbook::{Method, Playable, choose};
use crate::search::{Bound, Line, MAX_DEPTH, Report, Request, Score};

/// A game that is over everywhere once a limit is reached, which ends any search of it quickly.
struct Limited {
    request: Request,
    evaluator: Evaluator,
    nodes: u64,
    /// Not before there is a move to answer with.
    enforced: bool,
    expired: bool,
}

impl Playable for Limited {
    type Move = Move;
    type Moves = MoveList;

    fn legal_moves(&self) -> MoveList {
        self.request.game.legal_moves()
    }

    fn make(&mut self, mv: Move) {
        let Request { game, limits, started, .. } = &mut self.request;
        game.make(mv);
        self.nodes += 1;
        let is_late = || limits.move_time.is_some_and(|time| started.elapsed() >= time);
        self.expired |= self.enforced
            && (limits.nodes.is_some_and(|nodes| self.nodes > nodes)
                || self.nodes.is_multiple_of(1024)
                    && (is_late() || interrupt::signals().is_stopped()));
    }

    fn unmake(&mut self, _: Move) {
        self.request.game.unmake();
    }

    fn result(&self) -> Option<i32> {
        if self.expired { Some(0) } else { self.request.game.result() }
    }

    fn evaluate(&self) -> i32 {
        self.evaluator.evaluate(self.request.game.position())
    }
}

/// Searches to depth 1, 2 and so on, until a mate or a limit. A report counts the nodes of its own
/// depth alone, as that is the figure by which the two methods are compared.
pub fn search(
    request: Request,
    method: Method,
    evaluator: Evaluator,
    seed: u64,
    mut on_report: impl FnMut(&Report),
) -> Report {
    let deepest = request.limits.depth.unwrap_or(MAX_DEPTH);
    let mut game = Limited { request, evaluator, nodes: 0, enforced: false, expired: false };
    let mut report = Report::default();
    for depth in 1..=deepest {
        let mut rng = StdRng::seed_from_u64(seed);
        let choice = choose(&mut game, method, depth, &mut rng);
        let Some(choice) = choice.filter(|_| !game.expired) else { break };
        game.enforced = true;
        let pv = line_from(&mut game, choice.best_move, depth, &mut rng);
        let score = score(choice.value);
        report = Report {
            depth,
            nodes: choice.nodes,
            elapsed: game.request.started.elapsed(),
            lines: vec![Line { score, bound: Bound::Exact, pv }],
            ..report
        };
        on_report(&report);
        if matches!(score, Score::Mate(_)) {
            break;
        }
    }
    Report { elapsed: game.request.started.elapsed(), ..report }
}

/// `first` and the best play after it, `depth` plies in all, found by searching on from each move.
fn line_from(game: &mut Limited, first: Move, depth: u32, rng: &mut StdRng) -> Vec<Move> {
    let mut line = vec![first];
    game.make(first);
    if depth > 1
        && game.result().is_none()
        && let Some(reply) = choose(game, Method::AlphaBeta, depth - 1, rng)
        && !game.expired
    {
        line.extend(line_from(game, reply.best_move, depth - 1, rng));
    }
    game.unmake(first);
    line
}
