//! Custom properties as text, and the physics that they ask for.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use crate::files::spelling::same_word;
use crate::math::check;
use crate::model::{BodyType, Collider};

/// The longest name of a member, with the names of the classes around it.
const MAX_MEMBER_NAME: usize = 256;
const FLAGS: [(&str, bool); 4] = [("true", true), ("false", false), ("1", true), ("0", false)];

/// A property that the engine reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Builtin {
    BodyType,
    Density,
    Friction,
    Restitution,
    Sensor,
    OneWay,
    PixelsPerMeter,
    Sampling,
}

impl Builtin {
    const NAMES: [(Self, &str); 8] = [
        (Self::BodyType, "bodyType"),
        (Self::Density, "density"),
        (Self::Friction, "friction"),
        (Self::Restitution, "restitution"),
        (Self::Sensor, "sensor"),
        (Self::OneWay, "one_way"),
        (Self::PixelsPerMeter, "pixelsPerMeter"),
        (Self::Sampling, "sampling"),
    ];

    fn called(name: &str) -> Option<Self> {
        let mut names = Self::NAMES.into_iter();
        let found = names.find(|(_, own)| same_word(own, name));
        found.map(|(builtin, _)| builtin)
    }

    fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }
}

/// One element's own properties.
#[derive(Debug)]
struct OwnProperties {
    /// Sorted by name.
    entries: Arc<[(String, String)]>,
    /// Those that are true or false, by their names in lower case.
    flags: BTreeMap<String, bool>,
    /// The built-in properties, with their index in `entries`. Each has at most two spellings,
    /// and in two only if their values differ.
    builtin: Vec<(Builtin, usize)>,
}

/// Properties with those that they inherit, nearest first. Clones share the text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Properties(Vec<Arc<OwnProperties>>);

impl Properties {
    /// From names and values. Of two with one name, the later counts.
    pub(crate) fn new(entries: impl IntoIterator<Item = (String, String)>) -> Self {
        let flat = BTreeMap::from_iter(entries);
        if flat.is_empty() {
            return Self::default();
        }
        let entries: Arc<[_]> = flat.into_iter().collect();
        let mut builtin: Vec<(Builtin, usize)> = Vec::new();
        for (index, (name, value)) in entries.iter().enumerate() {
            let Some(which) = Builtin::called(name).filter(|_| !value.trim().is_empty()) else {
                continue;
            };
            // Keep the first spelling, and the first after it whose value differs.
            let mut earlier = builtin.iter().filter(|(other, _)| *other == which);
            let differs =
                |(_, first): &(Builtin, usize)| !entries[*first].1.eq_ignore_ascii_case(value);
            if earlier.next().is_none_or(differs) && earlier.next().is_none() {
                builtin.push((which, index));
            }
        }
        let flag = |(name, value): &(String, String)| {
            let found = FLAGS
                .iter()
                .find(|(word, _)| word.eq_ignore_ascii_case(value.trim()));
            Some((name.to_lowercase(), found?.1))
        };
        let flags = entries.iter().filter_map(flag).collect();
        Self(vec![Arc::new(OwnProperties {
            entries,
            flags,
            builtin,
        })])
    }

    /// These, and those of `farther` where these have none of the name.
    pub(crate) fn over(&self, farther: &Self) -> Self {
        Self(self.0.iter().chain(&farther.0).cloned().collect())
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find_map(|table| {
            let entries = &table.entries;
            let index = entries.binary_search_by(|(key, _)| key.as_str().cmp(name));
            Some(entries[index.ok()?].1.as_str())
        })
    }

    /// Whether the nearest flag of this name, which must be in lower case, is true.
    pub(crate) fn is_true(&self, name: &str) -> bool {
        self.0.iter().find_map(|table| table.flags.get(name)) == Some(&true)
    }

    /// The nearest element's own, sorted by name.
    pub(crate) fn own(&self) -> Arc<[(String, String)]> {
        (self.0.first()).map_or_else(Arc::default, |table| Arc::clone(&table.entries))
    }

    /// The value of a property that is one of `choices`, in any letter case.
    pub(crate) fn choice<T: Copy>(
        &self,
        which: Builtin,
        choices: &[(&str, T)],
    ) -> Result<Option<T>, String> {
        let Some(text) = self.builtin(which)? else {
            return Ok(None);
        };
        let found = choices
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(text));
        found.map(|(_, value)| Some(*value)).ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
            wrong(which, &format!("one of {}", names.join(", ")), text)
        })
    }

    pub(crate) fn number(&self, which: Builtin) -> Result<Option<f32>, String> {
        let parse = |text: &str| match text.parse::<f32>() {
            Ok(number) if number.is_finite() => Ok(number),
            _ => Err(wrong(which, "a finite number such as 0.5", text)),
        };
        self.builtin(which)?.map(parse).transpose()
    }

    pub(crate) fn solidity(&self) -> Result<Solidity, String> {
        let choices = [
            ("static", Solidity::Body(BodyType::Fixed)),
            ("fixed", Solidity::Body(BodyType::Fixed)),
            ("dynamic", Solidity::Body(BodyType::Dynamic)),
            ("kinematic", Solidity::Body(BodyType::Kinematic)),
            ("none", Solidity::None),
        ];
        let chosen = self.choice(Builtin::BodyType, &choices)?;
        Ok(chosen.unwrap_or(Solidity::Unstated))
    }

    pub(crate) fn material(&self, body_type: BodyType) -> Result<MapMaterial, String> {
        // Other engines' maps give what never moves a density of 0.
        let density = match body_type {
            BodyType::Dynamic => self.number(Builtin::Density)?,
            _ => None,
        };
        let material = MapMaterial {
            density: density.unwrap_or(1.0),
            friction: self.number(Builtin::Friction)?.unwrap_or(0.5),
            restitution: self.number(Builtin::Restitution)?.unwrap_or(0.0),
            sensor: self.choice(Builtin::Sensor, &FLAGS)?.unwrap_or(false),
            one_way: self.choice(Builtin::OneWay, &FLAGS)?.unwrap_or(false),
        };
        let sample = material.apply(crate::math::Shape::circle(1.0).into());
        sample.validate().map_err(|cause| cause.to_string())?;
        Ok(material)
    }

    pub(crate) fn pixels_per_meter(&self) -> Result<Option<f32>, String> {
        let positive = |number| check::positive(Builtin::PixelsPerMeter.name(), number);
        let checked = self
            .number(Builtin::PixelsPerMeter)?
            .map(positive)
            .transpose();
        checked.map_err(|cause| cause.to_string())
    }

    /// The nearest value. Two spellings that disagree are refused, since nothing tells which should win.
    fn builtin(&self, which: Builtin) -> Result<Option<&str>, String> {
        for table in &self.0 {
            let found = table
                .builtin
                .iter()
                .filter(|(builtin, _)| *builtin == which);
            let mut found = found.map(|(_, index)| &table.entries[*index]);
            match (found.next(), found.next()) {
                (None, _) => {}
                (Some((_, value)), None) => return Ok(Some(value.trim())),
                (Some((first, _)), Some((second, _))) => {
                    return Err(format!(
                        "\"{first:.40}\" and \"{second:.40}\" have different values; spell them alike"
                    ));
                }
            }
        }
        Ok(None)
    }
}

/// What `bodyType` says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Solidity {
    /// Only shapes from the tile collision editor are solid.
    Unstated,
    None,
    Body(BodyType),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MapMaterial {
    pub density: f32,
    pub friction: f32,
    pub restitution: f32,
    pub sensor: bool,
    pub one_way: bool,
}

impl MapMaterial {
    pub(crate) fn apply(self, collider: Collider) -> Collider {
        collider
            .density(self.density)
            .friction(self.friction)
            .restitution(self.restitution)
            .sensor(self.sensor)
            .one_way(self.one_way)
    }
}

fn wrong(which: Builtin, wanted: &str, text: &str) -> String {
    format!("{} must be {wanted}, but is \"{text:.40}\"", which.name())
}

/// The name of a member of a class, or of an item of a list.
pub(crate) fn member_name(owner: &str, member: impl Display) -> String {
    // Each member repeats its owner's name, so a long one would multiply.
    format!("{owner:.MAX_MEMBER_NAME$}.{member}")
}
