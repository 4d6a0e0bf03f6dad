//! Closed contours in pixels, whose windings add up to one shape.

use crate::math::{Rect, Vec2, polygon};

/// A pixel is inside where the contours wind around it at all, so overlaps are painted once.
///
/// A contour adds nothing outside its own box. A long line is therefore cut into short ones, and a
/// tile reads only those that are near it.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Path {
    points: Vec<Vec2>,
    contours: Vec<Contour>,
    /// Whether a point was not finite.
    is_spoilt: bool,
    /// Whether the first contour winds clockwise, and the others the other way. They then take away
    /// from it however they overlap.
    has_holes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Contour {
    /// Where it ends in the path's `points`. It starts where the one before ends.
    end: usize,
    bounds: Rect,
}

impl Path {
    pub(super) fn clear(&mut self) {
        self.points.clear();
        self.contours.clear();
        (self.is_spoilt, self.has_holes) = (false, false);
    }

    /// Adds a contour, which closes by itself.
    pub(super) fn add(&mut self, contour: impl IntoIterator<Item = Vec2>) {
        let start = self.points.len();
        self.points.extend(contour);
        let added = &self.points[start..];
        if added.len() < 3 {
            return self.points.truncate(start);
        }
        let (mut min, mut max) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        for point in added {
            (min, max) = (min.min(*point), max.max(*point));
            self.is_spoilt |= !point.is_finite();
        }
        self.contours.push(Contour {
            end: self.points.len(),
            bounds: Rect { min, max },
        });
    }

    /// Adds a contour in either winding. The first is the outline, and the rest are its holes.
    pub(super) fn add_outline_or_hole(&mut self, contour: impl IntoIterator<Item = Vec2>) {
        let (start, is_outline) = (self.points.len(), !self.has_holes);
        self.add(contour);
        self.has_holes = true;
        let added = &mut self.points[start..];
        self.is_spoilt |= is_outline && added.is_empty();
        if (polygon::signed_area(added) > 0.0) != is_outline {
            added.reverse();
        }
    }

    pub(super) fn has_holes(&self) -> bool {
        self.has_holes
    }

    pub(super) fn point_count(&self) -> usize {
        self.points.len()
    }

    /// Becomes `other`, in the memory that it has.
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.points.clone_from(&other.points);
        self.contours.clone_from(&other.contours);
        (self.is_spoilt, self.has_holes) = (other.is_spoilt, other.has_holes);
    }

    /// An empty path that can take this many points without allocating.
    pub(super) fn with_room(points: usize) -> Self {
        Self {
            points: Vec::with_capacity(points),
            contours: Vec::with_capacity(points / 3),
            ..Self::default()
        }
    }

    /// `None` if there is nothing to draw.
    pub(super) fn bounds(&self) -> Option<Rect> {
        let count = if self.has_holes {
            1
        } else {
            self.contours.len()
        };
        let boxes = self
            .contours
            .iter()
            .take(count)
            .map(|contour| contour.bounds);
        boxes.reduce(Rect::union).filter(|_| !self.is_spoilt)
    }

    /// The contours that may wind around a point of `area`.
    #[inline]
    pub(super) fn contours_near(&self, area: Rect) -> impl Iterator<Item = &[Vec2]> {
        let mut start = 0;
        self.contours
            .iter()
            .filter_map(move |&Contour { end, bounds }| {
                let start = std::mem::replace(&mut start, end);
                let is_near = bounds.min.cmplt(area.max).all() && bounds.max.cmpgt(area.min).all();
                is_near.then(|| &self.points[start..end])
            })
    }
}
