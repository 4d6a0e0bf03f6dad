//! Splits a paragraph into runs of one font, script and direction, each of which is shaped whole.

use std::ops::Range;

use harfrust::{Script, unicode};
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};
use unicode_segmentation::UnicodeSegmentation;

use super::font::{Font, FontList};
use super::shaped::is_invisible;

#[derive(Clone, Debug)]
pub(super) struct Run {
    pub bytes: Range<usize>,
    /// An index into the list of fonts.
    pub font: usize,
    /// `None` while it has only what all scripts share, such as digits and spaces.
    pub script: Option<Script>,
    /// Odd levels read from right to left.
    pub level: Level,
}

/// Fills `runs`, in the order of reading.
pub(super) fn split(text: &str, fonts: &FontList, runs: &mut Vec<Run>) {
    // This allocates, so text that reads one way does without.
    let bidi = (text.chars().any(reads_leftwards)).then(|| ParagraphBidiInfo::new(text, None));
    runs.clear();
    for (start, cluster) in text.grapheme_indices(true) {
        let next = Run {
            bytes: start..start + cluster.len(),
            font: font_for(cluster, fonts),
            script: cluster.chars().find_map(own_script),
            level: (bidi.as_ref()).map_or(Level::ltr(), |bidi| bidi.levels[start]),
        };
        match runs.last_mut() {
            Some(run) if run.goes_on_with(&next) => {
                run.bytes.end = next.bytes.end;
                run.script = run.script.or(next.script);
            }
            _ => runs.push(next),
        }
    }
}

/// Fills `shown` with the parts of `runs` that lie in `row`, from left to right.
pub(super) fn arrange(runs: &[Run], row: &Range<usize>, shown: &mut Vec<Run>) {
    let first = runs.partition_point(|run| run.bytes.end <= row.start);
    let within = runs[first..]
        .iter()
        .take_while(|run| run.bytes.start < row.end);
    shown.clear();
    shown.extend(within.map(|run| Run {
        bytes: run.bytes.start.max(row.start)..run.bytes.end.min(row.end),
        ..*run
    }));
    // From the deepest level outwards, each stretch at that level or deeper is mirrored.
    let deepest = shown.iter().map(|run| run.level.number()).max();
    for level in (1..=deepest.unwrap_or(0)).rev() {
        let stretches = shown.split_mut(|run| run.level.number() < level);
        stretches.for_each(<[Run]>::reverse);
    }
}

impl Run {
    /// All of `symbol`, which belongs to no script.
    pub(super) fn of_symbol(symbol: &str, fonts: &FontList) -> Self {
        Self {
            bytes: 0..symbol.len(),
            font: font_for(symbol, fonts),
            script: None,
            level: Level::ltr(),
        }
    }

    pub(super) fn is_rtl(&self) -> bool {
        self.level.is_rtl()
    }

    fn goes_on_with(&self, next: &Self) -> bool {
        let scripts = self.script.zip(next.script);
        (self.font, self.level) == (next.font, next.level) && scripts.is_none_or(|(a, b)| a == b)
    }
}

fn reads_leftwards(character: char) -> bool {
    use BidiClass::{AL, AN, R, RLE, RLI, RLO};
    !character.is_ascii() && matches!(bidi_class(character), R | AL | AN | RLE | RLO | RLI)
}

fn own_script(character: char) -> Option<Script> {
    let script = unicode::script(character.into());
    (![Script::COMMON, Script::INHERITED, Script::UNKNOWN].contains(&script)).then_some(script)
}

/// A letter and its marks come from one font, since only that knows where the marks go.
fn font_for(cluster: &str, fonts: &FontList) -> usize {
    let has_letter = |font: &Font| {
        cluster
            .chars()
            .take(1)
            .all(|letter| font.glyph(letter).is_some())
    };
    (fonts.iter().position(|font| has_all(font, cluster)))
        .or_else(|| fonts.iter().position(has_letter))
        .unwrap_or(0)
}

fn has_all(font: &Font, cluster: &str) -> bool {
    let shown = || cluster.chars().filter(|part| !is_invisible(*part));
    let composed = || {
        let mut parts = shown().map(u32::from);
        let letter = parts.next()?;
        char::from_u32(parts.try_fold(letter, unicode::compose)?)
    };
    let has = |character: char| font.glyph(character).is_some();
    shown().all(has) || composed().is_some_and(has)
}
