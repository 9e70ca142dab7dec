//! Seeded positions, and other things that the tests share.

use std::path::Path;

use chuhe::board::{Color, Kind, Move, Piece, Position, Square};
use chuhe::movegen::Gen;
use chuhe::rules::Game;
use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::prelude::{Strategy, any};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rand::prelude::*;

use crate::slow;

/// Every position of `games` random games.
pub fn played(seed: u64, games: usize) -> Vec<Position> {
    let mut rng = StdRng::seed_from_u64(seed);
    let mut positions = Vec::new();
    for _ in 0..games {
        let mut position = Position::default();
        for _ in 0..200 {
            let Some(&mv) = Gen::new(&position).moves().choose(&mut rng) else { break };
            position.make(mv);
            positions.push(position.clone());
        }
    }
    positions
}

/// Pieces dropped where they may stand, at times crowded round the palaces. This reaches the
/// multiple checks and stacked pins that play seldom does.
pub fn placed(seed: u64, count: usize) -> Vec<Position> {
    let mut rng = StdRng::seed_from_u64(seed);
    let attempts = std::iter::repeat_with(|| {
        let (placement, side) = scattered(&mut rng);
        Position::new(placement, side)
    });
    attempts.flatten().take(count).collect()
}

/// Checks `count` positions like those of [`placed`]. One that fails loses the pieces that play no part.
pub fn check_placed(seed: u64, count: u32, check: impl Fn(&Position)) {
    let rng_seed = RngSeed::Fixed(seed);
    let config = Config { cases: count, rng_seed, failure_persistence: None, ..Config::default() };
    let position = |(seed, kept): (u64, Vec<bool>)| {
        let (placement, side) = scattered(&mut StdRng::seed_from_u64(seed));
        let stays =
            |&((_, piece), kept): &((_, Piece), bool)| kept || piece.kind() == Kind::General;
        Position::new(placement.into_iter().zip(kept).filter(stays).map(|(it, _)| it), side).ok()
    };
    let choices = (any::<u64>().no_shrink(), vec(weighted(1.0), 32));
    let outcome =
        TestRunner::new(config).run(&choices.prop_filter_map("illegal", position), |it| {
            check(&it);
            Ok(())
        });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

/// An arrangement for [`placed`], which may still break a rule.
pub fn scattered(rng: &mut StdRng) -> (Vec<(Square, Piece)>, Color) {
    let (density, reach) = (rng.random_range(0.1..1.0), *[1, 2, 4].choose(rng).unwrap());
    let mut free: Vec<Square> = Square::all().filter(|s| s.file().abs_diff(4) <= reach).collect();
    let mut placement = Vec::new();
    for piece in Piece::ALL {
        for _ in 0..piece.kind().per_side() {
            free.shuffle(rng);
            if (piece.kind() == Kind::General || rng.random_bool(density))
                && let Some(at) = free.iter().position(|&square| slow::may_stand(piece, square))
            {
                placement.push((free.swap_remove(at), piece));
            }
        }
    }
    (placement, *Color::ALL.choose(rng).unwrap())
}

pub fn position(fen: &str) -> Position {
    fen.parse().unwrap_or_else(|error| panic!("{fen}: {error}"))
}

pub fn moves(list: &str) -> Vec<Move> {
    list.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

/// A game that may go on past its ending.
pub fn game(start: Position, moves: &[Move]) -> Game {
    let mut game = Game::new(start);
    for &mv in moves {
        game.play(mv).unwrap_or_else(|error| panic!("{}: {error}", game.position()));
    }
    game
}

/// A game as it is, mirrored, and both of those with the colours swapped, which the flag tells.
pub fn images(fen: &str, list: &str) -> [(Game, bool); 4] {
    [(false, false), (true, false), (false, true), (true, true)].map(|(mirror, swap)| {
        let (mut start, mut moves) = (position(fen), moves(list));
        if mirror {
            (start, moves) = (start.mirrored(), moves.into_iter().map(Move::mirrored).collect());
        }
        if swap {
            (start, moves) = (start.flipped(), moves.into_iter().map(Move::flipped).collect());
        }
        (game(start, &moves), swap)
    })
}

/// The text of a file, by its path from the crate's root.
pub fn read(path: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}
