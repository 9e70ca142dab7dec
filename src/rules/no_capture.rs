//! The count of plies towards a draw for want of a capture.

use crate::board::Undo;

/// The plies without a capture after which a game is drawn, unless it is set otherwise.
pub const DEFAULT_NO_CAPTURE_LIMIT: u32 = 120;

/// A side's later checks do not count, so that checking cannot run the count out.
const COUNTED_CHECKS: u8 = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct NoCaptureCount {
    pub plies: u32,
    checks: [u8; 2],
    /// The latest move was a check that did not count, so the reply does not count either.
    reply_is_free: bool,
}

impl NoCaptureCount {
    /// A FEN holds no counts of checks.
    pub fn starting_at(plies: u32) -> Self {
        Self { plies, ..Self::default() }
    }

    /// The count after the move that gave `undo`.
    #[inline(always)]
    pub fn after(mut self, undo: &Undo, gives_check: bool) -> Self {
        if undo.captured.is_some() {
            return Self::default();
        }
        let mut free_check = false;
        if gives_check {
            let checks = &mut self.checks[undo.piece.color().index()];
            free_check = *checks == COUNTED_CHECKS;
            *checks += u8::from(!free_check);
        }
        self.plies += u32::from(!free_check && !self.reply_is_free);
        self.reply_is_free = free_check;
        self
    }
}
