//! What a world needs of its map in order to change a tile. `files` implements it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec2;

use crate::graphics::TileId;
use crate::graphics::decal::Decal;
use crate::graphics::grid::{Grid, TileFacts};
use crate::id::BodyId;
use crate::memory::Census;
use crate::model::Body;

/// Its answers depend on their arguments alone, since the clones of a world share it.
pub(crate) trait TileSource: Send + Sync {
    /// A tile as it is in the grid of this index. It has no decal if that is hidden.
    fn tile(&self, layer: usize, id: TileId) -> Result<(TileFacts, Option<Decal>), String>;

    /// Whether `id` is a value of an IntGrid layer.
    fn is_value(&self, id: TileId) -> bool;

    /// The bodies for the block at `corner` of all `layers`, in the world's first coordinates. Each
    /// has a name, and no two have the same one and are both sensors or both not.
    fn bodies(&self, corner: IVec2, layers: &[&Grid]) -> Result<Vec<Body>, String>;

    /// Reports the tables and the images that it keeps.
    fn count_shared(&self, census: &mut Census<'_>);
}

#[derive(Clone)]
pub(crate) struct EditableTiles {
    pub source: Arc<dyn TileSource>,
    /// By their block's row and column, whether they are sensors, and their name.
    pub bodies: BTreeMap<(i32, i32, bool, Arc<str>), BodyId>,
}
