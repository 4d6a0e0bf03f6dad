//! Reads one body of a scene file.
//!
//! A value is checked as soon as it is set, so that a refusal points at it. Outlines are the
//! exception: checking them is slow, and waits until the whole file is known to be within limits.

use super::format::{BODY_TYPES, COMBINE_RULES, MAX_POINTS, MAX_SHAPES};
use super::{part, zone};
use crate::files::json::{Field, Node, Object, Outcome};
use crate::graphics::{Look, Part};
use crate::math::{Pose, Shape, Vec2};
use crate::model::{Body, BodyType, Collider, Layers};

const BODY_KEYS: &[&str] = &[
    "name",
    "type",
    "colliders",
    "velocity",
    "spin",
    "linear_damping",
    "angular_damping",
    "gravity_scale",
    "bullet",
    "lock_rotation",
    "can_sleep",
    "lost",
    "tag",
    "color",
    "look",
];
const PLACED_SHAPE_KEYS: &[&str] = &["shape", "position", "angle"];
const MATERIAL_KEYS: &[&str] = &[
    "density",
    "friction",
    "friction_rule",
    "restitution",
    "restitution_rule",
    "surface_speed",
    "sensor",
    "fluid",
    "field",
    "one_way",
    "layers",
    "collides_with",
];
const SHAPE_KEYS: &[&str] = &["circle", "rect", "capsule", "polygon", "chain"];

/// Counts what the file's bodies have used so far.
#[derive(Default)]
pub(super) struct BodyReader {
    shapes: usize,
    points: usize,
}

impl BodyReader {
    pub(super) fn read<'a>(&mut self, node: Node<'a>) -> Outcome<'a, Body> {
        let keys = [BODY_KEYS, PLACED_SHAPE_KEYS, MATERIAL_KEYS];
        let object = node.named("a body").object(&keys)?;
        let mut body = Body::empty(BodyType::Dynamic);
        for &field in object.fields() {
            match field.name {
                "name" => body.name = Some(field.text()?.into_owned()),
                "type" => body.body_type = field.choice(BODY_TYPES)?,
                "position" => body.pose.position = field.vector()?,
                "angle" => body.pose.angle = field.number()?,
                "velocity" => body.velocity = field.vector()?,
                "spin" => body.spin = field.number()?,
                "linear_damping" => body.linear_damping = field.number()?,
                "angular_damping" => body.angular_damping = field.number()?,
                "gravity_scale" => body.gravity_scale = field.number()?,
                "bullet" => body.bullet = field.flag()?,
                "lock_rotation" => body.lock_rotation = field.flag()?,
                "can_sleep" => body.can_sleep = field.flag()?,
                "lost" => body.lost = field.flag()?,
                "tag" => body.tag = field.whole("a whole number from 0 to 2^64 - 1")?,
                "color" => body.color = Some(field.color()?),
                _ => continue,
            }
            body.validate().map_err(|error| field.fault(error))?;
        }

        let base = material(&object, Collider::new(Shape::circle(1.0)))?;
        let more = object.get("colliders");
        if more.is_none() || object.get("shape").is_some() {
            let shape = self.shape(object.require("shape")?)?;
            body = body.with(Collider { shape, ..base });
        }
        if let Some(more) = more {
            more.each(|item| {
                body.colliders.push(self.collider(item.node, &base)?);
                Ok(())
            })?;
        }
        body.look = object.get("look").map(|look| self.look(look)).transpose()?;
        Ok(body)
    }

    fn collider<'a>(&mut self, node: Node<'a>, base: &Collider) -> Outcome<'a, Collider> {
        let keys = [PLACED_SHAPE_KEYS, MATERIAL_KEYS];
        let object = node.named("a collider").object(&keys)?;
        Ok(Collider {
            shape: self.shape(object.require("shape")?)?,
            offset: offset(&object)?,
            ..material(&object, base.clone())?
        })
    }

    fn look<'a>(&mut self, field: Field<'a>) -> Outcome<'a, Look> {
        let object = field.object(&[&["parts", "z"]])?;
        let mut parts = Vec::new();
        object.require("parts")?.each(|item| {
            let keys = [PLACED_SHAPE_KEYS, part::KEYS];
            let part = item.node.named("a part").object(&keys)?;
            let shape = self.shape(part.require("shape")?)?;
            parts.push(Part {
                figure: part::figure(&part, shape)?,
                offset: offset(&part)?,
                additive: part.read_or("additive", Field::flag, false)?,
                is_cut: part.read_or("cut", Field::flag, false)?,
            });
            Ok(())
        })?;
        let z = object.read_or("z", |z| z.whole("a whole number of 32 bits"), 0)?;
        Ok(Look::from_parts(parts).z(z))
    }

    fn shape<'a>(&mut self, field: Field<'a>) -> Outcome<'a, Shape> {
        self.shapes += 1;
        if self.shapes > MAX_SHAPES {
            let problem = format!("there are more shapes than the limit of {MAX_SHAPES}");
            return Err(field.fault(problem));
        }
        let expected = || field.must_be("one shape, such as {\"circle\": 0.5}");
        if field.node.text().is_some() {
            return Err(expected());
        }
        let object = field.object(&[SHAPE_KEYS])?;
        let &[size] = object.fields() else {
            return Err(expected());
        };
        let shape = match size.name {
            "circle" => Shape::circle(size.number()?),
            "rect" => {
                let [width, height] = size.pair("[width, height]", Field::number)?;
                Shape::rect(width, height)
            }
            "capsule" => {
                let [height, radius] = size.pair("[height, radius]", Field::number)?;
                Shape::capsule(height, radius)
            }
            "polygon" => return self.points(size).map(Shape::polygon),
            _ => return self.points(size).map(Shape::chain),
        };
        shape.validate().map_err(|error| size.fault(error))?;
        Ok(shape)
    }

    fn points<'a>(&mut self, field: Field<'a>) -> Outcome<'a, Vec<Vec2>> {
        let mut points = Vec::new();
        field.each(|item| {
            self.points += 1;
            if self.points > MAX_POINTS {
                let problem = format!("there are more points than the limit of {MAX_POINTS}");
                return Err(item.fault(problem));
            }
            points.push(item.node.named("a point").vector()?);
            Ok(())
        })?;
        Ok(points)
    }
}

fn offset<'a>(object: &Object<'a>) -> Outcome<'a, Pose> {
    Ok(Pose::new(
        object.read_or("position", Field::vector, Vec2::ZERO)?,
        object.read_or("angle", Field::number, 0.0)?,
    ))
}

/// `collider` with the material keys of `object` set.
fn material<'a>(object: &Object<'a>, mut collider: Collider) -> Outcome<'a, Collider> {
    for &field in object.fields() {
        match field.name {
            "density" => collider.density = field.number()?,
            "friction" => collider.friction = field.number()?,
            "restitution" => collider.restitution = field.number()?,
            "friction_rule" => collider.friction_rule = field.choice(COMBINE_RULES)?,
            "restitution_rule" => collider.restitution_rule = field.choice(COMBINE_RULES)?,
            "surface_speed" => collider.surface_speed = field.number()?,
            "sensor" => {
                collider = collider.sensor(field.flag()?);
                if !collider.sensor && object.get("fluid").or(object.get("field")).is_some() {
                    return Err(field.must_be("true beside a fluid or a field, which stop nothing"));
                }
            }
            "fluid" => collider = collider.fluid(zone::fluid(field)?),
            "field" => collider = collider.field(zone::field(field)?),
            "one_way" => collider.one_way = field.flag()?,
            "layers" => collider.layers = layers(field)?,
            "collides_with" => collider.collides_with = layers(field)?,
            _ => continue,
        }
        collider.validate().map_err(|error| field.fault(error))?;
    }
    Ok(collider)
}

fn layers(field: Field<'_>) -> Outcome<'_, Layers> {
    const EXPECTED: &str = "\"all\" or a list of whole numbers from 0 to 31";
    if field.node.text().is_some() {
        let all = field.choice(&[("all", Layers::ALL)]);
        return all.map_err(|_| field.must_be(EXPECTED));
    }
    let mut bits = 0;
    field.each(|item| {
        let bit = 1_u32.checked_shl(item.whole(EXPECTED)?);
        bits |= bit.ok_or_else(|| item.must_be(EXPECTED))?;
        Ok(())
    })?;
    Ok(Layers::from_bits(bits))
}
