//! vello_cpu in its fastest mode, on one thread, with the few calls of a canvas that the games use.
//! It is spared the text and the dials of their interfaces.

use std::collections::HashMap;
use std::hint::black_box;
use std::sync::Arc;

use tickframe::prelude::*;
use tickframe::{
    Figure, Fill, InstructionSet, Paint, Sample, SpriteView, Stroke, TileView, Viewport,
};
use vello_cpu::color::{AlphaColor, PremulRgba8, Srgb};
use vello_cpu::kurbo::{self, Affine, BezPath, Point, Shape as _};
use vello_cpu::peniko::{Extend, Gradient, ImageQuality, ImageSampler};
use vello_cpu::{
    ImageSource, Level, Pixmap, RasterizerSettings, RenderContext, RenderMode, RenderSettings,
    Resources, TargetInit,
};

use crate::race::{Size, scale_factor};

/// In metres. It is a tenth of a pixel or so.
const TOLERANCE: f64 = 0.001;

pub struct Peer {
    size: Size,
    /// Those of our last frame, in its logical pixels.
    pub viewports: Vec<Viewport>,
    context: RenderContext,
    resources: Resources,
    pixmap: Pixmap,
    images: HashMap<Image, Arc<Pixmap>>,
    background: Color,
    /// From metres to pixels.
    camera: Affine,
}

impl Peer {
    pub fn new(size: Size, set: InstructionSet) -> Self {
        let level = match set {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => Level::new().as_avx2().map_or(Level::new(), Level::Avx2),
            _ => Level::new(),
        };
        let (width, height, num_threads) = (size.0 as u16, size.1 as u16, 0);
        Self {
            size,
            viewports: Vec::new(),
            context: RenderContext::new_with(width, height, RenderSettings { level, num_threads }),
            resources: Resources::new(),
            pixmap: Pixmap::new(width, height),
            images: HashMap::new(),
            background: Color::WHITE,
            camera: Affine::IDENTITY,
        }
    }

    pub fn frame(&mut self, draw: impl FnOnce(&mut Self)) {
        self.context.reset();
        draw(self);
        self.context.flush();
        let settings = RasterizerSettings {
            render_mode: RenderMode::OptimizeSpeed,
            target_init: TargetInit::Clear(color(self.background)),
            ..RasterizerSettings::default()
        };
        (self.context).render_with(&mut self.pixmap, &mut self.resources, settings);
        black_box(&mut self.pixmap);
    }

    /// Takes the camera and the background of `sample`, and returns the former.
    pub fn look_at<G: Game>(&mut self, sample: &Sample<'_, G>) -> Viewport {
        let viewport = sample.viewport(self.size.0, self.size.1);
        self.look_through(&viewport, 1.0);
        self.background = sample.background();
        viewport
    }

    /// Draws through one of [`Self::viewports`] until the view ends.
    pub fn begin_view(&mut self, viewport: &Viewport) {
        let (factor, area) = (scale_factor(self.size), viewport.area());
        let area = kurbo::Rect::from_points(point(area.min * factor), point(area.max * factor));
        self.context.reset_transform();
        self.context.push_clip_path(&area.to_path(0.1));
        self.look_through(viewport, factor);
    }

    pub fn end_view(&mut self) {
        self.context.pop_clip();
    }

    /// The camera must be upright.
    fn look_through(&mut self, viewport: &Viewport, factor: f32) {
        let origin = point(viewport.to_screen(Vec2::ZERO) * factor);
        let scale = f64::from(viewport.scale() * factor);
        self.camera =
            Affine::translate(origin.to_vec2()) * Affine::scale_non_uniform(scale, -scale);
    }

    pub fn fill(&mut self, shape: &Shape, at: impl Into<Pose>, fill: impl Into<Fill>) {
        let (place, fill) = (affine(at.into()), fill.into());
        self.context.set_transform(self.camera * place);
        let stops = |stops: &[(f32, Color)]| {
            Vec::from_iter(stops.iter().map(|(share, it)| (*share, color(*it))))
        };
        let mut to_paint = Affine::IDENTITY;
        match &fill.paint {
            Paint::Color(plain) => self.context.set_paint(color(*plain)),
            Paint::Linear {
                from,
                to,
                stops: all,
                ..
            } => {
                let gradient = Gradient::new_linear(point(*from), point(*to));
                self.context.set_paint(gradient.with_stops(&stops(all)[..]));
            }
            Paint::Radial {
                center,
                radius,
                stops: all,
                ..
            } => {
                let gradient = Gradient::new_radial(point(*center), *radius);
                self.context.set_paint(gradient.with_stops(&stops(all)[..]));
            }
            Paint::Image {
                image,
                size,
                sampling,
                ..
            } => {
                self.set_image(image, *sampling, Extend::Repeat);
                let texel = *size / vec2(image.width() as f32, -(image.height() as f32));
                to_paint = Affine::scale_non_uniform(texel.x.into(), texel.y.into());
            }
            other => unreachable!("no game has a {other:?}"),
        }
        let anchor = if fill.anchored {
            place.inverse()
        } else {
            Affine::IDENTITY
        };
        self.context.set_paint_transform(anchor * to_paint);
        self.context.fill_path(&path(shape));
    }

    pub fn outline(&mut self, shape: &Shape, at: impl Into<Pose>, stroke: &Stroke) {
        self.context.set_transform(self.camera * affine(at.into()));
        self.context.set_paint(color(stroke.color));
        // Its joins and caps are round by default, as ours are.
        (self.context).set_stroke(kurbo::Stroke::new(stroke.width.into()));
        self.context.stroke_path(&path(shape));
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        let stroke = Stroke::new(width, color);
        self.outline(&Shape::chain([from, to]), Vec2::ZERO, &stroke);
    }

    /// Draws the bodies that are in view, and the particles.
    pub fn bodies<G: Game>(&mut self, sample: &Sample<'_, G>) {
        let mut bodies = Vec::from_iter(sample.bodies());
        bodies.sort_by_key(|body| body.draw_order);
        for body in bodies {
            for part in body.look.parts() {
                let position = body.pose.to_world(part.offset.position);
                let at = Pose::new(position, body.pose.angle + part.offset.angle);
                match &part.figure {
                    Figure::Shape(shape, color) => self.fill(shape, at, *color),
                    Figure::Fill(shape, fill) => self.fill(shape, at, &**fill),
                    Figure::Outline(shape, stroke) => self.outline(shape, at, stroke),
                    Figure::Sprite(sprite) => self.sprite(sprite.view(body.look_age), at),
                    other => unreachable!("no game has a {other:?}"),
                }
            }
        }
        for particle in sample.particles() {
            let disc = Shape::circle(particle.radius);
            self.fill(&disc, particle.position, particle.color);
        }
    }

    /// # Panics
    /// It differs from `ours` by more than the interface and smoothing account for.
    pub fn assert_alike(&self, ours: &[u32]) {
        let differences = ours.iter().zip(self.pixmap.data()).map(|(ours, theirs)| {
            let [_, r, g, b] = ours.to_be_bytes();
            let channels = [(r, theirs.r), (g, theirs.g), (b, theirs.b)];
            channels
                .map(|(a, b)| u64::from(a.abs_diff(b)))
                .iter()
                .sum::<u64>()
        });
        let mean = differences.sum::<u64>() as f64 / (3 * ours.len()) as f64;
        assert!(mean < 3.0, "the pictures are {mean} levels apart");
    }

    /// It must be upright.
    pub fn tile(&mut self, tile: TileView<'_>) {
        let (area, mut sprite) = (Rect::new(tile.corners[0], tile.corners[2]), tile.sprite);
        sprite.size = area.size();
        self.sprite(sprite, area.center().into());
    }

    fn sprite(&mut self, sprite: SpriteView<'_>, at: Pose) {
        self.set_image(sprite.image, sprite.sampling, Extend::Pad);
        let mirror = vec2(if sprite.flip_x { -1.0 } else { 1.0 }, -1.0);
        let texel = sprite.size / sprite.region.size() * mirror;
        let to_body = Affine::translate(point(sprite.offset).to_vec2())
            * Affine::scale_non_uniform(texel.x.into(), texel.y.into())
            * Affine::translate(-point(sprite.region.center()).to_vec2());
        (self.context).set_transform(self.camera * affine(at) * to_body);
        self.context.reset_paint_transform();
        let region = kurbo::Rect::from_points(point(sprite.region.min), point(sprite.region.max));
        self.context.fill_rect(&region);
    }

    fn set_image(&mut self, image: &Image, sampling: Sampling, extend: Extend) {
        let pixmap = self.images.entry(image.clone()).or_insert_with(|| {
            let mut pixmap = Pixmap::new(image.width() as u16, image.height() as u16);
            for (to, from) in pixmap.data_mut().iter_mut().zip(image.pixels()) {
                let [a, r, g, b] = from.to_be_bytes();
                *to = PremulRgba8 { r, g, b, a };
            }
            pixmap.recompute_may_have_transparency();
            Arc::new(pixmap)
        });
        let quality = match sampling {
            Sampling::Nearest => ImageQuality::Low,
            _ => ImageQuality::Medium,
        };
        self.context.set_paint(vello_cpu::Image {
            image: ImageSource::Pixmap(Arc::clone(pixmap)),
            sampler: ImageSampler::new()
                .with_quality(quality)
                .with_extend(extend),
        });
    }
}

fn path(shape: &Shape) -> BezPath {
    let around = |size: Vec2| {
        kurbo::Rect::from_center_size(Point::ZERO, (f64::from(size.x), f64::from(size.y)))
    };
    match shape {
        Shape::Circle { radius, .. } => {
            kurbo::Circle::new(Point::ZERO, f64::from(*radius)).to_path(TOLERANCE)
        }
        Shape::Rect { size, .. } => around(*size).to_path(TOLERANCE),
        Shape::Capsule { height, radius, .. } => {
            let bounds = around(vec2(0.0, *height) + 2.0 * radius);
            (bounds.to_rounded_rect(f64::from(*radius))).to_path(TOLERANCE)
        }
        Shape::Polygon { points, .. } | Shape::Chain { points, .. } => {
            let mut path = BezPath::new();
            path.move_to(point(points[0]));
            points[1..].iter().for_each(|to| path.line_to(point(*to)));
            if matches!(shape, Shape::Polygon { .. }) {
                path.close_path();
            }
            path
        }
        other => unreachable!("no game has a {other:?}"),
    }
}

fn affine(pose: Pose) -> Affine {
    Affine::translate(point(pose.position).to_vec2()) * Affine::rotate(pose.angle.into())
}

fn point(at: Vec2) -> Point {
    Point::new(at.x.into(), at.y.into())
}

fn color(color: Color) -> AlphaColor<Srgb> {
    AlphaColor::from_rgba8(color.r, color.g, color.b, color.a)
}
