//! Things that tile leave no gap, and small sprites are smooth.

use tickframe::prelude::*;
use tickframe::{Result, Rng};

use crate::support::*;

/// A camera at any place and zoom that sees only the middle of a grid.
fn any_view(rng: &mut Rng, snap: bool) -> Camera {
    let center = vec2(rng.range(-1.0..1.0), rng.range(-1.0..1.0));
    let height = [rng.range(3.0..11.0), 110.0 / (10 + rng.below(9)) as f32];
    Camera::new(center, height[usize::from(rng.chance(0.3))]).pixel_snap(snap)
}

fn cells() -> impl Iterator<Item = Vec2> {
    (-10..=10_i8).flat_map(|x| (-8..=8_i8).map(move |y| vec2(x.into(), y.into())))
}

#[test]
fn fixed_shapes_of_one_colour_show_no_hairline_between_them() -> Result<()> {
    let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(Vec2::from);
    for seed in 0..24 {
        let rng = &mut Rng::new(seed);
        let color = Color::WHITE.with_alpha([255, 255, 120][seed as usize % 3]);
        let angle = [0.0, 0.05][usize::from(seed % 8 >= 4)];
        let halves = Look::shape(Shape::polygon(corners[..3].to_vec()), color).with(Look::shape(
            Shape::polygon([corners[2], corners[3], corners[0]]),
            color,
        ));
        let look = [Look::shape(Shape::rect(1.0, 1.0), color), halves][seed as usize % 2].clone();
        let mut world = stage();
        world.set_camera(any_view(rng, seed % 4 >= 2))?;
        for cell in cells() {
            let at = Vec2::from_angle(angle).rotate(cell);
            world.spawn(Body::decor(look.clone()).at(at.x, at.y).angle(angle))?;
        }
        let even = vec![0x01_0101 * u32::from(color.a); (WIDTH * HEIGHT) as usize];
        let error = worst(&picture(&world, |_| {}), &even);
        assert!(error <= 3, "seed {seed} is off by {error}");
    }
    Ok(())
}

#[test]
fn chunks_of_several_layers_look_like_one_piece() -> Result<()> {
    let layers = |width: f32| {
        let grass = Look::shape(Shape::rect(width, 1.0), Color::GREEN).at(vec2(0.0, 1.93));
        Look::shape(Shape::rect(width, 4.0), Color::YELLOW).with(grass)
    };
    let (mut whole, mut chunked) = (stage(), stage());
    whole.spawn(Body::decor(layers(30.0)))?;
    for index in -4..=4_i8 {
        let chunk = Body::dynamic(Shape::circle(0.1)).look(layers(2.37));
        let id = chunked.spawn(chunk.at(2.37 * f32::from(index), 0.0))?;
        chunked.body_mut(id)?.set_body_type(BodyType::Fixed);
    }
    let [whole, chunked] = [whole, chunked].map(|world| picture(&world, |_| {}));
    let error = worst(&whole, &chunked);
    assert!(error <= 3, "off by {error}");
    Ok(())
}

#[test]
fn snapped_sprites_on_a_grid_show_no_background_at_any_zoom() -> Result<()> {
    let image = Image::from_fn(8, 8, |_, _| Color::WHITE)?;
    for seed in 0..60 {
        let sampling = [Sampling::Nearest, Sampling::Bilinear][seed as usize % 2];
        let sprite = Sprite::new(&image).sampling(sampling);
        let mut world = stage();
        world.set_camera(any_view(&mut Rng::new(seed), true))?;
        let by_canvas = picture(&world, |frame| {
            cells().for_each(|cell| frame.world().sprite(&sprite, cell));
        });
        for cell in cells() {
            let turn = std::f32::consts::FRAC_PI_2 * cell.x;
            let tile = Body::decor(Look::sprite(sprite.clone())).angle(turn);
            world.spawn(tile.at(cell.x, cell.y))?;
        }
        for pixels in [by_canvas, picture(&world, |_| {})] {
            assert!(pixels.iter().all(|p| *p == 0xff_ffff), "seed {seed}");
        }
    }
    Ok(())
}

#[test]
fn a_sprite_drawn_small_shows_the_mean_of_its_pixels_and_none_of_its_neighbours() -> Result<()> {
    // One line in four is lit. The next cell of the sheet is red.
    let texel = |x: u32, _| match x {
        250.. => Color::RED,
        _ if x.is_multiple_of(4) => Color::BLUE,
        _ => Color::BLACK,
    };
    let sprite = Sheet::new(&Image::from_fn(500, 250, texel)?, 250, 250)?.sprite(0)?;
    for sampling in [Sampling::Bilinear, Sampling::Nearest] {
        for (width, height) in [(31.25, 31.25), (20.0, 100.0), (13.7, 13.7)] {
            let sprite = sprite.clone().size(width, height).sampling(sampling);
            let pixels = on_screen(|canvas| canvas.sprite(&sprite, vec2(75.3, 55.0)));
            assert!(pixels.iter().all(|pixel| pixel >> 16 == 0));
            for x in 71..80 {
                let blue = at(&pixels, x, 55);
                assert!(blue.abs_diff(64) <= 8, "{blue} at a width of {width}");
            }
        }
    }
    Ok(())
}
