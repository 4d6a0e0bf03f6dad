//! The gallery as a whole: what it remembers, and the order in which its parts answer input.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Result, View};

use super::dock::{self, Dock};
use super::echo::Echo;
use super::layout::{self, GAP, Layout, MARGIN};
use super::list::List;
use super::stopwatch::Stopwatch;
use super::widgets::{CORNER, Widgets};
use crate::load::SharedLoad;
use crate::samples::{self, ALL, About, Running, Slider};
use crate::theme;

const NOTICE_TIME: Duration = Duration::from_secs(6);
const BUTTON_WIDTH: f32 = 76.0;

/// What kind of run the gallery is in.
#[derive(Clone, Copy, Debug)]
pub struct RunKind {
    pub is_in_room: bool,
    pub is_replay: bool,
    pub has_history: bool,
    /// Whether the gallery is drawn. Its keys work either way.
    pub is_shown: bool,
}

#[derive(Debug)]
pub struct Gallery {
    run: RunKind,
    load: SharedLoad,
    /// The sample of the last frame.
    open: Option<usize>,
    chosen: Echo<usize>,
    dock: Dock,
    stopwatch: Option<Stopwatch>,
    is_sheet_open: bool,
    /// What it has to tell the user, and until when.
    notice: Option<(String, Duration)>,
    /// Whether the run was paused in the last frame, unless the viewer was open then.
    paused_outside_viewer: Option<bool>,
}

impl Gallery {
    pub fn new(run: RunKind, load: SharedLoad) -> Self {
        Self {
            run,
            load,
            open: None,
            chosen: Echo::default(),
            dock: Dock::default(),
            stopwatch: None,
            is_sheet_open: false,
            notice: None,
            paused_outside_viewer: None,
        }
    }

    /// Gives the world its part of the screen, lets `draw_world` draw there, and draws the rest.
    pub fn show<G: Game>(
        &mut self,
        frame: &Frame<G>,
        sample: &Running,
        draw_world: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        self.follow_sample(frame, sample)?;
        self.guard_viewer(frame, sample.about())?;
        if frame.settings().viewer {
            return draw_world();
        }
        let is_in_room = self.run.is_in_room;
        let list = List {
            chosen: self.chosen.shown(frame, sample.index()),
            is_in_room,
        };
        if let Some(index) = list.stepped(frame.input()) {
            self.choose(frame, index)?;
        }
        self.dock.read_keys(frame, sample, is_in_room)?;

        let sliders = dock::sliders(sample, is_in_room).count();
        let layout = Layout::new(
            frame.size(),
            sliders,
            self.stopwatch.is_some(),
            frame.uses_touch(),
        );
        if !self.run.is_shown || !layout.fits() {
            return draw_world();
        }
        frame.set_views([View::new().area(layout.to_screen(layout.stage))])?;
        draw_world()?;
        self.draw(frame, &layout, sample, list)
    }

    fn follow_sample<G: Game>(&mut self, frame: &Frame<G>, sample: &Running) -> Result<()> {
        if self.open.replace(sample.index()) != Some(sample.index()) {
            self.dock = Dock::default();
            if let Some(stopwatch) = self.stopwatch.take() {
                stopwatch.stop(frame)?;
            }
            if sample.has_load() {
                let fps = Slider::FRAME_RATE.start.into();
                self.stopwatch = Some(Stopwatch::start(frame, fps)?);
            }
        }
        if let Some(stopwatch) = &mut self.stopwatch {
            stopwatch.note_frame(frame);
        }
        let is_playing = !frame.settings().paused && !frame.settings().viewer;
        self.load.set(if is_playing { sample.load() } else { 0.0 });
        Ok(())
    }

    /// Closes the viewer again if it was opened on a sample that cannot be rewound, and says why.
    fn guard_viewer<G: Game>(&mut self, frame: &Frame<G>, about: &About) -> Result<()> {
        let settings = frame.settings();
        let now = (!settings.viewer).then_some(settings.paused);
        let before = std::mem::replace(&mut self.paused_outside_viewer, now);
        if let Some((was_paused, why)) = before.zip(about.why_solo)
            && settings.viewer
            && !self.run.is_replay
        {
            self.tell(frame, format!("This sample cannot be rewound: {why}."));
            frame.control(Control::Viewer(false))?;
            frame.control(Control::Paused(was_paused))?;
        }
        Ok(())
    }

    fn choose<G: Game>(&mut self, frame: &Frame<G>, index: usize) -> Result<()> {
        let about = &ALL[index];
        (self.is_sheet_open, self.notice) = (false, None);
        if let Some(why) = about.why_solo.filter(|_| self.run.is_in_room) {
            self.tell(
                frame,
                format!("{} cannot be shared in a room: {why}.", about.title),
            );
            return Ok(());
        }
        self.chosen.ask(frame, index);
        frame.command(samples::OPEN, about.name)
    }

    fn tell<G: Game>(&mut self, frame: &Frame<G>, text: String) {
        self.notice = Some((text, frame.elapsed() + NOTICE_TIME));
        frame.redraw_after(Duration::ZERO);
    }

    fn draw<G: Game>(
        &mut self,
        frame: &Frame<G>,
        layout: &Layout,
        sample: &Running,
        list: List,
    ) -> Result<()> {
        let widgets = Widgets::new(frame, layout.zoom);
        for strip in layout.surround() {
            widgets.fill(strip, theme::PAGE);
            frame.take_pointer(layout.to_screen(strip));
        }
        widgets.round_off(layout.stage);
        self.is_sheet_open &= layout.sidebar.is_none();

        let pressed = if self.is_sheet_open {
            widgets.fill(layout.screen, theme::PAGE);
            frame.take_pointer(layout.to_screen(layout.screen));
            widgets.write(
                "Tickframe",
                layout.title,
                Align::Left,
                theme::title(theme::ACCENT),
            );
            let top = vec2(MARGIN, layout.title.max.y + GAP);
            list.sheet(&widgets, Rect::new(top, layout.screen.max - MARGIN))
        } else {
            self.draw_sample(frame, &widgets, layout, sample)?;
            // The HUD lies over the sidebar, and is translucent.
            let sidebar = layout.sidebar.filter(|_| !frame.settings().hud);
            sidebar.and_then(|area| list.sidebar(&widgets, area))
        };
        let label = if self.is_sheet_open {
            "Close"
        } else {
            "Samples"
        };
        if layout.sidebar.is_none() && widgets.button(label, button_at(layout.title, 0), true) {
            self.is_sheet_open ^= true;
            frame.redraw_after(Duration::ZERO);
        }
        pressed.map_or(Ok(()), |index| self.choose(frame, index))
    }

    fn draw_sample<G: Game>(
        &mut self,
        frame: &Frame<G>,
        widgets: &Widgets,
        layout: &Layout,
        sample: &Running,
    ) -> Result<()> {
        let about = sample.about();
        if !frame.settings().hud {
            widgets.write(
                about.title,
                layout.title,
                Align::Left,
                theme::title(theme::TEXT),
            );
            let style = theme::body(theme::MUTED).wrap(layout.hint.size().x);
            let hint = about.touch_hint.filter(|_| frame.uses_touch());
            (widgets.canvas).text(
                hint.unwrap_or(about.hint),
                layout.hint.min + Vec2::Y * 5.0,
                &style,
            );
        }
        if let Some((stopwatch, area)) = self.stopwatch.as_ref().zip(layout.graph) {
            stopwatch.draw(frame, widgets, area);
        }
        self.draw_notice(frame, widgets, layout.stage);
        self.dock.show(frame, layout, sample, self.run.is_in_room)?;
        self.draw_buttons(frame, widgets, layout, sample)
    }

    fn draw_buttons<G: Game>(
        &mut self,
        frame: &Frame<G>,
        widgets: &Widgets,
        layout: &Layout,
        sample: &Running,
    ) -> Result<()> {
        let can_pause = !self.run.is_in_room;
        let count = 1 + usize::from(can_pause) + usize::from(self.run.has_history);
        // They are counted from the right, where the list's button may have the first place.
        let mut places = (0..count).map(|place| {
            if layout.is_narrow {
                let pitch = (layout.buttons.size().x + GAP) / count as f32;
                let corner = layout.buttons.max - Vec2::X * (place as f32 * pitch).round();
                Rect::new(
                    corner - vec2((pitch - GAP).round(), layout.button_height + GAP / 2.0),
                    corner,
                )
            } else {
                button_at(
                    layout.buttons,
                    place + usize::from(layout.sidebar.is_none()),
                )
            }
        });
        let mut button = |label: &str, is_lit: bool| {
            places
                .next()
                .is_some_and(|area| widgets.button(label, area, is_lit))
        };
        if self.run.has_history && button("Rewind", false) {
            frame.control(Control::Paused(true))?;
            frame.control(Control::Viewer(true))?;
        }
        let is_paused = frame.settings().paused;
        if can_pause && button(if is_paused { "Resume" } else { "Pause" }, is_paused) {
            frame.control(Control::TogglePause)?;
        }
        if button("Restart", false) {
            self.choose(frame, sample.index())?;
        }
        Ok(())
    }

    fn draw_notice<G: Game>(&mut self, frame: &Frame<G>, widgets: &Widgets, stage: Rect) {
        self.notice.take_if(|(_, until)| *until <= frame.elapsed());
        let Some((text, until)) = &self.notice else {
            return;
        };
        frame.redraw_after(*until - frame.elapsed());
        let style = theme::body(theme::PAGE).wrap(stage.size().x - 4.0 * MARGIN);
        let (size, padding) = (style.measure(text).ceil(), vec2(MARGIN, GAP));
        let corner = vec2(stage.center().x - size.x / 2.0, stage.min.y + MARGIN + GAP).round();
        let card = layout::inset(Rect::new(corner, corner + size), -padding);
        widgets.canvas.rounded_rect(card, CORNER, theme::CREAM);
        widgets.canvas.text(text, corner, &style);
    }
}

/// The button at `place` of `row`, counted from its right end.
fn button_at(row: Rect, place: usize) -> Rect {
    let corner = row.max - Vec2::X * place as f32 * (BUTTON_WIDTH + GAP);
    Rect::new(corner - vec2(BUTTON_WIDTH, row.size().y), corner)
}
