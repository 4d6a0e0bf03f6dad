//! Buoyancy and drag, against Archimedes' principle and the closed forms of linear drag.

use std::f32::consts::PI;

use tickframe::prelude::*;
use tickframe::{Fluid, Rng};

use crate::rig::*;
use crate::support::*;

/// A fluid whose surface is at y = 0.
pub fn pool(fluid: Fluid) -> Body {
    Body::fixed(Shape::rect(200.0, 100.0))
        .at(0.0, -50.0)
        .fluid(fluid)
}

fn flooded(fluid: Fluid) -> (Rig, BodyId) {
    let mut rig = Rig::new();
    let water = rig.spawn(pool(fluid));
    (rig, water)
}

/// Says whether the body fell asleep within so many seconds.
pub fn settle(rig: &mut Rig, body: BodyId, seconds: u32) -> bool {
    let ticks = seconds * rig.world().tick_hz() as u32;
    (0..ticks).any(|_| {
        rig.run(1);
        rig.body(body).is_asleep()
    })
}

fn raft(density: f32) -> Body {
    Body::dynamic(Shape::rect(4.0, 0.5)).density(density)
}

#[test]
fn a_box_sleeps_at_the_draught_of_archimedes_at_any_density_and_tick_rate() {
    for_seeds(80, |rng| {
        let density = pick(rng, &[0.01, 1.0, 1000.0]);
        let ratio = match rng.below(3) {
            0 => 10_f32.powf(rng.range(-2.0..-1.0)),
            _ => rng.range(0.1..0.98),
        };
        let (mut rig, _) = flooded(Fluid::new(density));
        let hz = pick(rng, &[10.0, 20.0, 30.0, 60.0, 144.0]);
        rig.world().set_tick_hz(hz).unwrap();
        let height = rng.range(0.1..2.0);
        let body = Body::dynamic(Shape::rect(height * rng.range(2.0..6.0), height));
        let body = body.density(density * ratio).angle(rng.range(-0.3..0.3));
        let id = rig.spawn(body.at(0.0, rng.range(-1.0..2.0)));
        let slept = settle(&mut rig, id, 90);
        let draught = -rig.body(id).bounds().min.y;
        require(
            slept && (draught / (ratio * height) - 1.0).abs() < 0.01,
            || format!("{ratio} of {height} m at {hz} Hz draws {draught}; asleep: {slept}"),
        )
    });
}

#[test]
fn any_shape_displaces_its_own_mass() {
    for_seeds(40, |rng| {
        let (mut rig, _) = flooded(Fluid::new(1.0));
        any_rate(&mut rig, rng);
        let ratio = rng.range(0.05..0.95);
        let mut body = Body::dynamic(any_shape(rng, 0.8));
        if rng.chance(0.4) {
            body = body.with(Collider::new(any_shape(rng, 0.5)).at(1.5, 0.2).angle(1.0));
        }
        let id = rig.spawn(body.density(ratio).angle(rng.range(-3.0..3.0)));
        let slept = settle(&mut rig, id, 120);
        let share = rig.body(id).submerged_fraction();
        require(slept && (share / ratio - 1.0).abs() < 0.01, || {
            format!("{share} is under, not {ratio}; asleep: {slept}")
        })
    });
}

#[test]
fn the_submerged_share_is_that_which_a_grid_of_points_finds() {
    fn placed(rng: &mut Rng, radius: f32) -> Body {
        let body = Body::fixed(any_shape(rng, radius)).angle(rng.range(-3.0..3.0));
        body.at(rng.range(-1.0..1.0), rng.range(-1.0..1.0))
    }
    for_seeds(30, |rng| {
        let (hull, mut wet, mut dry) = (placed(rng, 1.0), World::new(), World::new());
        for _ in 0..1 + rng.below(3) {
            let fluid = Fluid::new(rng.range(1.0..2.0));
            wet.spawn(placed(rng, 1.5).fluid(fluid)).unwrap();
        }
        let alone = dry.spawn(hull.clone()).unwrap();
        let bounds = dry.body(alone).unwrap().bounds();
        let covers = |world: &World, point| {
            let found = world.bodies_at(point, Filter::ALL);
            !found.unwrap().is_empty()
        };
        // A Fibonacci lattice, which no straight edge lines up with.
        let spread = |index: u32| vec2(index as f32, (index * 10946 % 17711) as f32) / 17711.0;
        let points = (0..17711).map(|index| bounds.min + bounds.size() * spread(index));
        let inside: Vec<Vec2> = points.filter(|point| covers(&dry, *point)).collect();
        let under = inside.iter().filter(|point| covers(&wet, **point)).count();
        let expected = under as f32 / inside.len() as f32;
        let area = bounds.size().element_product() * inside.len() as f32 / 17711.0;
        let id = wet.spawn(hull).unwrap();
        let body = wet.body(id).unwrap();
        require(
            (body.submerged_fraction() - expected).abs() < 0.004
                && (body.area() / area - 1.0).abs() < 0.01,
            || {
                format!(
                    "{} of {}, not {expected} of {area}",
                    body.submerged_fraction(),
                    body.area()
                )
            },
        )
    });
}

#[test]
fn a_circle_and_a_capsule_are_cut_as_their_closed_forms_say() {
    let (mut rig, _) = flooded(Fluid::new(1.0));
    let segment = PI / 3.0 - 3_f32.sqrt() / 4.0;
    let disc = rig.spawn(Body::dynamic(Shape::circle(1.0)).at(0.0, 0.5));
    assert_near(rig.body(disc).submerged_fraction(), segment / PI, 1e-6);
    let capsule = rig.spawn(Body::dynamic(Shape::capsule(2.0, 1.0)).at(5.0, 1.5));
    assert_near(
        rig.body(capsule).submerged_fraction(),
        segment / (PI + 4.0),
        2e-5,
    );
    let bounds = rig.body(capsule).bounds();
    assert_eq!(bounds, Rect::new(vec2(4.0, -0.5), vec2(6.0, 3.5)));
}

#[test]
fn a_tall_box_tips_over_and_a_ballasted_one_rights_itself() {
    let (mut rig, _) = flooded(Fluid::new(2.0));
    let tall = Body::dynamic(Shape::rect(0.5, 3.0));
    let plain = rig.spawn(tall.clone().angle(0.002));
    let keel = Collider::new(Shape::circle(0.2)).at(0.0, -1.7).density(8.0);
    let buoy = rig.spawn(tall.with(keel).at(10.0, 0.0).angle(2.5));
    assert!(settle(&mut rig, plain, 40) && settle(&mut rig, buoy, 40));
    assert_near(rig.body(plain).angle().abs(), PI / 2.0, 0.01);
    assert_near(rig.body(buoy).angle(), 0.0, 0.01);
}

#[test]
fn a_body_rises_or_sinks_at_its_terminal_speed_however_light_or_slow() {
    for hz in [10, 60, 240] {
        for ratio in [0.0001, 0.01, 0.5, 0.9997, 1.0003, 3.0] {
            let (mut rig, _) = flooded(Fluid::new(1000.0));
            rig.world().set_tick_hz(hz.into()).unwrap();
            let expected = G * (1.0 - ratio) / 3.0;
            let start = -1.0 - 8.0 * expected.max(0.0);
            let id = rig.spawn(ball().density(1000.0 * ratio).at(0.0, start).spin(5.0));
            rig.run(7 * hz);
            assert_near(rig.body(id).velocity().y, expected, 0.01 * expected.abs());
            assert_near(rig.body(id).spin(), 0.0, 0.01);
        }
    }
}

#[test]
fn without_drag_a_box_bobs_on_with_the_period_of_its_draught() {
    let (mut rig, _) = flooded(Fluid::new(2.0).drag(0.0));
    let id = rig.spawn(Body::dynamic(Shape::rect(4.0, 1.0)).at(0.0, 0.2));
    let period = 2.0 * PI * (0.5 / G).sqrt();
    rig.run((20.0 * period / DT).round() as u32);
    assert_near(rig.at(id).y, 0.2, 0.005);
}

#[test]
fn fluids_side_by_side_layered_or_overlapping_buoy_once() {
    let slab = |x, y, density| {
        Body::fixed(Shape::rect(20.0, 10.0))
            .at(x, y)
            .fluid(Fluid::new(density))
    };
    // Each with the height at which a raft of density 1.5 rests.
    let cases = [
        ([slab(-10.0, -5.0, 2.0), slab(10.0, -5.0, 2.0)], -0.125),
        ([slab(-9.0, -5.0, 2.0), slab(9.5, -5.0, 2.0)], -0.125),
        ([slab(0.0, 5.0, 1.0), slab(0.0, -5.0, 2.0)], 0.0),
        ([slab(0.0, -5.0, 2.0), slab(0.0, 0.0, 1.0)], 0.0),
    ];
    for (fluids, height) in cases {
        let mut rig = Rig::new();
        fluids.into_iter().for_each(|fluid| _ = rig.spawn(fluid));
        let id = rig.spawn(raft(1.5).at(0.3, 0.5));
        assert!(settle(&mut rig, id, 30));
        assert_near(rig.at(id).y, height, 0.002);
        assert_near(rig.body(id).angle(), 0.0, 0.002);
    }
}

#[test]
fn a_raft_of_any_lightness_carries_its_cargo_at_the_right_draught() {
    for density in [0.001, 0.05, 0.4] {
        let (mut rig, _) = flooded(Fluid::new(1.0));
        let id = rig.spawn(raft(density).at(0.0, 0.2));
        rig.spawn(
            Body::dynamic(Shape::rect(1.0, 0.2))
                .density(0.5)
                .at(0.0, 0.56),
        );
        assert!(settle(&mut rig, id, 30), "{density}");
        let expected = (2.0 * density + 0.1) / 2.0;
        assert_near(rig.body(id).submerged_fraction(), expected, 0.01 * expected);
        assert_near(rig.body(id).mass(), 2.0 * density, 1e-6);
    }
}

#[test]
fn a_mooring_bears_the_buoyancy_and_the_drag_of_a_current() {
    for density in [0.002, 0.5] {
        let (mut rig, _) = flooded(Fluid::new(1.0).flow(vec2(1.0, 0.0)));
        let anchor = rig.spawn(Body::fixed(Shape::circle(0.1)).at(0.0, -8.0));
        let buoy = rig.spawn(block().density(density).at(0.0, -4.0));
        let rope = rig.join(Joint::rope(anchor, buoy, vec2(0.0, -8.0), vec2(0.0, -4.0)));
        assert!(settle(&mut rig, buoy, 40));
        let expected = vec2(3.0, G * (1.0 - density));
        assert_at(rig.world().joint(rope).unwrap().force(), -expected, 0.05);
        assert_at(
            rig.at(buoy),
            vec2(0.0, -8.0) + 4.0 * expected.normalize(),
            0.02,
        );
    }
}

#[test]
fn a_jointed_chain_floats_and_sleeps() {
    let (mut rig, _) = flooded(Fluid::new(2.0));
    let link = |index| Body::dynamic(Shape::capsule(0.4, 0.15)).at(0.0, 1.0 + 0.7 * index as f32);
    let links: Vec<_> = (0..6)
        .map(|index| rig.spawn(link(index).spin(0.5)))
        .collect();
    for pair in links.windows(2) {
        let anchor = rig.at(pair[0]).midpoint(rig.at(pair[1]));
        rig.join(Joint::revolute(pair[0], pair[1], anchor).limits(-1.0, 1.0));
    }
    assert!(settle(&mut rig, links[0], 40));
    let under: f32 = links
        .iter()
        .map(|id| rig.body(*id).submerged_fraction())
        .sum();
    assert_near(under / 6.0, 0.5, 0.005);
}

#[test]
fn a_sunken_heap_sleeps() {
    let (mut rig, _) = flooded(Fluid::new(0.5));
    rig.spawn(Body::fixed(Shape::rect(100.0, 1.0)).at(0.0, -8.0));
    let mut rng = Rng::new(1);
    let place = |index: u32| vec2((index % 5) as f32 * 1.1, (index / 5) as f32 * 1.1);
    let stone = |index| Body::dynamic(any_shape(&mut rng, 0.5)).pose(place(index));
    let stones: Vec<_> = (0..25).map(stone).map(|body| rig.spawn(body)).collect();
    rig.run(40 * 60);
    assert!(stones.iter().all(|id| rig.body(*id).is_asleep()));
}

#[test]
fn a_sleeper_wakes_when_its_fluid_or_gravity_changes() {
    type Change = fn(&mut Rig, BodyId);
    fn refill(rig: &mut Rig, water: BodyId, fluid: Fluid) {
        rig.edit(water)
            .edit_colliders(|_, collider| collider.fluid(fluid));
    }
    let changes: [(Change, Vec2); 7] = [
        (
            |rig, water| _ = rig.edit(water).teleport(vec2(0.0, -49.0)),
            Vec2::Y,
        ),
        (
            |rig, water| refill(rig, water, Fluid::new(4.0)),
            vec2(0.0, 0.125),
        ),
        (
            |rig, water| refill(rig, water, Fluid::new(2.0).flow(Vec2::X / 50.0)),
            vec2(0.193, 0.0),
        ),
        (
            |rig, water| rig.world().remove(water).unwrap(),
            vec2(0.0, -50.0 * G),
        ),
        (
            |rig, _| _ = rig.spawn(pool(Fluid::new(4.0))),
            vec2(0.0, 0.125),
        ),
        (
            |rig, _| rig.world().set_gravity(vec2(0.0, -0.5)).unwrap(),
            Vec2::ZERO,
        ),
        (
            |rig, water| {
                rig.edit(water)
                    .set_body_type(BodyType::Kinematic)
                    .set_velocity(Vec2::Y / 20.0);
            },
            vec2(0.0, 0.5),
        ),
    ];
    for (change, expected) in changes {
        let (mut rig, water) = flooded(Fluid::new(2.0));
        let id = rig.spawn(raft(1.0));
        assert!(settle(&mut rig, id, 5));
        change(&mut rig, water);
        rig.run(600);
        assert_at(rig.at(id), expected, 0.005 + 0.002 * expected.length());
    }
}

#[test]
fn a_sleeper_that_is_nudged_does_not_drop() {
    let (mut rig, _) = flooded(Fluid::new(2.0));
    let id = rig.spawn(raft(1.0).friction(0.0));
    assert!(settle(&mut rig, id, 5));
    rig.spawn(
        Body::kinematic(Shape::rect(1.0, 1.0))
            .at(-3.0, 0.0)
            .velocity(1.0, 0.0)
            .friction(0.0),
    );
    for _ in 0..60 {
        rig.run(1);
        assert_near(rig.body(id).velocity().y, 0.0, 0.01);
    }
    assert!(rig.at(id).x > 0.4);
}

#[test]
fn a_games_force_adds_to_buoyancy_for_its_tick_only() {
    let (mut rig, _) = flooded(Fluid::new(2.0));
    let id = rig.spawn(raft(1.0));
    for _ in 0..600 {
        rig.edit(id)
            .apply_force(vec2(0.0, -G / 2.0))
            .apply_force(vec2(0.0, -G / 2.0));
        rig.run(1);
    }
    assert_near(rig.body(id).submerged_fraction(), 0.75, 0.002);
    assert!(settle(&mut rig, id, 10));
    assert_near(rig.body(id).submerged_fraction(), 0.5, 0.002);
}

#[test]
fn a_fluid_reports_contacts_and_keeps_to_its_layers() {
    let (mut rig, water) = flooded(Fluid::new(2.0));
    let wet = rig.spawn(block().at(0.0, 1.0));
    let ghost = rig.spawn(block().at(5.0, 1.0).layers(Layers::NONE, Layers::ALL));
    rig.run(120);
    assert_eq!(rig.edges(wet, water), [true]);
    assert_near(rig.body(ghost).velocity().y, -2.0 * G, 0.001);
    assert_eq!(rig.body(ghost).submerged_fraction(), 0.0);
}

#[test]
fn a_clone_goes_on_exactly_and_a_shifted_world_nearly() {
    let (mut rig, _) = flooded(Fluid::new(1.0).flow(Vec2::X));
    let mut rng = Rng::new(3);
    for index in 0..12 {
        let body = Body::dynamic(any_shape(&mut rng, 0.5)).density(rng.range(0.01..0.3));
        rig.spawn(body.at(0.1 * index as f32, 1.1 * index as f32 - 4.0));
    }
    let lone = rig.spawn(raft(0.5).at(-30.0, 2.0));
    rig.run(70);
    let [mut twin, mut shifted] = [(); 2].map(|()| Rig::of(rig.world().clone()));
    shifted.world().shift_origin(vec2(40.0, 20.0)).unwrap();
    for rig in [&mut rig, &mut twin, &mut shifted] {
        rig.run(200);
    }
    assert_eq!(twin.world().state_hash(), rig.world().state_hash());
    assert_at(shifted.at(lone) + vec2(40.0, 20.0), rig.at(lone), 0.01);
}

#[test]
fn a_bad_fluid_is_refused_by_name() {
    let line = Body::fixed(Shape::chain([Vec2::ZERO, Vec2::X]));
    let cases = [
        (pool(Fluid::new(0.0)), "density"),
        (pool(Fluid::new(1.0).drag(-1.0)), "drag"),
        (pool(Fluid::new(1.0).flow(Vec2::NAN)), "flow"),
        (line.fluid(Fluid::new(1.0)), "chain"),
    ];
    for (body, word) in cases {
        assert!(
            World::new()
                .spawn(body)
                .unwrap_err()
                .to_string()
                .contains(word)
        );
    }
}
