//! The position: a 9x10 mailbox with bitboards and a Zobrist key, and making and unmaking moves on it.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::hint::select_unpredictable;

use super::geometry::{
    ByKind, approaches, cross, horse_ring, origins, path, soldier_origins, table,
};
use super::{Color, Kind, Move, Piece, Square, SquareSet};

/// A legal arrangement of pieces and the side to move.
///
/// The bitboards, the piece list, the occupancy of each line and the key are updated along with the mailbox.
///
/// ```
/// use chuhe::board::Position;
///
/// let mut position = Position::default();
/// let undo = position.play("h2e2".parse()?)?;
/// assert_eq!(
///     position.to_string(),
///     "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C4/9/RNBAKABNR b - - 1 1"
/// );
/// position.unmake(undo);
/// assert_eq!(position, Position::default());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Position {
    mailbox: Mailbox,
    /// The same again, file by file.
    transposed: Mailbox,
    list: PieceList,
    /// By colour and kind.
    by_piece: [ByKind; 2],
    by_color: [SquareSet; 2],
    occupied: SquareSet,
    lines: LineOccupancy,
    generals: [Square; 2],
    key: u64,
    side: Color,
    quiet_plies: u32,
    /// Counted from Red's first move, so always odd when Black is to move.
    ply: u32,
}

/// The board, padded so that a whole vector can be read from the start of any line.
type Mailbox = [Option<Piece>; Square::COUNT + 8];

/// The place of each square in a mailbox that runs file by file.
static TRANSPOSED: [Square; Square::COUNT] = table!(|index| {
    Square::at(index % Square::FILES * Square::RANKS + index / Square::FILES)
}; Square::COUNT);

/// What [`Position::unmake`] needs to take a move back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Undo {
    pub(crate) mv: Move,
    pub(crate) piece: Piece,
    pub(crate) captured: Option<Piece>,
    quiet_plies: u32,
    key: u64,
}

impl Position {
    /// A board with no pieces, not yet a legal position.
    pub(super) fn empty(side: Color) -> Self {
        Self {
            mailbox: [None; _],
            transposed: [None; _],
            list: PieceList([[None; 2]; _]),
            by_piece: [[SquareSet::EMPTY; 8]; 2],
            by_color: [SquareSet::EMPTY; 2],
            occupied: SquareSet::EMPTY,
            lines: LineOccupancy::EMPTY,
            generals: [Square::at(0); 2],
            key: if side == Color::Black { BLACK_TO_MOVE } else { 0 },
            side,
            quiet_plies: 0,
            ply: side.index() as u32,
        }
    }

    /// Puts a piece on an empty square.
    pub(super) fn put(&mut self, piece: Piece, square: Square) {
        self.set(square, Some(piece));
        self.list.relocate(piece, None, Some(square));
        self.toggle_sets(piece, SquareSet::single(square));
        self.lines.toggle([square]);
        self.track_general(piece, square);
        self.key ^= piece_key(piece, square);
    }

    pub(super) fn set_counters(&mut self, quiet_plies: u32, move_number: u32) {
        self.quiet_plies = quiet_plies;
        self.ply = move_number.saturating_sub(1) * 2 + self.side.index() as u32;
    }

    /// The piece on `square`.
    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.mailbox[square.index()]
    }

    /// Every piece with its square, from `a0` to `i9`.
    pub fn placement(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.occupied().into_iter().map(|square| (square, self.occupant(square)))
    }

    /// The piece on a square that is known to hold one.
    #[inline(always)]
    pub(crate) fn occupant(&self, square: Square) -> Piece {
        self.piece_at(square).expect("the square is occupied")
    }

    /// Where one side's pieces of one kind stand.
    #[inline(always)]
    pub fn pieces(&self, color: Color, kind: Kind) -> SquareSet {
        self.by_piece[color.index()][kind.index()]
    }

    /// The same for each kind but the soldier, in a form that is quicker to walk than a set.
    #[inline(always)]
    pub(crate) fn list(&self) -> &PieceList {
        &self.list
    }

    /// Where one side's pieces stand.
    #[inline(always)]
    pub fn army(&self, color: Color) -> SquareSet {
        self.by_color[color.index()]
    }

    /// Where one side's chariots, horses and cannons stand.
    #[inline(always)]
    pub(crate) fn strong_pieces(&self, color: Color) -> SquareSet {
        self.pieces(color, Kind::Chariot)
            | self.pieces(color, Kind::Horse)
            | self.pieces(color, Kind::Cannon)
    }

    /// Where all the pieces stand.
    #[inline(always)]
    pub fn occupied(&self) -> SquareSet {
        self.occupied
    }

    /// [`SquareSet::around`] for all the pieces.
    #[inline(always)]
    pub(crate) fn occupied_around(&self, square: Square) -> u32 {
        self.occupied.around(square)
    }

    /// Where one side's general stands.
    #[inline(always)]
    pub fn general(&self, color: Color) -> Square {
        self.generals[color.index()]
    }

    /// Whose turn it is.
    #[inline(always)]
    pub fn side_to_move(&self) -> Color {
        self.side
    }

    /// The Zobrist hash of the placement and the side to move. Another release may hash differently.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
    }

    /// The plies since the last capture.
    #[inline(always)]
    pub fn quiet_plies(&self) -> u32 {
        self.quiet_plies
    }

    /// The number of the move that is about to be played, from 1.
    pub fn move_number(&self) -> u32 {
        self.ply / 2 + 1
    }

    /// The occupied files of the rank of `square`.
    #[inline(always)]
    pub(crate) fn rank_mask(&self, square: Square) -> u16 {
        self.lines.rank(square)
    }

    /// The occupied ranks of the file of `square`.
    #[inline(always)]
    pub(crate) fn file_mask(&self, square: Square) -> u16 {
        self.lines.file(square)
    }

    /// What stands on the rank of `square`, from the `a` file, and on its file, from rank 0. The
    /// places past the end of a line mean nothing.
    #[inline(always)]
    pub(crate) fn lines_through(&self, square: Square) -> [&[Option<Piece>; 16]; 2] {
        let rank = self.mailbox[square.rank() * Square::FILES..].first_chunk();
        let file = self.transposed[square.file() * Square::RANKS..].first_chunk();
        [rank.expect("it is padded"), file.expect("it is padded")]
    }

    /// Plays a move without checking it, as a search does. It must be legal, or the position is not
    /// one any more. For a move from anywhere but the generator, use [`Position::play`].
    ///
    /// # Panics
    /// If the origin is empty.
    #[inline(always)]
    pub fn make(&mut self, mv: Move) -> Undo {
        let (piece, captured) = (self.occupant(mv.from), self.piece_at(mv.to));
        let undo = Undo { mv, piece, captured, quiet_plies: self.quiet_plies, key: self.key };
        self.key = self.key_after(mv);
        self.set(mv.from, None);
        self.set(mv.to, Some(piece));
        self.list.relocate(piece, Some(mv.from), Some(mv.to));
        self.toggle_move(&undo, Some(mv.to), None);
        self.track_general(piece, mv.to);
        self.quiet_plies = if captured.is_some() { 0 } else { self.quiet_plies + 1 };
        self.ply += 1;
        self.side = !self.side;
        undo
    }

    /// Takes back the latest move.
    #[inline(always)]
    pub fn unmake(&mut self, undo: Undo) {
        self.set(undo.mv.from, Some(undo.piece));
        self.set(undo.mv.to, undo.captured);
        self.list.relocate(undo.piece, Some(undo.mv.to), Some(undo.mv.from));
        self.toggle_move(&undo, None, Some(undo.mv.to));
        self.track_general(undo.piece, undo.mv.from);
        self.key = undo.key;
        self.quiet_plies = undo.quiet_plies;
        self.ply -= 1;
        self.side = !self.side;
    }

    /// The key that [`Position::make`] would lead to.
    #[inline(always)]
    pub(crate) fn key_after(&self, mv: Move) -> u64 {
        let piece = self.occupant(mv.from);
        let capture = self.piece_at(mv.to).map_or(0, |captured| piece_key(captured, mv.to));
        let step = piece_key(piece, mv.from) ^ piece_key(piece, mv.to);
        self.key ^ step ^ capture ^ BLACK_TO_MOVE
    }

    /// Makes a null move. Doing it again takes it back.
    #[inline(always)]
    pub(crate) fn pass(&mut self) {
        self.side = !self.side;
        self.key ^= BLACK_TO_MOVE;
    }

    #[inline(always)]
    fn set(&mut self, square: Square, piece: Option<Piece>) {
        self.mailbox[square.index()] = piece;
        self.transposed[TRANSPOSED[square.index()].index()] = piece;
    }

    /// What making and unmaking have in common. A captured piece goes from `was` to `will_be`.
    #[inline(always)]
    fn toggle_move(&mut self, undo: &Undo, was: Option<Square>, will_be: Option<Square>) {
        let &Undo { mv, piece, captured, .. } = undo;
        self.toggle_sets(piece, SquareSet::single(mv.from) | SquareSet::single(mv.to));
        match captured {
            Some(captured) => {
                self.list.relocate(captured, was, will_be);
                self.toggle_sets(captured, SquareSet::single(mv.to));
                self.lines.toggle([mv.from]);
            }
            None => self.lines.toggle([mv.from, mv.to]),
        }
    }

    #[inline(always)]
    fn track_general(&mut self, piece: Piece, square: Square) {
        // Generals move so seldom that a branch beats a store on every move.
        if piece.kind() == Kind::General {
            self.generals[piece.color().index()] = square;
        }
    }

    #[inline(always)]
    fn toggle_sets(&mut self, piece: Piece, squares: SquareSet) {
        self.by_piece[piece.color().index()][piece.index() / 2] ^= squares;
        self.by_color[piece.color().index()] ^= squares;
        self.occupied ^= squares;
    }

    /// The pieces of `color` that aim at `square`, whatever is in their way.
    #[inline(always)]
    pub(crate) fn aimers(&self, color: Color, square: Square) -> SquareSet {
        let (pieces, origins) = (&self.by_piece[color.index()], origins(color, square));
        let mut aimers = SquareSet::EMPTY;
        for kind in 0..Kind::ALL.len() {
            aimers |= pieces[kind] & origins[kind];
        }
        aimers
    }

    /// The pieces of `color` that aim at an enemy general on `square`, its own general among them.
    #[inline(always)]
    pub(crate) fn general_aimers(&self, color: Color, square: Square) -> SquareSet {
        // The palaces share no rank, so only a general on the same file is on the cross.
        cross(square) & self.pieces(color, Kind::General) | self.raiders(color, square)
    }

    /// The chariots, cannons, horses and soldiers of `color` that aim at `square`.
    #[inline(always)]
    pub(crate) fn raiders(&self, color: Color, square: Square) -> SquareSet {
        let pieces = |kind: Kind| self.pieces(color, kind);
        cross(square) & (pieces(Kind::Chariot) | pieces(Kind::Cannon))
            | horse_ring(square) & pieces(Kind::Horse)
            | soldier_origins(color, square) & pieces(Kind::Soldier)
    }

    /// The raiders of `color` that aim at any square of the enemy palace.
    #[inline(always)]
    pub(crate) fn palace_raiders(&self, color: Color) -> SquareSet {
        let pieces = |kind: Kind| self.pieces(color, kind);
        (pieces(Kind::Chariot) | pieces(Kind::Cannon)) & approaches(color, Kind::Chariot)
            | pieces(Kind::Horse) & approaches(color, Kind::Horse)
            | pieces(Kind::Soldier) & approaches(color, Kind::Soldier)
    }

    /// How many pieces must be on its path for the piece on `from` to capture.
    #[inline(always)]
    pub(crate) fn screens_needed(&self, from: Square) -> u32 {
        (self.piece_at(from).map_or(Piece::COUNT, Piece::index) / 2 == Kind::Cannon.index()).into()
    }

    /// Those of `aimers` that would hit `square` if the pieces stood on `occupied`.
    #[inline(always)]
    pub(crate) fn hitters(
        &self,
        aimers: SquareSet,
        square: Square,
        occupied: SquareSet,
    ) -> SquareSet {
        let mut hitters = SquareSet::EMPTY;
        for from in aimers {
            let hits = (path(from, square) & occupied).len() == self.screens_needed(from);
            hitters |= select_unpredictable(hits, SquareSet::single(from), SquareSet::EMPTY);
        }
        hitters
    }

    /// The pieces of `color` that attack `square`, pinned or not.
    #[inline(always)]
    pub fn attackers(&self, color: Color, square: Square) -> SquareSet {
        self.hitters(self.aimers(color, square), square, self.occupied())
    }

    /// The enemy pieces that attack the general of `color`. A facing general counts.
    #[inline(always)]
    pub fn checkers(&self, color: Color) -> SquareSet {
        let general = self.general(color);
        self.hitters(self.general_aimers(!color, general), general, self.occupied())
    }

    /// Whether the side to move is in check.
    pub fn in_check(&self) -> bool {
        !self.checkers(self.side).is_empty()
    }

    /// A copy in which `moves` have been played, unchecked as by [`Position::make`].
    #[inline(always)]
    pub fn after<'a>(&self, moves: impl IntoIterator<Item = &'a Move>) -> Self {
        let mut position = self.clone();
        for &mv in moves {
            position.make(mv);
        }
        position
    }

    /// The reflection left to right.
    pub fn mirrored(&self) -> Self {
        self.rearranged(self.side, |square, piece| (square.mirrored(), piece))
    }

    /// The reflection across the river, with the colours and the turn swapped.
    pub fn flipped(&self) -> Self {
        self.rearranged(!self.side, |square, piece| {
            (square.flipped(), Piece::new(!piece.color(), piece.kind()))
        })
    }

    fn rearranged(&self, side: Color, image: impl Fn(Square, Piece) -> (Square, Piece)) -> Self {
        let mut position = Self::empty(side);
        for (square, piece) in self.placement().map(|(square, piece)| image(square, piece)) {
            position.put(piece, square);
        }
        position.set_counters(self.quiet_plies, self.move_number());
        position
    }
}

impl PartialEq for Position {
    /// The order of the piece list depends on the moves that led here, and does not count.
    fn eq(&self, other: &Self) -> bool {
        (self.key, self.side, self.quiet_plies, self.ply)
            == (other.key, other.side, other.quiet_plies, other.ply)
            && (self.mailbox, self.transposed) == (other.mailbox, other.transposed)
            && (self.by_piece, self.by_color) == (other.by_piece, other.by_color)
            && (self.occupied, self.lines) == (other.occupied, other.lines)
            && self.generals == other.generals
    }
}

impl Eq for Position {}

impl Hash for Position {
    /// Equality also compares the move counters, so use [`Position::key`] to find transpositions.
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}

/// The piece list: where the two pieces of each kind stand. It means nothing for soldiers.
#[derive(Clone, Copy)]
pub(crate) struct PieceList([[Option<Square>; 2]; Piece::COUNT]);

impl PieceList {
    /// The two are in no order, but a piece keeps its place while it moves.
    #[inline(always)]
    pub fn pair(&self, color: Color, kind: Kind) -> [Option<Square>; 2] {
        debug_assert!(kind != Kind::Soldier);
        self.0[Piece::new(color, kind).index()]
    }

    /// Moves a piece. `None` is off the board.
    #[inline(always)]
    pub fn relocate(&mut self, piece: Piece, from: Option<Square>, to: Option<Square>) {
        let pair = &mut self.0[piece.index()];
        pair[usize::from(pair[0] != from)] = to;
    }
}

/// The occupied squares of each rank and then of each file, which index the sliders' attack tables.
/// It is padded to whole vectors.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(32))]
struct LineOccupancy([u16; 32]);

/// A mask is kept in the top bits, where it is already the offset of a table's 64-byte entry.
const MASK_SHIFT: u32 = 6;

static SINGLES: [LineOccupancy; Square::COUNT] = table!(|index| {
    let (file, rank) = (index % Square::FILES, index / Square::FILES);
    let mut lines = LineOccupancy::EMPTY;
    lines.0[rank] = 1 << file << MASK_SHIFT;
    lines.0[Square::RANKS + file] = 1 << rank << MASK_SHIFT;
    lines
}; Square::COUNT);

impl LineOccupancy {
    const EMPTY: Self = Self([0; 32]);

    /// The occupied files of the rank of `square`.
    #[inline(always)]
    fn rank(&self, square: Square) -> u16 {
        self.0[square.rank()] >> MASK_SHIFT
    }

    /// The occupied ranks of the file of `square`.
    #[inline(always)]
    fn file(&self, square: Square) -> u16 {
        self.0[Square::RANKS + square.file()] >> MASK_SHIFT
    }

    /// Fills or empties each of `squares`. A few vector operations beat finding the masks to change.
    #[inline(always)]
    fn toggle<const N: usize>(&mut self, squares: [Square; N]) {
        for (index, mask) in self.0.iter_mut().enumerate() {
            *mask =
                squares.iter().fold(*mask, |mask, square| mask ^ SINGLES[square.index()].0[index]);
        }
    }
}

/// Folded into the key when Black is to move.
const BLACK_TO_MOVE: u64 = split_mix(u64::MAX);

static ZOBRIST: [[u64; Square::COUNT]; Piece::COUNT] = {
    let mut keys = [[0; Square::COUNT]; Piece::COUNT];
    let mut n = 0;
    while n < Piece::COUNT * Square::COUNT {
        keys[n / Square::COUNT][n % Square::COUNT] = split_mix(n as u64 + 1);
        n += 1;
    }
    keys
};

/// The Zobrist key of a piece on a square.
#[inline(always)]
pub(crate) const fn piece_key(piece: Piece, square: Square) -> u64 {
    ZOBRIST[piece.index()][square.index()]
}

/// The `n`th number of the `SplitMix64` sequence.
const fn split_mix(n: u64) -> u64 {
    let mut bits = n.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}
