//! The viewer, by its keys, its clicks and its pixels.

use tickframe::prelude::*;
use tickframe::{FingerId, Harness, PadButton, Player, Result, Rewind, Ui};

use super::support::*;

const SELECTED: u32 = 0xffff_2fa0;
const TRAIL: u32 = 0xff1f_9fff;
const PRESS: u32 = 0xff5e_c8ff;
const DIVERGENCE: u32 = 0xffff_4a4a;
const WIDGET: u32 = 0xff32_374f;
/// The timeline's bar on a screen of 800 by 600.
const BAR: (f32, f32, f32) = (30.0, 770.0, 531.0);

struct User {
    harness: Harness<Toy>,
    ui: Ui,
    /// How often the game's own drawing code ran, saw a press, and showed its pause menu.
    seen: [u32; 3],
    /// The screen, as that code last saw it.
    size: Vec2,
}

impl User {
    fn new(mut simulation: Simulation<Toy>) -> Result<Self> {
        if simulation.ticks() == 0 && simulation.rewind_status().is_some_and(|it| it.last == 0) {
            (simulation.world_mut()).set_camera(Camera::new(Vec2::ZERO, 12.0))?;
        }
        let mut harness = Harness::new(simulation, RunOptions::new())?;
        harness.set_screen_size(800, 600)?;
        let (ui, seen) = (Ui::new(), [0; 3]);
        Ok(Self {
            harness,
            ui,
            seen,
            size: Vec2::ZERO,
        })
    }

    fn wait(&mut self, seconds: f32) -> Result<u64> {
        self.harness.play(SECOND.mul_f32(seconds), |frame| {
            self.seen[0] += 1;
            self.size = frame.size();
            self.seen[1] += u32::from(frame.input().any_pressed().is_some());
            if !frame.settings().paused {
                return Ok(());
            }
            self.ui.show(frame, "Paused", |_| {
                self.seen[2] += 1;
                Ok(())
            })
        })?;
        Ok(self.harness.last_sample().tick())
    }

    fn hold(&mut self, key: Key, seconds: f32) -> Result<u64> {
        self.harness.send(InputEvent::KeyDown(key));
        self.wait(seconds)?;
        self.harness.send(InputEvent::KeyUp(key));
        self.wait(0.1)
    }

    fn tap(&mut self, key: Key) -> Result<u64> {
        self.hold(key, 0.05)
    }

    fn drag(&mut self, from: Vec2, to: Vec2) -> Result<u64> {
        for event in [
            InputEvent::ScreenPointer(from),
            InputEvent::ButtonDown(Button::Left),
            InputEvent::ScreenPointer(to),
            InputEvent::ButtonUp(Button::Left),
        ] {
            self.harness.send(event);
            self.wait(0.05)?;
        }
        self.wait(0.1)
    }

    /// Where the pixels of `color` are.
    fn find(&self, color: u32) -> Vec<Vec2> {
        let picture = self.harness.screenshot().unwrap();
        let found = picture
            .pixels()
            .iter()
            .zip(0..)
            .filter(|(it, _)| **it == color);
        let width = picture.width();
        Vec::from_iter(found.map(|(_, index)| vec2((index % width) as f32, (index / width) as f32)))
    }
}

fn on_bar(share: f32) -> Vec2 {
    vec2(BAR.0 + (BAR.1 - BAR.0) * share, BAR.2)
}

#[test]
fn its_keys_step_run_and_take_over_and_the_game_sees_none_of_them() -> Result<()> {
    let mut user = User::new(toy())?;
    user.wait(3.0)?;
    let last = user.tap(Key::F9)?;
    user.seen = [0; 3];
    assert_eq!(user.tap(Key::Left)?, last - 1);
    assert_eq!(user.tap(Key::Right)?, last);
    assert!(user.hold(Key::Left, 1.25)?.abs_diff(last - 61) <= 3);
    assert_eq!(user.tap(Key::Home)?, 0);
    assert!(user.hold(Key::Right, 1.25)?.abs_diff(61) <= 3);
    assert_eq!(user.tap(Key::End)?, last);
    assert_eq!(user.seen[1..], [0, 0]);
    assert_eq!(user.harness.simulation().game().pushes, 0);

    let frames = user.seen[0];
    user.wait(1.0)?;
    assert!(user.seen[0] <= frames + 1, "an open viewer costs no frames");

    user.tap(Key::Home)?;
    user.tap(Key::Enter)?;
    user.hold(Key::Right, 0.5)?;
    let game = user.harness.simulation();
    assert!(game.game().pushes > 20 && game.rewind_status().unwrap().last < last);
    Ok(())
}

#[test]
fn the_timeline_is_dragged_and_marks_presses_and_a_divergence() -> Result<()> {
    let (_folder, path) = scratch();
    let mut recorded = plain(Toy::default());
    recorded.record(Recorder::create(&path)?)?;
    run(&mut recorded, 249)?;
    recorded.step(&[InputEvent::KeyDown(Key::Q)])?;
    run(&mut recorded, 750)?;
    recorded.finish()?;
    let changed = Toy {
        changed_from: Some(590),
        ..Toy::default()
    };
    let mut replay = rewinding(changed, Rewind::new());
    replay.replay(Recording::open(&path)?)?;
    let mut user = User::new(replay)?;
    user.tap(Key::F9)?;
    let is_at = |pixels: Vec<Vec2>, share: f32| {
        !pixels.is_empty() && pixels.iter().all(|it| (it.x - on_bar(share).x).abs() < 3.0)
    };
    assert!(is_at(user.find(PRESS), 0.25) && user.find(DIVERGENCE).is_empty());
    assert_eq!(user.drag(on_bar(0.1), on_bar(0.8))?, 800);
    assert!(is_at(user.find(DIVERGENCE), 0.6));
    assert_eq!(user.drag(on_bar(0.5), vec2(-50.0, 0.0))?, 0);
    Ok(())
}

#[test]
fn a_clicked_body_shows_its_past_and_stays_selected_through_a_seek() -> Result<()> {
    let mut user = User::new(toy())?;
    user.wait(2.0)?;
    let last = user.tap(Key::F9)?;
    // The camera's 12 m fill the screen above the timeline.
    let middle = user.size / 2.0;
    let [resting, falling, start] =
        [1.0, 2.4, 3.0].map(|up| middle - Vec2::Y * up * user.size.y / 12.0);
    let is_around = |pixels: Vec<Vec2>, middle: Vec2| {
        pixels.len() > 20 && pixels.iter().all(|it| it.distance(middle) < 28.0)
    };
    assert_eq!(user.drag(resting, resting)?, last);
    assert!(is_around(user.find(SELECTED), resting));
    let picture = user.harness.screenshot().unwrap();
    let fall = picture.pixels()[falling.y as usize * 800 + 400];
    assert!(
        fall != 0xffff_ffff && fall & 0xff == TRAIL & 0xff,
        "{fall:x}"
    );
    user.tap(Key::Home)?;
    assert!(is_around(user.find(SELECTED), start));
    user.drag(vec2(100.0, 100.0), vec2(60.0, 130.0))?;
    assert!(is_around(user.find(SELECTED), start + vec2(-40.0, 30.0)));
    user.harness
        .send(InputEvent::Wheel(vec2(0.0, -0.5_f32.log(0.8))));
    user.wait(0.1)?;
    let halfway = (start + vec2(-40.0, 30.0)).midpoint(vec2(60.0, 130.0));
    assert!(is_around(user.find(SELECTED), halfway));
    user.drag(vec2(100.0, 100.0), vec2(100.0, 100.0))?;
    assert!(user.find(SELECTED).is_empty());
    Ok(())
}

#[test]
fn a_pinch_around_a_still_finger_keeps_the_selection() -> Result<()> {
    let mut user = User::new(toy())?;
    user.wait(2.0)?;
    user.tap(Key::F9)?;
    let resting = user.size / 2.0 - Vec2::Y * user.size.y / 12.0;
    user.drag(resting, resting)?;
    let (thumb, finger) = (FingerId::FIRST, FingerId::SECOND);
    let width = |user: &User| {
        let across = user.find(SELECTED).into_iter().map(|it| it.x);
        across.clone().fold(0.0, f32::max) - across.fold(f32::MAX, f32::min)
    };
    let before = width(&user);
    let beside = resting + vec2(80.0, -40.0);
    for event in [
        InputEvent::FingerDown(thumb, beside),
        InputEvent::FingerDown(finger, beside + vec2(100.0, 0.0)),
        InputEvent::FingerMoved(finger, beside + vec2(200.0, 0.0)),
        InputEvent::FingerUp(finger),
        InputEvent::FingerUp(thumb),
    ] {
        user.harness.send(event);
        user.wait(0.05)?;
    }
    let ratio = width(&user) / before;
    assert!((1.5..2.5).contains(&ratio), "{ratio}");
    Ok(())
}

#[test]
fn without_a_key_or_a_history_it_stays_shut() -> Result<()> {
    let keyless = rewinding(Toy::default(), Rewind::new().viewer_key(None));
    for simulation in [keyless, plain(Toy::default())] {
        let mut user = User::new(simulation)?;
        user.tap(Key::F9)?;
        let settings = *user.harness.last_sample().settings();
        assert!(!settings.viewer && !settings.paused);
    }
    Ok(())
}

#[test]
fn a_key_that_is_held_at_a_take_over_acts_without_being_pressed_again() -> Result<()> {
    let mut user = User::new(toy())?;
    user.wait(1.0)?;
    user.tap(Key::F9)?;
    user.tap(Key::Home)?;
    (user.harness).send(InputEvent::PadDown(Player::ONE, PadButton::South));
    user.wait(0.1)?;
    user.tap(Key::Enter)?;
    user.wait(0.5)?;
    assert!(user.harness.simulation().game().pushes > 25);
    Ok(())
}

#[test]
fn it_fits_a_telephone_and_a_low_window_and_covers_nothing_with_its_timeline() -> Result<()> {
    for (width, height) in [(390, 844), (960, 540), (320, 480)] {
        let mut simulation = toy();
        let world = simulation.world_mut();
        let low = Body::fixed(Shape::circle(0.3)).at(0.0, -5.5).sensor(true);
        world.spawn(low.color(Color::hex(0x123456)))?;
        let mut user = User::new(simulation)?;
        user.harness.set_screen_size(width, height)?;
        user.wait(0.5)?;
        let whole = user.find(0xff12_3456).len() as f32;
        user.tap(Key::F9)?;
        let shrunk = (user.size.y / height as f32).powi(2);
        let shown = user.find(0xff12_3456).len() as f32 / whole;
        assert!(
            shrunk > 0.4 && (shown / shrunk - 1.0).abs() < 0.15,
            "{shown} for {shrunk}"
        );

        let widgets = user.find(WIDGET).into_iter();
        let end = widgets.fold(Vec2::ZERO, Vec2::max);
        assert!(
            end.x < width as f32 - 15.0 && end.y < height as f32 - 15.0,
            "{end}"
        );
        // The last button closes it.
        user.drag(end - 8.0, end - 8.0)?;
        assert_eq!(user.size, vec2(width as f32, height as f32));
    }
    Ok(())
}

#[test]
fn closing_it_gives_the_game_its_own_debug_view_back() -> Result<()> {
    for was_on in [false, true] {
        let mut user = User::new(toy())?;
        user.harness.control(Control::DebugView(was_on))?;
        user.wait(0.5)?;
        let is_on = |user: &User| user.harness.last_sample().settings().debug_view;
        user.tap(Key::F9)?;
        user.tap(Key::B)?;
        assert_eq!(is_on(&user), !was_on);
        user.tap(Key::Escape)?;
        assert_eq!(is_on(&user), was_on);
    }
    Ok(())
}

#[test]
fn the_notice_of_a_saved_scene_goes_when_it_closes() -> Result<()> {
    let mut user = User::new(toy())?;
    user.wait(0.5)?;
    user.harness.control(Control::Paused(true))?;
    user.wait(0.2)?;
    user.tap(Key::F9)?;
    let picture = |user: &User| user.harness.screenshot().unwrap().pixels().to_vec();
    let at_first = picture(&user);
    let tick = user.tap(Key::S)?;
    // The viewer saves into the working folder.
    std::fs::remove_file(format!("tick-{tick}.json")).unwrap();
    assert!(picture(&user) != at_first);
    user.tap(Key::F9)?;
    user.tap(Key::F9)?;
    assert!(picture(&user) == at_first);
    Ok(())
}
