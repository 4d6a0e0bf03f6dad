//! Decodes a tile layer's `<data>`, a row at a time, so that no more is unpacked than it declares.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::io::{self, BufReader, Read};
use std::sync::Arc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use glam::{IVec2, ivec2};

use super::schema::Kind;
use super::xml::{Attributes, Tag, Xml};
use crate::error::Result;
use crate::files::tiled::limits::Budget;
use crate::graphics::grid::Block;

/// The cells that a run of tile data fills.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Area {
    pub corner: IVec2,
    pub size: IVec2,
}

impl Area {
    pub(super) fn of(attributes: &Attributes) -> Self {
        let number = |name| attributes.number(name).unwrap_or(0);
        Self {
            corner: ivec2(number("x"), number("y")),
            size: ivec2(number("width"), number("height")),
        }
    }

    fn count(self) -> u64 {
        self.size.x as u64 * self.size.y as u64
    }
}

/// The gids of one layer, with their flip bits. Only blocks that hold a tile are kept.
#[derive(Debug, Default)]
pub(crate) struct Cells(BTreeMap<(i32, i32), Block>);

impl Cells {
    /// Row by row, from the top left.
    pub(crate) fn into_blocks(self) -> Vec<Block> {
        self.0.into_values().collect()
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.0.values()
    }

    /// Reads up to the end of `data`. Without chunks it fills `whole`, if the layer has such an area.
    pub(super) fn read(
        &mut self,
        xml: &mut Xml<'_>,
        data: &Tag<'_>,
        whole: Option<Area>,
        budget: &mut Budget,
    ) -> Result<()> {
        let format = xml.attributes(data)?;
        let (text, mut next) = content(xml)?;
        let is_chunked = next.is_some() || (whole.is_none() && text.trim().is_empty());
        if !is_chunked {
            let Some(whole) = whole else {
                return Err(xml.fail(data.at, "an infinite map's tiles must be in a <chunk>"));
            };
            let filled = self.decode(&text, &format, whole, budget);
            return filled.map_err(|problem| xml.fail(data.at, problem));
        }
        while let Some(chunk) = next {
            let area = Area::of(&xml.attributes(&chunk)?);
            let (text, inner) = content(xml)?;
            let fail = |problem: String| xml.fail(chunk.at, problem);
            if inner.is_some() {
                return Err(fail("a <chunk> cannot hold another".to_owned()));
            }
            budget.elements.add(1).map_err(fail)?;
            self.decode(&text, &format, area, budget).map_err(fail)?;
            next = content(xml)?.1;
        }
        Ok(())
    }

    fn decode(
        &mut self,
        text: &str,
        format: &Attributes,
        area: Area,
        budget: &mut Budget,
    ) -> Result<(), String> {
        budget.cells.add(area.count())?;
        if area.count() == 0 {
            return Ok(());
        }
        if format.get("encoding") != Some("base64") {
            let separates = |letter: char| letter == ',' || letter.is_ascii_whitespace();
            let words = text.split(separates).filter(|word| !word.is_empty());
            let numbers = words.map(|word| {
                let wrong = |_| format!("\"{word:.40}\" in the tile data is not a tile's number");
                word.parse().map_err(wrong)
            });
            return self.fill(area, numbers, budget);
        }
        let packed = base64(text)?;
        let damaged = |cause: String| format!("the tile data is damaged: {cause:.200}");
        let unpacked: Box<dyn Read> = match format.get("compression") {
            None => Box::new(&packed[..]),
            Some("gzip") => Box::new(flate2::bufread::GzDecoder::new(&packed[..])),
            Some("zlib") => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
            Some(_) => {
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
        self.fill(area, numbers, budget)
    }

    fn fill(
        &mut self,
        area: Area,
        mut numbers: impl Iterator<Item = Result<u32, String>>,
        budget: &mut Budget,
    ) -> Result<(), String> {
        let IVec2 {
            x: width,
            y: height,
        } = area.size;
        let miscount = |found: String| {
            format!("the tile data holds {found} tiles, but must hold {width} by {height}")
        };
        let mut row = vec![0; width as usize];
        for y in 0..height {
            for (x, cell) in row.iter_mut().enumerate() {
                let found = || (y as usize * width as usize + x).to_string();
                *cell = numbers.next().ok_or_else(|| miscount(found()))??;
            }
            self.put_row(area.corner + ivec2(0, y), &row, budget)?;
        }
        match numbers.next().transpose()? {
            Some(_) => Err(miscount(format!("more than {}", area.count()))),
            None => Ok(()),
        }
    }

    fn put_row(
        &mut self,
        mut at: IVec2,
        mut row: &[u32],
        budget: &mut Budget,
    ) -> Result<(), String> {
        while !row.is_empty() {
            let inside = at.rem_euclid(IVec2::splat(Block::SIDE));
            let (run, rest) = row.split_at(row.len().min((Block::SIDE - inside.x) as usize));
            if run.iter().any(|cell| *cell != 0) {
                let corner = at - inside;
                let known = self.0.len();
                let block = self.0.entry((corner.y, corner.x));
                let block = block.or_insert_with(|| Block::empty(corner));
                Arc::make_mut(&mut block.rows)[inside.y as usize][inside.x as usize..][..run.len()]
                    .copy_from_slice(run);
                budget.blocks.add((self.0.len() - known) as u64)?;
            }
            at.x += run.len() as i32;
            row = rest;
        }
        Ok(())
    }
}

/// The text up to the end of the open element or to a `<chunk>`, with `<tile>`s spelled as CSV.
fn content<'a>(xml: &mut Xml<'a>) -> Result<(Cow<'a, str>, Option<Tag<'a>>)> {
    const GID: (&str, Kind) = ("gid", Kind::Whole(0, u32::MAX as i64));
    let mut text = Cow::Borrowed("");
    while let Some(child) = xml.child_after(&mut text)? {
        match child.name() {
            "chunk" => return Ok((text, Some(child))),
            "tile" => {
                let attributes = xml.attributes_among(&child, &[GID])?;
                let _ = write!(text.to_mut(), "{},", attributes.get("gid").unwrap_or("0"));
            }
            _ => {}
        }
        xml.skip()?;
    }
    Ok((text, None))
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
