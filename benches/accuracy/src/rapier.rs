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
    /// The joints that may yet break, each with its break force.
    breakable: Vec<(usize, f32)>,
}

pub fn build(scene: &Scene) -> Box<dyn Engine> {
    let mut world = rp::PhysicsWorld::new();
    world.gravity = scene.gravity;
    world.integration_parameters.dt = DT;
    world.integration_parameters.num_solver_iterations = scene.substeps as usize;
    world.integration_parameters.normalized_max_linear_velocity = SPEED_CAP;
    let mut engine = Rapier {
        world,
        bodies: Vec::new(),
        joints: Vec::new(),
        breakable: scene.breakable(),
    };
    for body in &scene.bodies {
        engine.add(scene, body);
    }
    for plain in &scene.joints {
        let [a, b] = [plain.a, plain.b].map(|end| engine.bodies[end]);
        let handle = engine.world.insert_impulse_joint(a, b, joint(scene, plain));
        engine.joints.push(handle);
    }
    Box::new(engine)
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
}

fn shapes(shape: Shape) -> Vec<rp::ColliderBuilder> {
    let rect = |size: rp::Vector| rp::ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0);
    match shape {
        Shape::Circle { radius } => vec![rp::ColliderBuilder::ball(radius)],
        shape => (shape.rects().into_iter())
            .map(|(center, size)| rect(size).translation(center))
            .collect(),
    }
}

fn collider(scene: &Scene, body: &Body, builder: rp::ColliderBuilder) -> rp::ColliderBuilder {
    // By default a sensor or a kinematic body reports only the dynamic bodies that it meets.
    let pairs = if body.sensor || matches!(body.body_type, BodyType::Kinematic) {
        rp::ActiveCollisionTypes::all()
    } else {
        rp::ActiveCollisionTypes::default()
    };
    let groups = if body.collides {
        rp::InteractionGroups::all()
    } else {
        rp::InteractionGroups::none()
    };
    builder
        .density(body.density)
        .friction(scene.friction)
        .restitution(body.restitution.unwrap_or(scene.restitution))
        .collision_groups(groups)
        .sensor(body.sensor)
        .active_collision_types(pairs)
}

fn joint(scene: &Scene, joint: &Joint) -> rp::GenericJoint {
    let [from, to] = [joint.a, joint.b].map(|body| scene.bodies[body].start.position);
    let locking = |axes: rp::JointAxesMask, anchor: Vec2| {
        rp::GenericJointBuilder::new(axes)
            .local_anchor1(scene.bodies[joint.a].start.local(anchor))
            .local_anchor2(scene.bodies[joint.b].start.local(anchor))
            .contacts_enabled(false)
    };
    let hinge = |anchor: Vec2| locking(rp::JointAxesMask::LOCKED_REVOLUTE_AXES, anchor);
    match joint.kind {
        JointKind::Hinge { anchor, limits } => {
            let limited = |limits| hinge(anchor).limits(rp::JointAxis::AngX, limits);
            limits.map_or(hinge(anchor), limited).build()
        }
        JointKind::Crank {
            anchor,
            limits,
            spin,
            max_torque,
        } => hinge(anchor)
            .limits(rp::JointAxis::AngX, limits)
            .motor_velocity(rp::JointAxis::AngX, spin, MOTOR_GAIN)
            .motor_max_force(rp::JointAxis::AngX, max_torque)
            .build(),
        JointKind::Weld { anchor } => locking(rp::JointAxesMask::LOCKED_FIXED_AXES, anchor).build(),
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
        let is_overloaded = |(joint, most): &(usize, f32)| self.joint_force(*joint) > *most;
        if let Some(index) = self.breakable.iter().position(is_overloaded) {
            let (joint, _) = self.breakable.remove(index);
            self.world.remove_impulse_joint(self.joints[joint]);
        }
    }

    fn add(&mut self, scene: &Scene, added: &Body) {
        let handle = self
            .world
            .insert_body(body(added).can_sleep(scene.can_sleep));
        for shape in shapes(added.shape) {
            (self.world).insert_collider(collider(scene, added, shape), Some(handle));
        }
        self.bodies.push(handle);
    }

    fn is_asleep(&self, body: usize) -> bool {
        self.world.bodies[self.bodies[body]].is_sleeping()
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

    fn joint_force(&self, joint: usize) -> f32 {
        let joint = self.world.impulse_joints.get(self.joints[joint]);
        let joint = joint.expect("the joint is whole");
        // The impulse is that of one substep. A rope's is in its limit.
        let impulse = joint.impulses.truncate().length() + joint.data.limits[0].impulse;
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
