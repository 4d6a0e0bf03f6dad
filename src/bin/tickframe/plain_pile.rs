//! Circles and rectangles dropped into a container, in plain colours. Benchmarks and tests time this
//! world as it is, and the sample `pile` gives it the gallery's look.

use tickframe::Rng;
use tickframe::prelude::*;

/// Each body starts inside a cell of its own, so no two overlap.
const CELL: f32 = 1.5;
const RADII: std::ops::Range<f32> = 0.25..0.55;
const SIDES: std::ops::Range<f32> = 0.45..1.0;
const DOT_RADIUS: f32 = 0.06;

/// Without these a circle can roll to and fro for minutes, and keep the whole pile awake.
pub const LINEAR_DAMPING: f32 = 0.25;
pub const ANGULAR_DAMPING: f32 = 5.0;

pub fn world(bodies: u32, seed: u64) -> tickframe::Result<World> {
    let columns = ((bodies as f32 * 1.4).sqrt().ceil() as u32).max(4);
    let rows = bodies.div_ceil(columns).max(2);
    let inside = vec2(columns as f32, rows as f32 + 1.0) * CELL;
    let mut world = container(inside)?;

    let mut rng = Rng::new(seed);
    let dot = Look::shape(Shape::circle(DOT_RADIUS), Color::BLACK);
    for index in 0..bodies {
        let (shape, color, reach) = if index % 2 == 0 {
            let radius = rng.range(RADII);
            (Shape::circle(radius), Color::BLUE, radius)
        } else {
            let size = vec2(rng.range(SIDES), rng.range(SIDES));
            (Shape::rect(size.x, size.y), Color::RED, size.length() / 2.0)
        };
        let slack = CELL / 2.0 - reach - 0.02;
        let cell = vec2(
            (index % columns) as f32 + 0.5,
            (index / columns) as f32 + 1.5,
        ) * CELL;
        let at = cell + vec2(rng.range(-slack..slack), rng.range(-slack..slack));
        let body = Body::dynamic(shape.clone())
            .at(at.x - inside.x / 2.0, at.y)
            .angle(rng.range(-3.0..3.0))
            .linear_damping(LINEAR_DAMPING)
            .angular_damping(ANGULAR_DAMPING)
            .look(Look::shape(shape, color).with(dot.clone()));
        world.spawn(body)?;
    }
    Ok(world)
}

/// Its floor's top is at y = 0.
fn container(inside: Vec2) -> tickframe::Result<World> {
    let mut world = World::new();
    world.set_tick_hz(30.0)?;
    // A taller pile lands harder, and needs thicker walls.
    let wall = (inside.x / 30.0).max(0.75);
    let side = (inside.x + wall) / 2.0;
    let upright = Shape::rect(wall, inside.y);
    // A floor that ended flush with the walls would make seams, whose contacts cost more.
    let floor = Shape::rect(inside.x + 3.0 * wall, wall);
    for (name, shape, x, y) in [
        ("floor", floor, 0.0, -wall / 2.0),
        ("left wall", upright.clone(), -side, inside.y / 2.0),
        ("right wall", upright, side, inside.y / 2.0),
    ] {
        let color = Color::hex(0x555555);
        world.spawn(Body::fixed(shape).at(x, y).name(name).color(color))?;
    }
    let middle = vec2(0.0, (inside.y - wall) / 2.0);
    let outside = inside + vec2(3.0 * wall, wall);
    world.set_camera(Camera::fit(Rect::centered(middle, outside * 1.04)))?;
    Ok(world)
}
