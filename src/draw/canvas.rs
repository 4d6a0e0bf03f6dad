//! A game's own drawing, on top of or behind the bodies.

use std::cell::RefCell;
use std::time::Duration;

use super::TextStyle;
use super::figures::{self, Basis, Space};
use super::overlay::Overlay;
use crate::graphics::{Color, Sprite};
use crate::math::{Pose, Shape, Vec2};
use crate::raster::draw_list::{DrawList, Primitive};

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
}

impl Canvas<'_> {
    /// Fills `shape`, centred on a point or a pose.
    pub fn shape(&self, shape: &Shape, at: impl Into<Pose>, color: Color) {
        figures::shape(shape, &self.basis(at), color, &mut self.emitter());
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
        let wait = figures::sprite(sprite, &self.basis(at), self.time, &mut self.emitter());
        let (next_cel, at) = (&self.overlay.next_cel, wait.map(|wait| self.time + wait));
        next_cel.set(figures::sooner(next_cel.get(), at));
    }

    /// Draws `text`, which may have several lines, with the top of the first at `top`.
    pub fn text(&self, text: &str, top: Vec2, style: &TextStyle) {
        let basis = self.basis(top);
        let crisp = match self.space {
            Space::World(viewport) => viewport.pixel_snap,
            Space::Screen(_) => true,
        };
        let mut glyphs = self.overlay.glyphs.borrow_mut();
        let list = &mut self.list.borrow_mut();
        glyphs.push(text, style, (basis.origin, basis.scale), crisp, list);
    }

    fn basis(&self, at: impl Into<Pose>) -> Basis {
        self.space.basis(at.into().into())
    }

    fn emitter(&self) -> impl FnMut(Primitive, Color) {
        |primitive, color| self.list.borrow_mut().push(primitive, color)
    }
}
