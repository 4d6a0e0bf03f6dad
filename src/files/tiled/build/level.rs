//! Builds a map's layers from the bottom up, and then the world from them.

use std::sync::Arc;

use tiled::LayerType;

use super::builder::Builder;
use super::layer::Layer;
use super::object_layer::label;
use super::tiles::Tiles;
use crate::files::crowding;
use crate::files::tiled::collision::solids::Solids;
use crate::files::tiled::object::MapObject;
use crate::files::tiled::parse::documents::Documents;
use crate::files::tiled::properties::{self, Properties};
use crate::graphics::map_layer::{Content, Plane};
use crate::graphics::{Color, Image, Sprite};
use crate::math::{Affine2, Rect, Vec2, vec2};
use crate::model::Camera;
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
}

pub(crate) fn build(map: &tiled::Map, documents: &mut Documents) -> Result<Level, String> {
    let properties = Properties::new(&map.properties);
    let pixels_per_meter = properties.pixels_per_meter()?;
    let pixels_per_meter = pixels_per_meter.unwrap_or(map.tile_width as f32);
    let plane = Plane {
        pixels_per_meter,
        offset: Vec2::ZERO,
        parallax: Vec2::ONE,
        parallax_origin: vec2(map.parallax_origin_x, map.parallax_origin_y),
    };
    let root = Layer::root(plane, &properties)?;
    let mut builder = Builder {
        map,
        first_gids: &documents.copies[0].first_gids,
        budget: &mut documents.budget,
        warnings: &mut documents.warnings,
        tiles: Tiles::new(std::mem::take(&mut documents.images)),
        solids: Solids::new(pixels_per_meter),
        bodies: Vec::new(),
        objects: Vec::new(),
        tile_area: None,
        z: BOTTOM,
        map_layers: Vec::new(),
        cells: std::mem::take(&mut documents.cells).into_iter(),
        layer_zs: Vec::new(),
    };
    for layer in map.layers() {
        builder.layer(layer, &root)?;
    }
    builder.finish(plane, properties)
}

impl Builder<'_> {
    fn layer(&mut self, source: tiled::Layer<'_>, parent: &Layer) -> Result<(), String> {
        let placed = |problem: String| format!("layer \"{:.60}\": {problem}", source.name);
        let layer = parent.child(&source).map_err(placed)?;
        if source.blend_mode != "normal" {
            let mode = &source.blend_mode;
            let warning = format!("the blend mode \"{mode:.40}\" is drawn as \"normal\"");
            self.warn(&layer, warning);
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
        let mut image = self.tiles.images.get(image, self.budget)?;
        let repeats = [source.repeat_x, source.repeat_y];
        let period = |side: u32, repeats| match repeats {
            true => MIN_REPEAT_PIXELS.next_multiple_of(side),
            false => side,
        };
        let width = period(image.width(), repeats[0]);
        let height = period(image.height(), repeats[1]);
        if (width, height) != (image.width(), image.height()) {
            let pixels = u64::from(width) * u64::from(height);
            self.budget.image_pixels.add(pixels)?;
            image = repeated(&image, width, height);
        }
        let size = vec2(width as f32, height as f32);
        let decal = layer.decal(&Sprite::new(&image), size, Affine2::IDENTITY, 1.0);
        self.show(layer, Content::Backdrop { decal, repeats });
        Ok(())
    }

    fn finish(mut self, plane: Plane, properties: Properties) -> Result<Level, String> {
        let cells = vec2(self.map.width as f32, self.map.height as f32).max(Vec2::ONE);
        let stated = Rect::new(Vec2::ZERO, cells * self.cell_size());
        let area = self.tile_area.filter(|_| self.map.infinite());
        let area = area.unwrap_or(stated);

        let tiles = self.solids.into_bodies(self.budget)?;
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

        let mut world = World::new();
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
        self.map_layers.sort_by_key(|layer| layer.z);
        world.set_map_layers(self.map_layers.into());
        Ok(Level {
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
