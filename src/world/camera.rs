//! The world's camera: one that was chosen, or else one that fits the bodies as they start. A player
//! can have another.

use std::time::Duration;

use super::World;
use super::state::CameraChoice;
use crate::error::Result;
use crate::id::BodyId;
use crate::input::Player;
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
            CameraChoice::Fitted | CameraChoice::Chosen => self.snapshot().globals.framing.camera,
        }
    }

    /// The [camera](Self::camera) that `player` looks through: their own, or else the world's.
    pub fn camera_of(&self, player: Player) -> Camera {
        let own = self.snapshot().globals.player_framings[player.index()];
        own.map_or_else(|| self.camera(), |framing| framing.camera)
    }

    /// Changes the camera. The picture glides to it over one tick, or as slowly as it
    /// [eases](Camera::ease). Before any time has passed, it starts there.
    ///
    /// # Errors
    /// One of its values is out of range, or it follows a body that is not in this world.
    #[track_caller]
    pub fn set_camera(&mut self, camera: Camera) -> Result<()> {
        self.aim_camera(None, camera)?;
        self.camera = CameraChoice::Chosen;
        Ok(())
    }

    /// Gives `player` a camera of their own, or changes it. A machine shows that of its first player.
    ///
    /// # Errors
    /// As for [`set_camera`](Self::set_camera).
    #[track_caller]
    pub fn set_camera_for(&mut self, player: Player, camera: Camera) -> Result<()> {
        self.aim_camera(Some(player), camera)
    }

    /// Like [`set_camera_for`](Self::set_camera_for), but with a cut: nothing between the two views
    /// is shown.
    ///
    /// # Errors
    /// As for [`set_camera`](Self::set_camera).
    #[track_caller]
    pub fn cut_camera_for(&mut self, player: Player, camera: Camera) -> Result<()> {
        self.aim_camera(Some(player), camera)?;
        self.cut_to_camera(Some(player));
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
        self.cut_to_camera(None);
        self.writer.snapshot.globals.shakes = Shakes::default();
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

    /// What a screen whose width is `aspect` times its height shows `player` after the last step, were
    /// the camera not turned.
    pub(crate) fn view(&self, player: Option<Player>, aspect: f32) -> Rect {
        let camera = player.map_or_else(|| self.camera(), |player| self.camera_of(player));
        let followed = camera.follow.and_then(|body| self.body(body).ok());
        let asked = || Shot::of(&camera, followed.map_or(Vec2::ZERO, |body| body.position()));
        let rig = self.snapshot().globals.framing_of(player).rig;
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
            self.writer.snapshot.globals.framing.camera = self.fitting_camera();
            self.camera = CameraChoice::Fitted;
        }
    }

    /// Leaves each camera that follows `body` where it is.
    pub(super) fn stop_following(&mut self, body: BodyId) {
        self.writer.snapshot.change_framings(|framing, followed| {
            if framing.camera.follow == Some(body) {
                framing.camera.follow = None;
                framing.camera.center += followed;
                if let Some(rig) = &mut framing.rig {
                    rig.retarget(Vec2::ZERO);
                }
            }
        });
    }

    /// Makes each camera jump with a followed body that was moved since the last step.
    pub(super) fn carry_camera(&mut self) {
        self.writer.snapshot.change_framings(|framing, followed| {
            if let Some(rig) = &mut framing.rig
                && rig.carry(&framing.camera, followed)
            {
                framing.cut();
            }
        });
    }

    /// Moves the cameras on, once the bodies have moved.
    pub(super) fn advance_camera(&mut self, dt: Duration) {
        self.writer.snapshot.change_framings(|framing, followed| {
            if let Some(rig) = framing.rig.as_mut().filter(|_| followed.is_finite()) {
                rig.advance(&framing.camera, followed, dt);
            }
        });
    }

    /// Changes the camera of `player`, or with `None` the world's.
    #[track_caller]
    fn aim_camera(&mut self, player: Option<Player>, camera: Camera) -> Result<()> {
        camera.validate()?;
        if let Some(body) = camera.follow {
            self.handle(body)?;
        }
        self.carry_camera();
        let rig = camera.needs_rig().then(|| self.rig_for(player, &camera));
        let framing = self.writer.snapshot.globals.framing_mut(player);
        (framing.camera, framing.rig) = (camera, rig);
        Ok(())
    }

    fn cut_to_camera(&mut self, player: Option<Player>) {
        let snapshot = &mut self.writer.snapshot;
        let camera = snapshot.globals.framing_of(player).camera;
        let followed = snapshot.followed_by(&camera);
        let framing = snapshot.globals.framing_mut(player);
        framing.rig = camera.needs_rig().then(|| Rig::new(&camera, followed));
        framing.cut();
    }

    /// The rig that takes the view of `player` from where it is now to `camera`.
    fn rig_for(&self, player: Option<Player>, camera: &Camera) -> Rig {
        let snapshot = self.snapshot();
        if snapshot.globals.time.is_zero() {
            return Rig::new(camera, snapshot.followed_by(camera));
        }
        let old = snapshot.globals.framing_of(player);
        let at_rest = || Rig::new(&old.camera, snapshot.followed_by(&old.camera));
        let mut rig = old.rig.unwrap_or_else(at_rest);
        rig.retarget(snapshot.followed_by(camera));
        rig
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
