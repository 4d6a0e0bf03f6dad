//! Lets the device play the latest version of a sound whose file is saved during a run.
//!
//! The versions are exchanged here, on the way to the device, so a tick never sees them.

use std::sync::{Arc, Weak};

use super::clip::Latest;
use super::order::Order;

/// The sounds that have been played, and that may be saved again.
#[derive(Debug, Default)]
pub(super) struct Reloads(Vec<Weak<Latest>>);

impl Reloads {
    /// The same order, for the latest version of its sound.
    pub(super) fn update(&mut self, mut order: Order) -> Order {
        if let Order::Start(_, sound) | Order::Restore(_, Some(sound), _) = &mut order
            && let Some(latest) = sound.latest.clone()
        {
            if let Some(version) = latest.get() {
                *sound = version;
            }
            let latest = Arc::downgrade(&latest);
            if !self.0.iter().any(|it| it.ptr_eq(&latest)) {
                self.0.push(latest);
            }
        }
        order
    }

    /// An order for each sound that has been saved since the last call.
    pub(super) fn replacements(&mut self) -> Vec<Order> {
        self.0.retain(|it| it.strong_count() > 0);
        let sounds = self.0.iter().filter_map(Weak::upgrade);
        let saved = sounds.filter(|it| it.take_news());
        saved
            .filter_map(|it| it.get().map(Order::Replace))
            .collect()
    }
}
