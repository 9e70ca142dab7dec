//! Large hash tables that fail politely and cost nothing until they are used.

use std::alloc::{Layout, alloc_zeroed};
use std::sync::atomic::AtomicU64;

/// A table of this many megabytes cannot be allocated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot allocate {0} MB")]
pub struct OutOfMemory(pub usize);

/// A table of `megabytes`, in slots of `WORDS` zero words that threads can share.
pub(crate) fn zeroed_table<const WORDS: usize>(
    megabytes: usize,
) -> Result<Box<[[AtomicU64; WORDS]]>, OutOfMemory> {
    let bytes = megabytes.checked_mul(1 << 20).ok_or(OutOfMemory(megabytes))?;
    let slots = bytes / size_of::<[AtomicU64; WORDS]>();
    if slots == 0 {
        return Ok(Box::default());
    }
    let layout = Layout::array::<[AtomicU64; WORDS]>(slots).map_err(|_| OutOfMemory(megabytes))?;
    // SAFETY: the layout is not empty. Safe code has no allocation that is both fallible and
    // lazily zeroed, and writing the zeros would delay start-up and every new game.
    let start = unsafe { alloc_zeroed(layout) };
    if start.is_null() {
        return Err(OutOfMemory(megabytes));
    }
    // SAFETY: the global allocator made this block with the slice's layout, and zero bytes are
    // valid atomics.
    Ok(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(start.cast(), slots)) })
}

/// Spreads keys evenly over `slots` by their high bits, without a division.
#[inline(always)]
pub(crate) fn slot_of(key: u64, slots: usize) -> usize {
    ((key as u128 * slots as u128) >> 64) as usize
}
