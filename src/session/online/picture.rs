//! The snapshot that frames get in a room: the predicted world's, with each correction eased out.
//!
//! A rollback puts bodies elsewhere at once. The picture keeps each where it was, by an offset that then
//! dies away. It is also one unbroken history, so frames blend across a rollback and redraw what changed.

use std::f32::consts::TAU;
use std::sync::Arc;
use std::time::Duration;

use crate::input::Player;
use crate::math::Vec2;
use crate::model::Framing;
use crate::snapshot::{BodyInfo, Motion, Snapshot};

/// An offset falls to a third in about this time.
const EASING: Duration = Duration::from_millis(100);
/// An offset of less than this, in metres or radians, is dropped.
const UNSEEN: f32 = 2e-4;

#[derive(Debug)]
pub(super) struct EasedSnapshot {
    pub snapshot: Snapshot,
    /// By slot.
    bodies: Vec<EasedBody>,
    /// The shown camera as the world last had it, and its offset.
    framing: Framing,
    camera_offset: Vec2,
}

#[derive(Clone, Copy, Debug, Default)]
struct EasedBody {
    /// As the world last had it.
    motion: Motion,
    offset: Vec2,
    turn: f32,
}

impl EasedSnapshot {
    pub(super) fn new(world: &Snapshot) -> Self {
        let mut snapshot = world.clone();
        snapshot.begin_epoch();
        Self {
            snapshot,
            bodies: world
                .motions()
                .iter()
                .map(|&motion| EasedBody {
                    motion,
                    ..EasedBody::default()
                })
                .collect(),
            framing: *world.globals.shown_framing(),
            camera_offset: Vec2::ZERO,
        }
    }

    /// Takes in the world as a rollback has left it, at the tick that the picture is of.
    pub(super) fn absorb(&mut self, world: &Snapshot) {
        let shift = (self.snapshot.globals.origin - world.globals.origin).as_vec2();
        for (slot, (body, motion)) in self.bodies.iter_mut().zip(world.motions()).enumerate() {
            if body.motion != *motion
                && is_same_body(&self.snapshot, world, slot)
                && body.motion.cuts == motion.cuts
            {
                body.offset += body.motion.position + shift - motion.position;
                body.turn += motion
                    .rotation
                    .perp_dot(body.motion.rotation)
                    .atan2(motion.rotation.dot(body.motion.rotation));
                body.motion = *motion;
            }
        }
        let framing = world.globals.framing_of(self.snapshot.globals.viewer);
        if let Some(moved) = framing
            .moved_from(&self.framing)
            .filter(|_| shift == Vec2::ZERO)
        {
            self.camera_offset -= moved;
        }
    }

    /// Moves on to the world after a tick of `dt`, as seen by `viewer`.
    pub(super) fn follow(&mut self, world: &Snapshot, dt: Duration, viewer: Option<Player>) {
        let kept = (-dt.div_duration_f32(EASING)).exp();
        self.bodies.resize(
            self.bodies.len().max(world.infos().len()),
            EasedBody::default(),
        );
        for slot in 0..self.bodies.len() {
            let is_same = is_same_body(&self.snapshot, world, slot);
            let info = world.infos().get(slot).and_then(Option::as_ref);
            let shown = self.snapshot.infos().get(slot).and_then(Option::as_ref);
            if !info
                .zip(shown)
                .map_or(info.is_none() && shown.is_none(), |(new, old)| {
                    is_same && looks_alike(new, old)
                })
            {
                self.snapshot.set_info(slot, info.cloned());
            }
            if info.is_some() {
                let old = self.snapshot.motions()[slot];
                let motion = self.bodies[slot].ease(world.motions()[slot], old, is_same, kept, dt);
                self.snapshot
                    .set_motion(slot, motion, world.awake().contains(slot));
            }
        }

        self.snapshot.debug_marks.clone_from(&world.debug_marks);
        self.snapshot.emissions.clone_from(&world.emissions);
        let globals = &mut self.snapshot.globals;
        globals.clone_from(&world.globals);
        globals.viewer = viewer;
        let old = std::mem::replace(&mut self.framing, *globals.shown_framing());
        self.camera_offset *= kept;
        if self.framing.moved_from(&old).is_none() || self.camera_offset.length() < UNSEEN {
            self.camera_offset = Vec2::ZERO;
        } else {
            globals.framing_mut(viewer).nudge(self.camera_offset);
        }
    }
}

impl EasedBody {
    /// The motion to show for `now`, after `shown`. The share `kept` of the offsets is left.
    fn ease(
        &mut self,
        now: Motion,
        shown: Motion,
        is_same_body: bool,
        kept: f32,
        dt: Duration,
    ) -> Motion {
        let before = std::mem::replace(
            self,
            Self {
                motion: now,
                ..Self::default()
            },
        );
        if !is_same_body || now.cuts != before.motion.cuts {
            return Motion {
                cuts: shown.cuts.wrapping_add(1),
                ..now
            };
        }
        if before.offset.length() > UNSEEN || before.turn.abs() > UNSEEN {
            (self.offset, self.turn) = (before.offset * kept, before.turn * kept);
        }
        let (mut rotation, mut passes) =
            (now.rotation, now.turns.wrapping_sub(before.motion.turns));
        if shown.rotation != before.motion.rotation || self.turn != 0.0 {
            rotation = rotation.rotate(Vec2::from_angle(self.turn));
            let swept = now.spin * dt.as_secs_f32() + self.turn - before.turn;
            passes =
                ((shown.rotation.to_angle() + swept - rotation.to_angle()) / TAU).round() as i16;
        }
        Motion {
            position: now.position + self.offset,
            rotation,
            turns: shown.turns.wrapping_add(passes),
            cuts: shown.cuts,
            ..now
        }
    }
}

/// After a wrong guess, a slot may hold another body under the same id.
fn is_same_body(a: &Snapshot, b: &Snapshot, slot: usize) -> bool {
    let [a, b] = [a, b]
        .map(|it| Some(it.infos().get(slot)?.as_ref()?).map(|info| (info.generation, info.order)));
    a.is_some() && a == b
}

fn looks_alike(a: &BodyInfo, b: &BodyInfo) -> bool {
    (a.tag, a.is_fixed, a.animation) == (b.tag, b.is_fixed, b.animation)
        && a.look.is_same(&b.look)
        && Arc::ptr_eq(&a.colliders, &b.colliders)
}
