//! The joints and contacts that the debug view draws. Collecting them only reads the physics.

use super::World;
use super::contact::points::contact_points;
use crate::snapshot::DebugMark;

impl World {
    /// Whether the snapshot carries debug marks.
    pub(crate) fn set_debug(&mut self, debug: bool) {
        if self.debug != debug {
            self.debug = debug;
            self.update_debug_marks();
        }
    }

    #[cfg(feature = "online")]
    pub(crate) fn is_debugged(&self) -> bool {
        self.debug
    }

    pub(super) fn update_debug_marks(&mut self) {
        let mut debug_marks = std::mem::take(&mut self.writer.snapshot.debug_marks);
        debug_marks.clear();
        if self.debug {
            debug_marks.extend(self.rapier.impulse_joints().map(|(_, joint)| {
                DebugMark::Joint([
                    (self.id(joint.body1()), joint.data.local_anchor1()),
                    (self.id(joint.body2()), joint.data.local_anchor2()),
                ])
            }));
            let pairs = self.rapier.narrow_phase.contact_pairs();
            let points = pairs.flat_map(|pair| contact_points(&self.rapier, pair));
            debug_marks.extend(points.map(|found| DebugMark::Contact {
                point: found.point,
                normal: found.normal,
            }));
        }
        self.writer.snapshot.debug_marks = debug_marks;
    }
}
