//! Unpacks the pixels of a cel.

use std::borrow::Cow;
use std::io::Read;

use flate2::bufread::ZlibDecoder;
use glam::{U64Vec2, UVec2};

use super::Outcome;
use super::document::{Cel, Content, Depth, Document, TileBits, Tileset};
use crate::graphics::Color;

/// A cel's colours, row by row.
pub(super) struct Pixels {
    pub width: u32,
    pub colors: Vec<Color>,
}

impl<'a> Document<'a> {
    /// How many pixels [`Self::unpack`] makes, those of a tileset included.
    pub(super) fn pixel_count(&self, cel: &Cel<'_>) -> u64 {
        let area = |size: UVec2| size.as_u64vec2().max(U64Vec2::ONE).element_product();
        let tileset = self.tileset_of(cel).ok().flatten();
        tileset.map_or(area(cel.size), |tileset| {
            (area(cel.size) + u64::from(tileset.count)).saturating_mul(area(tileset.tile_size))
        })
    }

    /// The cel's [`Self::pixel_count`] must be within the limit.
    pub(super) fn unpack(&self, cel: &Cel<'_>, palette: &[Color; 256]) -> Outcome<Pixels> {
        let mut palette = *palette;
        if let Depth::Indexed { transparent } = self.depth
            && !self.layers[cel.layer].is_background
        {
            palette[usize::from(transparent)] = Color::TRANSPARENT;
        }
        let length = |size: UVec2| size.element_product() as usize * self.depth.bytes();
        let samples = match (cel.content, self.tileset_of(cel)?) {
            (Content::Raw(raw), _) => Cow::Borrowed(raw.get(..length(cel.size)).ok_or(DAMAGED)?),
            (Content::Packed(packed), _) => Cow::Owned(inflate(packed, length(cel.size))?),
            (Content::Tiles(..), None) => return Err("it has tiles, but no tileset".to_owned()),
            (Content::Tiles(bits, packed), Some(tileset)) => {
                let linked = "its tileset is in another file; embed it in this one";
                let tiles_length = length(tileset.tile_size) * tileset.count as usize;
                let tiles = inflate(tileset.packed.ok_or(linked)?, tiles_length)?;
                let tiles = self.depth.colors(&tiles, &palette);
                let cells = inflate(packed, 4 * cel.size.element_product() as usize)?;
                return Ok(lay_tiles(cel.size, &cells, bits, tileset.tile_size, &tiles));
            }
        };
        Ok(Pixels {
            width: cel.size.x,
            colors: self.depth.colors(&samples, &palette),
        })
    }

    fn tileset_of(&self, cel: &Cel<'_>) -> Outcome<Option<&Tileset<'a>>> {
        let (Content::Tiles(..), Some(id)) = (cel.content, self.layers[cel.layer].tileset) else {
            return Ok(None);
        };
        let tileset = self.tilesets.iter().find(|tileset| tileset.id == id);
        Ok(Some(tileset.ok_or("the file lacks its tileset")?))
    }
}

const DAMAGED: &str = "its pixels are cut off or damaged";

impl Depth {
    fn bytes(self) -> usize {
        match self {
            Self::Rgba => 4,
            Self::Gray => 2,
            Self::Indexed { .. } => 1,
        }
    }

    fn colors(self, samples: &[u8], palette: &[Color; 256]) -> Vec<Color> {
        let color = |sample: &[u8]| match *sample {
            [r, g, b, a] => Color::rgba(r, g, b, a),
            [gray, a] => Color::rgba(gray, gray, gray, a),
            _ => palette[usize::from(sample[0])],
        };
        samples.chunks_exact(self.bytes()).map(color).collect()
    }
}

fn inflate(packed: &[u8], length: usize) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    // Asking for one more makes the decoder reach its checksum.
    let mut decoder = ZlibDecoder::new(packed).take(length as u64 + 1);
    match decoder.read_to_end(&mut bytes) {
        Ok(read) if read == length => Ok(bytes),
        _ => Err(DAMAGED.to_owned()),
    }
}

fn lay_tiles(size: UVec2, cells: &[u8], bits: TileBits, tile: UVec2, tiles: &[Color]) -> Pixels {
    let (cells, pixels) = (cells.as_chunks().0, size * tile);
    let color = |at: UVec2| {
        let (place, mut at) = (at / tile, at % tile);
        let cell = u32::from_le_bytes(cells[(place.y * size.x + place.x) as usize]);
        if cell & bits.flip_x != 0 {
            at.x = tile.x - 1 - at.x;
        }
        if cell & bits.flip_y != 0 {
            at.y = tile.y - 1 - at.y;
        }
        if cell & bits.flip_diagonal != 0 {
            at = UVec2::new(at.y, at.x);
        }
        let row = u64::from(cell & bits.id) * u64::from(tile.y) + u64::from(at.y);
        let index = usize::try_from(row * u64::from(tile.x) + u64::from(at.x)).ok()?;
        tiles.get(index).copied().filter(|_| at.cmplt(tile).all())
    };
    let places = (0..pixels.y).flat_map(|y| (0..pixels.x).map(move |x| UVec2::new(x, y)));
    Pixels {
        width: pixels.x,
        colors: Vec::from_iter(places.map(|at| color(at).unwrap_or(Color::TRANSPARENT))),
    }
}
