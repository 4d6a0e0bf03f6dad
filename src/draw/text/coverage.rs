//! The share of each pixel that lies inside closed outlines.
//!
//! An edge that runs down covers everything to its right, and one that runs up uncovers it. Each
//! pixel notes only how it differs from its left neighbour, so an edge costs the pixels it crosses.

use crate::math::Vec2;

pub(super) struct GlyphCoverage {
    /// One more than the width, since an edge also writes to the pixel on its right.
    stride: usize,
    changes: Vec<f32>,
}

impl GlyphCoverage {
    pub(super) fn new(width: usize, height: usize) -> Self {
        Self {
            stride: width + 1,
            changes: vec![0.0; (width + 1) * height],
        }
    }

    /// Both ends must be inside the picture, or on its border.
    pub(super) fn add_edge(&mut self, from: Vec2, to: Vec2) {
        if from.y == to.y {
            return;
        }
        let (sign, top, bottom) = if from.y < to.y {
            (1.0, from, to)
        } else {
            (-1.0, to, from)
        };
        let x_at = |y: f32| top.x + (bottom.x - top.x) * ((y - top.y) / (bottom.y - top.y));
        let rows = self.changes.chunks_exact_mut(self.stride).enumerate();
        let crossed = rows.take(bottom.y.ceil() as usize).skip(top.y as usize);
        for (y, row) in crossed {
            let (enters, leaves) = (top.y.max(y as f32), bottom.y.min(y as f32 + 1.0));
            let (a, b) = (x_at(enters), x_at(leaves));
            add_to_row(row, a.min(b), a.max(b), sign * (leaves - enters));
        }
    }

    /// From 0 to 1, row by row. Outlines may run either way round, and may overlap.
    pub(super) fn shares(&self) -> impl Iterator<Item = f32> {
        self.changes.chunks_exact(self.stride).flat_map(|row| {
            row[..row.len() - 1]
                .iter()
                .scan(0.0, |sum: &mut f32, change| {
                    *sum += change;
                    Some(sum.abs().min(1.0))
                })
        })
    }
}

/// Adds a piece of an edge that falls by `height` on its way from `left` to `right`.
fn add_to_row(row: &mut [f32], left: f32, right: f32, height: f32) {
    let width = row.len() - 1;
    let (left, right) = (
        left.clamp(0.0, width as f32),
        right.clamp(0.0, width as f32),
    );
    let first = (left as usize).min(width - 1);
    for x in first..(right.ceil() as usize).max(first + 1) {
        let (start, end) = (left.max(x as f32), right.min(x as f32 + 1.0));
        let fall = if right > left {
            height * (end - start) / (right - left)
        } else {
            height
        };
        let uncovered = (start + end) / 2.0 - x as f32;
        row[x] += fall * (1.0 - uncovered);
        row[x + 1] += fall * uncovered;
    }
}
