//! Easing curves.

use std::f32::consts::{FRAC_PI_2, TAU};

use serde::{Deserialize, Serialize};

use super::portable;

/// How a change starts. Its methods turn a share of the time into a share of the way, with the same
/// bits on every platform, so a tick can use them.
///
/// Each gives exactly 0 up to a time of 0, and exactly 1 from a time of 1 on.
///
/// ```
/// use tickframe::Ease;
///
/// assert_eq!(Ease::Quad.ease_in(0.5), 0.25);
/// assert_eq!(Ease::Quad.ease_out(0.5), 0.75);
/// assert!(Ease::Back.ease_out(0.7) > 1.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ease {
    /// At one speed.
    Linear,
    /// Along a quarter of a cosine wave.
    Sine,
    /// By the square of the time.
    Quad,
    /// By its cube.
    Cubic,
    /// By its fourth power.
    Quart,
    /// By its fifth power.
    Quint,
    /// Doubling in each tenth of the time.
    Expo,
    /// Along a quarter of a circle.
    Circ,
    /// After drawing back by a tenth of the way.
    Back,
    /// After swinging ever wider, as a spring does.
    Elastic,
    /// After three ever higher hops.
    Bounce,
}

impl Ease {
    /// Starts gently, and ends at speed.
    pub fn ease_in(self, time: f32) -> f32 {
        if time >= 1.0 {
            1.0
        } else if time > 0.0 {
            self.curve(time)
        } else {
            0.0
        }
    }

    /// Starts at speed, and ends gently. It is [`ease_in`](Self::ease_in) backwards.
    pub fn ease_out(self, time: f32) -> f32 {
        1.0 - self.ease_in(1.0 - time.max(0.0))
    }

    /// Eases in for half of the time, and out for the rest.
    pub fn ease_in_out(self, time: f32) -> f32 {
        (self.ease_in(2.0 * time) + self.ease_out(2.0 * time - 1.0)) / 2.0
    }

    fn curve(self, time: f32) -> f32 {
        let (square, left) = (time * time, 1.0 - time);
        let doubling = || portable::powf(2.0, -10.0 * left);
        match self {
            Self::Linear => time,
            Self::Sine => 1.0 - portable::cos(time * FRAC_PI_2),
            Self::Quad => square,
            Self::Cubic => square * time,
            Self::Quart => square * square,
            Self::Quint => square * square * time,
            Self::Expo => doubling(),
            Self::Circ => 1.0 - (1.0 - square).sqrt(),
            Self::Back => square * (time - 1.701_58 * left),
            Self::Elastic => doubling() * portable::cos(left * TAU / 0.3),
            Self::Bounce => height_of_ball(left),
        }
    }
}

/// A ball that is dropped from 1 and keeps half of its speed at each bounce, until its third hop ends.
fn height_of_ball(time: f32) -> f32 {
    // The fall takes one unit of time, and the hops one, a half and a quarter.
    let time = time * 2.75;
    let (top, half_span) = match time {
        ..1.0 => (0.0, 1.0),
        ..2.0 => (1.5, 0.5),
        ..2.5 => (2.25, 0.25),
        _ => (2.625, 0.125),
    };
    half_span * half_span - (time - top) * (time - top)
}

#[cfg(test)]
mod tests {
    use super::Ease::{self, *};

    const ALL: [Ease; 11] = [
        Linear, Sine, Quad, Cubic, Quart, Quint, Expo, Circ, Back, Elastic, Bounce,
    ];

    #[test]
    fn every_curve_runs_from_0_to_1_without_a_jump() {
        for ease in ALL {
            for curve in [Ease::ease_in, Ease::ease_out, Ease::ease_in_out] {
                let ends = [f32::NAN, -3.0, 0.0, 1.0, f32::INFINITY].map(|time| curve(ease, time));
                assert_eq!(ends, [0.0, 0.0, 0.0, 1.0, 1.0], "{ease:?}");
                for step in 0..10_000_u16 {
                    let [a, b] = [step, step + 1].map(|it| curve(ease, f32::from(it) / 1e4));
                    assert!((a - b).abs() < 0.015, "{ease:?} jumps at {step}");
                }
            }
            assert_eq!(ease.ease_in_out(0.5), 0.5);
        }
    }

    #[test]
    fn the_curves_have_their_textbook_values() {
        let expected = [
            0.5, 0.292_893, 0.25, 0.125, 0.0625, 0.031_25, 0.031_25, 0.133_975, -0.087_697,
            -0.015_625, 0.234_375,
        ];
        for (ease, expected) in ALL.into_iter().zip(expected) {
            assert!((ease.ease_in(0.5) - expected).abs() < 1e-5, "{ease:?}");
        }
    }
}
