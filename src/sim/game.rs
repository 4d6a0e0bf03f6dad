//! What a game implements.

use std::fmt;

use super::{StateHasher, Tick};
use crate::error::Result;
use crate::id::BodyId;
use crate::input::Bindings;

/// The rules of a game. They run on the physics thread, before each physics step.
///
/// A run can be repeated exactly if `tick` depends only on `self` and its argument. So take random
/// numbers from [`World::rng`](crate::World::rng) and time from [`Tick::dt`], and do not iterate
/// over a `HashMap`.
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

    /// An event for the main thread, such as a flash. Each arrives once, when the
    /// picture reaches its tick. Online, it waits until [its tick is final](Tick::emit). An
    /// [action replay](crate::Rewind::repeat_effects) sends it again.
    type Cue: Send + 'static;

    /// Runs one tick.
    ///
    /// # Errors
    /// An error, like a panic, ends the run.
    fn tick(&mut self, tick: &mut Tick<'_, Self::Cue>) -> Result<()>;

    /// The status after the latest tick. It is asked for after each, so keep it cheap.
    fn status(&self) -> Self::Status;

    /// Its actions, and what players press for them until they choose otherwise. It is asked once.
    fn bindings(&self) -> Bindings {
        Bindings::new()
    }

    /// Adds the game's own state to what a recording, a room and
    /// [`check_determinism`](crate::check_determinism) compare, so that they notice a wrong score as
    /// they do a misplaced body.
    ///
    /// ```
    /// # use std::hash::Hash;
    /// # struct Shooter { score: u32, reload: f32 }
    /// # impl Shooter {
    /// fn hash_state(&self, hasher: &mut tickframe::StateHasher) {
    ///     (self.score, self.reload.to_bits()).hash(hasher);
    /// }
    /// # }
    /// ```
    fn hash_state(&self, _hasher: &mut StateHasher) {}

    /// Lines of the game's own for [the viewer](crate::Control::Viewer), which may be about the body
    /// that is selected there.
    fn inspect(&self, _selected: Option<BodyId>) -> Vec<String> {
        Vec::new()
    }

    /// Roughly how much a clone of the game allocates. A game with large tables says so here, to
    /// keep its [history](crate::Rewind) within the budget.
    fn heap_bytes(&self) -> usize {
        0
    }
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
