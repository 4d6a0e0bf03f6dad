//! A game's own drawing, on top of or behind the bodies.

use std::borrow::Cow;
use std::ops::Range;
use std::time::Duration;

use glam::DVec2;

use super::TextStyle;
use super::basis::{Basis, Space, Transform};
use super::clips::ClipId;
use super::figures;
use super::fills::{self, FillAnchor};
use super::overlay::{Drawing, Overlay, Views};
use super::{looks, snap, strokes};
use crate::graphics::{Color, Fill, Sprite, Stroke};
use crate::math::{Pose, Rect, Shape, Vec2};
use crate::raster::draw_list::{Blend, DrawList, Item, Pool, Primitive, Sink};

/// Somewhere to draw in a [`Frame`](super::Frame). Later calls draw over earlier ones.
///
/// Units are metres with y up in the world, and logical pixels with y down on the screen. What has
/// a size or a place that is not finite is not drawn.
#[derive(Clone, Copy, Debug)]
pub struct Canvas<'a> {
    overlay: &'a Overlay,
    destination: Destination,
    /// Simulated time, by which sprites are animated.
    time: Duration,
    /// The time at which their animations begin.
    began: Duration,
    /// The sum of all shifts of the world's origin, by which fills are anchored.
    world_origin: DVec2,
    transform: Transform,
    clip: Option<ClipId>,
    blend: Blend,
}

/// Each call is drawn once for each view, so that it is culled, snapped and smoothed for that one.
#[derive(Clone, Copy, Debug)]
pub(super) enum Destination {
    Behind(Views),
    Front(Views),
    Screen,
}

/// # Other canvases
impl<'a> Canvas<'a> {
    pub(super) fn new(
        overlay: &'a Overlay,
        destination: Destination,
        time: Duration,
        world_origin: DVec2,
    ) -> Self {
        Self {
            overlay,
            destination,
            time,
            began: Duration::ZERO,
            world_origin,
            transform: Transform::NONE,
            clip: None,
            blend: Blend::Over,
        }
    }

    /// The same canvas, with its origin at a point or a pose of this one.
    #[must_use]
    pub fn at(&self, origin: impl Into<Pose>) -> Self {
        Self {
            transform: self.transform.moved(origin.into()),
            ..*self
        }
    }

    /// The same canvas, on which everything is `factor` times as large, around its origin. Unless that
    /// is positive, nothing is drawn.
    #[must_use]
    pub fn scaled(&self, factor: f32) -> Self {
        Self {
            transform: self.transform.scaled(factor),
            ..*self
        }
    }

    /// The same canvas, on which animations begin at this time of the world, and not at its start.
    #[must_use]
    pub fn since(&self, began: Duration) -> Self {
        Self { began, ..*self }
    }

    /// The same canvas, on which everything adds its light to what is below, for a glow.
    #[must_use]
    pub fn additive(&self) -> Self {
        self.with_blend(Blend::Add)
    }

    /// The same canvas, on which everything multiplies the colours below, for a shadow or a stain.
    #[must_use]
    pub fn multiply(&self) -> Self {
        self.with_blend(Blend::Multiply)
    }

    /// The same canvas, on which nothing shows outside `rect`, nor outside an earlier clip.
    #[must_use]
    pub fn clip(&self, rect: Rect) -> Self {
        let clip = (self.overlay.clips.borrow_mut()).add(rect, self.transform, self.clip);
        Self {
            clip: Some(clip),
            ..*self
        }
    }

    /// Draws as one picture all that `draw` does, with an `opacity` from 0 to 1. Its parts then do not
    /// show through each other. They add to or multiply only each other, and the whole is blended as
    /// this canvas says.
    pub fn group<R>(&self, opacity: f32, draw: impl FnOnce(&Self) -> R) -> R {
        self.grouped(self.blend, (opacity * 255.0).round() as u8, draw)
    }

    /// Shows what `draw` draws only where `mask` draws something, and as far as that is opaque.
    pub fn masked<R>(&self, mask: impl FnOnce(&Self), draw: impl FnOnce(&Self) -> R) -> R {
        self.group(1.0, |canvas| {
            let result = draw(canvas);
            canvas.grouped(Blend::Mask, u8::MAX, mask);
            result
        })
    }

    fn grouped<R>(&self, blend: Blend, opacity: u8, draw: impl FnOnce(&Self) -> R) -> R {
        // There may be text in it, and it must end in the list in which it began.
        self.stay_sharp();
        self.for_each(|drawing| drawing.list.borrow_mut().begin_group());
        let result = draw(&self.with_blend(Blend::Over));
        self.for_each(|drawing| drawing.list.borrow_mut().end_group(blend, opacity));
        result
    }

    fn with_blend(&self, blend: Blend) -> Self {
        Self { blend, ..*self }
    }
}

/// # Figures
impl Canvas<'_> {
    /// Fills `shape`, centred on a point or a pose.
    pub fn shape(&self, shape: &Shape, at: impl Into<Pose>, color: Color) {
        self.draw(at.into(), |list, basis, _| {
            figures::shape(shape, basis, color, &mut |it, color| list.push(it, color));
        });
    }

    /// Fills `shape` with a colour, a gradient or a repeating image.
    pub fn fill(&self, shape: &Shape, at: impl Into<Pose>, fill: impl Into<Fill>) {
        self.draw_filled(at.into(), &fill.into(), |basis, pool| {
            looks::silhouette(shape, basis, pool)
        });
    }

    /// Fills `outline` except where one of `holes` is. Each is a polygon in either winding that does
    /// not cross itself. Holes may overlap each other and the outline.
    pub fn polygon(&self, outline: &[Vec2], holes: &[&[Vec2]], fill: impl Into<Fill>) {
        self.draw_filled(Pose::default(), &fill.into(), |basis, pool| {
            pool.path(|tracer| {
                for contour in [outline].iter().chain(holes) {
                    tracer.outline_or_hole(contour.iter().map(|point| basis.apply(*point)));
                }
            })
        });
    }

    /// Draws a line along the edge of `shape`, or along a chain.
    pub fn outline(&self, shape: &Shape, at: impl Into<Pose>, stroke: &Stroke) {
        self.draw_line(at.into(), stroke, |basis, pool| {
            strokes::outline(shape, basis, stroke, pool)
        });
    }

    /// Draws an open line through `points`.
    pub fn polyline(&self, points: &[Vec2], stroke: &Stroke) {
        self.draw_line(Pose::default(), stroke, |basis, pool| {
            strokes::polyline(points, false, basis, stroke, pool)
        });
    }

    /// Draws part of a circle. `angles` are radians from the x axis towards the y axis, which is
    /// clockwise on the screen, and may run either way.
    pub fn arc(&self, center: Vec2, radius: f32, angles: Range<f32>, stroke: &Stroke) {
        self.draw_line(center.into(), stroke, |basis, pool| {
            strokes::arc(radius, angles.clone(), basis, stroke, pool)
        });
    }

    /// Fills `rect` with its corners rounded, by at most half of its shorter side. The fill's
    /// origin is the rectangle's centre.
    pub fn rounded_rect(&self, rect: Rect, radius: f32, fill: impl Into<Fill>) {
        self.draw_filled(rect.center().into(), &fill.into(), |basis, pool| {
            strokes::rounded_rect(rect.size(), radius, basis, pool)
        });
    }

    /// Draws a line along the edge of a [`rounded_rect`](Self::rounded_rect).
    pub fn rounded_outline(&self, rect: Rect, radius: f32, stroke: &Stroke) {
        self.draw_line(rect.center().into(), stroke, |basis, pool| {
            strokes::rounded_outline(rect.size(), radius, basis, stroke, pool)
        });
    }

    /// Draws a line with round ends.
    pub fn line(&self, from: Vec2, to: Vec2, width: f32, color: Color) {
        self.draw(from.into(), |list, start, space| {
            let line = Primitive::Capsule {
                a: start.origin,
                b: self.transform.basis(space, to.into()).origin,
                radius: width * start.scale / 2.0,
            };
            list.push(line, color);
        });
    }

    /// Draws `sprite` with its pivot on a point or a pose. An animation runs by the world's time, from
    /// its start or [since](Self::since) another.
    pub fn sprite(&self, sprite: &Sprite, at: impl Into<Pose>) {
        let (at, now) = (at.into(), self.time.max(self.began));
        self.draw(at, |list, basis, space| {
            let (mut basis, mut sprite) = (*basis, Cow::Borrowed(sprite));
            if snap::is_on(space) {
                // At a whole size, sprites meet with their centres snapped, and move as bodies do.
                if !snap::is_whole(sprite.size * basis.scale) {
                    basis = self.transform.basis(&snap::off(space), at);
                }
                basis = snap::sprite_edges(basis, sprite.to_mut());
            }
            let wait = figures::sprite(&sprite, &basis, now - self.began, &mut |it, color| {
                list.push(it, color)
            });
            let (next_cel, at) = (
                &self.overlay.next_cel,
                wait.map(|wait| now.saturating_add(wait)),
            );
            next_cel.set(figures::sooner(next_cel.get(), at));
        });
    }

    /// Draws `text`, which may have several lines, with the top of the first at `top`. To turn it,
    /// draw it on a canvas [`at`](Self::at) a pose.
    pub fn text(&self, text: &str, top: Vec2, style: &TextStyle) {
        self.stay_sharp();
        let mut glyphs = self.overlay.glyphs.borrow_mut();
        let mut write = |canvas: &Canvas<'_>, style: &TextStyle| {
            canvas.draw(top.into(), |list, basis, space| {
                let crisp = match space {
                    Space::World(viewport) => viewport.pixel_snap,
                    // Text that grows or shrinks would jump from pixel to pixel.
                    Space::Screen { .. } => self.transform.scale.fract() == 0.0,
                };
                glyphs.push(text, style, basis, crisp, list);
            });
        };
        match style.as_group() {
            Some((opaque, alpha)) => self.grouped(self.blend, alpha, |it| write(it, &opaque)),
            None => write(self, style),
        }
    }

    fn draw_line(&self, at: Pose, stroke: &Stroke, line: impl Fn(&Basis, &mut Pool) -> Primitive) {
        self.draw(at, |list, basis, _| {
            let item = Item::new(line(basis, list.pool()), stroke.color);
            list.put(item);
        });
    }

    fn draw_filled(&self, at: Pose, fill: &Fill, shape: impl Fn(&Basis, &mut Pool) -> Primitive) {
        self.draw(at, |list, basis, space| {
            let (shape, anchor) = (
                shape(basis, list.pool()),
                FillAnchor::new(space, self.world_origin),
            );
            let item = fills::item(shape, fill, basis, &anchor, list.pool());
            list.put(item);
        });
    }

    /// Has `push` add a figure at `at` to each list, and gives that this canvas's clip and blending.
    #[inline]
    fn draw(&self, at: Pose, mut push: impl FnMut(&mut DrawList, &Basis, &Space)) {
        if !self.transform.is_valid() {
            return;
        }
        self.for_each(|drawing| {
            let (list, space) = (&mut *drawing.list.borrow_mut(), drawing.space.get());
            let start = list.items().len();
            push(list, &self.transform.basis(&space, at), &space);
            if self.blend != Blend::Over {
                list.set_blend(start, self.blend);
            }
            if let Some(innermost) = self.clip {
                for clip in self.overlay.clips.borrow().in_pixels(innermost, &space) {
                    list.clip(start, clip);
                }
            }
        });
    }

    #[inline]
    fn for_each(&self, mut visit: impl FnMut(&Drawing)) {
        let views = match self.destination {
            Destination::Behind(views) | Destination::Front(views) => views,
            Destination::Screen => Views::only(0),
        };
        for view in views.iter() {
            visit(match self.destination {
                Destination::Behind(_) => &self.overlay.drawings[view].behind,
                Destination::Front(_) => self.overlay.drawings[view].in_front(),
                Destination::Screen => &self.overlay.screen,
            });
        }
    }

    fn stay_sharp(&self) {
        if let Destination::Front(views) = self.destination {
            (views.iter()).for_each(|view| self.overlay.drawings[view].stay_sharp());
        }
    }
}
