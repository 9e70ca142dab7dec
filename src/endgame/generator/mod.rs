//! Retrograde analysis, on all the squares of the lead piece at once.
//!
//! A set of squares stands for the positions of one frame that have the lead on them. A move of any
//! other piece is then a few operations on sets, whatever the number of positions that it serves.

mod attacks;
mod campaign;
mod captures;
mod finish;
mod forcing;
mod graph;
mod perpetual;
mod retrograde;

use std::path::Path;

use super::TableError;
use super::layout::Layout;
use super::value::Row;
use crate::board::Color;
use campaign::Campaign;
use captures::Heirs;
use graph::Graph;

/// What the generator holds for a frame beside its rows.
pub(super) const BYTES_A_FRAME: f64 = 200.0;

/// The entries of a table, by the side to move. Those that captures lead to must be in `folder`.
pub(super) fn generate(
    layout: &Layout,
    folder: &Path,
    threads: usize,
    on_pass: &mut dyn FnMut(),
) -> Result<[Vec<Row>; 2], TableError> {
    on_pass();
    let heirs = Heirs::open(layout, folder, threads)?;
    let graph = Graph::new(layout, threads);
    let mut levels = |attacker: Color| {
        let mut campaign = Campaign::new(&graph, &heirs, attacker);
        campaign.find_mates(on_pass);
        campaign.find_perpetuals(on_pass);
        campaign.into_levels()
    };
    // Red's wins and Black's do not depend on each other, and guards alone win nothing.
    let red = levels(Color::Red);
    let black = layout.ending.has_attackers(Color::Black).then(|| levels(Color::Black));
    Ok(finish::entries(&graph, red, black.as_ref()))
}
