//! `.cbl` as it was written around 2001: one zlib stream of games, with GBK or Big5 text.

use std::io::{Read, Take};

use flate2::read::ZlibDecoder;

use super::fields::{Fields, number, packed_square, read_exactly, skip};
use crate::board::{Color, Move};
use crate::record::listing::Listing;
use crate::record::setup::{self, PIECE_COUNT};
use crate::record::{
    Encoding, Fault, GameResult, Limit, MAX_GAME_BYTES, MAX_LIBRARY_BYTES, MAX_LIBRARY_GAMES,
    ReadError, Record,
};

pub(in crate::record) const OLD_LIBRARY_MAGIC: &[u8] = b"CCBridge\x15\0\0\0";
const HEADER_SIZE: usize = 20;
/// When it was made and when it was changed.
const TIMES_SIZE: usize = 2 * 19;
const MOVE_SIZE: usize = 6;

/// The runs of texts in a game, by their tags. Those with none are not kept.
const ABOUT: [&str; 7] = ["Title", "Source", "", "Site", "Date", "Red", "Black"];
const CREDITS: [&str; 4] = ["Annotator", "", "Author", ""];

pub(in crate::record) struct OldLibrary<R> {
    input: Take<ZlibDecoder<R>>,
    encoding: Option<Encoding>,
    unread: usize,
    checked: bool,
}

impl<R: Read> OldLibrary<R> {
    pub fn open(mut input: R, encoding: Option<Encoding>) -> Result<Self, Fault> {
        let size = number(&read_exactly(&mut input, HEADER_SIZE)?[HEADER_SIZE - 4..]);
        if size > MAX_LIBRARY_BYTES {
            return Err(Limit::LibraryBytes.into());
        }
        // One more, so that the stream is read to its checksum.
        let input = ZlibDecoder::new(input).take(size as u64 + 1);
        let mut library = Self { input, encoding, unread: 0, checked: false };
        // Its name, source, an unknown text, and its maker's name and address.
        (0..5).try_for_each(|_| library.skip_text())?;
        skip(&mut library.input, TIMES_SIZE as u64)?;
        library.unread = library.number()?;
        if library.unread > MAX_LIBRARY_GAMES {
            return Err(Limit::LibraryGames.into());
        }
        library.skip_text().map(|()| library)
    }

    pub fn next(&mut self) -> Option<Result<Record, ReadError>> {
        while self.unread > 0 {
            self.unread -= 1;
            match self.game_bytes().and_then(|bytes| read_game(&bytes, self.encoding)) {
                Ok(listing) if listing.is_heading() => {}
                Ok(listing) => return Some(listing.play()),
                Err(fault) => return Some(Err(fault.into())),
            }
        }
        let sound = std::mem::replace(&mut self.checked, true)
            || matches!(self.input.read(&mut [0]), Ok(0));
        (!sound).then(|| Err(Fault::Library("is damaged: its games may be wrong".into()).into()))
    }

    fn number(&mut self) -> Result<usize, Fault> {
        read_exactly(&mut self.input, 4).map(|bytes| number(&bytes))
    }

    fn skip_text(&mut self) -> Result<(), Fault> {
        let length = self.number()?;
        skip(&mut self.input, length as u64)
    }

    fn game_bytes(&mut self) -> Result<Vec<u8>, Fault> {
        // The size counts itself.
        let size = self.number()?.checked_sub(4).ok_or(Fault::Library("is damaged".into()))?;
        if size > MAX_GAME_BYTES {
            skip(&mut self.input, size as u64)?;
            return Err(Limit::Bytes.into());
        }
        read_exactly(&mut self.input, size)
    }
}

fn read_game(bytes: &[u8], encoding: Option<Encoding>) -> Result<Listing, Fault> {
    let mut fields = Fields(bytes);
    // Here, unlike in the moves, files and rows count from 1.
    let squares =
        fields.take(PIECE_COUNT)?.iter().map(|byte| packed_square(byte.checked_sub(0x11)?));
    let mut listing = Listing::new(setup::placement(squares), Color::Red);
    let _kind = fields.number(4)?;
    let mut texts = vec![("Event", fields.counted()?)];
    listing.move_number = fields.number(4)?.max(1) as u32;
    for name in ABOUT {
        texts.push((name, fields.counted()?));
    }
    listing.header.set_result(GameResult::from_code(fields.number(4)?));
    for name in CREDITS {
        texts.push((name, fields.counted()?));
    }
    let opening = fields.counted()?;
    listing.first = if fields.number(1)? == 0 { Color::Black } else { Color::Red };
    fields.take(TIMES_SIZE)?;
    let count = fields.number(4)?;
    let moves = fields.take(count.saturating_mul(MOVE_SIZE))?;

    let encoding = encoding.unwrap_or_else(|| {
        let all: Vec<_> = texts.iter().map(|text| text.1).chain([opening, fields.0]).collect();
        Encoding::guess(&all.join(&b'\n'))
    });
    for (name, value) in texts.into_iter().filter(|(name, _)| !name.is_empty()) {
        listing.set_field(name, &encoding.field(value));
    }
    // A line for each move. Decoding comes first, since a second byte may equal `|`.
    let comments = encoding.field(fields.0);
    let mut comments = comments.split("\r\n").map(|comment| comment.replace("||", "\n"));
    listing.push(0, None, encoding.field(opening).replace("||", "\n"))?;
    listing.damage = moves
        .chunks(MOVE_SIZE)
        .try_for_each(|entry| {
            let mv = packed_square(entry[2]).zip(packed_square(entry[3]));
            let mv = mv.map(|(from, to)| Move::new(from, to));
            match number(&entry[..2]) {
                0 => Err(Fault::Malformed("a move has the ply number 0".into())),
                ply => listing.push(ply, mv, comments.next().unwrap_or_default()),
            }
        })
        .err();
    Ok(listing)
}
