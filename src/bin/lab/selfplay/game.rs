//! One game of self-play, whole or a rollout, and when it may end early.

use chuhe::board::{Color, Position};
use chuhe::engine::Engine;
use chuhe::eval::Evaluator;
use chuhe::record::GameResult;
use chuhe::rules::{DEFAULT_NO_CAPTURE_LIMIT, Game};
use chuhe::search::{Line, Request, Score, Signals};
use clap::value_parser;
use rand::prelude::*;

use crate::Failure;
use crate::labels::is_ending;
use crate::shard::{Leaf, MATE_SCORE, TrainingGame};

const MAX_PLIES: usize = 600;
/// Both sides must see a lead this large for [`SETTLED_PLIES`] before a game is given up. Hardly any
/// such game would end otherwise, and playing on takes a fifth of the time.
const WINNING_SCORE: i32 = 800;
const SETTLED_PLIES: usize = 8;
/// The plies without a capture that draw a game whose lead stays within a score. A larger lead
/// gets all the plies that the rules allow, as a win that is cut short would be taught as a draw.
const PATIENCE: [(i32, u32); 2] = [(25, 20), (120, 40)];
/// The share of whole games that are played to the mate, so that the data shows how it is done.
const PLAYED_OUT_SHARE: f64 = 0.15;
/// A score past this comes from a rule, and not from an evaluation.
const MAX_LEAF_SCORE: i32 = 3000;

/// What a game may cost.
#[derive(Clone, Copy, clap::Args)]
pub struct Effort {
    /// In self-play, no iteration starts after this many nodes of a move.
    #[arg(long, default_value_t = 2000, value_parser = value_parser!(u64).range(1..1 << 40))]
    pub nodes: u64,
    /// The plies of a rollout: a game that stops there, with no result.
    #[arg(long, default_value_t = 40, value_parser = value_parser!(u16).range(1..))]
    pub plies: u16,
    /// The games that are played to their end, in percent, besides those that start from an ending.
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u8).range(..=100))]
    pub whole_percent: u8,
}

/// Plays from `start`. `players` is Red and Black, or one that is both.
pub fn play(
    start: Position,
    players: &mut [Engine],
    Effort { nodes, plies, whole_percent }: Effort,
    rng: &mut impl Rng,
) -> Result<TrainingGame, Failure> {
    players.iter_mut().for_each(Engine::clear);
    let mut request = Request::new(Game::new(start.clone()));
    (request.limits.soft_nodes, request.limits.nodes) = (Some(nodes), Some(8 * nodes));
    // The search fades its scores as the limit nears. The network must learn them unfaded.
    request.game.set_no_capture_limit(MAX_PLIES as u32 * 2);
    let is_whole = is_ending(&start) || rng.random_ratio(whole_percent.into(), 100);
    let is_played_out = is_ending(&start) || is_whole && rng.random_bool(PLAYED_OUT_SHARE);
    let (mut moves, mut leaves, mut red_scores) = (Vec::new(), Vec::new(), Vec::new());
    let mut result = None;
    while result.is_none() && (is_whole || moves.len() < plies.into()) {
        let position = request.game.position();
        let side = position.side_to_move();
        let engine = &mut players[side.index() % players.len()];
        let report = engine.analyze(&request, &Signals::default(), |_| {});
        let line = report.lines.first().ok_or("the search found no move")?;
        let score = line.score.to_int(MATE_SCORE);
        red_scores.push(if side == Color::Red { score } else { -score });
        moves.push((line.pv[0], score as i16));
        leaves.push(leaf(position, line, &engine.settings().evaluator));
        request.game.play(line.pv[0])?;
        let outcome = request.game.outcome().map(|it| GameResult::decided(it.winner));
        result = outcome.or_else(|| adjudicate(&request.game, &red_scores, is_played_out));
    }
    Ok(TrainingGame {
        start,
        moves,
        leaves,
        result: result.filter(|_| is_whole).unwrap_or_default(),
    })
}

/// The end of `line`, unless its score is that of a mate or a draw, which no evaluation gave.
fn leaf(root: &Position, line: &Line, evaluator: &Evaluator) -> Option<Leaf> {
    let is_evaluated =
        matches!(line.score, Score::Cp(it) if (1..MAX_LEAF_SCORE).contains(&it.abs()));
    (is_evaluated && line.pv.len() <= Leaf::MAX_PLIES && !root.after(&line.pv).in_check())
        .then(|| Leaf::of(root, &line.pv, evaluator))
}

fn adjudicate(game: &Game, red_scores: &[i32], is_played_out: bool) -> Option<GameResult> {
    let latest = red_scores.last_chunk::<SETTLED_PLIES>()?;
    let level = PATIENCE.iter().find(|(lead, _)| latest.iter().all(|it| it.abs() <= *lead));
    let patience = level.map_or(DEFAULT_NO_CAPTURE_LIMIT, |&(_, plies)| plies);
    let is_stalled = game.no_capture_plies() >= patience || game.plies() >= MAX_PLIES;
    let leads = |sign: i32| latest.iter().all(|score| sign * score >= WINNING_SCORE);
    let winner = leads(1).then_some(Color::Red).or(leads(-1).then_some(Color::Black));
    (is_stalled || winner.is_some() && !is_played_out).then(|| GameResult::decided(winner))
}

#[cfg(test)]
mod tests {
    use chuhe::endgame::{Builder, Tables};

    use super::*;

    const BRIEF: Effort = Effort { nodes: 60, plies: 6, whole_percent: 0 };

    fn game(plies: u32) -> Game {
        Game::new(format!("3aka3/9/9/9/9/9/9/9/9/R2K5 w {plies} 90").parse().unwrap())
    }

    #[test]
    fn a_game_ends_early_only_when_its_scores_have_settled() {
        assert_eq!(adjudicate(&game(0), &[-2000; 8], false), Some(GameResult::BlackWins));
        assert_eq!(adjudicate(&game(0), &[-2000; 8], true), None);
        let wavering = [2000, 2000, 2000, 2000, 2000, 300, 2000, 2000];
        assert_eq!(adjudicate(&game(0), &wavering, false), None);
        assert_eq!(adjudicate(&game(30), &[5; 8], false), Some(GameResult::Draw));
    }

    #[test]
    fn a_lead_is_never_drawn_before_the_rules_would() {
        assert_eq!(adjudicate(&game(119), &[200; 8], false), None);
        assert_eq!(adjudicate(&game(120), &[200; 8], false), Some(GameResult::Draw));
        assert_eq!(adjudicate(&game(120), &[WINNING_SCORE; 8], true), Some(GameResult::RedWins));
    }

    #[test]
    fn a_rollout_stops_at_its_length_and_has_no_result_even_after_a_mate() {
        let play = |start: Position, effort: Effort| {
            let rng = &mut StdRng::seed_from_u64(1);
            let game = play(start, &mut [Engine::default()], effort, rng).unwrap();
            (game.moves.len(), game.result)
        };
        assert_eq!(play(Position::default(), BRIEF), (6, GameResult::Unknown));
        let mate_in_one = || "4k4/R8/1R7/p7p/9/9/9/9/9/3K5 w".parse().unwrap();
        assert_eq!(play(mate_in_one(), BRIEF), (1, GameResult::Unknown));
        let whole = Effort { whole_percent: 100, ..BRIEF };
        assert_eq!(play(mate_in_one(), whole), (1, GameResult::RedWins));
    }

    #[test]
    fn a_leaf_has_about_the_score_of_its_search_for_the_same_side() {
        let start =
            "1nbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w".parse().unwrap();
        let (effort, rng) = (Effort { nodes: 1000, ..BRIEF }, &mut StdRng::seed_from_u64(1));
        let game = play(start, &mut [Engine::default()], effort, rng).unwrap();
        for (&(mv, score), leaf) in game.moves.iter().zip(game.leaves) {
            let Leaf { line, eval } = leaf.unwrap();
            assert!(line[0] == mv && (eval - score).abs() < score.abs() / 2, "{eval} for {score}");
        }
    }

    #[test]
    fn tables_give_an_ending_its_true_scores() {
        let folder = tempfile::tempdir().unwrap();
        Builder::new(folder.path()).build("H v AE".parse().unwrap(), |_| {}).unwrap();
        let mut engine = [Engine::default()];
        engine[0].configure(|it| it.tables = Tables::open(folder.path()).unwrap()).unwrap();
        let mut play = |fen: &str| {
            play(fen.parse().unwrap(), &mut engine, BRIEF, &mut StdRng::seed_from_u64(1)).unwrap()
        };
        let won = play("3k5/4a4/9/9/9/9/9/9/9/N3K4 w");
        assert_eq!(won.result, GameResult::RedWins);
        assert!(won.leaves.iter().all(Option::is_none));
        assert!(won.moves.iter().all(|(_, score)| score.abs() > 29_000));
        let drawn = play("4k4/4a4/4b4/9/9/9/9/9/9/N2K5 w");
        assert_eq!((drawn.result, drawn.moves[0].1), (GameResult::Draw, 0));
    }

    #[test]
    fn scores_do_not_fade_with_the_plies_since_a_capture() {
        let first_score = |plies: u32| {
            let (start, mut rng) = (game(plies).position().clone(), StdRng::seed_from_u64(1));
            play(start, &mut [Engine::default()], BRIEF, &mut rng).unwrap().moves[0].1
        };
        assert!(first_score(0) > 200);
        assert_eq!(first_score(100), first_score(0));
    }
}
