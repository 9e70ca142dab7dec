//! `.cbl` as it is written today: an index, then a `.cbr` for each used slot, in whole blocks.

use std::collections::HashMap;
use std::io::{BufReader, Read};
use std::ops::Range;

use super::fields::{number, read_exactly, skip};
use super::record::read_record;
use crate::record::{
    Fault, Limit, MAX_GAME_BYTES, MAX_LIBRARY_BYTES, MAX_LIBRARY_GAMES, ReadError, Record,
};

pub(in crate::record) const LIBRARY_MAGIC: &[u8] = b"CCBridgeLibrary\0";
const HEADER_SIZE: usize = 66_624;
const SLOT_COUNT: Range<usize> = 60..64;
const SLOT_SIZE: usize = 276;
const BLOCK_SIZE: u64 = 4096;

/// The states of a slot. A deleted game keeps its blocks.
const UNUSED: usize = 0;
const DELETED: usize = 5;
const LIVE: usize = 7;

struct Slot {
    /// Its place among the live games, from 0. None if it is deleted.
    turn: Option<usize>,
    /// The bytes that it owns, and how many of them the game fills.
    room: u64,
    length: usize,
}

/// The games in the order of the listing, which need not be that of the file.
pub(in crate::record) struct Library<R> {
    input: BufReader<R>,
    unread: std::vec::IntoIter<Slot>,
    /// The rest of the latest game's blocks, which the file's last game may lack.
    padding: u64,
    turns: Range<usize>,
    /// The games that were read before their turn. None for one that is too large.
    early: HashMap<usize, Option<Vec<u8>>>,
    early_bytes: usize,
}

impl<R: Read> Library<R> {
    pub fn open(input: R) -> Result<Self, Fault> {
        let mut input = BufReader::new(input);
        let count = number(&read_exactly(&mut input, HEADER_SIZE)?[SLOT_COUNT]);
        if count > MAX_LIBRARY_GAMES {
            return Err(Limit::LibraryGames.into());
        }
        let (mut slots, mut places) = (Vec::new(), Vec::new());
        for _ in 0..count {
            let slot = read_exactly(&mut input, SLOT_SIZE)?;
            let [state, place, blocks, length] = [0, 4, 8, 12].map(|at| number(&slot[at..][..4]));
            match state {
                UNUSED => continue,
                LIVE => places.push((place, slots.len())),
                DELETED => {}
                _ => {
                    return Err(Fault::Library(format!(
                        "lists a game in the unknown state {state}"
                    )));
                }
            }
            let room = blocks as u64 * BLOCK_SIZE;
            slots.push(Slot { turn: None, room, length: room.min(length as u64) as usize });
        }
        places.sort_unstable();
        for (turn, &(_, slot)) in places.iter().enumerate() {
            slots[slot].turn = Some(turn);
        }
        let (unread, turns) = (slots.into_iter(), 0..places.len());
        Ok(Self { input, unread, padding: 0, turns, early: HashMap::new(), early_bytes: 0 })
    }

    pub fn next(&mut self) -> Option<Result<Record, ReadError>> {
        loop {
            let turn = self.turns.next()?;
            match self.fetch(turn).and_then(|bytes| read_record(&bytes)) {
                Ok(listing) if listing.is_heading() => {}
                Ok(listing) => return Some(listing.play()),
                Err(fault) => return Some(Err(fault.into())),
            }
        }
    }

    fn fetch(&mut self, wanted: usize) -> Result<Vec<u8>, Fault> {
        while !self.early.contains_key(&wanted)
            && let Some(slot) = self.unread.next()
        {
            skip(&mut self.input, self.padding)?;
            self.padding = slot.room;
            let Some(turn) = slot.turn else { continue };
            let mut bytes = None;
            if slot.length <= MAX_GAME_BYTES {
                self.early_bytes += slot.length;
                if self.early_bytes > MAX_LIBRARY_BYTES {
                    return Err(Limit::LibraryBytes.into());
                }
                bytes = Some(read_exactly(&mut self.input, slot.length)?);
                self.padding -= slot.length as u64;
            }
            self.early.insert(turn, bytes);
        }
        let bytes = self.early.remove(&wanted).flatten().ok_or(Limit::Bytes)?;
        self.early_bytes -= bytes.len();
        Ok(bytes)
    }
}
