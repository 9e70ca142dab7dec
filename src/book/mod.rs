//! Opening books in the format of `ElephantEye`'s `BOOK.DAT`.
//!
//! A [`Builder`] makes a [`Book`] from games, and an engine plays from the books in its
//! [`Settings`](crate::engine::Settings).
//!
//! ```
//! use chuhe::board::Position;
//! use chuhe::book::{Book, Builder, DEFAULT_PLIES};
//! use chuhe::record::Reader;
//!
//! let mut builder = Builder::new(DEFAULT_PLIES);
//! for game in Reader::new("1. C2.5 H8+7 1-0\n\n1. C2.5 C8.5 1/2-1/2".as_bytes()) {
//!     builder.add_record(&game?);
//! }
//! let book = Book::from_bytes(&builder.build(1)?.to_bytes())?;
//! assert_eq!(book.moves(&Position::default()), [("h2e2".parse()?, 3)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod format;
mod key;
mod lookup;
#[cfg(test)]
mod tests;

pub use builder::{Builder, DEFAULT_PLIES, EmptyBook};
pub use format::Damage;
pub use lookup::{Book, BookError};
