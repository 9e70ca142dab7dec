//! The network's inputs against a slow reading of the board, and its file.

use rand::prelude::*;

use super::file::encode;
use super::inputs::{self, BLOCKER, CHARIOT_ROOM, HORSE_ROOM, Input, LINED_UP, PALACE, THREAT};
use super::relations::relations;
use super::shape::{BLOCK, Shape, Size};
use super::weights::Scaling;
use super::*;
use crate::board::geometry::path;
use crate::board::{Color, Kind, Position, Square};
use crate::checksum::checksum;
use crate::eval::Evaluator;
use crate::movegen::attacks;
use crate::testing::random_play;

const SCALING: Scaling = Scaling { score: 300, readout: 100 };
/// One with every part that a network can have.
const FULL: Size = Size { width: 192, relation_width: 128, input_buckets: 8, hidden: 16 };

fn random_file(size: Size) -> Vec<u8> {
    let (shape, mut rng) = (Shape::new(size).unwrap(), StdRng::seed_from_u64(size.width as u64));
    let block = |_| [(); BLOCK].map(|()| rng.random_range(-40..=40));
    encode(shape, SCALING, &(0..shape.blocks()).map(block).collect::<Vec<_>>())
}

pub fn random_networks() -> [Network; 3] {
    let sizes = [Size::plain(64), Size { input_buckets: 4, ..Size::plain(128) }, FULL];
    sizes.map(|size| Network::from_bytes(&random_file(size)).unwrap())
}

fn sorted(inputs: impl IntoIterator<Item = Input>) -> Vec<Input> {
    let mut inputs: Vec<Input> = inputs.into_iter().collect();
    inputs.sort_unstable();
    inputs
}

/// One side's relations, square by square.
fn slow_relations(position: &Position, us: Color) -> Vec<Input> {
    let kind = |square: Square| position.occupant(square).kind();
    let attacked = |by: Color, square: Square| !position.attackers(by, square).is_empty();
    let is_safe = |to: Square| !position.army(us).contains(to) && !attacked(!us, to);
    let (general, mut found, mut checks) = (position.general(!us), Vec::new(), 0);
    for from in position.army(us) {
        let targets = attacks::targets(position, position.occupant(from), from);
        let safe: Vec<Square> = targets.into_iter().filter(|&to| is_safe(to)).collect();
        let between = |from: Square| path(from, general) & position.occupied();
        let distance = |from: Square| {
            (from.file().abs_diff(general.file()), from.rank().abs_diff(general.rank()))
        };
        let is_lined_up = |from: Square| (distance(from).0 == 0) != (distance(from).1 == 0);
        let across = usize::from(from.territory() != us);
        for &to in &safe {
            checks |= match (kind(from), is_lined_up(to), between(to).len()) {
                (Kind::Horse, ..) if matches!(distance(to), (1, 2) | (2, 1)) => 1,
                (Kind::Cannon, true, 1) if position.piece_at(to).is_none() => 2,
                (Kind::Chariot, true, 0) => 4,
                _ => 0,
            };
        }
        match kind(from) {
            Kind::Horse => found.push(HORSE_ROOM.at(us, across, safe.len())),
            Kind::Chariot => found.push(CHARIOT_ROOM.at(us, across, safe.len())),
            _ => {}
        }
        let sliders = [Kind::General, Kind::Chariot, Kind::Cannon];
        if let Some(class) = sliders.iter().position(|&it| it == kind(from) && is_lined_up(from)) {
            let (row, count) =
                (2 * class + usize::from(distance(from).0 == 0), between(from).len());
            found.push(LINED_UP.at(us, row, count.min(3) as usize));
            for blocker in between(from).into_iter().filter(|_| count == [1, 1, 2][class]) {
                let is_theirs = usize::from(position.army(!us).contains(blocker));
                found.push(BLOCKER.at(us, row, 2 * kind(blocker).index() + is_theirs));
            }
        }
    }
    for victim in position.army(!us).into_iter().filter(|&victim| victim != general) {
        let classes = position.attackers(us, victim).into_iter();
        let cheapest = classes.map(|from| [3, 0, 0, 1, 3, 2, 0][kind(from).index()]).min();
        let defended = attacked(!us, victim);
        if let Some(class) = cheapest.filter(|_| !defended || kind(victim) != Kind::Soldier) {
            found.push(THREAT.at(us, kind(victim).index() - 1, 2 * class + usize::from(defended)));
        }
    }
    let steps = attacks::targets(position, position.occupant(general), general).into_iter();
    let free = steps.filter(|&to| !position.army(!us).contains(to) && !attacked(us, to));
    found.push(inputs::CHECKS.at(us, checks, free.count().min(3)));
    for rank in 0..3 {
        let square = |file: usize| Square::new(3 + file, rank).unwrap().relative_to(!us);
        let files = (0..3).map(|file| usize::from(attacked(us, square(file))) << file).sum();
        found.push(PALACE.at(us, rank, files));
    }
    found
}

#[test]
fn relations_equal_a_slow_reading_of_the_board() {
    random_play(61, 40, |game| {
        let position = game.position();
        let slow = Color::ALL.into_iter().flat_map(|us| slow_relations(position, us));
        assert_eq!(sorted(relations(position)), sorted(slow), "{position}");
    });
}

#[test]
fn reflecting_the_board_reflects_the_inputs() {
    let images = inputs::IMAGES[1];
    let all = |position: &Position| sorted(inputs::placements(position).chain(relations(position)));
    random_play(62, 20, |game| {
        let (position, inputs) = (game.position(), all(game.position()));
        let mirrored = sorted(inputs.iter().map(|&input| images[usize::from(input)]));
        assert_eq!(all(&position.mirrored()), mirrored, "{position}");
        assert_eq!(all(&position.flipped()), sorted(inputs.iter().map(|input| input ^ 1)));
    });
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let file = random_file(Size::plain(64));
    let changed = |place: usize| {
        let mut bytes = file.clone();
        bytes[place] ^= 2;
        bytes
    };
    for (bytes, cause) in [
        (Vec::new(), "not a Chuhe network"),
        (changed(3), "not a Chuhe network"),
        (changed(8), "format version 0"),
        (changed(10), "checksum"),
        (changed(14), "shape"),
        (changed(16), "shape"),
        (changed(18), "shape"),
        (changed(20), "checksum"),
        (changed(22), "shape"),
        (changed(24), "shape"),
        (changed(26), "shape"),
        (changed(28), "checksum"),
        (changed(file.len() - 1), "checksum"),
        ([&file[..], &[0, 0]].concat(), "length"),
    ] {
        assert!(Network::from_bytes(&bytes).unwrap_err().to_string().contains(cause), "{cause}");
    }
    for len in (8..40).chain([file.len() - 1, file.len() - 128]) {
        assert!(matches!(Network::from_bytes(&file[..len]), Err(NetworkError::Length)), "{len}");
    }
}

/// A stored network must go on meaning the same, so the inputs may never be renumbered.
#[test]
fn version_1_stays_readable() {
    let weights = 692 * 128 + 532 * 64 + 128 + 4 * 2 * 128 + 64;
    let weights = (0..weights).map(|index: i64| (index * index % 8191 % 81 - 40) as i16);
    let numbers = [1224, 128, 4, 3000].into_iter().chain(weights);
    let body: Vec<u8> = numbers.flat_map(i16::to_le_bytes).collect();
    let file = [&b"CHUHE-NN\x01\x00"[..], &checksum(&body).to_le_bytes(), &body].concat();
    let evaluator = Evaluator::Network(Network::from_bytes(&file).unwrap());
    for (fen, score) in [
        ("rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w", -6549),
        ("2bak1b1r/4a4/1cn3N2/p3C1p1p/2p6/3r2P2/P1P1P3P/4B4/4A4/1R1AK1B2 b", -2002),
        ("3k5/4a4/4b4/2P6/3C5/6n2/9/3A5/5r3/2B1K2R1 w", 2247),
        ("4k4/4a4/3a5/2p6/9/6C2/9/4B4/4A4/3K5 b", -1281),
    ] {
        assert_eq!(evaluator.evaluate(&fen.parse().unwrap()), score, "{fen}");
    }
}

#[test]
fn the_largest_weights_overflow_nothing() {
    let shape = Shape::new(Size { width: 1024, relation_width: 1024, ..FULL }).unwrap();
    for weight in [i16::MIN, 127, i16::MAX] {
        let file = encode(
            shape,
            Scaling { score: u16::MAX, readout: 1 },
            &vec![[weight; BLOCK]; shape.blocks()],
        );
        let evaluator = Evaluator::Network(Network::from_bytes(&file).unwrap());
        assert!(evaluator.evaluate(&Position::default()).abs() <= 15_000);
    }
}

#[test]
fn with_both_generals_off_the_centre_a_network_with_buckets_is_symmetric() {
    let ([.., network], mut seen) = (random_networks(), 0);
    let evaluator = Evaluator::Network(network);
    random_play(63, 20, |game| {
        let position = game.position();
        if Color::ALL.iter().all(|&side| position.general(side).file() != 4) {
            assert_eq!(evaluator.evaluate(&position.mirrored()), evaluator.evaluate(position));
            seen += 1;
        }
    });
    assert!(seen > 100);
}

/// The buckets, the mirroring, the units and the order of the weights may never change either.
#[test]
fn version_2_stays_readable() {
    let weights = 8 * 692 * 128 + 532 * 128 + 128 + 4 * 17 * 2 * 128 + 3 * 64;
    let weights = (0..weights).map(|index: i64| (index * index % 8191 % 81 - 40) as i16);
    let numbers = [1224, 128, 4, 3000, 128, 8, 16, 100].into_iter().chain(weights);
    let body: Vec<u8> = numbers.flat_map(i16::to_le_bytes).collect();
    let file = [&b"CHUHE-NN\x02\x00"[..], &checksum(&body).to_le_bytes(), &body].concat();
    let evaluator = Evaluator::Network(Network::from_bytes(&file).unwrap());
    let scores = [
        "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w",
        "3k5/4a4/4b4/2P6/3C5/6n2/9/3A5/5r3/2B1K2R1 w",
        "9/4ak3/3a5/2p6/9/6C2/9/4B4/4K4/3A5 b",
    ];
    assert_eq!(scores.map(|fen| evaluator.evaluate(&fen.parse().unwrap())), [4616, -246, 1540]);
}
