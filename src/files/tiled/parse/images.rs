//! A map's images. Each is measured when it is named, so that the limits hold before any pixel is
//! allocated, and decoded only if a layer or an object shows it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::sources::{self, Sources};
use crate::error::{Error, Result};
use crate::files::image::{self, MAX_FILE_BYTES};
use crate::files::tiled::limits::Budget;
use crate::files::tiled::properties;
use crate::graphics::{Color, Image};

#[derive(Debug, Default)]
pub(crate) struct Images {
    files: Vec<(PathBuf, Arc<[u8]>)>,
    indices: HashMap<String, usize>,
    /// By file and transparent colour.
    decoded: HashMap<(usize, Option<Color>), Image>,
    /// For each file. Its pixels were counted once when it was added, so only a second decoding,
    /// with another transparent colour, counts them again.
    was_decoded: Vec<bool>,
}

impl Images {
    pub(crate) fn add_file(
        &mut self,
        name: &str,
        sources: &mut Sources,
        budget: &mut Budget,
    ) -> Result<usize> {
        if let Some(index) = self.indices.get(name) {
            return Ok(*index);
        }
        let bytes = sources.read(name, MAX_FILE_BYTES, budget)?;
        let index = self.add(sources.path(name), bytes, budget)?;
        self.indices.insert(name.to_owned(), index);
        Ok(index)
    }

    /// Gives the index that replaces the image's `source` in the text that the `tiled` crate parses.
    pub(crate) fn add(
        &mut self,
        path: PathBuf,
        bytes: Arc<[u8]>,
        budget: &mut Budget,
    ) -> Result<usize> {
        charge(&bytes, budget).map_err(|problem| Error::file(&path, problem))?;
        self.files.push((path, bytes));
        self.was_decoded.push(false);
        Ok(self.files.len() - 1)
    }

    pub(crate) fn get(
        &mut self,
        image: &tiled::Image,
        budget: &mut Budget,
    ) -> Result<Image, String> {
        let index = sources::index_in(&image.source).ok_or("the image has no source")?;
        let key = image.transparent_colour.map(properties::color);
        if let Some(image) = self.decoded.get(&(index, key)) {
            return Ok(image.clone());
        }
        let (path, bytes) = &self.files[index];
        if std::mem::replace(&mut self.was_decoded[index], true) {
            charge(bytes, budget)?;
        }
        let image = image::decode(bytes, key);
        let image = image.map_err(|cause| format!("{}: {cause}", path.display()))?;
        self.decoded.insert((index, key), image.clone());
        Ok(image)
    }
}

fn charge(bytes: &[u8], budget: &mut Budget) -> Result<(), String> {
    let (width, height) = image::size(bytes).map_err(|cause| cause.to_string())?;
    budget
        .image_pixels
        .add(u64::from(width) * u64::from(height))
}
