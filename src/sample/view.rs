//! The world at the instant that a frame shows.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::{Eye, Interpolation, Moment, Stats, Viewport};
use crate::control::{Connection, Settings};
use crate::graphics::{CHAIN_RADIUS, Color, Look, ParticleView, Sprite};
use crate::history::RewindStatus;
use crate::id::BodyId;
use crate::input::{Bindings, Player, Rumble, Saved, Value};
use crate::inspection::Inspection;
use crate::math::{Pose, Vec2, vec2};
use crate::sim::Game;

/// The world at the instant that a frame shows. Nothing on it blocks or allocates.
///
/// It comes from [`Runner::sample`](crate::Runner::sample) or
/// [`Simulation::sample`](crate::Simulation::sample), and a [`Frame`](crate::Frame) derefs to one.
pub struct Sample<'a, G: Game> {
    pub(crate) interpolation: Interpolation<'a>,
    pub(crate) previous_status: &'a G::Status,
    pub(crate) status: &'a G::Status,
    pub(crate) alpha: f32,
    pub(crate) cues: (&'a [G::Cue], &'a [Moment]),
    pub(crate) rumbles: &'a [Rumble],
    pub(crate) saved: &'a Saved,
    pub(crate) load_error: Option<&'a Arc<str>>,
    pub(crate) save_error: Option<&'a Arc<str>>,
    pub(crate) connection: Option<&'a Connection>,
    pub(crate) tick: u64,
    pub(crate) elapsed: Duration,
    pub(crate) still: bool,
    pub(crate) rewound: bool,
    pub(crate) rewind_status: Option<RewindStatus>,
    pub(crate) inspection: Option<&'a Inspection>,
    pub(crate) stats: Stats,
    pub(crate) settings: Settings,
    pub(crate) reads: Cell<Reads>,
}

/// Which of a sample's ever-changing values have been asked for. Drawing code need not run again
/// for one that it never reads.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reads {
    pub previous_status: bool,
    pub alpha: bool,
    pub tick: bool,
    pub time: bool,
    pub stats: bool,
    pub rewind_status: bool,
    pub save_error: bool,
    pub connection: bool,
}

/// A cue, and when it was emitted.
#[derive(Debug)]
#[non_exhaustive]
pub struct TimedCue<'a, C> {
    /// The cue.
    pub cue: &'a C,
    /// The number of its tick.
    pub tick: u64,
    /// The world's time after that tick. [`Sample::time`] less this is the cue's age.
    pub time: Duration,
}

/// A body as a [`Sample`] shows it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BodyView<'a> {
    /// Its id.
    pub id: BodyId,
    /// Its blended pose.
    pub pose: Pose,
    /// Its velocity in the later of the two snapshots.
    pub velocity: Vec2,
    /// Whether it is asleep.
    pub asleep: bool,
    /// Its [tag](crate::Body::tag).
    pub tag: u64,
    /// How it is drawn.
    pub look: &'a Look,
    /// For how long the look's animations have run, at the body's
    /// [speed of animation](crate::BodyMut::set_animation_speed).
    pub look_age: Duration,
    /// Sort by this to draw in the engine's order, least first.
    pub draw_order: (i32, u64),
}

impl<'a, G: Game> Sample<'a, G> {
    /// The game's status in the later of the two snapshots.
    pub fn status(&self) -> &'a G::Status {
        self.status
    }

    /// The game's status in the earlier of the two snapshots.
    pub fn previous_status(&self) -> &'a G::Status {
        self.note_read(|reads| reads.previous_status = true);
        self.previous_status
    }

    /// How far this instant is from the previous status (0) to the current one (1). When
    /// extrapolating it is above 1.
    pub fn alpha(&self) -> f32 {
        self.note_read(|reads| reads.alpha = true);
        self.alpha
    }

    /// The cues whose tick the picture has reached since the last sample, in order.
    pub fn cues(&self) -> &'a [G::Cue] {
        self.cues.0
    }

    /// The same, each with its tick and its time.
    pub fn timed_cues(&self) -> impl Iterator<Item = TimedCue<'a, G::Cue>> + use<'a, G> {
        let cues = self.cues.0.iter().zip(self.cues.1);
        cues.map(|(cue, &Moment { tick, time })| TimedCue { cue, tick, time })
    }

    /// The rumbles whose tick the picture has reached since the last sample. An `App` with the
    /// `gamepad` feature passes them on by itself.
    pub fn rumbles(&self) -> impl Iterator<Item = Rumble> + use<'a, G> {
        self.rumbles.iter().copied()
    }

    /// The value [saved](crate::Tick::save) under `name`, or [`Value::None`]. It is the latest, even
    /// if no tick has seen it yet.
    pub fn saved(&self, name: &str) -> &'a Value {
        self.saved.get(name)
    }

    /// What is bound to each action, as up to date as the saved values are.
    pub fn bindings(&self) -> &'a Bindings {
        self.saved.bindings()
    }

    /// The tick of the later of the two snapshots.
    pub fn tick(&self) -> u64 {
        self.note_read(|reads| reads.tick = true);
        self.tick
    }

    /// The world's simulated time at this instant.
    pub fn time(&self) -> Duration {
        self.note_read(|reads| reads.time = true);
        self.interpolation.time()
    }

    /// Real time since the run began, for effects that go on during a pause. It never goes back. By
    /// hand it is the time that the steps have covered. Drawing code that
    /// animates by it also calls [`redraw_after`](crate::Frame::redraw_after).
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// Whether the run is paused or idle, and the picture has come to rest. A host loop can then
    /// sleep until its own input, or until [`RunOptions::on_publish`](crate::RunOptions::on_publish)
    /// calls it. Input that has just been sent does not count until a tick has answered it.
    pub fn is_still(&self) -> bool {
        self.still
    }

    /// Whether the picture has jumped to another tick, or stepped backwards, since the last sample.
    /// Drawing code then drops what it keeps from cues, this sample's included.
    pub fn rewound(&self) -> bool {
        self.rewound
    }

    /// The ticks that the run can go to, if it [keeps its history](crate::Rewind).
    pub fn rewind_status(&self) -> Option<RewindStatus> {
        self.note_read(|reads| reads.rewind_status = true);
        self.rewind_status
    }

    /// Why the files of a `Watcher` cannot be loaded as they now stand. An `App` shows it by itself.
    pub fn load_error(&self) -> Option<&'a str> {
        self.load_error.map(|error| &**error)
    }

    /// Why the [`Store`](crate::Store) cannot be written, for as long as that lasts. The values are
    /// kept and tried again each second. An `App` shows it for a few seconds, unless the drawing code
    /// asks for it here.
    pub fn save_error(&self) -> Option<&'a str> {
        self.note_read(|reads| reads.save_error = true);
        self.save_error.map(|error| &**error)
    }

    /// How the run stands with its room, if it is in one. An `App` shows a progress bar and any trouble by
    /// itself, unless the drawing code asks for it here.
    pub fn connection(&self) -> Option<&'a Connection> {
        self.note_read(|reads| reads.connection = true);
        self.connection
    }

    /// The players at this machine: in a room those who have its seats, and otherwise all who have
    /// bindings. The first plays with the bindings of player 1, the second with those of player 2.
    pub fn local_players(&self) -> impl Iterator<Item = Player> + Clone + use<G> {
        let seats = self.connection.map(|it| it.local);
        seats
            .unwrap_or_else(|| self.saved.bindings().players())
            .iter()
    }

    /// How the run is doing.
    pub fn stats(&self) -> &Stats {
        self.note_read(|reads| reads.stats = true);
        &self.stats
    }

    /// How the run is set.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The colour behind everything.
    pub fn background(&self) -> Color {
        self.interpolation.after.globals.background
    }

    /// The camera at this instant, on a surface of this many pixels.
    pub fn viewport(&self, width: u32, height: u32) -> Viewport {
        let size = vec2(width.max(1) as f32, height.max(1) as f32);
        Viewport::through(Eye::Machine, &self.interpolation, size)
    }

    /// Every body, in no set order. A map's layers are not bodies; see
    /// [`for_each_tile`](Self::for_each_tile).
    pub fn bodies(&self) -> impl Iterator<Item = BodyView<'a>> + use<'a, G> {
        let (interpolation, time) = (self.interpolation, self.interpolation.time());
        interpolation
            .infos()
            .filter_map(move |(slot, _)| view(interpolation, time, slot))
    }

    /// One body, unless it does not exist at this instant.
    pub fn body(&self, id: BodyId) -> Option<BodyView<'a>> {
        view(
            self.interpolation,
            self.interpolation.time(),
            self.interpolation.slot(id)?,
        )
    }

    /// Every particle, the oldest first.
    pub fn particles(&self) -> impl Iterator<Item = ParticleView> + use<'a, G> {
        self.particles_with_sprites().map(|(particle, _)| particle)
    }

    /// The same, each with its [sprite](crate::Particles::sprite) if it has one.
    pub fn particles_with_sprites(
        &self,
    ) -> impl Iterator<Item = (ParticleView, Option<&'a Sprite>)> + use<'a, G> {
        self.interpolation.particles()
    }

    /// The [origin](crate::World::origin) from which this sample's positions count. Add it to one
    /// for a backdrop that does not jump when the origin is shifted.
    pub fn origin(&self) -> [f64; 2] {
        self.interpolation.after.globals.origin.into()
    }

    /// The topmost body that is drawn at `point` of the world.
    pub fn pick(&self, point: Vec2) -> Option<BodyId> {
        self.pick_among(point, |_| true)
    }

    /// The same among the bodies whose `z` is shown.
    pub(crate) fn pick_among(&self, point: Vec2, is_shown: impl Fn(i32) -> bool) -> Option<BodyId> {
        let shown = self
            .interpolation
            .infos()
            .filter(|(_, info)| is_shown(info.look.z));
        let hits = shown.filter(|(slot, info)| {
            let placement = self.interpolation.placement(*slot);
            let slack = 2.0 * CHAIN_RADIUS;
            placement.position.distance(point) <= info.look.reach + slack
                && info.look.covers(placement.pose().to_local(point), slack)
        });
        let (slot, _) =
            hits.max_by_key(|(slot, info)| self.interpolation.draw_order(*slot, info))?;
        self.interpolation.after.id(slot)
    }

    fn note_read(&self, note: impl FnOnce(&mut Reads)) {
        let mut reads = self.reads.get();
        note(&mut reads);
        self.reads.set(reads);
    }
}

fn view(interpolation: Interpolation<'_>, time: Duration, slot: usize) -> Option<BodyView<'_>> {
    let info = interpolation.after.infos()[slot].as_ref()?;
    let motion = &interpolation.after.motions()[slot];
    Some(BodyView {
        id: interpolation.after.id(slot)?,
        pose: interpolation.placement(slot).pose(),
        velocity: motion.velocity,
        asleep: !interpolation.after.awake().contains(slot),
        tag: info.tag,
        look: &info.look,
        look_age: info.animation.age(time),
        draw_order: interpolation.draw_order(slot, info),
    })
}

impl<G: Game> fmt::Debug for Sample<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sample")
            .field("tick", &self.tick)
            .field("alpha", &self.alpha)
            .field("stats", &self.stats)
            .finish_non_exhaustive()
    }
}
