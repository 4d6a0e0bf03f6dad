//! Custom properties, which become text whatever their type.

use std::collections::BTreeMap;

use super::element::{self, Element};
use super::reader::{Members, Reader};
use crate::error::Result;
use crate::files::levels::properties::{Properties, member_name};
use crate::files::levels::sources::resolve;

impl Reader<'_> {
    /// Those of all `owners`, of which a later one wins.
    pub(super) fn properties<'e, 'a: 'e>(
        &mut self,
        owners: impl IntoIterator<Item = &'e Element<'a>>,
    ) -> Result<Properties> {
        let mut members = Members::new();
        for owner in owners {
            members.extend(self.members(owner)?);
        }
        Ok(finish(members))
    }

    pub(super) fn members(&mut self, owner: &Element<'_>) -> Result<Members> {
        let mut members = Members::new();
        for (name, property) in by_name(owner) {
            let flat = members.entry(name.to_owned()).or_default();
            self.flatten(name.to_owned(), property, flat)?;
        }
        Ok(members)
    }

    fn flatten(
        &mut self,
        name: String,
        property: &Element<'_>,
        flat: &mut Vec<(String, String)>,
    ) -> Result<()> {
        match property.get("type").unwrap_or_default() {
            "class" => by_name(property)
                .into_iter()
                .try_for_each(|(member, it)| self.flatten(member_name(&name, member), it, flat)),
            "list" => (property.all("item").enumerate())
                .try_for_each(|(index, it)| self.flatten(member_name(&name, index), it, flat)),
            kind => {
                flat.push((name, self.value(kind, property)?));
                Ok(())
            }
        }
    }

    /// A colour is spelled as the engine reads it, and a file from the map's folder.
    fn value(&mut self, kind: &str, property: &Element<'_>) -> Result<String> {
        let value = property.get("value").map(str::to_owned);
        let value = value.unwrap_or_else(|| property.text.replace("\r\n", "\n"));
        let is_path = !value.is_empty() && !value.contains("://");
        Ok(match (kind, &self.file.from_map) {
            ("file", Some(from)) if is_path => {
                let charged = self.loader.budget.charge(0, from.len());
                charged.map_err(|problem| property.fail(problem))?;
                resolve(from, &value)
            }
            ("color", _) => element::color(&value).map_or(value, |color| color.to_string()),
            _ => value,
        })
    }
}

pub(super) fn finish(members: Members) -> Properties {
    Properties::new(members.into_values().flatten())
}

/// Of two with one name, the later counts.
fn by_name<'e, 'a>(owner: &'e Element<'a>) -> BTreeMap<&'e str, &'e Element<'a>> {
    let all = owner.child("properties").into_iter();
    let all = all.flat_map(|properties| &properties.children);
    all.map(|it| (it.get("name").unwrap_or_default(), it))
        .collect()
}
