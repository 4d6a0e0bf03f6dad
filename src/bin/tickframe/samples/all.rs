//! The list of the samples.

use serde::{Deserialize, Serialize};
use tickframe::Result;
use tickframe::prelude::*;

use super::sample::{About, Recipe, Sample};
use super::slider::Sliders;

/// Makes `ALL`, and an enum of the samples' states. Drawing is generic, and the state is cloned and
/// compared, so a trait object would not do.
macro_rules! samples {
    ($($module:ident::$name:ident,)*) => {
        pub const ALL: &[About] = &[$(super::$module::$name::ABOUT),*];

        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum State {
            $($name(super::$module::$name)),*
        }

        impl State {
            /// Builds the sample at `index` of `ALL`.
            pub fn build(index: usize, recipe: Recipe, sliders: &Sliders) -> Result<(World, Self)> {
                let builders: &[fn(Recipe, &Sliders) -> Result<(World, Self)>] = &[$(
                    |recipe, sliders| {
                        let (world, state) = super::$module::$name::build(recipe, sliders)?;
                        Ok((world, Self::$name(state)))
                    }
                ),*];
                builders[index](recipe, sliders)
            }

            pub fn tick(&mut self, tick: &mut Tick, sliders: &Sliders) -> Result<()> {
                match self {
                    $(Self::$name(state) => state.tick(tick, sliders)),*
                }
            }

            pub fn draw<G: Game>(&self, frame: &Frame<G>, before: &Self, sliders: &Sliders) -> Result<()> {
                match (self, before) {
                    $(
                        (Self::$name(now), Self::$name(before)) => now.draw(frame, before, sliders),
                        (Self::$name(now), _) => now.draw(frame, now, sliders),
                    )*
                }
            }
        }
    };
}

samples! {
    timing::Timing,
    pile::Pile,
    ragdolls::Ragdolls,
    bridge::Bridge,
    wrecking_ball::WreckingBall,
    car::Car,
    winch::Winch,
    water::Water,
    carving::Carving,
    shattering::Shattering,
    slicing::Slicing,
    planet::Planet,
    lights::Lights,
    ten_thousand::TenThousand,
    square::Square,
    grid::Grid,
}

/// The index in `ALL` of the sample with this name.
pub fn find(name: &str) -> Option<usize> {
    (ALL.iter()).position(|sample| sample.name.eq_ignore_ascii_case(name))
}

/// The message for a name that is neither a sample nor a file.
pub fn unknown(name: &str) -> String {
    let names = ALL.iter().map(|sample| sample.name);
    let distance = |known: &&str| strsim::damerau_levenshtein(&name.to_lowercase(), known);
    let nearest = names
        .clone()
        .chain(["sim", "replay", "list", "relay", "compare"])
        .min_by_key(distance);
    let suggestion = nearest
        .filter(|nearest| distance(nearest) <= 2)
        .map_or_else(String::new, |nearest| format!(" Did you mean `{nearest}`?"));
    let names = names.collect::<Vec<_>>().join(", ");
    format!("there is no sample or file named `{name}`.{suggestion} The samples are {names}.")
}
