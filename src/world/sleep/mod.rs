//! Whether a body may sleep.

pub(super) mod balance;
mod calm;
pub(super) mod decision;
mod support;
mod switch;
