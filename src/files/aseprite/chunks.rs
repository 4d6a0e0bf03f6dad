//! Reads a file's header, its frames and the chunks in them.

use std::time::Duration;

use glam::IVec2;

use super::Outcome;
use super::blend::BlendMode;
use super::bytes::Bytes;
use super::document::{Cel, Content, Depth, Document, Frame, Layer, Slice, Tag, TileBits, Tileset};
use crate::graphics::animation::Order;
use crate::graphics::{Color, Image};
use crate::math::Rect;

const MAX_LAYERS: usize = 4096;
const MAX_NESTING: usize = 32;
const MAX_TILESETS: usize = 256;
/// The most tags, and likewise the most slices.
const MAX_NAMES: usize = 16_384;

const HEADER_BYTES: usize = 128;
const FRAME_MAGIC: u16 = 0xf1fa;

const OLD_PALETTE: u16 = 0x0004;
const SIX_BIT_PALETTE: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const SLICE: u16 = 0x2022;
const TILESET: u16 = 0x2023;

impl<'a> Document<'a> {
    pub(in crate::files) fn read(file: &'a [u8]) -> Outcome<Self> {
        let mut bytes = Bytes(file);
        let mut header = Bytes(bytes.take(HEADER_BYTES)?);
        header.take(6)?;
        let (frame_count, size) = (header.u16()?, header.size()?);
        let (bits, flags, usual_milliseconds) = (header.u16()?, header.u32()?, header.u16()?);
        header.take(8)?;
        let transparent = header.u8()?;
        Image::check_size(size.x, size.y).map_err(|error| error.to_string())?;
        if frame_count == 0 {
            return Err("the file has no frames".to_owned());
        }
        let depth = match bits {
            32 => Depth::Rgba,
            16 => Depth::Gray,
            8 => Depth::Indexed { transparent },
            _ => return Err(format!("{bits} bits a pixel is no colour mode of Aseprite")),
        };
        let mut document = Self {
            size,
            depth,
            has_opacity: flags & 1 != 0,
            composes_groups: flags & 2 != 0,
            ..Self::default()
        };
        // The editor counts frames from 1.
        for number in 1..=frame_count {
            let frame = document.read_frame(&mut bytes, usual_milliseconds);
            let frame = frame.map_err(|problem| format!("frame {number}: {problem}"))?;
            document.frames.push(frame);
        }
        Ok(document)
    }

    fn read_frame(&mut self, file: &mut Bytes<'a>, usual_milliseconds: u16) -> Outcome<Frame<'a>> {
        let mut bytes = file.block()?;
        if bytes.u16()? != FRAME_MAGIC {
            return Err("its header is damaged".to_owned());
        }
        let (short_count, milliseconds) = (bytes.u16()?, bytes.u16()?);
        bytes.take(2)?;
        let count = bytes.u32()?.max(short_count.into());
        let milliseconds = if milliseconds == 0 {
            usual_milliseconds
        } else {
            milliseconds
        };
        let mut frame = Frame {
            duration: Duration::from_millis(milliseconds.into()),
            ..Frame::default()
        };
        let (mut palette, mut has_new_palette) = ([None; 256], false);
        for _ in 0..count {
            let mut chunk = bytes.block()?;
            match chunk.u16()? {
                LAYER => self.read_layer(chunk)?,
                CEL => frame.cels.extend(self.read_cel(chunk)?),
                TAGS => self.read_tags(chunk)?,
                SLICE => self.read_slice(chunk)?,
                TILESET => self.read_tileset(chunk)?,
                PALETTE => {
                    read_palette(chunk, &mut palette)?;
                    has_new_palette = true;
                }
                // A file with both has the old one for old programs, without its alpha.
                OLD_PALETTE if !has_new_palette => read_old_palette(chunk, 255, &mut palette)?,
                SIX_BIT_PALETTE if !has_new_palette => read_old_palette(chunk, 63, &mut palette)?,
                _ => {}
            }
        }
        frame.cels.sort_by_key(|cel| cel.layer);
        let entries = (0..=u8::MAX).zip(palette);
        frame.palette = Vec::from_iter(entries.filter_map(|(index, color)| Some((index, color?))));
        Ok(frame)
    }

    fn read_layer(&mut self, mut bytes: Bytes<'a>) -> Outcome<()> {
        const VISIBLE: u16 = 1;
        const BACKGROUND: u16 = 8;
        const REFERENCE: u16 = 64;
        const TILEMAP: u16 = 2;
        check_count("layers", self.layers.len(), MAX_LAYERS)?;
        let (flags, kind, level) = (bytes.u16()?, bytes.u16()?, usize::from(bytes.u16()?));
        bytes.take(4)?;
        let (blend_mode, opacity) = (bytes.u16()?, bytes.u8()?);
        bytes.take(3)?;
        let name = bytes.text()?;
        check_count("groups inside each other", level, MAX_NESTING)?;

        // A layer is in the groups of the one before it, or in that one, as deep as its level says.
        let before = self.layers.iter().enumerate().next_back();
        let path = before.map(|(index, layer)| layer.groups.iter().copied().chain([index]));
        let groups = Vec::from_iter(path.into_iter().flatten().take(level));
        let is_group_shown = (groups.last()).is_none_or(|group| self.layers[*group].is_shown);
        let unknown =
            || format!("the layer \"{name:.60}\" has the unknown blend mode {blend_mode}");
        self.layers.push(Layer {
            is_shown: flags & (VISIBLE | REFERENCE) == VISIBLE && is_group_shown,
            is_background: flags & BACKGROUND != 0,
            groups,
            blend_mode: BlendMode::from_number(blend_mode).ok_or_else(unknown)?,
            opacity: if self.has_opacity { opacity } else { u8::MAX },
            tileset: (kind == TILEMAP).then(|| bytes.u32()).transpose()?,
            name,
        });
        Ok(())
    }

    /// `None` for a cel that is linked to a frame in which its layer is empty.
    fn read_cel(&self, mut bytes: Bytes<'a>) -> Outcome<Option<Cel<'a>>> {
        let layer = usize::from(bytes.u16()?);
        let position = IVec2::new(bytes.i16()?.into(), bytes.i16()?.into());
        let (opacity, kind, z_index) = (bytes.u8()?, bytes.u16()?, bytes.i16()?);
        bytes.take(5)?;
        if layer >= self.layers.len() {
            return Err(format!("a cel is on layer {layer}, which the file lacks"));
        }
        let (size, content) = match kind {
            0 => (bytes.size()?, Content::Raw(bytes.0)),
            1 => {
                let linked = self.frames.get(usize::from(bytes.u16()?));
                let cels = &linked.ok_or("a cel is linked to a later frame")?.cels;
                let Ok(found) = cels.binary_search_by_key(&layer, |cel| cel.layer) else {
                    return Ok(None);
                };
                (cels[found].size, cels[found].content)
            }
            2 => (bytes.size()?, Content::Packed(bytes.0)),
            3 => (bytes.size()?, read_tiles(bytes)?),
            _ => return Err(format!("a cel is of the unknown kind {kind}")),
        };
        Ok(Some(Cel {
            layer,
            position,
            opacity,
            z_index,
            size,
            content,
        }))
    }

    fn read_tags(&mut self, mut bytes: Bytes<'a>) -> Outcome<()> {
        let count = bytes.u16()?;
        bytes.take(8)?;
        for _ in 0..count {
            check_count("tags", self.tags.len(), MAX_NAMES)?;
            let frames = bytes.u16()?.into()..=bytes.u16()?.into();
            let (direction, passes) = (bytes.u8()?, bytes.u16()?);
            bytes.take(10)?;
            self.tags.push(Tag {
                name: bytes.text()?,
                frames,
                order: Order::new(direction & 1 != 0, direction & 2 != 0, passes),
            });
        }
        Ok(())
    }

    /// A slice can move from frame to frame. Only its first place is kept.
    fn read_slice(&mut self, mut bytes: Bytes<'a>) -> Outcome<()> {
        check_count("slices", self.slices.len(), MAX_NAMES)?;
        let (keys, flags) = (bytes.u32()?, bytes.u32()?);
        bytes.take(4)?;
        let name = bytes.text()?;
        if keys == 0 {
            return Ok(());
        }
        let (frame, area) = (bytes.u32()? as usize, read_rect(&mut bytes)?);
        let center = (flags & 1 != 0)
            .then(|| read_rect(&mut bytes))
            .transpose()?;
        let pivot = (flags & 2 != 0).then(|| bytes.point()).transpose()?;
        self.slices.push(Slice {
            name,
            frame,
            area,
            center,
            pivot: pivot.map(|pivot| pivot.as_vec2()),
        });
        Ok(())
    }

    fn read_tileset(&mut self, mut bytes: Bytes<'a>) -> Outcome<()> {
        const LINKED: u32 = 1;
        const EMBEDDED: u32 = 2;
        check_count("tilesets", self.tilesets.len(), MAX_TILESETS)?;
        let (id, flags, count) = (bytes.u32()?, bytes.u32()?, bytes.u32()?);
        let tile_size = bytes.size()?;
        bytes.take(16)?;
        bytes.text()?;
        if flags & LINKED != 0 {
            bytes.take(8)?;
        }
        let length = (flags & EMBEDDED != 0).then(|| bytes.u32()).transpose()?;
        self.tilesets.push(Tileset {
            id,
            count,
            tile_size,
            packed: length.map(|it| bytes.take(it as usize)).transpose()?,
        });
        Ok(())
    }
}

fn check_count(what: &str, so_far: usize, limit: usize) -> Outcome<()> {
    if so_far >= limit {
        return Err(format!("there are more {what} than the limit of {limit}"));
    }
    Ok(())
}

fn read_rect(bytes: &mut Bytes<'_>) -> Outcome<Rect> {
    let (min, size) = (bytes.point()?.as_vec2(), bytes.point()?.as_vec2());
    Ok(Rect::new(min, min + size))
}

fn read_tiles(mut bytes: Bytes<'_>) -> Outcome<Content<'_>> {
    let bits = bytes.u16()?;
    if bits != 32 {
        return Err(format!("a tilemap has cells of {bits} bits, not of 32"));
    }
    let bits = TileBits {
        id: bytes.u32()?,
        flip_x: bytes.u32()?,
        flip_y: bytes.u32()?,
        flip_diagonal: bytes.u32()?,
    };
    bytes.take(10)?;
    Ok(Content::Tiles(bits, bytes.0))
}

/// No pixel can name an entry past the 256th.
fn read_palette(mut bytes: Bytes<'_>, palette: &mut [Option<Color>; 256]) -> Outcome<()> {
    bytes.take(4)?;
    let (first, last) = (bytes.u32()? as usize, bytes.u32()? as usize);
    bytes.take(8)?;
    for entry in palette.iter_mut().take(last.saturating_add(1)).skip(first) {
        let (has_name, [r, g, b, a]) = (bytes.u16()? & 1 != 0, bytes.array()?);
        *entry = Some(Color::rgba(r, g, b, a));
        if has_name {
            bytes.text()?;
        }
    }
    Ok(())
}

/// Its channels go up to `full`.
fn read_old_palette(
    mut bytes: Bytes<'_>,
    full: u8,
    palette: &mut [Option<Color>; 256],
) -> Outcome<()> {
    let widen = |level: u8| (u32::from(level.min(full)) * 255 / u32::from(full)) as u8;
    let mut entries = palette.iter_mut();
    for _ in 0..bytes.u16()? {
        // A count of 0 means 256.
        let (skip, count) = (bytes.u8()?, usize::from(bytes.u8()?.wrapping_sub(1)) + 1);
        for entry in entries.by_ref().skip(skip.into()).take(count) {
            let [r, g, b] = bytes.array()?.map(widen);
            *entry = Some(Color::rgb(r, g, b));
        }
    }
    Ok(())
}
