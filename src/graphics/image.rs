//! Pixels in memory.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::replacement::Replacement;
use super::{Color, resample};
use crate::error::{Error, Result};
use crate::math::{Vec2, check};
use crate::memory::Census;

/// A picture in memory. Clones share the pixels, and only clones compare equal, so one can be
/// the key of a texture cache.
#[derive(Clone, Serialize, Deserialize)]
pub struct Image(#[serde(with = "crate::wire::shared")] Arc<Pixels>);

struct Pixels {
    width: u32,
    height: u32,
    /// Premultiplied, between two margins.
    padded: Vec<u32>,
    opaque: bool,
    /// Smaller copies of its regions, by how often each side is halved. Made when first drawn.
    halved: Mutex<FxHashMap<(Region, [u8; 2]), Image>>,
    wrapped: OnceLock<Image>,
    /// Only an image whose file is watched has this.
    replacement: OnceLock<Arc<Replacement<Image>>>,
    /// The memory of an original and of all the copies made from it, which share this counter.
    total_bytes: Arc<AtomicUsize>,
}

/// A rectangle of whole pixels inside an image, from its top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Region {
    pub x: u16,
    pub y: u16,
    pub width: u16,
    pub height: u16,
}

impl Region {
    #[inline]
    pub(crate) fn size(self) -> Vec2 {
        Vec2::new(self.width.into(), self.height.into())
    }
}

impl Image {
    /// The most pixels along either side.
    pub(crate) const MAX_SIDE: u32 = 16_384;
    /// The most pixels in all: 256 MB.
    pub(crate) const MAX_PIXELS: u64 = 1 << 26;

    /// Spare pixels before the first and after the last, so that a vector may overhang any row.
    pub(crate) const MARGIN: usize = 8;
    /// Enough for a vector of four texels, from the one after any.
    pub(crate) const WRAPPED_COLUMNS: u16 = 4;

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

    /// The colour at `(x, y)` from the top left, as [`from_fn`](Self::from_fn) takes it, or `None`
    /// outside the image. The more translucent a pixel is, the more its colour is rounded.
    pub fn pixel(&self, x: u32, y: u32) -> Option<Color> {
        let is_inside = x < self.width() && y < self.height();
        is_inside.then(|| Color::from_premultiplied(self.pixels()[(y * self.width() + x) as usize]))
    }

    /// A copy of a rectangle of it, in pixels from its top left.
    ///
    /// # Errors
    /// The rectangle is empty, or not inside the image.
    pub fn crop(&self, x: u32, y: u32, width: u32, height: u32) -> Result<Self> {
        self.region(x, y, width, height)?;
        let rows = self.pixels().chunks(self.width() as usize).skip(y as usize);
        let rows = rows.map(|row| &row[x as usize..(x + width) as usize]);
        let pixels = rows.take(height as usize).collect::<Vec<_>>().concat();
        Ok(Self::from_premultiplied(width, height, pixels))
    }

    /// Its pixels row by row from the top, each `0xAARRGGBB` with premultiplied alpha.
    pub fn pixels(&self) -> &[u32] {
        &self.0.padded[Self::MARGIN..self.0.padded.len() - Self::MARGIN]
    }

    /// Its pixels with a [margin](Self::MARGIN) at each end.
    pub(crate) fn padded(&self) -> &[u32] {
        &self.0.padded
    }

    pub(crate) fn check_size(width: u32, height: u32) -> Result<()> {
        check::within("image width", width, 1..=Self::MAX_SIDE)?;
        check::within("image height", height, 1..=Self::MAX_SIDE)?;
        let count = u64::from(width) * u64::from(height);
        check::within("image pixel count", count, 1..=Self::MAX_PIXELS).map(drop)
    }

    /// The size must have passed [`Self::check_size`].
    pub(crate) fn from_premultiplied(width: u32, height: u32, pixels: Vec<u32>) -> Self {
        Self(Arc::new(Pixels::new(Arc::default(), width, height, pixels)))
    }

    /// An image that this one will keep, and whose memory therefore counts as this one's.
    fn new_copy(&self, width: u32, height: u32, pixels: Vec<u32>) -> Self {
        let total_bytes = Arc::clone(&self.0.total_bytes);
        Self(Arc::new(Pixels::new(total_bytes, width, height, pixels)))
    }

    /// A smaller copy of `region` to draw at `size` pixels, if the original would have texels that
    /// bilinear sampling skips. The copy has at most one and a half texels to a pixel.
    #[inline]
    pub(crate) fn reduced(&self, region: Region, size: Vec2) -> Option<Self> {
        let halvings = |texels: u16, pixels: f32| {
            let (mut texels, mut count) = (texels, 0);
            while texels > 1 && f32::from(texels) > 1.5 * pixels.abs() {
                (texels, count) = (texels.div_ceil(2), count + 1);
            }
            count
        };
        let counts = [
            halvings(region.width, size.x),
            halvings(region.height, size.y),
        ];
        (counts != [0, 0]).then(|| self.halved(region, counts))
    }

    /// A copy with [more columns](Self::WRAPPED_COLUMNS) and one more row, which repeat its first.
    /// Bilinear sampling can then blend across the join of two copies.
    pub(crate) fn wrapped(&self) -> &Self {
        self.0.wrapped.get_or_init(|| {
            let wider = self.width() + u32::from(Self::WRAPPED_COLUMNS);
            let pixels = resample::wrap(self.pixels(), self.width(), wider);
            self.new_copy(wider, self.height() + 1, pixels)
        })
    }

    /// Each region is shrunk alone, so that the cells of a sheet do not bleed into each other.
    fn halved(&self, region: Region, counts: [u8; 2]) -> Self {
        if let Some(copy) = self.0.halved.lock().get(&(region, counts)) {
            return copy.clone();
        }
        let larger = match counts.map(|count| count.saturating_sub(1)) {
            [0, 0] => None,
            fewer => Some(self.halved(region, fewer)),
        };
        let (source, from) = larger
            .as_ref()
            .map_or((self, region), |it| (it, it.whole()));
        let pixel = |x: u32, y: u32| {
            let (x, y) = (u32::from(from.x) + x, u32::from(from.y) + y);
            source.pixels()[(y * source.width() + x) as usize]
        };
        let width = u32::from(region.width).div_ceil(1 << counts[0]);
        let height = u32::from(region.height).div_ceil(1 << counts[1]);
        let old_size = [from.width, from.height].map(u32::from);
        let pixels = resample::shrink(pixel, old_size, [width, height]);
        let copy = self.new_copy(width, height, pixels);
        let mut copies = self.0.halved.lock();
        copies.entry((region, counts)).or_insert(copy).clone()
    }

    /// Where to put the picture that is drawn in its place.
    pub(crate) fn replaceable(&self) -> &Arc<Replacement<Self>> {
        (self.0.replacement).get_or_init(|| Arc::new(Replacement::new()))
    }

    /// What its file holds now, if that was saved while the game ran.
    pub(crate) fn replacement(&self) -> Option<Self> {
        self.0.replacement.get()?.get()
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

    pub(crate) fn count_shared(&self, census: &mut Census<'_>) {
        census.add_growing(&self.0.total_bytes);
    }
}

impl Pixels {
    /// Its memory is added to `total_bytes`.
    fn new(total_bytes: Arc<AtomicUsize>, width: u32, height: u32, mut pixels: Vec<u32>) -> Self {
        debug_assert_eq!(pixels.len(), width as usize * height as usize);
        let opaque = pixels.iter().all(|pixel| pixel >> 24 == 0xff);
        pixels.reserve_exact(2 * Image::MARGIN);
        pixels.extend([0; 2 * Image::MARGIN]);
        pixels.rotate_right(Image::MARGIN);
        // Twice the struct leaves room for the counters, and for a copy's entry in `halved`.
        let bytes = 2 * size_of::<Self>() + pixels.capacity() * size_of::<u32>();
        total_bytes.fetch_add(bytes, Ordering::Relaxed);
        Self {
            width,
            height,
            opaque,
            padded: pixels,
            halved: Mutex::default(),
            wrapped: OnceLock::new(),
            replacement: OnceLock::new(),
            total_bytes,
        }
    }
}

/// The width and then the pixels, as one run of bytes, which is far quicker than a list of numbers.
impl Serialize for Pixels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let pixels = &self.padded[Image::MARGIN..self.padded.len() - Image::MARGIN];
        let words = std::iter::once(&self.width).chain(pixels);
        serializer.serialize_bytes(Vec::from_iter(words.map(|it| it.to_le_bytes())).as_flattened())
    }
}

impl<'de> Deserialize<'de> for Pixels {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (words, _) = <&[u8]>::deserialize(deserializer)?.as_chunks();
        let mut words = words.iter().map(|bytes| u32::from_le_bytes(*bytes));
        let width = words.next().filter(|width| *width > 0);
        let width = width.ok_or_else(|| de::Error::custom("an image has no width"))?;
        let height = words.len() as u32 / width;
        Ok(Self::new(Arc::default(), width, height, words.collect()))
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
