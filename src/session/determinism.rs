//! Finds the first tick of a game that does not repeat.

use super::simulation::Simulation;
use crate::error::{Error, Result};
use crate::input::InputEvent;
use crate::math::Vec2;
use crate::sim::Game;
use crate::world::{BodyRef, World};

const AFTER_GOING_BACK: &str = "after going back one tick and running it again. Look for a tick \
    that reads a clock, a file or a global, or for a clone of the game that shares state";
const IN_A_SECOND_RUN: &str = "in a second run with the same input. Look for the order of a \
    HashMap, or for a start that depends on a clock, a file or a global";

/// Checks that a game repeats, as replays and rewinding need. It is meant for a unit test.
///
/// It runs what `start` builds for `ticks` ticks. `script` gives each tick's events, and may send
/// commands. Every tick is run, undone and run again, and is also run in a second simulation from
/// `start`. The bodies, the random generator, the status and what [`Game::hash_state`] covers must
/// be the same each time.
///
/// ```
/// use tickframe::prelude::*;
///
/// let start = || Ok(Simulation::new(World::from_json(r#"{"bodies": []}"#)?, ()));
/// tickframe::check_determinism(start, 600, |run| match run.ticks() {
///     10 => vec![InputEvent::KeyDown(Key::Space)],
///     _ => vec![],
/// })?;
/// # Ok::<(), tickframe::Error>(())
/// ```
///
/// # Errors
/// [`Error::Diverged`] names the first tick that differs, and the first body that does or else the
/// game's state. Any other is that of `start` or of a tick.
pub fn check_determinism<G: Game + Clone>(
    mut start: impl FnMut() -> Result<Simulation<G>>,
    ticks: u64,
    mut script: impl FnMut(&mut Simulation<G>) -> Vec<InputEvent>,
) -> Result<()> {
    let (mut run, mut twin) = (start()?, start()?);
    Outcome::of(&run).compare(&twin, IN_A_SECOND_RUN)?;
    for _ in 0..ticks {
        let events = Vec::from_iter(script(&mut run).into_iter().map(InputEvent::unbound));
        let (before, messages) = (run.checkpoint(), run.session.inbox.messages.clone());
        let step = |simulation: &mut Simulation<G>| {
            simulation.session.inbox.messages = messages.clone();
            simulation.step(&events)
        };
        step(&mut run)?;
        let outcome = Outcome::of(&run);
        run.restore(&before)?;
        step(&mut run)?;
        outcome.compare(&run, AFTER_GOING_BACK)?;
        step(&mut twin)?;
        outcome.compare(&twin, IN_A_SECOND_RUN)?;
        if run.is_finished() {
            break;
        }
    }
    Ok(())
}

/// What a tick left. It holds no clone of the game, which might share state with the original.
struct Outcome<S> {
    world: World,
    game_hash: Option<u64>,
    status: S,
}

impl<S: Clone + PartialEq> Outcome<S> {
    fn of<G: Game<Status = S>>(simulation: &Simulation<G>) -> Self {
        Self {
            world: simulation.world().clone(),
            game_hash: simulation.session.state.game_hash(),
            status: simulation.session.shown.status.clone(),
        }
    }

    fn compare<G: Game<Status = S>>(&self, other: &Simulation<G>, when: &str) -> Result<()> {
        // A status may hold ids, and those of unrelated worlds are never equal.
        let are_related = self.world.lineage() == other.world().lineage();
        let what = first_different_body(&self.world, other.world()).or_else(|| {
            let what = if self.game_hash != other.session.state.game_hash() {
                "the game's state"
            } else if are_related && self.status != other.session.shown.status {
                "the game's status"
            } else if self.world.rng_state() != other.world().rng_state() {
                "the random generator"
            } else {
                return None;
            };
            Some(format!("{what} differs"))
        });
        what.map_or(Ok(()), |what| {
            Err(Error::Diverged {
                tick: other.ticks(),
                detail: format!("{what} {when}"),
            })
        })
    }
}

fn first_different_body(first: &World, second: &World) -> Option<String> {
    let mut others = second.bodies();
    let only_once = |body: BodyRef<'_>| format!("{} exists only once", body.title());
    for body in first.bodies() {
        let other = others.next().filter(|it| it.id().slot == body.id().slot);
        let Some(other) = other else {
            return Some(only_once(body));
        };
        let mut pairs = values(body).into_iter().zip(values(other));
        if let Some(((name, one), (_, another))) = pairs.find(|(one, another)| one != another) {
            let title = body.title();
            return Some(format!("{title} has the {name} {one}, but {another}"));
        }
        if body.is_asleep() != other.is_asleep() {
            return Some(format!("{} is asleep only once", body.title()));
        }
    }
    others.next().map(only_once)
}

fn values(body: BodyRef<'_>) -> [(&'static str, Vec2); 3] {
    [
        ("position", body.position()),
        ("velocity", body.velocity()),
        ("angle and spin", Vec2::new(body.angle(), body.spin())),
    ]
}
