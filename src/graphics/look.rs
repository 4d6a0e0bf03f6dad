//! How a body is drawn, apart from how it collides.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Color, Fill, Paint, Sprite, Stroke};
use crate::error::Result;
use crate::math::{Pose, Shape, Vec2, check};
use crate::memory::Census;

/// A chain has no thickness, and is drawn with this radius in metres.
pub(crate) const CHAIN_RADIUS: f32 = 0.025;

/// How a body is drawn: shapes and sprites, later ones on top. Cloning one does not allocate.
///
/// The default look draws nothing.
///
/// ```
/// use tickframe::prelude::*;
///
/// let eye = Look::shape(Shape::circle(0.1), Color::BLACK).at(vec2(0.2, 0.1));
/// let face = Look::shape(Shape::circle(0.5), Color::YELLOW).with(eye).z(1);
/// assert_eq!(face.parts().len(), 2);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Look {
    #[serde(with = "crate::wire::shared")]
    parts: Arc<[Part]>,
    pub(crate) z: i32,
    /// No part reaches farther than this from the body's origin.
    pub(crate) reach: f32,
}

/// One shape or sprite of a [`Look`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// What is drawn.
    pub figure: Figure,
    /// Where it sits on the body.
    pub offset: Pose,
    /// See [`Look::additive`].
    pub additive: bool,
    /// Whether it was cut from a larger one, and so may share an edge with the next.
    pub(crate) is_cut: bool,
}

/// What a [`Part`] draws.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Figure {
    /// A filled shape.
    Shape(Shape, Color),
    /// A picture.
    Sprite(Sprite),
    /// A shape filled with a gradient or a repeating image.
    Fill(Shape, #[serde(with = "crate::wire::shared")] Arc<Fill>),
    /// A line along the edge of a shape.
    Outline(Shape, Stroke),
}

impl Look {
    /// A filled shape.
    pub fn shape(shape: Shape, color: Color) -> Self {
        Self::single(Figure::Shape(shape, color))
    }

    /// A shape filled with a colour, a gradient or a repeating image.
    pub fn fill(shape: Shape, fill: impl Into<Fill>) -> Self {
        let fill = fill.into();
        match fill.paint {
            Paint::Color(color) => Self::shape(shape, color),
            _ => Self::single(Figure::Fill(shape, Arc::new(fill))),
        }
    }

    /// A line along the edge of a shape, or along a chain.
    pub fn outline(shape: Shape, stroke: &Stroke) -> Self {
        Self::single(Figure::Outline(shape, *stroke))
    }

    /// A picture. An animation starts when the body gets the look.
    pub fn sprite(sprite: Sprite) -> Self {
        Self::single(Figure::Sprite(sprite))
    }

    /// Moves and turns every part, away from the body's origin.
    pub fn at(self, offset: impl Into<Pose>) -> Self {
        let offset = offset.into();
        let parts = self.parts.iter().map(|part| Part {
            offset: Pose::new(
                offset.to_world(part.offset.position),
                offset.angle + part.offset.angle,
            ),
            ..part.clone()
        });
        Self::from_parts(parts).z(self.z)
    }

    /// Whether the parts that it has so far add their light to what is below, for a glow.
    pub fn additive(self, additive: bool) -> Self {
        let parts = self.parts.iter().map(|part| Part {
            additive,
            ..part.clone()
        });
        Self::from_parts(parts).z(self.z)
    }

    /// Adds the parts of `above` on top. A look has one `z`, and this one's stays.
    pub fn with(self, above: Self) -> Self {
        Self::from_parts(self.parts.iter().chain(above.parts.iter()).cloned()).z(self.z)
    }

    /// The draw order: higher is on top. Among equals, the body spawned later is, unless the world
    /// [sorts by height](crate::World::set_y_sort). The default is 0.
    pub fn z(mut self, z: i32) -> Self {
        self.z = z;
        self
    }

    /// Its parts, from the bottom up.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    pub(crate) fn from_parts(parts: impl IntoIterator<Item = Part>) -> Self {
        let parts: Arc<[Part]> = parts.into_iter().collect();
        let reach = parts.iter().map(Part::reach).fold(0.0, f32::max);
        Self { parts, z: 0, reach }
    }

    /// Whether one is an unchanged clone of the other.
    #[cfg(feature = "online")]
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.parts, &other.parts) && self.z == other.z
    }

    pub(crate) fn sprites(&self) -> impl Iterator<Item = &Sprite> {
        self.parts.iter().filter_map(|part| match &part.figure {
            Figure::Sprite(sprite) => Some(sprite),
            _ => None,
        })
    }

    pub(crate) fn is_animated(&self) -> bool {
        self.sprites().any(|it| it.animation().is_some())
    }

    /// Whether its age runs on when it takes the place of `earlier`: it has the same animations,
    /// however they are flipped, tinted or placed, or else the very same parts.
    pub(crate) fn continues(&self, earlier: &Self) -> bool {
        let [mut own, other] =
            [self, earlier].map(|it| it.sprites().filter_map(Sprite::animation).peekable());
        if own.peek().is_some() {
            own.eq(other)
        } else {
            self.parts == earlier.parts
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        self.parts.iter().try_for_each(Part::validate)
    }

    /// Whether a part covers `point`, in the body's coordinates. A sprite covers its rectangle.
    pub(crate) fn covers(&self, point: Vec2, chain_radius: f32) -> bool {
        self.parts.iter().any(|part| {
            let local = part.offset.to_local(point);
            match &part.figure {
                Figure::Shape(shape, _) | Figure::Fill(shape, _) => {
                    shape.covers(local, chain_radius)
                }
                Figure::Outline(shape, stroke) => {
                    shape.distance_to_edge(local) <= chain_radius.max(stroke.width / 2.0)
                }
                Figure::Sprite(sprite) => sprite.covers(local),
            }
        })
    }

    fn single(figure: Figure) -> Self {
        Self::from_parts([Part::new(figure, Pose::default())])
    }

    pub(crate) fn count_shared(&self, census: &mut Census<'_>) {
        census.add_with(&self.parts, |census| {
            self.parts.iter().for_each(|part| part.count_shared(census));
        });
    }
}

impl Part {
    pub(crate) fn new(figure: Figure, offset: Pose) -> Self {
        Self {
            figure,
            offset,
            additive: false,
            is_cut: false,
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check::vector("look offset", self.offset.position)?;
        check::finite("look angle", self.offset.angle)?;
        match &self.figure {
            Figure::Shape(shape, _) => shape.validate(),
            Figure::Fill(shape, fill) => shape.validate().and_then(|()| fill.validate()),
            Figure::Outline(shape, stroke) => {
                shape.validate()?;
                check::positive("stroke width", stroke.width).map(drop)
            }
            Figure::Sprite(sprite) => sprite.validate(),
        }
    }

    fn reach(&self) -> f32 {
        let own = match &self.figure {
            Figure::Shape(shape, _) | Figure::Fill(shape, _) => shape.reach(),
            Figure::Outline(shape, stroke) => shape.reach() + stroke.reach(),
            Figure::Sprite(sprite) => sprite.reach(),
        };
        own + self.offset.position.length()
    }

    fn count_shared(&self, census: &mut Census<'_>) {
        match &self.figure {
            Figure::Shape(shape, _) | Figure::Outline(shape, _) => shape.count_shared(census),
            Figure::Sprite(sprite) => sprite.count_shared(census),
            Figure::Fill(shape, fill) => {
                shape.count_shared(census);
                census.add_with(fill, |census| fill.count_shared(census));
            }
        }
    }
}
