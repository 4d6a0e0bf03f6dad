//! `Gif`: its timing, its colours and its failures.

use std::time::Duration;

use animation::{Shown, length, play};
use tickframe::{Color, Gif, Image, Rng};

use crate::{animation, heap};

const MS: Duration = Duration::from_millis(1);

fn flat(rgb: u32) -> Image {
    Image::from_fn(4, 4, |_, _| Color::hex(rgb)).unwrap()
}

fn rgb(frame: &Shown) -> u32 {
    frame.pixels[0] & 0xff_ffff
}

fn written(pictures: impl IntoIterator<Item = (Image, Duration)>) -> Vec<Shown> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut pictures = pictures.into_iter().peekable();
    let (first, _) = pictures.peek().unwrap();
    let mut gif = Gif::create(&file, first.width(), first.height()).unwrap();
    for (image, duration) in pictures {
        gif.add(&image, duration).unwrap();
    }
    gif.finish().unwrap();
    play(file)
}

#[test]
fn at_any_rate_each_picture_is_shown_at_its_time_and_the_last_ends_it() {
    for hz in [1, 7, 30, 50, 60, 100, 144, 1000] {
        let period = Duration::from_secs(1) / hz;
        let shown = written((0..10 * hz).map(|number| (flat(number), period)));
        assert!(length(&shown).abs_diff(1000) <= 2, "{hz} Hz");
        assert!(shown.len() as u32 >= 10 * hz.min(30), "{hz} Hz");
        let (last, others) = shown.split_last().unwrap();
        assert_eq!(rgb(last), 10 * hz - 1);
        for (index, frame) in others.iter().enumerate() {
            let due = f64::from(rgb(frame)) * 100.0 / f64::from(hz);
            let begins = f64::from(length(&others[..index]));
            assert!((begins - due).abs() < 0.51, "{hz} Hz: {begins}, not {due}");
        }
    }
}

#[test]
fn a_long_picture_is_not_lost_behind_a_short_one() {
    let pictures = [(1, 0), (2, 5), (3, 995), (4, 500)];
    let shown = written(pictures.map(|(color, ms)| (flat(color), ms * MS)));
    let frames = Vec::from_iter(shown.iter().map(|frame| (rgb(frame), frame.delay)));
    assert_eq!(frames, [(3, 100), (4, 50)]);
}

#[test]
fn a_picture_may_last_longer_than_a_delay_can_say() {
    for hundredths in [65_535, 65_536, 360_000] {
        let shown = written([(flat(7), hundredths * 10 * MS)]);
        assert_eq!(length(&shown), hundredths);
        assert!(shown.iter().all(|frame| rgb(frame) == 7));
    }
}

#[test]
fn pictures_of_255_colours_are_exact() {
    let mut rng = Rng::new(1);
    let pictures = [(); 5].map(|()| {
        let colors = [(); 254].map(|()| Color::hex(rng.below(1 << 24)));
        let (left, top) = (rng.below(20), rng.below(20));
        let pixel = |x, y| match (left..left + 30).contains(&x) && (top..top + 30).contains(&y) {
            true => colors[rng.below(254) as usize],
            false => Color::BLACK,
        };
        Image::from_fn(60, 50, pixel).unwrap()
    });
    let shown = written(pictures.clone().map(|image| (image, 100 * MS)));
    assert_eq!(shown.len(), pictures.len());
    for (frame, picture) in shown.iter().zip(&pictures) {
        assert!(frame.pixels == picture.pixels());
    }
}

#[test]
fn among_thousands_of_colours_flat_areas_stay_exact_and_the_rest_close() {
    // A patch of gradient slides over two greys that are nearly the same.
    let picture = |left: u32| {
        let pixel = |x: u32, y: u32| match x.checked_sub(left) {
            Some(x @ ..64) if y < 64 => Color::rgb(4 * x as u8, 4 * y as u8, 0),
            _ => Color::hex(0x808080 + y % 2),
        };
        Image::from_fn(200, 80, pixel).unwrap()
    };
    let shown = written((0..5).map(|step| (picture(30 * step), 100 * MS)));
    for (actual, expected) in shown[4].pixels.iter().zip(picture(120).pixels()) {
        let tolerance = if expected & 0xff == 0 { 16 } else { 0 };
        for (actual, expected) in actual.to_be_bytes().into_iter().zip(expected.to_be_bytes()) {
            assert!(actual.abs_diff(expected) <= tolerance);
        }
    }
}

#[test]
fn a_gif_that_is_dropped_or_empty_is_still_whole() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut gif = Gif::create(&file, 4, 4).unwrap();
    gif.add(&flat(9), 50 * MS).unwrap();
    drop(gif);
    assert_eq!(rgb(&play(&file)[0]), 9);
    Gif::create(&file, 4, 4).unwrap().finish().unwrap();
    assert_eq!(play(&file)[0].pixels, [0xff00_0000; 16]);
}

#[test]
fn a_long_animation_needs_no_more_memory_than_a_short_one() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let peak = |frames: u32| {
        let ((), usage) = heap::measure(|| {
            let mut gif = Gif::create(&file, 4, 4).unwrap();
            (0..frames).for_each(|number| gif.add(&flat(number), 20 * MS).unwrap());
        });
        usage.peak_bytes
    };
    assert_eq!(peak(5000), peak(50));
}

#[test]
fn a_wrong_size_duration_or_path_is_an_error_that_names_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gif");
    let create = |width, height| Gif::create(&path, width, height);
    let nowhere = Gif::create(folder.path().join("gone/a.gif"), 4, 4);
    for (result, words) in [
        (create(0, 4).map(drop), "width"),
        (create(4, 70_000).map(drop), "height"),
        (create(5, 4).unwrap().add(&flat(0), MS), "5x4"),
        (create(4, 4).unwrap().add(&flat(0), Duration::MAX), "year"),
        (nowhere.map(drop), "gone"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
