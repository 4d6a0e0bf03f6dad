//! The shared memory that the values of a history keep alive.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::graph::{Census, Contents, Graph};

/// Counts each allocation once, however many claims hold it.
///
/// What the claim with the latest tick holds is exempt. The running game holds that too, so
/// forgetting the history would not free it.
#[derive(Debug, Default)]
pub(crate) struct Ledger(Arc<Mutex<Claims>>);

/// Keeps one value's shared data in a [`Ledger`] until it is dropped. The data is known by its
/// addresses, so the value must be neither changed nor dropped before its claim.
#[derive(Debug)]
#[must_use]
pub(crate) struct Claim {
    claims: Arc<Mutex<Claims>>,
    key: Key,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    tick: u64,
    /// Tells apart the claims of one tick.
    serial: u64,
}

#[derive(Debug, Default)]
struct Claims {
    graph: Graph,
    /// What each claim holds. That of the latest is exempt.
    by_tick: BTreeMap<Key, Contents>,
    next_serial: u64,
}

impl Ledger {
    /// Adds a value of `tick`, whose shared data `count` reports.
    pub(crate) fn claim(&self, tick: u64, count: impl FnOnce(&mut Census<'_>)) -> Claim {
        Claim {
            key: self.0.lock().insert(tick, count),
            claims: Arc::clone(&self.0),
        }
    }

    /// The memory that only claims before the latest hold, and that of the ledger's own tables.
    pub(crate) fn bytes(&self) -> usize {
        let claims = self.0.lock();
        // The nodes of a B-tree are about half full.
        claims.graph.bytes() + 2 * claims.by_tick.len() * size_of::<(Key, Contents)>()
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.claims.lock().remove(self.key);
    }
}

impl Claims {
    fn insert(&mut self, tick: u64, count: impl FnOnce(&mut Census<'_>)) -> Key {
        let serial = self.next_serial;
        self.next_serial += 1;
        let key = Key { tick, serial };
        let contents = self.graph.hold(count);
        self.graph.follow_growth();
        match self.by_tick.last_key_value() {
            Some((latest, _)) if *latest > key => {}
            Some((_, previous)) => {
                // In this order, what the two have in common stays exempt and is not visited.
                self.graph.exempt(&contents);
                self.graph.end_exemption(previous);
            }
            None => self.graph.exempt(&contents),
        }
        self.by_tick.insert(key, contents);
        key
    }

    fn remove(&mut self, key: Key) {
        let Some(contents) = self.by_tick.remove(&key) else {
            return;
        };
        match self.by_tick.last_key_value() {
            Some((latest, _)) if *latest > key => {}
            Some((_, previous)) => {
                self.graph.exempt(previous);
                self.graph.end_exemption(&contents);
            }
            None => self.graph.end_exemption(&contents),
        }
        self.graph.release(contents);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    const MEGABYTE: usize = 1 << 20;

    #[test]
    fn an_allocation_counts_once_unless_the_latest_claim_holds_it() {
        let [old, new] = [1, 2].map(|megabytes| Arc::<[u8]>::from(vec![0; megabytes * MEGABYTE]));
        let (ledger, outer) = (Ledger::default(), Arc::new(Arc::clone(&old)));
        let first = ledger.claim(1, |census| census.add_with(&outer, |it| it.add(&*outer)));
        let second = ledger.claim(2, |census| census.add(&old));
        assert_eq!(ledger.bytes() / MEGABYTE, 0);
        let latest = ledger.claim(4, |census| census.add(&new));
        assert_eq!(ledger.bytes() / MEGABYTE, 1);
        let _third = ledger.claim(3, |census| census.add(&new));
        drop((second, latest));
        assert_eq!(ledger.bytes() / MEGABYTE, 1);
        drop(first);
        assert_eq!(ledger.bytes() / MEGABYTE, 0);
    }

    #[test]
    fn growth_is_counted_from_the_next_claim_on() {
        let (ledger, bytes) = (Ledger::default(), Arc::new(AtomicUsize::new(MEGABYTE)));
        let first = ledger.claim(1, |census| census.add_growing(&bytes));
        bytes.store(3 * MEGABYTE, Ordering::Relaxed);
        let _second = ledger.claim(2, |_| {});
        assert_eq!(ledger.bytes() / MEGABYTE, 3);
        drop(first);
        assert_eq!(ledger.bytes() / MEGABYTE, 0);
    }
}
