//! The platformer in its real window, while its artist saves its pictures.

use std::fs;
use std::path::Path;
use std::process::Command;

use tickframe::asset;
use tickframe::prelude::*;

use crate::cargo::build_example;
use crate::support::*;
use crate::x11::Display;

const GOLD: u32 = 0xffcf3f;

/// Saves the picture again, all in one colour.
fn repaint(path: &Path, color: u32) {
    let old = Image::open(path).unwrap();
    let new = Image::from_fn(old.width(), old.height(), |_, _| Color::hex(color));
    new.unwrap().save_png(path).unwrap();
}

#[test]
fn a_saved_atlas_or_tileset_shows_at_once_and_a_damaged_one_changes_nothing() {
    let (display, folder) = (Display::new(), folder());
    let assets = folder.path().join("assets/platformer");
    fs::create_dir_all(&assets).unwrap();
    for file in fs::read_dir(asset("platformer")).unwrap().flatten() {
        fs::copy(file.path(), assets.join(file.file_name())).unwrap();
    }
    fs::write(folder.path().join("Cargo.toml"), "").unwrap();
    let mut command = Command::new(build_example("platformer"));
    command.env("CARGO_MANIFEST_DIR", folder.path());
    let (_game, _) = display.open(command.env("XDG_DATA_HOME", folder.path()));

    // The coin beside the score, and the ground below the hero.
    let (coin, ground) = ((30, 30), (60, 520));
    display.shows(coin.0, coin.1, GOLD);
    repaint(&assets.join("things.png"), 0x123456);
    display.shows(coin.0, coin.1, 0x123456);
    fs::write(assets.join("things.json"), "{").unwrap();
    repaint(&assets.join("tiles.png"), 0xabcdef);
    display.shows(ground.0, ground.1, 0xabcdef);
    display.shows(coin.0, coin.1, 0x123456);
}
