//! What many samples are built from.

use tickframe::prelude::*;
use tickframe::{Canvas, Fill, Result, Rng, Stroke};

pub use super::sample::{About, Pointer, Recipe, Sample};
pub use super::slider::{Slider, Sliders};
use crate::theme;

/// Scenery reaches this many metres beyond the view, so that it fills a window of any shape.
pub const FAR: f32 = 60.0;

/// An empty world that shows `width` metres around x = 0, from the height `bottom` to `top`.
pub fn stage(recipe: Recipe, width: f32, bottom: f32, top: f32) -> Result<World> {
    let mut world = World::new();
    *world.rng() = Rng::new(recipe.seed);
    world.set_background(theme::ZENITH);
    let view = Rect::new(vec2(-width / 2.0, bottom), vec2(width / 2.0, top));
    world.set_camera(Camera::fit(view))?;
    Ok(world)
}

/// A dynamic body, shaded. The damping stops a ball that would roll for minutes.
pub fn piece(shape: Shape, color: Color) -> Body {
    let look = theme::shaded(&shape, color);
    Body::dynamic(shape).look(look).angular_damping(0.5)
}

/// A fixed body, shaded.
pub fn fixture(shape: Shape) -> Body {
    let look = theme::shaded(&shape, theme::STEEL);
    Body::fixed(shape).look(look)
}

/// The paint of the ground, which darkens below y = 0.
pub fn earth() -> Fill {
    let stops = [
        (0.0, theme::GROUND),
        (1.0, theme::GROUND.lerp(theme::HORIZON, 0.5)),
    ];
    Fill::linear(Vec2::ZERO, Vec2::Y * -9.0, stops).anchored(true)
}

/// Deep ground from `left` to `right`, whose surface is at the height `top`.
pub fn ground(left: f32, right: f32, top: f32) -> Body {
    let (shape, rim) = (Shape::rect(right - left, FAR), 0.08);
    let lit = Look::shape(Shape::rect(right - left, rim), theme::STEEL);
    let look = Look::fill(shape.clone(), earth()).with(lit.at(Vec2::Y * (FAR - rim) / 2.0));
    Body::fixed(shape)
        .at(left.midpoint(right), top - FAR / 2.0)
        .look(look)
}

/// A capsule from one point to another, and its pose.
pub fn rod(from: Vec2, to: Vec2, radius: f32) -> (Shape, Pose) {
    let angle = (from - to).perp().to_angle();
    let shape = Shape::capsule(from.distance(to), radius);
    (shape, Pose::new(from.midpoint(to), angle))
}

/// A rope of `length`, which sags as a parabola where it is slack.
pub fn draw_rope(canvas: Canvas<'_>, from: Vec2, to: Vec2, length: f32) {
    const LINKS: usize = 16;
    let span = from.distance(to);
    let sag = (3.0 / 8.0 * span * (length - span - 0.02).max(0.0)).sqrt();
    let points: [Vec2; LINKS + 1] = std::array::from_fn(|index| {
        let share = index as f32 / LINKS as f32;
        from.lerp(to, share) - Vec2::Y * 4.0 * sag * share * (1.0 - share)
    });
    canvas.polyline(&points, &Stroke::new(0.06, theme::CREAM.with_alpha(200)));
}

/// Leaves alone a body that has been thrown out of the world, whose mass cannot be set.
pub fn set_mass(world: &mut World, id: BodyId, kilograms: f32) -> Result<()> {
    if !world.body(id)?.is_lost() {
        world.body_mut(id)?.set_mass(kilograms);
    }
    Ok(())
}
