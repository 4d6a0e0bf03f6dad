//! Every kind of body, joint and edit, mixed at random: what must hold whatever a game does.

use std::collections::HashSet;
use std::time::Duration;

use crate::rig::*;
use tickframe::prelude::*;
use tickframe::{Result, Rng};

const TICKS: u32 = 300;

fn place(rng: &mut Rng) -> Vec2 {
    vec2(rng.range(-8.0..8.0), rng.range(0.5..4.0))
}

fn shape(rng: &mut Rng) -> Shape {
    match rng.below(4) {
        0 => Shape::circle(0.5),
        1 => Shape::capsule(0.5, 0.3),
        2 => Shape::chain([vec2(-1.0, 0.0), Vec2::ZERO, vec2(1.0, 0.3)]),
        _ => Shape::rect(1.0, 0.8),
    }
}

fn body(rng: &mut Rng) -> Body {
    let (shape, at) = (shape(rng), place(rng));
    let body = match rng.below(12) {
        0 => Body::fixed(shape).one_way(true),
        1 => Body::fixed(shape).sensor(true),
        2 => Body::kinematic(shape),
        3 => Body::decor(Look::shape(shape, Color::RED)),
        4 => Body::dynamic(shape).bullet(true).velocity(40.0, 0.0),
        5 => Body::dynamic(shape).with(Collider::from(Shape::circle(0.3)).at(0.6, 0.0)),
        _ => Body::dynamic(shape).angular_damping(2.0),
    };
    body.pose(at)
}

/// Some of these are refused, such as a joint from a body to itself.
fn edit(world: &mut World, rng: &mut Rng) -> Result<()> {
    let ids: Vec<_> = world.bodies().map(|body| body.id()).collect();
    let [a, b] = [(); 2].map(|()| ids[rng.below(ids.len() as u32) as usize]);
    let (at_a, at_b) = (world.body(a)?.position(), world.body(b)?.position());
    let kinematic = world.body(a)?.body_type() == BodyType::Kinematic;
    match rng.below(18) {
        0 if ids.len() > 1 => world.remove(a)?,
        1 => _ = world.body_mut(a)?.teleport(place(rng)),
        2 if kinematic => _ = world.body_mut(a)?.move_to(at_a + 0.01),
        3 => _ = world.body_mut(a)?.set_velocity(Vec2::ZERO),
        4 => _ = world.body_mut(a)?.apply_force(Vec2::X),
        5 => _ = world.body_mut(a)?.set_gravity_scale(rng.below(2) as f32),
        6 => _ = world.body_mut(a)?.set_colliders([shape(rng)]),
        7 if kinematic => _ = world.body_mut(a)?.walk(Character::default(), Vec2::X),
        8 => _ = world.join(Joint::weld(a, b, at_a))?,
        9 => _ = world.join(Joint::rope(a, b, at_a, at_b))?,
        10 => world.grab(a, at_a)?,
        11 | 12 => world.release(),
        13 => world.set_gravity(vec2(0.0, -G * rng.below(3) as f32))?,
        _ => _ = world.spawn(body(rng))?,
    }
    Ok(())
}

/// With `rolls_back`, every tick runs on a copy of the world.
fn run(seed: u64, rolls_back: bool) -> Rig {
    let (mut rig, mut rng) = (Rig::new(), Rng::new(seed));
    rig.world().set_fall_limit(3.0).unwrap();
    rig.floor();
    for _ in 0..10 {
        rig.spawn(body(&mut rng));
    }
    for tick in 0..TICKS {
        // Bodies fall asleep between the bursts.
        if tick % 100 < 30 {
            edit(rig.world(), &mut rng).ok();
        }
        if rolls_back {
            rig.0.restore(&rig.0.checkpoint()).unwrap();
        }
        let millis = [0, 600].get(rng.below(40) as usize).unwrap_or(&20);
        rig.0.step_by(Duration::from_millis(*millis), &[]).unwrap();
        if millis > &0 {
            assert_the_picture_shows_the_world(&mut rig, (seed, tick));
        }
    }
    rig
}

fn assert_the_picture_shows_the_world(rig: &mut Rig, (seed, tick): (u64, u32)) {
    let sample = rig.0.sample();
    let seen = sample.bodies();
    let seen: Vec<_> = seen
        .map(|it| (it.id, it.pose.position, it.asleep))
        .collect();
    assert_eq!(seen.len(), rig.0.world().body_count());
    for (id, position, asleep) in seen {
        let (body, when) = (rig.body(id), format_args!("seed {seed}, tick {tick}"));
        assert_eq!(
            (position, asleep),
            (body.position(), body.is_asleep()),
            "{when}"
        );
    }
}

#[test]
fn the_picture_the_contacts_and_a_rollback_stay_true_through_any_edits() {
    for seed in 0..40 {
        let (straight, copied) = (run(seed, false), run(seed, true));
        let outcome = |rig: &Rig| {
            let blows = rig
                .contacts()
                .iter()
                .map(|it| (it.began, it.point, it.impulse));
            (rig.0.world().state_hash(), blows.collect::<Vec<_>>())
        };
        assert!(outcome(&straight) == outcome(&copied), "seed {seed}");

        let mut touching = HashSet::new();
        for contact in straight.contacts() {
            let pair = (contact.a, contact.b, contact.sensor);
            let alternates = match contact.began {
                true => touching.insert(pair),
                false => touching.remove(&pair),
            };
            assert!(alternates, "seed {seed}: {contact:?}");
        }
    }
}
