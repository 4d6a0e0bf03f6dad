//! What is left of a body shows the picture that it showed, in the same place.

use tickframe::prelude::*;
use tickframe::{Fill, Stroke};

use crate::support::{HEIGHT, WIDTH, at, differences, picture, stage};

const SIZE: Vec2 = vec2(9.0, 6.0);
const POSE: Pose = Pose::new(vec2(0.7, -0.4), 0.2);

fn looks() -> Vec<Look> {
    let image = Image::from_fn(9, 6, |x, y| {
        Color::rgb(60 + 20 * x as u8, 60 + 30 * y as u8, 200)
    })
    .unwrap();
    let (shape, stops) = (
        Shape::rect(SIZE.x, SIZE.y),
        [(0.0, Color::RED), (1.0, Color::YELLOW)],
    );
    let fills = [
        Color::WHITE.into(),
        Fill::linear(vec2(-3.0, 0.0), vec2(3.0, 1.0), stops),
        Fill::radial(Vec2::ONE, 4.0, stops).anchored(true),
        Fill::image(&image, vec2(5.0, 4.0)),
        Fill::image(&image, vec2(5.0, 4.0)).anchored(true),
    ];
    let mut looks = Vec::from_iter(fills.map(|fill| Look::fill(shape.clone(), fill)));
    let sprite = Sprite::new(&image).size(SIZE.x, SIZE.y);
    looks.push(Look::sprite(
        sprite.flip_x(true).tint(Color::rgb(255, 200, 255)),
    ));
    let ring = Look::outline(Shape::circle(2.0), &Stroke::new(0.4, Color::BLUE));
    looks.push(looks[0].clone().with(ring));
    looks
}

/// The pictures before and after `cut`, for each look.
fn before_and_after(cut: impl Fn(&mut World, BodyId)) -> impl Iterator<Item = [Vec<u32>; 2]> {
    looks().into_iter().map(move |look| {
        let mut world = stage();
        world.shift_origin(vec2(13.0, 2.0)).unwrap();
        world.cut_camera(Camera::new(Vec2::ZERO, 11.0)).unwrap();
        let body = Body::fixed(Shape::rect(SIZE.x, SIZE.y))
            .pose(POSE)
            .look(look);
        let id = world.spawn(body).unwrap();
        let before = picture(&world, |_| {});
        cut(&mut world, id);
        [before, picture(&world, |_| {})]
    })
}

/// Each pixel with its centre in the world.
fn places() -> impl Iterator<Item = (u32, u32, Vec2)> {
    let middle = vec2(WIDTH as f32, HEIGHT as f32) / 2.0;
    let place = move |x: u32, y: u32| (vec2(x as f32, y as f32) + 0.5 - middle) / vec2(10.0, -10.0);
    (0..HEIGHT).flat_map(move |y| (0..WIDTH).map(move |x| (x, y, place(x, y))))
}

#[test]
fn a_hole_shows_what_is_behind_and_the_rest_is_as_it_was_even_where_it_came_loose() {
    let trench = Shape::rect(1.0, 20.0);
    let pictures = before_and_after(|world, id| {
        world
            .carve(id, &Shape::circle(1.5), vec2(-1.0, 0.0), 0.0)
            .unwrap();
        assert_eq!(
            world
                .carve(id, &trench, vec2(2.5, 0.0), 100.0)
                .unwrap()
                .len(),
            1
        );
    });
    for (index, [before, after]) in pictures.enumerate() {
        let differences = Vec::from_iter(differences(&before, &after));
        let per_pixel = differences.len() / before.len();
        for ((x, y, place), difference) in places().zip(differences.chunks(per_pixel)) {
            let depth = (1.5 - place.distance(vec2(-1.0, 0.0))).max(0.5 - (place.x - 2.5).abs());
            if depth > 0.3 {
                assert_eq!(at(&after, x, y), 0, "look {index} at {place}");
            } else if depth < -0.3 {
                assert!(
                    difference.iter().all(|it| *it <= 24),
                    "look {index} at {place}: {difference:?}"
                );
            }
        }
    }
}

#[test]
fn fresh_shards_show_the_whole_picture() {
    let pictures = before_and_after(|world, id| {
        let halves = world.slice(id, Vec2::ZERO, vec2(1.0, 3.0)).unwrap();
        world.shatter(halves[1], Vec2::ZERO, 9).unwrap();
    });
    for (index, [before, after]) in pictures.enumerate() {
        let all = Vec::from_iter(differences(&before, &after));
        let wrong = all.iter().filter(|it| **it > 24).count();
        assert!(wrong * 100 < all.len(), "look {index}: {wrong}");
    }
}

#[test]
fn a_deposit_has_the_paint_of_the_ground() {
    let mound = vec2(0.0, 3.2);
    let pictures =
        before_and_after(|world, id| world.deposit(id, &Shape::circle(1.5), mound).unwrap());
    for [_, after] in pictures {
        let mut inside = places().filter(|(.., place)| place.distance(mound) < 1.3);
        assert!(inside.all(|(x, y, _)| at(&after, x, y) != 0));
    }
}
