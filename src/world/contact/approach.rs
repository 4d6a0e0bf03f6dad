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
    /// Bodies among which is one of each pair that has a body of `chosen`, and an awake one that
    /// `is_mover`. They are the chosen or the movers, whichever are fewer.
    pub(super) fn fewer_of<'a>(
        &'a self,
        chosen: &'a BitSet,
        is_mover: impl Fn(&rp::RigidBody) -> bool,
    ) -> impl Iterator<Item = &'a rp::RigidBody> {
        let body_at = |slot: usize| Some(self.rapier.bodies.get_unknown_gen(slot as u32)?.0);
        let (awake, mut colliders) = (self.snapshot().awake(), 0);
        let are_few = chosen.iter().filter_map(body_at).all(|body| {
            colliders += body.colliders().len();
            colliders < awake.len()
        });
        let bodies = if are_few { chosen } else { awake }
            .iter()
            .filter_map(body_at);
        bodies.filter(move |body| are_few || is_mover(body))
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
