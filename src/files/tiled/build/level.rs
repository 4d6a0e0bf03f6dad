//! Builds a map's layers from the bottom up, and then the world from them.

use std::mem::take;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use tiled::LayerType;

use super::builder::Builder;
use super::editable::Editable;
use super::kit::Kit;
use super::layer::Layer;
use super::object_layer::label;
use super::tiles::Tiles;
use super::walls::Walls;
use crate::files::crowding;
use crate::files::tiled::collision::solids::Solids;
use crate::files::tiled::gid::Gid;
use crate::files::tiled::limits::Budget;
use crate::files::tiled::object::MapObject;
use crate::files::tiled::options::MapOptions;
use crate::files::tiled::parse::cells::Cells;
use crate::files::tiled::parse::documents::Documents;
use crate::files::tiled::properties::{self, Properties};
use crate::graphics::grid::Block;
use crate::graphics::map_layer::{Content, Plane};
use crate::graphics::{Color, Image, Sprite};
use crate::math::{Affine2, Rect, Vec2, vec2};
use crate::model::{Body, Camera};
use crate::world::World;

/// The `z` of the lowest layer. A layer or an object adds at most 1, so their limits keep every `z`
/// below 0, where a game's own bodies are drawn.
const BOTTOM: i32 = -1_000_000;

/// A repeating image is first repeated up to this many pixels, so that a frame needs few copies.
const MIN_REPEAT_PIXELS: u32 = 64;

/// What a map becomes.
#[derive(Clone)]
pub(crate) struct Level {
    pub world: World,
    /// In the map's pixels.
    pub area: Rect,
    pub pixels_per_meter: f32,
    pub properties: Properties,
    pub objects: Vec<MapObject>,
    /// Each layer's name and highest `z`.
    pub layer_zs: Vec<(Arc<str>, i32)>,
    /// Each tileset's name, and the gid of its first tile.
    pub tilesets: Vec<(String, u32)>,
    pub warnings: Vec<String>,
}

pub(crate) fn build(
    map: &tiled::Map,
    documents: &mut Documents,
    options: &MapOptions,
) -> Result<Level, String> {
    let properties = Properties::new(&map.properties);
    let pixels_per_meter = properties.pixels_per_meter()?;
    let pixels_per_meter = pixels_per_meter.unwrap_or(map.tile_width as f32);
    // Tiled's manual subtracts the origin from the camera, but from 1.8.3 on its editor adds it.
    let origin = vec2(map.parallax_origin_x, map.parallax_origin_y);
    let plane = Plane {
        pixels_per_meter,
        offset: Vec2::ZERO,
        parallax: Vec2::ONE,
        parallax_origin: match documents.subtracts_parallax_origin {
            true => origin,
            false => -origin,
        },
    };
    let root = Layer::root(plane, &properties)?;
    let first_gids = documents.copies[0].first_gids.iter().copied();
    let mut kit = Kit {
        tilesets: first_gids.zip(map.tilesets().iter().cloned()).collect(),
        cell_size: vec2(map.tile_width as f32, map.tile_height as f32),
        tiles: Tiles::new(take(&mut documents.images)),
        walls: Walls::new(&options.solid),
        budget: take(&mut documents.budget),
        warnings: take(&mut documents.warnings),
    };
    let mut cells = documents.cells.iter();
    (map.layers()).try_for_each(|layer| check_tiles(layer, &mut cells, &mut kit))?;
    let mut builder = Builder {
        map,
        kit,
        solids: Solids::new(pixels_per_meter),
        bodies: Vec::new(),
        objects: Vec::new(),
        tile_area: None,
        z: BOTTOM,
        map_layers: Vec::new(),
        tile_layers: Vec::new(),
        cells: take(&mut documents.cells).into_iter(),
        layer_zs: Vec::new(),
    };
    for layer in map.layers() {
        builder.layer(layer, &root)?;
    }
    builder.finish(plane, properties, options.editable)
}

/// Refuses a tile that its tileset lacks before any image has been decoded.
fn check_tiles(
    layer: tiled::Layer<'_>,
    cells: &mut std::slice::Iter<'_, Cells>,
    kit: &mut Kit,
) -> Result<(), String> {
    let placed = |place: String, problem: String| {
        format!("layer \"{:.60}\": {place}: {problem}", layer.name)
    };
    match layer.layer_type() {
        LayerType::Tiles(_) => {
            let blocks = cells.next().into_iter().flat_map(Cells::blocks);
            let mut seen = FxHashSet::default();
            for (cell, gid) in blocks
                .flat_map(Block::cells)
                .map(|(cell, gid)| (cell, Gid(gid)))
            {
                if gid.number() != 0 && seen.insert(gid.number()) {
                    let place = || format!("column {}, row {}", cell.x, cell.y);
                    let checked = kit.budget.checked_tiles.add(1).and_then(|()| kit.tile(gid));
                    checked.map_err(|problem| placed(place(), problem))?;
                }
            }
        }
        LayerType::Objects(objects) => {
            for object in objects.objects() {
                let tile = object
                    .get_tile()
                    .map(|it| kit.tiles.get(it.get_tileset(), it.id()));
                let place = || label(object.id(), &object.name);
                tile.transpose()
                    .map_err(|problem| placed(place(), problem))?;
            }
        }
        LayerType::Group(group) => {
            (group.layers()).try_for_each(|it| check_tiles(it, cells, kit))?
        }
        LayerType::Image(_) => {}
    }
    Ok(())
}

impl Builder<'_> {
    fn layer(&mut self, source: tiled::Layer<'_>, parent: &Layer) -> Result<(), String> {
        let placed = |problem: String| format!("layer \"{:.60}\": {problem}", source.name);
        let layer = parent.child(&source, &mut self.kit.walls).map_err(placed)?;
        if source.blend_mode != "normal" {
            let mode = &source.blend_mode;
            let warning = format!("the blend mode \"{mode:.40}\" is drawn as \"normal\"");
            self.kit.warn(&layer, warning);
        }
        self.z += 1;
        let index = self.layer_zs.len();
        self.layer_zs.push((Arc::clone(&layer.name), self.z));
        match source.layer_type() {
            LayerType::Tiles(_) => {
                let cells = self.cells.next().unwrap_or_default();
                self.tile_layer(&layer, cells).map_err(placed)?;
            }
            LayerType::Objects(objects) => self.object_layer(&layer, objects).map_err(placed)?,
            LayerType::Image(image) => self.image_layer(&layer, &image).map_err(placed)?,
            LayerType::Group(group) => {
                for child in group.layers() {
                    self.layer(child, &layer)?;
                }
            }
        }
        // Its objects or its child layers may have raised `z`.
        self.layer_zs[index].1 = self.z;
        Ok(())
    }

    fn image_layer(&mut self, layer: &Layer, source: &tiled::ImageLayerData) -> Result<(), String> {
        let Some(image) = source.image.as_ref().filter(|_| layer.visible) else {
            return Ok(());
        };
        let (images, budget) = (&mut self.kit.tiles.images, &mut self.kit.budget);
        let mut image = images.decode(images.find(image)?.0, budget)?;
        let repeats = [source.repeat_x, source.repeat_y];
        let period = |side: u32, repeats| match repeats {
            true => MIN_REPEAT_PIXELS.next_multiple_of(side),
            false => side,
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

    fn finish(
        mut self,
        plane: Plane,
        properties: Properties,
        is_editable: bool,
    ) -> Result<Level, String> {
        let cells = vec2(self.map.width as f32, self.map.height as f32).max(Vec2::ONE);
        let stated = Rect::new(Vec2::ZERO, cells * self.kit.cell_size);
        let area = self.tile_area.filter(|_| self.map.infinite());
        let area = area.unwrap_or(stated);

        let tiles = self.solids.into_bodies(&mut self.kit.budget)?;
        let mut bodies = self.bodies;
        bodies.splice(0..0, tiles.into_iter().map(|body| (body, None)));
        let placed = |object: Option<&MapObject>, problem: String| match object {
            Some(object) => {
                let label = label(object.id, &object.name);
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
        for fault in kit.tiles.images.faults() {
            kit.warnings.add(format!("{fault}; nothing shows it"));
        }
        let warnings = take(&mut kit.warnings.0);
        let tilesets = Vec::from_iter(
            kit.tilesets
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
            let source = Editable::new(self.kit, self.tile_layers, plane.pixels_per_meter);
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
        let corner = |pixel| plane.to_world().transform_point2(pixel);
        let camera = Camera::fit(Rect::new(corner(area.min), corner(area.max)));
        let fitted = world.cut_camera(camera);
        fitted.map_err(|cause| format!("the map's size in metres is out of range: {cause}"))?;
        if let Some(color) = self.map.background_color.map(properties::color) {
            // A translucent background is shown over white.
            let opacity = f32::from(color.a) / 255.0;
            world.set_background(Color::WHITE.lerp(color.with_alpha(255), opacity));
        }
        Ok(Level {
            tilesets,
            warnings,
            world,
            area,
            pixels_per_meter: plane.pixels_per_meter,
            properties,
            objects: self.objects,
            layer_zs: self.layer_zs,
        })
    }
}

fn repeated(image: &Image, width: u32, height: u32) -> Image {
    let rows = image.pixels().chunks(image.width() as usize).cycle();
    let rows = rows.take(height as usize);
    let pixels = rows.flat_map(|row| row.iter().cycle().take(width as usize));
    Image::from_premultiplied(width, height, pixels.copied().collect())
}
