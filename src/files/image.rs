//! Image files: PNG, JPEG, GIF, BMP and Aseprite's in, and PNG out. An image's size is checked before
//! its pixels are allocated.

use std::io::{self, Cursor};
use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::metadata::Orientation;
use image::{
    ColorType, ImageDecoder, ImageEncoder, ImageError, ImageFormat, ImageReader, ImageResult,
    Limits,
};

use super::aseprite::{self, Composer, Document};
use super::disk::{self, MEGABYTE};
use super::{assets, foreign};
use crate::error::{Error, Result};
use crate::graphics::{Color, Image};

pub(crate) const MAX_FILE_BYTES: u64 = 128 * MEGABYTE;

impl Image {
    /// Reads a PNG, JPEG, GIF, BMP or Aseprite file, whatever its name. An animation gives its first
    /// frame, and a photo is turned upright as its EXIF data says.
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
        let bytes = encode(self).map_err(|cause| Error::write(path, io::Error::other(cause)))?;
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
    let (width, height) = match png_size(bytes) {
        Some(size) => size,
        None if aseprite::is_aseprite(bytes) => {
            Document::read(bytes).map_err(in_aseprite)?.size.into()
        }
        None => decoder(bytes, 0)?.dimensions(),
    };
    Image::check_size(width, height)?;
    Ok((width, height))
}

/// From an intact PNG header. `image` would first unpack all the metadata that follows it.
fn png_size(bytes: &[u8]) -> Option<(u32, u32)> {
    let chunk = bytes.strip_prefix(b"\x89PNG\r\n\x1a\n\0\0\0\x0d")?;
    let number = |at: usize| Some(u32::from_be_bytes(*chunk.get(at..)?.first_chunk()?));
    let mut checksum = flate2::Crc::new();
    checksum.update(chunk.get(..17)?);
    let is_intact = chunk.starts_with(b"IHDR") && checksum.sum() == number(17)?;
    is_intact.then_some((number(4)?, number(8)?))
}

/// The pixels as they are stored, which is how Tiled shows them: it ignores EXIF data. Those whose
/// red, green and blue are those of `key` become transparent.
pub(crate) fn decode(bytes: &[u8], key: Option<Color>) -> Result<Image> {
    decode_stored(bytes, key).map(|(image, _)| image)
}

/// The picture as a viewer shows it.
pub(crate) fn decode_upright(bytes: &[u8]) -> Result<Image> {
    use Orientation::*;
    let (stored, orientation) = decode_stored(bytes, None)?;
    let (width, height) = (stored.width(), stored.height());
    let (right, bottom) = (width - 1, height - 1);
    let (columns, rows) = match orientation {
        NoTransforms => return Ok(stored),
        FlipHorizontal | FlipVertical | Rotate180 => (width, height),
        Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH => (height, width),
    };
    let source = |x: u32, y: u32| match orientation {
        NoTransforms => (x, y),
        FlipHorizontal => (right - x, y),
        FlipVertical => (x, bottom - y),
        Rotate180 => (right - x, bottom - y),
        Rotate90 => (y, bottom - x),
        Rotate270 => (right - y, x),
        Rotate90FlipH => (y, x),
        Rotate270FlipH => (right - y, bottom - x),
    };
    let places = (0..rows).flat_map(|y| (0..columns).map(move |x| source(x, y)));
    let pixels = places.map(|(x, y)| stored.pixels()[(y * width + x) as usize]);
    Ok(Image::from_premultiplied(columns, rows, pixels.collect()))
}

fn decode_stored(bytes: &[u8], key: Option<Color>) -> Result<(Image, Orientation)> {
    if aseprite::is_aseprite(bytes) {
        let document = Document::read(bytes).map_err(in_aseprite)?;
        let first = Composer::new(&document, 1).and_then(|mut frames| frames.next_frame());
        return Ok((first.map_err(in_aseprite)?, Orientation::NoTransforms));
    }
    let (width, height) = size(bytes)?;
    let mut decoder = decoder(bytes, u64::from(width) * u64::from(height))?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let channels = decoder.color_type().channel_count();
    let is_16_bit = decoder.color_type().bytes_per_pixel() > channels;
    let mut samples = vec![0; decoder.total_bytes() as usize];
    let read = decoder.read_image(&mut samples);
    read.map_err(|cause| damaged(bytes, cause))?;
    if is_16_bit {
        // `image`'s own conversion rounds, which would change the pixels of existing files.
        let high_byte = |sample: &[u8; 2]| (u16::from_ne_bytes(*sample) >> 8) as u8;
        samples = samples.as_chunks().0.iter().map(high_byte).collect();
    }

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
    let pixels = samples.chunks_exact(channels.into()).map(pixel).collect();
    let image = Image::from_premultiplied(width, height, pixels);
    Ok((image, orientation))
}

fn in_aseprite(problem: String) -> Error {
    Error::invalid("in the Aseprite file,", problem)
}

/// The decoder's own buffers are bounded in proportion to the file and to its `pixels`.
fn decoder(bytes: &[u8], pixels: u64) -> Result<impl ImageDecoder> {
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(MEGABYTE + 4 * (bytes.len() as u64 + pixels));
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format(bytes)?);
    reader.limits(limits);
    reader.into_decoder().map_err(|cause| damaged(bytes, cause))
}

fn format(bytes: &[u8]) -> Result<ImageFormat> {
    use ImageFormat::{Bmp, Gif, Jpeg, Png};
    let kind = match image::guess_format(bytes) {
        Ok(format @ (Png | Jpeg | Gif | Bmp)) => return Ok(format),
        _ => foreign::name(bytes).unwrap_or("of an unknown format"),
    };
    let problem = format!("is {kind}; save it as PNG, JPEG, GIF or BMP");
    Err(Error::invalid("the image", problem))
}

fn damaged(bytes: &[u8], cause: ImageError) -> Error {
    let what = match image::guess_format(bytes) {
        Ok(ImageFormat::Png) => "the PNG",
        Ok(ImageFormat::Jpeg) => "the JPEG",
        _ => "the image",
    };
    match cause {
        // Reading from memory can fail only by running out.
        ImageError::IoError(_) => Error::invalid(what, "is cut off"),
        _ => Error::invalid(
            what,
            format!("is damaged: {:.200}", cause.to_string().trim()),
        ),
    }
}

fn encode(image: &Image) -> ImageResult<Vec<u8>> {
    let color_type = if image.is_opaque() {
        ColorType::Rgb8
    } else {
        ColorType::Rgba8
    };
    let channels = color_type.channel_count().into();
    let mut samples = Vec::with_capacity(image.pixels().len() * channels);
    for pixel in image.pixels() {
        let Color { r, g, b, a } = Color::from_premultiplied(*pixel);
        samples.extend_from_slice(&[r, g, b, a][..channels]);
    }

    let mut bytes = Vec::new();
    let encoder =
        PngEncoder::new_with_quality(&mut bytes, CompressionType::Default, FilterType::Adaptive);
    encoder.write_image(&samples, image.width(), image.height(), color_type.into())?;
    Ok(bytes)
}
