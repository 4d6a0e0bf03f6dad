//! Strokes and gradients beside vello_cpu, on the same instruction set. Each side starts from the
//! same points in every frame, and makes the edges of its strokes anew.

use std::f32::consts::TAU;
use std::hint::black_box;
use std::time::{Duration, Instant};

use tickframe::prelude::*;
use tickframe::{Canvas, Fill, InstructionSet, Rng, Stroke, Surface};
use vello_cpu::color::{AlphaColor, Srgb};
use vello_cpu::kurbo::{self, BezPath, Point, Shape as _};
use vello_cpu::peniko::Gradient;
use vello_cpu::{PaintType, Pixmap, RenderContext, Resources};

use crate::drawing::{self, HEIGHT, WIDTH};
use crate::redraw::{beside_vello, in_turns};
use crate::table::Row;

enum Ours {
    Outline(Shape, Vec2, Stroke),
    Polyline(Vec<Vec2>, Stroke),
    Fill(Shape, Vec2, Fill),
}

/// One figure, as each side is given it.
struct Figure {
    ours: Ours,
    path: BezPath,
    paint: PaintType,
}

pub fn rows() -> tickframe::Result<Vec<Row>> {
    let rng = &mut Rng::new(1);
    let strokes = Vec::from_iter((0..1_000).map(|index| stroke(rng, index)));
    let gradients = Vec::from_iter((0..200).map(|index| gradient(rng, index)));
    let set = drawing::instruction_set();
    Ok(vec![
        beside_vello("1,000 strokes", times(&strokes, set)?, 3.0),
        beside_vello("200 gradients", times(&gradients, set)?, 3.0),
    ])
}

fn times(figures: &[Figure], set: InstructionSet) -> tickframe::Result<[Duration; 2]> {
    let mut simulation = Simulation::new(World::new(), ());
    let mut renderer = drawing::one_thread().instruction_set(set)?;
    let mut pixels = vec![0; (WIDTH * HEIGHT) as usize];
    let mut ours = || {
        let start = Instant::now();
        let surface = Surface::new(&mut pixels, WIDTH, HEIGHT).expect("the size is valid");
        let drawn = renderer.draw(&simulation.sample(), surface, |frame| {
            (figures.iter()).for_each(|figure| figure.draw(frame.screen()));
            Ok(())
        });
        drawn.expect("drawing does not fail");
        black_box(&mut pixels);
        start.elapsed()
    };

    let mut context = drawing::context(set);
    let (mut pixmap, mut resources) = (Pixmap::new(WIDTH as u16, HEIGHT as u16), Resources::new());
    let mut vello = || {
        let start = Instant::now();
        context.reset();
        (figures.iter()).for_each(|figure| figure.draw_by_vello(&mut context));
        drawing::finish(&mut context, &mut pixmap, &mut resources);
        start.elapsed()
    };

    let times = in_turns([&mut ours, &mut vello]);
    drawing::assert_alike(&pixels, &pixmap);
    Ok(times)
}

impl Figure {
    fn draw(&self, canvas: Canvas<'_>) {
        match &self.ours {
            Ours::Outline(shape, at, stroke) => canvas.outline(shape, *at, stroke),
            Ours::Polyline(points, stroke) => canvas.polyline(points, stroke),
            Ours::Fill(shape, at, fill) => canvas.fill(shape, *at, fill),
        }
    }

    fn draw_by_vello(&self, context: &mut RenderContext) {
        context.set_paint(self.paint.clone());
        match &self.ours {
            Ours::Outline(.., stroke) | Ours::Polyline(_, stroke) => {
                // Its joins and caps are round by default, as ours are.
                context.set_stroke(kurbo::Stroke::new(stroke.width.into()));
                context.stroke_path(&self.path);
            }
            Ours::Fill(..) => context.fill_path(&self.path),
        }
    }
}

/// A third each of circles, boxes and wandering lines of 16 points, 1 to 8 pixels wide.
fn stroke(rng: &mut Rng, index: u32) -> Figure {
    let (at, color) = (place(rng), color(rng));
    let stroke = Stroke::new(rng.range(1.0..8.0), color);
    let (ours, path) = if index % 3 == 2 {
        let (mut points, mut heading) = (vec![at], rng.range(0.0..TAU));
        let mut path = BezPath::new();
        path.move_to(point(at));
        for last in 0..15 {
            heading += rng.range(-0.8..0.8);
            points.push(points[last] + Vec2::from_angle(heading) * 20.0);
            path.line_to(point(points[last + 1]));
        }
        (Ours::Polyline(points, stroke), path)
    } else {
        let (shape, path) = shape(index.is_multiple_of(3), at, rng.range(20.0..120.0));
        (Ours::Outline(shape, at, stroke), path)
    };
    let paint = paint(color).into();
    Figure { ours, path, paint }
}

/// Circles and boxes 50 to 250 pixels across, half linear and half radial, with three stops.
fn gradient(rng: &mut Rng, index: u32) -> Figure {
    let (at, side) = (place(rng), rng.range(50.0..250.0));
    let (shape, path) = shape(index.is_multiple_of(2), at, side);
    let stops = [0.0, 0.5, 1.0].map(|share| (share, color(rng)));
    let reach = Vec2::from_angle(rng.range(0.0..TAU)) * side / 2.0;
    let (fill, gradient) = if index % 4 < 2 {
        let theirs = Gradient::new_linear(point(at - reach), point(at + reach));
        (Fill::linear(-reach, reach, stops), theirs)
    } else {
        let theirs = Gradient::new_radial(point(at), side / 2.0);
        (Fill::radial(Vec2::ZERO, side / 2.0, stops), theirs)
    };
    let stops = stops.map(|(share, color)| (share, paint(color)));
    Figure {
        ours: Ours::Fill(shape, at, fill),
        path,
        paint: gradient.with_stops(stops).into(),
    }
}

fn shape(is_round: bool, at: Vec2, side: f32) -> (Shape, BezPath) {
    let wide = f64::from(side);
    if is_round {
        let circle = kurbo::Circle::new(point(at), wide / 2.0);
        (Shape::circle(side / 2.0), circle.to_path(0.1))
    } else {
        let square = kurbo::Rect::from_center_size(point(at), (wide, wide));
        (Shape::rect(side, side), square.to_path(0.1))
    }
}

fn place(rng: &mut Rng) -> Vec2 {
    vec2(rng.range(0.0..WIDTH as f32), rng.range(0.0..HEIGHT as f32))
}

fn color(rng: &mut Rng) -> Color {
    Color::hex(rng.below(1 << 24))
}

fn point(at: Vec2) -> Point {
    Point::new(at.x.into(), at.y.into())
}

fn paint(color: Color) -> AlphaColor<Srgb> {
    AlphaColor::from_rgb8(color.r, color.g, color.b)
}
