//! A grid that changes twice a second, to show what drawing on change saves and costs.

use std::f32::consts::TAU;
use std::fmt::Write;
use std::time::Duration;

use tickframe::Rng;
use tickframe::prelude::*;

const COLUMNS: usize = 10;
const CELLS: usize = 3 * COLUMNS;
/// One more than the cells, so that a cell never gets the shade it has.
const SHADES: u32 = CELLS as u32 + 1;
const EMPTY: Color = Color::hex(0xe8ebf0);
const INK: Color = Color::hex(0x1040d0);
const TEXT: Color = Color::hex(0x202430);

const MODE: Rect = area(0.0, -1.1, 3.2);
const PULSE: Rect = area(3.4, -1.1, 2.4);
const ON_CHANGE: Rect = area(6.0, -1.1, 4.0);
const SLIDER: Rect = area(3.4, -2.0, 6.4);
const FASTEST_HZ: f32 = 60.0;

const fn area(left: f32, bottom: f32, width: f32) -> Rect {
    Rect {
        min: vec2(left, bottom),
        max: vec2(left + width, bottom + 0.7),
    }
}

pub fn world(seed: u64) -> tickframe::Result<World> {
    let mut world = World::new();
    world.set_tick_hz(2.0)?;
    *world.rng() = Rng::new(seed);
    // The space above the grid is for the HUD.
    world.set_camera(Camera::fit(Rect::new(vec2(-0.5, -2.4), vec2(10.5, 6.8))))?;
    Ok(world)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    cells: [Color; CELLS],
    coloured: u32,
    random: bool,
}

impl Default for Grid {
    fn default() -> Self {
        Self {
            cells: [EMPTY; CELLS],
            coloured: 0,
            random: false,
        }
    }
}

impl Grid {
    /// The mode changes what ticks compute, so its button is read here, where input is recorded.
    pub fn tick(&mut self, tick: &mut Tick) {
        tick.wake_after(Duration::ZERO);
        self.random ^= clicked(tick.input, MODE);
        if tick.is_paused() {
            return;
        }
        if self.random {
            let rng = tick.world.rng();
            let cell = rng.below(CELLS as u32) as usize;
            self.cells[cell] = Color::hex(rng.below(1 << 24));
        } else {
            let intensity = (self.coloured % SHADES + 3) as f32 / (SHADES + 2) as f32;
            self.cells[self.coloured as usize % CELLS] = EMPTY.lerp(INK, intensity);
            self.coloured = self.coloured.wrapping_add(1);
        }
    }
}

/// The controls that only concern drawing and timing.
#[derive(Debug, Default)]
pub struct Controls {
    pulse: bool,
    sliding: bool,
    label: String,
}

impl Controls {
    pub fn draw<G: Game>(&mut self, grid: &Grid, frame: &Frame<G>) -> tickframe::Result<()> {
        self.react(frame)?;
        let (canvas, settings) = (frame.world(), frame.settings());
        // The pulse asks for no frame, so it moves only when something else causes one.
        let wave = (frame.elapsed().as_secs_f32() * TAU / 3.0).sin();
        let dimming = if self.pulse { 0.2 + 0.2 * wave } else { 0.0 };
        for (index, color) in grid.cells.iter().enumerate() {
            let center = vec2(
                (index % COLUMNS) as f32 + 0.5,
                2.5 - (index / COLUMNS) as f32,
            );
            canvas.shape(
                &Shape::rect(0.9, 0.9),
                center,
                color.lerp(Color::BLACK, dimming),
            );
        }

        let style = TextStyle::new(0.36, TEXT).align(Align::Center);
        let above_middle = vec2(0.0, 0.18);
        for (area, on, [off_text, on_text]) in [
            (MODE, grid.random, ["mode: in turn", "mode: random"]),
            (PULSE, self.pulse, ["pulse: off", "pulse: on"]),
            (
                ON_CHANGE,
                settings.draw_on_change,
                ["draw: every frame", "draw: on change"],
            ),
        ] {
            let (size, text) = (area.size(), if on { on_text } else { off_text });
            canvas.shape(&Shape::rect(size.x, size.y), area.center(), EMPTY);
            canvas.text(text, area.center() + above_middle, &style);
        }

        let y = SLIDER.center().y;
        let (left, right) = (vec2(SLIDER.min.x, y), vec2(SLIDER.max.x, y));
        let share = (settings.tick_hz as f32).log(FASTEST_HZ).clamp(0.0, 1.0);
        canvas.line(left, right, 0.12, EMPTY);
        canvas.shape(&Shape::circle(0.22), left.lerp(right, share), INK);
        self.label.clear();
        write!(self.label, "{} ticks/s", settings.tick_hz).map_err(tickframe::Error::game)?;
        canvas.text(&self.label, vec2(MODE.center().x, y) + above_middle, &style);
        Ok(())
    }

    fn react<G: Game>(&mut self, frame: &Frame<G>) -> tickframe::Result<()> {
        let input = frame.input();
        self.pulse ^= clicked(input, PULSE);
        if clicked(input, ON_CHANGE) {
            frame.control(Control::DrawOnChange(!frame.settings().draw_on_change))?;
        }
        let knob_reach = Rect::centered(SLIDER.center(), SLIDER.size() + vec2(0.5, 0.0));
        self.sliding |= clicked(input, knob_reach);
        if self.sliding {
            let share = (input.pointer().x - SLIDER.min.x) / SLIDER.size().x;
            let hz = FASTEST_HZ.powf(share.clamp(0.0, 1.0)).round();
            frame.control(Control::TickHz(hz.into()))?;
        }
        self.sliding &= input.button_held(Button::Left);
        Ok(())
    }
}

fn clicked(input: &tickframe::Input, area: Rect) -> bool {
    input.button_pressed(Button::Left) && area.contains(input.pointer())
}
