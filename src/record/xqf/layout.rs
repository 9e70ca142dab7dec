//! Where things are in an XQF file.

pub(super) const HEADER_SIZE: usize = 0x400;
pub(super) const VERSION: usize = 0x02;
pub(super) const KEY_MASK: usize = 0x03;
pub(super) const KEY_BASES: usize = 0x08;
pub(super) const KEYS: usize = 0x0C;
pub(super) const SQUARES: usize = 0x10;
pub(super) const FIRST_PLAYER: usize = 0x32;
pub(super) const RESULT: usize = 0x33;
pub(super) const KIND: usize = 0x40;

/// What is added to the two squares of a move.
pub(super) const FROM_BIAS: u8 = 24;
pub(super) const TO_BIAS: u8 = 32;

/// Each text of the header: its tag, where its length is, and the room for both.
pub(super) const TEXTS: [(&str, usize, usize); 11] = [
    ("Title", 0x50, 64),
    ("Event", 0xD0, 64),
    ("Date", 0x110, 16),
    ("Site", 0x120, 16),
    ("Red", 0x130, 16),
    ("Black", 0x140, 16),
    ("TimeRule", 0x150, 64),
    ("RedTime", 0x190, 16),
    ("BlackTime", 0x1A0, 16),
    ("Annotator", 0x1D0, 16),
    ("Author", 0x1E0, 16),
];
