//! What each game's drawing code draws in the world, told to the peer. The run fails if one of
//! these falls out of step with its game.

use tickframe::prelude::*;
use tickframe::{Fill, Sample, Stroke};

use crate::arena::{Arena, COLORS, INK};
use crate::hill::{Hill, wave};
use crate::peer::Peer;
use crate::platformer::Platformer;

pub fn hill(peer: &mut Peer, sample: &Sample<'_, Hill>) {
    let view = peer.look_at(sample).visible();
    let (eye, size) = (view.center(), view.size());
    let sky = [(0.0, Color::hex(0x4f9de8)), (1.0, Color::hex(0xffe9c4))];
    let sky = Fill::linear(Vec2::Y * size / 2.0, Vec2::NEG_Y * size / 4.0, sky);
    peer.fill(&Shape::rect(size.x + 1.0, size.y + 1.0), eye, sky);
    for (pace, top, color) in [(0.15, 0.5, 0xa3b4d8), (0.35, -1.5, 0x7fae9f)] {
        let scrolled = f64::from(eye.x) * pace + 99.0 / pace;
        let ridge = (-40..=40).map(|step| {
            let x = scrolled.floor() + f64::from(step);
            let height = top + 1.4 * wave(x, 19.0) + 0.5 * wave(x, 6.7);
            vec2((x - scrolled) as f32, height)
        });
        let ridge = Shape::polygon(ridge.chain([vec2(40.0, -40.0), vec2(-40.0, -40.0)]));
        peer.fill(&ridge, eye, Color::hex(color));
    }
    peer.bodies(sample);
}

pub fn platformer(peer: &mut Peer, sample: &Sample<'_, Platformer>) {
    let viewport = peer.look_at(sample);
    let eye = viewport.visible().center();
    for index in (-3..12_i8).map(f32::from) {
        let at = eye * 0.85 + vec2(index * 6.5, 4.4 + (index * 2.4).sin());
        peer.line(at - Vec2::X, at + Vec2::X, 0.8, Color::WHITE);
        peer.fill(&Shape::circle(0.6), at + vec2(-0.2, 0.35), Color::WHITE);
    }
    for (follow, spacing, top, color) in [(0.7, 8.0, 1.6, 0x86c5d8), (0.5, 6.0, 0.8, 0x6fb7a8)] {
        for index in (-2..12_i8).map(f32::from) {
            let radius = spacing * (0.75 + 0.1 * (index * 1.9).sin());
            let at = eye * follow + vec2(index * spacing, top - spacing * 0.6);
            peer.line(at, at - vec2(0.0, 9.0), 2.0 * radius, Color::hex(color));
        }
    }
    sample.for_each_tile(&viewport, |tile| peer.tile(tile));
    peer.bodies(sample);
}

/// The peer is spared the minimap, and the clips of the belts.
pub fn arena(peer: &mut Peer, sample: &Sample<'_, Arena>) {
    let level = sample.status().level;
    peer.look_at(sample);
    for viewport in peer.viewports.clone().iter().take(2) {
        peer.begin_view(viewport);
        let patches = [
            (level.floor(), 0x414a6e, 0x242940),
            (level.ice(), 0xc4e6f7, 0x6fa8cf),
        ];
        for (area, middle, rim) in patches {
            let (size, stops) = (
                area.size(),
                [(0.0, Color::hex(middle)), (1.0, Color::hex(rim))],
            );
            let sheen = Fill::radial(Vec2::ZERO, size.length() / 2.0, stops);
            peer.fill(&Shape::rect(size.x, size.y), Vec2::ZERO, sheen);
        }
        let (belt, paint) = (level.belt(), Stroke::new(0.2, Color::hex(0x8a7a30)));
        let arrow = Shape::chain([vec2(-0.7, 0.7), Vec2::ZERO, vec2(-0.7, -0.7)]);
        for (side, angle) in [(1.0, 0.0), (-1.0, std::f32::consts::PI)] {
            peer.fill(
                &Shape::rect(belt.size().x, belt.size().y),
                belt.center() * side,
                INK,
            );
            let first = belt.min.x + sample.time().as_secs_f32() * 5.0 % 1.5;
            for step in (0..16_u8).map(f32::from) {
                let tip = vec2(first + 1.5 * step, belt.center().y) * side;
                peer.outline(&arrow, Pose::new(tip, angle), &paint);
            }
        }
        for (home, color) in level.homes().into_iter().zip(COLORS) {
            peer.fill(&Shape::circle(1.6), home, color.with_alpha(50));
            peer.outline(&Shape::circle(1.6), home, &Stroke::new(0.1, color));
        }
        peer.bodies(sample);
        peer.end_view();
    }
}
