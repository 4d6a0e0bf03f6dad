//! Asks for the next tile's pixels while this tile is painted and written.
//!
//! A tile's rows are too short and too far apart for the processor to see them coming, and waiting
//! for them costs a quarter of a light frame. Asking for many at once waits too, so a shader asks for
//! a few as it goes.

use fearless_simd::Simd;

use super::tiling::TILE;

/// The lines of the next tile that have not been asked for. It holds an address and no borrow, since
/// it never reads.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Prefetch {
    address: usize,
    /// In bytes.
    stride: usize,
    lines: usize,
}

impl Prefetch {
    /// For the tile to the right of the one that starts at `corner[0]`.
    pub(super) fn next_to(corner: &[u32], stride: usize, lines: usize) -> Self {
        Self {
            address: corner.as_ptr().wrapping_add(TILE).addr(),
            stride: stride * size_of::<u32>(),
            lines,
        }
    }

    #[inline(always)]
    pub(super) fn line<S: Simd>(&mut self, simd: S) {
        if self.lines > 0 {
            fetch_line(simd, self.address);
            self.address = self.address.wrapping_add(self.stride);
            self.lines -= 1;
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn fetch_line<S: Simd>(simd: S, address: usize) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};

    const CACHE_LINE: usize = 64;
    fearless_simd::kernel!(
        #[inline(always)]
        fn fetch(_token: Sse2, address: usize) {
            _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(address));
        }
    );
    if let Some(token) = simd.level().as_sse2() {
        for part in 0..TILE * size_of::<u32>() / CACHE_LINE {
            fetch(token, address.wrapping_add(part * CACHE_LINE));
        }
    }
}

/// Stable Rust has no safe prefetch here.
#[cfg(not(target_arch = "x86_64"))]
fn fetch_line<S: Simd>(_: S, _: usize) {}
