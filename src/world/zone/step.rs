//! The stages of a step that concern zones: following their changes, and applying their forces.

use std::sync::Arc;

use rapier2d::prelude as rp;

use super::effect::ZoneEffect;
use super::force::ZoneLoad;
use super::table::{Scratch, Source, ZoneTable};
use crate::math::Rect;
use crate::world::contact::points::pairs_of;
use crate::world::rapier::{Rapier, inertia_of, slot_of};
use crate::world::velocity::Velocity;
use crate::world::{BodyMut, World};

impl World {
    /// Brings the table of zones up to date, and wakes the bodies in those that have changed.
    pub(in crate::world) fn follow_zones(&mut self) {
        if self.is_zone_table_fresh() {
            return;
        }
        let mut zones = std::mem::take(&mut self.zones);
        let table = &mut zones.table;
        let stale = table.sources.extract_if(.., |it| !self.is_current(it));
        zones.disturbed.extend(stale.map(|source| source.bounds));
        zones
            .bodies
            .extend(table.sources.iter().map(|it| it.handle));
        self.fill_zone_table(table, zones.scratch.get_mut());
        let is_new = |source: &&Source| {
            let order = |body: &rp::RigidBodyHandle| self.registry.order(slot_of(*body));
            zones
                .bodies
                .binary_search_by_key(&source.order, order)
                .is_err()
        };
        (zones.disturbed).extend(table.sources.iter().filter(is_new).map(|it| it.bounds));

        zones.bodies.clear();
        for area in zones.disturbed.drain(..) {
            self.for_each_dynamic_in(rp::Aabb::new(area.min, area.max), |found| {
                if found.body.is_sleeping() {
                    zones.bodies.push(found.owner);
                }
            });
        }
        zones.bodies.sort_unstable_by_key(|body| slot_of(*body));
        zones.bodies.dedup();
        for body in zones.bodies.drain(..) {
            BodyMut::new(self, body).change(|body| body.wake_up(true));
        }
        if zones.table.sources.is_empty() {
            self.remove_zone_effects();
        }
        self.zones = zones;
    }

    /// Gives each awake body the force of the zones that it is in, for a step of `dt` seconds.
    pub(in crate::world) fn apply_zones(&mut self, dt: f32) {
        let (zones, rapier) = (&mut self.zones, &mut self.rapier);
        if zones.table.sources.is_empty() {
            return;
        }
        for source in &mut zones.table.sources {
            source.velocity = Velocity::ahead(&rapier.bodies[source.handle], dt);
        }
        let scratch = zones.scratch.get_mut();
        for slot in self.writer.snapshot.awake().iter() {
            let found = rapier.bodies.get_unknown_gen(slot as u32);
            let Some((body, handle)) = found.filter(|(body, _)| body.is_dynamic()) else {
                continue;
            };
            let colliders = &self.writer.info(slot).colliders;
            match zones.table.load(rapier, handle, colliders, dt, scratch) {
                Some(load) => apply(load, rapier, handle, &mut zones.weighted),
                // Borrowing a body mutably makes rapier rebuild its tables.
                None if ZoneEffect::of(body).is_none() => {}
                None => ZoneEffect::remove(&mut rapier.bodies[handle]),
            }
        }
    }

    /// Takes back the mass that bodies were given for the step, and follows the zones that it moved.
    pub(in crate::world) fn end_zones(&mut self) {
        while let Some((handle, extra_mass)) = self.zones.weighted.pop() {
            self.store_loads_around(handle);
            let rapier = &mut *self.rapier;
            let body = &mut rapier.bodies[handle];
            body.add_force(rapier.gravity * extra_mass * body.gravity_scale(), false);
            body.set_additional_mass_properties(rp::MassProperties::default(), false);
            body.recompute_mass_properties_from_colliders(&rapier.colliders);
        }
        self.follow_zones();
    }

    pub(super) fn is_zone_table_fresh(&self) -> bool {
        let sources = &self.zones.table.sources;
        sources.len() == self.zone_bodies().count() && sources.iter().all(|it| self.is_current(it))
    }

    pub(super) fn fill_zone_table(&self, table: &mut ZoneTable, scratch: &mut Scratch) {
        table.sources.clear();
        table
            .sources
            .extend(self.zone_bodies().map(|(body, handle)| Source {
                handle,
                order: self.registry.order(slot_of(handle)),
                pose: *body.position(),
                colliders: Arc::clone(&self.writer.info(slot_of(handle)).colliders),
                bounds: Rect::default(),
                center: body.position() * body.local_center_of_mass(),
                velocity: Velocity::default(),
            }));
        table.rebuild(&self.rapier, scratch);
    }

    fn zone_bodies(&self) -> impl Iterator<Item = (&rp::RigidBody, rp::RigidBodyHandle)> {
        let slots = self.registry.zones.iter().take(self.registry.zones.len());
        let bodies = slots.filter_map(|slot| self.rapier.bodies.get_unknown_gen(slot as u32));
        bodies.filter(|(body, _)| body.is_enabled())
    }

    fn is_current(&self, source: &Source) -> bool {
        self.rapier.bodies.get(source.handle).is_some_and(|body| {
            let colliders = &self.writer.info(slot_of(source.handle)).colliders;
            body.is_enabled()
                && *body.position() == source.pose
                && Arc::ptr_eq(colliders, &source.colliders)
        })
    }

    /// Once the last zone has gone, no step looks at the bodies again.
    fn remove_zone_effects(&mut self) {
        for slot in self.registry.slots() {
            if let Some((body, handle)) = self.rapier.bodies.get_unknown_gen(slot)
                && ZoneEffect::of(body).is_some()
            {
                ZoneEffect::remove(&mut self.rapier.bodies[handle]);
            }
        }
    }
}

#[inline]
fn apply(
    mut load: ZoneLoad,
    rapier: &mut Rapier,
    handle: rp::RigidBodyHandle,
    weighted: &mut Vec<(rp::RigidBodyHandle, f32)>,
) {
    let is_light = load.extra_mass > 0.0 || load.extra_inertia > 0.0;
    let is_held = is_light
        && (rapier.is_jointed(handle) || pairs_of(rapier, &rapier.bodies[handle]).next().is_some());
    let rapier = &mut **rapier;
    let body = &mut rapier.bodies[handle];
    ZoneEffect::remove(body);
    let (mass, inertia) = (body.mass(), inertia_of(body));
    let gravity = rapier.gravity * body.gravity_scale();
    let mut moved_mass = mass;
    if is_held {
        // Contacts and joints must meet the extra mass too, or they would not bear the whole force.
        let center = body.local_center_of_mass();
        let extra = rp::MassProperties::new(center, load.extra_mass, load.extra_inertia);
        body.set_additional_mass_properties(extra, false);
        body.recompute_mass_properties_from_colliders(&rapier.colliders);
        weighted.push((handle, load.extra_mass));
        load.force -= gravity * load.extra_mass;
        moved_mass += load.extra_mass;
    } else if is_light {
        // For a free body a smaller force comes to the same, and rapier does not allocate for that.
        let others = gravity * mass + body.user_force();
        load.force = (load.force + others) * (mass / (mass + load.extra_mass)) - others;
        let share = inertia / (inertia + load.extra_inertia);
        load.torque = (load.torque + body.user_torque()) * share - body.user_torque();
    }
    body.add_force(load.force, false);
    body.add_torque(load.torque, false);
    load.effect.acceleration = load.force / moved_mass;
    load.effect.store(body);
}
