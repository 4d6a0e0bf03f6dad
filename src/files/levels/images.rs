//! A map's images. Each is measured when it is named, so that the limits hold before any pixel is
//! allocated. It is decoded, or refused for being missing or damaged, only if something shows it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::limits::Budget;
use super::sources::Sources;
use crate::error::{Error, Result};
use crate::files::image::{self, MAX_FILE_BYTES};
use crate::graphics::{Color, DecodedImages, Image};
use crate::memory::Census;

/// A width and a height in pixels.
pub(crate) type Size = (u32, u32);

/// One of a map's images, as a tileset or a layer uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImageKey {
    index: usize,
    /// The colour that is made transparent in it.
    transparent: Option<Color>,
}

impl ImageKey {
    pub(crate) fn with_transparent(self, transparent: Option<Color>) -> Self {
        Self {
            transparent,
            ..self
        }
    }
}

/// What a picture shows.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Paint {
    /// With the x, y, width and height of a region in it.
    Image(ImageKey, [u32; 4]),
    Color(Color),
}

impl Paint {
    /// The part of it with this x, y, width and height, cut down to what there is.
    pub(crate) fn part(self, [x, y, width, height]: [u32; 4]) -> Option<Self> {
        let Self::Image(image, [left, top, across, down]) = self else {
            return Some(self);
        };
        let width = width.min(across.saturating_sub(x));
        let height = height.min(down.saturating_sub(y));
        (width > 0 && height > 0).then(|| Self::Image(image, [left + x, top + y, width, height]))
    }
}

#[derive(Debug)]
struct Entry {
    /// The file's path and content, or why it cannot be used.
    file: Result<(PathBuf, Arc<[u8]>), String>,
    /// Its measured size, or the size that the map states if the file cannot be used.
    size: Option<Size>,
    /// Its pixels were counted when it was added, so only a second decoding, with another
    /// transparent colour, counts them again.
    was_decoded: bool,
    /// Whether it is in a file of its own, and not inside the map.
    is_file: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Images {
    entries: Vec<Entry>,
    by_name: HashMap<String, ImageKey>,
    by_key: HashMap<ImageKey, Image>,
    /// The same images, by the content of their files.
    decoded: DecodedImages,
    /// The images of the map as it was before a reload.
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
    ) -> Result<ImageKey, String> {
        if let Some(key) = self.by_name.get(name) {
            return Ok(*key);
        }
        let bytes = sources.read(name, MAX_FILE_BYTES, budget);
        budget.files.add(0).and(budget.file_bytes.add(0))?;
        let file = bytes.map(|bytes| (sources.path(name), bytes));
        let key = self.add(file, title, stated, budget)?;
        self.entries[key.index].is_file = true;
        self.by_name.insert(name.to_owned(), key);
        Ok(key)
    }

    /// It fails only past a limit of the whole map.
    pub(crate) fn add(
        &mut self,
        file: Result<(PathBuf, Arc<[u8]>)>,
        title: &str,
        stated: Option<Size>,
        budget: &mut Budget,
    ) -> Result<ImageKey, String> {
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
            is_file: false,
        });
        Ok(ImageKey {
            index: self.entries.len() - 1,
            transparent: None,
        })
    }

    /// `None` if the file cannot be used and the map does not say.
    pub(crate) fn size(&self, key: ImageKey) -> Option<Size> {
        self.entries[key.index].size
    }

    pub(crate) fn decode(&mut self, key: ImageKey, budget: &mut Budget) -> Result<Image, String> {
        if let Some(image) = self.by_key.get(&key) {
            return Ok(image.clone());
        }
        let entry = &mut self.entries[key.index];
        let (path, bytes) = entry.file.as_ref()?;
        if std::mem::replace(&mut entry.was_decoded, true) {
            charge(entry.size, budget)?;
        }
        let encoded = (Arc::clone(bytes), key.transparent);
        let known = (self.decoded.get(&encoded)).or_else(|| self.earlier.get(&encoded));
        let image = known
            .cloned()
            .map_or_else(|| image::decode(bytes, key.transparent), Ok);
        let image = image.map_err(|cause| format!("{}: {cause}", path.display()))?;
        if known.is_none() && entry.is_file {
            image::follow_saves(&image, path, move |bytes| {
                image::decode(bytes, key.transparent)
            });
        }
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
