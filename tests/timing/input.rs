//! Each press and release is seen once, however ticks and frames interleave.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tickframe::prelude::*;
use tickframe::{Harness, Input, Loop, Result};

use crate::support::*;

/// Keeps the input of each tick.
#[derive(Default)]
struct Witness {
    inputs: Vec<Input>,
    paused_ticks: usize,
}

impl Game for Witness {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        self.inputs.push(tick.input.clone());
        self.paused_ticks += usize::from(tick.is_paused());
        if tick.input.pressed(Key::Enter) {
            tick.control(Control::TogglePause)?;
        }
        Ok(())
    }

    fn status(&self) {}
}

fn witness(world: World, options: RunOptions) -> Harness<Witness> {
    Harness::new(Simulation::new(world, Witness::default()), options).unwrap()
}

fn after(events: &[InputEvent], options: RunOptions) -> Result<Harness<Witness>> {
    let mut harness = witness(World::new(), options);
    events.iter().for_each(|event| harness.send(*event));
    harness.run(ms(200), |_| {})?;
    Ok(harness)
}

fn count(harness: &Harness<Witness>, seen: impl Fn(&Input) -> bool) -> usize {
    let inputs = &harness.simulation().game().inputs;
    inputs.iter().filter(|input| seen(input)).count()
}

const DOWN: InputEvent = InputEvent::KeyDown(Key::A);
const UP: InputEvent = InputEvent::KeyUp(Key::A);

#[test]
fn one_tick_sees_both_edges_of_a_tap_between_ticks() -> Result<()> {
    let harness = after(&[DOWN, UP], RunOptions::new())?;
    let first = &harness.simulation().game().inputs[0];
    assert!(first.pressed(Key::A) && first.released(Key::A) && !first.held(Key::A));
    assert_eq!(count(&harness, |input| input.pressed(Key::A)), 1);
    Ok(())
}

#[test]
fn a_press_is_seen_once_when_three_ticks_run_for_one_frame() -> Result<()> {
    let harness = after(&[DOWN], at_fps(20.0).control(Control::Loop(Loop::Fixed)))?;
    assert_eq!(count(&harness, |input| input.pressed(Key::A)), 1);
    assert_eq!(count(&harness, |input| input.held(Key::A)), 12);
    Ok(())
}

#[test]
fn losing_the_focus_releases_keys_and_buttons() -> Result<()> {
    let click = InputEvent::ButtonDown(Button::Left);
    let mut harness = after(&[DOWN, click], RunOptions::new())?;
    harness.send(InputEvent::FocusLost);
    harness.run(ms(20), |_| {})?;
    let last = harness.simulation().game().inputs.last().unwrap();
    assert!(last.released(Key::A) && !last.held(Key::A));
    assert!(last.button_released(Button::Left) && !last.released(Key::B));
    Ok(())
}

#[test]
fn a_repeating_key_is_one_press() -> Result<()> {
    let mut harness = after(&[DOWN, DOWN], RunOptions::new())?;
    harness.send(DOWN);
    harness.run(ms(100), |_| {})?;
    assert_eq!(count(&harness, |input| input.pressed(Key::A)), 1);
    Ok(())
}

#[test]
fn a_click_keeps_its_place_while_moves_and_wheel_turns_merge() -> Result<()> {
    let to = |x: f32| InputEvent::Pointer(vec2(x, 0.0));
    let (turn, click) = (
        InputEvent::Wheel(Vec2::Y),
        InputEvent::ButtonDown(Button::Left),
    );
    let events = [
        to(1.0),
        turn,
        to(2.0),
        turn,
        click,
        to(3.0),
        InputEvent::Text('é'),
    ];
    let harness = after(&events, RunOptions::new())?;
    let inputs = &harness.simulation().game().inputs;
    assert!(inputs[0].button_pressed(Button::Left));
    assert_eq!((inputs[0].pointer().x, inputs[0].wheel().y), (2.0, 2.0));
    assert_eq!((inputs[1].pointer().x, inputs[1].text()), (3.0, "é"));
    assert_eq!((inputs[2].wheel(), inputs[2].text()), (Vec2::ZERO, ""));
    Ok(())
}

#[test]
fn input_during_a_pause_runs_a_tick_in_which_nothing_moves() -> Result<()> {
    for run_loop in LOOPS {
        let mut world = World::new();
        let ball = world.spawn(Body::dynamic(Shape::circle(0.5)))?;
        let options = RunOptions::new().control(Control::Loop(run_loop));
        let mut harness = witness(world, options.control(Control::Paused(true)));
        harness.send(DOWN);
        harness.run(ms(200), |_| {})?;
        assert_eq!(harness.simulation().game().paused_ticks, 1);
        assert_eq!(
            harness.last_sample().body(ball).unwrap().pose.position,
            Vec2::ZERO
        );

        harness.send(InputEvent::KeyDown(Key::Enter));
        harness.run(ms(200), |_| {})?;
        assert!(
            harness.simulation().world().body(ball)?.position().y < 0.0,
            "it resumed"
        );
    }
    Ok(())
}

#[test]
fn a_click_picks_the_body_drawn_under_it_wherever_that_has_gone() -> Result<()> {
    let mut world = weightless(30.0)?;
    world.spawn(Body::decor(Look::shape(
        Shape::rect(500.0, 9.0),
        Color::GRAY,
    )))?;
    let bullet = world.spawn(Body::dynamic(Shape::circle(0.2)).velocity(90.0, 0.0))?;
    let mut harness = witness(world, at_fps(144.0));
    harness.run(ms(520), |_| {})?;
    let drawn_at = harness.last_sample().body(bullet).unwrap().pose.position;
    assert!(
        harness
            .simulation()
            .world()
            .body(bullet)?
            .position()
            .distance(drawn_at)
            > 1.0
    );

    let picked = harness.last_sample().pick(drawn_at);
    harness.send(InputEvent::Picked(picked));
    harness.send(InputEvent::ButtonDown(Button::Left));
    harness.run(ms(100), |_| {})?;
    let hit = |input: &Input| input.button_pressed(Button::Left) && input.picked() == Some(bullet);
    assert_eq!(count(&harness, hit), 1);
    assert_eq!(harness.last_sample().pick(vec2(0.0, 50.0)), None);
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_edge_is_lost_or_doubled(
        flips in prop::collection::vec((0..3_usize, 0..12_u64), 0..60),
        run_loop in prop::sample::select(&LOOPS[..3]),
        fps in 10.0..200.0,
    ) {
        const KEYS: [Key; 3] = [Key::A, Key::B, Key::Space];
        let mut harness = witness(World::new(), at_fps(fps).control(Control::Loop(run_loop)));
        harness.set_tick_cost(ms(0)..=ms(20));
        let mut edges = [0; 3];
        for (index, wait) in flips {
            harness.send(match edges[index] % 2 {
                0 => InputEvent::KeyDown(KEYS[index]),
                _ => InputEvent::KeyUp(KEYS[index]),
            });
            edges[index] += 1_usize;
            harness.run(ms(wait), |_| {}).unwrap();
        }
        harness.run(secs(4), |_| {}).unwrap();
        for (key, edges) in KEYS.into_iter().zip(edges) {
            prop_assert_eq!(count(&harness, |input| input.pressed(key)), edges.div_ceil(2));
            prop_assert_eq!(count(&harness, |input| input.released(key)), edges / 2);
        }
    }
}
