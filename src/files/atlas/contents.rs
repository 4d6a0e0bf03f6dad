//! What an atlas holds, whatever its format.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::files::aseprite::{Slice, Tag};
use crate::graphics::animation::Order;
use crate::graphics::nine_slice::Border;
use crate::graphics::{Cel, Image};
use crate::math::{Vec2, vec2};

/// The most frames in an atlas, and likewise the most slices and the most animations.
pub(super) const MAX_FRAMES: usize = 16_384;
/// The most frames that all animations together may list.
const MAX_LISTED_FRAMES: usize = 1 << 20;
/// How long a frame shows if its file does not say.
pub(super) const USUAL_DURATION: Duration = Duration::from_millis(100);

#[derive(Debug, Default)]
pub(super) struct Contents {
    /// The frames, and then the slices.
    pub pictures: Vec<Picture>,
    pub frame_count: usize,
    pub animations: Vec<Animation>,
    pub is_pixel_art: bool,
    listed_frames: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Picture {
    pub name: String,
    pub cel: Cel,
    pub border: Option<Border>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Animation {
    pub name: String,
    /// Indices of pictures. There is at least one.
    pub frames: Vec<usize>,
    pub order: Order,
}

impl Contents {
    /// `frames` must not be empty.
    pub(super) fn of_frames(frames: Vec<Picture>, is_pixel_art: bool) -> Self {
        Self {
            frame_count: frames.len(),
            pictures: frames,
            is_pixel_art,
            ..Self::default()
        }
    }

    /// The picture of that name, or else the one whose name is that with a file's extension.
    pub(super) fn find(&self, name: &str) -> Option<usize> {
        let names = self.pictures.iter().map(|picture| picture.name.as_str());
        (names.clone().position(|it| it == name))
            .or_else(|| names.map(stem).position(|it| it == name))
    }

    pub(super) fn add_tag(&mut self, tag: Tag) -> Result<(), String> {
        let (first, last) = tag.frames.clone().into_inner();
        if first > last || last >= self.frame_count {
            let (name, end) = (tag.name, self.frame_count - 1);
            return Err(format!(
                "the tag \"{name:.60}\" runs from frame {first} to {last}, but the frames are 0 to {end}"
            ));
        }
        self.add_animation(Animation {
            name: tag.name,
            frames: tag.frames.collect(),
            order: tag.order,
        })
    }

    pub(super) fn add_animation(&mut self, animation: Animation) -> Result<(), String> {
        self.listed_frames += animation.frames.len();
        if self.listed_frames > MAX_LISTED_FRAMES {
            return Err(format!(
                "the animations have more frames than the limit of {MAX_LISTED_FRAMES}"
            ));
        }
        self.animations.push(animation);
        Ok(())
    }

    /// Frames such as `walk_1.png` and `walk_2.png` are the animation `walk`, unless there is one.
    pub(super) fn add_numbered_frames(&mut self) {
        let mut series = BTreeMap::<&str, Vec<(u64, usize)>>::new();
        for (index, picture) in self.pictures[..self.frame_count].iter().enumerate() {
            if let Some((name, number)) = numbered(&picture.name) {
                series.entry(name).or_default().push((number, index));
            }
        }
        for animation in &self.animations {
            series.remove(animation.name.as_str());
        }
        for (name, mut frames) in series {
            frames.sort_unstable();
            self.animations.push(Animation {
                name: name.to_owned(),
                frames: frames.into_iter().map(|(_, index)| index).collect(),
                order: Order::default(),
            });
        }
    }

    /// A slice that is empty or on no frame shows nowhere in the editor either, and is left out.
    pub(super) fn add_slice(&mut self, slice: Slice) -> Result<(), String> {
        let Slice { name, area, .. } = slice;
        let size = area.size();
        if size.min_element() < 1.0 || slice.frame >= self.frame_count {
            return Ok(());
        }
        let limit = Image::MAX_SIDE as f32;
        if area.min.abs().max(area.max.abs()).max_element() > limit {
            return Err(format!(
                "the slice \"{name:.60}\" reaches past the limit of {limit} pixels"
            ));
        }
        let mut cel = self.pictures[slice.frame].cel.cropped(area);
        if let Some(pivot) = slice.pivot {
            cel.pivot = pivot / size;
        }
        let border = slice.center.map(|center| Border::around(center, size));
        self.pictures.push(Picture { name, cel, border });
        Ok(())
    }
}

/// A cel of `frame` that leaves out its clear margin, but for the one pixel that smoothing needs.
pub(super) fn trimmed(frame: Image, duration: Duration) -> Cel {
    let whole = Cel::new(frame.clone(), frame.whole(), duration);
    let (mut min, mut max) = (whole.frame, Vec2::ZERO);
    for (y, row) in frame.pixels().chunks(frame.width() as usize).enumerate() {
        let is_drawn = |pixel: &u32| *pixel != 0;
        if let (Some(first), Some(last)) = (
            row.iter().position(is_drawn),
            row.iter().rposition(is_drawn),
        ) {
            min = min.min(vec2(first as f32, y as f32) - 1.0);
            max = max.max(vec2(last as f32, y as f32) + 2.0);
        }
    }
    let (min, max) = (min.max(Vec2::ZERO), max.min(whole.frame));
    let (corner, size) = (min.as_uvec2(), (max - min).as_uvec2());
    match frame.crop(corner.x, corner.y, size.x, size.y) {
        Ok(image) => Cel {
            region: image.whole(),
            image,
            offset: min,
            ..whole
        },
        Err(_) => Cel::blank(whole.frame, duration),
    }
}

/// `name` without the extension of a picture's file.
pub(super) fn stem(name: &str) -> &str {
    let is_extension =
        |text: &str| text.len() <= 8 && text.bytes().all(|it| it.is_ascii_alphabetic());
    match name.rsplit_once('.') {
        Some((stem, extension)) if is_extension(extension) => stem,
        _ => name,
    }
}

/// The name and the number of a frame such as `walk_01.png`, `walk/1` or `walk (1).png`.
pub(super) fn numbered(name: &str) -> Option<(&str, u64)> {
    let name = stem(name).trim_end_matches(')');
    let before = name.trim_end_matches(|it: char| it.is_ascii_digit());
    let number = name[before.len()..].parse().ok()?;
    Some((
        before.trim_end_matches([' ', '_', '-', '.', '/', '(']),
        number,
    ))
}
