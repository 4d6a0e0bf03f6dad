//! Fluids and fields: what a collider that stops nothing can do to the bodies inside it.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::math::{Vec2, check};

/// Water, oil or air, for [`Collider::fluid`](crate::Collider::fluid). It buoys and drags the part of
/// a dynamic body that is inside it, so a body floats if its density is below the fluid's.
///
/// ```
/// use tickframe::{Fluid, prelude::*};
///
/// let river = Fluid::new(2.0).flow(vec2(1.5, 0.0));
/// World::new().spawn(Body::fixed(Shape::rect(40.0, 4.0)).fluid(river))?;
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Fluid {
    /// Kilograms a square metre.
    pub density: f32,
    /// See [`drag`](Self::drag()).
    pub drag: f32,
    /// See [`flow`](Self::flow()).
    pub flow: Vec2,
}

impl Fluid {
    /// A still fluid of this many kilograms a square metre. A collider's default density is 1.
    pub const fn new(density: f32) -> Self {
        Self {
            density,
            drag: 3.0,
            flow: Vec2::ZERO,
        }
    }

    /// How fast it brings a floating body to its own speed, per second. The force is this times the
    /// displaced mass and the difference in speed. The default is 3, and 0 is no drag.
    pub const fn drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// Its current, in metres a second along the world's axes. Its body's own motion adds to that.
    pub const fn flow(self, flow: Vec2) -> Self {
        Self { flow, ..self }
    }

    pub(crate) fn validate(self) -> Result<()> {
        check::positive("a fluid's density", self.density)?;
        check::not_negative("a fluid's drag", self.drag)?;
        check::vector("a fluid's flow", self.flow).map(drop)
    }
}

/// Local gravity, wind or attraction, for [`Collider::field`](crate::Collider::field). Its vectors are
/// along the world's axes.
///
/// ```
/// use tickframe::{Field, prelude::*};
///
/// let pull = Collider::new(Shape::circle(30.0)).field(Field::planet(9.0, 5.0));
/// World::new().spawn(Body::fixed(Shape::circle(5.0)).with(pull))?;
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub enum Field {
    /// See [`Field::gravity`].
    #[non_exhaustive]
    Gravity {
        /// In metres a second squared.
        acceleration: Vec2,
    },
    /// See [`Field::wind`].
    #[non_exhaustive]
    Wind {
        /// In metres a second.
        velocity: Vec2,
        /// In kilograms a square metre and second.
        drag: f32,
    },
    /// See [`Field::attractor`].
    #[non_exhaustive]
    Attractor {
        /// In metres a second squared.
        acceleration: f32,
        /// The distance beyond which it [weakens](Field::planet), if it does.
        radius: Option<f32>,
    },
}

impl Field {
    /// Replaces the world's gravity for a body whose centre of mass is inside. Where two overlap,
    /// the newer counts.
    pub const fn gravity(acceleration: Vec2) -> Self {
        Self::Gravity { acceleration }
    }

    /// Drags the part of a body that is inside towards `velocity`. For a body of density 1, `drag` is
    /// how fast that goes, per second. A lighter body follows sooner.
    pub const fn wind(velocity: Vec2, drag: f32) -> Self {
        Self::Wind { velocity, drag }
    }

    /// Pulls a body whose centre of mass is inside towards the collider's centre, in metres a second
    /// squared. It adds to gravity, and a negative one repels.
    pub const fn attractor(acceleration: f32) -> Self {
        Self::Attractor {
            acceleration,
            radius: None,
        }
    }

    /// An [attractor](Self::attractor) that weakens with the square of the distance beyond `radius`
    /// metres, as a planet of that radius does.
    pub const fn planet(acceleration: f32, radius: f32) -> Self {
        Self::Attractor {
            acceleration,
            radius: Some(radius),
        }
    }

    pub(crate) fn validate(self) -> Result<()> {
        match self {
            Self::Gravity { acceleration } => {
                check::vector("a field's gravity", acceleration).map(drop)
            }
            Self::Wind { velocity, drag } => {
                check::vector("a wind's velocity", velocity)?;
                check::not_negative("a wind's drag", drag).map(drop)
            }
            Self::Attractor {
                acceleration,
                radius,
            } => {
                check::bounded("an attractor's acceleration", acceleration)?;
                check::positive("an attractor's radius", radius.unwrap_or(1.0)).map(drop)
            }
        }
    }
}
