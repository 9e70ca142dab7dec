//! The values that the binary files are made of. Numbers are little-endian.

use std::io::{self, Read};

use crate::board::Square;
use crate::record::{Fault, setup};

/// The bytes of one game that are still to be read.
pub(super) struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], Fault> {
        self.0.split_off(..count).ok_or(Fault::Unclosed("the CCBridge game"))
    }

    /// A number of `width` bytes.
    pub fn number(&mut self, width: usize) -> Result<usize, Fault> {
        self.take(width).map(number)
    }

    /// Bytes that follow their count.
    pub fn counted(&mut self) -> Result<&'a [u8], Fault> {
        let count = self.number(4)?;
        self.take(count)
    }
}

/// The number that up to four bytes spell.
pub(super) fn number(bytes: &[u8]) -> usize {
    bytes.iter().rfold(0, |sum, &byte| sum << 8 | usize::from(byte))
}

/// A square with its file in the high half of the byte, and its row in the low.
pub(super) fn packed_square(byte: u8) -> Option<Square> {
    setup::point(usize::from(byte >> 4), usize::from(byte & 0xF))
}

/// The next bytes of a library. Memory grows with what is there, not with what is claimed.
pub(super) fn read_exactly(input: impl Read, count: usize) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::with_capacity(count.min(1 << 16));
    let read = input.take(count as u64).read_to_end(&mut bytes);
    whole(read.map(|read| read == count)).map(|()| bytes)
}

/// Passes over the next bytes of a library.
pub(super) fn skip(input: impl Read, count: u64) -> Result<(), Fault> {
    whole(io::copy(&mut input.take(count), &mut io::sink()).map(|read| read == count))
}

fn whole(read: io::Result<bool>) -> Result<(), Fault> {
    let broken = |how: &str| Err(Fault::Library(how.into()));
    match read.as_ref().map_err(io::Error::kind) {
        Ok(true) => Ok(()),
        Ok(false) | Err(io::ErrorKind::UnexpectedEof) => broken("is cut short"),
        // How the unpacker reports a bad stream.
        Err(io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData) => broken("is damaged"),
        Err(_) => read.map(drop).map_err(Fault::Io),
    }
}
