//! Puts the layers of each frame together.

use glam::IVec2;

use super::Outcome;
use super::document::{Cel, Document, Frame};
use super::pixels::Pixels;
use crate::graphics::{Color, Image};

/// The most pixels in all frames, and in the cels and groups that show in them.
const MAX_PIXELS: u64 = 1 << 28;

/// Gives a document's frames in turn, since each may change the palette of the next.
pub(in crate::files) struct Composer<'a> {
    document: &'a Document<'a>,
    next: usize,
    palette: [Color; 256],
}

#[derive(Clone, Copy)]
enum Step<'a> {
    BeginGroup,
    Draw(&'a Cel<'a>),
    /// Lays the group of this layer on what is below it.
    EndGroup(usize),
}

impl<'a> Composer<'a> {
    /// Refuses a document whose first `frames` would be too much work, before any is unpacked.
    pub(in crate::files) fn new(document: &'a Document<'a>, frames: usize) -> Outcome<Self> {
        let area = u64::from(document.size.element_product());
        let mut total = 0;
        for frame in document.frames.iter().take(frames) {
            let counts = steps(document, frame).into_iter().map(|step| match step {
                Step::Draw(cel) => document.pixel_count(cel),
                Step::BeginGroup | Step::EndGroup(_) => area,
            });
            total = counts.fold(total + area, u64::saturating_add);
            if total > MAX_PIXELS {
                let limit = MAX_PIXELS.ilog2();
                return Err(format!(
                    "its frames and layers have more pixels than the limit of 2^{limit}"
                ));
            }
        }
        Ok(Self {
            document,
            next: 0,
            palette: [Color::TRANSPARENT; 256],
        })
    }

    /// There must be another frame.
    pub(in crate::files) fn next_frame(&mut self) -> Outcome<Image> {
        let (document, frame) = (self.document, &self.document.frames[self.next]);
        self.next += 1;
        for (index, color) in &frame.palette {
            self.palette[usize::from(*index)] = *color;
        }
        let clear = || Pixels {
            width: document.size.x,
            colors: vec![Color::TRANSPARENT; document.size.element_product() as usize],
        };
        let (mut picture, mut below) = (clear(), Vec::new());
        for step in steps(document, frame) {
            match step {
                Step::BeginGroup => below.push(std::mem::replace(&mut picture, clear())),
                Step::Draw(cel) => {
                    let pixels = document.unpack(cel, &self.palette).map_err(|problem| {
                        let layer = &document.layers[cel.layer].name;
                        format!("frame {}, layer \"{layer:.60}\": {problem}", self.next)
                    })?;
                    self.lay(
                        &pixels,
                        cel.position,
                        (cel.layer, cel.opacity),
                        &mut picture,
                    );
                }
                Step::EndGroup(layer) => {
                    let group = std::mem::replace(&mut picture, below.pop().unwrap_or_else(clear));
                    self.lay(&group, IVec2::ZERO, (layer, u8::MAX), &mut picture);
                }
            }
        }
        let pixels = picture.colors.into_iter().map(Color::premultiplied);
        Ok(Image::from_premultiplied(
            document.size.x,
            document.size.y,
            pixels.collect(),
        ))
    }

    /// Blends `above` into `picture`, as its layer says and with an opacity of its own.
    fn lay(&self, above: &Pixels, at: IVec2, (layer, opacity): (usize, u8), picture: &mut Pixels) {
        let layer = &self.document.layers[layer];
        let opacity = Color::scale(opacity, layer.opacity);
        let (skipped_above, skipped) = ((-at).max(IVec2::ZERO), at.max(IVec2::ZERO));
        let rows_above = above.colors.chunks(above.width.max(1) as usize);
        let rows = picture.colors.chunks_mut(picture.width as usize);
        for (row_above, row) in
            (rows_above.skip(skipped_above.y as usize)).zip(rows.skip(skipped.y as usize))
        {
            let colors_above = row_above.iter().skip(skipped_above.x as usize);
            for (above, below) in colors_above.zip(row.iter_mut().skip(skipped.x as usize)) {
                *below = layer.blend_mode.apply(*below, *above, opacity);
            }
        }
    }
}

/// The frame's visible cels from the bottom up, inside their groups.
fn steps<'a>(document: &Document<'_>, frame: &'a Frame<'a>) -> Vec<Step<'a>> {
    let shown = frame
        .cels
        .iter()
        .filter(|cel| document.layers[cel.layer].is_shown);
    let mut cels = Vec::from_iter(shown);
    cels.sort_by_key(|cel| (cel.layer as i32 + i32::from(cel.z_index), cel.z_index));

    let (mut steps, mut open): (Vec<Step<'a>>, &[usize]) = Default::default();
    for cel in cels {
        if document.composes_groups {
            let groups = &document.layers[cel.layer].groups;
            let shared = open.iter().zip(groups).take_while(|(a, b)| a == b).count();
            steps.extend(open[shared..].iter().rev().copied().map(Step::EndGroup));
            steps.extend(groups[shared..].iter().map(|_| Step::BeginGroup));
            open = groups;
        }
        steps.push(Step::Draw(cel));
    }
    steps.extend(open.iter().rev().copied().map(Step::EndGroup));
    steps
}
