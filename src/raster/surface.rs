//! Pixels that the caller owns.

use crate::error::{Error, Result};
use crate::graphics::Image;

/// Pixels to draw into, row by row from the top, each `0x00RRGGBB`.
#[derive(Debug)]
pub struct Surface<'a> {
    pub(super) pixels: &'a mut [u32],
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(super) age: u8,
    /// Only the engine's own have.
    pub(super) has_alpha: bool,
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
            has_alpha: false,
        })
    }

    /// Says that the pixels still hold what the same renderer drew `age` draws ago, so that only
    /// what has changed since is drawn. That is 1 for a buffer used every time; 0 is unknown.
    #[must_use]
    pub fn age(mut self, age: u8) -> Self {
        self.age = age;
        self
    }

    /// The bits of a premultiplied pixel that it holds.
    pub(super) fn kept_bits(&self) -> u32 {
        if self.has_alpha {
            u32::MAX
        } else {
            0x00ff_ffff
        }
    }
}
