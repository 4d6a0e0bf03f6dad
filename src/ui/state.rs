//! What menus remember between frames, and which panel gets the input.

use super::layout::Widget;
use super::menu::Menu;
use super::open_panel::{OpenPanel, PanelId};
use super::panel::Panel;
use super::style::Style;
use crate::draw::Frame;
use crate::error::Result;
use crate::math::{Rect, Vec2};
use crate::sim::Game;

/// The logical pixels that a widget needs each way for a finger to hit it.
pub(crate) const FINGER_SIZE: f32 = 44.0;

/// A game's menus. Keep one beside the drawing code, and [`show`](Self::show) a panel in each frame
/// in which it is open. A menu that nobody touches costs no frames.
///
/// ```
/// use tickframe::prelude::*;
/// use tickframe::{Bus, Ui};
///
/// fn draw<G: Game>(frame: &Frame<G>, ui: &mut Ui) -> tickframe::Result<()> {
///     if !frame.settings().paused {
///         return Ok(());
///     }
///     ui.show(frame, "Paused", |menu| {
///         if menu.button("Resume") || menu.back() {
///             frame.control(Control::Paused(false))?;
///         }
///         if menu.button("Retry") {
///             frame.command("retry", ())?;
///         }
///         menu.volume("Volume", Bus::Master).map(drop)
///     })
/// }
/// ```
#[derive(Debug, Default)]
pub struct Ui {
    /// How its panels look and sound.
    pub style: Style,
    /// The panels of this frame and the one before, the topmost last.
    panels: Vec<OpenPanel>,
    frame: u64,
    /// Of the panels in the frame before, the topmost modal one.
    modal: Option<PanelId>,
}

impl Ui {
    /// With the default style.
    pub fn new() -> Self {
        Self::default()
    }

    /// Draws a panel with the widgets that `list` adds. Of several modal panels, the last one gets
    /// the input. None answers the input of the frame in which it opens. Modal panels are hidden while
    /// [the viewer](crate::Control::Viewer) is open, whose pause is not the game's.
    ///
    /// # Errors
    /// What `list` returns.
    pub fn show<'p, G: Game>(
        &mut self,
        frame: &Frame<'_, G>,
        panel: impl Into<Panel<'p>>,
        list: impl FnOnce(&mut Menu<'_, G>) -> Result<()>,
    ) -> Result<()> {
        let panel = panel.into();
        if panel.modal && frame.settings().viewer {
            return Ok(());
        }
        self.style.least_widget = if frame.uses_touch() { FINGER_SIZE } else { 0.0 };
        let mut shown = self.take(frame.number(), panel);
        let is_active =
            !shown.nodes.is_empty() && self.modal.as_ref().is_none_or(|id| *id == shown.id);
        shown.update(frame, &self.style, is_active, list)?;
        shown.paint(frame, &self.style);
        self.panels.push(shown);
        Ok(())
    }

    /// Where the widget with this label was last drawn: to draw in an [area](Menu::area), or for a
    /// test to click on.
    pub fn find(&self, label: &str) -> Option<Rect> {
        let mut nodes = self.open_panels().flat_map(|panel| &panel.nodes);
        nodes
            .find(|node| node.label == label && !matches!(node.widget, Widget::Title))
            .map(|node| node.area)
    }

    /// Whether `point` of the screen is on a panel, as they were last drawn.
    pub fn covers(&self, point: Vec2) -> bool {
        self.open_panels()
            .any(|panel| panel.area(&self.style).contains(point))
    }

    /// What a panel is telling the player beside its widgets, such as how to answer a row of
    /// [bindings](Menu::rebind).
    pub fn note(&self) -> Option<&str> {
        self.open_panels()
            .find_map(|panel| panel.focus.note.as_deref())
    }

    /// The topmost first.
    fn open_panels(&self) -> impl Iterator<Item = &OpenPanel> {
        (self.panels.iter().rev()).filter(|panel| panel.frame == self.frame)
    }

    /// What is remembered of `panel`, if the frame before showed it.
    fn take(&mut self, frame: u64, panel: Panel<'_>) -> OpenPanel {
        if std::mem::replace(&mut self.frame, frame) != frame {
            self.panels.retain(|shown| shown.frame + 1 == frame);
            let modal = self.panels.iter().rfind(|shown| shown.modal);
            self.modal = modal.map(|shown| shown.id.clone());
        }
        let id = PanelId {
            title: panel.title.to_owned(),
            anchor: panel.anchor,
        };
        let known = self.panels.extract_if(.., |shown| shown.id == id).last();
        let mut shown = known.unwrap_or_default();
        (shown.id, shown.frame) = (id, frame);
        (shown.modal, shown.slide) = (panel.modal, panel.slide);
        shown
    }
}
