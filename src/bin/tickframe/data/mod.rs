//! The files that follow a run tick by tick: the two tables and the GIF. Each is streamed.

mod animation;
mod body_numbers;
mod table;

use tickframe::prelude::*;

use crate::args::{DataArgs, Size};
use crate::exit::{self, Outcome};
use crate::game::SceneGame;
use animation::Animation;
use body_numbers::BodyNumbers;
use table::Table;

/// Scripts depend on these names.
const BODY_COLUMNS: &str = "tick,time,body,name,x,y,angle,vx,vy,spin";
const JOINT_COLUMNS: &str = "tick,time,joint,type,position,speed,force_x,force_y,torque";

pub struct DataFiles {
    every: u64,
    bodies: Option<Table>,
    body_numbers: BodyNumbers,
    joints: Option<Table>,
    animation: Option<Animation>,
}

impl DataFiles {
    /// `size` is that of the GIF.
    pub fn create(
        simulation: &Simulation<SceneGame>,
        args: &DataArgs,
        size: Size,
    ) -> Outcome<Self> {
        if args.every.is_some() && args.paths() == [None; 3] {
            exit::warn("--every changes only --track, --track-joints and --gif");
        }
        let [bodies, joints, gif] = args.paths();
        let bodies = bodies.map(|path| Table::create(path, BODY_COLUMNS));
        let joints = joints.map(|path| Table::create(path, JOINT_COLUMNS));
        let mut body_numbers = BodyNumbers::default();
        body_numbers.update(simulation);
        Ok(Self {
            every: args.every.unwrap_or(1),
            bodies: bodies.transpose()?,
            body_numbers,
            joints: joints.transpose()?,
            animation: gif.map(|path| Animation::create(path, size)).transpose()?,
        })
    }

    pub fn after_tick(&mut self, simulation: &mut Simulation<SceneGame>) -> Outcome<()> {
        if self.bodies.is_some() {
            self.body_numbers.update(simulation);
        }
        let tick = simulation.ticks();
        if !tick.is_multiple_of(self.every) {
            return Ok(());
        }
        let time = simulation.game().elapsed().as_nanos() as f64 / 1e9;
        if let Some(table) = &mut self.bodies {
            let bodies = self.body_numbers.iter().zip(simulation.world().bodies());
            for (number, body) in bodies.filter(|(_, body)| body.body_type() != BodyType::Fixed) {
                let name = table::as_text(body.name().unwrap_or_default());
                let (Vec2 { x, y }, velocity) = (body.position(), body.velocity());
                let state = [x, y, body.angle(), velocity.x, velocity.y, body.spin()];
                table.row((tick, time, number, name, state))?;
            }
        }
        if let Some(table) = &mut self.joints {
            let numbers = simulation.game().joint_numbers();
            for joint in simulation.world().joints() {
                let (kind, Vec2 { x, y }) = (joint.joint_type().name(), joint.force());
                let state = [joint.position(), joint.speed(), x, y, joint.torque()];
                table.row((tick, time, numbers.get(joint.id()), kind, state))?;
            }
        }
        (self.animation.as_mut()).map_or(Ok(()), |animation| animation.add(simulation))
    }

    /// Completes every file, even if one fails.
    pub fn finish(self, simulation: &mut Simulation<SceneGame>) -> Outcome<()> {
        let bodies = self.bodies.map_or(Ok(()), Table::finish);
        let joints = self.joints.map_or(Ok(()), Table::finish);
        let sampled = simulation.ticks().is_multiple_of(self.every);
        let gif = (self.animation).map_or(Ok(()), |gif| gif.finish(simulation, sampled));
        bodies.and(joints).and(gif)
    }
}
