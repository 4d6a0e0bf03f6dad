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
}

impl MapOptions {
    /// Those of [`Map::open`](crate::Map::open).
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes solid the layers and groups of this name, and the tiles and objects on which a property
    /// of this name is true, in any letter case. Each call adds a name.
    pub fn solid(mut self, name: impl Into<String>) -> Self {
        self.solid.push(name.into());
        self
    }

    /// Whether [`World::set_tile`](crate::World::set_tile) can change its tiles. The solid ones are
    /// then a body for each block of 16 by 16 cells, and not one for the whole map.
    pub fn editable(mut self, editable: bool) -> Self {
        self.editable = editable;
        self
    }
}
