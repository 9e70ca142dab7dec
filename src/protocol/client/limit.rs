//! How long another engine may think.

use crate::search::Clock;

/// What ends an engine's search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// Red's clock and Black's.
    Clocks([Clock; 2]),
    /// A number of nodes.
    Nodes(u64),
    /// A number of plies.
    Depth(u32),
}
