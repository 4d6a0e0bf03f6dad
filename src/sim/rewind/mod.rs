//! Going back in time. A run is its first state and its input, so any tick is reached by running on
//! from a keyframe.
//!
//! That is done *aside*, one tick at a time, on a state that is kept among the keyframes. The
//! simulation's own state changes only when the work is done, so a seek can be shown, spread over
//! frames or abandoned.
//!
//! `past` holds the fields. `keeping`, `seeking` and `inspecting` are the simulation's methods.

mod inspecting;
mod keeping;
mod keyframes;
mod log;
pub(super) mod options;
pub(super) mod past;
pub(super) mod seeking;
