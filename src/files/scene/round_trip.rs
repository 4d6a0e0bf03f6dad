//! A random world, saved and loaded again, is compared field by field with what was saved.

use std::collections::HashMap;
use std::f32::consts::TAU;

use super::format::{COMBINE_RULES, placeholder};
use crate::graphics::{Color, Fill, LineCap, LineJoin, Look, Stroke};
use crate::id::BodyId;
use crate::math::{Pose, Rect, Rng, Shape, Vec2, vec2};
use crate::model::{Body, BodyType, Camera, Collider, Joint, Layers};
use crate::world::World;

fn point(rng: &mut Rng) -> Vec2 {
    vec2(rng.range(-20.0..20.0), rng.range(-20.0..20.0))
}

fn color(rng: &mut Rng) -> Color {
    Color::hex(rng.below(1 << 24)).with_alpha(rng.below(256) as u8)
}

fn shape(rng: &mut Rng) -> Shape {
    let (kind, corners) = (rng.below(5), 3 + rng.below(9));
    let mut size = || rng.range(0.1..2.0);
    let around = (0..corners).map(|corner| Vec2::from_angle(TAU * corner as f32 / corners as f32));
    match kind {
        0 => Shape::circle(size()),
        1 => Shape::rect(size(), size()),
        2 => Shape::capsule(size(), size()),
        3 => Shape::polygon(around.map(|direction| direction * size())),
        _ => Shape::chain(around.map(|direction| direction * size())),
    }
}

fn collider(rng: &mut Rng) -> Collider {
    let [on, meets] = [(); 2].map(|()| match rng.below(3) {
        0 => Layers::ALL,
        1 => Layers::DEFAULT,
        _ => Layers::from_bits(rng.below(u32::MAX)),
    });
    let [grip, bounce] = [(); 2].map(|()| COMBINE_RULES[rng.below(4) as usize].1);
    let collider = Collider::new(shape(rng))
        .friction_rule(grip)
        .restitution_rule(bounce)
        .surface_speed(rng.below(3) as f32 * rng.range(-2.0..2.0))
        .density(rng.range(0.1..9.0))
        .friction(rng.range(0.0..2.0))
        .restitution(rng.range(0.0..1.0))
        .sensor(rng.chance(0.2))
        .one_way(rng.chance(0.2))
        .layers(on, meets);
    if rng.chance(0.5) {
        return collider;
    }
    let offset = point(rng) / 10.0;
    collider.at(offset.x, offset.y).angle(rng.range(-3.0..3.0))
}

fn body(rng: &mut Rng) -> Body {
    let types = [BodyType::Dynamic, BodyType::Fixed, BodyType::Kinematic];
    let names = ["a", "A", "\"é\\\n // ,]", "7", ""];
    let stops = [(0.25, color(rng)), (rng.range(0.0..1.0), color(rng))];
    let stroke = Stroke::new(rng.range(0.1..1.0), color(rng));
    let above = match rng.below(5) {
        0 => Look::fill(shape(rng), Fill::linear(point(rng), point(rng), stops)),
        1 => Look::fill(
            shape(rng),
            Fill::radial(point(rng), 2.5, stops).anchored(true),
        ),
        2 => Look::outline(shape(rng), &stroke).additive(true),
        3 => Look::outline(shape(rng), &stroke.join(LineJoin::Miter).cap(LineCap::Butt)),
        _ => Look::default(),
    };
    let look = Look::shape(shape(rng), color(rng))
        .with(above)
        .at(Pose::new(point(rng), 1.0))
        .z(rng.below(5) as i32 - 2);
    Body {
        colliders: (0..rng.below(4)).map(|_| collider(rng)).collect(),
        pose: Pose::new(point(rng), rng.range(-3.0..3.0)),
        velocity: point(rng) * if rng.chance(0.2) { 1e-20 } else { 1.0 },
        spin: rng.range(-9.0..9.0),
        linear_damping: rng.range(0.0..1.0),
        angular_damping: rng.range(0.0..1.0),
        gravity_scale: rng.range(-1.0..2.0),
        bullet: rng.chance(0.3),
        lock_rotation: rng.chance(0.3),
        can_sleep: rng.chance(0.7),
        carvable: false,
        lost: rng.chance(0.15),
        name: names.get(rng.below(7) as usize).map(ToString::to_string),
        tag: u64::MAX - u64::from(rng.below(1000)),
        color: rng.chance(0.5).then(|| color(rng)),
        look: [Some(look), Some(Look::default()), None, None][rng.below(4) as usize].clone(),
        body_type: types[rng.below(3) as usize],
    }
}

fn joint(rng: &mut Rng, a: BodyId, b: BodyId) -> Joint {
    let (here, there) = (point(rng), point(rng));
    let wheel = Joint::wheel(a, b, here, there, rng.range(1.0..99.0), rng.range(0.0..9.0));
    let joint = match rng.below(11) {
        0 => Joint::revolute(a, b, here),
        1 => Joint::revolute(a, b, here).limits(-1.0, rng.range(0.0..1.0)),
        2 => Joint::prismatic(a, b, here, there).motor(rng.range(-5.0..5.0), f32::MAX),
        3 => Joint::weld(a, b, here),
        4 => Joint::rope(a, b, here, here).length(rng.range(0.0..9.0)),
        5 => Joint::rope(a, b, here, there),
        6 => Joint::spring(a, b, here, there, rng.range(1.0..99.0), 0.0),
        7 => Joint::revolute(a, b, here).motor_to(rng.range(-20.0..20.0), 3.0, 50.0),
        8 => Joint::prismatic(a, b, here, there).motor_to(0.0, 1.0, 50.0),
        9 => wheel.limits(-0.5, 0.25).motor(rng.range(-5.0..5.0), 80.0),
        _ => wheel.motor_to(rng.range(-20.0..20.0), 3.0, 50.0),
    };
    Joint {
        break_force: rng.chance(0.3).then(|| rng.range(0.0..1e7)),
        break_torque: rng.chance(0.3).then(|| rng.range(0.0..1e7)),
        ..joint.collide(rng.chance(0.5))
    }
}

fn world(rng: &mut Rng) -> crate::Result<World> {
    let mut world = World::new();
    world.set_gravity(point(rng))?;
    world.set_tick_hz(rng.range(1.0..500.0).into())?;
    world.set_fall_limit(rng.range(50.0..900.0))?;
    world.set_background(color(rng));
    world.set_y_sort(rng.chance(0.5));
    world.set_substeps(1 + rng.below(8))?;
    world.set_max_substeps(8 << rng.below(4))?;
    world.set_can_sleep(rng.chance(0.5));
    // A reused slot makes the order of slots differ from the order of creation.
    let removed = world.spawn(body(rng))?;
    let mut ids = vec![world.spawn(body(rng))?];
    world.remove(removed)?;
    for _ in 0..rng.below(8) {
        let id = world.spawn(body(rng))?;
        let other = ids[rng.below(ids.len() as u32) as usize];
        world.join(joint(rng, id, other))?;
        ids.push(id);
    }
    let camera = Camera::fit(Rect::centered(point(rng), vec2(16.0, 9.0)))
        .letterbox(rng.chance(0.5))
        .pixel_snap(rng.chance(0.5));
    match rng.below(3) {
        0 => world.set_camera(camera.bounds(Rect::new(point(rng), point(rng))))?,
        1 => world.set_camera(camera.follow(ids[ids.len() - 1]).pan(point(rng)))?,
        _ => {}
    }
    Ok(world)
}

/// With each id replaced by its body's place in the order of creation.
fn contents(world: &World) -> (Vec<Body>, Vec<Joint>, Option<Camera>) {
    let (bodies, mut joints) = world.definitions();
    let (ids, bodies): (Vec<BodyId>, Vec<Body>) = bodies.into_iter().unzip();
    let places: HashMap<BodyId, BodyId> = ids.into_iter().zip((0..).map(placeholder)).collect();
    for joint in &mut joints {
        (joint.a, joint.b) = (places[&joint.a], places[&joint.b]);
    }
    let camera = world.chosen_camera().map(|camera| Camera {
        follow: camera.follow.map(|id| places[&id]),
        ..camera
    });
    (bodies, joints, camera)
}

#[test]
fn a_saved_world_loads_with_the_same_bodies_joints_and_settings() {
    for seed in 0..300 {
        let mut saved = world(&mut Rng::new(seed)).unwrap();
        for _ in 0..seed % 3 {
            saved.step(saved.rate().period() / 10).unwrap();
        }
        let loaded = World::from_json(saved.to_json()).unwrap();

        let (expected, mut actual) = (contents(&saved), contents(&loaded));
        // A world keeps an angle as its sine and cosine, which rounds it.
        for (expected, actual) in expected.0.iter().zip(&mut actual.0) {
            assert!((expected.pose.angle - actual.pose.angle).abs() < 1e-6);
            actual.pose.angle = expected.pose.angle;
        }
        assert_eq!(actual, expected, "seed {seed}");
        let settings = |w: &World| (w.gravity(), w.rate(), w.fall_limit(), w.background());
        assert_eq!(settings(&loaded), settings(&saved));
        let solver = |w: &World| (w.substeps(), w.max_substeps(), w.can_sleep(), w.y_sort());
        assert_eq!(solver(&loaded), solver(&saved));
    }
}
