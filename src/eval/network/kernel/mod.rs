//! The network's arithmetic, for each instruction set. All of it wraps, so all kernels agree exactly.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod block;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(test, not(all(target_arch = "wasm32", target_feature = "simd128"))))]
mod scalar;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;

pub use block::{Block, Quad, SQUARED_UNIT, UNIT};

use super::shape::HIDDEN;
// WebAssembly cannot ask the CPU, so its kernels are chosen when it is built.
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
use scalar as baseline;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use simd128 as baseline;

/// The total of each sum, held to `0..=UNIT` and squared (`SCReLU`), times its weight.
#[inline(always)]
pub fn activate_and_weigh(sums: &[Block], weights: &[Block]) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if crate::cpu::has_avx512() {
        // SAFETY: the CPU has AVX-512.
        return unsafe { avx512::activate_and_weigh(sums, weights) };
    } else if crate::cpu::has_avx2() {
        // SAFETY: the CPU has AVX2.
        return unsafe { avx2::activate_and_weigh(sums, weights) };
    }
    #[cfg(target_arch = "aarch64")]
    if crate::cpu::has_neon() {
        // SAFETY: the CPU has NEON.
        return unsafe { neon::activate_and_weigh(sums, weights) };
    }
    baseline::activate_and_weigh(sums, weights)
}

/// The same for each neuron of the second layer, with the squares rounded to 7 bits.
#[inline(always)]
pub fn activate_and_spread(sums: &[Block], weights: &[Quad]) -> [i32; HIDDEN] {
    #[cfg(target_arch = "x86_64")]
    if crate::cpu::has_avx512() {
        // SAFETY: the CPU has AVX-512, with VNNI.
        return unsafe { avx512::activate_and_spread(sums, weights) };
    } else if crate::cpu::has_avx2() {
        // SAFETY: the CPU has AVX2.
        return unsafe { avx2::activate_and_spread(sums, weights) };
    }
    baseline::activate_and_spread(sums, weights)
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    #[test]
    fn this_cpus_kernels_equal_the_scalar_ones_even_when_they_overflow() {
        let mut rng = StdRng::seed_from_u64(3);
        for (limit, len) in [100, 300, i16::MAX].repeat(20).into_iter().zip((2..9).cycle()) {
            let mut block = |_| Block([(); _].map(|()| rng.random_range(-limit..=limit)));
            let sums: Vec<Block> = (0..len).map(&mut block).collect();
            let weights: Vec<Block> = (0..len).map(&mut block).collect();
            let quads: Vec<Quad> = (0..16 * len).map(|_| Quad(rng.random())).collect();
            let expected = (
                scalar::activate_and_weigh(&sums, &weights),
                scalar::activate_and_spread(&sums, &quads),
            );
            let found = (activate_and_weigh(&sums, &weights), activate_and_spread(&sums, &quads));
            assert_eq!(found, expected);
            #[cfg(target_arch = "x86_64")]
            if crate::cpu::has_avx2() {
                // SAFETY: the CPU has AVX2.
                let found = unsafe {
                    (
                        avx2::activate_and_weigh(&sums, &weights),
                        avx2::activate_and_spread(&sums, &quads),
                    )
                };
                assert_eq!(found, expected);
            }
        }
    }
}
