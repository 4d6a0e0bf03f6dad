//! Pixels in memory.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::Color;
use crate::error::{Error, Result};
use crate::math::check;

/// A picture in memory. Clones share the pixels, and only clones compare equal, so one can be
/// the key of a texture cache.
#[derive(Clone)]
pub struct Image(Arc<Pixels>);

struct Pixels {
    width: u32,
    height: u32,
    premultiplied: Vec<u32>,
    opaque: bool,
}

/// A rectangle of whole pixels inside an image, from its top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub x: u16,
    pub y: u16,
    pub width: u16,
    pub height: u16,
}

impl Image {
    /// The most pixels along either side.
    pub(crate) const MAX_SIDE: u32 = 16_384;
    /// The most pixels in all: 256 MB.
    pub(crate) const MAX_PIXELS: u64 = 1 << 26;

    /// Makes an image by asking `pixel` for the colour at each `(x, y)`, from the top left.
    ///
    /// # Errors
    /// A side is 0 or above 16,384, or there are more than 2²⁶ pixels.
    pub fn from_fn(
        width: u32,
        height: u32,
        mut pixel: impl FnMut(u32, u32) -> Color,
    ) -> Result<Self> {
        Self::check_size(width, height)?;
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            pixels.extend((0..width).map(|x| pixel(x, y).premultiplied()));
        }
        Ok(Self::from_premultiplied(width, height, pixels))
    }

    /// Its width in pixels.
    pub fn width(&self) -> u32 {
        self.0.width
    }

    /// Its height in pixels.
    pub fn height(&self) -> u32 {
        self.0.height
    }

    /// Its pixels row by row from the top, each `0xAARRGGBB` with premultiplied alpha.
    pub fn pixels(&self) -> &[u32] {
        &self.0.premultiplied
    }

    pub(crate) fn check_size(width: u32, height: u32) -> Result<()> {
        check::within("image width", width, 1..=Self::MAX_SIDE)?;
        check::within("image height", height, 1..=Self::MAX_SIDE)?;
        let count = u64::from(width) * u64::from(height);
        check::within("image pixel count", count, 1..=Self::MAX_PIXELS).map(drop)
    }

    /// The size must have passed [`Self::check_size`].
    pub(crate) fn from_premultiplied(width: u32, height: u32, pixels: Vec<u32>) -> Self {
        debug_assert_eq!(pixels.len(), width as usize * height as usize);
        Self(Arc::new(Pixels {
            width,
            height,
            opaque: pixels.iter().all(|pixel| pixel >> 24 == 0xff),
            premultiplied: pixels,
        }))
    }

    pub(crate) fn is_opaque(&self) -> bool {
        self.0.opaque
    }

    pub(crate) fn whole(&self) -> Region {
        Region {
            x: 0,
            y: 0,
            width: self.width() as u16,
            height: self.height() as u16,
        }
    }

    pub(crate) fn region(&self, x: u32, y: u32, width: u32, height: u32) -> Result<Region> {
        let fits = |start: u32, length: u32, side: u32| {
            length > 0 && start.checked_add(length).is_some_and(|end| end <= side)
        };
        if !fits(x, width, self.width()) || !fits(y, height, self.height()) {
            return Err(Error::invalid(
                format!("the {width}x{height} region at ({x}, {y})"),
                format!("is not inside the {}x{} image", self.width(), self.height()),
            ));
        }
        Ok(Region {
            x: x as u16,
            y: y as u16,
            width: width as u16,
            height: height as u16,
        })
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Image {}

impl Hash for Image {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{})", self.width(), self.height())
    }
}
