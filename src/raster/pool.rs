//! Recycles the parts of a primitive that are too large for an item, so that a steady frame
//! allocates nothing.

use std::sync::Arc;

use super::item::{Clip, Clipped, Primitive, Shaded, Shader};
use super::path::Path;
use super::stroke::Tracer;

/// Small paths all get this much room, so that they can take each other's place.
const LEAST_POINTS: usize = 32;

/// Values that are lent out, and come back once no item holds them.
#[derive(Debug)]
struct Shelf<T> {
    /// Nothing else holds these.
    free: Vec<Arc<T>>,
    lent: Vec<Arc<T>>,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self {
            free: Vec::new(),
            lent: Vec::new(),
        }
    }
}

impl<T> Shelf<T> {
    fn lend(&mut self, blank: impl Fn() -> T, write: impl FnOnce(&mut T)) -> Arc<T> {
        let mut value = self.free.pop().unwrap_or_else(|| Arc::new(blank()));
        write(Arc::get_mut(&mut value).expect("a free value is not shared"));
        self.lent.push(Arc::clone(&value));
        value
    }

    /// Leaves enough free to replace all that are in use. It looks at those only after half as
    /// many have been lent, so that items at rest cost nothing.
    fn restock(&mut self, blank: impl Fn() -> T, empty: impl Fn(&mut T)) {
        if self.lent.len() <= self.free.len() {
            return;
        }
        let has_returned = |value: &mut Arc<T>| Arc::get_mut(value).map(&empty).is_some();
        self.free.extend(self.lent.extract_if(.., has_returned));
        let wanted = self.free.len().max(2 * self.lent.len());
        self.free.resize_with(wanted, || Arc::new(blank()));
        self.free.reserve(self.lent.len());
        self.lent.reserve(self.free.len());
    }
}

#[derive(Debug, Default)]
pub(crate) struct Pool {
    /// Shelf `n` has room for `LEAST_POINTS << n` points in each path.
    paths: Vec<Shelf<Path>>,
    shaded: Shelf<Shaded>,
    clipped: Shelf<Clipped>,
    tracer: Tracer,
}

impl Pool {
    /// What `trace` adds to an empty path.
    pub(crate) fn path(&mut self, trace: impl FnOnce(&mut Tracer)) -> Primitive {
        self.tracer.path.clear();
        trace(&mut self.tracer);
        let path = &self.tracer.path;
        let units = path.point_count().div_ceil(LEAST_POINTS);
        let shelf = units.next_power_of_two().ilog2() as usize;
        if self.paths.len() <= shelf {
            self.paths.resize_with(shelf + 1, Shelf::default);
        }
        let blank = || Path::with_room(LEAST_POINTS << shelf);
        Primitive::Path(self.paths[shelf].lend(blank, |lent| lent.copy_from(path)))
    }

    pub(crate) fn shaded(&mut self, shape: Primitive, shader: Shader) -> Primitive {
        let shader = Some(shader);
        let write = |lent: &mut Shaded| *lent = Shaded { shape, shader };
        Primitive::Shaded(self.shaded.lend(Shaded::default, write))
    }

    pub(crate) fn clipped(&mut self, inner: Primitive, clip: Clip) -> Primitive {
        let write = |lent: &mut Clipped| *lent = Clipped { inner, clip };
        Primitive::Clipped(self.clipped.lend(Clipped::default, write))
    }

    /// Takes back what no item holds. Each kind may hold the next, hence the order.
    pub(super) fn restock(&mut self) {
        (self.clipped).restock(Clipped::default, |old| *old = Clipped::default());
        (self.shaded).restock(Shaded::default, |old| *old = Shaded::default());
        for (index, shelf) in self.paths.iter_mut().enumerate() {
            shelf.restock(|| Path::with_room(LEAST_POINTS << index), Path::clear);
        }
    }
}
