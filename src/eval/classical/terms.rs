//! The names and shapes of Eval's weights, and the pairs of numbers that they are.

use std::ops::{Add, Mul};

/// A worth with all strong pieces on the board and with none, in one word so both add at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Phased(i32);

impl Phased {
    /// The pair of these two.
    #[inline(always)]
    pub const fn new([opening, ending]: [i16; 2]) -> Self {
        Self(((ending as i32) << 16) + opening as i32)
    }

    /// The worth in the opening and in the ending.
    #[inline(always)]
    pub const fn parts(self) -> [i32; 2] {
        [self.0 as i16 as i32, (self.0 + 0x8000) >> 16]
    }
}

impl Add for Phased {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Mul<i32> for Phased {
    type Output = Self;

    #[inline(always)]
    fn mul(self, count: i32) -> Self {
        Self(self.0 * count)
    }
}

/// A table of weights inside the one list that holds them all.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    /// Its name in this file.
    #[cfg(feature = "lab")]
    pub name: &'static str,
    /// Its first place in the list.
    pub start: usize,
    /// Its number of rows.
    pub rows: usize,
    /// The length of each.
    pub columns: usize,
}

impl Term {
    /// The place of one weight in the list.
    #[inline(always)]
    pub const fn at(self, row: usize, column: usize) -> usize {
        debug_assert!(row < self.rows && column < self.columns);
        self.start + row * self.columns + column
    }

    const fn end(self) -> usize {
        self.start + self.rows * self.columns
    }
}

macro_rules! terms {
    ($($(#[$doc:meta])* $name:ident: $rows:expr, $columns:expr;)*) => {
        /// Every term, in the order of the list.
        #[cfg(feature = "lab")]
        pub const TERMS: &[Term] = &[$($name),*];
        terms!(@from 0; $($(#[$doc])* $name: $rows, $columns;)*);
    };
    (@from $start:expr; $(#[$doc:meta])* $name:ident: $rows:expr, $columns:expr; $($rest:tt)*) => {
        $(#[$doc])*
        pub const $name: Term = Term { #[cfg(feature = "lab")] name: stringify!($name), start: $start, rows: $rows, columns: $columns };
        terms!(@from $name.end(); $($rest)*);
    };
    (@from $start:expr;) => {
        /// The length of the list.
        pub const WEIGHT_COUNT: usize = $start;
    };
}

terms! {
    /// By kind.
    MATERIAL: 1, 7;
    /// By kind and rank from the owner's side, then by file from the nearer edge.
    PLACEMENT: 7 * 10, 5;
    /// For having the move.
    TEMPO: 1, 1;
    /// By the squares that it can go to.
    HORSE_MOBILITY: 1, 9;
    /// By the enemy's advisors, for each square of its palace that a horse attacks.
    HORSE_ON_PALACE: 1, 3;
    /// Along its rank, then its file, by the empty squares in reach.
    CHARIOT_ROOM: 2, 10;
    /// A chariot, then a cannon, on the enemy general's rank, then on its file, by the pieces
    /// between. A cannon with none is the hollow cannon (空头炮).
    LINED_UP: 4, 4;
    /// By the enemy's advisors, then by the attackers across the river, a chariot counting twice.
    INVASION: 3, 8;
    /// Horse, chariot, cannon or soldier, by the enemy's advisors times three plus its elephants.
    AGAINST_GUARDS: 4, 9;
    /// A cannon, by its own side's advisors, which are its screens in the ending.
    CANNON_SCREENS: 1, 3;
}
