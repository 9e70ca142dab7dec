//! Adam: gradient descent whose steps are about the same size for every parameter.

/// Running means of one parameter's slope and of its square.
pub type Moments = [f32; 2];

/// Takes in the latest slope, and returns the way up, of a size near 1 if the slopes agree and
/// are well above `epsilon`.
#[inline(always)]
pub fn ascent([mean, square]: [&mut f32; 2], slope: f32, epsilon: f32) -> f32 {
    // Means that faded to subnormal numbers would be very slow on some CPUs.
    let slope = slope + 1e-16;
    *mean += 0.1 * (slope - *mean);
    *square += 0.01 * (slope * slope - *square);
    *mean / (square.sqrt() + epsilon)
}
