//! Work is saved on what is out of view or hidden, and the picture does not show it.

use tickframe::prelude::*;
use tickframe::{Fill, Rng};

use crate::support::*;

#[test]
fn a_long_chain_that_leaves_the_view_looks_like_all_its_links() {
    assert_agree(0, 12, |_, rng| {
        let (reach, turn) = (rng.range(60.0..400.0), rng.range(0.002..0.02));
        let loops = (0..3000_u16).map(|index| {
            let angle = f32::from(index) * turn;
            Vec2::from_angle(angle) * reach * (2.3 * angle).sin()
        });
        let (points, pose) = (Vec::from_iter(loops), pose(rng));
        [points.len(), 2].map(|length| {
            on_screen(|canvas| {
                for part in points.windows(length) {
                    canvas.shape(&Shape::chain(part.iter().copied()), pose, Color::WHITE);
                }
            })
        })
    });
}

#[test]
fn gradients_under_opaque_shapes_show_wherever_they_are_not_covered() {
    let fill = |rng: &mut Rng| {
        let mut color = || {
            let [r, g, b] = [0; 3].map(|_| rng.below(256) as u8);
            Color::rgba(r, g, b, [255, 255, 255, 140][rng.below(3) as usize])
        };
        let stops = [(0.0, color()), (1.0, color())];
        Fill::linear(vec2(-30.0, 0.0), vec2(30.0, 10.0), stops)
    };
    let middle = vec2(WIDTH as f32, HEIGHT as f32) / 2.0;
    assert_agree(2, 20, |_, rng| {
        let shapes = Vec::from_iter((0..14).map(|kind| (solid(rng, kind), pose(rng), fill(rng))));
        let together = on_screen(|canvas| {
            for (shape, pose, fill) in &shapes {
                canvas.fill(shape, *pose, fill.clone());
            }
        });
        // Each is drawn on a picture of those before it, and so can hide none of them.
        let mut so_far = on_screen(|_| {});
        for (shape, pose, fill) in &shapes {
            let under = Image::from_fn(WIDTH, HEIGHT, |x, y| Color::hex(at(&so_far, x, y)));
            let under = Sprite::new(&under.unwrap()).size(WIDTH as f32, HEIGHT as f32);
            so_far = on_screen(|canvas| {
                canvas.sprite(&under, middle);
                canvas.fill(shape, *pose, fill.clone());
            });
        }
        [together, so_far]
    });
}
