//! A gid: Tiled's number for a tile among all the tilesets of a map. LDtk's tiles and IntGrid
//! values are numbered in the same way.

/// A tile's number in a map, with its flips in the top bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Gid(pub u32);

impl Gid {
    /// Without the top four bits: three flips, and a turn of hexagons that Tiled leaves set when a
    /// map's orientation changes.
    pub(crate) fn number(self) -> u32 {
        self.0 & 0x0fff_ffff
    }

    pub(crate) fn flipped(self, horizontal: bool, vertical: bool) -> Self {
        Self(self.0 | u32::from(horizontal) << 31 | u32::from(vertical) << 30)
    }

    pub(crate) fn flips(self) -> Flips {
        Flips {
            horizontal: self.0 & 1 << 31 != 0,
            vertical: self.0 & 1 << 30 != 0,
            diagonal: self.0 & 1 << 29 != 0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Flips {
    pub horizontal: bool,
    pub vertical: bool,
    /// Swaps x and y, before the other two.
    pub diagonal: bool,
}
