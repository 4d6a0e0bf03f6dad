//! Makes glyphs of a run: joined, kerned, and with their marks in place.

use harfrust::{Buffer, Direction, Script, ShapeOptions, ShapePlan, ShaperFont};

use super::font::FontList;
use super::runs::Run;
use super::shaped::Shaped;
use crate::math::vec2;

/// A game needs one for each font, script and direction, so this many means that fonts come and go.
const MOST_PLANS: usize = 64;

/// A font, a script and a direction.
type PlanKey = (u64, Option<Script>, Direction);

#[derive(Default)]
pub(super) struct Shaper {
    buffer: Buffer,
    /// Making a plan costs more than shaping a line with it, and allocates.
    plans: Vec<(PlanKey, ShapePlan)>,
}

impl Shaper {
    /// Gives the glyphs of one run of `text`, from left to right.
    pub(super) fn shape(
        &mut self,
        text: &str,
        run: &Run,
        fonts: &FontList,
        mut emit: impl FnMut(Shaped),
    ) {
        let font = fonts.get(run.font);
        let direction = if run.level.is_rtl() {
            Direction::RightToLeft
        } else {
            Direction::LeftToRight
        };
        let key = (font.id(), run.script, direction);
        let known = self.plans.iter().position(|(other, _)| *other == key);
        let index = known.unwrap_or_else(|| {
            if self.plans.len() == MOST_PLANS {
                self.plans.clear();
            }
            let plan = ShapePlan::new(font.tables(), direction, run.script, None, &[]);
            self.plans.push((key, plan));
            self.plans.len() - 1
        });

        let buffer = &mut self.buffer;
        buffer.clear();
        buffer.push_str(&text[run.bytes.clone()]);
        // Letters join across a change of font, and across a break inside a word.
        buffer.set_pre_context(&text[..run.bytes.start]);
        buffer.set_post_context(&text[run.bytes.end..]);
        buffer.set_direction(direction);
        buffer.set_script(run.script);
        let options = ShapeOptions::new().plan(Some(&self.plans[index].1));
        if harfrust::shape(&ShaperFont::new(font.tables()), buffer, options).is_err() {
            return;
        }
        let unit = fonts.unit(run.font);
        for (info, place) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            emit(Shaped {
                id: info.glyph_id,
                byte: run.bytes.start + info.cluster as usize,
                offset: vec2(place.x_offset as f32, -(place.y_offset as f32)) * unit,
                advance: place.x_advance as f32 * unit,
            });
        }
    }
}
