//! One camera, with where it has got to.

use super::camera::Camera;
use super::rig::Rig;
use crate::math::Vec2;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Framing {
    pub camera: Camera,
    /// Where the camera has got to, if it eases, looks ahead or has a dead zone.
    pub rig: Option<Rig>,
    /// Goes up, wrapping, when the camera must not be blended from where it was.
    pub cuts: u32,
}

impl Framing {
    pub(crate) fn cut(&mut self) {
        self.cuts = self.cuts.wrapping_add(1);
    }

    /// Whether further steps would change nothing, while a followed body stands still.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.rig.is_none_or(|rig| rig.is_at_rest(&self.camera))
    }

    /// Moves with the whole world.
    pub(crate) fn shift(&mut self, by: Vec2) {
        self.camera = self.camera.shifted(by);
        if let Some(rig) = &mut self.rig {
            rig.shift(&self.camera, by);
        }
    }
}
