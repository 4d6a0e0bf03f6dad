//! Finds the islands that assemblies are in. An island is a set of dynamic bodies that touch or are
//! joined, however indirectly. rapier gives all of them the most substeps and passes that any asks
//! for, and keeps its own islands private.

use rapier2d::prelude as rp;
use rustc_hash::FxHashSet;

use super::assembly::{Assembly, Island};
use crate::world::body::registry::BodyRecord;
use crate::world::contact::points::neighbours;
use crate::world::rapier::{Rapier, slot_of};

/// Scratch space for finding one island after another.
#[derive(Clone, Debug, Default)]
pub(crate) struct IslandSearch {
    /// Of the last island: the indices of its assemblies, and its bodies that have no joint.
    pub assemblies: Vec<usize>,
    pub loose: Vec<rp::RigidBodyHandle>,
    /// The bodies that have been in an island since this was cleared.
    pub seen: FxHashSet<rp::RigidBodyHandle>,
    unvisited: Vec<rp::RigidBodyHandle>,
}

impl IslandSearch {
    /// Finds the island of the assembly at `index`.
    pub(super) fn around(
        &mut self,
        index: usize,
        assemblies: &[Assembly],
        rapier: &Rapier,
        records: &[BodyRecord],
    ) -> Island {
        let assembly = &assemblies[index];
        let first = assembly.members[0].handle;
        self.assemblies.clear();
        self.loose.clear();
        let mut island = Island {
            bodies: 0,
            substeps: rapier.substeps_of(&rapier.bodies[first]),
        };
        if assembly.cargo == 0.0 {
            self.assemblies.push(index);
        } else {
            self.unvisited.push(first);
        }
        while let Some(body) = self.unvisited.pop() {
            let others = neighbours(rapier, body, |_| true);
            let others =
                others.filter(|it| self.seen.insert(*it) && rapier.bodies[*it].is_dynamic());
            self.unvisited.extend(others);
            island.bodies += 1;
            match records[slot_of(body)].assembly {
                Some(index) if assemblies[index].members[0].handle == body => {
                    self.assemblies.push(index);
                    island.substeps = island
                        .substeps
                        .max(rapier.substeps_of(&rapier.bodies[body]));
                }
                Some(_) => {}
                None => self.loose.push(body),
            }
        }
        island
    }
}
