//! The game that plays any scene. Only what it does in a tick is part of a recording.

use std::sync::Arc;
use std::time::Duration;

use tickframe::MapOptions;
use tickframe::prelude::*;

use crate::hand::Hand;
use crate::load::Load;
use crate::look_around::LookAround;
use crate::output::JointNumbers;
use crate::scenes::Lesson;
use crate::source::Source;

#[derive(Clone, Debug)]
pub struct Player {
    lesson: Lesson,
    /// What R goes back to. A run without input needs no copy.
    start: Option<Arc<(World, Lesson)>>,
    /// How a file that is saved again is opened, and the rate chosen for it.
    reopening: Arc<(MapOptions, Option<f64>)>,
    joint_numbers: Arc<JointNumbers>,
    load: Option<Load>,
    hand: Hand,
    look_around: LookAround,
    elapsed: Duration,
}

impl Player {
    pub fn new(source: &Source, load: Option<Load>) -> Self {
        Self {
            start: Some(Arc::new((source.world.clone(), source.lesson.clone()))),
            load,
            ..Self::without_input(source)
        }
    }

    pub fn without_input(source: &Source) -> Self {
        Self {
            lesson: source.lesson.clone(),
            reopening: Arc::new((source.map_options(), source.tick_hz())),
            joint_numbers: Arc::new(JointNumbers::of(&source.world)),
            start: None,
            load: None,
            hand: Hand {
                is_on: source.has_hand(),
            },
            look_around: LookAround::default(),
            elapsed: Duration::ZERO,
        }
    }

    pub fn joint_numbers(&self) -> &JointNumbers {
        &self.joint_numbers
    }

    /// The simulated time of the whole run. The world's own goes back to 0 at a restart.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}

impl Game for Player {
    type Status = Lesson;
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> tickframe::Result<()> {
        self.elapsed += tick.dt;
        if let Some(load) = &mut self.load {
            load.burn();
        }
        if let Some(files) = tick.input.reloaded() {
            let (options, tick_hz) = &*self.reopening;
            tick.world.reload(files, options)?;
            tick_hz.map_or(Ok(()), |hz| tick.world.set_tick_hz(hz))?;
            self.start = Some(Arc::new((tick.world.clone(), Lesson::None)));
            self.joint_numbers = Arc::new(JointNumbers::of(tick.world));
        }
        if let Some((world, lesson)) = self.start.as_deref()
            && tick.input.pressed(Key::R)
        {
            let tick_hz = tick.world.tick_hz();
            *tick.world = world.clone();
            tick.world.set_tick_hz(tick_hz)?;
            self.lesson = lesson.clone();
        }
        if self.lesson == Lesson::None {
            self.hand.tick(tick);
            self.look_around.tick(tick);
        }
        self.lesson.tick(tick);
        Ok(())
    }

    fn status(&self) -> Lesson {
        self.lesson.clone()
    }
}
