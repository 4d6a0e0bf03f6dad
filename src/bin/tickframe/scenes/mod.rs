//! The built-in scenes. A recording holds only a scene's name and recipe, so what a released scene
//! builds from a recipe, and does in a tick, must never change.

mod grid;
mod pile;
mod square;

use tickframe::prelude::*;

use grid::Grid;
use square::Square;

pub const MOST_BODIES: u32 = 1_000_000;

/// The options from which a scene is generated.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub bodies: u32,
    pub seed: u64,
}

#[derive(Debug)]
pub struct Scene {
    pub name: &'static str,
    pub summary: &'static str,
    pub build: fn(Recipe) -> tickframe::Result<(World, Lesson)>,
}

pub const ALL: &[Scene] = &[
    Scene {
        name: "pile",
        summary: "circles and rectangles fall into a container, and go to sleep",
        build: |recipe| Ok((pile::world(recipe.bodies, recipe.seed)?, Lesson::None)),
    },
    Scene {
        name: "square",
        summary: "one square at a constant speed, drawn interpolated and raw",
        build: |_| Ok((square::world()?, Lesson::Square(Square::default()))),
    },
    Scene {
        name: "grid",
        summary: "two ticks a second, and a frame only when something changed",
        build: |recipe| Ok((grid::world(recipe.seed)?, Lesson::Grid(Grid::default()))),
    },
];

pub fn find(name: &str) -> Option<&'static Scene> {
    ALL.iter()
        .find(|scene| scene.name.eq_ignore_ascii_case(name))
}

/// The message for a name that is neither a built-in scene nor a file.
pub fn unknown(name: &str) -> String {
    let names = ALL.iter().map(|scene| scene.name);
    let distance = |known: &&str| strsim::damerau_levenshtein(&name.to_lowercase(), known);
    let nearest = names
        .clone()
        .chain(["sim", "replay", "list", "relay", "compare"])
        .min_by_key(distance);
    let suggestion = nearest
        .filter(|nearest| distance(nearest) <= 2)
        .map_or_else(String::new, |nearest| format!(" Did you mean `{nearest}`?"));
    let names = names.collect::<Vec<_>>().join(", ");
    format!(
        "there is no scene or file named `{name}`.{suggestion} The built-in scenes are {names}."
    )
}

/// What a scene has besides its bodies. It is the game's whole state, and its status.
#[derive(Clone, Debug, PartialEq)]
pub enum Lesson {
    None,
    Square(Square),
    Grid(Grid),
}

impl Lesson {
    pub fn tick(&mut self, tick: &mut Tick) {
        match self {
            Self::None => {}
            Self::Square(square) => square.tick(tick),
            Self::Grid(grid) => grid.tick(tick),
        }
    }
}

/// What drawing a lesson keeps from frame to frame.
#[derive(Debug, Default)]
pub struct LessonView {
    grid: grid::Controls,
}

impl LessonView {
    pub fn draw<G: Game>(
        &mut self,
        frame: &Frame<G>,
        before: &Lesson,
        now: &Lesson,
    ) -> tickframe::Result<()> {
        match (before, now) {
            (Lesson::Square(previous), Lesson::Square(square)) => square.draw(previous, frame),
            (_, Lesson::Grid(grid)) => self.grid.draw(grid, frame)?,
            _ => {}
        }
        Ok(())
    }
}
