//! Reads a material's fluid and field.

use crate::files::json::{self, Outcome};
use crate::model::{Field, Fluid};

pub(super) fn fluid(key: json::Field<'_>) -> Outcome<'_, Fluid> {
    let object = key.object(&[&["density", "drag", "flow"]])?;
    object.require("density")?;
    let mut fluid = Fluid::new(1.0);
    for &entry in object.fields() {
        match entry.name {
            "density" => fluid.density = entry.number()?,
            "drag" => fluid.drag = entry.number()?,
            _ => fluid.flow = entry.vector()?,
        }
        fluid.validate().map_err(|error| entry.fault(error))?;
    }
    Ok(fluid)
}

pub(super) fn field(key: json::Field<'_>) -> Outcome<'_, Field> {
    let any = key.object(&[&["gravity", "wind", "drag", "attractor", "radius"]])?;
    // Reading it again with the keys of its kind refuses those of any other.
    if let Some(gravity) = any.get("gravity") {
        key.object(&[&["gravity"]])?;
        Ok(Field::gravity(gravity.vector()?))
    } else if let Some(wind) = any.get("wind") {
        let drag = key.object(&[&["wind", "drag"]])?.require("drag")?;
        Ok(Field::wind(wind.vector()?, drag.number()?))
    } else if let Some(attractor) = any.get("attractor") {
        key.object(&[&["attractor", "radius"]])?;
        Ok(Field::Attractor {
            acceleration: attractor.number()?,
            radius: any.get("radius").map(json::Field::number).transpose()?,
        })
    } else {
        Err(key.must_be("an object with \"gravity\", \"wind\" or \"attractor\""))
    }
}
