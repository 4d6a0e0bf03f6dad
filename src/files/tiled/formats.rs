//! Decodes the image formats that maps use: PNG, JPEG, GIF and BMP, told apart by their content.

use std::fmt::Debug;

use zune_bmp::BmpDecoder;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::error::{Error, Result};
use crate::files::png;
use crate::graphics::{Color, Image};

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Png,
    Jpeg,
    Gif,
    Bmp,
}

/// The width and height, within the limits, without decoding any pixel.
pub(super) fn size(bytes: &[u8]) -> Result<(u32, u32)> {
    let size = match format(bytes)? {
        Format::Png => return png::size(bytes),
        Format::Jpeg => jpeg(bytes)?.output_dimensions(),
        Format::Bmp => bmp(bytes)?.dimensions(),
        Format::Gif => {
            let decoder = gif(bytes)?;
            Some((decoder.width().into(), decoder.height().into()))
        }
    };
    let (width, height) = size.unwrap_or_default();
    let [width, height] = [width, height].map(|side| u32::try_from(side).unwrap_or(u32::MAX));
    Image::check_size(width, height)?;
    Ok((width, height))
}

/// Pixels whose red, green and blue are those of `key` become transparent.
pub(super) fn decode(bytes: &[u8], key: Option<Color>) -> Result<Image> {
    let (width, height) = size(bytes)?;
    let samples = match format(bytes)? {
        Format::Png => return png::decode(bytes, key),
        Format::Jpeg => jpeg(bytes)?.decode().map_err(damaged)?,
        Format::Bmp => bmp(bytes)?.decode().map_err(damaged)?,
        Format::Gif => first_gif_frame(bytes)?,
    };
    let channels = samples.len() / (width as usize * height as usize);
    if !(1..=4).contains(&channels) {
        return Err(damaged("its pixels do not match its size"));
    }
    Image::from_fn(width, height, |x, y| {
        let start = (y as usize * width as usize + x as usize) * channels;
        let color = match samples[start..start + channels] {
            [r, g, b, a] => Color::rgba(r, g, b, a),
            [r, g, b] => Color::rgb(r, g, b),
            _ => Color::rgb(samples[start], samples[start], samples[start]),
        };
        match key {
            Some(key) if key.with_alpha(color.a) == color => Color::TRANSPARENT,
            _ => color,
        }
    })
}

fn format(bytes: &[u8]) -> Result<Format> {
    let kind = match bytes {
        [0x89, b'P', b'N', b'G', ..] => return Ok(Format::Png),
        [0xff, 0xd8, ..] => return Ok(Format::Jpeg),
        [b'G', b'I', b'F', ..] => return Ok(Format::Gif),
        [b'B', b'M', ..] => return Ok(Format::Bmp),
        [] => "empty",
        [b'R', b'I', b'F', b'F', ..] => "WebP",
        [b'I', b'I', 42, 0, ..] | [b'M', b'M', 0, 42, ..] => "TIFF",
        [_, _, _, _, 0xe0, 0xa5, ..] => "an Aseprite file",
        [b'<', ..] => "SVG or other XML",
        _ => "of an unknown format",
    };
    let problem = format!("is {kind}; save it as PNG, JPEG, GIF or BMP");
    Err(Error::invalid("the image", problem))
}

/// The size is left to [`Image::check_size`], which words a refusal better.
fn options() -> DecoderOptions {
    let any = u16::MAX.into();
    let options = DecoderOptions::default();
    options.set_max_width(any).set_max_height(any)
}

fn jpeg(bytes: &[u8]) -> Result<JpegDecoder<ZCursor<&[u8]>>> {
    let options = options().jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    Ok(decoder)
}

fn bmp(bytes: &[u8]) -> Result<BmpDecoder<ZCursor<&[u8]>>> {
    let mut decoder = BmpDecoder::new_with_options(ZCursor::new(bytes), options());
    decoder.decode_headers().map_err(damaged)?;
    Ok(decoder)
}

fn gif(bytes: &[u8]) -> Result<gif::Decoder<&[u8]>> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    options.check_frame_consistency(true);
    options.read_info(bytes).map_err(damaged)
}

/// A frame may cover only a part of the picture.
fn first_gif_frame(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut decoder = gif(bytes)?;
    let stride = usize::from(decoder.width()) * 4;
    let mut samples = vec![0; stride * usize::from(decoder.height())];
    let frame = decoder.read_next_frame().map_err(damaged)?;
    let frame = frame.ok_or_else(|| damaged("it has no frame"))?;
    let rows = frame.buffer.chunks(usize::from(frame.width.max(1)) * 4);
    for (row, target) in rows.zip(samples.chunks_mut(stride).skip(frame.top.into())) {
        target[usize::from(frame.left) * 4..][..row.len()].copy_from_slice(row);
    }
    Ok(samples)
}

fn damaged(cause: impl Debug) -> Error {
    let cause = format!("{cause:?}");
    Error::invalid("the image", format!("is damaged: {:.200}", cause.trim()))
}
