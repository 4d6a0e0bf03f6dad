//! From the world's or the screen's coordinates to pixels.

use crate::math::{Pose, Vec2, vec2};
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
    /// Nothing shows to the right of or below this pixel.
    pub surface: Vec2,
}

/// How a canvas's coordinates lie in its space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Transform {
    placement: Placement,
    pub scale: f32,
}

impl Transform {
    pub(super) const NONE: Self = Self {
        placement: Placement {
            position: Vec2::ZERO,
            rotation: Vec2::X,
        },
        scale: 1.0,
    };

    #[inline]
    pub(super) fn moved(self, to: Pose) -> Self {
        let placement = self
            .placement
            .then(Pose::new(to.position * self.scale, to.angle));
        Self { placement, ..self }
    }

    pub(super) fn scaled(self, factor: f32) -> Self {
        let scale = self.scale * factor.max(0.0);
        Self { scale, ..self }
    }

    #[inline]
    pub(super) fn is_valid(self) -> bool {
        self.scale > 0.0 && self.scale.is_finite()
    }

    /// The basis of a figure at `at`.
    #[inline]
    pub(super) fn basis(self, space: &Space, at: Pose) -> Basis {
        let mut basis = space.basis(self.moved(at).placement);
        basis.scale *= self.scale;
        basis
    }
}

impl Default for Space {
    fn default() -> Self {
        Self::Screen {
            scale: 1.0,
            surface: Vec2::ZERO,
        }
    }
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
                    origin: if viewport.pixel_snap {
                        origin.round()
                    } else {
                        origin
                    },
                    x,
                    y: -x.perp(),
                    scale: viewport.scale(),
                    surface: viewport.area().max,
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
