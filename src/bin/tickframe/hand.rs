//! The left button grabs and throws a body, and the right one adds more.

use tickframe::prelude::*;

/// A new body's radius, as a share of the view's height.
const SIZES: std::ops::Range<f32> = 0.015..0.03;

#[derive(Clone, Copy, Debug)]
pub struct Hand {
    pub is_on: bool,
}

impl Hand {
    /// What is out of the world's range is left undone, so that no click ends the run.
    pub fn tick(self, tick: &mut Tick) {
        let (input, is_running) = (tick.input, !tick.is_paused());
        if !self.is_on {
            return;
        }
        let world = &mut *tick.world;
        let can_move = |id: &BodyId| {
            (world.body(*id)).is_ok_and(|it| it.body_type() == BodyType::Dynamic && !it.is_lost())
        };
        let picked = input
            .picked()
            .filter(|_| input.button_pressed(Button::Left));
        if let Some(body) = picked.filter(can_move) {
            world.grab(body, input.pointer()).ok();
        }
        world.drag_to(input.pointer()).ok();
        if !input.button_held(Button::Left) {
            world.release();
        }
        if input.button_pressed(Button::Right) || (is_running && input.button_held(Button::Right)) {
            add(world, input.pointer()).ok();
        }
    }
}

/// Adds a body if there is room, so that a held button pours them.
fn add(world: &mut World, at: Vec2) -> tickframe::Result<()> {
    let radius = world.camera().size.y * world.rng().range(SIZES);
    let near = world.bodies_in(&Shape::circle(1.5 * radius), at, Filter::default())?;
    let is_solid = |id: BodyId| {
        let is_sensor = |collider: &Collider| collider.material().sensor;
        (world.body(id)).is_ok_and(|body| !body.colliders().iter().all(is_sensor))
    };
    if near.into_iter().any(is_solid) {
        return Ok(());
    }
    let shape = match world.rng().chance(0.5) {
        true => Shape::circle(radius),
        false => Shape::rect(2.0 * radius, 1.6 * radius),
    };
    // Without damping a ball rolls for minutes, and keeps a pile awake.
    let body = Body::dynamic(shape).angular_damping(2.0).pose(at);
    world.spawn(body).map(drop)
}
