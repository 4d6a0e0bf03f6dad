//! Rewrites a JSON tileset or template as XML. Tiled lets a `.tmx` map name either.

use std::fmt::Write;

use quick_xml::escape::escape;
use serde_json::Value;

/// A parsed value takes up to a hundred times the room of its text.
const MAX_VALUES: usize = 200_000;

/// `root` is the element that the file stands for.
pub(super) fn to_xml(text: &str, root: &str) -> Result<String, String> {
    // An estimate before parsing, in which eight plain values cost as much as one object or list.
    if text.matches(['{', '[']).count() + text.matches(',').count() / 8 > MAX_VALUES {
        return Err(format!(
            "it is past the limit of {MAX_VALUES} JSON objects; save it in Tiled's XML form"
        ));
    }
    let value: Value =
        serde_json::from_str(text).map_err(|cause| format!("this is not valid JSON: {cause}"))?;
    if value["tiles"].is_object() || value["properties"].is_object() {
        return Err("this is the JSON form from before Tiled 1.2; save it again".to_owned());
    }
    let mut writer = XmlWriter::default();
    let stated = value["type"].as_str();
    writer.element(stated.filter(|kind| *kind == "map").unwrap_or(root), &value);
    Ok(writer.0)
}

#[derive(Default)]
struct XmlWriter(String);

impl XmlWriter {
    fn element(&mut self, name: &str, value: &Value) {
        let fields = value.as_object().into_iter().flatten();
        self.open(
            name,
            fields.clone().map(|(key, field)| (key.as_str(), field)),
        );
        // A template's object needs its tileset first.
        if value["tileset"].is_object() {
            self.element("tileset", &value["tileset"]);
        }
        for (key, field) in fields {
            match key.as_str() {
                "tileoffset" | "objectgroup" | "object" => self.element(key, field),
                "tiles" => self.each("tile", field),
                "objects" => self.each("object", field),
                "animation" => {
                    self.open(key, []);
                    self.each("frame", field);
                    self.close(key);
                }
                "image" => {
                    self.open(
                        key,
                        [("source", field), ("trans", &value["transparentcolor"])],
                    );
                    self.close(key);
                }
                "polygon" | "polyline" => {
                    let pairs = items(field).map(|point| format!("{},{}", point["x"], point["y"]));
                    let points = Value::from(pairs.collect::<Vec<_>>().join(" "));
                    self.open(key, [("points", &points)]);
                    self.close(key);
                }
                "ellipse" | "capsule" | "point" | "text" if *field != false => {
                    self.open(key, []);
                    self.close(key);
                }
                "properties" => {
                    self.open(key, []);
                    for item in items(field) {
                        self.property("property", &item["name"], &item["type"], &item["value"]);
                    }
                    self.close(key);
                }
                _ => {}
            }
        }
        self.close(name);
    }

    fn each(&mut self, name: &str, list: &Value) {
        items(list).for_each(|item| self.element(name, item));
    }

    fn property(&mut self, element: &str, name: &Value, kind: &Value, value: &Value) {
        match value {
            Value::Object(members) => {
                self.open(element, [("name", name), ("type", &"class".into())]);
                self.open("properties", []);
                for (name, member) in members {
                    self.property("property", &name.as_str().into(), &Value::Null, member);
                }
                self.close("properties");
            }
            Value::Array(list) => {
                self.open(element, [("name", name), ("type", &"list".into())]);
                for item in list {
                    self.property("item", &Value::Null, &item["type"], &item["value"]);
                }
            }
            _ => self.open(element, [("name", name), ("type", kind), ("value", value)]),
        }
        self.close(element);
    }

    /// Fields that are not plain values are left out.
    fn open<'a>(&mut self, name: &str, fields: impl IntoIterator<Item = (&'a str, &'a Value)>) {
        // Writing to a string cannot fail.
        let _ = write!(self.0, "<{name}");
        for (key, value) in fields {
            let is_name = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_lowercase());
            let _ = match value {
                Value::String(text) if is_name => write!(self.0, " {key}=\"{}\"", escape(text)),
                Value::Bool(_) | Value::Number(_) if is_name => {
                    write!(self.0, " {key}=\"{value}\"")
                }
                _ => Ok(()),
            };
        }
        self.0.push('>');
    }

    fn close(&mut self, name: &str) {
        let _ = write!(self.0, "</{name}>");
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
