//! Colour arithmetic on a block, in 16-bit lanes.

use fearless_simd::{Simd, f32x16, i16x32, prelude::*, u8x64, u16x32, u32x16};

use super::item::Blend;
use super::weight::{FULL, Weights};
use crate::graphics::Color;

/// Sixteen pixels with each channel in a lane of its own.
#[derive(Clone, Copy)]
pub(super) struct Channels<S: Simd> {
    blue_red: i16x32<S>,
    green_alpha: i16x32<S>,
}

/// A fraction for each channel.
#[derive(Clone, Copy)]
pub(super) struct Tint<S: Simd>([Weights<S>; 2]);

impl<S: Simd> Tint<S> {
    /// `None` if it would change nothing.
    #[inline(always)]
    pub(super) fn new(simd: S, color: Color) -> Option<Self> {
        if color == Color::WHITE {
            return None;
        }
        Some(Self::of(Channels::splat(simd, color)))
    }

    #[inline(always)]
    fn of(levels: Channels<S>) -> Self {
        Self([
            Weights::from_levels(levels.blue_red),
            Weights::from_levels(levels.green_alpha),
        ])
    }
}

/// How much each channel changes from one colour to another.
#[derive(Clone, Copy)]
pub(super) struct ColorStep([u32; 2]);

impl ColorStep {
    pub(super) fn new(from: Color, to: Color) -> Self {
        let [from, to] = [from, to].map(|color| color.premultiplied().to_le_bytes());
        let change = |byte: usize| u32::from(u16::from(to[byte]).wrapping_sub(from[byte].into()));
        Self([change(0) | change(2) << 16, change(1) | change(3) << 16])
    }
}

impl<S: Simd> Channels<S> {
    /// Premultiplied.
    #[inline(always)]
    pub(super) fn splat(simd: S, color: Color) -> Self {
        Self::unpack(u32x16::splat(simd, color.premultiplied()))
    }

    #[inline(always)]
    pub(super) fn unpack(pixels: u32x16<S>) -> Self {
        let pairs: u16x32<S> = pixels.bitcast();
        Self {
            blue_red: (pairs & 0xff).bitcast(),
            green_alpha: (pairs >> 8).bitcast(),
        }
    }

    #[inline(always)]
    pub(super) fn pack(self) -> u32x16<S> {
        (self.blue_red | (self.green_alpha << 8)).bitcast()
    }

    #[inline(always)]
    pub(super) fn mix(self, to: Self, weights: Weights<S>) -> Self {
        Self {
            blue_red: self.blue_red + weights.scale(to.blue_red - self.blue_red),
            green_alpha: self.green_alpha + weights.scale(to.green_alpha - self.green_alpha),
        }
    }

    /// Takes these shares of a step.
    #[inline(always)]
    pub(super) fn advance(self, ColorStep(step): ColorStep, weights: Weights<S>) -> Self {
        let simd = weights.0.simd;
        Self {
            blue_red: self.blue_red + weights.scale(u32x16::splat(simd, step[0]).bitcast()),
            green_alpha: self.green_alpha + weights.scale(u32x16::splat(simd, step[1]).bitcast()),
        }
    }

    #[inline(always)]
    pub(super) fn fade(self, weights: Weights<S>) -> Self {
        self.tint(Tint([weights; 2]))
    }

    #[inline(always)]
    pub(super) fn tint(self, Tint([blue_red, green_alpha]): Tint<S>) -> Self {
        Self {
            blue_red: blue_red.scale(self.blue_red),
            green_alpha: green_alpha.scale(self.green_alpha),
        }
    }
}

/// What becomes of the premultiplied pixels `below` under those `above`.
#[inline(always)]
pub(super) fn combine<S: Simd>(blend: Blend, above: u32x16<S>, below: u32x16<S>) -> u32x16<S> {
    match blend {
        Blend::Over | Blend::Abut => over(above, below),
        Blend::Add => add(above, below),
        Blend::Tint => product(above, below),
        Blend::Multiply => {
            let alone = add(showing(below, above), showing(above, below));
            add(product(above, below), alone)
        }
        Blend::Mask => showing(below, !above),
    }
}

/// Lays the premultiplied pixels `above` over `below`.
#[inline(always)]
pub(super) fn over<S: Simd>(above: u32x16<S>, below: u32x16<S>) -> u32x16<S> {
    add(above, showing(below, above))
}

/// What shows of `pixels` through `cover`.
#[inline(always)]
fn showing<S: Simd>(pixels: u32x16<S>, cover: u32x16<S>) -> u32x16<S> {
    Channels::unpack(pixels)
        .fade(Weights::transparency(cover))
        .pack()
}

#[inline(always)]
fn product<S: Simd>(above: u32x16<S>, below: u32x16<S>) -> u32x16<S> {
    let tint = Tint::of(Channels::unpack(above));
    Channels::unpack(below).tint(tint).pack()
}

/// Adds each channel, up to its brightest.
#[inline(always)]
fn add<S: Simd>(above: u32x16<S>, below: u32x16<S>) -> u32x16<S> {
    let below: u8x64<S> = below.bitcast();
    below.saturating_add(above.bitcast::<u8x64<S>>()).bitcast()
}

/// One colour, ready to be laid on blocks.
#[derive(Clone, Copy)]
pub(super) struct Brush<S: Simd> {
    pixels: u32x16<S>,
    /// The weight of full coverage.
    strength: f32,
}

impl<S: Simd> Brush<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, color: Color) -> Self {
        Self {
            pixels: u32x16::splat(simd, u32::from_be_bytes([255, color.r, color.g, color.b])),
            strength: f32::from(color.a) * (f32::from(FULL) / 255.0),
        }
    }

    #[inline(always)]
    pub(super) fn diluted(self, share: f32) -> Self {
        Self {
            strength: self.strength * share,
            ..self
        }
    }

    /// What a block that is wholly covered becomes, if that does not depend on what it was.
    #[inline(always)]
    pub(super) fn opaque(self) -> Option<u32x16<S>> {
        if self.strength > f32::from(FULL - 1) {
            Some(self.pixels)
        } else {
            None
        }
    }

    /// `coverage` is from 0 to 1.
    #[inline(always)]
    pub(super) fn lay(self, below: u32x16<S>, coverage: f32x16<S>) -> u32x16<S> {
        let weights = Weights::from_floats(coverage * self.strength);
        let color = Channels::unpack(self.pixels);
        Channels::unpack(below).mix(color, weights).pack()
    }
}
