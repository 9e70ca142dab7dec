//! XQF, the binary format of `XQStudio`, which holds one game tree.

mod layout;
mod read;
mod write;

pub(super) use read::{is_xqf, read};
