//! Which body is in front.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Renderer, Result};

use crate::support::*;

#[test]
fn sorted_by_height_the_lower_body_is_drawn_picked_and_listed_in_front() -> Result<()> {
    let mut world = stage();
    let block = |color| Body::kinematic(Shape::rect(9.0, 9.0)).color(color);
    let riser = world.spawn(block(Color::RED).at(0.0, -2.1).velocity(0.0, 60.0))?;
    let still = world.spawn(block(Color::BLUE).at(0.0, -0.5))?;
    // Lower than both, but at a lower z.
    let floor = Look::shape(Shape::circle(20.0), Color::GREEN).z(-1);
    world.spawn(Body::decor(floor).at(0.0, -4.0))?;
    let (mut simulation, mut renderer) = (Simulation::new(world, ()), Renderer::new());
    let mut front = |simulation: &mut Simulation<()>| -> Result<BodyId> {
        let sample = simulation.sample();
        let image = renderer.screenshot(&sample, WIDTH, HEIGHT, |_| Ok(()))?;
        let drawn = match at(image.pixels(), 75, 55) {
            0xffff_0000 => riser,
            _ => still,
        };
        let listed = sample.bodies().max_by_key(|body| body.draw_order);
        assert_eq!(listed.map(|body| body.id), Some(drawn));
        assert_eq!(sample.pick(Vec2::ZERO), Some(drawn));
        Ok(drawn)
    };
    assert_eq!(front(&mut simulation)?, still);
    simulation.world_mut().set_y_sort(true);
    for expected in [riser, riser, still, still] {
        assert_eq!(front(&mut simulation)?, expected);
        simulation.step(&[])?;
    }
    Ok(())
}

#[test]
fn an_animation_runs_on_when_only_z_changes() -> Result<()> {
    let image = Image::from_fn(2, 1, |_, _| Color::RED)?;
    let walk = Sheet::new(&image, 1, 1)?.animation(0..2, Duration::from_secs(1))?;
    let mut world = stage();
    let body = world.spawn(Body::decor(Look::sprite(walk.clone())))?;
    let mut simulation = Simulation::new(world, ());
    for z in 1..4 {
        simulation.step(&[])?;
        let look = Look::sprite(walk.clone()).z(z);
        simulation.world_mut().body_mut(body)?.set_look(look);
        let sample = simulation.sample();
        let view = sample.body(body).expect("it exists");
        assert_eq!((view.draw_order.0, view.look_age), (z, sample.time()));
    }
    Ok(())
}
