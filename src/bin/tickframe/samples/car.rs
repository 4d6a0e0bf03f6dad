//! Two sprung wheels with motors, on a road of hills. The camera follows.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickframe::prelude::*;
use tickframe::{Result, Stroke, portable};

use super::kit::{self, About, FAR, Recipe, Sample, Slider, Sliders};
use crate::theme;

const THROTTLE: Slider = Slider::new("Throttle", -20.0..=20.0, 8.0).unit("m/s");
const GRIP: Slider = Slider::new("Grip", 0.0..=2.0, 1.6).step(0.1);
const WHEEL: f32 = 0.48;
const TORQUE: f32 = 650.0;
/// The road reaches this many metres each way, and a car that gets near an end starts again.
const ROAD: i16 = 320;
const START: Vec2 = vec2(0.0, 1.3);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Car {
    chassis: BodyId,
    wheels: [(BodyId, JointId); 2],
}

impl Sample for Car {
    const ABOUT: About = About::new(
        "car",
        "Car",
        "Left and Right work the throttle. If the car lands on its roof, pick it up.",
    )
    .touch_hint("The slider works the throttle. If the car lands on its roof, pick it up.")
    .sliders(&[THROTTLE, GRIP]);

    fn build(recipe: Recipe, _: &Sliders) -> Result<(World, Self)> {
        let mut world = kit::stage(recipe, 16.0, -3.0, 7.0)?;
        road(&mut world)?;
        let outline = [
            (-1.7, -0.3),
            (1.7, -0.3),
            (1.7, 0.15),
            (0.4, 0.9),
            (-1.1, 0.9),
            (-1.7, 0.3),
        ];
        let window = [(-1.15, 0.3), (0.95, 0.3), (0.3, 0.72), (-0.9, 0.72)];
        let shape = Shape::polygon(outline.map(Vec2::from));
        let look = theme::shaded(&shape, theme::CORAL)
            .with(Look::shape(
                Shape::polygon(window.map(Vec2::from)),
                theme::ZENITH,
            ))
            .with(Look::shape(Shape::circle(0.1), theme::AMBER).at(vec2(1.55, 0.0)));
        let chassis = world.spawn(Body::dynamic(shape).look(look).density(60.0).pose(START))?;

        let mut wheel = |x: f32| {
            let (at, tyre) = (START + vec2(x, -0.6), Shape::circle(WHEEL));
            let hub = theme::shaded(&Shape::circle(0.28), theme::STEEL);
            let look = Look::shape(tyre.clone(), theme::PAGE).with(hub);
            let body = Body::dynamic(tyre).look(look).density(35.0).pose(at);
            let wheel = world.spawn(body.friction(GRIP.start))?;
            let axle = Joint::wheel(chassis, wheel, at, Vec2::Y, 9000.0, 800.0).limits(-0.2, 0.25);
            let axle = world.join(axle.motor(-THROTTLE.start / WHEEL, TORQUE))?;
            Result::Ok((wheel, axle))
        };
        let wheels = [wheel(-1.1)?, wheel(1.1)?];
        let lag = Duration::from_millis(300);
        let camera = world.camera().follow(chassis).ease(lag).look_ahead(2 * lag);
        world.set_camera(camera.pan(Vec2::Y - camera.center))?;
        Ok((world, Self { chassis, wheels }))
    }

    fn tick(&mut self, tick: &mut Tick, sliders: &Sliders) -> Result<()> {
        for (wheel, axle) in self.wheels {
            if let Some(speed) = sliders.moved(&THROTTLE) {
                tick.world.set_motor(axle, -speed / WHEEL, TORQUE)?;
            }
            if let Some(grip) = sliders.moved(&GRIP) {
                tick.world.body_mut(wheel)?.set_friction(grip);
            }
        }
        if tick.world.body(self.chassis)?.position().x.abs() > f32::from(ROAD) - 30.0 {
            tick.world.body_mut(self.chassis)?.teleport_assembly(START);
        }
        Ok(())
    }
}

fn road(world: &mut World) -> Result<()> {
    let surface = |x: f32| {
        let hills = 1.5 * portable::sin(0.16 * x) + 0.4 * portable::sin(0.47 * x);
        vec2(x, hills * (x.abs() / 25.0).min(1.0))
    };
    let points = Vec::from_iter((-2 * ROAD..=2 * ROAD).map(|step| surface(f32::from(step) / 2.0)));
    let chain = Body::fixed(Shape::chain(points.iter().copied()));
    world.spawn(chain.friction(1.0).look(Look::default()))?;
    // It is drawn in stretches, so that those out of view cost nothing.
    let (earth, rim) = (kit::earth(), Stroke::new(0.1, theme::STEEL));
    for stretch in points.windows(41).step_by(40) {
        let foot = [stretch[40].x, stretch[0].x].map(|x| vec2(x, -FAR));
        let soil = Shape::polygon(stretch.iter().copied().chain(foot));
        let top = Look::outline(Shape::chain(stretch.iter().copied()), &rim);
        world.spawn(Body::decor(Look::fill(soil, &earth).with(top)))?;
    }
    for index in 1..12 {
        let at = surface(24.0 * index as f32) + Vec2::Y * 0.8;
        let ball = kit::piece(Shape::circle(0.7), theme::color(index)).pose(at);
        world.spawn(ball.restitution(0.9).friction(0.05))?;
    }
    Ok(())
}
