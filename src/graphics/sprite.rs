//! Sprites, and the sheets that they are cut from.

use std::sync::Arc;
use std::time::Duration;

use super::{Color, Image, Region};
use crate::error::{Error, Result};
use crate::math::{Rect, Vec2, check, vec2};
use crate::memory::Census;

/// How a sprite's pixels are read when it is scaled or turned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sampling {
    /// Hard pixels, for pixel art. Below its own size a picture is smooth all the same.
    Nearest,
    /// Smooth.
    #[default]
    Bilinear,
}

impl Sampling {
    /// What to use at this many pixels to a texel. Hard pixels flicker once some are skipped.
    pub(crate) fn at_scale(self, scale: Vec2) -> Self {
        match scale.abs().min_element() < 0.999 {
            true => Self::Bilinear,
            false => self,
        }
    }
}

/// One picture of an animation.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cel {
    pub image: Image,
    pub region: Region,
    pub duration: Duration,
}

/// A picture or an animation, centred on its pose. Cloning one does not allocate.
///
/// It starts one unit high, as wide as its pixels make it.
///
/// ```
/// use tickframe::prelude::*;
///
/// let checks = Image::from_fn(2, 2, |x, y| if x == y { Color::RED } else { Color::WHITE })?;
/// let sprite = Sprite::new(&checks).size(0.5, 0.5).sampling(Sampling::Nearest);
/// let body = Body::dynamic(Shape::rect(0.5, 0.5)).look(Look::sprite(sprite));
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Sprite {
    /// Never empty.
    pub(crate) cels: Arc<[Cel]>,
    pub(crate) size: Vec2,
    pub(crate) flip_x: bool,
    pub(crate) flip_y: bool,
    pub(crate) tint: Color,
    pub(crate) sampling: Sampling,
    pub(crate) looping: bool,
}

/// What a [`Sprite`] shows at one moment, for a renderer of your own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpriteView<'a> {
    /// The image that it is cut from.
    pub image: &'a Image,
    /// The part of the image, in pixels from its top left.
    pub region: Rect,
    /// See [`Sprite::size`].
    pub size: Vec2,
    /// See [`Sprite::flip_x`].
    pub flip_x: bool,
    /// See [`Sprite::flip_y`].
    pub flip_y: bool,
    /// See [`Sprite::tint`].
    pub tint: Color,
    /// See [`Sprite::sampling`].
    pub sampling: Sampling,
}

impl Sprite {
    /// The whole of `image`.
    pub fn new(image: &Image) -> Self {
        Self::from_cels(Arc::new([Cel {
            image: image.clone(),
            region: image.whole(),
            duration: Duration::ZERO,
        }]))
    }

    /// Its width and height: metres in the world, logical pixels on the screen.
    pub fn size(mut self, width: f32, height: f32) -> Self {
        self.size = vec2(width, height);
        self
    }

    /// Whether left and right are swapped.
    pub fn flip_x(mut self, flip: bool) -> Self {
        self.flip_x = flip;
        self
    }

    /// Whether top and bottom are swapped.
    pub fn flip_y(mut self, flip: bool) -> Self {
        self.flip_y = flip;
        self
    }

    /// Multiplies every pixel, alpha included, by `tint`.
    pub fn tint(mut self, tint: Color) -> Self {
        self.tint = tint;
        self
    }

    /// How its pixels are read. The default is bilinear.
    pub fn sampling(mut self, sampling: Sampling) -> Self {
        self.sampling = sampling;
        self
    }

    /// Makes an animation stop on its last picture, where it would loop.
    pub fn once(mut self) -> Self {
        self.looping = false;
        self
    }

    /// What it shows when its animation has run for `age`, such as a body's
    /// [`look_age`](crate::BodyView::look_age).
    pub fn view(&self, age: Duration) -> SpriteView<'_> {
        let (Cel { image, region, .. }, _) = self.cel_at(age);
        let corner = vec2(region.x.into(), region.y.into());
        let extent = vec2(region.width.into(), region.height.into());
        SpriteView {
            image,
            region: Rect::new(corner, corner + extent),
            size: self.size,
            flip_x: self.flip_x,
            flip_y: self.flip_y,
            tint: self.tint,
            sampling: self.sampling,
        }
    }

    pub(crate) fn from_cels(cels: Arc<[Cel]>) -> Self {
        let Region { width, height, .. } = cels[0].region;
        Self {
            cels,
            size: vec2(f32::from(width) / f32::from(height), 1.0),
            flip_x: false,
            flip_y: false,
            tint: Color::WHITE,
            sampling: Sampling::default(),
            looping: true,
        }
    }

    pub(crate) fn is_animated(&self) -> bool {
        self.cels.len() > 1
    }

    /// The picture shown at `age`, and how long it stays if another follows.
    pub(crate) fn cel_at(&self, age: Duration) -> (&Cel, Option<Duration>) {
        let last = &self.cels[self.cels.len() - 1];
        if !self.is_animated() {
            return (last, None);
        }
        let cycle: u128 = self.cels.iter().map(|cel| cel.duration.as_nanos()).sum();
        if cycle == 0 || (!self.looping && age.as_nanos() >= cycle) {
            return (last, None);
        }
        let mut into = Duration::from_nanos((age.as_nanos() % cycle) as u64);
        for cel in self.cels.iter() {
            if into < cel.duration {
                return (cel, Some(cel.duration - into));
            }
            into -= cel.duration;
        }
        (last, None)
    }

    pub(crate) fn count_shared(&self, census: &mut Census<'_>) {
        census.add_with(&self.cels, |census| {
            self.cels
                .iter()
                .for_each(|cel| cel.image.count_shared(census));
        });
    }
}

/// An image cut into equal cells, numbered from 0 along each row from the top left.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    image: Image,
    cell_width: u32,
    cell_height: u32,
}

impl Sheet {
    /// Cuts `image` into cells of this many pixels.
    ///
    /// # Errors
    /// A cell is empty or larger than the image.
    pub fn new(image: &Image, cell_width: u32, cell_height: u32) -> Result<Self> {
        Ok(Self {
            image: image.clone(),
            cell_width: check::within("cell width", cell_width, 1..=image.width())?,
            cell_height: check::within("cell height", cell_height, 1..=image.height())?,
        })
    }

    /// One cell.
    ///
    /// # Errors
    /// The sheet has no such cell.
    pub fn sprite(&self, cell: u32) -> Result<Sprite> {
        self.animation([cell], Duration::ZERO)
    }

    /// A loop that shows each of `cells` for `each`, in simulated time.
    ///
    /// # Errors
    /// `cells` is empty, or names a cell that the sheet lacks.
    pub fn animation(
        &self,
        cells: impl IntoIterator<Item = u32>,
        each: Duration,
    ) -> Result<Sprite> {
        let cels = cells.into_iter().map(|cell| self.cel(cell, each));
        let cels: Arc<[Cel]> = cels.collect::<Result<_>>()?;
        if cels.is_empty() {
            return Err(Error::invalid("an animation", "needs at least one cell"));
        }
        Ok(Sprite::from_cels(cels))
    }

    fn cel(&self, cell: u32, duration: Duration) -> Result<Cel> {
        let (width, height) = (self.cell_width, self.cell_height);
        let columns = self.image.width() / width;
        let count = columns * (self.image.height() / height);
        check::within("sheet cell", cell, 0..=count - 1)?;
        let (x, y) = (cell % columns * width, cell / columns * height);
        Ok(Cel {
            image: self.image.clone(),
            region: self.image.region(x, y, width, height)?,
            duration,
        })
    }
}
