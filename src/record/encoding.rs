//! Tells the type and the encoding of a file from its bytes: game files declare neither.

use std::ops::RangeInclusive;

use encoding_rs::{BIG5, Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::notation::DIRECTIONS;

const FOREIGN: [(&[u8], &str); 9] = [
    (b"CCBridge", "a CCBridge file (export it as PGN or XQF)"),
    (b"PK\x03\x04", "a ZIP archive or an office document"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"Rar!", "a RAR archive"),
    (b"%PDF", "a PDF document"),
    (b"{\\rtf", "an RTF document"),
    (b"SQLite format", "an SQLite database"),
    (b"\xff\xfe\0\0", "UTF-32 text (save it as UTF-8)"),
    (b"\0\0\xfe\xff", "UTF-32 text (save it as UTF-8)"),
];

/// What a file that starts with `head` is, if it is not text that can be read.
pub(super) fn foreign_type(head: &[u8]) -> Option<&'static str> {
    let known = FOREIGN.iter().find(|(magic, _)| head.starts_with(magic)).map(|(_, name)| *name);
    // Some programs pad a text with zeros.
    let text = &head[..head.iter().rposition(|&byte| byte != 0).map_or(head.len(), |at| at + 1)];
    let controls = text.iter().filter(|&&byte| byte < b'\t').count();
    known
        .or((controls > 1 + text.len() / 64 && declared(head).is_none()).then_some("a binary file"))
}

/// The encoding that a byte-order mark shows, or the zero halves of ASCII in UTF-16.
pub(super) fn declared(head: &[u8]) -> Option<&'static Encoding> {
    let units = |shape: fn(&[u8]) -> bool| head.chunks_exact(2).filter(|unit| shape(unit)).count();
    let little = || units(|unit| matches!(unit, [b'\n' | b' '..=b'~', 0]));
    let big = || units(|unit| matches!(unit, [0, b'\n' | b' '..=b'~']));
    Encoding::for_bom(head).map(|(encoding, _)| encoding).or_else(|| {
        let (encoding, ascii) =
            if little() > big() { (UTF_16LE, little()) } else { (UTF_16BE, big()) };
        (ascii * 16 > head.len()).then_some(encoding)
    })
}

/// The likeliest encoding of a sample that starts on a character and is not all ASCII.
pub(super) fn guess(sample: &[u8]) -> &'static Encoding {
    let (mut sound, mut broken) = (0, 0);
    for chunk in sample.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    // A sample may end inside a character, and a stray byte should not condemn the rest.
    if sound >= broken * 4 {
        return UTF_8;
    }
    // GBK and Big5 each decode most of the other, but only the right one yields moves. Where the
    // moves are in Latin letters, the names fall among its everyday characters.
    let gbk = (directions(GB18030, sample), everyday(sample, 0xB0..=0xD7, 0xA1));
    let big5 = (directions(BIG5, sample), everyday(sample, 0xA4..=0xC6, 0x40));
    let high = sample.iter().filter(|byte| !byte.is_ascii()).count();
    let paired = sample.windows(2).filter(|pair| !pair[0].is_ascii() && !pair[1].is_ascii());
    let score = |(directions, everyday)| directions * 16 + everyday;
    if gbk.0 + big5.0 == 0 && paired.count() * 4 < high {
        WINDOWS_1252
    } else if score(big5) > score(gbk) {
        BIG5
    } else {
        GB18030
    }
}

fn directions(encoding: &'static Encoding, sample: &[u8]) -> usize {
    encoding.decode_without_bom_handling(sample).0.matches(DIRECTIONS).count()
}

/// Counts the two-byte characters in an encoding's block of common ones.
fn everyday(sample: &[u8], leads: RangeInclusive<u8>, least_trail: u8) -> usize {
    let mut bytes = sample.iter();
    let mut count = 0;
    while let Some(lead) = bytes.find(|byte| !byte.is_ascii()) {
        let trail = bytes.next().is_some_and(|&trail| trail >= least_trail);
        count += usize::from(trail && leads.contains(lead));
    }
    count
}
