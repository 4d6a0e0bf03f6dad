//! Finds the colliders in a region, including those that rapier has not indexed yet.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::prelude as rp;

use super::pair::Placed;
use super::unindexed::Lookup;
use crate::world::World;
use crate::world::collider::user_data::UserData;
use crate::world::rapier::{Rapier, slot_of};

/// Up to this many colliders are tried one by one, which allocates nothing.
const FEW: usize = 32;

/// A collider where it is now.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub owner: rp::RigidBodyHandle,
    pub body: &'a rp::RigidBody,
    pub handle: rp::ColliderHandle,
    pub collider: &'a rp::Collider,
    pub pose: rp::Pose,
}

impl<'a> Candidate<'a> {
    pub(crate) fn placed(&self) -> Placed<'a> {
        Placed::new(self.collider.shape(), self.pose)
    }

    /// Whether the two are on different bodies, and their layers let them meet.
    pub(crate) fn may_meet(&self, other: Self) -> bool {
        self.owner != other.owner
            && (self.collider.collision_groups()).test(other.collider.collision_groups())
    }

    pub(crate) fn bounds(&self) -> rp::Aabb {
        self.collider.shape().compute_aabb(&self.pose)
    }
}

impl World {
    /// Visits at least every collider whose box passes `reaches`.
    ///
    /// The order depends on earlier queries, and one may come twice; no result may depend on that.
    pub(in crate::world) fn for_each_candidate<'a>(
        &'a self,
        reaches: impl Fn(&rp::Aabb) -> bool,
        mut visit: impl FnMut(Candidate<'a>),
    ) {
        let rapier = &self.rapier;
        let at_leaf = |leaf: u32| self.candidate(rapier.colliders.get_unknown_gen(leaf)?.1);
        let indexed = rapier.query_pipeline().bvh;
        for found in indexed
            .leaves(|node| reaches(&node.aabb()))
            .filter_map(at_leaf)
        {
            if !self.registry.records[slot_of(found.owner)].unindexed {
                visit(found);
            }
        }
        let cut = self
            .unindexed
            .colliders()
            .iter()
            .filter_map(|it| self.candidate(*it));
        cut.filter(|found| reaches(&found.bounds()))
            .for_each(&mut visit);
        if self.unindexed.slots().is_empty() {
            return;
        }
        let mut lookup = self.unindexed.lookup();
        let Lookup { loose, tree } = &mut *lookup;
        if loose.len() > FEW || self.candidates_of(loose).nth(FEW).is_some() {
            for found in self.candidates_of(loose) {
                tree.insert(found.bounds(), found.handle.into_raw_parts().0);
            }
            loose.clear();
        }
        let in_tree = tree.leaves(|node| reaches(&node.aabb()));
        let candidates = in_tree.filter_map(at_leaf).chain(self.candidates_of(loose));
        candidates
            .filter(|found| reaches(&found.bounds()))
            .for_each(visit);
    }

    /// Visits the colliders of dynamic bodies whose boxes meet `region`. One may come twice.
    pub(in crate::world) fn for_each_dynamic_in(
        &self,
        region: rp::Aabb,
        mut visit: impl FnMut(Candidate<'_>),
    ) {
        self.for_each_candidate(
            |bounds| bounds.intersects(&region),
            |found| {
                if found.body.is_dynamic() && found.bounds().intersects(&region) {
                    visit(found);
                }
            },
        );
    }

    /// The colliders of the bodies in `slots`.
    pub(in crate::world) fn candidates_of<'a>(
        &'a self,
        slots: &[u32],
    ) -> impl Iterator<Item = Candidate<'a>> {
        let bodies = slots
            .iter()
            .filter_map(|slot| self.rapier.bodies.get_unknown_gen(*slot));
        let colliders = bodies.flat_map(|(body, _)| body.colliders());
        colliders.filter_map(|handle| self.candidate(*handle))
    }

    /// `None` for a collider that was removed or is parked, or whose body is lost.
    pub(in crate::world) fn candidate(&self, handle: rp::ColliderHandle) -> Option<Candidate<'_>> {
        let collider = self.rapier.colliders.get(handle)?;
        let owner = collider.parent()?;
        let body = &self.rapier.bodies[owner];
        (body.is_enabled() && !UserData::of(collider).is_parked()).then(|| Candidate {
            owner,
            body,
            handle,
            collider,
            pose: Rapier::collider_pose(body, collider),
        })
    }
}
