//! The camera, resolved for one instant and one surface.

use super::Interpolation;
use crate::math::{Rect, Vec2, vec2};
use crate::model::Camera;

/// How the world maps to a surface in one frame. Pixels count from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    center: Vec2,
    scale: f32,
    /// The pixel at which `center` is shown.
    middle: Vec2,
    /// The metres that are shown, without any bars.
    extent: Vec2,
    pub(crate) surface: Vec2,
    pub(crate) pixel_snap: bool,
}

impl Viewport {
    /// The pixel at which a point of the world is shown.
    #[inline]
    pub fn to_screen(&self, world: Vec2) -> Vec2 {
        self.middle + (world - self.center) * vec2(self.scale, -self.scale)
    }

    /// The point of the world that a pixel shows.
    pub fn to_world(&self, screen: Vec2) -> Vec2 {
        self.center + (screen - self.middle) / vec2(self.scale, -self.scale)
    }

    /// Pixels a metre.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The part of the world that is shown.
    pub fn visible(&self) -> Rect {
        Rect::centered(self.center, self.extent)
    }

    pub(crate) fn new(interpolation: &Interpolation<'_>, width: u32, height: u32) -> Self {
        let (earlier, later) = (&interpolation.before.globals, &interpolation.after.globals);
        let camera = later.camera;
        let glides = earlier.camera_cuts == later.camera_cuts && interpolation.alpha < 1.0;
        let mut from = if glides { earlier.camera } else { camera };
        if glides && from.follow.is_none() {
            from.center += interpolation.shift;
        }
        let mix = |from: Vec2, to: Vec2| from + (to - from) * interpolation.alpha;

        let surface = vec2(width.max(1) as f32, height.max(1) as f32);
        let size = mix(from.size, camera.size);
        let scale = (surface / size).min_element();
        let extent = if camera.letterbox {
            size
        } else {
            surface / scale
        };
        let snap = |point: Vec2| match camera.pixel_snap {
            true => (point * scale).round() / scale,
            false => point,
        };
        // Snapped apart, the followed body keeps one pixel and does not shiver.
        let followed = mix(
            followed(interpolation, &from),
            followed(interpolation, &camera),
        );
        let mut center = snap(followed) + snap(mix(from.center, camera.center));
        if let Some(bounds) = camera.bounds {
            let slack = ((bounds.size() - extent) / 2.0).max(Vec2::ZERO);
            center = snap(center.clamp(bounds.center() - slack, bounds.center() + slack));
        }
        Self {
            center,
            scale,
            middle: match camera.pixel_snap {
                true => (surface / 2.0).floor(),
                false => surface / 2.0,
            },
            extent,
            surface,
            pixel_snap: camera.pixel_snap,
        }
    }

    /// The same view, in pixels that are each `factor` of these.
    pub(crate) fn in_larger_pixels(self, factor: f32) -> Self {
        Self {
            scale: self.scale / factor,
            middle: self.middle / factor,
            surface: self.surface / factor,
            ..self
        }
    }

    /// The two bars of a letterbox, in whole pixels. They are empty where there is none.
    pub(crate) fn bars(&self) -> [Rect; 2] {
        let margin = ((self.surface - self.extent * self.scale) / 2.0).round();
        let size = if margin.x > margin.y {
            vec2(margin.x, self.surface.y)
        } else {
            vec2(self.surface.x, margin.y.max(0.0))
        };
        [
            Rect::new(Vec2::ZERO, size),
            Rect::new(self.surface - size, self.surface),
        ]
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
