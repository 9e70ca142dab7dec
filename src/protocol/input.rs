//! Lines of input, of bounded length, whatever bytes arrive.

use std::borrow::Cow;
use std::io::{BufRead, Read};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::record::decode;

/// Over ten times the longest game.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// What is kept of a longer line: enough to tell which command it was.
const KEPT_BYTES: usize = 256;
/// A longer time is as good as none, and could overflow the arithmetic of clocks.
const MAX_SECONDS: f64 = 1e8;

/// One line, trimmed.
pub struct Line {
    pub text: String,
    /// The line was longer than [`MAX_LINE_BYTES`], and `text` is only its start.
    pub too_long: bool,
    /// When the time of a search that it orders begins to run.
    pub arrived: Instant,
}

/// The next line, or none at the end of input. An error ends the input too.
pub fn read_line(input: &mut impl BufRead) -> Option<Line> {
    let mut bytes = Vec::new();
    let mut too_long = false;
    loop {
        let read = input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes).ok()?;
        if read == 0 && !too_long {
            return None;
        }
        if read <= MAX_LINE_BYTES || bytes.ends_with(b"\n") {
            break;
        }
        too_long = true;
        bytes = start_of(&bytes).to_vec();
    }
    let bytes = if too_long { start_of(&bytes) } else { &bytes };
    // A GUI on Windows sends paths in the code page of its locale.
    let text = str::from_utf8(bytes).map_or_else(|_| decode(bytes, None).into(), Cow::from);
    let text = text.replace(|c: char| c.is_control() || c == '\u{feff}', " ");
    Some(Line { text: text.trim().into(), too_long, arrived: Instant::now() })
}

fn start_of(bytes: &[u8]) -> &[u8] {
    let bytes = bytes.trim_ascii_start();
    &bytes[..bytes.len().min(KEPT_BYTES)]
}

/// The file that a GUI names. Where names are bytes, it may be in the GUI's encoding still.
pub fn path(text: &str) -> PathBuf {
    #[cfg(unix)]
    if !PathBuf::from(text).exists() {
        use std::os::unix::ffi::OsStringExt;
        let spelled = [encoding_rs::GB18030, encoding_rs::BIG5].map(|encoding| {
            PathBuf::from(std::ffi::OsString::from_vec(encoding.encode(text).0.into_owned()))
        });
        return spelled.into_iter().find(|path| path.exists()).unwrap_or_else(|| text.into());
    }
    text.into()
}

/// Why a line that was too long is refused.
pub fn too_long() -> String {
    format!("a line may have at most {MAX_LINE_BYTES} bytes")
}

/// The first word of `text`, and the rest, trimmed.
pub fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The text before and after the first `keyword` that is a word of its own, trimmed.
pub fn split_at_word<'a>(text: &'a str, keyword: &str) -> (&'a str, &'a str) {
    let mut rest = text.trim();
    let text = rest;
    while !rest.is_empty() {
        let (word, after) = split_word(rest);
        if word.eq_ignore_ascii_case(keyword) {
            return (text[..text.len() - rest.len()].trim_end(), after);
        }
        rest = after;
    }
    (text, "")
}

/// A decimal number of any size. A negative one is 0.
pub fn number(word: &str) -> Option<f64> {
    let digits = word.contains(|c: char| c.is_ascii_digit());
    word.parse().ok().filter(|_| digits).map(|number: f64| number.max(0.0))
}

/// A time from a [`number`] of seconds.
pub fn seconds(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds.min(MAX_SECONDS))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(mut bytes: &[u8]) -> Vec<(String, bool)> {
        std::iter::from_fn(|| read_line(&mut bytes))
            .map(|line| (line.text, line.too_long))
            .collect()
    }

    #[test]
    fn the_limit_is_exact_and_spares_the_next_line() {
        for length in [MAX_LINE_BYTES, MAX_LINE_BYTES + 1, 2 * MAX_LINE_BYTES + 2] {
            let too_long = length > MAX_LINE_BYTES;
            let first = ("x".repeat(if too_long { KEPT_BYTES } else { length }), too_long);
            let mut input = "x".repeat(length);
            assert_eq!(lines(input.as_bytes()), std::slice::from_ref(&first));
            input += "\nnext";
            assert_eq!(lines(input.as_bytes()), [first, ("next".into(), false)]);
        }
    }

    #[test]
    fn a_command_is_recognised_after_any_amount_of_padding() {
        let input = " ".repeat(3 * MAX_LINE_BYTES) + "go\n";
        assert_eq!(lines(input.as_bytes()), [("go".into(), true)]);
    }
}
