//! What has been made of a map's layers so far.

use std::sync::Arc;

use super::kit::Kit;
use super::layer::Layer;
use crate::files::tiled::collision::solids::Solids;
use crate::files::tiled::object::MapObject;
use crate::files::tiled::parse::cells::Cells;
use crate::graphics::map_layer::{Content, MapLayer};
use crate::math::Rect;
use crate::model::Body;

/// A body, and the index of the object that it is for.
pub(super) type PendingBody = (Body, Option<usize>);

pub(super) struct Builder<'a> {
    pub map: &'a tiled::Map,
    pub kit: Kit,
    pub solids: Solids,
    /// In draw order.
    pub bodies: Vec<PendingBody>,
    pub objects: Vec<MapObject>,
    /// What the tile layers cover, in the map's pixels.
    pub tile_area: Option<Rect>,
    /// That of what is being added now. It only rises.
    pub z: i32,
    pub map_layers: Vec<MapLayer>,
    pub tile_layers: Vec<Layer>,
    /// Those of the tile layers that are still to be built.
    pub cells: std::vec::IntoIter<Cells>,
    /// Each layer's name and highest `z`.
    pub layer_zs: Vec<(Arc<str>, i32)>,
}

impl Builder<'_> {
    pub(super) fn show(&mut self, layer: &Layer, content: Content) {
        self.map_layers
            .push(MapLayer::new(self.z, layer.plane, content));
    }
}
