//! Finds the blocks of a tile that a later item hides, so that no shader is run for them.

use fearless_simd::Simd;

use super::coverage::{Coverage, Disc, Parallelogram};
use super::item::{Blend, Colors, Item, Primitive};
use super::reach::Extent;
use super::scan::Strip;
use super::solid;
use super::tiling::BLOCKS;

/// An item that reaches fewer blocks hides too little to be worth a look.
const LEAST_BLOCKS: usize = 25;

/// For each block, the index of the last item that fills it with opaque colours, or else zero.
pub(super) struct Occlusion([u32; BLOCKS]);

impl Default for Occlusion {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Occlusion {
    /// Whether an item after that with `index` hides all of `block`.
    #[inline(always)]
    pub(super) fn hides(&self, block: usize, index: u32) -> bool {
        self.0[block % self.0.len()] > index
    }

    /// Starts afresh with these items, in draw order. Only circles and boxes count.
    #[inline(never)]
    pub(super) fn find<'a, S: Simd>(
        &mut self,
        simd: S,
        items: impl Iterator<Item = (u32, &'a Item, Extent)>,
    ) {
        self.0.fill(0);
        let large = items.filter(|(_, _, extent)| extent.columns * extent.rows >= LEAST_BLOCKS);
        for (index, item, extent) in large {
            match opaque_shape(item) {
                Some(&Primitive::Circle { center, radius }) if radius >= Disc::MIN_RADIUS => {
                    let disc = Disc::new(center.as_dvec2() - extent.origin, radius.into());
                    self.note(simd, index, extent, disc);
                }
                Some(&Primitive::Rect {
                    center,
                    half_size,
                    axis,
                }) => {
                    let center = center.as_dvec2() - extent.origin;
                    let bands = solid::bands(center, half_size.abs().as_dvec2(), axis.as_dvec2());
                    self.note(simd, index, extent, Parallelogram::<false>(bands));
                }
                _ => {}
            }
        }
    }

    fn note<S: Simd>(&mut self, simd: S, index: u32, extent: Extent, shape: impl Coverage) {
        simd.vectorize(
            #[inline(always)]
            move || {
                for number in 0..Strip::count(extent) {
                    let strip = Strip::new(simd, extent, number, &shape);
                    for bit in strip.inside {
                        self.0[strip.block(bit) % self.0.len()] = index;
                    }
                }
            },
        );
    }
}

fn opaque_shape(item: &Item) -> Option<&Primitive> {
    let (shape, is_opaque) = match &item.primitive {
        Primitive::Shaded(shaded) => match &shaded.shader.as_ref()?.colors {
            Colors::Linear(stops) | Colors::Radial(stops) => (
                &shaded.shape,
                stops.iter().all(|(_, color)| color.a == u8::MAX),
            ),
            Colors::Pattern(image, _) => (&shaded.shape, image.is_opaque()),
            Colors::Mosaic(_) => return None,
        },
        plain => (plain, item.color.a == u8::MAX),
    };
    (is_opaque && item.blend != Blend::Add).then_some(shape)
}
