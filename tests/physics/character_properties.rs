//! Characters of any outline on any terrain, among lifts, checked by geometry of the test's own.

use tickframe::prelude::*;
use tickframe::{Rng, Stride};

const CASES: u64 = 300;
const TICKS: u32 = 150;
/// Walls stand this far to each side of the start.
const ROOM: f32 = 12.0;

/// The points within `radius` of a closed line through `corners`, and all inside it.
struct Outline {
    shape: Shape,
    corners: Vec<Vec2>,
    radius: f32,
}

impl Outline {
    fn random(rng: &mut Rng) -> Self {
        let (x, y) = (rng.range(0.1..0.8), rng.range(0.1..1.5));
        let rect = vec![vec2(x, y), vec2(-x, y), vec2(-x, -y), vec2(x, -y)];
        let kite = vec![vec2(0.0, y), vec2(-x, 0.0), vec2(0.0, -y), vec2(x, 0.0)];
        let arch = vec![vec2(0.0, y), vec2(-x, -y), Vec2::ZERO, vec2(x, -y)];
        let (shape, corners, radius) = match rng.below(6) {
            0 => (Shape::circle(x), vec![Vec2::ZERO], x),
            1 | 2 => (
                Shape::capsule(2.0 * y, x),
                vec![Vec2::Y * y, Vec2::Y * -y],
                x,
            ),
            3 => (Shape::rect(2.0 * x, 2.0 * y), rect, 0.0),
            4 => (Shape::polygon(kite.clone()), kite, 0.0),
            _ => (Shape::polygon(arch.clone()), arch, 0.0),
        };
        Self {
            shape,
            corners,
            radius,
        }
    }

    /// How far it reaches, at `position`, below the line through `ground`.
    fn depth(&self, position: Vec2, ground: &[Vec2]) -> f32 {
        let ends = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let samples = ends.flat_map(|(a, b)| (0..8).map(|at| a.lerp(*b, at as f32 / 8.0)));
        let depths = samples.map(|point| self.radius - height_over(ground, position + point));
        depths.fold(f32::MIN, f32::max)
    }
}

/// The distance to a line that runs from left to right, which is negative below it.
fn height_over(ground: &[Vec2], point: Vec2) -> f32 {
    let point = point.as_dvec2();
    let (mut distance, mut is_below) = (f64::MAX, false);
    for link in ground.windows(2) {
        let (start, end) = (link[0].as_dvec2(), link[1].as_dvec2());
        let (along, offset) = (end - start, point - start);
        let share = (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0);
        distance = distance.min(offset.distance(along * share));
        is_below |= (start.x..end.x).contains(&point.x) && along.perp_dot(offset) < 0.0;
    }
    (if is_below { -distance } else { distance }) as f32
}

/// Hills, stairs or one long slope, all below y = 3 in the room.
fn random_ground(rng: &mut Rng) -> Vec<Vec2> {
    let kind = rng.below(3);
    if kind == 0 {
        let along = vec2(1.0, rng.range(-0.2..0.2));
        let reach = [20.0, 100.0, 1000.0][rng.below(3) as usize];
        return [-1.0, 1.0]
            .map(|side| along * side * reach * rng.range(0.7..1.3))
            .into();
    }
    let mut ground = vec![vec2(-ROOM - 1.0, 0.0)];
    while let Some(last) = ground.last().copied().filter(|last| last.x < ROOM + 1.0) {
        let next = vec2(last.x + rng.range(0.3..3.0), last.y);
        let rise = |by: f32| (last.y + by).clamp(-3.0, 3.0);
        match kind {
            1 => ground.push(vec2(next.x, rise(rng.range(-2.5..2.5)))),
            _ => ground.extend([next, vec2(next.x + 0.02, rise(rng.range(-0.5..0.5)))]),
        }
    }
    ground
}

/// The ground as a chain, as one polygon, or as a polygon for each link.
fn shapes_of(ground: &[Vec2], rng: &mut Rng) -> Vec<Shape> {
    let filled = |top: &[Vec2]| {
        let (first, last) = (top[0], top[top.len() - 1]);
        let base = [last, first].map(|end| vec2(end.x, end.y.min(-3.0) - 1.0));
        Shape::polygon(top.iter().copied().chain(base))
    };
    match rng.below(3) {
        0 => vec![Shape::chain(ground.iter().copied())],
        1 => vec![filled(ground)],
        _ => ground.windows(2).map(filled).collect(),
    }
}

/// Runs one case, and returns the character's strides or what went wrong.
fn roam(seed: u64) -> Result<Vec<Stride>, String> {
    let rng = &mut Rng::new(seed);
    let mut world = World::new();
    let hz = [15.0, 30.0, 60.0, 144.0, 240.0_f32][rng.below(5) as usize];
    world.set_tick_hz(hz.into()).unwrap();
    let (outline, ground) = (Outline::random(rng), random_ground(rng));
    let wall = |x: f32| Shape::chain([vec2(x, -9.0), vec2(x, 99.0)]);
    let walls = [wall(-ROOM), wall(ROOM)];
    for shape in shapes_of(&ground, rng).into_iter().chain(walls) {
        world.spawn(Body::fixed(shape)).unwrap();
    }
    let lifts: Vec<BodyId> = (0..rng.below(3))
        .map(|_| {
            let shape = Shape::rect(rng.range(0.2..6.0), rng.range(0.2..3.0));
            let lift = Body::kinematic(shape).at(rng.range(-6.0..6.0), 12.0);
            let spin = if rng.chance(0.3) { 1.0 } else { 0.0 };
            world.spawn(lift.spin(spin)).unwrap()
        })
        .collect();
    let hero = Body::kinematic(outline.shape.clone()).at(0.0, 5.5);
    let hero = world.spawn(hero).unwrap();
    let character = Character::new()
        .max_slope(rng.range(0.3..1.4))
        .step_height(rng.range(0.0..0.6));
    let top_speed = [2.0, 10.0, 60.0][rng.below(3) as usize];

    let mut simulation = Simulation::new(world, ());
    let (mut run, mut strides) = (0.0, vec![Stride::default()]);
    for tick in 0..TICKS {
        let (world, stride) = (simulation.world_mut(), strides[tick as usize]);
        if tick % 20 == 0 {
            run = rng.range(-1.0..1.0) * top_speed;
            let target = world.body(hero).unwrap().position();
            for lift in &lifts {
                let towards = target - world.body(*lift).unwrap().position();
                let velocity = (towards * hz / rng.range(5.0..30.0)).clamp_length_max(30.0);
                world.body_mut(*lift).unwrap().set_velocity(velocity);
            }
        }
        let rise = match stride.ground.is_some() && rng.chance(0.04) {
            true => rng.range(2.0..15.0),
            false if tick == 0 => -20.0,
            false => stride.velocity.y - 30.0 / hz,
        };
        world
            .body_mut(hero)
            .unwrap()
            .walk(character, vec2(run, rise));
        simulation.step(&[]).unwrap();

        let body = simulation.world().body(hero).unwrap();
        let (position, shape) = (body.position(), &outline.shape);
        let depth = outline.depth(position, &ground);
        if depth > 0.001 || position.x.abs() > ROOM {
            return Err(format!(
                "seed {seed}, tick {tick}: {shape:?} is {depth} m deep at {position}"
            ));
        }
        if body.stride().crushed && lifts.is_empty() {
            return Err(format!("seed {seed}, tick {tick}: crushed by nothing"));
        }
        strides.push(body.stride());
    }
    Ok(strides)
}

#[test]
fn a_character_never_ends_inside_the_ground() {
    let (mut stood, mut crushed, mut failures) = (0, 0, Vec::new());
    for seed in 0..CASES {
        match roam(seed) {
            Ok(strides) => {
                stood += u64::from(strides.iter().any(|stride| stride.ground.is_some()));
                crushed += u64::from(strides.iter().any(|stride| stride.crushed));
            }
            Err(failure) => failures.push(failure),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    // The cases do reach the ground, and the lifts do reach the character.
    assert!(
        stood > CASES / 2 && crushed > CASES / 10,
        "{stood}, {crushed}"
    );
}
