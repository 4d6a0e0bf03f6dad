//! Up to four knights lob bombs at each other, until one is left. Blasts carve the ground and shatter
//! towers, the sea drowns whoever stays in it, and a grappling hook gets them out again.
//!
//! Two can share the keyboard, each can have a pad, and the computer plays the others. The title also
//! opens a room or joins one. So does a room's URL as the argument.
//!
//! Read `game` first, and then `round`, which calls the rest of the rules in order. Only `menus`,
//! `picture` and `hud` draw, and they reach the rules by commands alone.

mod assets;
mod blast;
mod bomb;
mod bot;
mod controls;
mod figure;
mod game;
mod hook;
mod hud;
mod kinds;
mod knight;
mod level;
mod menus;
mod particles;
mod picture;
mod ragdoll;
mod round;
mod rubble;
mod sea;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use tickframe::prelude::*;
use tickframe::{Online, Result, Setup, Store};

use assets::Assets;
use controls::MOST_KNIGHTS;
use game::Siege;
use menus::Menus;

fn main() -> Result<()> {
    let assets = Arc::new(Assets::open()?);
    let (world, game) = Siege::new(&assets)?;
    let mut online = online();
    if let Some(url) = std::env::args().nth(1) {
        online = online.room(url.parse()?);
    }
    let mut menus = Menus::new(&assets, &online);
    App::new(world)
        .title("Siege")
        .icon(&assets.icon)
        .size(1280, 720)
        .min_size(640, 360)
        .store(Store::open("tickframe-siege")?)
        .run(Setup::new(game).online(online).worker(), |frame| {
            picture::draw(frame, &assets);
            hud::draw(frame)?;
            menus.show(frame)
        })
}

fn online() -> Online {
    Online::new("siege", "1")
        .max_players(MOST_KNIGHTS)
        .send_pointer(false)
}
