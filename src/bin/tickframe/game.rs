//! The game that plays any scene. Only what it does in a tick is part of a recording.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickframe::prelude::*;
use tickframe::{Bindings, Files, MapOptions, Player};

use crate::hand::{self, Pointers};
use crate::load::{Load, SharedLoad};
use crate::look_around::{self, LookAround};
use crate::output::JointNumbers;
use crate::samples::{Pointer, Running};
use crate::source::Source;

const RESTART: &str = "restart";

/// What frames draw besides the bodies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub sample: Option<Running>,
    pub pointers: Pointers,
}

/// What R goes back to in a scene file or a map. A sample is built again.
#[derive(Clone, Debug)]
enum Start {
    First(Arc<World>),
    /// The files that were last saved, and the view that they opened with unless it follows a body.
    /// A world kept here for each save would be memory that the rewind budget does not see.
    Saved(Files, Option<Camera>),
}

#[derive(Clone, Debug)]
pub struct SceneGame {
    sample: Option<Running>,
    /// `None` for a sample, and for a run without input, which cannot restart.
    start: Option<Start>,
    /// How a file that is saved again is opened, and the rate chosen for it.
    reopening: Arc<(MapOptions, Option<f64>)>,
    joint_numbers: Arc<JointNumbers>,
    /// How often another world has taken the place of the running one.
    restarts: u64,
    load: Option<Load>,
    shared_load: SharedLoad,
    has_hand: bool,
    pointers: Pointers,
    look_around: LookAround,
    elapsed: Duration,
}

impl SceneGame {
    pub fn new(source: &Source, load: Option<Load>) -> Self {
        let first = || Start::First(Arc::new(source.world.clone()));
        Self {
            start: source.sample.is_none().then(first),
            load,
            ..Self::without_input(source)
        }
    }

    pub fn without_input(source: &Source) -> Self {
        Self {
            sample: source.sample.clone(),
            reopening: Arc::new((source.map_options(), source.tick_hz())),
            joint_numbers: Arc::new(JointNumbers::of(&source.world)),
            restarts: 0,
            start: None,
            load: None,
            shared_load: SharedLoad::default(),
            has_hand: source.has_hand(),
            pointers: Pointers::default(),
            look_around: LookAround::default(),
            elapsed: Duration::ZERO,
        }
    }

    /// The handle with which frames make its ticks slow.
    pub fn shared_load(&self) -> SharedLoad {
        self.shared_load.clone()
    }

    pub fn joint_numbers(&self) -> &JointNumbers {
        &self.joint_numbers
    }

    pub fn restarts(&self) -> u64 {
        self.restarts
    }

    /// The simulated time of the whole run. The world's own goes back to 0 at a restart.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// To be called whenever the world is replaced.
    fn begin_world(&mut self, world: &World) {
        self.joint_numbers = Arc::new(JointNumbers::of(world));
        self.restarts += 1;
    }

    fn reload(&mut self, world: &mut World, files: &Files) -> tickframe::Result<()> {
        let (options, tick_hz) = &*self.reopening;
        world.reload(files, options)?;
        tick_hz.map_or(Ok(()), |hz| world.set_tick_hz(hz))
    }

    fn play(&mut self, tick: &mut Tick, player: Player) -> tickframe::Result<()> {
        if tick.is_online() {
            self.pointers[player.index()] = Some(tick.input.pointer_of(player));
        }
        let pointer = (self.sample.as_ref()).map_or(Pointer::Hand, |it| it.about().pointer);
        if pointer == Pointer::Own {
            return Ok(());
        }
        if self.has_hand {
            hand::tick(tick, player, self.sample.is_some())?;
        }
        let can_pan = pointer == Pointer::Hand;
        if tick.is_online() {
            look_around::tick_online(tick, player, can_pan)
        } else {
            self.look_around.tick_offline(tick, can_pan);
            Ok(())
        }
    }

    fn restart(&mut self, world: &mut World) -> tickframe::Result<()> {
        if let Some(sample) = &mut self.sample {
            return sample.restart(world);
        }
        let tick_hz = world.tick_hz();
        match self.start.clone() {
            None => return Ok(()),
            Some(Start::First(first)) => *world = (*first).clone(),
            Some(Start::Saved(files, view)) => {
                self.reload(world, &files)?;
                view.map_or(Ok(()), |view| world.cut_camera(view))?;
            }
        }
        world.set_tick_hz(tick_hz)
    }
}

impl Game for SceneGame {
    type Status = Status;
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> tickframe::Result<()> {
        self.elapsed += tick.dt;
        if let Some(load) = &mut self.load {
            load.burn();
        }
        if cfg!(web) {
            // A frame on the page cannot set the load of a game in a worker.
            let sample = self.sample.as_ref().filter(|_| !tick.dt.is_zero());
            self.shared_load.set(sample.map_or(0.0, Running::load));
        }
        self.shared_load.burn();
        let room_hz = tick.is_online().then(|| tick.world.tick_hz());
        let (_, chosen_hz) = *self.reopening;
        if let Some(sample) = &mut self.sample
            && sample.obey(tick, room_hz.or(chosen_hz))?
        {
            self.begin_world(tick.world);
        }
        if let Some(files) = tick.input.reloaded() {
            self.reload(tick.world, files)?;
            self.begin_world(tick.world);
            let view = Some(tick.world.camera()).filter(|camera| camera.follow.is_none());
            self.start = Some(Start::Saved(files.clone(), view));
        }
        self.pointers = Pointers::default();
        for player in tick.players() {
            if tick.input.action_of(player, RESTART)?.pressed {
                self.restart(tick.world)?;
                self.begin_world(tick.world);
            }
            self.play(tick, player)?;
        }
        for player in tick.left() {
            tick.world.release_for(player);
            tick.world.cut_camera_for(player, tick.world.camera())?;
        }
        (self.sample.as_mut()).map_or(Ok(()), |sample| sample.tick(tick))
    }

    fn status(&self) -> Status {
        Status {
            sample: self.sample.clone(),
            pointers: self.pointers,
        }
    }

    fn bindings(&self) -> Bindings {
        hand::bindings().bind(RESTART, Key::R)
    }
}
