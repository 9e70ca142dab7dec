//! The value of an ending in a real game, with its no-capture count and its history.
//!
//! A table knows neither. Both can only delay a mate or prevent it, so the table's distance is a
//! lower bound, and is exact where the mate fits in the plies that are left and cannot pass through
//! a position that has occurred twice. Elsewhere an AND/OR search decides, with the table for its
//! move order and its cut-offs. What that cannot settle within its budget is [`Verdict::Unsolved`].

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::tables::{RULE_WIN_PLIES, move_order};
use super::value::Value;
use super::{TableError, Tables, Verdict};
use crate::board::{Color, Move};
use crate::rules::{Game, NoCaptureCount, Outcome};

/// The largest budget of a [`Solver`]: a few seconds, and some tens of megabytes.
pub(crate) const MOST_PROBES: u64 = 4_000_000;
/// What each move gets in the first round, so that a hard one does not starve the others.
const FIRST_QUOTA: u64 = 4096;
/// After this many probes a win by perpetual check is given up, as its proofs are far the widest.
const RULE_WIN_PROBES: u64 = 250_000;
/// The longest win that is searched for, in plies.
const LONGEST: u32 = 500;
/// The distance of a win that is refuted, or not yet proved.
const NEVER: u32 = u32::MAX;
/// A repetition needs this many plies, so with fewer before the limit no chase can be ruled on.
const REPETITION_PLIES: u32 = 8;
/// How deep to look for a repetition that overturns a table's draw or loss.
const REPETITION_DEPTH: usize = 6;

/// A move with its value to the side that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RatedMove {
    /// The move.
    pub mv: Move,
    /// Its value in the game.
    pub verdict: Verdict,
    /// Its value with no history and no limit on moves.
    pub table_verdict: Verdict,
    /// Whether it wins and brings the end nearer. Other winning moves may go round in circles.
    pub makes_progress: bool,
    /// Whether a win by it has not been ruled out.
    pub(crate) may_win: bool,
}

impl RatedMove {
    /// A sort key: the greater, the better. Where the game gives no winner, the table breaks the
    /// tie, as the opponent may err or the referee's limit may be longer.
    pub(crate) fn rank(&self) -> (u8, i32) {
        let (table_wins, table_loses) = (self.table_verdict.is_win(), self.table_verdict.is_loss());
        match self.verdict {
            Verdict::Mate(moves @ 1..) => (8, -moves),
            Verdict::RuleWin => (7, 0),
            Verdict::Unsolved if table_wins => (6, 0),
            Verdict::Draw if table_wins => (5, 0),
            Verdict::Draw if table_loses => (3, 0),
            Verdict::Unsolved if table_loses => (2, 0),
            Verdict::Draw | Verdict::Unsolved => (4, 0),
            Verdict::RuleLoss => (1, 0),
            Verdict::Mate(moves) => (0, -moves),
        }
    }
}

/// What one search tries to prove.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Goal {
    winner: Color,
    /// A win by the repetition rule will not do. The shortest mate repeats nothing, so this search
    /// is exact. The other shares results between paths, as the engine's own does.
    is_mate: bool,
}

/// What is known of the plies to a goal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Bounds {
    least: u32,
    most: u32,
}

impl Bounds {
    const REFUTED: Self = Self::exact(NEVER);

    const fn exact(plies: u32) -> Self {
        Self { least: plies, most: plies }
    }

    const fn at_least(least: u32) -> Self {
        Self { least, most: NEVER }
    }

    fn is_exact(self) -> bool {
        self.least >= self.most
    }

    fn is_proved(self) -> bool {
        self.most < NEVER
    }

    /// Whether they tell if the goal is reached within `plies`.
    fn settle(self, plies: u32) -> bool {
        self.most <= plies || self.least > plies
    }
}

/// What the path to a position means for its value.
#[derive(Clone, Copy)]
struct Path {
    /// The plies that are left before the no-capture limit.
    room: u32,
    /// The plies since a position of the real game, or [`NEVER`] after a capture.
    since_history: u32,
}

enum Stop {
    OutOfProbes,
    Table(TableError),
}

impl From<TableError> for Stop {
    fn from(error: TableError) -> Self {
        Self::Table(error)
    }
}

/// The search of one game's position. It keeps what it has proved from one move to the next.
pub(crate) struct Solver<'a> {
    tables: &'a Tables,
    game: Game,
    root_ply: usize,
    /// The keys of the game's positions that could occur again.
    history: HashSet<u64>,
    /// Those whose next occurrence ends the game.
    repeated: HashSet<u64>,
    /// By winner, the shortest mate from one of those. No shorter mate can pass through any.
    shortest_repeated: [u32; 2],
    /// By side, whether it would win one of those repetitions.
    wins_repetition: [bool; 2],
    /// The transposition table: bounds, each with its room. The count in the key has only its checks.
    results: HashMap<(u64, NoCaptureCount, Goal), Vec<(u32, Bounds)>>,
    pub probes: u64,
    budget: u64,
    /// The count of probes at which the current attempt gives up.
    deadline: u64,
    wants_stop: &'a dyn Fn() -> bool,
    next_poll: u64,
}

/// How the game ends if the last `span` plies, which are a cycle, are played again.
fn after_another_lap(game: &mut Game, span: usize) -> Option<Outcome> {
    let (start, lap) = (game.plies(), game.moves().rev().take(span).collect::<Vec<_>>());
    let outcome = lap.into_iter().rev().find_map(|mv| {
        game.make(mv);
        game.outcome()
    });
    (start..game.plies()).for_each(|_| game.unmake());
    outcome
}

impl<'a> Solver<'a> {
    /// A solver that gives up after `budget` probes, or once `wants_stop` is true.
    pub fn new(
        tables: &'a Tables,
        game: &Game,
        budget: u64,
        wants_stop: &'a dyn Fn() -> bool,
    ) -> Self {
        let mut solver = Self {
            tables,
            game: game.clone(),
            root_ply: game.plies(),
            history: HashSet::new(),
            repeated: HashSet::new(),
            shortest_repeated: [NEVER; 2],
            wins_repetition: [false; 2],
            results: HashMap::new(),
            probes: 0,
            budget,
            deadline: budget,
            wants_stop,
            next_poll: FIRST_QUOTA,
        };
        let mut past = game.clone();
        for _ in 0..=game.reversible_plies() {
            solver.note_history(&mut past);
            past.take_back();
        }
        solver
    }

    fn note_history(&mut self, past: &mut Game) {
        let (key, side) = (past.position().key(), past.position().side_to_move());
        self.history.insert(key);
        let Some(span) = past.recurrences().next() else { return };
        self.repeated.insert(key);
        if let Some(plies) = self.tables.value(past.position()).ok().and_then(Value::mate_plies) {
            let winner = if plies % 2 == 1 { side } else { !side };
            let shortest = &mut self.shortest_repeated[winner.index()];
            *shortest = plies.min(*shortest);
        }
        if let Some(winner) = after_another_lap(past, span).and_then(|outcome| outcome.winner) {
            self.wins_repetition[winner.index()] = true;
        }
    }

    /// The `allowed` moves, best first. Those that cannot be among the best `wanted` may stay unsolved.
    pub fn rate(&mut self, allowed: &[Move], wanted: usize) -> Result<Vec<RatedMove>, TableError> {
        let (position, rules) = (self.game.position().clone(), self.game.rules());
        let mut ranked = self.tables.ranked(&position)?;
        ranked.retain(|(mv, _)| allowed.contains(mv));
        let unrated = |&(mv, value): &(Move, Value)| {
            let next = position.after(&[mv]);
            let (verdict, table_verdict) = (Verdict::Unsolved, value.under(rules, &next).verdict());
            RatedMove { mv, verdict, table_verdict, makes_progress: false, may_win: true }
        };
        let mut moves: Vec<RatedMove> = ranked.iter().map(unrated).collect();
        let (mut open, mut quota): (Vec<usize>, _) = ((0..moves.len()).collect(), FIRST_QUOTA);
        loop {
            for index in std::mem::take(&mut open) {
                let Some(longest) = self.longest_of_interest(&moves, index, wanted) else {
                    continue;
                };
                let is_by_rule =
                    matches!(moves[index].table_verdict, Verdict::RuleWin | Verdict::RuleLoss);
                if is_by_rule && quota > FIRST_QUOTA && self.probes > RULE_WIN_PROBES {
                    continue;
                }
                let path = self.make(moves[index].mv, self.root_path());
                let is_settled = self.judge(&mut moves[index], path, longest, quota);
                self.game.unmake();
                open.extend((!is_settled?).then_some(index));
            }
            if open.is_empty() || self.probes >= self.budget {
                break;
            }
            quota *= 4;
        }
        let mut moves: Vec<_> = moves.into_iter().zip(ranked).collect();
        moves.sort_by_key(|(rated, _)| Reverse(rated.rank()));
        let best = moves.first().map(|&(rated, (_, value))| (rated.verdict, value));
        let finish = |(rated, (_, value)): (RatedMove, (Move, Value))| {
            let is_as_good = best.is_some_and(|(verdict, best_value)| {
                rated.verdict == verdict && (verdict != Verdict::RuleWin || value == best_value)
            });
            RatedMove { makes_progress: rated.verdict.is_win() && is_as_good, ..rated }
        };
        Ok(moves.into_iter().map(finish).collect())
    }

    /// The most plies after a move in which its mate could be among the best `wanted`. None if the
    /// move is out of the running.
    fn longest_of_interest(&self, moves: &[RatedMove], index: usize, wanted: usize) -> Option<u32> {
        let others = moves.iter().enumerate().filter(|&(other, _)| other != index);
        let mut scores: Vec<_> =
            others.filter_map(|(_, it)| Some((it.verdict.score()?, it.verdict))).collect();
        scores.sort_by_key(|&(score, _)| Reverse(score));
        let table = moves[index].table_verdict;
        let may_win_repetition = self.wins_repetition[self.game.position().side_to_move().index()];
        match (scores.get(wanted.saturating_sub(1)).map(|&(_, verdict)| verdict), table) {
            (Some(Verdict::Mate(bar @ 1..)), Verdict::Mate(own @ 1..)) if own < bar => {
                Some(2 * bar as u32 - 4)
            }
            (Some(Verdict::RuleWin), Verdict::Mate(1..)) => Some(LONGEST),
            (Some(bar), _) if bar.is_win() => None,
            (Some(Verdict::Draw), _) if table.is_loss() && !may_win_repetition => None,
            _ => Some(LONGEST),
        }
    }

    /// Improves the verdict on the move just made, and tells whether more probes could not.
    fn judge(
        &mut self,
        rated: &mut RatedMove,
        path: Path,
        longest: u32,
        quota: u64,
    ) -> Result<bool, TableError> {
        let us = !self.game.position().side_to_move();
        if let Some(outcome) =
            self.game.outcome().filter(|_| rated.table_verdict != Verdict::Mate(1))
        {
            rated.verdict = Verdict::of_ruling(outcome, us);
            rated.may_win = rated.verdict.is_win();
            return Ok(true);
        }
        if let Some(moves) = rated.table_verdict.mate() {
            let goal = Goal { winner: if moves > 0 { us } else { !us }, is_mate: true };
            // The two orders suit a mate that is a little late, and one that must capture early.
            let is_settled = self.attempt(quota, |it| it.mate_by_length(goal, path, longest))?
                || self.attempt(quota, |it| it.mate_by_room(goal, path, longest))?;
            let bounds = self.probe(goal, path)?.1;
            if bounds.is_proved() {
                rated.verdict = Verdict::Mate(moves.signum() * (bounds.most / 2 + 1) as i32);
                rated.may_win = moves > 0;
            }
            if bounds != Bounds::REFUTED {
                return Ok(is_settled);
            }
        }
        let (mut is_settled, mut is_drawn) = (true, true);
        for (winner, verdict) in [(us, Verdict::RuleWin), (!us, Verdict::RuleLoss)] {
            let goal = Goal { winner, is_mate: false };
            is_settled &= self.attempt(quota, |it| it.search(goal, path, LONGEST).map(drop))?;
            let bounds = self.probe(goal, path)?.1;
            if bounds.is_proved() {
                (rated.verdict, rated.may_win) = (verdict, winner == us);
                return Ok(true);
            }
            is_drawn &= bounds == Bounds::REFUTED;
            rated.may_win &= winner != us || bounds != Bounds::REFUTED;
        }
        if is_drawn {
            rated.verdict = Verdict::Draw;
        }
        Ok(is_settled)
    }

    /// Gives `work` up to `quota` probes, and tells whether it finished.
    fn attempt(
        &mut self,
        quota: u64,
        work: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> Result<bool, TableError> {
        self.deadline = self.probes + quota;
        match work(self) {
            Ok(()) => Ok(true),
            Err(Stop::OutOfProbes) => Ok(false),
            Err(Stop::Table(error)) => Err(error),
        }
    }

    /// Iterative deepening from the table's distance.
    fn mate_by_length(&mut self, goal: Goal, path: Path, longest: u32) -> Result<(), Stop> {
        let mut bounds = self.probe(goal, path)?.1;
        while !bounds.is_exact() && bounds.least <= longest {
            bounds = self.search(goal, path, bounds.least)?;
        }
        Ok(())
    }

    /// Finds a mate of any length, trying first for an early capture, and then shortens it.
    fn mate_by_room(&mut self, goal: Goal, path: Path, longest: u32) -> Result<(), Stop> {
        let mut room = 2;
        while room < path.room && self.search(goal, Path { room, ..path }, longest)?.most > longest
        {
            room += room / 2;
        }
        let mut bounds = self.search(goal, path, longest)?;
        while !bounds.is_exact() && bounds.most <= longest {
            bounds = self.search(goal, path, bounds.most - 2)?;
        }
        Ok(())
    }

    /// Finds out whether the goal is reached within `plies`, and returns bounds that say so.
    fn search(&mut self, goal: Goal, path: Path, plies: u32) -> Result<Bounds, Stop> {
        let known = self.probe(goal, path)?.1;
        if known.settle(plies) {
            return Ok(known);
        }
        if self.probes >= self.next_poll {
            self.next_poll = self.probes + FIRST_QUOTA;
            self.budget = if (self.wants_stop)() { 0 } else { self.budget };
        }
        if self.probes >= self.deadline.min(self.budget) {
            return Err(Stop::OutOfProbes);
        }
        let is_winner = self.game.position().side_to_move() == goal.winner;
        let is_cut_off =
            |bounds: Bounds| if is_winner { bounds.most < plies } else { bounds.least >= plies };
        let mut moves = self.moves(goal, path)?;
        // Enhanced transposition cut-off: a move whose result is known goes first.
        moves.sort_by_key(|&(_, bounds)| (!is_cut_off(bounds), bounds != Bounds::REFUTED));
        for (mv, bounds) in &mut moves {
            if !bounds.settle(plies - 1) {
                let next = self.make(*mv, path);
                let found = self.search(goal, next, plies - 1);
                self.game.unmake();
                *bounds = found?;
            }
            if is_cut_off(*bounds) {
                break;
            }
        }
        let best = |edge: fn(&Bounds) -> u32| {
            let edges = moves.iter().map(|(_, bounds)| edge(bounds));
            if is_winner { edges.min() } else { edges.max() }
                .map_or(NEVER, |it| it.saturating_add(1))
        };
        let least = best(|it| it.least).max(known.least);
        let bounds = Bounds { least, most: best(|it| it.most).min(known.most) };
        let results = self.results.entry(self.key(goal)).or_default();
        results.retain(|&(room, _)| room != path.room);
        results.push((path.room, bounds));
        Ok(bounds)
    }

    /// The legal moves in the table's order, each with what is known after it.
    fn moves(&mut self, goal: Goal, path: Path) -> Result<Vec<(Move, Bounds)>, TableError> {
        let mut moves = Vec::new();
        for mv in self.game.legal_moves() {
            let is_capture = self.game.position().piece_at(mv.to).is_some();
            let next = self.make(mv, path);
            let (found, is_check) = (self.probe(goal, next), self.game.in_check());
            self.game.unmake();
            let (value, bounds) = found?;
            moves.push((move_order(value.before(is_capture), is_capture, is_check), mv, bounds));
        }
        moves.sort_by_key(|&(order, ..)| order);
        Ok(moves.into_iter().map(|(_, mv, bounds)| (mv, bounds)).collect())
    }

    /// The table's value of the position, and all that is known of the goal without a search.
    fn probe(&mut self, goal: Goal, path: Path) -> Result<(Value, Bounds), TableError> {
        self.probes += 1;
        let position = self.game.position();
        let value = self.tables.value(position)?.under(self.game.rules(), position);
        let mut bounds = if goal.is_mate {
            self.mate_bounds(goal.winner, value, path)
        } else {
            self.win_bounds(goal.winner, value, path)
        };
        if !bounds.is_exact() {
            // What works with less room works with more, and what fails with more fails with less.
            for &(room, found) in self.results.get(&self.key(goal)).into_iter().flatten() {
                if room <= path.room || goal.is_mate && found.most <= path.room {
                    bounds.most = bounds.most.min(found.most);
                }
                if room >= path.room {
                    bounds.least = bounds.least.max(found.least);
                }
            }
            bounds.least = bounds.least.min(bounds.most);
        }
        Ok((value, bounds))
    }

    fn mate_bounds(&self, winner: Color, value: Value, path: Path) -> Bounds {
        let position = self.game.position();
        let is_winner = position.side_to_move() == winner;
        let Some(plies) = value.mate_plies().filter(|plies| (plies % 2 == 1) == is_winner) else {
            return Bounds::REFUTED;
        };
        let avoids_history =
            path.since_history == NEVER || plies < self.shortest_repeated[winner.index()];
        if plies <= path.room && avoids_history {
            Bounds::exact(plies)
        } else if path.room == 0 || self.repeated.contains(&position.key()) {
            Bounds::REFUTED
        } else {
            Bounds::at_least(plies)
        }
    }

    fn win_bounds(&mut self, winner: Color, value: Value, path: Path) -> Bounds {
        // Whoever would vary from a cycle that lies inside the tree had the same choice a lap ago.
        let cycle =
            self.game.recurrences().next().filter(|&span| (span as u32) < path.since_history);
        let outcome = self.game.outcome().or_else(|| after_another_lap(&mut self.game, cycle?));
        if let Some(outcome) = outcome {
            return if outcome.winner == Some(winner) { Bounds::exact(0) } else { Bounds::REFUTED };
        } else if self.mate_bounds(winner, value, path).is_proved() {
            return Bounds::exact(0);
        }
        let is_winner = self.game.position().side_to_move() == winner;
        let may_win = if is_winner { value.may_win() } else { value.may_lose() };
        let is_by_rule = matches!(value.verdict(), Verdict::RuleWin | Verdict::RuleLoss);
        let is_clear_of_history = self.history.len() == 1 || path.since_history > 2;
        if may_win && is_by_rule && is_clear_of_history && path.room >= RULE_WIN_PLIES {
            return Bounds::exact(0);
        }
        let is_near_repetition = self.wins_repetition[winner.index()]
            && path.since_history <= 2
            && self.game.plies() < self.root_ply + REPETITION_DEPTH;
        if is_near_repetition
            || may_win && (value.level().is_some() || path.room < REPETITION_PLIES)
        {
            Bounds::at_least(1)
        } else if may_win {
            // The table leaves it open, and so does this search.
            Bounds::at_least(LONGEST + 1)
        } else {
            Bounds::REFUTED
        }
    }

    fn key(&self, goal: Goal) -> (u64, NoCaptureCount, Goal) {
        let mut checks = self.game.no_capture_count();
        checks.plies = 0;
        (self.game.position().key(), checks, goal)
    }

    fn root_path(&self) -> Path {
        Path { room: self.room(), since_history: 0 }
    }

    /// Any room beyond the longest win is as good as no limit, and shares its results.
    fn room(&self) -> u32 {
        self.game.no_capture_limit().saturating_sub(self.game.no_capture_plies()).min(2 * LONGEST)
    }

    /// Makes a move, and returns the path after it.
    fn make(&mut self, mv: Move, path: Path) -> Path {
        let before = self.game.no_capture_plies();
        if self.game.make(mv).captured.is_some() {
            return Path { room: self.room(), since_history: NEVER };
        }
        let is_old = self.history.contains(&self.game.position().key());
        Path {
            room: path.room.saturating_sub(self.game.no_capture_plies() - before),
            since_history: if is_old { 0 } else { path.since_history.saturating_add(1) },
        }
    }

    /// The best play that starts with a move from [`Solver::rate`], and how it ends.
    pub fn line(&mut self, first: &RatedMove) -> Result<(Vec<Move>, Option<Outcome>), TableError> {
        let us = self.game.position().side_to_move();
        let verdict = [first.verdict, first.table_verdict].into_iter().find(|it| it.is_decisive());
        let winner = if verdict.is_some_and(Verdict::is_win) { us } else { !us };
        let goal = Goal { winner, is_mate: first.verdict.mate().is_some() };
        // Two plies are enough for a reply to ponder on.
        let most =
            if verdict.is_some() && first.verdict != Verdict::Unsolved { 2 * LONGEST } else { 2 };
        let (mut line, mut path) = (vec![first.mv], self.make(first.mv, self.root_path()));
        let outcome = loop {
            let outcome = self.game.outcome();
            if outcome.is_some() || line.len() == most as usize {
                break outcome;
            }
            let is_winner = self.game.position().side_to_move() == winner;
            let moves = self.moves(goal, path)?.into_iter();
            let best = match (is_winner, goal.is_mate) {
                (true, true) => moves.min_by_key(|&(_, bounds)| bounds.most),
                (false, true) => {
                    moves.min_by_key(|&(_, bounds)| Reverse((bounds.most, bounds.least)))
                }
                (true, false) => moves.min_by_key(|&(_, bounds)| !bounds.is_proved()),
                (false, false) => moves.min_by_key(|&(_, bounds)| bounds != Bounds::REFUTED),
            };
            let (mv, _) = best.expect("a game that is not over has a move");
            path = self.make(mv, path);
            line.push(mv);
        };
        for _ in &line {
            self.game.unmake();
        }
        Ok((line, outcome))
    }
}
