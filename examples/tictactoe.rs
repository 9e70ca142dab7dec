//! Tic-tac-toe against the textbook search, the same code that plays xiangqi.
//!
//! `cargo run --example tictactoe` lets you begin; add `-- second` to move second.

use std::io::{self, BufRead, Write};

use chuhe::search::textbook::{Method, Playable, WIN, choose};
use rand::Rng;

const ROWS: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

/// Nine cells, row by row. `X` begins.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid([Option<char>; 9]);

impl Grid {
    fn has_three_in_a_row(&self) -> bool {
        let cells = ROWS.map(|row| row.map(|cell| self.0[cell]));
        cells.iter().any(|&[a, b, c]| a.is_some() && a == b && b == c)
    }

    fn draw(&self, out: &mut impl Write) -> io::Result<()> {
        for first in [0, 3, 6] {
            let [a, b, c] = [first, first + 1, first + 2]
                .map(|cell| self.0[cell].unwrap_or(char::from(b'1' + cell as u8)));
            writeln!(out, " {a} {b} {c}")?;
        }
        Ok(())
    }
}

impl Playable for Grid {
    type Move = usize;
    type Moves = Vec<usize>;

    fn legal_moves(&self) -> Vec<usize> {
        let is_on = !self.has_three_in_a_row();
        (0..9).filter(|&cell| is_on && self.0[cell].is_none()).collect()
    }

    fn make(&mut self, cell: usize) {
        self.0[cell] = Some(['X', 'O'][self.0.iter().flatten().count() % 2]);
    }

    fn unmake(&mut self, cell: usize) {
        self.0[cell] = None;
    }

    fn result(&self) -> Option<i32> {
        // Only the side that has just moved can have made a row.
        if self.has_three_in_a_row() {
            Some(-WIN)
        } else {
            self.0.iter().all(Option::is_some).then_some(0)
        }
    }

    /// The search sees to the end of so small a game, and never has to guess.
    fn evaluate(&self) -> i32 {
        0
    }
}

/// Plays one game against the person who types `input`.
///
/// # Errors
/// If the input or the output fails.
pub fn play(
    mut persons_turn: bool,
    input: impl BufRead,
    out: &mut impl Write,
    rng: &mut impl Rng,
) -> io::Result<()> {
    let (mut grid, mut lines) = (Grid::default(), input.split(b'\n'));
    while grid.result().is_none() {
        if persons_turn {
            grid.draw(out)?;
            writeln!(out, "Your move?")?;
            let Some(line) = lines.next().transpose()? else { return Ok(()) };
            let number = String::from_utf8_lossy(&line).trim().parse();
            let Some(cell) = grid.legal_moves().into_iter().find(|cell| number == Ok(cell + 1))
            else {
                writeln!(out, "Type the number of a free cell.")?;
                continue;
            };
            grid.make(cell);
        } else if let Some(choice) = choose(&mut grid, Method::AlphaBeta, 9, rng) {
            writeln!(out, "I take {}.", choice.best_move + 1)?;
            grid.make(choice.best_move);
        }
        persons_turn = !persons_turn;
    }
    grid.draw(out)?;
    match grid.result() {
        Some(0) => writeln!(out, "A draw."),
        _ if persons_turn => writeln!(out, "I win."),
        _ => writeln!(out, "You win."),
    }
}

fn main() -> io::Result<()> {
    let person_begins = std::env::args_os().nth(1).is_none_or(|word| word != "second");
    play(person_begins, io::stdin().lock(), &mut io::stdout(), &mut rand::rng())
}
