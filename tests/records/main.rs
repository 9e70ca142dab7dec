//! Game files, read and written through the library.

mod collections;
mod dhtmlxq;
mod encodings;
mod limits;
mod lists;
mod mutation;
mod pgn;
mod support;
mod writing;
mod xqf;
