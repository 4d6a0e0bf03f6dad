//! Looks ahead of a step for colliders that are about to meet, at a cost that follows the bodies of
//! interest.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::prelude as rp;

use crate::math::Vec2;
use crate::math::bits::BitSet;
use crate::world::World;
use crate::world::query::candidates::Candidate;
use crate::world::query::convex::Meeting;
use crate::world::rapier::slot_of;
use crate::world::velocity::Velocity;

/// Two solid colliders that can collide and are near each other. The first is dynamic.
#[derive(Clone, Copy)]
pub(super) struct Approach<'a> {
    pub ends: [Candidate<'a>; 2],
    velocities: [Velocity; 2],
}

impl World {
    /// Bodies from which to search for the pairs of a `chosen` body and an awake one that `is_mover`:
    /// either all the chosen or all the movers, whichever are fewer.
    pub(super) fn fewer_of<'a>(
        &'a self,
        chosen: &'a BitSet,
        is_mover: impl Fn(&rp::RigidBody) -> bool,
    ) -> impl Iterator<Item = &'a rp::RigidBody> {
        let awake = self.snapshot().awake();
        let are_few = self.has_fewer_colliders(chosen, awake.len());
        let bodies = self.bodies_of(if are_few { chosen } else { awake });
        bodies.filter(move |body| are_few || is_mover(body))
    }

    pub(super) fn has_fewer_colliders(&self, bodies: &BitSet, than: usize) -> bool {
        let mut colliders = 0;
        self.bodies_of(bodies).all(|body| {
            colliders += body.colliders().len();
            colliders < than
        })
    }

    pub(super) fn bodies_of<'a>(
        &'a self,
        slots: &'a BitSet,
    ) -> impl Iterator<Item = &'a rp::RigidBody> {
        (slots.iter()).filter_map(|slot| Some(self.rapier.bodies.get_unknown_gen(slot as u32)?.0))
    }

    /// Shows `visit` the colliders that may be within `reach` metres of those of `body`, in pairs
    /// that have a body of `chosen`. No result may depend on their order.
    pub(super) fn for_each_approach<'a>(
        &'a self,
        body: &rp::RigidBody,
        chosen: &BitSet,
        (reach, dt): (f32, f32),
        mut visit: impl FnMut(Approach<'a>),
    ) {
        let colliders = body.colliders().iter().filter_map(|it| self.candidate(*it));
        for own in colliders.filter(|own| !own.collider.is_sensor()) {
            let (region, is_chosen) = (
                own.bounds().loosened(reach),
                chosen.contains(slot_of(own.owner)),
            );
            let consider = |other: Candidate<'a>| {
                let ends = if own.body.is_dynamic() {
                    [own, other]
                } else {
                    [other, own]
                };
                if (is_chosen || chosen.contains(slot_of(other.owner)))
                    && ends[0].body.is_dynamic()
                    && !other.collider.is_sensor()
                    && own.may_meet(other)
                {
                    let velocities = ends.map(|end| Velocity::ahead(end.body, dt));
                    visit(Approach { ends, velocities });
                }
            };
            self.for_each_candidate(|bounds| bounds.intersects(&region), consider);
        }
    }
}

impl Approach<'_> {
    /// The velocity of the first's centre of mass, relative to the second body at that place.
    pub(super) fn velocity(&self) -> Vec2 {
        let [own, other] = self.velocities;
        let arm = self.ends[0].body.center_of_mass() - self.ends[1].body.center_of_mass();
        own.linear - other.linear - arm.perp() * other.angular
    }

    /// The most that spin adds to the speed at which their surfaces close.
    pub(super) fn spin_speed(&self) -> f32 {
        let Candidate {
            body,
            collider,
            pose,
            ..
        } = self.ends[0];
        let arm = match collider.shape().as_ball() {
            Some(_) => pose.translation.distance(body.center_of_mass()),
            None => body.mass_properties().max_extent(),
        };
        arm * (self.velocities[0].angular - self.velocities[1].angular).abs()
    }

    /// The gap from the second to the first, if it is at most `within` metres.
    pub(super) fn gap(&self, within: f32) -> Option<Meeting> {
        let [own, other] = self.ends;
        let extent = own.body.mass_properties().max_extent();
        // This is far cheaper, and rules out most of what is in the box of a slanted wall.
        let center = own.body.center_of_mass();
        let distance = (other.collider.shape()).distance_to_point(&other.pose, center, true);
        (distance <= extent + within).then(|| other.placed().gap(own.placed(), within))?
    }
}
