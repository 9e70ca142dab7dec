//! A review in its game, as comments, glyphs and variations: written, read back and taken out.

use super::stamp::Stamp;
use super::{Finding, Mark, Review, remark};
use crate::board::Move;
use crate::notation::Notation;
use crate::record::{NodeId, Record};

const ANNOTATOR: &str = "Chuhe";

impl Review {
    /// The game as PGN with this review in place of any earlier one, and all else that it held.
    pub fn to_pgn(&self, record: &Record, notation: Notation) -> String {
        self.annotate(record, notation).to_pgn(notation)
    }

    /// The game with this review in place of any earlier one. Remarks name moves in `notation`.
    ///
    /// ```
    /// use chuhe::engine::Engine;
    /// use chuhe::notation::Notation;
    /// use chuhe::record::Reader;
    /// use chuhe::review::{Review, without_review};
    /// use chuhe::search::Limits;
    ///
    /// let record = Reader::new(&b"1. h2e2 {the usual} h9g7 *"[..]).next().unwrap()?;
    /// let review = Review::of(&record.to_game(), &mut Engine::default(), Limits::depth(4));
    /// let annotated = review.annotate(&record, Notation::Wxf);
    /// assert_eq!(Review::saved_in(&annotated).unwrap().verdicts.len(), 2);
    /// assert_eq!(without_review(&annotated).to_pgn(Notation::Wxf), record.to_pgn(Notation::Wxf));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn annotate(&self, record: &Record, notation: Notation) -> Record {
        let mut record = record.clone();
        if !remove_stamped(&mut record) {
            remove_unstamped(&mut record);
        }
        if record.tag("Annotator").is_none_or(str::is_empty) {
            record.set_tag("Annotator", ANNOTATOR);
        }
        let main_line: Vec<_> = record.main_line().collect();
        let mut parent = NodeId::START;
        for (node, verdict) in main_line.into_iter().zip(&self.verdicts) {
            let mut stamp = Stamp::of(verdict);
            stamp.glyph =
                verdict.mark.map(Mark::glyph).filter(|it| !record.glyphs(node).contains(it));
            // Only the first glyph is written as a mark beside the move.
            record.set_glyphs(node, [stamp.glyph.as_slice(), record.glyphs(node)].concat());
            if verdict.is_faulted() {
                stamp.kept = add_line(&mut record, parent, &verdict.best_line);
            }
            record.add_comment(node, &format!("{} {stamp}", remark::write(verdict, notation)));
            parent = node;
        }
        record
    }

    /// The review that [`Review::annotate`] wrote into a game, as far as the main line still has it.
    pub fn saved_in(record: &Record) -> Option<Self> {
        let stamp = |node| {
            let (_, stamp, _) = Stamp::find(record.comment(node))?;
            (stamp.played.line.first().copied() == record.move_to(node)).then_some(stamp)
        };
        let stamps: Vec<_> = record.main_line().map_while(stamp).collect();
        let end = Finding::new(stamps.last()?.played.after(), None);
        Some(Self::new(&record.to_game(), stamps.iter().map(Stamp::finding).chain([end]).collect()))
    }
}

/// The game without what [`Review::annotate`] added. Whatever a person has since added or reworded
/// stays, with the moves that lead to it.
pub fn without_review(record: &Record) -> Record {
    let mut record = record.clone();
    if remove_stamped(&mut record) && record.tag("Annotator") == Some(ANNOTATOR) {
        record.remove_tag("Annotator");
    }
    record
}

/// Tells whether there was any stamp.
fn remove_stamped(record: &mut Record) -> bool {
    let (mut waiting, mut was_stamped) = (vec![NodeId::START], false);
    while let Some(node) = waiting.pop() {
        waiting.extend(record.children(node));
        let comment = record.comment(node).to_owned();
        let Some((before, stamp, after)) = Stamp::find(&comment) else { continue };
        was_stamped = true;
        record.set_comment(node, remark::strip_from_end(before));
        record.add_comment(node, after);
        remove_glyph(record, node, stamp.glyph);
        if let (Some(parent), Some(best), Some(kept)) =
            (record.parent(node), stamp.best, stamp.kept)
        {
            remove_line(record, parent, &best.line, kept);
        }
    }
    was_stamped
}

/// Version 0.1 wrote no stamps: a remark on a line of its own after every move, and for each mark a
/// glyph and a variation that ends in a score.
fn remove_unstamped(record: &mut Record) {
    let remarks = |node| record.comment(node).lines().filter(|line| remark::is_remark(line));
    let reviewed: Vec<_> =
        record.main_line().take_while(|&node| remarks(node).count() > 0).collect();
    // Scores alone may be those of the engines that played the game.
    let has_advice = reviewed.iter().any(|&node| remarks(node).any(|it| !remark::is_score(it)));
    if !has_advice && record.tag("Annotator") != Some(ANNOTATOR) {
        return;
    }
    let mut parent = NodeId::START;
    for node in reviewed {
        let comment = record.comment(node).to_owned();
        let mut theirs: Vec<_> = comment.lines().collect();
        // Of several bare scores, only the last is sure to be a review's.
        let last = theirs.iter().rposition(|it| remark::is_remark(it));
        let mut ours = Vec::from_iter(last.map(|last| theirs.remove(last)));
        ours.extend(theirs.extract_if(.., |it| remark::is_remark(it) && !remark::is_score(it)));
        record.set_comment(node, &theirs.join("\n"));
        for mark in Mark::ALL.into_iter().filter(|it| ours.concat().contains(it.name())) {
            remove_glyph(record, node, Some(mark.glyph()));
        }
        if ours.iter().any(|it| !remark::is_score(it)) {
            remove_scored_lines(record, parent);
        }
        parent = node;
    }
}

fn remove_scored_lines(record: &mut Record, from: NodeId) {
    let variations = record.children(from)[1..].to_vec();
    for first in variations {
        let next = |&node: &NodeId| record.children(node).first().copied();
        let nodes: Vec<_> = std::iter::successors(Some(first), next).collect();
        if let Some(&last) = nodes.last().filter(|&&last| remark::is_score(record.comment(last))) {
            record.set_comment(last, "");
            remove_untouched(record, &nodes);
        }
    }
}

fn remove_glyph(record: &mut Record, node: NodeId, glyph: Option<u8>) {
    let others = record.glyphs(node).iter().copied().filter(|&it| Some(it) != glyph);
    record.set_glyphs(node, others.collect());
}

/// The nodes of as much of `line` as the record has after `from`.
fn follow(record: &Record, from: NodeId, line: &[Move]) -> Vec<NodeId> {
    let step = |node: &mut NodeId, &mv: &Move| {
        *node = *record.children(*node).iter().find(|&&child| record.move_to(child) == Some(mv))?;
        Some(*node)
    };
    line.iter().scan(from, step).collect()
}

/// Adds what the record lacks of `line`, and if that is anything, tells how many moves it had.
fn add_line(record: &mut Record, from: NodeId, line: &[Move]) -> Option<usize> {
    let known = follow(record, from, line);
    let added =
        record.add_line(known.last().copied().unwrap_or(from), &line[known.len()..]).ok()?;
    (!added.is_empty()).then_some(known.len())
}

fn remove_line(record: &mut Record, from: NodeId, line: &[Move], kept: usize) {
    let nodes = follow(record, from, line);
    // A variation that has been promoted is somebody's choice.
    if nodes.first() != record.children(from).first() {
        remove_untouched(record, nodes.get(kept..).unwrap_or_default());
    }
}

/// Cuts a line back to the last of its moves that has a note or another continuation.
fn remove_untouched(record: &mut Record, line: &[NodeId]) {
    for &node in line.iter().rev() {
        let has_notes = !(record.comment(node).is_empty() && record.lead_in(node).is_empty());
        if has_notes || !record.glyphs(node).is_empty() || !record.children(node).is_empty() {
            return;
        }
        record.cut(node);
    }
}
