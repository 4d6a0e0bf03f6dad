//! A scene as plain numbers, from which the engine's world and a bare rapier one are both built.

use rapier2d::prelude as rp;
use tickframe::prelude::*;
use tickframe::{Figure, Loop, Recorder};

use crate::pile;

#[derive(Clone, Debug)]
pub struct Piece {
    pub fixed: bool,
    pub pose: Pose,
    pub gravity_scale: f32,
    /// Its first part is also the collider.
    pub look: Look,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub pieces: Vec<Piece>,
    pub camera: Camera,
    tick_hz: f64,
}

impl Plan {
    /// The built-in scene.
    pub fn pile(bodies: u32) -> tickframe::Result<Self> {
        let world = pile::world(bodies, 1)?;
        let (camera, tick_hz) = (world.camera(), world.tick_hz());
        let mut simulation = Simulation::new(world, ());
        let sample = simulation.sample();
        let pieces = sample.bodies().map(|body| Piece {
            // Before the first tick, only the container is at rest.
            fixed: body.asleep,
            pose: body.pose,
            gravity_scale: 1.0,
            look: body.look.clone(),
        });
        Ok(Self {
            pieces: pieces.collect(),
            camera,
            tick_hz,
        })
    }

    /// The same pile with its floor, which is its first piece, cut into flush tiles.
    pub fn on_tiles(mut self) -> Self {
        let floor = self.pieces.remove(0);
        let Shape::Rect { size, .. } = *floor.shape() else {
            unreachable!("the floor is a rectangle");
        };
        let count = size.x.round();
        let width = size.x / count;
        let tiles = (0..count as u32).map(|index| Piece {
            pose: (floor.pose.position + Vec2::X * ((index as f32 + 0.5) * width - size.x / 2.0))
                .into(),
            look: Look::shape(Shape::rect(width, size.y), Color::GRAY),
            ..floor.clone()
        });
        self.pieces.splice(0..0, tiles);
        self
    }

    /// Copies side by side, so that the work for each body does not change with their number.
    pub fn tiled(&self, columns: u32, rows: u32) -> Self {
        let (cell, counts) = (self.camera.size, vec2(columns as f32, rows as f32));
        let cells = (0..rows).flat_map(|y| (0..columns).map(move |x| vec2(x as f32, y as f32)));
        let pieces = cells.flat_map(|at| {
            let shift = cell * (at - (counts - 1.0) / 2.0);
            self.pieces.iter().map(move |piece| Piece {
                pose: Pose::new(piece.pose.position + shift, piece.pose.angle),
                ..piece.clone()
            })
        });
        Self {
            pieces: pieces.collect(),
            camera: Camera::fit(Rect::centered(self.camera.center, cell * counts)),
            tick_hz: self.tick_hz,
        }
    }

    pub fn world(&self) -> tickframe::Result<World> {
        let mut world = World::new();
        world.set_tick_hz(self.tick_hz)?;
        world.set_camera(self.camera)?;
        for piece in &self.pieces {
            let body = match piece.fixed {
                true => Body::fixed(piece.shape().clone()),
                false => Body::dynamic(piece.shape().clone()),
            };
            let body = body
                .at(piece.pose.position.x, piece.pose.position.y)
                .angle(piece.pose.angle)
                .gravity_scale(piece.gravity_scale)
                .linear_damping(pile::LINEAR_DAMPING)
                .angular_damping(pile::ANGULAR_DAMPING)
                .look(piece.look.clone());
            world.spawn(body)?;
        }
        Ok(world)
    }

    pub fn runner(&self) -> tickframe::Result<Runner<()>> {
        runner(Simulation::new(self.world()?, ()))
    }

    /// rapier alone, with no events and no hooks. Its limits on speed and spin are lifted, as the
    /// engine's are, so that both move alike.
    pub fn bare(&self) -> rp::PhysicsWorld {
        let mut world = rp::PhysicsWorld::new();
        let parameters = &mut world.integration_parameters;
        parameters.dt = self.period().as_secs_f32();
        parameters.normalized_max_linear_velocity = 1e6;
        for piece in &self.pieces {
            let body = match piece.fixed {
                true => rp::RigidBodyBuilder::fixed(),
                false => rp::RigidBodyBuilder::dynamic(),
            };
            let body = body
                .pose(rp::Pose::new(piece.pose.position, piece.pose.angle))
                .gravity_scale(piece.gravity_scale)
                .linear_damping(pile::LINEAR_DAMPING)
                .angular_damping(pile::ANGULAR_DAMPING)
                .allow_fast_rotation(true);
            let collider = match piece.shape() {
                Shape::Circle { radius, .. } => rp::ColliderBuilder::ball(*radius),
                Shape::Rect { size, .. } => rp::ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0),
                other => unreachable!("no plan has a {other:?}"),
            };
            let handle = world.insert_body(body);
            world.insert_collider(collider, Some(handle));
        }
        world
    }

    pub fn period(&self) -> std::time::Duration {
        std::time::Duration::from_secs_f64(1.0 / self.tick_hz)
    }
}

/// A run in which each sample runs one tick, publishes it and receives it.
pub fn unrecorded<G: Game>(simulation: Simulation<G>) -> tickframe::Result<Runner<G>> {
    let options = RunOptions::new().control(Control::Loop(Loop::Simple));
    Runner::start(simulation, options)
}

/// The same with a recorder, as an `App` has.
pub fn runner<G: Game>(mut simulation: Simulation<G>) -> tickframe::Result<Runner<G>> {
    simulation.record(Recorder::on_failure())?;
    unrecorded(simulation)
}

impl Piece {
    fn shape(&self) -> &Shape {
        match &self.look.parts()[0].figure {
            Figure::Shape(shape, _) => shape,
            other => unreachable!("no plan has a {other:?}"),
        }
    }
}
