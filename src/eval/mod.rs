//! What a position is worth without searching it: by material plus position, or by a [`Network`].
//!
//! ```
//! use chuhe::eval::{Evaluator, evaluate_classical};
//!
//! let a_chariot_down = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/1NBAKABNR w".parse()?;
//! assert!(Evaluator::default().evaluate(&a_chariot_down) < -500);
//! assert!(evaluate_classical(&a_chariot_down) < -500);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cache;
mod chances;
mod classical;
mod evaluator;
mod follower;
mod network;
mod reach;

pub(crate) use cache::Cache;
pub use chances::Chances;
#[cfg(feature = "lab")]
#[doc(hidden)]
pub use chances::Curves;
pub use classical::evaluate as evaluate_classical;
#[cfg(feature = "lab")]
#[doc(hidden)]
pub use classical::tuning;
pub use evaluator::Evaluator;
pub(crate) use follower::Follower;
#[cfg(feature = "lab")]
#[doc(hidden)]
pub use network::training;
pub use network::{Network, NetworkError};
pub(crate) use reach::Reach;

use crate::board::Position;

/// The classical Eval, under a name that does not say so.
#[deprecated = "use `evaluate_classical`, or `Evaluator::default()` for the stronger network"]
pub fn evaluate(position: &Position) -> i32 {
    evaluate_classical(position)
}
