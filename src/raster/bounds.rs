//! The quickest minimum and maximum of vectors of floats.
//!
//! WebAssembly's usual ones take pains over NaN and the sign of zero, at eight times the cost. Its
//! others are x86's: where the two cannot be compared, they give the bound.

#[cfg(target_feature = "simd128")]
use std::arch::wasm32::{f32x4_pmax, f32x4_pmin};

use fearless_simd::{Simd, f32x16, prelude::*};

#[cfg(target_feature = "simd128")]
use super::quarters::quarterwise;

pub(super) trait Bounds<S: Simd> {
    fn at_least(self, bound: impl SimdInto<f32x16<S>, S>) -> Self;
    fn at_most(self, bound: impl SimdInto<f32x16<S>, S>) -> Self;
}

impl<S: Simd> Bounds<S> for f32x16<S> {
    #[inline(always)]
    fn at_least(self, bound: impl SimdInto<Self, S>) -> Self {
        let bound: Self = bound.simd_into(self.simd);
        #[cfg(target_feature = "simd128")]
        if let Some(token) = self.simd.level().as_wasm_simd128() {
            let (bound, values) = (bound.to_array(), self.to_array());
            return quarterwise!(token, f32x16, f32x4_pmax, bound, values).simd_into(self.simd);
        }
        self.max(bound)
    }

    #[inline(always)]
    fn at_most(self, bound: impl SimdInto<Self, S>) -> Self {
        let bound: Self = bound.simd_into(self.simd);
        #[cfg(target_feature = "simd128")]
        if let Some(token) = self.simd.level().as_wasm_simd128() {
            let (bound, values) = (bound.to_array(), self.to_array());
            return quarterwise!(token, f32x16, f32x4_pmin, bound, values).simd_into(self.simd);
        }
        self.min(bound)
    }
}
