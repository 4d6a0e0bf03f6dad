//! Assets in a browser. The page downloads them before `main` starts, so reading one never waits.
//!
//! It leaves them in the global `tickframeAssets`, a `Map` from each path to a `Uint8Array`. That is
//! plain data, which a page can also post to a worker.

use std::io::{self, Cursor};
use std::path::{Component, Path, PathBuf};

use wasm_bindgen::JsCast;
use web_sys::js_sys::{self, Map, Reflect, Uint8Array};

#[derive(Debug)]
pub(super) struct Folder {
    pub path: PathBuf,
}

impl Folder {
    pub(super) fn find() -> Self {
        let path = PathBuf::from("assets");
        Self { path }
    }

    /// What to say if the page has no assets at all.
    pub(super) fn absence(&self) -> Option<String> {
        let problem = "the page has downloaded no assets; it needs their list, `assets.txt`";
        (table().size() == 0).then(|| problem.to_owned())
    }
}

/// A file's content, and its length.
pub(crate) fn open(path: &Path) -> io::Result<(Cursor<Vec<u8>>, u64)> {
    let content = table().get(&key(path).into()).dyn_into::<Uint8Array>();
    let content = content.map_err(|_| io::ErrorKind::NotFound)?;
    Ok((Cursor::new(content.to_vec()), content.length().into()))
}

/// The names of the files and folders in `folder`. A folder's comes once for each file in it.
pub(super) fn names_in(folder: &Path) -> Vec<String> {
    let prefix = key(folder) + "/";
    let keys = table().keys().into_iter().flatten();
    let name = |key: String| Some(key.strip_prefix(&prefix)?.split('/').next()?.to_owned());
    keys.filter_map(|key| name(key.as_string()?)).collect()
}

fn table() -> Map {
    let table = Reflect::get(&js_sys::global(), &"tickframeAssets".into());
    table.and_then(JsCast::dyn_into).unwrap_or_default()
}

/// `path` with `.` and `..` worked out.
fn key(path: &Path) -> String {
    let mut parts = Vec::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if parts.last().is_some_and(|last| last != "..") => {
                parts.pop();
            }
            _ => parts.push(part.as_os_str().to_string_lossy()),
        }
    }
    parts.join("/")
}
