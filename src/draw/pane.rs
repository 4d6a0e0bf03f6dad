//! A view as it lies on the surface at one instant.

use glam::UVec2;

use super::View;
use crate::graphics::{Color, Sampling};
use crate::math::{Rect, Vec2};
use crate::raster::draw_list::Blend;
use crate::raster::{Enlargement, PixelRect};
use crate::sample::{Interpolation, Magnifier, Viewport};

/// What a frame is drawn for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Display {
    /// In physical pixels.
    pub size: UVec2,
    /// Physical pixels for each logical one.
    pub scale_factor: f32,
    /// By how much the world's resolution is divided, to hold the frame rate.
    pub reduction: f32,
    pub magnifier: Option<Magnifier>,
    /// The logical pixels along the bottom that the viewer keeps from the game.
    pub docked: f32,
    pub uses_touch: bool,
}

impl Display {
    pub(crate) fn new(width: u32, height: u32) -> Self {
        Self {
            size: UVec2::new(width, height),
            scale_factor: 1.0,
            reduction: 1.0,
            magnifier: None,
            docked: 0.0,
            uses_touch: false,
        }
    }

    /// The size of the game's part, in physical pixels. It has at least half of the height.
    pub(super) fn stage(&self) -> Vec2 {
        let docked = ((self.docked * self.scale_factor) as u32).min(self.size.y / 2);
        (self.size - UVec2::Y * docked).as_vec2()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pane {
    pub view: View,
    /// It may be empty.
    pub area: PixelRect,
    /// Opaque.
    pub background: Color,
    /// If the world is drawn at a lower resolution than the surface's.
    pub enlargement: Option<Enlargement>,
    /// To the pixels that the world is drawn in.
    pub inner: Viewport,
    /// To those of the surface.
    pub outer: Viewport,
}

impl Pane {
    pub(super) fn new(view: View, interpolation: &Interpolation<'_>, display: Display) -> Self {
        let whole = display.stage();
        let pixel = |point: Vec2| {
            (point * display.scale_factor)
                .round()
                .clamp(Vec2::ZERO, whole)
        };
        let Rect { min, max } = (view.area).map_or(Rect::new(Vec2::ZERO, whole), |area| {
            Rect::new(pixel(area.min), pixel(area.max))
        });
        let (factor, sampling) = match view.pixel_rows {
            Some(rows) => ((max.y - min.y) / rows as f32, Sampling::Nearest),
            None => (display.reduction, Sampling::Bilinear),
        };
        let factor = factor.max(1.0);
        let local = Viewport::through(view.eye, interpolation, (max - min) / factor);
        let local = display.magnifier.map_or(local, |it| local.magnified(it));
        let outer = local.placed(min, factor);
        let enlargement = (factor > 1.0).then_some(Enlargement {
            factor,
            sampling,
            blend: Blend::Over,
        });
        let background = view
            .background
            .unwrap_or(interpolation.after.globals.background);
        Self {
            view,
            area: PixelRect::new(min.as_uvec2(), (max - min).as_uvec2()),
            background: background.with_alpha(u8::MAX),
            enlargement,
            inner: if enlargement.is_some() { local } else { outer },
            outer,
        }
    }

    /// Where the world lies among the pixels that it is drawn in.
    pub(super) fn inner_area(&self) -> PixelRect {
        (self.enlargement).map_or(self.area, |it| PixelRect::of_size(it.size_for(self.area)))
    }

    /// Whether its resolution is lower than the game asked for.
    pub(super) fn is_reduced(&self) -> bool {
        self.enlargement.is_some() && self.view.pixel_rows.is_none()
    }
}
