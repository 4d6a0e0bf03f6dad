//! Fractions in 15 bits, and the rounding multiplication by one.
//!
//! Most processors have that as one instruction, which the portable vectors do not offer. It
//! halves the work of blending, and every version here gives the same result.

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::vqrdmulhq_s16;
#[cfg(target_feature = "simd128")]
use std::arch::wasm32::i16x8_q15mulr_sat;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{_mm_mulhrs_epi16, _mm256_mulhrs_epi16, _mm512_mulhrs_epi16};

use fearless_simd::{Simd, f32x16, i16x32, i32x16, prelude::*, u8x64, u16x32, u32x16};

#[cfg(target_feature = "simd128")]
use super::quarters::quarterwise;

/// Bits after the point.
pub(super) const BITS: u32 = 15;
/// Stands for 1. It is close enough to leave any colour as it is.
pub(super) const FULL: i16 = i16::MAX;

/// A fraction for each of two channels of each of sixteen pixels.
#[derive(Clone, Copy)]
pub(super) struct Weights<S: Simd>(pub i16x32<S>);

/// Fills each pixel's two lanes with the bytes at these places in it.
#[inline(always)]
fn spread<S: Simd, const LOW: u8, const HIGH: u8>(pixels: u32x16<S>) -> u16x32<S> {
    let places = const {
        let mut places = [0; 64];
        let mut byte = 0;
        while byte < 64 {
            places[byte] = (byte % 16 / 4 * 4) as u8 + if byte % 2 == 0 { LOW } else { HIGH };
            byte += 1;
        }
        places
    };
    let places: u8x64<S> = places.simd_into(pixels.simd);
    pixels.swizzle_dyn_within_blocks(places).bitcast()
}

impl<S: Simd> Weights<S> {
    /// From numbers between 0 and [`FULL`].
    #[inline(always)]
    pub(super) fn from_floats(values: f32x16<S>) -> Self {
        let values: i32x16<S> = values.to_int();
        Self(spread::<S, 0, 1>(values.bitcast()).bitcast())
    }

    /// What follows the point in fixed-point numbers.
    #[inline(always)]
    pub(super) fn from_fractions(values: i32x16<S>) -> Self {
        Self(spread::<S, 0, 1>(values.bitcast()).bitcast::<i16x32<S>>() & FULL)
    }

    /// From numbers between 0 and 255.
    #[inline(always)]
    pub(super) fn from_levels(levels: i16x32<S>) -> Self {
        Self((levels << 7) | (levels >> 1))
    }

    /// How much shows through each of these pixels.
    #[inline(always)]
    pub(super) fn transparency(pixels: u32x16<S>) -> Self {
        Self((!spread::<S, 3, 3>(pixels) >> 1).bitcast())
    }

    /// `values` times these fractions, rounded.
    #[inline(always)]
    pub(super) fn scale(self, values: i16x32<S>) -> i16x32<S> {
        #[cfg(any(
            target_arch = "x86_64",
            target_arch = "aarch64",
            target_feature = "simd128"
        ))]
        if let Some(scaled) = scale_natively(values.simd.level(), values.into(), self.0.into()) {
            return scaled.simd_into(values.simd);
        }
        let (low, high) = values.widening_mul(self.0);
        let half = 1 << (BITS - 1);
        ((low + half) >> BITS).narrow((high + half) >> BITS)
    }
}

/// Calls a kernel on each of the vectors of type `$vector` that make up `$a` and `$b`.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! piecewise {
    ($token:ident: $set:ident, $vector:ident, $instruction:ident, $a:ident, $b:ident) => {{
        use fearless_simd::{$set, $vector};
        fearless_simd::kernel!(
            #[inline(always)]
            fn scale(token: $set, a: $vector<$set>, b: $vector<$set>) -> $vector<$set> {
                $instruction(a.into(), b.into()).simd_into(token)
            }
        );
        const LANES: usize = <$vector<$set> as SimdBase<$set>>::LEN;
        let mut scaled = [0; 32];
        let mut piece = 0;
        while piece < 32 / LANES {
            let a = $vector::load_array($token, $a.as_chunks().0[piece]);
            let b = $vector::load_array($token, $b.as_chunks().0[piece]);
            scaled.as_chunks_mut().0[piece] = scale($token, a, b).to_array();
            piece += 1;
        }
        scaled
    }};
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn scale_natively(level: fearless_simd::Level, a: [i16; 32], b: [i16; 32]) -> Option<[i16; 32]> {
    use fearless_simd::Level;
    match level {
        Level::Avx512(token) => Some(piecewise!(token: Avx512, i16x32, _mm512_mulhrs_epi16, a, b)),
        Level::Avx2(token) => Some(piecewise!(token: Avx2, i16x16, _mm256_mulhrs_epi16, a, b)),
        Level::Sse4_2(token) => Some(piecewise!(token: Sse4_2, i16x8, _mm_mulhrs_epi16, a, b)),
        _ => None,
    }
}

#[cfg(target_arch = "aarch64")]
#[inline(always)]
fn scale_natively(level: fearless_simd::Level, a: [i16; 32], b: [i16; 32]) -> Option<[i16; 32]> {
    let token = level.as_neon()?;
    Some(piecewise!(token: Neon, i16x8, vqrdmulhq_s16, a, b))
}

#[cfg(target_feature = "simd128")]
#[inline(always)]
fn scale_natively(level: fearless_simd::Level, a: [i16; 32], b: [i16; 32]) -> Option<[i16; 32]> {
    let token = level.as_wasm_simd128()?;
    Some(quarterwise!(token, i16x32, i16x8_q15mulr_sat, a, b))
}
