//! Tells the type of a file from its first bytes.

use super::{Encoding, ccbridge, xqf};

/// The endings of the names that game files usually have, in lower case.
pub const EXTENSIONS: &[&str] =
    &["pgn", "xqf", "cbr", "cbl", "cbf", "wxf", "ubb", "dpxq", "txt", "htm", "html", "csv", "tsv"];

const FOREIGN: [(&[u8], &str); 8] = [
    (b"PK\x03\x04", "a ZIP archive or an office document"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"Rar!", "a RAR archive"),
    (b"%PDF", "a PDF document"),
    (b"{\\rtf", "an RTF document"),
    (b"SQLite format", "an SQLite database"),
    (b"\xff\xfe\0\0", "UTF-32 text (save it as UTF-8)"),
    (b"\0\0\xfe\xff", "UTF-32 text (save it as UTF-8)"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Text,
    Xqf,
    Cbr,
    Cbl,
    OldCbl,
    /// Bytes of no known kind.
    Binary,
    /// Something else, as a message names it.
    Foreign(&'static str),
}

impl Format {
    pub fn of(head: &[u8]) -> Self {
        let is = |magic| head.starts_with(magic);
        // Some programs pad a text with zeros.
        let text =
            &head[..head.iter().rposition(|&byte| byte != 0).map_or(head.len(), |at| at + 1)];
        let controls = text.iter().filter(|&&byte| byte < b'\t').count();
        match FOREIGN.iter().find(|(magic, _)| is(magic)) {
            Some((_, name)) => Self::Foreign(name),
            None if xqf::is_xqf(head) => Self::Xqf,
            None if is(ccbridge::RECORD_MAGIC) => Self::Cbr,
            None if is(ccbridge::LIBRARY_MAGIC) => Self::Cbl,
            None if is(ccbridge::OLD_LIBRARY_MAGIC) => Self::OldCbl,
            None if controls > 1 + text.len() / 64 && Encoding::declared(head).is_none() => {
                Self::Binary
            }
            None => Self::Text,
        }
    }
}

/// Whether a line is one that only a game file would have, unless it is a position with its moves.
#[cfg(feature = "cli")]
pub(crate) fn is_game_line(line: &str) -> bool {
    line.contains(super::dhtmlxq::FIELD)
        || ccbridge::is_xml(line)
        || super::text::is_game_line(line)
}
