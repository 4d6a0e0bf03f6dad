//! Finds the islands that assemblies are in. An island is a set of dynamic bodies that touch or are
//! joined, however indirectly. rapier gives all of them the most substeps and passes that any asks
//! for, and keeps its own islands private.

use rapier2d::prelude as rp;
use rustc_hash::FxHashSet;

use crate::world::World;
use crate::world::contact::points::neighbours;
use crate::world::rapier::slot_of;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Island {
    /// How many bodies it has, or 0 if it is one assembly alone.
    pub bodies: usize,
    pub substeps: usize,
}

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

impl World {
    /// Calls `visit` for each island of the last step that has an awake assembly, once those know it.
    pub(super) fn for_each_island(&mut self, mut visit: impl FnMut(&mut Self, &IslandSearch)) {
        let mut search = std::mem::take(&mut self.joints.island_search);
        search.seen.clear();
        for index in 0..self.assemblies.len() {
            let assembly = &self.assemblies[index];
            if assembly.is_awake(&self.rapier) && search.seen.insert(assembly.members[0].handle) {
                let island = self.search_island(index, &mut search);
                for index in &search.assemblies {
                    self.assemblies[*index].island = island;
                }
                visit(self, &search);
            }
        }
        self.joints.island_search = search;
    }

    fn search_island(&self, index: usize, search: &mut IslandSearch) -> Island {
        let (rapier, assembly) = (&self.rapier, &self.assemblies[index]);
        let first = assembly.members[0].handle;
        search.assemblies.clear();
        search.loose.clear();
        let mut island = Island {
            bodies: 0,
            substeps: rapier.substeps_of(&rapier.bodies[first]),
        };
        if assembly.cargo == 0.0 {
            search.assemblies.push(index);
        } else {
            search.unvisited.push(first);
        }
        while let Some(body) = search.unvisited.pop() {
            let others = neighbours(rapier, body, |_| true);
            let others =
                others.filter(|it| search.seen.insert(*it) && rapier.bodies[*it].is_dynamic());
            search.unvisited.extend(others);
            island.bodies += 1;
            match self.registry.records[slot_of(body)].assembly {
                Some(index) if self.assemblies[index].members[0].handle == body => {
                    search.assemblies.push(index);
                    island.substeps = island
                        .substeps
                        .max(rapier.substeps_of(&rapier.bodies[body]));
                }
                Some(_) => {}
                None => search.loose.push(body),
            }
        }
        island
    }
}
