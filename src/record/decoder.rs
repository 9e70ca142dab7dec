//! The one way from bytes to text.

use std::io::{self, Read};

use super::Encoding;

/// How many bytes are read at a time, and how many an encoding is guessed from.
pub(super) const CHUNK: usize = 64 << 10;

/// The text of a file, with line feeds for line ends. Without an `encoding` it is judged from the
/// bytes, as that of a game file is. A byte-order mark wins over both.
///
/// ```
/// assert_eq!(chuhe::record::decode(b"\xc5\xda\xb6\xfe\xc6\xbd\xce\xe5\r\n", None), "炮二平五\n");
/// ```
pub fn decode(bytes: &[u8], encoding: Option<Encoding>) -> String {
    let (mut decoder, mut text) = (Decoder::new(bytes, encoding), String::new());
    while decoder.read_into(&mut text) {}
    text
}

#[derive(PartialEq, Eq)]
enum Stage {
    Fresh,
    Started,
    Finished,
}

/// A stream of bytes as text.
pub(crate) struct Decoder<R> {
    input: R,
    /// Read but not decoded.
    bytes: Vec<u8>,
    /// None while all has been ASCII, which suits every encoding.
    codec: Option<encoding_rs::Decoder>,
    /// Whether a whole line is handed on without waiting for more.
    live: bool,
    stage: Stage,
    drained: bool,
    after_return: bool,
    /// The error that ended the input.
    pub failure: Option<io::Error>,
}

impl<R: Read> Decoder<R> {
    pub fn new(input: R, encoding: Option<Encoding>) -> Self {
        Self {
            input,
            bytes: Vec::new(),
            codec: encoding.map(|encoding| encoding.0.new_decoder()),
            live: false,
            stage: Stage::Fresh,
            drained: false,
            after_return: false,
            failure: None,
        }
    }

    /// For input whose writer may wait for an answer to each line.
    #[cfg(feature = "cli")]
    pub fn live(self) -> Self {
        Self { live: true, ..self }
    }

    /// The first bytes, before any text has been asked for.
    #[cfg(feature = "cli")]
    pub fn head(&mut self) -> &[u8] {
        self.gather(0);
        &self.bytes
    }

    /// Appends some more text, unless the input has ended.
    pub fn read_into(&mut self, text: &mut String) -> bool {
        if self.stage == Stage::Finished {
            return false;
        }
        self.gather(0);
        if self.codec.is_none() && self.stage == Stage::Fresh {
            self.codec = Encoding::declared(&self.bytes).map(|encoding| encoding.0.new_decoder());
        }
        if self.codec.is_none()
            && let Some(first) = self.bytes.iter().position(|byte| !byte.is_ascii())
        {
            self.gather(first);
            self.codec =
                Some(Encoding::guess(&self.bytes[first..]).0.new_decoder_without_bom_handling());
        }
        let mut decoded = String::new();
        if let Some(decoder) = &mut self.codec {
            decoded.reserve(decoder.max_utf8_buffer_length(self.bytes.len()).unwrap_or_default());
            // With that much room all the input is taken, and a broken character becomes U+FFFD.
            let _ = decoder.decode_to_string(&self.bytes, &mut decoded, self.drained);
        } else {
            decoded.push_str(&String::from_utf8_lossy(&self.bytes));
        }
        self.bytes.clear();
        self.stage = if self.drained { Stage::Finished } else { Stage::Started };
        for c in decoded.chars() {
            match c {
                '\n' if self.after_return => {}
                // Joined files have a byte-order mark each, and old ones end in padding.
                '\u{feff}' | '\0' | '\x1a' => {}
                _ if is_line_break(c) => text.push('\n'),
                _ => text.push(c),
            }
            self.after_return = c == '\r';
        }
        true
    }

    /// Reads until a chunk has come since the byte at `from`, or a line if the input is live.
    fn gather(&mut self, from: usize) {
        let mut buffer = [0; CHUNK / 8];
        let has_line = |bytes: &[u8]| bytes.iter().any(|byte| b"\r\n".contains(byte));
        while !(self.drained
            || self.bytes.len() >= from + CHUNK
            || self.live && has_line(&self.bytes[from..]))
        {
            match self.input.read(&mut buffer) {
                Ok(0) => self.drained = true,
                Ok(count) => self.bytes.extend(&buffer[..count]),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => (self.drained, self.failure) = (true, Some(error)),
            }
        }
    }
}

pub(super) fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}
