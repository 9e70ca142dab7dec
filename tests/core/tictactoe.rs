//! The textbook search on the example's tic-tac-toe.

#[path = "../../examples/tictactoe.rs"]
#[expect(dead_code, reason = "its `main` is for people")]
mod example;

use std::collections::HashSet;

use chuhe::search::textbook::{Method, Playable, WIN, choose};
use example::{Grid, play};
use rand::prelude::*;

/// The moves that the search picks under many seeds.
fn picks(grid: &mut Grid) -> HashSet<usize> {
    let rngs = (0..60).map(StdRng::seed_from_u64);
    let pick = |mut rng| choose(grid, Method::AlphaBeta, 9, &mut rng).unwrap().best_move;
    rngs.map(pick).collect()
}

fn grid(cells: &[usize]) -> Grid {
    let mut grid = Grid::default();
    for &cell in cells {
        grid.make(cell);
    }
    grid
}

#[test]
fn the_game_is_a_draw() {
    let [slow, fast] = [Method::Minimax, Method::AlphaBeta].map(|method| {
        choose(&mut Grid::default(), method, 9, &mut StdRng::seed_from_u64(0)).unwrap()
    });
    assert_eq!((slow.value, fast.value), (0, 0));
    assert_eq!(slow.nodes, 549_945, "the whole tree, with no move after a win");
    assert!(fast.nodes < slow.nodes / 5);
}

/// Meets every line of the opponent's, and returns how many of those games the search won.
fn wins(grid: &mut Grid, searchs_turn: bool, rng: &mut StdRng) -> usize {
    if let Some(result) = grid.result() {
        assert!(result == 0 || !searchs_turn, "the search lost {grid:?}");
        return usize::from(result != 0);
    }
    let mut cells = grid.legal_moves();
    if searchs_turn {
        cells = vec![choose(grid, Method::AlphaBeta, 9, rng).unwrap().best_move];
    }
    let mut won = 0;
    for cell in cells {
        grid.make(cell);
        won += wins(grid, !searchs_turn, rng);
        grid.unmake(cell);
    }
    won
}

#[test]
fn it_never_loses_to_any_line() {
    for seed in 0..8 {
        for begins in [true, false] {
            assert!(wins(&mut Grid::default(), begins, &mut StdRng::seed_from_u64(seed)) > 50);
        }
    }
}

#[test]
fn its_choice_varies_among_equal_moves_only() {
    assert_eq!(picks(&mut grid(&[4])), HashSet::from([0, 2, 6, 8]));
    assert_eq!(picks(&mut grid(&[0])), HashSet::from([4]));
}

#[test]
fn it_wins_at_once_and_stops_there() {
    let (mut grid, mut rng) = (grid(&[0, 1, 4, 2]), StdRng::seed_from_u64(0));
    assert_eq!(picks(&mut grid), HashSet::from([8]));
    assert_eq!(choose(&mut grid, Method::Minimax, 9, &mut rng).unwrap().value, WIN - 1);
    grid.make(8);
    assert_eq!(choose(&mut grid, Method::Minimax, 9, &mut rng), None);
}

#[test]
fn a_person_is_asked_again_after_a_bad_move() {
    let mut out = Vec::new();
    let typed = b"0\nten\n\xff\n1\r\n1\n2\n3\n4\n5\n6\n7\n8\n9\n";
    play(true, &typed[..], &mut out, &mut StdRng::seed_from_u64(0)).unwrap();
    let out = String::from_utf8(out).unwrap();
    let before_its_first_move = out.split("I take 5.").next().unwrap();
    assert_eq!(before_its_first_move.matches("free cell").count(), 3, "{out}");
    assert!(out.ends_with("I win.\n"), "{out}");
}
