//! A tile layer as seen from so far that a tile is a few pixels. Each pixel then looks up its own
//! cell, since a list of the tiles would be larger than the picture.

use std::sync::Arc;

use glam::{IVec2, UVec4};

use super::decal::Decal;
use super::grid::{Block, Grid};
use crate::math::Vec2;

type Thumbnail = [u32; (Mosaic::SIDE * Mosaic::SIDE) as usize];

/// Two are equal if they are of the same grid.
#[derive(Clone, Debug)]
pub(crate) struct Mosaic(pub Arc<Grid>);

impl PartialEq for Mosaic {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Mosaic {
    /// Texels along the side of a cell.
    pub(crate) const SIDE: i32 = 4;

    fn thumbnails(&self) -> &[Thumbnail] {
        self.0.palette.thumbnails.get_or_init(|| {
            let thumbnails = self.0.palette.decals.iter().map(thumbnail);
            [Thumbnail::default()]
                .into_iter()
                .chain(thumbnails)
                .collect()
        })
    }

    /// Gives the colour of a texel, counted from the top left of cell `from`. It is quickest for
    /// one that is near the last.
    #[inline]
    pub(crate) fn reader(&self, from: IVec2) -> impl FnMut(IVec2) -> u32 {
        let (grid, thumbnails) = (&*self.0, self.thumbnails());
        // A block's corner, and the block if there is one. Neighbours never share a place.
        let mut recent = [(IVec2::ONE, None); 16];
        move |texel| {
            let cell = from.wrapping_add(texel >> Self::SIDE.ilog2());
            let corner = Block::corner_of(cell);
            let place = (corner >> Block::SIDE.ilog2()) & 3;
            let (known, block) = &mut recent[(place.y * 4 + place.x) as usize];
            if std::mem::replace(known, corner) != corner {
                *block = grid.block(corner);
            }
            block.map_or(0, |block| {
                let (number, texel) = (block.get(cell), texel & (Self::SIDE - 1));
                thumbnails[number as usize][(texel.y * Self::SIDE + texel.x) as usize]
            })
        }
    }
}

/// Each texel is the mean of sixteen samples, whatever the size of the tile.
fn thumbnail(decal: &Decal) -> Thumbnail {
    let (cel, bounds) = (&decal.sprite.cels[0], decal.bounds());
    let (to_picture, region) = (decal.place.inverse(), cel.region);
    let channels = |pixel: u32| UVec4::from(pixel.to_be_bytes().map(u32::from));
    let sample = |share: Vec2| {
        let share = to_picture.transform_point2(bounds.min + share * bounds.size());
        let along = |share: f32, first: u16, count: u16| {
            usize::from(first) + usize::from(((share * f32::from(count)) as u16).min(count - 1))
        };
        let x = along(share.x, region.x, region.width);
        let y = along(share.y, region.y, region.height);
        channels(cel.image.pixels()[y * cel.image.width() as usize + x])
    };
    let square = |side: i32, index: i32| IVec2::new(index % side, index / side).as_vec2();
    let tint = channels(decal.sprite.tint.premultiplied());
    std::array::from_fn(|index| {
        let corner = square(Mosaic::SIDE, index as i32);
        let places = (0..16).map(|part| corner + (square(4, part) + 0.5) / 4.0);
        let sum: UVec4 = places.map(|at| sample(at / Mosaic::SIDE as f32)).sum();
        let mean = (sum * tint + 8 * 255) / (16 * 255);
        u32::from_be_bytes(mean.to_array().map(|level| level as u8))
    })
}
