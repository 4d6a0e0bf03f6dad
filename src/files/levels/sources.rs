//! Where a map's files come from, and the record of those that were read.
//!
//! A file's name is its path with `/` between the parts and `..` worked out by spelling alone, as
//! the editors do. So the same files open on any system, from a disk or from memory.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::files::disk;
use crate::files::levels::limits::Budget;

/// A file's name and content.
pub(crate) type NamedFile = (String, Arc<[u8]>);

#[derive(Debug, Default)]
pub(crate) struct Sources {
    /// What names are relative to. With `None`, only `given` is read.
    folder: Option<PathBuf>,
    given: HashMap<String, Arc<[u8]>>,
    /// In the order of reading, so the map is first.
    pub read: Vec<NamedFile>,
    /// Every path that was asked for, whether or not it could be read.
    pub tried: Vec<PathBuf>,
}

impl Sources {
    pub(crate) fn in_folder(folder: &Path) -> Self {
        Self {
            folder: Some(folder.to_owned()),
            ..Self::default()
        }
    }

    pub(crate) fn in_memory(files: Vec<NamedFile>) -> Self {
        Self {
            given: files.into_iter().collect(),
            ..Self::default()
        }
    }

    /// The path to show for a file.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        let folder = self.folder.as_deref().unwrap_or(Path::new(""));
        folder.join(name)
    }

    pub(crate) fn read(
        &mut self,
        name: &str,
        limit: u64,
        budget: &mut Budget,
    ) -> Result<Arc<[u8]>> {
        let path = self.path(name);
        let refuse = |problem: String| Error::file(&path, problem);
        budget.files.add(1).map_err(refuse)?;
        self.tried.push(path.clone());
        let known = self.given.get(name).cloned();
        let bytes = match (known, &self.folder) {
            (Some(bytes), _) => bytes,
            (None, Some(_)) => disk::read(&path, limit)?.into(),
            (None, None) => return Err(refuse("it is not among the files given".to_owned())),
        };
        if bytes.len() as u64 > limit {
            return Err(disk::too_large(&path, limit));
        }
        budget.file_bytes.add(bytes.len() as u64).map_err(refuse)?;
        self.read.push((name.to_owned(), Arc::clone(&bytes)));
        Ok(bytes)
    }
}

/// The name of the file that the file `from` calls `reference`.
pub(crate) fn resolve(from: &str, reference: &str) -> String {
    let reference = reference.replace('\\', "/");
    let absolute = reference.starts_with('/') || reference.get(1..3) == Some(":/");
    let folder = match from.rfind('/') {
        Some(end) if !absolute => &from[..=end],
        _ => "",
    };
    let whole = format!("{folder}{reference}");
    let relative = whole.trim_start_matches('/');
    let mut parts = Vec::new();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = &whole[..whole.len() - relative.len()];
    format!("{root}{}", parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::resolve;

    #[test]
    fn a_reference_is_relative_to_the_file_that_makes_it() {
        assert_eq!(resolve("level.tmx", "./art//a.png"), "art/a.png");
        assert_eq!(resolve("kit/crate.tx", "..\\a.tsx"), "a.tsx");
        assert_eq!(resolve("../kit/a.tsx", "../../a.png"), "../../a.png");
        assert_eq!(resolve("kit/a.tsx", "/art/a.png"), "/art/a.png");
        assert_eq!(resolve("kit/a.tsx", "C:\\art\\a.png"), "C:/art/a.png");
    }
}
