//! Both ends in virtual time, joined by two queues that a test can stall.

use std::collections::VecDeque;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::message::Ending;
use super::page_end::{MOST_MESSAGES, PageEnd};
use super::worker_end::{MOST_UPDATES, WorkerEnd};
use crate::control::Request;
use crate::input::Save;
use crate::prelude::*;
use crate::runner::sampler::Sampler;
use crate::runner::ticker::{self, Next};
use crate::snapshot::Snapshot;
use crate::{Command, Error, Loop, Particles, Report, Result, Rewind, Store};

const FRAME: Duration = Duration::from_millis(16);

/// Spawns, removes and repaints bodies, and emits and saves the number of each tick.
#[derive(Clone)]
struct Juggler {
    picture: Image,
    balls: VecDeque<BodyId>,
    presses: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Held {
    newest: Option<BodyId>,
    presses: u32,
}

impl Game for Juggler {
    type Status = Held;
    type Cue = u64;

    fn tick(&mut self, tick: &mut Tick<'_, u64>) -> Result<()> {
        let x = tick.world.rng().range(-3.0..3.0);
        if tick.number.is_multiple_of(3) {
            let look = Look::sprite(Sprite::new(&self.picture));
            let ball = Body::dynamic(Shape::circle(0.3)).at(x, 1.0).look(look);
            self.balls.push_back(tick.world.spawn(ball)?);
            tick.world
                .burst(&Particles::new(Duration::from_secs(1)), vec2(x, 0.0), 3)?;
        }
        if tick.number.is_multiple_of(7)
            && let Some(oldest) = self.balls.pop_front()
        {
            tick.world.remove(oldest)?;
        }
        self.presses += u32::from(tick.input.pressed(Key::Space));
        if tick.input.pressed(Key::E) {
            return Err(Error::game("dropped a ball"));
        }
        tick.emit(tick.number);
        tick.save("tick", tick.number)
    }

    fn status(&self) -> Held {
        Held {
            newest: self.balls.back().copied(),
            presses: self.presses,
        }
    }
}

struct Rig {
    sampler: Sampler<Juggler>,
    page: PageEnd<Juggler>,
    worker: Option<WorkerEnd<Juggler>>,
    to_page: VecDeque<Vec<u8>>,
    to_worker: VecDeque<Vec<u8>>,
    now: Duration,
    cues: Vec<u64>,
    largest_update: usize,
}

impl Rig {
    fn new(store: Option<Store>) -> Self {
        let mut world = World::new();
        (world.spawn(Body::fixed(Shape::rect(20.0, 1.0)).at(0.0, -1.0))).unwrap();
        let game = Juggler {
            picture: Image::from_fn(100, 100, |x, y| Color::rgb(x as u8, y as u8, 9)).unwrap(),
            balls: VecDeque::new(),
            presses: 0,
        };
        let [mut on_page, in_worker] = [(); 2].map(|()| {
            let mut simulation = Simulation::new(world.clone(), game.clone());
            simulation.set_rewind(Rewind::new());
            simulation
        });
        if let Some(store) = store {
            on_page.set_store(store).unwrap();
        }
        let (ticker, sampler) = ticker::start(on_page, RunOptions::new()).unwrap();
        let (page, stored) = PageEnd::new(*ticker);
        Self {
            sampler,
            page,
            worker: Some(WorkerEnd::new(in_worker, RunOptions::new(), stored).unwrap()),
            to_page: VecDeque::new(),
            to_worker: VecDeque::new(),
            now: Duration::ZERO,
            cues: Vec::new(),
            largest_update: 0,
        }
    }

    fn request(&mut self, request: Request) {
        self.sampler.request(request).unwrap();
        self.to_worker.extend(self.page.message().unwrap());
    }

    fn press(&mut self, key: Key) {
        self.request(Request::Event(InputEvent::KeyDown(key)));
        self.request(Request::Event(InputEvent::KeyUp(key)));
    }

    /// Runs all that is due in the worker.
    fn run_worker(&mut self) {
        let Some(worker) = &mut self.worker else {
            return;
        };
        for message in self.to_worker.drain(..) {
            worker.receive(&message).unwrap();
        }
        loop {
            let next = worker.next(self.now);
            if let Next::Run(job) = next {
                worker.ticker.run(job);
                worker.ticker.complete(job, self.now, self.now);
            }
            self.to_page.extend(worker.update().unwrap());
            match next {
                Next::Run(_) => {}
                Next::Stop => break,
                _ => return,
            }
        }
        let (update, ending) = self.worker.take().unwrap().end(None);
        self.to_page.extend(update);
        self.deliver();
        self.page.end(ending);
    }

    fn deliver(&mut self) {
        for update in self.to_page.drain(..) {
            self.largest_update = self.largest_update.max(update.len());
            self.page.receive(&update).unwrap();
            self.to_worker.extend(self.page.message().unwrap());
        }
    }

    fn draw(&mut self) {
        self.deliver();
        self.sampler.advance(self.now);
        self.cues.extend(self.sampler.sample().cues());
        self.to_worker.extend(self.page.message().unwrap());
    }

    fn run(&mut self, frames: u32, sides: &[fn(&mut Self)]) {
        for _ in 0..frames {
            self.now += FRAME;
            sides.iter().for_each(|side| side(self));
        }
    }

    fn play(&mut self, frames: u32) {
        self.run(frames, &[Self::run_worker, Self::draw]);
    }

    /// Pauses, and checks that the page then shows the worker's very world.
    fn check_picture(&mut self) {
        self.request(Request::Control(Control::Paused(true)));
        self.play(100);
        let session = &self.worker.as_ref().unwrap().ticker.simulation.session;
        let sample = self.sampler.sample();
        assert_eq!(sample.tick(), session.state.tick);
        assert_eq!(sample.status(), &session.state.game.status());
        assert_eq!(
            describe(sample.interpolation.after),
            describe(session.picture())
        );
        self.request(Request::Control(Control::Paused(false)));
    }
}

/// All that is drawn from, without the revisions.
fn describe(it: &Snapshot) -> String {
    let awake = Vec::from_iter(it.awake().iter());
    let bodies = (it.motions(), it.infos(), awake);
    format!("{:#?}", (&it.globals, &it.emissions, bodies))
}

#[test]
fn the_page_shows_the_world_of_the_worker_as_it_changes_and_goes_back() {
    let mut rig = Rig::new(None);
    rig.play(200);
    rig.check_picture();
    let newest = rig.sampler.sample().status().newest.unwrap();
    let body = rig.sampler.sample().body(newest).unwrap().look.clone();
    let picture = body.sprites().next().unwrap().view(Duration::ZERO).image;
    assert_eq!(picture.pixel(70, 30), Some(Color::rgb(70, 30, 9)));

    rig.request(Request::Control(Control::Seek(40)));
    rig.play(5);
    rig.check_picture();
    assert!(rig.sampler.sample().tick() < 50);
    rig.request(Request::Control(Control::Rewinding(true)));
    rig.play(10);
    rig.request(Request::Control(Control::Rewinding(false)));
    rig.check_picture();
    assert!(rig.sampler.sample().tick() < 40);
}

#[test]
fn a_picture_crosses_once_however_many_bodies_and_histories_have_it() {
    let mut rig = Rig::new(None);
    rig.play(20);
    assert!(std::mem::take(&mut rig.largest_update) > 4 * 100 * 100);
    rig.play(60);
    rig.request(Request::Control(Control::Seek(30)));
    rig.play(20);
    assert!(rig.largest_update < 100 * 100, "{}", rig.largest_update);
}

#[test]
fn a_stalled_page_makes_no_queue_grow_and_then_misses_no_cue() {
    let mut rig = Rig::new(None);
    rig.play(10);
    rig.run(600, &[Rig::run_worker]);
    assert_eq!(rig.to_page.len(), MOST_UPDATES);
    rig.check_picture();
    let ticks = rig.sampler.sample().tick();
    assert!(ticks > 580, "{ticks}");
    assert_eq!(rig.cues, Vec::from_iter(1..=ticks));
    assert!(rig.sampler.current_stats().snapshots_dropped > 550);
}

#[test]
fn a_stalled_worker_makes_no_queue_grow_and_then_misses_no_press() {
    let mut rig = Rig::new(None);
    rig.play(10);
    for _ in 0..100 {
        rig.press(Key::Space);
        rig.run(1, &[Rig::draw]);
    }
    assert!(rig.to_worker.len() <= MOST_MESSAGES);
    rig.play(200);
    assert_eq!(rig.sampler.sample().status().presses, 100);
}

#[test]
fn a_control_and_a_save_hold_while_older_news_is_on_its_way() {
    let mut rig = Rig::new(None);
    rig.play(10);
    rig.run(3, &[Rig::run_worker]);
    rig.request(Request::Control(Control::TogglePause));
    let volume = Command::new("volume", 0.5).unwrap();
    rig.request(Request::Save(Save::plain(volume)));
    for side in [Rig::draw, Rig::run_worker, Rig::draw] {
        side(&mut rig);
        assert!(rig.sampler.settings().paused);
    }
    assert_eq!(rig.sampler.sample().saved("volume").number(), Some(0.5));
}

#[test]
fn a_run_at_rest_sends_nothing() {
    let mut rig = Rig::new(None);
    rig.play(30);
    rig.request(Request::Control(Control::Paused(true)));
    rig.play(30);
    rig.run(30, &[Rig::run_worker]);
    assert!(rig.to_page.is_empty());
    rig.run(30, &[Rig::draw]);
    assert!(rig.to_worker.is_empty());
}

#[test]
fn the_loop_stays_threaded_since_the_game_cannot_leave_the_worker() {
    let mut rig = Rig::new(None);
    rig.request(Request::Control(Control::Loop(Loop::Fixed)));
    rig.play(30);
    assert_eq!(rig.sampler.settings().run_loop, Loop::Threaded);
    assert!(rig.sampler.sample().tick() > 20);
}

#[test]
fn the_page_writes_the_store_up_to_a_failure_and_reports_that() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.json");
    std::fs::write(&path, r#"{"version": 1, "values": {"old": 7}}"#).unwrap();
    let mut rig = Rig::new(Some(Store::at(&path).unwrap()));
    rig.play(20);
    let session = &rig.worker.as_ref().unwrap().ticker.simulation.session;
    assert_eq!(session.state.saved.get("old").number(), Some(7.0));
    let ticks = session.state.tick;

    rig.press(Key::E);
    rig.run(3, &[Rig::run_worker]);
    assert!(rig.sampler.has_ended());
    rig.request(Request::Save(Save::plain(
        Command::new("last", true).unwrap(),
    )));
    let mut report = Report::default();
    let failure = rig.page.finish(&mut report).unwrap_err().to_string();
    assert_eq!(
        failure,
        format!("tick {} failed: dropped a ball", ticks + 1)
    );
    assert!(report.hash.is_some());
    let stored: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert_eq!(stored["values"]["tick"].as_f64(), Some(ticks as f64));
    assert_eq!(stored["values"]["last"], true);
}

#[test]
fn a_worker_that_never_ends_has_hung_and_the_saves_of_frames_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.json");
    let mut rig = Rig::new(Some(Store::at(&path).unwrap()));
    // More than can be on their way at once.
    for index in 0..2 * MOST_MESSAGES {
        let value = Command::new(&index.to_string(), true).unwrap();
        rig.request(Request::Save(Save::plain(value)));
    }
    let outcome = rig.page.finish(&mut Report::default());
    assert!(matches!(outcome, Err(Error::Hung { tick: 1 })));
    drop(rig);
    assert_eq!(Store::at(&path).unwrap().values().len(), 2 * MOST_MESSAGES);
}

#[test]
fn a_failure_on_the_page_stands_though_the_worker_still_sends_news() {
    let mut rig = Rig::new(None);
    rig.play(10);
    rig.run(3, &[Rig::run_worker]);
    rig.page.end(Ending {
        failure: Some("it cannot cross".to_owned()),
        ..Ending::default()
    });
    rig.worker.as_mut().unwrap().ticker.is_told_to_stop = true;
    rig.play(3);
    let failure = rig.page.finish(&mut Report::default()).unwrap_err();
    assert_eq!(failure.to_string(), "it cannot cross");
}

#[test]
fn a_replay_leaves_the_store_alone() {
    let folder = tempfile::tempdir().unwrap();
    let [recorded, stored] = ["run.tfr", "store.json"].map(|name| folder.path().join(name));
    let mut run = Simulation::new(World::new(), ());
    run.record(Recorder::create(&recorded).unwrap()).unwrap();
    run.step(&[]).unwrap();
    run.finish().unwrap();

    let mut replay = Simulation::new(World::new(), ());
    replay.set_store(Store::at(&stored).unwrap()).unwrap();
    replay.replay(Recording::open(recorded).unwrap()).unwrap();
    let (ticker, sampler) = ticker::start(replay, RunOptions::new()).unwrap();
    let (mut page, _) = PageEnd::new(*ticker);
    page.end(Ending::default());
    let best = Save::best("best", 9).unwrap();
    sampler.request(Request::Save(best)).unwrap();
    page.message().unwrap();
    page.finish(&mut Report::default()).unwrap();
    assert!(!stored.exists());
}
