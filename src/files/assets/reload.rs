//! Reads an asset again when it is saved, while a game that is being developed runs in its window.
//!
//! A reader says with [`on_save`] how to do that. Assets are opened before the window is, so that
//! only takes a note. A thread runs while there are both a window and a note.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::path::is_in_crate;
use crate::error::{Result, catch_panic, warn};
use crate::files::watch::{WatchThread, WatchedFiles};

static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
    entries: Vec::new(),
    followed: BTreeSet::new(),
    redraw: None,
    thread: None,
});

type Redraw = Arc<dyn Fn() + Send + Sync>;

struct Registry {
    entries: Vec<Entry>,
    /// The paths that the thread was last given.
    followed: BTreeSet<PathBuf>,
    /// Set while a window is open.
    redraw: Option<Redraw>,
    thread: Option<WatchThread>,
}

struct Entry {
    paths: Vec<PathBuf>,
    target: Weak<dyn Send + Sync>,
    reload: Arc<dyn Fn() -> Result<()> + Send + Sync>,
}

/// Whether [`on_save`] would follow this file.
pub(crate) fn is_watched(path: &Path) -> bool {
    is_in_crate(path)
}

/// Calls `reload` with `target`, on another thread, after each save of any of `paths`, and then
/// wakes the window. An error becomes a warning. It does nothing unless a path is an asset in the
/// game's crate.
///
/// It ends when `target` is dropped, so `reload` must not hold a clone of that.
pub(crate) fn on_save<T: Send + Sync + 'static>(
    paths: &[&Path],
    target: &Arc<T>,
    reload: impl Fn(&T) -> Result<()> + Send + Sync + 'static,
) {
    if paths.iter().any(|path| is_watched(path)) {
        register(paths, target, reload);
    }
}

fn register<T: Send + Sync + 'static>(
    paths: &[&Path],
    target: &Arc<T>,
    reload: impl Fn(&T) -> Result<()> + Send + Sync + 'static,
) {
    let target = Arc::downgrade(target);
    let entry = Entry {
        paths: paths.iter().map(PathBuf::from).collect(),
        target: target.clone(),
        reload: Arc::new(move || target.upgrade().map_or(Ok(()), |it| reload(&it))),
    };
    let mut registry = REGISTRY.lock();
    // Only when the list would have to grow, so that opening many files stays linear.
    if registry.entries.len() == registry.entries.capacity() {
        registry.forget_dropped();
        let live = registry.entries.len();
        registry.entries.reserve(live);
    }
    registry.entries.push(entry);
    if !paths.iter().all(|path| registry.followed.contains(*path)) {
        registry.tell_thread();
    }
}

/// Assets are watched until it is dropped.
#[derive(Debug)]
#[must_use]
pub(crate) struct Watching(());

/// Starts to watch for a window. `redraw` is called after each reload.
pub(crate) fn watch(redraw: impl Fn() + Send + Sync + 'static) -> Watching {
    let mut registry = REGISTRY.lock();
    registry.redraw = Some(Arc::new(redraw));
    registry.tell_thread();
    Watching(())
}

impl Drop for Watching {
    fn drop(&mut self) {
        let mut registry = REGISTRY.lock();
        registry.redraw = None;
        let thread = registry.thread.take();
        // Dropping the thread waits for it, and it may be waiting for the lock.
        drop(registry);
        drop(thread);
    }
}

impl Registry {
    fn forget_dropped(&mut self) {
        self.entries.retain(|it| it.target.strong_count() > 0);
    }

    /// Has the thread look at the entries, and starts it if it is needed.
    fn tell_thread(&mut self) {
        if self.thread.is_none() && self.redraw.is_some() && !self.entries.is_empty() {
            match WatchedFiles::new().and_then(|watched| watched.spawn("assets", reload_saved)) {
                Ok(thread) => self.thread = Some(thread),
                Err(cause) => {
                    warn(format_args!("the assets cannot be watched: {cause}"));
                    self.redraw = None;
                }
            }
        }
        if let Some(thread) = &self.thread {
            thread.wake();
        }
    }
}

/// A reader may open other assets, so none runs under the lock.
fn reload_saved(watched: &mut WatchedFiles, saved: &BTreeSet<PathBuf>) {
    let mut registry = REGISTRY.lock();
    registry.forget_dropped();
    let is_saved = |entry: &&Entry| entry.paths.iter().any(|path| saved.contains(path));
    let entries = registry.entries.iter();
    let reloads = Vec::from_iter(entries.clone().filter(is_saved).map(|it| it.reload.clone()));
    let paths = BTreeSet::from_iter(entries.flat_map(|it| &it.paths).cloned());
    registry.followed.clone_from(&paths);
    let redraw = registry.redraw.clone();
    drop(registry);

    if let Err(cause) = watched.follow(paths) {
        warn(format_args!("the assets cannot be watched: {cause}"));
    }
    // A file that was opened many times is complained of once.
    let failures = reloads.iter().filter_map(|it| catch_panic(&**it).err());
    for failure in BTreeSet::from_iter(failures.map(|it| it.to_string())) {
        warn(format_args!("{failure}; the game keeps what it had"));
    }
    if let Some(redraw) = redraw.filter(|_| !reloads.is_empty()) {
        redraw();
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::time::Duration;

    use super::*;
    use crate::error::Error;

    /// It is one test, since a process has one registry.
    #[test]
    fn a_file_is_read_again_after_each_save_while_it_is_held_and_a_window_is_open() {
        let folder = tempfile::tempdir().unwrap();
        let (path, draft) = (folder.path().join("a.txt"), folder.path().join("a.tmp"));
        let open = || {
            let (number, file) = (Arc::new(Mutex::new(0)), path.clone());
            register(&[&path], &number, move |number: &Mutex<u32>| {
                let text = fs::read_to_string(&file).map_err(Error::game)?;
                *number.lock() = text.parse().map_err(Error::game)?;
                Ok(())
            });
            number
        };
        let held = open();
        (0..10_000).for_each(|_| drop(open()));
        assert!(REGISTRY.lock().entries.len() < 10);
        assert!(REGISTRY.lock().thread.is_none());

        let (sender, redraws) = crossbeam_channel::unbounded();
        let shown = held.clone();
        let watching = watch(move || _ = sender.send(*shown.lock()));
        // The thread takes a moment to begin watching, and nothing tells when it has.
        let mut saves = (0..600).map(|_| {
            fs::write(&path, "1").unwrap();
            redraws.recv_timeout(Duration::from_millis(500))
        });
        assert!(saves.any(|shown| shown == Ok(1)));

        let next = || redraws.recv_timeout(Duration::from_secs(300)).unwrap();
        for number in 2..4 {
            fs::write(&draft, number.to_string()).unwrap();
            fs::rename(&draft, &path).unwrap();
            while next() != number {}
        }
        fs::write(&path, "half").unwrap();
        assert_eq!(next(), 3);
        fs::write(&path, "4").unwrap();
        while next() != 4 {}

        drop(watching);
        assert!(REGISTRY.lock().thread.is_none());
    }
}
