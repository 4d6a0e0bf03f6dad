//! What a game asks of one view of the world.

use std::ops::{Bound, RangeBounds};

use crate::error::Result;
use crate::graphics::Color;
use crate::input::Player;
use crate::math::{Rect, Vec2, check, vec2};
use crate::model::Camera;
use crate::sample::Eye;

/// The gap between the parts of a split screen, in logical pixels.
const GAP: f32 = 4.0;

/// One picture of the world on the screen, for [`Frame::set_views`](crate::Frame::set_views).
///
/// ```
/// use tickframe::View;
/// use tickframe::prelude::*;
///
/// fn draw(frame: &Frame<()>) -> tickframe::Result<()> {
///     let corner = Rect::new(vec2(10.0, 10.0), vec2(170.0, 100.0));
///     let minimap = View::through(Camera::new(Vec2::ZERO, 80.0)).area(corner);
///     frame.set_views(View::split(frame.local_players(), frame.size()).chain([minimap]))
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct View {
    pub(super) eye: Eye,
    pub(super) area: Option<Rect>,
    pub(super) z: ZRange,
    pub(super) background: Option<Color>,
    pub(super) pixel_rows: Option<u32>,
    pub(super) drawing: bool,
    pub(super) particles: bool,
    pub(super) lights: bool,
}

/// Values of `z`, from the first up to but not including the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ZRange(i64, i64);

impl ZRange {
    fn new(range: impl RangeBounds<i32>) -> Self {
        let start = match range.start_bound() {
            Bound::Included(z) => i64::from(*z),
            Bound::Excluded(z) => i64::from(*z) + 1,
            Bound::Unbounded => i64::MIN,
        };
        let end = match range.end_bound() {
            Bound::Included(z) => i64::from(*z) + 1,
            Bound::Excluded(z) => i64::from(*z),
            Bound::Unbounded => i64::MAX,
        };
        Self(start, end)
    }

    #[inline]
    pub(super) fn contains(self, z: i32) -> bool {
        let Self(start, end) = self;
        (start..end).contains(&z.into())
    }
}

impl View {
    /// The view that a frame has by default: all of the screen, through this machine's camera.
    pub fn new() -> Self {
        Self {
            eye: Eye::Machine,
            area: None,
            z: ZRange::new(..),
            background: None,
            pixel_rows: None,
            drawing: true,
            particles: true,
            lights: true,
        }
    }

    /// Through the camera that [`World::set_camera_for`](crate::World::set_camera_for) gave `player`,
    /// or else the shared one.
    pub fn of(player: Player) -> Self {
        Self {
            eye: Eye::Player(player),
            ..Self::new()
        }
    }

    /// Through a camera that is not the world's. It can follow a body, but it does not ease, look
    /// ahead, keep a dead zone or shake.
    pub fn through(camera: Camera) -> Self {
        Self {
            eye: Eye::Camera(camera),
            ..Self::new()
        }
    }

    /// A view [of](Self::of) each player, in equal parts of a screen of `size`. With no player it is
    /// the default view, as a spectator needs.
    pub fn split(
        players: impl IntoIterator<Item = Player, IntoIter: Clone>,
        size: Vec2,
    ) -> impl Iterator<Item = Self> {
        let players = players.into_iter();
        let count = players.clone().count();
        let fewer = count.isqrt().max(1);
        let more = count.div_ceil(fewer).max(1);
        let (columns, rows) = if size.x >= size.y {
            (more, fewer)
        } else {
            (fewer, more)
        };
        let cell = (size + GAP) / vec2(columns as f32, rows as f32);
        let views = players.enumerate().map(move |(index, player)| {
            let corner = cell * vec2((index % columns) as f32, (index / columns) as f32);
            Self::of(player).area(Rect::new(corner, corner + cell - GAP))
        });
        views.chain((count == 0).then(Self::new))
    }

    /// Where it lies on the screen, in logical pixels. It is cut down to what the screen has of that.
    pub fn area(mut self, area: Rect) -> Self {
        self.area = Some(area);
        self
    }

    /// Shows only the bodies and the map's layers whose `z` is in `range`.
    pub fn z(mut self, range: impl RangeBounds<i32>) -> Self {
        self.z = ZRange::new(range);
        self
    }

    /// The colour behind everything, in place of the world's. Its alpha is ignored.
    pub fn background(mut self, color: Color) -> Self {
        self.background = Some(color);
        self
    }

    /// Draws the world so many pixels high, and enlarges it with hard pixels, as pixel art needs. A
    /// view that has fewer rows than that keeps its own.
    pub fn pixel_rows(mut self, rows: u32) -> Self {
        self.pixel_rows = Some(rows);
        self
    }

    /// Whether it shows what is drawn on the whole frame's [`behind`](crate::Frame::behind) and
    /// [`world`](crate::Frame::world). What is drawn for it alone always shows.
    pub fn drawing(mut self, shown: bool) -> Self {
        self.drawing = shown;
        self
    }

    /// Whether it shows particles.
    pub fn particles(mut self, shown: bool) -> Self {
        self.particles = shown;
        self
    }

    /// Whether the whole frame's [lights](crate::Frame::light) and darkness apply in it.
    pub fn lights(mut self, shown: bool) -> Self {
        self.lights = shown;
        self
    }

    pub(super) fn validate(&self) -> Result<()> {
        if let Eye::Camera(camera) = self.eye {
            camera.validate()?;
        }
        if let Some(area) = self.area {
            check::vector("a view's area", area.min)?;
            check::vector("a view's area", area.max)?;
        }
        let rows = self.pixel_rows.unwrap_or(1);
        check::within("a view's rows of pixels", rows, 1..=u32::MAX).map(drop)
    }
}

impl Default for View {
    fn default() -> Self {
        Self::new()
    }
}
