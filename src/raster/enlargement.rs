//! Shows a picture of a lower resolution in another: a light map, or a world that is enlarged.

use fearless_simd::{Simd, f32x16};
use glam::{DVec2, UVec2};

use super::damage::{Damage, PixelRect};
use super::item::Blend;
use super::output::Output;
use super::tiling::{TILE, Tiling};
use super::upright::{self, Lines, Positions, Source};
use crate::graphics::Sampling;

/// How a picture is shown. Its top left corner lies on that of its layer's area.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Enlargement {
    /// Pixels to each of its own. It is at least 1.
    pub factor: f32,
    pub sampling: Sampling,
    pub blend: Blend,
}

impl Enlargement {
    /// The size of a picture that fills `area`. Each pixel of that has a texel on both sides.
    pub(crate) fn size_for(self, area: PixelRect) -> UVec2 {
        (area.size().as_vec2() / self.factor)
            .ceil()
            .as_uvec2()
            .max(UVec2::splat(2))
    }

    /// Marks the tiles of `area` that show what has changed in the small picture.
    pub(super) fn spread(
        self,
        (changed, small): (&Damage, Tiling),
        area: PixelRect,
        (damage, large): (&mut Damage, Tiling),
    ) {
        for tile in (0..small.tiles()).filter(|tile| changed.is_marked(*tile)) {
            let place = UVec2::new(
                (tile % small.columns()) as u32,
                (tile / small.columns()) as u32,
            );
            let corner = (place * TILE as u32).as_vec2();
            // A texel is mixed into the pixels up to the centre of the next one.
            let [min, max] = [corner - 1.0, corner + (TILE + 1) as f32].map(|texel| {
                let pixel = (texel * self.factor).as_uvec2().min(area.size() - 1);
                (area.corner() + pixel) / TILE as u32
            });
            for row in min.y..=max.y {
                for column in min.x..=max.x {
                    damage.mark(row as usize * large.columns() + column as usize);
                }
            }
        }
    }

    /// Sets `blocks` of `out` from the opaque picture `source`, which is shown in `area`.
    #[inline(never)]
    pub(super) fn shade<S: Simd>(
        self,
        simd: S,
        out: Output<'_>,
        lines: &mut Lines,
        (source, area): (Source<'_>, PixelRect),
    ) {
        let is_bilinear = self.sampling == Sampling::Bilinear;
        let step = f64::from(self.factor).recip();
        // Bilinear sampling counts from the centre of the first texel.
        let shift = DVec2::splat(if is_bilinear { 0.5 } else { 0.0 });
        let first = ((out.extent.origin - area.corner().as_dvec2()) * step - shift).as_vec2();
        let last = usize::from(is_bilinear);
        let counts = [source.stride - last, self.size_for(area).y as usize - last];
        simd.vectorize(
            #[inline(always)]
            || {
                let positions = [
                    straight(simd, first.x, step as f32, counts[0]),
                    straight(simd, first.y, step as f32, counts[1]),
                ];
                if is_bilinear {
                    upright::shade::<S, true>(simd, out, lines, source, &positions);
                } else {
                    upright::shade::<S, false>(simd, out, lines, source, &positions);
                }
            },
        );
    }
}

#[inline(always)]
fn straight<S: Simd>(simd: S, first: f32, step: f32, count: usize) -> Positions {
    Positions::new(
        simd,
        count,
        #[inline(always)]
        |centers: f32x16<S>| centers * step + first,
    )
}
