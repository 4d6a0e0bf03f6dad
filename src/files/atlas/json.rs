//! The JSON that Aseprite and TexturePacker write beside a packed picture.

use std::collections::BTreeSet;
use std::time::Duration;

use glam::{UVec2, Vec2Swizzles};
use rustc_hash::FxHashMap;

use super::contents::{self, Animation, Contents, MAX_FRAMES, Picture, USUAL_DURATION};
use crate::files::aseprite::{Slice, Tag};
use crate::files::json::{Entries, Fault, Field, Node, Outcome};
use crate::graphics::animation::Order;
use crate::graphics::nine_slice::Border;
use crate::graphics::{Cel, Image, Region};
use crate::math::{Rect, Vec2, vec2};

/// The most pixels in the pictures of an atlas and the upright copies of its turned frames.
const MAX_PIXELS: u64 = 1 << 27;
const MAX_PAGES: usize = 64;

/// Whether it runs backwards, and whether it comes back.
const DIRECTIONS: &[(&str, (bool, bool))] = &[
    ("forward", (false, false)),
    ("reverse", (true, false)),
    ("pingpong", (false, true)),
    ("pingpong_reverse", (true, true)),
];

/// Gives the picture that the file names, or the one that goes with a file that names none.
pub(super) type OpenImage<'a> = &'a mut dyn FnMut(Option<&str>) -> crate::Result<Image>;

struct Reader<'r> {
    open: OpenImage<'r>,
    frames: Vec<Picture>,
    pixels: u64,
}

pub(super) fn read<'a>(node: Node<'a>, open: OpenImage<'_>) -> Outcome<'a, Contents> {
    let root = node.named("an atlas").entries()?;
    let meta = root.read("meta", Field::entries)?;
    let of_meta = |name| meta.as_ref().map_or(Ok(None), |meta| meta.get(name));
    let mut reader = Reader {
        open,
        frames: Vec::new(),
        pixels: 0,
    };
    match (root.get("frames")?, root.get("textures")?) {
        (Some(frames), _) => reader.page(frames, of_meta("image")?, of_meta("size")?)?,
        (None, Some(pages)) => {
            for page in pages.list(MAX_PAGES)? {
                let page = page.named("a texture").entries()?;
                reader.page(
                    page.require("frames")?,
                    page.get("image")?,
                    page.get("size")?,
                )?;
            }
        }
        (None, None) => return Err(root.fault(super::foreign::of_json(node))),
    }
    if reader.frames.is_empty() {
        return Err(root.fault("the atlas has no frames"));
    }

    let app = of_meta("app")?.map(Field::text).transpose()?;
    let is_pixel_art =
        app.is_some_and(|app| app.contains("aseprite") || app.contains("libresprite"));
    let mut contents = Contents::of_frames(reader.frames, is_pixel_art);
    let items = |name| of_meta(name)?.map_or(Ok(Vec::new()), |it| it.list(MAX_FRAMES));
    for node in items("frameTags")? {
        (contents.add_tag(tag(node)?)).map_err(|problem| node.fault(problem))?;
    }
    if let Some(animations) = root.get("animations")? {
        add_listed_animations(animations, &mut contents)?;
    }
    contents.add_numbered_frames();
    for node in items("slices")? {
        (contents.add_slice(slice(node)?)).map_err(|problem| node.fault(problem))?;
    }
    Ok(contents)
}

impl Reader<'_> {
    /// One packed picture, and its frames.
    fn page<'a>(
        &mut self,
        frames: Field<'a>,
        name: Option<Field<'a>>,
        size: Option<Field<'a>>,
    ) -> Outcome<'a, ()> {
        let entries = members(frames, MAX_FRAMES - self.frames.len())?;
        let (place, written) = (name.unwrap_or(frames), name.map(Field::text).transpose()?);
        let image = (self.open)(written.as_deref()).map_err(|error| place.fault(error))?;
        self.count(image.whole(), place.node)?;
        if let Some(size) = size {
            let (stated, real) = (size_of(size)?, image.whole().size());
            if stated != real {
                return Err(size.fault(format!(
                    "the atlas is for a picture of {}x{}, but that is {}x{}; export both again",
                    stated.x, stated.y, real.x, real.y
                )));
            }
        }
        let first = self.frames.len();
        for (key, node) in &entries {
            let picture = self.frame(*key, *node, &image)?;
            self.frames.push(picture);
        }
        if entries.iter().all(|(key, _)| key.is_some()) {
            restore_order(&mut self.frames[first..]);
        }
        Ok(())
    }

    fn frame<'a>(
        &mut self,
        key: Option<Node<'a>>,
        node: Node<'a>,
        image: &Image,
    ) -> Outcome<'a, Picture> {
        let entry = node.named("a frame").entries()?;
        let name = key
            .map(|key| key.named("a name"))
            .or(entry.get("filename")?)
            .or(entry.get("name")?);
        let name = name
            .map(Field::text)
            .transpose()?
            .unwrap_or_default()
            .into_owned();
        let within = |fault: Fault<'a>| fault.within(format_args!("the frame \"{name:.60}\""));
        let cel = self.cel(&entry, image).map_err(within)?;
        let border = border(&entry, cel.frame).map_err(within)?;
        Ok(Picture { name, cel, border })
    }

    fn cel<'a>(&mut self, entry: &Entries<'a>, image: &Image) -> Outcome<'a, Cel> {
        if let Some(triangles) = entry.get("triangles")? {
            return Err(triangles.fault("it is packed as a polygon; pack the atlas as rectangles"));
        }
        let duration = entry
            .read("duration", milliseconds)?
            .unwrap_or(USUAL_DURATION);
        let field = entry.require("frame")?;
        let mut packed = rect(field)?;
        let stated = entry.read("spriteSourceSize", rect)?;
        let kept = stated.unwrap_or(Rect::new(Vec2::ZERO, packed.size()));
        let frame = entry.read("sourceSize", size_of)?.unwrap_or(kept.max);
        let frame = frame.max(Vec2::ONE);
        let is_rotated = entry.read("rotated", Field::flag)?.unwrap_or(false);
        // Some packers give a rotated frame's size as it lies.
        if is_rotated && packed.size() == kept.size().yx() && stated.is_some() {
            packed.max = packed.min + kept.size();
        }
        // Aseprite counts its inner padding as a part of the frame.
        let padding = (packed.size() - kept.size()) / 2.0;
        if padding.x == padding.y && padding.x > 0.0 && padding.x.fract() == 0.0 {
            packed = Rect::new(packed.min + padding, packed.max - padding);
        }

        let mut cel = Cel::blank(frame, duration);
        if packed.size().min_element() > 0.0 {
            let (image, region) = self.cut(image, packed, is_rotated, field.node)?;
            let trimmed = Cel {
                frame,
                offset: kept.min,
                ..Cel::new(image, region, duration)
            };
            // What a packer has added around the frame is no part of it.
            cel = trimmed.cropped(Rect::new(Vec2::ZERO, frame));
        }
        if let Some(pivot) = entry.get("pivot")?.or(entry.get("anchor")?) {
            cel.pivot = point(pivot)?;
        }
        Ok(cel)
    }

    /// A rotated frame lies turned clockwise by a quarter, though `packed` has its upright size.
    fn cut<'a>(
        &mut self,
        image: &Image,
        packed: Rect,
        is_rotated: bool,
        at: Node<'a>,
    ) -> Outcome<'a, (Image, Region)> {
        if packed.min.min_element() < 0.0 {
            return Err(at.fault("it begins outside the picture"));
        }
        let (corner, size) = (packed.min.as_uvec2(), packed.size().as_uvec2());
        let lying = if is_rotated {
            UVec2::new(size.y, size.x)
        } else {
            size
        };
        let region = image.region(corner.x, corner.y, lying.x, lying.y);
        let region = region.map_err(|error| at.fault(error))?;
        if !is_rotated {
            return Ok((image.clone(), region));
        }
        self.count(region, at)?;
        let pixel = |x: u32, y: u32| {
            let (column, row) = (corner.x + size.y - 1 - y, corner.y + x);
            image.pixels()[(row * image.width() + column) as usize]
        };
        let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| pixel(x, y)));
        let upright = Image::from_premultiplied(size.x, size.y, pixels.collect());
        Ok((upright.clone(), upright.whole()))
    }

    fn count<'a>(&mut self, region: Region, at: Node<'a>) -> Outcome<'a, ()> {
        self.pixels += u64::from(region.width) * u64::from(region.height);
        if self.pixels > MAX_PIXELS {
            let limit = MAX_PIXELS.ilog2();
            return Err(at.fault(format!(
                "the atlas has more pixels than the limit of 2^{limit}"
            )));
        }
        Ok(())
    }
}

/// The values of a list, or those of an object with their keys.
fn members(field: Field<'_>, limit: usize) -> Outcome<'_, Vec<(Option<Node<'_>>, Node<'_>)>> {
    if !field.node.is_object() {
        return Ok(Vec::from_iter(
            field.list(limit)?.into_iter().map(|node| (None, node)),
        ));
    }
    let mut entries = Vec::new();
    field.node.each_entry(|key, value| {
        if entries.len() == limit {
            let name = field.name;
            return Err(key.fault(format!("there are more {name} than the limit of {limit}")));
        }
        entries.push((Some(key), value));
        Ok(())
    })?;
    Ok(entries)
}

/// A tool that sorts keys puts `hero 10` before `hero 2`, and tags go by the frames' order.
fn restore_order(frames: &mut [Picture]) {
    let names = frames.iter().map(|it| contents::numbered(&it.name));
    let Some(names) = names.collect::<Option<BTreeSet<_>>>() else {
        return;
    };
    let [first, last] = [names.first(), names.last()].map(|it| it.map(|(name, _)| name));
    if first == last && names.len() == frames.len() {
        frames.sort_by_cached_key(|it| contents::numbered(&it.name).map(|(_, number)| number));
    }
}

/// PixiJS's form, in which each animation lists its frames by name.
fn add_listed_animations<'a>(animations: Field<'a>, contents: &mut Contents) -> Outcome<'a, ()> {
    let names = contents.pictures.iter().map(|picture| picture.name.clone());
    let indices = FxHashMap::from_iter(names.zip(0..));
    for (key, list) in members(animations, MAX_FRAMES)? {
        let key = key.ok_or_else(|| animations.must_be("an object in { }"))?;
        let index = |frame: Node<'a>| {
            let index = indices.get(&*frame.named("a frame").text()?).copied();
            index.ok_or_else(|| frame.fault(format!("there is no frame {}", frame.excerpt())))
        };
        let frames = list.named("frames").list(MAX_FRAMES)?;
        if frames.is_empty() {
            return Err(list.fault(format!("the animation {} has no frames", key.excerpt())));
        }
        let animation = Animation {
            name: key.named("a name").text()?.into_owned(),
            frames: frames.into_iter().map(index).collect::<Outcome<'a, _>>()?,
            order: Order::default(),
        };
        (contents.add_animation(animation)).map_err(|problem| key.fault(problem))?;
    }
    Ok(())
}

fn tag(node: Node<'_>) -> Outcome<'_, Tag> {
    let tag = node.named("a tag").entries()?;
    let index = |name| tag.require(name)?.whole::<usize>("the number of a frame");
    let direction = tag.read("direction", |it| it.choice(DIRECTIONS))?;
    let (is_reversed, is_ping_pong) = direction.unwrap_or((false, false));
    let passes = tag.read("repeat", passes)?.unwrap_or(0);
    Ok(Tag {
        name: tag.require("name")?.text()?.into_owned(),
        frames: index("from")?..=index("to")?,
        order: Order::new(is_reversed, is_ping_pong, passes),
    })
}

/// Aseprite writes this one number in quotes.
fn passes(field: Field<'_>) -> Outcome<'_, u16> {
    let quoted = field.node.text().and_then(|text| text.parse().ok());
    quoted.map_or_else(|| field.whole("a whole number up to 65535"), Ok)
}

/// A slice can move from frame to frame. Only its first place is kept.
fn slice(node: Node<'_>) -> Outcome<'_, Slice> {
    let slice = node.named("a slice").entries()?;
    let keys = slice.require("keys")?;
    let first = keys.list(MAX_FRAMES)?.first().copied();
    let first = first.ok_or_else(|| keys.must_be("a list of at least one key"))?;
    let key = first.named("a key").entries()?;
    let frame = key.read("frame", |it| it.whole("the number of a frame"))?;
    Ok(Slice {
        name: slice.require("name")?.text()?.into_owned(),
        frame: frame.unwrap_or(0),
        area: rect(key.require("bounds")?)?,
        center: key.read("center", rect)?,
        pivot: key.read("pivot", point)?,
    })
}

/// Phaser's form gives the middle of a nine-slice, and PixiJS's its edges.
fn border<'a>(entry: &Entries<'a>, frame: Vec2) -> Outcome<'a, Option<Border>> {
    if let Some(center) = entry.get("scale9Borders")? {
        return Ok(Some(Border::around(rect(center)?, frame)));
    }
    let edges = entry.read("borders", |it| {
        pixels(it, ["left", "top", "right", "bottom"])
    })?;
    Ok(edges.map(|[left, top, right, bottom]| Border {
        top_left: vec2(left, top).max(Vec2::ZERO),
        bottom_right: vec2(right, bottom).max(Vec2::ZERO),
    }))
}

fn milliseconds(field: Field<'_>) -> Outcome<'_, Duration> {
    let milliseconds = field.number()?;
    if !(0.0..=1e9).contains(&milliseconds) {
        return Err(field.must_be("a number of milliseconds, from 0 to 1e9"));
    }
    Ok(Duration::from_nanos(
        (f64::from(milliseconds) * 1e6).round() as u64,
    ))
}

fn rect(field: Field<'_>) -> Outcome<'_, Rect> {
    let [x, y, width, height] = pixels(field, ["x", "y", "w", "h"])?;
    if width.min(height) < 0.0 {
        return Err(field.fault(format!("{} has a negative size", field.name)));
    }
    Ok(Rect::new(vec2(x, y), vec2(x + width, y + height)))
}

fn size_of(field: Field<'_>) -> Outcome<'_, Vec2> {
    pixels(field, ["w", "h"]).map(Vec2::from)
}

fn point(field: Field<'_>) -> Outcome<'_, Vec2> {
    let point = field.entries()?;
    let [x, y] = ["x", "y"].map(|key| point.require(key)?.number());
    Ok(vec2(x?, y?))
}

/// An object of whole numbers of pixels.
fn pixels<'a, const N: usize>(field: Field<'a>, keys: [&'static str; N]) -> Outcome<'a, [f32; N]> {
    let (object, mut values) = (field.entries()?, [0.0; N]);
    for (key, value) in keys.into_iter().zip(&mut values) {
        *value = object
            .require(key)?
            .whole::<i16>("a whole number of pixels, up to 32767")?
            .into();
    }
    Ok(values)
}
