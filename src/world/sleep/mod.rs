//! Whether a body may sleep.

pub(super) mod balance;
mod calm;
mod can_sleep;
pub(super) mod decision;
mod support;
