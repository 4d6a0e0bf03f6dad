//! One thing to draw, in physical pixels from the top left.

use std::sync::Arc;

use glam::DAffine2;

use super::path::Path;
use super::rounded_box::RoundedBox;
use crate::graphics::{Color, Image, Mosaic, Region, Sampling};
use crate::math::{Affine2, Vec2};

/// In pixels. The formula for a ring is too coarse for a smaller hole.
pub(crate) const LEAST_RING_RADIUS: f32 = 4.0;

/// One thing to fill. Its numbers may be anything: huge, tiny, off screen or not finite.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Primitive {
    /// Holds the place of something that is out of sight.
    #[default]
    Nothing,
    Circle {
        center: Vec2,
        radius: f32,
    },
    Rect {
        center: Vec2,
        half_size: Vec2,
        /// The unit vector along its width.
        axis: Vec2,
    },
    /// Also a line with round ends.
    Capsule {
        a: Vec2,
        b: Vec2,
        radius: f32,
    },
    /// May be concave, in either winding.
    Polygon {
        points: Arc<[Vec2]>,
        to_screen: Affine2,
    },
    /// A sprite, a tile or a glyph. Sampling never reads outside `region`.
    Image {
        image: Image,
        region: Region,
        /// From pixels of the region, whose top left is the origin.
        to_screen: Affine2,
        sampling: Sampling,
        /// Off, a pixel is in or out by its centre, so neighbouring tiles leave no seam.
        smooth_edges: bool,
    },
    /// What lies between two circles. It draws nothing if `inner` is below [`LEAST_RING_RADIUS`].
    Ring {
        center: Vec2,
        inner: f32,
        outer: f32,
    },
    RoundedBox(RoundedBox),
    /// This and the following come from a list's pool.
    Path(Arc<Path>),
    Shaded(Arc<Shaded>),
    Clipped(Arc<Clipped>),
    /// The items up to the matching end are painted on a clear layer.
    BeginGroup,
    /// Lays that layer on what is below, by its item's blend and with the alpha of its colour.
    EndGroup,
}

impl Primitive {
    /// Whether one kernel paints it.
    #[inline(always)]
    pub(super) fn is_plain(&self) -> bool {
        !matches!(
            self,
            Self::Shaded(_) | Self::Clipped(_) | Self::BeginGroup | Self::EndGroup
        )
    }

    /// How many more groups are open after it than before.
    #[inline(always)]
    pub(super) fn nesting(&self) -> i32 {
        match self {
            Self::BeginGroup => 1,
            Self::EndGroup => -1,
            _ => 0,
        }
    }

    /// Its shape and its shader, without any clip.
    pub(super) fn unwrapped(&self) -> (&Self, Option<&Shader>) {
        match self {
            Self::Clipped(clipped) => clipped.inner.unwrapped(),
            Self::Shaded(shaded) => (&shaded.shape, shaded.shader.as_ref()),
            plain => (plain, None),
        }
    }

    pub(super) fn clips(&self) -> impl Iterator<Item = &Clip> + Clone {
        let nested = std::iter::successors(self.as_clipped(), |it| it.inner.as_clipped());
        nested.map(|clipped| &clipped.clip)
    }

    fn as_clipped(&self) -> Option<&Clipped> {
        match self {
            Self::Clipped(clipped) => Some(clipped),
            _ => None,
        }
    }
}

/// A shape that takes its colours from a shader, and not from its item.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Shaded {
    /// Not an image, and neither shaded nor clipped.
    pub shape: Primitive,
    /// `None` only while it waits in the pool.
    pub shader: Option<Shader>,
}

/// A colour for each point of the picture.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shader {
    pub colors: Colors,
    /// From pixels to the coordinates of `colors`.
    pub to_paint: DAffine2,
}

/// Stops are in rising order from 0 to 1, and there is at least one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Colors {
    /// Along x.
    Linear(Arc<[(f32, Color)]>),
    /// Away from the origin.
    Radial(Arc<[(f32, Color)]>),
    /// A [wrapped](Image::wrapped) image, with a copy in each unit square.
    Pattern(Image, Sampling),
    /// A tile layer, with a cell in each unit square.
    Mosaic(Mosaic),
    /// A lamp at the origin, whose light ends on the unit circle.
    Light(Color, Option<Cone>),
}

impl Colors {
    pub(super) fn are_opaque(&self) -> bool {
        match self {
            Self::Linear(stops) | Self::Radial(stops) => {
                stops.iter().all(|(_, color)| color.a == u8::MAX)
            }
            Self::Pattern(image, _) => image.is_opaque(),
            Self::Mosaic(_) | Self::Light(..) => false,
        }
    }
}

/// The directions in which a lamp shines, by the cosine of their angle with the x axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cone {
    /// Where the light ends.
    pub outer: f32,
    /// One over how much the cosine rises from there until the light is whole.
    pub sharpness: f32,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Clipped {
    pub inner: Primitive,
    pub clip: Clip,
}

/// The rectangle outside which nothing is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Clip {
    pub center: Vec2,
    pub half_size: Vec2,
    /// The unit vector along its width.
    pub axis: Vec2,
}

/// How an item's colours combine with those below.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Blend {
    Over,
    /// Like `Over`, but with no hairline where it shares an edge with another such item of the same
    /// paint. Not for images.
    Abut,
    Add,
    Multiply,
    /// Multiplies each channel and nothing more. That is `Multiply` where both sides are opaque.
    Tint,
    /// Keeps what is below only as far as it is opaque itself. Only for the last thing in a group.
    Mask,
}

impl Blend {
    /// Whether opaque colours hide what is below.
    #[inline(always)]
    pub(super) fn is_over(self) -> bool {
        matches!(self, Self::Over | Self::Abut)
    }
}

/// A primitive and its colour, which is the tint of an image.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Item {
    pub primitive: Primitive,
    pub color: Color,
    pub blend: Blend,
}

// Large scenes are bound by memory, so what is rare goes behind a pointer.
const _: () = assert!(size_of::<Item>() <= 56);

impl Item {
    #[inline]
    pub(crate) fn new(primitive: Primitive, color: Color) -> Self {
        Self {
            primitive,
            color,
            blend: Blend::Over,
        }
    }

    /// Whether both have the same colours, wherever those are placed.
    pub(super) fn has_paint_of(&self, other: &Self) -> bool {
        self.color == other.color && self.shader_colors() == other.shader_colors()
    }

    fn shader_colors(&self) -> Option<&Colors> {
        match &self.primitive {
            Primitive::Shaded(shaded) => shaded.shader.as_ref().map(|shader| &shader.colors),
            _ => None,
        }
    }
}
