//! What the world promises to the rest of the crate: its snapshot, its rest and its definitions.

use std::collections::BTreeSet;
use std::f32::consts::TAU;
use std::time::Duration;

use super::World;
use crate::graphics::{Color, Figure, Look};
use crate::id::BodyId;
use crate::math::{Pose, Rng, Shape, Vec2, vec2};
use crate::model::{Body, Joint};
use crate::snapshot::{DebugMark, Motion, Snapshot};

fn run(world: &mut World, ticks: u32) {
    for _ in 0..ticks {
        world.step(world.rate().period()).unwrap();
    }
}

fn floored() -> (World, BodyId) {
    let mut world = World::new();
    let floor = Body::fixed(Shape::rect(400.0, 1.0)).at(0.0, -0.5);
    let floor = world.spawn(floor).unwrap();
    (world, floor)
}

fn block(x: f32, y: f32) -> Body {
    Body::dynamic(Shape::rect(1.0, 1.0)).at(x, y)
}

fn motion(world: &World, id: BodyId) -> Motion {
    world.snapshot().motions()[id.slot as usize]
}

#[test]
fn the_snapshot_equals_the_bodies_after_every_step() {
    let ((mut world, floor), mut rng) = (floored(), Rng::new(1));
    world.set_fall_limit(5.0).unwrap();
    let mut living = vec![floor];
    let mut most_asleep = 0;
    for _ in 0..3000 {
        let place = vec2(rng.range(170.0..205.0), rng.range(0.5..3.0));
        let index = rng.below(living.len() as u32) as usize;
        match rng.below(40) {
            0..=2 => living.push(world.spawn(block(place.x, place.y)).unwrap()),
            3 | 4 if index > 0 => world.remove(living.swap_remove(index)).unwrap(),
            5 if index > 0 => _ = world.body_mut(living[index]).unwrap().teleport(place),
            6 => {
                _ = world
                    .body_mut(living[index])
                    .unwrap()
                    .apply_impulse(Vec2::Y)
            }
            7 => world.step(Duration::ZERO).unwrap(),
            _ => run(&mut world, 1),
        }
        for body in world.bodies() {
            let seen = motion(&world, body.id());
            assert_eq!(
                (seen.position, seen.velocity),
                (body.position(), body.velocity())
            );
            let awake = world.snapshot().awake().contains(body.id().slot as usize);
            assert_eq!((seen.spin, !awake), (body.spin(), body.is_asleep()));
        }
        let awake = world.bodies().filter(|body| !body.is_asleep()).count();
        assert_eq!(world.snapshot().awake().len(), awake);
        assert_eq!(
            world.snapshot().infos().iter().flatten().count(),
            living.len()
        );
        most_asleep = most_asleep.max(living.len() - awake);
    }
    assert!(most_asleep > 20);
}

#[test]
fn only_what_moves_changes_in_the_snapshot() {
    let (mut world, _) = floored();
    for x in 0..100 {
        world.spawn(block(x as f32 * 1.5, 0.5)).unwrap();
    }
    let faller = world.spawn(block(300.0, 0.0)).unwrap();
    run(&mut world, 60);
    let since = world.snapshot().revision();
    run(&mut world, 5);
    let mut changed = Vec::new();
    world
        .snapshot()
        .for_each_changed(since, |slot| changed.push(slot));
    assert_eq!(changed, [faller.slot as usize]);
}

#[test]
fn a_buffer_of_any_age_becomes_the_snapshot_by_copying_only_what_changed() {
    let ((mut world, _), mut rng) = (floored(), Rng::new(2));
    // Whole chunks fall together, and then sleep as their bodies land.
    let drop = |x: u16| block(f32::from(x) * 1.5 - 190.0, 1.0 + f32::from(x) / 20.0);
    let mut living: Vec<_> = (0..250).map(|x| world.spawn(drop(x)).unwrap()).collect();
    let mut buffers: [(Snapshot, BTreeSet<usize>); 3] = Default::default();
    for (buffer, _) in &mut buffers {
        buffer.update_from(world.snapshot());
    }
    let mut counts = BTreeSet::new();
    for _ in 0..600 {
        let before = world.snapshot().clone();
        let index = rng.below(living.len() as u32) as usize;
        match rng.below(40) {
            0 => world.remove(living.swap_remove(index)).unwrap(),
            1 => living.push(world.spawn(drop(index as u16).at(195.0, 5.0)).unwrap()),
            2..=4 => _ = world.body_mut(living[index]).unwrap().set_velocity(Vec2::Y),
            _ => run(&mut world, 1),
        }
        let now = world.snapshot();
        let state = |of: &Snapshot, slot: usize| {
            Some((of.id(slot)?, of.motions()[slot], of.awake().contains(slot)))
        };
        let slots = 0..now.infos().len();
        for (_, changed) in &mut buffers {
            changed.extend(
                slots
                    .clone()
                    .filter(|at| state(&before, *at) != state(now, *at)),
            );
        }

        // The last buffer is seldom filled.
        let (buffer, changed) = &mut buffers[rng.below(21) as usize / 10];
        let since = buffer.revision();
        assert_eq!(buffer.update_from(now), changed.len());
        assert!(slots.clone().all(|at| state(buffer, at) == state(now, at)));
        let mut reported = BTreeSet::new();
        buffer.for_each_changed(since, |slot| _ = reported.insert(slot));
        assert_eq!(reported, std::mem::take(changed));
        counts.insert(reported.len());
    }
    assert!(
        counts.first() < Some(&10) && counts.last() >= Some(&250),
        "{counts:?}"
    );
}

#[test]
fn turns_count_every_pass_of_pi_even_at_more_than_half_a_turn_a_tick() {
    for spin in [3.0, -3.0, 100.0, -260.0, 700.0] {
        let mut world = World::new();
        let wheel = Body::dynamic(Shape::circle(1.0))
            .spin(spin)
            .gravity_scale(0.0);
        let wheel = world.spawn(wheel).unwrap();
        // rapier turns by the arctangent of each of four substeps.
        let each = 4.0 * (spin / 240.0).atan();
        for tick in 1..=200 {
            run(&mut world, 1);
            let seen = motion(&world, wheel);
            let angle = seen.rotation.to_angle() + TAU * f32::from(seen.turns);
            assert!(
                (angle - each * tick as f32).abs() < 0.01,
                "{spin} {tick} {angle}"
            );
        }
    }
}

#[test]
fn a_teleport_and_a_new_tenant_are_cuts_and_nothing_else_is() {
    let mut world = World::new();
    let first = world.spawn(block(0.0, 0.0)).unwrap();
    let start = motion(&world, first).cuts;
    world
        .body_mut(first)
        .unwrap()
        .set_velocity(Vec2::X)
        .set_color(Color::RED);
    run(&mut world, 5);
    assert_eq!(motion(&world, first).cuts, start);
    world
        .body_mut(first)
        .unwrap()
        .teleport(Pose::new(Vec2::X, 3.0));
    run(&mut world, 1);
    assert_eq!(motion(&world, first).cuts, start + 1);
    world.remove(first).unwrap();
    let second = world.spawn(block(0.0, 0.0)).unwrap();
    assert_eq!(
        (second.slot, motion(&world, second).cuts),
        (first.slot, start + 2)
    );
}

#[test]
fn a_clone_begins_a_new_epoch() {
    let world = World::new();
    assert_ne!(world.clone().snapshot().epoch(), world.snapshot().epoch());
}

#[test]
fn the_default_look_follows_the_colliders_and_a_chosen_one_does_not() {
    let mut world = World::new();
    let own = Look::shape(Shape::circle(3.0), Color::BLUE);
    let plain = world.spawn(block(0.0, 0.0).color(Color::RED)).unwrap();
    let dressed = world.spawn(block(0.0, 0.0).look(own.clone())).unwrap();
    for id in [plain, dressed] {
        world
            .body_mut(id)
            .unwrap()
            .set_colliders([Shape::circle(1.0)]);
    }
    let look = |id: BodyId| &world.writer.info(id.slot as usize).look;
    assert_eq!(
        look(plain).parts()[0].figure,
        Figure::Shape(Shape::circle(1.0), Color::RED)
    );
    assert_eq!(*look(dressed), own);
}

#[test]
fn a_world_rests_only_when_another_step_would_change_nothing() {
    let (mut world, floor) = floored();
    let lift = world
        .spawn(Body::kinematic(Shape::circle(1.0)).at(9.0, 9.0))
        .unwrap();
    let held = world.spawn(block(0.0, 2.0)).unwrap();
    let settles = |world: &mut World| {
        assert!(!world.is_at_rest());
        let rested = (0..2000).any(|_| {
            run(world, 1);
            world.is_at_rest()
        });
        let hash = world.state_hash();
        run(world, 60);
        assert!(rested && world.is_at_rest() && world.state_hash() == hash);
    };
    settles(&mut world);
    world.body_mut(lift).unwrap().move_to(vec2(9.0, 8.0));
    settles(&mut world);
    world.grab(held, vec2(0.0, 0.5)).unwrap();
    assert!(!world.is_at_rest());
    world.release();
    world.remove(floor).unwrap();
    world.step(Duration::ZERO).unwrap();
    settles(&mut world);
    assert!(world.body(held).unwrap().is_lost());
}

#[test]
fn marks_show_joints_and_contacts_and_change_no_result() {
    let (mut world, floor) = floored();
    let block = world.spawn(block(0.0, 0.5)).unwrap();
    world
        .join(Joint::rope(floor, block, Vec2::Y, Vec2::Y).length(3.0))
        .unwrap();
    let mut plain = world.clone();
    world.set_debug(true);
    run(&mut world, 10);
    run(&mut plain, 10);
    assert_eq!(world.state_hash(), plain.state_hash());
    assert!(plain.snapshot().debug_marks.is_empty());
    let debug_marks = &world.snapshot().debug_marks[..];
    assert!(matches!(
        debug_marks,
        [
            DebugMark::Joint(_),
            DebugMark::Contact { .. },
            DebugMark::Contact { .. }
        ]
    ));
}

#[test]
fn a_world_rebuilt_from_its_definitions_goes_on_the_same_way() {
    type Make = fn(BodyId, BodyId) -> Joint;
    let joints: [Make; 5] = [
        |a, b| Joint::revolute(a, b, Vec2::ZERO).limits(-1.0, 0.5),
        |a, b| Joint::prismatic(a, b, Vec2::X, Vec2::ONE).limits(-2.0, 0.0),
        |a, b| Joint::weld(a, b, Vec2::X),
        |a, b| Joint::rope(a, b, vec2(2.0, 1.0), vec2(2.0, 0.0)).length(3.0),
        |a, b| Joint::spring(a, b, Vec2::ZERO, vec2(2.0, 0.0), 30.0, 1.0),
    ];
    for make in joints {
        let mut world = World::new();
        let post = world
            .spawn(Body::fixed(Shape::circle(0.1)).angle(1.0))
            .unwrap();
        let arm = world.spawn(block(2.0, 0.0).name("arm")).unwrap();
        world.join(make(post, arm)).unwrap();
        assert_eq!(world.definitions().1, [make(post, arm)]);
        run(&mut world, 25);

        let (bodies, joints) = world.definitions();
        let mut rebuilt = World::new();
        let [a, b] = [0, 1].map(|index| rebuilt.spawn(bodies[index].1.clone()).unwrap());
        rebuilt.join(Joint { a, b, ..joints[0] }).unwrap();
        run(&mut world, 60);
        run(&mut rebuilt, 60);
        let ends = [world.body(arm), rebuilt.body(b)].map(|body| body.unwrap().position());
        assert!(
            ends[0].distance(ends[1]) < 0.02,
            "{:?}: {ends:?}",
            joints[0]
        );
    }
}
