//! Opaque ids. Each carries a generation, so an old id never reaches a slot's next tenant.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU32, Ordering};

use serde::{Deserialize, Serialize};

static NEXT_LINEAGE: AtomicU32 = AtomicU32::new(1);

/// Tells apart the ids of unrelated worlds. Clones of a world share it.
///
/// It differs from run to run, so it must never reach a hash, an ordering of bodies or a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Lineage(u32);

impl Lineage {
    /// Marks an id that belongs to no world yet, such as one from a recording, a scene file or
    /// another machine.
    pub(crate) const UNBOUND: Self = Self(0);

    pub(crate) fn fresh() -> Self {
        // Only uniqueness matters, so no ordering is needed.
        Self(NEXT_LINEAGE.fetch_add(1, Ordering::Relaxed))
    }

    /// A page and its worker have counted alike through `main`, so the ids made there hold in both. The
    /// worlds that they make after that are not the same ones.
    #[cfg(worker)]
    pub(crate) fn avoid_those_of_worker() {
        NEXT_LINEAGE.fetch_add(1 << 31, Ordering::Relaxed);
    }
}

macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $noun:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub struct $name {
            pub(crate) slot: u32,
            pub(crate) generation: u32,
            pub(crate) lineage: Lineage,
        }

        impl $name {
            pub(crate) fn new((slot, generation): (u32, u32), lineage: Lineage) -> Self {
                Self {
                    slot,
                    generation,
                    lineage,
                }
            }
        }

        impl Hash for $name {
            fn hash<H: Hasher>(&self, state: &mut H) {
                (self.slot, self.generation).hash(state);
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{} {}v{}", $noun, self.slot, self.generation)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    };
}

id!(
    /// Names a body in the world that spawned it, and in that world's clones.
    BodyId,
    "body"
);
id!(
    /// Names a joint in the world that made it, and in that world's clones.
    JointId,
    "joint"
);

impl BodyId {
    /// The body in the same place of another world's table.
    pub(crate) fn in_lineage(self, lineage: Lineage) -> Self {
        Self { lineage, ..self }
    }
}
