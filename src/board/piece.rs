//! The two sides and their seven kinds of piece.

use std::fmt;
use std::ops::Not;

/// A side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// Moves first, from ranks 0-4.
    Red,
    /// Starts on ranks 5-9.
    Black,
}

impl Color {
    /// Both sides, in the order of [`Color::index`].
    pub const ALL: [Self; 2] = [Self::Red, Self::Black];

    /// 0 for Red, 1 for Black.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::Red => Self::Black,
            Self::Black => Self::Red,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["Red", "Black"][self.index()])
    }
}

/// What a piece is, whichever side owns it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// 帅, 将: one step inside the palace.
    General,
    /// 仕, 士: one diagonal step inside the palace.
    Advisor,
    /// 相, 象: two diagonal steps over an empty eye, on its own side of the river.
    Elephant,
    /// 马: one straight step over an empty leg, then one diagonally outward.
    Horse,
    /// 车: slides along ranks and files.
    Chariot,
    /// 炮: slides, and captures over exactly one screen.
    Cannon,
    /// 兵, 卒: one step forward, or sideways once across the river.
    Soldier,
}

impl Kind {
    /// Every kind, in the order of [`Kind::index`].
    pub const ALL: [Self; 7] = [
        Self::General,
        Self::Advisor,
        Self::Elephant,
        Self::Horse,
        Self::Chariot,
        Self::Cannon,
        Self::Soldier,
    ];

    /// The place in [`Kind::ALL`].
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The upper-case FEN letter.
    pub const fn letter(self) -> char {
        b"KABNRCP"[self.index()] as char
    }

    /// Reads a FEN letter of either case, with `H` and `E` as other names for `N` and `B`.
    pub fn from_letter(letter: char) -> Option<Self> {
        match letter.to_ascii_uppercase() {
            'H' => Some(Self::Horse),
            'E' => Some(Self::Elephant),
            upper => Self::ALL.into_iter().find(|kind| kind.letter() == upper),
        }
    }

    /// How many of these a side starts with.
    pub const fn per_side(self) -> u32 {
        match self {
            Self::General => 1,
            Self::Soldier => 5,
            _ => 2,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = ["general", "advisor", "elephant", "horse", "chariot", "cannon", "soldier"];
        f.pad(names[self.index()])
    }
}

/// A piece of one side. An enum, so that `Option<Piece>` is a byte and indexing needs no check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Piece {
    RedGeneral,
    BlackGeneral,
    RedAdvisor,
    BlackAdvisor,
    RedElephant,
    BlackElephant,
    RedHorse,
    BlackHorse,
    RedChariot,
    BlackChariot,
    RedCannon,
    BlackCannon,
    RedSoldier,
    BlackSoldier,
}

impl Piece {
    /// The number of different pieces.
    pub const COUNT: usize = 14;

    /// Every piece, in the order of [`Piece::index`].
    pub const ALL: [Self; Self::COUNT] = [
        Self::RedGeneral,
        Self::BlackGeneral,
        Self::RedAdvisor,
        Self::BlackAdvisor,
        Self::RedElephant,
        Self::BlackElephant,
        Self::RedHorse,
        Self::BlackHorse,
        Self::RedChariot,
        Self::BlackChariot,
        Self::RedCannon,
        Self::BlackCannon,
        Self::RedSoldier,
        Self::BlackSoldier,
    ];

    /// The piece of this side and kind.
    #[inline(always)]
    pub const fn new(color: Color, kind: Kind) -> Self {
        Self::ALL[kind.index() * 2 + color.index()]
    }

    /// The place in [`Piece::ALL`].
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The side that owns it.
    #[inline(always)]
    pub const fn color(self) -> Color {
        if self.index() & 1 == 0 { Color::Red } else { Color::Black }
    }

    /// What it is.
    #[inline(always)]
    pub const fn kind(self) -> Kind {
        Kind::ALL[self.index() / 2]
    }

    /// The FEN letter: upper case for Red.
    pub const fn letter(self) -> char {
        match self.color() {
            Color::Red => self.kind().letter(),
            Color::Black => self.kind().letter().to_ascii_lowercase(),
        }
    }

    /// Reads a FEN letter, as [`Kind::from_letter`] does.
    pub fn from_letter(letter: char) -> Option<Self> {
        let color = if letter.is_ascii_uppercase() { Color::Red } else { Color::Black };
        Some(Self::new(color, Kind::from_letter(letter)?))
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.color(), self.kind())
    }
}
