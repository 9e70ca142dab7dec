//! A review, written into its game as comments, glyphs and variations.

use super::{Mark, Review, Verdict};
use crate::notation::Notation;
use crate::record::{NodeId, Record};

impl Review {
    /// The game as PGN, with everything that it already held.
    pub fn to_pgn(&self, record: &Record, notation: Notation) -> String {
        let mut annotated = record.clone();
        if record.tag("Annotator").is_none_or(str::is_empty) {
            annotated.set_tag("Annotator", "Chuhe");
        }
        let mut parent = NodeId::START;
        for (node, verdict) in record.main_line().zip(&self.verdicts) {
            annotated.add_comment(node, &remark(verdict, notation));
            if let Some(mark) = verdict.mark {
                annotated.add_glyph(node, glyph(mark));
                add_better_line(&mut annotated, parent, verdict);
            }
            parent = node;
        }
        annotated.to_pgn(notation)
    }
}

fn remark(verdict: &Verdict, notation: Notation) -> String {
    let Verdict { position, after, loss, mark, best_line, .. } = verdict;
    let Some((mark, &best)) = mark.zip(best_line.first()) else { return after.to_string() };
    let (name, best) = (mark.name(), notation.write_move(position, best));
    format!("{after}. {name}: loses {:.0}% in winning chances. Better is {best}.", loss * 100.0)
}

fn glyph(mark: Mark) -> u8 {
    match mark {
        Mark::Inaccuracy => 6,
        Mark::Mistake => 2,
        Mark::Blunder => 4,
    }
}

/// The remark names the better move even if the game has that variation already, or no room for it.
fn add_better_line(record: &mut Record, from: NodeId, verdict: &Verdict) {
    let best = verdict.best_line.first().copied();
    if record.children(from).iter().all(|&child| record.move_to(child) != best)
        && let Ok(line) = record.add_line(from, &verdict.best_line)
        && let Some(&last) = line.last()
    {
        record.add_comment(last, &verdict.before.to_string());
    }
}
