//! The layers of one view: its lists, its light map, and the smaller picture that they may be drawn in.

use arrayvec::ArrayVec;

use super::compose::Composer;
use super::light_map;
use super::map_layer::Options;
use super::overlay::ViewDrawing;
use super::pane::Pane;
use super::particles::ParticleLists;
use super::shadows::Casters;
use crate::graphics::Color;
use crate::math::{Rect, Vec2};
use crate::raster::draw_list::{DrawList, Primitive};
use crate::raster::{Layer, MOST_LAYERS, PixelRect, Rasteriser, Target};
use crate::sample::Interpolation;

pub(super) type LayerStack<'a> = ArrayVec<Layer<'a>, MOST_LAYERS>;

/// What is done with the pictures inside a view, while its layers are gathered.
#[derive(Clone, Copy, Debug)]
pub(super) enum TargetStep {
    /// They take in the changes of their lists.
    Update,
    /// They are painted, on at most so many threads.
    Paint(usize),
    Nothing,
}

/// What one view keeps from frame to frame.
#[derive(Default)]
pub(super) struct Scenery {
    composer: Composer,
    particles: ParticleLists,
    /// Each of these is there only while it is used.
    light_map: Option<Box<LightMap>>,
    reduced: Option<Box<Target>>,
}

struct LightMap {
    list: DrawList,
    ambient: Color,
    target: Target,
}

impl Scenery {
    /// Whether [`Self::compose`] would list the same bodies, map and particles as it last did.
    pub(super) fn is_current(
        &self,
        interpolation: Interpolation<'_>,
        pane: &Pane,
        options: Options,
    ) -> bool {
        self.composer
            .is_current(&interpolation, pane.inner, options)
            && (self.particles).is_current(interpolation, pane, self.light_map.is_some())
    }

    /// Lists all that the drawing code does not.
    pub(super) fn compose(
        &mut self,
        interpolation: Interpolation<'_>,
        (pane, options): (&Pane, Options),
        drawing: &mut ViewDrawing,
        (rasteriser, casters): (&Rasteriser, &mut Casters),
    ) {
        let lighting = drawing.lighting.get_mut();
        self.composer.update(interpolation, pane.inner, options);
        self.particles.update(interpolation, pane, lighting.is_on());
        self.reduced.take_if(|_| pane.enlargement.is_none());
        if pane.enlargement.is_some() {
            (self.reduced).get_or_insert_with(|| Box::new(rasteriser.new_target()));
        }
        self.light_map.take_if(|_| !lighting.is_on());
        if lighting.is_on() {
            let map = self.light_map.get_or_insert_with(|| {
                Box::new(LightMap {
                    list: DrawList::default(),
                    ambient: Color::BLACK,
                    target: rasteriser.new_target(),
                })
            });
            map.ambient = light_map::ambient(lighting);
            casters.gather(&interpolation, &lighting.lights);
            light_map::list(&lighting.lights, casters, pane.inner, &mut map.list);
        }
        for bar in pane.outer.bars() {
            push_rect(drawing.sharp.list.get_mut(), bar, Color::BLACK);
        }
    }

    /// Adds this view's layers to `layers`, from the bottom up.
    pub(super) fn add_layers<'a>(
        &'a mut self,
        (pane, drawing): (&Pane, &'a mut ViewDrawing),
        step: TargetStep,
        layers: &mut LayerStack<'a>,
    ) {
        let (area, first) = (pane.inner_area(), layers.len());
        let ParticleLists {
            behind,
            front,
            glowing,
            ..
        } = &mut self.particles;
        let lit = [
            drawing.behind.list.get_mut(),
            behind,
            &mut self.composer.bodies.list,
            front,
        ];
        layers.extend(lit.map(|list| Layer::List(list, area)));
        if let Some(map) = &mut self.light_map {
            let small = PixelRect::of_size(light_map::ENLARGEMENT.size_for(area));
            let lamps = &mut [Layer::List(&mut map.list, small)];
            step.take(&mut map.target, lamps, map.ambient, small);
            layers.push(Layer::Target(&map.target, light_map::ENLARGEMENT, area));
        }
        layers.extend([glowing, drawing.front.list.get_mut()].map(|list| Layer::List(list, area)));
        if let (Some(target), Some(enlargement)) = (&mut self.reduced, pane.enlargement) {
            step.take(target, &mut layers[first..], pane.background, area);
            layers.truncate(first);
            layers.push(Layer::Target(target, enlargement, pane.area));
        }
        layers.push(Layer::List(drawing.sharp.list.get_mut(), pane.area));
    }
}

impl TargetStep {
    fn take(
        self,
        target: &mut Target,
        layers: &mut [Layer<'_>],
        background: Color,
        area: PixelRect,
    ) {
        match self {
            Self::Update => {
                _ = (target.rasteriser).update(layers, background, area.width, area.height)
            }
            Self::Paint(threads) => target.draw(layers, threads),
            Self::Nothing => {}
        }
    }
}

/// `rect` is in pixels. An empty one is left out.
pub(super) fn push_rect(list: &mut DrawList, rect: Rect, color: Color) {
    if rect.size().min_element() > 0.0 {
        let primitive = Primitive::Rect {
            center: rect.center(),
            half_size: rect.size() / 2.0,
            axis: Vec2::X,
        };
        list.push(primitive, color);
    }
}
