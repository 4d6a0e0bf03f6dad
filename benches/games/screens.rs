//! Screens of one paint, under a camera that drifts.

use tickframe::prelude::*;
use tickframe::{Fill, Result, Rng, Sample};

use crate::peer::Peer;
use crate::race::{Race, Size};

/// The metres from the top of the screen to its bottom.
const HEIGHT: f32 = 20.0;

pub fn paints(size: Size) -> Result<()> {
    let stops = [(0.0, Color::hex(0x4f9de8)), (1.0, Color::hex(0xffe9c4))];
    let reach = vec2(12.0, 9.0);
    let rng = &mut Rng::new(1);
    let noise = Image::from_fn(64, 64, |_, _| Color::hex(rng.below(1 << 24)))?;
    let repeated = |pixels_a_texel: f32| {
        let side = 64.0 * pixels_a_texel * HEIGHT / size.1 as f32;
        Fill::image(&noise, Vec2::splat(side))
    };
    let screens = [
        ("A linear gradient", Fill::linear(-reach, reach, stops), 0.0),
        (
            "A radial gradient",
            Fill::radial(Vec2::ZERO, 18.0, stops),
            0.0,
        ),
        ("A repeating image, enlarged 4 times", repeated(4.0), 0.0),
        ("A repeating image, at its own size", repeated(1.0), 0.0),
        ("A repeating image, at 0.8 of its size", repeated(0.8), 0.0),
        ("A repeating image, turned", repeated(4.0), 0.5),
    ];
    let cover = Shape::rect(10.0 * HEIGHT, 10.0 * HEIGHT);
    for (name, fill, angle) in screens {
        let at = Pose::new(Vec2::ZERO, angle);
        let draw = |frame: &Frame<'_, ()>| {
            frame.behind().fill(&cover, at, &fill);
            Ok(())
        };
        let mirror = |peer: &mut Peer, sample: &Sample<'_, ()>| {
            peer.look_at(sample);
            peer.fill(&cover, at, &fill);
        };
        let mut world = World::new();
        drift(&mut world, Vec2::ZERO)?;
        Race::new(Simulation::new(world, ()), size)?.run(name, draw, Some(&mirror))?;
    }
    Ok(())
}

/// Has the camera follow an unseen body that moves slowly.
pub fn drift(world: &mut World, from: Vec2) -> Result<()> {
    let body = Body::kinematic(Shape::circle(0.1)).look(Look::default());
    let body = world.spawn(body.sensor(true).pose(from).velocity(0.37, 0.11))?;
    world.set_camera(Camera::new(Vec2::ZERO, HEIGHT).follow(body))
}
