//! What is drawn in the world, over the bodies: the knights, their ropes and aims, and the water.

use std::f32::consts::{FRAC_PI_2, PI};
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{BodyView, Canvas, Fill, Stroke};

use crate::assets::Assets;
use crate::figure::{COLORS, HEAD, HIPS, INK, LIMB, SHOULDERS, TORSO};
use crate::game::{Phase, Siege};
use crate::knight::Knight;
use crate::level::{GRAVITY, Level};

const ROPE: Color = Color::hex(0xf0dcae);
/// The metres between two points of a wave.
const WAVE_STEP: f32 = 0.4;

pub fn draw(frame: &Frame<Siege>, assets: &Assets) {
    let (status, canvas) = (frame.status(), frame.world());
    for knight in &status.knights {
        let Some(body) = knight.body.and_then(|id| frame.body(id)) else {
            continue;
        };
        let place = body.pose.position;
        if let Some(rope) = knight.hook.rope {
            draw_rope(canvas, place, rope.end);
        }
        draw_knight(canvas.at(place), assets, knight, &body);
        if matches!(status.phase, Phase::Countdown | Phase::Fight) {
            draw_aim(canvas.at(place), knight);
            draw_health(canvas.at(place), knight, frame.time());
        }
    }
    if let Some(sea) = frame.body(status.sea) {
        let level = &assets.levels[status.choices.level];
        draw_sea(frame, level, sea.pose.position.y);
    }
}

fn draw_rope(canvas: Canvas<'_>, from: Vec2, to: Vec2) {
    canvas.line(from, to, 0.14, INK);
    canvas.line(from, to, 0.07, ROPE);
    let hook = canvas.at(Pose::new(to, (to - from).to_angle()));
    for stroke in [Stroke::new(0.17, INK), Stroke::new(0.08, Color::WHITE)] {
        hook.arc(Vec2::NEG_X * 0.2, 0.26, -1.7..1.7, &stroke);
    }
}

/// The origin of `canvas` is the knight's middle, here and below.
fn draw_knight(canvas: Canvas<'_>, assets: &Assets, knight: &Knight, body: &BodyView<'_>) {
    let figure = assets.figures[knight.player.index()].facing(knight.facing);
    let mirror = vec2(knight.facing, 1.0);
    // An angle of zero hangs straight down, and a positive one swings forwards.
    let limb = |sprite: &Sprite, joint: Vec2, angle: f32| {
        let joint = Pose::new(joint * mirror, angle * knight.facing);
        canvas.at(joint).sprite(sprite, LIMB);
    };
    let stride = if knight.is_standing {
        let pace = (body.velocity.x.abs() / 4.0).min(1.0);
        0.9 * pace * (2.6 * body.pose.position.x).sin()
    } else {
        0.6
    };
    let ([far_shoulder, near_shoulder], [far_hip, near_hip]) = (SHOULDERS, HIPS);
    let throwing = knight.power.map(|power| PI + 0.6 + 0.6 * power);

    limb(&figure.arm, far_shoulder, FRAC_PI_2 + knight.pitch);
    limb(&figure.leg, far_hip, stride);
    limb(&figure.leg, near_hip, -stride);
    canvas.sprite(&figure.torso, TORSO);
    let nod = 0.2 * knight.pitch * knight.facing;
    canvas.sprite(&figure.head, Pose::new(HEAD, nod));
    if let Some(angle) = throwing {
        let hand = Pose::new(near_shoulder, angle).to_world(3.2 * LIMB);
        canvas.sprite(&assets.bomb, hand * mirror);
    }
    limb(&figure.arm, near_shoulder, throwing.unwrap_or(stride));
}

/// A dot in the direction of the aim, or the start of the flight while a throw is wound up.
fn draw_aim(canvas: Canvas<'_>, knight: &Knight) {
    let dot = |place: Vec2, radius: f32| {
        canvas.shape(&Shape::circle(radius + 0.05), place, INK);
        canvas.shape(&Shape::circle(radius), place, COLORS[knight.player.index()]);
    };
    if knight.power.is_none() {
        dot(knight.aim() * 1.5, 0.06);
        dot(knight.aim() * 2.0, 0.11);
        return;
    }
    for step in 2..12 {
        let time = 0.05 * step as f32;
        let fall = Vec2::NEG_Y * GRAVITY * time * time / 2.0;
        dot(knight.throw_velocity() * time + fall, 0.14 - 0.16 * time);
    }
}

fn draw_health(canvas: Canvas<'_>, knight: &Knight, now: Duration) {
    let color = COLORS[knight.player.index()];
    let (left, right) = (vec2(-0.55, 1.35), vec2(0.55, 1.35));
    canvas.polyline(&[left, right], &Stroke::new(0.24, INK));
    let bar = [left, left.lerp(right, knight.health)];
    canvas.polyline(&bar, &Stroke::new(0.13, color));
    if now < knight.shielded_until {
        let bubble = Shape::circle(1.1);
        canvas.shape(&bubble, Vec2::ZERO, color.with_alpha(50));
        canvas.outline(&bubble, Vec2::ZERO, &Stroke::new(0.05, Color::WHITE));
    }
}

fn draw_sea(frame: &Frame<Siege>, level: &Level, surface: f32) {
    let (time, area) = (frame.time().as_secs_f32(), level.sea);
    let steps = (area.size().x / WAVE_STEP).ceil() as u32;
    let wave = Vec::from_iter((0..=steps).map(|step| {
        let x = area.min.x + step as f32 * WAVE_STEP;
        let swell = 0.07 * (1.3 * x + 1.8 * time).sin() + 0.04 * (2.9 * x - 2.3 * time).sin();
        vec2(x, surface + swell)
    }));
    let bed = [vec2(area.max.x, area.min.y), area.min];
    let shallow = level.water.with_alpha(150);
    let deep = level.water.lerp(INK, 0.55).with_alpha(235);
    let stops = [(0.0, shallow), (1.0, deep)];
    let water = Fill::linear(Vec2::Y * surface, Vec2::Y * area.min.y, stops);

    let canvas = frame.world();
    canvas.polygon(&[&wave[..], &bed].concat(), &[], water);
    let foam = level.water.lerp(Color::WHITE, 0.75);
    canvas.polyline(&wave, &Stroke::new(0.1, foam));
    // The waves move even while every body sleeps.
    if !frame.settings().paused {
        frame.redraw_after(Duration::ZERO);
    }
}
