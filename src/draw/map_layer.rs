//! Turns the visible part of a map's layer into items to draw.

use std::sync::Arc;
use std::time::Duration;

use glam::{DAffine2, DVec2, Mat2, dvec2};

use super::basis::Basis;
use super::figures::sooner;
use super::text::{Align, Font, GlyphCache, TextStyle};
use super::view::ZRange;
use crate::graphics::decal::Decal;
use crate::graphics::grid::Grid;
use crate::graphics::map_layer::{Content, Label, MapLayer, Plane};
use crate::graphics::{Color, Mosaic, Sampling};
use crate::math::{Affine2, Rect, Vec2, vec2};
use crate::raster::draw_list::{Colors, DrawList, Primitive, Shader, Sink};
use crate::sample::Viewport;

const OUTLINE_COLOR: Color = Color::rgb(255, 128, 0);

/// The most copies of a repeating image along one side. Past it they are a few pixels each, and are
/// drawn larger instead.
const MAX_REPEATS: f64 = 256.0;

/// A layer with no more blocks than this is always drawn tile by tile.
const FEW_BLOCKS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Options {
    pub debug: bool,
    pub parallax: bool,
    /// Of the bodies and the layers that are shown.
    pub z: ZRange,
}

/// Adds what is visible of `layer` to `list`, and says how long it is until that next changes.
pub(crate) fn push(
    layer: &MapLayer,
    viewport: &Viewport,
    time: Duration,
    options: Options,
    glyphs: &mut GlyphCache,
    list: &mut DrawList,
) -> Option<Duration> {
    let mut pass = LayerPass {
        projection: Projection::new(layer.plane, viewport, options.parallax),
        time,
        next_change: None,
        list,
    };
    match layer.content() {
        Content::Tiles(grid) => pass.tiles(grid),
        Content::Decals(decals) => {
            for decal in decals.iter() {
                pass.decal(decal, DVec2::ZERO, DVec2::ONE);
            }
        }
        Content::Label(label) => pass.label(label, viewport.area().max, glyphs),
        Content::Backdrop { decal, repeats } => pass.backdrop(decal, *repeats),
        Content::Outlines(paths) if options.debug => {
            paths.iter().for_each(|path| pass.outline(path));
        }
        Content::Outlines(_) => {}
    }
    pass.next_change
}

/// From a layer's pixels to the screen's. In `f64`, since a large map is far from its origin.
struct Projection {
    zoom: f64,
    /// The direction of the layer's rows on the screen, if the camera is turned.
    turn: Option<DVec2>,
    /// Where the layer's origin is on the screen.
    origin: DVec2,
    /// The corners of what is visible, in the layer's pixels.
    min: DVec2,
    max: DVec2,
}

impl Projection {
    fn new(plane: Plane, viewport: &Viewport, parallax: bool) -> Self {
        let visible = viewport.visible();
        let pixels_per_meter = f64::from(plane.pixels_per_meter);
        let zoom = f64::from(viewport.scale()) / pixels_per_meter;
        let center = plane.seen_at(visible.center(), parallax);
        let half = visible.size().as_dvec2() * pixels_per_meter / 2.0;
        let rows = viewport.along_view(Vec2::X).as_dvec2() * dvec2(1.0, -1.0);
        Self {
            zoom,
            turn: (rows != DVec2::X).then_some(rows),
            origin: viewport.to_screen(visible.center()).as_dvec2() - rows.rotate(center * zoom),
            min: center - half,
            max: center + half,
        }
    }

    fn shows(&self, min: DVec2, max: DVec2) -> bool {
        min.cmplt(self.max).all() && max.cmpgt(self.min).all()
    }

    fn point(&self, pixel: DVec2) -> Vec2 {
        (self.origin + self.vector(pixel)).as_vec2()
    }

    fn vector(&self, pixels: DVec2) -> DVec2 {
        self.turn.map_or(pixels, |turn| turn.rotate(pixels)) * self.zoom
    }

    /// A point for an unturned camera, never near the centre of a screen pixel. Rounding could
    /// otherwise give that pixel to both of the tiles that meet there, or to neither.
    fn corner(&self, pixel: DVec2) -> Vec2 {
        const STEPS: f64 = 64.0;
        let steps = ((self.origin + pixel * self.zoom) * STEPS + 0.5).floor();
        let off_center = |steps: f64| match steps as i64 % STEPS as i64 {
            32 | -32 => steps + 1.0,
            _ => steps,
        };
        (steps.map(off_center) / STEPS).as_vec2()
    }
}

/// Whether a turned tile lies between the centres of the pixels, as most do when zoomed far out.
fn misses_every_pixel(corner: Vec2, across: Vec2, down: Vec2) -> bool {
    // The rasteriser tests a point slightly off each centre.
    const MARGIN: f32 = 1.0 / 64.0;
    let middle = corner + (across + down) / 2.0;
    let reach = (across.abs() + down.abs()) / 2.0 + MARGIN;
    let (first, last) = ((middle - reach).round(), (middle + reach).round());
    first.cmpeq(last).any()
}

struct LayerPass<'a> {
    projection: Projection,
    time: Duration,
    next_change: Option<Duration>,
    list: &'a mut DrawList,
}

impl LayerPass<'_> {
    fn tiles(&mut self, grid: &Arc<Grid>) {
        let (cell_size, Some(reach)) = (grid.cell_size.as_dvec2(), grid.palette.reach) else {
            return;
        };
        let largest = cell_size.max(reach.size().as_dvec2()).max_element();
        if largest * self.projection.zoom < Mosaic::SIDE.into() && grid.block_count() > FEW_BLOCKS {
            return self.mosaic(Mosaic::new(grid), cell_size);
        }
        grid.for_each_seen([self.projection.min, self.projection.max], |cell, index| {
            self.decal(
                &grid.palette.decals[index],
                cell.as_dvec2() * cell_size,
                DVec2::ONE,
            );
        });
    }

    /// The whole layer as one item.
    fn mosaic(&mut self, mosaic: Mosaic, cell_size: DVec2) {
        let projection = &self.projection;
        let [min, max] = mosaic.grid.extent().map(|cell| cell.as_dvec2() * cell_size);
        if !projection.shows(min, max) {
            return;
        }
        // The box's smooth edges must lie outside the cells, and outside the view.
        let margin = 2.0 / projection.zoom;
        let (min, max) = (
            min.max(projection.min) - margin,
            max.min(projection.max) + margin,
        );
        let shape = Primitive::Rect {
            center: projection.point(min.midpoint(max)),
            half_size: ((max - min) * projection.zoom / 2.0).as_vec2(),
            axis: projection.turn.map_or(Vec2::X, |turn| turn.as_vec2()),
        };
        let [across, down] = [DVec2::X, DVec2::Y].map(|axis| projection.vector(axis * cell_size));
        let shader = Shader {
            colors: Colors::Mosaic(mosaic),
            to_paint: DAffine2::from_cols(across, down, projection.origin).inverse(),
        };
        let shaded = self.list.pool().shaded(shape, shader);
        self.list.push(shaded, Color::WHITE);
    }

    fn backdrop(&mut self, decal: &Decal, repeats: [bool; 2]) {
        let size = decal.bounds().size().as_dvec2();
        let (mut first, mut count, mut stretch) = (DVec2::ZERO, DVec2::ONE, DVec2::ONE);
        for axis in (0..2).filter(|axis| repeats[*axis]) {
            let (min, max) = (self.projection.min[axis], self.projection.max[axis]);
            stretch[axis] = ((max - min) / size[axis] / MAX_REPEATS).ceil().max(1.0);
            let period = size[axis] * stretch[axis];
            first[axis] = (min / period).floor();
            count[axis] = ((max / period).ceil() - first[axis]).min(MAX_REPEATS + 1.0);
        }
        for y in 0..count.y as u32 {
            for x in 0..count.x as u32 {
                let copy = first + dvec2(x.into(), y.into());
                self.decal(decal, copy * size * stretch, stretch);
            }
        }
    }

    /// Draws `decal` enlarged by `stretch` and then moved by `shift`.
    #[inline]
    fn decal(&mut self, decal: &Decal, shift: DVec2, stretch: DVec2) {
        let projection = &self.projection;
        let moved = |point: Vec2| shift + point.as_dvec2() * stretch;
        let bounds = decal.bounds();
        if !projection.shows(moved(bounds.min), moved(bounds.max)) {
            return;
        }
        let Affine2 {
            matrix2,
            translation,
        } = decal.place;
        let is_upright = decal.is_upright();
        let (origin, axes) = if is_upright && projection.turn.is_none() {
            let origin = projection.corner(moved(translation));
            let opposite = projection.corner(moved(translation + matrix2.x_axis + matrix2.y_axis));
            // Zoomed far out, most tiles lie between the centres of the pixels.
            if (origin + 0.5).floor().cmpeq((opposite + 0.5).floor()).any() {
                return;
            }
            let along = |axis: Vec2| Vec2::select(axis.cmpne(Vec2::ZERO), opposite - origin, axis);
            (origin, [matrix2.x_axis, matrix2.y_axis].map(along))
        } else {
            let scaled = |axis: Vec2| projection.vector(axis.as_dvec2() * stretch).as_vec2();
            let [across, down] = [matrix2.x_axis, matrix2.y_axis].map(scaled);
            let origin = projection.point(moved(translation));
            if is_upright && misses_every_pixel(origin, across, down) {
                return;
            }
            (origin, [across, down])
        };

        // Nobody sees a speck move, and a whole map of them would be listed anew each time.
        let is_speck = (axes[0].abs() + axes[1].abs()).max_element() < 2.0;
        let (cel, stays) = if is_speck {
            (&decal.sprite.cels[0], None)
        } else {
            decal.sprite.cel_at(self.time)
        };
        self.next_change = sooner(self.next_change, stays);
        let cel = cel.latest();
        let size = cel.region.size();
        let linear = Mat2::from_cols(axes[0] / size.x, axes[1] / size.y);
        let primitive = Primitive::Image {
            image: cel.image.clone(),
            region: cel.region,
            to_screen: Affine2::from_mat2_translation(linear, origin),
            // Hard pixels flicker once some of them are skipped.
            sampling: if projection.zoom < 0.999 {
                Sampling::Bilinear
            } else {
                decal.sprite.sampling
            },
            smooth_edges: !is_upright,
        };
        self.list.push(primitive, decal.sprite.tint);
    }

    fn label(&mut self, label: &Label, surface: Vec2, glyphs: &mut GlyphCache) {
        let align = [Align::Left, Align::Center, Align::Right][(2.0 * label.alignment.x) as usize];
        let style = TextStyle::new(label.line_height, label.color);
        let mut style = style.font(&Font::monospace()).align(align);
        if label.wraps {
            style = style.wrap(label.size.x.max(label.line_height));
        }
        let height = if label.alignment.y > 0.0 {
            style.measure(&label.text).y
        } else {
            0.0
        };
        let top = (label.size - vec2(0.0, height)) * label.alignment;
        let x = (self.projection.vector(label.place.x_axis.as_dvec2()) / self.projection.zoom)
            .as_vec2();
        let basis = Basis {
            origin: self
                .projection
                .point(label.place.transform_point2(top).as_dvec2()),
            x,
            y: x.perp(),
            scale: self.projection.zoom as f32,
            surface,
        };
        glyphs.push(&label.text, &style, &basis, false, self.list);
    }

    fn outline(&mut self, path: &[Vec2]) {
        if let [point] = path {
            self.line(*point, *point, 3.0);
        }
        for ends in path.windows(2) {
            self.line(ends[0], ends[1], 0.75);
        }
    }

    fn line(&mut self, a: Vec2, b: Vec2, radius: f32) {
        let bounds = Rect::new(a, b);
        let margin = f64::from(radius) / self.projection.zoom;
        let (min, max) = (bounds.min.as_dvec2(), bounds.max.as_dvec2());
        if self.projection.shows(min - margin, max + margin) {
            let [a, b] = [a, b].map(|end| self.projection.point(end.as_dvec2()));
            self.list
                .push(Primitive::Capsule { a, b, radius }, OUTLINE_COLOR);
        }
    }
}
