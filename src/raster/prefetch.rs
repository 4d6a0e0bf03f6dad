//! Asks for the next tile's pixels while this tile's are written.
//!
//! A tile's rows are too short and too far apart for the processor to see them coming, and waiting
//! for them costs a quarter of a light frame.

use fearless_simd::Simd;

/// Fetches the row of the tile to the right of the one that starts at `row[0]`.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn next_tile<S: Simd>(simd: S, row: &[u32]) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};

    use super::tiling::TILE;

    const CACHE_LINE_PIXELS: usize = 16;
    fearless_simd::kernel!(
        #[inline(always)]
        fn fetch(_token: Sse2, pixel: &u32) {
            _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(pixel).cast());
        }
    );
    if let (Some(token), Some(next)) = (simd.level().as_sse2(), row.get(TILE..2 * TILE)) {
        for [first, ..] in next.as_chunks::<CACHE_LINE_PIXELS>().0 {
            fetch(token, first);
        }
    }
}

/// Stable Rust has no safe prefetch here.
#[cfg(not(target_arch = "x86_64"))]
pub(super) fn next_tile<S: Simd>(_: S, _: &[u32]) {}
