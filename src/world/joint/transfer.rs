//! Moving one end of a joint to a piece of its body.

use rapier2d::prelude as rp;

use crate::id::BodyId;
use crate::math::Vec2;
use crate::world::World;
use crate::world::rapier::handle_of;

impl World {
    /// The joints of `body`, oldest first, each with its anchor in the body's coordinates.
    pub(in crate::world) fn anchors_on(
        &self,
        body: rp::RigidBodyHandle,
    ) -> Vec<(rp::ImpulseJointHandle, Vec2)> {
        let anchors = self
            .rapier
            .impulse_joints_with(body)
            .map(|(first, _, handle, joint)| {
                let frame = if first == body {
                    joint.data.local_frame1
                } else {
                    joint.data.local_frame2
                };
                (handle, frame.translation)
            });
        let mut anchors = Vec::from_iter(anchors);
        anchors.sort_by_key(|(handle, _)| self.joints.record(*handle).order);
        anchors
    }

    /// The joint keeps its id and its state. `piece` has the angle of `whole`, and its origin at
    /// `origin` of that.
    pub(in crate::world) fn move_joint(
        &mut self,
        handle: rp::ImpulseJointHandle,
        whole: BodyId,
        piece: BodyId,
        origin: Vec2,
    ) {
        self.store_loads();
        let mut joint = self.joints.record(handle).definition;
        let end = usize::from(joint.b == whole);
        *[&mut joint.a, &mut joint.b][end] = piece;
        self.joints.redefine(handle, joint);
        let stance = &mut self.joints.record_mut(handle).stance[end];
        stance.translation = *stance * origin;
        let [a, b] = [joint.a, joint.b].map(handle_of);
        if let Some(live) = self.rapier.impulse_joints.set_bodies(handle, a, b, true) {
            [&mut live.data.local_frame1, &mut live.data.local_frame2][end].translation -= origin;
        }
        self.refresh_joints_of(handle_of(piece));
    }
}
