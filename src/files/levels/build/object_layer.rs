//! An object layer's objects: what a game looks up, what is drawn, and what becomes a body.

use std::sync::Arc;

use super::builder::Builder;
use super::layer::Layer;
use super::tiles::BuiltTile;
use crate::files::levels::collision::outline::{self, Outline};
use crate::files::levels::model::{ObjectData, Picture};
use crate::files::levels::object::MapObject;
use crate::files::levels::properties::{Properties, Solidity};
use crate::graphics::decal::Decal;
use crate::graphics::map_layer::{Content, Label, MapLayer};
use crate::graphics::{Look, Sprite};
use crate::math::{Affine2, Pose, Vec2};
use crate::model::{Body, BodyType};

/// The debug view draws objects that have no tile as lines, over the whole map.
const DEBUG_LINE_Z: i32 = -1;

/// What an object adds to the world.
enum Addition {
    Body(Box<Body>),
    Decals(Vec<Decal>),
    Text(Label),
    DebugLine(Vec<Vec2>),
}

/// One picture of an object.
pub(super) struct Shown {
    sprite: Sprite,
    /// In its own pixels.
    size: Vec2,
    /// From those to the pixels of the object's outline.
    in_box: Affine2,
}

impl Shown {
    /// `place` takes the outline's pixels to the layer's.
    pub(super) fn decal(&self, layer: &Layer, place: Affine2, opacity: f32) -> Decal {
        layer.decal(&self.sprite, self.size, place * self.in_box, opacity)
    }
}

struct Geometry {
    outline: Outline,
    /// From the outline's pixels to the layer's.
    place: Affine2,
    /// With the transform from its pixels to the outline's.
    tile: Option<(Arc<BuiltTile>, Affine2)>,
    /// Its tile or its pictures, unless it is hidden.
    shown: Vec<Shown>,
}

impl Geometry {
    /// From the outline's pixels to the metres of a body at its centre.
    fn to_body(&self, layer: &Layer) -> Affine2 {
        let scale = Affine2::from_mat2(layer.plane.to_world().matrix2);
        scale * Affine2::from_translation(-self.outline.bounds().center())
    }
}

/// Names an object in a message.
pub(super) fn label(id: u32, name: &str, level: &str) -> String {
    match (name, level) {
        ("", _) => format!("object {id}"),
        (_, "") => format!("object {id} \"{name:.60}\""),
        _ => format!("an entity \"{name:.60}\" in the level \"{level:.60}\""),
    }
}

impl Builder {
    pub(super) fn object_layer(
        &mut self,
        layer: &Layer,
        objects: Vec<ObjectData>,
        is_top_down: bool,
    ) -> Result<(), String> {
        let mut placed = Vec::new();
        for object in objects {
            let label = label(object.id, &object.name, &object.level);
            let addition = self.object(&object, layer, &label);
            let addition = addition.map_err(|problem| format!("{label}: {problem}"))?;
            placed.push((object.position.y, self.objects.len() - 1, addition));
        }
        if is_top_down {
            placed.sort_by(|a, b| a.0.total_cmp(&b.0));
        }

        let (mut decals, mut lines) = (Vec::new(), Vec::new());
        let mut is_over_body = false;
        for (_, index, addition) in placed {
            match addition {
                Addition::Decals(own) if own.is_empty() => {}
                Addition::Decals(own) => {
                    // A map layer is drawn under the bodies of the same z, so a decal that comes
                    // after a body needs a new one.
                    if std::mem::take(&mut is_over_body) {
                        self.show_decals(layer, &mut decals);
                        self.z += 1;
                    }
                    decals.extend(own);
                }
                Addition::Text(label) => {
                    self.show_decals(layer, &mut decals);
                    self.z += i32::from(std::mem::take(&mut is_over_body));
                    self.show(layer, Content::Label(label.into()));
                }
                Addition::Body(mut body) => {
                    body.look = body.look.take().map(|look| look.z(self.z));
                    is_over_body |= body.look.iter().any(|look| !look.parts().is_empty());
                    self.bodies.push((*body, Some(index)));
                }
                Addition::DebugLine(path) => lines.push(path),
            }
        }
        self.show_decals(layer, &mut decals);
        if !lines.is_empty() {
            let lines = MapLayer::new(DEBUG_LINE_Z, layer.plane, Content::Outlines(lines.into()));
            self.map_layers.push(lines);
        }
        Ok(())
    }

    pub(super) fn show_decals(&mut self, layer: &Layer, decals: &mut Vec<Decal>) {
        if !decals.is_empty() {
            self.show(layer, Content::Decals(std::mem::take(decals).into()));
        }
    }

    /// Adds `source` to the objects.
    fn object(
        &mut self,
        source: &ObjectData,
        layer: &Layer,
        label: &str,
    ) -> Result<Addition, String> {
        let is_text = source.text.is_some();
        let geometry = self.geometry(source, layer)?;
        let tile = geometry.tile.as_ref().map(|(tile, _)| tile);
        let own = &source.properties;
        let inherited = match tile {
            Some(tile) => tile.properties.over(&layer.properties),
            None => layer.properties.clone(),
        };
        let to_world = layer.plane.to_world() * geometry.place;
        let bounds = geometry.outline.bounds();
        let points = geometry
            .outline
            .drawn_points()
            .iter()
            .chain(&source.waypoints);
        let object = MapObject {
            id: source.id,
            name: source.name.clone(),
            class: match tile {
                Some(tile) if source.class.is_empty() => Arc::clone(&tile.class),
                _ => source.class.as_str().into(),
            },
            layer: Arc::clone(&layer.name),
            level: Arc::clone(&source.level),
            pose: Pose::new(
                to_world.transform_point2(bounds.center()),
                // Tiled turns clockwise. Negating would make a zero negative.
                0.0 - (source.rotation % 360.0).to_radians(),
            ),
            size: bounds.size() / layer.plane.pixels_per_meter,
            points: points
                .map(|point| to_world.transform_point2(*point))
                .collect(),
            properties: own.over(&inherited),
            body: None,
        };

        let has_shapes = tile.is_some_and(|tile| !tile.shapes.is_empty());
        // A note or a marker in a solid layer is not meant to be solid itself.
        let is_marker = is_text || geometry.outline.is_point();
        let near = tile.map_or_else(|| own.clone(), |tile| own.over(&tile.properties));
        let solidity = if is_marker {
            own.solidity()?
        } else {
            (self.kit.walls).solidity(&near, &object.properties, &layer.mark)?
        };
        if solidity == Solidity::Unstated && !(is_marker || has_shapes || layer.has_parallax()) {
            let kit = &mut self.kit;
            (kit.walls).hint(&object.properties, &layer.mark, None, &mut kit.warnings);
        }
        let body_type = match solidity {
            Solidity::Body(body_type) => Some(body_type),
            Solidity::Unstated if has_shapes && !layer.has_parallax() => Some(BodyType::Fixed),
            Solidity::Unstated | Solidity::None => None,
        };
        let addition = match body_type {
            Some(body_type) => {
                if layer.has_parallax() {
                    self.kit
                        .warn(layer, "its bodies do not move with its parallax");
                }
                let mut body = Body::empty(body_type).look(look(&geometry, source, layer));
                body.pose = object.pose;
                body.name = Some(object.name.clone()).filter(|name| !name.is_empty());
                self.add_colliders(&mut body, &geometry, [own, &inherited], layer, label)?;
                body.colliders.shrink_to_fit();
                Addition::Body(Box::new(body))
            }
            None if tile.is_none() && source.pictures.is_empty() => {
                match text(source, geometry.place, layer) {
                    Some(label) => Addition::Text(label),
                    None => Addition::DebugLine(geometry.outline.path(geometry.place)),
                }
            }
            None => {
                let decal = |it: &Shown| it.decal(layer, geometry.place, source.opacity);
                Addition::Decals(geometry.shown.iter().map(decal).collect())
            }
        };
        self.objects.push(object);
        Ok(addition)
    }

    fn geometry(&mut self, source: &ObjectData, layer: &Layer) -> Result<Geometry, String> {
        let place = outline::placement(source.position, source.rotation);
        let is_shown = layer.visible && source.visible;
        let Some(used) = &source.tile else {
            return Ok(Geometry {
                outline: source.outline.clone(),
                place,
                tile: None,
                shown: self.pictures(if is_shown { &source.pictures } else { &[] })?,
            });
        };
        let kit = &mut self.kit;
        let tile = kit.tiles.get(&used.tileset, used.id)?;
        let stated = source.outline.bounds().size();
        let size = Vec2::select(stated.cmpeq(Vec2::ZERO), tile.size, stated);
        let in_box = tile.in_box(size, used.flips);
        let mut shown = Vec::new();
        if is_shown {
            shown.push(Shown {
                sprite: kit.tiles.sprite(&tile, &mut kit.budget)?,
                size: tile.size,
                in_box,
            });
        }
        Ok(Geometry {
            outline: Outline::Rect(size),
            place: place * Affine2::from_translation(-tile.placement.anchor * size),
            tile: Some((tile, in_box)),
            shown,
        })
    }

    pub(super) fn pictures(&mut self, pictures: &[Picture]) -> Result<Vec<Shown>, String> {
        let show = |Picture { paint, area }: &Picture| {
            Ok(Shown {
                sprite: self.kit.tiles.still(*paint, &mut self.kit.budget)?,
                size: area.size(),
                in_box: Affine2::from_translation(area.min),
            })
        };
        pictures.iter().map(show).collect()
    }

    /// A collision shape's properties rank between the object's own and those that it inherits.
    fn add_colliders(
        &mut self,
        body: &mut Body,
        geometry: &Geometry,
        [own, inherited]: [&Properties; 2],
        layer: &Layer,
        label: &str,
    ) -> Result<(), String> {
        let mut add = |outline: &Outline, to_body: Affine2, between: &Properties| {
            let material = own.over(between).over(inherited).material(body.body_type)?;
            if let Some(collider) =
                self.kit
                    .collider(outline, to_body, body.body_type, layer, label)?
            {
                self.kit.budget.colliders.add(1)?;
                body.colliders.push(material.apply(collider));
            }
            Ok(())
        };
        let to_body = geometry.to_body(layer);
        match &geometry.tile {
            None => add(&geometry.outline, to_body, &Properties::default()),
            Some((tile, in_box)) if tile.shapes.is_empty() => {
                let whole = Outline::Rect(tile.size);
                add(&whole, to_body * *in_box, &Properties::default())
            }
            Some((tile, in_box)) => tile.shapes.iter().try_for_each(|shape| {
                let to_body = to_body * *in_box * shape.placement;
                add(&shape.outline, to_body, &shape.properties)
            }),
        }
    }
}

/// What an object says, if it is a text that is shown.
fn text(source: &ObjectData, place: Affine2, layer: &Layer) -> Option<Label> {
    let (Some(text), Outline::Rect(size)) = (&source.text, &source.outline) else {
        return None;
    };
    (layer.visible && source.visible).then(|| Label {
        text: text.content.clone(),
        place,
        size: *size,
        alignment: text.alignment,
        // At this height the built-in font is about as wide as the editor's sans-serif.
        line_height: text.pixel_size,
        wraps: text.wraps,
        color: layer.tinted(text.color, source.opacity),
    })
}

/// How the body of an object is drawn: as its tile or its pictures, or not at all.
fn look(geometry: &Geometry, source: &ObjectData, layer: &Layer) -> Look {
    let looks = geometry.shown.iter().map(|shown| {
        let sprite = shown.decal(layer, geometry.place, source.opacity).sprite;
        let to_body = geometry.to_body(layer) * shown.in_box;
        placed_look(sprite, to_body * Affine2::from_scale(shown.size))
    });
    Look::from_parts(looks.flat_map(|look| look.parts().to_vec()))
}

/// `place` takes the sprite, as a unit square, to the body's metres.
fn placed_look(sprite: Sprite, place: Affine2) -> Look {
    // A sprite's right and up, in the body's metres.
    let (right, up) = (place.x_axis, -place.y_axis);
    // A diagonal flip swaps the axes, which a sprite can show only by a quarter turn.
    let axis = if right.y == 0.0 { Vec2::X } else { Vec2::Y };
    let sprite = sprite.size(right.length(), up.length());
    let sprite = sprite.flip_x(right.dot(axis) < 0.0);
    let sprite = sprite.flip_y(up.dot(axis.perp()) < 0.0);
    let center = place.transform_point2(Vec2::splat(0.5));
    Look::sprite(sprite).at(Pose::new(center, axis.to_angle()))
}
