//! Text is wrapped, shaped and drawn from a list of fonts. `scripts/test` installs the fonts.

use std::f32::consts::FRAC_PI_2;

use skrifa::GlyphId;
use tickframe::prelude::*;
use tickframe::{Font, Renderer, Result, Rng};
use vello_cpu::peniko::{Blob, FontData};
use vello_cpu::{Glyph, Pixmap, RenderContext, Resources};

use crate::support::{WIDTH, at, on_screen, worst};

const DEJAVU: &str = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";
const CHINESE: &str = "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc";
const CFF: &str = "/usr/share/fonts/opentype/urw-base35/NimbusSans-Regular.otf";
const PIXEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/platformer/pixel.ttf");
const SIDE: u32 = 200;

fn black(size: f32) -> TextStyle {
    TextStyle::new(size, Color::BLACK)
}

fn bytes(path: &str) -> Vec<u8> {
    std::fs::read(path).expect("scripts/test installs the fonts")
}

/// How dark each pixel is. A metre is ten pixels.
fn picture(angle: f32, draw: impl FnOnce(&Frame<()>)) -> Result<Vec<u8>> {
    let mut world = World::new();
    world.set_camera(Camera::new(Vec2::ZERO, 20.0).angle(angle))?;
    let mut simulation = Simulation::new(world, ());
    let image = Renderer::new().screenshot(&simulation.sample(), SIDE, SIDE, |frame| {
        draw(frame);
        Ok(())
    })?;
    Ok(image.pixels().iter().map(|pixel| !*pixel as u8).collect())
}

fn written(text: &str, top: Vec2, style: &TextStyle) -> Result<Vec<u8>> {
    picture(0.0, |frame| frame.screen().text(text, top, style))
}

/// The bounds of what is drawn.
fn ink(pixels: &[u8]) -> Rect {
    let inked = (0..SIDE * SIDE).filter(|index| pixels[*index as usize] > 0);
    let corners = inked.map(|index| vec2((index % SIDE) as f32, (index / SIDE) as f32));
    let cells = corners.map(|corner| Rect::new(corner, corner + 1.0));
    cells.reduce(Rect::union).expect("something is drawn")
}

/// One glyph as vello_cpu draws it, with the top of its line at (20, 20). It is drawn large and
/// averaged, since vello lets an edge stray from its curve by a quarter of a pixel.
fn vello(file: &[u8], glyph: GlyphId, size: f32) -> Vec<u8> {
    let font = skrifa::Font::new(file.to_vec(), 0).unwrap();
    let line = font.metrics().h_line().unwrap();
    let scale = size / (line.ascender.to_f32() - line.descender.to_f32());
    let glyph = Glyph {
        id: glyph.to_u32(),
        x: 20.0,
        y: (20.0 + line.ascender.to_f32() * scale).round(),
    };
    let (mut context, mut resources) = (RenderContext::new(1600, 1600), Resources::new());
    context.set_transform(vello_cpu::kurbo::Affine::scale(8.0));
    let data = FontData::new(Blob::from(file.to_vec()), 0);
    let run = context.glyph_run(&mut resources, &data).hint(false);
    let run = run.font_size(scale * f32::from(font.units_per_em()));
    run.fill_glyphs([glyph].into_iter()).unwrap();
    context.flush();
    let mut pixmap = Pixmap::new(1600, 1600);
    context.render(&mut pixmap, &mut resources);
    let mut sums = vec![32_u32; 200 * 200];
    for (index, pixel) in pixmap.data().iter().enumerate() {
        sums[index / 1600 / 8 * 200 + index % 1600 / 8] += u32::from(pixel.a);
    }
    sums.into_iter().map(|sum| (sum / 64) as u8).collect()
}

#[test]
fn glyphs_have_the_pixels_that_vello_gives_them() -> Result<()> {
    for (file, characters) in [
        (epaint_default_fonts::HACK_REGULAR.to_vec(), "Hg@%é"),
        (bytes(DEJAVU), "W&ßع"),
        (bytes(CHINESE), "永體"),
        (bytes(CFF), "Sg8"),
    ] {
        let font = Font::from_bytes(file.clone())?;
        let tables = skrifa::Font::new(file.clone(), 0).unwrap();
        for (character, size) in characters.chars().flat_map(|c| [(c, 14.0), (c, 120.0)]) {
            let style = black(size).font(&font);
            let ours = written(&character.to_string(), vec2(20.0, 20.0), &style)?;
            let glyph = tables.charmap().map_unicode(character).unwrap();
            let theirs = vello(&file, glyph, size);
            let errors = || ours.iter().zip(&theirs).map(|(a, b)| a.abs_diff(*b));
            let all_ink: f32 = theirs.iter().copied().map(f32::from).sum();
            let share = errors().map(f32::from).sum::<f32>() / all_ink;
            let worst = errors().max().unwrap();
            assert!(worst <= 24, "{character} at {size}: {worst}");
            assert!(share < 0.5 / size, "{character} at {size}: {share}");
        }
    }
    Ok(())
}

#[test]
fn the_monospaced_font_has_the_size_that_its_tables_give() {
    // Hack's advance, ascent and descent.
    let advance = 1233.0 / (1901.0 + 483.0);
    let size = black(20.0)
        .font(&Font::monospace())
        .measure("a -> b\tfi \r\n\nc\n");
    assert!(size.distance(vec2(9.0 * advance, 3.0) * 20.0) < 1e-3);
}

#[test]
fn wrapped_text_is_drawn_and_measured_as_if_broken_by_hand() -> Result<()> {
    let (latin, chinese) = (Font::open(DEJAVU)?, Font::open(CHINESE)?);
    for align in [Align::Left, Align::Center, Align::Right] {
        let style = black(20.0).font(&latin).fallback(&chinese).align(align);
        for (text, broken) in [
            ("The quick brown fox\njumps", "The quick\nbrown fox\njumps"),
            ("天地玄黄宇宙洪荒日月盈", "天地玄黄宇\n宙洪荒日月\n盈"),
        ] {
            let (wrapped, top) = (style.clone().wrap(95.0), vec2(100.0, 10.0));
            assert_eq!(wrapped.measure(text), style.measure(broken));
            assert!(written(text, top, &wrapped)? == written(broken, top, &style)?);
            let size = style.measure(text);
            assert_eq!(style.clone().wrap(size.x).measure(text), size);
        }
    }
    Ok(())
}

#[test]
fn scrolled_text_shows_the_lines_that_are_in_view() -> Result<()> {
    let lines = |from: u32, gap: &str| -> String {
        let line = |number| format!("a{number:04}{gap}b{number:04}\n");
        (from..2000).map(line).collect()
    };
    let expected = written(&lines(1500, "\n"), vec2(5.0, -30.0), &black(20.0))?;
    let top = vec2(5.0, -30.0 - 1500.0 * 40.0);
    assert!(written(&lines(0, "\n"), top, &black(20.0))? == expected);
    assert!(written(&lines(0, " "), top, &black(20.0).wrap(60.0))? == expected);
    assert_eq!(ink(&expected).min.y, 0.0);
    Ok(())
}

#[test]
fn a_missing_character_comes_from_the_next_font_and_last_from_the_built_in_one() -> Result<()> {
    let differ = |style: &TextStyle, a: &str, b: &str| -> Result<bool> {
        Ok(written(a, Vec2::ZERO, style)? != written(b, Vec2::ZERO, style)?)
    };
    // Without a font for them, both are the same box.
    assert!(!differ(&black(40.0), "你", "好")?);
    let style = black(40.0).fallback(&Font::open(CFF)?);
    assert!(differ(&style.fallback(&Font::open(CHINESE)?), "你", "好")?);
    // Only Hack has these two symbols.
    let style = black(40.0).font(&Font::open(CFF)?);
    assert!(differ(&style, "\u{e0a0}", "\u{e0a2}")?);
    Ok(())
}

#[test]
fn a_combining_accent_sits_on_its_letter() -> Result<()> {
    for font in [Font::default(), Font::monospace(), Font::open(DEJAVU)?] {
        let (style, top) = (black(60.0).font(&font), vec2(50.0, 50.0));
        assert!(written("e\u{301}", top, &style)? == written("é", top, &style)?);
        // Unicode has no single character for this.
        assert_eq!(style.measure("x\u{301}"), style.measure("x"));
        let bare = ink(&written("x", top, &style)?);
        let marked = ink(&written("x\u{301}", top, &style)?);
        assert!(marked.min.y < bare.min.y - 5.0);
        assert!(marked.center().x - bare.center().x < 3.0);
    }
    Ok(())
}

#[test]
fn text_in_the_world_turns_with_the_camera() -> Result<()> {
    let draw = |frame: &Frame<()>| frame.world().text("Turn\nme", Vec2::ZERO, &black(3.0));
    let (upright, turned) = (picture(0.0, draw)?, picture(FRAC_PI_2, draw)?);
    assert!(ink(&upright).size().min_element() > 40.0);
    let side = SIDE as usize;
    for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
        let error = upright[y * side + x].abs_diff(turned[x * side + side - 1 - y]);
        assert!(error <= 3, "{x}, {y}: {error}");
    }
    Ok(())
}

#[test]
fn bad_numbers_draw_nothing() -> Result<()> {
    for bad in [f32::NAN, f32::INFINITY, -1e30, f32::MAX] {
        let pixels = picture(0.0, |frame| {
            let screen = frame.screen();
            screen.text("a b\nc", Vec2::splat(bad), &black(20.0).wrap(5.0));
            screen.text("a b\nc", Vec2::ONE, &black(bad));
            screen.text("a b\nc", Vec2::ONE, &black(20.0).wrap(-bad.abs()));
        })?;
        assert!(pixels.iter().all(|pixel| *pixel == 0));
    }
    assert_eq!(black(20.0).wrap(f32::NAN).measure("a"), Vec2::ZERO);
    assert_eq!(black(20.0).wrap(1e-30).measure("ab c").y, 60.0);
    Ok(())
}

#[test]
fn any_mixture_of_characters_is_laid_out() -> Result<()> {
    let pool = "a 1(.-بيت٣א你。\u{301}\u{651}\u{200d}\u{200f}\u{202e}\u{202c}\u{2067}\u{2069}\u{2029}\u{a0}\u{ad}\r😀";
    let pool: Vec<char> = pool.chars().collect();
    let (style, mut rng) = (black(10.0).font(&Font::open(DEJAVU)?), Rng::new(1));
    for _ in 0..2000 {
        let pick = |_| pool[rng.below(pool.len() as u32) as usize];
        let text: String = (0..20).map(pick).collect();
        let wrapped = style.clone().wrap(40.0).measure(&text);
        assert!(wrapped.x < 42.0 && wrapped.y >= 10.0, "{text:?}: {wrapped}");
        assert_eq!(style.measure(&text).y, 10.0);
    }
    Ok(())
}

#[test]
fn a_collection_gives_each_of_its_fonts() -> Result<()> {
    let font = Font::open(CHINESE)?;
    let is_monospaced = |font: &Font| {
        let style = black(20.0).font(font);
        style.measure("i") == style.measure("W")
    };
    assert!(!is_monospaced(&font) && is_monospaced(&font.face(1)?));
    assert!(font.face(2).unwrap_err().to_string().contains("font 2"));
    assert!(Font::default().face(1).is_err());
    Ok(())
}

#[test]
fn a_damaged_font_is_refused_or_drawn_but_never_panics() -> Result<()> {
    let missing = Font::open("no-such.ttf").unwrap_err().to_string();
    assert!(missing.contains("no-such.ttf"));
    let (mut rng, mut drawn) = (Rng::new(7), 0);
    for file in [bytes(DEJAVU), bytes(CFF)] {
        let cut = Font::from_bytes(&file[..file.len() / 2]).unwrap_err();
        assert!(cut.to_string().contains("cut short"), "{cut}");
        for _ in 0..150 {
            let mut file = file.clone();
            // The directory of tables is at the start.
            for (count, reach) in [(2, 400), (file.len() / 300, file.len())] {
                for _ in 0..count {
                    file[rng.below(reach as u32) as usize] = rng.below(256) as u8;
                }
            }
            if let Ok(font) = Font::from_bytes(file) {
                let style = black(30.0).font(&font).wrap(150.0);
                written("Waffle x\u{301} é @& مرحبا 12", Vec2::ZERO, &style)?;
                drawn += 1;
            }
        }
    }
    assert!((100..300).contains(&drawn), "{drawn}");
    Ok(())
}

#[test]
fn an_outline_is_the_letters_widened_all_round() {
    let style = TextStyle::new(60.0, Color::hex(0xff0000));
    let draw = |style: TextStyle| on_screen(|canvas| canvas.text("Wog", vec2(15.0, 20.0), &style));
    let (plain, outlined) = (
        draw(style.clone()),
        draw(style.clone().outline(4.0, Color::hex(0x00ff00))),
    );
    let place = |index: usize| vec2((index as u32 % WIDTH) as f32, (index as u32 / WIDTH) as f32);
    let ink = Vec::from_iter(
        (0..plain.len())
            .filter(|it| plain[*it] >> 16 > 127)
            .map(place),
    );
    for (index, pixel) in outlined.iter().enumerate() {
        let distance = ink
            .iter()
            .map(|it| it.distance(place(index)))
            .fold(f32::MAX, f32::min);
        let (red, green) = (pixel >> 16, pixel >> 8 & 0xff);
        assert!(
            red.abs_diff(plain[index] >> 16) <= 1,
            "an outline covers a letter"
        );
        assert!(
            distance > 3.0 || red + green >= 254,
            "a gap at {}",
            place(index)
        );
        assert!(distance < 6.0 || green == 0, "too wide at {}", place(index));
    }
    let faded =
        draw(TextStyle::new(60.0, Color::rgba(255, 0, 0, 51)).outline(4.0, Color::hex(0x00ff00)));
    let fifth = |pixel: &u32| u32::from_be_bytes(pixel.to_be_bytes().map(|level| level / 5));
    assert!(worst(&faded, &Vec::from_iter(outlined.iter().map(fifth))) <= 1);
}

#[test]
fn text_on_a_canvas_turned_by_a_quarter_is_the_same_picture_on_its_side() {
    let style = TextStyle::new(30.0, Color::WHITE).outline(2.0, Color::RED);
    let turned_by = |origin: Vec2, quarters: f32| {
        let pose = Pose::new(origin, quarters * std::f32::consts::FRAC_PI_2);
        on_screen(|canvas| canvas.at(pose).text("H", vec2(10.0, 10.0), &style))
    };
    // Upside down and on its side, both are off the crisp path, and so lie alike among the pixels.
    let (side, upside_down) = (
        turned_by(vec2(100.0, 0.0), 1.0),
        turned_by(vec2(100.0, 100.0), 2.0),
    );
    assert!(side.iter().filter(|pixel| **pixel == 0xffffff).count() > 30);
    for (x, y) in (0..100).flat_map(|x| (0..100).map(move |y| (x, y))) {
        assert!(
            worst(&[at(&side, x, y)], &[at(&upside_down, 99 - y, x)]) <= 2,
            "{x}, {y}"
        );
    }
}

#[test]
fn the_default_font_is_proportional_and_takes_what_it_lacks_from_the_monospaced_one() -> Result<()>
{
    let (default, monospaced) = (black(40.0), black(40.0).font(&Font::monospace()));
    assert!(default.measure("iii").x < default.measure("WWW").x / 2.0);
    // A score must not shake as it counts.
    assert_eq!(default.measure("111"), default.measure("808"));
    let top = vec2(10.0, 10.0);
    for symbol in ["∀", "\u{e0a0}"] {
        assert!(written(symbol, top, &default)? == written(symbol, top, &monospaced)?);
    }
    let tall = ink(&written("ÅÉÖgjpçy", top, &default)?);
    assert!(tall.min.y >= 9.0 && tall.max.y <= 51.0, "{tall:?}");
    Ok(())
}

#[test]
fn a_row_that_breaks_at_a_soft_hyphen_ends_with_a_hyphen() -> Result<()> {
    for font in [Font::default(), Font::open(PIXEL)?] {
        let (style, top) = (
            black(20.0).font(&font).align(Align::Right),
            vec2(150.0, 5.0),
        );
        let text = "a mill\u{ad}stone\u{ad}s";
        let wrapped = style.clone().wrap(style.measure("a millstone").x - 1.0);
        assert!(written(text, top, &wrapped)? == written("a mill-\nstones", top, &style)?);
        assert!(written(text, top, &style)? == written("a millstones", top, &style)?);
    }
    // The last letter is narrower than a hyphen, and the whole word fits.
    let size = black(20.0).measure("tax\u{ad}i");
    assert_eq!(black(20.0).wrap(size.x).measure("tax\u{ad}i"), size);
    Ok(())
}

/// The pixels that are on, from the top left of them all. No pixel may be partly on.
fn lit(image: &Image) -> Vec<(u32, u32)> {
    let levels = image.pixels().iter().map(|pixel| !*pixel as u8);
    assert!(levels.clone().all(|level| level == 0 || level == 255));
    let on = (0..).zip(levels).filter(|(_, level)| *level == 255);
    let on = Vec::from_iter(on.map(|(index, _)| (index % image.width(), index / image.width())));
    let left = on.iter().map(|(x, _)| *x).min().unwrap();
    Vec::from_iter(on.iter().map(|(x, y)| (x - left, y - on[0].1)))
}

#[test]
fn a_pixel_font_at_a_multiple_of_its_em_is_its_design_enlarged() -> Result<()> {
    let font = Font::open(PIXEL)?;
    let mut simulation = Simulation::new(World::new(), ());
    let mut draw = |text: &str, em: f32, align, scale_factor: f32, zoom: f32| {
        let style = TextStyle::em(em, Color::BLACK).font(&font).align(align);
        let mut renderer = Renderer::new().scale_factor(scale_factor)?;
        let image = renderer.screenshot(&simulation.sample(), 701, 400, |frame| {
            let top = vec2(frame.size().x / 2.0, 3.3) / zoom;
            frame.screen().scaled(zoom).text(text, top, &style);
            Ok(())
        });
        image.map(|image| lit(&image))
    };
    // The letter L is a stem of seven pixels and a foot of four.
    let letter = (0..7).map(|y| (0, y)).chain((1..4).map(|x| (x, 6)));
    assert_eq!(
        draw("L", 8.0, Align::Left, 1.0, 1.0)?,
        Vec::from_iter(letter)
    );
    assert_eq!(draw("L", 320.0, Align::Left, 1.0, 1.0)?.len(), 10 * 40 * 40);
    let text = "Jumpy fig, 42% Wm!";
    let design = draw(text, 8.0, Align::Left, 1.0, 1.0)?;
    for align in [Align::Left, Align::Center, Align::Right] {
        for (em, scale_factor, zoom) in [
            (8.0, 1.0, 1.0),
            (24.0, 1.0, 1.0),
            (8.0, 2.0, 1.0),
            (16.0, 2.0, 1.0),
            (16.0, 1.5, 1.0),
            (8.0, 1.0, 3.0),
        ] {
            let times = (em * scale_factor * zoom / 8.0) as u32;
            let drawn = draw(text, em, align, scale_factor, zoom)?;
            assert_eq!(drawn.len(), design.len() * (times * times) as usize);
            assert!(
                drawn
                    .iter()
                    .all(|(x, y)| design.contains(&(x / times, y / times)))
            );
            let lines = draw(&format!("{text}\nL\n{text}"), em, align, scale_factor, zoom)?;
            assert_eq!(lines.len(), 2 * drawn.len() + (10 * times * times) as usize);
        }
    }
    Ok(())
}

#[test]
fn an_em_gives_the_line_that_the_font_s_tables_do() -> Result<()> {
    let style = TextStyle::em(16.0, Color::BLACK).font(&Font::open(PIXEL)?);
    assert_eq!(style.line_height(), 20.0);
    assert!(style.measure("Li\nL").distance(vec2(14.0, 40.0)) < 1e-3);
    assert_eq!(style.wrap(14.0).measure("Li Li").y, 40.0);
    Ok(())
}

#[test]
fn a_font_format_that_is_not_read_is_refused_by_its_name() {
    let refusal = |file: &[u8]| Font::from_bytes(file).unwrap_err().to_string();
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for (text, name) in [
        ("info face=\"Tiny\" size=8\ncommon lineHeight=9", "BMFont"),
        (
            "<?xml version=\"1.0\"?>\n<font>\n<info face=\"Tiny\"/>",
            "BMFont",
        ),
        ("STARTFONT 2.1\nFONT tiny", "BDF"),
        ("<?xml version=\"1.0\"?>\n<svg><defs><font id=\"a\">", "SVG"),
    ] {
        let windows = format!("\u{feff}\r\n{}", text.replace('\n', "\r\n"));
        for file in [text.as_bytes(), windows.as_bytes(), &utf16(&windows)] {
            assert!(refusal(file).contains(name), "{}", refusal(file));
        }
    }
    for (file, name) in [
        (&b"BMF\x03\x01\x13\0\0\0"[..], "BMFont"),
        (b"wOFF\0\x01\0\0", "WOFF font"),
        (b"wOF2\0\x01\0\0", "WOFF2"),
        (b"\x01fcp\x09\0\0\0", "PCF"),
        (b"\x1f\x8b\x08\0", "gzip"),
    ] {
        assert!(refusal(file).contains(name), "{}", refusal(file));
    }
}
