//! A row of the table, and the ways to run a scene for it.

use crate::scene::{Body, Engine, Motion, Scene, TICK_HZ};

/// Builds a scene in one engine.
pub type Build = fn(&Scene) -> Box<dyn Engine>;

pub struct Law {
    pub name: String,
    pub right: String,
    /// One engine's cell.
    pub measure: Box<dyn Fn(Build) -> String>,
    /// Box2D stops the program at a definition that it does not accept.
    pub box2d_refuses: bool,
}

impl Law {
    /// One whose values are numbers, shown with so many decimals and a unit.
    pub fn new(
        name: impl Into<String>,
        right: f32,
        (decimals, unit): (usize, &'static str),
        measure: impl Fn(Build) -> f32 + 'static,
    ) -> Self {
        let show = move |value: f32| {
            let number = format!("{value:.decimals$}");
            let is_zero = number.chars().all(|c| "-0.".contains(c));
            let skip = usize::from(is_zero && number.starts_with('-'));
            format!("{}{unit}", &number[skip..])
        };
        Self {
            name: name.into(),
            right: show(right),
            measure: Box::new(move |build| show(measure(build))),
            box2d_refuses: false,
        }
    }
}

/// The engine after so many seconds.
pub fn after(build: Build, scene: &Scene, seconds: u32) -> Box<dyn Engine> {
    let mut engine = build(scene);
    (0..seconds * TICK_HZ).for_each(|_| engine.step());
    engine
}

/// The motion of the scene's last body after each tick.
pub fn track(build: Build, scene: &Scene, seconds: u32) -> Vec<Motion> {
    let mut engine = build(scene);
    let tick = |_| {
        engine.step();
        engine.motion(scene.bodies.len() - 1)
    };
    (0..seconds * TICK_HZ).map(tick).collect()
}

/// The same as [`track`], after the last tick only.
pub fn last(build: Build, scene: &Scene, seconds: u32) -> Motion {
    after(build, scene, seconds).motion(scene.bodies.len() - 1)
}

pub fn greatest(track: &[Motion], of: impl Fn(&Motion) -> f32) -> f32 {
    track.iter().map(of).fold(f32::MIN, f32::max)
}

/// Its top is at y = 0.
pub fn floor(length: f32) -> Body {
    Body::rect(length, 1.0).fixed().at(0.0, -0.5)
}
