//! The bytes of `BOOK.DAT`: no header, and records of eight bytes in the order of their keys.

use super::key;
use crate::board::Move;

const RECORD_BYTES: usize = 8;

/// What is wrong with the contents of a book. Records are counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Damage {
    /// It has no bytes.
    #[error("it is empty")]
    Empty,
    /// It is a book of another format.
    #[error("it is an SQLite database, such as an .obk book, which is another format")]
    Database,
    /// It has this many bytes, which ends it within a record.
    #[error("its {0} bytes are not a whole number of {RECORD_BYTES}-byte records")]
    Length(usize),
    /// This record names a point that the board lacks.
    #[error("the move of record {0} is off the board")]
    OffBoard(usize),
    /// This record has a lower key than the one before it.
    #[error("record {0} is out of order")]
    Unsorted(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub key: u32,
    pub mv: Move,
    pub weight: u16,
}

impl Entry {
    pub fn encode(self) -> [u8; RECORD_BYTES] {
        let ([k0, k1, k2, k3], [w0, w1]) = (self.key.to_le_bytes(), self.weight.to_le_bytes());
        [k0, k1, k2, k3, key::cell(self.mv.from), key::cell(self.mv.to), w0, w1]
    }

    fn decode([key @ .., from, to, w0, w1]: [u8; RECORD_BYTES]) -> Option<Self> {
        let mv = Move::new(key::square(from)?, key::square(to)?);
        Some(Self { key: u32::from_le_bytes(key), mv, weight: u16::from_le_bytes([w0, w1]) })
    }
}

pub(super) fn decode(bytes: &[u8]) -> Result<Vec<Entry>, Damage> {
    if bytes.is_empty() {
        return Err(Damage::Empty);
    }
    if bytes.starts_with(b"SQLite format") {
        return Err(Damage::Database);
    }
    let (records, []) = bytes.as_chunks() else { return Err(Damage::Length(bytes.len())) };
    let mut entries: Vec<Entry> = Vec::new();
    for (&record, number) in records.iter().zip(1..) {
        let entry = Entry::decode(record).ok_or(Damage::OffBoard(number))?;
        if entries.last().is_some_and(|last| last.key > entry.key) {
            return Err(Damage::Unsorted(number));
        }
        entries.push(entry);
    }
    Ok(entries)
}
