//! From an atlas's files to its contents.

use std::path::{Path, PathBuf};

use super::contents::{self, Contents, MAX_FRAMES, Picture};
use super::{foreign, json};
use crate::error::{Error, Result};
use crate::files::aseprite::{self, Composer, Document};
use crate::files::disk::MEGABYTE;
use crate::files::{self, image, text};

const MAX_FILE_BYTES: u64 = 64 * MEGABYTE;

/// Gives a file's content, if it is within a limit in bytes.
pub(super) type Source<'a> = &'a dyn Fn(&Path, u64) -> Result<Vec<u8>>;

/// Also gives the paths that were read.
pub(super) fn read(path: &Path, source: Source<'_>) -> Result<(Contents, Vec<PathBuf>)> {
    let (file, mut paths) = (source(path, MAX_FILE_BYTES)?, vec![path.to_owned()]);
    let contents = if aseprite::is_aseprite(&file) {
        of_aseprite(&file)
    } else if let Some(problem) = foreign::of_bytes(&file) {
        Err(problem)
    } else {
        let mut open = |name: Option<&str>| {
            let (path, bytes) = read_picture(path, name, source)?;
            let picture = image::decode(&bytes, None).map_err(|error| Error::file(&path, error));
            paths.push(path);
            picture
        };
        let text = text::decode(&file);
        text.and_then(|text| {
            files::json::read(text.into_owned(), |root| json::read(root, &mut open))
        })
    };
    Ok((
        contents.map_err(|problem| Error::file(path, problem))?,
        paths,
    ))
}

/// Exporters often write a path of the artist's machine, so the picture may also be beside the atlas.
fn read_picture(
    atlas: &Path,
    name: Option<&str>,
    source: Source<'_>,
) -> Result<(PathBuf, Vec<u8>)> {
    let read = |path: PathBuf| source(&path, image::MAX_FILE_BYTES).map(|bytes| (path, bytes));
    let Some(name) = name.map(|name| name.replace('\\', "/")) else {
        return read(atlas.with_extension("png"));
    };
    let beside = atlas.with_file_name(name.rsplit('/').next().unwrap_or_default());
    if name.starts_with('/') || name.get(1..3) == Some(":/") {
        return read(beside);
    }
    read(atlas.with_file_name(name)).or_else(|error| read(beside).map_err(|_| error))
}

fn of_aseprite(file: &[u8]) -> Result<Contents, String> {
    let document = Document::read(file)?;
    if document.frames.len() > MAX_FRAMES {
        return Err(format!(
            "there are more frames than the limit of {MAX_FRAMES}"
        ));
    }
    let mut composer = Composer::new(&document, document.frames.len())?;
    let frames = document.frames.iter().enumerate().map(|(index, frame)| {
        Ok(Picture {
            name: index.to_string(),
            cel: contents::trimmed(composer.next_frame()?, frame.duration),
            border: None,
        })
    });
    let mut contents = Contents::of_frames(frames.collect::<Result<_, String>>()?, true);
    for tag in document.tags {
        contents.add_tag(tag)?;
    }
    for slice in document.slices {
        contents.add_slice(slice)?;
    }
    Ok(contents)
}
