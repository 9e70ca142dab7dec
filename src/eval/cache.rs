//! The network's latest scores. A search meets many positions again, and this table is small enough
//! to stay near the CPU, as the transposition table is not.

use crate::memory;

const SLOTS: usize = 1 << 16;

/// Each slot has 16 bits of a key, and a score. A rare false match costs one wrong score.
pub(crate) struct Cache(Box<[(u16, i16); SLOTS]>);

impl Default for Cache {
    fn default() -> Self {
        Self(memory::boxed((0, 0)))
    }
}

impl Cache {
    pub fn clear(&mut self) {
        self.0.fill((0, 0));
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        memory::prefetch(&self.0[key as usize % SLOTS]);
    }

    #[inline(always)]
    pub fn get_or(&mut self, key: u64, evaluate: impl FnOnce() -> i32) -> i32 {
        let (slot, check) = (&mut self.0[key as usize % SLOTS], (key >> 48) as u16);
        if slot.0 != check {
            *slot = (check, evaluate() as i16);
        }
        slot.1.into()
    }
}
