//! Loading a scene or a map again whenever it is saved.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::control::Request;
use crate::error::{Error, Result, warn};
use crate::files::disk::{self, MEGABYTE};
use crate::files::watch::{WatchThread, WatchedFiles};
use crate::files::{Map, MapOptions, NamedFile};
use crate::graphics::DecodedImages;
use crate::input::{Files, Message};
use crate::runner::Remote;
use crate::world::World;

/// The limit of both a scene file and a map.
const MAX_FILE_BYTES: u64 = 64 * MEGABYTE;

/// Sends a run a scene or a map whenever that, or a file that it names, is saved (feature `watch`).
///
/// The next tick finds it in [`Input::reloaded`](crate::Input::reloaded). One that is refused is not
/// sent: the picture gets its [error](crate::Sample::load_error) instead. Between saves it wakes no
/// thread. Dropping it stops it.
///
/// ```no_run
/// use tickframe::prelude::*;
/// use tickframe::{MapOptions, Watcher};
///
/// # #[cfg(feature = "window")] {
/// let options = MapOptions::new().solid("walls");
/// let app = App::new(options.open("level.tmx")?.world());
/// let _watcher = Watcher::start("level.tmx", &options, app.remote())?;
/// app.run_fn(move |tick| match tick.input.reloaded() {
///     Some(files) => tick.world.reload(files, &options),
///     None => Ok(()),
/// })?;
/// # }
/// # Ok::<(), tickframe::Error>(())
/// ```
#[must_use]
pub struct Watcher {
    _thread: WatchThread,
}

impl Watcher {
    /// Reads the files once, to learn which they are. A map is checked with `options`.
    ///
    /// # Errors
    /// The system can watch no more folders, or start no thread.
    pub fn start(path: impl AsRef<Path>, options: &MapOptions, remote: Remote) -> Result<Self> {
        let path = path.as_ref();
        let failed =
            |cause: &dyn fmt::Display| Error::file(path, format!("cannot be watched: {cause}"));
        let mut watched = WatchedFiles::new().map_err(|cause| failed(&cause))?;
        let mut watch = Watch {
            path: path.to_owned(),
            options: options.clone(),
            remote,
            last: None,
            images: DecodedImages::default(),
        };
        let (_, tried) = load(path, options, &mut watch.images);
        watched.follow(tried).map_err(|cause| failed(&cause))?;
        let thread = watched.spawn("watcher", move |watched, _| watch.reload(watched));
        Ok(Self {
            _thread: thread.map_err(|cause| failed(&cause))?,
        })
    }
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").finish_non_exhaustive()
    }
}

struct Watch {
    path: PathBuf,
    options: MapOptions,
    remote: Remote,
    /// What was last sent, with which the next shares the files that are unchanged.
    last: Option<Files>,
    /// Those of the last map that loaded, so that checking the next decodes only what has changed.
    images: DecodedImages,
}

impl Watch {
    fn reload(&mut self, watched: &mut WatchedFiles) {
        let (mut loaded, mut tried) = load(&self.path, &self.options, &mut self.images);
        // What was saved in a folder before that was watched would be missed.
        while watched
            .follow(tried)
            .inspect_err(|cause| warn(cause))
            .unwrap_or(false)
        {
            (loaded, tried) = load(&self.path, &self.options, &mut self.images);
        }
        let sent = loaded.and_then(|(files, warnings)| {
            warnings.iter().for_each(warn);
            let files = self.share(files);
            self.remote
                .request(Request::Message(Message::Reload(files)))
        });
        let error = sent.inspect_err(|cause| warn(cause)).err();
        let error = error.map(|error| error.to_string().into());
        self.remote.request(Request::LoadError(error)).ok();
    }

    fn share(&mut self, mut files: Vec<NamedFile>) -> Files {
        let old = self.last.iter().flat_map(|last| last.list.iter().cloned());
        let old: HashMap<_, _> = old.collect();
        for (name, content) in &mut files {
            if let Some(old) = old.get(name).filter(|old| *old == content) {
                *content = Arc::clone(old);
            }
        }
        self.last.insert(Files { list: files.into() }).clone()
    }
}

/// A scene's or a map's files and its warnings, and every path that was tried on the way.
type Loaded = (Result<(Vec<NamedFile>, Vec<String>)>, Vec<PathBuf>);

fn load(path: &Path, options: &MapOptions, images: &mut DecodedImages) -> Loaded {
    let content = disk::read(path, MAX_FILE_BYTES);
    let is_named = |ending| (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case(ending));
    if ["tmx", "tmj", "ldtk"].into_iter().any(is_named) || content.as_deref().is_ok_and(Map::is_map)
    {
        let (map, mut tried) = options.try_open(path, images);
        tried.push(path.to_owned());
        let parts = |map: Map| {
            images.clone_from(map.images());
            let files = map
                .files()
                .map(|(name, content)| (name.to_owned(), content.into()));
            (files.collect(), map.warnings().to_vec())
        };
        return (map.map(parts), tried);
    }
    let scene = content.and_then(|content| {
        let world = World::from_file(path, &content)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Ok((vec![(name.into(), content.into())], world.warnings()))
    });
    (scene, vec![path.to_owned()])
}
