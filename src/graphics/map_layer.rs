//! Pictures in the world that are not bodies: the layers of a map.
//!
//! They are kept in the map's own pixels, where y points down. Those are whole numbers, so two
//! neighbouring tiles agree exactly on the edge between them at any zoom.

use std::sync::Arc;

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use super::Color;
use super::decal::Decal;
use super::grid::Grid;
use crate::math::{Affine2, Vec2, vec2};
use crate::memory::Census;

/// How far a map may reach from its origin. An `f32` holds every whole pixel up to here.
pub(crate) const MAX_PIXEL: f32 = 16_000_000.0;

/// A layer that is drawn among the bodies, under those of the same `z`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MapLayer {
    pub z: i32,
    pub plane: Plane,
    content: Content,
    animated: bool,
}

impl MapLayer {
    pub(crate) fn new(z: i32, plane: Plane, content: Content) -> Self {
        let animated = match &content {
            Content::Tiles(grid) => grid.palette.is_animated,
            Content::Decals(decals) => decals.iter().any(|decal| decal.sprite.is_animated()),
            Content::Backdrop { .. } | Content::Outlines(_) | Content::Label(_) => false,
        };
        Self {
            z,
            plane,
            content,
            animated,
        }
    }

    pub(crate) fn content(&self) -> &Content {
        &self.content
    }

    pub(crate) fn grid(&self) -> Option<&Grid> {
        match &self.content {
            Content::Tiles(grid) => Some(grid),
            _ => None,
        }
    }

    pub(crate) fn is_animated(&self) -> bool {
        self.animated
    }

    pub(crate) fn count_shared(&self, census: &mut Census<'_>) {
        match &self.content {
            Content::Tiles(grid) => census.add_with(grid, |census| grid.count_shared(census)),
            Content::Decals(decals) => census.add_with(decals, |census| {
                decals.iter().for_each(|it| it.sprite.count_shared(census));
            }),
            Content::Label(label) => {
                census.add_with(label, |census| census.add_bytes(label.text.capacity()));
            }
            Content::Backdrop { decal, .. } => decal.sprite.count_shared(census),
            Content::Outlines(lines) => census.add_with(lines, |census| {
                let points: usize = lines.iter().map(Vec::capacity).sum();
                census.add_bytes(points * size_of::<Vec2>());
            }),
        }
    }
}

/// How a layer's pixels lie in the world.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Plane {
    pub pixels_per_meter: f32,
    /// The layer's origin, in the map's pixels. The map's origin is the world's.
    pub offset: Vec2,
    /// How much of the camera's movement it shows: 1 is fixed in the world, and 0 on the screen.
    pub parallax: Vec2,
    /// With the camera here, in the map's pixels, parallax moves nothing.
    pub parallax_origin: Vec2,
}

impl Plane {
    /// Moves it by this many of its pixels, so that a camera that moves as far sees the same.
    pub(crate) fn shift(&mut self, pixels: Vec2) {
        self.offset += pixels;
        self.parallax_origin += pixels;
    }

    /// Which of its pixels is seen at the middle of the view, with the camera at `camera`.
    pub(crate) fn seen_at(self, camera: Vec2, has_parallax: bool) -> DVec2 {
        let camera = camera.as_dvec2() * dvec2(1.0, -1.0) * f64::from(self.pixels_per_meter);
        let lag = (1.0 - self.parallax.as_dvec2()) * (camera - self.parallax_origin.as_dvec2());
        camera - self.offset.as_dvec2() - lag * f64::from(has_parallax)
    }

    /// From the layer's pixels to the world, without parallax.
    pub(crate) fn to_world(self) -> Affine2 {
        let scale = vec2(1.0, -1.0) / self.pixels_per_meter;
        Affine2::from_scale(scale) * Affine2::from_translation(self.offset)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Content {
    Tiles(#[serde(with = "crate::wire::shared")] Arc<Grid>),
    /// From the bottom up.
    Decals(#[serde(with = "crate::wire::shared")] Arc<[Decal]>),
    Label(#[serde(with = "crate::wire::shared")] Arc<Label>),
    /// An upright picture, which may repeat without end along x and along y.
    Backdrop {
        decal: Decal,
        repeats: [bool; 2],
    },
    /// Lines that only the debug view draws. One of a single point is a dot.
    Outlines(#[serde(with = "crate::wire::shared")] Arc<[Vec<Vec2>]>),
}

/// A text object.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Label {
    pub text: String,
    /// From the pixels of its box to the layer's. It does not scale.
    pub place: Affine2,
    pub size: Vec2,
    /// Where the text lies in its box: 0, 0.5 or 1 along each side.
    pub alignment: Vec2,
    pub line_height: f32,
    pub wraps: bool,
    pub color: Color,
}
