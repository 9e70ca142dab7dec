//! A verdict in words, and how those words are told from a person's own in a comment.

use super::standing::WINS_BY_RULE;
use super::{Mark, Verdict};
use crate::board::Color;
use crate::notation::Notation;

/// No remark is longer.
const MAX_BYTES: usize = 400;

/// The score, and then for a faulted move its mark, its flaw and the better move.
pub(super) fn write(verdict: &Verdict, notation: Notation) -> String {
    let Verdict { position, before, after, loss, mark, flaw, best_line, .. } = verdict;
    let Some(&best) = best_line.first().filter(|_| verdict.is_faulted()) else {
        return after.describe();
    };
    let percent = loss * 100.0;
    let sentences = [
        Some(after.describe()),
        mark.map(|mark| format!("{}: loses {percent:.1}% in winning chances", mark.name())),
        flaw.map(|flaw| format!("It {flaw}")),
        Some(format!("Better is {} ({}).", notation.write_move(position, best), before.describe())),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(". ")
}

/// `text` without the remark that it ends in. One that somebody has reworded is theirs, and stays.
pub(super) fn strip_from_end(text: &str) -> &str {
    let text = text.trim_end();
    let starts_word = |&at: &usize| {
        text.is_char_boundary(at) && text[..at].chars().next_back().is_none_or(char::is_whitespace)
    };
    let starts = (text.len().saturating_sub(MAX_BYTES)..text.len()).filter(starts_word);
    starts.into_iter().find(|&at| is_remark(&text[at..])).map_or(text, |at| text[..at].trim_end())
}

/// Whether all of `text` is a remark, however another program has wrapped it.
pub(super) fn is_remark(text: &str) -> bool {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let Some((score, advice)) = text.split_once(". ") else { return is_score(&text) };
    let mut sentences = advice.split(". ").peekable();
    sentences.next_if(|it| {
        let percent = |mark: Mark| it.strip_prefix(mark.name())?.strip_prefix(": loses ");
        let percent = Mark::ALL.into_iter().find_map(percent);
        let percent = percent.and_then(|rest| rest.strip_suffix("% in winning chances"));
        percent.is_some_and(|number| number.parse::<f64>().is_ok())
    });
    sentences.next_if(|it| {
        ["It allows ", "It misses ", "It loses "].iter().any(|start| it.starts_with(start))
    });
    let better = sentences.next().and_then(|it| it.strip_prefix("Better is ")?.strip_suffix('.'));
    let is_better = better.is_some_and(|better| match better.split_once(' ') {
        Some((_, score)) => {
            score.strip_prefix('(').and_then(|it| it.strip_suffix(')')).is_some_and(is_score)
        }
        None => true,
    });
    is_score(score) && is_better && sentences.next().is_none()
}

pub(super) fn is_score(text: &str) -> bool {
    let number = text.strip_prefix(['+', '-']).map(|rest| rest.strip_prefix('M').unwrap_or(rest));
    number.is_some_and(|number| number.parse::<u32>().is_ok())
        || ["0", "1-0", "0-1"].contains(&text)
        || Color::ALL.iter().any(|side| text == format!("{side} {WINS_BY_RULE}"))
}
