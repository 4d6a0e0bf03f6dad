//! What each game's drawing code draws in the world, told to the peer. The run fails if one of
//! these falls out of step with its game.

use tickframe::prelude::*;
use tickframe::{Fill, Sample};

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
    let eye = peer.look_at(sample).visible().center();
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
    peer.bodies(sample);
}
