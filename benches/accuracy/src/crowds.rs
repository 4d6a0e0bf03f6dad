//! The scenes whose speed is measured.

use tickframe::Rng;
use tickframe::prelude::{Vec2, vec2};

use crate::linkages::with_ragdoll;
use crate::scene::{Body, JointKind, Motion, Scene, Shape};

fn cell(index: usize, columns: usize) -> Vec2 {
    vec2((index % columns) as f32, (index / columns) as f32)
}

pub fn heap(count: usize) -> Scene {
    let bin = Body::hollow_square(70.0).fixed().at(0.0, 35.0);
    let bodies = (0..count).map(|index| {
        // Rows are staggered, so that no column stands.
        let at = cell(index, 51) * 1.2 + vec2((index / 51 % 2) as f32 * 0.5 - 30.0, 1.5);
        [Body::circle(0.5), Body::rect(0.9, 0.9)][index % 2].at(at.x, at.y)
    });
    Scene::new([bin].into_iter().chain(bodies))
}

pub fn pyramid(rows: usize) -> Scene {
    let ground = Body::rect(4.0 * rows as f32, 2.0).fixed().at(0.0, -1.0);
    let places = (0..rows * rows).map(|index| cell(index, rows));
    let boxes = (places.filter(|at| at.x + at.y < rows as f32))
        .map(|at| Body::rect(1.0, 1.0).at(at.x + at.y / 2.0, at.y + 0.5));
    Scene::new([ground].into_iter().chain(boxes))
}

pub fn tumbler(side: usize) -> Scene {
    let drum = Body::hollow_square(20.0).kinematic().spin(0.4);
    let boxes = (0..side * side).map(|index| {
        let at = (cell(index, side) - side as f32 / 2.0) * 0.4;
        Body::rect(0.25, 0.25).at(at.x, at.y)
    });
    Scene::new([drum].into_iter().chain(boxes))
}

/// It hangs from the middle fifth of its top row.
pub fn net(side: usize) -> Scene {
    let place = |index: usize| cell(index, side) * vec2(1.0, -1.0);
    let mut scene = Scene::new((0..side * side).map(|index| {
        let ball = Body::circle(0.4).at(place(index).x, place(index).y);
        match index * 5 / side {
            2 => ball.fixed(),
            _ => ball,
        }
    }));
    for index in 0..side * side {
        let left = (index % side > 0).then(|| index - 1);
        for other in left.into_iter().chain(index.checked_sub(side)) {
            let (anchor, limits) = (place(index).midpoint(place(other)), None);
            scene = scene.join(other, index, JointKind::Hinge { anchor, limits });
        }
    }
    scene
}

/// The ball is so high that it lands on nothing while it is measured.
pub fn heap_under_a_bouncy_ball(count: usize) -> Scene {
    let mut scene = heap(count);
    scene.bodies.push(Body {
        restitution: Some(0.8),
        ..Body::circle(0.5).at(0.0, 700.0)
    });
    scene
}

pub fn ragdolls(count: usize) -> Scene {
    let mut rng = Rng::new(1);
    let mut scene = Scene::new([Body::hollow_square(30.0).fixed().at(0.0, 15.0)]);
    for index in 0..count {
        let chest = Motion {
            position: cell(index, 10) * 2.7 + vec2(-12.0, 2.0),
            angle: rng.range(-3.1..3.1),
            ..Motion::default()
        };
        scene = with_ragdoll(scene, chest);
    }
    scene
}

/// Ten floors of 200 tiles, each tile a body, along which circles and boxes are thrown.
pub fn level(movers: usize) -> Scene {
    let mut rng = Rng::new(1);
    let tiles = (0..2000).map(|index| {
        let at = cell(index, 200) * vec2(1.0, 4.0);
        Body::rect(1.0, 1.0).fixed().at(at.x, at.y)
    });
    let walls = [-1.0, 200.0].map(|x| Body::rect(1.0, 44.0).fixed().at(x, 20.0));
    let columns = movers / 10;
    let movers = (0..movers).map(|index| {
        let at = cell(index, columns) * vec2(198.0 / columns as f32, 4.0) + vec2(1.0, 2.0);
        let body = [Body::circle(0.4), Body::rect(0.8, 0.8)][index % 2];
        body.at(at.x, at.y).velocity(rng.range(-8.0..8.0), 0.0)
    });
    Scene::new(tiles.chain(walls).chain(movers))
}

/// Kinematic boxes that have all but caught up with the same moving point.
pub fn chasers(count: usize, collides: bool) -> Scene {
    let mut rng = Rng::new(1);
    Scene::new((0..count).map(|_| {
        let [x, y] = [0; 2].map(|_| rng.range(-0.05..0.05));
        let body = Body::rect(1.0, 1.0).kinematic().at(x, y).velocity(1.0, 0.0);
        Body { collides, ..body }
    }))
}

pub fn ship(side: u16) -> Scene {
    Scene::new([Body::new(Shape::Tiles { side })
        .kinematic()
        .velocity(1.0, 0.0)])
}

pub fn overlapping_fixed(count: usize) -> Scene {
    let places = (0..count).map(|index| index as f32 / count as f32 / 2.0);
    Scene::new(places.map(|x| Body::rect(1.0, 1.0).fixed().at(x, 0.0)))
}

pub fn sensors(count: usize, step: Vec2) -> Scene {
    Scene::new((0..count).map(|index| {
        let at = step * index as f32;
        Body::circle(0.02)
            .kinematic()
            .sensor()
            .at(at.x, at.y)
            .velocity(0.5, 0.5)
    }))
}
