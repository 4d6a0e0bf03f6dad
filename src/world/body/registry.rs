//! One record for each living body: all that the world knows of it beyond rapier and the snapshot.
//!
//! Whatever belongs to one body goes in its record, so that removing the record forgets all of it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use rapier2d::prelude as rp;

use crate::graphics::Color;
use crate::id::BodyId;
use crate::math::Vec2;
use crate::math::bits::BitSet;
use crate::model::Collider;
use crate::world::character::stride::Walker;
use crate::world::sleep::balance::RecentMotion;
use crate::world::velocity::{Velocity, VelocityChange};

const DEPARTED_KEPT: usize = 1024;

/// What about a body calls for a stage of a step that most bodies can do without.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Needs {
    /// It is a bullet, or has a sensor.
    sweeps: bool,
    /// It has a solid collider with restitution.
    bounces: bool,
    /// It has a solid collider, and is not dynamic.
    is_obstacle: bool,
    /// It has a fluid or a field.
    has_zone: bool,
}

impl Needs {
    pub(crate) fn of(body: &rp::RigidBody, colliders: &[Collider]) -> Self {
        let solid = || colliders.iter().filter(|collider| !collider.sensor);
        Self {
            sweeps: body.is_ccd_enabled() || colliders.iter().any(|collider| collider.sensor),
            bounces: solid().any(|collider| collider.restitution > 0.0),
            is_obstacle: !body.is_dynamic() && solid().next().is_some(),
            has_zone: colliders.iter().any(Collider::is_zone),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BodyRecord {
    pub name: Option<Arc<str>>,
    /// Its rank in the order of creation.
    pub order: u64,
    /// The colour of its colliders, or `None` if it has a look of its own.
    pub color: Option<Color>,
    /// Where it was spawned, or last teleported or rebuilt. The fall limit counts from there.
    pub start: Vec2,
    /// Where it has been lately, by which its sleep is judged.
    pub recent_motion: RecentMotion,
    /// The index of its assembly, as of the last step.
    pub assembly: Option<usize>,
    /// Its pose and velocity as the last step or edit left them. rapier overwrites its own in a
    /// step, so the stages after the solver read the state before the step from here.
    pub pose: rp::Pose,
    pub velocity: Velocity,
    /// How the last two steps in which it was awake changed its velocity, the earlier first.
    pub changes: [VelocityChange; 2],
    /// Whether it may sleep, if the world lets anything.
    pub can_sleep: bool,
    /// Whether it was spawned, teleported or reshaped since rapier last indexed it.
    pub unindexed: bool,
    /// Whether the seams between its own colliders have been found.
    pub has_own_seams: bool,
    /// How many moving platforms it was passing through when its seams were last searched for.
    pub crowd: u32,
    /// `None` until it first walks.
    pub walker: Option<Box<Walker>>,
}

impl BodyRecord {
    #[inline]
    pub(crate) fn copy_motion(&mut self, body: &rp::RigidBody) {
        (self.pose, self.velocity) = (*body.position(), Velocity::of(body));
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Registry {
    /// By slot. That of an empty slot is the default.
    pub records: Vec<BodyRecord>,
    spawned: u64,
    /// Each body's order and slot.
    by_age: BTreeSet<(u64, u32)>,
    /// The same, for each name.
    by_name: BTreeMap<Arc<str>, BTreeSet<(u64, u32)>>,
    /// The slots of the bodies that have each of the [`Needs`].
    pub swept: BitSet,
    pub bouncy: BitSet,
    pub obstacles: BitSet,
    pub zones: BitSet,
    /// The last few named bodies to be removed, for error messages.
    departed: VecDeque<Departed>,
}

#[derive(Clone, Debug)]
struct Departed {
    slot: u32,
    generation: u32,
    name: Arc<str>,
}

impl Registry {
    /// The rank in the order of creation that the next body must have.
    pub(crate) fn next_order(&self) -> u64 {
        self.spawned
    }

    pub(crate) fn add(&mut self, slot: usize, record: BodyRecord) {
        if slot >= self.records.len() {
            self.records.resize_with(slot + 1, BodyRecord::default);
        }
        let key = (record.order, slot as u32);
        self.by_age.insert(key);
        if let Some(name) = &record.name {
            self.by_name.entry(name.clone()).or_default().insert(key);
        }
        self.records[slot] = record;
        self.spawned += 1;
    }

    pub(crate) fn remove(&mut self, id: BodyId) {
        let slot = id.slot as usize;
        let record = std::mem::take(&mut self.records[slot]);
        let key = (record.order, slot as u32);
        self.by_age.remove(&key);
        self.set_needs(slot, Needs::default());
        if let Some(name) = &record.name {
            self.departed.truncate(DEPARTED_KEPT - 1);
            self.departed.push_front(Departed {
                slot: id.slot,
                generation: id.generation,
                name: Arc::clone(name),
            });
        }
        if let Some(name) = &record.name
            && let Some(namesakes) = self.by_name.get_mut(name)
            && namesakes.remove(&key)
            && namesakes.is_empty()
        {
            self.by_name.remove(name);
        }
    }

    pub(crate) fn order(&self, slot: usize) -> u64 {
        self.records[slot].order
    }

    /// The slots of the living, oldest first.
    pub(crate) fn slots(&self) -> impl Iterator<Item = u32> + '_ {
        self.by_age.iter().map(|(_, slot)| *slot)
    }

    /// The slot of the oldest body with this name.
    pub(crate) fn find(&self, name: &str) -> Option<u32> {
        self.by_name.get(name)?.first().map(|(_, slot)| *slot)
    }

    /// The name that a removed body had.
    pub(crate) fn departed_name(&self, id: BodyId) -> Option<&Arc<str>> {
        let mut departed = self.departed.iter();
        let found = departed.find(|it| (it.slot, it.generation) == (id.slot, id.generation));
        found.map(|it| &it.name)
    }

    pub(crate) fn set_needs(&mut self, slot: usize, needs: Needs) {
        for (slots, is_member) in [
            (&mut self.swept, needs.sweeps),
            (&mut self.bouncy, needs.bounces),
            (&mut self.obstacles, needs.is_obstacle),
            (&mut self.zones, needs.has_zone),
        ] {
            slots.grow(slot + 1);
            slots.set(slot, is_member);
        }
    }
}
