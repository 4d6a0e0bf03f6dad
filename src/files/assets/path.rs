//! An asset's path from its name, and help with a name that is wrong.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::platform::{Folder, names_in};
use crate::files::spelling;

/// It is empty until the game names an asset, so one that has none never looks for the folder.
static FOLDER: OnceLock<Folder> = OnceLock::new();

/// The path of a file in the game's `assets` folder, for any `open`.
///
/// The folder is the one beside the program, whatever the working directory. If there is none, it is
/// the one beside `Cargo.toml`, for a program that cargo runs or that lies where cargo built it. In a
/// browser, it is what the page has downloaded. Either kind of slash separates folders in `name`.
///
/// With the `watch` feature, a picture or a sound from the crate's folder is read again whenever it
/// is saved while an `App` runs. That changes what is seen and heard, and nothing that a tick reads.
///
/// ```no_run
/// use tickframe::{Image, Map, asset};
///
/// let hero = Image::open(asset("hero.png"))?;
/// let level = Map::open(asset("levels/first.tmx"))?;
/// # Ok::<(), tickframe::Error>(())
/// ```
#[must_use]
pub fn asset(name: impl AsRef<str>) -> PathBuf {
    let mut path = FOLDER.get_or_init(Folder::find).path.clone();
    let parts = name.as_ref().split(['/', '\\']);
    path.extend(parts.filter(|part| !matches!(*part, "" | ".")));
    path
}

/// The folder of assets and the rest of `path`, if `path` is in that folder.
fn split(path: &Path) -> Option<(&'static Folder, &Path)> {
    let folder = FOLDER.get()?;
    Some((folder, path.strip_prefix(&folder.path).ok()?))
}

/// Whether `path` is an asset of a game that is being developed.
#[cfg(not(web))]
pub(super) fn is_in_crate(path: &Path) -> bool {
    split(path).is_some_and(|(folder, _)| folder.is_in_crate)
}

/// More to say about a file that is missing, if it is an asset.
pub(crate) fn why_missing(path: &Path) -> Option<String> {
    let (folder, _) = split(path)?;
    folder.absence().or_else(|| {
        let (written, names) = first_unknown(path)?;
        letter_case(written, &names).or_else(|| {
            let nearest = spelling::nearest(written, names.iter().map(String::as_str))?;
            Some(format!("did you mean \"{nearest}\"?"))
        })
    })
}

/// Windows and macOS open a file whatever its letter case, so their developers would otherwise learn
/// of a wrong one from their players.
#[cfg(not(web))]
pub(crate) fn warn_of_letter_case(path: &Path) {
    if cfg!(any(windows, target_os = "macos"))
        && is_in_crate(path)
        && let Some((written, names)) = first_unknown(path)
        && let Some(problem) = letter_case(written, &names)
    {
        crate::error::warn(format_args!("{}: {problem}", path.display()));
    }
}

/// The first part of an asset's path that its folder does not list, and what that folder does list.
fn first_unknown(path: &Path) -> Option<(&str, Vec<String>)> {
    let (folder, rest) = split(path)?;
    let mut folder = folder.path.clone();
    for part in rest {
        let (part, names) = (part.to_str()?, names_in(&folder));
        if part != ".." && !names.iter().any(|name| name == part) {
            return Some((part, names));
        }
        folder.push(part);
    }
    None
}

fn letter_case(written: &str, names: &[String]) -> Option<String> {
    let lower = written.to_lowercase();
    let actual = names.iter().find(|name| name.to_lowercase() == lower)?;
    Some(format!(
        "write \"{actual}\" for \"{written}\", since letter case counts on Linux and in a browser"
    ))
}
