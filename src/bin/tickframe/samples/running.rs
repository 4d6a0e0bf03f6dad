//! The sample that is open, and the commands that change it. They are a part of the recording format.

use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tickframe::prelude::*;
use tickframe::{Command, Result};

use super::all::{ALL, State, find};
use super::sample::{About, Recipe};
use super::slider::{Slider, Sliders};
use super::timing::LOAD;

/// The command that opens the sample of that name, or restarts the one that is open.
pub const OPEN: &str = "open";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Running {
    index: usize,
    recipe: Recipe,
    sliders: Sliders,
    state: State,
    /// The sample that opens in the next tick, once its tick rate is in force.
    next: Option<usize>,
}

impl Running {
    /// Builds the sample at `index` of `ALL`.
    pub fn open(index: usize, recipe: Recipe) -> Result<(World, Self)> {
        let sliders = Sliders::new(ALL[index].sliders);
        let (mut world, state) = State::build(index, recipe, &sliders)?;
        world.set_tick_hz(ALL[index].tick_hz)?;
        let running = Self {
            index,
            recipe,
            sliders,
            state,
            next: None,
        };
        Ok((world, running))
    }

    pub fn index(&self) -> usize {
        self.index
    }

    pub fn about(&self) -> &'static About {
        &ALL[self.index]
    }

    pub fn value(&self, slider: &Slider) -> f32 {
        self.sliders.get(slider)
    }

    /// Whether it has a slider that makes ticks slow.
    pub fn has_load(&self) -> bool {
        self.about().sliders.contains(&LOAD)
    }

    /// The milliseconds that each tick is to waste.
    pub fn load(&self) -> f32 {
        if self.has_load() {
            self.value(&LOAD)
        } else {
            0.0
        }
    }

    /// The command that moves `slider`. It names the sample, so that one which arrives after
    /// another player has changed the sample does nothing.
    pub fn command_for(&self, slider: &Slider) -> String {
        format!("{}/{}", self.about().name, slider.label)
    }

    /// Builds its world again. The sliders and the tick rate stay.
    pub fn restart(&mut self, world: &mut World) -> Result<()> {
        let tick_hz = world.tick_hz();
        self.sliders.begin_world();
        (*world, self.state) = State::build(self.index, self.recipe, &self.sliders)?;
        world.set_tick_hz(tick_hz)
    }

    /// Carries out this tick's commands, and says whether the world is a new one. Another sample
    /// brings its own tick rate, unless `fixed_hz` gives one. However many commands a stranger in a
    /// room sends, one world is built.
    pub fn obey(&mut self, tick: &mut Tick, fixed_hz: Option<f64>) -> Result<bool> {
        let mut restarts = false;
        for command in tick.input.commands() {
            restarts |= self.move_slider(command).is_some_and(|it| it.rebuilds);
        }
        let name = tick.input.command(OPEN).and_then(|value| value.text());
        let is_allowed = |index: &usize| !tick.is_online() || ALL[*index].why_solo.is_none();
        let asked = name.and_then(find).filter(is_allowed);
        let next = self.next.take();
        if let Some(index) = asked.or(next).filter(|index| *index != self.index) {
            let hz = fixed_hz.unwrap_or(ALL[index].tick_hz);
            // This tick's length is settled, and may be far too long for the new world.
            if next != Some(index) && hz != tick.world.tick_hz() {
                self.next = Some(index);
                tick.wake_after(Duration::ZERO);
                return tick.world.set_tick_hz(hz).map(|()| false);
            }
            (*tick.world, *self) = Self::open(index, self.recipe)?;
            return tick.world.set_tick_hz(hz).map(|()| true);
        }
        if next.is_some() {
            (tick.world).set_tick_hz(fixed_hz.unwrap_or(self.about().tick_hz))?;
        }
        restarts |= asked.is_some();
        if restarts {
            self.restart(tick.world)?;
        }
        Ok(restarts)
    }

    pub fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        self.state.tick(tick, &self.sliders)?;
        self.sliders.end_tick();
        Ok(())
    }

    pub fn draw<G: Game>(&self, frame: &Frame<G>, before: &Self) -> Result<()> {
        self.state.draw(frame, &before.state, &self.sliders)
    }

    fn move_slider(&mut self, command: &Command) -> Option<&'static Slider> {
        let about = self.about();
        let label = command.name.strip_prefix(about.name)?.strip_prefix('/')?;
        let slider = about.sliders.iter().find(|it| it.label == label)?;
        self.sliders.set(slider, command.value.number()? as f32);
        Some(slider)
    }
}

impl Serialize for Running {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

/// The list of sliders does not cross from a worker, since the page has the same.
impl<'de> Deserialize<'de> for Running {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut running = Self::deserialize(deserializer)?;
        running.sliders.list = running.about().sliders;
        Ok(running)
    }
}
