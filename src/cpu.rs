//! One portable binary that still uses the bit and vector instructions of a modern CPU.

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use std::sync::LazyLock;

/// Runs `work` as compiled for the best instruction set that this CPU has.
///
/// Only code inlined into `work` benefits, so mark the closure and its callees `#[inline(always)]`.
#[inline(always)]
pub fn accelerated<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        // SAFETY: the CPU reported every feature that `with_avx2` enables.
        return unsafe { with_avx2(work) };
    }
    baseline(work)
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn has_avx2() -> bool {
    static HAS_AVX2: LazyLock<bool> = LazyLock::new(|| {
        !is_held_to_baseline()
            && is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
    });
    *HAS_AVX2
}

#[cfg(target_arch = "aarch64")]
#[inline(always)]
pub fn has_neon() -> bool {
    static HAS_NEON: LazyLock<bool> =
        LazyLock::new(|| !is_held_to_baseline() && std::arch::is_aarch64_feature_detected!("neon"));
    *HAS_NEON
}

/// `CHUHE_CPU=baseline` lets a test compare both paths on one machine.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn is_held_to_baseline() -> bool {
    std::env::var_os("CHUHE_CPU").is_some_and(|path| path == "baseline")
}

/// Out of line on x86, so that the dispatch above stays a test and a call.
#[cfg_attr(target_arch = "x86_64", inline(never))]
fn baseline<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}
