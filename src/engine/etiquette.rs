//! Draws and resignation, which the engine brings up only when asked or allowed to.

use super::Settings;
use crate::search::{Report, Score};

/// A score no further than this from 0 is level.
const LEVEL: i32 = 10;
/// The plies without a capture after which a level game looks dead.
const DEAD_PLIES: u32 = 40;
/// About two chariots down.
const HOPELESS: i32 = -1800;
/// A shallower search is too easily wrong to give up on.
const TRUSTED_DEPTH: u32 = 6;

/// What the engine says along with its move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    /// Accepts the opponent's offer, or else makes one.
    Draw,
    Resign,
}

impl Gesture {
    pub(super) fn of(
        report: &Report,
        draw_offered: bool,
        no_capture_plies: u32,
        settings: &Settings,
    ) -> Option<Self> {
        let (worth, trusted) = match report.lines.first()?.score {
            Score::Cp(worth) => (worth, report.depth >= TRUSTED_DEPTH),
            Score::Mate(1..) => return None,
            Score::Mate(_) => (HOPELESS, true),
        };
        let dead = worth.abs() <= LEVEL && no_capture_plies >= DEAD_PLIES;
        if draw_offered && worth <= LEVEL || settings.offers_draws && dead {
            Some(Self::Draw)
        } else {
            (settings.resigns && trusted && worth <= HOPELESS).then_some(Self::Resign)
        }
    }
}
