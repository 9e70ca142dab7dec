//! A review as a table for the terminal.

use crate::board::{Color, Position};
use crate::notation::Notation;
use crate::record::Record;
use crate::review::{Review, Summary, Verdict, title};

/// Room for a Chinese move and its mark.
const MOVE_COLUMNS: usize = 11;

/// The heading, a row for each move and a summary of each side. It ends in a line break.
pub fn table(record: &Record, review: &Review, notation: Notation) -> String {
    let mut rows = vec![title(record)];
    if *record.start() != Position::default() {
        rows.push(record.start().to_string());
    }
    rows.push(format!("\n{:7} {:MOVE_COLUMNS$} for Red    loss", "", "move"));
    rows.extend(review.verdicts.iter().map(|verdict| row(verdict, notation)));
    rows.push("\n       moves  best  inaccuracies  mistakes  blunders  mean loss".into());
    rows.extend(Color::ALL.map(|side| summary(side, &review.summary(side))));
    rows.join("\n") + "\n"
}

fn row(verdict: &Verdict, notation: Notation) -> String {
    let Verdict { position, mv, before, after, best_line, loss, mark } = verdict;
    let dots = if verdict.side() == Color::Red { "." } else { "..." };
    let text = notation.write_move(position, *mv) + mark.map_or("", |mark| mark.symbol());
    // Every character of a move is either ASCII or two columns wide.
    let width = MOVE_COLUMNS.saturating_sub(text.chars().filter(|c| !c.is_ascii()).count());
    let loss = if *loss > 0.0 { format!("{:.1}%", loss * 100.0) } else { String::new() };
    let advice = mark.map_or(String::new(), |mark| {
        let line = notation.write_line(position, best_line);
        format!("{}. Better: {line} ({before})", mark.name())
    });
    let number = position.move_number();
    format!("{number:>4}{dots:3} {text:width$} {after:>7} {loss:>7}  {advice}").trim_end().into()
}

fn summary(side: Color, summary: &Summary) -> String {
    let Summary { moves, best_moves, inaccuracies, mistakes, blunders, mean_loss } = summary;
    let (side, percent) = (side.to_string(), mean_loss * 100.0);
    format!(
        "{side:5} {moves:>6} {best_moves:>5} {inaccuracies:>13} {mistakes:>9} {blunders:>9} {percent:>9.1}%"
    )
}
