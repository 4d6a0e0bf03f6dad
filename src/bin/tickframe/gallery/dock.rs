//! The sliders below the stage.

use tickframe::prelude::*;
use tickframe::{Loop, Result};

use super::echo::Echo;
use super::layout::{self, Layout};
use super::widgets::Widgets;
use crate::samples::{Running, Setting, Slider};
use crate::theme;

const KNOB: f32 = 7.0;
/// Left and Right cross a slider in about this many presses.
const PRESSES: f32 = 20.0;

/// It lasts for as long as one sample is open.
#[derive(Debug, Default)]
pub struct Dock {
    /// The slider that Left and Right move.
    focus: usize,
    is_dragging: bool,
    /// The value of that slider.
    echo: Echo<f32>,
}

/// A room's time is everyone's, so it has no sliders for the settings.
pub fn sliders(sample: &Running, is_in_room: bool) -> impl Iterator<Item = &'static Slider> {
    (sample.about().sliders.iter()).filter(move |it| !is_in_room || it.setting.is_none())
}

impl Dock {
    /// Follows the keys, which work even where the dock is not shown.
    pub fn read_keys<G: Game>(
        &mut self,
        frame: &Frame<G>,
        sample: &Running,
        is_in_room: bool,
    ) -> Result<()> {
        let input = frame.input();
        if input.pressed(Key::Tab) {
            self.focus_on((self.focus + 1) % sliders(sample, is_in_room).count().max(1));
        }
        let presses = f32::from(input.pressed(Key::Right)) - f32::from(input.pressed(Key::Left));
        let slider = sliders(sample, is_in_room).nth(self.focus);
        if let Some(slider) = slider.filter(|_| presses != 0.0) {
            let stride = ((slider.most - slider.least) / PRESSES).max(slider.step);
            let value = self.echo.shown(frame, actual(frame, sample, slider));
            self.set(frame, sample, slider, value + presses * stride)?;
        }
        Ok(())
    }

    pub fn show<G: Game>(
        &mut self,
        frame: &Frame<G>,
        layout: &Layout,
        sample: &Running,
        is_in_room: bool,
    ) -> Result<()> {
        let widgets = Widgets::new(frame, layout.zoom);
        for (index, slider) in sliders(sample, is_in_room).enumerate() {
            let area = layout.slider(index);
            if widgets.is_pressed(area) {
                self.focus_on(index);
                self.is_dragging = true;
            }
            let mut value = actual(frame, sample, slider);
            if index == self.focus {
                if self.is_dragging {
                    let share =
                        (widgets.pointer.x - area.min.x - KNOB) / (area.size().x - 2.0 * KNOB);
                    self.set(
                        frame,
                        sample,
                        slider,
                        slider.least + share * (slider.most - slider.least),
                    )?;
                }
                value = self.echo.shown(frame, value);
            }
            if slider.setting == Some(Setting::Threads) {
                draw_switch(&widgets, area, value);
            } else {
                draw_slider(&widgets, area, slider, value, index == self.focus);
            }
        }
        self.is_dragging &= frame.input().button_held(Button::Left);
        Ok(())
    }

    fn focus_on(&mut self, index: usize) {
        if index != self.focus {
            *self = Self::default();
            self.focus = index;
        }
    }

    fn set<G: Game>(
        &mut self,
        frame: &Frame<G>,
        sample: &Running,
        slider: &Slider,
        value: f32,
    ) -> Result<()> {
        let value = slider.snap(value);
        if value == self.echo.shown(frame, actual(frame, sample, slider)) {
            return Ok(());
        }
        self.echo.ask(frame, value);
        match slider.setting {
            None => frame.command(&sample.command_for(slider), value),
            Some(Setting::TickRate) => frame.control(Control::TickHz(value.into())),
            Some(Setting::FrameRate) => frame.control(Control::Fps(Some(value.into()))),
            // A game cannot move between a page and its worker, so the page starts again.
            #[cfg(web)]
            Some(Setting::Threads) => {
                let threads = if value == 1.0 { "&one-thread" } else { "" };
                if let Some(window) = web_sys::window() {
                    let query = format!("?{}{threads}", sample.about().name);
                    window.location().set_search(&query).ok();
                }
                Ok(())
            }
            #[cfg(not(web))]
            Some(Setting::Threads) if value == 1.0 => frame.control(Control::Loop(Loop::Fixed)),
            #[cfg(not(web))]
            Some(Setting::Threads) => frame.control(Control::Loop(Loop::Threaded)),
        }
    }
}

fn actual<G: Game>(frame: &Frame<G>, sample: &Running, slider: &Slider) -> f32 {
    let settings = frame.settings();
    match slider.setting {
        None => sample.value(slider),
        Some(Setting::TickRate) => settings.tick_hz as f32,
        Some(Setting::FrameRate) => settings.fps.map_or(slider.start, |fps| fps as f32),
        Some(Setting::Threads) if settings.run_loop == Loop::Threaded => 2.0,
        Some(Setting::Threads) => 1.0,
    }
}

fn draw_slider(widgets: &Widgets, mut area: Rect, slider: &Slider, value: f32, has_focus: bool) {
    let is_lit = has_focus || widgets.is_hovered(area);
    let heading = layout::take_top(&mut area, 24.0);
    let label = if is_lit { theme::TEXT } else { theme::MUTED };
    widgets.write(slider.label, heading, Align::Left, theme::caption(label));
    let decimals = usize::from(slider.step < 1.0 || value.fract() != 0.0);
    let reading = format!("{value:.decimals$} {}", slider.unit);
    widgets.write(
        reading.trim_end(),
        heading,
        Align::Right,
        theme::caption(theme::TEXT),
    );

    let y = area.min.y + 10.0;
    let (left, right) = (vec2(area.min.x + 2.0, y), vec2(area.max.x - 2.0, y));
    let share = ((value - slider.least) / (slider.most - slider.least)).clamp(0.0, 1.0);
    let knob = vec2(area.min.x + KNOB + share * (area.size().x - 2.0 * KNOB), y);
    widgets.canvas.line(left, right, 4.0, theme::HOVERED);
    widgets.canvas.line(left, knob, 4.0, theme::ACCENT);
    if is_lit {
        let halo = theme::ACCENT.with_alpha(50);
        widgets.canvas.shape(&Shape::circle(KNOB + 4.0), knob, halo);
    }
    widgets
        .canvas
        .shape(&Shape::circle(KNOB), knob, theme::TEXT);
}

/// A slider of two values, drawn as two buttons.
fn draw_switch(widgets: &Widgets, area: Rect, threads: f32) {
    let area = layout::inset(area, vec2(0.0, 8.0));
    let middle = area.center().x.round();
    let left = Rect::new(area.min, vec2(middle - 2.0, area.max.y));
    let right = Rect::new(vec2(middle + 2.0, area.min.y), area.max);
    widgets.button("1 thread", left, threads == 1.0);
    widgets.button("2 threads", right, threads == 2.0);
}
