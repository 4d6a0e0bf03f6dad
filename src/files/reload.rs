//! Putting a scene or a map that was saved again in the place of a running world.

use super::{Map, MapOptions};
use crate::error::Result;
use crate::input::Files;
use crate::model::Camera;
use crate::world::World;

impl World {
    /// Becomes the scene or the map in `files`, and keeps the view. A camera that follows a body is
    /// the new file's instead, since ids do not carry over. `options` are used for a map. An image
    /// whose file has not changed is not decoded again: the new world shares it with the old.
    ///
    /// # Errors
    /// The files are refused. The world is then left as it was.
    pub fn reload(&mut self, files: &Files, options: &MapOptions) -> Result<()> {
        let (_, first) = &files.list[0];
        let mut world = match Map::is_map(first) {
            true => options.reopen(&files.list, &self.map_images)?.world(),
            false => World::from_json(first)?,
        };
        let is_free = |camera: &Camera| camera.follow.is_none();
        let follows = world
            .chosen_camera()
            .is_some_and(|camera| !is_free(&camera));
        if let Some(camera) = Some(self.camera()).filter(|camera| is_free(camera) && !follows) {
            world.cut_camera(camera)?;
        }
        *self = world;
        Ok(())
    }
}
