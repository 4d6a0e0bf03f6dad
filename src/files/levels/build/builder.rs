//! What has been made of a map's layers so far.

use super::kit::Kit;
use super::layer::Layer;
use crate::files::levels::collision::solids::Solids;
use crate::files::levels::info::LayerInfo;
use crate::files::levels::object::MapObject;
use crate::graphics::map_layer::{Content, MapLayer};
use crate::math::Rect;
use crate::model::Body;

/// A body, and the index of the object that it is for.
pub(super) type PendingBody = (Body, Option<usize>);

pub(super) struct Builder {
    pub kit: Kit,
    pub solids: Solids,
    /// In draw order.
    pub bodies: Vec<PendingBody>,
    pub objects: Vec<MapObject>,
    /// What the tile layers cover, in the map's pixels.
    pub tile_area: Option<Rect>,
    /// The draw order of what is being added now. It only rises.
    pub z: i32,
    pub map_layers: Vec<MapLayer>,
    /// Whether a row is drawn from the right, and whether the rows are drawn from the bottom.
    pub leftwards: bool,
    pub upwards: bool,
    /// One for each grid among `map_layers`.
    pub tile_layers: Vec<Layer>,
    pub layers: Vec<LayerInfo>,
}

impl Builder {
    pub(super) fn show(&mut self, layer: &Layer, content: Content) {
        self.map_layers
            .push(MapLayer::new(self.z, layer.plane, content));
    }
}
