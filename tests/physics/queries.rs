//! Rays, points, overlaps and shape casts.

use crate::rig::*;
use tickframe::prelude::*;
use tickframe::{Hit, Rng};

fn ray(rig: &mut Rig, from: Vec2, to: Vec2, filter: Filter) -> Option<Hit> {
    rig.world().cast_ray(from, to, filter).unwrap()
}

#[test]
fn a_ray_hits_a_body_in_the_tick_that_spawned_it() {
    let mut simulation = Simulation::from_fn(World::new(), |tick| {
        let target = tick.world.spawn(ball().at(5.0, 0.3))?;
        let hit = tick
            .world
            .cast_ray(Vec2::ZERO, vec2(9.0, 0.0), Filter::SOLID)?;
        let hit = hit.unwrap();
        assert_eq!(hit.body, target);
        assert_near(hit.distance, 4.6, 1e-4);
        assert_at(hit.point, vec2(4.6, 0.0), 1e-4);
        assert_at(hit.normal, vec2(-0.8, -0.6), 1e-4);
        Ok(())
    });
    simulation.step(&[]).unwrap();
}

#[test]
fn a_ray_ends_at_its_end_and_hits_at_once_from_inside() {
    let mut rig = Rig::new();
    let floor = rig.floor();
    assert_eq!(ray(&mut rig, Vec2::Y, vec2(0.0, 0.1), Filter::SOLID), None);
    let inside = vec2(0.0, -0.5);
    for end in [inside, Vec2::Y] {
        let hit = ray(&mut rig, inside, end, Filter::SOLID).unwrap();
        assert_eq!((hit.body, hit.distance), (floor, 0.0));
        assert!(hit.normal.is_normalized());
    }
}

#[test]
fn a_filter_chooses_by_sensor_layer_and_body() {
    let red = Layers::from_bits(0b10);
    let mut rig = Rig::new();
    let sensor = rig.spawn(ball().at(2.0, 0.0).sensor(true));
    let near = rig.spawn(ball().at(4.0, 0.0));
    let far = rig.spawn(ball().at(6.0, 0.0));
    let layered = rig.spawn(ball().at(8.0, 0.0).layers(red, Layers::NONE));
    for (filter, expected) in [
        (Filter::ALL, sensor),
        (Filter::SOLID, near),
        (Filter::SOLID.except(near), far),
        (Filter::ALL.layers(red), layered),
    ] {
        let hit = ray(&mut rig, Vec2::ZERO, vec2(20.0, 0.0), filter);
        assert_eq!(hit.unwrap().body, expected);
    }
}

#[test]
fn a_cast_shape_stops_where_its_surface_meets_another() {
    let mut rig = Rig::new();
    let wall = rig.spawn(
        Body::fixed(Shape::rect(9.0, 2.0))
            .at(6.0, 0.0)
            .angle(90_f32.to_radians()),
    );
    let diamond = Pose::new(Vec2::Y, 45_f32.to_radians());
    for (shape, reach) in [
        (Shape::circle(0.5), 0.5),
        (Shape::rect(1.0, 1.0), 0.5_f32.sqrt()),
    ] {
        let hit = rig
            .world()
            .cast_shape(&shape, diamond, vec2(20.0, 1.0), Filter::SOLID);
        let hit = hit.unwrap().unwrap();
        assert_eq!(hit.body, wall);
        assert_near(hit.distance, 5.0 - reach, 1e-3);
        assert_at(hit.point, vec2(5.0, 1.0), 0.02);
        assert_at(hit.normal, Vec2::NEG_X, 0.01);
    }
}

#[test]
fn the_notch_of_a_concave_polygon_is_empty() {
    let cup = [
        (0, 0),
        (3, 0),
        (3, 3),
        (2, 3),
        (2, 1),
        (1, 1),
        (1, 3),
        (0, 3),
    ];
    let cup = Shape::polygon(cup.map(|(x, y)| vec2(x as f32, y as f32)));
    let mut rig = Rig::new();
    let body = rig.spawn(Body::fixed(cup.clone()));
    let world = rig.world();
    assert_eq!(world.bodies_at(vec2(1.5, 1.01), Filter::ALL).unwrap(), []);
    assert_eq!(
        world.bodies_at(vec2(1.5, 0.99), Filter::ALL).unwrap(),
        [body]
    );
    assert_eq!(
        world.bodies_in(&cup, vec2(0.5, 0.5), Filter::ALL).unwrap(),
        [body]
    );
    let ball = rig.spawn(Body::dynamic(Shape::circle(0.45)).at(1.5, 5.0));
    rig.run(120);
    assert_at(rig.at(ball), vec2(1.5, 1.45), 0.01);
}

#[test]
fn queries_agree_with_geometry_while_bodies_move_come_and_go() {
    let (mut rig, mut rng) = (Rig::weightless(), Rng::new(2));
    let spot = |rng: &mut Rng| vec2(rng.range(-15.0..15.0), rng.range(-15.0..15.0));
    let mut living = Vec::new();
    let mut found = 0;
    for _ in 0..150 {
        for _ in 0..rng.below(80) {
            let (place, index) = (spot(&mut rng), rng.below(150) as usize);
            if index >= living.len() {
                living.push(rig.spawn(ball().at(place.x, place.y).velocity(-place.x, 0.0)));
            } else if rng.chance(0.3) {
                rig.world().remove(living.remove(index)).unwrap();
            } else {
                rig.edit(living[index]).teleport(place);
            }
            let (probe, end) = (spot(&mut rng), spot(&mut rng));
            let within = |reach: f32| -> Vec<BodyId> {
                let near = |id: &BodyId| rig.at(*id).distance(probe) <= reach;
                living.iter().copied().filter(near).collect()
            };
            let world = rig.0.world();
            assert_eq!(world.bodies_at(probe, Filter::ALL).unwrap(), within(0.5));
            let overlaps = world.bodies_in(&Shape::circle(2.0), probe, Filter::ALL);
            assert_eq!(overlaps.unwrap(), within(2.5));
            found += within(2.5).len();

            let direction = (end - probe).normalize();
            let entries = living.iter().filter_map(|id| {
                let offset = rig.at(*id) - probe;
                let half_chord = (0.25 - offset.perp_dot(direction).powi(2)).sqrt();
                let along = offset.dot(direction);
                (along + half_chord >= 0.0).then_some((along - half_chord).max(0.0))
            });
            let first = entries.fold(probe.distance(end), f32::min);
            let hit = world.cast_ray(probe, end, Filter::ALL).unwrap();
            assert_near(
                hit.map_or(probe.distance(end), |hit| hit.distance),
                first,
                0.02,
            );
        }
        rig.run(rng.below(3));
    }
    assert!(found > 1000);
}

#[test]
fn a_bad_query_is_an_error() {
    let world = World::new();
    let (disc, flat) = (Shape::circle(1.0), Shape::circle(0.0));
    assert!(world.cast_ray(Vec2::NAN, Vec2::X, Filter::ALL).is_err());
    assert!(
        world
            .cast_ray(Vec2::X, Vec2::INFINITY, Filter::ALL)
            .is_err()
    );
    assert!(world.bodies_at(Vec2::NAN, Filter::ALL).is_err());
    assert!(world.bodies_in(&flat, Vec2::X, Filter::ALL).is_err());
    assert!(
        world
            .bodies_in(&disc, Pose::new(Vec2::X, f32::NAN), Filter::ALL)
            .is_err()
    );
    assert!(
        world
            .cast_shape(&disc, Vec2::X, Vec2::NAN, Filter::ALL)
            .is_err()
    );
}

/// Floors of each kind whose top is the x axis.
fn floors(length: f32) -> [Collider; 5] {
    let (left, right) = (vec2(-length / 2.0, 0.0), vec2(length / 2.0, 0.0));
    let slab = [left, right, right - Vec2::Y, left - Vec2::Y];
    let vault = [
        left,
        right,
        right - 9.0 * Vec2::Y,
        -Vec2::Y,
        left - 9.0 * Vec2::Y,
    ];
    [
        Collider::new(Shape::rect(length, 1.0)).at(0.0, -0.5),
        Collider::new(Shape::polygon(slab)),
        Collider::new(Shape::polygon(vault)),
        Collider::new(Shape::chain([left, right])),
        Collider::new(Shape::capsule(length, 0.5))
            .at(0.0, -0.5)
            .angle(std::f32::consts::FRAC_PI_2),
    ]
}

#[test]
fn every_query_is_right_on_a_floor_of_five_kilometres() {
    // Each reaches one metre below its centre.
    let movers = [
        Shape::circle(1.0),
        Shape::capsule(1.2, 0.4),
        Shape::rect(0.8, 2.0),
        Shape::polygon([vec2(0.0, -1.0), vec2(1.0, 1.0), Vec2::ZERO, vec2(-1.0, 1.0)]),
        Shape::chain([vec2(-1.0, 0.0), vec2(0.0, -1.0), vec2(1.0, 0.0)]),
    ];
    let mut rng = Rng::new(5);
    for (floor, tilt) in floors(5000.0).iter().flat_map(|f| [(f, 0.0), (f, 0.3)]) {
        println!("{floor:?} at {tilt}");
        let mut world = World::new();
        let id = world.spawn(Body::fixed(floor.clone()).angle(tilt)).unwrap();
        let turn = Vec2::from_angle(tilt);
        for _ in 0..40 {
            let x = rng.range(-2400.0..2400.0);
            let at = |forward: f32, up: f32| turn.rotate(vec2(x + forward, up));
            let ray = world.cast_ray(at(0.0, 4.0), at(6.0, -4.0), Filter::SOLID);
            let ray = ray.unwrap().unwrap();
            assert_near(ray.distance, 5.0, 0.002);
            assert_at(ray.normal, turn.perp(), 1e-4);
            assert_eq!(world.bodies_at(at(0.0, 0.002), Filter::SOLID).unwrap(), []);
            if !matches!(floor.shape(), Shape::Chain { .. }) {
                let inside = world.bodies_at(at(0.0, -0.002), Filter::SOLID);
                assert_eq!(inside.unwrap(), [id]);
            }

            for mover in &movers {
                let pose = |up: f32| Pose {
                    position: at(0.0, up),
                    angle: tilt,
                };
                let hit = world.cast_shape(mover, pose(5.0), at(6.0, -3.0), Filter::SOLID);
                let hit = hit.unwrap().unwrap();
                assert_near(hit.distance, 5.0, 0.002);
                assert_at(hit.normal, turn.perp(), 1e-4);
                assert_near(hit.point.dot(turn.perp()), 0.0, 0.002);
                assert_at(hit.point, at(3.0, 0.0), 0.41);
                let over = world.cast_shape(mover, pose(1.002), at(50.0, 1.002), Filter::SOLID);
                assert_eq!(over.unwrap(), None);
                let overlapped = |up| world.bodies_in(mover, pose(up), Filter::SOLID).unwrap();
                assert_eq!((overlapped(1.002), overlapped(0.998)), (vec![], vec![id]));
            }
        }
    }
}

#[test]
fn a_shape_meets_the_corner_of_a_long_floor() {
    let mut world = World::new();
    let floor = Body::fixed(Shape::rect(5000.0, 1.0)).at(2500.0, -0.5);
    world.spawn(floor).unwrap();
    let drop = |shape: Shape, from: Vec2| {
        let hit = world.cast_shape(&shape, from, vec2(from.x, -9.0), Filter::SOLID);
        hit.unwrap()
    };
    let diamond = Shape::polygon([Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]);
    for (shape, distance, normal) in [
        (Shape::circle(1.0), 4.2, vec2(-0.6, 0.8)),
        (diamond, 4.6, vec2(-1.0, 1.0).normalize()),
    ] {
        let hit = drop(shape.clone(), vec2(-0.6, 5.0)).unwrap();
        assert_near(hit.distance, distance, 1e-4);
        assert_at(hit.point, Vec2::ZERO, 1e-4);
        assert_at(hit.normal, normal, 1e-4);
        assert_eq!(drop(shape.clone(), vec2(-1.001, 5.0)), None);
        assert_eq!(drop(shape, vec2(9.0, 0.2)).unwrap().distance, 0.0);
    }
}
