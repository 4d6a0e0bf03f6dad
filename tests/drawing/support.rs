//! Pictures by the engine and by vello_cpu, an independent path renderer.

use tickframe::prelude::*;
use tickframe::{Canvas, InstructionSet, Renderer, Rng};
use vello_cpu::color::{AlphaColor, Srgb};
use vello_cpu::kurbo::{self, Affine, BezPath, Point, Shape as _};
use vello_cpu::{Pixmap, RenderContext, Resources};

/// Neither is a whole number of tiles or of blocks.
pub const WIDTH: u32 = 150;
pub const HEIGHT: u32 = 110;
pub const BACKGROUND: Color = Color::BLACK;

/// Ten pixels to the metre, with the origin in the middle.
pub fn stage() -> World {
    let mut world = World::new();
    world.set_gravity(Vec2::ZERO).unwrap();
    world.set_background(BACKGROUND);
    let camera = Camera::new(Vec2::ZERO, HEIGHT as f32 / 10.0);
    world.set_camera(camera).unwrap();
    world
}

/// Each pixel as `0xRRGGBB`. Every instruction set must give the same.
pub fn picture(world: &World, draw: impl Fn(&Frame<()>)) -> Vec<u32> {
    let mut simulation = Simulation::new(world.clone(), ());
    let mut pictures = InstructionSet::available().into_iter().map(|set| {
        let mut renderer = Renderer::new().instruction_set(set).unwrap();
        let image = renderer.screenshot(&simulation.sample(), WIDTH, HEIGHT, |frame| {
            draw(frame);
            Ok(())
        });
        let pixels = image.unwrap().pixels().to_vec();
        (set, Vec::from_iter(pixels.iter().map(|p| p & 0xff_ffff)))
    });
    let (_, first) = pictures.next().unwrap();
    for (set, pixels) in pictures {
        assert!(pixels == first, "{set} draws other pixels");
    }
    first
}

pub fn on_screen(draw: impl Fn(Canvas<'_>)) -> Vec<u32> {
    picture(&stage(), |frame| draw(frame.screen()))
}

pub fn at(pixels: &[u32], x: u32, y: u32) -> u32 {
    pixels[(y * WIDTH + x) as usize]
}

/// Draws `zoom` times as large and averages, which leaves out vello's own approximations.
pub fn vello(zoom: u32, draw: impl FnOnce(&mut RenderContext)) -> Vec<u32> {
    let (width, height) = ((WIDTH * zoom) as u16, (HEIGHT * zoom) as u16);
    let mut context = RenderContext::new(width, height);
    context.set_paint(paint(BACKGROUND));
    context.fill_rect(&kurbo::Rect::new(0.0, 0.0, width.into(), height.into()));
    context.set_transform(Affine::scale(zoom.into()));
    draw(&mut context);
    context.flush();
    let mut pixmap = Pixmap::new(width, height);
    context.render(&mut pixmap, &mut Resources::new());
    let mut sums = vec![[zoom * zoom / 2; 3]; (WIDTH * HEIGHT) as usize];
    for (y, row) in (0..).zip(pixmap.data().chunks(width.into())) {
        for (x, run) in (0..).zip(row.chunks(zoom as usize)) {
            let [r, g, b] = &mut sums[(y / zoom * WIDTH + x) as usize];
            for pixel in run {
                *r += u32::from(pixel.r);
                *g += u32::from(pixel.g);
                *b += u32::from(pixel.b);
            }
        }
    }
    let mean = |sums: [u32; 3]| {
        sums.iter()
            .fold(0, |rgb, sum| (rgb << 8) | (sum / (zoom * zoom)))
    };
    sums.into_iter().map(mean).collect()
}

pub fn paint(color: Color) -> AlphaColor<Srgb> {
    AlphaColor::from_rgba8(color.r, color.g, color.b, color.a)
}

pub fn point(at: Vec2) -> Point {
    Point::new(at.x.into(), at.y.into())
}

pub fn affine(pose: Pose) -> Affine {
    Affine::translate(point(pose.position).to_vec2()) * Affine::rotate(pose.angle.into())
}

/// With so many chords that vello's coarser flattening plays no part.
pub fn flattened(shape: impl kurbo::Shape) -> BezPath {
    let mut path = BezPath::new();
    kurbo::flatten(shape.path_elements(0.001), 0.002, |chord| path.push(chord));
    path
}

pub fn path_of(shape: &Shape) -> BezPath {
    let around = |size: Vec2| {
        kurbo::Rect::from_center_size(Point::ZERO, (f64::from(size.x), f64::from(size.y)))
    };
    let mut path = BezPath::new();
    match shape {
        Shape::Circle { radius, .. } => {
            path = kurbo::Circle::new(Point::ZERO, f64::from(*radius)).to_path(0.001);
        }
        Shape::Rect { size, .. } => path = around(*size).to_path(0.001),
        Shape::Capsule { height, radius, .. } => {
            let bounds = around(vec2(0.0, *height) + 2.0 * radius);
            path = bounds.to_rounded_rect(f64::from(*radius)).to_path(0.001);
        }
        Shape::Polygon { points, .. } | Shape::Chain { points, .. } => {
            path.move_to(point(points[0]));
            points[1..].iter().for_each(|to| path.line_to(point(*to)));
            if matches!(shape, Shape::Polygon { .. }) {
                path.close_path();
            }
        }
        other => unreachable!("no test has a {other:?}"),
    }
    path
}

/// In the picture.
pub fn place(rng: &mut Rng) -> Vec2 {
    vec2(rng.range(0.0..WIDTH as f32), rng.range(0.0..HEIGHT as f32))
}

pub fn pose(rng: &mut Rng) -> Pose {
    Pose::new(place(rng), rng.range(0.0..7.0))
}

/// One of the four shapes that have an inside, in pixels.
pub fn solid(rng: &mut Rng, kind: u64) -> Shape {
    let mut size = || rng.range(8.0..60.0);
    match kind % 4 {
        0 => Shape::circle(size()),
        1 => Shape::rect(size(), size()),
        2 => Shape::capsule(size(), size() / 2.0),
        _ => Shape::polygon((0..7_u8).map(|n| Vec2::from_angle(0.9 * f32::from(n)) * size())),
    }
}

/// The largest difference in any channel of any pixel, in levels.
pub fn worst(ours: &[u32], theirs: &[u32]) -> u8 {
    differences(ours, theirs).max().unwrap()
}

pub fn differences<'a>(ours: &'a [u32], theirs: &'a [u32]) -> impl Iterator<Item = u8> + 'a {
    ours.iter().zip(theirs).map(|(a, b)| {
        let channels = a.to_le_bytes().into_iter().zip(b.to_le_bytes());
        channels.map(|(a, b)| a.abs_diff(b)).max().unwrap()
    })
}

/// Fails if the two pictures of any seed differ by more than `limit` levels.
#[track_caller]
pub fn assert_agree(limit: u8, seeds: u64, pictures: impl Fn(u64, &mut Rng) -> [Vec<u32>; 2]) {
    let errors = (0..seeds).map(|seed| {
        let [ours, theirs] = pictures(seed, &mut Rng::new(seed));
        (worst(&ours, &theirs), seed)
    });
    let (error, seed) = errors.max().unwrap();
    println!("at worst {error} levels");
    assert!(error <= limit, "seed {seed} is off by {error}");
}
