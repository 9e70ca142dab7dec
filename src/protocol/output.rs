//! Lines of output, gathered so that each reply is one write.

use std::fmt::Display;
use std::io::Write;

/// The way to the GUI.
pub struct Output {
    writer: Box<dyn Write + Send>,
    pending: String,
    closed: bool,
}

impl Output {
    pub fn new(writer: impl Write + Send + 'static) -> Self {
        Self { writer: Box::new(writer), pending: String::new(), closed: false }
    }

    pub fn line(&mut self, line: impl Display) {
        log::debug!("< {line}");
        self.pending += &line.to_string();
        self.pending.push('\n');
    }

    pub fn flush(&mut self) {
        if !self.pending.is_empty() {
            let written = self.writer.write_all(self.pending.as_bytes());
            self.closed |= written.and_then(|()| self.writer.flush()).is_err();
            self.pending.clear();
        }
    }

    /// Ends the session.
    pub fn close(&mut self) {
        self.closed = true;
    }

    /// Whether the session was ended, or nobody listens any more.
    pub fn is_closed(&self) -> bool {
        self.closed
    }
}

/// The items with single spaces between them.
pub fn spaced(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}
