//! One thing to draw, in physical pixels from the top left.

use std::sync::Arc;

use glam::DAffine2;

use super::path::Path;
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
    /// This and the following come from a list's pool.
    Path(Arc<Path>),
    Shaded(Arc<Shaded>),
    Clipped(Arc<Clipped>),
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
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Clipped {
    /// Not clipped itself.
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
