//! Makes the checked copy of one file: known elements only, within the limits, and respelled where
//! the `tiled` crate would refuse or misread what Tiled writes.

use quick_xml::escape::escape;

use super::cells::{self, Area, Cells};
use super::documents::{Document, Documents, as_xml};
use super::schema;
use super::sources::resolve;
use super::xml::{Attributes, Tag, Xml};
use crate::error::{Error, Result};
use crate::files::tiled::gid::Gid;
use crate::files::tiled::limits::MAX_NESTING;

/// Makes the copy of the file `name` unless it has one, and gives its index. It must hold the
/// element `root`. `unreadable` adds the place that named it to an error that is not about its content.
pub(super) fn load(
    all: &mut Documents,
    name: &str,
    root: &'static str,
    unreadable: impl Fn(Error) -> Error,
) -> Result<usize> {
    let key = (name.to_owned(), root);
    if let Some(index) = all.indices.get(&key) {
        return Ok(*index);
    }
    let bytes = all.read(name).map_err(unreadable)?;
    let path = all.sources.path(name);
    let (text, origin) = as_xml(&bytes, root).map_err(|problem| Error::file(&path, problem))?;
    let mut xml = Xml::new(&text, path, origin);
    let Some(tag) = xml.child()? else {
        return Err(xml.fail(0, format!("this is not a Tiled {root}")));
    };
    if tag.name() != root {
        let found = tag.name();
        let problem = format!("this is not a Tiled {root}: it holds a <{found:.40}>");
        return Err(xml.fail(tag.at, problem));
    }

    // It takes its index before the files that it names take theirs.
    let index = all.copies.len();
    all.copies.push(Document::default());
    all.open.push(name.to_owned());
    let mut normaliser = Normaliser {
        all,
        xml,
        name,
        root,
        copy: Document::default(),
        map: Attributes::default(),
        tile_size_is_set: false,
        layer_area: None,
        tile_properties: Default::default(),
    };
    normaliser.element(&tag, root, "", 0)?;
    all.copies[index] = normaliser.copy;
    all.open.pop();
    all.indices.insert(key, index);
    Ok(index)
}

struct Normaliser<'a> {
    all: &'a mut Documents,
    xml: Xml<'a>,
    name: &'a str,
    root: &'static str,
    copy: Document,
    /// The attributes of the `<map>`.
    map: Attributes,
    /// Whether the tileset that was opened last gives a tile size, which cutting up an image needs.
    tile_size_is_set: bool,
    /// What the data of the open tile layer fills, unless the map is infinite.
    layer_area: Option<Area>,
    /// The copied properties of the open tile's collision shapes as a group, and its own.
    tile_properties: [String; 2],
}

impl Normaliser<'_> {
    /// Copies the open element and what it holds.
    fn element(&mut self, tag: &Tag<'_>, name: &str, parent: &str, depth: usize) -> Result<()> {
        if depth > MAX_NESTING {
            return Err(self.xml.too_deep(tag));
        }
        if name == "data" {
            let mut cells = self.all.cells.pop().unwrap_or_default();
            cells.read(&mut self.xml, tag, self.layer_area, &mut self.all.budget)?;
            self.all.cells.push(cells);
            return Ok(());
        }
        let mut attributes = self.xml.attributes(tag)?;
        // Tiled 1.9 wrote `class` where the versions before and after it write `type`.
        if let Some(class) = attributes.take("class") {
            attributes.set("type", class);
        }
        let rest = match name {
            "map" => self.map(tag, &mut attributes)?,
            "tileset" => self.tileset(tag, parent, &mut attributes)?,
            "image" => self.image(tag, parent, &mut attributes)?,
            "object" => self.object(tag, parent, &mut attributes)?,
            "property" | "item" => self.property(&mut attributes)?,
            "layer" | "objectgroup" | "imagelayer" | "group" if parent != "tile" => {
                self.layer(tag, name, &mut attributes)?
            }
            "text" => return self.text(tag, &attributes),
            "tileoffset" => {
                attributes.default_to("x", 0);
                attributes.default_to("y", 0);
                Rest::Children
            }
            "polygon" | "polyline" if attributes.get("points") == Some("") => {
                attributes.set("points", "0,0");
                Rest::Children
            }
            _ => Rest::Children,
        };
        if rest == Rest::Omit {
            return Ok(());
        }

        self.charge(tag, 1, attributes.byte_count() as u64)?;
        attributes.write_tag(name, &mut self.copy.text);
        if name == "map" {
            self.map = attributes;
        }
        if rest == Rest::Done {
            // The crate takes an external tileset's closing tag for the end of the map.
            self.copy.text.push_str("/>");
            return Ok(());
        }
        self.copy.text.push('>');
        self.children(tag, name, parent, depth)?;
        if name == "tile" {
            // Tiled gives a tile those of its group too, unless it has its own of the name.
            let [group, own] = std::mem::take(&mut self.tile_properties);
            (self.copy.text).extend(["<properties>", &group, &own, "</properties>"]);
        }
        self.copy.text.extend(["</", name, ">"]);
        Ok(())
    }

    fn children(&mut self, tag: &Tag<'_>, name: &str, parent: &str, depth: usize) -> Result<()> {
        let mut objects = 0;
        while let Some(child) = self.xml.child()? {
            let found = child.name();
            if schema::children(name).contains(&found) {
                objects += usize::from(found == "object");
                let start = self.copy.text.len();
                self.element(&child, found, name, depth + 1)?;
                let is_of_group = (parent, name) == ("tile", "objectgroup");
                if found == "properties" && (name == "tile" || is_of_group) {
                    let copy = self.copy.text.split_off(start);
                    let inside = &copy["<properties>".len()..copy.len() - "</properties>".len()];
                    inside.clone_into(&mut self.tile_properties[usize::from(name == "tile")]);
                }
                continue;
            }
            self.charge(&child, 1, 0)?;
            if !schema::EDITOR_ONLY.contains(&found) {
                let warning = format!("<{found:.40}> in <{name}> is not known, and is left out");
                self.all.warnings.add(warning);
            }
            self.xml.skip()?;
        }
        if name == "template" && objects != 1 {
            return Err(self.xml.fail(tag.at, "a template must hold one <object>"));
        }
        Ok(())
    }

    /// Counts against the map's limits, and adds to what an instance of this file will count.
    fn charge(&mut self, tag: &Tag<'_>, elements: u64, text_bytes: u64) -> Result<()> {
        self.copy.elements += elements;
        self.copy.text_bytes += text_bytes;
        let budget = &mut self.all.budget;
        let charged = budget.elements.add(elements);
        let charged = charged.and(budget.text_bytes.add(text_bytes));
        charged.map_err(|problem| self.xml.fail(tag.at, problem))
    }

    fn map(&mut self, tag: &Tag<'_>, attributes: &mut Attributes) -> Result<Rest> {
        let orientation = attributes.get("orientation").unwrap_or_default();
        if !orientation.trim().eq_ignore_ascii_case("orthogonal") {
            let problem = format!(
                "the map's orientation is \"{orientation:.40}\"; only orthogonal maps can be opened"
            );
            return Err(self.xml.fail(tag.at, problem));
        }
        attributes.set("orientation", "orthogonal");
        attributes.set("version", "1");
        let editor = attributes.take("tiledversion").unwrap_or_default();
        self.all.subtracts_parallax_origin = ["1.8.0", "1.8.1", "1.8.2"].contains(&editor.trim());
        Ok(Rest::Children)
    }

    fn tileset(
        &mut self,
        tag: &Tag<'_>,
        parent: &str,
        attributes: &mut Attributes,
    ) -> Result<Rest> {
        let fail = |problem: String| self.xml.fail(tag.at, problem);
        let source = attributes.take("source");
        if !parent.is_empty() {
            let first = attributes.number("firstgid");
            let first = first.ok_or_else(|| fail("<tileset> has no firstgid".to_owned()))?;
            if self
                .copy
                .first_gids
                .last()
                .is_some_and(|last| *last > first)
            {
                return Err(fail(
                    "tilesets must be in rising order of firstgid".to_owned(),
                ));
            }
            if parent == "map" {
                self.all.budget.tilesets.add(1).map_err(fail)?;
            } else if !self.copy.first_gids.is_empty() {
                return Err(fail(
                    "a template must hold at most one <tileset>".to_owned(),
                ));
            }
            self.copy.first_gids.push(first);
            if let Some(source) = source {
                *attributes = Attributes::default();
                attributes.set("firstgid", if parent == "map" { first } else { 1 });
                attributes.set("source", self.follow(tag, "tileset", &source)?);
                self.xml.skip()?;
                return Ok(Rest::Done);
            }
            if parent != "map" {
                attributes.set("firstgid", 1);
            }
        }
        let is_set = |name| attributes.number(name).is_some_and(|side: u32| side > 0);
        self.tile_size_is_set = is_set("tilewidth") && is_set("tileheight");
        // The count and the columns follow from the image as it is now, as they do in Tiled.
        for name in ["tilecount", "columns", "tilewidth", "tileheight"] {
            attributes.default_to(name, 0);
        }
        Ok(Rest::Children)
    }

    fn image(&mut self, tag: &Tag<'_>, parent: &str, attributes: &mut Attributes) -> Result<Rest> {
        let mut embedded = None;
        while let Some(child) = self.xml.child()? {
            let text = self.xml.text()?;
            if child.name() == "data" {
                embedded = Some(text);
            }
        }
        let fail = |problem: String| self.xml.fail(tag.at, problem);
        let all = &mut *self.all;
        let source = attributes.get("source").filter(|source| !source.is_empty());
        let stated = attributes.number("width").zip(attributes.number("height"));
        let index = match (source, embedded) {
            (Some(source), _) => {
                let (name, title) = (
                    resolve(self.name, source),
                    format!("the image \"{source:.200}\""),
                );
                let (sources, budget) = (&mut all.sources, &mut all.budget);
                (all.images.add_file(&name, &title, stated, sources, budget)).map_err(fail)?
            }
            (None, Some(text)) => {
                let bytes = cells::base64(&text).map_err(fail)?;
                let file = Ok((all.sources.path(self.name), bytes.into()));
                (all.images
                    .add(file, "an embedded image", stated, &mut all.budget))
                .map_err(fail)?
            }
            (None, None) => return Ok(Rest::Omit),
        };
        if parent == "tileset" && !self.tile_size_is_set {
            let problem = "a tileset with an image needs a positive tilewidth and tileheight";
            return Err(fail(problem.to_owned()));
        }
        attributes.set("source", index);
        // With no size of its own, a tile then has none either, and takes the whole image.
        attributes.set("width", 0);
        attributes.set("height", 0);
        Ok(Rest::Done)
    }

    fn layer(&mut self, tag: &Tag<'_>, name: &str, attributes: &mut Attributes) -> Result<Rest> {
        let counted = self.all.budget.layers.add(1);
        counted.map_err(|problem| self.xml.fail(tag.at, problem))?;
        if name == "layer" {
            for side in ["width", "height"] {
                attributes.default_to(side, self.map.get(side).unwrap_or("0"));
            }
            let is_finite = self.map.get("infinite") != Some("1");
            self.layer_area = is_finite.then(|| Area::of(attributes));
            self.all.cells.push(Cells::default());
        }
        if name == "imagelayer" {
            // Old versions of Tiled wrote an image layer's offset as x and y.
            for (old, new) in [("x", "offsetx"), ("y", "offsety")] {
                if let Some(offset) = attributes.take(old) {
                    attributes.default_to(new, offset);
                }
            }
        }
        Ok(Rest::Children)
    }

    fn object(&mut self, tag: &Tag<'_>, parent: &str, attributes: &mut Attributes) -> Result<Rest> {
        let fail = |problem: String| self.xml.fail(tag.at, problem);
        if self.root == "map" {
            self.all.budget.objects.add(1).map_err(fail)?;
        }
        let gid = attributes.number("gid").map(Gid);
        attributes.take("gid");
        if let Some(gid) = gid.filter(|gid| gid.number() != 0) {
            let first = self.copy.first_gids.first();
            let Some(first) = first.filter(|first| **first <= gid.number()) else {
                return Err(fail(format!("tile {} is in no tileset", gid.number())));
            };
            // The crate takes a template's tileset to begin at 1.
            let shift = if parent == "template" { first - 1 } else { 0 };
            attributes.set("gid", gid.flip_bits() | (gid.number() - shift));
        }
        if let Some(template) = attributes.take("template").filter(|name| !name.is_empty()) {
            let index = self.follow(tag, "template", &template)?;
            let copy = &self.all.copies[index];
            self.charge(tag, copy.elements, copy.text_bytes)?;
            attributes.set("template", index);
            // In Tiled, an empty name, class or size does not override the template's.
            for name in ["name", "type"] {
                if attributes.get(name) == Some("") {
                    attributes.take(name);
                }
            }
            if ["width", "height"].map(|side| attributes.number(side)) == [Some(0.0_f32); 2] {
                attributes.take("width");
                attributes.take("height");
            }
        }
        Ok(Rest::Children)
    }

    /// Copies a `<text>` and its content.
    fn text(&mut self, tag: &Tag<'_>, attributes: &Attributes) -> Result<()> {
        let content = self.xml.text()?.replace("\r\n", "\n");
        self.charge(tag, 1, content.len() as u64)?;
        attributes.write_tag("text", &mut self.copy.text);
        // The crate would trim plain white space.
        let content = escape(&content)
            .replace(' ', "&#32;")
            .replace('\n', "&#10;");
        self.copy.text.extend([">", &content, "</text>"]);
        Ok(())
    }

    /// Games get properties as text, so only colours, classes and lists keep their type.
    fn property(&mut self, attributes: &mut Attributes) -> Result<Rest> {
        attributes.default_to("name", "");
        if matches!(attributes.get("type"), Some("class" | "list")) {
            return Ok(Rest::Children);
        }
        let text = self.xml.text()?;
        attributes.default_to("value", text.replace("\r\n", "\n"));
        let is_file = attributes.get("type") == Some("file");
        if let Some(from) = self.all.open_from_map.last().filter(|_| is_file)
            && let Some(path) = attributes.get("value")
            && !(path.is_empty() || path.contains("://"))
        {
            attributes.set("value", resolve(from, path));
        }
        let is_color = attributes.number::<tiled::Color>("value").is_some();
        if attributes.get("type") != Some("color") || !is_color {
            attributes.take("type");
        }
        Ok(Rest::Done)
    }

    /// The index of the copy of a tileset or a template that this file names.
    fn follow(&mut self, tag: &Tag<'_>, root: &'static str, source: &str) -> Result<usize> {
        let unreadable = |cause| self.xml.fail(tag.at, cannot_use(root, source, &cause));
        let from = self.all.open_from_map.last().map_or("", String::as_str);
        self.all.open_from_map.push(resolve(from, source));
        let index = load(self.all, &resolve(self.name, source), root, unreadable);
        self.all.open_from_map.pop();
        index
    }
}

/// What is left to do for an element once its attributes are final.
#[derive(Clone, Copy, PartialEq)]
enum Rest {
    Children,
    /// It has been read to its end.
    Done,
    /// It has been read to its end, and gets no copy.
    Omit,
}

fn cannot_use(what: &str, source: &str, cause: &Error) -> String {
    format!("the {what} \"{source:.200}\" cannot be used: {cause}")
}
