//! What must hold for any bytes that a parser is given. `tests/fuzz` drives it with libFuzzer.

use crate::board::Position;
use crate::book::Book;
use crate::eval::training::{BLOCK, HIDDEN, Scaling, Shape, Size, encode};
use crate::eval::{Evaluator, Network};
use crate::movegen::Gen;
use crate::notation::{Notation, read_line};
use crate::protocol::rehearse;
use crate::record::{Reader, Record};
use crate::rules::Game;

/// Panics if the parser mishandles the bytes.
pub type Check = fn(&[u8]);

/// By the name of the parser's folder in `tests/fuzz/inputs`.
pub const CHECKS: [(&str, Check); 8] = [
    ("fen", fen),
    ("notation", notation),
    ("record", record),
    ("book", book),
    ("network", network),
    ("ucci", |bytes| rehearse("ucci", bytes)),
    ("uci", |bytes| rehearse("uci", bytes)),
    ("cecp", |bytes| rehearse("xboard", bytes)),
];

fn assert_printable(error: &impl std::error::Error) {
    assert!(!error.to_string().contains(char::is_control), "{error:?}");
}

/// A position that is accepted must be one that the rest of the engine can trust.
fn fen(bytes: &[u8]) {
    let position: Position = match String::from_utf8_lossy(bytes).parse() {
        Ok(position) => position,
        Err(error) => return assert_printable(&error),
    };
    assert_eq!(position.to_string().parse().as_ref(), Ok(&position));
    for evaluator in [Evaluator::Classical, Evaluator::default()] {
        assert_eq!(evaluator.evaluate(&position), evaluator.evaluate(&position.flipped()));
    }
    let mut board = position.clone();
    for mv in Gen::new(&position).moves() {
        let undo = board.make(mv);
        assert!(board.checkers(position.side_to_move()).is_empty(), "{position} {mv}");
        board.unmake(undo);
    }
    assert_eq!(board, position);
}

/// The first line may be a FEN.
fn notation(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let set_up = text.split_once('\n').and_then(|(fen, rest)| Some((fen.parse().ok()?, rest)));
    let (mut position, text) = set_up.unwrap_or_else(|| (Position::default(), &text));
    let moves = match read_line(&position, text) {
        Ok(moves) => moves,
        Err(error) => return assert_printable(&error),
    };
    for mv in moves {
        assert!(Gen::new(&position).is_legal(mv), "{position} {mv}");
        for notation in Notation::ALL {
            let written = notation.write_move(&position, mv);
            assert_eq!(notation.read_move(&position, &written), Ok(mv), "{position} {written}");
        }
        position.make(mv);
    }
}

/// Whatever is read can be written as PGN and read again.
fn record(bytes: &[u8]) {
    let notation = Notation::ALL[bytes.len() % Notation::ALL.len()];
    for game in Reader::new(bytes) {
        let game = match game {
            Ok(game) => game,
            Err(error) => {
                assert_printable(&error);
                continue;
            }
        };
        let pgn = game.to_pgn(notation);
        let copies: Vec<_> = Reader::new(pgn.as_bytes()).collect();
        let [Ok(copy)] = &copies[..] else { panic!("{copies:?} from {pgn}") };
        let gist = |game: &Record| (game.start().clone(), game.moves(), game.result());
        assert_eq!(gist(copy), gist(&game), "{pgn}");
        assert_eq!(copy.to_pgn(notation), pgn);
    }
}

fn book(bytes: &[u8]) {
    let book = match Book::from_bytes(bytes) {
        Ok(book) => book,
        Err(error) => return assert_printable(&error),
    };
    assert_eq!(book.to_bytes(), bytes);
    let mut game = Game::default();
    while let Some(mv) = book.choose(&game, &[], &mut rand::rng()) {
        game.play(mv).expect("a book's move is legal");
    }
}

/// No fuzzer guesses a checksum, so the bytes also serve as the weights of a sound file.
fn network(bytes: &[u8]) {
    if let Err(error) = Network::from_bytes(bytes) {
        assert_printable(&error);
    }
    let Some((&[width, low, high], weights)) = bytes.split_first_chunk() else { return };
    let plain = Size::plain(BLOCK * (1 + usize::from(width) % 3));
    let full = Size { input_buckets: 4, hidden: HIDDEN, ..plain };
    let shape = Shape::new(if width < 192 { plain } else { full }).expect("the size is valid");
    let mut weights = weights.as_chunks().0.iter().copied().map(i16::from_le_bytes).cycle();
    let blocks: Vec<[i16; BLOCK]> =
        (0..shape.blocks()).map(|_| [(); BLOCK].map(|()| weights.next().unwrap_or(0))).collect();
    let file = encode(
        shape,
        Scaling { score: u16::from_le_bytes([low, high]), readout: 1 + u16::from(low) },
        &blocks,
    );
    let evaluator = Evaluator::Network(Network::from_bytes(&file).expect("the file is sound"));
    assert!(i16::try_from(evaluator.evaluate(&Position::default())).is_ok());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kept_input_passes() {
        for (name, check) in CHECKS {
            let folder = format!("{}/tests/fuzz/inputs/{name}", env!("CARGO_MANIFEST_DIR"));
            let files: Vec<_> = std::fs::read_dir(folder).unwrap().map(Result::unwrap).collect();
            assert!(!files.is_empty(), "{name}");
            for file in files {
                println!("{}", file.path().display());
                check(&std::fs::read(file.path()).unwrap());
            }
        }
    }
}
