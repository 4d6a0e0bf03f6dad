//! The camera, resolved for one instant and one surface.

use super::Interpolation;
use crate::input::Player;
use crate::math::{Rect, Vec2, vec2};
use crate::model::{Camera, Framing, Shakes, Shot, camera_axis, upright_extent};

/// How the world maps to a surface in one frame. Pixels count from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    center: Vec2,
    /// The direction in the world that is shown as rightwards.
    axis: Vec2,
    scale: f32,
    /// The pixel at which `center` is shown.
    middle: Vec2,
    /// The metres that are shown, without any bars.
    extent: Vec2,
    area: Rect,
    pub(crate) pixel_snap: bool,
}

/// Which camera a view looks through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Eye {
    /// That of the first player at this machine.
    Machine,
    Player(Player),
    Camera(Camera),
}

/// Panning and zooming on top of a camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Magnifier {
    /// In metres.
    pub shift: Vec2,
    pub zoom: f32,
}

impl Viewport {
    /// The pixel at which a point of the world is shown.
    #[inline]
    pub fn to_screen(&self, world: Vec2) -> Vec2 {
        self.middle + self.along_view(world - self.center) * vec2(self.scale, -self.scale)
    }

    /// The point of the world that a pixel shows.
    pub fn to_world(&self, screen: Vec2) -> Vec2 {
        let offset = (screen - self.middle) / vec2(self.scale, -self.scale);
        self.center + self.axis.rotate(offset)
    }

    /// Pixels a metre.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The part of the world that is shown. With a turned camera, the upright box around that.
    pub fn visible(&self) -> Rect {
        Rect::centered(self.center, upright_extent(self.extent, self.axis))
    }

    /// How far the camera is turned counter-clockwise, in radians.
    pub fn angle(&self) -> f32 {
        self.axis.to_angle()
    }

    /// The pixels that it takes, with any bars.
    pub fn area(&self) -> Rect {
        self.area
    }

    pub(crate) fn magnified(self, Magnifier { shift, zoom }: Magnifier) -> Self {
        Self {
            center: self.center + shift,
            scale: self.scale * zoom,
            extent: self.extent / zoom,
            pixel_snap: false,
            ..self
        }
    }

    /// A direction in the world, along the axes of the view: rightwards and upwards.
    #[inline]
    pub(crate) fn along_view(&self, direction: Vec2) -> Vec2 {
        if self.axis == Vec2::X {
            direction
        } else {
            vec2(self.axis.dot(direction), self.axis.perp_dot(direction))
        }
    }

    /// On a surface of `size` pixels, which need not be whole.
    pub(crate) fn through(eye: Eye, interpolation: &Interpolation<'_>, size: Vec2) -> Self {
        let (earlier, later) = (&interpolation.before.globals, &interpolation.after.globals);
        let own;
        let (was, is) = match eye {
            Eye::Machine => (earlier.shown_framing(), later.shown_framing()),
            Eye::Player(player) => (
                earlier.framing_of(Some(player)),
                later.framing_of(Some(player)),
            ),
            Eye::Camera(camera) => {
                own = Framing {
                    camera,
                    ..Framing::default()
                };
                (&own, &own)
            }
        };
        let is_worlds = !matches!(eye, Eye::Camera(_));
        let camera = is.camera;
        let glides = is_worlds && was.cuts == is.cuts && interpolation.alpha < 1.0;
        let (to_body, to) = aim(interpolation, is, Vec2::ZERO);
        let (from_body, from) = if glides {
            aim(interpolation, was, interpolation.shift)
        } else {
            (to_body, to)
        };
        let mut body = from_body + (to_body - from_body) * interpolation.alpha;
        let mut shot = from.plus(to.since(from), interpolation.alpha);

        let surface = size.max(Vec2::ONE);
        let scale = (surface / shot.size).min_element();
        let mut viewport = Self {
            center: Vec2::ZERO,
            axis: camera_axis(shot.angle),
            scale,
            middle: if camera.pixel_snap {
                (surface / 2.0).floor()
            } else {
                surface / 2.0
            },
            extent: if camera.letterbox {
                shot.size
            } else {
                surface / scale
            },
            area: Rect::new(Vec2::ZERO, size),
            pixel_snap: camera.pixel_snap,
        };
        if let Some(rig) = is.rig.filter(|_| camera.pixel_snap) {
            // Where it does not keep pace with the body, snapping apart would shake the scenery.
            let paced = Vec2::select(rig.keeps_pace, followed(interpolation, &camera), body);
            shot.center += body - paced;
            body = paced;
        }
        // Snapped apart, the followed body keeps one pixel and does not shiver.
        let mut center = viewport.snap(body) + viewport.snap(shot.center);
        if camera.bounds.is_some() {
            center = viewport.snap(camera.confine(center, viewport.extent, shot.angle));
        }

        let time = interpolation.time();
        let shaken = if glides { earlier } else { later };
        let shake = (later.shakes.strength(time)).max(shaken.shakes.strength(time));
        if is_worlds && shake > 0.0 {
            center += viewport.snap(Shakes::wobble(time) * shake);
        }
        viewport.center = center;
        viewport
    }

    /// The nearest offset that is a whole number of pixels, if the camera asks for that.
    fn snap(&self, offset: Vec2) -> Vec2 {
        if !self.pixel_snap {
            return offset;
        }
        let pixels = (self.along_view(offset) * self.scale).round();
        self.axis.rotate(pixels / self.scale)
    }

    /// The same view in other pixels, of which `factor` make one of these. Its origin is at `origin`.
    pub(crate) fn placed(self, origin: Vec2, factor: f32) -> Self {
        let place = |pixel: Vec2| origin + pixel * factor;
        Self {
            scale: self.scale * factor,
            middle: place(self.middle),
            area: Rect::new(place(self.area.min), place(self.area.max)),
            ..self
        }
    }

    /// The two bars of a letterbox, in whole pixels. They are empty where there is none.
    pub(crate) fn bars(&self) -> [Rect; 2] {
        let (min, max) = (self.area.min.round(), self.area.max.round());
        let margin = ((max - min - self.extent * self.scale) / 2.0).round();
        let size = if margin.x > margin.y {
            vec2(margin.x, max.y - min.y)
        } else {
            vec2(max.x - min.x, margin.y.max(0.0))
        };
        [Rect::new(min, min + size), Rect::new(max - size, max)]
    }
}

/// Where one snapshot's camera is at this instant: a point that moves with a body, or else zero,
/// and a shot that counts from there. `shift` brings it to the later snapshot's origin.
fn aim(interpolation: &Interpolation<'_>, framing: &Framing, shift: Vec2) -> (Vec2, Shot) {
    let camera = &framing.camera;
    match (&framing.rig, camera.follow) {
        (Some(rig), _) => {
            let mut shot = rig.shot();
            shot.center += shift + rig.velocity * interpolation.ahead;
            (Vec2::ZERO, shot)
        }
        (None, Some(_)) => (
            followed(interpolation, camera),
            Shot::of(camera, Vec2::ZERO),
        ),
        (None, None) => (Vec2::ZERO, Shot::of(camera, shift)),
    }
}

/// Where the body that `camera` follows is drawn, or was last.
fn followed(interpolation: &Interpolation<'_>, camera: &Camera) -> Vec2 {
    let Some(body) = camera.follow else {
        return Vec2::ZERO;
    };
    match interpolation.slot(body) {
        Some(slot) => interpolation.placement(slot).position,
        None => {
            let last = interpolation.before.motions().get(body.slot as usize);
            last.map_or(Vec2::ZERO, |motion| motion.position + interpolation.shift)
        }
    }
}
