//! Principal variation search (PVS): the node loop, and what ends a line before it. The selective
//! steps are in [`super::pruning`].

use std::sync::atomic::Ordering::Relaxed;

use super::history::{FailedMoves, bonus, malus};
use super::movepick::MovePicker;
use super::pruning::{Singularity, internal_iterative_reduction};
use super::score::{self, DRAW, INFINITE, MAX_PLY, Value, mated_at, rule_win_at};
use super::tt::TtEntry;
use super::worker::Worker;
use super::{Bound, DrawRule, Score, params};
use crate::board::{Color, Move};
use crate::cpu;
use crate::rules::{Conduct, Game, RuleSet, Strictness, only_guards_remain};

/// The arguments of the search of one node.
#[derive(Clone, Copy)]
pub(super) struct NodeArgs {
    pub alpha: Value,
    pub beta: Value,
    pub depth: i32,
    /// A cut-off is expected.
    pub is_cut_node: bool,
    /// The move that a singular search leaves out.
    pub excluded: Option<Move>,
}

impl NodeArgs {
    /// Finds the value, if it lies between `alpha` and `beta`.
    #[inline(always)]
    pub fn window(alpha: Value, beta: Value, depth: i32) -> Self {
        Self { alpha, beta, depth, is_cut_node: false, excluded: None }
    }

    /// A null window, which only asks whether the value reaches `beta`.
    #[inline(always)]
    pub fn null_window(beta: Value, depth: i32, is_cut_node: bool) -> Self {
        Self { alpha: beta - 1, beta, depth, is_cut_node, excluded: None }
    }
}

/// What is known about a node before its moves are searched.
pub(super) struct NodeInfo {
    pub entry: Option<TtEntry>,
    /// Legal.
    pub tt_move: Option<Move>,
    pub tt_move_captures: bool,
    /// It is, or has been, on a principal variation.
    pub was_pv: bool,
    /// Corrected; none in check.
    pub eval: Option<Value>,
    /// How far correction history moved `eval`.
    pub correction: Value,
    /// Eval has risen since our last move or, once the moves are searched, it reaches beta.
    pub is_improving: bool,
    /// What the opponent's last move added to its Eval.
    pub prior_gain: Option<Value>,
}

/// A move that is about to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub mv: Move,
    /// Its place in the order, from 1.
    pub number: i32,
    pub is_capture: bool,
    pub history: i32,
}

impl Worker<'_> {
    /// The value of this node, or a bound on it outside the window. `PV` nodes keep their line.
    #[inline(always)]
    pub fn search<const PV: bool>(&mut self, args: NodeArgs) -> Value {
        if args.depth <= 0 {
            return self.qsearch::<PV>(args.alpha, args.beta);
        }
        cpu::accelerated(
            #[inline(always)]
            || self.search_node::<PV>(args),
        )
    }

    #[inline(always)]
    fn search_node<const PV: bool>(&mut self, mut args: NodeArgs) -> Value {
        if PV {
            self.open_pv();
        }
        if let Some(value) = self.value_without_search() {
            return value;
        }

        // Mate distance pruning: no mate from here can beat a shorter one that is already known.
        args.alpha = args.alpha.max(mated_at(self.ply));
        args.beta = args.beta.min(-mated_at(self.ply + 1) + Value::from(PV));
        if args.alpha >= args.beta {
            return args.alpha;
        }

        let eval = self.static_eval();
        let entry = self.tt.probe(self.game.position().key(), self.ply);
        let entry = entry.filter(|_| args.excluded.is_none());
        if !PV
            && let Some(entry) = entry
            && entry.depth >= args.depth
            && entry.settles(args.beta)
            && !self.depends_on_path(entry.value)
        {
            if entry.value >= args.beta {
                self.update_histories_on_tt_cut(args.depth, entry);
            }
            return entry.value;
        }

        let mut node = self.enter_node(eval, entry, PV);
        if self.is_selective && args.excluded.is_none() {
            self.update_eval_history(&node);
            args.depth += self.prior_reduction_adjustment(args.depth, &node);
            if !PV && let Some(value) = self.prune_node(args, &node) {
                return value;
            }
            node.is_improving |= eval >= Some(args.beta);
            args.depth -= internal_iterative_reduction(args, &node, PV);
        }
        self.search_moves::<PV>(args, &node)
    }

    /// Eval, unless in check. It comes before the TT is probed, so that it runs while the bucket is
    /// on its way from memory. A position that the TT settles is mostly in the eval cache.
    #[inline(always)]
    pub fn static_eval(&mut self) -> Option<Value> {
        if self.game.in_check() { None } else { Some(self.evaluate()) }
    }

    /// Checks the node's TT move, and prepares the search stack.
    #[inline(always)]
    pub fn enter_node(
        &mut self,
        eval: Option<Value>,
        entry: Option<TtEntry>,
        is_pv: bool,
    ) -> NodeInfo {
        let correction = self.correction();
        let earlier_eval = self.ss(-2).eval.or(self.ss(-4).eval);
        self.ss(0).eval = eval;
        self.ss(1).killer = None;
        self.ss(2).cutoffs = 0;
        let tt_move = match entry {
            Some(TtEntry { mv: Some(mv), .. }) if self.game.generator().is_legal(mv) => Some(mv),
            _ => None,
        };
        NodeInfo {
            entry,
            tt_move,
            tt_move_captures: tt_move
                .is_some_and(|mv| self.game.position().piece_at(mv.to).is_some()),
            was_pv: is_pv || entry.is_some_and(|entry| entry.was_pv),
            eval,
            correction,
            is_improving: eval > earlier_eval,
            prior_gain: self.prior_gain(eval),
        }
    }

    #[inline(always)]
    fn search_moves<const PV: bool>(&mut self, mut args: NodeArgs, node: &NodeInfo) -> Value {
        self.update_threats();
        let mut picker = MovePicker::new(node.tt_move, self.ss(0).killer, self.context(0));
        let (mut best_value, mut best_move) = (-INFINITE, None);
        let mut failed = FailedMoves::new();
        let mut number = 0;
        let futility = self.futility(args, node);

        while let Some(mv) = picker.next(&self.game, &self.heuristics.history) {
            if Some(mv) == args.excluded {
                continue;
            }
            number += 1;
            // Even if the move is then pruned: the earlier this starts, the less the child waits.
            self.prefetch(mv);
            let candidate = self.candidate(mv, number);
            // Until some move avoids a loss, every move must be seen.
            if self.is_selective
                && !score::is_loss(best_value)
                && self.prunes_move(args, node, candidate, &mut picker, &mut best_value)
            {
                continue;
            }
            let extension = match self.singularity::<PV>(args, node, mv) {
                Singularity::Extend(plies) => plies,
                Singularity::MultiCut(value) => return value,
            };

            let value = self.search_move::<PV>(args, node, candidate, extension);
            if self.is_stopped {
                return DRAW;
            }
            best_value = best_value.max(value);
            if let Some(futility_bound) = futility
                && !score::is_loss(best_value)
            {
                picker.skip_quiets();
                best_value = best_value.max(futility_bound);
            }
            if value <= args.alpha {
                _ = failed.try_push(mv);
                continue;
            }
            best_move = Some(mv);
            if PV {
                self.extend_pv(mv);
            }
            if value >= args.beta {
                self.ss(0).cutoffs += 1;
                break;
            }
            args.alpha = value;
            // Once a move has raised alpha, the rest are searched a ply less deeply.
            if self.is_selective && !score::is_decisive(value) {
                args.depth -= i32::from((3..params::alpha_raise_max_depth()).contains(&args.depth));
            }
        }

        if number == 0 {
            // Stalemate loses just as mate does.
            return if args.excluded.is_some() { args.alpha } else { mated_at(self.ply) };
        }
        // Fail-high blending: a shallow cut-off overstates its value, so move it towards beta.
        if self.is_selective
            && best_value >= args.beta
            && !score::is_decisive(best_value)
            && !score::is_decisive(args.beta)
        {
            best_value -=
                (best_value - args.beta) * params::fail_high_blend() / (16 * args.depth + 16);
        }
        self.update_histories(args.depth, best_move, &failed);
        if args.excluded.is_none() {
            self.store_tt(args, node, best_value, best_move);
        }
        best_value
    }

    #[inline(always)]
    pub fn candidate(&mut self, mv: Move, number: i32) -> Candidate {
        let context = self.context(0);
        let position = self.game.position();
        // The first move is neither pruned nor reduced, so its history is not worth a cache miss.
        let history =
            if number == 1 { 0 } else { self.heuristics.history.of_move(position, &context, mv) };
        Candidate { mv, number, is_capture: position.piece_at(mv.to).is_some(), history }
    }

    /// Searches one move as cheaply as its value allows: reduced, then in full, then for its line.
    #[inline(always)]
    pub fn search_move<const PV: bool>(
        &mut self,
        args: NodeArgs,
        node: &NodeInfo,
        candidate: Candidate,
        extension: i32,
    ) -> Value {
        if self.is_stopped {
            return DRAW;
        }
        let NodeArgs { alpha, beta, is_cut_node, .. } = args;
        let mut depth = args.depth - 1 + extension;
        let is_first = candidate.number == 1;
        let mut value = INFINITE;
        self.make(candidate.mv);
        self.ss(-1).move_number = candidate.number;
        if !is_first && self.is_selective && args.depth >= params::reduction_min_depth() {
            let reduction = self.late_move_reduction::<PV>(args, node, candidate);
            let reduced = (depth - reduction).clamp(1, depth.max(1));
            self.ss(-1).reduction = depth - reduced;
            value = -self.search::<false>(NodeArgs::null_window(-alpha, reduced, true));
            self.ss(-1).reduction = 0;
            if value > alpha && reduced < depth {
                // The re-search is deeper after a clear surprise, and shallower after a slight one.
                depth += i32::from(value > alpha + params::deeper_research_margin() + 2 * depth)
                    - i32::from(value < alpha + params::shallower_research_margin());
                if reduced < depth {
                    value =
                        -self.search::<false>(NodeArgs::null_window(-alpha, depth, !is_cut_node));
                }
                let reward = if value > alpha { bonus(depth) } else { -malus(depth) };
                self.update_prior_continuation(reward * params::research_share() / 16);
            }
        } else if !PV || !is_first {
            value = -self.search::<false>(NodeArgs::null_window(-alpha, depth, !is_cut_node));
        }
        if PV && value > alpha {
            value = -self.search::<true>(NodeArgs::window(-beta, -alpha, depth));
        }
        self.unmake();
        value
    }

    /// Stores the result in the TT, and updates correction history if it shows Eval to be off.
    #[inline(always)]
    pub fn store_tt(&mut self, args: NodeArgs, node: &NodeInfo, value: Value, mv: Option<Move>) {
        let bound = match mv {
            None => Bound::Upper,
            Some(_) if value >= args.beta => Bound::Lower,
            Some(_) => Bound::Exact,
        };
        let NodeArgs { depth, .. } = args;
        let entry = TtEntry { mv, value, bound: Some(bound), depth, was_pv: node.was_pv };
        let position = self.game.position();
        self.tt.store(position.key(), self.ply, entry);
        if let Some(eval) = node.eval
            && mv.is_none_or(|mv| position.piece_at(mv.to).is_none())
            && entry.settles(eval)
        {
            let (side, keys) = (position.side_to_move(), self.ss(0).correction_keys);
            self.heuristics.corrections.update(keys, side, value - eval, depth);
        }
    }
}

/// This near the no-capture limit, a TT value found at another count cannot be trusted.
const TT_UNSAFE_PLIES: u32 = 16;

/// With no more pieces than this, stalemate is a real way to lose.
const SMALL_ARMY: u32 = 3;

#[inline(never)]
fn has_no_move(game: &Game) -> bool {
    crate::cpu::accelerated(
        #[inline(always)]
        || game.generator().count() == 0,
    )
}

impl Worker<'_> {
    /// The value of a node that a repetition, a tablebase, the no-capture limit or a mate decides.
    #[inline(always)]
    pub fn value_without_search(&mut self) -> Option<Value> {
        if self.game.may_be_repeated()
            && let Some(value) = self.repetition()
        {
            return Some(value);
        }
        if self.shared.probes
            && self.game.no_capture_plies() == 0
            && let Some(value) = self.probe()
        {
            return Some(value);
        }
        let game = &self.game;
        let is_drawn = game.no_capture_plies() >= game.no_capture_limit();
        // Pruning assumes that there is a legal move, so a side with few pieces is tested first.
        let position = game.position();
        let is_stuck =
            position.army(position.side_to_move()).len() <= SMALL_ARMY && has_no_move(game);
        (is_drawn || is_stuck || self.ply >= MAX_PLY - 1).then(|| self.terminal_value(is_drawn))
    }

    /// The value of the material that a capture has left, if the draw rule or a table knows it.
    #[cold]
    fn probe(&self) -> Option<Value> {
        if let DrawRule::WinFor(winner) = self.shared.draw_rule {
            return only_guards_remain(self.game.position()).then(|| self.rule_win_for(winner));
        }
        let tablebase = self.shared.tablebase?;
        if self.game.position().occupied().len() > tablebase.most_pieces() {
            return None;
        }
        let score = tablebase.probe(&self.game)?;
        self.shared.tbhits.fetch_add(1, Relaxed);
        Some(match score {
            Score::Mate(moves @ 1..) => -mated_at(self.ply + 2 * moves as usize - 1),
            Score::Mate(moves) => mated_at(self.ply + 2 * moves.unsigned_abs() as usize),
            Score::Cp(cp) => cp.signum() * rule_win_at(self.ply),
        })
    }

    /// Whether the path to this node could make its value differ from `value`, which is the TT's.
    #[inline(always)]
    pub fn depends_on_path(&self, value: Value) -> bool {
        // A mate may have been found at a lower no-capture count, and come too late now.
        let to_mate =
            if score::is_mate(value) { score::mate_plies(value) - self.ply as i32 } else { 0 };
        let horizon = to_mate.max(TT_UNSAFE_PLIES as i32) as u32;
        self.game.no_capture_plies() + horizon >= self.game.no_capture_limit()
            || self.game.recurrences().next().is_some()
    }

    /// Mate, a draw by the no-capture limit, or Eval at the deepest ply.
    #[cold]
    fn terminal_value(&mut self, is_drawn: bool) -> Value {
        match self.game.generator().count() {
            0 => mated_at(self.ply),
            _ if is_drawn => match self.shared.draw_rule {
                DrawRule::WinFor(winner) => self.rule_win_for(winner),
                DrawRule::Draw | DrawRule::RepetitionWinFor(_) => DRAW,
            },
            _ => self.evaluate(),
        }
    }

    /// A third occurrence ends the game. So does a second one whose first is inside the tree:
    /// whoever would rather vary had the same choice there.
    #[inline(never)]
    fn repetition(&mut self) -> Option<Value> {
        let (game, estimates) = (&self.game, &mut self.estimates);
        let mut recurrences = game.recurrences();
        let latest = recurrences.next()?;
        let span = recurrences.next().or((latest < self.ply).then_some(latest))?;
        let winner = game.rule_on(span, |position, mv| estimates.class(position, mv)).winner;
        Some(match (winner, self.shared.draw_rule) {
            (Some(winner), _)
            | (None, DrawRule::WinFor(winner) | DrawRule::RepetitionWinFor(winner)) => {
                self.rule_win_for(winner)
            }
            _ if game.rules().set == RuleSet::Wxf => self.drawn_repetition(span),
            _ => DRAW,
        })
    }

    fn rule_win_for(&self, winner: Color) -> Value {
        let is_ours = winner == self.game.position().side_to_move();
        if is_ours { rule_win_at(self.ply) } else { -rule_win_at(self.ply) }
    }

    /// WXF referees disagree on some chases, so the root side does not count on those draws.
    fn drawn_repetition(&self, span: usize) -> Value {
        let root_side = self.shared.request.game.position().side_to_move();
        let is_disputed = self.game.conduct(root_side, span, Strictness::Harsh)
            != Conduct::Permitted
            && self.game.conduct(!root_side, span, Strictness::Standard) != Conduct::PerpetualCheck;
        match (is_disputed, self.game.position().side_to_move() == root_side) {
            (false, _) => DRAW,
            (true, true) => -params::disputed_draw_penalty(),
            (true, false) => params::disputed_draw_penalty(),
        }
    }
}

/// A source of scores that need no search.
pub(crate) trait Tablebase: Send + Sync {
    /// It knows no position with more.
    fn most_pieces(&self) -> u32;

    /// The score of a game that has just had a capture, and so has no history that counts.
    fn probe(&self, game: &Game) -> Option<Score>;
}
