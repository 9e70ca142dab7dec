//! The choice between the two ways to judge a position.

use super::classical;
use super::network::{Accumulators, Network};
use crate::board::Position;

/// A way to judge positions. The default is the built-in network.
///
/// ```
/// use chuhe::eval::Evaluator;
///
/// let a_chariot_up = "1nbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w".parse()?;
/// assert!(Evaluator::default().evaluate(&a_chariot_up) > 500);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Evaluator {
    /// Material plus position: [`evaluate_classical`](crate::eval::evaluate_classical).
    Classical,
    /// A neural network, which is far stronger.
    Network(Network),
}

impl Default for Evaluator {
    fn default() -> Self {
        Self::Network(Network::built_in())
    }
}

impl Evaluator {
    /// The worth of `position` to the side to move, a horse being about 400.
    pub fn evaluate(&self, position: &Position) -> i32 {
        match self {
            Self::Classical => classical::evaluate(position),
            Self::Network(network) => Accumulators::new(network).value(0, position),
        }
    }
}
