//! Reads one XML file, element by element, and says where in it something is wrong.

use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::path::PathBuf;
use std::str::FromStr;

use quick_xml::escape::escape;
use quick_xml::events::{BytesStart, Event};

use super::json::Origin;
use super::schema::{self, Kind};
use crate::error::{Error, Result};
use crate::files::text::place_after;
use crate::files::tiled::limits::MAX_NESTING;

/// An opening tag.
pub(super) struct Tag<'a> {
    start: BytesStart<'a>,
    /// Its offset in the text.
    pub at: usize,
}

impl Tag<'_> {
    pub(super) fn name(&self) -> &str {
        str::from_utf8(self.start.local_name().into_inner()).unwrap_or_default()
    }
}

/// The known attributes of an element, each checked.
#[derive(Debug, Default)]
pub(super) struct Attributes(Vec<(&'static str, String)>);

impl Attributes {
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        let found = self.0.iter().find(|(key, _)| *key == name);
        found.map(|(_, value)| value.as_str())
    }

    pub(super) fn number<T: FromStr>(&self, name: &str) -> Option<T> {
        self.get(name)?.parse().ok()
    }

    pub(super) fn take(&mut self, name: &str) -> Option<String> {
        let index = self.0.iter().position(|(key, _)| *key == name)?;
        Some(self.0.swap_remove(index).1)
    }

    pub(super) fn set(&mut self, name: &'static str, value: impl Display) {
        self.take(name);
        self.0.push((name, value.to_string()));
    }

    pub(super) fn default_to(&mut self, name: &'static str, value: impl Display) {
        if self.get(name).is_none() {
            self.set(name, value);
        }
    }

    pub(super) fn byte_count(&self) -> usize {
        self.0.iter().map(|(_, value)| value.len()).sum()
    }

    /// Writes an opening tag, all but its end.
    pub(super) fn write_tag(&self, element: &str, out: &mut String) {
        // Writing to a string cannot fail.
        let _ = write!(out, "<{element}");
        for (name, value) in &self.0 {
            let _ = write!(out, " {name}=\"{}\"", escape(value));
        }
    }
}

pub(super) struct Xml<'a> {
    reader: quick_xml::Reader<&'a [u8]>,
    text: &'a str,
    path: PathBuf,
    /// Of text that was converted from JSON, whose own lines the user never saw.
    origin: Option<Origin>,
}

impl<'a> Xml<'a> {
    pub(super) fn new(text: &'a str, path: PathBuf, origin: Option<Origin>) -> Self {
        let mut reader = quick_xml::Reader::from_str(text);
        reader.expand_empty_elements(true);
        Self {
            reader,
            text,
            path,
            origin,
        }
    }

    /// An error at the offset `at`.
    pub(super) fn fail(&self, at: usize, problem: impl Display) -> Error {
        let before = match &self.origin {
            Some(origin) => origin.before(at),
            None => &self.text[..self.text.floor_char_boundary(at)],
        };
        Error::file(&self.path, format!("{}: {problem}", place_after(before)))
    }

    /// The next child of the open element, or `None` at its end. Text before it joins `text`.
    pub(super) fn child_after(&mut self, text: &mut Cow<'a, str>) -> Result<Option<Tag<'a>>> {
        loop {
            let at = self.reader.buffer_position();
            let event = self.reader.read_event();
            let broken = |cause| match cause {
                quick_xml::Error::UnexpectedEof(_) => self.fail(at, "the file is cut off"),
                _ => self.fail(
                    at,
                    format!("this is not valid XML: {:.200}", cause.to_string()),
                ),
            };
            let piece = match event.map_err(broken)? {
                Event::Start(start) => {
                    // After text, the reader has already taken the `<`.
                    let before = &self.text.as_bytes()[..self.text.len().min(at + 1)];
                    let at = before.iter().rposition(|byte| *byte == b'<').unwrap_or(at);
                    return Ok(Some(Tag { start, at }));
                }
                Event::End(_) => return Ok(None),
                Event::Eof => return Err(self.fail(at, "the file is cut off")),
                Event::Text(piece) => piece.unescape().map_err(broken)?,
                Event::CData(piece) => String::from_utf8_lossy(&piece).into_owned().into(),
                _ => continue,
            };
            if text.is_empty() {
                *text = piece;
            } else {
                text.to_mut().push_str(&piece);
            }
        }
    }

    /// The next child of the open element, or `None` at its end.
    pub(super) fn child(&mut self) -> Result<Option<Tag<'a>>> {
        self.child_after(&mut Cow::Borrowed(""))
    }

    /// The text up to the end of the open element.
    pub(super) fn text(&mut self) -> Result<Cow<'a, str>> {
        let mut text = Cow::Borrowed("");
        while self.child_after(&mut text)?.is_some() {
            self.skip()?;
        }
        Ok(text)
    }

    /// Goes to the end of the open element.
    pub(super) fn skip(&mut self) -> Result<()> {
        let mut depth = 1;
        while depth > 0 {
            match self.child()? {
                Some(tag) if depth > MAX_NESTING => return Err(self.too_deep(&tag)),
                Some(_) => depth += 1,
                None => depth -= 1,
            }
        }
        Ok(())
    }

    pub(super) fn too_deep(&self, tag: &Tag<'_>) -> Error {
        let problem = format!("elements are nested past the limit of {MAX_NESTING} levels");
        self.fail(tag.at, problem)
    }

    /// The attributes of `tag` that the format gives it.
    pub(super) fn attributes(&self, tag: &Tag<'_>) -> Result<Attributes> {
        let element = tag.name();
        let attributes = self.attributes_among(tag, schema::attributes(element))?;
        let mut required = schema::required(element).iter();
        match required.find(|name| attributes.get(name).is_none()) {
            Some(name) => Err(self.fail(tag.at, format!("<{element}> has no {name}"))),
            None => Ok(attributes),
        }
    }

    pub(super) fn attributes_among(
        &self,
        tag: &Tag<'_>,
        known: &[(&'static str, Kind)],
    ) -> Result<Attributes> {
        let element = tag.name();
        let fail = |problem: String| self.fail(tag.at, problem);
        let broken = |cause: quick_xml::Error| {
            fail(format!(
                "<{element}> is not valid XML: {:.200}",
                cause.to_string()
            ))
        };
        let mut attributes = Attributes::default();
        // The reader's own check for repeated attributes costs the square of their number.
        for attribute in tag.start.attributes().with_checks(false) {
            let attribute = attribute.map_err(|cause| broken(cause.into()))?;
            let key = attribute.key.into_inner();
            let Some(&(name, kind)) = known.iter().find(|(name, _)| name.as_bytes() == key) else {
                continue;
            };
            if attributes.get(name).is_some() {
                return Err(fail(format!("<{element}> has {name} twice")));
            }
            let value = attribute.unescape_value().map_err(broken)?;
            if value.is_empty() && matches!(kind, Kind::Color | Kind::OneOf(_)) {
                continue;
            }
            let checked = kind.check(&value);
            if checked.is_err() && matches!(kind, Kind::Hint(_)) {
                continue;
            }
            let checked = checked.map_err(|wanted| {
                fail(format!(
                    "the {name} of <{element}> must be {wanted}, but is \"{value:.40}\""
                ))
            })?;
            attributes.0.push((name, checked));
        }
        Ok(attributes)
    }
}
