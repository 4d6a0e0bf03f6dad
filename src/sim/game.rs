//! What a game implements, and what it is given in each tick.

use std::fmt;
use std::time::Duration;

use super::Control;
use crate::error::Result;
use crate::id::BodyId;
use crate::input::Input;
use crate::world::{BrokenJoint, Contact, Impact, World};

/// The rules of a game. They run on the physics thread, before each physics step.
///
/// A run can be repeated exactly if `tick` depends only on `self` and its argument. So take random
/// numbers from [`World::rng`] and time from [`Tick::dt`], and do not iterate over a `HashMap`.
///
/// `()` is the game that does nothing.
///
/// ```
/// use tickframe::prelude::*;
///
/// struct Clicker {
///     score: u32,
/// }
///
/// impl Game for Clicker {
///     type Status = u32;
///     type Cue = ();
///
///     fn tick(&mut self, tick: &mut Tick) -> tickframe::Result<()> {
///         self.score += u32::from(tick.input.pressed(Key::Space));
///         Ok(())
///     }
///
///     fn status(&self) -> u32 {
///         self.score
///     }
/// }
///
/// let mut simulation = Simulation::new(World::new(), Clicker { score: 0 });
/// simulation.step(&[InputEvent::KeyDown(Key::Space)])?;
/// assert_eq!(simulation.game().score, 1);
/// # Ok::<(), tickframe::Error>(())
/// ```
pub trait Game: Send + 'static {
    /// What drawing needs besides the bodies, such as a score. Only the latest is kept.
    type Status: Clone + PartialEq + Send + 'static;

    /// An event for the main thread, such as a flash or a sound. Each arrives once, when the
    /// picture reaches its tick.
    type Cue: Send + 'static;

    /// Runs one tick.
    ///
    /// # Errors
    /// An error, like a panic, ends the run.
    fn tick(&mut self, tick: &mut Tick<'_, Self::Cue>) -> Result<()>;

    /// The status after the latest tick. It is asked for after each, so keep it cheap.
    fn status(&self) -> Self::Status;
}

impl Game for () {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, _: &mut Tick<'_>) -> Result<()> {
        Ok(())
    }

    fn status(&self) {}
}

type TickFn = dyn FnMut(&mut Tick<'_>) -> Result<()> + Send;

/// A game that is one closure, with no status and no cues.
pub struct FnGame(pub(crate) Box<TickFn>);

impl Game for FnGame {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick<'_>) -> Result<()> {
        (self.0)(tick)
    }

    fn status(&self) {}
}

impl fmt::Debug for FnGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("FnGame")
    }
}

/// What one tick asked of the run.
#[derive(Debug)]
pub(crate) struct Requests<C> {
    pub cues: Vec<C>,
    pub controls: Vec<Control>,
    pub wake_after: Option<Duration>,
}

impl<C> Requests<C> {
    pub(crate) fn new() -> Self {
        Self {
            cues: Vec::new(),
            controls: Vec::new(),
            wake_after: None,
        }
    }

    pub(crate) fn clear(&mut self) {
        self.cues.clear();
        self.controls.clear();
        self.wake_after = None;
    }
}

/// Everything that a game can see and do in one tick. `C` is the game's [`Cue`](Game::Cue).
#[derive(Debug)]
pub struct Tick<'a, C = ()> {
    /// The world. Assign another to change level, or a clone to return to a checkpoint. Either
    /// brings its own tick rate, time and random generator.
    pub world: &'a mut World,
    /// What the user did since the last tick.
    pub input: &'a Input,
    /// The contacts that began or ended in the last physics step, in order. A tick during a pause
    /// gets none; they wait for the next in which time passes, as `lost` does.
    pub contacts: &'a [Contact],
    /// The bodies that the last physics step froze for falling past the world's fall limit.
    pub lost: &'a [BodyId],
    /// The joints that broke in the last physics step.
    pub broken: &'a [BrokenJoint],
    /// This tick's number, from 1.
    pub number: u64,
    /// The simulated time that this tick covers. It is zero during a pause.
    pub dt: Duration,
    pub(super) requests: &'a mut Requests<C>,
}

impl<C> Tick<'_, C> {
    /// Whether time is stopped, and this tick runs only so that the game sees input.
    pub fn is_paused(&self) -> bool {
        self.dt.is_zero()
    }

    /// The [impacts](World::impacts) of the last physics step at `least_speed` metres a second or
    /// more. A tick during a pause gets none, as with contacts. Ask before changing the world.
    pub fn impacts(&self, least_speed: f32) -> Vec<Impact> {
        match self.is_paused() {
            true => Vec::new(),
            false => self.world.impacts(least_speed).collect(),
        }
    }

    /// Sends a cue to the main thread. Up to 4,096 can wait; more are dropped and counted.
    pub fn emit(&mut self, cue: C) {
        self.requests.cues.push(cue);
    }

    /// Changes the run, after this tick.
    ///
    /// # Errors
    /// The control's value is out of range.
    pub fn control(&mut self, control: Control) -> Result<()> {
        self.requests.controls.push(control.validate()?);
        Ok(())
    }

    /// Ends the run after this tick.
    pub fn quit(&mut self) {
        self.requests.controls.push(Control::Quit);
    }

    /// If the run goes [idle](crate::RunOptions::idle) after this tick, runs another within `wait`
    /// of real time. `Duration::ZERO` keeps it from idling.
    pub fn wake_after(&mut self, wait: Duration) {
        let earlier = self.requests.wake_after.unwrap_or(wait);
        self.requests.wake_after = Some(wait.min(earlier));
    }
}
