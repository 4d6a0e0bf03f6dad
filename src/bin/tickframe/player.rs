//! The game that plays any scene. Only what it does in a tick is part of a recording.

use std::sync::Arc;
use std::time::Duration;

use tickframe::prelude::*;

use crate::hand::Hand;
use crate::load::Load;
use crate::look_around::LookAround;
use crate::scenes::Lesson;
use crate::source::Source;

#[derive(Clone, Debug)]
pub struct Player {
    lesson: Lesson,
    /// What R goes back to. A run without input needs no copy.
    start: Option<Arc<(World, Lesson)>>,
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
            ..Self::without_input(source.lesson.clone())
        }
    }

    pub fn without_input(lesson: Lesson) -> Self {
        Self {
            lesson,
            start: None,
            load: None,
            hand: Hand::default(),
            look_around: LookAround::default(),
            elapsed: Duration::ZERO,
        }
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
