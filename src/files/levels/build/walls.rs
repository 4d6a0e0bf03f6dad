//! Walls that a map marks in a way of its own: by a layer's name, or by a property that is true.

use std::sync::Arc;

use crate::files::levels::limits::Warnings;
use crate::files::levels::properties::{Properties, Solidity};
use crate::model::{Body, BodyType};

/// What people call such a layer or such a property.
const WORDS: [&str; 18] = [
    "blocked",
    "blocking",
    "collidable",
    "collide",
    "collider",
    "colliders",
    "collides",
    "collision",
    "collisions",
    "impassable",
    "issolid",
    "iswall",
    "obstacle",
    "obstacles",
    "solid",
    "solids",
    "wall",
    "walls",
];

/// A longer name is a note, and could not be typed as an option.
const LONGEST_NAME: usize = 60;
const MOST_LISTED: usize = 40;

/// What the name of a layer, or of a group around it, says.
#[derive(Clone, Debug, Default)]
pub(super) struct LayerMark {
    is_chosen: bool,
    /// The name that sounds like walls.
    hint: Option<Arc<str>>,
    /// The layer's own name, to list if nothing is solid.
    name: Option<Arc<str>>,
}

impl LayerMark {
    /// For tiles that nobody should be advised to make solid.
    pub(super) fn without_hints(&self, may_be_chosen: bool) -> Self {
        Self {
            is_chosen: self.is_chosen && may_be_chosen,
            ..Self::default()
        }
    }
}

/// The names that the user has chosen to be solid.
#[derive(Debug)]
pub(super) struct Walls {
    /// In lower case, each with whether anything has had it.
    chosen: Vec<(String, bool)>,
    /// Names that were not chosen and would make something solid, for a warning to list.
    unchosen: Vec<String>,
}

impl Walls {
    pub(super) fn new(names: &[String]) -> Self {
        let chosen = names.iter().map(|name| (name.trim().to_lowercase(), false));
        Self {
            chosen: chosen.collect(),
            unchosen: Vec::new(),
        }
    }

    pub(super) fn mark(&mut self, layer: &Arc<str>, parent: &LayerMark) -> LayerMark {
        let name = layer.trim().to_lowercase();
        let hint = sounds_like_walls(layer).then(|| Arc::clone(layer));
        LayerMark {
            is_chosen: self.any_chosen(|chosen| chosen == name) || parent.is_chosen,
            hint: hint.or_else(|| parent.hint.clone()),
            name: Some(Arc::clone(layer)),
        }
    }

    /// Whether one of `properties` that is true has been chosen.
    pub(super) fn is_chosen(&mut self, properties: &Properties) -> bool {
        self.any_chosen(|name| properties.is_true(name))
    }

    /// Of a tile or an object whose own properties are `near`, and `all` with its layer's. A
    /// `bodyType` of its own wins over a mark, and so does one of its layer that makes a body.
    pub(super) fn solidity(
        &mut self,
        near: &Properties,
        all: &Properties,
        layer: &LayerMark,
    ) -> Result<Solidity, String> {
        let is_marked = self.is_chosen(all) || layer.is_chosen;
        Ok(match all.solidity()? {
            Solidity::Unstated | Solidity::None
                if is_marked && near.solidity()? == Solidity::Unstated =>
            {
                Solidity::Body(BodyType::Fixed)
            }
            stated => stated,
        })
    }

    /// Warns if a tile or an object seems meant as a wall, though nothing makes it solid.
    /// `value` is the number and the name of an IntGrid value.
    pub(super) fn hint(
        &mut self,
        all: &Properties,
        layer: &LayerMark,
        value: Option<(u32, &str)>,
        warnings: &mut Warnings,
    ) {
        if let Some(layer) = &layer.name {
            self.list(layer);
            match value {
                Some((number, "")) => self.list(&format!("{layer}:{number}")),
                Some((_, name)) => self.list(name),
                None => {}
            }
        }
        let property = WORDS.into_iter().find(|word| all.is_true(word));
        let (what, name) = match (property, &layer.hint) {
            (Some(name), _) if value.is_some() => ("IntGrid value or group", name),
            (Some(name), _) => ("property", name),
            (None, Some(name)) => ("layer", &**name),
            (None, None) => return,
        };
        warnings.add(format!(
            "the {what} \"{name}\" seems to mark walls, but they are not solid; to make them so, add \
             `--solid {}`, or open the map with `MapOptions::new().solid({name:?})`",
            for_shell(name)
        ));
    }

    fn list(&mut self, name: &str) {
        let is_usable = !name.trim().is_empty() && name.len() <= LONGEST_NAME;
        let has_room = self.unchosen.len() < MOST_LISTED;
        if is_usable && has_room && !self.unchosen.iter().any(|it| it == name) {
            self.unchosen.push(name.to_owned());
        }
    }

    /// Says so if nothing among `bodies` could bear a falling one, and what would.
    pub(super) fn warn_of_no_ground<'b>(
        &self,
        mut bodies: impl Iterator<Item = &'b Body> + Clone,
        warnings: &mut Warnings,
    ) {
        let is_dynamic = |body: &Body| body.body_type == BodyType::Dynamic;
        let bears = |body: &Body| !is_dynamic(body) && body.colliders.iter().any(|it| !it.sensor);
        if self.unchosen.is_empty() || bodies.clone().any(bears) {
            return;
        }
        let but = if bodies.any(is_dynamic) {
            " but its dynamic bodies"
        } else {
            ""
        };
        let names = Vec::from_iter(self.unchosen.iter().map(|name| for_shell(name)));
        warnings.add(format!(
            "nothing in the map is solid{but}; to make walls, give `--solid` or `MapOptions::solid` \
             one of: {}",
            names.join(", ")
        ));
    }

    pub(super) fn warn_of_unused(&self, warnings: &mut Warnings) {
        for (name, _) in self.chosen.iter().filter(|(_, is_used)| !is_used) {
            warnings.add(format!(
                "\"{name:.60}\" makes nothing solid: no layer or IntGrid value in the map has that \
                 name, and no tile or object has such a property that is true"
            ));
        }
    }

    fn any_chosen(&mut self, matches: impl Fn(&str) -> bool) -> bool {
        let found = self.chosen.iter_mut().filter(|(name, _)| matches(name));
        found.map(|(_, is_used)| *is_used = true).count() > 0
    }
}

fn for_shell(name: &str) -> String {
    if (name.chars()).all(|it| it.is_alphanumeric() || matches!(it, '_' | ':')) {
        return name.to_owned();
    }
    format!("'{}'", name.replace('\'', r"'\''"))
}

fn sounds_like_walls(name: &str) -> bool {
    let mut spaced = String::new();
    for letter in name.chars().take(LONGEST_NAME) {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    let spaced = spaced.to_lowercase();
    let has = |list: &[&str]| {
        let mut words = spaced.split(|letter: char| !letter.is_alphabetic());
        words.any(|word| list.contains(&word))
    };
    name.len() <= LONGEST_NAME && has(&WORDS) && !has(&["no", "non", "not"])
}

#[cfg(test)]
mod tests {
    use super::sounds_like_walls;

    #[test]
    fn a_name_sounds_like_walls_by_its_whole_words() {
        let names = ["COLLISION", "CollisionLayer", "walls_2", "Solid ground"];
        assert!(names.into_iter().all(sounds_like_walls));
        let names = ["wallpaper", "non-solid", "NoCollision", "ground"];
        assert!(!names.into_iter().any(sounds_like_walls));
    }
}
