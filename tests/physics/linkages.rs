//! Chains, beams and ragdolls, for the tests of joints.

use tickframe::prelude::*;

use crate::rig::*;
use crate::support::post;

/// A row of equal links that starts at `start`. `step` leads from one joint to the next.
pub fn links(rig: &mut Rig, count: u16, start: Vec2, step: Vec2, join: MakeJoint) -> Vec<BodyId> {
    let shape = Shape::rect(step.length(), step.length() / 5.0);
    let place = |index: f32| start + step * index;
    let link = |index: u16| {
        let pose = Pose::new(place(f32::from(index) + 0.5), step.to_angle());
        rig.spawn(Body::dynamic(shape.clone()).pose(pose))
    };
    let links: Vec<BodyId> = (0..count).map(link).collect();
    for (index, pair) in (1_u16..).zip(links.windows(2)) {
        rig.join(join(pair[0], pair[1], place(index.into())));
    }
    links
}

pub type MakeJoint = fn(BodyId, BodyId, Vec2) -> Joint;

/// The same, joined to a post at the origin. Returns that joint and the last link.
pub fn hung_links(rig: &mut Rig, count: u16, step: Vec2, join: MakeJoint) -> (JointId, BodyId) {
    let (post, links) = (post(rig), links(rig, count, Vec2::ZERO, step, join));
    let top = rig.join(join(post, links[0], Vec2::ZERO));
    (top, links[links.len() - 1])
}

/// A ball of radius 1 at the end of eight level links, 3 m from their post. It weighs `ratio`
/// times as much as a link.
pub fn wrecking_ball(rig: &mut Rig, ratio: f32) -> BodyId {
    let (_, last) = hung_links(rig, 8, vec2(0.25, 0.0), Joint::revolute);
    let ball = rig.spawn(Body::dynamic(Shape::circle(1.0)).at(3.0, 0.0));
    let mass = ratio * rig.body(last).mass();
    rig.edit(ball).set_mass(mass);
    rig.join(Joint::revolute(last, ball, vec2(2.0, 0.0)));
    ball
}

/// A limb of a ragdoll that stands upright with its chest at the origin.
struct Limb {
    /// The index of the limb that it hangs from. The chest is 0.
    parent: usize,
    size: Vec2,
    center: Vec2,
    hinge: Vec2,
    limits: [f32; 2],
}

impl Limb {
    const fn new(parent: usize, size: Vec2, center: Vec2, hinge: Vec2, limits: [f32; 2]) -> Self {
        Self {
            parent,
            size,
            center,
            hinge,
            limits,
        }
    }
}

#[rustfmt::skip]
const LIMBS: [Limb; 9] = [
    Limb::new(0, vec2(0.25, 0.25), vec2(0.0, 0.46), vec2(0.0, 0.32), [-0.5, 0.5]),
    Limb::new(0, vec2(0.14, 0.45), vec2(-0.1, -0.52), vec2(-0.1, -0.3), [-1.0, 0.6]),
    Limb::new(0, vec2(0.14, 0.45), vec2(0.1, -0.52), vec2(0.1, -0.3), [-0.6, 1.0]),
    Limb::new(2, vec2(0.12, 0.45), vec2(-0.1, -0.97), vec2(-0.1, -0.745), [0.0, 2.0]),
    Limb::new(3, vec2(0.12, 0.45), vec2(0.1, -0.97), vec2(0.1, -0.745), [-2.0, 0.0]),
    Limb::new(0, vec2(0.32, 0.1), vec2(-0.33, 0.24), vec2(-0.175, 0.24), [-1.4, 1.4]),
    Limb::new(0, vec2(0.32, 0.1), vec2(0.33, 0.24), vec2(0.175, 0.24), [-1.4, 1.4]),
    Limb::new(6, vec2(0.3, 0.09), vec2(-0.64, 0.24), vec2(-0.49, 0.24), [-2.0, 0.0]),
    Limb::new(7, vec2(0.3, 0.09), vec2(0.64, 0.24), vec2(0.49, 0.24), [0.0, 2.0]),
];

/// Ten bodies on hinges with limits, which reach 1.3 m from the chest. The chest comes first.
pub fn ragdoll(rig: &mut Rig, chest: Pose, velocity: Vec2) -> Vec<BodyId> {
    let place = |point: Vec2| chest.position + Vec2::from_angle(chest.angle).rotate(point);
    let body = |shape: Shape, center: Vec2| {
        let pose = Pose::new(place(center), chest.angle);
        Body::dynamic(shape)
            .pose(pose)
            .velocity(velocity.x, velocity.y)
    };
    let mut bodies = vec![rig.spawn(body(Shape::rect(0.35, 0.6), Vec2::ZERO))];
    for (index, limb) in LIMBS.iter().enumerate() {
        let shape = if index == 0 {
            Shape::circle(0.14)
        } else {
            Shape::rect(limb.size.x, limb.size.y)
        };
        let own = rig.spawn(body(shape, limb.center));
        let [min, max] = limb.limits;
        rig.join(Joint::revolute(bodies[limb.parent], own, place(limb.hinge)).limits(min, max));
        bodies.push(own);
    }
    bodies
}

/// Runs until every body sleeps, and says after how many seconds that was.
pub fn seconds_until_asleep(rig: &mut Rig, most: u32) -> Option<u32> {
    let hz = rig.0.world().tick_hz() as u32;
    (1..=most).find(|_| {
        rig.run(hz);
        rig.0.world().bodies().all(|body| body.is_asleep())
    })
}
