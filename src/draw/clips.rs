//! The rectangles that canvases are clipped to. A canvas only names the innermost, so it stays `Copy`.

use super::basis::{Space, Transform};
use super::snap;
use crate::math::Rect;
use crate::raster::draw_list::Clip;

/// It lasts for one frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct ClipId(usize);

#[derive(Clone, Copy, Debug)]
struct Nested {
    rect: Rect,
    /// That of the canvas, when it was clipped.
    transform: Transform,
    outer: Option<ClipId>,
}

#[derive(Debug, Default)]
pub(super) struct Clips(Vec<Nested>);

impl Clips {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn add(
        &mut self,
        rect: Rect,
        transform: Transform,
        outer: Option<ClipId>,
    ) -> ClipId {
        let is_valid = rect.min.is_finite() && rect.max.is_finite();
        let rect = if is_valid { rect } else { Rect::default() };
        // Two that lie along the same axes are one rectangle, whose edges are smoothed only once.
        let aligned = outer
            .map(|id| self.0[id.0])
            .filter(|it| it.transform == transform);
        let (earlier, outer) = aligned.map_or((rect, outer), |it| (it.rect, it.outer));
        let min = rect.min.max(earlier.min);
        let max = rect.max.min(earlier.max).max(min);
        self.0.push(Nested {
            rect: Rect { min, max },
            transform,
            outer,
        });
        ClipId(self.0.len() - 1)
    }

    /// `innermost` and those around it.
    pub(super) fn in_pixels(&self, innermost: ClipId, space: &Space) -> impl Iterator<Item = Clip> {
        let nested =
            std::iter::successors(Some(self.0[innermost.0]), |it| Some(self.0[it.outer?.0]));
        nested.map(
            |Nested {
                 rect, transform, ..
             }| {
                let mut basis = transform.basis(&snap::off(space), rect.center().into());
                let mut size = rect.size();
                if snap::is_on(space) {
                    (basis, size) = snap::edges(basis, size);
                }
                Clip {
                    center: basis.origin,
                    half_size: size * (basis.scale / 2.0),
                    axis: basis.x,
                }
            },
        )
    }
}
