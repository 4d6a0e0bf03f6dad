//! What a layer inherits from the groups around it, and passes to its tiles and objects.

use std::sync::Arc;

use glam::Vec4;

use super::walls::{LayerMark, Walls};
use crate::files::levels::model::{LayerData, Model};
use crate::files::levels::properties::{Builtin, Properties};
use crate::graphics::decal::Decal;
use crate::graphics::map_layer::Plane;
use crate::graphics::{Color, Sampling, Sprite};
use crate::math::{Affine2, Vec2};

/// A layer's settings, combined with those of the groups around it.
#[derive(Clone)]
pub(super) struct Layer {
    pub name: Arc<str>,
    pub plane: Plane,
    /// Whether its pixels are of another size than the map's.
    pub is_scaled: bool,
    pub cell_size: Vec2,
    pub visible: bool,
    pub properties: Properties,
    pub mark: LayerMark,
    /// Red, green, blue and opacity, from 0 to 1.
    tint: Vec4,
    sampling: Option<Sampling>,
}

impl Layer {
    /// What the top-level layers inherit. Of the map's properties, that is only `sampling`.
    pub(super) fn root(model: &Model) -> Result<Self, String> {
        Ok(Self {
            name: "".into(),
            plane: Plane {
                pixels_per_meter: model.pixels_per_meter,
                offset: Vec2::ZERO,
                parallax: Vec2::ONE,
                parallax_origin: Vec2::ZERO,
            },
            is_scaled: false,
            cell_size: model.cell_size,
            visible: true,
            properties: Properties::default(),
            mark: LayerMark::default(),
            tint: Vec4::ONE,
            sampling: sampling(&model.properties)?.or(model.sampling),
        })
    }

    pub(super) fn child(&self, layer: &LayerData, walls: &mut Walls) -> Result<Self, String> {
        Ok(Self {
            name: Arc::clone(&layer.name),
            plane: Plane {
                pixels_per_meter: self.plane.pixels_per_meter / layer.scale,
                offset: self.plane.offset + layer.offset,
                parallax: self.plane.parallax * layer.parallax,
                parallax_origin: layer.parallax_origin,
            },
            is_scaled: layer.scale != 1.0,
            cell_size: self.cell_size,
            visible: self.visible && layer.visible,
            properties: layer.properties.over(&self.properties),
            mark: walls.mark(&layer.name, &self.mark),
            tint: self.tint * shares(layer.tint) * Vec4::ONE.with_w(layer.opacity),
            sampling: sampling(&layer.properties)?.or(self.sampling),
        })
    }

    pub(super) fn has_parallax(&self) -> bool {
        self.plane.parallax != Vec2::ONE
    }

    pub(super) fn tinted(&self, color: Color, opacity: f32) -> Color {
        let tint = (self.tint * shares(color) * Vec4::ONE.with_w(opacity) * 255.0).round();
        let [r, g, b, a] = tint.to_array().map(|channel| channel as u8);
        Color::rgba(r, g, b, a)
    }

    /// `sprite` in this layer's colours. `place` takes its `size` in pixels to the layer's pixels.
    pub(super) fn decal(&self, sprite: &Sprite, size: Vec2, place: Affine2, opacity: f32) -> Decal {
        // Pixel art stays hard. Tiled smooths only what the map itself scales or turns.
        let is_unit = |axis: Vec2| axis.abs() == Vec2::X || axis.abs() == Vec2::Y;
        let natural = if is_unit(place.x_axis) && is_unit(place.y_axis) {
            Sampling::Nearest
        } else {
            Sampling::Bilinear
        };
        let sprite = sprite.clone().tint(self.tinted(Color::WHITE, opacity));
        Decal {
            sprite: sprite.sampling(self.sampling.unwrap_or(natural)),
            place: place * Affine2::from_scale(size),
        }
    }
}

fn shares(Color { r, g, b, a }: Color) -> Vec4 {
    Vec4::from([r, g, b, a].map(f32::from)) / 255.0
}

fn sampling(properties: &Properties) -> Result<Option<Sampling>, String> {
    let choices = [
        ("nearest", Sampling::Nearest),
        ("bilinear", Sampling::Bilinear),
    ];
    properties.choice(Builtin::Sampling, &choices)
}
