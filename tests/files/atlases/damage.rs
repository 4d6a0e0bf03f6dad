//! A damaged or oversized atlas is refused, and one that opens can be drawn.

use std::time::Duration;

use serde_json::json;
use tickframe::Atlas;
use tickframe::Rng;

use super::writer::{self, File, LAYER, Layer, cel};
use super::{drawn, json};
use crate::mutation::mutate;

/// It has every kind of chunk that is read.
fn everything() -> File {
    let chunks = vec![
        writer::palette(0, &[[0; 4], [255; 4]]),
        writer::tileset(2, [2, 2], &[0, 0, 0, 0, 1, 0, 1, 1]),
        Layer { kind: 1, ..LAYER }.chunk(),
        Layer {
            level: 1,
            blend_mode: 12,
            ..LAYER
        }
        .chunk(),
        Layer { kind: 2, ..LAYER }.chunk(),
        writer::tag("run", [0, 1], 2, 3),
        writer::slice("bar", [1, 1, 3, 3], [1, 1, 1, 1], [0, 0]),
        cel(1).at(1, -1).packed([2, 2], &[1, 0, 0, 1]),
        cel(2).tiles([2, 1], &[1, 1 | 1 << 29]),
    ];
    let mut file = File::new([5, 4], chunks);
    (file.bits, file.flags) = (8, 3);
    file.frames
        .push((50, vec![cel(1).raw([1, 2], &[1, 1]), cel(2).linked(0)]));
    file
}

fn open(file: Vec<u8>) -> tickframe::Result<Atlas> {
    Atlas::from_files([("hero.aseprite", file)])
}

fn draw_all(atlas: &Atlas) {
    let sprites = atlas.sprite_names().map(|name| atlas.sprite(name));
    for sprite in sprites.chain(atlas.animation_names().map(|name| atlas.animation(name))) {
        drawn(&sprite.unwrap(), Duration::from_millis(250), 4, 4);
    }
}

#[test]
fn a_damaged_aseprite_file_opens_or_is_refused() {
    let (original, mut rng) = (everything().bytes(), Rng::new(1));
    draw_all(&open(original.clone()).unwrap());
    let mut opened = 0;
    for _ in 0..3000 {
        let mut file = original.clone();
        // Another size of canvas would only be slow.
        let at = 12 + rng.below(file.len() as u32 - 12) as usize;
        file[at] = [0, 1, 2, 127, 255, rng.below(256) as u8][rng.below(6) as usize];
        opened += open(file).map_or(0, |atlas| {
            draw_all(&atlas);
            1
        });
    }
    assert!((1000..2700).contains(&opened), "{opened}");
    for length in 6..original.len() {
        let error = open(original[..length].to_vec()).unwrap_err();
        assert!(error.to_string().contains("cut off"), "{error}");
    }
}

#[test]
fn a_damaged_json_atlas_opens_or_is_refused() {
    let (original, sheet) = (json::as_list().to_string(), json::sheet());
    let words = [
        "0", "-1", "1", "7", "32767", "-32768", "1e9", "0.5", "null", "[]", "{}", "\"\"",
    ];
    let (mut rng, mut opened) = (Rng::new(2), 0);
    for _ in 0..1500 {
        let text = mutate(original.as_bytes(), &words, &mut rng);
        if let Ok(atlas) = Atlas::from_files([("sheet.json", &text), ("sheet.png", &sheet)]) {
            draw_all(&atlas);
            opened += 1;
        }
    }
    assert!((100..1200).contains(&opened), "{opened}");
}

#[test]
fn damaged_pixels_are_named_by_their_frame_and_layer() {
    let mut file = everything();
    *file.frames[0].1[7].1.last_mut().unwrap() ^= 1;
    assert_eq!(
        open(file.bytes()).unwrap_err().to_string(),
        "hero.aseprite: frame 1, layer \"Ink\": its pixels are cut off or damaged"
    );
}

#[test]
fn what_is_past_a_limit_is_refused_before_it_is_unpacked() {
    let refusal = |file: File| open(file.bytes()).unwrap_err().to_string();
    let huge_cel = vec![LAYER.chunk(), cel(0).packed([65_535; 2], &[])];
    assert!(refusal(File::new([1, 1], huge_cel)).contains("limit of 2^28"));
    let mut many_frames = File::new([8192; 2], vec![]);
    many_frames.frames.resize(5, (1, vec![]));
    assert!(refusal(many_frames).contains("limit of 2^28"));
    let many_tiles = vec![
        writer::tileset(u32::MAX, [65_535; 2], &[]),
        Layer { kind: 2, ..LAYER }.chunk(),
        cel(0).tiles([0, 0], &[]),
    ];
    assert!(refusal(File::new([1, 1], many_tiles)).contains("limit of 2^28"));
    assert!(refusal(File::new([1, 1], vec![LAYER.chunk(); 4097])).contains("limit of 4096"));
    assert!(refusal(File::new([20_000, 1], vec![])).contains("16384"));

    let frame = json!({"frame": {"x": 0, "y": 0, "w": 1, "h": 1}});
    let atlas = |count: usize, tags: usize| {
        let tags = vec![json!({"name": "all", "from": 0, "to": count - 1}); tags];
        json::open(json!({"frames": vec![&frame; count], "meta": {"frameTags": tags}}).to_string())
    };
    assert!(
        atlas(16_385, 0)
            .unwrap_err()
            .to_string()
            .contains("limit of 16384")
    );
    assert!(
        atlas(1024, 1025)
            .unwrap_err()
            .to_string()
            .contains("limit of 1048576")
    );
}
