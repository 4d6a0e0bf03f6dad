//! The world's fields and settings. Its features add their methods in their own folders.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use rapier2d::prelude as rp;

use super::body::fall::FallLimit;
use super::body::registry::Registry;
use super::character::gait::Gait;
use super::character::obstacle::Obstacle;
use super::contact::bounce::graph::ImpactGraph;
use super::contact::event::Events;
use super::contact::seam::table::Seams;
use super::contact::sweep::movers::Sweeps;
use super::contact::tracker::ContactTracker;
use super::joint::assembly::Assembly;
use super::joint::drag::Drag;
use super::joint::island::IslandSearch;
use super::joint::table::Joints;
use super::packing::Packing;
use super::query::unindexed::Unindexed;
use super::rapier::{Rapier, handle_of, id_of};
use super::sleep::decision::Sleep;
use super::snapshot_writer::SnapshotWriter;
use super::tiles::source::EditableTiles;
use super::zone::effect::ZoneEffect;
use super::zone::table::Zones;
use crate::error::{Error, Result};
use crate::graphics::map_layer::MapLayer;
use crate::graphics::{Color, DecodedImages, Emission};
use crate::id::{BodyId, Lineage};
use crate::input::PLAYERS;
use crate::math::{Rng, Vec2, check};
use crate::model::Framing;
use crate::snapshot::Snapshot;
use crate::time::Rate;

const MOST_SUBSTEPS: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CameraChoice {
    /// The world is still being built.
    Pending,
    Fitted,
    Chosen,
}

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
    /// The bodies, colliders and joints as they are simulated.
    pub(super) rapier: Rapier,
    /// What else is known of each body.
    pub(super) registry: Registry,
    /// What else is known of each joint.
    pub(super) joints: Joints,
    /// The jointed bodies in groups. They are out of date while `joints` says that it has changed.
    pub(super) assemblies: Vec<Assembly>,
    /// The snapshot, which also holds the looks, the time, the camera and the background.
    pub(super) writer: SnapshotWriter,
    /// Which bodies touch, so that each contact has one beginning and one end.
    pub(super) contacts: ContactTracker,
    /// Where the surface of one collider carries on in another.
    pub(super) seams: Seams,
    /// The fluids and fields where they stand.
    pub(super) zones: Zones,
    /// Scratch space for the bodies that a step's impacts reach.
    pub(super) bounces: ImpactGraph,
    /// The bodies that moved far in the last step.
    pub(super) sweeps: Sweeps,
    /// What the last step has to tell the game.
    pub(super) events: Events,
    /// Lets queries see bodies that were placed since the last step.
    pub(super) unindexed: Unindexed,
    /// How far a body may fall before it is lost.
    pub(super) fall: FallLimit,
    /// Decides which slow bodies must stay awake.
    pub(super) sleep: Sleep,
    /// Scratch space for finding the islands of assemblies.
    pub(super) island_search: IslandSearch,
    /// When to pack the contacts in memory.
    pub(super) packing: Packing,
    /// Whether the game chose the camera.
    pub(super) camera: CameraChoice,
    /// Starts particles, and counts them.
    pub(super) emitter: Emitter,
    /// `None` unless it is of a map whose tiles can be changed.
    pub(super) tiles: Option<EditableTiles>,
    /// The images of its map, which a reload uses again. They have no effect on a step.
    pub(crate) map_images: DecodedImages,
    /// The body that each player's pointer holds.
    pub(super) drags: [Option<Drag>; PLAYERS],
    /// Bodies with a force on them, which the step takes off again.
    pub(super) forced: Vec<rp::RigidBodyHandle>,
    /// Bodies that were asked to walk since the last step, in that order.
    pub(super) walking: Vec<BodyId>,
    /// The dynamic bodies that walk in this step, in the order of their slots.
    pub(super) gaits: Vec<Gait>,
    /// Scratch space for one character's walk.
    pub(super) obstacles: Vec<Obstacle>,
    /// The first value that a setter refused since the last step.
    pub(super) refused: Option<Refusal>,
    /// Whether rapier has yet to see a change that may wake something.
    pub(super) edited: bool,
    /// Whether the snapshot carries debug marks.
    pub(super) debug: bool,
    /// The game's random numbers.
    pub(super) rng: Rng,
    /// Ticks a second.
    pub(super) rate: Rate,
    /// The most substeps that an assembly may ask for.
    pub(super) max_substeps: u32,
}

impl World {
    /// An empty world: gravity of 9.81 downwards, 60 ticks a second, a white background, seed 0.
    pub fn new() -> Self {
        // Every game makes a world early on, so this is where a page starts to show panics.
        #[cfg(web)]
        crate::page::show_panics();
        Self {
            rapier: Rapier::new(),
            registry: Registry::default(),
            writer: SnapshotWriter::new(),
            joints: Joints::default(),
            assemblies: Vec::new(),
            contacts: ContactTracker::default(),
            unindexed: Unindexed::default(),
            walking: Vec::new(),
            gaits: Vec::new(),
            obstacles: Vec::new(),
            fall: FallLimit::default(),
            sleep: Sleep::default(),
            island_search: IslandSearch::default(),
            packing: Packing::default(),
            camera: CameraChoice::Pending,
            emitter: Emitter::default(),
            tiles: None,
            map_images: DecodedImages::default(),
            drags: [None; PLAYERS],
            events: Events::default(),
            seams: Seams::default(),
            zones: Zones::default(),
            bounces: ImpactGraph::default(),
            sweeps: Sweeps::default(),
            forced: Vec::new(),
            refused: None,
            edited: false,
            debug: false,
            rng: Rng::new(0),
            rate: Rate::DEFAULT,
            max_substeps: MOST_SUBSTEPS,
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
                // Fluids and fields must see that it is awake.
                if ZoneEffect::of(&self.rapier.bodies[handle]).is_some() {
                    self.writer.copy(slot, &self.rapier.bodies[handle], false);
                }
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

    /// Into how many parts the solver divides each step, at the least.
    pub fn substeps(&self) -> u32 {
        self.rapier.integration_parameters.num_solver_iterations as u32
    }

    /// More substeps make stacks stiffer, and a step slower. The default is 4. A number above
    /// [`max_substeps`](Self::max_substeps) raises that too.
    ///
    /// # Errors
    /// It is not from 1 to 64.
    pub fn set_substeps(&mut self, substeps: u32) -> Result<()> {
        let substeps = check::within("substeps", substeps, 1..=MOST_SUBSTEPS)?;
        self.rapier.integration_parameters.num_solver_iterations = substeps as usize;
        self.max_substeps = self.max_substeps.max(substeps);
        Ok(())
    }

    /// The most substeps that jointed bodies, and whatever touches them, may be given.
    pub fn max_substeps(&self) -> u32 {
        self.max_substeps
    }

    /// Chains, ragdolls and other jointed bodies get as many substeps as keep their joints closed.
    /// A lower cap makes them cheaper, and lets them stretch and shiver. The default is 64.
    ///
    /// # Errors
    /// It is below [`substeps`](Self::substeps), or above 64.
    pub fn set_max_substeps(&mut self, most: u32) -> Result<()> {
        self.max_substeps = check::within("max_substeps", most, self.substeps()..=MOST_SUBSTEPS)?;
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

    /// Whether bodies are drawn in order of their height.
    pub fn y_sort(&self) -> bool {
        self.snapshot().globals.y_sort
    }

    /// Among bodies of equal [`z`](crate::Look::z), draws the one whose position is lower in front,
    /// as a game seen from above needs. Picking follows. The default is off.
    pub fn set_y_sort(&mut self, y_sort: bool) {
        self.writer.snapshot.globals.y_sort = y_sort;
    }

    /// The world's own generator, which is saved and restored with it. Assign to it to reseed.
    pub fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }

    /// How much time has been simulated.
    pub fn time(&self) -> Duration {
        self.snapshot().globals.time
    }

    /// Whether `id` names a body that is in this world.
    pub fn contains(&self, id: BodyId) -> bool {
        id.lineage == self.lineage() && self.rapier.bodies.contains(handle_of(id))
    }

    #[track_caller]
    pub(super) fn handle(&self, id: BodyId) -> Result<rp::RigidBodyHandle> {
        if self.contains(id) {
            Ok(handle_of(id))
        } else {
            let name = self
                .registry
                .departed_name(id)
                .filter(|_| id.lineage == self.lineage());
            Err(Error::stale_body(id, name.cloned()))
        }
    }

    pub(super) fn id(&self, handle: rp::RigidBodyHandle) -> BodyId {
        id_of(handle, self.lineage())
    }

    pub(crate) fn rng_state(&self) -> u64 {
        self.rng.state()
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
            && self.drags.iter().all(Option::is_none)
            && self.events.is_empty()
            && globals.framings().all(Framing::is_at_rest)
            && globals.shakes.strength(globals.time) == 0.0
            && self.emitter.busy_until <= globals.time
            && !self.writer.is_animated()
            && !globals.map_layers.iter().any(MapLayer::is_animated)
    }
}

/// A value that a setter refused, kept for the step to return as its error.
#[derive(Clone)]
pub(super) struct Refusal {
    /// Describes the body.
    pub what: String,
    pub problem: String,
}

/// A stream of particles that was asked for in this tick.
#[derive(Clone, Debug)]
pub(super) struct Stream {
    pub emission: Emission,
    pub per_second: f32,
}

/// What starts particles. The particles themselves are in the snapshot.
#[derive(Clone, Debug, Default)]
pub(super) struct Emitter {
    pub streams: Vec<Stream>,
    /// How many the snapshot's emissions have in all.
    pub particles: u32,
    /// When the last of them has gone.
    pub busy_until: Duration,
    pub seed: u32,
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("bodies", &self.rapier.bodies.len())
            .field("joints", &self.rapier.impulse_joints.len())
            .field("time", &self.time())
            .finish_non_exhaustive()
    }
}
