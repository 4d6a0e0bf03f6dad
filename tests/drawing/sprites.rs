//! Regions, pivots, grids and nine-slices.

use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use tickframe::prelude::*;

use crate::support::{HEIGHT, WIDTH, at, on_screen, picture, stage};

/// Each pixel's red and green say where it is.
fn chart(width: u32, height: u32) -> Image {
    Image::from_fn(width, height, |x, y| Color::hex(place(x, y))).unwrap()
}

fn place(x: u32, y: u32) -> u32 {
    (x * 10) << 16 | (y * 10) << 8 | 0xff
}

fn hard(sprite: Sprite) -> Sprite {
    sprite.sampling(Sampling::Nearest).pixel_size(1.0)
}

/// Every pixel is `expected` there, or else the background.
#[track_caller]
fn assert_shows(pixels: &[u32], expected: impl Fn(u32, u32) -> Option<u32>) {
    for (x, y) in (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| (x, y))) {
        assert_eq!(
            at(pixels, x, y),
            expected(x, y).unwrap_or(0),
            "at ({x}, {y})"
        );
    }
}

fn inside(value: u32, start: u32, length: u32) -> Option<u32> {
    value.checked_sub(start).filter(|it| *it < length)
}

#[test]
fn a_region_is_drawn_with_its_pivot_on_the_pose_and_flips_and_turns_about_that() {
    let sprite = hard(Sprite::from_region(&chart(20, 20), 3, 5, 8, 4).unwrap()).pivot(0.25, 1.0);
    let show = |sprite: &Sprite, angle: f32| {
        on_screen(|screen| screen.sprite(sprite, Pose::new(vec2(50.0, 40.0), angle)))
    };
    assert_shows(&show(&sprite, 0.0), |x, y| {
        Some(place(3 + inside(x, 48, 8)?, 5 + inside(y, 36, 4)?))
    });
    assert_shows(
        &show(&sprite.clone().flip_x(true).flip_y(true), 0.0),
        |x, y| Some(place(10 - inside(x, 44, 8)?, 8 - inside(y, 40, 4)?)),
    );
    assert_shows(&show(&sprite, FRAC_PI_2), |x, y| {
        Some(place(3 + inside(y, 38, 8)?, 8 - inside(x, 50, 4)?))
    });
}

#[test]
fn a_body_stands_on_its_pivot_and_is_picked_and_seen_where_it_is_drawn() {
    let sprite = hard(Sprite::new(&chart(10, 20)))
        .pixel_size(0.1)
        .pivot(0.0, 1.0);
    let view = sprite.view(Duration::ZERO);
    assert_eq!((view.offset, view.size), (vec2(0.5, 1.0), vec2(1.0, 2.0)));
    for pixel_snap in [false, true] {
        let mut world = stage();
        let camera = Camera::new(Vec2::ZERO, 11.0).pixel_snap(pixel_snap);
        world.set_camera(camera).unwrap();
        // Its origin is 1.5 m below the picture's edge.
        let body = Body::fixed(Shape::circle(0.01)).look(Look::sprite(sprite.clone()));
        let id = world.spawn(body.at(0.0, -7.0)).unwrap();
        let pixels = picture(&world, |frame| {
            assert_eq!(frame.pick(vec2(0.9, -5.1)), Some(id));
            assert_eq!(frame.pick(vec2(-0.3, -6.5)), None);
        });
        assert_shows(&pixels, |x, y| {
            Some(place(inside(x, 75, 10)?, inside(y, 105, 20)?))
        });
    }
}

#[test]
fn a_grid_skips_its_margin_and_its_spacing() {
    let sheet = Sheet::new(&chart(18, 13), 4, 3)
        .unwrap()
        .margin(1)
        .spacing(2);
    let corner = |cell| {
        sheet
            .sprite(cell)
            .map(|it| it.view(Duration::ZERO).region.min)
    };
    assert_eq!(corner(0).unwrap(), vec2(1.0, 1.0));
    assert_eq!(corner(2).unwrap(), vec2(13.0, 1.0));
    assert_eq!(corner(4).unwrap(), vec2(7.0, 6.0));
    assert!(corner(6).unwrap_err().to_string().contains("from 0 to 5"));
    let error = sheet.margin(17).sprite(0).unwrap_err();
    assert!(error.to_string().contains("margin"), "{error}");
}

#[test]
fn a_nine_slice_keeps_its_corners_and_stretches_the_rest() {
    let sprite = hard(Sprite::new(&chart(7, 6))).nine_slice([1, 2, 4, 3], 2.0);
    let pixels =
        on_screen(|screen| screen.sprite(&sprite.clone().size(50.0, 30.0), vec2(45.0, 25.0)));
    let column = |x: u32| match x {
        0..2 => 0,
        2..42 => 1 + (x - 2) / 20,
        _ => 3 + (x - 42) / 2,
    };
    let row = |y: u32| match y {
        0..4 => y / 2,
        4..24 => 2,
        _ => 3 + (y - 24) / 2,
    };
    assert_shows(&pixels, |x, y| {
        Some(place(column(inside(x, 20, 50)?), row(inside(y, 10, 30)?)))
    });

    // With no room for the border, that shrinks and the middle goes.
    let small = sprite.size(5.0, 5.0);
    let sizes = Vec::from_iter(small.slices(Duration::ZERO).map(|it| it.size));
    assert_eq!(
        sizes,
        [
            vec2(1.0, 2.0),
            vec2(4.0, 2.0),
            vec2(1.0, 3.0),
            vec2(4.0, 3.0)
        ]
    );
}

#[test]
fn the_pieces_of_a_translucent_nine_slice_neither_part_nor_overlap() {
    let glass = Image::from_fn(9, 9, |_, _| Color::WHITE.with_alpha(128)).unwrap();
    let sprite = Sprite::new(&glass).nine_slice([3; 4], 2.3).size(61.7, 40.2);
    for angle in [0.0, 0.3] {
        let pose = Pose::new(vec2(70.3, 50.6), angle);
        let pixels = on_screen(|screen| screen.sprite(&sprite, pose));
        for (x, y) in (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| (x, y))) {
            let local = pose.to_local(vec2(x as f32, y as f32) + 0.5);
            if local.abs().cmplt(vec2(30.0, 19.5)).all() {
                assert_eq!(
                    at(&pixels, x, y),
                    0x808080,
                    "at ({x}, {y}), turned by {angle}"
                );
            }
        }
    }
}

#[test]
fn a_pixel_is_read_as_it_was_written_and_a_crop_is_a_picture_of_its_own() {
    let color = |x: u32, y: u32| Color::rgba(x as u8, 200, 51, y as u8);
    let image = Image::from_fn(256, 256, color).unwrap();
    assert_eq!(image.pixel(7, 255), Some(color(7, 255)));
    assert_eq!((image.pixel(256, 0), image.pixel(0, 256)), (None, None));
    let copy = Image::from_fn(256, 256, |x, y| image.pixel(x, y).unwrap()).unwrap();
    assert!(copy.pixels() == image.pixels());

    let part = image.crop(10, 250, 3, 6).unwrap();
    assert_eq!((part.width(), part.height()), (3, 6));
    assert_eq!(part.pixel(2, 5), Some(color(12, 255)));
    let error = image.crop(255, 0, 2, 1).unwrap_err().to_string();
    assert_eq!(
        error,
        "the 2x1 region at (255, 0) is not inside the 256x256 image"
    );
}
