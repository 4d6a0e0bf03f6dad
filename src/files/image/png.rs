//! PNG, which every build reads and writes.

use std::io::Cursor;

use png::{
    ColorType, Compression, Decoder, DecodingError, Encoder, EncodingError, Filter, Limits,
    Transformations,
};

use super::stored::{self, Stored};
use crate::error::{Error, Result};
use crate::graphics::{Color, Image};

/// It reads no further than the header.
pub(super) fn size(bytes: &[u8]) -> Result<(u32, u32)> {
    let mut decoder = decoder(bytes, 0);
    decoder
        .read_header_info()
        .map(|it| it.size())
        .map_err(explain)
}

pub(super) fn decode(bytes: &[u8], pixels: u64) -> Result<Stored> {
    let mut reader = decoder(bytes, pixels).read_info().map_err(explain)?;
    let exif = reader.info().exif_metadata.as_deref().map(Vec::from);
    let length = reader.output_buffer_size();
    let mut samples = vec![0; length.ok_or_else(|| explain(DecodingError::LimitsExceeded))?];
    let frame = reader.next_frame(&mut samples).map_err(explain)?;
    Ok(Stored {
        samples,
        channels: frame.color_type.samples(),
        exif,
    })
}

fn decoder(bytes: &[u8], pixels: u64) -> Decoder<Cursor<&[u8]>> {
    let limits = Limits {
        bytes: stored::memory_limit(bytes, pixels) as usize,
    };
    let mut decoder = Decoder::new_with_limits(Cursor::new(bytes), limits);
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder
}

fn explain(cause: DecodingError) -> Error {
    match cause {
        DecodingError::IoError(_) => stored::cut_off("the PNG"),
        _ => stored::damaged("the PNG", cause),
    }
}

pub(super) fn encode(image: &Image) -> Result<Vec<u8>, EncodingError> {
    let color_type = if image.is_opaque() {
        ColorType::Rgb
    } else {
        ColorType::Rgba
    };
    let channels = color_type.samples();
    let mut samples = Vec::with_capacity(image.pixels().len() * channels);
    for pixel in image.pixels() {
        let Color { r, g, b, a } = Color::from_premultiplied(*pixel);
        samples.extend_from_slice(&[r, g, b, a][..channels]);
    }

    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, image.width(), image.height());
    encoder.set_color(color_type);
    encoder.set_compression(Compression::Balanced);
    encoder.set_filter(Filter::Adaptive);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&samples)?;
    writer.finish()?;
    Ok(bytes)
}
