//! A window's icon, least size and cursor, as the X server has them.

use std::process::Command;

use x11rb::protocol::xfixes::ConnectionExt as _;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _};

use crate::cargo::build_example;
use crate::support::*;
use crate::x11::Display;

/// The icon's width, its height, and then its pixels as `0xAARRGGBB`.
fn icon(display: &Display, window: &str) -> Vec<u32> {
    let server = display.connect();
    let name = server.intern_atom(false, b"_NET_WM_ICON").unwrap();
    let (window, name) = (window.parse().unwrap(), name.reply().unwrap().atom);
    let property = server.get_property(false, window, name, AtomEnum::ANY, 0, u32::MAX / 4);
    let property = property.unwrap().reply().unwrap();
    property.value32().unwrap().collect()
}

#[track_caller]
fn shrinks_to(display: &Display, window: &str, size: &str) {
    eventually(&format!("the window is {size}"), || {
        display.xdotool(&format!("windowsize {window} 20 20"));
        let geometry = display.xdotool(&format!("getwindowgeometry {window}"));
        geometry.trim_end().ends_with(&format!(" {size}"))
    });
}

#[test]
fn a_window_has_an_icon_and_a_least_size_unasked() {
    let (display, folder) = (Display::new(), folder());
    let _manager = display.start_window_manager();
    let (_program, window) = display.open(&mut tickframe(&folder, "drop.json --size 300x100"));
    assert_eq!(icon(&display, &window)[..2], [64, 64]);
    shrinks_to(&display, &window, "160x100");
}

#[test]
fn a_game_chooses_its_icon_its_least_size_and_its_cursor() {
    let (display, folder) = (Display::new(), folder());
    let _manager = display.start_window_manager();
    let mut probe = Command::new(build_example("probe"));
    let (_game, window) = display.open(probe.env("XDG_DATA_HOME", folder.path()));
    assert_eq!(icon(&display, &window)[..3], [256, 128, 0xff00ff00]);
    shrinks_to(&display, &window, "300x200");

    let server = display.connect();
    server.xfixes_query_version(4, 0).unwrap().reply().unwrap();
    let cursor = || server.xfixes_get_cursor_image().unwrap().reply().unwrap();
    let is_hidden = || cursor().cursor_image.iter().all(|pixel| pixel >> 24 == 0);
    display.xdotool(&format!("mousemove --window {window} 100 100 keydown n"));
    eventually("the cursor is hidden", is_hidden);
    display.xdotool("keyup n keydown c");
    eventually("it is the picture", || {
        let cursor = cursor();
        cursor.cursor_image == [0xffff0000; 35] && (cursor.xhot, cursor.yhot) == (3, 2)
    });
    display.xdotool("keyup c");
    eventually("the arrow is back", || cursor().width > 7 && !is_hidden());
}
