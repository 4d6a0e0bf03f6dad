//! What all the levels of a project share: its tilesets, and its kinds of layer and of entity.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::fields::Fields;
use super::pictures::Fit;
use super::scalar;
use super::tileset::{Numbering, TilesetDefinition};
use crate::files::json::{Entries, Field, Outcome};
use crate::files::levels::gid::Gid;
use crate::files::levels::images::Paint;
use crate::files::levels::limits::Budget;
use crate::files::levels::loader::Loader;
use crate::files::levels::model::{TileData, Tileset};
use crate::graphics::Color;
use crate::math::{Vec2, vec2};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LayerType {
    IntGrid,
    AutoLayer,
    Tiles,
    Entities,
}

pub(super) struct LayerDefinition {
    pub name: String,
    pub kind: LayerType,
    pub cell_side: i32,
    /// How much it lags behind the camera: 0 is fixed in the world.
    pub lag: Vec2,
    /// How large the editor shows it for that.
    pub scale: f32,
    /// Where a tile of another size lies in its cell, from 0 to 1.
    pub tile_pivot: Vec2,
    /// Whether the rules of another layer paint its values.
    pub is_source: bool,
    /// The values of an IntGrid layer, and the gid that 0 would have.
    values: Option<(Arc<Tileset>, Gid)>,
}

impl LayerDefinition {
    pub(super) fn gid_of(&self, value: u32) -> Option<Gid> {
        let (values, zero) = self.values.as_ref()?;
        (values.tiles.contains_key(&value)).then(|| Gid(zero.0 + value))
    }
}

pub(super) struct EntityDefinition {
    pub is_round: bool,
    pub fit: Fit,
    pub opacity: f32,
}

#[derive(Default)]
pub(super) struct Definitions {
    /// From the top down.
    pub layers: Vec<LayerDefinition>,
    /// These three are by their uids.
    layer_indices: HashMap<i32, usize>,
    pub entities: HashMap<i32, EntityDefinition>,
    tilesets: HashMap<i32, TilesetDefinition>,
    pub numbering: Numbering,
}

impl Definitions {
    /// `project` is the name of the project's file.
    pub(super) fn read<'a>(
        source: &Entries<'a>,
        project: &str,
        loader: &mut Loader,
    ) -> Outcome<'a, Self> {
        let mut all = Self::default();
        source.each("tilesets", |tileset| {
            let read = TilesetDefinition::read(&tileset, project, &mut all.numbering, loader)?;
            insert(&mut all.tilesets, &tileset, read)
        })?;
        source.each("entities", |entity| {
            entity.check(loader.budget.charge(1, 0))?;
            insert(&mut all.entities, &entity, entity_definition(&entity)?)
        })?;
        let (mut count, mut sources) = (Budget::default().layers, Vec::new());
        source.each("layers", |layer| {
            layer.check(count.add(1))?;
            insert(&mut all.layer_indices, &layer, all.layers.len())?;
            let read = all.layer(&layer, loader)?;
            if read.kind == LayerType::AutoLayer {
                sources.extend(layer.read("autoSourceLayerDefUid", scalar::id)?);
            }
            all.layers.push(read);
            Ok(())
        })?;
        for index in sources.iter().filter_map(|uid| all.layer_indices.get(uid)) {
            all.layers[*index].is_source = true;
        }
        Ok(all)
    }

    /// The index of the layer that `uid` refers to.
    pub(super) fn layer_index<'a>(&self, uid: Field<'a>) -> Outcome<'a, usize> {
        let found = self.layer_indices.get(&scalar::id(uid)?).copied();
        found.ok_or_else(|| uid.must_be("the uid of one of the project's layers"))
    }

    /// The tileset that `uid` refers to.
    pub(super) fn tileset<'a>(&self, uid: Field<'a>) -> Outcome<'a, &TilesetDefinition> {
        let found = self.tilesets.get(&scalar::id(uid)?);
        found.ok_or_else(|| uid.must_be("the uid of one of the project's tilesets"))
    }

    /// The side of the cells that a level is mostly built of.
    pub(super) fn cell_side(&self) -> Option<i32> {
        let first =
            |is_meant: fn(LayerType) -> bool| self.layers.iter().find(|it| is_meant(it.kind));
        let layer = first(|kind| kind == LayerType::IntGrid)
            .or(first(|kind| kind != LayerType::Entities))
            .or(self.layers.first());
        layer.map(|layer| layer.cell_side)
    }

    fn layer<'a>(
        &mut self,
        source: &Entries<'a>,
        loader: &mut Loader,
    ) -> Outcome<'a, LayerDefinition> {
        let kind = source.require("__type")?.choice(&[
            ("IntGrid", LayerType::IntGrid),
            ("AutoLayer", LayerType::AutoLayer),
            ("Tiles", LayerType::Tiles),
            ("Entities", LayerType::Entities),
        ])?;
        let factor = |key| {
            Ok(source
                .read(key, |it| scalar::real(it, -1.0..=1.0))?
                .unwrap_or(0.0))
        };
        let lag = vec2(factor("parallaxFactorX")?, factor("parallaxFactorY")?);
        let scales = source.read("parallaxScaling", Field::flag)?.unwrap_or(true);
        let mut layer = LayerDefinition {
            name: scalar::name(source.require("identifier")?)?.into_owned(),
            kind,
            cell_side: scalar::side(source.require("gridSize")?)?,
            lag,
            scale: if scales { (1.0 - lag.x).max(0.01) } else { 1.0 },
            tile_pivot: vec2(factor("tilePivotX")?, factor("tilePivotY")?),
            is_source: false,
            values: None,
        };
        if kind == LayerType::IntGrid {
            let values = Arc::new(self.values(source, &layer, loader)?);
            let count = values.tiles.keys().last().map_or(0, |last| last + 1);
            let zero = self.numbering.add(Arc::clone(&values), count.into());
            layer.values = Some((values, source.check(zero)?));
        }
        Ok(layer)
    }

    /// An IntGrid layer's values as tiles of one colour. The names by which `--solid` finds a value
    /// are properties that are true, and so one called `one_way` or `sensor` is just that.
    fn values<'a>(
        &self,
        source: &Entries<'a>,
        layer: &LayerDefinition,
        loader: &mut Loader,
    ) -> Outcome<'a, Tileset> {
        let budget = &mut loader.budget;
        let mut groups = HashMap::new();
        source.each("intGridValuesGroups", |group| {
            group.check(budget.charge(1, 0))?;
            insert(&mut groups, &group, group.text("identifier")?)
        })?;
        let mut tiles = BTreeMap::new();
        source.each("intGridValues", |value| {
            let number = scalar::whole(value.require("value")?, 1..=1 << 16)?;
            let name = value.text("identifier")?;
            let group = value.read("groupUid", scalar::id)?;
            let group = group.and_then(|uid| groups.get(&uid));
            let mut fields = Fields::default();
            if let Some(icon) = value.read("tile", Field::entries)? {
                let corner = scalar::offset(&icon, ["x", "y"])?;
                let tileset = self.tileset(icon.require("tilesetUid")?)?;
                for (name, text) in tileset.properties_at(corner).own().iter() {
                    icon.check(fields.add(name, text, budget))?;
                }
            }
            for word in [&*number.to_string(), &*name, group.map_or("", |it| it)] {
                if !word.is_empty() {
                    value.check(fields.add_flag(word, budget))?;
                    value.check(fields.add_flag(&format!("{}:{word}", layer.name), budget))?;
                }
            }
            let color = value.read("color", Field::color)?.unwrap_or(Color::BLACK);
            let tile = TileData {
                class: name.into_owned(),
                properties: fields.finish(),
                paint: Some(Paint::Color(color)),
                ..TileData::default()
            };
            match tiles.insert(number.cast_unsigned(), tile) {
                Some(_) => Err(value.fault(format!("the value {number} is defined twice"))),
                None => Ok(()),
            }
        })?;
        Ok(Tileset {
            name: layer.name.clone(),
            tile_size: [layer.cell_side.cast_unsigned(); 2],
            tiles,
            holds_values: true,
            ..Tileset::default()
        })
    }
}

fn entity_definition<'a>(source: &Entries<'a>) -> Outcome<'a, EntityDefinition> {
    let fits = [
        ("Stretch", Fit::Stretch),
        ("FitInside", Fit::Inside),
        ("Cover", Fit::Cover),
        ("FullSizeCropped", Fit::Cropped),
        ("FullSizeUncropped", Fit::Uncropped),
        ("Repeat", Fit::Repeat),
        ("NineSlice", Fit::NineSlice([0; 4])),
    ];
    let fit = source.read("tileRenderMode", |it| it.choice(&fits))?;
    let mut fit = fit.unwrap_or(Fit::Inside);
    if let Fit::NineSlice(borders) = &mut fit {
        *borders = scalar::four(source.require("nineSliceBorders")?, scalar::texels)?;
    }
    Ok(EntityDefinition {
        is_round: source.text("renderMode")?.eq_ignore_ascii_case("Ellipse"),
        fit,
        opacity: source.read("tileOpacity", scalar::share)?.unwrap_or(1.0),
    })
}

/// Puts `value` under the uid of `source`.
fn insert<'a, T>(table: &mut HashMap<i32, T>, source: &Entries<'a>, value: T) -> Outcome<'a, ()> {
    let uid = source.require("uid")?;
    match table.insert(scalar::id(uid)?, value) {
        Some(_) => Err(uid.must_be("a number that no other definition has")),
        None => Ok(()),
    }
}
