//! What part of the world is shown.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::id::BodyId;
use crate::math::{Rect, Vec2, check, vec2};

/// The longest time for easing and for looking ahead.
const MOST_SECONDS: f64 = 60.0;

/// What part of the world is shown. It belongs to the world, and is interpolated as bodies are.
///
/// ```
/// use tickframe::prelude::*;
///
/// let mut world = World::new();
/// let hero = world.spawn(Body::dynamic(Shape::circle(0.5)))?;
/// let level = Rect::new(vec2(0.0, 0.0), vec2(100.0, 20.0));
/// world.set_camera(Camera::new(Vec2::ZERO, 12.0).follow(hero).bounds(level))?;
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Camera {
    /// The point in the middle of the view. While following, the offset from the body.
    pub center: Vec2,
    /// The least width and height that are shown, in metres. A window of another shape shows more
    /// along one side.
    pub size: Vec2,
    /// The body that it follows. If that is removed, the camera stays where the body was.
    pub follow: Option<BodyId>,
    /// The view never leaves this area, unless it is the larger of the two, or shakes.
    pub bounds: Option<Rect>,
    /// Whether the view and the bodies are moved to whole pixels, which keeps pixel art crisp.
    pub pixel_snap: bool,
    /// Whether exactly `size` is shown, with black bars beside it.
    pub letterbox: bool,
    /// How far it is turned counter-clockwise, in radians. The world seems to turn the other way.
    pub angle: f32,
    /// The time in which it covers 63% of the way to a new place, size or angle.
    pub ease: Duration,
    /// It aims at where the followed body will be after this long, at its recent velocity.
    pub look_ahead: Duration,
    /// The width and height of a box in the middle of the view, in metres, inside which the target
    /// moves without moving the camera.
    pub dead_zone: Vec2,
}

impl Camera {
    /// Shows `height` metres around `center`, and as much width as the window has.
    pub fn new(center: Vec2, height: f32) -> Self {
        Self {
            center,
            size: vec2(0.0, height),
            follow: None,
            bounds: None,
            pixel_snap: false,
            letterbox: false,
            angle: 0.0,
            ease: Duration::ZERO,
            look_ahead: Duration::ZERO,
            dead_zone: Vec2::ZERO,
        }
    }

    /// Shows all of `area`, in a window of any shape.
    pub fn fit(area: Rect) -> Self {
        Self {
            size: area.size(),
            ..Self::new(area.center(), 0.0)
        }
    }

    /// Keeps `body` in the middle. Set `center` afterwards for an offset from it.
    pub fn follow(mut self, body: BodyId) -> Self {
        self.follow = Some(body);
        self.center = Vec2::ZERO;
        self
    }

    /// Keeps the view inside `area`.
    pub fn bounds(mut self, area: Rect) -> Self {
        self.bounds = Some(area);
        self
    }

    /// Whether the view and the bodies are moved to whole pixels.
    pub fn pixel_snap(mut self, snap: bool) -> Self {
        self.pixel_snap = snap;
        self
    }

    /// Whether exactly `size` is shown, with black bars beside it. It needs a width.
    pub fn letterbox(mut self, letterbox: bool) -> Self {
        self.letterbox = letterbox;
        self
    }

    /// Turns it counter-clockwise. At a body's angle, it shows that body upright.
    pub fn angle(mut self, radians: f32) -> Self {
        self.angle = radians;
        self
    }

    /// Makes it close in on its place, size and angle: 63% of the way in `time`, and 95% in three
    /// times that. It trails a moving body by what the body covers in `time`. At most a minute.
    pub fn ease(mut self, time: Duration) -> Self {
        self.ease = time;
        self
    }

    /// Aims ahead of the followed body, by what that covers in `time`. At most a minute.
    pub fn look_ahead(mut self, time: Duration) -> Self {
        self.look_ahead = time;
        self
    }

    /// Keeps it still while its target is inside a box of `size` metres in the middle of the view.
    pub fn dead_zone(mut self, size: Vec2) -> Self {
        self.dead_zone = size;
        self
    }

    /// Moves the view by `offset` metres.
    pub fn pan(mut self, offset: Vec2) -> Self {
        self.center += offset;
        self
    }

    /// Magnifies by `factor`, keeping the world point `around` where it is on the screen. A camera
    /// that follows a body zooms around that body.
    pub fn zoom(mut self, factor: f32, around: Vec2) -> Self {
        let around = self.follow.map_or(around, |_| Vec2::ZERO);
        self.center = around + (self.center - around) / factor;
        self.size /= factor;
        self
    }

    /// Whether where it is depends on where it has been.
    pub(crate) fn needs_rig(&self) -> bool {
        !self.ease.is_zero() || !self.look_ahead.is_zero() || self.dead_zone != Vec2::ZERO
    }

    /// The point nearest to `center` at which a turned view of `extent` stays inside the bounds.
    pub(crate) fn confine(&self, center: Vec2, extent: Vec2, angle: f32) -> Vec2 {
        self.bounds.map_or(center, |bounds| {
            let extent = upright_extent(extent, camera_axis(angle));
            let slack = ((bounds.size() - extent) / 2.0).max(Vec2::ZERO);
            center.clamp(bounds.center() - slack, bounds.center() + slack)
        })
    }

    /// The same view of a world in which everything has moved `by` that much.
    pub(crate) fn shifted(mut self, by: Vec2) -> Self {
        if self.follow.is_none() {
            self.center += by;
        }
        self.bounds = (self.bounds).map(|area| Rect::new(area.min + by, area.max + by));
        self
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check::bounded("camera angle", self.angle)?;
        check::not_negative("camera dead zone", self.dead_zone.x)?;
        check::not_negative("camera dead zone", self.dead_zone.y)?;
        for (what, time) in [
            ("camera ease in seconds", self.ease),
            ("camera look-ahead in seconds", self.look_ahead),
        ] {
            check::within(what, time.as_secs_f64(), 0.0..=MOST_SECONDS)?;
        }
        check::vector("camera center", self.center)?;
        check::positive("camera height", self.size.y)?;
        check::not_negative("camera width", self.size.x)?;
        if self.letterbox {
            check::positive("a letterboxed camera's width", self.size.x)?;
        }
        if let Some(bounds) = self.bounds {
            check::vector("camera bounds", bounds.min)?;
            check::vector("camera bounds", bounds.max)?;
        }
        Ok(())
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::new(Vec2::ZERO, 10.0)
    }
}

/// The direction in the world that a camera at `angle` shows as rightwards. It is exact at quarter
/// turns, which an `f32` angle only comes near, so that pixel art stays on the pixels.
pub(crate) fn camera_axis(angle: f32) -> Vec2 {
    let axis = Vec2::from_angle(angle);
    if axis.abs().min_element() < 1e-6 {
        axis.round()
    } else {
        axis
    }
}

/// The size of the upright box around one of `extent` whose width lies along `axis`.
pub(crate) fn upright_extent(extent: Vec2, axis: Vec2) -> Vec2 {
    axis.abs() * extent.x + axis.perp().abs() * extent.y
}
