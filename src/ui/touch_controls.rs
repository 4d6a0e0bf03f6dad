//! Where a game's touch controls lie on the screen, what a finger does to one, and how they look.

use crate::draw::{Align, Canvas, TextStyle};
use crate::graphics::{Color, Stroke};
use crate::input::{Corner, DEAD_ZONE, TouchControl, TouchControlId, TouchKind};
use crate::math::{Rect, Shape, Vec2, vec2};

/// All lengths are in logical pixels. The bottom has more room, since a phone's own gestures begin there.
const TOP_MARGIN: Vec2 = vec2(10.0, 10.0);
const BOTTOM_MARGIN: Vec2 = vec2(18.0, 28.0);
const GAP: f32 = 12.0;
/// A row ends where a thumb's reach does.
const ROW_WIDTH: f32 = 170.0;
/// On a narrower screen everything shrinks, so that the rows of two corners do not meet.
const LEAST_SCREEN_WIDTH: f32 = 360.0;
/// A finger that misses a control by this share of its radius still works it.
const MISS: f32 = 0.35;
/// The share of a stick's radius at which it gives its full value.
const TRAVEL: f32 = 0.6;
/// A stick has this many steps on either side of zero, so that a trembling finger sends few events.
const STEPS: f32 = 64.0;

const FACE: Color = Color::hex(0x10131c);

/// A control at its place on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PlacedControl {
    pub id: TouchControlId,
    pub center: Vec2,
    /// Half of its width and of its height. Its ends are round.
    half_size: Vec2,
    /// For a stick, 1 along each axis that it moves along.
    axes: Option<Vec2>,
}

/// The row that a corner is filling, measured from that corner.
#[derive(Clone, Copy, Debug, Default)]
struct Row {
    next: Vec2,
    height: f32,
}

impl Row {
    /// Makes room for a control of `size`, and gives its centre.
    fn add(&mut self, size: Vec2) -> Vec2 {
        if self.next.x > 0.0 && self.next.x + size.x > ROW_WIDTH {
            self.next = vec2(0.0, self.next.y + self.height + GAP);
            self.height = 0.0;
        }
        let center = self.next + size / 2.0;
        self.next.x += size.x + GAP;
        self.height = self.height.max(size.y);
        center
    }
}

/// Lines `controls` up in their corners of a screen of `size`.
pub(crate) fn place_controls<'a>(
    controls: impl Iterator<Item = (TouchControlId, &'a TouchControl)>,
    size: Vec2,
) -> impl Iterator<Item = PlacedControl> {
    let scale = (size.x / LEAST_SCREEN_WIDTH).min(1.0);
    let mut rows = [Row::default(); 4];
    controls.map(move |(id, control)| {
        let (share, margin) = match control.corner {
            Corner::TopLeft => (Vec2::ZERO, TOP_MARGIN),
            Corner::TopRight => (Vec2::X, TOP_MARGIN),
            Corner::BottomLeft => (Vec2::Y, BOTTOM_MARGIN),
            Corner::BottomRight => (Vec2::ONE, BOTTOM_MARGIN),
        };
        let is_flat = control.kind == TouchKind::HorizontalStick;
        let own_size = control.width() * vec2(1.0, if is_flat { 0.5 } else { 1.0 });
        let offset = margin + rows[control.corner as usize].add(own_size);
        PlacedControl {
            id,
            center: size * share + offset * scale * (1.0 - 2.0 * share),
            half_size: scale * own_size / 2.0,
            axes: match control.kind {
                TouchKind::Stick => Some(Vec2::ONE),
                TouchKind::HorizontalStick => Some(Vec2::X),
                TouchKind::Button(_) | TouchKind::Pause => None,
            },
        }
    })
}

impl PlacedControl {
    /// How far outside its edge `point` is, if a finger that comes down there works it.
    pub(crate) fn miss(&self, point: Vec2) -> Option<f32> {
        let straight = Vec2::X * (self.half_size.x - self.half_size.y);
        let nearest = point.clamp(self.center - straight, self.center + straight);
        let miss = point.distance(nearest) - self.half_size.y;
        (miss <= MISS * self.half_size.x).then_some(miss)
    }

    /// Its value while the finger that holds it is at `point`.
    pub(crate) fn value_at(&self, point: Vec2) -> Vec2 {
        let Some(axes) = self.axes else {
            return Vec2::X;
        };
        let offset = (point - self.center) * axes * vec2(1.0, -1.0) / (TRAVEL * self.half_size.x);
        let reach = ((offset.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
        // Adding zero turns -0 into 0.
        (offset.normalize_or_zero() * reach * STEPS).round() / STEPS + 0.0
    }

    /// Dark with a light edge, so that it shows on any game.
    pub(crate) fn paint(&self, screen: Canvas<'_>, control: &TouchControl, value: Vec2) {
        let (canvas, radius) = (screen.at(self.center), self.half_size.x);
        let is_held = value != Vec2::ZERO;
        let (edge, ink) = (Color::WHITE.with_alpha(150), Color::WHITE.with_alpha(235));
        let (area, rounding) = (Rect::new(-self.half_size, self.half_size), self.half_size.y);
        let is_lit = is_held && !control.is_stick();
        canvas.rounded_rect(
            area,
            rounding,
            FACE.with_alpha(if is_lit { 200 } else { 100 }),
        );
        canvas.rounded_outline(
            area,
            rounding,
            &Stroke::new(2.0, if is_lit { ink } else { edge }),
        );
        match &control.kind {
            TouchKind::Stick | TouchKind::HorizontalStick => {
                let knob = value * vec2(1.0, -1.0) * radius / 2.0;
                let color = if is_held { ink } else { edge };
                canvas.shape(&Shape::circle(0.42 * radius), knob, color);
            }
            TouchKind::Button(label) => write_label(canvas, label, radius, ink),
            TouchKind::Pause => {
                let bar = Shape::rect(0.22 * radius, 0.8 * radius);
                for side in [-0.22, 0.22] {
                    canvas.shape(&bar, Vec2::X * side * radius, ink);
                }
            }
        }
    }
}

/// A long label is made smaller, to fit in its button.
fn write_label(canvas: Canvas<'_>, label: &str, radius: f32, color: Color) {
    let usual = 9.0 + 0.3 * radius;
    let width = TextStyle::new(usual, color).measure(label).x;
    let style = TextStyle::new((usual * (1.7 * radius / width).min(1.0)).floor(), color);
    let top = Vec2::NEG_Y * (style.measure(label).y / 2.0).round();
    canvas.text(label, top, &style.align(Align::Center));
}
