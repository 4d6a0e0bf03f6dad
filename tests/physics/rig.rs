//! A simulation that keeps what its ticks were told, for the tests of the world.

// Each test file uses its own share of this.
#![allow(dead_code)]

use tickframe::prelude::*;
use tickframe::{BodyMut, BodyRef, BrokenJoint, Result};

pub const G: f32 = 9.81;
pub const DT: f32 = 1.0 / 60.0;

#[derive(Clone, Default)]
pub struct Log {
    pub contacts: Vec<Contact>,
    pub lost: Vec<BodyId>,
    pub broken: Vec<BrokenJoint>,
}

impl Game for Log {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick<'_>) -> Result<()> {
        self.contacts.extend_from_slice(tick.contacts);
        self.lost.extend_from_slice(tick.lost);
        self.broken.extend_from_slice(tick.broken);
        Ok(())
    }

    fn status(&self) {}
}

pub struct Rig(pub Simulation<Log>);

impl Rig {
    pub fn new() -> Self {
        Self::of(World::new())
    }

    pub fn of(world: World) -> Self {
        Self(Simulation::new(world, Log::default()))
    }

    pub fn weightless() -> Self {
        let mut rig = Self::new();
        rig.world().set_gravity(Vec2::ZERO).unwrap();
        rig
    }

    pub fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub fn spawn(&mut self, body: Body) -> BodyId {
        self.world().spawn(body).unwrap()
    }

    /// A floor whose top is at y = 0.
    pub fn floor(&mut self) -> BodyId {
        self.spawn(Body::fixed(Shape::rect(200.0, 1.0)).at(0.0, -0.5))
    }

    pub fn join(&mut self, joint: Joint) -> JointId {
        self.world().join(joint).unwrap()
    }

    pub fn body(&self, id: BodyId) -> BodyRef<'_> {
        self.0.world().body(id).unwrap()
    }

    pub fn edit(&mut self, id: BodyId) -> BodyMut<'_> {
        self.world().body_mut(id).unwrap()
    }

    pub fn at(&self, id: BodyId) -> Vec2 {
        self.body(id).position()
    }

    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.0.step(&[]).unwrap();
        }
    }

    pub fn paused_tick(&mut self) {
        self.0.step_by(std::time::Duration::ZERO, &[]).unwrap();
    }

    pub fn contacts(&self) -> &[Contact] {
        &self.0.game().contacts
    }

    /// For each contact between the two so far, whether it was a beginning.
    pub fn edges(&self, a: BodyId, b: BodyId) -> Vec<bool> {
        let between = self.contacts().iter().filter(|c| c.other(a) == Some(b));
        between.map(|contact| contact.began).collect()
    }
}

pub fn ball() -> Body {
    Body::dynamic(Shape::circle(0.5))
}

pub fn block() -> Body {
    Body::dynamic(Shape::rect(1.0, 1.0))
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub fn assert_at(found: Vec2, expected: Vec2, tolerance: f32) {
    assert!(
        found.distance(expected) <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}
