//! The world: results that agree with the textbook, and quantities that can be read and changed.
//! The property tests are seeded, and range over shapes, sizes, speeds and tick rates.

mod bodies;
mod bounces;
mod breaking;
mod carving;
mod chains;
mod character;
mod character_properties;
mod closed_forms;
mod contacts;
mod determinism;
mod dynamic_characters;
mod editing;
mod fields;
mod fluids;
mod joints;
mod linkages;
mod loads;
mod motors;
mod queries;
mod ragdolls;
mod random_edits;
mod reading;
mod rig;
mod seams;
mod shattering;
mod sleep;
mod support;
mod surfaces;
mod sweeps;
mod swings;
mod winches;
