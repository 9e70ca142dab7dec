//! The files of `CCBridge` (象棋桥): `.cbr` and `.cbf` hold one game, and `.cbl` a library of them.

mod fields;
mod library;
mod old_library;
mod record;
mod xml;

pub(super) use library::{LIBRARY_MAGIC, Library};
pub(super) use old_library::{OLD_LIBRARY_MAGIC, OldLibrary};
pub(super) use record::{RECORD_MAGIC, read_record};
pub(super) use xml::{is_xml, read_xml};
