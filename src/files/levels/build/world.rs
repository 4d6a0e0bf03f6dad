//! Builds a map's layers from the bottom up, and then the world from them.

use std::mem::take;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::builder::Builder;
use super::editable::Editable;
use super::kit::Kit;
use super::layer::Layer;
use super::object_layer::label;
use super::tiles::Tiles;
use super::walls::Walls;
use crate::files::crowding;
use crate::files::levels::collision::solids::Solids;
use crate::files::levels::images::ImageKey;
use crate::files::levels::info::{LayerInfo, LayerKind, LevelInfo};
use crate::files::levels::limits::Budget;
use crate::files::levels::loader::Loader;
use crate::files::levels::model::{LayerContent, LayerData, Model};
use crate::files::levels::object::MapObject;
use crate::files::levels::options::MapOptions;
use crate::files::levels::properties::Properties;
use crate::graphics::grid::Block;
use crate::graphics::map_layer::Content;
use crate::graphics::{Color, Image, Sprite};
use crate::math::{Affine2, Rect, vec2};
use crate::model::{Body, Camera};
use crate::world::World;

/// The `z` of the lowest layer. A layer or an object adds at most 1, so their limits keep every `z`
/// below 0, where a game's own bodies are drawn.
const BOTTOM: i32 = -1_000_000;

/// A repeating image is first repeated up to this many pixels, so that a frame needs few copies.
const MIN_REPEAT_PIXELS: u32 = 64;

/// What a map becomes.
#[derive(Clone)]
pub(crate) struct Built {
    pub world: World,
    /// In the map's pixels.
    pub area: Rect,
    pub pixels_per_meter: f32,
    pub properties: Properties,
    pub objects: Vec<MapObject>,
    pub layers: Vec<LayerInfo>,
    pub levels: Vec<LevelInfo>,
    /// Each tileset's name, and the gid of its first tile.
    pub tilesets: Vec<(String, u32)>,
    pub warnings: Vec<String>,
}

pub(in crate::files::levels) fn build(
    mut model: Model,
    loader: &mut Loader,
    options: &MapOptions,
) -> Result<Built, String> {
    let root = Layer::root(&model)?;
    let mut kit = Kit {
        tilesets: take(&mut model.tilesets),
        tiles: Tiles::new(take(&mut loader.images)),
        walls: Walls::new(&options.solid),
        budget: take(&mut loader.budget),
        warnings: take(&mut loader.warnings),
    };
    (model.layers.iter()).try_for_each(|layer| check_tiles(layer, &mut kit))?;
    let mut builder = Builder {
        kit,
        solids: Solids::new(model.pixels_per_meter),
        bodies: Vec::new(),
        objects: Vec::new(),
        tile_area: None,
        z: BOTTOM,
        map_layers: Vec::new(),
        leftwards: model.leftwards,
        upwards: model.upwards,
        tile_layers: Vec::new(),
        layers: Vec::new(),
    };
    for layer in take(&mut model.layers) {
        builder.layer(layer, &root)?;
    }
    builder.finish(model, &root, options.editable)
}

/// Refuses a tile that its tileset lacks before any image has been decoded.
fn check_tiles(layer: &LayerData, kit: &mut Kit) -> Result<(), String> {
    let placed = |place: String, problem: String| {
        format!("layer \"{:.60}\": {place}: {problem}", layer.name)
    };
    match &layer.content {
        LayerContent::Tiles(tiles) => {
            let mut seen = FxHashSet::default();
            let cells = tiles.grids.iter().flat_map(|grid| {
                let cells = grid.blocks.values().flat_map(Block::cells);
                cells.filter_map(|(cell, held)| Some((cell, grid.tile(held)?.gid)))
            });
            for (cell, gid) in cells.filter(|(_, gid)| seen.insert(gid.number())) {
                let place = || format!("column {}, row {}", cell.x, cell.y);
                let checked = kit.budget.checked_tiles.add(1).and_then(|()| kit.tile(gid));
                checked.map_err(|problem| placed(place(), problem))?;
            }
        }
        LayerContent::Objects { objects, .. } => {
            for object in objects {
                let tile = (object.tile.as_ref()).map(|it| kit.tiles.get(&it.tileset, it.id));
                let place = || label(object.id, &object.name, &object.level);
                tile.transpose()
                    .map_err(|problem| placed(place(), problem))?;
            }
        }
        LayerContent::Group(layers) => layers.iter().try_for_each(|it| check_tiles(it, kit))?,
        LayerContent::Image { .. } | LayerContent::Backgrounds(_) => {}
    }
    Ok(())
}

impl Builder {
    fn layer(&mut self, source: LayerData, parent: &Layer) -> Result<(), String> {
        let placed = |problem: String| format!("layer \"{:.60}\": {problem}", source.name);
        let layer = parent.child(&source, &mut self.kit.walls).map_err(placed)?;
        self.z += 1;
        let index = self.list(&source, &layer);
        match source.content {
            LayerContent::Tiles(tiles) => self.tile_layer(&layer, tiles).map_err(placed)?,
            LayerContent::Objects {
                objects,
                is_top_down,
            } => (self.object_layer(&layer, objects, is_top_down)).map_err(placed)?,
            LayerContent::Image { image, repeats } => {
                self.image_layer(&layer, image, repeats).map_err(placed)?;
            }
            LayerContent::Backgrounds(pictures) => {
                let shown = self.pictures(&pictures)?.into_iter();
                let decals = shown.map(|it| it.decal(&layer, Affine2::IDENTITY, 1.0));
                self.show_decals(&layer, &mut decals.collect());
            }
            LayerContent::Group(layers) => {
                for child in layers {
                    self.layer(child, &layer)?;
                }
            }
        }
        if let Some(index) = index {
            // Its objects or its child layers may have raised `z`.
            self.layers[index].z = self.z;
            self.layers[index].visible |= layer.visible;
        }
        Ok(())
    }

    /// Gives a layer its place among those that a game sees, if it has one.
    fn list(&mut self, source: &LayerData, layer: &Layer) -> Option<usize> {
        let kind = match &source.content {
            LayerContent::Tiles(tiles) if tiles.is_int_grid() => LayerKind::IntGrid,
            LayerContent::Tiles(_) => LayerKind::Tiles,
            LayerContent::Objects { .. } => LayerKind::Objects,
            LayerContent::Image { .. } => LayerKind::Image,
            LayerContent::Group(_) => LayerKind::Group,
            LayerContent::Backgrounds(_) => return None,
        };
        if source.spans_levels
            && let Some(index) = self.layers.iter().position(|it| it.name == layer.name)
        {
            return Some(index);
        }
        self.layers.push(LayerInfo {
            name: Arc::clone(&layer.name),
            kind,
            z: self.z,
            visible: layer.visible,
            properties: layer.properties.clone(),
        });
        Some(self.layers.len() - 1)
    }

    fn image_layer(
        &mut self,
        layer: &Layer,
        image: Option<ImageKey>,
        repeats: [bool; 2],
    ) -> Result<(), String> {
        let Some(image) = image.filter(|_| layer.visible) else {
            return Ok(());
        };
        let (images, budget) = (&mut self.kit.tiles.images, &mut self.kit.budget);
        let mut image = images.decode(image, budget)?;
        let period = |side: u32, repeats| {
            if repeats {
                MIN_REPEAT_PIXELS.next_multiple_of(side)
            } else {
                side
            }
        };
        let width = period(image.width(), repeats[0]);
        let height = period(image.height(), repeats[1]);
        if (width, height) != (image.width(), image.height()) {
            let pixels = u64::from(width) * u64::from(height);
            budget.image_pixels.add(pixels)?;
            image = repeated(&image, width, height);
        }
        let size = vec2(width as f32, height as f32);
        let decal = layer.decal(&Sprite::new(&image), size, Affine2::IDENTITY, 1.0);
        self.show(layer, Content::Backdrop { decal, repeats });
        Ok(())
    }

    fn finish(mut self, model: Model, root: &Layer, is_editable: bool) -> Result<Built, String> {
        let area = self.tile_area.filter(|_| model.is_infinite);
        let area = area.unwrap_or(model.area);

        let tiles = self.solids.into_bodies(&mut self.kit.budget)?;
        let mut bodies = self.bodies;
        bodies.splice(0..0, tiles.into_iter().map(|body| (body, None)));
        let placed = |object: Option<&MapObject>, problem: String| match object {
            Some(object) => {
                let label = label(object.id, &object.name, &object.level);
                format!("layer \"{:.60}\": {label}: {problem}", object.layer)
            }
            None => format!("the solid tiles: {problem}"),
        };
        crowding::check(bodies.iter().map(|(body, _)| body)).map_err(|crowd| {
            let object = bodies[crowd.body].1.map(|index| &self.objects[index]);
            placed(object, crowd.to_string())
        })?;

        let kit = &mut self.kit;
        kit.walls.warn_of_unused(&mut kit.warnings);
        let all = bodies.iter().map(|(body, _)| body);
        kit.walls.warn_of_no_ground(all, &mut kit.warnings);
        for fault in kit.tiles.images.faults() {
            kit.warnings.add(format!("{fault}; nothing shows it"));
        }
        let warnings = take(&mut kit.warnings.0);
        let tilesets = Vec::from_iter(
            kit.tilesets
                .0
                .iter()
                .map(|(first, it)| (it.name.clone(), *first)),
        );

        let mut world = World::new();
        self.map_layers.sort_by_key(|layer| layer.z);
        world.set_map_layers(self.map_layers.into());
        if is_editable {
            self.kit.decode_tilesets();
        }
        world.map_images = self.kit.tiles.images.finish();
        if is_editable {
            bodies.retain(|(_, object)| object.is_some());
            let source = Editable::new(self.kit, self.tile_layers, root);
            let mut colliders = Budget::default().colliders;
            let admit = |body: &Body| colliders.add(body.colliders.len() as u64);
            (world.make_tiles_editable(Arc::new(source), admit))
                .map_err(|why| placed(None, why))?;
        }
        for (body, index) in bodies {
            let object = index.map(|index| &mut self.objects[index]);
            match (world.spawn(body), object) {
                (Ok(id), Some(object)) => object.body = Some(id),
                (Ok(_), None) => {}
                (Err(cause), object) => return Err(placed(object.as_deref(), cause.to_string())),
            }
        }
        let corner = |pixel| root.plane.to_world().transform_point2(pixel);
        let camera = Camera::fit(Rect::new(corner(area.min), corner(area.max)));
        let fitted = world.cut_camera(camera);
        fitted.map_err(|cause| format!("the map's size in metres is out of range: {cause}"))?;
        if let Some(color) = model.background {
            // A translucent background is shown over white.
            let opacity = f32::from(color.a) / 255.0;
            world.set_background(Color::WHITE.lerp(color.with_alpha(255), opacity));
        }
        Ok(Built {
            tilesets,
            warnings,
            world,
            area,
            pixels_per_meter: model.pixels_per_meter,
            properties: model.properties,
            objects: self.objects,
            layers: self.layers,
            levels: model.levels,
        })
    }
}

fn repeated(image: &Image, width: u32, height: u32) -> Image {
    let rows = image.pixels().chunks(image.width() as usize).cycle();
    let rows = rows.take(height as usize);
    let pixels = rows.flat_map(|row| row.iter().cycle().take(width as usize));
    Image::from_premultiplied(width, height, pixels.copied().collect())
}
