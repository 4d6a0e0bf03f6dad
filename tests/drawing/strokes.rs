//! Outlines, polylines, arcs and rounded rectangles.

use std::f32::consts::{FRAC_PI_2, TAU};

use tickframe::prelude::*;
use tickframe::{LineCap, LineJoin, Rng, Stroke};
use vello_cpu::kurbo::{self, BezPath, Shape as _};

use crate::support::*;

fn any_stroke(rng: &mut Rng) -> Stroke {
    let join = [LineJoin::Round, LineJoin::Miter, LineJoin::Bevel][rng.below(3) as usize];
    let cap = [LineCap::Round, LineCap::Butt, LineCap::Square][rng.below(3) as usize];
    let width = rng.range(0.7..3.5).powi(2);
    Stroke::new(width, Color::WHITE).join(join).cap(cap)
}

fn stroked(path: &BezPath, stroke: &Stroke) -> Vec<u32> {
    let join = match stroke.join {
        LineJoin::Miter => kurbo::Join::Miter,
        LineJoin::Bevel => kurbo::Join::Bevel,
        _ => kurbo::Join::Round,
    };
    let cap = match stroke.cap {
        LineCap::Butt => kurbo::Cap::Butt,
        LineCap::Square => kurbo::Cap::Square,
        _ => kurbo::Cap::Round,
    };
    let style = kurbo::Stroke::new(stroke.width.into());
    vello(8, |context| {
        context.set_paint(paint(stroke.color));
        context.set_stroke(style.with_join(join).with_caps(cap));
        context.stroke_path(path);
    })
}

#[test]
fn the_outline_of_each_shape_agrees_with_vello() {
    assert_agree(24, 60, |seed, rng| {
        let (shape, pose, mut stroke) = (solid(rng, seed), pose(rng), any_stroke(rng));
        if let Shape::Polygon { .. } = shape {
            // The inside of a spike fills up under a wide stroke, which then overlaps itself.
            stroke.width = stroke.width.min(1.5);
        }
        let ours = on_screen(|canvas| canvas.outline(&shape, pose, &stroke));
        [ours, stroked(&(affine(pose) * path_of(&shape)), &stroke)]
    });
}

#[test]
fn each_join_and_cap_agrees_with_vello() {
    assert_agree(16, 60, |_, rng| {
        let zigzag = (0..5_u8).map(|n| vec2(35.0 * f32::from(n), rng.range(30.0..70.0)));
        let (points, stroke) = (Vec::from_iter(zigzag), any_stroke(rng));
        let ours = on_screen(|canvas| canvas.polyline(&points, &stroke));
        [ours, stroked(&path_of(&Shape::chain(points)), &stroke)]
    });
}

#[test]
fn a_tangled_translucent_line_is_blended_once_and_has_no_holes() {
    for seed in 0..40 {
        let rng = &mut Rng::new(seed);
        let (mut stroke, reach) = (any_stroke(rng), rng.range(2.0..40.0));
        stroke.color = Color::WHITE.with_alpha(100);
        let step = |_| vec2(75.0, 55.0) + Vec2::from_angle(rng.range(0.0..TAU)) * reach;
        let points = Vec::from_iter((0..30).map(step));
        let ours = on_screen(|canvas| canvas.polyline(&points, &stroke));
        let theirs = stroked(&path_of(&Shape::chain(points)), &stroke);
        assert!(ours.iter().all(|pixel| pixel & 0xff <= 100), "seed {seed}");
        // Where two edges cross one pixel their coverages add up, so only whole pixels compare.
        let is_wrong = |(ours, theirs): &(&u32, &u32)| match *theirs & 0xff {
            0 => *ours & 0xff > 10,
            100 => *ours & 0xff < 90,
            _ => false,
        };
        let wrong = ours.iter().zip(&theirs).filter(is_wrong).count();
        assert_eq!(wrong, 0, "seed {seed}");
    }
}

#[test]
fn an_arc_agrees_with_vello_in_either_direction() {
    assert_agree(20, 40, |_, rng| {
        let (center, radius, stroke) = (place(rng), rng.range(15.0..90.0), any_stroke(rng));
        let (start, sweep) = (rng.range(-7.0..7.0), rng.range(-5.0..5.0));
        let ours = on_screen(|canvas| canvas.arc(center, radius, start..start + sweep, &stroke));
        let radii = (f64::from(radius), f64::from(radius));
        let arc = kurbo::Arc::new(point(center), radii, start.into(), sweep.into(), 0.0);
        [ours, stroked(&arc.to_path(0.001), &stroke)]
    });
}

#[test]
fn an_arc_in_the_world_turns_counter_clockwise() {
    let stroke = Stroke::new(1.0, Color::WHITE);
    let pixels = picture(&stage(), |frame| {
        frame.world().arc(Vec2::ZERO, 2.8, 0.0..FRAC_PI_2, &stroke);
    });
    let quadrants = [(95, 35), (55, 35), (55, 75), (95, 75)].map(|(x, y)| at(&pixels, x, y));
    assert_eq!(quadrants, [0xff_ffff, 0, 0, 0]);
}

#[test]
fn a_rounded_rectangle_and_its_outline_agree_with_vello() {
    assert_agree(16, 40, |seed, rng| {
        let rect = Rect::centered(place(rng), place(rng) + 15.0);
        let (radius, stroke) = (rng.range(1.0..40.0), any_stroke(rng));
        let rounded = kurbo::Rect::from_points(point(rect.min), point(rect.max))
            .to_rounded_rect(f64::from(radius));
        if seed % 2 == 0 {
            let ours = on_screen(|canvas| canvas.rounded_outline(rect, radius, &stroke));
            return [ours, stroked(&rounded.to_path(0.001), &stroke)];
        }
        let theirs = vello(1, |context| {
            context.set_paint(paint(Color::WHITE));
            context.fill_path(&flattened(rounded));
        });
        let ours = on_screen(|canvas| canvas.rounded_rect(rect, radius, Color::WHITE));
        [ours, theirs]
    });
}

#[test]
fn an_outline_wider_than_its_shape_covers_all_of_it() {
    let triangle = Shape::polygon([vec2(-6.0, -4.0), vec2(6.0, -4.0), vec2(0.0, 6.0)]);
    let others = [
        Shape::circle(3.0),
        Shape::rect(6.0, 9.0),
        Shape::capsule(5.0, 3.0),
    ];
    for shape in others.into_iter().chain([triangle]) {
        let stroke = Stroke::new(30.0, Color::WHITE);
        let pixels = on_screen(|canvas| canvas.outline(&shape, vec2(64.0, 64.0), &stroke));
        let mut middle = (56..72).flat_map(|x| (56..72).map(move |y| (x, y)));
        assert!(
            middle.all(|(x, y)| at(&pixels, x, y) == 0xff_ffff),
            "{shape:?}"
        );
    }
}

#[test]
fn a_body_shows_its_outline_and_is_picked_by_it() -> tickframe::Result<()> {
    // Only the stroke reaches into the picture.
    let (shape, stroke) = (Shape::circle(2.0), Stroke::new(3.0, Color::RED));
    let center = vec2(10.2, 0.0);
    let mut world = stage();
    let body = world.spawn(Body::decor(Look::outline(shape.clone(), &stroke)).at(center.x, 0.0))?;
    let by_canvas = picture(&stage(), |frame| {
        frame.world().outline(&shape, center, &stroke);
    });
    assert_eq!(at(&by_canvas, WIDTH - 2, HEIGHT / 2), 0xff_0000);
    assert!(picture(&world, |_| {}) == by_canvas);

    let no_width = Look::outline(shape, &Stroke::new(0.0, Color::RED));
    assert!(world.spawn(Body::decor(no_width)).is_err());
    let mut simulation = Simulation::new(world, ());
    assert_eq!(simulation.sample().pick(vec2(7.0, 0.0)), Some(body));
    assert_eq!(simulation.sample().pick(center), None);
    Ok(())
}

#[test]
fn the_outline_of_an_upright_box_agrees_with_vello() {
    assert_agree(16, 60, |_, rng| {
        let (shape, at, stroke) = (solid(rng, 1), place(rng), any_stroke(rng));
        let ours = on_screen(|canvas| canvas.outline(&shape, at, &stroke));
        [
            ours,
            stroked(&(affine(at.into()) * path_of(&shape)), &stroke),
        ]
    });
}
