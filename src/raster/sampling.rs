//! Reads an image's colour at any position, clamped to a region.
//!
//! Texels are fetched one by one and then used as vectors, and a vector load stalls on narrow
//! stores just before it. So each step is done for a whole strip of blocks before the next.

use fearless_simd::{Simd, f32x16, i16x32, i32x16, prelude::*, u32x16};

use super::blend::{Channels, Tint};
use super::weight::{BITS, Weights};
use crate::graphics::{Image, Region};

/// The pixels of a region of an image.
#[derive(Clone, Copy)]
pub(super) struct Texels<'a> {
    /// From the region's first to the image's last.
    pub pixels: &'a [u32],
    pub stride: u32,
    pub width: u16,
    pub height: u16,
    pub opaque: bool,
}

impl<'a> Texels<'a> {
    #[inline]
    pub(super) fn new(image: &'a Image, region: Region) -> Self {
        let first = usize::from(region.y) * image.width() as usize + usize::from(region.x);
        Self {
            pixels: &image.pixels()[first..],
            stride: image.width(),
            width: region.width,
            height: region.height,
            opaque: image.is_opaque(),
        }
    }
}

/// The texels that one block of pixels reads. It is located, fetched and shaded, in that order.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Lookup {
    /// Of the nearest texel, or of the top left one of four.
    indices: [u32; 16],
    /// The weights of the right and of the lower texels.
    rightwards: [i16; 32],
    downwards: [i16; 32],
    /// How much of each pixel the image covers.
    pub coverage: [i16; 32],
    /// Pairs of neighbours in a row. Nearest texels, and in the end the block's colours, take the
    /// first half of `upper`.
    upper: [[u32; 2]; 16],
    lower: [[u32; 2]; 16],
}

impl Lookup {
    /// Fixed-point units in one texel.
    pub(super) const UNITS: f64 = (1 << BITS) as f64;

    /// Positions are in [`Self::UNITS`]. Bilinear ones count from the centre of the first texel,
    /// others from its corner.
    #[inline(always)]
    pub(super) fn locate<S: Simd, const BILINEAR: bool>(
        &mut self,
        texels: Texels<'_>,
        u: f32x16<S>,
        v: f32x16<S>,
    ) {
        // A bilinear position stops just short of the last texel, and so always has a next one.
        let u = confine(u, texels.width - u16::from(BILINEAR));
        let v = confine(v, texels.height - u16::from(BILINEAR));
        if BILINEAR {
            self.rightwards = Weights::from_fractions(u).0.into();
            self.downwards = Weights::from_fractions(v).0.into();
        }
        let (column, row) = (u >> BITS, v >> BITS);
        let indices = row * texels.stride as i32 + column;
        indices.cast_unsigned().store_array(&mut self.indices);
    }

    /// Turns the fetched texels into [`Self::color`].
    #[inline(always)]
    pub(super) fn shade<S: Simd, const BILINEAR: bool>(&mut self, simd: S, tint: Option<Tint<S>>) {
        let mut color = self.filtered::<S, BILINEAR>(simd);
        if let Some(tint) = tint {
            color = color.tint(tint);
        }
        let color = color.fade(Weights(i16x32::load_array_ref(simd, &self.coverage)));
        color
            .pack()
            .store_slice(&mut self.upper.as_flattened_mut()[..16]);
    }

    /// Premultiplied.
    #[inline(always)]
    pub(super) fn color<S: Simd>(&self, simd: S) -> u32x16<S> {
        u32x16::from_slice(simd, &self.upper.as_flattened()[..16])
    }

    #[inline(always)]
    pub(super) fn filtered<S: Simd, const BILINEAR: bool>(&self, simd: S) -> Channels<S> {
        if !BILINEAR {
            return Channels::unpack(self.color(simd));
        }
        let rightwards = Weights(i16x32::load_array_ref(simd, &self.rightwards));
        let upper = mix_pairs(simd, &self.upper, rightwards);
        let lower = mix_pairs(simd, &self.lower, rightwards);
        upper.mix(
            lower,
            Weights(i16x32::load_array_ref(simd, &self.downwards)),
        )
    }
}

/// One for each block of a strip.
pub(super) struct Lookups(pub [Lookup; 64]);

impl Default for Lookups {
    fn default() -> Self {
        Self([Lookup::default(); 64])
    }
}

impl Lookups {
    /// Fetches the texels that the first `count` have located.
    #[inline(never)]
    pub(super) fn fetch<const BILINEAR: bool>(&mut self, texels: Texels<'_>, count: usize) {
        let lookups = &mut self.0[..count];
        if !BILINEAR {
            for Lookup { indices, upper, .. } in lookups {
                for (texel, index) in upper.as_flattened_mut().iter_mut().zip(indices) {
                    *texel = texels.pixels[*index as usize];
                }
            }
            return;
        }
        let step = if texels.height > 1 { texels.stride } else { 0 };
        let lower = &texels.pixels[step as usize..];
        // Of equal length, so that one bounds check serves both.
        let upper = &texels.pixels[..lower.len()];
        if texels.width == 1 {
            for lookup in lookups {
                lookup.upper = lookup.indices.map(|index| [upper[index as usize]; 2]);
                lookup.lower = lookup.indices.map(|index| [lower[index as usize]; 2]);
            }
            return;
        }
        for lookup in lookups {
            for lane in 0..16 {
                let index = lookup.indices[lane] as usize;
                lookup.upper[lane] = pair(upper, index);
                lookup.lower[lane] = pair(lower, index);
            }
        }
    }
}

/// Not `copy_from_slice`, which is several times slower under debug assertions.
#[inline(always)]
fn pair(pixels: &[u32], index: usize) -> [u32; 2] {
    (pixels[index..index + 2].try_into()).expect("the range is two long")
}

/// Brings `positions` within the first `count` texels, even those that are not numbers.
#[inline(always)]
fn confine<S: Simd>(positions: f32x16<S>, count: u16) -> i32x16<S> {
    let last = (i32::from(count) << BITS) - 1;
    positions.to_int::<i32x16<S>>().min(last).max(0)
}

#[inline(always)]
fn mix_pairs<S: Simd>(simd: S, pairs: &[[u32; 2]; 16], weight: Weights<S>) -> Channels<S> {
    let (first, second) = pairs.as_flattened().split_at(16);
    let (first, second) = (
        u32x16::from_slice(simd, first),
        u32x16::from_slice(simd, second),
    );
    let (left, right) = first.deinterleave(second);
    Channels::unpack(left).mix(Channels::unpack(right), weight)
}
