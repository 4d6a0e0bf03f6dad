//! The drawing scenes, and three ways to fill a 1920x1080 frame on one thread: ours, vello_cpu's
//! and a plain fill. Each has a method `frame`, which draws one and returns the time it took.

use std::f32::consts::TAU;
use std::fmt;
use std::hint::black_box;
use std::num::NonZero;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tickframe::prelude::*;
use tickframe::{Figure, Harness, InstructionSet, Renderer, Rng, Surface};
use vello_cpu::color::{AlphaColor, PremulRgba8, Srgb};
use vello_cpu::kurbo::{self, Affine, BezPath, Shape as _};
use vello_cpu::peniko::{ImageQuality, ImageSampler};
use vello_cpu::{
    ImageSource, Level, Pixmap, RasterizerSettings, RenderContext, RenderMode, RenderSettings,
    Resources, TargetInit,
};

pub const WIDTH: u32 = 1920;
pub const HEIGHT: u32 = 1080;
const PIXELS: usize = (WIDTH * HEIGHT) as usize;
const PIXELS_PER_METRE: f32 = 32.0;
const SPRITE_SIDE: u32 = 32;
const SPRITE_RECT: kurbo::Rect = kurbo::Rect::new(0.0, 0.0, SPRITE_SIDE as f64, SPRITE_SIDE as f64);
const FPS: u32 = 250;

/// Things at random places and angles on a white background.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scene {
    /// Half circles and half boxes, opaque. Their side is 0.5 to 1.5 times that of a square which
    /// this many times over is 60% of the frame.
    Bodies(u32),
    /// 32 pixels square, with alpha, sampled bilinearly.
    Sprites(u32),
    /// The same unturned, at any fraction of a pixel.
    Upright(u32),
    /// The same on whole pixels.
    Snapped(u32),
}

impl Scene {
    pub const ALL: [Self; 7] = [
        Self::Bodies(150),
        Self::Bodies(2_000),
        Self::Bodies(10_000),
        Self::Bodies(50_000),
        Self::Sprites(2_000),
        Self::Upright(2_000),
        Self::Snapped(2_000),
    ];

    /// How many it has, and of what.
    pub fn things(self) -> (u32, &'static str) {
        match self {
            Self::Bodies(count) => (count, "bodies"),
            Self::Sprites(count) => (count, "turned sprites"),
            Self::Upright(count) => (count, "upright sprites between pixels"),
            Self::Snapped(count) => (count, "upright sprites on pixels"),
        }
    }

    /// Every body drifts, slowly enough to stay in sight, and touches nothing.
    pub fn world(self) -> tickframe::Result<World> {
        let (count, _) = self.things();
        let turning = f32::from(matches!(self, Self::Bodies(_) | Self::Sprites(_)));
        let half_view = vec2(WIDTH as f32, HEIGHT as f32) / PIXELS_PER_METRE / 2.0;
        let mean_side = (0.6 * PIXELS as f32 / count as f32).sqrt() / PIXELS_PER_METRE;
        let sprite_side = SPRITE_SIDE as f32 / PIXELS_PER_METRE;
        let sprite = Sprite::new(&texture()).size(sprite_side, sprite_side);

        let mut world = World::new();
        // Ticks are not timed, so they may as well be rare.
        world.set_tick_hz(1.0)?;
        let camera = Camera::new(Vec2::ZERO, 2.0 * half_view.y);
        world.set_camera(camera.pixel_snap(matches!(self, Self::Snapped(_))))?;
        let mut rng = Rng::new(1);
        for index in 0..count {
            let side = mean_side * rng.range(0.5..1.5);
            let shape = if index % 2 == 0 {
                Shape::circle(side / 2.0)
            } else {
                Shape::rect(side, side)
            };
            let position = half_view * vec2(rng.range(-1.0..1.0), rng.range(-1.0..1.0));
            let velocity = Vec2::from_angle(rng.range(0.0..TAU)) * 0.2 / PIXELS_PER_METRE;
            let body = Body::kinematic(shape)
                .layers(Layers::NONE, Layers::NONE)
                .at(position.x, position.y)
                .angle(rng.range(0.0..TAU) * turning)
                .velocity(velocity.x, velocity.y)
                .spin(rng.range(-0.3..0.3) * turning);
            world.spawn(match self {
                Self::Bodies(_) => body.color(Color::hex(rng.below(1 << 24))),
                _ => body.look(Look::sprite(sprite.clone())),
            })?;
        }
        Ok(world)
    }
}

impl fmt::Display for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, things) = self.things();
        write!(f, "{count} {things}")
    }
}

/// No texel is opaque or clear, so no renderer can skip any.
fn texture() -> Image {
    let texel = |x: u32, y: u32| {
        let check = if (x ^ y) & 4 == 0 { 40 } else { 220 };
        Color::rgba(x as u8 * 8, y as u8 * 8, check, 60 + 3 * (x + y) as u8)
    };
    Image::from_fn(SPRITE_SIDE, SPRITE_SIDE, texel).expect("the size is valid")
}

/// AVX2, which most players have, or else the widest.
pub fn instruction_set() -> InstructionSet {
    let sets = InstructionSet::available();
    let avx2 = sets.iter().find(|set| **set == InstructionSet::Avx2);
    *avx2.unwrap_or(&sets[0])
}

/// A renderer that paints on the calling thread alone, as its peers do.
pub fn one_thread() -> Renderer {
    Renderer::new().max_threads(NonZero::<usize>::MIN)
}

/// A full redraw from two snapshots: interpolation, culling, damage, binning and painting.
pub struct Ours {
    scene: Scene,
    harness: Harness<()>,
    renderer: Renderer,
    pixels: Vec<u32>,
}

impl Ours {
    pub fn new(scene: Scene, set: InstructionSet) -> tickframe::Result<Self> {
        let options = RunOptions::new().control(Control::Fps(Some(FPS.into())));
        let mut harness = Harness::new(Simulation::new(scene.world()?, ()), options)?;
        // By then the picture is between two ticks.
        harness.run(Duration::from_millis(3500), |_| {})?;
        let mut ours = Self {
            scene,
            harness,
            renderer: one_thread().instruction_set(set)?,
            pixels: vec![0; PIXELS],
        };
        ours.frame();
        let first = ours.pixels.clone();
        ours.frame();
        assert!(ours.pixels != first, "{scene} stand still");
        Ok(ours)
    }

    pub fn frame(&mut self) -> Duration {
        let period = Duration::from_secs(1) / FPS;
        (self.harness.run(period, |_| {})).expect("the game does nothing");
        let start = Instant::now();
        let surface = Surface::new(&mut self.pixels, WIDTH, HEIGHT).expect("the size is valid");
        let sample = self.harness.last_sample();
        (self.renderer.draw(&sample, surface, |_| Ok(()))).expect("nothing more is drawn");
        black_box(&mut self.pixels);
        start.elapsed()
    }
}

enum Drawn {
    /// A path that is already in place.
    Shape(BezPath, AlphaColor<Srgb>),
    Sprite(Affine),
    /// It has a quicker way with rectangles that are not turned.
    Upright(Affine),
}

/// vello_cpu in its fastest mode. Its paths are built beforehand, and it interpolates nothing.
pub struct Vello {
    drawn: Vec<Drawn>,
    sprite_outline: BezPath,
    sprite_paint: vello_cpu::Image,
    context: RenderContext,
    resources: Resources,
    pixmap: Pixmap,
}

impl Vello {
    /// Draws what `ours` last drew.
    ///
    /// # Panics
    /// The two pictures differ, which would make their times mean nothing.
    pub fn new(ours: &Ours, set: InstructionSet) -> Self {
        let mut vello = Self {
            drawn: paths(ours),
            sprite_outline: SPRITE_RECT.to_path(0.1),
            sprite_paint: vello_cpu::Image {
                image: ImageSource::Pixmap(Arc::new(pixmap_of(&texture()))),
                sampler: ImageSampler::new().with_quality(ImageQuality::Medium),
            },
            context: context(set),
            resources: Resources::new(),
            pixmap: Pixmap::new(WIDTH as u16, HEIGHT as u16),
        };
        vello.frame();
        assert_alike(&ours.pixels, &vello.pixmap);
        vello
    }

    pub fn frame(&mut self) -> Duration {
        let start = Instant::now();
        self.context.reset();
        if let Some(Drawn::Sprite(_) | Drawn::Upright(_)) = self.drawn.first() {
            self.context.set_paint(self.sprite_paint.clone());
        }
        for drawn in &self.drawn {
            match drawn {
                Drawn::Shape(path, color) => {
                    self.context.set_paint(*color);
                    self.context.fill_path(path);
                }
                Drawn::Sprite(transform) => {
                    self.context.set_transform(*transform);
                    self.context.fill_path(&self.sprite_outline);
                }
                Drawn::Upright(transform) => {
                    self.context.set_transform(*transform);
                    self.context.fill_rect(&SPRITE_RECT);
                }
            }
        }
        finish(&mut self.context, &mut self.pixmap, &mut self.resources);
        start.elapsed()
    }
}

/// Has vello_cpu paint what it was given, on white, in its fastest mode.
pub fn finish(context: &mut RenderContext, pixmap: &mut Pixmap, resources: &mut Resources) {
    context.flush();
    let settings = RasterizerSettings {
        render_mode: RenderMode::OptimizeSpeed,
        target_init: TargetInit::Clear(AlphaColor::WHITE),
        ..RasterizerSettings::default()
    };
    context.render_with(&mut *pixmap, resources, settings);
    black_box(pixmap);
}

/// Times mean nothing unless both sides drew the same.
pub fn assert_alike(ours: &[u32], theirs: &Pixmap) {
    // It flattens small circles coarsely, which accounts for most of what is allowed.
    let difference = mean_difference(ours, theirs);
    assert!(
        difference < 3.0,
        "the pictures are {difference} levels apart"
    );
}

/// vello_cpu on one thread, with `set` if that is AVX2, and else with the widest.
pub fn context(set: InstructionSet) -> RenderContext {
    let level = match set {
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx2 => Level::new().as_avx2().map_or(Level::new(), Level::Avx2),
        _ => Level::new(),
    };
    let num_threads = 0;
    RenderContext::new_with(
        WIDTH as u16,
        HEIGHT as u16,
        RenderSettings { level, num_threads },
    )
}

fn paths(ours: &Ours) -> Vec<Drawn> {
    let sample = ours.harness.last_sample();
    let viewport = sample.viewport(WIDTH, HEIGHT);
    let pixels = |metres: f32| f64::from(metres * viewport.scale());
    let mut bodies: Vec<_> = sample.bodies().collect();
    bodies.sort_by_key(|body| body.draw_order);
    let drawn = bodies.iter().map(|body| {
        let center = viewport.to_screen(body.pose.position).as_dvec2();
        let place = Affine::translate((center.x, center.y));
        let pose = place * Affine::rotate(-f64::from(body.pose.angle));
        let Figure::Shape(shape, color) = &body.look.parts()[0].figure else {
            let half = f64::from(SPRITE_SIDE) / 2.0;
            let corner = center - half;
            return match ours.scene {
                Scene::Upright(_) => Drawn::Upright(Affine::translate((corner.x, corner.y))),
                Scene::Snapped(_) => {
                    Drawn::Upright(Affine::translate((corner.x.round(), corner.y.round())))
                }
                _ => Drawn::Sprite(pose * Affine::translate((-half, -half))),
            };
        };
        let path = match shape {
            Shape::Circle { radius, .. } => {
                place * kurbo::Circle::new((0.0, 0.0), pixels(*radius)).to_path(0.1)
            }
            Shape::Rect { size, .. } => {
                let size = (pixels(size.x), pixels(size.y));
                pose * kurbo::Rect::from_center_size((0.0, 0.0), size).to_path(0.1)
            }
            other => unreachable!("no scene has a {other:?}"),
        };
        Drawn::Shape(path, AlphaColor::from_rgb8(color.r, color.g, color.b))
    });
    drawn.collect()
}

pub fn pixmap_of(image: &Image) -> Pixmap {
    let mut pixmap = Pixmap::new(image.width() as u16, image.height() as u16);
    for (to, from) in pixmap.data_mut().iter_mut().zip(image.pixels()) {
        let [a, r, g, b] = from.to_be_bytes();
        *to = PremulRgba8 { r, g, b, a };
    }
    pixmap
}

/// In levels, over the three colour channels.
fn mean_difference(ours: &[u32], theirs: &Pixmap) -> f64 {
    let differences = ours.iter().zip(theirs.data()).flat_map(|(ours, theirs)| {
        let [_, r, g, b] = ours.to_be_bytes();
        [
            r.abs_diff(theirs.r),
            g.abs_diff(theirs.g),
            b.abs_diff(theirs.b),
        ]
    });
    differences.map(f64::from).sum::<f64>() / (3 * PIXELS) as f64
}

/// One colour in every pixel: the least that a full redraw can cost.
pub struct Fill(Vec<u32>);

impl Default for Fill {
    fn default() -> Self {
        Self(vec![0; PIXELS])
    }
}

impl Fill {
    pub fn frame(&mut self) -> Duration {
        let start = Instant::now();
        self.0.fill(black_box(0xff_ffff));
        black_box(&mut self.0);
        start.elapsed()
    }
}
