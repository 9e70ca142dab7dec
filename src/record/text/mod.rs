//! Games whose moves are written out: PGN, WXF text, bare lists and tables.
//!
//! These differ in what surrounds the moves, so one reader serves them all, even in one file.
//! All input is accounted for: whatever could be a position, a move, a move number or a result
//! is used, kept as a tag or a comment, or named in an error or a warning.

mod ahead;
mod draft;
mod games;
mod label;
mod line_start;
mod movetext;
mod pace;
mod preface;
mod row;
mod table;
mod tag;
mod wording;

pub(super) use games::TextGames;
#[cfg(feature = "cli")]
pub(super) use label::is_game_line;
pub(super) use tag::is_tag_line;
