//! JPEG, GIF and BMP, each of which has a feature. Only this module names the `image` crate.

use std::io::Cursor;

use image::{ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::stored::{self, Stored};
use crate::error::{Error, Result};

pub(super) fn size(bytes: &[u8]) -> Result<(u32, u32)> {
    Ok(decoder(bytes, 0)?.dimensions())
}

pub(super) fn decode(bytes: &[u8], pixels: u64) -> Result<Stored> {
    let mut decoder = decoder(bytes, pixels)?;
    let exif = decoder.exif_metadata().unwrap_or_default();
    let channels = decoder.color_type().channel_count().into();
    let mut samples = vec![0; decoder.total_bytes() as usize];
    let read = decoder.read_image(&mut samples);
    read.map_err(|cause| explain(bytes, cause))?;
    Ok(Stored {
        samples,
        channels,
        exif,
    })
}

fn decoder(bytes: &[u8], pixels: u64) -> Result<impl ImageDecoder> {
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(stored::memory_limit(bytes, pixels));
    let format = image::guess_format(bytes).map_err(|cause| explain(bytes, cause))?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    reader.into_decoder().map_err(|cause| explain(bytes, cause))
}

fn explain(bytes: &[u8], cause: ImageError) -> Error {
    let what = match image::guess_format(bytes) {
        Ok(ImageFormat::Jpeg) => "the JPEG",
        _ => "the image",
    };
    match cause {
        ImageError::IoError(_) => stored::cut_off(what),
        _ => stored::damaged(what, cause),
    }
}
