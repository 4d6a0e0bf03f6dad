//! The driver of a browser: the ticker runs in a worker, in a second instance of the program.
//!
//! Each side has a mailbox and a link of its own, so the ticker and the sampler are the desktop's.
//! The two ends here carry their contents across as bytes. A worker's queue has no bound, so each
//! end keeps only a few messages in flight. The rest wait in its mailbox and its link, which merge
//! them.
//!
//! The ends are state machines, which the tests run in virtual time. `launch` and `serve` give them a
//! real worker.

mod changes;
#[cfg(worker)]
mod launch;
mod message;
mod page_end;
#[cfg(worker)]
mod serve;
#[cfg(test)]
mod tests;
mod worker_end;

#[cfg(worker)]
pub(crate) use launch::{WorkerDriver, finish, flush, is_starting};
