//! A scene in bare rapier.

use rapier2d::prelude as rp;
use tickframe::prelude::Vec2;

use crate::scene::{Body, BodyType, DT, Engine, Joint, JointKind, Motion, SPEED_CAP, Scene, Shape};

/// So high that only a motor's greatest torque limits it, as in the other engines.
const MOTOR_GAIN: f32 = 1e9;

struct Rapier {
    world: rp::PhysicsWorld,
    bodies: Vec<rp::RigidBodyHandle>,
    joints: Vec<rp::ImpulseJointHandle>,
}

pub fn build(scene: &Scene) -> Box<dyn Engine> {
    let mut world = rp::PhysicsWorld::new();
    world.gravity = scene.gravity;
    world.integration_parameters.dt = DT;
    world.integration_parameters.num_solver_iterations = scene.substeps as usize;
    world.integration_parameters.normalized_max_linear_velocity = SPEED_CAP;
    let bodies: Vec<_> = (scene.bodies.iter())
        .map(|b| {
            let handle = world.insert_body(body(b));
            for shape in shapes(b.shape) {
                world.insert_collider(collider(scene, b, shape), Some(handle));
            }
            handle
        })
        .collect();
    let joints = (scene.joints.iter())
        .map(|j| world.insert_impulse_joint(bodies[j.a], bodies[j.b], joint(scene, j)))
        .collect();
    Box::new(Rapier {
        world,
        bodies,
        joints,
    })
}

fn body(body: &Body) -> rp::RigidBodyBuilder {
    let builder = match body.body_type {
        BodyType::Fixed => rp::RigidBodyBuilder::fixed(),
        BodyType::Kinematic => rp::RigidBodyBuilder::kinematic_velocity_based(),
        BodyType::Dynamic => rp::RigidBodyBuilder::dynamic(),
    };
    builder
        .pose(rp::Pose::new(body.start.position, body.start.angle))
        .linvel(body.start.velocity)
        .angvel(body.start.spin)
        .ccd_enabled(body.bullet)
        .allow_fast_rotation(true)
        .can_sleep(false)
}

fn shapes(shape: Shape) -> Vec<rp::ColliderBuilder> {
    let rect = |size: rp::Vector| rp::ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0);
    match shape {
        Shape::Circle { radius } => vec![rp::ColliderBuilder::ball(radius)],
        Shape::Rect { size } => vec![rect(size)],
        Shape::HollowSquare { side } => (crate::scene::walls(side).into_iter())
            .map(|(center, size)| rect(size).translation(center))
            .collect(),
    }
}

fn collider(scene: &Scene, body: &Body, builder: rp::ColliderBuilder) -> rp::ColliderBuilder {
    // By default a sensor sees only dynamic bodies.
    let pairs = match body.sensor {
        true => rp::ActiveCollisionTypes::all(),
        false => rp::ActiveCollisionTypes::default(),
    };
    builder
        .density(body.density)
        .friction(scene.friction)
        .restitution(scene.restitution)
        .sensor(body.sensor)
        .active_collision_types(pairs)
}

fn joint(scene: &Scene, joint: &Joint) -> rp::GenericJoint {
    let [from, to] = [joint.a, joint.b].map(|body| scene.bodies[body].start.position);
    match joint.kind {
        JointKind::Hinge { anchor, limits } => {
            let hinge = rp::RevoluteJointBuilder::new()
                .local_anchor1(anchor - from)
                .local_anchor2(anchor - to)
                .contacts_enabled(false);
            limits.map_or(hinge, |limits| hinge.limits(limits)).into()
        }
        JointKind::Rope => rp::RopeJoint::new(from.distance(to)).into(),
        JointKind::Spring { stiffness } => {
            rp::SpringJoint::new(from.distance(to), stiffness, 0.0).into()
        }
        JointKind::Wheel {
            stiffness,
            damping,
            spin,
            max_torque,
        } => rp::GenericJointBuilder::new(rp::JointAxesMask::LIN_Y)
            .local_axis1(Vec2::Y)
            .local_axis2(Vec2::Y)
            .local_anchor1(to - from)
            .motor_model(rp::JointAxis::LinX, rp::MotorModel::ForceBased)
            .motor_position(rp::JointAxis::LinX, 0.0, stiffness, damping)
            .motor_velocity(rp::JointAxis::AngX, spin, MOTOR_GAIN)
            .motor_max_force(rp::JointAxis::AngX, max_torque)
            .contacts_enabled(false)
            .build(),
    }
}

impl Engine for Rapier {
    fn step(&mut self) {
        self.world.step();
    }

    fn motion(&self, body: usize) -> Motion {
        let body = &self.world.bodies[self.bodies[body]];
        Motion {
            position: body.translation(),
            angle: body.rotation().angle(),
            velocity: body.linvel(),
            spin: body.angvel(),
        }
    }

    fn rope_force(&self, joint: usize) -> f32 {
        let joint = self.world.impulse_joints.get(self.joints[joint]);
        // The impulse is that of one substep.
        let impulse = joint.expect("no joint is removed").data.limits[0].impulse;
        impulse.abs() * self.world.integration_parameters.num_solver_iterations as f32 / DT
    }

    fn sensed(&self) -> bool {
        let mut pairs = self.world.narrow_phase.intersection_pairs();
        pairs.any(|(_, _, overlapping)| overlapping)
    }

    fn impact(&self) -> Option<bool> {
        None
    }
}
