//! What stands in for the speaker without the `speaker` feature, which `sound` turns on.

use std::sync::Once;
use std::time::Duration;

use super::order::{MixSettings, Order};
use crate::error::warn;
use crate::time::Instant;

#[derive(Debug)]
pub(crate) struct Speaker;

impl Speaker {
    pub(crate) fn new(_: Instant) -> Self {
        Self
    }

    pub(crate) fn note_tick(&mut self, _: Duration, _: Duration, _: Duration, _: Duration) {}

    pub(crate) fn has_begun(&self) -> bool {
        false
    }

    pub(crate) fn post(&mut self, _: Duration, _: MixSettings, _: &[Order]) {
        static WARNING: Once = Once::new();
        WARNING.call_once(|| {
            warn("the game plays sound, but Tickframe was built without its `sound` feature")
        });
    }
}
