//! The driver of a browser: the ticker runs in a worker, in a second instance of the program.
//!
//! Each side has a mailbox and a link of its own, so neither the ticker nor the sampler knows. The two
//! ends here carry what is in them across as bytes. A worker's queue has no bound, so each end keeps
//! only a few messages on their way, and lets the rest wait where it merges.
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
