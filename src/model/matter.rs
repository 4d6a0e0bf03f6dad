//! A body's colliders and picture as geometry that can be cut, in the body's coordinates.

use std::time::Duration;

use super::Collider;
use crate::graphics::{Figure, Part};
use crate::math::clip::{Operation, clip};
use crate::math::outline::{Outline, TOUCHING};
use crate::math::{Pose, Rect, Shape, Vec2};

#[derive(Clone, Debug, Default)]
pub(crate) struct Matter {
    pub colliders: Vec<Collider>,
    pub parts: Vec<Part>,
    /// How long its animations have run.
    pub age: Duration,
}

impl Collider {
    pub(crate) fn outline(&self) -> Outline {
        Outline::of(&self.shape, self.offset)
    }

    /// Whether a cut in `area` may change it. No cut changes a sensor.
    pub(crate) fn is_solid_near(&self, area: Rect) -> bool {
        !self.sensor
            && self
                .shape
                .rough_bounds(self.offset)
                .meets(area.grown(TOUCHING))
    }

    /// The same material in a shape that is given in the body's coordinates.
    pub(crate) fn with_shape(&self, shape: Shape) -> Self {
        Self {
            shape,
            offset: Pose::default(),
            ..*self
        }
    }

    /// What is left of it, or `None` if that is all of it.
    pub(crate) fn cut(&self, operation: Operation, cutter: &Outline) -> Option<Vec<Self>> {
        let shapes = self.outline().cut(operation, cutter)?;
        Some(
            shapes
                .into_iter()
                .map(|shape| self.with_shape(shape))
                .collect(),
        )
    }

    /// The same collider on a body whose origin is at `origin` of this one.
    pub(crate) fn seen_from(&self, origin: Vec2) -> Self {
        let mut collider = self.clone();
        match &mut collider.shape {
            Shape::Polygon { points } | Shape::Chain { points }
                if self.offset == Pose::default() =>
            {
                *points = points.iter().map(|point| *point - origin).collect();
            }
            _ => collider.offset.position -= origin,
        }
        collider
    }
}

impl Matter {
    pub(crate) fn area(&self) -> f64 {
        self.solids().map(|outline| outline.area()).sum()
    }

    pub(crate) fn solids(&self) -> impl Iterator<Item = Outline> {
        let solid = self.colliders.iter().filter(|collider| !collider.sensor);
        solid.map(Collider::outline)
    }

    pub(crate) fn bounds(&self) -> Rect {
        let boxes = self.solids().map(|outline| outline.bounds);
        boxes.reduce(Rect::union).unwrap_or_default()
    }

    /// How far its solid colliders are from `outline`, if that is less than `limit`.
    pub(crate) fn distance(&self, outline: &Outline, limit: f32) -> Option<f32> {
        let near = self
            .colliders
            .iter()
            .filter(|it| it.is_solid_near(outline.bounds.grown(limit)));
        let distances = near.map(|collider| collider.outline().distance(outline));
        distances
            .filter(|distance| *distance < limit)
            .reduce(f32::min)
    }

    /// Divides each outline that is long or has many corners, as a cut through it would.
    pub(crate) fn divide(&mut self) {
        let divided = |outline: Outline| {
            let polygons = clip(&[&outline.points], Operation::Subject, &[]);
            (polygons.len() > 1).then(|| polygons.into_iter().map(Shape::polygon))
        };
        replace_each(&mut self.colliders, |collider| {
            let is_due = !collider.sensor
                && matches!(collider.shape, Shape::Polygon { .. } | Shape::Rect { .. });
            let shapes = divided(is_due.then(|| collider.outline())?)?;
            Some(shapes.map(|shape| collider.with_shape(shape)).collect())
        });
        replace_each(&mut self.parts, |part| {
            let (Figure::Shape(shape, _) | Figure::Fill(shape, _)) = &part.figure else {
                return None;
            };
            let is_due = matches!(shape, Shape::Polygon { .. } | Shape::Rect { .. });
            let shapes = divided(is_due.then(|| part.outline(Pose::default()))?)?;
            Some(shapes.map(|shape| part.with_shape(shape)).collect())
        });
    }

    /// Cuts its picture, and leaves its colliders alone.
    pub(crate) fn cut_parts(&mut self, operation: Operation, cutter: &Outline) {
        replace_each(&mut self.parts, |part| {
            if part.rough_bounds().meets(cutter.bounds) {
                part.cut(operation, cutter, self.age)
            } else {
                (operation == Operation::Intersect).then(Vec::new)
            }
        });
    }

    /// Adds `outline` to its picture, in the paint of the lowest filled part among the nearest. Strokes
    /// that it covers go.
    pub(crate) fn paint(&mut self, outline: &Outline) {
        let is_near = |part: &Part| part.rough_bounds().meets(outline.bounds.grown(TOUCHING));
        let has_near = self.parts.iter().any(is_near);
        let filled = (self.parts.iter().enumerate()).filter(|(_, part)| !has_near || is_near(part));
        let filled = filled.map(|(index, part)| (index, part.outline(part.offset)));
        let distances = filled
            .filter(|(_, it)| it.is_closed)
            .map(|(index, it)| (index, it.distance(outline)));
        let Some((index, _)) = distances.min_by(|a, b| a.1.total_cmp(&b.1)) else {
            return;
        };
        let fills = self.parts[index].as_fills(self.age);
        let Some(model) = fills.first().cloned() else {
            return;
        };
        self.parts.splice(index..=index, fills);

        let added = outline.seen_from(model.offset);
        let joins = |part: &Part| {
            is_near(part) && part.has_paint_of(&model) && part.outline(Pose::default()).is_closed
        };
        let joined = self.parts.iter().filter(|part| joins(part));
        let joined = Vec::from_iter(joined.map(|part| part.outline(Pose::default())));
        let place = self.parts.iter().position(joins).unwrap_or(index);
        self.parts.retain(|part| !joins(part));
        let united = unite(&joined, &added).map(|shape| model.with_shape(shape));
        self.parts.splice(place..place, united);
        replace_each(&mut self.parts, |part| {
            let is_stroke = matches!(part.figure, Figure::Outline(..)) && is_near(part);
            is_stroke.then(|| part.cut(Operation::Difference, outline, self.age))?
        });
    }

    /// Gives `piece`, whose colliders were taken from here, the parts that are nearer to it than to
    /// what is left. Of one that lies on both, it gets what it covers.
    pub(crate) fn share_parts(&mut self, piece: &mut Self) {
        let bounds = piece.bounds();
        let reach = bounds.size().max_element();
        let (mut parts, solids) = (
            std::mem::take(&mut self.parts),
            Vec::from_iter(piece.solids()),
        );
        let mut taken = Vec::new();
        replace_each(&mut parts, |part| {
            let outline = part
                .rough_bounds()
                .meets(bounds.grown(reach))
                .then(|| part.outline(part.offset))?;
            let to_piece = piece.distance(&outline, reach)?;
            if self.distance(&outline, to_piece + TOUCHING).is_none() {
                taken.push(part.clone());
                return Some(Vec::new());
            }
            if to_piece > 0.0 || !outline.is_closed {
                return None;
            }
            let mut rest = Self {
                parts: vec![part.clone()],
                age: self.age,
                ..Self::default()
            };
            for solid in solids.iter().filter(|solid| solid.is_closed) {
                let mut covered = rest.clone();
                covered.cut_parts(Operation::Intersect, solid);
                taken.append(&mut covered.parts);
                rest.cut_parts(Operation::Difference, solid);
            }
            Some(rest.parts)
        });
        (self.parts, piece.parts) = (parts, taken);
    }
}

/// The polygons that cover all of `outlines` and `added`.
pub(crate) fn unite(outlines: &[Outline], added: &Outline) -> impl Iterator<Item = Shape> + use<> {
    let outlines = Vec::from_iter(outlines.iter().map(|it| &it.points[..]));
    clip(&outlines, Operation::Union, &[&added.points])
        .into_iter()
        .map(Shape::polygon)
}

/// Puts what `replace` gives in the place of each item, unless that is `None`.
fn replace_each<T>(items: &mut Vec<T>, mut replace: impl FnMut(&T) -> Option<Vec<T>>) {
    let capacity = items.len();
    for item in std::mem::replace(items, Vec::with_capacity(capacity)) {
        match replace(&item) {
            Some(others) => items.extend(others),
            None => items.push(item),
        }
    }
}
