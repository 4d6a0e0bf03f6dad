//! Parses a map, a tileset or a template in XML.

use std::borrow::Cow;

use quick_xml::events::{BytesStart, Event};

use super::element::{Document, Element, ID, check_depth, known_attribute};
use crate::error::Result;
use crate::files::levels::loader::Loader;

/// Elements that serve only the editor, so that leaving them out needs no warning.
const EDITOR_ONLY: [&str; 5] = [
    "editorsettings",
    "grid",
    "terraintypes",
    "transformations",
    "wangsets",
];

#[rustfmt::skip]
fn known_children(element: &str) -> &'static [&'static str] {
    match element {
        "map" => &["properties", "tileset", "layer", "objectgroup", "imagelayer", "group"],
        "group" => &["properties", "layer", "objectgroup", "imagelayer", "group"],
        "template" => &["tileset", "object"],
        "tileset" => &["properties", "image", "tileoffset", "tile"],
        "tile" => &["properties", "image", "objectgroup", "animation"],
        "animation" => &["frame"],
        "layer" => &["properties", "data"],
        "data" | "chunk" => &["chunk", "tile"],
        "imagelayer" => &["properties", "image"],
        "image" => &["data"],
        "objectgroup" => &["properties", "object"],
        "object" => &["properties", "ellipse", "capsule", "point", "polygon", "polyline", "text"],
        "properties" => &["property"],
        "property" | "item" => &["properties", "item"],
        _ => &[],
    }
}

/// The element that `document` holds, which must be called `root`.
pub(super) fn parse<'a>(
    document: &'a Document<'a>,
    root: &'static str,
    loader: &mut Loader,
) -> Result<Element<'a>> {
    let mut reader = quick_xml::Reader::from_str(document.text);
    reader.expand_empty_elements(true);
    let mut parser = Parser {
        reader,
        document,
        loader,
    };
    let Some(tag) = parser.next_child(None)? else {
        return Err(document.fail(0, format!("this is not a Tiled {root}")));
    };
    let found = tag.name();
    if found != root {
        let problem = format!("this is not a Tiled {root}: it holds a <{found:.40}>");
        return Err(document.fail(tag.at, problem));
    }
    let element = parser.element(&tag, root, 0)?;
    parser.counted(element)
}

/// An opening tag.
struct Tag<'a> {
    start: BytesStart<'a>,
    /// Its offset in the text.
    at: usize,
}

impl Tag<'_> {
    fn name(&self) -> &str {
        str::from_utf8(self.start.local_name().into_inner()).unwrap_or_default()
    }
}

struct Parser<'a, 'l> {
    reader: quick_xml::Reader<&'a [u8]>,
    document: &'a Document<'a>,
    loader: &'l mut Loader,
}

impl<'a> Parser<'a, '_> {
    /// Reads up to the end of the element that `tag` opens.
    fn element(&mut self, tag: &Tag<'a>, name: &'static str, depth: usize) -> Result<Element<'a>> {
        let mut element = Element::new(name, self.document, tag.at);
        read_attributes(tag, &mut element)?;
        let is_data = matches!(name, "data" | "chunk");
        let has_text = is_data || matches!(name, "text" | "property" | "item");
        while let Some(tag) = self.next_child(has_text.then_some(&mut element.text))? {
            let fail = |problem: String| self.document.fail(tag.at, problem);
            let found = tag.name();
            check_depth(if is_data { depth } else { depth + 1 }).map_err(fail)?;
            match known_children(name).iter().find(|it| **it == found) {
                // There may be millions, so they become the text that CSV would have.
                Some(&"tile") if is_data => {
                    let mut tile = Element::new("tile", self.document, tag.at);
                    read_attributes(&tag, &mut tile)?;
                    let gid: u32 = tile.whole("gid", ID)?.unwrap_or(0);
                    element.text.to_mut().extend([&gid.to_string(), ","]);
                    self.skip(depth)?;
                }
                Some(&"chunk") if name == "chunk" => {
                    return Err(element.fail("a <chunk> cannot hold another"));
                }
                Some(known) => {
                    let child = self.element(&tag, known, depth + usize::from(!is_data))?;
                    element.children.push(self.counted(child)?);
                }
                None => {
                    self.loader.budget.charge(1, 0).map_err(fail)?;
                    if !EDITOR_ONLY.contains(&found) {
                        self.loader.warnings.add(format!(
                            "<{found:.40}> in <{name}> is not known, and is left out"
                        ));
                    }
                    self.skip(0)?;
                }
            }
        }
        Ok(element)
    }

    fn counted(&mut self, element: Element<'a>) -> Result<Element<'a>> {
        let charged = element.charge(&mut self.loader.budget);
        charged.map_err(|problem| element.fail(problem))?;
        Ok(element)
    }

    /// Goes to the end of the open element.
    fn skip(&mut self, depth: usize) -> Result<()> {
        while let Some(tag) = self.next_child(None)? {
            check_depth(depth + 1).map_err(|problem| self.document.fail(tag.at, problem))?;
            self.skip(depth + 1)?;
        }
        Ok(())
    }

    /// The next child of the open element, or `None` at its end. Text before it joins `text`.
    fn next_child(&mut self, mut text: Option<&mut Cow<'a, str>>) -> Result<Option<Tag<'a>>> {
        let document = self.document;
        loop {
            let at = self.reader.buffer_position();
            let broken = |cause| match cause {
                quick_xml::Error::UnexpectedEof(_) => document.fail(at, "the file is cut off"),
                _ => document.fail(
                    at,
                    format!("this is not valid XML: {:.200}", cause.to_string()),
                ),
            };
            let piece = match self.reader.read_event().map_err(broken)? {
                Event::Start(start) => {
                    // After text, the reader has already taken the `<`.
                    let before = &document.text.as_bytes()[..document.text.len().min(at + 1)];
                    let at = before.iter().rposition(|byte| *byte == b'<').unwrap_or(at);
                    return Ok(Some(Tag { start, at }));
                }
                Event::End(_) => return Ok(None),
                Event::Eof => return Err(document.fail(at, "the file is cut off")),
                Event::Text(piece) => piece.unescape().map_err(broken)?,
                Event::CData(piece) => String::from_utf8_lossy(&piece).into_owned().into(),
                _ => continue,
            };
            match &mut text {
                Some(text) if text.is_empty() => **text = piece,
                Some(text) => text.to_mut().push_str(&piece),
                None => {}
            }
        }
    }
}

fn read_attributes(tag: &Tag<'_>, element: &mut Element<'_>) -> Result<()> {
    let owner = element.name;
    let broken =
        |cause: quick_xml::Error| format!("<{owner}> is not valid XML: {:.200}", cause.to_string());
    // The reader's own check for repeated attributes costs the square of their number.
    for attribute in tag.start.attributes().with_checks(false) {
        let attribute = attribute.map_err(|cause| element.fail(broken(cause.into())))?;
        let Some(name) = known_attribute(attribute.key.into_inner()) else {
            continue;
        };
        if element.get(name).is_some() {
            return Err(element.fail(format!("<{owner}> has {name} twice")));
        }
        let value = attribute.unescape_value();
        let value = value.map_err(|cause| element.fail(broken(cause)))?;
        element.attributes.push((name, value.into_owned().into()));
    }
    Ok(())
}
