//! What every body and every layer of one view is drawn with.

use std::time::Duration;

use super::basis::Space;
use super::figures;
use super::fills::FillAnchor;
use super::map_layer::{self, Options};
use super::text::GlyphCache;
use super::{looks, nearby};
use crate::graphics::CHAIN_RADIUS;
use crate::graphics::map_layer::MapLayer;
use crate::math::Rect;
use crate::raster::draw_list::{DrawList, Sink};
use crate::sample::{Interpolation, Placement, Viewport};
use crate::snapshot::BodyInfo;

/// Pixels beyond a body's reach that smoothing, snapping or a chain's thickness may touch.
const CULL_MARGIN: f32 = 2.0;

pub(super) struct Pass<'a> {
    pub interpolation: Interpolation<'a>,
    /// A body that does not reach into it shows nowhere.
    pub visible: Rect,
    pub time: Duration,
    /// How long it is until an animation that was drawn changes.
    pub next_change: Option<Duration>,
    viewport: Viewport,
    options: Options,
    space: Space,
    anchor: FillAnchor,
}

impl<'a> Pass<'a> {
    pub(super) fn new(
        interpolation: Interpolation<'a>,
        viewport: Viewport,
        options: Options,
    ) -> Self {
        let margin = CULL_MARGIN / viewport.scale() + CHAIN_RADIUS;
        let (visible, space) = (viewport.visible(), Space::World(viewport));
        Self {
            interpolation,
            visible: visible.grown(margin),
            time: interpolation.time(),
            next_change: None,
            viewport,
            options,
            space,
            anchor: FillAnchor::new(&space, interpolation.after.globals.origin),
        }
    }

    #[inline(always)]
    pub(super) fn in_sight(&self, slot: usize, info: &BodyInfo) -> Option<Placement> {
        let placement = self.interpolation.placement(slot);
        let is_near = nearby::reaches(info, placement.position, self.visible);
        (is_near && self.options.z.contains(info.look.z)).then_some(placement)
    }

    #[inline]
    pub(super) fn emit(&mut self, info: &BodyInfo, placement: Placement, sink: &mut impl Sink) {
        let age = || info.animation.age(self.time);
        let wait = looks::emit(info, placement, (&self.space, &self.anchor), age, sink);
        if let Some(wait) = wait {
            self.next_change = figures::sooner(self.next_change, info.animation.wait_for(wait));
        }
    }

    pub(super) fn push_layer(
        &mut self,
        layer: &MapLayer,
        glyphs: &mut GlyphCache,
        list: &mut DrawList,
    ) {
        if !self.options.z.contains(layer.z) {
            return;
        }
        let wait = map_layer::push(layer, &self.viewport, self.time, self.options, glyphs, list);
        self.next_change = figures::sooner(self.next_change, wait);
    }
}
