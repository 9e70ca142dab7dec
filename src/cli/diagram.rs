//! The board, drawn for a terminal.

use std::io::{self, IsTerminal};

use crate::board::{Color, Piece, Position, Square};
use crate::notation::Notation;

/// The characters that stand for the pieces.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Glyphs {
    /// FEN letters, upper case for Red; all ASCII
    Letters,
    /// Chinese characters, different for the two sides
    Chinese,
}

impl Glyphs {
    /// Those that a reader of `notation` expects.
    pub fn fitting(notation: Notation) -> Self {
        match notation {
            Notation::Chinese | Notation::Traditional => Self::Chinese,
            _ => Self::Letters,
        }
    }

    /// A point, two columns wide. No symbol of uncertain width is used, so any font lines up.
    fn point(self, piece: Option<Piece>) -> String {
        // In the order of `Piece::ALL`.
        const CHINESE: [char; Piece::COUNT] =
            ['帥', '將', '仕', '士', '相', '象', '傌', '馬', '俥', '車', '炮', '砲', '兵', '卒'];
        match (self, piece) {
            (Self::Letters, _) => format!(" {}", piece.map_or('.', Piece::letter)),
            (Self::Chinese, _) => piece.map_or('．', |piece| CHINESE[piece.index()]).to_string(),
        }
    }
}

/// The board as Red sees it, in colour if stdout is a terminal that wants it.
pub fn diagram(position: &Position, glyphs: Glyphs) -> String {
    let in_colour = io::stdout().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_some_and(|terminal| terminal != "dumb");
    let row = |rank: usize| {
        let squares = Square::all().filter(|square| square.rank() == rank);
        let points = squares.map(|square| match position.piece_at(square) {
            red @ Some(piece) if in_colour && piece.color() == Color::Red => {
                format!("\x1b[31m{}\x1b[0m", glyphs.point(red))
            }
            other => glyphs.point(other),
        });
        format!("{rank} {}", points.collect::<Vec<_>>().join(" "))
    };
    let mut rows: Vec<String> = (0..Square::RANKS).rev().map(row).collect();
    let (river, files) = match glyphs {
        Glyphs::Letters => ("   ~~~~~~~~~~~~~~~~~~~~~~~~~", "   a  b  c  d  e  f  g  h  i"),
        Glyphs::Chinese => ("     楚 河          漢 界", "  a  b  c  d  e  f  g  h  i"),
    };
    rows.insert(Square::RANKS / 2, river.into());
    rows.push(files.into());
    rows.join("\n")
}
