//! Tiles shrunk to a few texels, for a layer that is seen from afar.

use std::iter;
use std::sync::Arc;

use glam::{IVec2, UVec4};
use parking_lot::Mutex;

use super::decal::Decal;
use super::replacement;
use crate::math::Vec2;

/// Texels along the side of a thumbnail.
pub(super) const SIDE: i32 = 4;

/// A decal shrunk to its cell, as premultiplied texels row by row.
pub(super) type Thumbnail = [u32; (SIDE * SIDE) as usize];

/// A palette's thumbnails, which are made when its layer is first seen from afar. With them is the
/// count of replaced pictures at that time.
#[derive(Debug, Default)]
pub(crate) struct ThumbnailCache(Mutex<Option<(u32, Arc<[Thumbnail]>)>>);

/// A clone is empty, so a tick that changes a palette never waits for a frame that fills its cache.
impl Clone for ThumbnailCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl ThumbnailCache {
    /// One for each of `decals`, after a clear one.
    pub(super) fn get(&self, decals: &[Decal]) -> Arc<[Thumbnail]> {
        let (mut cached, count) = (self.0.lock(), replacement::count());
        cached.take_if(|(made_at, _)| *made_at != count);
        let (_, thumbnails) = cached.get_or_insert_with(|| {
            let clear = iter::once(Thumbnail::default());
            (count, clear.chain(decals.iter().map(thumbnail)).collect())
        });
        Arc::clone(thumbnails)
    }
}

/// Each texel is the mean of sixteen samples, whatever the size of the tile.
fn thumbnail(decal: &Decal) -> Thumbnail {
    let (cel, bounds) = (decal.sprite.cels[0].latest(), decal.bounds());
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
        let corner = square(SIDE, index as i32);
        let places = (0..16).map(|part| corner + (square(4, part) + 0.5) / 4.0);
        let sum: UVec4 = places.map(|at| sample(at / SIDE as f32)).sum();
        let mean = (sum * tint + 8 * 255) / (16 * 255);
        u32::from_be_bytes(mean.to_array().map(|level| level as u8))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graphics::{Color, Image, Sprite};
    use crate::math::Affine2;

    #[test]
    fn thumbnails_follow_a_picture_that_was_saved_again() {
        let plain = |color: Color| Image::from_fn(8, 8, |_, _| color).unwrap();
        let image = plain(Color::RED);
        let decals = [Decal {
            sprite: Sprite::new(&image),
            place: Affine2::from_scale(Vec2::splat(8.0)),
        }];
        let cache = ThumbnailCache::default();
        assert_eq!(cache.get(&decals)[1], [0xffff_0000; 16]);
        image.replaceable().set(plain(Color::BLUE));
        assert_eq!(cache.get(&decals)[1], [0xff00_00ff; 16]);
    }
}
