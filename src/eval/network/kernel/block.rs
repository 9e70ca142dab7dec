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
