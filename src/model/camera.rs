//! What part of the world is shown.

use crate::error::Result;
use crate::id::BodyId;
use crate::math::{Rect, Vec2, check, vec2};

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
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Camera {
    /// The point in the middle of the view. While following, the offset from the body.
    pub center: Vec2,
    /// The least width and height that are shown, in metres. A window of another shape shows more
    /// along one side.
    pub size: Vec2,
    /// The body that it follows. If that is removed, the camera stays where it was.
    pub follow: Option<BodyId>,
    /// The view never leaves this area, unless it is the larger of the two.
    pub bounds: Option<Rect>,
    /// Whether the view and the bodies are moved to whole pixels, which keeps pixel art crisp.
    pub pixel_snap: bool,
    /// Whether exactly `size` is shown, with black bars beside it.
    pub letterbox: bool,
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

    pub(crate) fn validate(&self) -> Result<()> {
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
