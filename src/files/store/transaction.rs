//! Reading and changing a store that other copies of the game may be using too.

use std::path::Path;

use super::format::{Contents, StoredValues};
use super::place::{self, Turn};
use crate::error::{Error, Result, warn};
use crate::input::Saves;

/// What the store holds. `None` if it is damaged, which is for [`repair`] to deal with.
pub(super) fn read(path: &Path) -> Result<Option<StoredValues>> {
    match place::read(path)?.as_deref().map(Contents::parse) {
        None => Ok(Some(StoredValues::default())),
        Some(Contents::StoredValues(entries)) => Ok(Some(entries)),
        Some(Contents::Damaged(_)) => Ok(None),
        Some(Contents::Newer) => Err(newer(path)),
    }
}

/// Sets a damaged store aside, unless another copy has just done so. Gives what it then holds.
pub(super) fn repair(path: &Path) -> Result<StoredValues> {
    let turn = Turn::take(path)?;
    Ok(read_whole(path, &turn)?.unwrap_or_default())
}

/// Applies `saves` to the store as it is now, so what other copies saved is kept. If it has gone or
/// is damaged, they are applied to `known`. Gives what it then holds.
pub(super) fn write(path: &Path, saves: &Saves, known: &StoredValues) -> Result<StoredValues> {
    let turn = Turn::take(path)?;
    let mut entries = read_whole(path, &turn)?.unwrap_or_else(|| known.clone());
    saves.iter().for_each(|save| entries.apply(save));
    turn.write(&entries.to_text())?;
    Ok(entries)
}

/// `None` if the store is missing, or was damaged and has now been set aside.
fn read_whole(path: &Path, turn: &Turn<'_>) -> Result<Option<StoredValues>> {
    let problem = match place::read(path)?.as_deref().map(Contents::parse) {
        None => return Ok(None),
        Some(Contents::StoredValues(entries)) => return Ok(Some(entries)),
        Some(Contents::Newer) => return Err(newer(path)),
        Some(Contents::Damaged(problem)) => problem,
    };
    let stuck = |cause| Error::file(path, format!("{problem}; it cannot be set aside: {cause}"));
    let kept_as = turn.set_aside().map_err(stuck)?;
    let (path, kept_as) = (path.display(), kept_as.display());
    warn(format_args!(
        "{path}: {problem}; it is kept as {kept_as}, and a new store takes its place"
    ));
    Ok(None)
}

fn newer(path: &Path) -> Error {
    Error::file(path, "was written by a newer release of the game")
}
