//! PNG images in and out. An image's size is checked before its pixels are allocated.

use std::io::Cursor;
use std::path::Path;

use png::{BitDepth, ColorType, DecodingError, Transformations};

use super::disk::{self, MEGABYTE};
use crate::error::{Error, Result};
use crate::graphics::{Color, Image};

pub(crate) const MAX_FILE_BYTES: u64 = 128 * MEGABYTE;

impl Image {
    /// Reads a PNG file of any colour type and depth.
    ///
    /// # Errors
    /// The file cannot be read, is not a whole PNG, or is above 128 MB, 16,384 pixels a side or 2²⁶
    /// pixels in all.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = disk::read(path, MAX_FILE_BYTES)?;
        decode(&bytes, None).map_err(|error| Error::file(path, error))
    }

    /// Decodes a PNG in memory, such as one from `include_bytes!`.
    ///
    /// # Errors
    /// As for [`Self::open`].
    pub fn from_png(bytes: &[u8]) -> Result<Self> {
        decode(bytes, None)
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
        let bytes = encode(self).map_err(|cause| Error::write(path, cause.into()))?;
        disk::write_atomically(path, &bytes)
    }
}

/// Pixels whose red, green and blue are those of `key` become transparent.
pub(crate) fn decode(bytes: &[u8], key: Option<Color>) -> Result<Image> {
    let (width, height) = size(bytes)?;
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let channels = reader.output_color_type().0.samples();
    let count = width as usize * height as usize;
    let mut samples = vec![0; count * channels];
    reader.next_frame(&mut samples).map_err(damaged)?;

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
    let pixels = samples.chunks_exact(channels).map(pixel).collect();
    Ok(Image::from_premultiplied(width, height, pixels))
}

/// The width and height, within the limits, without decoding any pixel.
pub(crate) fn size(bytes: &[u8]) -> Result<(u32, u32)> {
    if !bytes.starts_with(b"\x89PNG") {
        let kind = match bytes {
            [] => "empty",
            [0xff, 0xd8, ..] => "a JPEG",
            [b'G', b'I', b'F', ..] => "a GIF",
            [b'B', b'M', ..] => "a BMP",
            _ => "not a PNG",
        };
        return Err(Error::invalid(
            "the image",
            format!("is {kind}; save it as a PNG"),
        ));
    }
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    Image::check_size(width, height)?;
    Ok((width, height))
}

fn damaged(error: DecodingError) -> Error {
    match error {
        // Reading from memory can fail only by running out.
        DecodingError::IoError(_) => Error::invalid("the PNG", "is cut off"),
        other => Error::invalid("the PNG", format!("is damaged: {other}")),
    }
}

fn encode(image: &Image) -> Result<Vec<u8>, png::EncodingError> {
    let color_type = if image.is_opaque() {
        ColorType::Rgb
    } else {
        ColorType::Rgba
    };
    let channels = color_type.samples();
    let mut samples = Vec::with_capacity(image.pixels().len() * channels);
    for pixel in image.pixels() {
        let [a, r, g, b] = pixel.to_be_bytes();
        let alpha = u32::from(a.max(1));
        let straight = |channel: u8| ((u32::from(channel) * 255 + alpha / 2) / alpha) as u8;
        samples.extend_from_slice(&[straight(r), straight(g), straight(b), a][..channels]);
    }

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
    encoder.set_color(color_type);
    encoder.set_depth(BitDepth::Eight);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&samples)?;
    writer.finish()?;
    Ok(bytes)
}
