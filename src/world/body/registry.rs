//! What is known of each body beyond its physics and its look: its name and its place in line.
//!
//! The living are linked in order of creation, so that removing one moves no other.

use std::collections::BTreeMap;
use std::iter;

use crate::graphics::Color;
use crate::world::hash::Fnv;

#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub name: Option<Box<str>>,
    /// The colour of its colliders, or `None` if it has a look of its own.
    pub color: Option<Color>,
    /// Whether it was spawned, teleported or reshaped since rapier last indexed it.
    pub unindexed: bool,
    order: u64,
    older: Option<u32>,
    younger: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Registry {
    pub records: Vec<Record>,
    oldest: Option<u32>,
    youngest: Option<u32>,
    spawned: u64,
    /// Slots by the hash of their name, and then by age.
    names: BTreeMap<(u64, u64), u32>,
}

impl Registry {
    /// The rank in the order of creation that the next body gets.
    pub(crate) fn next_order(&self) -> u64 {
        self.spawned
    }

    pub(crate) fn add(&mut self, slot: usize, name: Option<String>, color: Option<Color>) {
        if slot >= self.records.len() {
            self.records.resize_with(slot + 1, Record::default);
        }
        let link = slot as u32;
        if let Some(name) = &name {
            self.names.insert((name_key(name), self.spawned), link);
        }
        self.records[slot] = Record {
            name: name.map(String::into_boxed_str),
            color,
            unindexed: false,
            order: self.spawned,
            older: self.youngest,
            younger: None,
        };
        match self.youngest.replace(link) {
            Some(older) => self.records[older as usize].younger = Some(link),
            None => self.oldest = Some(link),
        }
        self.spawned += 1;
    }

    pub(crate) fn remove(&mut self, slot: usize) {
        let record = std::mem::take(&mut self.records[slot]);
        if let Some(name) = &record.name {
            self.names.remove(&(name_key(name), record.order));
        }
        match record.older {
            Some(older) => self.records[older as usize].younger = record.younger,
            None => self.oldest = record.younger,
        }
        match record.younger {
            Some(younger) => self.records[younger as usize].older = record.older,
            None => self.youngest = record.older,
        }
    }

    pub(crate) fn order(&self, slot: usize) -> u64 {
        self.records[slot].order
    }

    /// The slots of the living, oldest first.
    pub(crate) fn slots(&self) -> impl Iterator<Item = u32> + '_ {
        iter::successors(self.oldest, |slot| self.records[*slot as usize].younger)
    }

    pub(crate) fn find(&self, name: &str) -> Option<u32> {
        let key = name_key(name);
        let alike = self.names.range((key, 0)..=(key, u64::MAX));
        alike
            .map(|(_, slot)| *slot)
            .find(|slot| self.records[*slot as usize].name.as_deref() == Some(name))
    }
}

fn name_key(name: &str) -> u64 {
    let mut hash = Fnv::new();
    hash.write(name.as_bytes());
    hash.finish()
}
