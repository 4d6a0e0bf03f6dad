use tickframe::Rng;
use tickframe::prelude::*;

use crate::rig::*;

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.below(choices.len() as u32) as usize].clone()
}

/// Gives `rig` one of the usual tick rates, and returns that.
pub fn any_rate(rig: &mut Rig, rng: &mut Rng) -> u32 {
    let hz = pick(rng, &[30, 60, 60, 144]);
    rig.world().set_tick_hz(hz.into()).unwrap();
    hz
}

/// A shape that reaches `radius` from its origin, at most.
pub fn any_shape(rng: &mut Rng, radius: f32) -> Shape {
    let corners = |points: &[(f32, f32)]| {
        Shape::polygon(points.iter().map(|point| Vec2::from(*point) * radius))
    };
    match rng.below(6) {
        0 => Shape::circle(radius),
        1 => Shape::rect(1.4 * radius, 1.4 * radius),
        2 => Shape::rect(1.8 * radius, 0.6 * radius),
        3 => Shape::capsule(radius, radius / 2.0),
        4 => corners(&[(-0.8, -0.5), (0.8, -0.5), (0.0, 1.0)]),
        _ => corners(&[(-0.7, -0.7), (0.0, -0.3), (0.7, -0.7), (0.0, 1.0)]),
    }
}

pub fn post(rig: &mut Rig) -> BodyId {
    rig.spawn(Body::fixed(Shape::circle(0.01)).layers(Layers::NONE, Layers::NONE))
}

/// The kinetic and potential energy of all dynamic bodies, with zero height at y = 0.
pub fn energy(rig: &Rig) -> f32 {
    let world = rig.0.world();
    let dynamic = world
        .bodies()
        .filter(|body| body.body_type() == BodyType::Dynamic);
    let each = dynamic.map(|body| {
        let per_kilogram =
            body.velocity().length_squared() / 2.0 - world.gravity().dot(body.center_of_mass());
        body.mass() * per_kilogram + body.inertia() * body.spin() * body.spin() / 2.0
    });
    each.sum()
}

/// Runs `case` with each seed, and fails with all that it complains of.
#[track_caller]
pub fn for_seeds(count: u64, case: impl Fn(&mut Rng) -> Result<(), String>) {
    let outcomes = (0..count)
        .map(|seed| case(&mut Rng::new(seed)).map_err(|why| format!("seed {seed}: {why}")));
    let failures: Vec<String> = outcomes.filter_map(Result::err).collect();
    let first = &failures[..failures.len().min(8)];
    assert!(
        failures.is_empty(),
        "{} of {count}:\n{}",
        failures.len(),
        first.join("\n")
    );
}

pub fn require(holds: bool, complaint: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(complaint()) }
}
