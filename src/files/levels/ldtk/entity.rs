//! An entity as an object.

use std::sync::Arc;

use glam::{IVec2, UVec2, uvec2};

use super::definitions::Definitions;
use super::fields::Fields;
use super::pictures::Cutout;
use super::scalar;
use crate::files::json::{Entries, Field, Outcome};
use crate::files::levels::collision::outline::Outline;
use crate::files::levels::loader::Loader;
use crate::files::levels::model::{ObjectData, TileSheet};
use crate::files::levels::properties::{Properties, member_name};
use crate::math::{Vec2, vec2};

/// Where the entities of one layer of one level are.
pub(super) struct Site<'s> {
    pub level: &'s Arc<str>,
    /// The corner of that layer, in the pixels of the layer that it joins.
    pub origin: Vec2,
    pub cell_side: f32,
    /// Takes those pixels to the world.
    pub to_world: &'s dyn Fn(Vec2) -> Vec2,
}

pub(super) fn read<'a>(
    source: &Entries<'a>,
    site: &Site<'_>,
    definitions: &Definitions,
    loader: &mut Loader,
) -> Outcome<'a, ObjectData> {
    source.check(loader.budget.objects.add(1))?;
    let name = source.require("__identifier")?.text()?;
    let uid = source.require("defUid")?;
    let definition = definitions.entities.get(&scalar::id(uid)?);
    let definition =
        definition.ok_or_else(|| uid.must_be("the uid of one of the project's entities"))?;
    let length = |key| scalar::length(source.require(key)?);
    let size = IVec2::new(length("width")?, length("height")?).as_vec2();
    let pivot = |it: Field<'a>| it.pair("[x, y]", |it| scalar::real(it, -1000.0..=1000.0));
    let pivot = source
        .read("__pivot", pivot)?
        .map_or(Vec2::ZERO, Vec2::from);
    let position = site.origin + scalar::point(source.require("px")?)?.as_vec2() - pivot * size;

    let mut fields = fields(source, &name, loader)?;
    let mut waypoints = Vec::new();
    for (name, cell) in std::mem::take(&mut fields.points) {
        let middle = site.origin + (cell.as_vec2() + vec2(0.5, 0.5)) * site.cell_side;
        for (axis, meters) in ["x", "y"]
            .into_iter()
            .zip((site.to_world)(middle).to_array())
        {
            let (name, value) = (member_name(&name, axis), meters.to_string());
            source.check(fields.add(&name, &value, &mut loader.budget))?;
        }
        waypoints.push(middle - position);
    }

    let (cutout, of_tile) = match source.read("__tile", Field::entries)? {
        Some(rectangle) => tile(&rectangle, definitions, loader)?,
        None => (None, Properties::default()),
    };
    let pictures = cutout.map(|it| it.fit(definition.fit, size, pivot, &mut loader.budget));
    let properties = fields.finish().over(&of_tile);
    Ok(ObjectData {
        id: loader.budget.objects.count() as u32,
        name: name.to_string(),
        class: name.into_owned(),
        level: Arc::clone(site.level),
        position,
        opacity: definition.opacity,
        visible: !properties.is_true("hidden"),
        outline: if definition.is_round {
            Outline::Ellipse(size)
        } else {
            Outline::Rect(size)
        },
        pictures: source.check(pictures.transpose())?.unwrap_or_default(),
        waypoints,
        properties,
        ..ObjectData::default()
    })
}

/// Its identifier and its tags are properties that are true, unless a field has the name.
fn fields<'a>(source: &Entries<'a>, name: &str, loader: &mut Loader) -> Outcome<'a, Fields> {
    let (mut fields, budget) = (Fields::default(), &mut loader.budget);
    source.check(fields.add_flag(name, budget))?;
    source.check(fields.add("iid", &source.text("iid")?, budget))?;
    if let Some(tags) = source.get("__tags")? {
        tags.each(|tag| source.check(fields.add_flag(&tag.text()?, budget)))?;
    }
    fields.add_instances(source, budget)?;
    Ok(fields)
}

/// What a rectangle of a tileset shows, and the properties of its first tile.
fn tile<'a>(
    rectangle: &Entries<'a>,
    definitions: &Definitions,
    loader: &mut Loader,
) -> Outcome<'a, (Option<Cutout>, Properties)> {
    let tileset = definitions.tileset(rectangle.require("tilesetUid")?)?;
    tileset.warn_if_blank(loader);
    let texels = |key| scalar::texels(rectangle.require(key)?);
    let corner = uvec2(texels("x")?, texels("y")?);
    let size = uvec2(texels("w")?, texels("h")?);
    let properties = tileset.properties_at(corner.as_ivec2());
    let TileSheet::Columns(image, _) = tileset.tileset.sheet else {
        return Ok((None, properties));
    };
    // The last tiles of a sheet may reach out of its image.
    let whole = loader.images.size(image).map_or(UVec2::MAX, UVec2::from);
    let size = size.min(whole.saturating_sub(corner));
    if size.min_element() == 0 {
        let name = &tileset.tileset.name;
        return Err(rectangle.fault(format!(
            "the entity's tile is not in the image of the tileset \"{name:.60}\""
        )));
    }
    let cutout = Cutout {
        image,
        corner,
        size,
    };
    Ok((Some(cutout), properties))
}
