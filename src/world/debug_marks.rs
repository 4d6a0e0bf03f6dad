//! The joints and contacts that the debug view draws. Collecting them only reads the physics.

use super::World;
use super::contact::points::contact_points;
use crate::snapshot::Mark;

impl World {
    /// Whether the snapshot carries marks.
    pub(crate) fn set_debug(&mut self, debug: bool) {
        if self.debug != debug {
            self.debug = debug;
            self.update_marks();
        }
    }

    pub(super) fn update_marks(&mut self) {
        let mut marks = std::mem::take(&mut self.mirror.snapshot.marks);
        marks.clear();
        if self.debug {
            marks.extend(self.physics.impulse_joints().map(|(_, joint)| {
                Mark::Joint([
                    (self.id(joint.body1()), joint.data.local_anchor1()),
                    (self.id(joint.body2()), joint.data.local_anchor2()),
                ])
            }));
            let pairs = self.physics.narrow_phase.contact_pairs();
            let points = pairs.flat_map(|pair| contact_points(&self.physics, pair));
            marks.extend(points.map(|found| Mark::Contact {
                point: found.point,
                normal: found.normal,
            }));
        }
        self.mirror.snapshot.marks = marks;
    }
}
