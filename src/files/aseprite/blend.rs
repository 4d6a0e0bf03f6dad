//! The blend modes of layers. All but the last three are those of the W3C's "Compositing and
//! Blending".

use glam::Vec3;

use crate::graphics::Color;

/// Mixes the colour below, which comes first, with the layer's. Channels go from 0 to 1.
#[derive(Clone, Copy)]
pub(super) enum BlendMode {
    Normal,
    ByChannel(fn(f32, f32) -> f32),
    ByColor(fn(Vec3, Vec3) -> Vec3),
}

impl BlendMode {
    pub(super) fn from_number(number: u16) -> Option<Self> {
        Some(match number {
            0 => Self::Normal,
            1 => Self::ByChannel(multiply),
            2 => Self::ByChannel(screen),
            3 => Self::ByChannel(overlay),
            4 => Self::ByChannel(f32::min),
            5 => Self::ByChannel(f32::max),
            6 => Self::ByChannel(color_dodge),
            7 => Self::ByChannel(color_burn),
            8 => Self::ByChannel(hard_light),
            9 => Self::ByChannel(soft_light),
            10 => Self::ByChannel(difference),
            11 => Self::ByChannel(exclusion),
            12 => Self::ByColor(hue),
            13 => Self::ByColor(saturation),
            14 => Self::ByColor(color),
            15 => Self::ByColor(luminosity),
            16 => Self::ByChannel(|below, above| below + above),
            17 => Self::ByChannel(|below, above| below - above),
            18 => Self::ByChannel(divide),
            _ => return None,
        })
    }

    #[inline]
    pub(super) fn apply(self, below: Color, above: Color, opacity: u8) -> Color {
        let above = above.with_alpha(Color::scale(above.a, opacity));
        if above.a == 0 {
            return below;
        }
        let [b, a] =
            [below, above].map(|it| Vec3::new(it.r.into(), it.g.into(), it.b.into()) / 255.0);
        let mixed = match self {
            Self::Normal => return over(below, above),
            Self::ByChannel(mix) => Vec3::new(mix(b.x, a.x), mix(b.y, a.y), mix(b.z, a.z)),
            Self::ByColor(mix) => mix(b, a),
        };
        // Over what is translucent, Aseprite takes more of the mix than the W3C does.
        let [cover, alpha] = [below.a, above.a].map(|it| f32::from(it) / 255.0);
        let share = cover + (1.0 - cover) * cover * alpha;
        let mixed = a.lerp(mixed.clamp(Vec3::ZERO, Vec3::ONE), share);
        let [r, g, b] = (mixed * 255.0).round().to_array().map(|level| level as u8);
        over(below, Color::rgba(r, g, b, above.a))
    }
}

/// In whole numbers, rounded as the editor does, so that a frame equals its exported picture.
fn over(below: Color, above: Color) -> Color {
    let alpha = above.a + (below.a - Color::scale(below.a, above.a));
    let mix = |from: u8, to: u8| {
        let change = (i32::from(to) - i32::from(from)) * i32::from(above.a) / i32::from(alpha);
        (i32::from(from) + change) as u8
    };
    Color::rgba(
        mix(below.r, above.r),
        mix(below.g, above.g),
        mix(below.b, above.b),
        alpha,
    )
}

fn multiply(below: f32, above: f32) -> f32 {
    below * above
}

fn screen(below: f32, above: f32) -> f32 {
    below + above - below * above
}

fn overlay(below: f32, above: f32) -> f32 {
    hard_light(above, below)
}

fn hard_light(below: f32, above: f32) -> f32 {
    if above <= 0.5 {
        multiply(below, 2.0 * above)
    } else {
        screen(below, 2.0 * above - 1.0)
    }
}

fn soft_light(below: f32, above: f32) -> f32 {
    let reach = if above <= 0.5 {
        below * (1.0 - below)
    } else if below <= 0.25 {
        ((16.0 * below - 12.0) * below + 3.0) * below
    } else {
        below.sqrt() - below
    };
    below + (2.0 * above - 1.0) * reach
}

fn divide(below: f32, above: f32) -> f32 {
    if below == 0.0 {
        0.0
    } else {
        (below / above).min(1.0)
    }
}

fn color_dodge(below: f32, above: f32) -> f32 {
    divide(below, 1.0 - above)
}

fn color_burn(below: f32, above: f32) -> f32 {
    1.0 - divide(1.0 - below, above)
}

fn difference(below: f32, above: f32) -> f32 {
    (below - above).abs()
}

fn exclusion(below: f32, above: f32) -> f32 {
    below + above - 2.0 * below * above
}

fn hue(below: Vec3, above: Vec3) -> Vec3 {
    color(below, with_spread_of(above, below))
}

fn saturation(below: Vec3, above: Vec3) -> Vec3 {
    color(below, with_spread_of(below, above))
}

fn luminosity(below: Vec3, above: Vec3) -> Vec3 {
    color(above, below)
}

/// `above`, as bright as `below`. It is greyed as far as it must be to stay a colour.
fn color(below: Vec3, above: Vec3) -> Vec3 {
    let [gray, own_gray] = [below, above].map(|it| it.dot(Vec3::new(0.3, 0.59, 0.11)));
    let tint = above - own_gray;
    let room = |room: f32, needed: f32| if needed > room { room / needed } else { 1.0 };
    gray + tint * room(gray, -tint.min_element()).min(room(1.0 - gray, tint.max_element()))
}

/// `color`, with its channels as far apart as those of `other`.
fn with_spread_of(color: Vec3, other: Vec3) -> Vec3 {
    let [own, wanted] = [color, other].map(|it| it.max_element() - it.min_element());
    if own == 0.0 {
        return Vec3::ZERO;
    }
    (color - color.min_element()) * wanted / own
}
