//! Finds the folder of assets on a disk. It goes by where the program is and how it was started, so
//! no path of the machine that built it is compiled in.

use std::path::{Path, PathBuf};
use std::{env, fs};

const NAME: &str = "assets";

#[derive(Debug)]
pub(super) struct Folder {
    pub path: PathBuf,
    /// It belongs to the game's source, so the game is being developed.
    pub is_in_crate: bool,
    /// If there is no such folder, each place where it was looked for.
    searched: Vec<PathBuf>,
}

impl Folder {
    pub(super) fn find() -> Self {
        // A launcher may be a link to the program.
        let program = env::current_exe().unwrap_or_default();
        let program = if program.is_symlink() {
            program.canonicalize().unwrap_or(program)
        } else {
            program
        };
        let shipped = shipped_places(&program).into_iter().map(|it| (it, false));
        let crates = crate_places(&program).into_iter().map(|it| (it, true));
        let mut searched = Vec::new();
        for (place, is_in_crate) in shipped.chain(crates) {
            let path = place.join(NAME);
            if path.is_dir() {
                return Self {
                    path,
                    is_in_crate,
                    searched: Vec::new(),
                };
            }
            if !searched.contains(&place) {
                searched.push(place);
            }
        }
        Self {
            path: searched[0].join(NAME),
            is_in_crate: false,
            searched,
        }
    }

    /// What to say if the folder itself is missing.
    pub(super) fn absence(&self) -> Option<String> {
        let places = Vec::from_iter(self.searched.iter().map(|it| it.display().to_string()));
        (!places.is_empty())
            .then(|| format!("there is no folder `{NAME}` in {}", places.join(" or in ")))
    }
}

/// Beside the program, and among the resources of a macOS bundle.
fn shipped_places(program: &Path) -> Vec<PathBuf> {
    let beside = program.parent().unwrap_or(program);
    let mut places = vec![beside.to_owned()];
    if beside.ends_with("Contents/MacOS") {
        places.push(beside.with_file_name("Resources"));
    }
    places
}

/// The crates that the program may have been built from, the likeliest first.
fn crate_places(program: &Path) -> Vec<PathBuf> {
    let mut places = Vec::from_iter(env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from));
    // Cargo keeps a lock in each profile's folder. Tests and examples lie one level below that.
    let mut folders = program.ancestors().skip(1).take(2);
    if places.is_empty() && folders.any(|it| it.join(".cargo-lock").exists()) {
        if let Some(root) = program.ancestors().find(|it| is_crate(it)) {
            let member = root.join(program.file_stem().unwrap_or_default());
            places.extend([member, root.to_owned()]);
        }
        // The target folder may be outside the crate.
        places.extend(env::current_dir());
    }
    places.retain(|it| is_crate(it));
    places
}

fn is_crate(folder: &Path) -> bool {
    folder.join("Cargo.toml").is_file()
}

/// The names of the files and folders in `folder`.
pub(super) fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    (entries.filter_map(|entry| entry.file_name().into_string().ok())).collect()
}
