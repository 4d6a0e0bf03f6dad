//! A map's images. Each is measured when it is named, so that the limits hold before any pixel is
//! allocated. It is decoded, or refused for being missing or damaged, only if something shows it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::sources::{self, Sources};
use crate::error::{Error, Result};
use crate::files::image::{self, MAX_FILE_BYTES};
use crate::files::tiled::limits::Budget;
use crate::files::tiled::properties;
use crate::graphics::{Color, DecodedImages, Image};
use crate::memory::Census;

/// A width and a height in pixels.
pub(crate) type Size = (u32, u32);

/// An image, by its index and its transparent colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImageKey(usize, Option<Color>);

#[derive(Debug)]
struct Entry {
    /// Or why it cannot be used.
    file: Result<(PathBuf, Arc<[u8]>), String>,
    /// Of one that cannot be used, what the map says.
    size: Option<Size>,
    /// Its pixels were counted when it was added, so only a second decoding, with another
    /// transparent colour, counts them again.
    was_decoded: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Images {
    entries: Vec<Entry>,
    indices: HashMap<String, usize>,
    by_key: HashMap<ImageKey, Image>,
    /// The same images, by the content of their files.
    decoded: DecodedImages,
    /// Those of the map's previous version.
    earlier: DecodedImages,
}

impl Images {
    /// A file that is among `earlier` is not decoded again. It counts towards the limits all the
    /// same, so whether a map is accepted does not depend on what was loaded before it.
    pub(crate) fn reusing(earlier: &DecodedImages) -> Self {
        Self {
            earlier: earlier.clone(),
            ..Self::default()
        }
    }

    /// Gives what has been decoded, and lets go of the earlier images: an editable map keeps `self`.
    pub(crate) fn finish(&mut self) -> DecodedImages {
        self.earlier = DecodedImages::default();
        self.decoded.clone()
    }

    pub(crate) fn add_file(
        &mut self,
        name: &str,
        title: &str,
        stated: Option<Size>,
        sources: &mut Sources,
        budget: &mut Budget,
    ) -> Result<usize, String> {
        if let Some(index) = self.indices.get(name) {
            return Ok(*index);
        }
        let bytes = sources.read(name, MAX_FILE_BYTES, budget);
        budget.files.add(0).and(budget.file_bytes.add(0))?;
        let file = bytes.map(|bytes| (sources.path(name), bytes));
        let index = self.add(file, title, stated, budget)?;
        self.indices.insert(name.to_owned(), index);
        Ok(index)
    }

    /// Gives the index that replaces the image's `source` in the text that the `tiled` crate parses.
    /// It fails only past a limit of the whole map.
    pub(crate) fn add(
        &mut self,
        file: Result<(PathBuf, Arc<[u8]>)>,
        title: &str,
        stated: Option<Size>,
        budget: &mut Budget,
    ) -> Result<usize, String> {
        let mut size = stated.filter(|(width, height)| *width > 0 && *height > 0);
        let file = file.and_then(|(path, bytes)| {
            size = Some(image::size(&bytes).map_err(|cause| Error::file(&path, cause))?);
            Ok((path, bytes))
        });
        charge(size.filter(|_| file.is_ok()), budget)?;
        self.entries.push(Entry {
            file: file.map_err(|cause| format!("{title} cannot be used: {cause}")),
            size,
            was_decoded: false,
        });
        Ok(self.entries.len() - 1)
    }

    /// The size is `None` if the file cannot be used and the map does not say.
    pub(crate) fn find(&self, image: &tiled::Image) -> Result<(ImageKey, Option<Size>), String> {
        let index = sources::index_in(&image.source).ok_or("the image has no source")?;
        let key = ImageKey(index, image.transparent_colour.map(properties::color));
        Ok((key, self.entries[index].size))
    }

    pub(crate) fn decode(&mut self, key: ImageKey, budget: &mut Budget) -> Result<Image, String> {
        if let Some(image) = self.by_key.get(&key) {
            return Ok(image.clone());
        }
        let entry = &mut self.entries[key.0];
        let (path, bytes) = entry.file.as_ref()?;
        if std::mem::replace(&mut entry.was_decoded, true) {
            charge(entry.size, budget)?;
        }
        let encoded = (Arc::clone(bytes), key.1);
        let known = (self.decoded.get(&encoded)).or_else(|| self.earlier.get(&encoded));
        let image = known
            .cloned()
            .map_or_else(|| image::decode(bytes, key.1), Ok);
        let image = image.map_err(|cause| format!("{}: {cause}", path.display()))?;
        self.decoded.insert(encoded, image.clone());
        self.by_key.insert(key, image.clone());
        Ok(image)
    }

    /// The error of each image that is missing or damaged.
    pub(crate) fn faults(&self) -> impl Iterator<Item = &String> {
        self.entries.iter().filter_map(|it| it.file.as_ref().err())
    }

    pub(crate) fn count_shared(&self, census: &mut Census<'_>) {
        self.decoded.count_shared(census);
        for (_, bytes) in self.entries.iter().flat_map(|entry| &entry.file) {
            census.add(bytes);
        }
    }
}

fn charge(size: Option<Size>, budget: &mut Budget) -> Result<(), String> {
    let (width, height) = size.unwrap_or_default();
    (budget.image_pixels).add(u64::from(width) * u64::from(height))
}
