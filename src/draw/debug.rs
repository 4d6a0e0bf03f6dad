//! The debug view: colliders coloured by their state, joints and contacts.

use std::f32::consts::PI;

use super::{Canvas, figures};
use crate::graphics::Color;
use crate::math::{Shape, Vec2, polygon, vec2};
use crate::sample::{Interpolation, Placement, Viewport};
use crate::snapshot::DebugMark;

const AWAKE: Color = Color::hex(0xff8c00);
const AT_REST: Color = Color::hex(0x00a878);
const SENSOR: Color = Color::hex(0xc040ff);
const JOINT: Color = Color::hex(0x00b0ff);
const CONTACT: Color = Color::hex(0xff2050);

/// In pixels.
const LINE_WIDTH: f32 = 1.5;
const DOT_RADIUS: f32 = 3.0;
const NORMAL_LENGTH: f32 = 12.0;
const HALF_CIRCLE_SEGMENTS: u8 = 12;

pub(super) fn draw(interpolation: &Interpolation<'_>, viewport: &Viewport, canvas: Canvas<'_>) {
    let pixel = 1.0 / viewport.scale();
    let line = |a: Vec2, b: Vec2, color: Color| canvas.line(a, b, LINE_WIDTH * pixel, color);
    let dot = |at: Vec2, color: Color| canvas.shape(&Shape::circle(DOT_RADIUS * pixel), at, color);

    let visible = viewport.visible();
    for (slot, info) in interpolation.infos() {
        let asleep = !interpolation.after.awake().contains(slot);
        for collider in info.colliders.iter() {
            let placement = interpolation.placement(slot).then(collider.offset);
            let nearest = placement.position.clamp(visible.min, visible.max);
            if nearest.distance(placement.position) > collider.shape.reach() {
                continue;
            }
            let color = if collider.sensor {
                SENSOR
            } else if asleep {
                AT_REST
            } else {
                AWAKE
            };
            outline(&collider.shape, placement, |a, b| line(a, b, color));
        }
    }
    for mark in &interpolation.after.debug_marks {
        match *mark {
            DebugMark::Joint(ends) => {
                let [Some(a), Some(b)] = ends.map(|(body, anchor)| {
                    Some(
                        interpolation
                            .placement(interpolation.slot(body)?)
                            .apply(anchor),
                    )
                }) else {
                    continue;
                };
                line(a, b, JOINT);
                dot(a, JOINT);
                dot(b, JOINT);
            }
            DebugMark::Contact { point, normal } => {
                line(point, point + normal * NORMAL_LENGTH * pixel, CONTACT);
                dot(point, CONTACT);
            }
        }
    }
}

fn outline(shape: &Shape, placement: Placement, line: impl Fn(Vec2, Vec2)) {
    let edge = |(a, b): (Vec2, Vec2)| line(placement.apply(a), placement.apply(b));
    let rounded = |height: f32, radius: f32| {
        let on_top = |step: u8| {
            let angle = PI * f32::from(step) / f32::from(HALF_CIRCLE_SEGMENTS);
            vec2(0.0, height / 2.0) + Vec2::from_angle(angle) * radius
        };
        for side in [1.0, -1.0] {
            for step in 0..HALF_CIRCLE_SEGMENTS {
                edge((on_top(step) * side, on_top(step + 1) * side));
            }
            edge((on_top(HALF_CIRCLE_SEGMENTS) * side, -on_top(0) * side));
        }
    };
    match shape {
        Shape::Circle { radius } => {
            rounded(0.0, *radius);
            // A spoke shows how it is turned.
            edge((Vec2::ZERO, vec2(*radius, 0.0)));
        }
        Shape::Capsule { height, radius } => rounded(*height, *radius),
        Shape::Rect { size } => polygon::edges(&figures::corners(*size)).for_each(edge),
        Shape::Polygon { points } => polygon::edges(points).for_each(edge),
        Shape::Chain { points } => points.windows(2).for_each(|ends| edge((ends[0], ends[1]))),
    }
}
