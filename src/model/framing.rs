//! One camera, with where it has got to.

use serde::{Deserialize, Serialize};

use super::camera::Camera;
use super::rig::Rig;
use crate::math::Vec2;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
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

#[cfg(feature = "online")]
impl Framing {
    /// How far its view is from that of `old`, unless there is a cut or another target between them.
    pub(crate) fn moved_from(&self, old: &Self) -> Option<Vec2> {
        let kind = |it: &Self| {
            (
                it.cuts,
                it.rig.is_some(),
                it.camera.follow.map(|body| body.slot),
            )
        };
        let center = |it: &Self| it.rig.map_or(it.camera.center, |rig| rig.shot().center);
        (kind(self) == kind(old)).then(|| center(self) - center(old))
    }

    /// Moves its view, for one picture.
    pub(crate) fn nudge(&mut self, by: Vec2) {
        match &mut self.rig {
            Some(rig) => rig.shift(&self.camera, by),
            None => self.camera.center += by,
        }
    }
}
