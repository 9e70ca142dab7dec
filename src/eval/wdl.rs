//! The WDL model: what a score means in wins, draws and losses.

use super::classical::{OPENING_PHASE, phase};
use crate::board::Position;

/// As `lab chances` fitted them to the network's games against itself at 2,000 nodes a move.
const CAREFUL: WdlModel = WdlModel([[460.0, 114.0], [112.0, 120.0]]);
/// The same at 300 nodes, where a lead is often thrown away, as it is between people.
const HASTY: WdlModel = WdlModel([[459.0, 123.0], [73.0, 292.0]]);

/// The chances of the side to move, in thousandths that add up to 1,000.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chances {
    /// Of winning.
    pub win: u32,
    /// Of a draw.
    pub draw: u32,
    /// Of losing.
    pub loss: u32,
}

impl Chances {
    /// For a search that gives `position` this score, if both sides play on as the engine would.
    ///
    /// ```
    /// use chuhe::eval::Chances;
    ///
    /// let [level, ahead] = [0, 900].map(|score| Chances::of(score, &Default::default()));
    /// assert!(level.win == level.loss && ahead.win > 800);
    /// ```
    pub fn of(score: i32, position: &Position) -> Self {
        Self::by(CAREFUL, score, position)
    }

    /// The same if both sides make mistakes.
    pub(crate) fn in_hasty_play(score: i32, position: &Position) -> Self {
        Self::by(HASTY, score, position)
    }

    fn by(curves: WdlModel, score: i32, position: &Position) -> Self {
        let [win, _, loss] = curves.rates(score.into(), WdlModel::stage(position));
        let [win, loss] = [win, loss].map(|rate| (1000.0 * rate).round() as u32);
        Self { win, draw: 1000 - win - loss, loss }
    }
}

/// The logistic curve of the chance to win, in a bare ending and in the opening. Each is its centre,
/// the score that wins half of the games, and its spread, the further score that makes the odds e to 1.
#[derive(Clone, Copy, Debug)]
pub struct WdlModel(pub [[f64; 2]; 2]);

impl WdlModel {
    /// From 0 with no strong piece to 1 with all of them.
    pub fn stage(position: &Position) -> f64 {
        f64::from(phase(position)) / f64::from(OPENING_PHASE)
    }

    /// The shares of wins, draws and losses.
    pub fn rates(self, score: f64, stage: f64) -> [f64; 3] {
        let [ending, opening] = self.0;
        let [centre, spread] = [0, 1].map(|it| ending[it] + stage * (opening[it] - ending[it]));
        let [win, loss] = [score, -score].map(|it| 1.0 / (1.0 + ((centre - it) / spread).exp()));
        [win, 1.0 - win - loss, loss]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_higher_score_never_has_worse_chances() {
        for position in [Position::default(), "4k4/9/9/9/4P4/9/9/9/9/3K5 w".parse().unwrap()] {
            let scores = [i32::MIN].into_iter().chain(-3000..3000).chain([i32::MAX]);
            let all: Vec<Chances> = scores.map(|score| Chances::of(score, &position)).collect();
            assert!(all.is_sorted_by(|a, b| a.win <= b.win && a.loss >= b.loss));
            assert_eq!((all[0].loss, all[all.len() - 1].win), (1000, 1000));
        }
    }
}
