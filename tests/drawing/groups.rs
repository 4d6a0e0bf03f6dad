//! Moved canvases, groups, masks, multiplying, holes and render targets.

use tickframe::prelude::*;
use tickframe::{Canvas, Fill, RenderTarget, Result, Rng, Stroke};
use vello_cpu::RenderContext;
use vello_cpu::kurbo::{Affine, BezPath};
use vello_cpu::peniko::{BlendMode, Compose, Mix};

use crate::support::*;

/// Shapes that both sides can draw.
struct Figures(Vec<(Shape, Pose, Color)>);

impl Figures {
    fn new(rng: &mut Rng, count: u64) -> Self {
        let figure = |kind: u64| {
            let alpha = if rng.chance(0.5) {
                255
            } else {
                60 + rng.below(150) as u8
            };
            (
                solid(rng, kind),
                pose(rng),
                Color::hex(rng.below(1 << 24)).with_alpha(alpha),
            )
        };
        // Polygons have exact edges on both sides, so what differs is the blending.
        Self((0..count).map(|_| 3).map(figure).collect())
    }

    fn draw(&self, canvas: &Canvas<'_>) {
        for (shape, at, color) in &self.0 {
            canvas.shape(shape, *at, *color);
        }
    }

    fn draw_by_vello(&self, context: &mut RenderContext) {
        for (shape, at, color) in &self.0 {
            context.set_paint(paint(*color));
            context.fill_path(&(affine(*at) * path_of(shape)));
        }
    }
}

#[test]
fn nested_groups_with_an_opacity_agree_with_vello() {
    assert_agree(5, 30, |_, rng| {
        let [below, outer, inner, above] = [3, 3, 3, 1].map(|count| Figures::new(rng, count));
        let opacities = [rng.range(0.0..1.0), rng.range(0.0..1.0)];
        let ours = on_screen(|canvas| {
            below.draw(&canvas);
            canvas.group(opacities[0], |group| {
                outer.draw(group);
                group.group(opacities[1], |group| inner.draw(group));
            });
            above.draw(&canvas);
        });
        let theirs = vello(1, |context| {
            below.draw_by_vello(context);
            context.push_opacity_layer(opacities[0]);
            outer.draw_by_vello(context);
            context.push_opacity_layer(opacities[1]);
            inner.draw_by_vello(context);
            context.pop_layer();
            context.pop_layer();
            above.draw_by_vello(context);
        });
        [ours, theirs]
    });
}

#[test]
fn what_covers_everything_inside_a_group_hides_nothing_below_the_group() {
    let cover = Shape::rect(1000.0, 1000.0);
    let stops = [(0.0, Color::hex(0xff0000)), (1.0, Color::hex(0xff0000))];
    let pixels = on_screen(|canvas| {
        canvas.fill(&cover, Vec2::ZERO, Fill::linear(Vec2::ZERO, Vec2::X, stops));
        canvas.group(0.2, |group| {
            group.shape(&cover, Vec2::ZERO, Color::hex(0x0000ff))
        });
        canvas.group(f32::NAN, |group| {
            group.shape(&cover, Vec2::ZERO, Color::WHITE)
        });
        canvas.group(1.0, |_| {});
    });
    assert!(pixels.iter().all(|pixel| *pixel == 0xcc0033));
}

#[test]
fn a_mask_agrees_with_vello() {
    assert_agree(5, 30, |seed, rng| {
        let [below, shown, mask] = [2, 4, seed % 3].map(|count| Figures::new(rng, count));
        let ours = on_screen(|canvas| {
            below.draw(&canvas);
            canvas.masked(|it| mask.draw(it), |it| shown.draw(it));
        });
        let theirs = vello(1, |context| {
            below.draw_by_vello(context);
            context.push_opacity_layer(1.0);
            shown.draw_by_vello(context);
            context.push_blend_layer(BlendMode::new(Mix::Normal, Compose::DestIn));
            mask.draw_by_vello(context);
            context.pop_layer();
            context.pop_layer();
        });
        [ours, theirs]
    });
}

#[test]
fn multiplying_agrees_with_vello_on_the_screen_and_in_a_group() {
    let stained = on_screen(|canvas| {
        canvas.shape(&Shape::circle(999.0), Vec2::ZERO, Color::rgb(200, 100, 50));
        (canvas.multiply()).shape(
            &Shape::circle(999.0),
            Vec2::ZERO,
            Color::rgba(51, 255, 0, 153),
        );
    });
    // Six tenths of the product, and four tenths of what was there.
    assert_eq!(stained[0].to_be_bytes(), [0, 104, 100, 20]);
    assert_agree(8, 30, |seed, rng| {
        let [below, above] = [6, 3].map(|count| Figures::new(rng, count));
        let draw = |canvas: &Canvas<'_>| {
            below.draw(canvas);
            above.draw(&canvas.multiply());
        };
        let is_grouped = seed % 2 == 0;
        let ours = on_screen(|it| {
            if is_grouped {
                it.group(1.0, draw)
            } else {
                draw(&it)
            }
        });
        let theirs = vello(1, |context| {
            if is_grouped {
                context.push_opacity_layer(1.0);
            }
            below.draw_by_vello(context);
            for figure in &above.0 {
                context.push_blend_layer(BlendMode::new(Mix::Multiply, Compose::SrcOver));
                Figures(vec![figure.clone()]).draw_by_vello(context);
                context.pop_layer();
            }
            if is_grouped {
                context.pop_layer();
            }
        });
        [ours, theirs]
    });
}

#[test]
fn a_moved_turned_and_scaled_canvas_with_clips_agrees_with_vello() {
    assert_agree(40, 30, |_, rng| {
        let figures = Figures::new(rng, 6);
        let (first, second, scale) = (
            pose(rng),
            Pose::new(vec2(-9.0, 4.0), 0.7),
            rng.range(0.4..2.0),
        );
        let (clip, shift) = (
            Rect::centered(Vec2::ZERO, vec2(70.0, 50.0)),
            vec2(-75.0, -55.0),
        );
        let ours = on_screen(|canvas| {
            let outer = canvas.at(first).clip(clip).scaled(scale);
            figures.draw(&outer.at(second).clip(clip).at(shift));
        });
        let theirs = vello(1, |context| {
            let window = path_of(&Shape::rect(70.0, 50.0));
            let outer = affine(first);
            let inner = outer * Affine::scale(scale.into()) * affine(second);
            for transform in [outer, inner] {
                context.set_transform(transform);
                context.push_clip_path(&window);
            }
            context.set_transform(inner * affine(shift.into()));
            figures.draw_by_vello(context);
            context.pop_clip();
            context.pop_clip();
        });
        // Only the pixels at a clip's corners are approximate.
        assert!(differences(&ours, &theirs).filter(|it| *it > 6).count() <= 8);
        [ours, theirs]
    });
}

#[test]
fn a_scaled_canvas_scales_widths_and_one_scaled_to_nothing_draws_nothing() {
    let draw = |canvas: Canvas<'_>, unit: f32| {
        canvas.line(
            vec2(5.0, 5.0) * unit,
            vec2(60.0, 20.0) * unit,
            3.0 * unit,
            Color::RED,
        );
        canvas.arc(
            vec2(30.0, 30.0) * unit,
            9.0 * unit,
            0.0..4.0,
            &Stroke::new(2.0 * unit, Color::BLUE),
        );
        canvas.shape(
            &Shape::chain([Vec2::ZERO, vec2(9.0, 40.0) * unit]),
            Vec2::ZERO,
            Color::GREEN,
        );
    };
    let [scaled, large] =
        [(2.0, 1.0), (1.0, 2.0)].map(|(by, unit)| on_screen(|it| draw(it.scaled(by), unit)));
    assert_eq!(worst(&scaled, &large), 0);
    for factor in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(
            on_screen(|it| draw(it.scaled(factor), 1.0))
                .iter()
                .all(|pixel| *pixel == 0)
        );
    }
}

#[test]
fn holes_in_either_winding_are_cut_out_even_where_they_overlap_or_stick_out() {
    for seed in 0..30 {
        let rng = &mut Rng::new(seed);
        let mut star = |center: Option<Vec2>, size: f32| {
            let (center, turn) = (
                center.unwrap_or(place(rng)),
                if rng.chance(0.5) { 0.9 } else { -0.9 },
            );
            let corner =
                |n: u8| center + Vec2::from_angle(turn * f32::from(n)) * size * rng.range(0.6..1.0);
            Vec::from_iter((0..7).map(corner))
        };
        let outline = star(Some(vec2(75.0, 55.0)), 70.0);
        let holes = [(); 4].map(|()| star(None, 30.0));
        let ours = on_screen(|canvas| {
            canvas.polygon(&outline, &holes.each_ref().map(Vec::as_slice), Color::WHITE);
        });
        let path =
            |points: &[Vec2]| -> BezPath { path_of(&Shape::polygon(points.iter().copied())) };
        let theirs = vello(4, |context| {
            context.set_paint(paint(Color::WHITE));
            context.fill_path(&path(&outline));
            context.set_paint(paint(BACKGROUND));
            holes.iter().for_each(|hole| context.fill_path(&path(hole)));
        });
        // Only a pixel in which two edges cross can differ.
        let apart = differences(&ours, &theirs).filter(|it| *it > 4).count();
        assert!(apart < 60, "seed {seed}: {apart} pixels");
    }
}

#[test]
fn a_render_target_shown_as_a_sprite_or_a_fill_is_what_a_group_would_be() -> Result<()> {
    let mut target = RenderTarget::new(WIDTH, HEIGHT)?;
    let size = vec2(WIDTH as f32, HEIGHT as f32);
    for seed in 0..10 {
        let [below, drawn] = [3, 4].map(|count| Figures::new(&mut Rng::new(seed + count), count));
        let image = target.draw(|canvas| drawn.draw(canvas));
        let over_below = |draw: &dyn Fn(Canvas<'_>)| {
            on_screen(|canvas| {
                below.draw(&canvas);
                draw(canvas);
            })
        };
        let grouped = over_below(&|it| it.group(1.0, |group| drawn.draw(group)));
        let sprite =
            over_below(&|it| it.sprite(&Sprite::new(&image).size(size.x, size.y), size / 2.0));
        let filled =
            over_below(&|it| it.fill(&Shape::circle(999.0), Vec2::ZERO, Fill::image(&image, size)));
        assert_eq!(worst(&sprite, &grouped), 0);
        assert!(worst(&filled, &grouped) <= 1);
    }
    Ok(())
}

#[test]
fn a_render_target_gives_the_same_image_until_its_picture_changes() -> Result<()> {
    let mut target = RenderTarget::new(200, 90)?;
    let dot = |x: f32| {
        move |canvas: &Canvas<'_>| canvas.shape(&Shape::circle(9.0), vec2(x, 40.0), Color::RED)
    };
    let [first, again, moved] = [20.0, 20.0, 150.0].map(|x| target.draw(dot(x)));
    assert!(first == again && first != moved);
    assert_eq!(
        [20, 150].map(|x| first.pixels()[40 * 200 + x]),
        [0xffff_0000, 0]
    );
    assert!(moved.pixels() == RenderTarget::new(200, 90)?.draw(dot(150.0)).pixels());
    assert!(RenderTarget::new(0, 9).is_err());
    Ok(())
}
