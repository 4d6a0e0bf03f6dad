use tickframe::Rng;
use tickframe::prelude::*;

use crate::rig::*;
use crate::support::*;

fn elastic(body: Body) -> Body {
    body.restitution(1.0).friction(0.0)
}

/// Walls around a square room of 10 m, whose floor is at y = 0.
fn room(rig: &mut Rig, material: impl Fn(Body) -> Body) {
    for (width, height, x, y) in [
        (14.0, 1.0, 0.0, -0.5),
        (14.0, 1.0, 0.0, 10.5),
        (1.0, 14.0, -5.5, 5.0),
        (1.0, 14.0, 5.5, 5.0),
    ] {
        rig.spawn(material(Body::fixed(Shape::rect(width, height)).at(x, y)));
    }
}

#[test]
fn a_box_that_lands_flat_rises_straight_to_the_height_of_the_law() {
    for_seeds(60, |rng| {
        let mut rig = Rig::new();
        let hz = any_rate(&mut rig, rng);
        let (restitution, drop) = (rng.range(0.4..1.0), rng.range(1.0..8.0));
        let size = vec2(rng.range(0.2..3.0), rng.range(0.2..2.0));
        rig.spawn(
            Body::fixed(Shape::rect(40.0, 1.0))
                .at(0.0, -0.5)
                .restitution(restitution),
        );
        let body = Body::dynamic(Shape::rect(size.x, size.y)).at(0.0, drop + size.y / 2.0);
        let body = rig.spawn(body.restitution(restitution));
        while rig.body(body).velocity().y <= 0.0 && rig.0.ticks() < 500 {
            rig.run(1);
        }
        while rig.body(body).velocity().y > 0.0 {
            rig.run(1);
        }
        let share = (rig.at(body).y - size.y / 2.0) / (drop * restitution * restitution);
        let spin = rig.body(body).spin();
        require((share - 1.0).abs() < 0.05 && spin.abs() < 0.05, || {
            format!(
                "{size} from {drop} m at {hz} Hz, {restitution}: {share} of the height, spin {spin}"
            )
        })
    });
}

#[test]
fn an_impact_runs_through_a_row_of_balls_and_back_from_a_wall() {
    for_seeds(60, |rng| {
        let mut rig = Rig::weightless();
        let hz = any_rate(&mut rig, rng);
        let (count, speed, walled) = (1 + rng.below(12), rng.range(0.5..12.0), rng.chance(0.5));
        let striker = rig.spawn(elastic(
            ball().at(-rng.range(1.5..2.0), 0.0).velocity(speed, 0.0),
        ));
        let row: Vec<BodyId> = (0..count)
            .map(|x| rig.spawn(elastic(ball().at(x as f32, 0.0))))
            .collect();
        if walled {
            rig.spawn(elastic(
                Body::fixed(Shape::rect(1.0, 4.0)).at(count as f32 + 0.01, 0.0),
            ));
        }
        rig.run(3 * hz);
        let speeds: Vec<f32> = [striker]
            .iter()
            .chain(&row)
            .map(|id| rig.body(*id).velocity().x / speed)
            .collect();
        let mut right = vec![0.0; speeds.len()];
        (right[0], right[count as usize]) = if walled { (-1.0, 0.0) } else { (0.0, 1.0) };
        let is_right = speeds
            .iter()
            .zip(right)
            .all(|(found, right)| (found - right).abs() < 0.01);
        require(is_right, || format!("{speed} m/s at {hz} Hz: {speeds:?}"))
    });
}

#[test]
fn an_impact_runs_through_a_row_of_any_length() {
    for count in [63_u16, 64, 65, 300, 2000] {
        let mut rig = Rig::weightless();
        rig.spawn(elastic(ball().at(-1.5, 0.0).velocity(4.0, 0.0)));
        let row = (0..count).map(|x| rig.spawn(elastic(ball().at(x.into(), 0.0))));
        let last = row.last().unwrap();
        rig.run(20);
        assert_near(rig.body(last).velocity().x, 4.0, 0.01);
        assert_near(energy(&rig), rig.body(last).mass() * 8.0, 0.02);
    }
}

#[test]
fn a_ball_bounces_off_a_heap_of_any_size_as_off_the_ground() {
    for count in [1_u16, 60, 70, 190] {
        let mut rig = Rig::new();
        rig.floor();
        for x in 0..count {
            rig.spawn(Body::dynamic(Shape::rect(0.5, 1.0)).at(f32::from(x) / 2.0, 0.5));
        }
        let ball = Body::dynamic(Shape::circle(0.2)).at(0.0, 4.2).density(5.0);
        let ball = rig.spawn(ball.restitution(1.6));
        rig.run(55);
        while rig.body(ball).velocity().y > 0.0 {
            rig.run(1);
        }
        assert_near(rig.at(ball).y - 1.2, 3.0 * 0.64, 0.1);
    }
}

#[test]
fn a_restitution_that_nothing_meets_changes_no_result() {
    let hash = |restitution: f32| {
        let mut rig = Rig::new();
        rig.floor();
        for cell in 0..40_u8 {
            let at = vec2(f32::from(cell % 5) * 1.1, f32::from(cell) * 0.3 + 1.0);
            rig.spawn(block().pose(Pose::new(at, 0.1)));
        }
        rig.spawn(ball().at(0.0, 500.0).restitution(restitution));
        rig.run(240);
        rig.0.world().state_hash()
    };
    assert_eq!(hash(0.9), hash(0.0));
}

#[test]
fn a_cradle_on_ropes_sends_its_last_ball_as_high_as_the_first_fell() {
    let mut rig = Rig::new();
    let post = post(&mut rig);
    let hang = |index: u8| {
        let hook = vec2(index.into(), 4.0);
        let at =
            hook + Vec2::from_angle(if index == 0 { -0.5 } else { 0.0 }).rotate(vec2(0.0, -4.0));
        let ball = rig.spawn(elastic(ball().pose(at)));
        rig.join(Joint::rope(post, ball, hook, at));
        ball
    };
    let balls = [0, 1, 2, 3, 4].map(hang);
    let (height, mut peak) = (rig.at(balls[0]).y, 0.0_f32);
    for _ in 0..150 {
        rig.run(1);
        peak = peak.max(rig.at(balls[4]).y);
    }
    assert_near(peak, height, 0.03 * height);
}

#[test]
fn an_elastic_gas_of_any_shapes_keeps_its_energy() {
    for_seeds(12, |rng| {
        let mut rig = Rig::weightless();
        let hz = any_rate(&mut rig, rng);
        room(&mut rig, elastic);
        let (radius, speed, round) = (rng.range(0.2..0.7), rng.range(1.0..10.0), rng.chance(0.5));
        for cell in 0..25_u8 {
            let shape = if round {
                Shape::circle(radius)
            } else {
                any_shape(rng, radius)
            };
            let at = vec2(f32::from(cell % 5) - 2.0, f32::from(cell / 5) + 0.7) * 1.8;
            let velocity = Vec2::from_angle(rng.range(0.0..6.3)) * speed;
            rig.spawn(elastic(
                Body::dynamic(shape)
                    .pose(at)
                    .velocity(velocity.x, velocity.y),
            ));
        }
        let start = energy(&rig);
        rig.run(30 * hz);
        let share = energy(&rig) / start;
        require((0.95..1.02).contains(&share), || {
            format!("round {round}, {radius} m, {speed} m/s, {hz} Hz: {share}")
        })
    });
}

#[test]
fn an_elastic_gas_under_gravity_keeps_its_energy_for_an_hour() {
    let (mut rig, mut rng) = (Rig::new(), Rng::new(1));
    room(&mut rig, elastic);
    for cell in 0..25_u8 {
        let at = vec2(f32::from(cell % 5) - 2.0, f32::from(cell / 5) + 1.1) * 1.6;
        let ball = elastic(Body::dynamic(Shape::circle(0.25)).pose(at));
        rig.spawn(ball.velocity(rng.range(-5.0..5.0), rng.range(-5.0..5.0)));
    }
    // The drift is steady, so a tenth of the time may have a tenth of the hour's 95 to 102%.
    let start = energy(&rig);
    rig.run(6 * 3600);
    let share = energy(&rig) / start;
    assert!((0.995..1.002).contains(&share), "{share}");
}

#[test]
fn an_elastic_ball_bounces_to_the_same_height_for_a_minute() {
    for_seeds(16, |rng| {
        let mut rig = Rig::new();
        let hz = any_rate(&mut rig, rng);
        if rng.chance(0.5) {
            room(&mut rig, elastic);
        } else {
            let tile = Body::fixed(Shape::rect(1.0, 1.0));
            for x in [-1.0, 0.0, 1.0] {
                rig.spawn(elastic(tile.clone().at(x, -0.5)));
            }
        }
        let (radius, drop) = (rng.range(0.05..0.6), rng.range(1.0..8.0));
        let ball = rig.spawn(elastic(
            Body::dynamic(Shape::circle(radius)).at(0.0, drop + radius),
        ));
        rig.run(56 * hz);
        let mut peak = 0.0_f32;
        for _ in 0..4 * hz {
            rig.run(1);
            peak = peak.max((rig.at(ball).y - radius) / drop);
        }
        require((0.97..1.02).contains(&peak), || {
            format!("{radius} m from {drop} m at {hz} Hz: {peak}")
        })
    });
}

#[test]
fn bouncing_bodies_never_gain_energy() {
    for_seeds(80, |rng| {
        let mut rig = Rig::new();
        let hz = any_rate(&mut rig, rng);
        let (restitution, friction) = (pick(rng, &[0.3, 0.7, 0.9, 1.0]), pick(rng, &[0.0, 0.5]));
        let material = |body: Body| body.restitution(restitution).friction(friction);
        room(&mut rig, material);
        for column in 0..1 + rng.below(4) {
            let radius = rng.range(0.15..0.9);
            let body = Body::dynamic(any_shape(rng, radius))
                .at(2.0 * column as f32 - 3.0, rng.range(3.0..8.0));
            let body = body
                .angle(rng.range(0.0..6.0))
                .velocity(rng.range(-6.0..6.0), rng.range(-6.0..6.0));
            rig.spawn(material(body.spin(rng.range(-5.0..5.0))));
        }
        let (start, mut most) = (energy(&rig), 0.0_f32);
        for _ in 0..10 * hz {
            rig.run(1);
            most = most.max(energy(&rig) / start);
        }
        require(most < 1.03, || {
            format!("{restitution}, friction {friction}, {hz} Hz: {most}")
        })
    });
}

#[test]
fn a_ball_bounces_off_a_light_hinged_or_supported_plank_as_off_the_ground() {
    for hinged in [true, false] {
        let mut rig = Rig::new();
        let floor = rig.floor();
        let plank = Body::dynamic(Shape::rect(4.0, 0.2)).density(0.2);
        let plank = rig.spawn(plank.at(0.0, if hinged { 1.0 } else { 0.1 }));
        if hinged {
            rig.join(Joint::revolute(floor, plank, vec2(-2.0, 1.0)).motor(0.0, 1e5));
        }
        let top = rig.at(plank).y + 0.6;
        let ball = rig.spawn(ball().at(0.5, top + 3.0).restitution(1.6));
        rig.run(55);
        while rig.body(ball).velocity().y > 0.0 {
            rig.run(1);
        }
        assert_near(rig.at(ball).y - top, 3.0 * 0.64, 0.1);
    }
}

#[test]
fn bouncy_boxes_come_to_rest_and_sleep() {
    for restitution in [0.2, 0.5, 0.8] {
        let mut rig = Rig::new();
        room(&mut rig, |wall| wall.restitution(restitution));
        let drop = |cell: u8| {
            block().at(
                f32::from(cell % 4) * 1.3 - 2.0,
                f32::from(cell / 4) * 1.4 + 1.0,
            )
        };
        let boxes: Vec<BodyId> = (0..16)
            .map(|cell| rig.spawn(drop(cell).restitution(restitution)))
            .collect();
        rig.run(900);
        assert!(
            boxes.iter().all(|id| rig.body(*id).is_asleep()),
            "{restitution}"
        );
    }
}

#[test]
fn wedged_balls_that_gain_from_each_bounce_keep_a_finite_speed() {
    let mut rig = Rig::new();
    for x in [-1.0, 6.0] {
        rig.spawn(
            Body::fixed(Shape::rect(1.0, 4.0))
                .at(x, 0.0)
                .restitution(10.0),
        );
    }
    let ball = |x: f32| {
        Body::dynamic(Shape::circle(0.5))
            .at(x, 0.0)
            .restitution(10.0)
    };
    let balls =
        [0.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(|x| rig.spawn(ball(x).velocity(5.0 - 2.0 * x, 0.0)));
    rig.spawn(ball(30.0));
    rig.run(3);
    assert!(
        balls
            .iter()
            .all(|ball| rig.body(*ball).velocity().is_finite())
    );
}

#[test]
fn a_heap_that_gains_from_each_bounce_may_fail_but_never_panics() {
    for_seeds(20, |rng| {
        let mut world = World::new();
        for _ in 0..12 {
            let ball = Body::dynamic(Shape::circle(rng.range(0.4..5.0))).restitution(9.0);
            let [x, y, speed] = [0; 3].map(|_| rng.range(-3.0..3.0));
            world
                .spawn(ball.at(x, y).velocity(99.0 * speed, 0.0))
                .unwrap();
        }
        let mut run = Simulation::new(world, ());
        let outcome = format!("{:?}", (0..200).try_for_each(|_| run.step(&[])));
        assert!(
            outcome == "Ok(())" || outcome.contains("finite"),
            "{outcome}"
        );
        Ok(())
    });
}

#[test]
fn a_body_that_stops_being_finite_fails_a_tick_in_which_another_bounces() {
    let mut rig = Rig::new();
    rig.floor();
    rig.spawn(ball().at(0.0, 0.6).velocity(0.0, -5.0).restitution(1.0));
    let speck = rig.spawn(Body::dynamic(Shape::circle(0.01)).at(20.0, 5.0));
    rig.run(1);
    rig.edit(speck).apply_impulse(vec2(3e38, 0.0));
    assert!(rig.0.step(&[]).is_err());
}
