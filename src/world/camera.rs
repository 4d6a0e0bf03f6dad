//! The world's camera: one that was chosen, or else one that fits the bodies as they start.

use std::time::Duration;

use super::World;
use super::state::CameraChoice;
use crate::error::Result;
use crate::id::BodyId;
use crate::math::{Rect, Vec2, check};
use crate::model::{Camera, Rig, Shakes, Shot};

/// The room left on each side of the bodies, as a share of their longer extent.
const MARGIN: f32 = 0.05;

impl World {
    /// What part of the world is shown. Until one is set, it fits the bodies as they stand when
    /// the run starts. This is the camera as it was set, which one that eases has yet to reach.
    pub fn camera(&self) -> Camera {
        match self.camera {
            CameraChoice::Pending => self.fitting_camera(),
            CameraChoice::Fitted | CameraChoice::Chosen => self.snapshot().globals.camera,
        }
    }

    /// Changes the camera. The picture glides to it over one tick, or as slowly as it
    /// [eases](Camera::ease). Before any time has passed, it starts there.
    ///
    /// # Errors
    /// One of its values is out of range, or it follows a body that is not in this world.
    #[track_caller]
    pub fn set_camera(&mut self, camera: Camera) -> Result<()> {
        camera.validate()?;
        if let Some(body) = camera.follow {
            self.handle(body)?;
        }
        self.carry_camera();
        let rig = camera.needs_rig().then(|| self.rig_for(&camera));
        let globals = &mut self.writer.snapshot.globals;
        (globals.camera, globals.rig) = (camera, rig);
        self.camera = CameraChoice::Chosen;
        Ok(())
    }

    /// Changes the camera with a cut: nothing between the two views is shown, and any shaking
    /// stops.
    ///
    /// # Errors
    /// As for [`set_camera`](Self::set_camera).
    #[track_caller]
    pub fn cut_camera(&mut self, camera: Camera) -> Result<()> {
        self.set_camera(camera)?;
        let followed = self.followed_by(&camera);
        let globals = &mut self.writer.snapshot.globals;
        globals.rig = camera.needs_rig().then(|| Rig::new(&camera, followed));
        globals.shakes = Shakes::default();
        globals.camera_cuts = globals.camera_cuts.wrapping_add(1);
        Ok(())
    }

    /// Shakes the view by up to `metres`, dying away over `time`. Of shakes that overlap, the
    /// strongest at each instant counts. No body feels it.
    ///
    /// # Errors
    /// `metres` is negative, or out of range.
    pub fn shake(&mut self, metres: f32, time: Duration) -> Result<()> {
        let metres = check::not_negative("a shake's distance", metres)?;
        let globals = &mut self.writer.snapshot.globals;
        globals.shakes.add(metres, time, globals.time);
        Ok(())
    }

    /// What a screen whose width is `aspect` times its height shows after the last step, were
    /// the camera not turned.
    pub(crate) fn view(&self, aspect: f32) -> Rect {
        let camera = self.camera();
        let followed = camera.follow.and_then(|body| self.body(body).ok());
        let asked = || Shot::of(&camera, followed.map_or(Vec2::ZERO, |body| body.position()));
        let rig = self.snapshot().globals.rig;
        let Shot { center, size, .. } = rig.map_or_else(asked, |rig| rig.shot());
        let size = if camera.letterbox {
            size
        } else {
            size.max(Vec2::new(size.y * aspect, size.x / aspect))
        };
        Rect::centered(camera.confine(center, size, 0.0), size)
    }

    /// The camera, unless it only fits the bodies.
    pub(crate) fn chosen_camera(&self) -> Option<Camera> {
        (self.camera == CameraChoice::Chosen).then(|| self.camera())
    }

    pub(super) fn fit_camera(&mut self) {
        if self.camera == CameraChoice::Pending {
            self.writer.snapshot.globals.camera = self.fitting_camera();
            self.camera = CameraChoice::Fitted;
        }
    }

    /// Leaves the camera where it is, if it follows `body`.
    pub(super) fn stop_following(&mut self, body: BodyId) {
        let position = self.snapshot().motions()[body.slot as usize].position;
        let globals = &mut self.writer.snapshot.globals;
        if globals.camera.follow == Some(body) {
            globals.camera.follow = None;
            globals.camera.center += position;
            if let Some(rig) = &mut globals.rig {
                rig.retarget(Vec2::ZERO);
            }
        }
    }

    /// Makes the camera jump with a followed body that was moved since the last step.
    pub(super) fn carry_camera(&mut self) {
        let followed = self.followed_by(&self.snapshot().globals.camera);
        let globals = &mut self.writer.snapshot.globals;
        if let Some(rig) = &mut globals.rig
            && rig.carry(&globals.camera, followed)
        {
            globals.camera_cuts = globals.camera_cuts.wrapping_add(1);
        }
    }

    /// Moves the camera on, once the bodies have moved.
    pub(super) fn advance_camera(&mut self, dt: Duration) {
        let followed = self.followed_by(&self.snapshot().globals.camera);
        let globals = &mut self.writer.snapshot.globals;
        if let Some(rig) = globals.rig.as_mut().filter(|_| followed.is_finite()) {
            rig.advance(&globals.camera, followed, dt);
        }
    }

    /// The rig that takes the view from where it is now to `camera`.
    fn rig_for(&self, camera: &Camera) -> Rig {
        let globals = &self.snapshot().globals;
        if globals.time.is_zero() {
            return Rig::new(camera, self.followed_by(camera));
        }
        let at_rest = || Rig::new(&globals.camera, self.followed_by(&globals.camera));
        let mut rig = globals.rig.unwrap_or_else(at_rest);
        rig.retarget(self.followed_by(camera));
        rig
    }

    /// The point from which `camera.center` counts.
    fn followed_by(&self, camera: &Camera) -> Vec2 {
        let position = |body: BodyId| self.snapshot().motions()[body.slot as usize].position;
        camera.follow.map_or(Vec2::ZERO, position)
    }

    fn fitting_camera(&self) -> Camera {
        let areas = self.bodies().filter(|body| !body.is_lost()).map(|body| {
            let drawn = || {
                let reach = self.writer.info(body.id().slot as usize).look.reach;
                Rect::centered(body.position(), Vec2::splat(2.0 * reach))
            };
            let solid = self.rapier.bounds(body.rigid);
            solid.map_or_else(drawn, |bounds| Rect::new(bounds.mins, bounds.maxs))
        });
        match areas.reduce(Rect::union) {
            Some(area) if area.size().max_element() > 0.0 => {
                let most = Vec2::splat(check::MAX_MAGNITUDE);
                let size = area.size() + 2.0 * MARGIN * area.size().max_element();
                let size = size.clamp(Vec2::splat(check::MIN_POSITIVE), most);
                let mut camera = Camera::new(area.center().clamp(-most, most), size.y);
                camera.size = size;
                camera
            }
            _ => Camera::default(),
        }
    }
}
