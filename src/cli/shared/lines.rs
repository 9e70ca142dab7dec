//! The lines of a text file as people save it, read in constant memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::{Decoder, UTF_8};

use super::Failure;

/// Room for a FEN and the longest game.
const MAX_LINE_BYTES: usize = 200_000;

/// A line that is neither blank nor a `#` comment.
pub struct Line {
    /// From 1, counting every line.
    pub number: u64,
    /// The trimmed text, or why there is none.
    pub text: Result<String, String>,
}

/// Reads UTF-8, or UTF-16 with a byte order mark. A line ends with LF, CRLF or CR.
pub struct Lines {
    name: String,
    source: BufReader<Box<dyn Read + Send>>,
    /// None once the source has ended.
    decoder: Option<Decoder>,
    decoded: std::vec::IntoIter<char>,
    after_cr: bool,
    number: u64,
}

/// Opens a file, or stdin for `-`, and gives its name for messages.
pub fn open(path: &Path) -> Result<(String, Box<dyn Read + Send>), Failure> {
    if path == Path::new("-") {
        return Ok(("stdin".into(), Box::new(io::stdin())));
    }
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| Failure::at(&name, error))?;
    Ok((name, Box::new(file)))
}

impl Lines {
    /// The lines of a file, or of stdin for `-`.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let (name, source) = open(path)?;
        Ok(Self {
            name,
            source: BufReader::new(source),
            decoder: Some(UTF_8.new_decoder()),
            decoded: Vec::new().into_iter(),
            after_cr: false,
            number: 0,
        })
    }

    /// What to call the source in a message.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn next_char(&mut self) -> io::Result<Option<char>> {
        while self.decoded.len() == 0
            && let Some(decoder) = &mut self.decoder
        {
            let bytes = match self.source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                bytes => bytes?,
            };
            let room = decoder.max_utf8_buffer_length(bytes.len()).expect("a buffer is small");
            let (mut text, ended) = (String::with_capacity(room), bytes.is_empty());
            let (_, read, _) = decoder.decode_to_string(bytes, &mut text, ended);
            self.source.consume(read);
            self.decoded = text.chars().collect::<Vec<_>>().into_iter();
            self.decoder.take_if(|_| ended);
        }
        Ok(self.decoded.next())
    }

    /// The next line of any kind, cut off just past the limit.
    fn next_line(&mut self) -> io::Result<Option<String>> {
        let mut text = String::new();
        while let Some(symbol) = self.next_char()? {
            let after_cr = std::mem::replace(&mut self.after_cr, symbol == '\r');
            match symbol {
                '\n' if after_cr => {}
                '\n' | '\r' => return Ok(Some(text)),
                '\0' => return Err(io::Error::other("not text: save it as UTF-8")),
                // Files that were joined keep their byte order marks and DOS end marks.
                '\u{feff}' | '\u{1a}' => {}
                _ if text.len() > MAX_LINE_BYTES => {}
                _ => text.push(symbol),
            }
        }
        Ok(Some(text).filter(|text| !text.is_empty()))
    }
}

impl Iterator for Lines {
    type Item = Result<Line, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let line = match self.next_line() {
                Ok(line) => line?,
                Err(error) => {
                    (self.decoder, self.decoded) = (None, Vec::new().into_iter());
                    return Some(Err(Failure::at(&self.name, error)));
                }
            };
            self.number += 1;
            let text = match line.trim() {
                comment if comment.starts_with('#') => continue,
                _ if line.len() > MAX_LINE_BYTES => {
                    Err(format!("a line may have at most {MAX_LINE_BYTES} bytes"))
                }
                "" => continue,
                text => Ok(text.to_owned()),
            };
            return Some(Ok(Line { number: self.number, text }));
        }
    }
}
