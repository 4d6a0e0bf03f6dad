//! One element of a Tiled file, with attributes that are checked as they are read.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::files::levels::limits::{Budget, MAX_NESTING, MAX_PIXEL};
use crate::files::text::place_after;
use crate::graphics::Color;
use crate::math::{Vec2, vec2};

/// The attributes that are read. No other is kept, so the rest of a file costs no memory.
#[rustfmt::skip]
const ATTRIBUTES: &[&str] = &[
    "id", "gid", "name", "type", "class", "value", "x", "y", "width", "height", "rotation",
    "opacity", "visible", "template", "points", "source", "trans", "tileid", "duration",
    "orientation", "tiledversion", "renderorder", "infinite", "backgroundcolor", "parallaxoriginx",
    "parallaxoriginy", "firstgid", "tilewidth", "tileheight", "spacing", "margin",
    "objectalignment", "tilerendersize", "fillmode", "tintcolor", "mode", "offsetx", "offsety",
    "parallaxx", "parallaxy", "draworder", "repeatx", "repeaty", "encoding", "compression",
    "pixelsize", "wrap", "color", "halign", "valign",
];

pub(super) const ID: RangeInclusive<i64> = 0..=u32::MAX as i64;
pub(super) const PIXELS: RangeInclusive<f32> = -MAX_PIXEL..=MAX_PIXEL;
pub(super) const SHARE: RangeInclusive<f32> = 0.0..=1.0;

pub(super) fn known_attribute(name: &[u8]) -> Option<&'static str> {
    let mut known = ATTRIBUTES.iter().copied();
    known.find(|known| known.as_bytes() == name)
}

/// The text of one file.
pub(super) struct Document<'a> {
    pub path: PathBuf,
    pub text: &'a str,
}

impl Document<'_> {
    /// An error at the offset `at`.
    pub(super) fn fail(&self, at: usize, problem: impl Display) -> Error {
        let before = &self.text[..self.text.floor_char_boundary(at)];
        Error::file(&self.path, format!("{}: {problem}", place_after(before)))
    }
}

pub(super) fn check_depth(depth: usize) -> Result<(), String> {
    if depth > MAX_NESTING {
        return Err(format!(
            "elements are nested past the limit of {MAX_NESTING} levels"
        ));
    }
    Ok(())
}

/// An element and its attributes go by the names of the TMX format, even if the file is JSON.
pub(super) struct Element<'a> {
    pub name: &'static str,
    pub attributes: Vec<(&'static str, Cow<'a, str>)>,
    pub text: Cow<'a, str>,
    pub children: Vec<Self>,
    document: &'a Document<'a>,
    /// Its offset in the document.
    at: usize,
}

impl<'a> Element<'a> {
    pub(super) fn new(name: &'static str, document: &'a Document<'a>, at: usize) -> Self {
        Self {
            name,
            attributes: Vec::new(),
            text: Cow::Borrowed(""),
            children: Vec::new(),
            document,
            at,
        }
    }

    /// Counts it against the map's limits, without its children. Tile data has limits of its own.
    pub(super) fn charge(&self, budget: &mut Budget) -> Result<(), String> {
        let values = self.attributes.iter().map(|(_, value)| value.len());
        let is_data = matches!(self.name, "data" | "chunk");
        budget.charge(
            1,
            values.sum::<usize>() + if is_data { 0 } else { self.text.len() },
        )
    }

    pub(super) fn fail(&self, problem: impl Display) -> Error {
        self.document.fail(self.at, problem)
    }

    pub(super) fn all(&self, name: &'static str) -> impl DoubleEndedIterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The last child of this name.
    pub(super) fn child(&self, name: &'static str) -> Option<&Self> {
        self.all(name).next_back()
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        debug_assert!(ATTRIBUTES.contains(&name), "{name} is never kept");
        let found = self.attributes.iter().find(|(key, _)| *key == name);
        found.map(|(_, value)| &**value)
    }

    /// An empty attribute counts as absent.
    pub(super) fn filled(&self, name: &str) -> Option<&str> {
        self.get(name).filter(|value| !value.is_empty())
    }

    /// Tiled 1.9 wrote `class` where the versions before and after it write `type`.
    pub(super) fn class(&self) -> Option<&str> {
        self.get("class").or(self.get("type"))
    }

    pub(super) fn missing(&self, name: &str) -> Error {
        self.fail(format!("<{}> has no {name}", self.name))
    }

    /// An attribute as `parse` reads it. If that fails, `wanted` says what it must be.
    pub(super) fn parse<T>(
        &self,
        name: &str,
        parse: impl FnOnce(&str) -> Option<T>,
        wanted: impl FnOnce() -> String,
    ) -> Result<Option<T>> {
        let Some(value) = self.get(name) else {
            return Ok(None);
        };
        parse(value.trim()).map(Some).ok_or_else(|| {
            let (element, wanted) = (self.name, wanted());
            self.fail(format!(
                "the {name} of <{element}> must be {wanted}, but is \"{value:.40}\""
            ))
        })
    }

    pub(super) fn whole<T: TryFrom<i64>>(
        &self,
        name: &str,
        range: RangeInclusive<i64>,
    ) -> Result<Option<T>> {
        let parse = |word: &str| {
            let number = word.parse().ok().filter(|it: &f64| it.fract() == 0.0)? as i64;
            T::try_from(number).ok().filter(|_| range.contains(&number))
        };
        let wanted = || format!("a whole number from {} to {}", range.start(), range.end());
        self.parse(name, parse, wanted)
    }

    pub(super) fn required<T: TryFrom<i64>>(
        &self,
        name: &str,
        range: RangeInclusive<i64>,
    ) -> Result<T> {
        self.whole(name, range)?.ok_or_else(|| self.missing(name))
    }

    pub(super) fn real(
        &self,
        name: &str,
        range: &RangeInclusive<f32>,
        default: f32,
    ) -> Result<f32> {
        let parse = |word: &str| word.parse().ok().filter(|number| range.contains(number));
        let wanted = || format!("a number from {} to {}", range.start(), range.end());
        Ok(self.parse(name, parse, wanted)?.unwrap_or(default))
    }

    pub(super) fn vector(
        &self,
        [x, y]: [&str; 2],
        range: &RangeInclusive<f32>,
        default: Vec2,
    ) -> Result<Vec2> {
        Ok(vec2(
            self.real(x, range, default.x)?,
            self.real(y, range, default.y)?,
        ))
    }

    pub(super) fn flag(&self, name: &str, default: bool) -> Result<bool> {
        let parse = |word: &str| match word.to_ascii_lowercase().as_str() {
            "1" | "true" => Some(true),
            "0" | "false" => Some(false),
            _ => None,
        };
        let flag = self.parse(name, parse, || "0 or 1".to_owned())?;
        Ok(flag.unwrap_or(default))
    }

    pub(super) fn color(&self, name: &str) -> Result<Option<Color>> {
        if self.filled(name).is_none() {
            return Ok(None);
        }
        self.parse(name, color, || "#rrggbb or #aarrggbb".to_owned())
    }

    /// The value that goes with the word that is written, or else the first of `choices`.
    pub(super) fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<T> {
        let parse = |word: &str| {
            let is_meant = |it: &&(&str, T)| word.is_empty() || it.0.eq_ignore_ascii_case(word);
            choices.iter().find(is_meant)
        };
        let wanted = || {
            let words = choices.iter().map(|(word, _)| *word);
            let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
            format!("one of {}", words.join(", "))
        };
        let (_, value) = self.parse(name, parse, wanted)?.unwrap_or(&choices[0]);
        Ok(*value)
    }
}

/// Tiled writes the alpha first, and sometimes no `#`.
pub(super) fn color(text: &str) -> Option<Color> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let [a, r, g, b] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    match digits.len() {
        6 => Some(Color::rgb(r, g, b)),
        8 => Some(Color::rgba(r, g, b, a)),
        _ => None,
    }
}
