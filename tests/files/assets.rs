//! Where a game finds its assets. This program is the game: it is linked into a folder, and run there.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;
use tickframe::{Color, Image, asset};

/// Not a test: the others run it as their game. It prints the width of a picture.
#[test]
#[ignore = "the other tests here run it"]
fn game() {
    match Image::open(asset(env::var("PICTURE").unwrap_or_default())) {
        Ok(image) => eprint!("{}", image.width()),
        Err(error) => eprint!("{error}"),
    }
}

struct Disk(TempDir);

impl Disk {
    fn new() -> Self {
        // A hard link needs the file system that this program is on.
        Self(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    /// The path of `name`, whose folder then exists.
    fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn touch(&self, name: &str) {
        fs::write(self.path(name), "").unwrap();
    }

    /// Gives `folder` assets, with a picture that is told by its width.
    fn add_assets(&self, folder: &str, width: u32) {
        let image = Image::from_fn(width, 1, |_, _| Color::RED).unwrap();
        let path = self.path(&format!("{folder}/assets/art/Hero.png"));
        image.save_png(path).unwrap();
    }

    fn add_program(&self, name: &str) -> PathBuf {
        let path = self.path(name).with_extension(env::consts::EXE_EXTENSION);
        fs::hard_link(env::current_exe().unwrap(), &path).unwrap();
        path
    }

    /// Runs `program` in the folder `elsewhere`, which is a crate with assets of its own.
    fn command(&self, program: &Path, picture: &str) -> Command {
        self.add_assets("elsewhere", 99);
        self.touch("elsewhere/Cargo.toml");
        let mut command = Command::new(program);
        command.args(["--ignored", "--exact", "assets::game", "--nocapture"]);
        command.current_dir(self.path("elsewhere"));
        command.env_remove("CARGO_MANIFEST_DIR");
        command.env("PICTURE", picture);
        command
    }
}

fn said(command: &mut Command) -> String {
    String::from_utf8(command.output().unwrap().stderr).unwrap()
}

#[test]
fn a_shipped_game_finds_the_assets_beside_it_from_any_folder() {
    let disk = Disk::new();
    let program = disk.add_program("shipped/game");
    let lost = said(&mut disk.command(&program, "art/Hero.png"));
    let place = format!(
        "no folder `assets` in {}",
        program.parent().unwrap().display()
    );
    assert!(
        lost.contains("Hero.png") && lost.ends_with(&place),
        "{lost}"
    );

    disk.add_assets("shipped", 1);
    for name in ["art/Hero.png", "art\\Hero.png", "/art/./Hero.png"] {
        assert_eq!(said(&mut disk.command(&program, name)), "1");
    }
    // As when a launcher that cargo runs starts it.
    let mut launched = disk.command(&program, "art/Hero.png");
    launched.env("CARGO_MANIFEST_DIR", disk.path("elsewhere"));
    assert_eq!(said(&mut launched), "1");

    let bundled = disk.add_program("Game.app/Contents/MacOS/game");
    disk.add_assets("Game.app/Contents/Resources", 2);
    assert_eq!(said(&mut disk.command(&bundled, "art/Hero.png")), "2");
}

#[test]
fn a_game_in_development_finds_its_crates_assets() {
    let disk = Disk::new();
    for (folder, width) in [("work", 1), ("work/member", 2)] {
        disk.add_assets(folder, width);
        disk.touch(&format!("{folder}/Cargo.toml"));
    }
    disk.touch("work/target/release/.cargo-lock");
    for (name, width) in [("game", "1"), ("examples/demo", "1"), ("member", "2")] {
        let program = disk.add_program(&format!("work/target/release/{name}"));
        let mut command = disk.command(&program, "art/Hero.png");
        assert_eq!(said(&mut command), width);
        command.env("CARGO_MANIFEST_DIR", disk.path("work/member"));
        assert_eq!(said(&mut command), "2");
    }
}

#[test]
fn a_wrong_name_is_answered_with_the_right_one() {
    let disk = Disk::new();
    let program = disk.add_program("shipped/game");
    disk.add_assets("shipped", 1);
    let mut cases = vec![("art/Heor.png", "did you mean \"Hero.png\"?")];
    if !disk.path("shipped/ASSETS").exists() {
        cases.push(("art/hero.PNG", "write \"Hero.png\" for \"hero.PNG\""));
        cases.push(("Art/Hero.png", "write \"art\" for \"Art\""));
    }
    for (name, help) in cases {
        let message = said(&mut disk.command(&program, name));
        let has_place = message.starts_with(disk.path("shipped").to_str().unwrap());
        assert!(has_place && message.contains(help), "{message}");
    }
}
