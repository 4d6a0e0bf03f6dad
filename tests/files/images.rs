//! Image files in and out.

use png::{BitDepth, ColorType};
use tickframe::{Color, Image};

use crate::maps;

/// One row of two pixels.
fn png(color_type: ColorType, depth: BitDepth, row: &[u8], transparency: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(color_type);
    encoder.set_depth(depth);
    if color_type == ColorType::Indexed {
        encoder.set_palette(&[255, 0, 0, 0, 0, 255][..]);
    }
    if !transparency.is_empty() {
        encoder.set_trns(transparency);
    }
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(row).unwrap();
    writer.finish().unwrap();
    bytes
}

#[test]
fn every_colour_type_and_depth_gives_premultiplied_pixels() {
    use BitDepth::{Eight, Four, One, Sixteen};
    use ColorType::{Grayscale, GrayscaleAlpha, Indexed, Rgb, Rgba};

    let check = |color_type, depth, row: &[u8], transparency: &[u8], pixels: [u32; 2]| {
        let image = Image::from_png(&png(color_type, depth, row, transparency)).unwrap();
        assert_eq!(image.pixels(), pixels, "{color_type:?} {depth:?}");
    };
    check(Grayscale, One, &[0x80], &[], [0xffffffff, 0xff000000]);
    check(
        Grayscale,
        Sixteen,
        &[9, 255, 200, 0],
        &[],
        [0xff090909, 0xffc8c8c8],
    );
    check(Grayscale, Eight, &[7, 8], &[0, 7], [0, 0xff080808]);
    check(
        GrayscaleAlpha,
        Eight,
        &[255, 51, 9, 0],
        &[],
        [0x33333333, 0],
    );
    check(Indexed, Four, &[0x01], &[51], [0x33330000, 0xff0000ff]);
    check(Rgb, Eight, &[1, 2, 3, 1, 2, 3], &[], [0xff010203; 2]);
    check(Rgba, Sixteen, &[51; 16], &[], [0x330a0a0a; 2]);
}

#[test]
fn jpeg_gif_and_bmp_files_open_whatever_their_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("misnamed.png");
    for (name, bytes) in maps::other_formats() {
        std::fs::write(&path, &bytes).unwrap();
        let image = Image::open(&path).unwrap();
        assert_eq!((image.width(), image.height()), (16, 8), "{name}");
        let tolerance = if name == "a.jpg" { 3 } else { 0 };
        for (x, expected) in [(2, 0xffc82828_u32), (13, 0xff2828c8)] {
            let found = image.pixels()[x];
            let mut channels = found.to_be_bytes().into_iter().zip(expected.to_be_bytes());
            let is_near = channels.all(|(a, b)| a.abs_diff(b) <= tolerance);
            assert!(is_near, "{name}: {found:08x}");
        }

        std::fs::write(&path, &bytes[..30]).unwrap();
        let message = Image::open(&path).unwrap_err().to_string();
        let has_cause = message.contains("is cut off") || message.contains("is damaged");
        assert!(has_cause && message.contains("misnamed.png"), "{message}");
    }
}

#[test]
fn a_bmp_of_one_bit_a_pixel_has_its_palettes_colours() {
    let header: [u32; 13] = [70, 0, 62, 40, 3, 2, 1 << 16 | 1, 0, 8, 0, 0, 2, 0];
    let (palette, rows_from_the_bottom) = ([0x112233, 0x445566], [0b1010_0000, 0b0110_0000]);
    let words = header.iter().chain(&palette).chain(&rows_from_the_bottom);
    let mut bmp = b"BM".to_vec();
    bmp.extend(words.flat_map(|word| word.to_le_bytes()));
    let expected = [0, 1, 1, 1, 0, 1].map(|index| 0xff000000 | palette[index]);
    assert_eq!(Image::from_png(&bmp).unwrap().pixels(), expected);
}

#[test]
fn a_saved_image_opens_with_the_same_pixels_at_every_opacity() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ramp.png");
    let image = Image::from_fn(256, 256, |x, y| Color::rgba(x as u8, 255, 3, y as u8)).unwrap();
    image.save_png(&path).unwrap();
    assert!(Image::open(&path).unwrap().pixels() == image.pixels());
}

#[test]
fn a_huge_image_is_refused_from_its_header() {
    for (width, height, cause) in [(100_000, 1, "width"), (16_000, 16_000, "pixel count")] {
        let mut bytes = Vec::new();
        let header = png::Encoder::new(&mut bytes, width, height).write_header();
        drop(header.unwrap());
        let message = Image::from_png(&bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_cut_off_damaged_or_foreign_image_is_called_that() {
    let refusal = |bytes: &[u8]| Image::from_png(bytes).unwrap_err().to_string();
    let mut bytes = png(ColorType::Rgb, BitDepth::Eight, &[1; 6], &[]);
    assert!(refusal(&bytes[..45]).contains("cut off"));
    bytes[20] ^= 1;
    assert!(refusal(&bytes).contains("damaged"));
    assert!(refusal(b"\xff\xd8\xff\xe0").contains("the JPEG is"));
    assert!(refusal(b"RIFF....WEBP").contains("is WebP; save it as PNG"));
}

#[test]
fn a_format_that_is_not_read_is_refused_by_its_name() {
    let tga = b"\0\0\x02\0\0\0\0\0\0\0\0\0\x01\0\x01\0\x18\0abc";
    let in_utf16 = "\u{feff}<svg/>".encode_utf16().flat_map(u16::to_le_bytes);
    let files: [(&[u8], &str); 16] = [
        (b"", "is empty"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "is SVG"),
        (
            b"\xef\xbb\xbf\r\n<?xml version='1.0'?><!-- by --><svg/>",
            "is SVG",
        ),
        (&Vec::from_iter(in_utf16), "is SVG"),
        (b"<!DOCTYPE html><html><svg/>", "is a web page"),
        (b"<?xml version='1.0'?><tileset/>", "is XML"),
        (b"\0\0\0\x1cftypavif", "is AVIF"),
        (b"\0\0\0\x18ftypheic", "is HEIF"),
        (b"8BPS\0\x01", "(PSD)"),
        (b"II*\0\x08\0\0\0", "is TIFF"),
        (b"qoif\0\0\0\x01", "is QOI"),
        (b"gimp xcf v011", "(XCF)"),
        (b"\xff\x0a\xfa", "is JPEG XL"),
        (tga, "is TGA"),
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
        (b"nothing that has a name at all", "of an unknown format"),
    ];
    for (bytes, name) in files {
        let message = Image::from_png(bytes).unwrap_err().to_string();
        assert!(message.contains(name), "{name}: {message}");
    }
}

/// Three blocks across and two down, each of its own grey, with an EXIF orientation.
fn photo(orientation: u8) -> Vec<u8> {
    let grey = |index: u32| (40 * (index / 24 / 8 * 3 + index % 24 / 8)) as u8;
    let mut jpeg = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 100);
    let pixels = Vec::from_iter((0..24 * 16).map(grey));
    (encoder.encode(&pixels, 24, 16, image::ExtendedColorType::L8)).unwrap();
    let exif = b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
    [&jpeg[..2], exif, &[orientation], &[0; 6], &jpeg[2..]].concat()
}

#[test]
fn a_photo_is_turned_upright_in_each_exif_orientation() {
    // The blocks row by row, from where the standard puts the stored first row and first column.
    let upright = [
        "012 345", "210 543", "543 210", "345 012", "03 14 25", "30 41 52", "52 41 30", "25 14 03",
    ];
    let undefined = [(0, upright[0]), (9, upright[0])];
    for (orientation, expected) in (1..).zip(upright).chain(undefined) {
        let image = Image::from_png(&photo(orientation)).unwrap();
        let block = |pixel: &u32| (((pixel & 0xff) + 20) / 40).to_string();
        let rows = image.pixels().chunks(image.width() as usize).step_by(8);
        let rows = rows.map(|row| String::from_iter(row.iter().step_by(8).map(block)));
        assert_eq!(Vec::from_iter(rows).join(" "), expected, "{orientation}");
    }
}

#[test]
fn a_map_shows_a_photo_as_it_is_stored_as_tiled_does() {
    let layer = r#"<imagelayer><image source="photo.jpg"/></imagelayer>"#;
    let [plain, turned] = [1, 6].map(|orientation| {
        let files = [("photo.jpg", &photo(orientation)[..])];
        maps::Picture::of(&maps::open_with(&maps::tmx(6, 4, "", layer), &files).unwrap())
    });
    assert_ne!(plain.at(4, 4), plain.at(20, 12));
    turned.assert_is(|x, y| plain.at(x, y));
}
