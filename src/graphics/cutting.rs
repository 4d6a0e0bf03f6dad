//! Cutting the parts of a look, so that what is left shows the same picture in the same place.

use std::sync::Arc;
use std::time::Duration;

use glam::DVec2;

use super::{Color, Figure, Fill, Image, Paint, Part, SpriteView};
use crate::math::clip::Operation;
use crate::math::outline::Outline;
use crate::math::{Pose, Rect, Shape, Vec2, vec2};

impl Part {
    /// The box around it on its body. A stroke's width does not count.
    pub(crate) fn rough_bounds(&self) -> Rect {
        match &self.figure {
            Figure::Shape(shape, _) | Figure::Fill(shape, _) | Figure::Outline(shape, _) => {
                shape.rough_bounds(self.offset)
            }
            Figure::Sprite(sprite) => {
                Rect::centered(self.offset.position, Vec2::splat(2.0 * sprite.reach()))
            }
        }
    }

    /// What it covers, with the part at `pose`.
    pub(crate) fn outline(&self, pose: Pose) -> Outline {
        match &self.figure {
            Figure::Shape(shape, _) | Figure::Fill(shape, _) => Outline::of(shape, pose),
            Figure::Outline(shape, _) => Outline::of(shape, pose).opened(),
            Figure::Sprite(sprite) => {
                let area = sprite.frame_area(&sprite.cels[0]);
                let corners = area
                    .corners()
                    .map(|it| it * sprite.flips() * vec2(1.0, -1.0));
                Outline::of(&Shape::polygon(corners), pose)
            }
        }
    }

    /// What is left of it, or `None` if that is all of it. `cutter` is in the body's coordinates. An
    /// animation stops on the picture that it has at `age`.
    pub(crate) fn cut(
        &self,
        operation: Operation,
        cutter: &Outline,
        age: Duration,
    ) -> Option<Vec<Self>> {
        let shapes =
            (self.outline(Pose::default())).cut(operation, &cutter.seen_from(self.offset))?;
        if !matches!(self.figure, Figure::Sprite(_)) {
            return Some(
                shapes
                    .into_iter()
                    .map(|shape| self.with_shape(shape))
                    .collect(),
            );
        }
        let fills = self.as_fills(age).into_iter();
        let left = fills.flat_map(|fill| {
            fill.cut(operation, cutter, age)
                .unwrap_or_else(|| vec![fill])
        });
        Some(left.collect())
    }

    /// A sprite as rectangles that are filled with its picture. Any other part stays as it is.
    pub(crate) fn as_fills(&self, age: Duration) -> Vec<Self> {
        let Figure::Sprite(sprite) = &self.figure else {
            return vec![self.clone()];
        };
        let fill = |view: SpriteView<'_>| {
            let (image, pixel) = (framed(&view)?, view.size / view.region.size());
            let corner = view.offset + (view.size / 2.0 + pixel) * vec2(-1.0, 1.0);
            let area = Rect::centered(view.offset - corner, view.size);
            let fill = Fill::image(&image, view.size + 2.0 * pixel).sampling(view.sampling);
            Some(Self {
                figure: Figure::Fill(Shape::polygon(area.corners()), Arc::new(fill)),
                offset: Pose::new(self.offset.to_world(corner), self.offset.angle),
                ..self.clone()
            })
        };
        sprite.slices(age).filter_map(fill).collect()
    }

    /// The same paint on another shape. A sprite has no shape, and stays as it is.
    pub(crate) fn with_shape(&self, shape: Shape) -> Self {
        let figure = match &self.figure {
            Figure::Shape(_, color) => Figure::Shape(shape, *color),
            Figure::Fill(_, fill) => Figure::Fill(shape, Arc::clone(fill)),
            Figure::Outline(_, stroke) => Figure::Outline(shape, *stroke),
            Figure::Sprite(_) => self.figure.clone(),
        };
        Self {
            figure,
            is_cut: true,
            ..*self
        }
    }

    /// Whether the two could be one part, if their shapes were one.
    pub(crate) fn has_paint_of(&self, other: &Self) -> bool {
        let is_same_paint = match (&self.figure, &other.figure) {
            (Figure::Shape(_, a), Figure::Shape(_, b)) => a == b,
            (Figure::Fill(_, a), Figure::Fill(_, b)) => a == b,
            _ => false,
        };
        is_same_paint && (self.offset, self.additive) == (other.offset, other.additive)
    }

    /// The same part on a body whose origin is at `origin` of this one. Its own origin follows as far
    /// as its fill allows, so that a small piece of a large ground has small numbers.
    pub(crate) fn seen_from(&self, origin: Vec2) -> Self {
        let (mut part, mut shift) = (self.clone(), self.offset.to_local(origin));
        let (shape, fill) = match &mut part.figure {
            Figure::Shape(shape, _) | Figure::Outline(shape, _) => (Some(shape), None),
            Figure::Fill(shape, fill) => (Some(shape), Some(fill).filter(|it| !it.anchored)),
            Figure::Sprite(_) => (None, None),
        };
        if let Some(Shape::Polygon { points } | Shape::Chain { points }) = shape {
            if let Some(fill) = fill {
                shift = move_origin(Arc::make_mut(fill), shift.as_dvec2()).as_vec2();
            }
            *points = points.iter().map(|point| *point - shift).collect();
            part.offset.position = self.offset.to_world(shift);
        }
        part.offset.position -= origin;
        part
    }

    /// With its fill fixed to its body at `pose`, if that was fixed to the world. `world_origin` is the
    /// sum of the world's shifts.
    pub(crate) fn unanchored(&self, pose: Pose, world_origin: DVec2) -> Self {
        let (shape, mut fill) = match &self.figure {
            Figure::Fill(shape, fill) if fill.anchored => {
                (shape, Fill::clone(fill).anchored(false))
            }
            _ => return self.clone(),
        };
        let start = (move_origin(&mut fill, world_origin) - world_origin).as_vec2();
        let offset = Pose::new(pose.to_local(start), -pose.angle);
        let outline = Outline::of(shape, self.offset).seen_from(offset);
        let shape = if outline.is_closed {
            Shape::polygon(outline.points)
        } else {
            Shape::chain(outline.points)
        };
        Self {
            figure: Figure::Fill(shape, Arc::new(fill)),
            offset,
            ..*self
        }
    }
}

/// Moves the origin of a fill's coordinates to about `to`, and says to where. That of an image is
/// always at the corner of a copy.
fn move_origin(fill: &mut Fill, to: DVec2) -> DVec2 {
    let shift = |point: &mut Vec2| *point = (point.as_dvec2() - to).as_vec2();
    match &mut fill.paint {
        Paint::Color(_) => {}
        Paint::Linear { from, to: end, .. } => [from, end].into_iter().for_each(shift),
        Paint::Radial { center, .. } => shift(center),
        Paint::Image { size, .. } => return (to / size.as_dvec2()).round() * size.as_dvec2(),
    }
    to
}

/// A sprite's pixels, flipped and tinted. Their edge is repeated around them, since a fill blends
/// with its next copy.
fn framed(view: &SpriteView<'_>) -> Option<Image> {
    let (corner, size) = (view.region.min.as_uvec2(), view.region.size().as_uvec2());
    let source = |at: u32, size: u32, is_flipped: bool| {
        let at = at.clamp(1, size) - 1;
        if is_flipped { size - 1 - at } else { at }
    };
    let pixel = |x: u32, y: u32| {
        let (x, y) = (
            source(x, size.x, view.flip_x),
            source(y, size.y, view.flip_y),
        );
        let color = view.image.pixel(corner.x + x, corner.y + y);
        color.unwrap_or(Color::TRANSPARENT).times(view.tint)
    };
    Image::from_fn(size.x + 2, size.y + 2, pixel).ok()
}
