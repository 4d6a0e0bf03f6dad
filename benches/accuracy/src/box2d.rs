//! A scene in Box2D.

// Box2D is a C library, so every call is unsafe. Each is sound for the same reasons: definitions
// start from Box2D's defaults and outlive the call that reads them, ids come from the one world
// that a `Box2d` owns until it drops, and the program has a single thread.
#![allow(unsafe_code)]

use std::f32::consts::TAU;

use boxdd_sys::ffi::*;
use tickframe::prelude::{Vec2, vec2};

use crate::scene::{Body, BodyType, DT, Engine, Joint, JointKind, Motion, SPEED_CAP, Scene, Shape};

struct Box2d {
    world: b2WorldId,
    substeps: i32,
    bodies: Vec<b2BodyId>,
    joints: Vec<b2JointId>,
    /// The joints that may yet break, each with its break force.
    breakable: Vec<(usize, f32)>,
}

pub fn name() -> String {
    let version = unsafe { b2GetVersion() };
    format!("Box2D {}.{}", version.major, version.minor)
}

pub fn build(scene: &Scene) -> Box<dyn Engine> {
    let definition = b2WorldDef {
        gravity: vector(scene.gravity),
        maximumLinearSpeed: SPEED_CAP,
        enableSleep: scene.can_sleep,
        ..unsafe { b2DefaultWorldDef() }
    };
    let world = unsafe { b2CreateWorld(&definition) };
    let bodies: Vec<_> = scene.bodies.iter().map(|b| body(world, scene, b)).collect();
    let joints = scene.joints.iter().map(|j| joint(world, scene, j, &bodies));
    Box::new(Box2d {
        world,
        substeps: scene.substeps as i32,
        joints: joints.collect(),
        bodies,
        breakable: scene.breakable(),
    })
}

fn body(world: b2WorldId, scene: &Scene, body: &Body) -> b2BodyId {
    let definition = b2BodyDef {
        type_: match body.body_type {
            BodyType::Fixed => b2BodyType_b2_staticBody,
            BodyType::Kinematic => b2BodyType_b2_kinematicBody,
            BodyType::Dynamic => b2BodyType_b2_dynamicBody,
        },
        position: vector(body.start.position),
        rotation: rotation(Vec2::from_angle(body.start.angle)),
        linearVelocity: vector(body.start.velocity),
        angularVelocity: body.start.spin,
        isBullet: body.bullet,
        allowFastRotation: true,
        ..unsafe { b2DefaultBodyDef() }
    };
    let id = unsafe { b2CreateBody(world, &definition) };
    let mut shape = b2ShapeDef {
        density: body.density,
        isSensor: body.sensor,
        enableSensorEvents: true,
        enableHitEvents: true,
        ..unsafe { b2DefaultShapeDef() }
    };
    shape.material.friction = scene.friction;
    shape.material.restitution = body.restitution.unwrap_or(scene.restitution);
    if !body.collides {
        shape.filter.maskBits = 0;
    }
    let center = vector(Vec2::ZERO);
    let add_box = |center: Vec2, size: Vec2| unsafe {
        let half = size / 2.0;
        let polygon = b2MakeOffsetBox(half.x, half.y, vector(center), rotation(Vec2::X));
        b2CreatePolygonShape(id, &shape, &polygon);
    };
    match body.shape {
        Shape::Circle { radius } => unsafe {
            b2CreateCircleShape(id, &shape, &b2Circle { center, radius });
        },
        shape => {
            for (center, size) in shape.rects() {
                add_box(center, size);
            }
        }
    }
    id
}

fn joint(world: b2WorldId, scene: &Scene, joint: &Joint, ids: &[b2BodyId]) -> b2JointId {
    let (a, b) = (ids[joint.a], ids[joint.b]);
    let [from, to] = [joint.a, joint.b].map(|body| scene.bodies[body].start.position);
    let attach = |base: &mut b2JointDef, [on_a, on_b]: [Vec2; 2], axis: Vec2| {
        let frame = |anchor: Vec2| b2Transform {
            p: vector(anchor),
            q: rotation(axis),
        };
        (base.bodyIdA, base.bodyIdB) = (a, b);
        base.localFrameA = frame(scene.bodies[joint.a].start.local(on_a));
        base.localFrameB = frame(scene.bodies[joint.b].start.local(on_b));
        if scene.stiffest_joints {
            // Box2D takes no more than a quarter of the rate of its substeps.
            base.constraintHertz = scene.substeps as f32 / DT / 4.0;
        }
    };
    // A spring is given as a frequency, that of the mass which the joint feels along its axis.
    let inverse = |value: f32| if value > 0.0 { value.recip() } else { 0.0 };
    let felt_mass = |arm: f32| unsafe {
        let turning = arm * arm * inverse(b2Body_GetRotationalInertia(a));
        (inverse(b2Body_GetMass(a)) + inverse(b2Body_GetMass(b)) + turning).recip()
    };
    match joint.kind {
        JointKind::Hinge { anchor, limits } => {
            let mut hinge = unsafe { b2DefaultRevoluteJointDef() };
            attach(&mut hinge.base, [anchor; 2], Vec2::X);
            hinge.enableLimit = limits.is_some();
            [hinge.lowerAngle, hinge.upperAngle] = limits.unwrap_or_default();
            unsafe { b2CreateRevoluteJoint(world, &hinge) }
        }
        JointKind::Crank {
            anchor,
            limits,
            spin,
            max_torque,
        } => {
            let mut hinge = b2RevoluteJointDef {
                enableLimit: true,
                lowerAngle: limits[0],
                upperAngle: limits[1],
                enableMotor: true,
                motorSpeed: spin,
                maxMotorTorque: max_torque,
                ..unsafe { b2DefaultRevoluteJointDef() }
            };
            attach(&mut hinge.base, [anchor; 2], Vec2::X);
            unsafe { b2CreateRevoluteJoint(world, &hinge) }
        }
        JointKind::Weld { anchor } => {
            let mut weld = unsafe { b2DefaultWeldJointDef() };
            attach(&mut weld.base, [anchor; 2], Vec2::X);
            unsafe { b2CreateWeldJoint(world, &weld) }
        }
        JointKind::Rope | JointKind::Spring { .. } => {
            let mut line = unsafe { b2DefaultDistanceJointDef() };
            attach(&mut line.base, [from, to], Vec2::X);
            line.length = from.distance(to);
            line.enableSpring = true;
            if let JointKind::Spring { stiffness } = joint.kind {
                line.hertz = (stiffness / felt_mass(0.0)).sqrt() / TAU;
            } else {
                // A rope is a spring of no stiffness, with a limit.
                (line.enableLimit, line.maxLength) = (true, line.length);
            }
            unsafe { b2CreateDistanceJoint(world, &line) }
        }
        JointKind::Wheel {
            stiffness,
            damping,
            spin,
            max_torque,
        } => {
            let mass = felt_mass(to.x - from.x);
            let mut wheel = b2WheelJointDef {
                hertz: (stiffness / mass).sqrt() / TAU,
                dampingRatio: damping / (2.0 * (stiffness * mass).sqrt()),
                enableMotor: true,
                motorSpeed: spin,
                maxMotorTorque: max_torque,
                ..unsafe { b2DefaultWheelJointDef() }
            };
            attach(&mut wheel.base, [to; 2], Vec2::Y);
            unsafe { b2CreateWheelJoint(world, &wheel) }
        }
    }
}

fn vector(Vec2 { x, y }: Vec2) -> b2Vec2 {
    b2Vec2 { x, y }
}

fn rotation(Vec2 { x, y }: Vec2) -> b2Rot {
    b2Rot { c: x, s: y }
}

fn from_vector(b2Vec2 { x, y }: b2Vec2) -> Vec2 {
    vec2(x, y)
}

impl Engine for Box2d {
    fn step(&mut self) {
        unsafe { b2World_Step(self.world, DT, self.substeps) }
        let is_overloaded = |(joint, most): &(usize, f32)| self.joint_force(*joint) > *most;
        if let Some(index) = self.breakable.iter().position(is_overloaded) {
            let (joint, _) = self.breakable.remove(index);
            unsafe { b2DestroyJoint(self.joints[joint], true) }
        }
    }

    fn add(&mut self, scene: &Scene, added: &Body) {
        self.bodies.push(body(self.world, scene, added));
    }

    fn is_asleep(&self, body: usize) -> bool {
        !unsafe { b2Body_IsAwake(self.bodies[body]) }
    }

    fn motion(&self, body: usize) -> Motion {
        let id = self.bodies[body];
        unsafe {
            let b2Rot { c, s } = b2Body_GetRotation(id);
            Motion {
                position: from_vector(b2Body_GetPosition(id)),
                angle: vec2(c, s).to_angle(),
                velocity: from_vector(b2Body_GetLinearVelocity(id)),
                spin: b2Body_GetAngularVelocity(id),
            }
        }
    }

    fn joint_force(&self, joint: usize) -> f32 {
        from_vector(unsafe { b2Joint_GetConstraintForce(self.joints[joint]) }).length()
    }

    fn sensed(&self) -> bool {
        unsafe { b2World_GetSensorEvents(self.world) }.beginCount > 0
    }

    fn impact(&self) -> Option<bool> {
        Some(unsafe { b2World_GetContactEvents(self.world) }.hitCount > 0)
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        unsafe { b2DestroyWorld(self.world) }
    }
}
