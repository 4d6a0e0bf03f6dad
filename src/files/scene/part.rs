//! Reads how a part of a look is painted: its colour, gradient or outline.

use std::sync::Arc;

use super::format::{LINE_CAPS, LINE_JOINS, MAX_STOPS};
use crate::files::json::{Field, Object, Outcome};
use crate::graphics::{Color, Figure, Fill, Stroke};
use crate::math::{Shape, Vec2, check};

pub(super) const KEYS: &[&str] = &["color", "gradient", "outline", "additive", "cut"];

pub(super) fn figure<'a>(part: &Object<'a>, shape: Shape) -> Outcome<'a, Figure> {
    if let Some(field) = part.get("gradient") {
        if let Some(other) = part.get("color").or(part.get("outline")) {
            return Err(other.fault("a part with a gradient has no color and no outline"));
        }
        return Ok(Figure::Fill(shape, Arc::new(gradient(field)?)));
    }
    let color = part.require("color")?.color()?;
    Ok(match part.get("outline") {
        Some(field) => Figure::Outline(shape, stroke(field, color)?),
        None => Figure::Shape(shape, color),
    })
}

fn stroke(field: Field<'_>, color: Color) -> Outcome<'_, Stroke> {
    let object = field.object(&[&["width", "join", "cap"]])?;
    let width = object.require("width")?;
    let checked = check::positive("stroke width", width.number()?);
    let stroke = Stroke::new(checked.map_err(|error| width.fault(error))?, color);
    let join = object.read_or("join", |join| join.choice(LINE_JOINS), stroke.join)?;
    let cap = object.read_or("cap", |cap| cap.choice(LINE_CAPS), stroke.cap)?;
    Ok(stroke.join(join).cap(cap))
}

fn gradient(field: Field<'_>) -> Outcome<'_, Fill> {
    let object = field.object(&[&["from", "to", "radius", "stops", "anchored"]])?;
    let mut stops = Vec::new();
    for node in object.require("stops")?.list(MAX_STOPS)? {
        let stop = node.named("a stop");
        let [share, color] = stop.list(2)?[..] else {
            return Err(stop.must_be("[share, color]"));
        };
        let share = share.named("a stop's share").number()?;
        stops.push((share, color.named("a stop's color").color()?));
    }
    let from = object.read_or("from", Field::vector, Vec2::ZERO)?;
    let mut fill = match (object.get("to"), object.get("radius")) {
        (Some(to), None) => Fill::linear(from, to.vector()?, stops),
        (None, Some(radius)) => Fill::radial(from, radius.number()?, stops),
        _ => return Err(field.fault("a gradient needs either \"to\" or \"radius\"")),
    };
    fill.anchored = object.read_or("anchored", Field::flag, false)?;
    fill.validate().map_err(|error| field.fault(error))?;
    Ok(fill)
}
