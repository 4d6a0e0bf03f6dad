//! What zones do to one body, packed into its user data for the stages that reckon with gravity.
//!
//! A zone's force stays on a body until the next is worked out. So a sleeper that is woken in the
//! middle of a step is still buoyed.

use rapier2d::prelude as rp;

use crate::math::Vec2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ZoneEffect {
    /// What zones add to the acceleration that the world's gravity gives it.
    pub acceleration: Vec2,
    /// The strength of gravity where it is, in metres a second squared.
    pub gravity: f32,
    /// Whether part of it is in a fluid or a wind.
    pub is_immersed: bool,
    /// Whether nothing draws it back to a level, as in a current or under the surface. However slow
    /// it is, it may then have far to go.
    pub is_adrift: bool,
}

impl ZoneEffect {
    const PRESENT: u128 = 1 << 96;
    const IMMERSED: u128 = 1 << 97;
    const ADRIFT: u128 = 1 << 98;

    /// `None` for a body that is in no zone.
    #[inline]
    pub(crate) fn of(body: &rp::RigidBody) -> Option<Self> {
        let bits = body.user_data;
        let number = |index: u32| f32::from_bits((bits >> (32 * index)) as u32);
        (bits != 0).then(|| Self {
            acceleration: Vec2::new(number(0), number(1)),
            gravity: number(2),
            is_immersed: bits & Self::IMMERSED != 0,
            is_adrift: bits & Self::ADRIFT != 0,
        })
    }

    #[inline]
    pub(super) fn store(self, body: &mut rp::RigidBody) {
        let number = |value: f32, index: u32| u128::from(value.to_bits()) << (32 * index);
        body.user_data = number(self.acceleration.x, 0)
            | number(self.acceleration.y, 1)
            | number(self.gravity, 2)
            | Self::PRESENT
            | (Self::IMMERSED * u128::from(self.is_immersed))
            | (Self::ADRIFT * u128::from(self.is_adrift));
    }

    /// Takes the zones' force off a body. Call it before any other force is added.
    #[inline]
    pub(crate) fn remove(body: &mut rp::RigidBody) {
        if std::mem::take(&mut body.user_data) != 0 {
            body.reset_forces(false);
            body.reset_torques(false);
        }
    }
}
