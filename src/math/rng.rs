//! The seeded random generator. Recordings rely on its sequence, which must never change.

use std::ops::{Range, RangeInclusive};
use std::time::Duration;

/// A seeded generator (PCG32). A seed gives the same numbers on every platform and release.
///
/// ```
/// use tickframe::Rng;
///
/// let (mut a, mut b) = (Rng::new(7), Rng::new(7));
/// assert_eq!(a.range(0.0..1.0), b.range(0.0..1.0));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng(oorandom::Rand32);

impl Rng {
    /// A generator that starts from `seed`.
    pub fn new(seed: u64) -> Self {
        Self(oorandom::Rand32::new(seed))
    }

    /// A number drawn uniformly from `range`.
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        let drawn = range.start + (range.end - range.start) * self.0.rand_float();
        if range.is_empty() {
            drawn
        } else {
            // The sum can round up to the end, which is not in the range.
            drawn.min(range.end.next_down())
        }
    }

    /// A whole number drawn uniformly from `0..count`, or 0 if `count` is 0.
    pub fn below(&mut self, count: u32) -> u32 {
        self.0.rand_range(0..count.max(1))
    }

    /// True with the given probability, from 0 to 1.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.0.rand_float() < probability
    }

    /// A duration drawn uniformly from `range`.
    pub(crate) fn duration(&mut self, range: &RangeInclusive<Duration>) -> Duration {
        let spread = range.end().saturating_sub(*range.start());
        *range.start() + spread.mul_f64(self.range(0.0..1.0).into())
    }

    /// Changes with every number drawn.
    pub(crate) fn state(&self) -> u64 {
        self.0.state().0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_never_gives_its_end_unless_it_is_empty() {
        let mut rng = Rng::new(1);
        // It holds 16 floats, so one sum in 32 rounds up to the end.
        let coarse = 1_000_000.0..1_000_001.0;
        for _ in 0..1000 {
            assert!(coarse.contains(&rng.range(coarse.clone())));
        }
        assert_eq!(rng.range(2.0..2.0), 2.0);
    }
}
