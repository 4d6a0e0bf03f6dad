//! A project as a whole: its version, its open levels with their files, and their backgrounds.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::UVec2;

use super::definitions::Definitions;
use super::layers::LayerCollector;
use super::layout::{self, Level};
use super::pictures::Cutout;
use super::scalar;
use crate::error::Error;
use crate::files::json::{Entries, Field, Node, Outcome, Strict};
use crate::files::levels::images::Paint;
use crate::files::levels::info::LevelInfo;
use crate::files::levels::limits::{MAX_JSON_DEPTH, MAX_PIXEL};
use crate::files::levels::loader::Loader;
use crate::files::levels::model::{LayerContent, LayerData, Model, Picture};
use crate::files::levels::options::MapOptions;
use crate::files::levels::sources::resolve;
use crate::files::text;
use crate::graphics::{Color, Sampling};
use crate::math::{Rect, Vec2, vec2};

/// Reads the project in the file `name`, which holds `root`.
pub(in crate::files::levels) fn read<'a>(
    root: Node<'a>,
    loader: &mut Loader,
    name: &str,
    options: &MapOptions,
) -> Outcome<'a, Model> {
    let project = root.named("the project").entries()?;
    check_kind(&project)?;
    let definitions = Definitions::read(&project.require("defs")?.entries()?, name, loader)?;
    let mut levels = layout::levels(&project, &mut loader.budget)?;
    let opened = layout::open(&mut levels, options.level.as_deref(), &mut loader.warnings);
    project.check(opened)?;
    let open = Vec::from_iter(levels.iter().filter(|level| level.is_open));
    let first = open[0];

    let cell_side = definitions.cell_side().unwrap_or(16) as f32;
    let pixels_per_meter = first.source.check(first.properties.pixels_per_meter())?;
    let pixels_per_meter = pixels_per_meter.unwrap_or(cell_side);
    let mut reader = LevelReader {
        project: name,
        layers: LayerCollector::new(&definitions, pixels_per_meter),
        backgrounds: BTreeMap::new(),
        // One level alone fills the view with its colour.
        background: match open[..] {
            [only] => background_color(only)?,
            _ => project.read("bgColor", Field::color)?,
        },
        is_alone: open.len() == 1,
        loader,
    };
    for level in &open {
        let read = reader.level(level);
        read.map_err(|fault| fault.within(format_args!("level \"{:.60}\"", level.name)))?;
    }

    let backgrounds = reader.backgrounds.into_iter().map(|(depth, pictures)| {
        (
            depth,
            LayerData::new("", LayerContent::Backgrounds(pictures)),
        )
    });
    let mut layers = Vec::from_iter(backgrounds.chain(reader.layers.finish()));
    layers.sort_by_key(|(depth, _)| *depth);
    let areas = open.iter().map(|level| level.area());
    Ok(Model {
        pixels_per_meter,
        cell_size: Vec2::splat(cell_side),
        area: areas.fold(first.area(), Rect::union),
        background: reader.background,
        sampling: Some(Sampling::Nearest),
        properties: first.properties.clone(),
        layers: layers.into_iter().map(|(_, layer)| layer).collect(),
        levels: levels.iter().map(|it| info(it, pixels_per_meter)).collect(),
        tilesets: definitions.numbering.tilesets,
        ..Model::default()
    })
}

fn check_kind<'a>(project: &Entries<'a>) -> Outcome<'a, ()> {
    if project.get("layerInstances")?.is_some() {
        let name = project.text("identifier")?;
        return Err(project.fault(format!(
            "this is one level of an LDtk project; open the project's .ldtk file with `--level {name:.60}`"
        )));
    }
    match project.get("jsonVersion")? {
        Some(version) if version.text()?.trim().starts_with("0.") => Err(version.fault(format!(
            "the project is from LDtk {:.20}; save it again with LDtk 1.0 or later",
            version.text()?
        ))),
        _ => Ok(()),
    }
}

fn info(level: &Level<'_>, pixels_per_meter: f32) -> LevelInfo {
    let (area, scale) = (level.area(), vec2(1.0, -1.0) / pixels_per_meter);
    LevelInfo {
        name: Arc::clone(&level.name),
        world: Arc::clone(&level.world),
        bounds: Rect::new(area.min * scale, area.max * scale),
        depth: level.depth,
        is_open: level.is_open,
        properties: level.properties.clone(),
    }
}

fn background_color<'a>(level: &Level<'a>) -> Outcome<'a, Option<Color>> {
    level.source.read("__bgColor", Field::color)
}

struct LevelReader<'r> {
    /// The name of the project's file, from which all others are found.
    project: &'r str,
    loader: &'r mut Loader,
    layers: LayerCollector<'r>,
    /// By the depth of their levels.
    backgrounds: BTreeMap<i32, Vec<Picture>>,
    background: Option<Color>,
    is_alone: bool,
}

impl LevelReader<'_> {
    fn level<'a>(&mut self, level: &Level<'a>) -> Outcome<'a, ()> {
        if let Some(color) = background_color(level)?.filter(|_| !self.is_alone) {
            self.backgrounds
                .entry(level.depth)
                .or_default()
                .push(Picture {
                    paint: Paint::Color(color),
                    area: level.area(),
                });
        }
        self.background_image(level)?;
        let source = &level.source;
        match (
            source.get("layerInstances")?,
            source.get("externalRelPath")?,
        ) {
            (None, Some(path)) => {
                let reference = path.text()?;
                self.level_in_file(&reference, level).map_err(|cause| {
                    path.fault(format!(
                        "its file \"{reference:.200}\" cannot be used: {cause}"
                    ))
                })
            }
            _ => self.level_layers(source, level),
        }
    }

    fn level_in_file(&mut self, reference: &str, level: &Level<'_>) -> Result<(), Error> {
        let name = resolve(self.project, reference);
        let (bytes, path) = (
            self.loader.document(&name)?,
            self.loader.sources.path(&name),
        );
        let read = text::decode(&bytes).and_then(|text| {
            let json = Strict::new(text.into_owned(), MAX_JSON_DEPTH)?;
            json.read(|root| self.level_layers(&root.named("a level").entries()?, level))
        });
        read.map_err(|problem| Error::file(&path, problem))
    }

    fn level_layers<'a>(&mut self, source: &Entries<'a>, level: &Level<'_>) -> Outcome<'a, ()> {
        let layers = source.require("layerInstances")?;
        layers.each(|layer| self.layers.add(&layer.entries()?, level, self.loader))
    }

    fn background_image<'a>(&mut self, level: &Level<'a>) -> Outcome<'a, ()> {
        let source = &level.source;
        let reference = source.text("bgRelPath")?;
        if reference.is_empty() {
            return Ok(());
        }
        let image = source.check(self.loader.image(self.project, &reference, None))?;
        // An image that cannot be used is refused when it is decoded.
        let size = self
            .loader
            .images
            .size(image)
            .map_or(UVec2::ONE, UVec2::from);
        let whole = Cutout {
            image,
            corner: UVec2::ZERO,
            size,
        };
        let pictures = self.backgrounds.entry(level.depth).or_default();
        let budget = &mut self.loader.budget;
        let share = |key| Ok(source.read(key, scalar::share)?.unwrap_or(0.5));
        if source.text("bgPos")?.eq_ignore_ascii_case("Repeat") {
            let pivot = vec2(share("bgPivotX")?, share("bgPivotY")?);
            return source.check(whole.repeat(level.area(), pivot, pictures, budget));
        }
        let placement = source.require("__bgPos")?.entries()?;
        let number = |it| scalar::real(it, -MAX_PIXEL..=MAX_PIXEL);
        let pair = |key| Ok(Vec2::from(placement.require(key)?.pair("[x, y]", number)?));
        let [x, y, width, height] = scalar::four(placement.require("cropRect")?, number)?;
        let corner = level.area().min + pair("topLeftPx")?;
        let area = Rect::new(corner, corner + vec2(width, height) * pair("scale")?);
        let part = whole.part(vec2(x, y), vec2(width, height));
        source.check(part.stretch(area, pictures, budget))
    }
}
