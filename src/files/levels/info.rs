//! A map's layers and levels, as a game lists them.

use std::sync::Arc;

use super::properties::Properties;
use crate::math::Rect;

/// What a layer of a [`Map`](crate::Map) holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LayerKind {
    /// Tiles, placed by hand or by LDtk's rules.
    Tiles,
    /// LDtk's numbered cells, and any tiles that its rules have painted on them.
    IntGrid,
    /// Tiled's objects, or LDtk's entities.
    Objects,
    /// One image.
    Image,
    /// Other layers, which follow it in the list.
    Group,
}

/// One of [`Map::layers`](crate::Map::layers).
#[derive(Clone, Debug)]
pub struct LayerInfo {
    pub(super) name: Arc<str>,
    pub(super) kind: LayerKind,
    pub(super) z: i32,
    pub(super) visible: bool,
    pub(super) properties: Properties,
}

impl LayerInfo {
    /// Its name in the editor.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it holds.
    pub fn kind(&self) -> LayerKind {
        self.kind
    }

    /// The [`Look::z`](crate::Look::z) that draws a body over it, and under the next layer.
    pub fn z(&self) -> i32 {
        self.z
    }

    /// Whether it is drawn: in Tiled with the groups around it, and in LDtk in any open level.
    pub fn is_visible(&self) -> bool {
        self.visible
    }

    /// A property of its own or of a group around it, spelled as by
    /// [`MapObject::property`](crate::MapObject::property).
    pub fn property(&self, name: &str) -> Option<&str> {
        self.properties.get(name)
    }
}

/// One of [`Map::levels`](crate::Map::levels).
#[derive(Clone, Debug)]
pub struct LevelInfo {
    pub(super) name: Arc<str>,
    pub(super) world: Arc<str>,
    pub(super) bounds: Rect,
    pub(super) depth: i32,
    pub(super) is_open: bool,
    pub(super) properties: Properties,
}

impl LevelInfo {
    /// Its identifier, which [`MapOptions::level`](crate::MapOptions::level) takes.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of the LDtk world that it is in. It is empty unless the project has a list of worlds.
    pub fn world(&self) -> &str {
        &self.world
    }

    /// Where it lies, in metres. That is the same whether it is opened alone or with others.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Its depth in LDtk. A greater one is drawn over a lesser one.
    pub fn depth(&self) -> i32 {
        self.depth
    }

    /// Whether its layers and entities are in this map.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// One of its fields, spelled as by [`MapObject::property`](crate::MapObject::property).
    pub fn property(&self, name: &str) -> Option<&str> {
        self.properties.get(name)
    }
}
