//! Parses a map, a tileset or a template in JSON. Most keys are the attributes of the TMX format, and
//! most lists its children; the rest of this file is the exceptions.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::element::{Document, Element, check_depth, known_attribute};
use crate::files::json::{Node, Outcome, Strict};
use crate::files::levels::limits::Budget;

/// The endings by which a member of a class is known to be a file.
#[rustfmt::skip]
const FILE_ENDINGS: &[&str] = &[
    "ase", "aseprite", "bmp", "csv", "flac", "gif", "jpeg", "jpg", "json", "lua", "mp3", "ogg",
    "otf", "png", "tj", "tmj", "tmx", "tsj", "tsx", "ttf", "tx", "txt", "wav", "xml",
];

/// The element that `json` holds, which must stand for `root`. `document` has its text.
pub(super) fn parse<'a>(
    json: &'a Strict,
    document: &'a Document<'a>,
    root: &'static str,
    budget: &mut Budget,
) -> Result<Element<'a>, String> {
    let mut parser = Parser {
        json,
        document,
        budget,
        refuses_repeats: root == "map",
        depth: 0,
    };
    json.read(|node| {
        let fields = parser.fields(node)?;
        let stated = fields.get("type").and_then(Node::text);
        let other = match stated.as_deref() {
            Some(kind @ ("map" | "tileset" | "template")) if kind != root => Some(kind),
            _ => fields.get("bodies").map(|_| "scene"),
        };
        match other.filter(|other| root == "map" || *other == "map") {
            Some(other) => Err(node.fault(format!("this is not a Tiled {root}, but a {other}"))),
            None => parser.element(root, &fields),
        }
    })
}

/// An object's values by their keys in lower case. A `null` counts as absent.
struct JsonObject<'a> {
    node: Node<'a>,
    values: BTreeMap<String, Node<'a>>,
}

impl<'a> JsonObject<'a> {
    /// For an element that has no object of its own.
    fn of<const N: usize>(node: Node<'a>, values: [(&str, Option<Node<'a>>); N]) -> Self {
        let values = values.into_iter();
        let values = values.filter_map(|(key, value)| Some((key.to_owned(), value?)));
        let values = values.filter(|(_, value)| !value.is_null()).collect();
        Self { node, values }
    }

    fn get(&self, key: &str) -> Option<Node<'a>> {
        self.values.get(key).copied()
    }

    fn require(&self, key: &str) -> Outcome<'a, Node<'a>> {
        let missing = || self.node.fault(format!("the key \"{key}\" is missing"));
        self.get(key).ok_or_else(missing)
    }
}

type Children<'a> = Vec<Element<'a>>;

struct Parser<'a, 'b> {
    json: &'a Strict,
    document: &'a Document<'a>,
    budget: &'b mut Budget,
    /// Whether a key that is given twice is refused. In a tileset or a template the last one wins,
    /// since released games may ship such files.
    refuses_repeats: bool,
    /// How many groups are open.
    depth: usize,
}

impl<'a> Parser<'a, '_> {
    fn element(&mut self, name: &'static str, fields: &JsonObject<'a>) -> Outcome<'a, Element<'a>> {
        let mut element = self.leaf(name, fields)?;
        let children = &mut element.children;
        if let Some(properties) = fields.get("properties") {
            children.push(self.properties(properties, fields.get("propertytypes"), false)?);
        }
        if let Some(image) = fields.get("image") {
            let attributes = [
                ("source", Some(image)),
                ("trans", fields.get("transparentcolor")),
                ("width", fields.get("imagewidth")),
                ("height", fields.get("imageheight")),
            ];
            children.push(self.leaf("image", &JsonObject::of(image, attributes))?);
        }
        match name {
            "map" => {
                self.list("tileset", fields.get("tilesets"), children)?;
                self.layers(Some(fields.require("layers")?), children)?;
            }
            "group" => self.layers(fields.get("layers"), children)?,
            "layer" => children.push(self.data(fields)?),
            "objectgroup" => self.list("object", fields.get("objects"), children)?,
            "object" => self.shape(fields, children)?,
            "template" => {
                children.extend(self.child("tileset", fields.get("tileset"))?);
                children.extend(self.child("object", fields.get("object"))?);
            }
            "tileset" => {
                children.extend(self.child("tileoffset", fields.get("tileoffset"))?);
                self.tiles(fields, children)?;
            }
            "tile" => {
                children.extend(self.child("objectgroup", fields.get("objectgroup"))?);
                if let Some(frames) = fields.get("animation") {
                    let mut animation = self.bare("animation", frames)?;
                    self.list("frame", Some(frames), &mut animation.children)?;
                    children.push(animation);
                }
            }
            "chunk" => element.text = cells(fields.require("data")?)?,
            _ => {}
        }
        Ok(element)
    }

    fn child(
        &mut self,
        name: &'static str,
        node: Option<Node<'a>>,
    ) -> Outcome<'a, Option<Element<'a>>> {
        node.map(|node| self.element(name, &self.fields(node)?))
            .transpose()
    }

    fn list(
        &mut self,
        name: &'static str,
        list: Option<Node<'a>>,
        children: &mut Children<'a>,
    ) -> Outcome<'a, ()> {
        each(list, |item| {
            children.extend(self.child(name, Some(item))?);
            Ok(())
        })
    }

    fn layers(&mut self, list: Option<Node<'a>>, children: &mut Children<'a>) -> Outcome<'a, ()> {
        const KINDS: [(&str, &str); 4] = [
            ("tilelayer", "layer"),
            ("objectgroup", "objectgroup"),
            ("imagelayer", "imagelayer"),
            ("group", "group"),
        ];
        self.depth += 1;
        each(list, |layer| {
            check_depth(self.depth).map_err(|problem| layer.fault(problem))?;
            let fields = self.fields(layer)?;
            let kind = fields.require("type")?;
            let word = plain(kind, "type")?.trim().to_ascii_lowercase();
            let Some((_, name)) = KINDS.into_iter().find(|(known, _)| *known == word) else {
                return Err(kind.fault(format!(
                    "a layer's type must be tilelayer, objectgroup, imagelayer or group, but is {}",
                    kind.excerpt()
                )));
            };
            children.push(self.element(name, &fields)?);
            Ok(())
        })?;
        self.depth -= 1;
        Ok(())
    }

    fn data(&mut self, layer: &JsonObject<'a>) -> Outcome<'a, Element<'a>> {
        let chunks = layer.get("chunks");
        let node = chunks.map_or_else(|| layer.require("data"), Ok)?;
        let format = ["encoding", "compression"].map(|key| (key, layer.get(key)));
        let mut data = self.leaf("data", &JsonObject::of(node, format))?;
        self.list("chunk", chunks, &mut data.children)?;
        if chunks.is_none() {
            data.text = cells(node)?;
        }
        Ok(data)
    }

    fn shape(&mut self, object: &JsonObject<'a>, children: &mut Children<'a>) -> Outcome<'a, ()> {
        for name in ["ellipse", "capsule", "point"] {
            if let Some(flag) = object.get(name)
                && !["false", "0"].contains(&&*plain(flag, name)?.to_ascii_lowercase())
            {
                children.push(self.bare(name, flag)?);
            }
        }
        for name in ["polygon", "polyline"] {
            let Some(list) = object.get(name) else {
                continue;
            };
            let mut points = String::new();
            each(Some(list), |point| {
                let fields = self.fields(point)?;
                let [x, y] = ["x", "y"].map(|key| plain(fields.require(key)?, key));
                points.extend([&*x?, ",", &*y?, " "]);
                Ok(())
            })?;
            self.charge(list, 0, points.len())?;
            let mut shape = self.bare(name, list)?;
            shape.attributes.push(("points", points.into()));
            children.push(shape);
        }
        if let Some(text) = object.get("text") {
            let fields = self.fields(text)?;
            let mut shape = self.leaf("text", &fields)?;
            let content = fields.get("text").map(|it| plain(it, "text"));
            shape.text = content.transpose()?.unwrap_or_default();
            self.charge(text, 0, shape.text.len())?;
            children.push(shape);
        }
        Ok(())
    }

    fn tiles(&mut self, tileset: &JsonObject<'a>, children: &mut Children<'a>) -> Outcome<'a, ()> {
        let keys = ["tiles", "tileproperties", "tilepropertytypes"];
        let mut tables = keys.map(|key| tileset.get(key));
        let list = tables[0].take_if(|tiles| !tiles.is_object());
        self.list("tile", list, children)?;
        // Before Tiled 1.2, each of the three is an object whose keys are the tiles' ids.
        let mut tiles = BTreeMap::new();
        for (index, table) in tables.into_iter().enumerate() {
            entries(table, |id, value| {
                let (_, parts) = tiles.entry(id.raw()).or_insert((id, [None; 3]));
                parts[index] = Some(value);
                self.charge(id, 1, 0)
            })?;
        }
        for (id, [tile, properties, types]) in tiles.into_values() {
            let beside = [
                ("id", Some(id)),
                ("properties", properties),
                ("propertytypes", types),
            ];
            let mut fields = tile.map_or(Ok(JsonObject::of(id, [])), |tile| self.fields(tile))?;
            fields.values.extend(JsonObject::of(id, beside).values);
            children.push(self.element("tile", &fields)?);
        }
        Ok(())
    }

    /// They are a list, or before Tiled 1.2 an object beside which `types` is another. The members
    /// of a class are such an object too, with no types.
    fn properties(
        &mut self,
        all: Node<'a>,
        types: Option<Node<'a>>,
        are_members: bool,
    ) -> Outcome<'a, Element<'a>> {
        let mut element = self.bare("properties", all)?;
        if !all.is_object() {
            element.children = self.property_list("property", all)?;
            return Ok(element);
        }
        let mut kinds = BTreeMap::new();
        entries(types, |name, kind| {
            kinds.insert(name.raw(), kind);
            self.charge(name, 1, 0)
        })?;
        all.each_entry(|name, value| {
            let kind = kinds.get(name.raw()).copied();
            let parts = [("name", Some(name)), ("type", kind), ("value", Some(value))];
            let mut property = self.property("property", JsonObject::of(name, parts))?;
            let guess = property.get("value").and_then(member_type);
            let guess = guess.filter(|_| are_members);
            property
                .attributes
                .extend(guess.map(|kind| ("type", kind.into())));
            element.children.push(property);
            Ok(())
        })?;
        Ok(element)
    }

    fn property_list(&mut self, name: &'static str, list: Node<'a>) -> Outcome<'a, Children<'a>> {
        let mut properties = Vec::new();
        each(Some(list), |item| {
            properties.push(self.property(name, self.fields(item)?)?);
            Ok(())
        })?;
        Ok(properties)
    }

    fn property(&mut self, name: &'static str, fields: JsonObject<'a>) -> Outcome<'a, Element<'a>> {
        let value = fields.get("value");
        let Some(parts) = value.filter(|value| value.is_object() || value.is_list()) else {
            return self.leaf(name, &fields);
        };
        let named = JsonObject::of(fields.node, [("name", fields.get("name"))]);
        let mut property = self.leaf(name, &named)?;
        if parts.is_object() {
            property.attributes.push(("type", "class".into()));
            property.children.push(self.properties(parts, None, true)?);
        } else {
            property.attributes.push(("type", "list".into()));
            property.children = self.property_list("item", parts)?;
        }
        Ok(property)
    }

    fn fields(&self, node: Node<'a>) -> Outcome<'a, JsonObject<'a>> {
        let (mut values, mut keys) = (BTreeMap::new(), Budget::default().elements);
        entries(Some(node), |key, value| {
            keys.add(1).map_err(|problem| key.fault(problem))?;
            let name = key.text().unwrap_or_default().trim().to_ascii_lowercase();
            match values.insert(name, value) {
                Some(_) if self.refuses_repeats => {
                    Err(key.fault(format!("the key {} is given twice", key.excerpt())))
                }
                _ => Ok(()),
            }
        })?;
        values.retain(|_, value| !value.is_null());
        Ok(JsonObject { node, values })
    }

    /// An element with its attributes, and no children yet.
    fn leaf(&mut self, name: &'static str, fields: &JsonObject<'a>) -> Outcome<'a, Element<'a>> {
        let mut element = Element::new(name, self.document, self.json.offset(fields.node));
        for (key, value) in &fields.values {
            if let Some(key) = known_attribute(key.as_bytes()) {
                element.attributes.push((key, plain(*value, key)?));
            }
        }
        let charged = element.charge(self.budget);
        charged.map_err(|problem| fields.node.fault(problem))?;
        Ok(element)
    }

    fn bare(&mut self, name: &'static str, node: Node<'a>) -> Outcome<'a, Element<'a>> {
        self.leaf(name, &JsonObject::of(node, []))
    }

    fn charge(&mut self, node: Node<'a>, elements: usize, bytes: usize) -> Outcome<'a, ()> {
        let charged = self.budget.charge(elements, bytes);
        charged.map_err(|problem| node.fault(problem))
    }
}

/// JSON leaves the types of a class's members to the project file, which a map does not name. So a
/// colour and a file are told by how Tiled spells them.
fn member_type(value: &str) -> Option<&'static str> {
    if value.len() == "#aarrggbb".len() && value.starts_with('#') {
        return Some("color");
    }
    let ending = value
        .rsplit_once('.')
        .map(|(_, it)| it.to_ascii_lowercase());
    let is_file = value.starts_with("../") || ending.is_some_and(|it| FILE_ENDINGS.contains(&&*it));
    is_file.then_some("file")
}

fn each<'a>(
    list: Option<Node<'a>>,
    visit: impl FnMut(Node<'a>) -> Outcome<'a, ()>,
) -> Outcome<'a, ()> {
    match list {
        Some(list) if list.is_list() => list.each_item(visit),
        Some(it) => Err(it.fault(format!("expected a list in [ ], not {}", it.excerpt()))),
        None => Ok(()),
    }
}

fn entries<'a>(
    object: Option<Node<'a>>,
    visit: impl FnMut(Node<'a>, Node<'a>) -> Outcome<'a, ()>,
) -> Outcome<'a, ()> {
    match object {
        Some(object) if object.is_object() => object.each_entry(visit),
        Some(it) => Err(it.fault(format!("expected an object in {{ }}, not {}", it.excerpt()))),
        None => Ok(()),
    }
}

/// A text, a number or a flag, as an attribute spells it.
fn plain<'a>(value: Node<'a>, key: &str) -> Outcome<'a, Cow<'a, str>> {
    if !value.raw().starts_with(['{', '[', '"']) {
        return Ok(value.raw().into());
    }
    let wrong = || value.fault(format!("\"{key}\" cannot be {}", value.excerpt()));
    value.text().ok_or_else(wrong)
}

/// A list of numbers is CSV but for its brackets, and is not parsed here.
fn cells(data: Node<'_>) -> Outcome<'_, Cow<'_, str>> {
    let inside = data
        .raw()
        .strip_prefix('[')
        .and_then(|it| it.strip_suffix(']'));
    inside.map_or_else(|| plain(data, "data"), |numbers| Ok(numbers.into()))
}
