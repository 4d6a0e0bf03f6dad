//! Lays a part of an image over a box in each of LDtk's ways, for entities and backgrounds.

use glam::{UVec2, uvec2};

use crate::files::levels::images::{ImageKey, Paint};
use crate::files::levels::limits::Budget;
use crate::files::levels::model::Picture;
use crate::math::{Rect, Vec2};

/// How an entity's tile is fitted to its box.
#[derive(Clone, Copy)]
pub(super) enum Fit {
    Stretch,
    Inside,
    Cover,
    Cropped,
    Uncropped,
    Repeat,
    /// With the widths of its top, right, bottom and left borders.
    NineSlice([u32; 4]),
}

/// A rectangle of an image.
#[derive(Clone, Copy)]
pub(super) struct Cutout {
    pub image: ImageKey,
    pub corner: UVec2,
    pub size: UVec2,
}

impl Cutout {
    /// The part that begins at `corner` within it, to the nearest whole texels.
    pub(super) fn part(self, corner: Vec2, size: Vec2) -> Self {
        let size = size.round().as_uvec2().max(UVec2::ONE).min(self.size);
        Self {
            corner: self.corner + corner.round().as_uvec2().min(self.size - size),
            size,
            ..self
        }
    }

    /// Adds it to `pictures`, stretched over `area`.
    pub(super) fn stretch(
        self,
        area: Rect,
        pictures: &mut Vec<Picture>,
        budget: &mut Budget,
    ) -> Result<(), String> {
        if self.size.min_element() > 0 && area.size().min_element() > 0.0 {
            let region = [self.corner.x, self.corner.y, self.size.x, self.size.y];
            let paint = Paint::Image(self.image, region);
            pictures.push(Picture { paint, area });
        }
        budget.pictures.add(1)
    }

    /// Fills `area` with copies at its own size. `pivot` says to which side they are flush.
    pub(super) fn repeat(
        self,
        area: Rect,
        pivot: Vec2,
        pictures: &mut Vec<Picture>,
        budget: &mut Budget,
    ) -> Result<(), String> {
        let period = self.size.as_vec2();
        if period.min(area.size()).min_element() <= 0.0 {
            return Ok(());
        }
        // How much of the first copy lies before the area.
        let before = ((period - area.size()) * pivot).floor().rem_euclid(period);
        let count = ((area.size() + before) / period).ceil().as_uvec2();
        for copy in (0..count.y).flat_map(|y| (0..count.x).map(move |x| uvec2(x, y))) {
            let corner = area.min - before + copy.as_vec2() * period;
            let shown = Rect::new(corner.max(area.min), (corner + period).min(area.max));
            let part = self.part(shown.min - corner, shown.size());
            part.stretch(shown, pictures, budget)?;
        }
        Ok(())
    }

    /// Its pictures in a box of `size` at the origin, which is held at `pivot`.
    pub(super) fn fit(
        self,
        fit: Fit,
        size: Vec2,
        pivot: Vec2,
        budget: &mut Budget,
    ) -> Result<Vec<Picture>, String> {
        let (own, mut pictures) = (self.size.as_vec2(), Vec::new());
        let scale = match fit {
            Fit::Stretch => size / own,
            Fit::Inside => Vec2::splat((size / own).min_element()),
            Fit::Cover => Vec2::splat((size / own).max_element()),
            Fit::Cropped | Fit::Uncropped => Vec2::ONE,
            Fit::Repeat => {
                let area = Rect::new(Vec2::ZERO, size);
                self.repeat(area, Vec2::ZERO, &mut pictures, budget)?;
                return Ok(pictures);
            }
            Fit::NineSlice(borders) => return self.nine_slice(borders, size, budget),
        };
        let shown = match fit {
            Fit::Uncropped => own,
            _ => (own * scale).min(size),
        };
        let texels = shown / scale;
        let corner = (size - shown) * pivot;
        let part = self.part((own - texels) * pivot, texels);
        part.stretch(Rect::new(corner, corner + shown), &mut pictures, budget)?;
        Ok(pictures)
    }

    /// The corners keep their size, and the sides and the middle repeat.
    fn nine_slice(
        self,
        [top, right, bottom, left]: [u32; 4],
        size: Vec2,
        budget: &mut Budget,
    ) -> Result<Vec<Picture>, String> {
        let cuts = |whole: Vec2| {
            let near = uvec2(left, top).as_vec2().min(whole);
            let far = (whole - uvec2(right, bottom).as_vec2()).max(near);
            [Vec2::ZERO, near, far, whole]
        };
        let slice = |cuts: [Vec2; 4], x: usize, y: usize| {
            Rect::new(cuts[x].with_y(cuts[y].y), cuts[x + 1].with_y(cuts[y + 1].y))
        };
        let mut pictures = Vec::new();
        for (x, y) in (0..3).flat_map(|y| (0..3).map(move |x| (x, y))) {
            let texels = slice(cuts(self.size.as_vec2()), x, y);
            if texels.size().min_element() > 0.0 {
                let part = self.part(texels.min, texels.size());
                part.repeat(slice(cuts(size), x, y), Vec2::ZERO, &mut pictures, budget)?;
            }
        }
        Ok(pictures)
    }
}
