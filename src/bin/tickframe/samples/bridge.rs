//! Hinged planks that show their load, and break under too much of it.

use serde::{Deserialize, Serialize};
use tickframe::Result;
use tickframe::prelude::*;

use super::kit::{self, About, FAR, Recipe, Sample, Slider, Sliders};
use crate::theme;

const WEIGHT: Slider = Slider::new("Each crate", 5.0..=150.0, 15.0)
    .step(5.0)
    .unit("kg");
const STRENGTH: Slider = Slider::new("Strength", 1.0..=30.0, 10.0).unit("kN");
const PLANKS: usize = 18;
const SPAN: f32 = 13.0;
const SAG: f32 = 1.1;
/// How many colours a plank goes through on the way to breaking.
const LEVELS: f32 = 12.0;

/// How much stronger a hinge is than the weakest. All bear about the same load, so hinges of one
/// strength would all break in the same tick.
fn margin(hinge: usize) -> f32 {
    1.0 + 0.5 * hinge.abs_diff(PLANKS / 2 - 1) as f32
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bridge {
    planks: Vec<BodyId>,
    hinges: Vec<JointId>,
    crates: Vec<BodyId>,
}

impl Sample for Bridge {
    const ABOUT: About = About::new(
        "bridge",
        "Bridge",
        "Make the crates heavier, or pull on a plank. The planks redden before they break.",
    )
    .sliders(&[WEIGHT, STRENGTH]);

    fn build(recipe: Recipe, _: &Sliders) -> Result<(World, Self)> {
        let mut world = kit::stage(recipe, 17.0, -6.5, 4.5)?;
        let left = world.spawn(kit::ground(-FAR, -SPAN / 2.0, 0.0))?;
        let right = world.spawn(kit::ground(SPAN / 2.0, FAR, 0.0))?;
        world.spawn(kit::ground(-SPAN / 2.0, SPAN / 2.0, -5.8))?;

        let hinge_at = |index: usize| {
            let across = 2.0 * index as f32 / PLANKS as f32 - 1.0;
            vec2(across * SPAN / 2.0, -0.13 - SAG * (1.0 - across * across))
        };
        let mut planks = Vec::new();
        for index in 0..PLANKS {
            let (shape, pose) = kit::rod(hinge_at(index), hinge_at(index + 1), 0.13);
            let plank = kit::piece(shape, theme::MINT).pose(pose).density(20.0);
            planks.push(world.spawn(plank.friction(0.9).linear_damping(0.3))?);
        }
        let chain = [&[left], &planks[..], &[right]].concat();
        let mut hinges = Vec::new();
        for (index, pair) in chain.windows(2).enumerate() {
            let hinge = Joint::revolute(pair[0], pair[1], hinge_at(index));
            hinges.push(world.join(hinge.break_force(1000.0 * STRENGTH.start * margin(index)))?);
        }

        let mut crates = Vec::new();
        for (row, count) in [3_u8, 2, 1].into_iter().enumerate() {
            for column in 0..count {
                let x = 1.1 * (f32::from(column) - f32::from(count - 1) / 2.0);
                let color = [theme::SKY, theme::VIOLET, theme::CREAM][row];
                let body = kit::piece(Shape::rect(1.0, 1.0), color).density(WEIGHT.start);
                crates.push(world.spawn(body.at(x, -0.4 + 1.2 * row as f32))?);
            }
        }
        Ok((
            world,
            Self {
                planks,
                hinges,
                crates,
            },
        ))
    }

    fn tick(&mut self, tick: &mut Tick, sliders: &Sliders) -> Result<()> {
        let (world, strength) = (&mut *tick.world, 1000.0 * sliders.get(&STRENGTH));
        if let Some(mass) = sliders.moved(&WEIGHT) {
            for id in &self.crates {
                kit::set_mass(world, *id, mass)?;
            }
        }
        if sliders.moved(&STRENGTH).is_some() {
            for (index, hinge) in self.hinges.iter().enumerate() {
                if world.joint(*hinge).is_ok() {
                    world.set_break_load(*hinge, Some(strength * margin(index)), None)?;
                }
            }
        }
        for id in &self.planks {
            let plank = world.body(*id)?;
            let loads = plank.joints().map(|joint| joint.force().length());
            let level = (loads.fold(0.0, f32::max) / strength * LEVELS).min(LEVELS) as u64;
            if level != plank.tag() {
                let color = theme::spectrum(0.5 * (1.0 - level as f32 / LEVELS));
                let look = theme::shaded(plank.colliders()[0].shape(), color);
                world.body_mut(*id)?.set_tag(level).set_look(look);
            }
        }
        Ok(())
    }
}
