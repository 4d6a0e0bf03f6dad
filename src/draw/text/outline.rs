//! A glyph's outline as straight edges, and those as an image.

use read_fonts::model::glyph::outline::{DrawMemory, DrawOptions, PathSink};
use read_fonts::types::GlyphId;

use super::coverage::GlyphCoverage;
use super::font::Font;
use crate::graphics::{Color, Image};
use crate::math::{Vec2, polygon, vec2};

/// How far an edge may stray from its curve, in pixels.
const TOLERANCE: f32 = 0.02;
const MOST_EDGES_A_CURVE: f32 = 64.0;
/// Only a damaged font has a glyph of more pixels, or more edges, than these.
const LONGEST_SIDE: f32 = 2048.0;
const MOST_EDGES: usize = 1 << 16;

/// A white image of the glyph, and that image's offset from the pen, unless it is blank or damaged.
/// `scale` is pixels for each of the font's units. It is widened by `border` pixels all round.
pub(super) fn picture(font: &Font, id: u32, scale: f32, border: f32) -> Option<(Image, Vec2)> {
    let mut outline = Outline {
        scale: vec2(scale, -scale),
        ..Outline::default()
    };
    let glyph = font.tables().outline_glyphs().get(GlyphId::new(id))?;
    let unscaled = DrawOptions::new();
    glyph
        .draw(&unscaled, DrawMemory::Scratch, &mut outline)
        .ok()?;
    outline.close();

    let points = || outline.edges.iter().flatten().copied();
    let corner = (points().reduce(Vec2::min)? - border).floor();
    let size = (points().reduce(Vec2::max)? + border).ceil() - corner;
    let is_sound = size.cmpge(Vec2::ONE).all() && size.cmple(Vec2::splat(LONGEST_SIDE)).all();
    if !is_sound || outline.edges.len() >= MOST_EDGES {
        return None;
    }
    let mut coverage = GlyphCoverage::new(size.x as usize, size.y as usize);
    for [from, to] in &outline.edges {
        coverage.add_edge(*from - corner, *to - corner);
    }
    let mut shares = Vec::from_iter(coverage.shares());
    if border > 0.0 {
        for edge in &outline.edges {
            widen(&mut shares, size, edge.map(|end| end - corner), border);
        }
    }
    let white = |share: f32| Color::WHITE.with_alpha((share * 255.0).round() as u8);
    let pixels = shares.into_iter().map(|share| white(share).premultiplied());
    let image = Image::from_premultiplied(size.x as u32, size.y as u32, pixels.collect());
    Some((image, corner))
}

/// Covers what lies within `border` of an edge, in a picture of `size`.
fn widen(shares: &mut [f32], size: Vec2, [a, b]: [Vec2; 2], border: f32) {
    let (min, max) = (a.min(b) - border, (a.max(b) + border).ceil().min(size));
    for y in min.y as usize..max.y as usize {
        for x in min.x as usize..max.x as usize {
            let distance = polygon::distance_to_segment(vec2(x as f32, y as f32) + 0.5, a, b);
            let share = &mut shares[y * size.x as usize + x];
            *share = share.max((border + 0.5 - distance).min(1.0));
        }
    }
}

/// In pixels, with y down.
#[derive(Default)]
struct Outline {
    scale: Vec2,
    start: Vec2,
    pen: Vec2,
    edges: Vec<[Vec2; 2]>,
}

impl Outline {
    fn edge_to(&mut self, to: Vec2) {
        let from = std::mem::replace(&mut self.pen, to);
        if from != to && self.edges.len() < MOST_EDGES {
            self.edges.push([from, to]);
        }
    }

    /// `bend` is the most that the curve's second derivative reaches. A chord over a share `h` of
    /// the curve then strays by at most `bend * h * h / 8`.
    fn curve(&mut self, bend: f32, to: Vec2, point_at: impl Fn(f32) -> Vec2) {
        let count = (bend / (8.0 * TOLERANCE)).sqrt().ceil();
        let count = count.min(MOST_EDGES_A_CURVE);
        for step in 1..count as u32 {
            self.edge_to(point_at(step as f32 / count));
        }
        self.edge_to(to);
    }
}

impl PathSink for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.close();
        self.start = vec2(x, y) * self.scale;
        self.pen = self.start;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.edge_to(vec2(x, y) * self.scale);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (a, b, c) = (self.pen, vec2(x1, y1) * self.scale, vec2(x, y) * self.scale);
        self.curve(2.0 * kink(a, b, c), c, |t| quadratic(a, b, c, t));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let a = self.pen;
        let [b, c, d] = [vec2(x1, y1), vec2(x2, y2), vec2(x, y)].map(|point| point * self.scale);
        let point_at = |t| quadratic(a, b, c, t).lerp(quadratic(b, c, d, t), t);
        self.curve(6.0 * kink(a, b, c).max(kink(b, c, d)), d, point_at);
    }

    fn close(&mut self) {
        self.edge_to(self.start);
    }
}

fn kink(a: Vec2, b: Vec2, c: Vec2) -> f32 {
    (a - 2.0 * b + c).length()
}

fn quadratic(a: Vec2, b: Vec2, c: Vec2, t: f32) -> Vec2 {
    a.lerp(b, t).lerp(b.lerp(c, t), t)
}
