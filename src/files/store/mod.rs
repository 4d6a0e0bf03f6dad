//! Saved values on the disk.

#[cfg(not(web))]
mod file;
mod format;
#[cfg(web)]
mod local_storage;
mod transaction;
mod writer;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result, warn};
use crate::input::{Command, Saved};
#[cfg(not(web))]
use file as place;
use format::StoredValues;
#[cfg(web)]
use local_storage as place;
pub(crate) use writer::StoreWriter;

/// A file that keeps a game's [saved values](crate::Tick::save) from one run to the next: scores,
/// volumes, bindings and other settings.
///
/// Its values reach the game as the first tick's input, so a recording holds them. A replay takes
/// them from there, and writes nothing. Several copies of a game can share one store.
///
/// ```
/// use tickframe::prelude::*;
/// use tickframe::Store;
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("store.json");
/// for run in [1.0, 2.0] {
///     let mut game = Simulation::from_fn(World::new(), |tick| {
///         tick.save("runs", tick.saved("runs").number().unwrap_or(0.0) + 1.0)
///     });
///     game.set_store(Store::at(&path)?)?;
///     game.step(&[])?;
///     game.finish()?;
///     assert_eq!(game.saved("runs").number(), Some(run));
/// }
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Store {
    path: PathBuf,
    entries: StoredValues,
    /// Those of the entries that a game can use.
    saved: Saved,
    /// Why a damaged file could not be set aside.
    error: Option<Arc<str>>,
}

impl Store {
    /// Opens `game/store.json` in the user's folder for data: `~/.local/share` on Linux,
    /// `%APPDATA%` on Windows, and `~/Library/Application Support` on macOS. A browser keeps it in
    /// local storage.
    ///
    /// # Errors
    /// `game` cannot be a folder's name, there is no such folder, or as for [`at`](Self::at).
    pub fn open(game: &str) -> Result<Self> {
        let is_allowed = |c: char| c.is_alphanumeric() || " -_.".contains(c);
        if !game.chars().all(is_allowed) || !game.starts_with(char::is_alphanumeric) {
            let problem =
                "must begin with a letter or a digit, and have only those, spaces, -, _ and .";
            return Err(Error::invalid(
                format!("the store's name \"{game:.40}\""),
                problem,
            ));
        }
        let homeless = || Error::invalid("the store", "has no folder, since the user has no home");
        Self::at(
            place::root()
                .ok_or_else(homeless)?
                .join(game)
                .join("store.json"),
        )
    }

    /// Opens the store at `path`. Nothing is created until a value is saved. A damaged file is
    /// renamed, with a warning, and the store starts empty. An entry that cannot be used is skipped,
    /// with a warning, and stays in the file.
    ///
    /// # Errors
    /// The file cannot be read, or is in a newer format. It is then left as it is.
    pub fn at(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref().to_owned();
        #[cfg(not(web))]
        place::tidy(&path);
        let (entries, error) = match transaction::read(&path)? {
            Some(entries) => (entries, None),
            None => match transaction::repair(&path) {
                Ok(entries) => (entries, None),
                // The game still starts, and each write tries again.
                Err(why) => {
                    warn(&why);
                    (StoredValues::default(), Some(why.to_string().into()))
                }
            },
        };
        Ok(Self {
            saved: usable_values(&entries, &path),
            path,
            entries,
            error,
        })
    }

    /// Where its file is, or will be.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn values(&self) -> &[Command] {
        self.saved.values()
    }

    pub(crate) fn into_writer(self) -> StoreWriter {
        StoreWriter::new(self.path, self.entries, self.error)
    }
}

fn usable_values(entries: &StoredValues, path: &Path) -> Saved {
    let mut saved = Saved::default();
    let values = entries.values();
    let mut refusals = values.filter_map(|entry| entry.and_then(|it| saved.set(&it)).err());
    if let Some(first) = refusals.next() {
        let skipped = match refusals.count() {
            0 => "that entry is skipped".to_owned(),
            others => format!("that entry and {others} more are skipped"),
        };
        warn(format_args!("{}: {first}; {skipped}", path.display()));
    }
    saved
}
