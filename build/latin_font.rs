//! Cuts a TrueType font down to its Latin characters, with no hints and no tables for shaping.
//!
//! Glyphs keep their numbers, and those that are dropped become empty, which compresses to almost
//! nothing. It reads only the two built-in fonts, so it trusts them. A font crate would have to be
//! compiled once more for the build script, before the library could start.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

/// The alphabets of Europe that are Latin, with common punctuation, signs and arrows.
const KEPT: [RangeInclusive<u16>; 9] = [
    0x20..=0x7e,
    0xa0..=0x17f,
    0x218..=0x21b,
    0x2010..=0x2027,
    0x2030..=0x203a,
    0x20ac..=0x20ac,
    0x2122..=0x2122,
    0x2190..=0x2193,
    0x2212..=0x2212,
];

/// `name` holds the font's copyright and licence.
const COPIED: [&[u8]; 5] = [b"OS/2", b"head", b"hhea", b"maxp", b"name"];

const GLYPH_HEADER: usize = 10;
/// Where `head` says whether the offsets in `loca` have 32 bits.
const HAS_LONG_OFFSETS: usize = 50;

type Tables<'a> = BTreeMap<&'a [u8], &'a [u8]>;

pub fn subset(file: &[u8]) -> Vec<u8> {
    let whole = read_tables(file);
    let characters: Vec<(u16, usize)> = (KEPT.into_iter().flatten())
        .filter_map(|character| Some((character, glyph_of(whole[&b"cmap"[..]], character)?)))
        .collect();
    // The first glyph is the box that stands for a missing character.
    let mut kept = BTreeSet::new();
    let mut waiting = Vec::from_iter(characters.iter().map(|(_, id)| *id).chain([0]));
    while let Some(id) = waiting.pop() {
        if kept.insert(id) {
            waiting.extend(components(outline(&whole, id)));
        }
    }

    let (mut glyf, mut loca) = (Vec::new(), vec![0; 4]);
    let mut hmtx = whole[&b"hmtx"[..]].to_vec();
    let last_advance = short(whole[&b"hhea"[..]], 34) - 1;
    for id in 0..short(whole[&b"maxp"[..]], 4) {
        if kept.contains(&id) {
            glyf.extend(without_hints(outline(&whole, id)));
        } else if id < last_advance {
            hmtx[4 * id..][..4].fill(0);
        }
        loca.extend((glyf.len() as u32).to_be_bytes());
    }
    let mut head = whole[&b"head"[..]].to_vec();
    head[HAS_LONG_OFFSETS..][..2].copy_from_slice(&1_u16.to_be_bytes());
    let cmap = character_map(&characters);

    let mut tables = Tables::from_iter(COPIED.map(|tag| (tag, whole[tag])));
    for (tag, table) in [
        (b"cmap", &cmap),
        (b"glyf", &glyf),
        (b"head", &head),
        (b"hmtx", &hmtx),
        (b"loca", &loca),
    ] {
        tables.insert(tag, table);
    }
    write_tables(&tables)
}

fn short(bytes: &[u8], at: usize) -> usize {
    u16::from_be_bytes([bytes[at], bytes[at + 1]]).into()
}

fn long(bytes: &[u8], at: usize) -> usize {
    short(bytes, at) << 16 | short(bytes, at + 2)
}

fn read_tables(file: &[u8]) -> Tables<'_> {
    let records = file[12..].chunks(16).take(short(file, 4));
    records
        .map(|record| (&record[..4], &file[long(record, 8)..][..long(record, 12)]))
        .collect()
}

/// The checksums and the hints for searching are left at zero, since our reader uses neither.
fn write_tables(tables: &Tables<'_>) -> Vec<u8> {
    let mut file = vec![0, 1, 0, 0, 0, tables.len() as u8, 0, 0, 0, 0, 0, 0];
    let start = file.len() + 16 * tables.len();
    let mut contents = Vec::new();
    for (tag, table) in tables {
        file.extend_from_slice(tag);
        for field in [0, start + contents.len(), table.len()] {
            file.extend((field as u32).to_be_bytes());
        }
        contents.extend_from_slice(table);
        contents.resize(contents.len().next_multiple_of(4), 0);
    }
    [file, contents].concat()
}

/// Looks a character up in the subtable of format 4, which lists ranges of characters.
fn glyph_of(cmap: &[u8], character: u16) -> Option<usize> {
    let records = cmap[4..].chunks(8).take(short(cmap, 2));
    let mut subtables = records.map(|record| &cmap[long(record, 4)..]);
    let table = subtables.find(|table| short(table, 0) == 4)?;
    let (character, column) = (usize::from(character), short(table, 6));
    let mut rows = (0..column).step_by(2);
    let row = rows.find(|row| short(table, 14 + row) >= character)?;
    let [first, delta, jump] = [1, 2, 3].map(|index| 16 + index * column + row);
    let within = character.checked_sub(short(table, first))?;
    let base = match short(table, jump) {
        0 => character,
        distance => Some(short(table, jump + distance + 2 * within)).filter(|id| *id != 0)?,
    };
    Some((base + short(table, delta)) % 0x1_0000).filter(|id| *id != 0)
}

/// A `cmap` with one Unicode subtable of format 12, and a group for each character.
fn character_map(characters: &[(u16, usize)]) -> Vec<u8> {
    let count = characters.len() as u32;
    let header = [1, 3 << 16 | 10, 12];
    let subtable = [12 << 16, 16 + 12 * count, 0, count];
    let groups = (characters.iter())
        .flat_map(|(character, id)| [(*character).into(), (*character).into(), *id as u32]);
    let fields = header.into_iter().chain(subtable).chain(groups);
    fields.flat_map(u32::to_be_bytes).collect()
}

fn outline<'a>(tables: &Tables<'a>, id: usize) -> &'a [u8] {
    let loca = tables[&b"loca"[..]];
    let offset = |id: usize| match short(tables[&b"head"[..]], HAS_LONG_OFFSETS) {
        0 => 2 * short(loca, 2 * id),
        _ => long(loca, 4 * id),
    };
    &tables[&b"glyf"[..]][offset(id)..offset(id + 1)]
}

/// Such a glyph gives a negative number of contours.
fn is_composite(outline: &[u8]) -> bool {
    outline.first().is_some_and(|high| *high >= 0x80)
}

/// The glyphs that this one is put together from, such as a letter and its accent.
fn components(outline: &[u8]) -> Vec<usize> {
    const HAS_NEXT: usize = 0x20;
    /// Flags that lengthen a component, and by how many bytes: long offsets, and three kinds of scale.
    const EXTRAS: [(usize, usize); 4] = [(0x01, 2), (0x08, 2), (0x40, 4), (0x80, 8)];
    let mut ids = Vec::new();
    let mut next = is_composite(outline).then_some(GLYPH_HEADER);
    while let Some(at) = next {
        let flags = short(outline, at);
        ids.push(short(outline, at + 2));
        let extras = EXTRAS.iter().filter(|(flag, _)| flags & flag != 0);
        let length = 6 + extras.map(|(_, bytes)| bytes).sum::<usize>();
        next = (flags & HAS_NEXT != 0).then_some(at + length);
    }
    ids
}

/// A composite glyph has few hints, and is kept whole.
fn without_hints(outline: &[u8]) -> Vec<u8> {
    if outline.is_empty() || is_composite(outline) {
        return outline.to_vec();
    }
    let hints = GLYPH_HEADER + 2 * short(outline, 0);
    let points = hints + 2 + short(outline, hints);
    [&outline[..hints], &[0, 0], &outline[points..]].concat()
}
