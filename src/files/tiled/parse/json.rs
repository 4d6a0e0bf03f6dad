//! Rewrites a map, a tileset or a template in JSON as the XML that stands for it, so that one reader
//! and one set of limits serve both. It knows the forms of Tiled 0.9 to today's.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write;

use quick_xml::escape::escape;

use super::schema;
use crate::files::json::{Node, Outcome, Strict};
use crate::files::tiled::limits::{Budget, MAX_NESTING, Tally};

/// An element's children are in a list, which is one more level.
pub(crate) const MAX_DEPTH: usize = 2 * MAX_NESTING + 8;

/// Where the XML came from, so that an error can name a line of the JSON.
pub(super) struct Origin {
    json: Strict,
    /// For each element, its offsets in the XML and in the JSON.
    marks: Vec<(usize, usize)>,
}

impl Origin {
    /// The JSON before the value that the XML at `offset` stands for.
    pub(super) fn before(&self, offset: usize) -> &str {
        let earlier = &self.marks[..self.marks.partition_point(|(at, _)| *at <= offset)];
        self.json.before(earlier.last().map_or(0, |(_, at)| *at))
    }
}

/// `root` is the element that the file should stand for.
pub(super) fn to_xml(text: String, root: &str) -> Result<(String, Origin), String> {
    let json = Strict::new(text, MAX_DEPTH)?;
    let mut writer = XmlWriter {
        json: &json,
        xml: String::new(),
        marks: Vec::new(),
        elements: Budget::default().elements,
        refuses_repeats: root == "map",
    };
    json.read(|node| writer.root(node, root))?;
    let XmlWriter { xml, marks, .. } = writer;
    Ok((xml, Origin { json, marks }))
}

/// An object's values by their keys in lower case. A `null` counts as absent.
struct Fields<'a> {
    node: Node<'a>,
    values: BTreeMap<String, Node<'a>>,
}

impl<'a> Fields<'a> {
    fn get(&self, key: &str) -> Option<Node<'a>> {
        self.values.get(key).copied()
    }

    fn require(&self, key: &str) -> Outcome<'a, Node<'a>> {
        let missing = || self.node.fault(format!("the key \"{key}\" is missing"));
        self.get(key).ok_or_else(missing)
    }
}

/// A value under the name of its attribute, if it has been given.
type Attribute<'a> = (&'static str, Option<Node<'a>>);

struct XmlWriter<'a> {
    json: &'a Strict,
    xml: String,
    marks: Vec<(usize, usize)>,
    elements: Tally,
    /// Whether a key that is given twice is refused. In a tileset or a template the last one wins,
    /// since released games may ship such files.
    refuses_repeats: bool,
}

impl<'a> XmlWriter<'a> {
    fn root(&mut self, node: Node<'a>, root: &str) -> Outcome<'a, ()> {
        let fields = self.fields(node)?;
        let stated = fields.get("type").and_then(Node::text);
        let other = match stated.as_deref() {
            Some(kind @ ("map" | "tileset" | "template")) if kind != root => Some(kind),
            _ => fields.get("bodies").map(|_| "scene"),
        };
        match other.filter(|other| root == "map" || *other == "map") {
            Some(other) => Err(node.fault(format!("this is not a Tiled {root}, but a {other}"))),
            None => self.element(root, &fields, None),
        }
    }

    /// `old_tile` is what a tileset from before Tiled 1.2 keeps beside a tile.
    fn element(
        &mut self,
        name: &str,
        fields: &Fields<'a>,
        old_tile: Option<&OldTile<'a>>,
    ) -> Outcome<'a, ()> {
        let known = schema::attributes(name).iter();
        let attributes = known.map(|(key, _)| match old_tile {
            Some(old) if *key == "id" => (*key, Some(old.id)),
            _ => (*key, fields.get(key)),
        });
        self.open(name, fields.node, attributes)?;
        let own = [fields.get("properties"), fields.get("propertytypes")];
        if let [Some(properties), types] = old_tile.map_or(own, |old| old.properties) {
            self.properties(properties, types)?;
        }
        if let Some(image) = fields.get("image") {
            let attributes = [
                ("source", Some(image)),
                ("trans", fields.get("transparentcolor")),
                ("width", fields.get("imagewidth")),
                ("height", fields.get("imageheight")),
            ];
            self.leaf("image", image, attributes, "")?;
        }
        self.content(name, fields)?;
        self.close(name);
        Ok(())
    }

    /// The children that only this kind of element has, in the order that the reader needs.
    fn content(&mut self, name: &str, fields: &Fields<'a>) -> Outcome<'a, ()> {
        match name {
            "map" => {
                self.children("tileset", fields.get("tilesets"))?;
                self.layers(Some(fields.require("layers")?))
            }
            "group" => self.layers(fields.get("layers")),
            "layer" => self.data(fields),
            "objectgroup" => self.children("object", fields.get("objects")),
            "object" => self.shape(fields),
            "template" => {
                self.child("tileset", fields.get("tileset"))?;
                self.child("object", fields.get("object"))
            }
            "tileset" => {
                self.child("tileoffset", fields.get("tileoffset"))?;
                self.tiles(fields)
            }
            "tile" => {
                self.child("objectgroup", fields.get("objectgroup"))?;
                fields.get("animation").map_or(Ok(()), |frames| {
                    self.open("animation", frames, [])?;
                    self.children("frame", Some(frames))?;
                    self.close("animation");
                    Ok(())
                })
            }
            _ => Ok(()),
        }
    }

    fn child(&mut self, name: &str, node: Option<Node<'a>>) -> Outcome<'a, ()> {
        node.map_or(Ok(()), |node| self.element(name, &self.fields(node)?, None))
    }

    fn children(&mut self, name: &str, list: Option<Node<'a>>) -> Outcome<'a, ()> {
        each(list, |item| self.child(name, Some(item)))
    }

    fn layers(&mut self, list: Option<Node<'a>>) -> Outcome<'a, ()> {
        each(list, |layer| {
            let fields = self.fields(layer)?;
            let kind = fields.require("type")?;
            match &*plain(kind, "type")?.trim().to_ascii_lowercase() {
                "tilelayer" => self.element("layer", &fields, None),
                name @ ("objectgroup" | "imagelayer" | "group") => {
                    self.element(name, &fields, None)
                }
                _ => Err(kind.fault(format!(
                    "a layer's type must be tilelayer, objectgroup, imagelayer or group, but is {}",
                    kind.excerpt()
                ))),
            }
        })
    }

    fn data(&mut self, layer: &Fields<'a>) -> Outcome<'a, ()> {
        let format = ["encoding", "compression"].map(|key| (key, layer.get(key)));
        let Some(chunks) = layer.get("chunks") else {
            let data = layer.require("data")?;
            return self.leaf("data", data, format, &cells(data)?);
        };
        self.open("data", chunks, format)?;
        each(Some(chunks), |chunk| {
            let fields = self.fields(chunk)?;
            let area = ["x", "y", "width", "height"].map(|key| (key, fields.get(key)));
            self.leaf("chunk", chunk, area, &cells(fields.require("data")?)?)
        })?;
        self.close("data");
        Ok(())
    }

    fn shape(&mut self, object: &Fields<'a>) -> Outcome<'a, ()> {
        for name in ["ellipse", "capsule", "point"] {
            if let Some(flag) = object.get(name)
                && !["false", "0"].contains(&&*plain(flag, name)?.to_ascii_lowercase())
            {
                self.leaf(name, flag, [], "")?;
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
                let _ = write!(points, "{},{} ", x?, y?);
                Ok(())
            })?;
            self.mark(list)?;
            let _ = write!(
                self.xml,
                "<{name} points=\"{}\"/>",
                escape(points.trim_end())
            );
        }
        let Some(text) = object.get("text") else {
            return Ok(());
        };
        let fields = self.fields(text)?;
        let content = fields.get("text").map(|it| plain(it, "text")).transpose()?;
        let style = schema::attributes("text").iter();
        let style = style.map(|(key, _)| (*key, fields.get(key)));
        self.leaf("text", text, style, &content.unwrap_or_default())
    }

    fn tiles(&mut self, tileset: &Fields<'a>) -> Outcome<'a, ()> {
        let keys = ["tiles", "tileproperties", "tilepropertytypes"];
        let mut tables = keys.map(|key| tileset.get(key));
        if let Some(list) = tables[0].take_if(|tiles| !is_object(*tiles)) {
            self.children("tile", Some(list))?;
        }
        // Before Tiled 1.2, each of the three is an object whose keys are the tiles' ids.
        let mut tiles = BTreeMap::new();
        for (index, table) in tables.into_iter().enumerate() {
            entries(table, |id, value| {
                self.count(id)?;
                let (_, parts) = tiles.entry(id.raw()).or_insert((id, [None; 3]));
                parts[index] = Some(value);
                Ok(())
            })?;
        }
        for (id, [tile, properties, types]) in tiles.into_values() {
            let fields = match tile {
                Some(tile) => self.fields(tile)?,
                None => Fields {
                    node: id,
                    values: BTreeMap::new(),
                },
            };
            let properties = [properties.or(fields.get("properties")), types];
            self.element("tile", &fields, Some(&OldTile { id, properties }))?;
        }
        Ok(())
    }

    /// They are a list, or before Tiled 1.2 an object beside which `types` is another. So are the
    /// members of a class, which have no types.
    fn properties(&mut self, all: Node<'a>, types: Option<Node<'a>>) -> Outcome<'a, ()> {
        self.open("properties", all, [])?;
        if is_object(all) {
            let mut kinds = BTreeMap::new();
            entries(types, |name, kind| {
                kinds.insert(name.raw(), kind);
                self.count(name)
            })?;
            all.each_entry(|name, value| {
                let kind = kinds.get(name.raw()).copied();
                self.property("property", name, [Some(name), kind, Some(value)])
            })?;
        } else {
            self.property_list("property", all)?;
        }
        self.close("properties");
        Ok(())
    }

    fn property_list(&mut self, element: &str, list: Node<'a>) -> Outcome<'a, ()> {
        each(Some(list), |item| {
            let fields = self.fields(item)?;
            self.property(
                element,
                item,
                ["name", "type", "value"].map(|key| fields.get(key)),
            )
        })
    }

    fn property(
        &mut self,
        element: &str,
        node: Node<'a>,
        [name, kind, value]: [Option<Node<'a>>; 3],
    ) -> Outcome<'a, ()> {
        let value = value.filter(|value| value.raw() != "null");
        let Some(members) = value.filter(|value| value.raw().starts_with(['{', '['])) else {
            let attributes = [("name", name), ("type", kind), ("value", value)];
            return self.leaf(element, node, attributes, "");
        };
        self.open(element, node, [("name", name)])?;
        self.xml.pop();
        if is_object(members) {
            self.xml.push_str(" type=\"class\">");
            self.properties(members, None)?;
        } else {
            self.xml.push_str(" type=\"list\">");
            self.property_list("item", members)?;
        }
        self.close(element);
        Ok(())
    }

    fn fields(&self, node: Node<'a>) -> Outcome<'a, Fields<'a>> {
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
        values.retain(|_, value| value.raw() != "null");
        Ok(Fields { node, values })
    }

    fn leaf(
        &mut self,
        name: &str,
        node: Node<'a>,
        attributes: impl IntoIterator<Item = Attribute<'a>>,
        text: &str,
    ) -> Outcome<'a, ()> {
        self.open(name, node, attributes)?;
        self.xml.push_str(&escape(text));
        self.close(name);
        Ok(())
    }

    fn open(
        &mut self,
        name: &str,
        node: Node<'a>,
        attributes: impl IntoIterator<Item = Attribute<'a>>,
    ) -> Outcome<'a, ()> {
        self.mark(node)?;
        self.xml.extend(["<", name]);
        for (key, value) in attributes {
            if let Some(value) = value {
                (self.xml).extend([" ", key, "=\"", &escape(&plain(value, key)?), "\""]);
            }
        }
        self.xml.push('>');
        Ok(())
    }

    fn close(&mut self, name: &str) {
        self.xml.extend(["</", name, ">"]);
    }

    /// Notes that the next element stands for `node`.
    fn mark(&mut self, node: Node<'a>) -> Outcome<'a, ()> {
        self.marks.push((self.xml.len(), self.json.offset(node)));
        self.count(node)
    }

    fn count(&mut self, node: Node<'a>) -> Outcome<'a, ()> {
        self.elements.add(1).map_err(|problem| node.fault(problem))
    }
}

struct OldTile<'a> {
    id: Node<'a>,
    /// The values, and their types.
    properties: [Option<Node<'a>>; 2],
}

fn is_object(node: Node<'_>) -> bool {
    node.raw().starts_with('{')
}

fn each<'a>(
    list: Option<Node<'a>>,
    visit: impl FnMut(Node<'a>) -> Outcome<'a, ()>,
) -> Outcome<'a, ()> {
    list.map_or(Ok(()), |list| match list.raw().starts_with('[') {
        true => list.each_item(visit),
        false => Err(list.fault(format!("expected a list in [ ], not {}", list.excerpt()))),
    })
}

fn entries<'a>(
    object: Option<Node<'a>>,
    visit: impl FnMut(Node<'a>, Node<'a>) -> Outcome<'a, ()>,
) -> Outcome<'a, ()> {
    object.map_or(Ok(()), |it| match is_object(it) {
        true => it.each_entry(visit),
        false => Err(it.fault(format!("expected an object in {{ }}, not {}", it.excerpt()))),
    })
}

/// A text, a number or a flag, as an attribute spells it.
fn plain<'a>(value: Node<'a>, key: &str) -> Outcome<'a, Cow<'a, str>> {
    let wrong = || value.fault(format!("\"{key}\" cannot be {}", value.excerpt()));
    match value.raw().starts_with(['{', '[', '"']) {
        true => value.text().ok_or_else(wrong),
        false => Ok(value.raw().into()),
    }
}

/// A list of numbers is CSV but for its brackets, and is not parsed here.
fn cells(data: Node<'_>) -> Outcome<'_, Cow<'_, str>> {
    let inside = data
        .raw()
        .strip_prefix('[')
        .and_then(|it| it.strip_suffix(']'));
    inside.map_or_else(|| plain(data, "data"), |numbers| Ok(numbers.into()))
}
