//! What the iterations of one or more searches say about one play.

use super::Prospect;
use crate::search::{Line, Score};

/// A score that moves further than this between iterations has seen something, and is not wavering.
const WAVERING: i32 = 100;
/// A new depth moves the mean by one part in this many. A longer memory lags behind deeper searches.
const MEMORY: i32 = 4;

/// The deepest line so far. Its score is a running mean, since scores waver from depth to depth.
#[derive(Default)]
pub(super) struct Estimate {
    pub prospect: Option<Prospect>,
    depth: u32,
    /// The mean before this depth, so that a depth that is heard twice counts once.
    earlier: Option<i32>,
}

impl Estimate {
    pub fn hear(&mut self, depth: u32, line: &Line) {
        if depth < self.depth {
            return;
        } else if depth > self.depth {
            self.earlier = self.prospect.as_ref().and_then(|it| it.score.advantage());
        }
        let score = match self.earlier.zip(line.score.advantage()) {
            // A score of 0 is most often a draw by the rules, which is no estimate.
            Some((old, new)) if new != 0 && (new - old).abs() <= WAVERING => {
                Score::Cp(old + (new - old) / MEMORY)
            }
            _ => line.score,
        };
        (self.prospect, self.depth) = (Some(Prospect::new(score, line.pv.clone())), depth);
    }
}

#[cfg(test)]
mod tests {
    use super::Score::{Cp, Mate};
    use super::*;
    use crate::search::Bound;

    #[test]
    fn an_estimate_evens_out_wavering_but_not_news() {
        let mut estimate = Estimate::default();
        for (depth, heard, held) in [
            (1, Cp(40), Cp(40)),
            (2, Cp(120), Cp(60)),
            (2, Cp(120), Cp(60)),
            (3, Cp(100), Cp(70)),
            (3, Cp(20), Cp(50)),
            (2, Cp(900), Cp(50)),
            (4, Cp(0), Cp(0)),
            (5, Cp(-101), Cp(-101)),
            (6, Mate(-4), Mate(-4)),
            (7, Cp(-60), Cp(-60)),
        ] {
            estimate.hear(depth, &Line { score: heard, bound: Bound::Exact, pv: vec![] });
            assert_eq!(estimate.prospect.as_ref().unwrap().score, held);
        }
    }
}
