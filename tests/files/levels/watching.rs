//! A real watcher, on real files.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use tickframe::prelude::*;
use tickframe::{Error, MapOptions, Result, Rewind, Rng, Watcher};

use crate::maps::*;
use crate::{mutation, projects};

/// Its status is how many bodies there are, and how often it has reloaded.
#[derive(Clone, Default)]
struct Level((usize, u32));

impl Game for Level {
    type Status = (usize, u32);
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        if let Some(files) = tick.input.reloaded() {
            tick.world.reload(files, &MapOptions::new())?;
            self.0.1 += 1;
        }
        self.0.0 = tick.world.body_count();
        Ok(())
    }

    fn status(&self) -> (usize, u32) {
        self.0
    }
}

struct Session {
    folder: TempDir,
    runner: Runner<Level>,
    _watcher: Watcher,
}

impl Session {
    /// It begins with an empty world, whatever `name` holds.
    fn start(name: &str, files: &[(&str, &[u8])]) -> Result<Self> {
        let folder = tempfile::tempdir().unwrap();
        for (name, content) in files {
            save(&folder.path().join(name), content);
        }
        let mut game = start()?;
        game.record(Recorder::create(folder.path().join("run.tfr"))?)?;
        let runner = Runner::start(game, RunOptions::new().idle(true))?;
        let watcher = Watcher::start(
            folder.path().join(name),
            &MapOptions::new(),
            runner.remote(),
        );
        Ok(Self {
            folder,
            runner,
            _watcher: watcher?,
        })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Saves a file, and waits until the picture has these bodies and an error with these words, or
    /// a reload and no error. The limit only keeps a failure from hanging.
    #[track_caller]
    fn save(&mut self, name: &str, content: impl AsRef<[u8]>, bodies: usize, error: Option<&str>) {
        let (_, reloads) = *self.runner.sample(Instant::now()).status();
        save(&self.path(name), content.as_ref());
        for _ in 0..3000 {
            let sample = self.runner.sample(Instant::now());
            let is_there = match (error, sample.load_error()) {
                (Some(words), Some(message)) => message.contains(words),
                (None, None) => sample.status().1 > reloads,
                _ => false,
            };
            if is_there && sample.status().0 == bodies {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        panic!(
            "{name}: {:?}",
            self.runner.sample(Instant::now()).load_error()
        );
    }
}

fn start() -> Result<Simulation<Level>> {
    let mut world = World::new();
    world.set_camera(Camera::new(vec2(1.0, 1.0), 5.0))?;
    Ok(Simulation::new(world, Level::default()))
}

/// As editors do it: into another file, which then takes the name.
fn save(path: &Path, content: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path.with_extension("draft"), content).unwrap();
    fs::rename(path.with_extension("draft"), path).unwrap();
}

fn replay(path: &Path) -> Result<Simulation<Level>> {
    let mut game = start()?;
    game.replay(Recording::open(path)?)?;
    while !game.is_finished() {
        game.step(&[])?;
    }
    Ok(game)
}

fn scene(balls: usize) -> String {
    let ball = |x| format!(r#"{{"shape": {{"circle": 0.4}}, "position": [{x}, 0]}},"#);
    format!(
        r#"{{"bodies": [{}]}}"#,
        String::from_iter((0..balls).map(ball))
    )
}

#[test]
fn a_saved_scene_is_loaded_with_the_view_kept_and_a_wrong_one_only_shows_its_error() -> Result<()> {
    let mut session = Session::start("a.json", &[("a.json", scene(0).as_bytes())])?;
    session.save("a.json", scene(2), 2, None);
    session.save("a.json", &scene(3)[..30], 2, Some("a.json: line 1"));
    session.runner.control(Control::Paused(true))?;
    session.save("a.json", scene(3), 3, None);
    let path = session.path("run.tfr");
    let (game, _) = session.runner.stop()?;
    assert_eq!(game.world().camera().center, vec2(1.0, 1.0));
    assert_eq!(
        replay(&path)?.world().state_hash(),
        game.world().state_hash()
    );
    Ok(())
}

#[test]
fn a_map_follows_every_file_that_it_names_and_its_recording_holds_each_once() -> Result<()> {
    let map = |template: &str| {
        let object = format!(r#"<objectgroup><object template="{template}"/></objectgroup>"#);
        tmx(1, 1, "", &(tileset("", "") + &layer("", &[1]) + &object))
    };
    let template = |own: &str| {
        format!(
            r#"<template><object width="4" height="4">{}</object></template>"#,
            properties(own)
        )
    };
    let (first, plain, sheet) = (map("kit/a.tx"), template(""), png(16, 16, texel));
    let files = [
        ("a.tmx", first.as_bytes()),
        ("kit/a.tx", plain.as_bytes()),
        ("sheet.png", &sheet),
    ];
    let mut session = Session::start("a.tmx", &files)?;
    session.save("kit/a.tx", template("bodyType=dynamic"), 1, None);
    session.save("a.tmx", map("new/deep/b.tx"), 1, Some("b.tx: no such file"));
    session.save("new/deep/b.tx", &plain, 0, None);
    session.save("sheet.png", png(16, 16, |_, _| 0x123456), 0, None);
    let path = session.path("run.tfr");
    session.runner.stop()?;

    let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
    assert_eq!(text.matches("IHDR").count(), 2);
    let mut replayed = replay(&path)?;
    let sample = replayed.sample();
    let mut colors = Vec::new();
    sample.for_each_tile(&sample.viewport(90, 90), |it| {
        colors.push(it.sprite.image.pixels()[0])
    });
    assert_eq!(colors, [0xff12_3456]);
    Ok(())
}

#[test]
fn an_ldtk_project_follows_the_files_of_its_levels() -> Result<()> {
    let level = |crates: i32| {
        let fields = vec![projects::field("bodyType", "String", "dynamic".into())];
        let entities = (0..crates).map(|x| projects::entity("A", [8 * x, 0, 4, 4], fields.clone()));
        projects::level(
            "A",
            [0, 0, 32, 4],
            vec![projects::things(entities.collect())],
        )
    };
    let apart = serde_json::json!({"layerInstances": null, "externalRelPath": "a/A.ldtkl"});
    let project = projects::project(vec![projects::with(level(0), apart)]).to_string();
    let mut session = Session::start("a.ldtk", &[("a.ldtk", project.as_bytes())])?;
    session.save("a/A.ldtkl", level(2).to_string(), 2, None);
    session.save("a.ldtk", &project[..50], 2, Some("a.ldtk: line 1"));
    session.save("a.ldtk", &project, 2, None);
    session.save("a/A.ldtkl", level(3).to_string(), 3, None);
    let path = session.path("run.tfr");
    let (game, _) = session.runner.stop()?;
    assert_eq!(
        replay(&path)?.world().state_hash(),
        game.world().state_hash()
    );
    Ok(())
}

#[test]
fn no_cut_or_mutation_of_a_recording_with_reloads_and_branches_panics_or_hangs() -> Result<()> {
    let (one, two) = (scene(1), scene(2));
    let attach = |scene: &str| format!("reload 1\nattach {} \"a.json\"\n{scene}\n", scene.len());
    let original = format!(
        "tickframe recording 1\nengine 0.1.0\nphysics any\nstart\nrate 60\ndt 16666666\ntick 5\n\
         {}tick 20\n{}command [\"a\", 1]\ntick 30\nhash 0\ngame 1\nback 10\nhash 0\n\
         rate 30\ndt 33333333\npad-axis 1 LeftX 0.5\ntick 12\nreload 1\nsame \"a.json\"\ntick 40\nend\n",
        attach(&one),
        attach(&two)
    );
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.tfr");
    let play = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        let (mut game, recording) = (start()?, Recording::open(&path)?);
        let last = recording.ticks();
        game.set_rewind(Rewind::new());
        game.replay(recording.unchecked())?;
        game.seek(last)?;
        let status = game.game().0;
        game.seek(last / 2).map(|()| status)
    };
    assert_eq!(play(original.as_bytes())?, (2, 2));
    for length in original.find("rate").unwrap()..original.len() {
        play(&original.as_bytes()[..length])?;
    }
    let words = [
        "0",
        "1",
        "2",
        "11",
        "255",
        "65537",
        "-1",
        "18446744073709551615",
        "\n",
        "back 3\n",
    ];
    let (mut played, mut refused) = (0, 0);
    for seed in 0..1500 {
        match play(&mutation::mutate(
            original.as_bytes(),
            &words,
            &mut Rng::new(seed),
        )) {
            Ok(_) => played += 1,
            Err(Error::File { .. }) => refused += 1,
            Err(error) => assert!(!error.to_string().contains("panicked"), "{seed}: {error}"),
        }
    }
    assert!(played > 100 && refused > 100, "{played}, {refused}");
    Ok(())
}
