//! The world and its settings. Its bodies, joints, queries and step are in the files beside this.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use rapier2d::prelude as rp;

use super::body::fall::FallLimit;
use super::body::registry::Registry;
use super::camera::CameraChoice;
use super::character::definition::Walkers;
use super::contact::event::Events;
use super::contact::tracker::ContactTracker;
use super::joint::drag::Drag;
use super::joint::edit::Joints;
use super::query::index::Unindexed;
use super::rapier::Rapier;
use super::sleep::calm::Calm;
use super::sleep::drift::Groups;
use super::snapshot_writer::SnapshotWriter;
use crate::error::Result;
use crate::graphics::Color;
use crate::graphics::map_layer::MapLayer;
use crate::id::{BodyId, Lineage};
use crate::math::{Rng, Vec2, check};
use crate::snapshot::Snapshot;
use crate::time::Rate;

/// Bodies, joints, a camera and a random generator: everything that a tick changes.
///
/// A clone goes on exactly as the original would, bit for bit, and the same ids work in both. So
/// each gives its next body the same id: when you go back to a clone, go back to the ids that you
/// held then too.
///
/// ```
/// use tickframe::prelude::*;
///
/// let mut world = World::new();
/// world.spawn(Body::fixed(Shape::rect(20.0, 1.0)).at(0.0, -4.0))?;
/// let ball = world.spawn(Body::dynamic(Shape::circle(0.5)))?;
/// world.body_mut(ball)?.set_velocity(vec2(0.0, 5.0));
/// assert_eq!(world.body(ball)?.velocity().y, 5.0);
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Clone)]
pub struct World {
    pub(super) rapier: Rapier,
    pub(super) registry: Registry,
    pub(super) writer: SnapshotWriter,
    pub(super) joints: Joints,
    pub(super) contacts: ContactTracker,
    pub(super) unindexed: Unindexed,
    pub(super) walkers: Walkers,
    pub(super) bullets: BTreeSet<BodyId>,
    pub(super) fall: FallLimit,
    pub(super) calm: Calm,
    pub(super) groups: Groups,
    pub(super) camera: CameraChoice,
    pub(super) drag: Option<Drag>,
    pub(super) events: Events,
    /// Bodies with a force on them, which the step takes off again.
    pub(super) forced: Vec<rp::RigidBodyHandle>,
    /// The first value that a setter refused since the last step: its name and its problem.
    pub(super) refused: Option<(String, String)>,
    /// Whether rapier has yet to see a change that may wake something.
    pub(super) edited: bool,
    pub(super) debug: bool,
    pub(super) rng: Rng,
    rate: Rate,
}

impl World {
    /// An empty world: gravity of 9.81 downwards, 60 ticks a second, a white background, seed 0.
    pub fn new() -> Self {
        Self {
            rapier: Rapier::new(),
            registry: Registry::default(),
            writer: SnapshotWriter::new(),
            joints: Joints::default(),
            contacts: ContactTracker::default(),
            unindexed: Unindexed::default(),
            walkers: Walkers::default(),
            bullets: BTreeSet::new(),
            fall: FallLimit::default(),
            calm: Calm::default(),
            groups: Groups::default(),
            camera: CameraChoice::Pending,
            drag: None,
            events: Events::default(),
            forced: Vec::new(),
            refused: None,
            edited: false,
            debug: false,
            rng: Rng::new(0),
            rate: Rate::DEFAULT,
        }
    }

    /// The acceleration of a falling body, in metres a second squared.
    pub fn gravity(&self) -> Vec2 {
        self.rapier.gravity
    }

    /// Changes gravity, which wakes every dynamic body.
    ///
    /// # Errors
    /// It is not finite, or out of range.
    pub fn set_gravity(&mut self, gravity: Vec2) -> Result<()> {
        if check::vector("gravity", gravity)? == self.gravity() {
            return Ok(());
        }
        self.rapier.gravity = gravity;
        for slot in 0..self.snapshot().infos().len() {
            if let Some((body, handle)) = self.rapier.bodies.get_unknown_gen(slot as u32)
                && body.is_dynamic()
                && body.is_enabled()
            {
                self.rapier.bodies[handle].wake_up(true);
                self.edited = true;
            }
        }
        Ok(())
    }

    /// Ticks a second.
    pub fn tick_hz(&self) -> f64 {
        self.rate.hz()
    }

    /// Changes the tick rate, from the next tick on.
    ///
    /// # Errors
    /// It is not from 0.1 to 10,000.
    pub fn set_tick_hz(&mut self, hz: f64) -> Result<()> {
        self.rate = Rate::from_hz("tick_hz", hz)?;
        Ok(())
    }

    /// The colour behind everything.
    pub fn background(&self) -> Color {
        self.snapshot().globals.background
    }

    /// Changes the colour behind everything.
    pub fn set_background(&mut self, color: Color) {
        self.writer.snapshot.globals.background = color;
    }

    /// The world's own generator, which is saved and restored with it. Assign to it to reseed.
    pub fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }

    /// How much time has been simulated.
    pub fn time(&self) -> Duration {
        self.snapshot().globals.time
    }

    pub(crate) fn rate(&self) -> Rate {
        self.rate
    }

    pub(crate) fn set_rate(&mut self, rate: Rate) {
        self.rate = rate;
    }

    pub(crate) fn lineage(&self) -> Lineage {
        self.snapshot().globals.lineage
    }

    pub(crate) fn snapshot(&self) -> &Snapshot {
        &self.writer.snapshot
    }

    /// What happened in the last step.
    pub(crate) fn events(&self) -> &Events {
        &self.events
    }

    pub(crate) fn set_map_layers(&mut self, map_layers: Arc<[MapLayer]>) {
        self.writer.snapshot.globals.map_layers = map_layers;
    }

    /// Whether further steps would change nothing but the time.
    pub(crate) fn is_at_rest(&self) -> bool {
        let globals = &self.snapshot().globals;
        self.snapshot().awake().len() == 0
            && !self.edited
            && self.drag.is_none()
            && self.events.contacts.is_empty()
            && self.events.lost.is_empty()
            && !self.writer.is_animated()
            && !globals.map_layers.iter().any(MapLayer::is_animated)
    }
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("bodies", &self.body_count())
            .field("joints", &self.rapier.impulse_joints.len())
            .field("time", &self.time())
            .finish_non_exhaustive()
    }
}
