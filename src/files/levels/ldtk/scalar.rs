//! The numbers and names of a project, each within the range that its use allows.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use glam::{IVec2, ivec2};

use crate::files::json::{Entries, Field, Outcome};
use crate::files::levels::limits::MAX_PIXEL;

const FARTHEST: i32 = MAX_PIXEL as i32;
const MAX_NAME_BYTES: usize = 1024;

pub(super) fn whole(field: Field<'_>, range: RangeInclusive<i32>) -> Outcome<'_, i32> {
    match field.whole("") {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => {
            let (least, most) = range.into_inner();
            let quotes = field.node.text().map_or("", |_| ", without quotes");
            Err(field.must_be(&format!("a whole number from {least} to {most}{quotes}")))
        }
    }
}

pub(super) fn real(field: Field<'_>, range: RangeInclusive<f32>) -> Outcome<'_, f32> {
    let number = field.number()?;
    if !range.contains(&number) {
        let (least, most) = range.into_inner();
        return Err(field.must_be(&format!("a number from {least} to {most}")));
    }
    Ok(number)
}

pub(super) fn id(field: Field<'_>) -> Outcome<'_, i32> {
    whole(field, i32::MIN..=i32::MAX)
}

/// A place in pixels.
pub(super) fn coordinate(field: Field<'_>) -> Outcome<'_, i32> {
    whole(field, -FARTHEST..=FARTHEST)
}

/// A width or a height in pixels.
pub(super) fn length(field: Field<'_>) -> Outcome<'_, i32> {
    whole(field, 0..=FARTHEST)
}

/// A length within an image.
pub(super) fn texels(field: Field<'_>) -> Outcome<'_, u32> {
    whole(field, 0..=1 << 16).map(i32::cast_unsigned)
}

/// The side of a cell or a tile.
pub(super) fn side(field: Field<'_>) -> Outcome<'_, i32> {
    whole(field, 1..=1 << 16)
}

pub(super) fn share(field: Field<'_>) -> Outcome<'_, f32> {
    real(field, 0.0..=1.0)
}

pub(super) fn point(field: Field<'_>) -> Outcome<'_, IVec2> {
    field.pair("[x, y]", coordinate).map(IVec2::from)
}

/// A place under two keys, each of which is 0 if it is absent.
pub(super) fn offset<'a>(owner: &Entries<'a>, [x, y]: [&'static str; 2]) -> Outcome<'a, IVec2> {
    Ok(ivec2(
        owner.read(x, coordinate)?.unwrap_or(0),
        owner.read(y, coordinate)?.unwrap_or(0),
    ))
}

/// A list of exactly four numbers.
pub(super) fn four<'a, T>(
    field: Field<'a>,
    read: impl Fn(Field<'a>) -> Outcome<'a, T>,
) -> Outcome<'a, [T; 4]> {
    let items = field.list(4)?.into_iter();
    let numbers = items.map(|item| read(item.named(field.name)));
    let numbers: Vec<T> = numbers.collect::<Result<_, _>>()?;
    (numbers.try_into()).map_err(|_| field.must_be("a list of four numbers"))
}

/// The identifier of a world, a level or a layer, which is copied to all that is in it.
pub(super) fn name(field: Field<'_>) -> Outcome<'_, Cow<'_, str>> {
    let name = field.text()?;
    if name.len() > MAX_NAME_BYTES {
        return Err(field.must_be(&format!("within the limit of {MAX_NAME_BYTES} bytes")));
    }
    Ok(name)
}
