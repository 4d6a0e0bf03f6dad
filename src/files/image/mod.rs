//! Image files: PNG, JPEG, GIF, BMP and Aseprite's in, and PNG out. An image's size is checked before
//! its pixels are allocated.

mod exif;
mod format;
#[cfg(any(feature = "bmp", feature = "gif", feature = "jpeg"))]
mod optional;
mod png;
mod stored;

use std::io;
use std::path::Path;

use super::aseprite::{self, Composer, Document};
use super::assets;
use super::disk::{self, MEGABYTE};
use crate::error::{Error, Result};
use crate::graphics::{Color, Image};
pub(crate) use format::is_picture;

pub(crate) const MAX_FILE_BYTES: u64 = 128 * MEGABYTE;

impl Image {
    /// Reads a PNG, JPEG, GIF, BMP or Aseprite file, whatever its name. An animation gives its first
    /// frame, and a photo is turned upright as its EXIF data says. JPEG, GIF and BMP need the
    /// features `jpeg`, `gif` and `bmp`, which `app` turns on.
    ///
    /// # Errors
    /// The file cannot be read, is damaged or in another format, or is above 128 MB, 16,384 pixels
    /// a side or 2²⁶ pixels in all.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let image = read(path.as_ref(), decode_upright)?;
        follow_saves(&image, path.as_ref(), decode_upright);
        Ok(image)
    }

    /// Decodes a file in memory, such as one from `include_bytes!`: a PNG, or any other format that
    /// [`Self::open`] reads.
    ///
    /// # Errors
    /// As for [`Self::open`].
    pub fn from_png(bytes: &[u8]) -> Result<Self> {
        decode_upright(bytes)
    }

    /// Writes it as a PNG file.
    ///
    /// ```
    /// use tickframe::{Color, Image};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("ramp.png");
    /// let ramp = Image::from_fn(256, 1, |x, _| Color::rgb(x as u8, 0, 0))?;
    /// ramp.save_png(&path)?;
    /// assert_eq!(Image::open(&path)?.pixels(), ramp.pixels());
    /// # Ok::<(), tickframe::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be written. An older file at `path` is then left as it was.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let bytes =
            png::encode(self).map_err(|cause| Error::write(path, io::Error::other(cause)))?;
        disk::write_atomically(path, &bytes)
    }
}

fn read(path: &Path, decode: impl Fn(&[u8]) -> Result<Image>) -> Result<Image> {
    decode(&disk::read(path, MAX_FILE_BYTES)?).map_err(|error| Error::file(path, error))
}

/// While a game is being developed, `image` is drawn as its file was last saved.
pub(crate) fn follow_saves(
    image: &Image,
    path: &Path,
    decode: impl Fn(&[u8]) -> Result<Image> + Send + Sync + 'static,
) {
    if assets::is_watched(path) {
        let saved = path.to_owned();
        assets::on_save(&[path], image.replaceable(), move |replacement| {
            read(&saved, &decode).map(|newer| replacement.set(newer))
        });
    }
}

/// The width and height that [`decode`] would give, within the limits, without decoding any pixel.
pub(crate) fn size(bytes: &[u8]) -> Result<(u32, u32)> {
    let (width, height) = if aseprite::is_aseprite(bytes) {
        Document::read(bytes).map_err(in_aseprite)?.size.into()
    } else {
        (format::decoder(bytes)?.size)(bytes)?
    };
    Image::check_size(width, height)?;
    Ok((width, height))
}

/// The pixels as they are stored, which is how Tiled shows them: it ignores EXIF data. Those whose
/// red, green and blue are those of `key` become transparent.
pub(crate) fn decode(bytes: &[u8], key: Option<Color>) -> Result<Image> {
    decode_stored(bytes, key).map(|(image, _)| image)
}

/// The picture as a viewer shows it.
fn decode_upright(bytes: &[u8]) -> Result<Image> {
    let (stored, exif) = decode_stored(bytes, None)?;
    Ok(exif::upright(stored, &exif.unwrap_or_default()))
}

/// Also gives the file's EXIF data.
fn decode_stored(bytes: &[u8], key: Option<Color>) -> Result<(Image, Option<Vec<u8>>)> {
    if aseprite::is_aseprite(bytes) {
        let document = Document::read(bytes).map_err(in_aseprite)?;
        let first = Composer::new(&document, 1).and_then(|mut frames| frames.next_frame());
        return Ok((first.map_err(in_aseprite)?, None));
    }
    let (width, height) = size(bytes)?;
    let stored = (format::decoder(bytes)?.decode)(bytes, u64::from(width) * u64::from(height))?;
    let pixel = |sample: &[u8]| {
        let color = match *sample {
            [gray] => Color::rgb(gray, gray, gray),
            [gray, a] => Color::rgba(gray, gray, gray, a),
            [r, g, b] => Color::rgb(r, g, b),
            _ => Color::rgba(sample[0], sample[1], sample[2], sample[3]),
        };
        let keyed = key.is_some_and(|key| key.with_alpha(color.a) == color);
        if keyed { 0 } else { color.premultiplied() }
    };
    let pixels = stored
        .samples
        .chunks_exact(stored.channels)
        .map(pixel)
        .collect();
    let image = Image::from_premultiplied(width, height, pixels);
    Ok((image, stored.exif))
}

fn in_aseprite(problem: String) -> Error {
    Error::invalid("in the Aseprite file,", problem)
}
