//! How a map becomes a world.

/// How a [`Map`](crate::Map) becomes a world. A recording needs the same to replay.
///
/// ```no_run
/// let map = tickframe::MapOptions::new().solid("walls").editable(true).open("level.tmj")?;
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct MapOptions {
    pub(super) solid: Vec<String>,
    pub(super) editable: bool,
    pub(super) level: Option<String>,
}

impl MapOptions {
    /// Those of [`Map::open`](crate::Map::open).
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes solid the layers and groups of this name, and the tiles and objects on which a property
    /// of this name is true, in any letter case. In LDtk it may also name an IntGrid value, a group
    /// of values, a tag or an entity. Each call adds a name.
    pub fn solid(mut self, name: impl Into<String>) -> Self {
        self.solid.push(name.into());
        self
    }

    /// Opens only the level of this name in an LDtk project, or only the levels of the world of this
    /// name. They stay where they are among the others. By default all of the first world are opened.
    pub fn level(mut self, name: impl Into<String>) -> Self {
        self.level = Some(name.into());
        self
    }

    /// Whether [`World::set_tile`](crate::World::set_tile) can change its tiles. The solid ones are
    /// then a body for each block of 16 by 16 cells, and not one for the whole map.
    pub fn editable(mut self, editable: bool) -> Self {
        self.editable = editable;
        self
    }
}
