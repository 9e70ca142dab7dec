//! Turns self-play games into positions to learn from, each with the result to expect of it.

use std::path::{Path, PathBuf};

use chuhe::board::{Color, Kind, Move, Position};
use chuhe::endgame::{Ending, Tables, Verdict};
use chuhe::eval::Evaluator;
use chuhe::movegen::Gen;
use chuhe::record::GameResult;
use rand::prelude::*;
use rayon::prelude::*;

use crate::shard::{self, Leaf, MATE_SCORE, TrainingGame};
use crate::{Failure, open_tables};

/// The score at which the odds are e to 1 in self-play, a horse being about 400.
pub const SCORE_UNIT: f32 = 240.0;
/// One game in this many of each shard is held out, to show overfitting.
const HELD_OUT_EVERY: usize = 50;
/// A stalled game repeats much the same position.
const MAX_QUIET_PLIES: u32 = 40;

/// With no more attackers than this on the board, a short search is too slow to tell a fortress
/// from a win, so the game's result counts for at least [`ENDING_RESULT_SHARE`].
const ENDING_ATTACKERS: u32 = 3;
const ENDING_RESULT_SHARE: f32 = 0.4;
/// Endgame tables add one position for this many of self-play.
const SOLVED_EVERY: usize = 10;

/// Whether so few attackers are left that a win takes a long plan, if there is one.
pub fn is_ending(position: &Position) -> bool {
    let attackers = [Kind::Horse, Kind::Chariot, Kind::Cannon, Kind::Soldier];
    let count = |kind: Kind| Color::ALL.map(|side| position.pieces(side, kind).len());
    attackers.into_iter().flat_map(count).sum::<u32>() <= ENDING_ATTACKERS
}

/// The expected result at this score.
pub fn expectation(score: f32) -> f32 {
    logistic(score / SCORE_UNIT)
}

pub fn logistic(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

/// Self-play games in memory, as compact as on disk but for each one's start.
#[derive(Default)]
pub struct Games {
    pub training: Vec<TrainingGame>,
    pub held_out: Vec<TrainingGame>,
}

impl Games {
    /// Reads shards from the last to the first, until it has `enough` positions or all there are.
    pub fn read(paths: &[PathBuf], enough: u64) -> Result<Self, Failure> {
        let (mut games, mut positions) = (Self::default(), 0);
        for path in shard::list(paths)?.iter().rev() {
            if positions >= enough {
                break;
            }
            let mut index = 0;
            shard::read(path, |mut record| {
                check_moves(&record)?;
                positions += record.moves.len() as u64;
                record.moves.shrink_to_fit();
                record.leaves.shrink_to_fit();
                let is_held_out = index % HELD_OUT_EVERY == 0;
                if is_held_out { &mut games.held_out } else { &mut games.training }.push(record);
                index += 1;
                Ok(())
            })?;
        }
        if games.training.is_empty() {
            return Err(format!("{} games are too few to learn from", games.held_out.len()).into());
        }
        Ok(games)
    }

    /// Learns from all of its own games, and is judged on all of `others`.
    pub fn hold_out(&mut self, others: Self) {
        self.training.append(&mut self.held_out);
        self.held_out.extend(others.training.into_iter().chain(others.held_out));
    }

    /// Adds random positions of the tables in `folder`, as many of one ending as of another.
    /// Self-play meets each ending too seldom to learn it, and misses its long wins.
    pub fn add_solved(&mut self, folder: &Path, seed: u32) -> Result<(), Failure> {
        let endings: Vec<Ending> = open_tables(folder)?.endings().collect();
        let each = self.positions().div_ceil(SOLVED_EVERY * endings.len());
        let rng = &mut SmallRng::seed_from_u64(seed.into());
        for ending in endings {
            // Tables keep what they have unpacked, and all of them together may not fit in memory.
            let tables = Tables::open(folder)?;
            for _ in 0..each {
                let (position, best, verdict) = tables.sample(ending, rng)?;
                self.training.extend(solved(position, best, verdict));
            }
        }
        Ok(())
    }

    /// Brings the scores up to date without a search: each moves by as much as `evaluator`
    /// disagrees about its leaf.
    pub fn rescore(&mut self, evaluator: &Evaluator) {
        self.training.par_iter_mut().chain(&mut self.held_out).for_each(|game| {
            let mut root = game.start.clone();
            for ((mv, score), leaf) in game.moves.iter_mut().zip(&mut game.leaves) {
                if let Some(leaf) = leaf {
                    let old = std::mem::replace(leaf, Leaf::of(&root, &leaf.line, evaluator));
                    *score = score.saturating_sub(old.eval).saturating_add(leaf.eval);
                }
                root.make(*mv);
            }
        });
    }

    /// The positions to learn from, quiet or not.
    pub fn positions(&self) -> usize {
        self.training.iter().map(|game| game.moves.len()).sum()
    }
}

/// A game of one move that teaches the verdict on its start, unless that is unsolved.
fn solved(start: Position, best: Move, verdict: Verdict) -> Option<TrainingGame> {
    let us = start.side_to_move();
    let (winner, score) = match verdict {
        Verdict::Draw => (None, 0),
        _ if verdict.is_win() => (Some(us), MATE_SCORE),
        _ if verdict.is_loss() => (Some(!us), -MATE_SCORE),
        _ => return None,
    };
    let (moves, result) = (vec![(best, score as i16)], GameResult::decided(winner));
    Some(TrainingGame { start, moves, leaves: Vec::new(), result })
}

fn check_moves(record: &TrainingGame) -> Result<(), Failure> {
    let play = |position: &mut Position, mv: Move| -> Result<(), Failure> {
        Gen::new(position).check(mv)?;
        position.make(mv);
        Ok(())
    };
    let mut position = record.start.clone();
    for (ply, &(mv, _)) in record.moves.iter().enumerate() {
        if let Some(Some(Leaf { line, .. })) = record.leaves.get(ply) {
            let mut leaf = position.clone();
            line.iter().try_for_each(|&mv| play(&mut leaf, mv))?;
        }
        play(&mut position, mv)?;
    }
    Ok(())
}

/// What to make of a game's scores and result.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Labels {
    /// The game's result, or the last score of a rollout, counts for this many percent of the target.
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u8).range(..=100))]
    pub result_percent: u8,
    /// The λ of TD(λ), in percent: each later score counts for this share of the one a ply before it.
    /// With 0, only a position's own score counts.
    #[arg(long, default_value_t = 93, value_parser = clap::value_parser!(u8).range(..=100))]
    pub hindsight_percent: u8,
}

impl Labels {
    /// For each `wanted` ply of a game from [`Games`], hands `visit` the positions to learn, each
    /// with the target for its side to move.
    ///
    /// The search's leaf gave the score, so it takes the blame for how far that was off, as in
    /// TD-Leaf. The root learns the score itself, or what came of it if there is no leaf.
    #[inline(always)]
    pub fn each(
        self,
        record: &TrainingGame,
        wanted: impl Fn(usize) -> bool,
        mut visit: impl FnMut(&Position, f32),
    ) {
        let outcome = outcome(record);
        let values = returns(&record.moves, outcome, self.hindsight_percent);
        let mut root = record.start.clone();
        for (ply, &(mv, score)) in record.moves.iter().enumerate() {
            if wanted(ply) && root.quiet_plies() <= MAX_QUIET_PLIES {
                let target = |value: f32| self.target(&root, value, after_plies(outcome, ply));
                let (searched, mut root_value) = (expectation(score.into()), values[ply]);
                if let Some(Some(Leaf { line, eval })) = record.leaves.get(ply) {
                    // What the search added to the evaluation, such as its correction history, is not learnt.
                    let target = target(values[ply]) + expectation((*eval).into()) - searched;
                    visit(&root.after(line), after_plies(target, line.len()));
                    root_value = searched;
                }
                // With a check or a capture to come, no evaluation alone could know the score.
                if !root.in_check() && root.piece_at(mv.to).is_none() {
                    visit(&root, target(root_value));
                }
            }
            root.make(mv);
        }
    }

    fn target(self, position: &Position, value: f32, result: f32) -> f32 {
        let least = if is_ending(position) { ENDING_RESULT_SHARE } else { 0.0 };
        let share = (f32::from(self.result_percent) / 100.0).max(least);
        share * result + (1.0 - share) * value
    }
}

/// The side to move's expected result, for whoever is to move so many plies later or earlier.
#[inline(always)]
fn after_plies(value: f32, plies: usize) -> f32 {
    if plies.is_multiple_of(2) { value } else { 1.0 - value }
}

/// For the side that moves first: the game's result, or what a rollout's last score expects.
fn outcome(record: &TrainingGame) -> f32 {
    match (record.half_points(record.start.side_to_move()), &record.moves[..]) {
        (Some(half_points), _) => half_points as f32 / 2.0,
        (None, [earlier @ .., (_, score)]) => {
            after_plies(expectation((*score).into()), earlier.len())
        }
        (None, []) => 0.5,
    }
}

/// The λ-return of each move, for its side: a blend of its score and the later ones, which stand in
/// for a deeper search at no cost. After the last comes the [`outcome`].
fn returns(moves: &[(Move, i16)], outcome: f32, lambda_percent: u8) -> Vec<f32> {
    let lambda = f32::from(lambda_percent) / 100.0;
    let mut later = after_plies(outcome, moves.len());
    let mut returns = vec![0.0; moves.len()];
    for (value, &(_, score)) in returns.iter_mut().zip(moves).rev() {
        later = lambda * (1.0 - later) + (1.0 - lambda) * expectation(score.into());
        *value = later;
    }
    returns
}

#[cfg(test)]
mod tests {
    use chuhe::endgame::Builder;

    use super::*;

    fn record(result: GameResult) -> TrainingGame {
        let moves = ["h2e2", "h9g7", "h0g2"].map(|mv| mv.parse().unwrap());
        let moves = moves.into_iter().zip([0, 0, 29_999]).collect();
        TrainingGame { start: Position::default(), moves, leaves: Vec::new(), result }
    }

    fn returns(record: &TrainingGame, lambda_percent: u8) -> Vec<f32> {
        super::returns(&record.moves, outcome(record), lambda_percent)
    }

    #[test]
    fn a_return_blends_its_score_with_later_ones() {
        let record = record(GameResult::RedWins);
        assert_eq!(returns(&record, 0), [0.5, 0.5, 1.0]);
        assert_eq!(returns(&record, 100), [1.0, 0.0, 1.0]);
        assert_eq!(returns(&record, 50), [0.625, 0.25, 1.0]);
    }

    #[test]
    fn a_rollout_ends_on_its_last_score_and_not_on_a_draw() {
        assert_eq!(returns(&record(GameResult::Unknown), 100), [1.0, 0.0, 1.0]);
        assert_eq!(returns(&record(GameResult::Unknown), 50), [0.625, 0.25, 1.0]);
        assert_eq!(returns(&record(GameResult::Draw), 100), [0.5; 3]);
    }

    #[test]
    fn a_leaf_learns_the_error_of_the_score_and_its_root_the_score() {
        let mut record = record(GameResult::RedWins);
        let line = ["h2e2", "b9c7", "b0c2"].iter().map(|mv| mv.parse().unwrap()).collect();
        record.leaves = vec![Some(Leaf { line, eval: -240 }), None, None];
        let mut found = Vec::new();
        let labels = Labels { result_percent: 0, hindsight_percent: 50 };
        labels.each(
            &record.mirrored(),
            |ply| ply < 2,
            |position, target| found.push((position.to_string(), (1000.0 * target).round() as u16)),
        );
        // Red's 0.269 at the leaf rises by 0.625 - 0.5, and Black is to move there.
        let leaf = "rnbakab1r/9/1c4nc1/p1p1p1p1p/9/9/P1P1P1P1P/4C1NC1/9/RNBAKAB1R b - - 3 2";
        let leafless = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/4C2C1/9/RNBAKABNR b - - 1 1";
        let root = Position::default().to_string();
        assert_eq!(found, [(leaf.into(), 606), (root, 500), (leafless.into(), 250)]);
    }

    #[test]
    fn rescoring_keeps_what_each_search_added_to_its_leaf() {
        let mut record = record(GameResult::Unknown);
        record.start = "4k4/9/9/9/9/9/9/9/9/R2K5 w".parse().unwrap();
        let moves = ["a0a1", "e9e8", "a1a2"].map(|mv| mv.parse().unwrap());
        record.moves = moves.into_iter().zip([30, -50, 29_999]).collect();
        let leaf = |line: &[Move], eval| Some(Leaf { line: line.into(), eval });
        record.leaves = vec![leaf(&moves, 10), leaf(&moves[1..], -20), None];
        // Both lines end in one position, with Black to move.
        let for_red = -Evaluator::Classical.evaluate(&record.start.after(&moves)) as i16;
        assert!(for_red > 500);

        let mut games = Games { training: vec![record.clone()], held_out: vec![record] };
        games.rescore(&Evaluator::Classical);
        let TrainingGame { moves: played, leaves, .. } = &games.training[0];
        let scores: Vec<i16> = played.iter().map(|&(_, score)| score).collect();
        assert_eq!(scores, [for_red + 20, -for_red - 30, 29_999]);
        assert_eq!(*leaves, [leaf(&moves, for_red), leaf(&moves[1..], -for_red), None]);
        assert_eq!(games.held_out, games.training);
    }

    #[test]
    fn tables_teach_the_true_value_of_each_of_their_endings() {
        let folder = tempfile::tempdir().unwrap();
        Builder::new(folder.path()).build("H v AE".parse().unwrap(), |_| {}).unwrap();
        let tables = Tables::open(folder.path()).unwrap();
        let with_solved = |seed| {
            let training = vec![record(GameResult::Draw); 2000];
            let mut games = Games { training, held_out: Vec::new() };
            games.add_solved(folder.path(), seed).unwrap();
            games.training.split_off(2000)
        };
        let added = with_solved(1);
        assert!(added == with_solved(1) && added != with_solved(2));
        for ending in tables.endings() {
            assert_eq!(
                added.iter().filter(|it| Ending::of(&it.start) == Some(ending)).count(),
                150
            );
        }
        let (labels, mut seen) = (Labels { result_percent: 0, hindsight_percent: 93 }, [0; 3]);
        for game in &added {
            check_moves(game).unwrap();
            let visit = |position: &Position, target: f32| {
                let verdict = tables.probe(position).unwrap();
                let half_points =
                    1 + usize::from(verdict.is_win()) - usize::from(verdict.is_loss());
                assert!((2.0 * target - half_points as f32).abs() < 1e-4, "{position}: {target}");
                seen[half_points] += 1;
            };
            labels.each(game, |_| true, visit);
        }
        assert!(seen.iter().all(|&count| count > 50), "{seen:?}");
    }

    #[test]
    fn an_illegal_line_is_refused() {
        let mut record = record(GameResult::Draw);
        assert!(check_moves(&record).is_ok());
        let line = ["h2e2", "a9a1"].iter().map(|mv| mv.parse().unwrap()).collect();
        record.leaves = vec![Some(Leaf { line, eval: 0 }), None, None];
        assert!(check_moves(&record).is_err());
    }

    #[test]
    fn the_result_counts_for_more_in_an_ending() {
        let positions = [Position::default(), "4k4/9/9/9/9/9/9/9/9/R2K5 w".parse().unwrap()];
        let labels = Labels { result_percent: 25, hindsight_percent: 0 };
        let targets = positions.map(|it| labels.target(&it, 0.0, 1.0));
        assert_eq!(targets.map(|target| (100.0 * target).round() as u8), [25, 40]);
    }
}
