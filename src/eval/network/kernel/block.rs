//! The pieces of memory that the kernels work on, each aligned for the widest vectors.

#![allow(clippy::large_types_passed_by_value, reason = "sums passed by value stay in registers")]

use std::ops::{Add, Sub};

use crate::eval::network::shape::{BLOCK, HIDDEN};

/// The integer for 1 in the first layer, at which a neuron is fully on.
pub const UNIT: i16 = 255;
/// The integer for 1 in such a neuron's square, as the second layer reads it.
pub const SQUARED_UNIT: i32 = 127;

/// Weights or sums. The compiler makes vector code of `+` and `-` by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub struct Block(pub [i16; BLOCK]);

/// For each neuron of the second layer in turn, its weights for four inputs.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub struct Quad(pub [i8; 4 * HIDDEN]);

impl Block {
    pub const ZERO: Self = Self([0; BLOCK]);

    /// Each sum divided by 2 to the power of `bits`, to the nearest integer.
    #[inline(always)]
    pub fn rounded(mut self, bits: u32) -> Self {
        for sum in &mut self.0 {
            *sum = sum.wrapping_add(1 << bits >> 1) >> bits;
        }
        self
    }

    /// Each sum, held to `0..=UNIT` and squared, out of [`SQUARED_UNIT`].
    #[inline(always)]
    pub(super) fn squared(&self) -> [[u8; 4]; BLOCK / 4] {
        let mut squares = [0; BLOCK];
        for (square, sum) in squares.iter_mut().zip(&self.0) {
            let active = (*sum).clamp(0, UNIT) as u16;
            *square = ((active * active + 256) >> 9) as u8;
        }
        bytemuck::must_cast(squares)
    }
}

macro_rules! lanewise {
    ($Op:ident $op:ident, $wrapping:ident, $simd128:ident) => {
        impl $Op for Block {
            type Output = Self;

            /// Otherwise blocks are moved by `memory.copy`, which is a slow call.
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            #[inline(always)]
            fn $op(self, other: Self) -> Self {
                use std::arch::wasm32::{v128, $simd128};
                let mut vectors: [v128; BLOCK / 8] = bytemuck::must_cast(self.0);
                let others: [v128; BLOCK / 8] = bytemuck::must_cast(other.0);
                for index in 0..BLOCK / 8 {
                    vectors[index] = $simd128(vectors[index], others[index]);
                }
                Self(bytemuck::must_cast(vectors))
            }

            #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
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

lanewise!(Add add, wrapping_add, i16x8_add);
lanewise!(Sub sub, wrapping_sub, i16x8_sub);
