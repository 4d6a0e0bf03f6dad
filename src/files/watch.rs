//! Learns when files are saved. Only this file names notify.
//!
//! Editors replace a file when they save it, so it is the folders that are watched. Between saves no
//! thread wakes.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

/// A save is several changes, and is taken to be over after this long without one.
const QUIET: Duration = Duration::from_millis(50);
/// A file that never stops changing is reported this often all the same.
const LONGEST_WAIT: Duration = Duration::from_millis(250);

enum Signal {
    /// These paths changed. With none, any file may have.
    Changed(Vec<PathBuf>),
    #[cfg(all(feature = "window", not(web)))]
    Wake,
    Stop,
}

/// A set of files that are watched.
pub(crate) struct WatchedFiles {
    system: RecommendedWatcher,
    sender: mpsc::Sender<Signal>,
    signals: mpsc::Receiver<Signal>,
    /// From the system's name for a file to the paths by which it is followed. A link counts, and so
    /// does what it points to.
    files: BTreeMap<PathBuf, Vec<PathBuf>>,
    folders: BTreeSet<PathBuf>,
}

/// Dropping it stops the thread, and waits for that.
pub(crate) struct WatchThread {
    sender: mpsc::Sender<Signal>,
    thread: Option<JoinHandle<()>>,
}

impl WatchedFiles {
    pub(crate) fn new() -> io::Result<Self> {
        let (sender, signals) = mpsc::channel();
        let changes = sender.clone();
        let on_event = move |event: notify::Result<notify::Event>| {
            let paths = event.map(|event| event.paths).unwrap_or_default();
            changes.send(Signal::Changed(paths)).ok();
        };
        // Reading a file, as loading does, is no event.
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        Ok(Self {
            system: RecommendedWatcher::new(on_event, config).map_err(io::Error::other)?,
            sender,
            signals,
            files: BTreeMap::new(),
            folders: BTreeSet::new(),
        })
    }

    /// Watches just `paths`, and says whether that took a folder that was not watched.
    pub(crate) fn follow(&mut self, paths: impl IntoIterator<Item = PathBuf>) -> io::Result<bool> {
        self.files.clear();
        let mut folders = BTreeSet::new();
        for given in paths {
            let path = std::path::absolute(&given)?;
            for path in [path.canonicalize().ok(), Some(path)].into_iter().flatten() {
                // A file that is missing may be in a folder that is missing too.
                let mut above = path.ancestors().skip(1);
                let found = above
                    .find_map(|it| Some((it.canonicalize().ok()?, path.strip_prefix(it).ok()?)));
                if let Some((folder, rest)) = found {
                    let names = self.files.entry(folder.join(rest)).or_default();
                    names.push(given.clone());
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

    /// Starts a thread that calls `on_save` after each save, with those of the paths that it changed.
    pub(crate) fn spawn(
        mut self,
        name: &str,
        mut on_save: impl FnMut(&mut Self, &BTreeSet<PathBuf>) + Send + 'static,
    ) -> io::Result<WatchThread> {
        let sender = self.sender.clone();
        let thread = thread::Builder::new().name(name.to_owned());
        let thread = Some(thread.spawn(move || self.run(&mut on_save))?);
        Ok(WatchThread { sender, thread })
    }

    fn run(&mut self, on_save: &mut dyn FnMut(&mut Self, &BTreeSet<PathBuf>)) {
        // When the save that is under way began, and when it last changed a file.
        let mut save: Option<(Instant, Instant)> = None;
        let mut saved = BTreeSet::new();
        loop {
            let due = save.map(|(began, last)| (last + QUIET).min(began + LONGEST_WAIT));
            let signal = match due.map(|due| due.saturating_duration_since(Instant::now())) {
                Some(Duration::ZERO) => {
                    save = None;
                    on_save(self, &std::mem::take(&mut saved));
                    continue;
                }
                Some(wait) => self.signals.recv_timeout(wait).ok(),
                None => Some(self.signals.recv().unwrap_or(Signal::Stop)),
            };
            match signal {
                Some(Signal::Changed(paths)) => {
                    let files = self.files_under(&paths);
                    if !files.is_empty() {
                        let now = Instant::now();
                        save = Some((save.map_or(now, |(began, _)| began), now));
                        saved.extend(files);
                    }
                }
                #[cfg(all(feature = "window", not(web)))]
                Some(Signal::Wake) => on_save(self, &BTreeSet::new()),
                Some(Signal::Stop) => return,
                None => {}
            }
        }
    }

    /// The followed files that a change to `paths` concerns. A folder on the way to a file counts as
    /// the file.
    fn files_under(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        if paths.is_empty() {
            return self.files.values().flatten().cloned().collect();
        }
        let under = paths.iter().flat_map(|path| {
            let following = self.files.range(path.clone()..);
            following.take_while(move |(file, _)| file.starts_with(path))
        });
        under.flat_map(|(_, names)| names).cloned().collect()
    }
}

impl WatchThread {
    /// Has the thread call its function at once with no paths, so that it can follow other files.
    #[cfg(all(feature = "window", not(web)))]
    pub(crate) fn wake(&self) {
        self.sender.send(Signal::Wake).ok();
    }
}

impl Drop for WatchThread {
    fn drop(&mut self) {
        self.sender.send(Signal::Stop).ok();
        self.thread.take().map(JoinHandle::join);
    }
}
