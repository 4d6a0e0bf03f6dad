//! The sandbox example, played in its real window with real keys and a real mouse.

use std::process::Command;

use tickframe::prelude::*;

use crate::cargo::build_example;
use crate::support::*;
use crate::x11::Display;

const BACKGROUND: u32 = 0xf4f1ea;

#[test]
fn a_player_spawns_drags_joins_deletes_saves_and_opens() {
    let (display, folder) = (Display::new(), folder());
    let mut command = Command::new(build_example("sandbox"));
    let (program, _) = display.open(command.current_dir(&folder));
    let path = folder.path().join("sandbox.json");
    let has_body_at = |x: usize, y: usize| {
        eventually("a body is drawn", || display.pixel(x, y) != BACKGROUND);
    };
    let saves_a_body_at = |place: Vec2| {
        // An earlier save must not answer for this one.
        std::fs::remove_file(&path).ok();
        eventually(&format!("a body is saved at {place}"), || {
            display.xdotool("key s");
            let is_there = |body: tickframe::BodyRef<'_>| body.position().distance(place) < 0.02;
            World::open(&path).is_ok_and(|world| world.bodies().any(is_there))
        });
    };
    display.shows(450, 300, BACKGROUND);

    // A metre is 37.5 pixels, and (450, 300) shows (0, 6.5).
    display.xdotool("key 2 mousemove 300 300 click 1");
    saves_a_body_at(vec2(-4.0, 0.5));
    has_body_at(300, 540);

    display.xdotool("key space mousemove 300 525 mousedown 1 mousemove 600 300");
    saves_a_body_at(vec2(4.0, 6.5));
    display.xdotool("mouseup 1 key 1 mousemove 450 300 click 1");
    has_body_at(450, 300);
    has_body_at(600, 300);

    display.xdotool("key 7 click 1 mousemove 600 300 click 1");
    eventually("the hinge is saved", || {
        display.xdotool("key s");
        read_json(&path)["joints"][0]["type"] == "revolute"
    });
    // Nothing but the pause holds these two in the air.
    saves_a_body_at(vec2(4.0, 6.5));
    saves_a_body_at(vec2(0.0, 6.5));

    display.xdotool("mousemove 450 300 click 3");
    display.shows(445, 305, BACKGROUND);
    display.xdotool("key o");
    has_body_at(445, 305);
    display.xdotool("key Escape");
    program.succeeds();
}
