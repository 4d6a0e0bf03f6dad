//! Whether a body may sleep.

pub(super) mod calm;
pub(super) mod drift;
