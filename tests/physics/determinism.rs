//! The same start gives the same state, whatever is saved, restored or asked on the way.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Fluid, Harness, MapOptions, Renderer, Result, Rng};

/// A game that uses every part of the world, steered by the world's own generator.
#[derive(Clone)]
struct Workout {
    hero: BodyId,
    hinge: JointId,
    /// Ground that is carved, and a tower that shatters into the water beside it.
    bank: BodyId,
    tower: BodyId,
    loose: Vec<BodyId>,
    /// Changes with every contact and with their order.
    digest: u32,
    asks_questions: bool,
}

impl Game for Workout {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick<'_>) -> Result<()> {
        let number = tick.number;
        let world = &mut *tick.world;
        for contact in tick.contacts {
            let bits = (contact.impulse + contact.point.x + 0.0).to_bits();
            self.digest = self.digest.wrapping_mul(31).wrapping_add(bits);
        }
        let place = vec2(world.rng().range(-6.0..6.0), world.rng().range(4.0..12.0));
        if number.is_multiple_of(3) {
            let dart = [
                vec2(-0.5, 0.0),
                vec2(0.0, 0.2),
                vec2(0.5, 0.0),
                vec2(0.0, 0.8),
            ];
            let shape = match world.rng().below(4) {
                0 => Shape::circle(0.3),
                1 => Shape::rect(0.7, 0.5),
                2 => Shape::capsule(0.4, 0.2),
                _ => Shape::polygon(dart),
            };
            let body = Body::dynamic(shape).at(place.x, place.y).angle(place.x);
            self.loose
                .push(world.spawn(body.restitution(0.3).bullet(number.is_multiple_of(30)))?);
        }
        if self.loose.len() > 60 {
            let index = world.rng().below(60) as usize;
            world.remove(self.loose.remove(index))?;
        }
        if let [first, .., last] = self.loose[..] {
            match number % 50 {
                10 => _ = world.body_mut(first)?.teleport(place),
                20 => _ = world.body_mut(last)?.apply_force(vec2(90.0, 0.0)),
                25 => world.grab(first, world.body(first)?.position())?,
                30 => world.drag_to(place)?,
                35 => world.release(),
                40 => _ = world.join(Joint::rope(first, last, place, place).length(9.0))?,
                45 => world.set_motor(self.hinge, place.x, 200.0)?,
                _ => {}
            }
        }
        let shore = vec2(place.x - 30.0, place.y / 4.0 - 3.0);
        match number {
            60 => _ = world.shatter(self.tower, vec2(-24.5, 1.0), 10)?,
            90 => _ = world.slice(self.tower, world.body(self.tower)?.center_of_mass(), place)?,
            _ if number % 40 == 5 => _ = world.carve(self.bank, &Shape::circle(1.2), shore, 4.0)?,
            // The hash sees a crater through what rolls into it.
            _ if number % 40 == 6 => {
                _ = world.spawn(Body::dynamic(Shape::circle(0.3)).at(shore.x, 2.0))?
            }
            _ if number % 100 == 7 => {
                world.deposit(self.bank, &Shape::rect(1.0, 0.6), Pose::new(shore, place.x))?
            }
            _ => {}
        }
        let fall = world.body(self.hero)?.stride().velocity.y - 0.5;
        let run = if number % 200 < 100 { 3.0 } else { -3.0 };
        world
            .body_mut(self.hero)?
            .walk(Character::new(), vec2(run, fall));
        if self.asks_questions {
            world.cast_ray(place, Vec2::ZERO, Filter::ALL)?;
            world.cast_shape(&Shape::circle(1.0), place, Vec2::ZERO, Filter::ALL)?;
            world.bodies_in(&Shape::rect(9.0, 9.0), place, Filter::ALL)?;
            if let Some(last) = self.loose.last() {
                world.body_mut(*last)?.set_tag(number).set_color(Color::RED);
            }
        }
        Ok(())
    }

    fn status(&self) {}
}

/// A floor of tiles with a turned ellipse and a ramp on it, to the right of the origin.
const MAP: &str = r#"<map orientation="orthogonal" width="40" height="2" tilewidth="8" tileheight="8">
  <tileset firstgid="1" tilewidth="8" tileheight="8"><image source="unseen.png"/></tileset>
  <layer name="walls" visible="0"><data encoding="csv">CELLS</data></layer>
  <objectgroup name="walls">
    <object id="1" x="110" y="-4" width="20" height="9" rotation="25"><ellipse/></object>
    <object id="2" x="260" y="8"><polygon points="0,0 50,-20 50,0"/></object>
  </objectgroup></map>"#;

/// Every kind of joint on the map, with uneven limits, and a ball that bounces among them.
fn machines() -> Result<World> {
    let map = MAP.replace("CELLS", &("0,".repeat(40) + &"1,".repeat(40)));
    let mut world = MapOptions::new()
        .solid("walls")
        .from_files([("map", map)])?
        .world();
    let beam = world.spawn(Body::fixed(Shape::rect(12.0, 0.2)).at(18.0, 6.0))?;
    let mut block = |x: f32, y: f32| world.spawn(Body::dynamic(Shape::rect(1.4, 0.4)).at(x, y));
    let [arm, slider, flag] = [block(13.0, 5.0)?, block(16.0, 4.0)?, block(17.2, 4.4)?];
    let [bob, weight, car] = [block(21.0, 5.0)?, block(23.0, 4.0)?, block(25.0, 0.0)?];
    for joint in [
        Joint::revolute(beam, arm, vec2(12.3, 5.0)).limits(-1.1, 0.3),
        Joint::prismatic(beam, slider, vec2(16.0, 4.0), vec2(0.6, 0.8)).limits(-1.7, 0.4),
        Joint::weld(slider, flag, vec2(16.6, 4.2)),
        Joint::rope(beam, bob, vec2(19.0, 6.0), vec2(21.0, 5.0)),
        Joint::spring(beam, weight, vec2(22.0, 6.0), vec2(23.3, 4.0), 30.0, 0.1),
    ] {
        world.join(joint)?;
    }
    for at in [vec2(24.4, -0.5), vec2(25.6, -0.5)] {
        let wheel = world.spawn(Body::dynamic(Shape::circle(0.25)).pose(at))?;
        let axle = Joint::wheel(car, wheel, at, Vec2::Y, 60.0, 2.0);
        world.join(axle.limits(-0.1, 0.25).motor(-4.0, 0.5))?;
    }
    let ball = Body::dynamic(Shape::circle(0.3)).at(14.5, 3.0);
    world.spawn(ball.velocity(1.0, -3.0).restitution(0.9))?;
    Ok(world)
}

fn workout(asks_questions: bool) -> Result<Simulation<Workout>> {
    let mut world = machines()?;
    let bowl = [
        vec2(-9.0, 14.0),
        vec2(-7.0, 0.0),
        vec2(7.0, 0.0),
        vec2(9.0, 14.0),
    ];
    let ground = world.spawn(Body::fixed(Shape::chain(bowl)))?;
    world.spawn(
        Body::fixed(Shape::rect(3.0, 0.2))
            .at(-4.0, 3.0)
            .one_way(true),
    )?;
    world.spawn(Body::fixed(Shape::circle(2.0)).at(0.0, 5.0).sensor(true))?;
    let paddle = world.spawn(Body::dynamic(Shape::rect(3.0, 0.3)).at(4.5, 2.0))?;
    let pond = Body::fixed(Shape::rect(26.0, 7.0)).at(-26.0, -4.0);
    world.spawn(pond.fluid(Fluid::new(2.0).flow(vec2(-0.2, 0.0))))?;
    let game = Workout {
        bank: world.spawn(Body::fixed(Shape::rect(12.0, 6.0)).at(-30.0, -3.0))?,
        tower: world.spawn(Body::dynamic(Shape::rect(1.0, 5.0)).at(-24.2, 2.5))?,
        hero: world.spawn(Body::kinematic(Shape::capsule(0.8, 0.4)).at(-3.0, 1.0))?,
        hinge: world.join(Joint::revolute(ground, paddle, vec2(4.5, 2.0)))?,
        loose: Vec::new(),
        digest: 0,
        asks_questions,
    };
    Ok(Simulation::new(world, game))
}

fn run(simulation: &mut Simulation<Workout>, ticks: u32) -> Result<(u64, u32)> {
    for _ in 0..ticks {
        simulation.step(&[])?;
    }
    Ok((simulation.world().state_hash(), simulation.game().digest))
}

/// It holds on every platform, at any optimisation, and with the `parallel` feature. A change to it
/// means that old recordings no longer replay.
#[test]
fn the_state_after_600_ticks_has_the_golden_hash() -> Result<()> {
    assert_eq!(
        run(&mut workout(false)?, 600)?,
        (0x06619270809bf908, 0x917dd9cf)
    );
    Ok(())
}

#[test]
fn queries_tags_and_looks_do_not_change_the_result() -> Result<()> {
    assert_eq!(
        run(&mut workout(true)?, 400)?,
        run(&mut workout(false)?, 400)?
    );
    Ok(())
}

#[test]
fn a_run_that_is_rolled_back_on_every_tick_ends_bit_for_bit_the_same() -> Result<()> {
    let (mut straight, mut rolled) = (workout(false)?, workout(false)?);
    for _ in 0..400 {
        let checkpoint = rolled.checkpoint();
        run(&mut rolled, 1)?;
        rolled.restore(&checkpoint)?;
        assert_eq!(run(&mut rolled, 1)?, run(&mut straight, 1)?);
    }
    Ok(())
}

#[test]
fn a_clone_keeps_the_edits_that_have_not_been_stepped() -> Result<()> {
    let mut original = workout(false)?;
    run(&mut original, 200)?;
    let loose = original.game().loose.clone();
    let world = original.world_mut();
    world.body_mut(loose[0])?.apply_force(vec2(0.0, 500.0));
    world
        .body_mut(loose[1])?
        .set_colliders([Shape::circle(0.6)]);
    world.spawn(Body::dynamic(Shape::circle(0.5)).at(0.0, 9.0))?;
    let mut copy = workout(false)?;
    copy.restore(&original.checkpoint())?;
    assert_eq!(run(&mut copy, 100)?, run(&mut original, 100)?);
    Ok(())
}

#[test]
fn the_hash_sees_the_last_bit_of_a_velocity_and_the_generator() -> Result<()> {
    let hash = |speed: f32, seed| -> Result<u64> {
        let mut world = World::new();
        *world.rng() = Rng::new(seed);
        world.spawn(Body::dynamic(Shape::circle(1.0)).velocity(speed, 0.0))?;
        Ok(world.state_hash())
    };
    assert_eq!(hash(1.0, 0)?, hash(1.0, 0)?);
    assert_ne!(hash(1.0, 0)?, hash(1_f32.next_up(), 0)?);
    assert_ne!(hash(1.0, 0)?, hash(1.0, 1)?);
    Ok(())
}

/// Under `parallel` a paused scene is painted on one core more than a running one.
#[test]
fn a_picture_is_the_same_whoever_paints_it() {
    let mut world = World::new();
    let mut rng = Rng::new(7);
    for _ in 0..600 {
        let [r, g, b, a] = [0; 4].map(|_| rng.below(256) as u8);
        let shapes = [Shape::circle(rng.range(0.1..1.0)), Shape::rect(1.5, 0.4)];
        let body = Body::fixed(shapes[rng.below(2) as usize].clone())
            .at(rng.range(-9.0..9.0), rng.range(-9.0..9.0))
            .angle(rng.range(0.0..3.0));
        world.spawn(body.color(Color::rgba(r, g, b, a))).unwrap();
    }
    world.set_camera(Camera::new(Vec2::ZERO, 16.0)).unwrap();
    let unseen = Body::kinematic(Shape::circle(1.0)).at(99.0, 0.0);
    world.spawn(unseen.velocity(1.0, 0.0)).unwrap();
    let mut harness = Harness::new(Simulation::new(world, ()), RunOptions::new()).unwrap();
    harness.set_tick_cost(Duration::from_millis(1)..=Duration::from_millis(1));
    let [ticking, paused] = [false, true].map(|paused| {
        harness.control(Control::Paused(paused)).unwrap();
        harness.run(Duration::from_secs(2), |_| {}).unwrap();
        let shot = Renderer::new().screenshot(&harness.last_sample(), 1152, 1024, |_| Ok(()));
        shot.unwrap()
    });
    assert!(ticking.pixels() == paused.pixels());
    assert!(paused.pixels().windows(2).any(|pair| pair[0] != pair[1]));
}
