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
    let Verdict { position, mv, after, loss, mark, .. } = verdict;
    let dots = if verdict.side() == Color::Red { "." } else { "..." };
    let text = notation.write_move(position, *mv) + mark.map_or("", |mark| mark.symbol());
    // Every character of a move is either ASCII or two columns wide.
    let width = MOVE_COLUMNS.saturating_sub(text.chars().filter(|c| !c.is_ascii()).count());
    let loss = if *loss > 0.0 { format!("{:.1}%", loss * 100.0) } else { String::new() };
    let score = match after.rule_winner() {
        Some(Color::Red) => "+rule".into(),
        Some(Color::Black) => "-rule".into(),
        None => after.to_string(),
    };
    let (number, note) = (position.move_number(), note(verdict, notation));
    format!("{number:>4}{dots:3} {text:width$} {score:>7} {loss:>7}  {note}").trim_end().into()
}

fn note(verdict: &Verdict, notation: Notation) -> String {
    let Verdict { position, before, after, best_line, mark, flaw, .. } = verdict;
    let fault = match (mark, flaw) {
        (Some(mark), Some(flaw)) => format!("{}: {flaw}", mark.name()),
        (Some(mark), None) => mark.name().to_owned(),
        (None, Some(flaw)) => format!("It {flaw}"),
        (None, None) => return after.rule_winner().map(|_| after.describe()).unwrap_or_default(),
    };
    format!("{fault}. Better: {} ({})", notation.write_line(position, best_line), before.describe())
}

fn summary(side: Color, summary: &Summary) -> String {
    let Summary { moves, best_moves, inaccuracies, mistakes, blunders, mean_loss } = summary;
    let (side, percent) = (side.to_string(), mean_loss * 100.0);
    format!(
        "{side:5} {moves:>6} {best_moves:>5} {inaccuracies:>13} {mistakes:>9} {blunders:>9} {percent:>9.1}%"
    )
}
