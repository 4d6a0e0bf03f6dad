//! A tile layer. Clones share their cells, so that changing one copies only the way to it.

use std::sync::Arc;

use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

use super::decal::Decal;
use super::thumbnail::{Thumbnail, ThumbnailCache};
use crate::math::{Rect, Vec2};
use crate::memory::Census;

/// A tile of a map's tilesets, with any flips: Tiled's *global tile ID*. The tiles and the
/// IntGrid values of an LDtk project are numbered in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TileId(u32);

impl TileId {
    /// The tile that has this number in a map's file. The top three bits flip it. See also
    /// [`Map::tile_id`](crate::Map::tile_id).
    pub const fn from_gid(gid: u32) -> Self {
        Self(gid)
    }

    /// Its number in a map's file.
    pub const fn gid(self) -> u32 {
        self.0
    }
}

/// What a game can read of a tile.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TileFacts {
    pub id: TileId,
    pub class: Arc<str>,
    /// Sorted by name.
    pub properties: Arc<[(String, String)]>,
    /// That of an IntGrid cell.
    pub value: Option<u32>,
    /// How many pixels LDtk's rules have moved it off its cell.
    pub shift: IVec2,
    /// Whether it looks as the same tile would if a game placed it: not moved, faded or cut off.
    pub is_plain: bool,
}

/// The different tiles of one layer.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Palette {
    pub tiles: Vec<TileFacts>,
    /// One for each tile, placed from the top left of its cell. A hidden layer has none.
    pub decals: Vec<Decal>,
    /// The box around every decal.
    pub reach: Option<Rect>,
    pub is_animated: bool,
    #[serde(skip)]
    pub thumbnails: ThumbnailCache,
}

impl Palette {
    /// Returns what a cell with this tile holds.
    pub(crate) fn add(&mut self, tile: TileFacts, decal: Option<Decal>) -> u32 {
        if let Some(decal) = decal {
            let bounds = decal.bounds();
            self.reach = Some(self.reach.map_or(bounds, |reach| reach.union(bounds)));
            self.is_animated |= decal.sprite.is_animated();
            self.decals.push(decal);
            self.thumbnails = ThumbnailCache::default();
        }
        self.tiles.push(tile);
        self.tiles.len() as u32
    }

    pub(crate) fn tile(&self, cell: u32) -> Option<&TileFacts> {
        self.tiles.get(cell.checked_sub(1)? as usize)
    }

    fn count_shared(&self, census: &mut Census<'_>) {
        census.add_bytes(self.tiles.capacity() * size_of::<TileFacts>());
        // The thumbnails count whether or not they have been made yet.
        census.add_bytes(self.decals.capacity() * size_of::<(Decal, Thumbnail)>());
        for TileFacts {
            class, properties, ..
        } in &self.tiles
        {
            census.add(class);
            census.add_with(properties, |census| {
                let text = properties
                    .iter()
                    .map(|(name, value)| name.len() + value.len());
                census.add_bytes(text.sum());
            });
        }
        for decal in &self.decals {
            decal.sprite.count_shared(census);
        }
    }
}

/// A square of cells. Each holds an index into the palette plus 1, or 0 if it is empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Block {
    /// The column and row of its top left cell: multiples of [`Self::SIDE`].
    pub corner: IVec2,
    #[serde(with = "crate::wire::shared")]
    pub rows: Arc<[[u32; Self::SIDE as usize]; Self::SIDE as usize]>,
}

impl Block {
    pub(crate) const SIDE: i32 = 16;

    pub(crate) fn empty(corner: IVec2) -> Self {
        let rows = Arc::default();
        Self { corner, rows }
    }

    pub(crate) fn corner_of(cell: IVec2) -> IVec2 {
        cell & -Self::SIDE
    }

    /// `cell` must be in it.
    #[inline]
    pub(crate) fn get(&self, cell: IVec2) -> u32 {
        let inside = cell & (Self::SIDE - 1);
        self.rows[inside.y as usize][inside.x as usize]
    }

    /// Those that are not empty, row by row, with what they hold.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (IVec2, u32)> {
        let all = (0..).zip(self.rows.as_flattened());
        all.filter(|(_, value)| **value != 0).map(|(index, value)| {
            let inside = IVec2::new(index % Self::SIDE, index / Self::SIDE);
            (self.corner + inside, *value)
        })
    }
}

/// At most one tile for each cell. A layer of LDtk is several grids with one `z`: its IntGrid values,
/// if it has them, and then its stacked tiles from the bottom up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Grid {
    pub name: Arc<str>,
    pub cell_size: Vec2,
    #[serde(with = "crate::wire::shared")]
    pub palette: Arc<Palette>,
    pub holds_values: bool,
    /// In the first grid of a layer of LDtk, the levels that the layer is for, in its pixels.
    #[serde(with = "crate::wire::shared")]
    pub levels: Arc<[Rect]>,
    /// Whether a row is drawn from the right, and whether the rows are drawn from the bottom.
    pub leftwards: bool,
    pub upwards: bool,
    /// The rows of blocks from the top, each from the left. None is empty.
    bands: Vec<Arc<Vec<Block>>>,
    block_count: usize,
    /// The first cell of all blocks, and the one diagonally past their last.
    extent: Option<[IVec2; 2]>,
}

impl Grid {
    pub(crate) fn block_count(&self) -> usize {
        self.block_count
    }

    pub(crate) fn extent(&self) -> [IVec2; 2] {
        self.extent.unwrap_or_default()
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.bands.iter().flat_map(|band| band.iter())
    }

    pub(crate) fn block(&self, corner: IVec2) -> Option<&Block> {
        let band = &self.bands[self.find_band(corner).ok()?];
        Some(&band[find_block(band, corner).ok()?])
    }

    pub(crate) fn get(&self, cell: IVec2) -> u32 {
        (self.block(Block::corner_of(cell))).map_or(0, |block| block.get(cell))
    }

    pub(crate) fn set(&mut self, cell: IVec2, value: u32) {
        let corner = Block::corner_of(cell);
        let mut block = self.block(corner).cloned().unwrap_or(Block::empty(corner));
        let inside = cell - corner;
        Arc::make_mut(&mut block.rows)[inside.y as usize][inside.x as usize] = value;
        self.insert(block);
    }

    /// It replaces any in its place.
    pub(crate) fn insert(&mut self, block: Block) {
        let corner = block.corner;
        let [min, max] = self.extent.unwrap_or([corner; 2]);
        self.extent = Some([min.min(corner), max.max(corner + Block::SIDE)]);
        let band = self.find_band(corner).unwrap_or_else(|index| {
            self.bands.insert(index, Arc::default());
            index
        });
        let band = Arc::make_mut(&mut self.bands[band]);
        match find_block(band, corner) {
            Ok(index) => band[index] = block,
            Err(index) => {
                band.insert(index, block);
                self.block_count += 1;
            }
        }
    }

    /// Like [`Self::for_each`], for the tiles whose pictures may reach into a box of its pixels.
    #[inline]
    pub(crate) fn for_each_seen(&self, [min, max]: [DVec2; 2], visit: impl FnMut(IVec2, usize)) {
        if let Some(reach) = self.palette.reach {
            let first = ((min - reach.max.as_dvec2()) / self.cell_size.as_dvec2()).ceil();
            let last = ((max - reach.min.as_dvec2()) / self.cell_size.as_dvec2()).floor();
            self.for_each(first.as_ivec2(), last.as_ivec2(), visit);
        }
    }

    /// Calls `visit` in draw order with each tile in the cells from `first` to `last`, and its
    /// index in the palette. It costs what lies there, however large the layer is.
    #[inline]
    pub(crate) fn for_each(&self, first: IVec2, last: IVec2, mut visit: impl FnMut(IVec2, usize)) {
        let bands = within(&self.bands, |band| band[0].corner.y, first.y, last.y);
        for band in ordered(bands.iter(), self.upwards) {
            let top = band[0].corner.y;
            let band = within(band, |block| block.corner.x, first.x, last.x);
            for y in span(top, first.y, last.y, self.upwards) {
                for block in ordered(band.iter(), self.leftwards) {
                    let row = &block.rows[(y - top) as usize];
                    for x in span(block.corner.x, first.x, last.x, self.leftwards) {
                        if let Some(index) = row[(x - block.corner.x) as usize].checked_sub(1) {
                            visit(IVec2::new(x, y), index as usize);
                        }
                    }
                }
            }
        }
    }

    fn find_band(&self, corner: IVec2) -> Result<usize, usize> {
        (self.bands).binary_search_by_key(&corner.y, |band| band[0].corner.y)
    }

    pub(crate) fn count_shared(&self, census: &mut Census<'_>) {
        census.add(&self.name);
        census.add(&self.levels);
        census.add_with(&self.palette, |census| self.palette.count_shared(census));
        census.add_bytes(self.bands.capacity() * size_of::<Arc<Vec<Block>>>());
        for band in &self.bands {
            census.add_with(band, |census| {
                census.add_bytes(band.capacity() * size_of::<Block>());
                band.iter().for_each(|block| census.add(&block.rows));
            });
        }
    }
}

fn find_block(band: &[Block], corner: IVec2) -> Result<usize, usize> {
    band.binary_search_by_key(&corner.x, |block| block.corner.x)
}

/// The blocks or bands that reach from `first` to `last`. They are sorted by their `start`.
fn within<T>(sorted: &[T], start: impl Fn(&T) -> i32, first: i32, last: i32) -> &[T] {
    let rest = &sorted[sorted.partition_point(|it| start(it) + Block::SIDE <= first)..];
    &rest[..rest.partition_point(|it| start(it) <= last)]
}

/// The rows or columns from `first` to `last` of a block that begins at `start`.
fn span(start: i32, first: i32, last: i32, reversed: bool) -> impl Iterator<Item = i32> {
    ordered(
        first.max(start)..last.min(start + Block::SIDE - 1) + 1,
        reversed,
    )
}

fn ordered<I: DoubleEndedIterator>(mut items: I, reversed: bool) -> impl Iterator<Item = I::Item> {
    std::iter::from_fn(move || {
        if reversed {
            items.next_back()
        } else {
            items.next()
        }
    })
}

#[cfg(test)]
mod tests {
    use glam::ivec2;

    use super::*;

    #[test]
    fn a_grid_visits_only_the_cells_asked_for_in_its_draw_order() {
        let mut grid = Grid::default();
        for y in [1, -3, 2, 0, -1, -2] {
            for x in [0, -3, 2, 1, -2, -1] {
                let (corner, rows) = (ivec2(x, y) * Block::SIDE, Arc::new([[1; 16]; 16]));
                grid.insert(Block { corner, rows });
            }
        }
        for sign in [ivec2(1, 1), ivec2(-1, 1), ivec2(1, -1), ivec2(-1, -1)] {
            (grid.leftwards, grid.upwards) = (sign.x < 0, sign.y < 0);
            let mut visited = Vec::new();
            grid.for_each(ivec2(-17, -2), ivec2(3, 20), |cell, _| visited.push(cell));
            let cells = (-2..=20).flat_map(|y| (-17..=3).map(move |x| ivec2(x, y)));
            let mut expected: Vec<IVec2> = cells.collect();
            expected.sort_by_key(|cell| (cell.y * sign.y, cell.x * sign.x));
            assert_eq!(visited, expected);
        }
    }
}
