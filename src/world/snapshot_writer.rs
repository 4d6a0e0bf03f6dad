//! Keeps the world's snapshot equal to its bodies, at a cost that follows what changed.
//!
//! An edit is copied at once. A step is followed by a pass over the bodies that were awake in it.

use std::f32::consts::TAU;

use rapier2d::prelude as rp;

use super::rapier::{Rapier, slot_of};
use crate::id::Lineage;
use crate::math::bits::BitSet;
use crate::math::{Vec2, vec2};
use crate::snapshot::{BodyInfo, Motion, Snapshot};

/// Below this many radians in a step, a body cannot pass pi unless its sine changes sign.
const SMALL_TURN: f32 = 1.5;

pub(super) struct SnapshotWriter {
    pub snapshot: Snapshot,
    /// Scratch space: rapier's active bodies.
    active: BitSet,
    animated: usize,
    /// Whether a body has been made fixed, which rapier may go on listing as active.
    pub has_made_fixed: bool,
}

impl SnapshotWriter {
    pub(super) fn new() -> Self {
        let mut snapshot = Snapshot::default();
        snapshot.begin_epoch();
        snapshot.globals.lineage = Lineage::fresh();
        Self {
            snapshot,
            active: BitSet::default(),
            animated: 0,
            has_made_fixed: false,
        }
    }

    pub(super) fn is_animated(&self) -> bool {
        self.animated > 0
    }

    /// The slot must hold a body.
    pub(super) fn info(&self, slot: usize) -> &BodyInfo {
        let info = self.snapshot.infos()[slot].as_ref();
        info.expect("every living body is in the snapshot")
    }

    pub(super) fn add(&mut self, slot: usize, info: BodyInfo, body: &rp::RigidBody) {
        self.animated += usize::from(info.is_animated());
        self.snapshot.set_info(slot, Some(info));
        let cuts = self.snapshot.motions()[slot].cuts.wrapping_add(1);
        (self.snapshot).set_motion(slot, motion_of(body, 0, cuts), !is_asleep(body));
    }

    pub(super) fn remove(&mut self, slot: usize) {
        self.animated -= usize::from(self.info(slot).is_animated());
        self.snapshot.set_info(slot, None);
    }

    pub(super) fn change_info(&mut self, slot: usize, change: impl FnOnce(&mut BodyInfo)) {
        let mut info = self.info(slot).clone();
        self.animated -= usize::from(info.is_animated());
        change(&mut info);
        self.animated += usize::from(info.is_animated());
        self.snapshot.set_info(slot, Some(info));
    }

    /// Copies a body that an edit changed. With `cut`, it is not blended from where it was.
    pub(super) fn copy(&mut self, slot: usize, body: &rp::RigidBody, cut: bool) {
        let Motion { turns, cuts, .. } = self.snapshot.motions()[slot];
        let motion = motion_of(body, turns, cuts.wrapping_add(cut.into()));
        self.snapshot.set_motion(slot, motion, !is_asleep(body));
    }

    /// Copies what a step changed. It shows `visit` each body that is or was awake, with its slot
    /// and whether it still is, so that the world needs no second pass over them.
    pub(super) fn follow_step(
        &mut self,
        rapier: &Rapier,
        mut visit: impl FnMut(usize, &rp::RigidBody, bool),
    ) {
        let is_listed_wrongly =
            |body: &rp::RigidBodyHandle| self.has_made_fixed && rapier.bodies[*body].is_fixed();
        let active = rapier.islands.active_bodies();
        let active = active.filter(|body| !is_listed_wrongly(body)).map(slot_of);
        self.active.refill(self.snapshot.infos().len(), active);
        let (active, dt) = (&self.active, rapier.integration_parameters.dt);
        self.snapshot.set_motions(active, |slot, before| {
            let found = rapier.bodies.get_unknown_gen(slot as u32);
            let (body, _) = found.expect("a body that is or was awake is alive");
            // `active` stands in for `is_asleep`, which would fetch another part of the body from
            // memory. rapier still lists a body that it has just disabled for not being finite.
            debug_assert!(active.contains(slot) != is_asleep(body) || !body.is_enabled());
            let mut motion = motion_of(body, before.turns, before.cuts);
            let turned = motion.spin * dt;
            if may_pass_pi(before.rotation, motion.rotation, turned) {
                let substeps = rapier.substeps_of(body) as f32;
                let passes = passes_of_pi(before.rotation, motion.rotation, turned, substeps);
                motion.turns = motion.turns.wrapping_add(passes);
            }
            visit(slot, body, active.contains(slot));
            motion
        });
    }
}

impl Clone for SnapshotWriter {
    /// The clone's future may differ from the original's, so it is a new history.
    fn clone(&self) -> Self {
        let mut snapshot = self.snapshot.clone();
        snapshot.begin_epoch();
        Self {
            snapshot,
            active: BitSet::default(),
            animated: self.animated,
            has_made_fixed: self.has_made_fixed,
        }
    }
}

#[inline]
pub(super) fn is_asleep(body: &rp::RigidBody) -> bool {
    body.is_sleeping() || body.is_fixed() || !body.is_enabled()
}

#[inline]
fn motion_of(body: &rp::RigidBody, turns: i16, cuts: u16) -> Motion {
    Motion {
        position: body.translation(),
        rotation: vec2(body.rotation().re, body.rotation().im),
        velocity: body.linvel(),
        spin: body.angvel(),
        turns,
        cuts,
    }
}

/// Whether the sine changed sign while a cosine was negative, or the turn was too large to tell.
#[inline]
fn may_pass_pi(before: Vec2, after: Vec2, turned: f32) -> bool {
    // The signs are random from body to body, so they get no branches of their own.
    let (before, after) = (before.to_array(), after.to_array());
    let ([cos_a, sin_a], [cos_b, sin_b]) = (before.map(f32::to_bits), after.map(f32::to_bits));
    ((sin_a ^ sin_b) & (cos_a | cos_b)) >> 31 == 1 || turned.abs() >= SMALL_TURN
}

/// How often a step took the angle past pi. The two rotations give that up to whole turns, and
/// `turned`, from the spin, says how many of those there were.
#[cold]
fn passes_of_pi(before: Vec2, after: Vec2, turned: f32, substeps: f32) -> i16 {
    // rapier turns a body by the arctangent of each substep's angle.
    let turned = substeps * vec2(substeps, turned).to_angle();
    ((before.to_angle() + turned - after.to_angle()) / TAU).round() as i16
}
