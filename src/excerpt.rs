//! Quoting input in a message.

/// The start of `text`, short and printable enough to quote in an error message.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 24;
    let printable = |c: char| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c };
    let ellipsis = text.chars().nth(MAX_CHARS).map_or("", |_| "...");
    text.chars().take(MAX_CHARS).map(printable).chain(ellipsis.chars()).collect()
}
