//! Shares the rows of tiles among cores. A tile's pixels do not depend on which of them paints it.

use std::num::NonZero;
use std::sync::LazyLock;
use std::thread;

use parking_lot::Mutex;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// Beyond this, memory sets the pace.
const MOST_CORES: usize = 8;
/// So many small items in a tile cost about as much as the tile itself.
const ENTRIES_A_TILE: usize = 16;
/// The work that a thread is worth, in tiles. It takes about half a millisecond.
const TILES_A_THREAD: usize = 200;
/// A scene that is only being opened or uncovered has fewer large draws in a row than this.
const STEADY_DRAWS: u8 = 10;

static CORES: LazyLock<usize> = LazyLock::new(|| {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    cores.min(MOST_CORES)
});

/// Not rayon's global pool, in which a frame could wait behind a step of the physics.
static HELPERS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let pool = ThreadPoolBuilder::new().num_threads(*CORES - 1);
    pool.thread_name(|_| "painter".to_owned()).build().ok()
});

/// The most threads that ever paint at once.
pub(crate) fn cores() -> usize {
    *CORES
}

/// Follows how much there is to paint, so that no thread is started for a small or a still scene.
#[derive(Debug, Default)]
pub(super) struct Workload {
    large_draws: u8,
}

impl Workload {
    /// How many threads are worth using on so many tiles, which have `entries` items in all.
    pub(super) fn threads(&mut self, tiles: usize, entries: usize) -> usize {
        let worthwhile = (tiles + entries / ENTRIES_A_TILE) / TILES_A_THREAD;
        if self.large_draws >= STEADY_DRAWS {
            return worthwhile.min(cores());
        }
        self.large_draws = if worthwhile > 1 {
            self.large_draws + 1
        } else {
            0
        };
        1
    }
}

/// Does each of `jobs` with one of `workers`. The first of those is the calling thread's.
pub(super) fn share<W: Send, J>(
    workers: &mut [W],
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut W, J) + Sync,
) {
    let jobs = Mutex::new(jobs);
    let next = || jobs.lock().next();
    let Some((own, others)) = workers.split_first_mut() else {
        return;
    };
    let mut run_own = || std::iter::from_fn(next).for_each(|job| work(own, job));
    // Known at compile time, so that the pool is no part of a page's download.
    let is_shared = !cfg!(web) && !others.is_empty();
    match is_shared.then(|| HELPERS.as_ref()).flatten() {
        Some(helpers) => helpers.in_place_scope(|scope| {
            for worker in others {
                scope.spawn(|_| {
                    while let Some(job) = next() {
                        work(worker, job);
                        // A tick that has become due gets this core before the next job does.
                        thread::yield_now();
                    }
                });
            }
            run_own();
        }),
        None => run_own(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_large_scene_that_goes_on_changing_is_shared() {
        let (mut small, mut still, mut large) = <(Workload, Workload, Workload)>::default();
        for draw in 0..100 {
            assert!(small.threads(240, 1_000) <= 1);
            let is_uncovered = draw % 5 < 3;
            assert!(still.threads(if is_uncovered { 2_040 } else { 3 }, 0) <= 1);
            let expected = if draw < STEADY_DRAWS { 1 } else { cores() };
            assert_eq!(large.threads(2_040, 0), expected);
        }
    }
}
