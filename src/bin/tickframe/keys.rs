//! The keys that change how a run goes. They act in the frame, so a slow tick cannot delay them.

use tickframe::prelude::*;
use tickframe::{Font, Settings};

use crate::args::{Choices, DELAYS, LOOPS, SMOOTHINGS};

pub const HELP: &str = "\
Space pause  . step  R restart  H hud
L loop  S smoothing  D delay  F fps
[ ] tick rate  - = speed  C on change
P partial  B debug  F11 full  Esc quit
drag throws or pans  wheel zooms
right click adds a body  F9 viewer";
pub const SAMPLES_HELP: &str = "Up Down sample  Left Right Tab sliders";

const TIME_SCALES: &[f64] = &[0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0];
const TICK_RATES: &[f64] = &[1.0, 2.0, 5.0, 10.0, 20.0, 30.0, 60.0, 120.0, 240.0];
const FRAME_RATES: &[f64] = &[15.0, 30.0, 60.0, 144.0];

/// What stands in for the HUD over a scene file or a map, until that is opened.
pub fn draw_hint<G: Game>(frame: &Frame<G>, is_in_room: bool) {
    let text = if is_in_room {
        "Drag to throw, right click to add\nR restarts for everyone  H shows more"
    } else if frame.settings().paused {
        "Paused. Space resumes, . steps\nR restarts  F9 rewinds  H shows more"
    } else {
        "Drag to throw, right click to add\nSpace pauses  R restarts  H shows more"
    };
    let style = TextStyle::new(13.0, Color::WHITE).font(&Font::monospace());
    let size = (style.measure(text) + 12.0).round();
    let panel = Color::rgba(16, 20, 28, 200);
    frame
        .screen()
        .shape(&Shape::rect(size.x, size.y), size / 2.0, panel);
    frame.screen().text(text, Vec2::splat(6.0), &style);
}

pub fn handle<G: Game>(frame: &Frame<G>, is_in_room: bool) -> tickframe::Result<()> {
    let bindings = bindings(frame.settings()).into_iter();
    let bindings = bindings.filter(|(_, control)| !(is_in_room && changes_time(*control)));
    // A page has nothing to quit to, and Escape is how a browser leaves fullscreen.
    let bindings = bindings.filter(|(_, control)| !(cfg!(web) && matches!(control, Control::Quit)));
    let mut pressed = bindings.filter(|(key, _)| frame.input().pressed(*key));
    pressed.try_for_each(|(_, control)| frame.control(control))
}

/// A room's time is everyone's.
fn changes_time(control: Control) -> bool {
    use Control::*;
    matches!(
        control,
        TogglePause | Step | Loop(_) | TickHz(_) | TimeScale(_)
    )
}

fn bindings(now: &Settings) -> [(Key, Control); 16] {
    let scale = |step: Option<f64>| Control::TimeScale(step.unwrap_or(now.time_scale));
    let rate = |step: Option<f64>| Control::TickHz(step.unwrap_or(now.tick_hz));
    [
        (Key::Space, Control::TogglePause),
        (Key::Period, Control::Step),
        (Key::H, Control::Hud(!now.hud)),
        (Key::Escape, Control::Quit),
        (Key::L, Control::Loop(next(LOOPS, now.run_loop))),
        (Key::S, Control::Smoothing(next(SMOOTHINGS, now.smoothing))),
        (Key::D, Control::Delay(next(DELAYS, now.delay))),
        (
            Key::F,
            Control::Fps(above(FRAME_RATES, now.fps.unwrap_or(0.0))),
        ),
        (Key::BracketLeft, rate(below(TICK_RATES, now.tick_hz))),
        (Key::BracketRight, rate(above(TICK_RATES, now.tick_hz))),
        (Key::Minus, scale(below(TIME_SCALES, now.time_scale))),
        (Key::Equal, scale(above(TIME_SCALES, now.time_scale))),
        (Key::C, Control::DrawOnChange(!now.draw_on_change)),
        (Key::P, Control::PartialRedraw(!now.partial_redraw)),
        (Key::B, Control::DebugView(!now.debug_view)),
        (Key::F11, Control::Fullscreen(!now.fullscreen)),
    ]
}

fn next<T: Copy + PartialEq>(choices: Choices<T>, current: T) -> T {
    let position = choices.iter().position(|(_, choice)| *choice == current);
    choices[position.map_or(0, |position| (position + 1) % choices.len())].1
}

fn above(steps: &[f64], current: f64) -> Option<f64> {
    steps.iter().copied().find(|step| *step > current)
}

fn below(steps: &[f64], current: f64) -> Option<f64> {
    steps.iter().copied().rfind(|step| *step < current)
}
