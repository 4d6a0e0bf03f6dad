//! Maths that gives the same bits on every platform, for use in a tick.
//!
//! The standard library's `f32::sin`, `powf` and their kin call the system's own library, whose last
//! bit differs from one system to the next, and that is enough to make a replay diverge. Arithmetic,
//! `sqrt`, `abs`, rounding, and all the methods of [`Vec2`](crate::Vec2), are safe as they are.
//!
//! ```
//! use tickframe::portable;
//!
//! let height = 2.0 * portable::sin(std::f32::consts::FRAC_PI_6);
//! assert_eq!(height, 1.0);
//! ```

/// The sine.
pub fn sin(radians: f32) -> f32 {
    libm::sinf(radians)
}

/// The cosine.
pub fn cos(radians: f32) -> f32 {
    libm::cosf(radians)
}

/// The tangent.
pub fn tan(radians: f32) -> f32 {
    libm::tanf(radians)
}

/// The arcsine, in radians.
pub fn asin(x: f32) -> f32 {
    libm::asinf(x)
}

/// The arccosine, in radians.
pub fn acos(x: f32) -> f32 {
    libm::acosf(x)
}

/// The arctangent, in radians.
pub fn atan(x: f32) -> f32 {
    libm::atanf(x)
}

/// The angle of the point `(x, y)`, from -pi to pi.
pub fn atan2(y: f32, x: f32) -> f32 {
    libm::atan2f(y, x)
}

/// The hyperbolic tangent.
pub fn tanh(x: f32) -> f32 {
    libm::tanhf(x)
}

/// e to the power of `x`.
pub fn exp(x: f32) -> f32 {
    libm::expf(x)
}

/// The natural logarithm.
pub fn ln(x: f32) -> f32 {
    libm::logf(x)
}

/// The logarithm to base 2.
pub fn log2(x: f32) -> f32 {
    libm::log2f(x)
}

/// The logarithm to base 10.
pub fn log10(x: f32) -> f32 {
    libm::log10f(x)
}

/// `x` to the power of `y`.
pub fn powf(x: f32, y: f32) -> f32 {
    libm::powf(x, y)
}

/// The cube root.
pub fn cbrt(x: f32) -> f32 {
    libm::cbrtf(x)
}

/// The length of the vector `(x, y)`.
pub fn hypot(x: f32, y: f32) -> f32 {
    libm::hypotf(x, y)
}
