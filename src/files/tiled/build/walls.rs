//! Walls that a map marks in a way of its own: by a layer's name, or by a property that is true.

use std::sync::Arc;

use crate::files::tiled::limits::Warnings;
use crate::files::tiled::properties::{Properties, Solidity};
use crate::model::BodyType;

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

/// What the name of a layer, or of a group around it, says.
#[derive(Clone, Debug, Default)]
pub(super) struct LayerMark {
    is_chosen: bool,
    /// The name that sounds like walls.
    hint: Option<Arc<str>>,
}

/// The names that the user has chosen to be solid.
#[derive(Debug)]
pub(super) struct Walls {
    /// In lower case, each with whether anything has had it.
    chosen: Vec<(String, bool)>,
}

impl Walls {
    pub(super) fn new(names: &[String]) -> Self {
        let chosen = names.iter().map(|name| (name.trim().to_lowercase(), false));
        Self {
            chosen: chosen.collect(),
        }
    }

    pub(super) fn mark(&mut self, layer: &Arc<str>, parent: &LayerMark) -> LayerMark {
        let name = layer.trim().to_lowercase();
        let hint = sounds_like_walls(layer).then(|| Arc::clone(layer));
        LayerMark {
            is_chosen: self.any_chosen(|chosen| chosen == name) || parent.is_chosen,
            hint: hint.or_else(|| parent.hint.clone()),
        }
    }

    /// Of a tile or an object whose own properties are `near`, and `all` with its layer's. A
    /// `bodyType` of its own wins over a mark, and so does one of its layer that makes a body.
    pub(super) fn solidity(
        &mut self,
        near: &Properties,
        all: &Properties,
        layer: &LayerMark,
    ) -> Result<Solidity, String> {
        let is_marked = self.any_chosen(|name| all.is_true(name)) || layer.is_chosen;
        Ok(match all.solidity()? {
            Solidity::Unstated | Solidity::None
                if is_marked && near.solidity()? == Solidity::Unstated =>
            {
                Solidity::Body(BodyType::Fixed)
            }
            stated => stated,
        })
    }

    /// For a tile or an object that has no collider only because nothing says that it should.
    pub(super) fn hint(all: &Properties, layer: &LayerMark, warnings: &mut Warnings) {
        let property = WORDS.into_iter().find(|word| all.is_true(word));
        let (what, name) = match (property, &layer.hint) {
            (Some(name), _) => ("property", name),
            (None, Some(name)) => ("layer", &**name),
            (None, None) => return,
        };
        let word = match name.chars().all(|it| it.is_alphanumeric() || it == '_') {
            true => name.to_owned(),
            false => format!("'{}'", name.replace('\'', r"'\''")),
        };
        warnings.add(format!(
            "the {what} \"{name}\" seems to mark walls, but they are not solid; to make them so, add \
             `--solid {word}`, or open the map with `MapOptions::new().solid({name:?})`"
        ));
    }

    pub(super) fn warn_of_unused(&self, warnings: &mut Warnings) {
        for (name, _) in self.chosen.iter().filter(|(_, is_used)| !is_used) {
            warnings.add(format!(
                "\"{name:.60}\" makes nothing solid: no layer has that name, and no tile or object \
                 in the map has such a property that is true"
            ));
        }
    }

    fn any_chosen(&mut self, matches: impl Fn(&str) -> bool) -> bool {
        let found = self.chosen.iter_mut().filter(|(name, _)| matches(name));
        found.map(|(_, is_used)| *is_used = true).count() > 0
    }
}

fn sounds_like_walls(name: &str) -> bool {
    /// A longer one is a note, and could not be typed as an option.
    const LONGEST: usize = 60;
    let mut spaced = String::new();
    for letter in name.chars().take(LONGEST) {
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
    name.len() <= LONGEST && has(&WORDS) && !has(&["no", "non", "not"])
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
