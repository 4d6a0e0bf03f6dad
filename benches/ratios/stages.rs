//! What the engine does after rapier's step, built from its own source so that each stage can be
//! timed without the step.

#[allow(unused)]
#[path = "../../src/sim/blow.rs"]
mod blow;
#[path = "../../src/sim/collector.rs"]
mod collector;
#[allow(unused)]
#[path = "../../src/sim/contact.rs"]
mod contact;
#[allow(unused)]
#[path = "../../src/sim/mirror.rs"]
mod mirror;
#[allow(unused)]
#[path = "../../src/sim/physics.rs"]
mod physics;
#[allow(unused)]
#[path = "../../src/sim/touches.rs"]
mod touches;

use std::collections::VecDeque;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Duration;

use rapier2d::prelude as rp;

use crate::link::{self, Link, Receiver, Sender};
use crate::plan::Plan;
use crate::scene::Look;
use crate::scene::snapshot::{Actor, Snapshot};
use crate::table::time;
use contact::Contact;

/// These ticks fill new buffers, which counts as loading.
pub const FIRST_TICKS: usize = 3;

pub struct Stages {
    physics: physics::Physics,
    touches: touches::Touches,
    contacts: Vec<Contact>,
    mirror: mirror::Mirror,
    sender: Sender<Snapshot>,
    receiver: Receiver<Snapshot>,
    /// A picture holds on to two snapshots, so a recycled one is three ticks old.
    shown: VecDeque<Box<Snapshot>>,
}

/// How long each stage of one tick took.
#[derive(Clone, Copy, Debug)]
pub struct Times {
    /// From rapier's events to the game's contacts.
    pub contacts: Duration,
    /// From rapier's bodies to a snapshot in the reader's hands.
    pub hand_off: Duration,
}

impl Stages {
    pub fn new(plan: &Plan) -> Self {
        let mut physics = physics::Physics::new();
        plan.fill(&mut physics, rp::ActiveEvents::COLLISION_EVENTS);
        let mut mirror = mirror::Mirror::new();
        for (slot, (_, body)) in physics.bodies.iter().enumerate() {
            let actor = Actor {
                generation: 0,
                order: slot as u64,
                tag: 0,
                look: Look::default(),
                look_since: Duration::ZERO,
                colliders: Arc::default(),
            };
            mirror.add(slot, actor, body);
        }
        let (sender, receiver) = link::connect(Link::default());
        Self {
            physics,
            touches: touches::Touches::default(),
            contacts: Vec::new(),
            mirror,
            sender,
            receiver,
            shown: VecDeque::new(),
        }
    }

    pub fn awake(&self) -> usize {
        self.mirror.snapshot.awake().len()
    }

    pub fn tick(&mut self) -> Times {
        (self.physics).step_with_events(&(), self.touches.collector());
        Times {
            contacts: time(|| self.report_contacts()),
            hand_off: time(|| self.hand_off()),
        }
    }

    fn report_contacts(&mut self) {
        let lineage = self.mirror.snapshot.setting.lineage;
        self.contacts.clear();
        (self.touches).report(&self.physics, lineage, &mut self.contacts);
        black_box(&self.contacts);
    }

    fn hand_off(&mut self) {
        self.mirror.follow_step(&self.physics, |_, _| {});
        let mut buffer = self.sender.recycled().unwrap_or_default();
        buffer.update_from(&self.mirror.snapshot);
        self.sender.send(buffer);

        self.shown.extend(self.receiver.drain());
        if self.shown.len() > 2
            && let Some(passed) = self.shown.pop_front()
        {
            self.receiver.recycle(passed);
        }
        black_box(&self.shown);
    }
}
