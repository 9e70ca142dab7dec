//! `.cbr`: one game, with UTF-16 text at fixed places.

use encoding_rs::UTF_16LE;

use super::fields::{Fields, number, packed_square};
use crate::board::{Color, Move, Piece, Square};
use crate::record::listing::Listing;
use crate::record::{Fault, GameResult, setup};

pub(in crate::record) const RECORD_MAGIC: &[u8] = b"CCBridge Record\0";
const VERSION: usize = 19;

/// Each text: its tag, its offset in versions 1 and 2, and its size.
const TEXTS: [(&str, [usize; 2], usize); 11] = [
    ("Title", [52, 180], 128),
    ("Event", [564, 692], 64),
    ("Round", [628, 756], 64),
    ("Date", [756, 884], 64),
    ("Site", [820, 948], 64),
    ("Red", [948, 1076], 64),
    ("RedTeam", [1012, 1140], 64),
    ("Black", [1172, 1300], 64),
    ("BlackTeam", [1236, 1364], 64),
    ("Annotator", [1396, 1652], 64),
    ("Author", [1524, 1780], 64),
];

/// The other offsets, in versions 1 and 2.
const RESULT: [usize; 2] = [1820, 2076];
const FIRST_PLAYER: [usize; 2] = [1856, 2112];
const MOVE_NUMBER: [usize; 2] = [1860, 2116];
const BOARD: [usize; 2] = [1864, 2120];
const MOVES: [usize; 2] = [1958, 2214];

/// The flags of a move.
const ENDS_LINE: u8 = 1;
const HAS_ALTERNATIVE: u8 = 2;
const HAS_COMMENT: u8 = 4;

pub(in crate::record) fn read_record(bytes: &[u8]) -> Result<Listing, Fault> {
    if !bytes.starts_with(RECORD_MAGIC) {
        return Err(Fault::Malformed("no CCBridge game is where the index says".into()));
    }
    let layout = match Fields(bytes).take(VERSION + 1)?[VERSION] {
        version @ (1 | 2) => usize::from(version) - 1,
        other => Err(Fault::Malformed(format!("version {other} of CCBridge games is not known")))?,
    };
    let mut fields = Fields(bytes);
    let header = fields.take(MOVES[layout])?;
    let first = if header[FIRST_PLAYER[layout]] == 2 { Color::Black } else { Color::Red };
    let mut listing = Listing::new(placement(&header[BOARD[layout]..][..Square::COUNT])?, first);
    listing.move_number = number(&header[MOVE_NUMBER[layout]..][..2]).max(1) as u32;
    for (name, offsets, size) in TEXTS {
        listing.set_field(name, &text(&header[offsets[layout]..][..size]));
    }
    listing.header.set_result(GameResult::from_code(header[RESULT[layout]].into()));
    listing.damage =
        read_moves(fields, [packed_square, indexed_square][layout], &mut listing).err();
    Ok(listing)
}

fn placement(board: &[u8]) -> Result<Vec<(Square, Piece)>, Fault> {
    let piece = |code: u8| {
        let letters = ["RNBAKCP", "rnbakcp"].get(usize::from(code >> 4).checked_sub(1)?)?;
        Piece::from_letter(letters.chars().nth(usize::from(code & 0xF).checked_sub(1)?)?)
    };
    let occupied = (0..).zip(board).filter(|&(_, &code)| code != 0);
    let placement: Option<_> =
        occupied.map(|(at, &code)| indexed_square(at).zip(piece(code))).collect();
    placement.ok_or_else(|| Fault::Malformed("the board holds something that is no piece".into()))
}

fn read_moves(
    mut fields: Fields,
    square: fn(u8) -> Option<Square>,
    listing: &mut Listing,
) -> Result<(), Fault> {
    while !listing.owed().is_empty() {
        let head = fields.take(4)?;
        let has = |flag| head[0] & flag != 0;
        let comment = if has(HAS_COMMENT) { text(fields.counted()?) } else { String::new() };
        let mv = square(head[2]).zip(square(head[3])).map(|(from, to)| Move::new(from, to));
        listing.push_flagged(mv, comment, !has(ENDS_LINE), has(HAS_ALTERNATIVE))?;
    }
    Ok(())
}

fn indexed_square(index: u8) -> Option<Square> {
    setup::point(usize::from(index) % Square::FILES, usize::from(index) / Square::FILES)
}

/// What follows a zero is left over from a longer text.
fn text(bytes: &[u8]) -> String {
    let text = UTF_16LE.decode_without_bom_handling(bytes).0;
    text.split('\0').next().unwrap_or_default().to_owned()
}
