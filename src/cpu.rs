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

/// As [`accelerated`], but also compiled for AVX-512, which pays only on long vectors.
#[inline(always)]
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if has_avx512() {
        // SAFETY: the CPU reported every feature that `with_avx512` enables.
        return unsafe { with_avx512(work) };
    }
    accelerated(work)
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn has_avx512() -> bool {
    static HAS_AVX512: LazyLock<bool> = LazyLock::new(|| {
        has_avx2()
            && !is_held_to("avx2")
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni")
            // Earlier CPUs, which lack this, slow their clock for AVX-512.
            && is_x86_feature_detected!("avx512vbmi2")
    });
    *HAS_AVX512
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn has_avx2() -> bool {
    static HAS_AVX2: LazyLock<bool> = LazyLock::new(|| {
        !is_held_to("baseline")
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
    static HAS_NEON: LazyLock<bool> = LazyLock::new(|| {
        !is_held_to("baseline") && std::arch::is_aarch64_feature_detected!("neon")
    });
    *HAS_NEON
}

/// `CHUHE_CPU=baseline` or `avx2` lets a test compare the paths on one machine.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn is_held_to(path: &str) -> bool {
    std::env::var_os("CHUHE_CPU").is_some_and(|wanted| wanted == path)
}

/// Out of line, so that the dispatch above stays a test and a call, and a recursive caller is not
/// inlined into itself.
#[inline(never)]
fn baseline<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512vl,avx512vnni")]
fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
    work()
}
