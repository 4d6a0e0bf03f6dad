//! From the world's or the screen's coordinates to pixels.

use crate::math::{Vec2, vec2};
use crate::sample::{Placement, Viewport};

/// The coordinates in which something is given.
#[derive(Clone, Copy, Debug)]
pub(super) enum Space {
    /// Metres, with y up.
    World(Viewport),
    /// Logical pixels, with y down; each is `scale` physical ones.
    Screen { scale: f32, surface: Vec2 },
}

/// A figure's own coordinates, as they lie on the surface.
#[derive(Clone, Copy, Debug)]
pub(super) struct Basis {
    pub origin: Vec2,
    /// Unit vectors.
    pub x: Vec2,
    pub y: Vec2,
    pub scale: f32,
    /// The size of the surface, in pixels.
    pub surface: Vec2,
}

impl Space {
    #[inline]
    pub(super) fn basis(&self, placement: Placement) -> Basis {
        let Placement { position, rotation } = placement;
        match self {
            Self::World(viewport) => {
                let origin = viewport.to_screen(position);
                let x = viewport.along_view(rotation) * vec2(1.0, -1.0);
                Basis {
                    origin: match viewport.pixel_snap {
                        true => origin.round(),
                        false => origin,
                    },
                    x,
                    y: -x.perp(),
                    scale: viewport.scale(),
                    surface: viewport.surface,
                }
            }
            Self::Screen { scale, surface } => Basis {
                origin: position * *scale,
                x: rotation,
                y: rotation.perp(),
                scale: *scale,
                surface: *surface,
            },
        }
    }
}

impl Basis {
    #[inline]
    pub(super) fn apply(&self, local: Vec2) -> Vec2 {
        self.origin + (self.x * local.x + self.y * local.y) * self.scale
    }
}
