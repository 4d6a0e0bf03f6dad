//! The force and torque that zones put on one body for one step.
//!
//! The force is constant through the step, which is stable only while drag and buoyancy are weak beside
//! the body's inertia. A lighter body is given the inertia that it lacks, as in an implicit step. That
//! changes neither where it comes to rest nor its terminal speed.

use rapier2d::prelude as rp;

use super::effect::ZoneEffect;
use super::immersion::{Hull, Immersion, bulk};
use super::table::{Scratch, ZoneTable};
use crate::math::Vec2;
use crate::model::{Collider, Field};
use crate::world::rapier::{Rapier, inertia_of};

/// A spring is followed without overshoot if the mass is this many times its stiffness times the
/// square of the step, and the damping as many times its stiffness times the step.
const SPRING_MARGIN: f32 = 4.0;
/// Buoyancy gets no damping of its own while it needs less than this share of a body's inertia.
const SOFT: f32 = 0.25;

pub(super) struct ZoneLoad {
    /// The force on it besides the world's gravity.
    pub force: Vec2,
    pub torque: f32,
    /// What the body lacks for a stable step.
    pub extra_mass: f32,
    pub extra_inertia: f32,
    /// With an acceleration that is yet to be worked out.
    pub effect: ZoneEffect,
}

impl ZoneTable {
    /// `None` for a body that is in no zone.
    #[inline]
    pub(super) fn load(
        &self,
        rapier: &Rapier,
        handle: rp::RigidBodyHandle,
        colliders: &[Collider],
        dt: f32,
        scratch: &mut Scratch,
    ) -> Option<ZoneLoad> {
        let body = &rapier.bodies[handle];
        let hull = ahead(rapier, handle, colliders, dt);
        let local = self.gravity_at(rapier, &hull, dt);
        let wet = self.immersion(&hull, scratch);
        let is_immersed = wet.area > 0.0 || wet.resistance.area > 0.0;
        if local.is_none() && !is_immersed {
            return None;
        }
        let (mass, inertia) = (body.mass(), inertia_of(body));
        let local = local.unwrap_or(rapier.gravity);
        let (scale, velocity, spin) = (body.gravity_scale(), body.linvel(), body.angvel());
        let (gravity, drag) = (local * scale, wet.resistance);
        let mut load = ZoneLoad {
            force: (local * mass * scale - rapier.gravity * mass * scale)
                - gravity * wet.displaced.area
                + (wet.push - velocity * drag.area - drag.first.perp() * spin),
            torque: gravity.perp_dot(wet.displaced.first)
                + (wet.twist - drag.first.perp_dot(velocity) - drag.second * spin),
            extra_mass: 0.0,
            extra_inertia: 0.0,
            effect: ZoneEffect {
                acceleration: Vec2::ZERO,
                gravity: local.length(),
                is_immersed,
                is_adrift: is_immersed && (!wet.is_cut || wet.push != Vec2::ZERO),
            },
        };

        // The waterline is at most twice the reach, which bounds how stiff buoyancy is.
        let strength = load.effect.gravity * scale.abs();
        let mut stiffness = wet.density * strength * 2.0 * wet.reach;
        let margin = SPRING_MARGIN * dt * dt;
        if stiffness * margin > SOFT * mass
            && !self.is_near_surface(&hull, &wet, body, gravity, dt, scratch)
        {
            stiffness = 0.0;
        }
        let turning = stiffness * wet.reach * wet.reach / 2.0
            + strength * wet.displaced.first.abs().element_sum();
        // Drag counts twice, since that on a patch off the centre both moves and turns the body.
        load.extra_mass = (2.0 * drag.area * dt + stiffness * margin - mass).max(0.0);
        load.extra_inertia = (2.0 * drag.second * dt + turning * margin - inertia).max(0.0);
        if stiffness * margin > SOFT * mass {
            let flow = wet.push / drag.area.max(f32::MIN_POSITIVE);
            let rising = (velocity - flow).project_onto(gravity);
            load.force -= rising * damping(stiffness, mass, dt);
        }
        if turning * margin > SOFT * inertia {
            load.torque -= spin * damping(turning, inertia, dt);
        }
        Some(load)
    }

    /// Gravity at a body's centre of mass, if a field has a say in it.
    #[inline]
    fn gravity_at(&self, rapier: &Rapier, hull: &Hull<'_>, dt: f32) -> Option<Vec2> {
        let (mut gravity, mut pull) = (None, Vec2::ZERO);
        for well in &self.wells {
            let shape = || rapier.colliders[well.collider].shape();
            if !(well.bounds.contains(hull.center)
                && self.sources[well.scope.source].handle != hull.handle
                && bulk(hull.colliders).any(|collider| well.scope.meets(collider))
                && shape().contains_point(&well.pose, hull.center))
            {
                continue;
            }
            match well.field {
                Field::Gravity { acceleration } => gravity = Some(acceleration),
                Field::Attractor {
                    acceleration,
                    radius,
                } => {
                    gravity.get_or_insert(rapier.gravity);
                    pull += attraction(well.center - hull.center, acceleration, radius, dt);
                }
                Field::Wind { .. } => {}
            }
        }
        gravity.map(|gravity| gravity + pull)
    }

    /// Whether the body would displace another mass if it were higher by what it can rise in two steps.
    fn is_near_surface(
        &self,
        hull: &Hull<'_>,
        wet: &Immersion,
        body: &rp::RigidBody,
        gravity: Vec2,
        dt: f32,
        scratch: &mut Scratch,
    ) -> bool {
        let inertia = body.mass().max(2.0 * wet.resistance.area * dt);
        let speed = body.linvel().length() + gravity.length() * dt * wet.displaced.area / inertia;
        let higher = Hull {
            center: hull.center - gravity.normalize_or_zero() * (2.0 * speed * dt),
            ..*hull
        };
        let change = self.immersion(&higher, scratch).displaced.area - wet.displaced.area;
        change.abs() > 0.01 * wet.displaced.area
    }
}

/// The body as it will be at the mean of the instants at which the substeps apply a force. A force
/// that is taken from there neither adds energy to a bobbing or an orbit, nor takes any.
#[inline]
fn ahead<'a>(
    rapier: &Rapier,
    handle: rp::RigidBodyHandle,
    colliders: &'a [Collider],
    dt: f32,
) -> Hull<'a> {
    let body = &rapier.bodies[handle];
    let lead = (dt - dt / rapier.substeps_of(body) as f32) / 2.0;
    let turn = Vec2::new(1.0, body.angvel() * lead).normalize();
    let local_center = body.local_center_of_mass();
    Hull {
        handle,
        colliders,
        center: body.position() * local_center + body.linvel() * lead,
        local_center,
        rotation: *body.rotation() * rp::Rotation::from_cos_sin_unchecked(turn.x, turn.y),
        lead,
    }
}

/// The acceleration towards a point that is `towards` away.
fn attraction(towards: Vec2, acceleration: f32, radius: Option<f32>, dt: f32) -> Vec2 {
    let distance = towards.length();
    let nearness = radius.map_or(1.0, |radius| (radius / distance).min(1.0));
    // It fades at the very centre, across which a body would otherwise be flung in every step.
    let core = (acceleration.abs() * SPRING_MARGIN * dt * dt).max(f32::EPSILON);
    towards * (acceleration * nearness * nearness / distance.max(core))
}

/// The damping of a spring that is too stiff for the step. It sets in gradually.
fn damping(stiffness: f32, inertia: f32, dt: f32) -> f32 {
    let full = stiffness * SPRING_MARGIN * dt;
    full * ((full * dt / inertia - SOFT) / (1.0 - SOFT)).min(1.0)
}
