//! Where an assembly keeps its joints' loads, once `load` has worked them out.

use parking_lot::Mutex;

use crate::math::Vec2;
use crate::world::contact::points::Impulse;

/// An assembly's loads in the last step, once they have been asked for. A clone starts empty.
#[derive(Debug, Default)]
pub(crate) struct LoadCache(pub(super) Mutex<Loads>);

#[derive(Debug, Default)]
pub(super) struct Loads {
    /// By joint. Empty until they are worked out.
    pub bearings: Vec<Bearing>,
    /// By member: the part of its impulse that is not yet attributed to a joint.
    pub unexplained: Vec<Impulse>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Bearing {
    pub arms: [Vec2; 2],
    pub holds: Holds,
    /// What `b` got in the step, with the angular part about its anchor.
    pub impulse: Impulse,
}

/// The kinds of load that a joint can transmit in its current state.
#[derive(Clone, Copy, Debug)]
pub(super) enum Holds {
    Nothing,
    ForceAlong(Vec2),
    Force,
    ForceAndTorque,
}

impl LoadCache {
    pub(super) fn clear(&mut self) {
        self.0.get_mut().bearings.clear();
    }
}

impl Clone for LoadCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}
