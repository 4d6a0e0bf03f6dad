//! Putting a scene or a map that was saved again in the place of a running world.

use glam::DVec2;

use super::{Map, MapOptions};
use crate::error::{Error, Result};
use crate::input::Files;
use crate::world::World;

impl World {
    /// Becomes the scene or the map in `files`, and keeps the view. A camera that follows a body is
    /// the new file's instead, since ids do not carry over. `options` are used for a map. An image
    /// whose file has not changed is not decoded again: the new world shares it with the old.
    ///
    /// # Errors
    /// The files are refused. The world is then left as it was.
    pub fn reload(&mut self, files: &Files, options: &MapOptions) -> Result<()> {
        let Some((_, first)) = files.list.first() else {
            return Err(Error::invalid("a reload", "needs at least one file"));
        };
        let mut world = if Map::is_map(first) {
            options.reopen(&files.list, &self.map_images)?.world()
        } else {
            World::from_json(first)?
        };
        // The new world counts from the origin that this one began with.
        let view = self.camera().shifted(DVec2::from(self.origin()).as_vec2());
        let own = world.chosen_camera();
        let has_target = own.into_iter().chain([view]).any(|it| it.follow.is_some());
        if !has_target && view.validate().is_ok() {
            world.cut_camera(view)?;
        }
        *self = world;
        Ok(())
    }
}
