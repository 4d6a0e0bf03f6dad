//! Sprites: pictures and animations, with their size and their pivot.

use std::sync::Arc;
use std::time::Duration;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::animation::{Order, Progress, Repeat};
use super::nine_slice::{Border, Piece};
use super::{Cel, Color, Image};
use crate::error::{Error, Result};
use crate::math::{Rect, Vec2, check, vec2};
use crate::memory::Census;

/// How a sprite's pixels are read when it is scaled or turned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Sampling {
    /// Hard pixels, for pixel art. Below its own size a picture is smooth all the same.
    Nearest,
    /// Smooth.
    #[default]
    Bilinear,
}

impl Sampling {
    /// What to use at this many pixels to a texel. Hard pixels flicker once some are skipped.
    pub(crate) fn at_scale(self, scale: Vec2) -> Self {
        if scale.abs().min_element() < 0.999 {
            Self::Bilinear
        } else {
            self
        }
    }
}

/// A picture or an animation. Cloning one does not allocate.
///
/// It starts one unit high, as wide as its pixels make it, and centred on its pose.
///
/// ```
/// use tickframe::prelude::*;
///
/// let checks = Image::from_fn(2, 2, |x, y| if x == y { Color::RED } else { Color::WHITE })?;
/// let sprite = Sprite::new(&checks).size(0.5, 0.5).sampling(Sampling::Nearest);
/// let body = Body::dynamic(Shape::rect(0.5, 0.5)).look(Look::sprite(sprite));
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Sprite {
    /// Never empty.
    #[serde(with = "crate::wire::shared")]
    pub(crate) cels: Arc<[Cel]>,
    pub(crate) order: Order,
    /// The size of the first frame. A frame with more or fewer pixels is drawn to the same scale.
    pub(crate) size: Vec2,
    /// If set, it takes the place of each cel's own pivot.
    pivot: Option<Vec2>,
    pub(crate) border: Option<Border>,
    /// The size of a pixel of the border.
    border_scale: f32,
    pub(crate) flip_x: bool,
    pub(crate) flip_y: bool,
    pub(crate) tint: Color,
    pub(crate) sampling: Sampling,
}

/// What a [`Sprite`] shows at one moment, for a renderer of your own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpriteView<'a> {
    /// The image that it is cut from.
    pub image: &'a Image,
    /// The part of the image, in pixels from its top left.
    pub region: Rect,
    /// The size at which the region is drawn.
    pub size: Vec2,
    /// Where the region's centre is from the sprite's pose, with y towards the picture's top. It has
    /// the pivot, the flips and an atlas's trimming in it.
    pub offset: Vec2,
    /// See [`Sprite::flip_x`].
    pub flip_x: bool,
    /// See [`Sprite::flip_y`].
    pub flip_y: bool,
    /// See [`Sprite::tint`].
    pub tint: Color,
    /// See [`Sprite::sampling`].
    pub sampling: Sampling,
    /// Which of the animation's frames this is. They count from 0 in the order in which they were
    /// given, whichever way they are played.
    pub frame: usize,
    /// Whether an animation that does not loop has shown its last frame for its whole duration.
    pub has_ended: bool,
}

impl Sprite {
    /// The whole of `image`.
    pub fn new(image: &Image) -> Self {
        Self::from_cel(Cel::new(image.clone(), image.whole(), Duration::ZERO))
    }

    /// A rectangle of `image`, in pixels from its top left. It shares the image's pixels.
    ///
    /// # Errors
    /// The rectangle is empty, or not inside the image.
    pub fn from_region(image: &Image, x: u32, y: u32, width: u32, height: u32) -> Result<Self> {
        let region = image.region(x, y, width, height)?;
        Ok(Self::from_cel(Cel::new(
            image.clone(),
            region,
            Duration::ZERO,
        )))
    }

    /// An animation that shows each sprite's first frame for its duration. It takes its size and all
    /// else from the first of them.
    ///
    /// # Errors
    /// There are none.
    pub fn from_frames(frames: impl IntoIterator<Item = (Self, Duration)>) -> Result<Self> {
        let frames = Vec::from_iter(frames);
        let Some((first, _)) = frames.first() else {
            return Err(Error::invalid("an animation", "needs at least one frame"));
        };
        let cels = frames.iter().map(|(sprite, duration)| Cel {
            duration: *duration,
            pivot: sprite.pivot.unwrap_or(sprite.cels[0].pivot),
            ..sprite.cels[0].clone()
        });
        Ok(Self {
            cels: cels.collect(),
            order: Order::default(),
            pivot: None,
            ..first.clone()
        })
    }

    /// Its width and height: metres in the world, logical pixels on the screen.
    pub fn size(mut self, width: f32, height: f32) -> Self {
        self.size = vec2(width, height);
        self
    }

    /// Sizes it so that each of its pixels is `size` wide and high, such as 1/16 of a metre.
    pub fn pixel_size(mut self, size: f32) -> Self {
        self.size = self.cels[0].frame * size;
        self.border_scale = size;
        self
    }

    /// The point that lies on its pose, and about which it turns and flips. `(0.0, 0.0)` is the
    /// picture's top left corner, and `(0.5, 1.0)` the middle of its bottom edge.
    pub fn pivot(mut self, x: f32, y: f32) -> Self {
        self.pivot = Some(vec2(x, y));
        self
    }

    /// Makes [`size`](Self::size) stretch only its middle. `border` is the left, top, right and bottom
    /// edge in the picture's pixels, each of which is drawn `pixel_size` wide and high.
    pub fn nine_slice(mut self, border: [u32; 4], pixel_size: f32) -> Self {
        let [left, top, right, bottom] = border.map(|pixels| pixels as f32);
        self.border = Some(Border {
            top_left: vec2(left, top),
            bottom_right: vec2(right, bottom),
        });
        self.border_scale = pixel_size;
        self
    }

    /// Whether left and right are swapped.
    pub fn flip_x(mut self, flip: bool) -> Self {
        self.flip_x = flip;
        self
    }

    /// Whether top and bottom are swapped.
    pub fn flip_y(mut self, flip: bool) -> Self {
        self.flip_y = flip;
        self
    }

    /// Multiplies every pixel, alpha included, by `tint`.
    pub fn tint(mut self, tint: Color) -> Self {
        self.tint = tint;
        self
    }

    /// How its pixels are read. The default is bilinear.
    pub fn sampling(mut self, sampling: Sampling) -> Self {
        self.sampling = sampling;
        self
    }

    /// Makes an animation stop on its last picture, where it would loop.
    pub fn once(mut self) -> Self {
        self.order.repeat = Repeat::Once;
        self
    }

    /// Makes an animation run the other way.
    pub fn reversed(mut self) -> Self {
        self.order.is_reversed = !self.order.is_reversed;
        self
    }

    /// Makes an animation run to its end and back again.
    pub fn ping_pong(mut self) -> Self {
        self.order.is_ping_pong = true;
        self
    }

    /// Shows every frame for `each`, in place of its own duration.
    pub fn frame_duration(mut self, each: Duration) -> Self {
        let cels = Arc::make_mut(&mut self.cels);
        cels.iter_mut().for_each(|cel| cel.duration = each);
        self
    }

    /// The picture that its animation shows after `age`, standing still. With it, drawing code can
    /// animate by a clock of its own, as in a pause.
    pub fn still(self, age: Duration) -> Self {
        let cel = self.cels[self.progress(age).frame].clone();
        Self {
            size: self.frame_area(&cel).size(),
            cels: Arc::new([cel]),
            ..self
        }
    }

    /// How long its animation takes until it ends or begins again.
    pub fn duration(&self) -> Duration {
        self.order.duration(&self.cels)
    }

    /// What it shows when its animation has run for `age`, such as a body's
    /// [`look_age`](crate::BodyView::look_age).
    pub fn view(&self, age: Duration) -> SpriteView<'_> {
        let progress = self.progress(age);
        let cel = &self.cels[progress.frame];
        self.view_of(progress, Self::whole(cel, self.frame_area(cel)))
    }

    /// The same as [`view`](Self::view), but in up to nine pieces if it is a nine-slice.
    pub fn slices(&self, age: Duration) -> impl Iterator<Item = SpriteView<'_>> {
        let (progress, mut views) = (self.progress(age), ArrayVec::<_, 9>::new());
        let cel = &self.cels[progress.frame];
        self.for_each_piece(cel, cel, |piece| views.push(self.view_of(progress, piece)));
        views.into_iter()
    }

    fn view_of(&self, progress: Progress, (region, place): Piece) -> SpriteView<'_> {
        let corner = vec2(region.x.into(), region.y.into());
        SpriteView {
            image: &self.cels[progress.frame].image,
            region: Rect::new(corner, corner + region.size()),
            size: place.size(),
            offset: place.center() * self.flips() * vec2(1.0, -1.0),
            flip_x: self.flip_x,
            flip_y: self.flip_y,
            tint: self.tint,
            sampling: self.sampling,
            frame: progress.frame,
            has_ended: progress.has_ended,
        }
    }

    pub(crate) fn from_cel(cel: Cel) -> Self {
        Self::from_cels(Arc::new([cel]))
    }

    pub(crate) fn from_cels(cels: Arc<[Cel]>) -> Self {
        let frame = cels[0].frame;
        Self {
            cels,
            order: Order::default(),
            size: vec2(frame.x / frame.y, 1.0),
            pivot: None,
            border: None,
            border_scale: frame.y.recip(),
            flip_x: false,
            flip_y: false,
            tint: Color::WHITE,
            sampling: Sampling::default(),
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check::positive("sprite width", self.size.x)?;
        check::positive("sprite height", self.size.y)?;
        check::vector("sprite pivot", self.pivot.unwrap_or_default())?;
        if self.border.is_some() {
            check::positive("pixel size of a nine-slice", self.border_scale)?;
        }
        Ok(())
    }

    pub(crate) fn is_animated(&self) -> bool {
        self.cels.len() > 1
    }

    /// What a running animation is known by, whatever its size, flips and tint. A picture has none.
    pub(crate) fn animation(&self) -> Option<(&[Cel], Order)> {
        let can_end = self.order.repeat != Repeat::Forever && !self.cels[0].duration.is_zero();
        (self.is_animated() || can_end).then_some((&self.cels, self.order))
    }

    #[inline]
    pub(crate) fn progress(&self, age: Duration) -> Progress {
        match self.animation() {
            Some((cels, order)) => order.progress(cels, age),
            None => Progress {
                has_ended: self.order.repeat != Repeat::Forever,
                ..Progress::default()
            },
        }
    }

    /// The picture shown at `age`, and how long it stays if another follows.
    #[inline]
    pub(crate) fn cel_at(&self, age: Duration) -> (&Cel, Option<Duration>) {
        let Progress { frame, stays, .. } = self.progress(age);
        (&self.cels[frame], stays)
    }

    /// -1 along each axis that is flipped, and 1 along another.
    #[inline]
    pub(crate) fn flips(&self) -> Vec2 {
        let sign = |is_flipped: bool| if is_flipped { -1.0 } else { 1.0 };
        vec2(sign(self.flip_x), sign(self.flip_y))
    }

    /// Where a cel's whole frame lies from the pose, with y down and before any flip.
    #[inline]
    pub(crate) fn frame_area(&self, cel: &Cel) -> Rect {
        let size = self.size * (cel.frame / self.cels[0].frame);
        let pivot = self.pivot.unwrap_or(cel.pivot);
        Rect {
            min: -pivot * size,
            max: (1.0 - pivot) * size,
        }
    }

    /// Visits the pieces of `picture`, in the place of `cel`. They differ once a file is saved anew.
    #[inline]
    pub(crate) fn for_each_piece(&self, cel: &Cel, picture: &Cel, mut visit: impl FnMut(Piece)) {
        let area = self.frame_area(cel);
        match self.border {
            None => visit(Self::whole(picture, area)),
            Some(border) => (border.pieces(picture, area, self.border_scale))
                .into_iter()
                .for_each(visit),
        }
    }

    /// All the pixels of `cel`, whose frame fills `area`.
    #[inline]
    fn whole(cel: &Cel, area: Rect) -> Piece {
        let scale = area.size() / cel.frame;
        let trimmed_after = cel.frame - cel.offset - cel.region.size();
        let place = Rect {
            min: area.min + cel.offset * scale,
            max: area.max - trimmed_after * scale,
        };
        (cel.region, place)
    }

    /// No frame reaches farther than this from the pose.
    pub(crate) fn reach(&self) -> f32 {
        let areas = self.cels.iter().map(|cel| self.frame_area(cel));
        let corners = areas.map(|area| area.min.abs().max(area.max.abs()));
        corners.map(Vec2::length).fold(0.0, f32::max)
    }

    /// Whether its first frame covers `point`, whose y is towards the picture's top.
    pub(crate) fn covers(&self, point: Vec2) -> bool {
        let area = self.frame_area(&self.cels[0]);
        area.contains(point * self.flips() * vec2(1.0, -1.0))
    }

    pub(crate) fn count_shared(&self, census: &mut Census<'_>) {
        census.add_with(&self.cels, |census| {
            self.cels
                .iter()
                .for_each(|cel| cel.image.count_shared(census));
        });
    }
}
