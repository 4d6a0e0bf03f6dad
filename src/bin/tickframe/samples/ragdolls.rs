//! Figures of hinged limbs tumble down a stair.

use tickframe::Result;
use tickframe::prelude::*;

use super::kit::{self, About, FAR, Recipe, Sample, Slider, Sliders};
use crate::theme;

const COUNT: Slider = Slider::new("Ragdolls", 1.0..=12.0, 6.0).rebuilds();
const MUSCLE: Slider = Slider::new("Muscle", 0.0..=100.0, 0.0).step(5.0).unit("%");
/// Of a joint at full muscle, in newton metres.
const MOST_TORQUE: f32 = 3.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Ragdolls;

impl Sample for Ragdolls {
    const ABOUT: About = About::new(
        "ragdolls",
        "Ragdolls",
        "Pick one up by a hand or a foot and throw it. Muscle pulls the joints straight.",
    )
    .sliders(&[COUNT, MUSCLE]);

    fn build(recipe: Recipe, sliders: &Sliders) -> Result<(World, Self)> {
        let mut world = kit::stage(recipe, 16.0, -1.0, 10.0)?;
        world.spawn(kit::ground(-FAR, -6.0, 4.8))?;
        for step in 0..5 {
            let (left, top) = (-6.0 + 1.3 * step as f32, 4.0 - 0.8 * step as f32);
            world.spawn(kit::ground(left, left + 1.3, top).friction(0.1))?;
        }
        world.spawn(kit::ground(0.5, FAR, 0.0))?;
        for index in 0..sliders.get(&COUNT) as usize {
            let hips = vec2(
                -6.5 + 2.9 * (index % 3) as f32,
                7.2 + 3.2 * (index / 3) as f32,
            );
            let pose = Pose::new(hips, world.rng().range(-0.9..0.1));
            ragdoll(&mut world, pose, theme::spectrum((index % 6) as f32 / 5.0))?;
        }
        Ok((world, Self))
    }

    fn tick(&mut self, tick: &mut Tick, sliders: &Sliders) -> Result<()> {
        if let Some(percent) = sliders.moved(&MUSCLE) {
            let torque = MOST_TORQUE * percent / 100.0;
            for joint in Vec::from_iter(tick.world.joints().map(|joint| joint.id())) {
                tick.world.set_motor_to(joint, 0.0, 6.0, torque)?;
            }
        }
        Ok(())
    }
}

/// A figure seen from the front, with its hips at `pose`.
fn ragdoll(world: &mut World, pose: Pose, shirt: Color) -> Result<()> {
    // A limb hangs from its parent by a hinge at `from`, which gives so many radians each way.
    let mut limb = |parent: Option<(BodyId, f32)>, from: Vec2, to: Vec2, radius: f32, color| {
        let (from, to) = (pose.to_world(from), pose.to_world(to));
        let (shape, at) = kit::rod(from, to, radius);
        let id = world.spawn(kit::piece(shape, color).pose(at).velocity(2.2, 0.0))?;
        if let Some((parent, give)) = parent {
            world.join(Joint::revolute(parent, id, from).limits(-give, give))?;
        }
        Result::Ok(id)
    };
    let trousers = shirt.lerp(theme::HORIZON, 0.35);
    let belly = limb(None, vec2(0.0, 0.05), vec2(0.0, 0.3), 0.21, trousers)?;
    let chest = limb(
        Some((belly, 0.5)),
        vec2(0.0, 0.35),
        vec2(0.0, 0.7),
        0.24,
        shirt,
    )?;
    limb(
        Some((chest, 0.5)),
        vec2(0.0, 1.1),
        vec2(0.0, 1.18),
        0.21,
        theme::CREAM,
    )?;
    for side in [-1.0, 1.0] {
        let at = |x: f32, y: f32| vec2(side * x, y);
        let arm = limb(
            Some((chest, 1.6)),
            at(0.24, 0.76),
            at(0.68, 0.6),
            0.1,
            shirt,
        )?;
        limb(
            Some((arm, 1.4)),
            at(0.68, 0.6),
            at(1.12, 0.5),
            0.085,
            theme::CREAM,
        )?;
        let thigh = limb(
            Some((belly, 1.0)),
            at(0.13, -0.08),
            at(0.24, -0.62),
            0.12,
            trousers,
        )?;
        limb(
            Some((thigh, 1.2)),
            at(0.24, -0.62),
            at(0.3, -1.2),
            0.1,
            trousers,
        )?;
    }
    Ok(())
}
