//! The panel about the selected body, and the marks on it in the world.

use crate::control::Request;
use crate::draw::{Frame, TextStyle};
use crate::error::Result;
use crate::graphics::{Color, Stroke};
use crate::inspection::{BodyFacts, Inspection, Listed, TRAIL_TICKS};
use crate::math::{Pose, Rect, Shape, Vec2, vec2};
use crate::model::{Collider, Layers};
use crate::sim::Game;
use crate::ui::{Anchor, Panel, Style, Ui};

const PLOT: &str = "Speed";
/// In logical pixels.
const PLOT_SIZE: Vec2 = vec2(220.0, 44.0);
/// What the margins, the plot and the fixed lines take of the height above the timeline.
const TAKEN_HEIGHT: f32 = 220.0;
/// A collider and a joint take two lines each, and a contact one.
const LINES_AN_ITEM: usize = 5;
const CONTACT_LENGTH: f32 = 16.0;

const SELECTED: Color = Color::hex(0xff2fa0);
const TRAIL: Color = Color::hex(0x1f9fff);
const CONTACT: Color = Color::hex(0x18b84a);

#[derive(Debug, Default)]
pub(super) struct Inspector {
    /// It keeps out of the way of the body that was clicked.
    is_on_left: bool,
}

impl Inspector {
    /// Selects the body at `point` of the world, or none.
    pub(super) fn select<G: Game>(&mut self, frame: &Frame<'_, G>, point: Vec2) {
        let (body, pixel) = (frame.pick(point), frame.view().to_screen(point));
        self.is_on_left = body.is_some() && pixel.x > frame.size().x / 2.0;
        frame.request(Request::Select(body));
    }

    pub(super) fn show<G: Game>(&self, frame: &Frame<'_, G>, ui: &mut Ui) -> Result<()> {
        let Some(inspection) = frame.inspection else {
            return Ok(());
        };
        mark(frame, inspection);
        let anchor = if self.is_on_left {
            Anchor::TopLeft
        } else {
            Anchor::TopRight
        };
        let lines = (frame.size().y - TAKEN_HEIGHT) / ui.style.text_size;
        ui.show(frame, Panel::new("").anchor(anchor).modal(false), |menu| {
            match &inspection.body {
                Some(body) => {
                    let (names, values): (Vec<_>, Vec<_>) =
                        rows(body, (lines as usize / LINES_AN_ITEM).max(2))
                            .into_iter()
                            .unzip();
                    menu.row(|menu| [names.join("\n"), values.join("\n")].map(|it| menu.text(it)));
                }
                None if inspection.has_selection => menu.text("The body does not exist now"),
                None => menu.text(if frame.uses_touch() {
                    "Tap a body to inspect it\nDrag pans, a pinch zooms"
                } else {
                    "Click a body to inspect it\nDrag pans, the wheel zooms"
                }),
            }
            if inspection.has_selection {
                menu.area(PLOT, PLOT_SIZE);
            }
            if !inspection.game_lines.is_empty() {
                menu.text(inspection.game_lines.join("\n"));
            }
            Ok(())
        })?;
        if let Some(area) = ui.find(PLOT) {
            plot(frame, area, inspection, &ui.style);
        }
        Ok(())
    }
}

/// Each line's name and value. A list shows at most `most` items.
fn rows(body: &BodyFacts, most: usize) -> Vec<(&'static str, String)> {
    let state = if body.is_lost {
        "lost"
    } else if body.is_asleep {
        "asleep"
    } else {
        "awake"
    };
    let (position, velocity) = (body.position, body.velocity);
    let mut rows = vec![
        (
            "name",
            format!("{:.40}", body.name.escape_debug().to_string()),
        ),
        (
            "state",
            format!("{:?}, {state}", body.body_type).to_lowercase(),
        ),
        (
            "pose",
            format!("{} m, {:.3} rad", pair(position), body.angle),
        ),
        (
            "velocity",
            format!("{} m/s, {:.2} rad/s", pair(velocity), body.spin),
        ),
        ("mass", format!("{:.3} kg", body.mass)),
    ];
    list(&mut rows, "colliders", &body.colliders, most, |collider| {
        let material = collider.material();
        let (on, meets) = (layers(material.layers), layers(material.collides_with));
        vec![describe(collider), format!("  layers {on}; meets {meets}")]
    });
    list(
        &mut rows,
        "contacts",
        &body.touches,
        most,
        |(other, touch)| {
            let force = if touch.sensor {
                "sensor".to_owned()
            } else {
                format!("{} N", pair(touch.force))
            };
            vec![format!("{:.20}: {force}", other.escape_debug().to_string())]
        },
    );
    list(&mut rows, "joints", &body.joints, most, |joint| {
        let kind = joint.joint_type.name();
        vec![
            format!("{kind} to {:.20}", joint.other.escape_debug().to_string()),
            format!("  {} N, {:.2} N·m", pair(joint.force), joint.torque),
        ]
    });
    rows
}

fn list<T>(
    rows: &mut Vec<(&'static str, String)>,
    name: &'static str,
    (items, count): &Listed<T>,
    most: usize,
    lines: impl Fn(&T) -> Vec<String>,
) {
    let mut lines = Vec::from_iter(items.iter().take(most).flat_map(lines));
    match count.saturating_sub(most.min(items.len())) {
        0 if *count == 0 => lines.push("none".to_owned()),
        0 => {}
        more => lines.push(format!("and {more} more")),
    }
    rows.extend([name].into_iter().chain(std::iter::repeat("")).zip(lines));
}

fn pair(vector: Vec2) -> String {
    format!("({:.2}, {:.2})", vector.x, vector.y)
}

fn describe(collider: &Collider) -> String {
    let shape = match collider.shape() {
        Shape::Circle { radius } => format!("circle {radius:.2}"),
        Shape::Rect { size } => format!("rect {:.2} × {:.2}", size.x, size.y),
        Shape::Capsule { height, radius } => format!("capsule {height:.2}, {radius:.2}"),
        Shape::Polygon { points } => format!("polygon of {}", points.len()),
        Shape::Chain { points } => format!("chain of {}", points.len()),
    };
    let material = collider.material();
    if material.sensor {
        format!("{shape}, sensor")
    } else if material.one_way {
        format!("{shape}, one-way")
    } else {
        format!("{shape}, friction {:.2}", material.friction)
    }
}

fn layers(set: Layers) -> String {
    let numbers = |set: Layers| {
        let members = (0..u32::BITS).filter(|layer| set.bits() >> layer & 1 == 1);
        Vec::from_iter(members.map(|layer| layer.to_string())).join(", ")
    };
    match set.bits().count_ones() {
        0 => "none".to_owned(),
        32 => "all".to_owned(),
        17.. => format!("all but {}", numbers(!set)),
        _ => numbers(set),
    }
}

/// The trail, the colliders, and the way in which each contact pushes.
fn mark<G: Game>(frame: &Frame<'_, G>, inspection: &Inspection) {
    let (canvas, pixel) = (frame.world(), frame.view().scale().recip());
    let trail = Vec::from_iter(inspection.trail.iter().map(|(_, place, _)| *place));
    canvas.polyline(&trail, &Stroke::new(1.5 * pixel, TRAIL));
    let Some(body) = &inspection.body else {
        return;
    };
    let pose = (frame.body(body.id)).map_or(Pose::new(body.position, body.angle), |it| it.pose);
    for collider in &body.colliders.0 {
        let offset = collider.offset();
        let place = Pose::new(pose.to_world(offset.position), pose.angle + offset.angle);
        canvas.outline(collider.shape(), place, &Stroke::new(2.0 * pixel, SELECTED));
    }
    for (_, touch) in &body.touches.0 {
        let tip = touch.point + touch.force.normalize_or_zero() * CONTACT_LENGTH * pixel;
        canvas.line(touch.point, tip, 2.0 * pixel, CONTACT);
        canvas.shape(&Shape::circle(3.0 * pixel), touch.point, CONTACT);
    }
}

/// The speed along the trail, with the shown tick at the right.
fn plot<G: Game>(frame: &Frame<'_, G>, area: Rect, inspection: &Inspection, style: &Style) {
    let speeds = inspection.trail.iter().map(|(.., speed)| *speed);
    let most = speeds.fold(0.01, f32::max);
    let inner = Rect::new(area.min + vec2(3.0, style.text_size + 2.0), area.max - 3.0);
    let points = Vec::from_iter(inspection.trail.iter().map(|(age, _, speed)| {
        inner.max - inner.size() * vec2(*age as f32 / TRAIL_TICKS as f32, speed / most)
    }));
    frame.screen().polyline(&points, &Stroke::new(1.5, TRAIL));
    let caption = format!("speed over {TRAIL_TICKS} ticks, up to {most:.2} m/s");
    let writing = TextStyle::new(0.9 * style.text_size, style.text);
    (frame.screen()).text(&caption, area.min + vec2(3.0, 1.0), &writing);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_of_layers_is_named_by_its_shorter_side() {
        let two = Layers::from_bits(0b101);
        let names = [Layers::NONE, two, !two, Layers::ALL].map(layers);
        assert_eq!(names, ["none", "0, 2", "all but 0, 2", "all"]);
    }
}
