//! A game's own drawing, on top of or behind the bodies.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;
use std::time::Duration;

use glam::DVec2;

use super::TextStyle;
use super::basis::{Basis, Space};
use super::figures;
use super::fills::{self, Anchor};
use super::overlay::Overlay;
use super::{looks, snap, strokes};
use crate::graphics::{Color, Fill, Sprite, Stroke};
use crate::math::{Pose, Rect, Shape, Vec2};
use crate::raster::draw_list::{Blend, Clip, DrawList, Item, Pool, Primitive, Sink};

/// Somewhere to draw in a [`Frame`](super::Frame). Later calls draw over earlier ones.
///
/// Units are metres with y up in the world, and logical pixels with y down on the screen. What has
/// a size or a place that is not finite is not drawn.
#[derive(Clone, Copy, Debug)]
pub struct Canvas<'a> {
    pub(super) overlay: &'a Overlay,
    pub(super) list: &'a RefCell<DrawList>,
    pub(super) space: Space,
    /// Simulated time, by which sprites are animated.
    pub(super) time: Duration,
    /// The sum of all shifts of the world's origin, by which fills are anchored.
    pub(super) world_origin: DVec2,
    /// In the canvas's own units.
    pub(super) clip: Option<Rect>,
    pub(super) additive: bool,
}

impl Canvas<'_> {
    /// The same canvas, on which everything adds its light to what is below, for a glow.
    #[must_use]
    pub fn additive(&self) -> Self {
        Self {
            additive: true,
            ..*self
        }
    }

    /// The same canvas, on which nothing shows outside `rect`, nor outside an earlier clip.
    #[must_use]
    pub fn clip(&self, rect: Rect) -> Self {
        let is_valid = rect.min.is_finite() && rect.max.is_finite();
        let rect = if is_valid { rect } else { Rect::default() };
        let earlier = self.clip.unwrap_or(rect);
        let min = rect.min.max(earlier.min);
        let max = rect.max.min(earlier.max).max(min);
        Self {
            clip: Some(Rect { min, max }),
            ..*self
        }
    }

    /// Fills `shape`, centred on a point or a pose.
    pub fn shape(&self, shape: &Shape, at: impl Into<Pose>, color: Color) {
        figures::shape(shape, &self.basis(at), color, &mut self.emitter());
    }

    /// Fills `shape` with a colour, a gradient or a repeating image.
    pub fn fill(&self, shape: &Shape, at: impl Into<Pose>, fill: impl Into<Fill>) {
        let basis = self.basis(at);
        self.put_filled(&basis, &fill.into(), |pool| {
            looks::silhouette(shape, &basis, pool)
        });
    }

    /// Draws a line along the edge of `shape`, or along a chain.
    pub fn outline(&self, shape: &Shape, at: impl Into<Pose>, stroke: &Stroke) {
        let basis = self.basis(at);
        self.put_line(stroke, |pool| strokes::outline(shape, &basis, stroke, pool));
    }

    /// Draws an open line through `points`.
    pub fn polyline(&self, points: &[Vec2], stroke: &Stroke) {
        let basis = self.basis(Vec2::ZERO);
        self.put_line(stroke, |pool| {
            strokes::polyline(points, false, &basis, stroke, pool)
        });
    }

    /// Draws part of a circle. `angles` are radians from the x axis towards the y axis, which is
    /// clockwise on the screen, and may run either way.
    pub fn arc(&self, center: Vec2, radius: f32, angles: Range<f32>, stroke: &Stroke) {
        let basis = self.basis(center);
        self.put_line(stroke, |pool| {
            strokes::arc(radius, angles, &basis, stroke, pool)
        });
    }

    /// Fills `rect` with its corners rounded, by at most half of its shorter side. The fill's
    /// origin is the rectangle's centre.
    pub fn rounded_rect(&self, rect: Rect, radius: f32, fill: impl Into<Fill>) {
        let basis = self.basis(rect.center());
        self.put_filled(&basis, &fill.into(), |pool| {
            strokes::rounded_rect(rect.size(), radius, &basis, pool)
        });
    }

    /// Draws a line along the edge of a [`rounded_rect`](Self::rounded_rect).
    pub fn rounded_outline(&self, rect: Rect, radius: f32, stroke: &Stroke) {
        let basis = self.basis(rect.center());
        self.put_line(stroke, |pool| {
            strokes::rounded_outline(rect.size(), radius, &basis, stroke, pool)
        });
    }

    /// Draws a line with round ends.
    pub fn line(&self, from: Vec2, to: Vec2, width: f32, color: Color) {
        let (start, end) = (self.basis(from), self.basis(to));
        let line = Primitive::Capsule {
            a: start.origin,
            b: end.origin,
            radius: width * start.scale / 2.0,
        };
        self.emitter()(line, color);
    }

    /// Draws `sprite`, centred on a point or a pose. An animation runs by the world's time.
    pub fn sprite(&self, sprite: &Sprite, at: impl Into<Pose>) {
        let at = at.into();
        let mut basis = self.basis(at);
        let mut sprite = Cow::Borrowed(sprite);
        if snap::is_on(&self.space) {
            // At a whole size, sprites meet with their centres snapped, and move as bodies do.
            if !snap::is_whole(sprite.size * basis.scale) {
                basis = snap::exact(&self.space, at.into());
            }
            (basis, sprite.to_mut().size) = snap::edges(basis, sprite.size);
        }
        let wait = figures::sprite(&sprite, &basis, self.time, &mut self.emitter());
        let (next_cel, at) = (&self.overlay.next_cel, wait.map(|wait| self.time + wait));
        next_cel.set(figures::sooner(next_cel.get(), at));
    }

    /// Draws `text`, which may have several lines, with the top of the first at `top`.
    pub fn text(&self, text: &str, top: Vec2, style: &TextStyle) {
        let basis = self.basis(top);
        let crisp = match self.space {
            Space::World(viewport) => viewport.pixel_snap,
            Space::Screen { .. } => true,
        };
        let mut glyphs = self.overlay.glyphs.borrow_mut();
        self.styled(|list| glyphs.push(text, style, &basis, crisp, list));
    }

    fn basis(&self, at: impl Into<Pose>) -> Basis {
        self.space.basis(at.into().into())
    }

    fn emitter(&self) -> impl FnMut(Primitive, Color) {
        |primitive, color| self.styled(|list| list.push(primitive, color))
    }

    /// Gives whatever `push` adds to the list this canvas's clip and blending.
    #[inline]
    pub(super) fn styled(&self, push: impl FnOnce(&mut DrawList)) {
        let list = &mut *self.list.borrow_mut();
        let start = list.items().len();
        push(list);
        if self.additive {
            list.set_blend(start, Blend::Add);
        }
        if let Some(clip) = self.clip_in_pixels() {
            list.clip(start, clip);
        }
    }

    fn clip_in_pixels(&self) -> Option<Clip> {
        let rect = self.clip?;
        let mut basis = snap::exact(&self.space, Pose::from(rect.center()).into());
        let mut size = rect.size();
        if snap::is_on(&self.space) {
            (basis, size) = snap::edges(basis, size);
        }
        Some(Clip {
            center: basis.origin,
            half_size: size * (basis.scale / 2.0),
            axis: basis.x,
        })
    }

    fn put_line(&self, stroke: &Stroke, line: impl FnOnce(&mut Pool) -> Primitive) {
        self.styled(|list| {
            let item = Item::new(line(list.pool()), stroke.color);
            list.put(item);
        });
    }

    fn put_filled(&self, basis: &Basis, fill: &Fill, shape: impl FnOnce(&mut Pool) -> Primitive) {
        let anchor = Anchor::new(&self.space, self.world_origin);
        self.styled(|list| {
            let item = fills::item(shape(list.pool()), fill, basis, &anchor, list.pool());
            list.put(item);
        });
    }
}
