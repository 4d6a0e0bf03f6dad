//! A map and its layers.

use glam::{IVec2, ivec2};

use super::data::{self, Area, CELLS};
use super::element::{Element, PIXELS, SHARE};
use super::reader::{Reader, Syntax};
use crate::error::Result;
use crate::files::levels::cells::TileGrid;
use crate::files::levels::loader::Loader;
use crate::files::levels::model::{LayerContent, LayerData, Model, TileLayer};
use crate::graphics::Color;
use crate::math::{Rect, Vec2};

/// Whether each draws a row from the right, and the rows from the bottom.
const RENDER_ORDERS: [(&str, (bool, bool)); 4] = [
    ("right-down", (false, false)),
    ("right-up", (false, true)),
    ("left-down", (true, false)),
    ("left-up", (true, true)),
];

/// Reads the map called `name`, whose text is `syntax`.
pub(in crate::files::levels) fn read(
    syntax: &Syntax<'_>,
    loader: &mut Loader,
    name: &str,
) -> Result<Model> {
    Reader::new(loader, name).parse(syntax, "map", map)
}

/// What the layers take from their map.
struct Setting<'m> {
    model: &'m Model,
    /// In cells.
    size: IVec2,
    parallax_origin: Vec2,
}

fn map(reader: &mut Reader<'_>, map: &Element<'_>) -> Result<Model> {
    let orientation = map.get("orientation");
    let orientation = orientation.ok_or_else(|| map.missing("orientation"))?;
    if !orientation.trim().eq_ignore_ascii_case("orthogonal") {
        return Err(map.fail(format!(
            "the map's orientation is \"{orientation:.40}\"; only orthogonal maps can be opened"
        )));
    }
    let size = ivec2(
        map.required("width", CELLS)?,
        map.required("height", CELLS)?,
    );
    let side = |name| map.required(name, 1..=1 << 16);
    let cell_size = ivec2(side("tilewidth")?, side("tileheight")?).as_vec2();
    let properties = reader.properties([map])?;
    let pixels_per_meter = properties.pixels_per_meter().map_err(|it| map.fail(it))?;
    let (leftwards, upwards) = map.choice("renderorder", &RENDER_ORDERS)?;
    let mut model = Model {
        pixels_per_meter: pixels_per_meter.unwrap_or(cell_size.x),
        cell_size,
        area: Rect::new(Vec2::ZERO, size.max(IVec2::ONE).as_vec2() * cell_size),
        is_infinite: map.flag("infinite", false)?,
        background: map.color("backgroundcolor")?,
        leftwards,
        upwards,
        properties,
        tilesets: reader.tilesets(map)?,
        ..Model::default()
    };
    // Tiled's manual subtracts the origin from the camera, but from 1.8.3 on its editor adds it.
    let origin = map.vector(["parallaxoriginx", "parallaxoriginy"], &PIXELS, Vec2::ZERO)?;
    let editor = map.get("tiledversion").unwrap_or_default().trim();
    let subtracts = ["1.8.0", "1.8.1", "1.8.2"].contains(&editor);
    let setting = Setting {
        model: &model,
        size,
        parallax_origin: if subtracts { origin } else { -origin },
    };
    model.layers = layers(reader, map, &setting)?;
    Ok(model)
}

fn layers(
    reader: &mut Reader<'_>,
    owner: &Element<'_>,
    setting: &Setting<'_>,
) -> Result<Vec<LayerData>> {
    let children = owner.children.iter();
    let layers = children.filter(|child| !matches!(child.name, "properties" | "tileset"));
    layers.map(|it| layer(reader, it, setting)).collect()
}

fn layer(
    reader: &mut Reader<'_>,
    element: &Element<'_>,
    setting: &Setting<'_>,
) -> Result<LayerData> {
    let counted = reader.loader.budget.layers.add(1);
    counted.map_err(|problem| element.fail(problem))?;
    let name = element.get("name").unwrap_or_default();
    if let Some(mode) = element.get("mode").filter(|mode| *mode != "normal") {
        reader.loader.warnings.add(format!(
            "layer \"{name:.60}\": the blend mode \"{mode:.40}\" is drawn as \"normal\""
        ));
    }
    let position = element.vector(["x", "y"], &PIXELS, Vec2::ZERO)?;
    let content = match element.name {
        "layer" => tiles(reader, element, position, setting)?,
        "objectgroup" => LayerContent::Objects {
            objects: reader.objects(element, Some(&setting.model.tilesets))?,
            is_top_down: element.choice("draworder", &[("topdown", true), ("index", false)])?,
        },
        "imagelayer" => LayerContent::Image {
            image: reader.image(element)?,
            repeats: [
                element.flag("repeatx", false)?,
                element.flag("repeaty", false)?,
            ],
        },
        _ => LayerContent::Group(layers(reader, element, setting)?),
    };
    // Old versions of Tiled wrote an image layer's offset as x and y.
    let is_image = element.name == "imagelayer";
    let old_offset = if is_image { position } else { Vec2::ZERO };
    Ok(LayerData {
        visible: element.flag("visible", true)?,
        opacity: element.real("opacity", &SHARE, 1.0)?,
        tint: element.color("tintcolor")?.unwrap_or(Color::WHITE),
        offset: element.vector(["offsetx", "offsety"], &PIXELS, old_offset)?,
        parallax: element.vector(["parallaxx", "parallaxy"], &(-1000.0..=1000.0), Vec2::ONE)?,
        parallax_origin: setting.parallax_origin,
        properties: reader.properties([element])?,
        ..LayerData::new(name, content)
    })
}

/// `position` is the cell at which its data begins.
fn tiles(
    reader: &mut Reader<'_>,
    layer: &Element<'_>,
    position: Vec2,
    setting: &Setting<'_>,
) -> Result<LayerContent> {
    let is_whole = position.fract().cmpeq(Vec2::ZERO);
    let area = Area {
        corner: Vec2::select(is_whole, position, Vec2::ZERO).as_ivec2(),
        size: ivec2(
            layer.whole("width", CELLS)?.unwrap_or(setting.size.x),
            layer.whole("height", CELLS)?.unwrap_or(setting.size.y),
        ),
    };
    let whole = (!setting.model.is_infinite).then_some(area);
    let mut grid = TileGrid::default();
    for element in layer.all("data") {
        data::read(element, whole, &mut grid, &mut reader.loader.budget)?;
    }
    Ok(LayerContent::Tiles(TileLayer {
        cell_size: setting.model.cell_size,
        grids: vec![grid],
        levels: Vec::new(),
    }))
}
