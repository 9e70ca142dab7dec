//! Making and unmaking moves, and what is kept in step with them.

use std::collections::HashMap;

use chuhe::board::{Color, Kind, Position, SetupError, Square};
use chuhe::movegen::{Gen, IllegalMove};
use chuhe::rules::{Game, MAX_GAME_PLIES, PlayError};
use rand::prelude::*;

use crate::samples::{game, moves, placed, played, position, scattered};
use crate::slow::Board;

#[test]
fn make_matches_a_position_built_afresh_and_unmake_restores_everything() {
    for before in [played(10, 4), placed(11, 500)].concat() {
        let mut now = before.clone();
        for mv in Gen::new(&before).moves() {
            let undo = now.make(mv);
            let slow = Board::of(&before).after(mv);
            assert!(Square::all().all(|at| now.piece_at(at) == slow.at(at)), "{mv} in {before}");
            // Equality covers the key, the sets and the masks.
            assert_eq!(now, position(&now.to_string()), "{mv} in {before}");
            let captures = before.piece_at(mv.to).is_some();
            assert_eq!(now.quiet_plies(), if captures { 0 } else { before.quiet_plies() + 1 });
            let blacks_move = u32::from(before.side_to_move() == Color::Black);
            assert_eq!(now.move_number(), before.move_number() + blacks_move);
            now.unmake(undo);
            assert_eq!(now, before, "{mv}");
        }
    }
}

#[test]
fn keys_depend_on_the_placement_and_the_turn_alone() {
    let (mut by_key, mut by_board) = (HashMap::new(), HashMap::new());
    for position in played(12, 100) {
        let board = position.to_string().split(" -").next().unwrap().to_owned();
        assert_eq!(*by_board.entry(board.clone()).or_insert(position.key()), position.key());
        assert_eq!(*by_key.entry(position.key()).or_insert(board.clone()), board);
    }
    let key = |side: &str| position(&format!("3k5/9/9/9/9/9/9/9/9/4K4 {side}")).key();
    assert_ne!(key("w"), key("b"));
    assert_eq!(key("w"), key("w - - 30 70"));
}

#[test]
fn reflections_keep_the_moves_and_undo_themselves() {
    for position in placed(13, 500) {
        let (mirrored, flipped) = (position.mirrored(), position.flipped());
        assert_eq!((mirrored.mirrored(), flipped.flipped()), (position.clone(), position.clone()));
        for mv in Gen::new(&position).moves() {
            assert!(Gen::new(&mirrored).is_legal(mv.mirrored()), "{mv} in {position}");
            assert!(Gen::new(&flipped).is_legal(mv.flipped()), "{mv} in {position}");
        }
    }
}

#[test]
fn a_placement_is_accepted_exactly_when_it_is_legal() {
    let mut rng = StdRng::seed_from_u64(14);
    for _ in 0..3000 {
        let (placement, side) = scattered(&mut rng);
        let board = Board::new(placement.clone(), side);
        let has_doubled_soldiers = (0..9).any(|file| {
            [(Color::Red, [3, 4]), (Color::Black, [5, 6])].iter().any(|&(color, ranks)| {
                let pieces = ranks.map(|rank| board.at(Square::new(file, rank).unwrap()));
                pieces
                    .iter()
                    .all(|p| p.is_some_and(|p| (p.color(), p.kind()) == (color, Kind::Soldier)))
            })
        });
        let is_legal = !has_doubled_soldiers && !board.generals_face() && !board.in_check(!side);
        assert_eq!(Position::new(placement.clone(), side).is_ok(), is_legal, "{placement:?}");
    }
}

#[test]
fn two_pieces_cannot_share_a_square() {
    let start = Position::default();
    let first = start.placement().next().unwrap();
    let refusal = Position::new(start.placement().chain([first]), Color::Red);
    assert_eq!(refusal, Err(SetupError::SharedSquare(first.0)));
}

#[test]
fn taking_moves_back_restores_the_whole_game() {
    let state = |game: &Game| {
        let rulings = (game.outcome(), game.no_capture_plies(), game.in_check());
        (game.position().clone(), game.legal_moves(), rulings)
    };
    let mut rng = StdRng::seed_from_u64(15);
    for start in placed(16, 50) {
        let (mut game, mut history) = (Game::new(start.clone()), Vec::new());
        while game.plies() < 150
            && let Some(&mv) = game.legal_moves().choose(&mut rng)
        {
            history.push((mv, state(&game)));
            game.play(mv).unwrap();
        }
        assert_eq!(game.start(), start);
        assert!(game.moves().eq(history.iter().map(|(mv, _)| *mv)));
        while let Some((mv, before)) = history.pop() {
            assert_eq!((game.take_back(), state(&game)), (Some(mv), before));
        }
        assert_eq!(game.take_back(), None);
    }
}

#[test]
fn a_refused_move_changes_nothing() {
    let shuffle = moves("h0g2 h9g7 g2h0 g7h9");
    let mut short = game(Position::default(), &shuffle);
    let fault = IllegalMove::WrongTurn(Color::Red);
    assert_eq!(short.play(shuffle[1]), Err(PlayError::Illegal(shuffle[1], fault)));
    assert_eq!(short.plies(), 4);

    let mut longest = game(Position::default(), &shuffle.repeat(MAX_GAME_PLIES / 4));
    assert_eq!(longest.play(shuffle[0]), Err(PlayError::TooLong));
    assert_eq!(longest.plies(), MAX_GAME_PLIES);
}
