//! The part of the TMX format that is read: which element holds which, and what each attribute may
//! be. Nothing else reaches the `tiled` crate.

use crate::files::tiled::limits::{MAX_PIXEL, MAX_SIDE};

/// What an attribute may hold.
#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Text,
    Flag,
    Color,
    Points,
    Whole(i64, i64),
    Real(f32, f32),
    OneOf(&'static [&'static str]),
    /// Any other value counts as absent: such an attribute never keeps a map from opening.
    Hint(&'static Kind),
}

type Attribute = (&'static str, Kind);

const ID: Kind = Kind::Whole(0, u32::MAX as i64);
const CELLS: Kind = Kind::Whole(0, MAX_SIDE);
const CELL_PLACE: Kind = Kind::Whole(-1_000_000, 1_000_000);
const GRID_PIXELS: Kind = Kind::Whole(1, 1 << 16);
const IMAGE_PIXELS: Kind = Kind::Whole(0, 1 << 16);
const TILE_OFFSET: Kind = Kind::Whole(-(1 << 16), 1 << 16);
const PIXELS: Kind = Kind::Real(-MAX_PIXEL, MAX_PIXEL);
const FACTOR: Kind = Kind::Real(-1000.0, 1000.0);
const SHARE: Kind = Kind::Real(0.0, 1.0);

const MAP: &[Attribute] = &[
    ("orientation", Kind::Text),
    ("tiledversion", Kind::Text),
    (
        "renderorder",
        Kind::OneOf(&["right-down", "right-up", "left-down", "left-up"]),
    ),
    ("width", CELLS),
    ("height", CELLS),
    ("tilewidth", GRID_PIXELS),
    ("tileheight", GRID_PIXELS),
    ("infinite", Kind::Flag),
    ("backgroundcolor", Kind::Color),
    ("parallaxoriginx", PIXELS),
    ("parallaxoriginy", PIXELS),
];

const ALIGNMENTS: &[&str] = &[
    "unspecified",
    "topleft",
    "top",
    "topright",
    "left",
    "center",
    "right",
    "bottomleft",
    "bottom",
    "bottomright",
];

const TILESET: &[Attribute] = &[
    ("firstgid", Kind::Whole(1, (1 << 28) - 1)),
    ("source", Kind::Text),
    ("name", Kind::Text),
    ("tilewidth", IMAGE_PIXELS),
    ("tileheight", IMAGE_PIXELS),
    ("spacing", IMAGE_PIXELS),
    ("margin", IMAGE_PIXELS),
    ("objectalignment", Kind::OneOf(ALIGNMENTS)),
    ("tilerendersize", Kind::OneOf(&["tile", "grid"])),
    ("fillmode", Kind::OneOf(&["stretch", "preserve-aspect-fit"])),
];

const TILE: &[Attribute] = &[
    ("id", ID),
    ("type", Kind::Text),
    ("class", Kind::Text),
    ("x", IMAGE_PIXELS),
    ("y", IMAGE_PIXELS),
    ("width", IMAGE_PIXELS),
    ("height", IMAGE_PIXELS),
];

const LAYER: &[Attribute] = &[
    ("name", Kind::Text),
    ("x", PIXELS),
    ("y", PIXELS),
    ("width", CELLS),
    ("height", CELLS),
    ("opacity", SHARE),
    ("visible", Kind::Flag),
    ("tintcolor", Kind::Color),
    ("mode", Kind::Text),
    ("offsetx", PIXELS),
    ("offsety", PIXELS),
    ("parallaxx", FACTOR),
    ("parallaxy", FACTOR),
    ("draworder", Kind::OneOf(&["topdown", "index"])),
    ("repeatx", Kind::Flag),
    ("repeaty", Kind::Flag),
];

const CHUNK: &[Attribute] = &[
    ("x", CELL_PLACE),
    ("y", CELL_PLACE),
    ("width", CELLS),
    ("height", CELLS),
];

const DATA: &[Attribute] = &[
    ("encoding", Kind::OneOf(&["csv", "base64"])),
    ("compression", Kind::OneOf(&["gzip", "zlib", "zstd"])),
];

const OBJECT: &[Attribute] = &[
    ("id", ID),
    ("gid", ID),
    ("name", Kind::Text),
    ("type", Kind::Text),
    ("class", Kind::Text),
    ("template", Kind::Text),
    ("x", PIXELS),
    ("y", PIXELS),
    ("width", PIXELS),
    ("height", PIXELS),
    ("rotation", PIXELS),
    ("opacity", SHARE),
    ("visible", Kind::Flag),
];

const IMAGE: &[Attribute] = &[
    ("source", Kind::Text),
    ("trans", Kind::Color),
    ("width", Kind::Hint(&IMAGE_PIXELS)),
    ("height", Kind::Hint(&IMAGE_PIXELS)),
];

const TEXT: &[Attribute] = &[
    ("pixelsize", Kind::Hint(&GRID_PIXELS)),
    ("wrap", Kind::Hint(&Kind::Flag)),
    ("color", Kind::Hint(&Kind::Color)),
    ("halign", Kind::Hint(&Kind::OneOf(&["center", "right"]))),
    ("valign", Kind::Hint(&Kind::OneOf(&["center", "bottom"]))),
];

const PROPERTY: &[Attribute] = &[
    ("name", Kind::Text),
    ("type", Kind::Text),
    ("value", Kind::Text),
];

pub(super) fn attributes(element: &str) -> &'static [Attribute] {
    match element {
        "map" => MAP,
        "tileset" => TILESET,
        "tile" => TILE,
        "layer" | "objectgroup" | "imagelayer" | "group" => LAYER,
        "chunk" => CHUNK,
        "data" => DATA,
        "object" => OBJECT,
        "property" | "item" => PROPERTY,
        "image" => IMAGE,
        "text" => TEXT,
        "tileoffset" => &[("x", TILE_OFFSET), ("y", TILE_OFFSET)],
        "frame" => &[("tileid", ID), ("duration", ID)],
        "polygon" | "polyline" => &[("points", Kind::Points)],
        _ => &[],
    }
}

pub(super) fn required(element: &str) -> &'static [&'static str] {
    match element {
        "map" => &["orientation", "width", "height", "tilewidth", "tileheight"],
        "chunk" => &["x", "y", "width", "height"],
        "tile" => &["id"],
        "frame" => &["tileid", "duration"],
        "polygon" | "polyline" => &["points"],
        _ => &[],
    }
}

pub(super) fn children(element: &str) -> &'static [&'static str] {
    match element {
        "map" => &[
            "properties",
            "tileset",
            "layer",
            "objectgroup",
            "imagelayer",
            "group",
        ],
        "group" => &["properties", "layer", "objectgroup", "imagelayer", "group"],
        "template" => &["tileset", "object"],
        "tileset" => &["properties", "image", "tileoffset", "tile"],
        "tile" => &["properties", "image", "objectgroup", "animation"],
        "animation" => &["frame"],
        "layer" => &["properties", "data"],
        "imagelayer" => &["properties", "image"],
        "objectgroup" => &["properties", "object"],
        "object" => &[
            "properties",
            "ellipse",
            "capsule",
            "point",
            "polygon",
            "polyline",
            "text",
        ],
        "properties" => &["property"],
        "property" | "item" => &["properties", "item"],
        _ => &[],
    }
}

/// Elements that serve only the editor, so that leaving them out needs no warning.
pub(super) const EDITOR_ONLY: &[&str] = &[
    "editorsettings",
    "grid",
    "terraintypes",
    "transformations",
    "wangsets",
];

impl Kind {
    /// `value` as the `tiled` crate wants it spelled, or what it must be.
    pub(super) fn check(self, value: &str) -> Result<String, String> {
        let word = value.trim();
        let is = |other: &str| word.eq_ignore_ascii_case(other);
        match self {
            Self::Text => Ok(value.to_owned()),
            Self::Hint(kind) => kind.check(value),
            Self::Flag if is("1") || is("true") => Ok("1".to_owned()),
            Self::Flag if is("0") || is("false") => Ok("0".to_owned()),
            Self::Flag => Err("0 or 1".to_owned()),
            Self::Color if word.parse::<tiled::Color>().is_ok() => Ok(word.to_owned()),
            Self::Color => Err("#rrggbb or #aarrggbb".to_owned()),
            Self::Points => points(word).ok_or_else(|| format!("x,y pairs within ±{MAX_PIXEL}")),
            Self::Whole(least, most) => match word.parse::<f64>() {
                Ok(n) if n.fract() == 0.0 && (least as f64..=most as f64).contains(&n) => {
                    Ok((n as i64).to_string())
                }
                _ => Err(format!("a whole number from {least} to {most}")),
            },
            Self::Real(least, most) => match word.parse() {
                Ok(number) if (least..=most).contains(&number) => Ok(word.to_owned()),
                _ => Err(format!("a number from {least} to {most}")),
            },
            Self::OneOf(names) => match names.iter().find(|name| is(name)) {
                Some(name) => Ok((*name).to_owned()),
                None => Err(format!("one of {}", names.join(", "))),
            },
        }
    }
}

fn points(text: &str) -> Option<String> {
    let in_range = |number: &str| number.parse().is_ok_and(|n: f32| n.abs() <= MAX_PIXEL);
    let mut spelled = String::new();
    for pair in text.split_whitespace() {
        let (x, y) = pair.split_once(',')?;
        if !in_range(x) || !in_range(y) {
            return None;
        }
        spelled.push_str(pair);
        spelled.push(' ');
    }
    spelled.pop();
    Some(spelled)
}
