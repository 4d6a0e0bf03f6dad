//! Figures of hinged limbs: one hangs from a bar, and the others tumble down a stair.

use serde::{Deserialize, Serialize};
use tickframe::Result;
use tickframe::prelude::*;

use super::kit::{self, About, FAR, Recipe, Sample, Slider, Sliders};
use crate::theme;

const COUNT: Slider = Slider::new("Ragdolls", 1.0..=12.0, 6.0).rebuilds();
const MUSCLE: Slider = Slider::new("Muscle", 0.0..=100.0, 0.0).step(5.0).unit("%");
/// Of a joint at full muscle, in newton metres.
const MOST_TORQUE: f32 = 3.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ragdolls;

impl Sample for Ragdolls {
    const ABOUT: About = About::new(
        "ragdolls",
        "Ragdolls",
        "Pick one up by a hand or a foot and throw it. Muscle pulls the joints straight.",
    )
    .sliders(&[COUNT, MUSCLE]);

    fn build(recipe: Recipe, sliders: &Sliders) -> Result<(World, Self)> {
        let mut world = kit::stage(recipe, 15.0, -0.8, 8.6)?;
        world.spawn(kit::ground(-FAR, -6.0, 4.8))?;
        for step in 0..5 {
            let (left, top) = (-6.0 + 1.3 * step as f32, 4.0 - 0.8 * step as f32);
            world.spawn(kit::ground(left, left + 1.3, top).friction(0.1))?;
        }
        world.spawn(kit::ground(0.5, FAR, 0.0))?;
        let acrobat = Pose::from(vec2(3.2, 6.8));
        let hand = acrobat.to_world(FOREARM.to);
        let bar = world.spawn(kit::fixture(Shape::circle(0.14)).pose(hand))?;
        let forearm = ragdoll(&mut world, acrobat, theme::VIOLET)?;
        world.join(Joint::revolute(bar, forearm, hand))?;
        for index in 0..sliders.get(&COUNT) as usize - 1 {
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
            let limbs = tick.world.joints().filter(|joint| joint.limits().is_some());
            for joint in Vec::from_iter(limbs.map(|joint| joint.id())) {
                tick.world.set_motor_to(joint, 0.0, 6.0, torque)?;
            }
        }
        Ok(())
    }
}

/// A part of a figure that is seen from the front, with its hips at the origin.
#[derive(Clone, Copy)]
struct Limb {
    /// Where it is hinged to its parent, and its other end.
    from: Vec2,
    to: Vec2,
    radius: f32,
    /// How far the hinge turns each way, in radians.
    give: f32,
}

impl Limb {
    const fn new(from: Vec2, to: Vec2, radius: f32, give: f32) -> Self {
        Self {
            from,
            to,
            radius,
            give,
        }
    }
}

const BELLY: Limb = Limb::new(vec2(0.0, 0.05), vec2(0.0, 0.3), 0.21, 0.0);
const CHEST: Limb = Limb::new(vec2(0.0, 0.35), vec2(0.0, 0.7), 0.24, 0.5);
const HEAD: Limb = Limb::new(vec2(0.0, 1.1), vec2(0.0, 1.18), 0.21, 0.5);
const ARM: Limb = Limb::new(vec2(0.24, 0.76), vec2(0.68, 0.6), 0.1, 1.6);
const FOREARM: Limb = Limb::new(ARM.to, vec2(1.12, 0.5), 0.085, 1.4);
const THIGH: Limb = Limb::new(vec2(0.13, -0.08), vec2(0.24, -0.62), 0.12, 1.0);
const SHIN: Limb = Limb::new(THIGH.to, vec2(0.3, -1.2), 0.1, 1.2);

/// Returns the forearm on the right.
fn ragdoll(world: &mut World, hips: Pose, shirt: Color) -> Result<BodyId> {
    let mut add = |limb: Limb, parent: Option<BodyId>, side: f32, color: Color| {
        let [from, to] = [limb.from, limb.to].map(|it| hips.to_world(it * vec2(side, 1.0)));
        let (shape, pose) = kit::rod(from, to, limb.radius);
        let id = world.spawn(kit::piece(shape, color).pose(pose).velocity(2.2, 0.0))?;
        if let Some(parent) = parent {
            world.join(Joint::revolute(parent, id, from).limits(-limb.give, limb.give))?;
        }
        Result::Ok(id)
    };
    let trousers = shirt.lerp(theme::HORIZON, 0.25);
    let belly = add(BELLY, None, 1.0, trousers)?;
    let chest = add(CHEST, Some(belly), 1.0, shirt)?;
    add(HEAD, Some(chest), 1.0, theme::CREAM)?;
    let mut add_side = |side: f32| {
        let thigh = add(THIGH, Some(belly), side, trousers)?;
        add(SHIN, Some(thigh), side, trousers)?;
        let arm = add(ARM, Some(chest), side, shirt)?;
        add(FOREARM, Some(arm), side, theme::CREAM)
    };
    add_side(-1.0)?;
    add_side(1.0)
}
