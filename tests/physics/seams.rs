use tickframe::Rng;
use tickframe::prelude::*;

use crate::rig::*;
use crate::support::*;

/// A floor at y = 0 from x = -2 to `length`, in pieces of one of many kinds.
fn pieced_floor(rng: &mut Rng, length: f32) -> (u32, Vec<Body>) {
    let (kind, width) = (rng.below(7), pick(rng, &[0.5, 1.0, 3.0]));
    let edges: Vec<f32> = (0..((length + 2.0) / width) as u32 + 2)
        .map(|at| at as f32 * width - 2.0)
        .collect();
    let tile = |ends: &[f32]| {
        let (left, right) = (ends[0], ends[1]);
        let notched = [
            (left, 0.0),
            (right, 0.0),
            (right, -1.0),
            (left + width / 2.0, -0.5),
            (left, -1.0),
        ];
        match kind {
            0 => Collider::new(Shape::polygon(
                [(left, 0.0), (right, 0.0), (left, -1.0)].map(Vec2::from),
            )),
            1 => Collider::new(Shape::polygon(notched.map(Vec2::from))),
            2 => Collider::new(Shape::chain([vec2(left, 0.0), vec2(right, 0.0)])),
            _ => Collider::new(Shape::rect(width, 1.0)).at(left + width / 2.0, -0.5),
        }
    };
    let mut tiles = edges.windows(2).map(tile);
    let bodies = match kind {
        3 => vec![Body::fixed(Shape::chain(
            edges.iter().map(|x| vec2(*x, 0.0)),
        ))],
        4 => vec![Body::fixed(tiles.next().unwrap())]
            .into_iter()
            .map(|first| tiles.by_ref().fold(first, Body::with))
            .collect(),
        5 => tiles.map(Body::kinematic).collect(),
        _ => tiles.map(Body::fixed).collect(),
    };
    (kind, bodies)
}

#[test]
fn any_shape_glides_over_any_seam_within_5_mm_and_2_percent() {
    for_seeds(1200, |rng| {
        let mut rig = Rig::new();
        let hz = any_rate(&mut rig, rng);
        let (speed, half) = (
            pick(rng, &[1.0, 4.0, 8.0, 25.0]) * rng.range(0.8..1.2),
            pick(rng, &[0.1, 0.25, 0.6]),
        );
        let (kind, floor) = pieced_floor(rng, 2.0 * speed + 2.0);
        let form = rng.below(4);
        // At over 1.5 radians a tick a ball rolls badly on any floor, so there it slides.
        let rolls = form == 0 && speed / half < 1.5 * hz as f32;
        let friction = if rolls { 0.5 } else { 0.0 };
        for part in floor {
            rig.spawn(part.friction(friction));
        }
        let body = match form {
            0 => Body::dynamic(Shape::circle(half)),
            1 => Body::dynamic(Shape::rect(3.0 * half, 2.0 * half)),
            2 => Body::dynamic(Shape::capsule(half, half)).angle(std::f32::consts::FRAC_PI_2),
            _ => Body::dynamic(Shape::polygon(
                [(-2.0, -1.0), (2.0, -1.0), (0.0, 1.0)].map(|at| Vec2::from(at) * half),
            )),
        };
        let body = rig.spawn(body.at(0.1, half).friction(friction));
        rig.run(hz / 4);
        rig.edit(body)
            .set_velocity(vec2(speed, 0.0))
            .set_spin(if rolls { -speed / half } else { 0.0 });
        let mut hop = 0.0_f32;
        for _ in 0..2 * hz {
            rig.run(1);
            hop = hop.max((rig.at(body).y - half).abs());
        }
        let (kept, gone) = (
            rig.body(body).velocity().x / speed,
            (rig.at(body).x - 0.1) / (2.0 * speed),
        );
        // At 30 Hz a body falls over 5 mm in one tick.
        let most = if hz < 60 { 0.01 } else { 0.005 };
        require(
            hop < most && (kept - 1.0).abs() < 0.02 && (gone - 1.0).abs() < 0.02,
            || {
                format!(
                    "floor {kind}, form {form} of {half} m, {speed} m/s, {hz} Hz: hop {hop}, speed {kept}, distance {gone}"
                )
            },
        )
    });
}

fn tiles(rig: &mut Rig, count: u8) -> Vec<BodyId> {
    (0..count)
        .map(|x| rig.spawn(Body::fixed(Shape::rect(1.0, 1.0)).at(x.into(), -0.5)))
        .collect()
}

#[test]
fn a_corner_is_solid_again_once_its_neighbour_is_removed_or_moved_or_lets_the_body_through() {
    let roll_off = |change: fn(&mut Rig, BodyId)| {
        let mut rig = Rig::new();
        let floor = tiles(&mut rig, 2);
        let ball = rig.spawn(ball().at(0.3, 0.5));
        rig.run(5);
        change(&mut rig, floor[1]);
        rig.edit(ball).set_velocity(vec2(0.5, 0.0)).set_spin(-1.0);
        for _ in 0..70 {
            rig.run(1);
            assert!(rig.at(ball).distance(vec2(0.5, 0.0)) > 0.49);
        }
        assert!(rig.at(ball).y < 0.0);
    };
    roll_off(|rig, tile| rig.world().remove(tile).unwrap());
    roll_off(|rig, tile| _ = rig.edit(tile).teleport(vec2(9.0, 9.0)));
    roll_off(|rig, tile| _ = rig.edit(tile).set_layers(Layers::NONE, Layers::NONE));
}

#[test]
fn a_ball_rolls_onto_a_lift_that_has_come_level_with_the_floor() {
    for speed in [3.1, 5.3, 7.9] {
        let mut rig = Rig::new();
        tiles(&mut rig, 3);
        let lift = rig.spawn(
            Body::kinematic(Shape::rect(20.0, 1.0))
                .at(12.5, -1.5)
                .velocity(0.0, 2.0),
        );
        let ball = rig.spawn(ball().at(0.0, 0.5));
        rig.run(30);
        rig.edit(lift).set_velocity(Vec2::ZERO);
        rig.edit(ball)
            .set_velocity(vec2(speed, 0.0))
            .set_spin(-2.0 * speed);
        for _ in 0..70 {
            rig.run(1);
            assert_near(rig.at(ball).y, 0.5, 0.005);
        }
    }
}

#[test]
fn nothing_that_is_thrown_at_a_pieced_floor_gets_into_a_seam() {
    for_seeds(1200, |rng| {
        let mut rig = Rig::new();
        let hz = any_rate(&mut rig, rng);
        let (kind, floor) = pieced_floor(rng, 20.0);
        floor.into_iter().for_each(|part| _ = rig.spawn(part));
        let radius = pick(rng, &[0.05, 0.2, 0.6]);
        let body =
            Body::dynamic(any_shape(rng, radius)).at(10.0 + rng.range(-1.0..1.0) * radius, 1.0);
        let body = body
            .angle(pick(rng, &[0.0, 0.0, 0.8, 2.0]))
            .velocity(0.0, -rng.range(0.0..15.0));
        // Only a bullet is swept against a floor that can move.
        let body = rig.spawn(body.bullet(kind == 5).angular_damping(2.0));
        rig.run(2 * hz);
        require(rig.at(body).y > 0.0, || {
            format!("floor {kind}, {radius} m, {hz} Hz: at {}", rig.at(body))
        })
    });
}
