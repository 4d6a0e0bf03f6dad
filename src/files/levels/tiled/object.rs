//! Objects, and the templates that they are instances of.

use std::sync::Arc;

use super::element::{Element, ID, PIXELS, SHARE};
use super::properties;
use super::reader::{Reader, Template};
use crate::error::Result;
use crate::files::levels::collision::outline::Outline;
use crate::files::levels::gid::Gid;
use crate::files::levels::limits::MAX_PIXEL;
use crate::files::levels::model::{ObjectData, ObjectTile, Text, Tilesets};
use crate::files::levels::sources::resolve;
use crate::graphics::Color;
use crate::math::{Vec2, vec2};

impl Reader<'_> {
    /// The objects in `group`. The collision shapes of a tile have no `tilesets`, and show no tile.
    pub(super) fn objects(
        &mut self,
        group: &Element<'_>,
        tilesets: Option<&Tilesets>,
    ) -> Result<Vec<ObjectData>> {
        let read = |element: &Element<'_>| {
            if self.file.from_map.is_none() {
                let counted = self.loader.budget.objects.add(1);
                counted.map_err(|problem| element.fail(problem))?;
            }
            let Template { object, properties } = self.object(element, tilesets)?;
            let properties = properties::finish(properties);
            Ok(ObjectData {
                properties,
                ..object
            })
        };
        group.all("object").map(read).collect()
    }

    fn object(&mut self, element: &Element<'_>, tilesets: Option<&Tilesets>) -> Result<Template> {
        let Template {
            mut object,
            mut properties,
        } = match element.filled("template") {
            Some(reference) => self.instance(element, reference)?,
            None => Template::default(),
        };
        properties.extend(self.members(element)?);
        object.id = element.whole("id", ID)?.unwrap_or(0);
        object.position = element.vector(["x", "y"], &PIXELS, Vec2::ZERO)?;
        object.rotation = element.real("rotation", &PIXELS, object.rotation)?;
        object.opacity = element.real("opacity", &SHARE, object.opacity)?;
        object.visible = element.flag("visible", object.visible)?;
        // In Tiled, an empty name or class does not override the template's.
        if let Some(name) = element.filled("name") {
            name.clone_into(&mut object.name);
        }
        if let Some(class) = element.class().filter(|class| !class.is_empty()) {
            class.clone_into(&mut object.class);
        }
        let gid = Gid(element.whole("gid", ID)?.unwrap_or(0));
        if let Some(tilesets) = tilesets.filter(|_| gid.number() != 0) {
            let (tileset, id) = tilesets.find(gid).map_err(|it| element.fail(it))?;
            let (tileset, flips) = (Arc::clone(tileset), gid.flips());
            object.tile = Some(ObjectTile { tileset, id, flips });
        }
        read_shape(element, &mut object)?;
        Ok(Template { object, properties })
    }

    /// A copy of the template that `user` calls `reference`, which counts against the limits.
    fn instance(&mut self, user: &Element<'_>, reference: &str) -> Result<Template> {
        let name = resolve(&self.file.name, reference);
        if !self.templates.contains_key(&name) {
            let template = self.follow(user, reference, "template", Self::template)?;
            self.templates.insert(name.clone(), template);
        }
        let template = &self.templates[&name];
        let Template { object, properties } = template;
        let members = properties.values().flatten();
        let text = members.clone().map(|(name, it)| name.len() + it.len());
        let bytes = text.sum::<usize>()
            + properties.keys().map(String::len).sum::<usize>()
            + object.name.len()
            + object.class.len()
            + object.text.as_ref().map_or(0, |text| text.content.len())
            + object.outline.drawn_points().len() * "0,0 ".len();
        let elements = 1 + members.count().max(properties.len());
        let charged = self.loader.budget.charge(elements, bytes);
        charged.map_err(|problem| user.fail(problem))?;
        Ok(template.clone())
    }

    fn template(&mut self, element: &Element<'_>) -> Result<Template> {
        if let Some(second) = element.all("tileset").nth(1) {
            return Err(second.fail("a template must hold at most one <tileset>"));
        }
        let tilesets = self.tilesets(element)?;
        match Vec::from_iter(element.all("object"))[..] {
            [object] => self.object(object, Some(&tilesets)),
            _ => Err(element.fail("a template must hold one <object>")),
        }
    }
}

/// Gives `object` the shape and the size that `element` has, and keeps what it leaves open.
fn read_shape(element: &Element<'_>, object: &mut ObjectData) -> Result<()> {
    let inherited = match object.outline {
        Outline::Rect(size) | Outline::Ellipse(size) | Outline::Capsule(size) => size,
        _ => Vec2::ZERO,
    };
    let mut size = element.vector(["width", "height"], &PIXELS, inherited)?;
    // In Tiled, a size of zero does not override the template's.
    if size == Vec2::ZERO {
        size = inherited;
    }
    let mut shapes = element.children.iter();
    if let Some(shape) = shapes.rfind(|child| child.name != "properties") {
        object.text = (shape.name == "text").then(|| Box::new(text(shape)));
        object.outline = match shape.name {
            "ellipse" => Outline::Ellipse(size),
            "capsule" => Outline::Capsule(size),
            "polygon" => Outline::Polygon(points(shape)?),
            "polyline" => Outline::Polyline(points(shape)?),
            "point" => Outline::Point,
            _ => Outline::Rect(size),
        };
    }
    if let Outline::Rect(own) | Outline::Ellipse(own) | Outline::Capsule(own) = &mut object.outline
    {
        *own = size;
    }
    Ok(())
}

fn points(shape: &Element<'_>) -> Result<Vec<Vec2>> {
    let number = |word: &str| word.parse().ok().filter(|number| PIXELS.contains(number));
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(vec2(number(x)?, number(y)?))
    };
    let parse = |text: &str| match text {
        "" => Some(vec![Vec2::ZERO]),
        _ => text.split_whitespace().map(point).collect(),
    };
    let points = shape.parse("points", parse, || format!("x,y pairs within ±{MAX_PIXEL}"))?;
    points.ok_or_else(|| shape.missing("points"))
}

/// A style that is wrong counts as absent: it never keeps a map from opening.
fn text(element: &Element<'_>) -> Text {
    let across = [("left", 0.0), ("center", 0.5), ("right", 1.0)];
    let down = [("top", 0.0), ("center", 0.5), ("bottom", 1.0)];
    let pixel_size = element.whole("pixelsize", 1..=1 << 16).unwrap_or(None);
    Text {
        content: element.text.replace("\r\n", "\n"),
        pixel_size: pixel_size.unwrap_or(16_u32) as f32,
        wraps: element.flag("wrap", false).unwrap_or(false),
        color: (element.color("color").unwrap_or(None)).unwrap_or(Color::BLACK),
        alignment: vec2(
            element.choice("halign", &across).unwrap_or(0.0),
            element.choice("valign", &down).unwrap_or(0.0),
        ),
    }
}
