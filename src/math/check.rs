//! Range checks for numbers that cross the public boundary. A passing check does not allocate.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::{Pose, Vec2};
use crate::error::{Error, Result};

/// The largest coordinate, size or speed. An `f32` resolves only 6 cm out there.
pub(crate) const MAX_MAGNITUDE: f32 = 1e6;

/// The smallest size or density. Below it a body's inertia underflows.
pub(crate) const MIN_POSITIVE: f32 = 1e-4;

pub(crate) fn within<T: PartialOrd + Display>(
    what: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T> {
    if range.contains(&value) {
        return Ok(value);
    }
    let (least, most) = range.into_inner();
    Err(Error::invalid(
        what,
        format!("must be from {least} to {most}, but is {value}"),
    ))
}

pub(crate) fn finite(what: &str, value: f32) -> Result<f32> {
    if value.is_finite() {
        return Ok(value);
    }
    Err(Error::invalid(
        what,
        format!("must be a finite number, but is {value}"),
    ))
}

pub(crate) fn bounded(what: &str, value: f32) -> Result<f32> {
    within(what, finite(what, value)?, -MAX_MAGNITUDE..=MAX_MAGNITUDE)
}

pub(crate) fn not_negative(what: &str, value: f32) -> Result<f32> {
    within(what, finite(what, value)?, 0.0..=MAX_MAGNITUDE)
}

pub(crate) fn positive(what: &str, value: f32) -> Result<f32> {
    if finite(what, value)? <= 0.0 {
        return Err(Error::invalid(
            what,
            format!("must be positive, but is {value}"),
        ));
    }
    within(what, value, MIN_POSITIVE..=MAX_MAGNITUDE)
}

pub(crate) fn vector(what: &str, value: Vec2) -> Result<Vec2> {
    bounded(what, value.x)?;
    bounded(what, value.y)?;
    Ok(value)
}

pub(crate) fn pose(pose: Pose) -> Result<()> {
    vector("position", pose.position)?;
    bounded("angle", pose.angle).map(drop)
}
