//! Writes small Tiled maps and their images in memory. Tiles are 4 pixels, and so is a metre.

#![allow(dead_code, reason = "each test file uses a part")]

use std::io::Write;

use base64::Engine;
use tickframe::{Image, Map, Renderer, Result, Sample, Simulation};

pub const WHITE: u32 = 0xffffff;
pub const FLIP_H: u32 = 1 << 31;
pub const FLIP_V: u32 = 1 << 30;
pub const FLIP_D: u32 = 1 << 29;

/// The colour of a pixel of `sheet.png`, which says where it came from.
pub fn texel(x: u32, y: u32) -> u32 {
    (x * 16) << 16 | (y * 16) << 8 | 0x80
}

/// An opaque PNG from `0xRRGGBB` pixels.
pub fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> u32) -> Vec<u8> {
    let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let samples = places.flat_map(|(x, y)| pixel(x, y).to_be_bytes().into_iter().skip(1));
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header().unwrap();
    writer
        .write_image_data(&samples.collect::<Vec<u8>>())
        .unwrap();
    writer.finish().unwrap();
    bytes
}

/// A map of `width` by `height` tiles.
pub fn tmx(width: u32, height: u32, attributes: &str, content: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="{width}" height="{height}" tilewidth="4" tileheight="4" {attributes}>
{content}
</map>"#
    )
}

/// The 4 by 4 tiles of `sheet.png`, from gid 1.
pub fn tileset(attributes: &str, content: &str) -> String {
    format!(
        r#"<tileset firstgid="1" name="sheet" tilewidth="4" tileheight="4" {attributes}><image source="sheet.png"/>{content}</tileset>"#
    )
}

pub fn layer(attributes: &str, gids: &[u32]) -> String {
    format!("<layer {attributes}>{}</layer>", data("csv", gids))
}

pub fn data(format: &str, gids: &[u32]) -> String {
    let (attributes, content) = encode(format, gids);
    format!("<data {attributes}>{content}</data>")
}

pub const FORMATS: [&str; 6] = ["xml", "csv", "base64", "gzip", "zlib", "zstd"];

/// The attributes of a `<data>`, and its content.
pub fn encode(format: &str, gids: &[u32]) -> (String, String) {
    let spell = |one: fn(&u32) -> String| gids.iter().map(one).collect::<Vec<_>>();
    let raw: Vec<u8> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let level = flate2::Compression::fast();
    let packed = match format {
        "xml" => {
            let tiles = spell(|gid| format!(r#"<tile gid="{gid}"/>"#));
            return (String::new(), tiles.join("\n").replace(r#" gid="0""#, ""));
        }
        "csv" => return (r#"encoding="csv""#.into(), spell(u32::to_string).join(",")),
        "base64" => return (r#"encoding="base64""#.into(), base64(&raw)),
        "gzip" => {
            let mut encoder = flate2::write::GzEncoder::new(Vec::new(), level);
            encoder.write_all(&raw).unwrap();
            encoder.finish().unwrap()
        }
        "zlib" => {
            let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), level);
            encoder.write_all(&raw).unwrap();
            encoder.finish().unwrap()
        }
        _ => {
            ruzstd::encoding::compress_to_vec(&raw[..], ruzstd::encoding::CompressionLevel::Fastest)
        }
    };
    let attributes = format!(r#"encoding="base64" compression="{format}""#);
    (attributes, base64(&packed))
}

pub fn base64(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

/// String properties, from `name=value` words.
pub fn properties(pairs: &str) -> String {
    let pairs = pairs
        .split_whitespace()
        .filter_map(|pair| pair.split_once('='));
    let list = pairs.map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#));
    format!("<properties>{}</properties>", list.collect::<String>())
}

/// Opens `map` as `level.tmx`, beside `sheet.png` and `others`.
pub fn open_with(map: &str, others: &[(&str, &[u8])]) -> Result<Map> {
    let sheet = png(16, 16, texel);
    let own = [("level.tmx", map.as_bytes()), ("sheet.png", &sheet)];
    Map::from_files(own.into_iter().chain(others.iter().copied()))
}

pub fn open(map: &str) -> Map {
    open_with(map, &[]).unwrap()
}

pub fn run(simulation: &mut Simulation<()>, ticks: u32) {
    for _ in 0..ticks {
        simulation.step(&[]).unwrap();
    }
}

#[derive(Debug)]
pub struct Picture(Image);

impl Picture {
    /// The whole map at its own size.
    pub fn of(map: &Map) -> Self {
        Self::take(&mut Simulation::new(map.world(), ()), map.pixel_size())
    }

    pub fn take(simulation: &mut Simulation<()>, size: (u32, u32)) -> Self {
        Self::of_sample(&simulation.sample(), size)
    }

    pub fn of_sample(sample: &Sample<'_, ()>, (width, height): (u32, u32)) -> Self {
        let shot = Renderer::new().screenshot(sample, width, height, |_| Ok(()));
        Self(shot.unwrap())
    }

    pub fn at(&self, x: u32, y: u32) -> u32 {
        self.0.pixels()[(y * self.0.width() + x) as usize] & 0xffffff
    }

    #[track_caller]
    pub fn assert_is(&self, expected: impl Fn(u32, u32) -> u32) {
        self.assert_near(0, expected);
    }

    #[track_caller]
    pub fn assert_near(&self, levels: u8, expected: impl Fn(u32, u32) -> u32) {
        for y in 0..self.0.height() {
            for x in 0..self.0.width() {
                let (found, expected) = (self.at(x, y), expected(x, y));
                let mut channels = found.to_be_bytes().into_iter().zip(expected.to_be_bytes());
                assert!(
                    channels.all(|(a, b)| a.abs_diff(b) <= levels),
                    "({x}, {y}) is {found:06x}, not {expected:06x}"
                );
            }
        }
    }
}

/// The pixel of the tile of `sheet.png` with this gid, which has no flips.
pub fn tile_pixel(gid: u32, x: u32, y: u32) -> u32 {
    match gid.checked_sub(1) {
        None => WHITE,
        Some(id) => texel(id % 4 * 4 + x % 4, id / 4 * 4 + y % 4),
    }
}

/// A picture of 16 by 8 pixels in each format but PNG: `0xc82828` on the left, `0x2828c8` on the right.
pub fn other_formats() -> [(&'static str, Vec<u8>); 3] {
    let palette = [0xc8, 0x28, 0x28, 0x28, 0x28, 0xc8];
    let indices: Vec<u8> = (0..128).map(|index| index % 16 / 8).collect();
    let mut encoder = gif::Encoder::new(Vec::new(), 16, 8, &palette).unwrap();
    let frame = gif::Frame::from_indexed_pixels(16, 8, indices.clone(), None);
    encoder.write_frame(&frame).unwrap();

    let header: [u32; 13] = [54 + 384, 0, 54, 40, 16, 8, 24 << 16 | 1, 0, 384, 0, 0, 0, 0];
    let mut bmp = b"BM".to_vec();
    bmp.extend(header.iter().flat_map(|field| field.to_le_bytes()));
    let blue_first = |index: &u8| palette[usize::from(*index) * 3..][..3].iter().rev();
    bmp.extend(indices.iter().flat_map(blue_first));
    [
        ("a.jpg", include_bytes!("../fixtures/red-blue.jpg").to_vec()),
        ("a.gif", encoder.into_inner().unwrap()),
        ("a.bmp", bmp),
    ]
}
