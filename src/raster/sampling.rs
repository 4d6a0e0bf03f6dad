//! Reads an image's colour at any position, clamped to a region.
//!
//! A whole strip of blocks is located before any is fetched. The indices then come from memory, which
//! is quicker than taking them out of a vector.

use fearless_simd::{Simd, f32x16, i16x32, i32x16, prelude::*, u32x4, u32x16, u64x8};

use super::blend::Channels;
use super::weight::{BITS, Weights};
use crate::graphics::{Image, Region};

/// A loop over a few numbers, which a build for size would not unroll by itself.
macro_rules! unrolled {
    (for $name:ident in lanes $body:block) => {
        unrolled!(for $name in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] $body)
    };
    (for $name:ident in [$($value:literal),*] $body:block) => {
        $({
            let $name: usize = $value;
            $body
        })*
    };
}

/// The pixels of a region of an image.
#[derive(Clone, Copy)]
pub(super) struct Texels<'a> {
    /// From a margin before the region's first to one after the image's last.
    padded: &'a [u32],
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
            padded: &image.padded()[first..],
            stride: image.width(),
            width: region.width,
            height: region.height,
            opaque: image.is_opaque(),
        }
    }

    /// The row of the region that is nearest to `y`, with a margin of junk at each end.
    #[inline(always)]
    pub(super) fn line(self, y: i32) -> &'a [u32] {
        let y = y.min(i32::from(self.height) - 1).max(0) as usize;
        &self.padded[y * self.stride as usize..][..usize::from(self.width) + 2 * Image::MARGIN]
    }

    /// From the region's first on.
    #[inline(always)]
    fn pixels(self) -> &'a [u32] {
        &self.padded[Image::MARGIN..]
    }
}

/// Where the pixels of one block lie among the texels.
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

    /// The colours at the positions that were located.
    #[inline(always)]
    pub(super) fn fetch<S: Simd, const BILINEAR: bool>(
        &self,
        simd: S,
        texels: Texels<'_>,
    ) -> Channels<S> {
        let pixels = texels.pixels();
        if !BILINEAR {
            let mut nearest = [0; 16];
            unrolled!(for lane in lanes {
                nearest[lane] = pixels[self.indices[lane] as usize];
            });
            return Channels::unpack(nearest.simd_into(simd));
        }
        // A region of one row or one column gives what lies beyond it no weight.
        let step = if texels.height > 1 { texels.stride } else { 0 };
        let lower = &pixels[step as usize..];
        // Of equal length, so that one bounds check serves both.
        let upper = &pixels[..lower.len()];
        let (mut above, mut below) = ([0; 16], [0; 16]);
        unrolled!(for lane in lanes {
            let (place, index) = (place_of_pair(lane), self.indices[lane] as usize);
            (above[place], below[place]) = (pair(upper, index), pair(lower, index));
        });
        let rightwards = Weights(i16x32::load_array_ref(simd, &self.rightwards));
        let downwards = Weights(i16x32::load_array_ref(simd, &self.downwards));
        mix_pairs(simd, above, rightwards).mix(mix_pairs(simd, below, rightwards), downwards)
    }
}

/// One for each block of a strip.
pub(super) struct Lookups(pub [Lookup; 64]);

impl Default for Lookups {
    fn default() -> Self {
        Self([Lookup::default(); 64])
    }
}

/// Mixes the texel at each of `indices` with its right neighbour.
#[inline(always)]
pub(super) fn fetch_pairs<S: Simd>(
    texels: &[u32],
    indices: &[u32; 16],
    rightwards: Weights<S>,
) -> Channels<S> {
    let mut pairs = [0; 16];
    unrolled!(for lane in lanes {
        pairs[place_of_pair(lane)] = pair(texels, indices[lane] as usize);
    });
    mix_pairs(rightwards.0.simd, pairs, rightwards)
}

/// In the order that puts each pair's halves in their own lane with one shuffle.
#[inline(always)]
fn place_of_pair(lane: usize) -> usize {
    lane / 4 * 2 + lane % 2 + lane % 4 / 2 * 8
}

/// Two neighbours in a row, as one load.
#[inline(always)]
fn pair(pixels: &[u32], index: usize) -> u64 {
    let pair = &pixels[index..index + 2];
    u64::from(pair[0]) | u64::from(pair[1]) << 32
}

/// Brings `positions` within the first `count` texels, even those that are not numbers.
#[inline(always)]
fn confine<S: Simd>(positions: f32x16<S>, count: u16) -> i32x16<S> {
    let last = (i32::from(count) << BITS) - 1;
    positions.to_int::<i32x16<S>>().min(last).max(0)
}

#[inline(always)]
fn mix_pairs<S: Simd>(simd: S, pairs: [u64; 16], weight: Weights<S>) -> Channels<S> {
    let (halves, _) = pairs.as_chunks::<8>();
    let first: u32x16<S> = u64x8::load_array(simd, halves[0]).bitcast();
    let second: u32x16<S> = u64x8::load_array(simd, halves[1]).bitcast();
    let (first, second): ([u32; 16], [u32; 16]) = (first.into(), second.into());
    let (mut left, mut right) = ([0; 16], [0; 16]);
    unrolled!(for run in [0, 4, 8, 12] {
        let a = u32x4::from_slice(simd, &first[run..run + 4]);
        let (even, odd) = a.deinterleave(u32x4::from_slice(simd, &second[run..run + 4]));
        even.store_slice(&mut left[run..run + 4]);
        odd.store_slice(&mut right[run..run + 4]);
    });
    Channels::unpack(left.simd_into(simd)).mix(Channels::unpack(right.simd_into(simd)), weight)
}
