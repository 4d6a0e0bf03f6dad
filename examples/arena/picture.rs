//! What each machine draws. None of it reaches a tick, so each can choose its own darkness.

use tickframe::prelude::*;
use tickframe::{Canvas, Fill, Light, Result, Stroke, View};

use super::level::Level;
use super::{Arena, BARREL, BELT_SPEED, BULLET, COLORS, FIRE, INK, SEATS, WINNING_SCORE};

/// The metres between the arrows on a belt.
const ARROW_GAP: f32 = 1.5;
const MINIMAP: Vec2 = vec2(182.0, 105.0);
const KEYS: &str = "{y} {-x} {-y} {x} move\n{fire} fires, {carry} carries";
const PALE: Color = Color::hex(0x9aa4c8);

#[derive(Default)]
pub(crate) struct Picture {
    pub is_dark: bool,
}

impl Picture {
    pub fn draw(&mut self, frame: &Frame<Arena>) -> Result<()> {
        self.is_dark ^= frame.input().action("dark")?.pressed;
        if frame.status().level == Level::Large {
            split_the_screen(frame)?;
        }
        draw_floor(frame);
        if self.is_dark {
            shine_lights(frame);
        }
        draw_score(frame)
    }
}

/// A view for each player at this machine, and a map of the whole level over them.
fn split_the_screen(frame: &Frame<Arena>) -> Result<()> {
    // An upright screen is split across its middle, and may have touch controls all along its foot.
    let size = frame.size();
    let place = if size.x < size.y {
        size / 2.0
    } else {
        vec2(size.x / 2.0, size.y - MINIMAP.y / 2.0 - 36.0)
    };
    let area = Rect::centered(place, MINIMAP);
    let minimap = View::through(Camera::fit(frame.status().level.floor())).area(area);
    let minimap = minimap.drawing(false).particles(false).lights(false);
    frame.set_views(View::split(frame.local_players(), frame.size()).chain([minimap]))?;
    (frame.screen()).rounded_outline(area, 0.0, &Stroke::new(2.0, PALE));

    // At this size a player is a speck, so the map alone shows each as a larger dot.
    if let Some(minimap) = frame.per_view().last() {
        for (id, color) in frame.status().players.into_iter().zip(COLORS) {
            if let Some(player) = frame.body(id) {
                minimap
                    .world()
                    .shape(&Shape::circle(1.2), player.pose, color);
            }
        }
    }
    Ok(())
}

fn draw_floor(frame: &Frame<Arena>) {
    let (floor, level) = (frame.behind(), frame.status().level);
    let patches = [
        (level.floor(), 0x414a6e, 0x242940),
        (level.ice(), 0xc4e6f7, 0x6fa8cf),
    ];
    for (area, middle, rim) in patches {
        let stops = [(0.0, Color::hex(middle)), (1.0, Color::hex(rim))];
        let sheen = Fill::radial(Vec2::ZERO, area.size().length() / 2.0, stops);
        floor.rounded_rect(area, 0.3, sheen);
    }
    let travelled = frame.time().as_secs_f32() * BELT_SPEED;
    let turned_round = floor.at(Pose::new(Vec2::ZERO, std::f32::consts::PI));
    draw_belt(floor, level.belt(), travelled);
    draw_belt(turned_round, level.belt(), travelled);
    for (home, color) in level.homes().into_iter().zip(COLORS) {
        floor.shape(&Shape::circle(1.6), home, color.with_alpha(50));
        floor.outline(&Shape::circle(1.6), home, &Stroke::new(0.1, color));
    }
}

fn draw_belt(floor: Canvas<'_>, belt: Rect, travelled: f32) {
    floor.rounded_rect(belt, 0.2, INK);
    let (inside, paint) = (floor.clip(belt), Stroke::new(0.2, Color::hex(0x8a7a30)));
    let mut tip = vec2(
        belt.min.x - ARROW_GAP + travelled % ARROW_GAP,
        belt.center().y,
    );
    while tip.x < belt.max.x + ARROW_GAP {
        let arrow = [-0.7, 0.0, 0.7].map(|y: f32| tip - vec2(y.abs(), y));
        inside.polyline(&arrow, &paint);
        tip.x += ARROW_GAP;
    }
}

/// Each player carries a torch, and the homes, barrels and shots glow.
fn shine_lights(frame: &Frame<Arena>) {
    let status = frame.status();
    frame.ambient(Color::hex(0x2a2c40));
    for (home, color) in status.level.homes().into_iter().zip(COLORS) {
        frame.light(Light::point(home, 6.0, color));
    }
    for player in status.players.into_iter().filter_map(|id| frame.body(id)) {
        frame.light(Light::cone(player.pose, 16.0, 1.3, Color::hex(0xfff2d8)));
        frame.light(Light::point(player.pose.position, 2.5, Color::WHITE));
    }
    for body in frame.bodies() {
        if body.tag == BULLET || body.tag == BARREL {
            frame.light(Light::point(body.pose.position, 4.0, FIRE));
        }
    }
}

fn draw_score(frame: &Frame<Arena>) -> Result<()> {
    let (screen, size) = (frame.screen(), frame.size());
    let style = |height: f32, color: Color| {
        let style = TextStyle::new(height, color).align(Align::Center);
        style.outline(height / 12.0, INK)
    };
    for (index, side) in [-1.0, 1.0].into_iter().enumerate() {
        let (color, score) = (COLORS[index], frame.status().score[index]);
        // The first player at this machine has the first player's keys, whichever seat that is.
        let keys = match frame.local_players().position(|it| it == SEATS[index]) {
            Some(local) => frame.help(SEATS[local], KEYS)?,
            None => "On another machine".to_owned(),
        };
        let place = vec2(size.x * (0.5 + 0.28 * side), 14.0);
        if !frame.uses_touch() {
            screen.text(&keys, place, &style(18.0, color));
        }
        let place = vec2(size.x / 2.0 + 42.0 * side, 4.0);
        screen.text(&score.to_string(), place, &style(56.0, color));
        if score == WINNING_SCORE {
            let again = frame.help(SEATS[0], "{carry} plays again")?;
            let words = format!("{} wins!\n{again}", ["Blue", "Red"][index]);
            let height = (size.x / 9.0).min(64.0);
            screen.text(&words, size * vec2(0.5, 0.4), &style(height, color));
        }
    }
    if frame.uses_touch() {
        return Ok(());
    }
    let help = "{dark} darkens, {level} changes the level, Tab plays online";
    let help = frame.help(SEATS[0], help)?;
    screen.text(&help, vec2(size.x / 2.0, size.y - 21.0), &style(16.0, PALE));
    Ok(())
}
