//! What a layer inherits from the groups around it, and passes to its tiles and objects.

use std::sync::Arc;

use glam::Vec4;

use crate::files::tiled::properties::{self, Builtin, Properties};
use crate::graphics::map_layer::{Decal, Plane};
use crate::graphics::{Color, Sampling, Sprite};
use crate::math::{Affine2, Vec2, vec2};

/// A layer's settings, combined with those of the groups around it.
#[derive(Clone)]
pub(super) struct Layer {
    pub name: Arc<str>,
    pub plane: Plane,
    pub visible: bool,
    pub properties: Properties,
    /// Red, green, blue and opacity, from 0 to 1.
    tint: Vec4,
    sampling: Option<Sampling>,
}

impl Layer {
    /// What the top-level layers inherit. Of the map's properties, that is only `sampling`.
    pub(super) fn root(plane: Plane, map_properties: &Properties) -> Result<Self, String> {
        Ok(Self {
            name: "".into(),
            plane,
            visible: true,
            properties: Properties::default(),
            tint: Vec4::ONE,
            sampling: sampling(map_properties)?,
        })
    }

    pub(super) fn child(&self, layer: &tiled::LayerData) -> Result<Self, String> {
        let own = Properties::new(&layer.properties);
        let Color { r, g, b, a } = layer.tint_color.map_or(Color::WHITE, properties::color);
        let tint = Vec4::from([r, g, b, a].map(f32::from)) / 255.0;
        Ok(Self {
            name: layer.name.as_str().into(),
            plane: Plane {
                offset: self.plane.offset + vec2(layer.offset_x, layer.offset_y),
                parallax: self.plane.parallax * vec2(layer.parallax_x, layer.parallax_y),
                ..self.plane
            },
            visible: self.visible && layer.visible,
            tint: self.tint * tint * Vec4::ONE.with_w(layer.opacity),
            sampling: sampling(&own)?.or(self.sampling),
            properties: own.over(&self.properties),
        })
    }

    pub(super) fn has_parallax(&self) -> bool {
        self.plane.parallax != Vec2::ONE
    }

    /// `sprite` in this layer's colours. `place` takes its `size` in pixels to the layer's pixels.
    pub(super) fn decal(&self, sprite: &Sprite, size: Vec2, place: Affine2, opacity: f32) -> Decal {
        let tint = (self.tint * Vec4::ONE.with_w(opacity) * 255.0).round();
        let [r, g, b, a] = tint.to_array().map(|channel| channel as u8);
        // Pixel art stays hard. Tiled smooths only what the map itself scales or turns.
        let is_unit = |axis: Vec2| axis.abs() == Vec2::X || axis.abs() == Vec2::Y;
        let natural = match is_unit(place.x_axis) && is_unit(place.y_axis) {
            true => Sampling::Nearest,
            false => Sampling::Bilinear,
        };
        let sprite = sprite.clone().tint(Color::rgba(r, g, b, a));
        Decal {
            sprite: sprite.sampling(self.sampling.unwrap_or(natural)),
            place: place * Affine2::from_scale(size),
        }
    }
}

fn sampling(properties: &Properties) -> Result<Option<Sampling>, String> {
    let choices = [
        ("nearest", Sampling::Nearest),
        ("bilinear", Sampling::Bilinear),
    ];
    properties.choice(Builtin::Sampling, &choices)
}
