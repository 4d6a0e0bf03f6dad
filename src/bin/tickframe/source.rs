//! Where a run's first world comes from, and how a recording keeps that.
//!
//! The names of the attachments are part of the recording format.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tickframe::{Map, MapOptions, Recorder, Recording, World};

use crate::args::SceneArgs;
use crate::exit::{self, Exit, Outcome};
use crate::samples::{self, Recipe, Running};

pub const SOURCE: &str = "source";
const SCENE_FILE: &str = "scene";
const MAP_FILE_PREFIX: &str = "map/";
/// Of a scene or a map, in bytes.
const LARGEST_FILE: u64 = 64 << 20;

#[derive(Debug)]
pub struct Source {
    pub world: World,
    /// Unless the world is from a file.
    pub sample: Option<Running>,
    /// A map's own size in pixels.
    pub pixel_size: Option<(u32, u32)>,
    /// The files that were read, which no output may overwrite.
    pub paths: Vec<PathBuf>,
    description: Description,
    files: Vec<(String, Vec<u8>)>,
}

#[derive(Debug, Deserialize, Serialize)]
struct Description {
    #[serde(flatten)]
    kind: Kind,
    /// Of the sample, or of the file.
    name: String,
    tick_hz: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    solid: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    level: Option<String>,
    /// Whether clicks grab and add bodies. In a recording of 0.1.0 they must not.
    #[serde(default)]
    hand: bool,
}

impl Description {
    fn map_options(&self) -> MapOptions {
        let options = self.solid.iter().fold(MapOptions::new(), MapOptions::solid);
        self.level.iter().fold(options, MapOptions::level)
    }
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Kind {
    BuiltIn { bodies: u32, seed: u64 },
    Scene,
    Map,
}

impl Source {
    pub fn from_args(args: &SceneArgs) -> Outcome<Self> {
        let path = args.scene.as_path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let describe = |kind: Kind| Description {
            kind,
            name: name.to_string(),
            tick_hz: args.tick_hz,
            solid: args.solid.clone(),
            level: args.level.clone(),
            hand: true,
        };
        if path.to_str().and_then(samples::find).is_some() {
            let recipe = Recipe {
                bodies: args.bodies.unwrap_or(150),
                seed: args.seed.unwrap_or(1),
            };
            let Recipe { bodies, seed } = recipe;
            return Self::built_in(describe(Kind::BuiltIn { bodies, seed }), recipe);
        }
        let extension = path.extension().map(|text| text.to_ascii_lowercase());
        if extension.is_none() && !path.exists() {
            return Err(Exit::refused(samples::unknown(&path.to_string_lossy())));
        }
        if args.bodies.is_some() || args.seed.is_some() {
            exit::warn("--bodies and --seed change only a sample, not a file");
        }
        let open_map = || {
            let map = describe(Kind::Map).map_options().open(path);
            Self::map(describe(Kind::Map), &map.map_err(Exit::refused)?)
        };
        let source = match extension.as_ref().and_then(|text| text.to_str()) {
            Some("tmx" | "tmj" | "ldtk") => open_map(),
            Some("tfr") => return Err(not_a_scene(path, "a recording; use `tickframe replay`")),
            Some("tsx" | "tsj" | "tx" | "tj") => {
                return Err(not_a_scene(
                    path,
                    "a tileset or a template; open a map that uses it",
                ));
            }
            _ if holds_map(path) => open_map(),
            _ => {
                let world = World::open(path).map_err(Exit::refused)?;
                let bytes = fs::read(path)
                    .map_err(|cause| Exit::refused(format_args!("{}: {cause}", path.display())))?;
                Self::new(
                    describe(Kind::Scene),
                    world,
                    vec![(SCENE_FILE.into(), bytes)],
                )
            }
        }?;
        let names = source.files.iter().map(|(name, _)| name);
        let of_map = names.filter_map(|name| name.strip_prefix(MAP_FILE_PREFIX));
        let beside = of_map.map(|name| path.parent().unwrap_or(path).join(name));
        let paths = beside.chain([path.to_owned()]).collect();
        Ok(Self { paths, ..source })
    }

    pub fn from_recording(recording: &Recording, path: &Path) -> Outcome<Self> {
        let refuse = |problem: &dyn std::fmt::Display| {
            Exit::refused(format_args!("{}: {problem}", path.display()))
        };
        let description = recording.attachment(SOURCE).ok_or_else(|| {
            refuse(&"was recorded by another game, which must replay it itself: start that game with the file in TICKFRAME_REPLAY")
        })?;
        let description: Description = serde_json::from_slice(description)
            .map_err(|cause| refuse(&format_args!("its scene is damaged: {cause}")))?;
        let source = match description.kind {
            Kind::BuiltIn { bodies, seed } => Self::built_in(description, Recipe { bodies, seed }),
            Kind::Scene => {
                let bytes = recording.attachment(SCENE_FILE).unwrap_or_default();
                let world = World::from_json(bytes).map_err(|cause| refuse(&cause))?;
                Self::new(description, world, Vec::new())
            }
            Kind::Map => {
                let mut files: Vec<(&str, &[u8])> = recording
                    .attachments()
                    .filter_map(|(name, bytes)| Some((name.strip_prefix(MAP_FILE_PREFIX)?, bytes)))
                    .collect();
                files.sort_by_key(|(name, _)| *name != description.name);
                let map = description.map_options().from_files(files);
                let map = map.map_err(|cause| refuse(&cause))?;
                Self::map(description, &map)
            }
        }?;
        Ok(Self {
            paths: vec![path.to_owned()],
            ..source
        })
    }

    pub fn name(&self) -> &str {
        &self.description.name
    }

    pub fn map_options(&self) -> MapOptions {
        self.description.map_options()
    }

    /// The rate that the user chose over the scene's.
    pub fn tick_hz(&self) -> Option<f64> {
        self.description.tick_hz
    }

    pub fn has_hand(&self) -> bool {
        self.description.hand
    }

    /// Chooses another rate, as `--tick-hz` does.
    pub fn set_tick_hz(&mut self, hz: f64) -> Outcome<()> {
        self.description.tick_hz = Some(hz);
        self.world.set_tick_hz(hz).map_err(Exit::refused)
    }

    /// Records to `path`; or with none, only if a tick fails.
    pub fn recorder(&self, path: Option<&Path>) -> Outcome<Recorder> {
        let recorder = path.map_or_else(|| Ok(Recorder::on_failure()), Recorder::create);
        let description = serde_json::to_vec(&self.description).map_err(Exit::failed)?;
        let mut recorder = recorder.map_err(Exit::refused)?.attach(SOURCE, description);
        for (name, bytes) in &self.files {
            recorder = recorder.attach(name, bytes.as_slice());
        }
        Ok(recorder)
    }

    fn built_in(description: Description, recipe: Recipe) -> Outcome<Self> {
        let name = &description.name;
        let index = samples::find(name).ok_or_else(|| Exit::refused(samples::unknown(name)))?;
        if recipe.bodies > samples::MOST_BODIES {
            let most = samples::MOST_BODIES;
            return Err(Exit::refused(format_args!(
                "a scene has at most {most} bodies"
            )));
        }
        let (world, sample) = Running::open(index, recipe).map_err(Exit::failed)?;
        Ok(Self {
            sample: Some(sample),
            ..Self::new(description, world, Vec::new())?
        })
    }

    fn map(mut description: Description, map: &Map) -> Outcome<Self> {
        map.warnings().iter().for_each(exit::warn);
        if let Some((first, _)) = map.files().next() {
            first.clone_into(&mut description.name);
        }
        let files = map.files();
        let files = files.map(|(name, bytes)| (format!("{MAP_FILE_PREFIX}{name}"), bytes.to_vec()));
        Ok(Self {
            pixel_size: Some(map.pixel_size()),
            ..Self::new(description, map.world(), files.collect())?
        })
    }

    fn new(
        description: Description,
        mut world: World,
        files: Vec<(String, Vec<u8>)>,
    ) -> Outcome<Self> {
        if let Some(hz) = description.tick_hz {
            world.set_tick_hz(hz).map_err(Exit::refused)?;
        }
        if !description.solid.is_empty() && !matches!(description.kind, Kind::Map) {
            exit::warn("--solid changes only a map");
        }
        if description.level.is_some() && !matches!(description.kind, Kind::Map) {
            exit::warn("--level changes only an LDtk project");
        }
        if !matches!(description.kind, Kind::BuiltIn { .. }) {
            world.warnings().iter().for_each(exit::warn);
        }
        Ok(Self {
            world,
            sample: None,
            pixel_size: None,
            paths: Vec::new(),
            description,
            files,
        })
    }
}

/// What cannot be read is left for the scene's reader to explain.
fn holds_map(path: &Path) -> bool {
    let is_readable = fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() <= LARGEST_FILE);
    is_readable && fs::read(path).is_ok_and(|content| Map::is_map(&content))
}

fn not_a_scene(path: &Path, advice: &str) -> Exit {
    Exit::refused(format_args!("{}: this is {advice}", path.display()))
}
