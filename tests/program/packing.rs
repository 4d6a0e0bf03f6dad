//! A game that `scripts/pack` has zipped, unpacked and played where it has never been.

use std::fs;
use std::process::Command;

use crate::cargo;
use crate::support::*;
use crate::x11::Display;

#[test]
#[cfg_attr(
    not(all(feature = "sound", feature = "gamepad", debug_assertions)),
    ignore = "it would build the library again"
)]
fn a_packed_game_has_its_assets_and_its_licences() {
    let (display, folder) = (Display::new(), folder());
    let mut pack = cargo::command(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/pack"));
    pack.args(["siege", "my zips", "--profile", "test"]);
    pack.args(["--features", "default,sound"]);
    let packed = pack.env("PLATFORMS", "linux").current_dir(&folder).output();
    let packed = packed.unwrap();
    assert!(packed.status.success(), "{}", stderr(&packed));
    let mut unzip = Command::new("unzip");
    unzip.args(["-q", "my zips/siege-linux.zip"]);
    assert!(unzip.current_dir(&folder).status().unwrap().success());

    let game = folder.path().join("siege");
    let notices = fs::read(game.join("third-party-licences.txt")).unwrap();
    let notices = String::from_utf8_lossy(&notices);
    for wanted in [
        "\nrapier2d 0.",
        "\ntickframe 0.",
        "Licence: MPL-2.0",
        "--- assets/LICENSE-2.0.txt",
        "Bitstream Vera",
    ] {
        assert!(notices.contains(wanted), "the notices lack {wanted:?}");
    }
    assert!(!game.join("assets/platformer").exists());

    let mut command = Command::new(game.join("siege"));
    command.env_remove("CARGO_MANIFEST_DIR").current_dir("/");
    // It reads all its assets before it opens a window.
    display.open(command.env("XDG_DATA_HOME", folder.path()));
}
