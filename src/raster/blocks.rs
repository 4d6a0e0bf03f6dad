//! A set of the blocks of one extent.

use std::ops::{BitAnd, BitOr, Not};

use super::extent::Extent;
use super::tiling::TILE_BLOCKS;
use crate::math::bits::Bits;

/// For each of the extent's rows, a bit for each of its columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Blocks(pub [u16; TILE_BLOCKS]);

impl Blocks {
    #[inline(always)]
    pub(super) fn all(extent: Extent) -> Self {
        let columns = ((1_u32 << extent.columns) - 1) as u16;
        Self(std::array::from_fn(|row| {
            columns * u16::from(row < extent.rows)
        }))
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// The columns that it has in `row`.
    #[inline(always)]
    pub(super) fn in_row(&self, row: usize) -> Bits {
        Bits(self.0[row % TILE_BLOCKS].into())
    }
}

impl BitOr for Blocks {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] | other.0[row]))
    }
}

impl BitAnd for Blocks {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] & other.0[row]))
    }
}

impl Not for Blocks {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(|columns| !columns))
    }
}
