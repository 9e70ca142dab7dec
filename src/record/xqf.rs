//! XQF, the binary format of `XQStudio`: one game tree, scrambled from version 11 on.

use encoding_rs::GB18030;

use super::setup::{self, PIECE_COUNT};
use super::{Fault, GameResult, Limit, MAX_GAME_BYTES, MAX_TREE_MOVES, NodeId, Record};
use crate::board::{Color, Move, Position, Square};

const HEADER_SIZE: usize = 0x400;
const VERSION: usize = 0x02;
const KEY_MASK: usize = 0x03;
const KEY_BASES: usize = 0x08;
const KEYS: usize = 0x0C;
const SQUARES: usize = 0x10;
const FIRST_PLAYER: usize = 0x32;
const RESULT: usize = 0x33;

/// Each text of the header: its tag, where its length is, and the room for both.
const TEXTS: [(&str, usize, usize); 7] = [
    ("Title", 0x50, 64),
    ("Event", 0xD0, 64),
    ("Date", 0x110, 16),
    ("Site", 0x120, 16),
    ("Red", 0x130, 16),
    ("Black", 0x140, 16),
    ("Annotator", 0x1D0, 16),
];

const FIRST_SCRAMBLED: u8 = 11;
const FIRST_ROTATED: u8 = 12;
const STREAM_SEED: &[u8; 32] = b"[(C) Copyright Mr. Dong Shiwei.]";

/// What has been added to each kind of value.
#[derive(Default)]
struct Keys {
    piece: u8,
    from: u8,
    to: u8,
    comment_length: u32,
    stream: [u8; 32],
}

impl Keys {
    fn new(header: &[u8]) -> Self {
        if header[VERSION] < FIRST_SCRAMBLED {
            return Self::default();
        }
        let (bases, keys) = (&header[KEY_BASES..], &header[KEYS..]);
        let mix = |key: u8, factor: u8| {
            key.wrapping_mul(key).wrapping_mul(54).wrapping_add(221).wrapping_mul(factor)
        };
        let piece = mix(keys[1], keys[1]);
        let from = mix(keys[2], piece);
        let mask = |index: usize| bases[index % 4] | keys[index % 4] & header[KEY_MASK];
        Self {
            piece,
            from,
            to: mix(keys[3], from),
            comment_length: u32::from(u16::from_be_bytes([keys[0], keys[1]])) % 32_000 + 767,
            stream: std::array::from_fn(|index| STREAM_SEED[index] & mask(index)),
        }
    }
}

/// One move of the tree. Its whole continuation follows it, and then its alternative.
struct Entry {
    mv: Option<Move>,
    continues: bool,
    has_alternative: bool,
    comment: String,
}

#[derive(Clone)]
struct Entries<'a> {
    bytes: &'a [u8],
    keys: &'a Keys,
    scrambled: bool,
}

impl<'a> Entries<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], Fault> {
        self.bytes.split_off(..count).ok_or(Fault::Unclosed("the XQF move list"))
    }

    fn next(&mut self) -> Result<Entry, Fault> {
        let head = self.take(4)?;
        let from = square(head[0].wrapping_sub(24).wrapping_sub(self.keys.from));
        let to = square(head[1].wrapping_sub(32).wrapping_sub(self.keys.to));
        let flags = head[2];
        let (continuation, alternative) = if self.scrambled { (0x80, 0x40) } else { (0xF0, 0x0F) };
        let mut comment = String::new();
        if !self.scrambled || flags & 0x20 != 0 {
            let length = self.take(4)?.iter().rfold(0, |sum, &byte| sum << 8 | u32::from(byte));
            comment = text(self.take(length.wrapping_sub(self.keys.comment_length) as usize)?);
        }
        Ok(Entry {
            mv: from.zip(to).map(|(from, to)| Move::new(from, to)),
            continues: flags & continuation != 0,
            has_alternative: flags & alternative != 0,
            comment,
        })
    }

    fn skip_continuation(&mut self, entry: &Entry) -> Result<(), Fault> {
        let mut awaited = usize::from(entry.continues);
        while awaited > 0 {
            let entry = self.next()?;
            awaited =
                awaited - 1 + usize::from(entry.continues) + usize::from(entry.has_alternative);
        }
        Ok(())
    }
}

/// A text may start with `XQ` too, but it holds no zeros.
pub(super) fn is_xqf(head: &[u8]) -> bool {
    head.starts_with(b"XQ") && head.iter().take(HEADER_SIZE).any(|&byte| byte == 0)
}

pub(super) fn read(file: &[u8]) -> Result<Record, Fault> {
    if file.len() > MAX_GAME_BYTES {
        return Err(Limit::Bytes.into());
    }
    let (header, body) =
        file.split_at_checked(HEADER_SIZE).ok_or(Fault::Unclosed("the XQF header"))?;
    let keys = Keys::new(header);
    let body = body.iter().zip(keys.stream.iter().cycle());
    let body: Vec<_> = body.map(|(byte, &key)| byte.wrapping_sub(key)).collect();
    let scrambled = header[VERSION] >= FIRST_SCRAMBLED;
    let mut entries = Entries { bytes: &body, keys: &keys, scrambled };

    // The first entry is no move, and holds the opening comment.
    let opening = entries.next()?;
    let first = entries.clone().next().ok().filter(|_| opening.continues);
    let mut record = Record::new(start(header, &keys, first.and_then(|entry| entry.mv))?);
    record.add_comment(NodeId::START, &opening.comment);
    read_header(header, &mut record);
    if opening.continues {
        read_moves(&mut entries, &mut record)?;
    }
    Ok(record)
}

fn start(header: &[u8], keys: &Keys, first_move: Option<Move>) -> Result<Position, Fault> {
    let mut stored = header[SQUARES..][..PIECE_COUNT].to_vec();
    if header[VERSION] >= FIRST_ROTATED {
        stored.rotate_right((usize::from(keys.piece) + 1) % PIECE_COUNT);
    }
    let squares = stored.into_iter().map(|byte| square(byte.wrapping_sub(keys.piece)));
    let flagged = if header[FIRST_PLAYER] == 1 { Color::Black } else { Color::Red };
    Ok(setup::start_position(&setup::placement(squares), first_move, flagged)?)
}

fn read_header(header: &[u8], record: &mut Record) {
    for (name, at, room) in TEXTS {
        let value = text(&header[at + 1..][..usize::from(header[at]).min(room - 1)]);
        if !value.trim().is_empty() {
            record.set_tag(name, &value);
        }
    }
    record.set_result(match header[RESULT] {
        1 => GameResult::RedWins,
        2 => GameResult::BlackWins,
        3 => GameResult::Draw,
        _ => GameResult::Unknown,
    });
}

fn read_moves(entries: &mut Entries, record: &mut Record) -> Result<(), Fault> {
    let (mut node, mut position) = (NodeId::START, record.start().clone());
    // The places whose next alternative is still to come.
    let mut forks = Vec::new();
    let mut in_variation = false;
    for _ in 0..=MAX_TREE_MOVES {
        // Some whole files end like this. So might a cut one, which the reader should be told.
        if entries.bytes.is_empty() && forks.is_empty() {
            record.add_comment(node, "The XQF file announces another move here, but ends.");
            return Ok(());
        }
        let mut entry = entries.next()?;
        let mv = entry.mv.ok_or_else(|| {
            let (side, number) = (position.side_to_move(), position.move_number());
            Fault::Malformed(format!("{side}'s move {number} names a point off the board"))
        })?;
        if entry.has_alternative {
            forks.push((node, position.clone()));
        }
        match record.play(node, &mut position, mv) {
            Ok(next) => node = next,
            Err(Fault::Move(error)) if in_variation => {
                record.note_cut(node, &error);
                entries.skip_continuation(&entry)?;
                entry.continues = false;
            }
            Err(fault) => return Err(fault),
        }
        record.add_comment(node, &entry.comment);
        if !entry.continues {
            let Some(fork) = forks.pop() else { return Ok(()) };
            (node, position) = fork;
            in_variation = true;
        }
    }
    Err(Limit::Moves.into())
}

fn square(code: u8) -> Option<Square> {
    Square::new(usize::from(code / 10), usize::from(code % 10))
}

fn text(bytes: &[u8]) -> String {
    GB18030.decode_without_bom_handling(bytes).0.into_owned()
}
