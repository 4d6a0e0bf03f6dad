//! What is drawn on the screen during a round: a card for each knight, the keys, and announcements.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Canvas, Result};

use crate::controls::seats;
use crate::figure::{COLORS, INK, NAMES};
use crate::game::{COUNTDOWN, Phase, Siege};
use crate::knight::{Knight, LIVES};
use crate::sea::FLOOD;

/// Everything here is laid out for a picture of this size, and scaled to the real one.
const PAGE: Vec2 = vec2(1280.0, 720.0);
const CARD: Vec2 = vec2(210.0, 34.0);
const CARD_GAP: f32 = 12.0;
/// On a lower screen the menu would cover the game's name.
const LEAST_TITLE_HEIGHT: f32 = 480.0;
const KEYS: &str = "{-run} {run} run  ·  {aim} {-aim} aim  ·  {jump} jumps  ·  \
                    hold {bomb} to throw  ·  hold {hook} to hook";
/// For how long the keys show, and an announcement.
const KEYS_TIME: Duration = Duration::from_secs(12);
const NEWS_TIME: Duration = Duration::from_millis(900);

pub fn draw(frame: &Frame<Siege>) -> Result<()> {
    let scale = (frame.size() / PAGE).min_element();
    let corner = (frame.size() - PAGE * scale) / 2.0;
    let page = frame.screen().at(corner).scaled(scale);
    let (status, now) = (frame.status(), frame.time());

    // An upright screen has room above the picture, where the cards can be large enough to read.
    if corner.y > 2.0 * (CARD.y + CARD_GAP) {
        let scale = (frame.size().x / (2.0 * (CARD.x + CARD_GAP))).min(1.0);
        let above = frame.screen().at(vec2(frame.size().x / 2.0, corner.y));
        for (row, knights) in status.knights.chunks(2).rev().enumerate() {
            let y = -(row as f32 + 0.5) * (CARD.y + CARD_GAP);
            draw_cards(above.scaled(scale).at(Vec2::Y * y), knights);
        }
    } else {
        draw_cards(page.at(vec2(PAGE.x / 2.0, 28.0)), &status.knights);
    }
    let news = match status.phase {
        Phase::Title => {
            let style = lettering(150.0, Color::hex(0xffd45a));
            let top = frame
                .screen()
                .at(vec2(frame.size().x / 2.0, 0.0))
                .scaled(scale);
            if frame.size().y >= LEAST_TITLE_HEIGHT {
                top.text("SIEGE", Vec2::Y * 20.0, &style);
            }
            return Ok(());
        }
        Phase::Countdown => "Ready…",
        Phase::Fight if now < COUNTDOWN + NEWS_TIME => "Fight!",
        Phase::Fight if (FLOOD..FLOOD + 3 * NEWS_TIME).contains(&now) => "The sea is rising!",
        _ => "",
    };
    page.text(news, PAGE * vec2(0.5, 0.36), &lettering(96.0, Color::WHITE));
    if !frame.uses_touch() && (now < KEYS_TIME || frame.settings().paused) {
        draw_keys(frame, page)?;
    }
    Ok(())
}

/// The origin of `row` is its middle.
fn draw_cards(row: Canvas<'_>, knights: &[Knight]) {
    let first = (1.0 - knights.len() as f32) / 2.0;
    for (index, knight) in knights.iter().enumerate() {
        let x = (first + index as f32) * (CARD.x + CARD_GAP);
        draw_card(row.at(Vec2::X * x), knight);
    }
}

/// The origin of `card` is its middle.
fn draw_card(card: Canvas<'_>, knight: &Knight) {
    let index = knight.player.index();
    let spent = Color::hex(0x5a5470);
    let color_if = |is_left: bool| if is_left { COLORS[index] } else { spent };
    card.rounded_rect(Rect::centered(Vec2::ZERO, CARD), 17.0, INK.with_alpha(215));
    let suffix = if knight.is_computer { " (CPU)" } else { "" };
    let name = format!("{}{suffix}", NAMES[index]);
    let style = TextStyle::new(24.0, color_if(knight.lives > 0));
    card.text(&name, vec2(-91.0, -13.0), &style);
    for life in 0..LIVES {
        let place = vec2(53.0 + 17.0 * life as f32, 0.0);
        card.shape(&Shape::circle(6.5), place, color_if(life < knight.lives));
    }
}

/// A line for each person at this machine.
fn draw_keys(frame: &Frame<Siege>, page: Canvas<'_>) -> Result<()> {
    let mut place = vec2(PAGE.x / 2.0, PAGE.y - 32.0);
    // The first player at this machine has the first player's keys, whichever seat that is.
    let locals = Vec::from_iter(frame.local_players().zip(seats()));
    for (player, keys_of) in locals.into_iter().rev() {
        let mut knights = frame.status().knights.iter();
        if knights.any(|knight| knight.player == player && !knight.is_computer) {
            let keys = frame.help(keys_of, KEYS)?;
            let line = format!("{}:  {keys}", NAMES[player.index()]);
            let color = COLORS[player.index()].lerp(Color::WHITE, 0.5);
            page.text(&line, place, &lettering(24.0, color));
            place.y -= 25.0;
        }
    }
    Ok(())
}

fn lettering(height: f32, color: Color) -> TextStyle {
    TextStyle::new(height, color)
        .align(Align::Center)
        .outline(1.0 + height / 22.0, INK)
}
