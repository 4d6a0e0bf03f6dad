//! What a query sees, and what it answers.

use crate::id::BodyId;
use crate::math::Vec2;
use crate::model::Layers;

/// Which colliders a query sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Filter {
    pub(super) layers: Layers,
    pub(super) sensors: bool,
    pub(super) except: Option<BodyId>,
}

impl Filter {
    /// Every collider that is not a sensor. This is the default.
    pub const SOLID: Self = Self {
        layers: Layers::ALL,
        sensors: false,
        except: None,
    };

    /// Every collider, sensors too.
    pub const ALL: Self = Self {
        sensors: true,
        ..Self::SOLID
    };

    /// Only colliders that are on one of `layers`.
    pub const fn layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Leaves out one body, such as the one that is looking.
    pub const fn except(mut self, body: BodyId) -> Self {
        self.except = Some(body);
        self
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self::SOLID
    }
}

/// Where a ray, a cast shape or a character met a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The body that was met.
    pub body: BodyId,
    /// Which of its [colliders](crate::BodyRef::colliders).
    pub collider: usize,
    /// The point on its surface, in the world.
    pub point: Vec2,
    /// The direction out of its surface, one unit long.
    pub normal: Vec2,
    /// How far the ray or the shape went, in metres. It is 0 if it started inside.
    pub distance: f32,
}
