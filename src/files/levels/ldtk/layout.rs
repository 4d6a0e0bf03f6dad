//! The levels of a project: where each lies, and which are opened.

use std::sync::Arc;

use glam::{IVec2, ivec2};

use super::fields::Fields;
use super::scalar;
use crate::files::json::{Entries, Outcome};
use crate::files::levels::limits::{Budget, MAX_PIXEL, Warnings};
use crate::files::levels::properties::Properties;
use crate::files::spelling::nearest;
use crate::math::Rect;

/// A level as the project's own file has it.
pub(super) struct Level<'a> {
    pub source: Entries<'a>,
    pub name: Arc<str>,
    pub world: Arc<str>,
    /// Its top left corner in its world, in pixels.
    pub corner: IVec2,
    pub size: IVec2,
    pub depth: i32,
    pub properties: Properties,
    pub is_open: bool,
}

impl Level<'_> {
    pub(super) fn area(&self) -> Rect {
        Rect::new(self.corner.as_vec2(), (self.corner + self.size).as_vec2())
    }

    fn overlaps(&self, other: &Self) -> bool {
        let end = (self.corner + self.size).min(other.corner + other.size);
        self.corner.max(other.corner).cmplt(end).all()
    }
}

/// Those of all its worlds, none of them open yet. A project with one world is that world itself.
pub(super) fn levels<'a>(
    project: &Entries<'a>,
    budget: &mut Budget,
) -> Outcome<'a, Vec<Level<'a>>> {
    let mut levels = Vec::new();
    add_world(project, "", &mut levels, budget)?;
    project.each("worlds", |world| {
        let name = scalar::name(world.require("identifier")?)?;
        add_world(&world, &name, &mut levels, budget)
    })?;
    if levels.is_empty() {
        return Err(project.fault("the project has no levels"));
    }
    Ok(levels)
}

fn add_world<'a>(
    world: &Entries<'a>,
    name: &str,
    levels: &mut Vec<Level<'a>>,
    budget: &mut Budget,
) -> Outcome<'a, ()> {
    // A linear layout stores no places. Its levels follow each other in this direction.
    let layouts = [
        ("Free", None),
        ("GridVania", None),
        ("LinearHorizontal", Some(IVec2::X)),
        ("LinearVertical", Some(IVec2::Y)),
    ];
    let direction = world.read("worldLayout", |it| it.choice(&layouts))?;
    let (name, mut next) = (Arc::from(name), IVec2::ZERO);
    world.each("levels", |source| {
        source.check(budget.levels.add(1))?;
        let side = |key| scalar::whole(source.require(key)?, 1..=MAX_PIXEL as i32);
        let size = ivec2(side("pxWid")?, side("pxHei")?);
        let corner = match direction.flatten() {
            Some(direction) => {
                let after = next + size * direction;
                std::mem::replace(&mut next, after)
            }
            None => scalar::offset(&source, ["worldX", "worldY"])?,
        };
        if (corner + size).max_element() as f32 > MAX_PIXEL {
            return Err(source.fault(format!(
                "the level reaches past the limit of {MAX_PIXEL} pixels from the origin"
            )));
        }
        let mut fields = Fields::default();
        source.check(fields.add("iid", &source.text("iid")?, budget))?;
        fields.add_instances(&source, budget)?;
        levels.push(Level {
            name: scalar::name(source.require("identifier")?)?.into(),
            world: Arc::clone(&name),
            corner,
            size,
            depth: source.read("worldDepth", scalar::id)?.unwrap_or(0),
            properties: fields.finish(),
            is_open: false,
            source,
        });
        Ok(())
    })
}

/// Opens the level or the world called `chosen`, or else the first world.
pub(super) fn open(
    levels: &mut [Level<'_>],
    chosen: Option<&str>,
    warnings: &mut Warnings,
) -> Result<(), String> {
    let world = match chosen.map(str::trim) {
        None => {
            warn_of_other_worlds(levels, warnings);
            Arc::clone(&levels[0].world)
        }
        Some(name) => {
            let is_exact =
                |it: &Level<'_>| *it.name == *name || it.properties.get("iid") == Some(name);
            let is_like = |known: &str| !known.is_empty() && known.eq_ignore_ascii_case(name);
            let found = levels
                .iter()
                .position(is_exact)
                .filter(|_| !name.is_empty());
            if let Some(index) = found.or_else(|| levels.iter().position(|it| is_like(&it.name))) {
                levels[index].is_open = true;
                return Ok(());
            }
            let found = levels.iter().find(|it| is_like(&it.world));
            Arc::clone(&found.ok_or_else(|| unknown(name, levels))?.world)
        }
    };
    for level in &mut *levels {
        level.is_open = level.world == world;
    }
    warn_of_overlap(levels, warnings);
    Ok(())
}

fn unknown(name: &str, levels: &[Level<'_>]) -> String {
    let names = levels.iter().map(|level| &*level.name);
    let advice = nearest(name, names.clone()).map(|it| format!("did you mean \"{it:.60}\"? "));
    let (advice, names) = (advice.unwrap_or_default(), listed(names));
    format!("the project has no level \"{name:.60}\"; {advice}it has {names}")
}

/// Each world counts from an origin of its own, so they cannot share a map.
fn warn_of_other_worlds(levels: &[Level<'_>], warnings: &mut Warnings) {
    let mut worlds = Vec::from_iter(levels.iter().map(|level| &*level.world));
    worlds.dedup();
    if let [first, others @ ..] = &worlds[..]
        && !others.is_empty()
    {
        warnings.add(format!(
            "only the world \"{first:.60}\" is open; `--level` or `MapOptions::level` chooses it or \
             another: {}",
            listed(others.iter().copied())
        ));
    }
}

fn warn_of_overlap(levels: &[Level<'_>], warnings: &mut Warnings) {
    let open = Vec::from_iter(levels.iter().filter(|level| level.is_open));
    let overlap = open.iter().enumerate().find_map(|(index, level)| {
        let other = open[..index].iter().find(|other| other.overlaps(level))?;
        Some((&other.name, &level.name))
    });
    if let Some((first, second)) = overlap {
        warnings.add(format!(
            "the levels \"{first:.60}\" and \"{second:.60}\" overlap, so the walls of both are in one \
             place; `--level` or `MapOptions::level` opens one alone"
        ));
    }
}

/// The first few of `names`.
fn listed<'n>(mut names: impl Iterator<Item = &'n str>) -> String {
    let first = Vec::from_iter(names.by_ref().take(20).map(|name| format!("{name:.60}")));
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
