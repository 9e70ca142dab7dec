//! The transposition table, which all threads share without a lock.
//!
//! A bucket is half a cache line: three entries of one word each, and a word of their three checks.
//! A check mixes the key with the entry, so an entry torn by two writers reads as absent.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use super::Bound;
use super::value::{self, Value};
use crate::board::{Move, Square};
use crate::memory::{self, OutOfMemory, SharedTable};

const WAYS: usize = 3;
const CHECK_BITS: usize = 21;
const CHECK_MASK: u64 = (1 << CHECK_BITS) - 1;
const AGES: u8 = 32;
/// Stands for no static evaluation, as in check.
const NO_EVAL: i16 = i16::MIN;

/// What one search of a position found. Mates count from the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    /// Not always legal, as keys can collide.
    pub mv: Option<Move>,
    pub value: Value,
    /// None when `value` says nothing.
    pub bound: Option<Bound>,
    pub eval: Option<Value>,
    /// 0 for quiescence.
    pub depth: i32,
    /// The position has been on a principal variation.
    pub was_pv: bool,
}

impl Entry {
    /// Whether the true value is known to lie at `value` or further from `mark` on the same side.
    #[inline(always)]
    pub fn settles(&self, mark: Value) -> bool {
        let needed = if self.value >= mark { Bound::Lower } else { Bound::Upper };
        self.bound == Some(needed) || self.bound == Some(Bound::Exact)
    }

    #[inline(always)]
    pub fn is_lower_bound(&self) -> bool {
        matches!(self.bound, Some(Bound::Lower | Bound::Exact))
    }
}

/// From the low bits up: move 16, value 16, eval 16, depth + 1 8, bound 2, `was_pv` 1, age 5.
#[derive(Clone, Copy)]
struct Packed(u64);

impl Packed {
    #[inline(always)]
    fn new(entry: &Entry, age: u8) -> Self {
        let mv = entry.mv.map_or(0, |mv| mv.from.index() << 8 | mv.to.index());
        let eval = entry.eval.map_or(NO_EVAL, |eval| eval as i16);
        let flags =
            entry.bound.map_or(3, |bound| bound as u8) | u8::from(entry.was_pv) << 2 | age << 3;
        Self(
            mv as u64
                | (entry.value as u16 as u64) << 16
                | (eval as u16 as u64) << 32
                | ((entry.depth + 1) as u8 as u64) << 48
                | (flags as u64) << 56,
        )
    }

    #[inline(always)]
    fn unpack(self) -> Entry {
        const BOUNDS: [Option<Bound>; 4] =
            [Some(Bound::Exact), Some(Bound::Lower), Some(Bound::Upper), None];
        let eval = (self.0 >> 32) as i16;
        Entry {
            mv: self.mv(),
            value: (self.0 >> 16) as i16 as Value,
            bound: BOUNDS[(self.0 >> 56) as usize & 3],
            eval: (eval != NO_EVAL).then_some(eval.into()),
            depth: self.depth(),
            was_pv: self.0 >> 58 & 1 != 0,
        }
    }

    #[inline(always)]
    fn mv(self) -> Option<Move> {
        let [to, from, ..] = self.0.to_le_bytes().map(usize::from);
        (from != to).then_some(Move::new(Square::from_index(from)?, Square::from_index(to)?))
    }

    /// -1 in an empty place.
    #[inline(always)]
    fn depth(self) -> i32 {
        (self.0 >> 48) as u8 as i32 - 1
    }

    #[inline(always)]
    fn searches_ago(self, age: u8) -> i32 {
        (age.wrapping_sub((self.0 >> 59) as u8) % AGES).into()
    }

    #[inline(always)]
    fn check(self, key: u64) -> u64 {
        (key ^ self.0 ^ self.0 >> CHECK_BITS ^ self.0 >> (2 * CHECK_BITS)) & CHECK_MASK
    }
}

/// A copy of one bucket.
struct Bucket {
    entries: [Packed; WAYS],
    checks: u64,
}

impl Bucket {
    #[inline(always)]
    fn read([a, b, c, checks]: &[AtomicU64; WAYS + 1]) -> Self {
        let entries = [Packed(a.load(Relaxed)), Packed(b.load(Relaxed)), Packed(c.load(Relaxed))];
        Self { entries, checks: checks.load(Relaxed) }
    }

    #[inline(always)]
    fn way_of(&self, key: u64) -> Option<usize> {
        (0..WAYS).find(|&way| {
            let packed = self.entries[way];
            packed.check(key) == self.checks >> (way * CHECK_BITS) & CHECK_MASK && packed.0 != 0
        })
    }
}

pub(super) struct Table {
    buckets: SharedTable<{ WAYS + 1 }>,
    age: AtomicU8,
}

impl Table {
    pub fn new(megabytes: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { buckets: SharedTable::new(megabytes.max(1))?, age: AtomicU8::new(0) })
    }

    pub fn clear(&self) {
        self.buckets.slots().as_flattened().iter().for_each(|word| word.store(0, Relaxed));
        self.age.store(0, Relaxed);
    }

    /// Makes what is there now the first to be replaced.
    pub fn start_search(&self) {
        self.age.store((self.age.load(Relaxed) + 1) % AGES, Relaxed);
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        memory::prefetch(self.buckets.slot(key));
    }

    /// The entry of a position that is `ply` plies from the root.
    #[inline(always)]
    pub fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let bucket = Bucket::read(self.buckets.slot(key));
        let entry = bucket.entries[bucket.way_of(key)?].unpack();
        let value = value::seen_after(entry.value, -(ply as i32));
        Some(Entry { value, ..entry })
    }

    #[inline(always)]
    pub fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        let age = self.age.load(Relaxed);
        let words = self.buckets.slot(key);
        let bucket = Bucket::read(words);
        if value::is_decisive(entry.value) && !value::is_mate(entry.value) {
            // A ruling on a repetition depends on the path, so it is no fact about the position.
            entry.bound = None;
        }
        entry.value = value::seen_after(entry.value, ply as i32);

        let way = if let Some(way) = bucket.way_of(key) {
            let old = bucket.entries[way];
            let is_much_shallower = entry.depth + 4 + 2 * i32::from(entry.was_pv) <= old.depth();
            if is_much_shallower && entry.bound != Some(Bound::Exact) && old.searches_ago(age) == 0
            {
                return;
            }
            entry.mv = entry.mv.or(old.mv());
            way
        } else {
            let worth = |way: usize| {
                bucket.entries[way].depth() - 4 * bucket.entries[way].searches_ago(age)
            };
            (1..WAYS).fold(0, |least, way| if worth(way) < worth(least) { way } else { least })
        };
        let (packed, shift) = (Packed::new(&entry, age), way * CHECK_BITS);
        words[way].store(packed.0, Relaxed);
        words[WAYS]
            .store(bucket.checks & !(CHECK_MASK << shift) | packed.check(key) << shift, Relaxed);
    }

    /// The thousandths of a sample that the current search has written.
    pub fn fullness(&self) -> u32 {
        const SAMPLE: usize = 333;
        let age = self.age.load(Relaxed);
        let entries =
            self.buckets.slots()[..SAMPLE].iter().flat_map(|words| Bucket::read(words).entries);
        let used = entries.filter(|packed| packed.0 != 0 && packed.searches_ago(age) == 0).count();
        (used * 1000 / (SAMPLE * WAYS)) as u32
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    fn entry(value: Value, depth: i32) -> Entry {
        let mv = "h2e2".parse().ok();
        Entry { mv, value, bound: Some(Bound::Lower), eval: Some(-7), depth, was_pv: false }
    }

    #[test]
    fn gives_back_what_was_stored() {
        let (table, mut rng) = (Table::new(1).unwrap(), StdRng::seed_from_u64(1));
        for _ in 0..2000 {
            let from = rng.random_range(0..90);
            let mv = Move::new(Square::at(from), Square::at((from + rng.random_range(1..90)) % 90));
            let stored = Entry {
                mv: rng.random_bool(0.8).then_some(mv),
                value: rng.random_range(-value::MAX_EVAL..=value::MAX_EVAL),
                bound: [Bound::Exact, Bound::Lower, Bound::Upper]
                    .get(rng.random_range(0..4))
                    .copied(),
                eval: rng.random_bool(0.8).then_some(rng.random_range(-9000..9000)),
                depth: rng.random_range(0..130),
                was_pv: rng.random(),
            };
            let key = rng.random();
            assert_eq!(table.probe(key, 3), None);
            table.store(key, 3, stored);
            assert_eq!(table.probe(key, 9), Some(stored));
        }
    }

    #[test]
    fn a_mate_keeps_its_distance_from_the_position() {
        let table = Table::new(1).unwrap();
        table.store(42, 4, entry(-value::mated_at(7), 5));
        assert_eq!(table.probe(42, 10).unwrap().value, -value::mated_at(13));
    }

    #[test]
    fn a_win_by_repetition_is_not_kept_as_a_fact() {
        let table = Table::new(1).unwrap();
        table.store(42, 4, entry(value::rule_win_at(7), 5));
        assert_eq!(table.probe(42, 4).unwrap().bound, None);
    }

    #[test]
    fn a_full_bucket_gives_up_its_shallowest_entry() {
        let table = Table::new(1).unwrap();
        for (key, depth) in [(1, 9), (2, 3), (3, 7), (4, 1)] {
            table.store(key, 0, entry(0, depth));
        }
        assert_eq!(
            [1, 2, 3, 4].map(|key| table.probe(key, 0).is_some()),
            [true, false, true, true]
        );
    }

    #[test]
    fn a_torn_entry_reads_as_absent() {
        let table = Table::new(1).unwrap();
        table.store(42, 0, entry(10, 5));
        table.buckets.slot(42)[0].store(Packed::new(&entry(900, 8), 0).0, Relaxed);
        assert_eq!(table.probe(42, 0), None);
    }
}
