//! Pixels that the caller owns.

use fearless_simd::{Simd, u32x16};

use crate::error::{Error, Result};
use crate::graphics::Image;

/// Pixels to draw into, row by row from the top, each `0x00RRGGBB`.
#[derive(Debug)]
pub struct Surface<'a> {
    pub(super) pixels: &'a mut [u32],
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(super) age: u8,
    pub(super) format: PixelFormat,
}

impl<'a> Surface<'a> {
    /// A surface whose contents are unknown, so that all of it is drawn.
    ///
    /// # Errors
    /// A side is 0 or above 16,384, there are over 2²⁶ pixels, or `pixels` does not hold
    /// `width * height`.
    pub fn new(pixels: &'a mut [u32], width: u32, height: u32) -> Result<Self> {
        Image::check_size(width, height)?;
        if pixels.len() != width as usize * height as usize {
            return Err(Error::invalid(
                format!("a {width}x{height} surface"),
                format!("cannot be {} pixels long", pixels.len()),
            ));
        }
        Ok(Self {
            pixels,
            width,
            height,
            age: 0,
            format: PixelFormat::Rgb,
        })
    }

    /// Says that the pixels still hold what the same renderer drew `age` draws ago, so that only
    /// what has changed since is drawn. That is 1 for a buffer used every time; 0 is unknown.
    #[must_use]
    pub fn age(mut self, age: u8) -> Self {
        self.age = age;
        self
    }

    /// Has the pixels drawn as a browser's canvas takes them, which spares a pass over all of them.
    #[cfg(all(web, feature = "window"))]
    pub(crate) fn for_canvas(mut self) -> Self {
        self.format = PixelFormat::Canvas;
        self
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum PixelFormat {
    /// `0x00RRGGBB`.
    Rgb,
    /// `0xAARRGGBB`, as a tile has them.
    Premultiplied,
    /// The bytes red, green, blue and 255.
    #[cfg(all(web, feature = "window"))]
    Canvas,
}

impl PixelFormat {
    /// `pixels` are premultiplied.
    #[inline(always)]
    pub(super) fn encode<S: Simd>(self, pixels: u32x16<S>) -> u32x16<S> {
        let kept_bits = match self {
            Self::Rgb => 0x00ff_ffff,
            Self::Premultiplied => u32::MAX,
            #[cfg(all(web, feature = "window"))]
            Self::Canvas => return swap_red_and_blue(pixels) | 0xff00_0000,
        };
        pixels & kept_bits
    }
}

#[cfg(all(web, feature = "window"))]
#[inline(always)]
fn swap_red_and_blue<S: Simd>(pixels: u32x16<S>) -> u32x16<S> {
    use fearless_simd::{prelude::*, u8x64};
    const PLACES: [[u8; 16]; 4] = [[2, 1, 0, 3, 6, 5, 4, 7, 10, 9, 8, 11, 14, 13, 12, 15]; 4];
    pixels.swizzle_dyn_within_blocks(u8x64::from_slice(pixels.simd, PLACES.as_flattened()))
}
