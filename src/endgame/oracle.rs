//! The tables, as the search asks them.

use super::{Tables, Verdict};
use crate::rules::Game;
use crate::search::{Oracle, RULE_WIN, Score};

impl Verdict {
    /// The score that a search would give, if it is decided.
    pub(crate) fn score(self) -> Option<Score> {
        match self {
            Self::Mate(moves) => Some(Score::Mate(moves)),
            Self::RuleWin => Some(Score::Cp(RULE_WIN - 1)),
            Self::RuleLoss => Some(Score::Cp(1 - RULE_WIN)),
            Self::Draw => Some(Score::Cp(0)),
            Self::Unsolved => None,
        }
    }
}

impl Oracle for Tables {
    fn most_pieces(&self) -> u32 {
        self.most_pieces()
    }

    fn score(&self, game: &Game) -> Option<Score> {
        let verdict = self.probe(game.position()).ok()?.under(game.rules(), game.position());
        // A longer mate stands only if a capture comes in time, which is for the search to see.
        let is_in_time = |moves: i32| 2 * moves.unsigned_abs() <= game.no_capture_limit();
        verdict.score().filter(|_| verdict.mate().is_none_or(is_in_time))
    }
}
