//! Sprites from an even grid.

use std::sync::Arc;
use std::time::Duration;

use super::{Cel, Image, Sprite};
use crate::error::{Error, Result};
use crate::math::check;

/// An image cut into equal cells, numbered from 0 along each row from the top left.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    image: Image,
    cell_width: u32,
    cell_height: u32,
    margin: u32,
    spacing: u32,
}

impl Sheet {
    /// Cuts `image` into cells of this many pixels.
    ///
    /// # Errors
    /// A cell is empty or larger than the image.
    pub fn new(image: &Image, cell_width: u32, cell_height: u32) -> Result<Self> {
        Ok(Self {
            image: image.clone(),
            cell_width: check::within("cell width", cell_width, 1..=image.width())?,
            cell_height: check::within("cell height", cell_height, 1..=image.height())?,
            margin: 0,
            spacing: 0,
        })
    }

    /// The pixels that lie left of the first column and above the first row.
    #[must_use]
    pub fn margin(mut self, pixels: u16) -> Self {
        self.margin = pixels.into();
        self
    }

    /// The pixels between two cells.
    #[must_use]
    pub fn spacing(mut self, pixels: u16) -> Self {
        self.spacing = pixels.into();
        self
    }

    /// One cell.
    ///
    /// # Errors
    /// The sheet has no such cell.
    pub fn sprite(&self, cell: u32) -> Result<Sprite> {
        self.animation([cell], Duration::ZERO)
    }

    /// A loop that shows each of `cells` for `each`, in simulated time.
    ///
    /// # Errors
    /// `cells` is empty, or names a cell that the sheet lacks.
    pub fn animation(
        &self,
        cells: impl IntoIterator<Item = u32>,
        each: Duration,
    ) -> Result<Sprite> {
        let cels = cells.into_iter().map(|cell| self.cel(cell, each));
        let cels: Arc<[Cel]> = cels.collect::<Result<_>>()?;
        if cels.is_empty() {
            return Err(Error::invalid("an animation", "needs at least one cell"));
        }
        Ok(Sprite::from_cels(cels))
    }

    fn cel(&self, cell: u32, duration: Duration) -> Result<Cel> {
        let (width, height) = (self.cell_width, self.cell_height);
        let (across, down) = (width + self.spacing, height + self.spacing);
        let room = |side: u32| (side + self.spacing).saturating_sub(self.margin);
        let (columns, rows) = (
            room(self.image.width()) / across,
            room(self.image.height()) / down,
        );
        let no_room = || Error::invalid("the sheet's margin", "leaves no room for a cell");
        let last = (columns * rows).checked_sub(1).ok_or_else(no_room)?;
        check::within("sheet cell", cell, 0..=last)?;
        let (x, y) = (cell % columns * across, cell / columns * down);
        let region = (self.image).region(self.margin + x, self.margin + y, width, height)?;
        Ok(Cel::new(self.image.clone(), region, duration))
    }
}
