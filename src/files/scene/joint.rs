//! Reads one joint of a scene file.

use super::format::{JOINT_TYPES, has_two_anchors, placeholder};
use super::names::Names;
use crate::files::json::{Field, Node, Outcome};
use crate::math::Vec2;
use crate::model::{Body, Joint, JointKind, Motor};

const KEYS: &[&str] = &[
    "type",
    "a",
    "b",
    "anchor",
    "anchor_b",
    "axis",
    "length",
    "stiffness",
    "damping",
    "limits",
    "motor",
    "collide",
    "break_force",
    "break_torque",
];

/// The joint's ids are [`placeholder`]s.
pub(super) fn read<'a>(node: Node<'a>, bodies: &[Body], names: &Names<'_>) -> Outcome<'a, Joint> {
    let object = node.named("a joint").object(&[KEYS])?;
    let kind = object.require("type")?.choice(JOINT_TYPES)?;
    let a = names.resolve(object.require("a")?)?;
    let b_field = object.require("b")?;
    let b = names.resolve(b_field)?;
    if a == b {
        let name = b_field.node.excerpt();
        return Err(b_field.fault(format!("cannot join the body {name} to itself")));
    }

    let anchor = |key, default: Vec2| object.read_or(key, Field::vector, default);
    let [position_a, position_b] = [a, b].map(|index| bodies[index].pose.position);
    let (anchor_a, anchor_b) = if has_two_anchors(kind) {
        (
            anchor("anchor", position_a)?,
            anchor("anchor_b", position_b)?,
        )
    } else {
        let shared = anchor("anchor", position_b)?;
        (shared, anchor("anchor_b", shared)?)
    };
    let mut joint = Joint {
        kind,
        anchor_b,
        collide: has_two_anchors(kind),
        ..Joint::weld(placeholder(a), placeholder(b), anchor_a)
    };
    for &field in object.fields() {
        match (field.name, &mut joint.kind) {
            ("axis", JointKind::Prismatic { axis } | JointKind::Wheel { axis, .. }) => {
                *axis = field.vector()?
            }
            ("axis", _) => return Err(field.fault("axis needs a prismatic joint or a wheel")),
            (
                "stiffness",
                JointKind::Spring { stiffness, .. } | JointKind::Wheel { stiffness, .. },
            ) => *stiffness = field.number()?,
            ("damping", JointKind::Spring { damping, .. } | JointKind::Wheel { damping, .. }) => {
                *damping = field.number()?
            }
            (key @ ("stiffness" | "damping"), _) => {
                return Err(field.fault(format!("{key} needs a spring joint or a wheel")));
            }
            ("length", _) => joint.length = Some(field.number()?),
            ("limits", _) => joint.limits = Some(field.pair("[min, max]", Field::number)?),
            ("motor", _) => joint.motor = Some(motor(field)?),
            ("collide", _) => joint.collide = field.flag()?,
            ("break_force", _) => joint.break_force = Some(field.number()?),
            ("break_torque", _) => joint.break_torque = Some(field.number()?),
            ("anchor" | "anchor_b", _) => {}
            _ => continue,
        }
        joint.validate().map_err(|error| field.fault(error))?;
    }
    Ok(joint)
}

fn motor(field: Field<'_>) -> Outcome<'_, Motor> {
    let object = field.object(&[&["speed", "max_force", "target"]])?;
    Ok(Motor {
        target: object.get("target").map(Field::number).transpose()?,
        speed: object.require("speed")?.number()?,
        max_force: object.require("max_force")?.number()?,
    })
}
