//! A scene as plain numbers, and what every engine must tell of it.

use tickframe::prelude::{Vec2, vec2};

pub const G: f32 = 9.81;
pub const TICK_HZ: u32 = 60;
pub const DT: f32 = 1.0 / TICK_HZ as f32;
/// In metres a second: no scene comes near it.
pub const SPEED_CAP: f32 = 1e6;

/// In a law, friction and restitution are the same for all bodies, so that every engine's rule for
/// combining two of them gives the same result.
#[derive(Clone)]
pub struct Scene {
    pub gravity: Vec2,
    pub friction: f32,
    pub restitution: f32,
    pub substeps: u32,
    /// Tickframe's cap on the substeps of jointed bodies.
    pub max_substeps: u32,
    /// Whether Box2D's joints are as stiff as its substeps allow, and not as by default.
    pub stiffest_joints: bool,
    pub can_sleep: bool,
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
}

impl Scene {
    pub fn new(bodies: impl IntoIterator<Item = Body>) -> Self {
        Self {
            gravity: vec2(0.0, -G),
            friction: 0.5,
            restitution: 0.0,
            substeps: 4,
            max_substeps: 64,
            stiffest_joints: false,
            can_sleep: false,
            bodies: bodies.into_iter().collect(),
            joints: Vec::new(),
        }
    }

    pub fn weightless(mut self) -> Self {
        self.gravity = Vec2::ZERO;
        self
    }

    pub fn restitution(mut self, restitution: f32) -> Self {
        self.restitution = restitution;
        self
    }

    /// With no gravity, and nothing that takes energy away.
    pub fn elastic(mut self) -> Self {
        self.friction = 0.0;
        self.weightless().restitution(1.0)
    }

    pub fn join(mut self, a: usize, b: usize, kind: JointKind) -> Self {
        let break_force = None;
        self.joints.push(Joint {
            a,
            b,
            kind,
            break_force,
        });
        self
    }

    /// Lets the last joint break above so many newtons.
    pub fn breaking_at(mut self, newtons: f32) -> Self {
        if let Some(last) = self.joints.last_mut() {
            last.break_force = Some(newtons);
        }
        self
    }

    /// The index and break force of each joint that has one.
    pub fn breakable(&self) -> Vec<(usize, f32)> {
        let joints = self.joints.iter().enumerate();
        joints
            .filter_map(|(index, joint)| Some((index, joint.break_force?)))
            .collect()
    }

    pub fn sleepy(mut self) -> Self {
        self.can_sleep = true;
        self
    }
}

#[derive(Clone, Copy)]
pub enum Shape {
    Circle {
        radius: f32,
    },
    Rect {
        size: Vec2,
    },
    HollowSquare {
        side: f32,
    },
    /// A square of touching tiles of a metre, with so many on a side.
    Tiles {
        side: u16,
    },
}

impl Shape {
    /// The centre and size of each of its rectangles.
    pub fn rects(self) -> Vec<(Vec2, Vec2)> {
        match self {
            Self::Circle { .. } => Vec::new(),
            Self::Rect { size } => vec![(Vec2::ZERO, size)],
            // Its walls are a metre thick.
            Self::HollowSquare { side } => [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]
                .map(|out| (out * side / 2.0, out.perp().abs() * side + 1.0))
                .into(),
            Self::Tiles { side } => (0..side * side)
                .map(|at| (vec2((at % side).into(), (at / side).into()), Vec2::ONE))
                .collect(),
        }
    }
}

#[derive(Clone, Copy)]
pub enum BodyType {
    Fixed,
    Kinematic,
    Dynamic,
}

#[derive(Clone, Copy, Default)]
pub struct Motion {
    pub position: Vec2,
    pub angle: f32,
    pub velocity: Vec2,
    pub spin: f32,
}

#[derive(Clone, Copy)]
pub struct Body {
    pub body_type: BodyType,
    pub shape: Shape,
    pub start: Motion,
    pub density: f32,
    pub bullet: bool,
    pub sensor: bool,
    /// In place of the scene's.
    pub restitution: Option<f32>,
    /// Whether its layers let it meet anything.
    pub collides: bool,
}

impl Body {
    pub fn new(shape: Shape) -> Self {
        Self {
            body_type: BodyType::Dynamic,
            shape,
            start: Motion::default(),
            density: 1.0,
            bullet: false,
            sensor: false,
            restitution: None,
            collides: true,
        }
    }

    pub fn circle(radius: f32) -> Self {
        Self::new(Shape::Circle { radius })
    }

    pub fn rect(width: f32, height: f32) -> Self {
        let size = vec2(width, height);
        Self::new(Shape::Rect { size })
    }

    pub fn hollow_square(side: f32) -> Self {
        Self::new(Shape::HollowSquare { side })
    }

    pub fn fixed(mut self) -> Self {
        self.body_type = BodyType::Fixed;
        self
    }

    pub fn kinematic(mut self) -> Self {
        self.body_type = BodyType::Kinematic;
        self
    }

    pub fn at(mut self, x: f32, y: f32) -> Self {
        self.start.position = vec2(x, y);
        self
    }

    pub fn angle(mut self, angle: f32) -> Self {
        self.start.angle = angle;
        self
    }

    pub fn velocity(mut self, x: f32, y: f32) -> Self {
        self.start.velocity = vec2(x, y);
        self
    }

    pub fn spin(mut self, spin: f32) -> Self {
        self.start.spin = spin;
        self
    }

    pub fn mass(mut self, kilograms: f32) -> Self {
        let area = match self.shape {
            Shape::Circle { radius } => std::f32::consts::PI * radius * radius,
            shape => shape.rects().iter().map(|(_, size)| size.x * size.y).sum(),
        };
        self.density = kilograms / area;
        self
    }

    pub fn bullet(mut self) -> Self {
        self.bullet = true;
        self
    }

    pub fn sensor(mut self) -> Self {
        self.sensor = true;
        self
    }
}

impl Motion {
    /// A point of the world in the coordinates of the body.
    pub fn local(self, point: Vec2) -> Vec2 {
        Vec2::from_angle(-self.angle).rotate(point - self.position)
    }

    /// The opposite of `local`.
    pub fn world(self, point: Vec2) -> Vec2 {
        self.position + Vec2::from_angle(self.angle).rotate(point)
    }
}

/// Between two bodies that start at the same angle, by their places in the scene's list.
#[derive(Clone, Copy)]
pub struct Joint {
    pub a: usize,
    pub b: usize,
    pub kind: JointKind,
    /// The peers' joints do not break, so theirs is removed after a step in which it bore more.
    pub break_force: Option<f32>,
}

#[derive(Clone, Copy)]
pub enum JointKind {
    Hinge {
        anchor: Vec2,
        limits: Option<[f32; 2]>,
    },
    /// A hinge whose motor turns it at `spin`, between limits.
    Crank {
        anchor: Vec2,
        limits: [f32; 2],
        spin: f32,
        max_torque: f32,
    },
    Weld {
        anchor: Vec2,
    },
    /// From centre to centre, and taut at the start.
    Rope,
    /// From centre to centre, undamped, and at rest at the start.
    Spring {
        stiffness: f32,
    },
    /// At the centre of `b`, with an upright spring and a motor.
    Wheel {
        stiffness: f32,
        damping: f32,
        spin: f32,
        max_torque: f32,
    },
}

/// A scene that runs in one engine. Bodies and joints go by their places in the scene's lists.
pub trait Engine {
    fn step(&mut self);

    fn add(&mut self, scene: &Scene, body: &Body);

    fn motion(&self, body: usize) -> Motion;

    fn is_asleep(&self, body: usize) -> bool;

    /// In newtons, over the last step.
    fn joint_force(&self, joint: usize) -> f32;

    /// Whether the last step reported anything in a sensor.
    fn sensed(&self) -> bool;

    /// Whether the last step reported an impact of over 1 m/s. `None` if it has no such event.
    fn impact(&self) -> Option<bool>;
}
