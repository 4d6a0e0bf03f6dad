//! An object of a map, as a game looks it up.

use std::sync::Arc;

use super::properties::Properties;
use crate::id::BodyId;
use crate::math::{Pose, Vec2};

/// An object of a [`Map`](crate::Map) as it was placed in Tiled, or an entity of LDtk, in the world's units.
#[derive(Clone, Debug)]
pub struct MapObject {
    pub(super) id: u32,
    pub(super) name: String,
    pub(super) class: Arc<str>,
    pub(super) layer: Arc<str>,
    pub(super) level: Arc<str>,
    pub(super) pose: Pose,
    pub(super) size: Vec2,
    pub(super) points: Vec<Vec2>,
    pub(super) properties: Properties,
    pub(super) body: Option<BodyId>,
}

impl MapObject {
    /// Its ID in Tiled, by which another object's property refers to it. Entities are numbered
    /// from 1; LDtk's own ID for one is its property `iid`.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Its name, which may be empty. Its body has the same. An entity's is its identifier.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its class, or else its template's or its tile's. Some versions of Tiled call it the type.
    /// An entity's is its identifier.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// The name of its layer.
    pub fn layer(&self) -> &str {
        &self.layer
    }

    /// The name of its level. In a Tiled map it is empty.
    pub fn level(&self) -> &str {
        &self.level
    }

    /// Its centre, where its body starts.
    pub fn position(&self) -> Vec2 {
        self.pose.position
    }

    /// Its angle, in radians counter-clockwise.
    pub fn angle(&self) -> f32 {
        self.pose.angle
    }

    /// Its width and height in metres, before it is turned. A point has none.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The corners of a polygon or a polyline, or the points in an entity's fields, in the world.
    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    /// A property of its own, or else of its template, its tile, its layer or a group around that.
    /// An entity's fields are its properties.
    ///
    /// The value is text, whatever its type in the editor: `parse` it into a number, a `bool` or a
    /// [`Color`](crate::Color). A member of a class is called `name.member`, and an item of a list
    /// `name.0`.
    pub fn property(&self, name: &str) -> Option<&str> {
        self.properties.get(name)
    }

    /// Its body in [`Map::world`](crate::Map::world), if it has one.
    pub fn body(&self) -> Option<BodyId> {
        self.body
    }
}
