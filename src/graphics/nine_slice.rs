//! Stretching the middle of a picture, and not its border.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::{Cel, Region};
use crate::math::{Rect, Vec2, vec2};

/// The widths of a picture's border, in its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Border {
    pub top_left: Vec2,
    pub bottom_right: Vec2,
}

/// A region of a cel's image, and where it is drawn: from the sprite's pose, with y down, before
/// any flip.
pub(crate) type Piece = (Region, Rect);

impl Border {
    /// What a picture of `size` has around `center`.
    pub(crate) fn around(center: Rect, size: Vec2) -> Self {
        Self {
            top_left: center.min.max(Vec2::ZERO),
            bottom_right: (size - center.max).max(Vec2::ZERO),
        }
    }

    /// The pieces that fill `area` with `cel`, where a pixel of the border is `pixel_size` wide.
    pub(crate) fn pieces(self, cel: &Cel, area: Rect, pixel_size: f32) -> ArrayVec<Piece, 9> {
        let first = self.top_left.min(cel.frame);
        let last = self.bottom_right.min(cel.frame - first);
        // In an area that is too small for it, the whole border shrinks alike.
        let scale = (area.size() / (first + last)).min_element().min(pixel_size);
        let cuts = [Vec2::ZERO, first, cel.frame - last, cel.frame];
        let (inner_min, inner_max) = (area.min + first * scale, area.max - last * scale);
        let places = [area.min, inner_min, inner_max, area.max];

        let piece = |index: usize| {
            let (column, row) = (index % 3, index / 3);
            let cell = |lines: &[Vec2; 4]| Rect {
                min: vec2(lines[column].x, lines[row].y),
                max: vec2(lines[column + 1].x, lines[row + 1].y),
            };
            let (from, to) = (cell(&cuts), cell(&places));
            let (region, filled) = cel.pixels_in(from)?;
            let place = |point: Vec2| to.min + (point - from.min) / from.size() * to.size();
            let is_seen = to.size().min_element() > 0.0;
            is_seen.then(|| (region, Rect::new(place(filled.min), place(filled.max))))
        };
        (0..9).filter_map(piece).collect()
    }
}
