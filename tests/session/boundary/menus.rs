use tickframe::prelude::*;
use tickframe::{Anchor, Bus, Harness, Menu, PadAxis, PadButton, Panel, Player, Result, Store, Ui};

use super::support::*;

#[derive(Default)]
struct Screen {
    ui: Ui,
    draws: u32,
    hard: bool,
    level: usize,
    name: String,
    help: String,
}

impl Screen {
    fn draw(&mut self, frame: &Frame<Puck>) -> Result<()> {
        self.draws += 1;
        self.help = frame.help(Player::ONE, "{jump} jumps, {-steer} steers")?;
        let tools = Panel::new("").anchor(Anchor::TopRight).modal(false);
        self.ui
            .show(frame, tools, |menu| match menu.button("Pause") {
                true => frame.control(Control::Paused(true)),
                false => Ok(()),
            })?;
        if !frame.settings().paused {
            return Ok(());
        }
        self.ui.show(frame, "Paused", |menu| {
            let [resume, retry] = menu.row(|menu| [menu.button("Resume"), menu.button("Retry")]);
            if retry {
                frame.command("retry", ())?;
            }
            let mut strength = frame.saved("strength").number().unwrap_or(1.0) as f32;
            if menu.slider("Strength", &mut strength, 1.0..=5.0) {
                frame.save("strength", strength)?;
            }
            menu.toggle("Hard", &mut self.hard);
            menu.choice("Level", &mut self.level, &["Meadow", "Cave", "Sky"]);
            menu.text_field("Name", &mut self.name);
            menu.rebind("Jump", Player::ONE, "jump")?;
            menu.volume("Volume", Bus::Master)?;
            if resume || menu.back() {
                frame.control(Control::Paused(false))?;
            }
            Ok(())
        })
    }
}

struct Desk(Harness<Puck>, Screen);

impl Desk {
    fn paused(simulation: Simulation<Puck>) -> Self {
        let harness = Harness::new(simulation, RunOptions::new()).unwrap();
        let mut desk = Self(harness, Screen::default());
        desk.send(&[]);
        desk.click("Pause");
        desk
    }

    fn send(&mut self, events: &[InputEvent]) {
        events.iter().for_each(|event| self.0.send(*event));
        self.0.play(ms(300), |frame| self.1.draw(frame)).unwrap();
    }

    fn keys(&mut self, keys: &[Key]) {
        keys.iter().for_each(|key| tap(&mut self.0, *key));
        self.send(&[]);
    }

    fn pad(&mut self, button: PadButton) {
        self.send(&[
            InputEvent::PadDown(Player::TWO, button),
            InputEvent::PadUp(Player::TWO, button),
        ]);
    }

    fn area(&self, label: &str) -> Rect {
        self.1.ui.find(label).unwrap()
    }

    fn drag(&mut self, from: Vec2, to: Vec2) {
        self.send(&[
            InputEvent::ScreenPointer(from),
            InputEvent::ButtonDown(Button::Left),
        ]);
        self.send(&[
            InputEvent::ScreenPointer(to),
            InputEvent::ButtonUp(Button::Left),
        ]);
    }

    fn click(&mut self, label: &str) {
        self.drag(self.area(label).center(), self.area(label).center());
    }

    fn saved(&self, name: &str) -> Option<f64> {
        self.0.last_sample().saved(name).number()
    }

    fn has_focus(&self, label: &str) -> bool {
        let (area, picture) = (self.area(label), self.0.screenshot().unwrap());
        picture.pixels()[(area.min.y as usize - 1) * 800 + area.center().x as usize] == 0xffffc23f
    }
}

#[test]
fn the_keyboard_reaches_every_widget_and_the_focus_shows() {
    let mut desk = Desk::paused(puck());
    assert!(desk.has_focus("Resume") && !desk.has_focus("Retry"));
    desk.keys(&[Key::Right, Key::Enter]);
    assert!(desk.has_focus("Retry") && !desk.has_focus("Resume"));
    assert_eq!(desk.0.simulation().game().commands.len(), 1);
    desk.keys(&[
        Key::Down,
        Key::Right,
        Key::Right,
        Key::Tab,
        Key::Space,
        Key::Down,
        Key::Left,
        Key::Down,
    ]);
    assert!((desk.saved("strength").unwrap() - 1.4).abs() < 1e-6);
    assert_eq!((desk.1.hard, desk.1.level), (true, 2));
    let typed = |text: &str| Vec::from_iter(text.chars().map(InputEvent::Text));
    desk.send(&typed("Zoëy"));
    desk.keys(&[Key::Left, Key::Backspace]);
    desk.send(&typed("e"));
    assert_eq!(desk.1.name, "Zoey");
    desk.keys(&[Key::Enter, Key::Down, Key::Down]);
    assert!(desk.has_focus("Resume") || desk.has_focus("Retry"));
    desk.keys(&[Key::Escape]);
    assert!(desk.1.ui.find("Resume").is_none());
}

#[test]
fn a_pad_moves_the_focus_and_a_held_stick_repeats() {
    let mut desk = Desk::paused(puck());
    desk.pad(PadButton::Up);
    assert!(desk.has_focus("Volume"));
    desk.send(&[InputEvent::PadAxis(Player::TWO, PadAxis::LeftX, -1.0)]);
    assert_eq!(desk.saved("volume.master"), Some(0.95));
    (0..7).for_each(|_| desk.send(&[]));
    assert_eq!(desk.saved("volume.master"), Some(0.0));
    desk.pad(PadButton::East);
    assert!(!desk.0.last_sample().settings().paused);
}

#[test]
fn a_click_counts_only_if_it_ends_on_the_widget_where_it_began() {
    let mut desk = Desk::paused(puck());
    desk.drag(desk.area("Hard").center(), desk.area("Level").center());
    assert_eq!((desk.1.hard, desk.1.level), (false, 0));
    desk.click("Hard");
    assert!(desk.1.hard);
}

#[test]
fn the_game_gets_none_of_a_menu_s_input_but_every_release() {
    let (sender, seen) = std::sync::mpsc::channel();
    let game = Simulation::from_fn(World::new(), move |tick| {
        sender
            .send(tick.input.clone())
            .map_err(tickframe::Error::game)
    });
    let (mut harness, mut ui) = (Harness::new(game, RunOptions::new()).unwrap(), Ui::new());
    let mut play = |modal: bool, events: &[InputEvent]| {
        // The first event only causes a frame, which shows the panel.
        for events in [&[InputEvent::Wheel(Vec2::Y)], events] {
            events.iter().for_each(|event| harness.send(*event));
            let panel = Panel::new("Menu").modal(modal);
            harness
                .play(ms(100), |frame| ui.show(frame, panel, |_| Ok(())))
                .unwrap();
        }
        Vec::from_iter(seen.try_iter())
    };
    let pressed = |inputs: Vec<tickframe::Input>| {
        Vec::from_iter(inputs.iter().filter_map(|it| it.any_pressed()))
    };
    let click = |at: Vec2| {
        [
            InputEvent::ScreenPointer(at),
            InputEvent::ButtonDown(Button::Left),
            InputEvent::ButtonUp(Button::Left),
        ]
    };
    assert_eq!(pressed(play(false, &click(vec2(400.0, 300.0)))), []);
    assert_eq!(
        pressed(play(false, &click(vec2(9.0, 9.0)))),
        [Button::Left.into()]
    );
    assert_eq!(
        pressed(play(false, &[InputEvent::KeyDown(Key::A)])),
        [Key::A.into()]
    );
    let stick = InputEvent::PadAxis(Player::ONE, PadAxis::LeftY, 1.0);
    let inputs = play(
        true,
        &[
            InputEvent::KeyDown(Key::B),
            InputEvent::KeyUp(Key::A),
            stick,
            InputEvent::Text('b'),
        ],
    );
    assert!(
        inputs.iter().any(|it| it.released(Key::A)) && inputs.iter().all(|it| it.text().is_empty())
    );
    assert_eq!(pressed(inputs), []);
    assert_eq!(pressed(play(true, &click(vec2(9.0, 9.0)))), []);
}

#[test]
fn a_still_menu_costs_no_frames_and_no_ticks() {
    let mut desk = Desk::paused(puck());
    desk.click("Name");
    let cost = |desk: &Desk| {
        (
            desk.1.draws,
            desk.0.report().frames,
            desk.0.simulation().ticks(),
        )
    };
    let before = cost(&desk);
    (0..20).for_each(|_| desk.send(&[]));
    assert_eq!(cost(&desk), before);
}

#[test]
fn a_menu_that_is_taller_than_the_screen_keeps_its_focus_in_view() -> Result<()> {
    let mut desk = Desk::paused(puck());
    desk.0.set_screen_size(800, 200)?;
    desk.keys(&[]);
    desk.keys(&[Key::Up]);
    assert!((0.0..200.0).contains(&desk.area("Volume").max.y) && desk.has_focus("Volume"));
    Ok(())
}

#[test]
fn a_session_with_keys_pads_a_slider_and_a_rebind_replays_and_is_stored() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let [store, recording] = ["store.json", "run.tfr"].map(|name| folder.path().join(name));
    let mut simulation = puck();
    simulation.set_store(Store::at(&store)?)?;
    simulation.record(Recorder::create(&recording)?)?;
    let mut desk = Desk::paused(simulation);
    let track = desk.area("Strength");
    desk.drag(track.max - vec2(80.0, 10.0), track.max + 300.0);
    desk.click("Jump");
    desk.keys(&[Key::Escape]);
    desk.click("Jump");
    desk.keys(&[Key::J]);
    desk.click("Resume");
    desk.keys(&[Key::Space, Key::J]);
    desk.pad(PadButton::South);
    desk.send(&[InputEvent::PadAxis(Player::ONE, PadAxis::LeftX, 0.6)]);
    let (run, report) = desk.0.stop()?;
    assert_eq!(
        (run.game().jumps, run.saved("strength").number()),
        (2, Some(5.0))
    );
    assert_eq!(
        Some(replay(puck(), &recording).world().state_hash()),
        report.hash
    );

    let mut next = puck();
    next.set_store(Store::at(&store)?)?;
    next.step(&[InputEvent::KeyDown(Key::J)])?;
    assert_eq!(
        (next.game().jumps, next.saved("best").number()),
        (1, Some(2.0))
    );
    Ok(())
}

#[test]
fn a_frame_s_saves_and_rebinds_build_on_each_other() -> Result<()> {
    let mut harness = Harness::new(puck(), RunOptions::new())?;
    harness.play(ms(100), |frame| {
        if frame.number() == 1 {
            frame.save("strength", 2.0)?;
            frame.save("strength", ())?;
            frame.rebind(Player::ONE, "jump", Key::Z.into())?;
            frame.rebind(Player::ONE, "steer", Key::Space.into())?;
        }
        Ok(())
    })?;
    tap(&mut harness, Key::Z);
    harness.run(ms(100), |_| {})?;
    let run = harness.simulation();
    assert_eq!(
        (run.saved("strength").number(), run.game().jumps),
        (None, 1)
    );
    Ok(())
}

#[test]
fn a_slider_follows_a_drag_past_its_ends_unless_that_began_on_its_label() {
    let mut desk = Desk::paused(puck());
    let row = desk.area("Volume");
    let [label, track] = [row.min.x + 15.0, row.max.x - 40.0].map(|x| vec2(x, row.center().y));
    desk.drag(label, track);
    assert_eq!(desk.saved("volume.master"), None);
    desk.drag(track, label);
    assert_eq!(desk.saved("volume.master"), Some(0.0));
}

#[test]
fn a_menu_stops_waiting_for_a_key_when_the_row_that_asked_is_gone() -> Result<()> {
    let (mut harness, mut ui) = (Harness::new(puck(), RunOptions::new())?, Ui::new());
    let mut presses = 0;
    for (has_row, key) in [
        (true, Key::A),
        (true, Key::Enter),
        (false, Key::A),
        (false, Key::Enter),
    ] {
        tap(&mut harness, key);
        harness.play(ms(100), |frame| {
            ui.show(frame, "Keys", |menu| {
                match has_row {
                    true => _ = menu.rebind("Jump", Player::ONE, "jump")?,
                    false => presses += u32::from(menu.button("Back")),
                }
                Ok(())
            })
        })?;
    }
    assert_eq!(presses, 1);
    Ok(())
}

impl Desk {
    fn keys_of(&self, action: &str) -> String {
        let bound = self.0.last_sample().bindings().of(Player::ONE, action);
        Vec::from_iter(bound.iter().map(|it| it.to_string())).join(", ")
    }

    fn note(&self) -> &str {
        self.1.ui.note().unwrap_or_default()
    }
}

#[test]
fn a_row_that_waits_for_a_key_binds_no_click_and_says_how_to_leave() {
    let mut desk = Desk::paused(puck());
    let row = desk.area("Jump");
    desk.click("Jump");
    desk.click("Jump");
    assert!(desk.note().contains("Escape") && desk.area("Jump") == row);
    desk.click("Resume");
    assert_eq!(desk.note(), "");
    desk.keys(&[Key::J]);
    assert_eq!(desk.keys_of("jump"), "Space, Pad South");

    desk.click("Jump");
    desk.send(&[InputEvent::ButtonDown(Button::Left)]);
    (0..3).for_each(|_| desk.send(&[]));
    desk.send(&[InputEvent::ButtonUp(Button::Left)]);
    assert_eq!(
        (&*desk.keys_of("jump"), desk.note()),
        ("Mouse Left, Pad South", "")
    );
}

#[test]
fn the_player_is_told_which_action_lost_a_key_and_help_names_the_new_ones() {
    let mut desk = Desk::paused(puck());
    assert_eq!(desk.1.help, "Space jumps, Left steers");
    desk.click("Jump");
    desk.keys(&[Key::Left]);
    assert_eq!(desk.note(), "\"-steer\" had Left, and now has Space.");
    assert_eq!(desk.1.help, "Left jumps, Space steers");
    desk.pad(PadButton::Down);
    assert_eq!(desk.note(), "");
    assert_eq!(desk.1.help, "Pad South jumps, Pad LeftX- steers");
    desk.keys(&[Key::Up]);
    assert_eq!(desk.1.help, "Left jumps, Space steers");
}

#[test]
fn help_refuses_an_unknown_action_and_an_open_brace() -> Result<()> {
    for (template, cause) in [("{jmup}", "\"jmup\""), ("{jump", "no }")] {
        let mut harness = Harness::new(puck(), RunOptions::new())?;
        let played = harness.play(ms(50), |frame| frame.help(Player::ONE, template).map(drop));
        assert!(played.unwrap_err().to_string().contains(cause));
    }
    Ok(())
}

/// Taps each of `keys` on a panel that `list` fills.
fn work(
    keys: &[Key],
    mut list: impl FnMut(&mut Menu<'_, Puck>) -> Result<()>,
) -> Result<(Harness<Puck>, Ui)> {
    let (mut harness, mut ui) = (Harness::new(puck(), RunOptions::new())?, Ui::new());
    for key in [Key::F1].iter().chain(keys) {
        tap(&mut harness, *key);
        harness.play(ms(100), |frame| ui.show(frame, "Menu", &mut list))?;
    }
    Ok((harness, ui))
}

#[test]
fn a_rival_goes_by_its_label_and_a_button_brings_the_defaults_back() -> Result<()> {
    let list = |menu: &mut Menu<'_, Puck>| {
        menu.rebind("Jump", Player::ONE, "jump")?;
        menu.rebind("Go left", Player::ONE, "-steer")?;
        menu.reset_bindings("Defaults");
        Ok(())
    };
    let (harness, ui) = work(&[Key::Enter, Key::Left], list)?;
    assert_eq!(ui.note(), Some("\"Go left\" had Left, and now has Space."));
    let defaults = puck().game().bindings();
    assert_ne!(*harness.last_sample().bindings(), defaults);
    let (harness, _) = work(&[Key::Enter, Key::Left, Key::Up, Key::Enter], list)?;
    assert_eq!(*harness.last_sample().bindings(), defaults);
    assert_eq!(harness.simulation().saved("bind.1.jump").text(), None);
    Ok(())
}

#[test]
fn a_stepped_slider_moves_a_rounded_value_by_each_press_and_reaches_both_ends() -> Result<()> {
    let (left, right) = (Key::Left, Key::Right);
    let mut seen = vec![1];
    work(
        &[right, right, right, right, left, left, left, left],
        |menu| {
            let mut lives = seen[seen.len() - 1] as f32;
            if menu.stepped_slider("Lives", &mut lives, 1.0..=6.0, 2.0) {
                seen.push(lives as u32);
            }
            Ok(())
        },
    )?;
    assert_eq!(seen, [1, 3, 5, 6, 5, 3, 1]);
    Ok(())
}

#[test]
fn a_dragged_stepped_slider_gives_each_step_once() -> Result<()> {
    let (mut lives, mut seen) = (0.0, Vec::new());
    let mut list = |menu: &mut Menu<'_, Puck>| {
        if menu.stepped_slider("Lives", &mut lives, 0.0..=4.0, 1.0) {
            seen.push(lives);
        }
        Ok(())
    };
    let (mut harness, mut ui) = work(&[], &mut list)?;
    let row = ui.find("Lives").unwrap();
    for left in (0..170_u8).rev().step_by(5) {
        harness.send(InputEvent::ScreenPointer(row.max - vec2(left.into(), 9.0)));
        harness.send(InputEvent::ButtonDown(Button::Left));
        harness.play(ms(40), |frame| ui.show(frame, "Menu", &mut list))?;
    }
    assert_eq!(seen, [1.0, 2.0, 3.0, 4.0]);
    Ok(())
}

#[test]
fn a_text_field_erases_and_steps_over_whole_letters() -> Result<()> {
    for letter in ["🇳🇴", "👍🏽", "e\u{301}", "👩‍👩‍👧"] {
        for (keys, wanted) in [
            (&[Key::Backspace][..], format!("{letter}b")),
            (&[Key::Home, Key::Delete], format!("b{letter}")),
            (&[Key::Left, Key::Backspace], letter.repeat(2)),
            (&[Key::Home, Key::Right, Key::Delete], letter.repeat(2)),
        ] {
            let mut text = format!("{letter}b{letter}");
            work(keys, |menu| {
                menu.text_field("Name", &mut text);
                Ok(())
            })?;
            assert_eq!(text, wanted);
        }
    }
    Ok(())
}
