//! Shared allocations by their addresses, and which of them holds which.
//!
//! An allocation is looked into only when it is first reported, so a map that has not changed costs
//! one look-up however large it is. That relies on its being neither changed nor freed while it is
//! in the graph.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

type Address = usize;

/// The two reference counts in front of an `Arc`'s value.
const ARC_HEADER: usize = 2 * size_of::<usize>();

/// What one value holds.
#[derive(Debug, Default)]
pub(super) struct Contents {
    bytes: usize,
    shared: Vec<Address>,
}

#[derive(Debug)]
struct Node {
    contents: Contents,
    holders: u32,
    /// How many of its holders are exempt. With any, it is exempt too.
    exempt_holders: u32,
}

#[derive(Debug, Default)]
pub(super) struct Graph {
    nodes: FxHashMap<Address, Node>,
    /// The sizes of the nodes that can grow.
    growing: FxHashMap<Address, Arc<AtomicUsize>>,
    /// The size of everything that is not exempt.
    counted_bytes: usize,
    /// The size of the graph's own lists of addresses.
    list_bytes: usize,
}

/// Collects the shared allocations that one value holds.
pub(crate) struct Census<'a> {
    graph: &'a mut Graph,
    found: Contents,
}

impl Census<'_> {
    /// Reports an allocation that holds no others.
    pub(crate) fn add<T: ?Sized>(&mut self, shared: &Arc<T>) {
        self.add_with(shared, |_| {});
    }

    /// Reports an allocation. If it is new, `contents` is called to report what it holds.
    pub(crate) fn add_with<T: ?Sized>(
        &mut self,
        shared: &Arc<T>,
        contents: impl FnOnce(&mut Census<'_>),
    ) {
        let address = Arc::as_ptr(shared).addr();
        self.found.shared.push(address);
        if let Some(node) = self.graph.nodes.get_mut(&address) {
            node.holders += 1;
            return;
        }
        let contents = self.graph.hold(|census| {
            census.add_bytes(ARC_HEADER + size_of_val(&**shared));
            contents(census);
        });
        let node = Node {
            contents,
            holders: 1,
            exempt_holders: 0,
        };
        self.graph.nodes.insert(address, node);
    }

    /// Reports an allocation that grows while it is shared, by the counter of its bytes.
    pub(crate) fn add_growing(&mut self, bytes: &Arc<AtomicUsize>) {
        self.add_with(bytes, |census| {
            let address = Arc::as_ptr(bytes).addr();
            census.graph.growing.insert(address, Arc::clone(bytes));
        });
    }

    /// Reports memory that the value owns alone, such as the buffer of a `Vec`.
    pub(crate) fn add_bytes(&mut self, bytes: usize) {
        self.found.bytes += bytes;
    }
}

impl Graph {
    /// The size of everything that is held and not exempt, and of the graph itself.
    pub(super) fn bytes(&self) -> usize {
        self.counted_bytes + self.list_bytes + table_bytes(&self.nodes) + table_bytes(&self.growing)
    }

    /// Adds a holder to each allocation that `count` reports.
    pub(super) fn hold(&mut self, count: impl FnOnce(&mut Census<'_>)) -> Contents {
        let mut census = Census {
            graph: self,
            found: Contents::default(),
        };
        count(&mut census);
        let contents = census.found;
        self.counted_bytes += contents.bytes;
        self.list_bytes += contents.list_bytes();
        contents
    }

    /// Undoes [`Self::hold`]. The contents must not be exempt.
    pub(super) fn release(&mut self, contents: Contents) {
        self.counted_bytes -= contents.bytes;
        self.list_bytes -= contents.list_bytes();
        for address in contents.shared {
            let node = node_at(&mut self.nodes, address);
            node.holders -= 1;
            if node.holders == 0 {
                let contents = std::mem::take(&mut node.contents);
                self.nodes.remove(&address);
                self.growing.remove(&address);
                self.release(contents);
            }
        }
    }

    /// Stops counting all that `contents` holds, whoever else holds it too.
    pub(super) fn exempt(&mut self, contents: &Contents) {
        self.counted_bytes -= contents.bytes;
        let mut pending = contents.shared.clone();
        while let Some(address) = pending.pop() {
            let node = node_at(&mut self.nodes, address);
            node.exempt_holders += 1;
            if node.exempt_holders == 1 {
                self.counted_bytes -= node.contents.bytes;
                pending.extend(&node.contents.shared);
            }
        }
    }

    /// Undoes [`Self::exempt`].
    pub(super) fn end_exemption(&mut self, contents: &Contents) {
        self.counted_bytes += contents.bytes;
        let mut pending = contents.shared.clone();
        while let Some(address) = pending.pop() {
            let node = node_at(&mut self.nodes, address);
            node.exempt_holders -= 1;
            if node.exempt_holders == 0 {
                self.counted_bytes += node.contents.bytes;
                pending.extend(&node.contents.shared);
            }
        }
    }

    /// Reads the size of each growing allocation again.
    pub(super) fn follow_growth(&mut self) {
        for (address, bytes) in &self.growing {
            let (node, bytes) = (
                node_at(&mut self.nodes, *address),
                bytes.load(Ordering::Relaxed),
            );
            let before = std::mem::replace(&mut node.contents.bytes, bytes);
            if node.exempt_holders == 0 {
                self.counted_bytes = self.counted_bytes + bytes - before;
            }
        }
    }
}

impl Contents {
    fn list_bytes(&self) -> usize {
        self.shared.capacity() * size_of::<Address>()
    }
}

fn node_at(nodes: &mut FxHashMap<Address, Node>, address: Address) -> &mut Node {
    let node = nodes.get_mut(&address);
    node.expect("an allocation stays in the graph while it has a holder")
}

/// A hash table has a control byte for each slot, and leaves an eighth of its slots empty.
fn table_bytes<T>(table: &FxHashMap<Address, T>) -> usize {
    table.capacity() * 8 / 7 * (size_of::<(Address, T)>() + 1)
}
