//! Rewinding under the real scheduler, in virtual time.

use std::time::{Duration, Instant};

use tickframe::prelude::*;
use tickframe::{Error, Harness, Loop, Particles, Result, Rewind, Rng, Smoothing};

use super::support::*;
use crate::wait::wait_until;

const LOOPS: [Loop; 4] = [Loop::Threaded, Loop::Fixed, Loop::Variable, Loop::Simple];
const MS: Duration = Duration::from_millis(1);

fn start<G: Game>(simulation: Simulation<G>, controls: &[Control]) -> Result<Harness<G>> {
    let options = (controls.iter()).fold(RunOptions::new(), |options, it| options.control(*it));
    let mut harness = Harness::new(simulation, options)?;
    // Otherwise the simple loop would run 10,000 ticks a second.
    harness.set_frame_cost(8 * MS..=8 * MS);
    Ok(harness)
}

fn wait<G: Game>(harness: &mut Harness<G>, time: Duration) -> Result<()> {
    harness.run(time, |_| {})
}

/// One body that moves at a metre a second, among `sleepers` that make keyframes rare.
fn glider(tick_hz: f64, sleepers: u32) -> Result<(Simulation<()>, BodyId)> {
    let mut world = World::new();
    world.set_tick_hz(tick_hz)?;
    let body = world.spawn(Body::kinematic(Shape::circle(0.5)).velocity(1.0, 0.0))?;
    for index in 0..sleepers {
        world.spawn(Body::fixed(Shape::circle(0.1)).at(index as f32, -5.0))?;
    }
    let mut simulation = Simulation::new(world, ());
    simulation.set_rewind(Rewind::new());
    Ok((simulation, body))
}

#[test]
fn in_every_loop_any_travel_leaves_a_recording_of_the_final_state() -> Result<()> {
    let (_folder, path) = scratch();
    for seed in 0..24 {
        let (mut simulation, mut rng) = (toy(), Rng::new(seed));
        simulation.record(Recorder::create(&path)?)?;
        let mut harness = start(simulation, &[Control::Loop(LOOPS[seed as usize % 4])])?;
        harness.set_tick_cost(MS / 10..=3 * MS);
        for _ in 0..80 {
            let last = harness.simulation().rewind_status().unwrap().last;
            let controls = [
                Control::Seek(rng.below(last as u32 + 9).into()),
                Control::StepBack,
                Control::Step,
                Control::Rewinding(rng.chance(0.3)),
                Control::TakeOver,
                Control::TakeOver,
                Control::Paused(rng.chance(0.2)),
                Control::Paused(false),
                Control::Loop(LOOPS[rng.below(4) as usize]),
                Control::Viewer(rng.chance(0.3)),
            ];
            harness.control(controls[rng.below(controls.len() as u32) as usize])?;
            for _ in 0..rng.below(12) {
                let events = random_events(&mut rng, harness.simulation().world());
                events.into_iter().for_each(|event| harness.send(event));
                wait(&mut harness, rng.below(30) * MS)?;
            }
        }
        harness.control(Control::TakeOver)?;
        let (simulation, report) = harness.stop()?;
        assert_eq!(state(&replay(&path)?), state(&simulation), "seed {seed}");
        assert_eq!(report.ticks, simulation.ticks());
    }
    Ok(())
}

#[test]
fn time_runs_backwards_evenly_however_far_apart_the_keyframes_are() -> Result<()> {
    let cases = [
        (Loop::Threaded, Smoothing::Interpolate),
        (Loop::Threaded, Smoothing::Extrapolate),
        (Loop::Fixed, Smoothing::Interpolate),
    ];
    for (run_loop, smoothing) in cases {
        let (simulation, body) = glider(50.0, 600)?;
        let controls = [Control::Loop(run_loop), Control::Smoothing(smoothing)];
        let mut harness = start(simulation, &controls)?;
        harness.set_tick_cost(MS..=3 * MS / 2);
        wait(&mut harness, 30 * SECOND)?;
        harness.control(Control::Rewinding(true))?;
        wait(&mut harness, 2 * SECOND)?;
        let mut shown = Vec::new();
        harness.run(20 * SECOND, |frame| {
            let x = frame.body(body).unwrap().pose.position.x;
            assert!((x - frame.time().as_secs_f32()).abs() < 0.002);
            shown.push(x);
        })?;
        let steps = shown.windows(2).map(|pair| (pair[0] - pair[1]) * 60.0);
        let uneven = steps.filter(|step| (step - 1.0).abs() > 0.1).count();
        assert_eq!((shown.len(), uneven), (1200, 0), "{controls:?}");
    }
    Ok(())
}

#[test]
fn in_every_loop_a_rewind_stops_at_the_start_and_then_costs_nothing() -> Result<()> {
    for run_loop in LOOPS {
        let mut harness = start(glider(60.0, 0)?.0, &[Control::Loop(run_loop)])?;
        wait(&mut harness, SECOND)?;
        harness.control(Control::Rewinding(true))?;
        wait(&mut harness, 2 * SECOND)?;
        let sample = harness.last_sample();
        assert!(sample.is_still() && sample.tick() == 0, "{run_loop:?}");
        harness.control(Control::TakeOver)?;
        wait(&mut harness, SECOND / 4)?;
        let last = harness.simulation().rewind_status().unwrap().last;
        assert!(last > 10 && last == harness.simulation().ticks());
    }
    Ok(())
}

#[test]
fn the_drawn_picture_moves_between_two_steps_back() -> Result<()> {
    let mut world = World::new();
    world.set_tick_hz(2.0)?;
    world.set_camera(Camera::new(Vec2::ZERO, 10.0))?;
    let square = Body::kinematic(Shape::rect(1.0, 1.0)).color(Color::BLACK);
    world.spawn(square.velocity(1.0, 0.0))?;
    let mut simulation = Simulation::new(world, ());
    simulation.set_rewind(Rewind::new());
    let mut harness = start(simulation, &[])?;
    harness.set_screen_size(100, 100)?;
    harness.play(4 * SECOND, |_| Ok(()))?;
    harness.control(Control::Rewinding(true))?;
    harness.play(SECOND, |_| Ok(()))?;
    let mut edges = Vec::new();
    for _ in 0..10 {
        harness.play(SECOND / 5, |_| Ok(()))?;
        let picture = harness.screenshot().unwrap();
        edges.extend(
            picture.pixels()[5000..]
                .iter()
                .position(|it| *it == 0xff00_0000),
        );
    }
    assert!(
        edges
            .windows(2)
            .all(|pair| (1..=3).contains(&(pair[0] - pair[1]))),
        "{edges:?}"
    );
    Ok(())
}

#[test]
fn a_long_seek_shows_its_progress_in_frames_that_go_on_and_gives_way() -> Result<()> {
    let (_folder, path) = scratch();
    let states = record(&path, Toy::default(), 2000)?;
    for run_loop in LOOPS {
        let mut simulation = toy();
        simulation.replay(Recording::open(&path)?)?;
        let controls = [
            Control::Loop(run_loop),
            Control::Paused(true),
            Control::Seek(1900),
        ];
        let mut harness = start(simulation, &controls)?;
        harness.set_tick_cost(2 * MS..=2 * MS);
        let mut progress = Vec::new();
        harness.run(SECOND, |frame| {
            assert!(frame.tick() == 0 && frame.cues().is_empty());
            progress.push(frame.rewind_status().unwrap().seeking.unwrap());
        })?;
        assert!(progress.len() >= 59 && progress.is_sorted(), "{run_loop:?}");
        assert!((0.1..0.3).contains(&progress[58]), "{progress:?}");

        harness.control(Control::Seek(100))?;
        let mut rewinds = 0;
        harness.run(SECOND / 5, |frame| rewinds += u32::from(frame.rewound()))?;
        assert_eq!((state(harness.simulation()), rewinds), (states[100], 1));
        assert_eq!(harness.last_sample().tick(), 100);
    }
    Ok(())
}

#[test]
fn steps_back_and_forward_are_counted_one_by_one() -> Result<()> {
    for run_loop in LOOPS {
        let mut harness = start(toy(), &[Control::Loop(run_loop)])?;
        wait(&mut harness, SECOND)?;
        let before = harness.simulation().ticks();
        for control in [Control::StepBack; 5].into_iter().chain([Control::Step; 2]) {
            harness.control(control)?;
        }
        harness.send(InputEvent::Pointer(Vec2::ONE));
        wait(&mut harness, SECOND)?;
        assert_eq!(harness.last_sample().tick(), before - 3, "{run_loop:?}");
        assert!(harness.last_sample().settings().paused);
    }
    Ok(())
}

#[test]
fn no_cue_is_lost_or_repeated_and_none_comes_after_word_of_the_rewind() -> Result<()> {
    let mut harness = start(toy(), &[])?;
    harness.set_tick_cost(MS..=9 * MS);
    let mut cues = Vec::new();
    harness.run(SECOND, |frame| cues.extend_from_slice(frame.cues()))?;
    let (last, mut at_rewind) = (harness.simulation().ticks(), None);
    harness.control(Control::Seek(10))?;
    harness.run(3 * SECOND, |frame| {
        cues.extend_from_slice(frame.cues());
        at_rewind = at_rewind.or(frame.rewound().then_some(cues.len() as u64));
    })?;
    assert!(cues.len() > 150 && cues.iter().copied().eq(1..=cues.len() as u64));
    assert_eq!(at_rewind, Some(last));
    Ok(())
}

#[test]
fn a_key_released_during_a_rewind_is_up_and_one_pressed_is_down() -> Result<()> {
    for run_loop in LOOPS {
        let mut harness = start(toy(), &[Control::Loop(run_loop)])?;
        harness.send(InputEvent::KeyDown(Key::Left));
        wait(&mut harness, SECOND)?;
        harness.control(Control::Rewinding(true))?;
        wait(&mut harness, SECOND / 4)?;
        harness.send(InputEvent::KeyUp(Key::Left));
        harness.send(InputEvent::KeyDown(Key::Right));
        wait(&mut harness, SECOND / 4)?;
        harness.control(Control::TakeOver)?;
        wait(&mut harness, 4 * SECOND)?;
        let world = harness.simulation().world();
        assert!(world.body(world.find("ball").unwrap())?.velocity().x > 3.0);
    }
    Ok(())
}

/// At tick 30 it throws sparks and slows time, and at tick 35 it turns back to tick 20.
#[derive(Clone)]
struct Director;

impl Game for Director {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        match tick.number {
            30 => {
                (tick.world).burst(&Particles::new(SECOND), Vec2::ZERO, 50)?;
                tick.control(Control::TimeScale(0.5))
            }
            35 => tick.control(Control::Seek(20)),
            _ => Ok(()),
        }
    }

    fn status(&self) {}
}

#[test]
fn a_game_can_seek_by_itself_and_its_particles_and_time_scale_follow() -> Result<()> {
    let mut simulation = Simulation::new(World::new(), Director);
    simulation.set_rewind(Rewind::new());
    let (mut harness, mut phases) = (start(simulation, &[])?, Vec::new());
    harness.run(3 * SECOND, |frame| {
        if frame.rewound() || frame.tick() == 33 {
            let has_sparks = frame.particles().count() > 0;
            phases.push((has_sparks, frame.settings().time_scale));
        }
    })?;
    phases.dedup();
    assert_eq!(phases, [(true, 0.5), (false, 1.0), (true, 0.5)]);
    assert!(harness.simulation().ticks() > 60);
    Ok(())
}

#[test]
fn a_replay_that_waits_pauses_at_a_divergence_and_at_its_end() -> Result<()> {
    let (_folder, path) = scratch();
    record(&path, Toy::default(), 100)?;
    let changed = Toy {
        changed_from: Some(40),
        ..Toy::default()
    };
    let mut simulation = plain(changed);
    simulation.replay(Recording::open(&path)?)?;
    let mut harness = start(simulation, &[Control::WaitAtEnd(true)])?;
    for tick in [60, 100, 100] {
        wait(&mut harness, 2 * SECOND)?;
        let sample = harness.last_sample();
        assert!(sample.tick() == tick && sample.settings().paused);
        harness.control(Control::Paused(false))?;
    }
    assert!(!harness.simulation().is_finished());
    assert_eq!(harness.report().diverged_at, Some(60));
    Ok(())
}

#[test]
fn a_replay_that_waits_stops_before_its_failure_however_it_gets_there() -> Result<()> {
    let (_folder, path) = scratch();
    let broken = Toy {
        fails_at: Some(75),
        ..Toy::default()
    };
    assert!(matches!(
        record(&path, broken.clone(), 100),
        Err(Error::Tick { .. })
    ));
    let recording = Recording::open(&path)?;
    assert!(recording.ends_in_failure());
    let expected = replay_to(&recording, 74)?;
    let mut simulation = rewinding(broken, Rewind::new());
    simulation.replay(recording)?;
    let mut harness = start(simulation, &[Control::WaitAtEnd(true)])?;
    for control in [Control::Seek(75), Control::Step, Control::Paused(false)] {
        harness.control(control)?;
        wait(&mut harness, SECOND)?;
        assert_eq!(state(harness.simulation()), expected);
    }
    Ok(())
}

fn replay_to(recording: &Recording, tick: u64) -> Result<(u64, u64, u32)> {
    let mut simulation = plain(Toy::default());
    simulation.replay(recording.clone().up_to(tick)?)?;
    run(&mut simulation, 1000)?;
    Ok(state(&simulation))
}

#[test]
fn a_run_with_no_history_refuses_to_go_back() -> Result<()> {
    let mut harness = start(plain(Toy::default()), &[])?;
    let refusal = harness.control(Control::StepBack).unwrap_err();
    assert!(refusal.to_string().contains("keeps no history"));
    assert!(start(plain(Toy::default()), &[Control::Seek(0)]).is_err());
    Ok(())
}

#[test]
fn a_real_thread_seeks_and_hands_back_the_tick_that_it_reached() -> Result<()> {
    let mut simulation = toy();
    run(&mut simulation, 123)?;
    let expected = state(&simulation);
    run(&mut simulation, 300)?;
    let mut runner = Runner::start(simulation, RunOptions::new().control(Control::Paused(true)))?;
    runner.control(Control::Seek(123))?;
    wait_until(|| runner.sample(Instant::now()).tick() == 123);
    assert_eq!(state(&runner.stop()?.0), expected);
    Ok(())
}
