//! Every ending but repetition, and the no-capture count.

use chuhe::board::{Color, Move, START_FEN};
use chuhe::rules::{Game, Outcome, Reason};
use rand::prelude::*;

use crate::samples::{game, images, moves, placed, position};

/// Asserts, in all four images, that the game ends so with its last move and no sooner.
pub fn assert_ends(fen: &str, moves: &str, winner: Option<Color>, reason: Reason) {
    for (mut game, swapped) in images(fen, moves) {
        let winner = winner.map(|winner| if swapped { !winner } else { winner });
        assert_eq!(game.outcome(), Some(Outcome { winner, reason }), "{fen} moves {moves}");
        while game.take_back().is_some() {
            assert_eq!(game.outcome(), None, "{fen} moves {moves}, at ply {}", game.plies());
        }
    }
}

#[test]
fn checkmate_loses() {
    assert_ends("3k5/9/9/9/9/9/9/9/8R/4K4 w", "i1d1", Some(Color::Red), Reason::Checkmate);
    let double_cannon = "h2e2 h7e7 e2e6 e7e3 b2b4 a6a5 b4e4";
    assert_ends(START_FEN, double_cannon, Some(Color::Red), Reason::Checkmate);
}

#[test]
fn stalemate_loses() {
    assert_ends("3k5/9/9/9/9/9/9/9/8R/4K4 w", "i1i8", Some(Color::Red), Reason::Stalemate);
}

#[test]
fn the_capture_of_the_last_attacker_draws() {
    assert_ends("2bk5/4a4/9/9/9/9/9/9/4p4/3AK4 w", "d0e1", None, Reason::InsufficientMaterial);
}

#[test]
fn any_one_attacker_plays_on() {
    for piece in ["R", "N", "C", "P", "r", "n", "c", "p"] {
        let game = Game::new(position(&format!("3k5/9/9/9/{piece}8/9/9/9/9/4K4 w")));
        assert_eq!(game.outcome(), None, "{piece}");
    }
}

#[test]
fn the_no_capture_limit_draws_and_a_soldiers_move_does_not_put_it_off() {
    let fen = "3k5/9/9/9/9/9/P8/9/9/4K4 w - - 117 80";
    assert_ends(fen, "a3a4 d9d8 a4a5", None, Reason::NoCaptureLimit);
}

#[test]
fn the_no_capture_limit_is_a_setting() {
    let mut game = Game::new(position("3k5/9/9/9/9/9/P8/9/9/4K4 w - - 100 80"));
    assert_eq!((game.no_capture_limit(), game.outcome()), (120, None));
    game.set_no_capture_limit(100);
    assert_eq!(game.outcome().unwrap().reason, Reason::NoCaptureLimit);
}

#[test]
fn a_capture_on_the_last_ply_starts_the_count_again() {
    let game = game(position("3k5/9/9/9/p8/P8/9/9/9/4K4 w - - 119 80"), &moves("a4a5"));
    assert_eq!((game.no_capture_plies(), game.outcome()), (0, None));
}

#[test]
fn mate_and_repetition_come_before_the_limit() {
    let fen = "3k5/9/9/9/9/9/9/9/8R/4K4 w - - 119 80";
    assert_ends(fen, "i1d1", Some(Color::Red), Reason::Checkmate);
    let (fen, laps) = ("4k4/8R/9/9/9/9/9/9/9/3K5 w - - 112 80", "i8i9 e9e8 i9i8 e8e9 ".repeat(2));
    assert_ends(fen, &laps, Some(Color::Black), Reason::PerpetualCheck);
}

#[test]
fn checks_after_the_tenth_and_their_replies_do_not_count() {
    let checks = "i8i9 e9e8 i9i8 e8e9 ";
    let count =
        |list: &str| game(position("4k4/8R/9/9/8p/9/9/9/9/3K5 w"), &moves(list)).no_capture_plies();
    assert_eq!(count(&checks.repeat(5)), 20);
    assert_eq!(count(&checks.repeat(8)), 20);
    assert_eq!(count(&(checks.repeat(8) + "d0d1 e9f9")), 22);
    let after_a_capture = checks.repeat(8) + "i8i5 e9e8 i5i8 e8e9";
    assert_eq!(count(&after_a_capture), 3);
}

/// The count, worked out from the whole list of moves.
fn recount(game: &Game) -> u32 {
    let mut position = game.start();
    let mut since_capture = Vec::new();
    for mv in game.moves() {
        let captures = position.piece_at(mv.to).is_some();
        position.make(mv);
        if captures { since_capture.clear() } else { since_capture.push(position.in_check()) }
    }
    let is_late_check = |ply: usize| {
        let own_checks = since_capture[..=ply].iter().rev().step_by(2).filter(|&&check| check);
        since_capture[ply] && own_checks.count() > 10
    };
    let is_free = |ply: usize| is_late_check(ply) || ply > 0 && is_late_check(ply - 1);
    (0..since_capture.len()).filter(|&ply| !is_free(ply)).count() as u32
}

#[test]
fn the_count_equals_a_recount_in_games_full_of_checks() {
    let mut rng = StdRng::seed_from_u64(40);
    let mut discounts = 0;
    for start in placed(41, 60) {
        let mut game = Game::new(start);
        for _ in 0..120 {
            let mut moves = game.legal_moves();
            moves.shuffle(&mut rng);
            let appeal = |&mv: &Move| {
                (game.position().piece_at(mv.to).is_none(), game.generator().gives_check(mv))
            };
            let Some(mv) = moves.into_iter().max_by_key(appeal) else { break };
            game.play(mv).unwrap();
            assert_eq!(game.no_capture_plies(), recount(&game), "{}", game.start());
        }
        discounts += usize::from(game.no_capture_plies() < game.position().quiet_plies());
    }
    assert!(discounts > 10, "the sample is too tame");
}
