//! Writes a game as PGN. It is read in `text`.

use super::{NodeId, Record};
use crate::board::{Color, Move, Position};
use crate::notation::Notation;
use crate::notation::token::mark_of;

/// Move text is wrapped before this many characters.
const WIDTH: usize = 80;

impl Record {
    /// The game as PGN, ending in a blank line so that games can be joined.
    ///
    /// The tags `Result`, `FEN` and `Format` are written from the game itself. PGN cannot escape a
    /// brace in a comment, so braces come out full-width.
    pub fn to_pgn(&self, notation: Notation) -> String {
        let mut out = WrappedText::default();
        self.write_tags(notation, &mut out.text);
        out.comment(self.comment(NodeId::START));
        out.glyphs(self.glyphs(NodeId::START));
        self.write_moves(notation, &mut out);
        out.word(&self.result().to_string());
        out.text + "\n\n"
    }

    fn write_tags(&self, notation: Notation, text: &mut String) {
        let format = match notation {
            Notation::Iccs => "ICCS",
            Notation::Wxf => "WXF",
            Notation::Chinese | Notation::Traditional => "Chinese",
            Notation::Vietnamese => "Vietnamese",
        };
        let mut header = Self::new(self.start().clone());
        header.set_tag("Game", "Chinese Chess");
        self.tags().for_each(|(name, value)| header.set_tag(name, value));
        header.set_tag("Result", &self.result().to_string());
        if self.tag("FEN").is_some() || *self.start() != Position::default() {
            header.set_tag("FEN", &self.start().to_string());
        }
        header.set_tag("Format", format);
        for (name, value) in header.tags() {
            let value = value.replace('\\', "\\\\").replace('"', "\\\"");
            text.extend(["[", name, " \"", &value, "\"]\n"]);
        }
        text.push('\n');
    }

    fn write_moves(&self, notation: Notation, out: &mut WrappedText) {
        enum Pending<'a> {
            /// Write what follows this node.
            Continue(NodeId, Position),
            /// Write the variations that start with the moves to these nodes, from this position.
            Vary(&'a [NodeId], Position),
            Close,
        }
        let mut stack = vec![Pending::Continue(NodeId::START, self.start().clone())];
        while let Some(pending) = stack.pop() {
            match pending {
                Pending::Continue(node, before) => {
                    let Some((&next, others)) = self.children(node).split_first() else { continue };
                    let after = self.write_move(next, &before, notation, out);
                    stack.push(Pending::Continue(next, after));
                    stack.push(Pending::Vary(others, before));
                }
                Pending::Vary(nodes, before) => {
                    let Some((&node, others)) = nodes.split_first() else { continue };
                    out.open();
                    out.comment(self.lead_in(node));
                    let after = self.write_move(node, &before, notation, out);
                    stack.extend([
                        Pending::Vary(others, before),
                        Pending::Close,
                        Pending::Continue(node, after),
                    ]);
                }
                Pending::Close => out.close(),
            }
        }
    }

    /// Writes the move to a node with its notes, and returns the position after it.
    fn write_move(
        &self,
        node: NodeId,
        before: &Position,
        notation: Notation,
        out: &mut WrappedText,
    ) -> Position {
        let mv = self.move_to(node).expect("only the start has no move");
        let number = match before.side_to_move() {
            Color::Red => format!("{}. ", before.move_number()),
            Color::Black if !out.after_move => format!("{}... ", before.move_number()),
            Color::Black => String::new(),
        };
        let glyphs = self.glyphs(node);
        let mark = glyphs.first().copied().and_then(mark_of);
        out.word(&(number + &spelled(before, mv, notation) + mark.unwrap_or_default()));
        out.glyphs(&glyphs[usize::from(mark.is_some())..]);
        out.after_move = true;
        out.comment(self.comment(node));
        before.after(&[mv])
    }
}

fn spelled(position: &Position, mv: Move, notation: Notation) -> String {
    match notation {
        // The form that xiangqi programs expect in a file.
        Notation::Iccs => format!("{}-{}", mv.from, mv.to).to_ascii_uppercase(),
        _ => notation.write_move(position, mv),
    }
}

/// Text that wraps between words.
#[derive(Default)]
struct WrappedText {
    text: String,
    column: usize,
    /// Whether the next word opens a variation.
    opening: bool,
    /// Whether nothing has come since a move, so that Black's reply needs no number.
    after_move: bool,
}

impl WrappedText {
    fn word(&mut self, word: &str) {
        let bracket = if std::mem::take(&mut self.opening) { "(" } else { "" };
        let width = bracket.len() + word.chars().count();
        if self.column > 0 {
            let fits = self.column + 1 + width < WIDTH;
            self.text.push(if fits { ' ' } else { '\n' });
            self.column = if fits { self.column + 1 } else { 0 };
        }
        self.text.extend([bracket, word]);
        self.column += width;
    }

    fn glyphs(&mut self, glyphs: &[u8]) {
        for glyph in glyphs {
            self.word(&format!("${glyph}"));
        }
    }

    fn comment(&mut self, comment: &str) {
        if !comment.is_empty() {
            // Many readers take any line that starts with `[` for a tag, and with `%` for an escape.
            let indented = comment.replace("\n[", "\n [").replace("\n%", "\n %");
            self.word(&format!("{{{}}}", indented.replace('{', "｛").replace('}', "｝")));
            self.after_move = false;
        }
    }

    fn open(&mut self) {
        (self.opening, self.after_move) = (true, false);
    }

    fn close(&mut self) {
        self.text.push(')');
        self.column += 1;
        self.after_move = false;
    }
}
