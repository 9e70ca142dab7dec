//! The trainer's vector: loops over its lanes, which the compiler turns into SIMD code.

use std::array;

use chuhe::eval::training::BLOCK;

/// The weights in a block of a [`Shape`](chuhe::eval::training::Shape), or a number for each.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Block(pub [f32; BLOCK]);

impl Block {
    pub const ZERO: Self = Self([0.0; BLOCK]);

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        self.add_scaled(1.0, other);
    }

    #[inline(always)]
    pub fn add_scaled(&mut self, factor: f32, other: &Self) {
        for lane in 0..BLOCK {
            self.0[lane] += factor * other.0[lane];
        }
    }
}

#[inline(always)]
pub fn dot(left: &[Block], right: &[Block]) -> f32 {
    // A total for each lane, then halves, as the compiler may not reorder one long sum.
    let mut totals = [0.0; BLOCK];
    for (left, right) in left.iter().zip(right) {
        for (lane, total) in totals.iter_mut().enumerate() {
            *total += left.0[lane] * right.0[lane];
        }
    }
    let [a, b, c, d] = halve::<4>(&halve::<8>(&halve::<16>(&halve::<32>(&totals))));
    (a + c) + (b + d)
}

#[inline(always)]
fn halve<const HALF: usize>(numbers: &[f32]) -> [f32; HALF] {
    array::from_fn(|lane| numbers[lane] + numbers[HALF + lane])
}
