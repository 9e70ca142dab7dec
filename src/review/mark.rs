//! How bad a move is.

/// How bad a move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mark {
    /// It loses 5% or more in winning chances.
    Inaccuracy,
    /// It loses 10% or more.
    Mistake,
    /// It loses 20% or more.
    Blunder,
}

impl Mark {
    pub(super) const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    pub(super) fn least_loss(self) -> f64 {
        [0.05, 0.10, 0.20][self as usize]
    }

    pub(super) fn for_loss(loss: f64) -> Option<Self> {
        Self::ALL.into_iter().rfind(|mark| rounded(loss) >= mark.least_loss())
    }

    /// Its English name, with a capital.
    pub fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }

    /// `?!`, `?` or `??`.
    pub fn symbol(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    /// Its annotation glyph in PGN.
    pub(super) fn glyph(self) -> u8 {
        [6, 2, 4][self as usize]
    }
}

/// To a tenth of a percent, as a loss is shown, so that what is shown agrees with the mark.
pub(super) fn rounded(loss: f64) -> f64 {
    (loss * 1000.0).round() / 1000.0
}
