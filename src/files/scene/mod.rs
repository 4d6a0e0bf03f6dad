//! Scene files: a world as JSON that a person can type. `docs/file-formats.md` is the reference.
//!
//! Every later release reads version 1, so a key's meaning and default never change.

mod body;
mod format;
mod joint;
mod names;
mod part;
mod read;
#[cfg(test)]
mod round_trip;
mod write;
mod zone;

use std::io;
use std::path::Path;

use super::disk::{self, MEGABYTE};
use super::{json, text};
use crate::error::{Error, Result};
use crate::world::World;
use format::MAX_FILE_BYTES;
use read::Plan;

impl World {
    /// Reads a scene file, in UTF-8 or UTF-16. Comments and trailing commas are allowed.
    ///
    /// # Errors
    /// The file cannot be read, or is refused. The error gives the line and column, the body and
    /// the cause.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_file(path, &disk::read(path, MAX_FILE_BYTES)?)
    }

    /// `content` has been read from `path`.
    pub(crate) fn from_file(path: &Path, content: &[u8]) -> Result<Self> {
        (decode(content).and_then(build)).map_err(|problem| Error::file(path, problem))
    }

    /// Reads a scene from text, or from the bytes of a scene file.
    ///
    /// ```
    /// use tickframe::World;
    ///
    /// let world = World::from_json(r#"{"bodies": [{"name": "ball", "shape": {"circle": 0.5}}]}"#)?;
    /// assert!(world.find("ball").is_some());
    /// # Ok::<(), tickframe::Error>(())
    /// ```
    ///
    /// # Errors
    /// The scene is refused, as by [`Self::open`].
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self> {
        decode(json.as_ref())
            .and_then(build)
            .map_err(|problem| Error::invalid("the scene", format!("is refused: {problem}")))
    }

    /// Writes [`Self::to_json`] to a file.
    ///
    /// # Errors
    /// The file cannot be written, or the scene is past a limit and so would not open again. An
    /// older file at `path` is then left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let json = self.to_json();
        decode(json.as_bytes())
            .and_then(|text| json::read(text, |root| Plan::read(root).map(drop)))
            .map_err(|problem| {
                let problem = format!("the scene would not open again: {problem}");
                Error::write(path, io::Error::new(io::ErrorKind::InvalidData, problem))
            })?;
        disk::write_atomically(path, json.as_bytes())
    }

    /// The settings, camera, bodies and joints as they stand now, as a scene file.
    ///
    /// A scene file does not hold images, a map's tiles, the cameras of single players, the random
    /// generator, the time, contacts or sleep. A body that was drawn by images alone is drawn as its
    /// colliders when it is opened. To continue a run bit for bit, clone the world instead.
    pub fn to_json(&self) -> String {
        write::scene(self)
    }
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        let megabytes = MAX_FILE_BYTES / MEGABYTE;
        return Err(format!("it is larger than the limit of {megabytes} MB"));
    }
    Ok(text::decode(bytes)?.into_owned())
}

fn build(text: String) -> Result<World, String> {
    json::read(text, |root| Plan::read(root)?.build())
}
