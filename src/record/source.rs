//! A window of decoded text that slides over a stream of bytes.

use std::io::{self, Read};

use encoding_rs::Decoder;

use super::{MAX_GAME_BYTES, encoding};

/// How many bytes are read at a time, and how many an encoding is guessed from.
const CHUNK: usize = 64 << 10;

/// How much text [`Source::rest`] always holds, short of the end.
const LOOKAHEAD: usize = 4 << 10;

pub(super) struct Source<R> {
    input: R,
    /// Read but not decoded.
    bytes: Vec<u8>,
    /// None while all has been ASCII, which suits every encoding.
    decoder: Option<Decoder>,
    /// Every line ends in a line feed.
    text: String,
    after_return: bool,
    at: usize,
    drained: bool,
    failure: Option<io::Error>,
    line: usize,
    offset: u64,
}

impl<R: Read> Source<R> {
    /// Reads the first bytes, and leaves them undecoded until [`Source::start_text`].
    pub fn new(input: R) -> Self {
        let mut source = Self {
            input,
            bytes: Vec::new(),
            decoder: None,
            text: String::new(),
            after_return: false,
            at: 0,
            drained: false,
            failure: None,
            line: 1,
            offset: 0,
        };
        source.read(CHUNK);
        source
    }

    /// The undecoded bytes, after reading up to `more`.
    pub fn read(&mut self, more: usize) -> &[u8] {
        if !self.drained {
            let read = self.input.by_ref().take(more as u64).read_to_end(&mut self.bytes);
            self.drained = !read.as_ref().is_ok_and(|&count| count == more);
            self.failure = read.err();
        }
        &self.bytes
    }

    pub fn start_text(&mut self) {
        self.decoder = encoding::declared(&self.bytes).map(encoding_rs::Encoding::new_decoder);
        self.fill(LOOKAHEAD);
    }

    /// The text from here on, as far as it has been decoded.
    pub fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    /// The rest of this line, or the start of it if it is very long.
    pub fn rest_of_line(&self) -> &str {
        let mut chars = self.rest().char_indices();
        let end = chars.find(|&(at, c)| c == '\n' || at >= LOOKAHEAD);
        end.map_or(self.rest(), |(end, _)| &self.rest()[..end])
    }

    pub fn line(&self) -> usize {
        self.line
    }

    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Whether more text than a game may hold has gone by since an earlier offset.
    pub fn is_far_from(&self, offset: u64) -> bool {
        self.offset - offset > MAX_GAME_BYTES as u64
    }

    pub fn advance(&mut self, length: usize) {
        self.line += self.rest()[..length].bytes().filter(|&byte| byte == b'\n').count();
        self.at += length;
        self.offset += length as u64;
        self.fill(LOOKAHEAD);
    }

    /// Where in [`Source::rest`] the first of `marks` is, from `from` on. If there is none within
    /// the size of a game, the error is how far the search went.
    pub fn find(&mut self, mut from: usize, marks: &[char]) -> Result<usize, usize> {
        loop {
            if let Some(at) = self.rest()[from..].find(marks) {
                self.fill(from + at + LOOKAHEAD);
                return Ok(from + at);
            }
            from = self.rest().len();
            self.fill(from + 1);
            if from > MAX_GAME_BYTES || self.rest().len() == from {
                return Err(from);
            }
        }
    }

    /// Where this line ends in [`Source::rest`].
    pub fn line_end(&mut self) -> usize {
        self.find(0, &['\n']).unwrap_or_else(|end| end)
    }

    /// The error that ended the input, once the text before it is used up.
    pub fn take_failure(&mut self) -> Option<io::Error> {
        self.failure.take_if(|_| self.at == self.text.len())
    }

    /// Makes [`Source::rest`] this long, if the input allows.
    pub fn fill(&mut self, length: usize) {
        while self.rest().len() < length && !(self.drained && self.bytes.is_empty()) {
            // Only when most of it is used, so that each byte is moved a bounded number of times.
            if self.at > self.text.len() / 2 {
                self.text.drain(..self.at);
                self.at = 0;
            }
            self.read(CHUNK);
            self.decode();
        }
    }

    fn decode(&mut self) {
        if self.decoder.is_none()
            && let Some(first) = self.bytes.iter().position(|byte| !byte.is_ascii())
        {
            let encoding = encoding::guess(&self.read(CHUNK)[first..]);
            self.decoder = Some(encoding.new_decoder_without_bom_handling());
        }
        let mut decoded = String::new();
        if let Some(decoder) = &mut self.decoder {
            decoded.reserve(decoder.max_utf8_buffer_length(self.bytes.len()).unwrap_or_default());
            // With that much room all the input is taken, and a broken character becomes U+FFFD.
            let _ = decoder.decode_to_string(&self.bytes, &mut decoded, self.drained);
        } else {
            decoded.push_str(&String::from_utf8_lossy(&self.bytes));
        }
        self.bytes.clear();
        for c in decoded.chars() {
            match c {
                '\n' if self.after_return => {}
                // Joined files have a byte-order mark each, and old ones end in padding.
                '\u{feff}' | '\0' | '\x1a' => {}
                _ if is_line_break(c) => self.text.push('\n'),
                _ => self.text.push(c),
            }
            self.after_return = c == '\r';
        }
    }
}

pub(super) fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}
