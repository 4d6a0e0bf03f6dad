//! Lists the light of one view, which is painted at a low resolution and multiplies the world.
//!
//! Each lamp is a square whose holes are its shadows, so their edges are smoothed by exact area.

use std::f32::consts::{PI, TAU};

use glam::{DAffine2, DMat2};

use super::basis::Space;
use super::light::{Light, Lighting};
use super::shadows::Casters;
use crate::graphics::{Color, Sampling};
use crate::math::{Rect, Vec2, vec2};
use crate::raster::Enlargement;
use crate::raster::draw_list::{Blend, Colors, Cone, DrawList, Item, Shader, Sink};
use crate::sample::Viewport;

/// Light changes slowly, so a texel of four pixels loses only the hardness of a shadow's edge.
pub(super) const ENLARGEMENT: Enlargement = Enlargement {
    factor: 4.0,
    sampling: Sampling::Bilinear,
    blend: Blend::Tint,
};
/// The share of a cone's width in which it has its whole strength.
const CORE: f32 = 0.5;

/// What the map shows where no lamp reaches.
pub(super) fn ambient(lighting: &Lighting) -> Color {
    let color = lighting.ambient.unwrap_or(Color::BLACK);
    Color::hex(color.premultiplied() & 0xff_ffff)
}

/// `viewport` leads to the pixels that the map is laid on.
pub(super) fn list(lights: &[Light], casters: &Casters, viewport: Viewport, list: &mut DrawList) {
    let mut viewport = viewport.placed(
        -viewport.area().min / ENLARGEMENT.factor,
        ENLARGEMENT.factor.recip(),
    );
    viewport.pixel_snap = false;
    list.clear();
    for light in lights
        .iter()
        .filter(|light| shows(light, viewport.visible()))
    {
        let basis = Space::World(viewport).basis(light.pose.into());
        let radius = light.radius * basis.scale;
        let corners = [
            vec2(-1.0, -1.0),
            vec2(1.0, -1.0),
            Vec2::ONE,
            vec2(-1.0, 1.0),
        ];
        let lit = list.pool().path(|tracer| {
            tracer.outline_or_hole(corners.map(|corner| basis.origin + corner * radius));
            casters.for_each_shadow(light, |shadow| {
                tracer.outline_or_hole(shadow.map(|point| viewport.to_screen(point)));
            });
        });
        let axes = DMat2::from_cols(basis.x.as_dvec2(), basis.y.as_dvec2()) * f64::from(radius);
        let shader = Shader {
            colors: Colors::Light(light.color, light.spread.and_then(cone)),
            to_paint: DAffine2::from_mat2_translation(axes, basis.origin.as_dvec2()).inverse(),
        };
        let item = Item {
            primitive: list.pool().shaded(lit, shader),
            color: Color::WHITE,
            blend: Blend::Add,
        };
        list.put(item);
    }
}

fn shows(light: &Light, visible: Rect) -> bool {
    let at = light.pose.position;
    let is_near = at.clamp(visible.min, visible.max).distance(at) < light.radius;
    is_near && light.radius.is_finite() && light.spread.is_none_or(|spread| spread > 0.0)
}

/// `None` if it shines all round.
fn cone(spread: f32) -> Option<Cone> {
    let half = (spread / 2.0).min(PI);
    let [outer, inner] = [half, half * CORE].map(|angle| Vec2::from_angle(angle).x);
    (spread < TAU).then_some(Cone {
        outer,
        sharpness: (inner - outer).max(f32::EPSILON).recip(),
    })
}
