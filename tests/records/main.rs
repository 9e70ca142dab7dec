//! Game files, read and written through the library.

mod collections;
mod support;
