//! The samples' colours and type, and how their bodies are shaded.

use tickframe::Stroke;
use tickframe::prelude::*;

/// Around the stage, and the darkest of all.
pub const PAGE: Color = Color::hex(0x10131f);
pub const CONTROL: Color = Color::hex(0x1f2538);
pub const HOVERED: Color = Color::hex(0x2e3652);
pub const TEXT: Color = Color::hex(0xeef0f8);
pub const MUTED: Color = Color::hex(0x9aa3c0);
pub const FAINT: Color = Color::hex(0x737da0);

/// The top and the foot of the backdrop.
pub const ZENITH: Color = Color::hex(0x181d33);
pub const HORIZON: Color = Color::hex(0x283156);
pub const GROUND: Color = Color::hex(0x4a5680);
pub const STEEL: Color = Color::hex(0x8c98c2);

pub const CORAL: Color = Color::hex(0xff7a6b);
pub const AMBER: Color = Color::hex(0xffc45c);
pub const CREAM: Color = Color::hex(0xf6ead2);
pub const MINT: Color = Color::hex(0x4fd6b0);
pub const SKY: Color = Color::hex(0x5cb3ff);
pub const VIOLET: Color = Color::hex(0xa992ff);
pub const ACCENT: Color = AMBER;

/// The colour of the `index`th of many bodies.
pub fn color(index: usize) -> Color {
    const COLORS: [Color; 5] = [CORAL, AMBER, MINT, SKY, CREAM];
    COLORS[index % COLORS.len()]
}

/// The colour at `share` of the way from warm to cold.
pub fn spectrum(share: f32) -> Color {
    const STOPS: [Color; 5] = [CORAL, AMBER, MINT, SKY, VIOLET];
    let place = share.clamp(0.0, 1.0) * (STOPS.len() - 1) as f32;
    let index = (place as usize).min(STOPS.len() - 2);
    STOPS[index].lerp(STOPS[index + 1], place - index as f32)
}

pub fn title(color: Color) -> TextStyle {
    TextStyle::em(21.0, color)
}

pub fn body(color: Color) -> TextStyle {
    TextStyle::em(14.0, color)
}

pub fn caption(color: Color) -> TextStyle {
    TextStyle::em(12.5, color)
}

/// A darker edge around a face, with a highlight that shows how the body turns. Circles and
/// rectangles are made of flat shapes, which cost far less to draw than strokes and gradients.
pub fn shaded(shape: &Shape, color: Color) -> Look {
    let (dark, light) = (color.lerp(ZENITH, 0.42), color.lerp(Color::WHITE, 0.45));
    let edge = |thickness: f32| (0.07 * thickness).min(0.06);
    let face = |face: Shape| Look::shape(shape.clone(), dark).with(Look::shape(face, color));
    match *shape {
        Shape::Circle { radius, .. } => {
            let spot = Look::shape(Shape::circle(0.2 * radius), light);
            let inner = Shape::circle(radius - edge(2.0 * radius));
            face(inner).with(spot.at(vec2(-0.33, 0.33) * radius))
        }
        Shape::Rect { size, .. } => {
            let edge = edge(size.min_element());
            let inner = size - 2.0 * edge;
            let bevel = Look::shape(Shape::rect(inner.x, 1.4 * edge), light);
            face(Shape::rect(inner.x, inner.y))
                .with(bevel.at(Vec2::Y * (inner.y / 2.0 - 0.7 * edge)))
        }
        Shape::Capsule { height, radius, .. } => {
            face(Shape::capsule(height, radius - edge(3.0 * radius)))
        }
        _ => {
            let outline = Look::outline(shape.clone(), &Stroke::new(0.05, dark));
            Look::shape(shape.clone(), color).with(outline)
        }
    }
}
