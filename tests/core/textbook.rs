//! The textbook search on xiangqi.

use std::collections::BTreeSet;

use chuhe::board::{Move, Position};
use chuhe::rules::Game;
use chuhe::search::textbook::{Choice, Method, WIN, choose};
use rand::prelude::*;

use crate::samples::{game, moves, placed, played, position};

const METHODS: [Method; 2] = [Method::Minimax, Method::AlphaBeta];

fn search(game: &mut Game, method: Method, depth: u32, seed: u64) -> Option<Choice<Move>> {
    choose(game, method, depth, &mut StdRng::seed_from_u64(seed))
}

#[test]
fn alpha_beta_finds_the_value_and_the_move_of_minimax_in_fewer_nodes() {
    let starts = played(50, 3).into_iter().step_by(20).chain(placed(51, 60));
    let (mut all, mut pruned) = (0, 0);
    for (seed, start) in (0..).zip(starts) {
        let mut game = Game::new(start.clone());
        for depth in 1..=3 {
            let [slow, fast] = METHODS.map(|method| search(&mut game, method, depth, seed));
            // One seed draws the same lot only from the same list of best moves.
            let answer = |choice: Choice<Move>| (choice.value, choice.best_move);
            assert_eq!(fast.map(answer), slow.map(answer), "depth {depth} of {start}");
            assert_eq!((game.position(), game.plies()), (&start, 0));
            all += slow.map_or(0, |choice| choice.nodes);
            pruned += fast.map_or(0, |choice| choice.nodes);
        }
    }
    assert!(pruned < all / 2, "{pruned} of {all}");
}

#[test]
fn minimax_counts_every_node() {
    let choice = search(&mut Game::new(Position::default()), Method::Minimax, 3, 0).unwrap();
    assert_eq!(choice.nodes, 44 + 1920 + 79_666);
}

#[test]
fn it_takes_any_quickest_win_and_no_slower_one() {
    let mut game = Game::new(position("3k5/9/9/9/9/9/9/9/8R/4K4 w"));
    for method in METHODS {
        let choices = (0..20).map(|seed| search(&mut game, method, 3, seed).unwrap());
        let answers: BTreeSet<_> = choices.map(|choice| (choice.best_move, choice.value)).collect();
        assert_eq!(answers, moves("i1d1 i1i8").into_iter().map(|mv| (mv, WIN - 1)).collect());
    }
}

#[test]
fn a_lost_game_has_no_move() {
    let mut game = Game::new(position("3k5/9/9/9/9/9/9/9/3R5/4K4 b"));
    assert_eq!(METHODS.map(|method| search(&mut game, method, 2, 0)), [None, None]);
}

#[test]
fn a_win_by_the_repetition_rule_is_taken_but_is_no_mate() {
    let checks = moves("i8i9 e9e8 i9i8 e8e9 i8i9 e9e8 i9i8");
    let mut game = game(position("4k4/8R/9/9/9/9/9/9/9/3K5 w"), &checks);
    let choice = search(&mut game, Method::AlphaBeta, 2, 0).unwrap();
    assert_eq!((choice.best_move, choice.value), (checks[3], 19_999));
}
