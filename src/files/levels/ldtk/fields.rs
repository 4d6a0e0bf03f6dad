//! Fields, tags and the custom data of tiles, which all become properties.

use glam::{IVec2, ivec2};

use super::scalar;
use crate::files::json::{Entries, Node, Outcome, Strict};
use crate::files::levels::limits::{Budget, MAX_NESTING};
use crate::files::levels::properties::{Properties, member_name};

/// Properties that are being gathered. Of two with one name, the later counts.
#[derive(Default)]
pub(super) struct Fields {
    entries: Vec<(String, String)>,
    /// The name and the cell of each point among them.
    pub points: Vec<(String, IVec2)>,
}

impl Fields {
    pub(super) fn add(
        &mut self,
        name: &str,
        value: &str,
        budget: &mut Budget,
    ) -> Result<(), String> {
        budget.charge(1, name.len() + value.len())?;
        self.entries.push((name.to_owned(), value.to_owned()));
        Ok(())
    }

    /// A tag, or a name by which `--solid` finds its owner.
    pub(super) fn add_flag(&mut self, name: &str, budget: &mut Budget) -> Result<(), String> {
        if name.is_empty() {
            return Ok(());
        }
        self.add(name, "true", budget)
    }

    /// Those of an entity or a level. One whose value is `null` is left out.
    pub(super) fn add_instances<'a>(
        &mut self,
        owner: &Entries<'a>,
        budget: &mut Budget,
    ) -> Outcome<'a, ()> {
        owner.each("fieldInstances", |field| {
            let name = field.require("__identifier")?.text()?;
            let kind = field.text("__type")?;
            let kind = kind.trim_start_matches("Array<").trim_end_matches('>');
            let value = field.get("__value")?;
            value.map_or(Ok(()), |it| self.add_json(&name, kind, it.node, budget))
        })
    }

    /// A tile's custom data, whole and in parts. Those are the keys of an object in JSON, or lines
    /// such as `friction = 0.1`, `sensor: true` or just `one_way`.
    pub(super) fn add_custom_data(
        &mut self,
        data: &str,
        budget: &mut Budget,
    ) -> Result<(), String> {
        self.add("customData", data, budget)?;
        if data.trim_start().starts_with('{') {
            let parsed = Strict::new(data.to_owned(), MAX_NESTING).and_then(|json| {
                json.read(|root| {
                    root.each_entry(|key, value| {
                        self.add_json(&key.text().unwrap_or_default(), "", value, budget)
                    })
                })
            });
            // What is not JSON is the game's own to read. Only a limit of the map is an error.
            budget.charge(0, 0)?;
            if parsed.is_ok() {
                return Ok(());
            }
        }
        for line in data.split(['\n', '\r']) {
            match line.split_once(['=', ':']) {
                Some((name, value)) => self.add(name.trim(), value.trim(), budget)?,
                None => self.add_flag(line.trim(), budget)?,
            }
        }
        Ok(())
    }

    /// `kind` is LDtk's type of the value, or of its items.
    fn add_json<'a>(
        &mut self,
        name: &str,
        kind: &str,
        value: Node<'a>,
        budget: &mut Budget,
    ) -> Outcome<'a, ()> {
        let placed = |problem: String| value.fault(problem);
        if value.is_list() {
            let mut index = 0;
            return value.each_item(|item| {
                index += 1;
                self.add_json(&member_name(name, index - 1), kind, item, budget)
            });
        }
        if !value.is_object() {
            return match value.text() {
                Some(text) => self.add(name, &text, budget).map_err(placed),
                None if value.is_null() => Ok(()),
                None => self.add(name, value.raw(), budget).map_err(placed),
            };
        }
        if kind.eq_ignore_ascii_case("Point") {
            let point = value.named("a point").entries()?;
            let along = |key| scalar::coordinate(point.require(key)?);
            (self.points).push((name.to_owned(), ivec2(along("cx")?, along("cy")?)));
        } else if kind.eq_ignore_ascii_case("EntityRef") {
            let reference = value.named("a reference").entries()?;
            let entity = reference.require("entityIid")?.text()?;
            self.add(name, &entity, budget).map_err(placed)?;
        }
        value.each_entry(|key, member| {
            let key = key.text().unwrap_or_default();
            self.add_json(&member_name(name, key), "", member, budget)
        })
    }

    pub(super) fn finish(self) -> Properties {
        Properties::new(self.entries)
    }
}
