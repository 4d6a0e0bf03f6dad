//! What the inside of a shape is painted with.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Color, Image, Sampling};
use crate::error::{Error, Result};
use crate::math::{Vec2, check};
use crate::memory::Census;

/// A colour, a gradient or a repeating image. Cloning one does not allocate.
///
/// Its points and sizes are in the shape's own coordinates, so it moves and turns with the shape,
/// unless it is [anchored](Self::anchored).
///
/// ```
/// use tickframe::Fill;
/// use tickframe::prelude::*;
///
/// let stops = [(0.0, Color::YELLOW), (1.0, Color::TRANSPARENT)];
/// let glow = Look::fill(Shape::circle(2.0), Fill::radial(Vec2::ZERO, 2.0, stops)).additive(true);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Fill {
    /// Its colours.
    pub paint: Paint,
    /// See [`Self::anchored`].
    pub anchored: bool,
}

/// The colours of a [`Fill`], for a renderer of your own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Paint {
    /// One colour.
    Color(Color),
    /// See [`Fill::linear`].
    #[non_exhaustive]
    Linear {
        /// Where the share is 0.
        from: Vec2,
        /// Where the share is 1.
        to: Vec2,
        /// Shares and their colours, in rising order.
        stops: Arc<[(f32, Color)]>,
    },
    /// See [`Fill::radial`].
    #[non_exhaustive]
    Radial {
        /// Where the share is 0.
        center: Vec2,
        /// How far from there the share is 1.
        radius: f32,
        /// Shares and their colours, in rising order.
        stops: Arc<[(f32, Color)]>,
    },
    /// See [`Fill::image`].
    #[non_exhaustive]
    Image {
        /// What is repeated.
        image: Image,
        /// The width and height of one copy.
        size: Vec2,
        /// How its pixels are read.
        sampling: Sampling,
    },
}

impl Fill {
    /// A gradient along a line. Each stop is a share of the way, from 0 to 1, and the colour there.
    /// The first and the last colour go on beyond their stops.
    pub fn linear(from: Vec2, to: Vec2, stops: impl IntoIterator<Item = (f32, Color)>) -> Self {
        let stops = sorted(stops);
        Self::new(Paint::Linear { from, to, stops })
    }

    /// A gradient from `center` outwards, with stops as in [`Self::linear`].
    pub fn radial(
        center: Vec2,
        radius: f32,
        stops: impl IntoIterator<Item = (f32, Color)>,
    ) -> Self {
        Self::new(Paint::Radial {
            center,
            radius,
            stops: sorted(stops),
        })
    }

    /// `image` repeated in every direction. One copy has this `size`, and its top left corner at
    /// the origin.
    pub fn image(image: &Image, size: Vec2) -> Self {
        Self::new(Paint::Image {
            image: image.clone(),
            size,
            sampling: Sampling::default(),
        })
    }

    /// How an image's pixels are read. The default is bilinear.
    pub fn sampling(mut self, new: Sampling) -> Self {
        if let Paint::Image { sampling, .. } = &mut self.paint {
            *sampling = new;
        }
        self
    }

    /// Whether it is fixed to the world or the screen, and so runs on from shape to shape.
    ///
    /// Its points are then in the coordinates that the world began with, which
    /// [`shift_origin`](crate::World::shift_origin) does not change.
    pub fn anchored(mut self, anchored: bool) -> Self {
        self.anchored = anchored;
        self
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let stops = match &self.paint {
            Paint::Color(_) => return Ok(()),
            Paint::Image { size, .. } => {
                check::positive("fill image width", size.x)?;
                return check::positive("fill image height", size.y).map(drop);
            }
            Paint::Linear { from, to, stops } => {
                check::vector("gradient start", *from)?;
                check::vector("gradient end", *to)?;
                check::positive("gradient length", from.distance(*to))?;
                stops
            }
            Paint::Radial {
                center,
                radius,
                stops,
            } => {
                check::vector("gradient center", *center)?;
                check::positive("gradient radius", *radius)?;
                stops
            }
        };
        if stops.is_empty() {
            return Err(Error::invalid("a gradient", "needs at least one stop"));
        }
        for (share, _) in stops.iter() {
            check::within("gradient stop", *share, 0.0..=1.0)?;
        }
        Ok(())
    }

    fn new(paint: Paint) -> Self {
        let anchored = false;
        Self { paint, anchored }
    }

    pub(crate) fn count_shared(&self, census: &mut Census<'_>) {
        match &self.paint {
            Paint::Color(_) => {}
            Paint::Linear { stops, .. } | Paint::Radial { stops, .. } => census.add(stops),
            Paint::Image { image, .. } => image.count_shared(census),
        }
    }
}

impl From<Color> for Fill {
    fn from(color: Color) -> Self {
        Self::new(Paint::Color(color))
    }
}

impl From<&Self> for Fill {
    fn from(fill: &Self) -> Self {
        fill.clone()
    }
}

/// Two stops at one share keep their order, and make a sharp change.
fn sorted(stops: impl IntoIterator<Item = (f32, Color)>) -> Arc<[(f32, Color)]> {
    let mut stops: Arc<[(f32, Color)]> = stops.into_iter().collect();
    Arc::make_mut(&mut stops).sort_by(|a, b| a.0.total_cmp(&b.0));
    stops
}
