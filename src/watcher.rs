//! Loading a scene or a map again whenever it is saved. Only this module names notify.
//!
//! Editors replace a file when they save it, so it is the folders that are watched.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{fmt, io};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::control::Request;
use crate::error::{Error, Result, warn};
use crate::files::disk::{self, MEGABYTE};
use crate::files::{Map, MapOptions};
use crate::graphics::DecodedImages;
use crate::input::{Files, Message};
use crate::runner::Remote;
use crate::world::World;

/// A save is several changes, and is taken to be over after this long without one.
const QUIET: Duration = Duration::from_millis(50);
/// A file that never stops changing is loaded this often all the same.
const LONGEST_WAIT: Duration = Duration::from_millis(250);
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
/// # #[cfg(feature = "app")] {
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
    signals: mpsc::Sender<Signal>,
    thread: Option<JoinHandle<()>>,
}

enum Signal {
    /// These paths changed. With none, any file may have.
    Changed(Vec<PathBuf>),
    Stop,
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
        let (signals, received) = mpsc::channel();
        let sender = signals.clone();
        let on_event = move |event: notify::Result<notify::Event>| {
            let paths = event.map(|event| event.paths).unwrap_or_default();
            sender.send(Signal::Changed(paths)).ok();
        };
        // Reading a file, as loading does, is no event.
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watch = Watch {
            system: RecommendedWatcher::new(on_event, config).map_err(|cause| failed(&cause))?,
            path: path.to_owned(),
            options: options.clone(),
            remote,
            files: BTreeSet::new(),
            folders: BTreeSet::new(),
            last: None,
            images: DecodedImages::default(),
        };
        let (_, tried) = load(path, options, &mut watch.images);
        watch.follow(tried).map_err(|cause| failed(&cause))?;
        let thread = thread::Builder::new().name("watcher".to_owned());
        let thread = thread.spawn(move || watch.run(&received));
        Ok(Self {
            signals,
            thread: Some(thread.map_err(|cause| failed(&cause))?),
        })
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.signals.send(Signal::Stop).ok();
        self.thread.take().map(JoinHandle::join);
    }
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").finish_non_exhaustive()
    }
}

struct Watch {
    system: RecommendedWatcher,
    path: PathBuf,
    options: MapOptions,
    remote: Remote,
    /// As the system names them. A link counts, and so does what it points to.
    files: BTreeSet<PathBuf>,
    folders: BTreeSet<PathBuf>,
    /// What was last sent, with which the next shares the files that are unchanged.
    last: Option<Files>,
    /// Those of the last map that loaded, so that checking the next decodes only what has changed.
    images: DecodedImages,
}

/// A file's name and content.
type File = (String, Arc<[u8]>);

impl Watch {
    fn run(&mut self, signals: &mpsc::Receiver<Signal>) {
        // When the save that is under way began, and when it last changed a file.
        let mut save: Option<(Instant, Instant)> = None;
        loop {
            let due = save.map(|(began, last)| (last + QUIET).min(began + LONGEST_WAIT));
            let signal = match due.map(|due| due.saturating_duration_since(Instant::now())) {
                Some(Duration::ZERO) => {
                    save = None;
                    self.reload();
                    continue;
                }
                Some(wait) => signals.recv_timeout(wait).ok(),
                None => Some(signals.recv().unwrap_or(Signal::Stop)),
            };
            match signal {
                Some(Signal::Changed(paths)) if self.concerns(&paths) => {
                    let now = Instant::now();
                    save = Some((save.map_or(now, |(began, _)| began), now));
                }
                Some(Signal::Stop) => return,
                _ => {}
            }
        }
    }

    /// A folder on the way to a file counts as the file.
    fn concerns(&self, paths: &[PathBuf]) -> bool {
        let leads_to_file = |path: &PathBuf| {
            let next = self.files.range(path.clone()..).next();
            next.is_some_and(|file| file.starts_with(path))
        };
        paths.is_empty() || paths.iter().any(leads_to_file)
    }

    fn reload(&mut self) {
        let (mut loaded, mut tried) = load(&self.path, &self.options, &mut self.images);
        // What was saved in a folder before that was watched would be missed.
        while self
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

    fn share(&mut self, mut files: Vec<File>) -> Files {
        let old = self.last.iter().flat_map(|last| last.list.iter().cloned());
        let old: HashMap<_, _> = old.collect();
        for (name, content) in &mut files {
            if let Some(old) = old.get(name).filter(|old| *old == content) {
                *content = Arc::clone(old);
            }
        }
        self.last.insert(Files { list: files.into() }).clone()
    }

    /// Watches `paths`, and says whether that took a folder that was not watched.
    fn follow(&mut self, paths: Vec<PathBuf>) -> io::Result<bool> {
        self.files.clear();
        let mut folders = BTreeSet::new();
        for path in paths {
            let path = std::path::absolute(path)?;
            for path in [path.canonicalize().ok(), Some(path)].into_iter().flatten() {
                // A file that is missing may be in a folder that is missing too.
                let mut above = path.ancestors().skip(1);
                let found = above
                    .find_map(|it| Some((it.canonicalize().ok()?, path.strip_prefix(it).ok()?)));
                if let Some((folder, rest)) = found {
                    self.files.insert(folder.join(rest));
                    folders.insert(folder);
                }
            }
        }
        for folder in self.folders.difference(&folders) {
            // It fails for one that has been deleted.
            self.system.unwatch(folder).ok();
        }
        let has_new = !folders.is_subset(&self.folders);
        self.folders = folders;
        // Also those that were watched, since a folder may have been replaced by another.
        for folder in &self.folders {
            (self.system.watch(folder, RecursiveMode::NonRecursive)).map_err(io::Error::other)?;
        }
        Ok(has_new)
    }
}

/// A scene's or a map's files and its warnings, and every path that was tried on the way.
type Loaded = (Result<(Vec<File>, Vec<String>)>, Vec<PathBuf>);

fn load(path: &Path, options: &MapOptions, images: &mut DecodedImages) -> Loaded {
    let content = disk::read(path, MAX_FILE_BYTES);
    let has_xml_name = path
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("tmx"));
    if has_xml_name || content.as_deref().is_ok_and(Map::is_map) {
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
