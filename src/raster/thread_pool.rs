//! Shares the rows of tiles among cores. A tile's pixels do not depend on which of them paints it.

use std::num::NonZero;
use std::sync::LazyLock;
use std::thread;

use parking_lot::Mutex;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::damage::PixelRect;

/// Waking a thread costs about as much as painting a tenth of this.
const PIXELS_FOR_EACH: u32 = 1 << 17;
/// Beyond this, memory sets the pace.
const MOST_CORES: usize = 8;

static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));

/// Not rayon's global pool, in which a frame could wait behind a step of the physics.
static HELPERS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let pool = ThreadPoolBuilder::new().num_threads(CORES.min(MOST_CORES) - 1);
    pool.thread_name(|_| "painter".to_owned()).build().ok()
});

/// How many threads paint `area`, with the caller's, if `reserved` cores are left to other work.
pub(super) fn thread_count(area: &[PixelRect], reserved: usize) -> usize {
    let pixels: u32 = area.iter().map(|rect| rect.width * rect.height).sum();
    let worthwhile = (pixels / PIXELS_FOR_EACH) as usize;
    worthwhile
        .min(CORES.saturating_sub(reserved))
        .clamp(1, MOST_CORES)
}

/// Does each of `jobs` with one of `workers`. The first of those is the calling thread's.
pub(super) fn share<W: Send, J>(
    workers: &mut [W],
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut W, J) + Sync,
) {
    let jobs = Mutex::new(jobs);
    let next = || jobs.lock().next();
    let run = |worker: &mut W| std::iter::from_fn(next).for_each(|job| work(worker, job));
    let Some((own, others)) = workers.split_first_mut() else {
        return;
    };
    match (!others.is_empty()).then(|| HELPERS.as_ref()).flatten() {
        Some(helpers) => helpers.in_place_scope(|scope| {
            for worker in others {
                scope.spawn(|_| run(worker));
            }
            run(own);
        }),
        None => run(own),
    }
}
