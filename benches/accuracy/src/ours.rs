//! A scene in Tickframe.

use tickframe::prelude::*;

use crate::scene::{self, BodyType, Engine, JointKind, Motion, Scene};

struct Ours {
    simulation: Simulation<Sensed>,
    bodies: Vec<BodyId>,
    joints: Vec<JointId>,
}

pub fn build(scene: &Scene) -> Box<dyn Engine> {
    let world = world(scene).expect("the scene is valid");
    Box::new(Ours {
        bodies: world.bodies().map(|body| body.id()).collect(),
        joints: world.joints().map(|joint| joint.id()).collect(),
        simulation: Simulation::new(world, Sensed(false)),
    })
}

pub fn world(scene: &Scene) -> tickframe::Result<World> {
    let mut world = World::new();
    world.set_tick_hz(scene::TICK_HZ.into())?;
    world.set_gravity(scene.gravity)?;
    world.set_substeps(scene.substeps)?;
    world.set_max_substeps(scene.max_substeps)?;
    world.set_can_sleep(scene.can_sleep);
    let bodies = scene.bodies.iter().map(|b| world.spawn(body(scene, b)));
    let bodies = bodies.collect::<tickframe::Result<Vec<_>>>()?;
    for plain in &scene.joints {
        let joint = joint(scene, plain, &bodies);
        world.join(
            plain
                .break_force
                .map_or(joint, |most| joint.break_force(most)),
        )?;
    }
    Ok(world)
}

fn body(scene: &Scene, body: &scene::Body) -> Body {
    let colliders: Vec<Collider> = match body.shape {
        scene::Shape::Circle { radius } => vec![Shape::circle(radius).into()],
        shape => (shape.rects().into_iter())
            .map(|(at, size)| Collider::new(Shape::rect(size.x, size.y)).at(at.x, at.y))
            .collect(),
    };
    let first = colliders[0].clone();
    let built = match body.body_type {
        BodyType::Fixed => Body::fixed(first),
        BodyType::Kinematic => Body::kinematic(first),
        BodyType::Dynamic => Body::dynamic(first),
    };
    let layers = if body.collides {
        Layers::ALL
    } else {
        Layers::NONE
    };
    (colliders.into_iter().skip(1).fold(built, Body::with))
        .pose(body.start.position)
        .angle(body.start.angle)
        .velocity(body.start.velocity.x, body.start.velocity.y)
        .spin(body.start.spin)
        .density(body.density)
        .friction(scene.friction)
        .restitution(body.restitution.unwrap_or(scene.restitution))
        .layers(layers, layers)
        .bullet(body.bullet)
        .sensor(body.sensor)
}

fn joint(scene: &Scene, joint: &scene::Joint, ids: &[BodyId]) -> Joint {
    let (a, b) = (ids[joint.a], ids[joint.b]);
    let [from, to] = [joint.a, joint.b].map(|body| scene.bodies[body].start.position);
    match joint.kind {
        JointKind::Hinge { anchor, limits } => {
            let hinge = Joint::revolute(a, b, anchor);
            limits.map_or(hinge, |[min, max]| hinge.limits(min, max))
        }
        JointKind::Crank {
            anchor,
            limits: [min, max],
            spin,
            max_torque,
        } => (Joint::revolute(a, b, anchor).limits(min, max)).motor(spin, max_torque),
        JointKind::Weld { anchor } => Joint::weld(a, b, anchor),
        JointKind::Rope => Joint::rope(a, b, from, to),
        JointKind::Spring { stiffness } => Joint::spring(a, b, from, to, stiffness, 0.0),
        JointKind::Wheel {
            stiffness,
            damping,
            spin,
            max_torque,
        } => Joint::wheel(a, b, to, Vec2::Y, stiffness, damping).motor(spin, max_torque),
    }
}

impl Engine for Ours {
    fn step(&mut self) {
        self.simulation.step(&[]).expect("the scene stays finite");
    }

    fn motion(&self, body: usize) -> Motion {
        let body = self.simulation.world().body(self.bodies[body]);
        let body = body.expect("no body is removed");
        Motion {
            position: body.position(),
            angle: body.angle(),
            velocity: body.velocity(),
            spin: body.spin(),
        }
    }

    fn add(&mut self, scene: &Scene, added: &scene::Body) {
        let id = self.simulation.world_mut().spawn(body(scene, added));
        self.bodies.push(id.expect("the body is valid"));
    }

    fn is_asleep(&self, body: usize) -> bool {
        let body = self.simulation.world().body(self.bodies[body]);
        body.expect("no body is removed").is_asleep()
    }

    fn joint_force(&self, joint: usize) -> f32 {
        let joint = self.simulation.world().joint(self.joints[joint]);
        joint.expect("the joint is whole").force().length()
    }

    fn sensed(&self) -> bool {
        self.simulation.game().0
    }

    fn impact(&self) -> Option<bool> {
        Some(self.simulation.world().impacts(1.0).next().is_some())
    }
}

/// Whether the last tick was told of a sensor.
struct Sensed(bool);

impl Game for Sensed {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick<'_>) -> tickframe::Result<()> {
        self.0 = tick.contacts.iter().any(|contact| contact.sensor);
        Ok(())
    }

    fn status(&self) {}
}
