//! One portable binary that still uses the bit and vector instructions of a modern CPU.

/// Runs `work` as compiled for the best instruction set that this CPU has.
///
/// Only code inlined into `work` benefits, so mark the closure and its callees `#[inline(always)]`.
#[inline(always)]
pub(crate) fn accelerated<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if *x86::HAS_AVX2 {
        // SAFETY: the CPU reported every feature that `with_avx2` enables.
        return unsafe { x86::with_avx2(work) };
    }
    baseline(work)
}

/// Out of line on x86, so that the dispatch above stays a test and a call.
#[cfg_attr(target_arch = "x86_64", inline(never))]
fn baseline<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::sync::LazyLock;

    /// `CHUHE_CPU=baseline` lets a test compare both paths on one machine.
    pub static HAS_AVX2: LazyLock<bool> = LazyLock::new(|| {
        std::env::var_os("CHUHE_CPU").is_none_or(|path| path != "baseline")
            && is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
    });

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    pub fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
}
