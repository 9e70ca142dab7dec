//! One thread of a search: its own game, the line it is on, and when it must stop.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use arrayvec::ArrayVec;
use bytemuck::Zeroable;

use super::history::{CorrectionHistory, CorrectionKeys, History, HistoryContext, PieceTo};
use super::movepick::Threats;
use super::score::{MAX_EVAL, MAX_PLY, Value};
use super::time::Timer;
use super::tt::TranspositionTable;
use super::{DrawRule, Request, Signals, Tablebase, params};
use crate::board::Move;
use crate::eval::{EvalCache, Evaluator, IncrementalEval};
use crate::memory::boxed;
use crate::rules::{Estimates, Game};

/// About a sixth of a millisecond.
const NODES_BETWEEN_POLLS: u64 = 512;
/// What the first iteration may take in spite of every limit, so that there is a sensible move.
const FIRST_ITERATION_NODES: u64 = 8192;

/// What the threads of one search have in common.
pub(super) struct SharedState<'a> {
    pub request: &'a Request,
    pub signals: &'a Signals,
    pub tt: &'a TranspositionTable,
    pub evaluator: &'a Evaluator,
    pub tablebase: Option<&'a dyn Tablebase>,
    pub draw_rule: DrawRule,
    /// There is a tablebase, or a draw by material counts as a win.
    pub probes: bool,
    /// The main thread has finished.
    pub is_over: AtomicBool,
    pub nodes: AtomicU64,
    pub tbhits: AtomicU64,
}

/// What a thread keeps from one search to the next.
#[derive(Zeroable)]
pub(super) struct Heuristics {
    pub history: History,
    pub corrections: CorrectionHistory,
    scores: EvalCache,
}

/// One ply of the search stack.
#[derive(Clone, Copy)]
pub(super) struct StackEntry {
    /// The move that is being searched from here.
    pub piece_to: PieceTo,
    /// The same move, unless it captures.
    pub quiet_move: Option<Move>,
    /// Its place in the order, from 1.
    pub move_number: i32,
    /// The plies by which it is reduced.
    pub reduction: i32,
    pub is_null_move: bool,
    pub correction_keys: CorrectionKeys,
    /// Corrected Eval; none in check.
    pub eval: Option<Value>,
    /// Set before a node looks at its quiet moves.
    pub threats: Threats,
    pub killer: Option<Move>,
    /// Cut-offs at this ply since the grandparent began.
    pub cutoffs: u32,
}

pub(super) type Pv = ArrayVec<Move, MAX_PLY>;

pub(super) struct Worker<'a> {
    pub shared: &'a SharedState<'a>,
    pub tt: &'a TranspositionTable,
    pub heuristics: &'a mut Heuristics,
    pub game: Game,
    pub estimates: Estimates,
    eval: IncrementalEval<'a>,
    /// Only the main thread has one.
    pub timer: Option<Timer<'a>>,
    /// Plies from the root.
    pub ply: usize,
    /// Indexed by ply modulo 256, so a look back past the root finds unwritten entries.
    stack: Box<[StackEntry; 256]>,
    /// The best line found from each ply.
    pub pvs: Vec<Pv>,
    pub root_depth: i32,
    pub seldepth: usize,
    /// Moves may be pruned and reduced.
    pub is_selective: bool,
    /// The search is unwinding, and no value that it returns may be used.
    pub is_stopped: bool,
    pub nodes: u64,
    published_nodes: u64,
    next_poll: u64,
}

impl<'a> Worker<'a> {
    pub fn new(shared: &'a SharedState<'a>, heuristics: &'a mut Heuristics, is_main: bool) -> Self {
        let mut game = shared.request.game.clone();
        // A game that goes on past our limit has a referee with a longer one.
        if game.no_capture_plies() >= game.no_capture_limit() {
            game.set_no_capture_limit(game.no_capture_plies().saturating_add(MAX_PLY as u32));
        }
        let empty = StackEntry {
            piece_to: PieceTo::NONE,
            quiet_move: None,
            move_number: 0,
            reduction: 0,
            threats: Threats::default(),
            is_null_move: false,
            correction_keys: CorrectionKeys::of(game.position()),
            eval: None,
            killer: None,
            cutoffs: 0,
        };
        Self {
            shared,
            tt: shared.tt,
            heuristics,
            eval: IncrementalEval::new(shared.evaluator, game.position()),
            estimates: Estimates::new(&game),
            game,
            timer: is_main.then(|| Timer::new(shared.request, shared.signals)),
            ply: 0,
            stack: boxed(empty),
            pvs: std::iter::repeat_with(Pv::new).take(MAX_PLY + 1).collect(),
            root_depth: 0,
            seldepth: 0,
            is_selective: !shared.request.exhaustive,
            is_stopped: false,
            nodes: 0,
            published_nodes: 0,
            next_poll: 0,
        }
    }

    /// The search stack's entry `offset` plies below this node, or above it if negative.
    #[inline(always)]
    pub fn ss(&mut self, offset: isize) -> &mut StackEntry {
        &mut self.stack[self.ply.wrapping_add_signed(offset) % 256]
    }

    /// The context of the moves of the node `offset` plies from this one.
    #[inline(always)]
    pub fn context(&mut self, offset: isize) -> HistoryContext {
        let mut piece_to = |plies_ago: isize| self.ss(offset - plies_ago).piece_to;
        HistoryContext {
            earlier: [piece_to(1), piece_to(2), piece_to(4)],
            threats: self.ss(offset).threats,
        }
    }

    #[inline(always)]
    pub fn update_threats(&mut self) {
        self.ss(0).threats = Threats::of(self.game.position());
    }

    /// Prefetches the TT bucket and the cached evaluation of the position after `mv`.
    #[inline(always)]
    pub fn prefetch(&self, mv: Move) {
        let key = self.game.position().key_after(mv);
        self.tt.prefetch(key);
        self.eval.prefetch(key, &self.heuristics.scores);
    }

    #[inline(always)]
    pub fn make(&mut self, mv: Move) {
        let undo = self.game.make(mv);
        self.eval.make(self.ply, &undo);
        let keys = self.ss(0).correction_keys.after(&undo);
        self.descend(PieceTo::new(undo.piece, mv.to), keys);
        (self.ss(-1).quiet_move, self.ss(-1).is_null_move) =
            (undo.captured.is_none().then_some(mv), false);
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    /// Takes back a move or a null move.
    #[inline(always)]
    pub fn unmake(&mut self) {
        self.game.unmake();
        self.ply -= 1;
    }

    #[inline(always)]
    pub fn make_null_move(&mut self) {
        self.game.pass();
        self.eval.pass(self.ply);
        self.tt.prefetch(self.game.position().key());
        let keys = self.ss(0).correction_keys;
        self.descend(PieceTo::NONE, keys);
        (self.ss(-1).quiet_move, self.ss(-1).is_null_move) = (None, true);
    }

    #[inline(always)]
    fn descend(&mut self, piece_to: PieceTo, keys: CorrectionKeys) {
        let keys = keys.with_moves(piece_to, self.ss(-1).piece_to);
        self.heuristics.corrections.prefetch(keys);
        self.ss(1).correction_keys = keys;
        self.ss(0).piece_to = piece_to;
        self.ply += 1;
    }

    /// What correction history adds to Eval here.
    #[inline(always)]
    pub fn correction(&self) -> Value {
        let keys = self.stack[self.ply % 256].correction_keys;
        self.heuristics.corrections.of(keys, self.game.position().side_to_move())
    }

    /// Eval, faded as the no-capture limit nears, and corrected by what the search has seen.
    #[inline(always)]
    pub fn evaluate(&mut self) -> Value {
        const FADING_PLIES: u32 = 120;
        let eval = self.eval.value(self.ply, self.game.position(), &mut self.heuristics.scores);
        let plies_left = self.game.no_capture_limit().saturating_sub(self.game.no_capture_plies());
        let kept = (256 - FADING_PLIES + plies_left.min(FADING_PLIES)) as Value;
        (eval * kept / 256 + self.correction()).clamp(-MAX_EVAL, MAX_EVAL)
    }

    /// What the last move added to its side's Eval, given that of this node.
    #[inline(always)]
    pub fn prior_gain(&mut self, eval: Option<Value>) -> Option<Value> {
        Some(params::tempo() - eval? - self.ss(-1).eval?)
    }

    /// Starts this node's line, which stays empty unless a move raises alpha.
    #[inline(always)]
    pub fn open_pv(&mut self) {
        self.pvs[self.ply].clear();
        self.seldepth = self.seldepth.max(self.ply);
    }

    /// Makes this node's line `mv` and the line that was just found after it.
    pub fn extend_pv(&mut self, mv: Move) {
        if let [line, rest, ..] = &mut self.pvs[self.ply..] {
            line.clear();
            line.push(mv);
            line.extend(rest.iter().copied());
        }
    }

    /// The nodes of all threads, with this one's up to date.
    pub fn total_nodes(&mut self) -> u64 {
        let fresh = self.nodes - std::mem::replace(&mut self.published_nodes, self.nodes);
        self.shared.nodes.fetch_add(fresh, Relaxed) + fresh
    }

    /// Checks the node limit, the clock and the stop signal.
    #[cold]
    pub fn poll(&mut self) {
        let total = self.total_nodes();
        let nodes_left =
            self.shared.request.limits.nodes.map_or(u64::MAX, |most| most.saturating_sub(total));
        self.next_poll = self.nodes + nodes_left.min(NODES_BETWEEN_POLLS);
        self.is_stopped |= match &mut self.timer {
            None => self.shared.is_over.load(Relaxed) || nodes_left == 0,
            Some(_) if self.root_depth <= 1 && self.nodes < FIRST_ITERATION_NODES => false,
            Some(timer) => self.shared.signals.is_stopped() || nodes_left == 0 || timer.is_up(),
        };
    }
}
