//! Where the parts of the gallery lie on a screen of any shape.

use tickframe::prelude::*;

pub const MARGIN: f32 = 14.0;
pub const GAP: f32 = 8.0;
pub const BUTTON_HEIGHT: f32 = 32.0;
/// The height of a button or a row on a touch screen.
pub const FINGER_HEIGHT: f32 = 44.0;
const SIDEBAR_WIDTH: f32 = 176.0;
const HINT_LINE: f32 = 19.0;
const SLIDER_HEIGHT: f32 = 52.0;
const SLIDER_GAP: f32 = 24.0;
const WIDEST_SLIDER: f32 = 280.0;
const GRAPH_HEIGHT: f32 = 92.0;
const LEAST_STAGE: Vec2 = vec2(260.0, 80.0);

/// Lengths are in the gallery's own units, each of which is `zoom` logical pixels.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub zoom: f32,
    pub screen: Rect,
    /// Where the list always shows, if there is room for that.
    pub sidebar: Option<Rect>,
    pub title: Rect,
    pub hint: Rect,
    /// In the title's row, unless the screen is narrow.
    pub buttons: Rect,
    pub stage: Rect,
    pub graph: Option<Rect>,
    pub is_narrow: bool,
    pub button_height: f32,
    dock: Rect,
    columns: usize,
}

impl Layout {
    pub fn new(size: Vec2, sliders: usize, has_graph: bool, uses_touch: bool) -> Self {
        let fit = (size / vec2(1100.0, 660.0)).min_element();
        let zoom = ((4.0 * fit).floor() / 4.0).max(1.0);
        let screen = Rect::new(Vec2::ZERO, (size / zoom).ceil());
        let is_narrow = screen.max.x < 600.0;
        let button_height = if uses_touch {
            FINGER_HEIGHT
        } else {
            BUTTON_HEIGHT
        };
        // The sidebar's rows are too low for a finger.
        let has_sidebar = !uses_touch && screen.max.x >= 860.0 && screen.max.y >= 500.0;

        let mut rest = inset(screen, Vec2::splat(MARGIN));
        let sidebar = has_sidebar.then(|| {
            rest.min.x = SIDEBAR_WIDTH;
            Rect::new(Vec2::ZERO, vec2(SIDEBAR_WIDTH, screen.max.y))
        });
        let title = take_top(&mut rest, button_height);
        let hint_lines = if rest.size().x < 640.0 { 2.0 } else { 1.0 };
        let hint = take_top(&mut rest, hint_lines * HINT_LINE + 1.5 * GAP + 1.0);
        let buttons = if is_narrow {
            take_bottom(&mut rest, button_height + GAP)
        } else {
            rest.max.y += GAP;
            title
        };
        let columns = if is_narrow { 2 } else { sliders }.clamp(1, sliders.max(1));
        let dock = take_bottom(&mut rest, sliders.div_ceil(columns) as f32 * SLIDER_HEIGHT);
        rest.max.y -= GAP;
        let graph_height = GRAPH_HEIGHT.min(screen.max.y / 5.5).round();
        // A touch screen has no keys to fall back on, so the graph gives way before the buttons do.
        let is_cramped = uses_touch && rest.size().y - graph_height - GAP < LEAST_STAGE.y;
        let graph = (has_graph && !is_cramped).then(|| {
            let graph = take_bottom(&mut rest, graph_height);
            rest.max.y -= GAP;
            graph
        });
        Self {
            zoom,
            screen,
            sidebar,
            title,
            hint,
            buttons,
            stage: rest,
            graph,
            is_narrow,
            button_height,
            dock,
            columns,
        }
    }

    /// Whether the sample itself still has a useful part of the screen.
    pub fn fits(&self) -> bool {
        self.stage.size().cmpge(LEAST_STAGE).all()
    }

    pub fn slider(&self, index: usize) -> Rect {
        let pitch = (self.dock.size().x + SLIDER_GAP) / self.columns as f32;
        let pitch = vec2(pitch.min(WIDEST_SLIDER + SLIDER_GAP).floor(), SLIDER_HEIGHT);
        let cell = vec2((index % self.columns) as f32, (index / self.columns) as f32);
        let corner = self.dock.min + cell * pitch;
        Rect::new(corner, corner + pitch - Vec2::X * SLIDER_GAP)
    }

    /// The four strips of the screen around the stage.
    pub fn surround(&self) -> [Rect; 4] {
        let (screen, stage) = (self.screen, self.stage);
        [
            Rect::new(screen.min, vec2(stage.min.x + 1.0, screen.max.y)),
            Rect::new(vec2(stage.max.x - 1.0, 0.0), screen.max),
            Rect::new(screen.min, vec2(screen.max.x, stage.min.y + 1.0)),
            Rect::new(vec2(0.0, stage.max.y - 1.0), screen.max),
        ]
    }

    pub fn to_screen(self, area: Rect) -> Rect {
        Rect::new(area.min * self.zoom, area.max * self.zoom)
    }
}

pub fn inset(area: Rect, by: Vec2) -> Rect {
    Rect {
        min: area.min + by,
        max: area.max - by,
    }
}

pub fn take_top(area: &mut Rect, height: f32) -> Rect {
    let top = area.min;
    area.min.y += height;
    Rect::new(top, vec2(area.max.x, area.min.y))
}

pub fn take_bottom(area: &mut Rect, height: f32) -> Rect {
    let bottom = area.max;
    area.max.y -= height;
    Rect::new(vec2(area.min.x, area.max.y), bottom)
}
