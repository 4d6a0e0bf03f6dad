//! A lamp, as drawing code describes it.

use crate::graphics::Color;
use crate::math::{Pose, Vec2};
use crate::model::Layers;

/// A lamp for one frame; see [`Frame::light`](crate::Frame::light). Its light fades smoothly to
/// nothing at its radius. One whose numbers make no sense gives none.
///
/// ```
/// use tickframe::Light;
/// use tickframe::prelude::*;
///
/// fn draw(frame: &Frame<()>, hero: BodyId) {
///     frame.ambient(Color::hex(0x202030));
///     frame.light(Light::point(vec2(4.0, 3.0), 6.0, Color::hex(0xffc070)));
///     if let Some(hero) = frame.body(hero) {
///         frame.light(Light::cone(hero.pose, 12.0, 1.0, Color::WHITE));
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Light {
    pub(super) pose: Pose,
    pub(super) radius: f32,
    /// The whole width of a cone, in radians.
    pub(super) spread: Option<f32>,
    pub(super) color: Color,
    pub(super) shadows: Layers,
}

impl Light {
    /// Shines every way, for `radius` metres. The colour's alpha is its strength.
    pub fn point(at: Vec2, radius: f32, color: Color) -> Self {
        Self {
            pose: at.into(),
            radius,
            spread: None,
            color,
            shadows: Layers::ALL,
        }
    }

    /// Shines along the angle of `at`, in a fan of `spread` radians with soft sides.
    pub fn cone(at: impl Into<Pose>, radius: f32, spread: f32, color: Color) -> Self {
        let at = at.into();
        Self {
            pose: at,
            spread: Some(spread),
            ..Self::point(at.position, radius, color)
        }
    }

    /// Only colliders on one of these layers cast shadows from it. By default all do, except sensors
    /// and those that the lamp is inside.
    pub fn shadows(mut self, layers: Layers) -> Self {
        self.shadows = layers;
        self
    }
}

/// The light in one view.
#[derive(Debug, Default)]
pub(super) struct Lighting {
    pub ambient: Option<Color>,
    pub lights: Vec<Light>,
}

impl Lighting {
    pub(super) fn clear(&mut self) {
        self.ambient = None;
        self.lights.clear();
    }

    pub(super) fn is_on(&self) -> bool {
        self.ambient.is_some() || !self.lights.is_empty()
    }
}
