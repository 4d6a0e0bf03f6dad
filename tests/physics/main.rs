//! Results that agree with the textbook, and quantities that can be read and changed. The property
//! tests are seeded, and range over shapes, sizes, speeds and tick rates.

#[path = "../rig/mod.rs"]
mod rig;

mod bounces;
mod editing;
mod loads;
mod motors;
mod reading;
mod seams;
mod support;
mod sweeps;
mod swings;
