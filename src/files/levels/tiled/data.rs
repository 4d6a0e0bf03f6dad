//! Decodes a tile layer's `<data>`, a row at a time, so that no more is unpacked than it declares.

use std::borrow::Cow;
use std::io::{self, BufReader, Read};
use std::ops::RangeInclusive;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use glam::{IVec2, ivec2};

use super::element::Element;
use crate::error::Result;
use crate::files::levels::cells::TileGrid;
use crate::files::levels::limits::{Budget, MAX_SIDE};

pub(super) const CELLS: RangeInclusive<i64> = 0..=MAX_SIDE;

/// The cells that a run of tile data fills.
#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    pub corner: IVec2,
    pub size: IVec2,
}

impl Area {
    fn count(self) -> u64 {
        self.size.x as u64 * self.size.y as u64
    }
}

#[derive(Clone, Copy)]
enum Compression {
    None,
    Gzip,
    Zlib,
    Zstd,
}

/// Without chunks, `data` fills `whole`, if the layer has such an area.
pub(super) fn read(
    data: &Element<'_>,
    whole: Option<Area>,
    grid: &mut TileGrid,
    budget: &mut Budget,
) -> Result<()> {
    let compressions = [
        ("", Compression::None),
        ("gzip", Compression::Gzip),
        ("zlib", Compression::Zlib),
        ("zstd", Compression::Zstd),
    ];
    let compression = data.choice("compression", &compressions)?;
    let packing = data.choice("encoding", &[("csv", None), ("base64", Some(compression))])?;
    let mut decode = |element: &Element<'_>, area: Area| {
        let decoded = decode(&element.text, packing, area, grid, budget);
        decoded.map_err(|problem| element.fail(problem))
    };
    if data.children.is_empty() {
        return match whole {
            Some(whole) => decode(data, whole),
            None if data.text.trim().is_empty() => Ok(()),
            None => Err(data.fail("an infinite map's tiles must be in a <chunk>")),
        };
    }
    for chunk in &data.children {
        let place = |name| chunk.required(name, -1_000_000..=1_000_000);
        let side = |name| chunk.required(name, CELLS);
        let area = Area {
            corner: ivec2(place("x")?, place("y")?),
            size: ivec2(side("width")?, side("height")?),
        };
        decode(chunk, area)?;
    }
    Ok(())
}

/// With no `packing`, the text is CSV.
fn decode(
    text: &str,
    packing: Option<Compression>,
    area: Area,
    grid: &mut TileGrid,
    budget: &mut Budget,
) -> Result<(), String> {
    budget.cells.add(area.count())?;
    if area.count() == 0 {
        return Ok(());
    }
    let Some(compression) = packing else {
        let separates = |letter: char| letter == ',' || letter.is_ascii_whitespace();
        let words = text.split(separates).filter(|word| !word.is_empty());
        let numbers = words.map(|word| {
            let wrong = |_| format!("\"{word:.40}\" in the tile data is not a tile's number");
            word.parse().map_err(wrong)
        });
        return fill(area, numbers, grid, budget);
    };
    let packed = base64(text)?;
    let damaged = |cause: String| format!("the tile data is damaged: {cause:.200}");
    let unpacked: Box<dyn Read> = match compression {
        Compression::None => Box::new(&packed[..]),
        Compression::Gzip => Box::new(flate2::bufread::GzDecoder::new(&packed[..])),
        Compression::Zlib => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
        Compression::Zstd => {
            // The decoder holds a whole window back, whatever the layer declares.
            let window = (area.count() * 8).clamp(8 << 20, 64 << 20);
            let decoder = ruzstd::decoding::StreamingDecoder::new_with_max_window_size;
            Box::new(decoder(&packed[..], window).map_err(|cause| damaged(cause.to_string()))?)
        }
    };
    let mut unpacked = BufReader::new(unpacked);
    let numbers = std::iter::from_fn(|| {
        let mut bytes = [0; 4];
        match unpacked.read_exact(&mut bytes) {
            Ok(()) => Some(Ok(u32::from_le_bytes(bytes))),
            Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => None,
            Err(cause) => Some(Err(damaged(cause.to_string()))),
        }
    });
    fill(area, numbers, grid, budget)
}

fn fill(
    area: Area,
    mut numbers: impl Iterator<Item = Result<u32, String>>,
    grid: &mut TileGrid,
    budget: &mut Budget,
) -> Result<(), String> {
    let [width, height] = area.size.to_array();
    let miscount = |found: String| {
        format!("the tile data holds {found} tiles, but must hold {width} by {height}")
    };
    let mut row = vec![0; width as usize];
    for y in 0..height {
        for (x, cell) in row.iter_mut().enumerate() {
            let found = || (y as usize * width as usize + x).to_string();
            *cell = numbers.next().ok_or_else(|| miscount(found()))??;
        }
        grid.put_row(area.corner + ivec2(0, y), &row, budget)?;
    }
    match numbers.next().transpose()? {
        Some(_) => Err(miscount(format!("more than {}", area.count()))),
        None => Ok(()),
    }
}

pub(super) fn base64(text: &str) -> Result<Vec<u8>, String> {
    const CONFIG: GeneralPurposeConfig =
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    const ENGINE: GeneralPurpose = GeneralPurpose::new(&base64::alphabet::STANDARD, CONFIG);
    let mut letters = Cow::Borrowed(text.trim().as_bytes());
    if letters.iter().any(u8::is_ascii_whitespace) {
        letters.to_mut().retain(|byte| !byte.is_ascii_whitespace());
    }
    let decoded = ENGINE.decode(letters);
    decoded.map_err(|cause| format!("the data is not valid base64: {cause}"))
}
