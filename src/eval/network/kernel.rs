//! The network's arithmetic, for each instruction set. All of it wraps, so all kernels agree exactly.

#![allow(clippy::large_types_passed_by_value, reason = "sums passed by value stay in registers")]

use std::ops::{Add, Sub};

use super::shape::{BLOCK, INPUT_UNIT};

/// Weights or sums. The compiler makes vector code of `+` and `-` by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub struct Block(pub [i16; BLOCK]);

macro_rules! lanewise {
    ($Op:ident $op:ident, $wrapping:ident) => {
        impl $Op for Block {
            type Output = Self;

            #[inline(always)]
            fn $op(mut self, other: Self) -> Self {
                for lane in 0..BLOCK {
                    self.0[lane] = self.0[lane].$wrapping(other.0[lane]);
                }
                self
            }
        }
    };
}

lanewise!(Add add, wrapping_add);
lanewise!(Sub sub, wrapping_sub);

/// For each side's view, a block of neurons' sums and its output weights.
type Views<'a> = [(Block, &'a Block); 2];

/// The total of each sum, held to `0..=INPUT_UNIT` and squared, times its weight.
#[inline(always)]
pub fn activate_and_weigh(views: Views) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if crate::cpu::has_avx2() {
        // SAFETY: the CPU has AVX2.
        return unsafe { avx2(views) };
    }
    #[cfg(target_arch = "aarch64")]
    if crate::cpu::has_neon() {
        // SAFETY: the CPU has NEON.
        return unsafe { neon(views) };
    }
    scalar(views)
}

#[inline(never)]
fn scalar(views: Views) -> i32 {
    let mut total: i32 = 0;
    for (sums, weights) in views {
        for (sum, weight) in sums.0.into_iter().zip(weights.0) {
            let active = sum.clamp(0, INPUT_UNIT);
            total = total.wrapping_add(i32::from(active.wrapping_mul(weight)) * i32::from(active));
        }
    }
    total
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn avx2(views: Views) -> i32 {
    use bytemuck::must_cast;
    use std::arch::x86_64::{
        __m256i, _mm256_add_epi32, _mm256_madd_epi16, _mm256_max_epi16, _mm256_min_epi16,
        _mm256_mullo_epi16, _mm256_set1_epi16,
    };

    let vectors = |block: &Block| must_cast::<_, [__m256i; 4]>(block.0);
    let (zero, one) = (_mm256_set1_epi16(0), _mm256_set1_epi16(INPUT_UNIT));
    let mut totals = zero;
    for (sums, weights) in views {
        let (sums, weights) = (vectors(&sums), vectors(weights));
        for index in 0..sums.len() {
            let active = _mm256_min_epi16(_mm256_max_epi16(sums[index], zero), one);
            let terms = _mm256_madd_epi16(_mm256_mullo_epi16(active, weights[index]), active);
            totals = _mm256_add_epi32(totals, terms);
        }
    }
    must_cast::<_, [i32; 8]>(totals).into_iter().fold(0, i32::wrapping_add)
}

#[cfg(target_arch = "aarch64")]
#[target_feature(enable = "neon")]
#[inline]
fn neon(views: Views) -> i32 {
    use std::arch::aarch64::{
        int16x8_t, vaddq_s32, vaddvq_s32, vdupq_n_s16, vdupq_n_s32, vget_low_s16, vmaxq_s16,
        vminq_s16, vmlal_high_s16, vmlal_s16, vmulq_s16,
    };

    let vectors = |block: &Block| bytemuck::must_cast::<_, [int16x8_t; 8]>(block.0);
    let (zero, one) = (vdupq_n_s16(0), vdupq_n_s16(INPUT_UNIT));
    let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
    for (sums, weights) in views {
        for (sum, weight) in vectors(&sums).into_iter().zip(vectors(weights)) {
            let active = vminq_s16(vmaxq_s16(sum, zero), one);
            let weighed = vmulq_s16(active, weight);
            low = vmlal_s16(low, vget_low_s16(weighed), vget_low_s16(active));
            high = vmlal_high_s16(high, weighed, active);
        }
    }
    vaddvq_s32(vaddq_s32(low, high))
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    #[test]
    fn this_cpus_kernel_equals_the_scalar_one_even_when_it_overflows() {
        let mut rng = StdRng::seed_from_u64(3);
        for limit in [100, 300, i16::MAX].repeat(50) {
            let mut block = |()| Block([(); BLOCK].map(|()| rng.random_range(-limit..=limit)));
            let blocks = [(); 4].map(&mut block);
            let views = [(blocks[0], &blocks[1]), (blocks[2], &blocks[3])];
            assert_eq!(activate_and_weigh(views), scalar(views));
        }
    }
}
