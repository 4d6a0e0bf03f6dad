//! What has been made of a map's layers so far, and the steps that all kinds of layer share.

use std::sync::Arc;

use super::layer::Layer;
use super::tiles::Tiles;
use crate::files::tiled::collision::outline::Outline;
use crate::files::tiled::collision::solids::Solids;
use crate::files::tiled::limits::{Budget, Warnings};
use crate::files::tiled::object::MapObject;
use crate::files::tiled::parse::cells::Cells;
use crate::graphics::map_layer::{Content, MapLayer};
use crate::math::{Affine2, Rect, Shape, Vec2, vec2};
use crate::model::{Body, BodyType, Collider};

/// A body, and the index of the object that it is for.
pub(super) type PendingBody = (Body, Option<usize>);

pub(super) struct Builder<'a> {
    pub map: &'a tiled::Map,
    /// The gid of the first tile of each tileset.
    pub first_gids: &'a [u32],
    pub budget: &'a mut Budget,
    pub warnings: &'a mut Warnings,
    pub tiles: Tiles,
    pub solids: Solids,
    /// In draw order.
    pub bodies: Vec<PendingBody>,
    pub objects: Vec<MapObject>,
    /// What the tile layers cover, in the map's pixels.
    pub tile_area: Option<Rect>,
    /// That of what is being added now. It only rises.
    pub z: i32,
    pub map_layers: Vec<MapLayer>,
    /// Those of the tile layers that are still to be built.
    pub cells: std::vec::IntoIter<Cells>,
    /// Each layer's name and highest `z`.
    pub layer_zs: Vec<(Arc<str>, i32)>,
}

impl Builder<'_> {
    pub(super) fn cell_size(&self) -> Vec2 {
        vec2(self.map.tile_width as f32, self.map.tile_height as f32)
    }

    pub(super) fn warn(&mut self, layer: &Layer, warning: impl std::fmt::Display) {
        let name = &layer.name;
        self.warnings
            .add(format!("layer \"{name:.60}\": {warning}"));
    }

    pub(super) fn show(&mut self, layer: &Layer, content: Content) {
        self.map_layers
            .push(MapLayer::new(self.z, layer.plane, content));
    }

    /// The collider for `outline`, if it has one. Tiled lets any shape be drawn, so an invalid
    /// one becomes a chain along its edge, with a warning. A dynamic body refuses it.
    pub(super) fn collider(
        &mut self,
        outline: &Outline,
        to_body: Affine2,
        body_type: BodyType,
        layer: &Layer,
        label: &str,
    ) -> Result<Option<Collider>, String> {
        self.budget.pieces.add(1)?;
        self.budget
            .points
            .add(outline.drawn_points().len() as u64)?;
        let collider = outline.collider(to_body);
        let cause = match collider.shape.validate() {
            Ok(()) => return Ok(Some(collider)),
            _ if outline.is_point() => "a point has no area".to_owned(),
            Err(cause) => cause.to_string(),
        };
        if body_type == BodyType::Dynamic {
            return Err(format!("a dynamic body needs a valid shape: {cause}"));
        }
        let line = Shape::chain(outline.path(to_body));
        let line = line.validate().ok().map(|()| Collider::new(line));
        let outcome = match line {
            Some(_) => "is solid only along its outline",
            None => "has no collider",
        };
        self.warn(layer, format!("a shape of {label} {outcome}: {cause}"));
        Ok(line)
    }
}
