//! Ground that the pointer digs and meteors crater. What is cut loose falls.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickframe::prelude::*;
use tickframe::{Fill, Particles, Result, portable};

use super::kit::{self, About, FAR, Pointer, Recipe, Sample, Slider, Sliders};
use crate::{hand, theme};

const RADIUS: Slider = Slider::new("Radius", 0.3..=2.0, 0.8).step(0.1).unit("m");
const METEORS: Slider = Slider::new("Meteors a minute", 0.0..=120.0, 30.0).step(10.0);
/// A piece of up to this many square metres falls when it is cut off.
const LOOSEN: f32 = 40.0;
const BEDROCK: f32 = -5.0;
const METEOR: u64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Carving {
    bedrock: BodyId,
    /// It grows with time, and the next meteor falls when it reaches 1.
    due: f32,
    /// Where each player last dug, during a drag.
    dug: [Option<Vec2>; 8],
}

impl Sample for Carving {
    const ABOUT: About = About::new(
        "carving",
        "Carving",
        "Drag through the ground to dig. Cut under a peak, and it falls.",
    )
    .sliders(&[RADIUS, METEORS])
    .pointer(Pointer::Tool);

    fn build(recipe: Recipe, _: &Sliders) -> Result<(World, Self)> {
        let mut world = kit::stage(recipe, 20.0, -6.0, 7.0)?;
        let surface = (-120..=120_i16).map(|step| {
            let x = f32::from(step) / 4.0;
            vec2(
                x,
                0.8 + 1.9 * portable::cos(0.55 * x + 2.0) + 0.7 * portable::sin(1.3 * x),
            )
        });
        let hills = Shape::polygon(surface.chain([vec2(30.0, BEDROCK), vec2(-30.0, BEDROCK)]));
        // Two stops at one height make a sharp edge between two strata.
        let strata = (0..7_u8).flat_map(|layer| {
            let color = theme::AMBER.lerp(theme::CORAL, f32::from(layer) / 3.0);
            let color = color.lerp(theme::HORIZON, f32::from(layer.saturating_sub(3)) / 5.0);
            [layer, layer + 1].map(|edge| (f32::from(edge) / 7.0, color))
        });
        let look = Look::fill(
            hills.clone(),
            Fill::linear(vec2(0.0, 3.5), vec2(0.3, BEDROCK), strata),
        );
        world.spawn(Body::fixed(hills).look(look).carvable(true))?;
        let carving = Self {
            bedrock: world.spawn(kit::ground(-FAR, FAR, BEDROCK))?,
            due: 1.0,
            dug: [None; 8],
        };
        Ok((world, carving))
    }

    fn tick(&mut self, tick: &mut Tick, sliders: &Sliders) -> Result<()> {
        let radius = sliders.get(&RADIUS);
        for contact in tick.contacts.iter().filter(|contact| contact.began) {
            for id in [contact.a, contact.b] {
                if tick.world.body(id).is_ok_and(|body| body.tag() == METEOR) {
                    tick.world.remove(id)?;
                    self.dig(
                        tick.world,
                        &Shape::circle(1.5 * radius),
                        contact.point.into(),
                        40,
                    )?;
                }
            }
        }
        for player in tick.players() {
            let (tool, at) = (hand::tool(tick, player)?, tick.input.pointer_of(player));
            let last = self.dug[player.index()].take().filter(|_| tool.held);
            let is_digging = (tool.pressed || tool.held) && at.length() < FAR;
            if is_digging && last.is_none_or(|last| last.distance(at) > radius / 4.0) {
                let circle = (Shape::circle(radius), at.into());
                let (shape, pose) = last.map_or(circle, |last| kit::rod(last, at, radius));
                self.dig(tick.world, &shape, pose, 4)?;
                self.dug[player.index()] = Some(at);
            } else {
                self.dug[player.index()] = last;
            }
        }
        self.due += sliders.get(&METEORS) * tick.dt.as_secs_f32() / 60.0;
        if self.due >= 1.0 {
            self.due = 0.0;
            let x = tick.world.rng().range(-13.0..3.0);
            let meteor = kit::piece(Shape::circle(0.28), theme::CREAM).tag(METEOR);
            tick.world.spawn(meteor.at(x, 24.0).velocity(3.5, -8.0))?;
        }
        Ok(())
    }
}

impl Carving {
    fn dig(&self, world: &mut World, shape: &Shape, at: Pose, crumbs: u32) -> Result<()> {
        let mut found = world.bodies_in(shape, at, Filter::default())?;
        found.retain(|id| *id != self.bedrock);
        for id in &found {
            world.carve(*id, shape, at, LOOSEN)?;
        }
        let dust = Particles::new(Duration::from_millis(900))
            .speed(1.0..6.0)
            .gravity(world.gravity())
            .sizes([0.16, 0.04])
            .colors([theme::AMBER, theme::CORAL]);
        world.burst(&dust, at, if found.is_empty() { 0 } else { crumbs })
    }
}
