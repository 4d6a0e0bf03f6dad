//! A scene as plain numbers, and what every engine must tell of it.

use tickframe::prelude::{Vec2, vec2};

pub const G: f32 = 9.81;
pub const TICK_HZ: u32 = 60;
pub const DT: f32 = 1.0 / TICK_HZ as f32;
/// In metres a second: no scene comes near it.
pub const SPEED_CAP: f32 = 1e6;

/// Friction and restitution are the same for all its bodies, so that every engine's rule for
/// combining two of them gives the same result.
#[derive(Clone)]
pub struct Scene {
    pub gravity: Vec2,
    pub friction: f32,
    pub restitution: f32,
    pub substeps: u32,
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
        self.joints.push(Joint { a, b, kind });
        self
    }
}

#[derive(Clone, Copy)]
pub enum Shape {
    Circle { radius: f32 },
    Rect { size: Vec2 },
    HollowSquare { side: f32 },
}

/// The centre and size of each wall of a hollow square, which is a metre thick.
pub fn walls(side: f32) -> [(Vec2, Vec2); 4] {
    [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]
        .map(|out| (out * side / 2.0, out.perp().abs() * side + 1.0))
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
}

impl Body {
    fn new(shape: Shape) -> Self {
        Self {
            body_type: BodyType::Dynamic,
            shape,
            start: Motion::default(),
            density: 1.0,
            bullet: false,
            sensor: false,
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
            Shape::Rect { size } => size.x * size.y,
            Shape::HollowSquare { side } => 4.0 * (side + 1.0),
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

/// Between two bodies that start unturned, by their places in the scene's list.
#[derive(Clone, Copy)]
pub struct Joint {
    pub a: usize,
    pub b: usize,
    pub kind: JointKind,
}

#[derive(Clone, Copy)]
pub enum JointKind {
    Hinge {
        anchor: Vec2,
        limits: Option<[f32; 2]>,
    },
    /// From centre to centre, and taut at the start.
    Rope,
    /// From centre to centre, undamped, and at rest at the start.
    Spring { stiffness: f32 },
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

    fn motion(&self, body: usize) -> Motion;

    /// In newtons, over the last step.
    fn rope_force(&self, joint: usize) -> f32;

    /// Whether the last step reported anything in a sensor.
    fn sensed(&self) -> bool;

    /// Whether the last step reported an impact of over 1 m/s. `None` if it has no such event.
    fn impact(&self) -> Option<bool>;
}
