//! A screen of text that scrolls, so that every pixel is drawn each frame.

use tickframe::prelude::*;
use tickframe::{Rng, Surface};
use vello_cpu::color::palette::css::BLACK;
use vello_cpu::peniko::{Blob, FontData};
use vello_cpu::{Glyph, Pixmap, RenderContext, Resources};

use crate::drawing::{self, HEIGHT, WIDTH};
use crate::redraw::beside_vello;
use crate::table::{Row, median, time};

const LINE_HEIGHT: f32 = 16.0;
const COLUMNS: usize = 225;
const LINES: usize = 66;
const FRAMES: usize = 51;

pub fn rows() -> tickframe::Result<Vec<Row>> {
    let mut rng = Rng::new(1);
    let mut letter = |_| char::from(b'a' + rng.below(26) as u8);
    let line = |_| String::from_iter((0..COLUMNS).map(&mut letter)) + "\n";
    let text: String = (0..LINES).map(line).collect();
    let style = TextStyle::new(LINE_HEIGHT, Color::BLACK).font(&tickframe::Font::monospace());

    let mut simulation = Simulation::new(World::new(), ());
    let mut renderer = drawing::one_thread().instruction_set(drawing::instruction_set())?;
    let mut pixels = vec![0; (WIDTH * HEIGHT) as usize];
    let mut vello = Vello::new(&text, style.measure("a").x);
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for frame in 0..FRAMES {
        let (sample, top) = (simulation.sample(), vec2(4.0, (frame % 16) as f32));
        let surface = Surface::new(&mut pixels, WIDTH, HEIGHT)?;
        ours.push(time(|| {
            let drawn = renderer.draw(&sample, surface, |frame| {
                frame.screen().text(&text, top, &style);
                Ok(())
            });
            drawn.expect("drawing text cannot fail");
        }));
        theirs.push(time(|| vello.frame(top)));
    }
    let times = [median(ours), median(theirs)];
    let mut row = beside_vello("a screen of text, 14,850 glyphs", times, 2.0);
    row.note = "vello_cpu is given shaped glyphs, and uses its atlas".to_owned();
    Ok(vec![row])
}

struct Vello {
    font: FontData,
    em: f32,
    glyphs: Vec<Glyph>,
    context: RenderContext,
    resources: Resources,
    pixmap: Pixmap,
}

impl Vello {
    fn new(text: &str, advance: f32) -> Self {
        let file = epaint_default_fonts::HACK_REGULAR;
        let font = skrifa::Font::new(file, 0).expect("the built-in font is valid");
        let line = font.metrics().h_line().expect("it has a height");
        let scale = LINE_HEIGHT / (line.ascender.to_f32() - line.descender.to_f32());
        let mut glyphs = Vec::new();
        for (row, letters) in text.lines().enumerate() {
            glyphs.extend(letters.chars().enumerate().map(|(column, letter)| Glyph {
                id: (font.charmap().map_unicode(letter)).map_or(0, |id| id.to_u32()),
                x: (column as f32 * advance).round(),
                y: (row as f32 * LINE_HEIGHT + line.ascender.to_f32() * scale).round(),
            }));
        }
        Self {
            font: FontData::new(Blob::from(file.to_vec()), 0),
            em: scale * f32::from(font.units_per_em()),
            glyphs,
            context: drawing::context(drawing::instruction_set()),
            resources: Resources::new(),
            pixmap: Pixmap::new(WIDTH as u16, HEIGHT as u16),
        }
    }

    fn frame(&mut self, top: Vec2) {
        self.context.reset();
        self.context.set_paint(BLACK);
        let moved = self.glyphs.iter().map(|glyph| Glyph {
            x: glyph.x + top.x,
            y: glyph.y + top.y,
            ..*glyph
        });
        let run = self.context.glyph_run(&mut self.resources, &self.font);
        let run = run.font_size(self.em).hint(false).atlas_cache(true);
        run.fill_glyphs(moved).expect("the font has every glyph");
        drawing::finish(&mut self.context, &mut self.pixmap, &mut self.resources);
    }
}
