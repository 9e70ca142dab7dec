//! `DhtmlXQ`, the bracketed fields in which forums and web pages carry games.

mod fields;
mod names;
mod read;
mod write;

pub(super) use fields::FIELD;
pub(super) use read::next;
