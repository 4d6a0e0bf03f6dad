//! Fingers, touch controls, and menus on a touch screen.

use std::fs;

use tickframe::InputEvent::{FingerDown, FingerMoved, FingerUp};
use tickframe::prelude::*;
use tickframe::{Action, Bindings, Finger, FingerId, Harness, Player, Result, Rewind};
use tickframe::{TouchControl, TouchControlId, Ui, View};

use super::support::{ms, tap};

const FIRST: FingerId = FingerId::FIRST;
const SECOND: FingerId = FingerId::SECOND;

// Places on a screen of 400 by 800, on which a metre is 80 pixels.
const STICK: Vec2 = vec2(84.0, 706.0);
const JUMP: Vec2 = vec2(346.0, 736.0);
const PAUSE: Vec2 = vec2(366.0, 34.0);
const MIDDLE: Vec2 = vec2(200.0, 400.0);

/// Keeps what its ticks saw.
#[derive(Clone, Debug, Default, PartialEq)]
struct Witness {
    stick: Vec2,
    jump: Action,
    jumps: u32,
    landings: u32,
    clicks: u32,
    pointer: Vec2,
    fingers: Vec<Finger>,
    taps: Vec<Vec2>,
    zoom: f32,
    reads_fingers_online: bool,
}

impl Game for Witness {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        let input = tick.input;
        self.stick = vec2(input.action("x")?.value, input.action("y")?.value);
        self.jump = input.action("jump")?;
        self.jumps += u32::from(self.jump.pressed);
        self.landings += u32::from(self.jump.released);
        if input.action("pause")?.pressed {
            tick.control(Control::Paused(true))?;
        }
        if tick.is_online() && !self.reads_fingers_online {
            return Ok(());
        }
        self.fingers = input.fingers().collect();
        self.clicks += u32::from(input.button_pressed(Button::Left));
        self.pointer = input.pointer();
        let pressed = input.fingers().filter(|finger| finger.pressed);
        self.taps.extend(pressed.map(|finger| finger.position));
        self.zoom *= input.pinch();
        Ok(())
    }

    fn status(&self) {}

    fn bindings(&self) -> Bindings {
        Bindings::new()
            .bind("jump", Key::Space)
            .touch(TouchControl::stick("x", "y"))
            .touch(TouchControl::button("jump", "Hop"))
            .touch(TouchControl::pause("pause"))
    }
}

fn witness() -> Simulation<Witness> {
    let mut world = World::new();
    world.set_camera(Camera::new(Vec2::ZERO, 10.0)).unwrap();
    let witness = Witness {
        zoom: 1.0,
        ..Witness::default()
    };
    Simulation::new(world, witness)
}

/// A pause menu that is taller than the screen.
#[derive(Default)]
struct Screen {
    ui: Ui,
    pressed: Vec<String>,
    volume: f32,
    help: String,
    is_split: bool,
}

impl Screen {
    fn draw(&mut self, frame: &Frame<Witness>) -> Result<()> {
        if self.is_split {
            let half = |top: f32, center: f32| {
                let area = Rect::new(vec2(0.0, top), vec2(400.0, top + 400.0));
                View::through(Camera::new(vec2(center, 0.0), 10.0)).area(area)
            };
            frame.set_views([half(0.0, -100.0), half(400.0, 100.0)])?;
        }
        self.help = frame.help(Player::ONE, "{jump}, {-x}")?;
        if !frame.settings().paused {
            return Ok(());
        }
        self.ui.show(frame, "Paused", |menu| {
            if menu.button("Resume") {
                frame.control(Control::Paused(false))?;
            }
            menu.slider("Volume", &mut self.volume, 0.0..=1.0);
            for label in (1..=30).map(|number| format!("Level {number}")) {
                self.pressed.extend(menu.button(&label).then_some(label));
            }
            Ok(())
        })
    }
}

struct Phone {
    harness: Harness<Witness>,
    screen: Screen,
}

impl Phone {
    /// It has not been touched yet.
    fn new(simulation: Simulation<Witness>) -> Self {
        let mut harness = Harness::new(simulation, RunOptions::new()).unwrap();
        harness.set_screen_size(400, 800).unwrap();
        let screen = Screen::default();
        let mut phone = Self { harness, screen };
        phone.send(&[]);
        phone
    }

    /// It has been tapped once, in the middle.
    fn touched(simulation: Simulation<Witness>) -> Self {
        let mut phone = Self::new(simulation);
        phone.tap(MIDDLE);
        phone
    }

    fn paused() -> Self {
        let mut phone = Self::touched(witness());
        phone.tap(PAUSE);
        phone
    }

    fn send(&mut self, events: &[InputEvent]) {
        events.iter().for_each(|event| self.harness.send(*event));
        (self.harness.play(ms(200), |frame| self.screen.draw(frame))).unwrap();
    }

    fn tap(&mut self, point: Vec2) {
        self.send(&[FingerDown(FIRST, point), FingerUp(FIRST)]);
    }

    fn swipe(&mut self, from: Vec2, by: Vec2) {
        self.send(&[FingerDown(FIRST, from)]);
        for share in [0.01, 0.5, 1.0] {
            self.send(&[FingerMoved(FIRST, from + by * share)]);
        }
        self.send(&[FingerUp(FIRST)]);
    }

    fn game(&self) -> &Witness {
        self.harness.simulation().game()
    }

    fn area(&self, label: &str) -> Rect {
        self.screen.ui.find(label).unwrap()
    }

    fn shows_a_control_at(&self, point: Vec2) -> bool {
        let shot = self.harness.screenshot().unwrap();
        shot.pixels()[point.y as usize * 400 + point.x as usize] != shot.pixels()[0]
    }
}

#[test]
fn a_tick_sees_each_finger_and_the_first_is_the_pointer() {
    let mut phone = Phone::new(witness());
    phone.send(&[
        FingerDown(FIRST, MIDDLE),
        FingerDown(SECOND, vec2(280.0, 400.0)),
    ]);
    phone.send(&[FingerMoved(SECOND, vec2(200.0, 240.0))]);
    let game = phone.game();
    let places = Vec::from_iter(game.fingers.iter().map(|it| (it.id, it.position, it.held)));
    assert_eq!(
        places,
        [(FIRST, Vec2::ZERO, true), (SECOND, vec2(0.0, 2.0), true)]
    );
    assert_eq!((game.clicks, game.pointer, game.zoom), (1, Vec2::ZERO, 2.0));

    phone.send(&[FingerUp(FIRST), FingerMoved(SECOND, vec2(200.0, 160.0))]);
    let game = phone.game();
    assert_eq!(game.fingers.len(), 1);
    assert_eq!((game.pointer, game.zoom), (Vec2::ZERO, 2.0));
    phone.send(&[InputEvent::FocusLost]);
    assert_eq!(phone.game().fingers, []);
}

#[test]
fn taps_between_two_ticks_are_each_seen_at_their_own_place() {
    let mut phone = Phone::new(witness());
    let taps = [120.0, 200.0, 280.0].map(|x| {
        [
            FingerDown(FIRST, vec2(x, 400.0)),
            FingerMoved(FIRST, vec2(x, 0.0)),
            FingerUp(FIRST),
        ]
    });
    phone.send(taps.as_flattened());
    assert_eq!(phone.game().taps, [Vec2::NEG_X, Vec2::ZERO, Vec2::X]);
}

#[test]
fn each_finger_stays_in_the_view_in_which_it_came_down() {
    let mut phone = Phone::new(witness());
    phone.screen.is_split = true;
    phone.tap(MIDDLE);
    phone.send(&[
        FingerDown(FIRST, vec2(200.0, 200.0)),
        FingerDown(SECOND, vec2(200.0, 600.0)),
    ]);
    phone.send(&[FingerMoved(SECOND, vec2(200.0, 200.0))]);
    let places = Vec::from_iter(phone.game().fingers.iter().map(|it| it.position));
    assert_eq!(places, [vec2(-100.0, 0.0), vec2(100.0, 10.0)]);
}

#[test]
fn controls_appear_with_a_touch_and_go_with_a_key() {
    let mut phone = Phone::new(witness());
    assert!(!phone.shows_a_control_at(STICK));
    assert_eq!(phone.screen.help, "Space, Stick left");
    phone.tap(JUMP);
    assert!(phone.shows_a_control_at(STICK));
    assert_eq!(phone.game().jumps, 0, "nobody saw the button yet");
    assert_eq!(phone.screen.help, "Hop, Stick left");
    tap(&mut phone.harness, Key::Q);
    phone.send(&[]);
    assert!(!phone.shows_a_control_at(STICK));
}

#[test]
fn a_stick_and_a_button_work_at_once_and_leave_the_pointer_to_a_third_finger() {
    let mut phone = Phone::touched(witness());
    phone.send(&[FingerDown(FIRST, STICK + 2.0), FingerDown(SECOND, JUMP)]);
    assert_eq!(phone.game().stick, Vec2::ZERO, "it has a dead zone");
    phone.send(&[FingerMoved(FIRST, STICK + vec2(-60.0, -80.0))]);
    let game = phone.game();
    assert!(game.stick.distance(vec2(-0.6, 0.8)) < 0.02, "{game:?}");
    assert!(game.jump.held && game.fingers.is_empty());
    assert_eq!((game.jumps, game.clicks, game.pointer), (1, 1, Vec2::ZERO));

    let third = FingerId::from_index(2).unwrap();
    phone.send(&[FingerDown(third, vec2(280.0, 400.0))]);
    assert_eq!((phone.game().clicks, phone.game().pointer), (2, Vec2::X));
    phone.send(&[FingerUp(FIRST), FingerUp(SECOND)]);
    let game = phone.game();
    assert_eq!((game.stick, game.landings), (Vec2::ZERO, 1));
}

#[test]
fn a_menu_lets_go_of_the_controls_and_keeps_its_fingers_from_the_game() {
    let mut phone = Phone::touched(witness());
    phone.send(&[FingerDown(SECOND, JUMP)]);
    phone.tap(PAUSE);
    assert!(phone.harness.last_sample().settings().paused);
    let third = FingerId::from_index(2).unwrap();
    let resume = phone.area("Resume").center();
    phone.send(&[
        FingerDown(FIRST, resume),
        FingerDown(third, vec2(5.0, 300.0)),
    ]);
    phone.send(&[FingerUp(FIRST)]);
    phone.send(&[FingerMoved(third, MIDDLE), FingerMoved(SECOND, JUMP + 1.0)]);
    assert!(!phone.harness.last_sample().settings().paused);
    let game = phone.game();
    assert!(!game.jump.held && game.fingers.is_empty(), "{game:?}");
    assert_eq!((game.jumps, game.landings, game.taps.len()), (1, 1, 1));
}

#[test]
fn a_rebind_leaves_the_touch_control() {
    let mut phone = Phone::touched(witness());
    phone.harness.send(InputEvent::Text('j'));
    let rebind = |frame: &Frame<Witness>| frame.rebind(Player::ONE, "jump", Key::J.into());
    phone.harness.play(ms(100), rebind).unwrap();
    phone.tap(JUMP);
    assert_eq!(
        phone.harness.simulation().saved("bind.1.jump").text(),
        Some("J")
    );
    assert_eq!(phone.game().jumps, 1);
}

#[test]
fn widgets_are_large_enough_for_a_finger_only_on_a_touch_screen() {
    let mut phone = Phone::paused();
    assert!(phone.area("Resume").size().y >= 44.0);
    tap(&mut phone.harness, Key::Q);
    phone.send(&[]);
    assert_eq!(phone.area("Resume").size().y, 34.0);
}

#[test]
fn a_swipe_scrolls_a_menu_and_works_nothing_that_it_begins_or_ends_on() {
    let mut phone = Phone::paused();
    let before = phone.area("Level 9").center();
    phone.swipe(before, Vec2::NEG_Y * 60.0);
    assert_eq!(phone.area("Level 9").center(), before - Vec2::Y * 60.0);
    phone.swipe(phone.area("Volume").max - 20.0, Vec2::Y * 300.0);
    assert_eq!(
        phone.area("Level 9").center(),
        before,
        "it stops at the top"
    );
    assert_eq!((phone.screen.pressed.len(), phone.screen.volume), (0, 0.0));

    (0..2).for_each(|_| phone.swipe(vec2(200.0, 750.0), Vec2::NEG_Y * 700.0));
    phone.swipe(phone.area("Level 30").center(), Vec2::splat(4.0));
    assert_eq!(phone.screen.pressed, ["Level 30"], "a tap may tremble");
}

#[test]
fn a_slider_in_a_tall_menu_follows_a_tap_or_a_drag_to_the_side() {
    let mut phone = Phone::paused();
    let end = phone.area("Volume").max - vec2(15.0, 20.0);
    phone.tap(end);
    assert_eq!(phone.screen.volume, 1.0);
    phone.swipe(end, vec2(-300.0, -40.0));
    assert_eq!(phone.screen.volume, 0.0);
}

#[test]
fn touches_replay_and_a_run_without_any_records_none() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.tfr");
    let record = |events: &[InputEvent]| -> Result<Witness> {
        let mut simulation = witness();
        simulation.record(Recorder::create(&path)?)?;
        let mut phone = Phone::new(simulation);
        events.iter().for_each(|event| phone.send(&[*event]));
        Ok(phone.harness.stop()?.0.game().clone())
    };
    record(&[InputEvent::KeyDown(Key::Space)])?;
    let text = fs::read_to_string(&path).unwrap();
    assert!(
        !text.contains("finger") && !text.contains("touch"),
        "{text}"
    );

    let played = record(&[
        FingerDown(FIRST, vec2(33.3, 444.4)),
        FingerDown(SECOND, MIDDLE),
        FingerMoved(SECOND, vec2(301.7, 12.9)),
        FingerUp(FIRST),
        FingerDown(FIRST, STICK + vec2(20.0, 7.0)),
    ])?;
    assert!(played.stick.x > 0.0 && played.zoom > 1.0 && played.fingers.len() == 1);
    let mut replay = witness();
    replay.replay(Recording::open(&path)?)?;
    while !replay.is_finished() {
        replay.step(&[])?;
    }
    assert_eq!(*replay.game(), played);
    Ok(())
}

#[test]
fn what_is_touched_in_the_past_is_held_but_not_pressed_after_a_take_over() -> Result<()> {
    let mut simulation = witness();
    simulation.set_rewind(Rewind::new());
    let mut phone = Phone::touched(simulation);
    phone.send(&[FingerDown(FIRST, STICK + Vec2::X * 60.0)]);
    let tick = phone.harness.simulation().ticks();
    let then = phone.game().clone();
    phone.send(&[FingerUp(FIRST)]);
    (0..10).for_each(|_| phone.send(&[]));

    phone.harness.control(Control::Seek(tick))?;
    phone.harness.control(Control::Paused(true))?;
    phone.harness.run(ms(200), |_| {})?;
    assert_eq!(*phone.game(), then);
    phone.harness.send(FingerDown(FIRST, JUMP));
    phone.harness.send(FingerDown(SECOND, MIDDLE));
    phone.harness.run(ms(200), |_| {})?;
    phone.harness.control(Control::TakeOver)?;
    phone.harness.control(Control::Paused(false))?;
    phone.harness.run(ms(200), |_| {})?;
    let game = phone.game();
    assert!(game.jump.held && game.fingers[0].held, "{game:?}");
    assert_eq!(
        (game.stick, game.jumps, game.taps.len()),
        (Vec2::ZERO, 0, 1)
    );
    Ok(())
}

#[test]
fn a_flood_of_touches_leaves_nothing_held() {
    let mut phone = Phone::new(witness());
    let stick = TouchControlId::from_index(0).unwrap();
    for value in [Vec2::X, Vec2::NEG_X, Vec2::NAN].repeat(2000) {
        phone.harness.send(InputEvent::TouchControl(stick, value));
        phone.harness.send(FingerDown(FIRST, MIDDLE + value));
        phone.harness.send(FingerUp(FIRST));
    }
    phone
        .harness
        .send(InputEvent::TouchControl(stick, Vec2::ZERO));
    phone.harness.run(ms(30_000), |_| {}).unwrap();
    assert_eq!(
        (phone.game().stick, phone.game().fingers.len()),
        (Vec2::ZERO, 0)
    );
}

#[cfg(feature = "online")]
#[test]
fn in_a_room_a_touch_control_crosses_as_its_action_and_fingers_cannot_be_read() -> Result<()> {
    use tickframe::{Network, Online};

    let network = Network::new(1);
    let online = |code: &str| -> Result<Online> {
        let room = Online::new("witness", "1").room(format!("ws://relay/{code}").parse()?);
        Ok(room.over(&network.line(ms(20)..=ms(30), 0.0)))
    };
    let mut machines = Vec::new();
    for _ in 0..2 {
        let mut simulation = witness();
        simulation.set_online(online("one")?)?;
        machines.push(Phone::touched(simulation).harness);
        network.run(&mut machines, ms(800), |_, _| {})?;
    }
    machines[0].send(FingerDown(FIRST, STICK + Vec2::X * 60.0));
    machines[0].send(FingerDown(SECOND, JUMP));
    network.run(&mut machines, ms(800), |_, _| {})?;
    let other = machines[1].simulation().game();
    assert_eq!((other.stick, other.jumps), (Vec2::X, 1));

    let mut reader = witness();
    reader.game_mut().reads_fingers_online = true;
    reader.set_online(online("two")?)?;
    let mut machines = [Harness::new(reader, RunOptions::new())?];
    let error = network.run(&mut machines, ms(800), |_, _| {}).unwrap_err();
    assert!(
        error.to_string().contains("the fingers, read at"),
        "{error}"
    );
    Ok(())
}
