//! What a review stores about one move, as a command in its comment:
//! `[%chuhe 1 played=-676,h0h7,h9h7 best=22,b0c2,b9c7 glyph=4 kept=0]`.

use std::fmt;

use super::{Finding, Prospect, Verdict};
use crate::search::Score;

/// With the version of the format. A stamp of another version is left as a comment.
const OPENING: [&str; 2] = ["[%chuhe", "1"];

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Stamp {
    pub played: Prospect,
    /// None if it is the played move.
    pub best: Option<Prospect>,
    /// The glyph that the review added.
    pub glyph: Option<u8>,
    /// If the review added to the best line as a variation, how many of its moves were there before.
    pub kept: Option<usize>,
}

impl Stamp {
    /// Only a faulted move has its lines stored, since other programs show all this as text.
    pub fn of(verdict: &Verdict) -> Self {
        let plies = if verdict.is_faulted() { usize::MAX } else { 1 };
        let cut = |score, line: &[_]| Prospect::new(score, line[..plies.min(line.len())].to_vec());
        let played =
            cut(verdict.after.for_last_mover(), &[&[verdict.mv], &verdict.reply[..]].concat());
        let best = (!verdict.is_best()).then(|| cut(verdict.before.score, &verdict.best_line));
        Self { played, best, glyph: None, kept: None }
    }

    pub fn finding(&self) -> Finding {
        Finding::new(self.best.as_ref().unwrap_or(&self.played).clone(), Some(self.played.clone()))
    }

    /// The last stamp in a comment, between the texts before and after it.
    pub fn find(comment: &str) -> Option<(&str, Self, &str)> {
        let start = comment.rfind(OPENING[0])?;
        let (command, after) = comment[start..].split_once(']')?;
        let mut words = command.split_whitespace();
        if !words.by_ref().take(OPENING.len()).eq(OPENING) {
            return None;
        }
        let played = read_prospect(words.next()?.strip_prefix("played=")?)?;
        let mut stamp = Self { played, best: None, glyph: None, kept: None };
        for word in words {
            match word.split_once('=')? {
                ("best", value) => stamp.best = Some(read_prospect(value)?),
                ("glyph", value) => stamp.glyph = Some(value.parse().ok()?),
                ("kept", value) => stamp.kept = Some(value.parse().ok()?),
                _ => return None,
            }
        }
        Some((&comment[..start], stamp, after))
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields = [
            Some(OPENING.join(" ")),
            Some(format!("played={}", write_prospect(&self.played))),
            self.best.as_ref().map(|best| format!("best={}", write_prospect(best))),
            self.glyph.map(|glyph| format!("glyph={glyph}")),
            self.kept.map(|kept| format!("kept={kept}")),
        ];
        write!(f, "{}]", fields.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

fn write_prospect(prospect: &Prospect) -> String {
    let score = match prospect.score {
        Score::Cp(value) => value.to_string(),
        Score::Mate(moves) => format!("#{moves}"),
    };
    prospect.line.iter().fold(score, |text, mv| format!("{text},{mv}"))
}

fn read_prospect(text: &str) -> Option<Prospect> {
    let mut fields = text.split(',');
    let score = fields.next()?;
    let score = match score.strip_prefix('#') {
        Some(moves) => Score::Mate(moves.parse().ok()?),
        None => Score::Cp(score.parse().ok()?),
    };
    Some(Prospect::new(score, fields.map(|mv| mv.parse().ok()).collect::<Option<_>>()?))
}
