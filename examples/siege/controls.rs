//! What a knight is asked to do in a tick, by a player or by the computer.

use tickframe::prelude::*;
use tickframe::{Bindings, Input, PadAxis, PadButton, Player, Result, TouchControl};

pub const MOST_KNIGHTS: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct Controls {
    /// From -1 for left to 1 for right.
    pub run: f32,
    /// From -1, which lowers the aim, to 1, which raises it.
    pub aim: f32,
    pub jumps: bool,
    /// The bomb flies when this ends.
    pub winds_up: bool,
    /// The hook holds for as long as this lasts.
    pub hooks: bool,
}

impl Controls {
    pub fn read(input: &Input, player: Player) -> Result<Self> {
        let action = |name| input.action_of(player, name);
        let (bomb, hook) = (action("bomb")?, action("hook")?);
        Ok(Self {
            run: action("run")?.value,
            aim: action("aim")?.value,
            jumps: action("jump")?.pressed,
            // A tap can be over within one tick.
            winds_up: bomb.held || bomb.pressed,
            hooks: hook.held || hook.pressed,
        })
    }
}

pub fn seats() -> impl Iterator<Item = Player> {
    Player::all().take(MOST_KNIGHTS)
}

pub fn bindings() -> Bindings {
    use Key::{A, D, Down, F, G, J, K, L, Left, Right, S, Space, Up, W};
    let keyboards = [[A, D, S, W, Space, F, G], [Left, Right, Down, Up, J, K, L]];
    let mut bindings = Bindings::new();
    for (player, [left, right, down, up, jump, bomb, hook]) in seats().zip(keyboards) {
        bindings = bindings
            .player(player)
            .pair("run", left, right)
            .pair("aim", down, up)
            .bind("jump", jump)
            .bind("bomb", bomb)
            .bind("hook", hook);
    }
    for player in seats() {
        bindings = bindings
            .player(player)
            .axis("run", PadAxis::LeftX)
            .axis("aim", PadAxis::LeftY)
            .bind("jump", PadButton::South)
            .bind("bomb", PadButton::West)
            .bind("hook", PadButton::RightBumper)
            .bind("pause", PadButton::Start);
    }
    bindings
        .player(Player::ONE)
        .bind("pause", Key::Escape)
        .touch(TouchControl::stick("run", "aim"))
        .touch(TouchControl::button("bomb", "Bomb"))
        .touch(TouchControl::button("jump", "Jump"))
        .touch(TouchControl::button("hook", "Hook"))
        .touch(TouchControl::pause("pause"))
}
