//! From the two sides' levels to the entries of a file.

use super::graph::Graph;
use crate::board::{Color, Square, SquareSet};
use crate::endgame::value::{Row, Value};

pub fn entries(
    graph: &Graph,
    mut rows: [Vec<Row>; 2],
    black: Option<&[Vec<Row>; 2]>,
) -> [Vec<Row>; 2] {
    let layout = graph.layout;
    for (side, rows) in Color::ALL.into_iter().zip(&mut rows) {
        graph.update(
            rows,
            #[inline(always)]
            |frame, row| {
                *row = row.map(|level| Value::at(level).0);
                if let Some(black) = black {
                    for (entry, level) in row.iter_mut().zip(black[side.index()][frame]) {
                        *entry = Value(*entry).and(Value::at(level)).0;
                    }
                }
                let mut read = graph.legal(side)[frame];
                if layout.has_twins() {
                    let twin = layout.diagram(frame).0.squares(layout.lead).into_iter().last();
                    read = read.into_iter().filter(|&square| Some(square) > twin).collect();
                }
                fill(row, read);
            },
        );
    }
    rows
}

/// An entry that is never read repeats the one before it, which packs best.
#[inline(always)]
fn fill(row: &mut Row, read: SquareSet) {
    let Some(first) = read.first() else { return row.fill(0) };
    for index in (!read).into_iter().map(Square::index) {
        row[index] = row[if index < first.index() { first.index() } else { index - 1 }];
    }
}
