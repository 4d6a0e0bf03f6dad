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
    pub bodies: usize,
    pub substeps: usize,
}

/// The awake islands of the last step that have an assembly.
#[derive(Clone, Debug, Default)]
pub(crate) struct Islands {
    islands: Vec<Island>,
    /// Those of each island in turn.
    bodies: Vec<rp::RigidBodyHandle>,
    /// Scratch space.
    seen: FxHashSet<rp::RigidBodyHandle>,
}

impl Islands {
    pub(super) fn iter(&self) -> impl Iterator<Item = (Island, &[rp::RigidBodyHandle])> {
        let mut rest = &self.bodies[..];
        (self.islands.iter()).filter_map(move |it| Some((*it, rest.split_off(..it.bodies)?)))
    }
}

impl World {
    /// Gives each awake assembly the island that it was in during the last step.
    pub(super) fn find_islands(&mut self) {
        let (rapier, found) = (&self.rapier, &mut self.joints.islands);
        found.islands.clear();
        found.bodies.clear();
        found.seen.clear();
        for assembly in self.assemblies.iter().filter(|it| it.is_awake(rapier)) {
            let (first, start) = (assembly.members[0].handle, found.bodies.len());
            let mut substeps = rapier.substeps_of(&rapier.bodies[first]);
            if assembly.cargo == 0.0 {
                (found.bodies).extend(assembly.members.iter().map(|member| member.handle));
            } else if found.seen.insert(first) {
                found.bodies.push(first);
                let mut next = start;
                while let Some(&body) = found.bodies.get(next) {
                    let others = neighbours(rapier, body, |_| true);
                    let others = others.filter(|other| rapier.bodies[*other].is_dynamic());
                    (found.bodies).extend(others.filter(|other| found.seen.insert(*other)));
                    substeps = substeps.max(rapier.substeps_of(&rapier.bodies[body]));
                    next += 1;
                }
            }
            let bodies = found.bodies.len() - start;
            (found.islands).extend((bodies > 0).then_some(Island { bodies, substeps }));
        }
        for (island, bodies) in found.iter() {
            for body in bodies {
                if let Some(index) = self.registry.records[slot_of(*body)].assembly {
                    self.assemblies[index].island = island;
                }
            }
        }
    }
}
