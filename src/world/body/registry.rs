//! One record for each living body: all that the world knows of it beyond rapier and the snapshot.
//!
//! Whatever belongs to one body goes in its record, so that removing the record forgets all of it.

use std::collections::{BTreeMap, BTreeSet};

use crate::graphics::Color;
use crate::math::Vec2;
use crate::world::character::stride::Walker;
use crate::world::sleep::balance::Trail;

#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub name: Option<Box<str>>,
    /// Its rank in the order of creation.
    pub order: u64,
    /// The colour of its colliders, or `None` if it has a look of its own.
    pub color: Option<Color>,
    /// Where it was spawned or last teleported. The fall limit counts from there.
    pub start: Vec2,
    /// Where it has been lately, by which its sleep is judged.
    pub trail: Trail,
    pub bullet: bool,
    /// Whether it was spawned, teleported or reshaped since rapier last indexed it.
    pub unindexed: bool,
    /// `None` until it first walks.
    pub walker: Option<Box<Walker>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Registry {
    /// By slot. That of an empty slot is the default.
    pub records: Vec<Record>,
    spawned: u64,
    /// Each body's order and slot.
    by_age: BTreeSet<(u64, u32)>,
    /// The same, for each name.
    by_name: BTreeMap<Box<str>, BTreeSet<(u64, u32)>>,
    bullets: BTreeSet<u32>,
}

impl Registry {
    /// The rank in the order of creation that the next body must have.
    pub(crate) fn next_order(&self) -> u64 {
        self.spawned
    }

    pub(crate) fn add(&mut self, slot: usize, record: Record) {
        if slot >= self.records.len() {
            self.records.resize_with(slot + 1, Record::default);
        }
        let key = (record.order, slot as u32);
        self.by_age.insert(key);
        if let Some(name) = &record.name {
            self.by_name.entry(name.clone()).or_default().insert(key);
        }
        if record.bullet {
            self.bullets.insert(slot as u32);
        }
        self.records[slot] = record;
        self.spawned += 1;
    }

    pub(crate) fn remove(&mut self, slot: usize) {
        let record = std::mem::take(&mut self.records[slot]);
        let key = (record.order, slot as u32);
        self.by_age.remove(&key);
        self.bullets.remove(&key.1);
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

    /// The first slot from `slot` on that holds a bullet.
    pub(crate) fn next_bullet(&self, slot: u32) -> Option<u32> {
        self.bullets.range(slot..).next().copied()
    }
}
