//! After warm-up, the engine's own code allocates nothing in a tick or a frame.
//!
//! rapier does allocate in each step. An allocation's backtrace says whose it is: it is rapier's
//! only if it happened under one of [`RAPIERS_OWN`], with none of our code in between.

use std::backtrace::Backtrace;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::hint::black_box;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use tickframe::prelude::*;
use tickframe::{
    Field, Fill, Fluid, Harness, Link, Loop, Renderer, Result, Sample, Stroke, Surface,
};

use crate::wait::wait_until;
use crate::{heap, pile};

const SIZE: (u32, u32) = (320, 240);
const TICK_HZ: u32 = 30;
const WARM_UP_TICKS: u32 = 600;
const STEADY_TICKS: u32 = 150;

/// Its step, and its list of changed bodies, which the step throws away. Anything else that rapier
/// allocates because we asked it to counts as ours.
const RAPIERS_OWN: [&str; 2] = [
    "rapier2d::pipeline::physics_pipeline",
    "rapier2d::dynamics::rigid_body_set",
];

/// A stirred pile, a character, animated sprites, a joint, a tide, a ray, a status and cues.
struct Busy {
    hero: BodyId,
    contacts: u64,
    jumps: u64,
    /// Traces the steady ticks of the thread that runs them, and sends what it found.
    tracer: Option<mpsc::Sender<Vec<Backtrace>>>,
}

impl Game for Busy {
    type Status = u64;
    type Cue = Vec2;

    fn tick(&mut self, tick: &mut Tick<Vec2>) -> Result<()> {
        if let Some(tracer) = &self.tracer {
            match (tick.number as u32).checked_sub(WARM_UP_TICKS) {
                Some(0) => heap::start_tracing(),
                Some(STEADY_TICKS) => drop(tracer.send(heap::stop_tracing())),
                _ => {}
            }
        }
        self.contacts += tick.contacts.len() as u64;
        if let Some(contact) = tick.contacts.first() {
            tick.emit(contact.point);
        }
        let jumps = tick.input.pressed(Key::Space);
        self.jumps += u64::from(jumps);
        let pace = if tick.number % 60 < 30 { 2.0 } else { -2.0 };
        let velocity = vec2(pace, if jumps { 6.0 } else { -3.0 });
        let mut hero = tick.world.body_mut(self.hero)?;
        hero.walk(Character::default(), velocity);
        black_box(hero.read().submerged_fraction());
        let (above, below) = (vec2(pace, 12.0), vec2(pace, 0.0));
        if let Some(hit) = tick.world.cast_ray(above, below, Filter::default())? {
            tick.world.body_mut(hit.body)?.apply_force(vec2(0.0, 5.0));
        }
        Ok(())
    }

    fn status(&self) -> u64 {
        self.contacts
    }
}

fn blinking_sprite() -> Result<Sprite> {
    let image = Image::from_fn(16, 8, |x, y| {
        Color::rgba(16 * x as u8, 0, 32 * y as u8, 200)
    })?;
    Sheet::new(&image, 8, 8)?.animation(0..2, Duration::from_millis(100))
}

fn busy_simulation(tracer: Option<mpsc::Sender<Vec<Backtrace>>>) -> Result<Simulation<Busy>> {
    let mut world = pile::world(60, 1)?;
    world.set_y_sort(true);
    let ring = Look::outline(Shape::rect(1.0, 1.0), &Stroke::new(0.1, Color::RED));
    let sign = Body::kinematic(Shape::circle(0.1)).layers(Layers::NONE, Layers::NONE);
    world.spawn(sign.look(ring).at(0.0, 5.0).spin(1.0))?;
    world.set_tick_hz(TICK_HZ.into())?;
    let look = Look::sprite(blinking_sprite()?);
    world.spawn(
        Body::kinematic(Shape::rect(4.0, 0.4))
            .at(0.0, 3.5)
            .spin(2.0),
    )?;
    let ledge = world.spawn(Body::fixed(Shape::rect(12.0, 0.4)).at(0.0, 14.0))?;
    let hero = Body::kinematic(Shape::capsule(0.5, 0.3)).at(0.0, 14.8);
    let hero = world.spawn(hero.look(look.clone()))?;
    let bob = world.spawn(Body::dynamic(Shape::circle(0.3)).at(1.5, 13.0).look(look))?;
    world.join(Joint::revolute(ledge, bob, vec2(0.0, 12.0)))?;
    let tide = Body::kinematic(Shape::rect(8.0, 8.0))
        .at(40.0, 0.0)
        .spin(0.1);
    world.spawn(tide.fluid(Fluid::new(2.0)))?;
    world.spawn(
        Body::fixed(Shape::circle(9.0))
            .at(40.0, 0.0)
            .field(Field::attractor(30.0)),
    )?;
    world.spawn(
        Body::dynamic(Shape::capsule(0.5, 0.3))
            .at(40.0, 4.0)
            .can_sleep(false),
    )?;
    let camera = Camera::new(Vec2::ZERO, 36.0).follow(hero);
    world.set_camera(camera.ease(Duration::from_millis(100)))?;
    let game = Busy {
        hero,
        contacts: 0,
        jumps: 0,
        tracer,
    };
    Ok(Simulation::new(world, game))
}

fn input(tick: u32) -> [InputEvent; 3] {
    let space = match tick % 10 {
        0 => InputEvent::KeyDown(Key::Space),
        _ => InputEvent::KeyUp(Key::Space),
    };
    let pointer = InputEvent::Pointer(vec2(tick as f32, 1.0));
    [space, pointer, InputEvent::Text('x')]
}

struct Screen {
    renderer: Renderer,
    pixels: Vec<u32>,
    sprite: Sprite,
    style: TextStyle,
    fill: Fill,
    score: String,
    cues: usize,
}

impl Screen {
    fn new() -> Result<Self> {
        Ok(Self {
            renderer: Renderer::new(),
            pixels: vec![0; (SIZE.0 * SIZE.1) as usize],
            sprite: blinking_sprite()?,
            style: TextStyle::new(16.0, Color::BLACK).wrap(100.0),
            fill: Fill::radial(Vec2::ZERO, 9.0, [(0.0, Color::RED), (1.0, Color::BLUE)]),
            score: String::with_capacity(64),
            cues: 0,
        })
    }

    fn draw(&mut self, sample: &Sample<'_, Busy>) -> Result<()> {
        self.cues += sample.cues().len();
        self.score.clear();
        write!(self.score, "Contacts {:08}", sample.status()).expect("a string has room");
        let surface = Surface::new(&mut self.pixels, SIZE.0, SIZE.1)?.age(1);
        self.renderer.draw(sample, surface, |frame| {
            frame
                .screen()
                .text(&self.score, vec2(4.0, 4.0), &self.style);
            frame.world().sprite(&self.sprite, vec2(-5.0, 10.0));
            frame.behind().line(Vec2::ZERO, Vec2::ONE, 0.1, Color::RED);
            let panel = Rect::new(Vec2::ZERO, vec2(90.0, 40.0));
            let (canvas, stroke) = (frame.screen().clip(panel), Stroke::new(2.0, Color::BLUE));
            canvas.rounded_rect(panel, 5.0, &self.fill);
            canvas.additive().text(&self.score, Vec2::ONE, &self.style);
            let needle = (sample.tick() % 50) as f32 / 10.0;
            canvas.arc(panel.center(), 30.0, 0.0..needle, &stroke);
            Ok(())
        })
    }
}

/// The frames of `trace` that are rapier's or ours, innermost first.
fn callers(trace: &Backtrace) -> Vec<String> {
    let text = trace.to_string();
    let known = |line: &&str| is_ours(line) || line.contains("rapier2d::");
    text.lines().filter(known).map(str::to_owned).collect()
}

fn is_ours(frame: &str) -> bool {
    frame.contains(": tickframe::") || frame.contains(": <tickframe::") || frame.contains(" ./src/")
}

fn is_rapiers(callers: &[String]) -> bool {
    let mut inner = callers.iter().take_while(|frame| !is_ours(frame));
    inner.any(|frame| RAPIERS_OWN.iter().any(|module| frame.contains(module)))
}

#[track_caller]
fn assert_none_is_ours(traces: &[Backtrace]) {
    let ours = traces.iter().map(callers).filter(|list| !is_rapiers(list));
    let mut places = BTreeMap::<_, usize>::new();
    for mut callers in ours {
        callers.truncate(5);
        *places.entry(callers).or_default() += 1;
    }
    assert!(places.is_empty(), "the engine allocated: {places:#?}");
    println!("rapier allocated {} times", traces.len());
}

#[test]
fn a_recorded_game_ticks_publishes_and_draws_without_allocating() -> Result<()> {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let cases = [
        (Loop::Threaded, Link::Channel),
        (Loop::Threaded, Link::Triple),
        (Loop::Fixed, Link::Channel),
    ];
    for (run_loop, link) in cases {
        let mut simulation = busy_simulation(None)?;
        simulation.record(Recorder::create(folder.path().join("run.tfr"))?)?;
        let options = RunOptions::new().link(link);
        let mut harness = Harness::new(simulation, options.control(Control::Loop(run_loop)))?;
        let mut screen = Screen::new()?;
        let mut play = |ticks: u32| -> Result<[u64; 3]> {
            for tick in 0..ticks {
                input(tick)
                    .into_iter()
                    .for_each(|event| harness.send(event));
                harness.run(Duration::from_secs(1) / TICK_HZ, |sample| {
                    screen.draw(sample).expect("the size is valid");
                })?;
            }
            let game = harness.simulation().game();
            Ok([game.contacts, game.jumps, screen.cues as u64])
        };
        let before = play(WARM_UP_TICKS)?;
        heap::start_tracing();
        let after = play(STEADY_TICKS);
        assert_none_is_ours(&heap::stop_tracing());
        let all_went_on = after?.iter().zip(before).all(|(now, then)| *now > then);
        assert!(all_went_on, "there were no contacts, no input or no cues");
    }
    Ok(())
}

#[test]
fn the_physics_thread_does_not_allocate_while_its_snapshots_are_dropped() -> Result<()> {
    let (tracer, traces) = mpsc::channel();
    let options = RunOptions::new().control(Control::TimeScale(10.0));
    let runner = Runner::start(busy_simulation(Some(tracer))?, options)?;
    let traces = traces.recv_timeout(Duration::from_secs(600));
    assert!(runner.stop()?.1.stats.snapshots_dropped > 0);
    assert_none_is_ours(&traces.expect("the steady ticks ran"));
    Ok(())
}

#[test]
fn sampling_a_real_thread_never_allocates() -> Result<()> {
    let options = RunOptions::new().control(Control::TimeScale(10.0));
    let mut runner = Runner::start(busy_simulation(None)?, options)?;
    let mut frame = 0;
    let mut play_until = |tick: u64| {
        wait_until(|| {
            frame += 1;
            input(frame)
                .into_iter()
                .for_each(|event| runner.send(event));
            assert!(runner.last_sample().bodies().count() > 60);
            std::thread::sleep(Duration::from_millis(1));
            runner.sample(Instant::now()).tick() >= tick || runner.is_finished()
        });
    };
    // Even a contended lock may allocate once, for the thread's place in the queue.
    play_until(30);
    let ((), usage) = heap::measure(|| play_until(STEADY_TICKS.into()));
    assert_eq!(usage.allocations, 0);
    runner.stop().map(drop)
}

#[test]
fn an_allocation_by_the_engine_is_not_taken_for_rapiers() -> Result<()> {
    let mut simulation = busy_simulation(None)?;
    heap::start_tracing();
    // The first tick with input makes room for it, and rapier's first step for everything.
    let outcome = simulation.step(&input(0));
    let traces = heap::stop_tracing();
    let blames = || traces.iter().map(|trace| is_rapiers(&callers(trace)));
    assert!(blames().any(|rapier| rapier) && blames().any(|rapier| !rapier));
    outcome
}
