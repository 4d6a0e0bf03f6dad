//! One picture of a sprite.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::replacement::{self, Replacement};
use super::{Color, Image, Region};
use crate::math::{Rect, Vec2};

/// One frame of an animation. An atlas trims the clear margin of a frame, so its pixels may fill only
/// a part of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cel {
    pub image: Image,
    pub region: Region,
    pub duration: Duration,
    /// The size of the whole frame, in pixels.
    pub frame: Vec2,
    /// Where the region's top left corner is in the frame, in pixels.
    pub offset: Vec2,
    /// The point of the frame that lies on the sprite's pose, as shares of the frame's size.
    pub pivot: Vec2,
    /// Only the cels of an atlas that is watched have this, with their index in it.
    #[serde(skip)]
    pub replacement: Option<(Arc<SavedCels>, usize)>,
}

/// An atlas's cels as they were last saved. They are replaced one by one, since a packer moves them.
pub(crate) type SavedCels = Replacement<Arc<[Option<Cel>]>>;

impl Cel {
    /// A frame that `region` fills, with its pivot in the middle.
    pub(crate) fn new(image: Image, region: Region, duration: Duration) -> Self {
        Self {
            image,
            region,
            duration,
            frame: region.size(),
            offset: Vec2::ZERO,
            pivot: Vec2::splat(0.5),
            replacement: None,
        }
    }

    /// A frame of this size with nothing in it.
    pub(crate) fn blank(frame: Vec2, duration: Duration) -> Self {
        let image = Image::from_premultiplied(1, 1, vec![Color::TRANSPARENT.premultiplied()]);
        Self {
            frame,
            ..Self::new(image.clone(), image.whole(), duration)
        }
    }

    /// The pixels that lie in `area` of the frame, and where in the frame they are.
    pub(crate) fn pixels_in(&self, area: Rect) -> Option<(Region, Rect)> {
        let min = area.min.max(self.offset);
        let max = area.max.min(self.offset + self.region.size());
        let (skipped, size) = ((min - self.offset).as_u16vec2(), (max - min).as_u16vec2());
        let region = || Region {
            x: self.region.x + skipped.x,
            y: self.region.y + skipped.y,
            width: size.x,
            height: size.y,
        };
        (size.min_element() > 0).then(|| (region(), Rect { min, max }))
    }

    /// A frame that shows `area` of this one.
    pub(crate) fn cropped(&self, area: Rect) -> Self {
        let Some((region, place)) = self.pixels_in(area) else {
            return Self::blank(area.size(), self.duration);
        };
        Self {
            frame: area.size(),
            offset: place.min - area.min,
            ..Self::new(self.image.clone(), region, self.duration)
        }
    }

    /// What to draw for it: itself, unless its file was saved while the game ran.
    #[inline]
    pub(crate) fn latest(&self) -> Cow<'_, Self> {
        if replacement::count() == 0 {
            return Cow::Borrowed(self);
        }
        self.replaced().map_or(Cow::Borrowed(self), Cow::Owned)
    }

    #[cold]
    fn replaced(&self) -> Option<Self> {
        if let Some((cels, index)) = &self.replacement {
            return cels.get()?[*index].clone();
        }
        let image = self.image.replacement()?;
        if self.region == self.image.whole() {
            return Some(Self::new(image.clone(), image.whole(), self.duration));
        }
        let Region { x, y, .. } = self.region;
        let size = self.region.size().as_uvec2();
        image.region(x.into(), y.into(), size.x, size.y).ok()?;
        Some(Self {
            image,
            ..self.clone()
        })
    }
}
