//! A grid that changes twice a second, to show what drawing on change saves and costs.

use std::f32::consts::TAU;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickframe::prelude::*;
use tickframe::{Result, Rng};

use super::kit::{About, Pointer, Recipe, Sample, Slider, Sliders};
use crate::{hand, theme};

const PACE: Slider = Slider::new("Cells a tick", 1.0..=10.0, 1.0);
const COLUMNS: usize = 10;
const CELLS: usize = 3 * COLUMNS;
/// One more than the cells, so that a cell never gets the shade it has.
const SHADES: u32 = CELLS as u32 + 1;

const MODE: Rect = button(0.0, 3.2);
const PULSE: Rect = button(3.4, 2.4);
const ON_CHANGE: Rect = button(6.0, 4.0);

const fn button(left: f32, width: f32) -> Rect {
    Rect {
        min: vec2(left, -1.1),
        max: vec2(left + width, -0.4),
    }
}

fn cell(index: usize) -> Rect {
    let center = vec2(
        (index % COLUMNS) as f32 + 0.5,
        2.5 - (index / COLUMNS) as f32,
    );
    Rect::centered(center, Vec2::splat(0.9))
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    cells: Vec<Color>,
    coloured: u32,
    random: bool,
    pulse: bool,
}

impl Sample for Grid {
    const ABOUT: About = About::new(
        "grid",
        "Draw on change",
        "A frame is drawn only when a cell changes. The pulse is smooth only if all are drawn.",
    )
    .sliders(&[PACE, Slider::TICK_RATE])
    .tick_hz(2.0)
    .pointer(Pointer::Own);

    fn build(recipe: Recipe, _: &Sliders) -> Result<(World, Self)> {
        let mut world = World::new();
        *world.rng() = Rng::new(recipe.seed);
        world.set_background(theme::ZENITH);
        world.set_camera(Camera::fit(Rect::new(vec2(-0.5, -1.6), vec2(10.5, 3.5))))?;
        let grid = Self {
            cells: vec![theme::GROUND; CELLS],
            coloured: 0,
            random: false,
            pulse: false,
        };
        Ok((world, grid))
    }

    fn tick(&mut self, tick: &mut Tick, sliders: &Sliders) -> Result<()> {
        tick.wake_after(Duration::ZERO);
        for player in tick.players() {
            let (tool, pointer) = (hand::tool(tick, player)?, tick.input.pointer_of(player));
            self.random ^= tool.pressed && MODE.contains(pointer);
            self.pulse ^= tool.pressed && PULSE.contains(pointer);
            let touched = (0..CELLS).find(|index| cell(*index).contains(pointer));
            if let Some(index) = touched.filter(|_| tool.pressed || tool.held) {
                self.cells[index] = theme::CREAM;
            }
        }
        if tick.is_paused() {
            return Ok(());
        }
        for _ in 0..sliders.get(&PACE) as u32 {
            let (index, shade) = if self.random {
                let rng = tick.world.rng();
                (rng.below(CELLS as u32), rng.below(1 << 24))
            } else {
                self.coloured = self.coloured.wrapping_add(1);
                let turn = self.coloured.wrapping_sub(1);
                (turn % CELLS as u32, turn)
            };
            self.cells[index as usize] = theme::spectrum((shade % SHADES) as f32 / CELLS as f32);
        }
        Ok(())
    }

    fn draw<G: Game>(&self, frame: &Frame<G>, _: &Self, _: &Sliders) -> Result<()> {
        let (canvas, input) = (frame.world(), frame.input());
        let on_change = frame.settings().draw_on_change;
        if input.button_pressed(Button::Left) && ON_CHANGE.contains(input.pointer()) {
            frame.control(Control::DrawOnChange(!on_change))?;
        }
        // The pulse asks for no frame, so it moves only when something else causes one.
        let wave = (frame.elapsed().as_secs_f32() * TAU / 3.0).sin();
        let dimming = if self.pulse { 0.25 + 0.25 * wave } else { 0.0 };
        for (index, color) in self.cells.iter().enumerate() {
            canvas.rounded_rect(cell(index), 0.14, color.lerp(theme::PAGE, dimming));
        }
        let style = TextStyle::new(0.4, theme::TEXT).align(Align::Center);
        for (area, on, [off_text, on_text]) in [
            (MODE, self.random, ["Order: in turn", "Order: random"]),
            (PULSE, self.pulse, ["Pulse: off", "Pulse: on"]),
            (
                ON_CHANGE,
                on_change,
                ["Draw: every frame", "Draw: on change"],
            ),
        ] {
            canvas.rounded_rect(area, 0.14, theme::PAGE.with_alpha(150));
            let text = if on { on_text } else { off_text };
            canvas.text(text, area.center() + Vec2::Y * 0.2, &style);
        }
        Ok(())
    }
}
