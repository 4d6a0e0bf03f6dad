//! The same frames come out of every form of an atlas, however it was packed or saved.

use std::time::Duration;

use serde_json::{Value, json};
use tickframe::Atlas;
use tickframe::Result;
use tickframe::prelude::*;

use super::{drawn, played};

/// A frame of 8x6 pixels, of which 3x2 at (4, 1) are not clear.
fn frame_pixel(x: u32, y: u32) -> Color {
    let is_inside = (4..7).contains(&x) && (1..3).contains(&y);
    if is_inside {
        Color::rgb(30 * x as u8, 90 * y as u8, 9)
    } else {
        Color::TRANSPARENT
    }
}

/// That frame whole at (0, 0), trimmed at (9, 0), trimmed and turned clockwise at (13, 0), and trimmed
/// inside a pixel of padding at (9, 4).
pub fn sheet() -> Vec<u8> {
    let image = Image::from_fn(16, 8, |x, y| match (x, y) {
        (0..=7, _) => frame_pixel(x, y),
        (9..12, 0..2) => frame_pixel(x - 5, y + 1),
        (13..15, 0..3) => frame_pixel(4 + y, 15 - x),
        (10..13, 5..7) => frame_pixel(x - 6, y - 4),
        _ => Color::TRANSPARENT,
    });
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sheet.png");
    image.unwrap().save_png(&path).unwrap();
    std::fs::read(path).unwrap()
}

fn rect([x, y, w, h]: [i32; 4]) -> Value {
    json!({"x": x, "y": y, "w": w, "h": h})
}

fn frames() -> Vec<Value> {
    let frame = |number: u32, packed: [i32; 4], kept: [i32; 4], rotated: bool| {
        json!({
            "filename": format!("hero/walk_{number}.png"),
            "frame": rect(packed),
            "rotated": rotated,
            "trimmed": true,
            "spriteSourceSize": rect(kept),
            "sourceSize": {"w": 8, "h": 6},
            "duration": if number == 9 { 200 } else { 100 },
        })
    };
    vec![
        frame(8, [0, 0, 8, 6], [0, 0, 8, 6], false),
        frame(9, [9, 0, 3, 2], [4, 1, 3, 2], false),
        frame(10, [13, 0, 3, 2], [4, 1, 3, 2], true),
        frame(11, [9, 4, 5, 4], [4, 1, 3, 2], false),
        frame(12, [13, 0, 2, 3], [4, 1, 3, 2], true),
    ]
}

pub fn as_list() -> Value {
    let tag = json!({"name": "back", "from": 1, "to": 3, "direction": "reverse", "repeat": "2"});
    let key = json!({"frame": 2, "bounds": rect([5, 0, 3, 2]), "pivot": {"x": 0, "y": 2}});
    let meta = json!({
        "image": "sheet.png",
        "size": {"w": 16, "h": 8},
        "frameTags": [tag],
        "slices": [{"name": "corner", "color": "#0000ffff", "keys": [key]}],
    });
    json!({"frames": frames(), "meta": meta})
}

pub fn open(text: impl Into<Vec<u8>>) -> Result<Atlas> {
    Atlas::from_files([("art/sheet.json", text.into()), ("art/sheet.png", sheet())])
}

#[track_caller]
fn assert_is_whole(atlas: &Atlas) {
    let expected = Image::from_fn(8, 6, frame_pixel).unwrap();
    for number in 8..13 {
        let sprite = atlas.sprite(&format!("hero/walk_{number}")).unwrap();
        assert_eq!(
            drawn(&sprite, Duration::ZERO, 8, 6).pixels(),
            expected.pixels(),
            "{number}"
        );
    }
    assert_eq!(
        played(&atlas.animation("hero/walk").unwrap()),
        "011234011234"
    );
}

#[test]
fn trimmed_rotated_and_padded_frames_are_the_frame_that_was_packed() {
    let atlas = open(as_list().to_string()).unwrap();
    assert_is_whole(&atlas);
    let flipped = Image::from_fn(8, 6, |x, y| frame_pixel(7 - x, y)).unwrap();
    let mut target = tickframe::RenderTarget::new(8, 6).unwrap();
    let sprite = atlas.pixel_size(1.0).frame(2).unwrap().flip_x(true);
    let picture = target.draw(|canvas| canvas.sprite(&sprite, vec2(4.0, 3.0)));
    assert_eq!(picture.pixels(), flipped.pixels());
}

#[test]
fn a_map_of_frames_is_the_same_as_a_list_even_with_its_keys_sorted() {
    let mut atlas = as_list();
    let named = frames().into_iter().map(|mut frame| {
        let name = frame.as_object_mut().unwrap().remove("filename").unwrap();
        (name.as_str().unwrap().to_owned(), frame)
    });
    atlas["frames"] = Value::Object(named.collect());
    let text = atlas.to_string();
    assert!(text.find("walk_10") < text.find("walk_8"));
    for text in [text, as_list().to_string()] {
        let atlas = open(text).unwrap();
        assert_is_whole(&atlas);
        assert_eq!(played(&atlas.animation("back").unwrap()), "210021000000");
    }
}

#[test]
fn the_forms_for_phaser_and_pixijs_give_pivots_borders_and_animations() {
    let mut frames = frames();
    frames[0]["scale9Borders"] = rect([1, 1, 6, 4]);
    frames[1]["anchor"] = json!({"x": 0.5, "y": 1});
    let page = |frames: &[Value]| json!({"image": "sheet.png", "frames": frames});
    let animations = json!({"hop": ["hero/walk_9.png", "hero/walk_8.png"]});
    let text =
        json!({"textures": [page(&frames[..2]), page(&frames[2..])], "animations": animations});
    let atlas = open(text.to_string()).unwrap().pixel_size(1.0);
    assert_is_whole(&atlas);
    assert_eq!(played(&atlas.animation("hop").unwrap()), "001001001001");
    assert_eq!(atlas.frame(0).unwrap().slices(Duration::ZERO).count(), 9);
    assert_eq!(
        atlas.frame(1).unwrap().view(Duration::ZERO).offset,
        vec2(1.5, 4.0)
    );
}

#[test]
fn a_slice_of_a_trimmed_frame_has_what_the_whole_frame_has_there() {
    let corner = open(as_list().to_string())
        .unwrap()
        .sprite("corner")
        .unwrap();
    let expected = Image::from_fn(3, 2, |x, y| frame_pixel(x + 5, y)).unwrap();
    assert_eq!(
        drawn(&corner, Duration::ZERO, 3, 2).pixels(),
        expected.pixels()
    );
}

#[test]
fn an_atlas_as_people_save_it_is_the_same_atlas() {
    let clean = serde_json::to_string_pretty(&as_list()).unwrap();
    let utf16 = [0xfeff].into_iter().chain(clean.encode_utf16());
    let texts = [
        format!("\u{feff}// By hand\n{}", clean.replace('\n', "\r\n")),
        clean
            .replace("\"w\": 8\n", "\"w\": 8.0,\n")
            .replace("true", "TRUE"),
        clean.replace("sourceSize", "source_size"),
        clean.replace("\"sheet.png", r#""C:\\Users\\Art\\sheet.png"#),
        clean.replace("\"sheet.png", "\"../exports/sheet.png"),
        clean.replace("\"image\": \"sheet.png\",", ""),
    ];
    for text in texts {
        assert_ne!(text, clean);
        assert_is_whole(&open(text).unwrap());
    }
    assert_is_whole(&open(Vec::from_iter(utf16.flat_map(u16::to_le_bytes))).unwrap());
}

#[test]
fn a_mistake_is_named_with_its_place() {
    let clean = serde_json::to_string_pretty(&as_list()).unwrap();
    let cases = [
        (
            "\"duration\": 200",
            "\"duraton\": 200",
            "did you mean \"duration\"?",
        ),
        (
            "\"duration\": 200",
            "\"duration\": -1",
            "\"hero/walk_9.png\": duration must be",
        ),
        (
            "\"x\": 13",
            "\"x\": 15",
            "2x3 region at (15, 0) is not inside the 16x8 image",
        ),
        (
            "\"x\": 13",
            "\"x\": 1.5",
            "x must be a whole number of pixels",
        ),
        (
            "\"w\": 16",
            "\"w\": 32",
            "for a picture of 32x8, but that is 16x8",
        ),
        (
            "\"to\": 3",
            "\"to\": 5",
            "from frame 1 to 5, but the frames are 0 to 4",
        ),
        ("\"reverse\"", "\"revers\"", "did you mean \"reverse\"?"),
        ("sheet.png", "shet.png", "art/shet.png"),
        (
            "\"trimmed\": true",
            "\"triangles\": []",
            "pack the atlas as rectangles",
        ),
    ];
    for (right, wrong, cause) in cases {
        let error = open(clean.replacen(right, wrong, 1))
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with("art/sheet.json: line ") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn another_format_is_refused_by_its_name() {
    let cases: [(&[u8], &str); 7] = [
        (
            b"<?xml version='1.0'?><TextureAtlas imagePath='a.png'>",
            "XML atlas",
        ),
        (b"<?xml version='1.0'?><plist version='1.0'>", "plist"),
        (b"a.png\nsize: 64, 64\nformat: RGBA8888\n", "libGDX"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "SVG"),
        (br#"{"skeleton": {}}"#, "Spine"),
        (br#"{"tilewidth": 16}"#, "`Map`"),
        (&sheet(), "is a picture"),
    ];
    for (file, name) in cases {
        let error = open(file).unwrap_err().to_string();
        assert!(error.contains(name), "{error}");
    }
}
