//! The keys `fluid` and `field`.

use tickframe::{Field, Fluid};

use super::*;

fn with_keys(keys: &str) -> String {
    format!(
        r#"{{"bodies": [{{"name": "zone", "type": "fixed", "shape": {{"circle": 9}}, {keys}}}]}}"#
    )
}

#[test]
fn a_fluid_and_each_field_are_read_and_saved() {
    let river = Fluid::new(2.0).drag(0.0).flow(vec2(1.0, -0.5));
    let planet = Field::planet(9.0, 4.0);
    let cases = [
        (r#""fluid": {"density": 2}"#, Some(Fluid::new(2.0)), None),
        (
            r#""fluid": {"flow": [1, -0.5], "drag": 0, "density": 2}"#,
            Some(river),
            None,
        ),
        (
            r#""field": {"gravity": [0, 1]}"#,
            None,
            Some(Field::gravity(Vec2::Y)),
        ),
        (
            r#""field": {"wind": [1, 0], "drag": 2}"#,
            None,
            Some(Field::wind(Vec2::X, 2.0)),
        ),
        (
            r#""field": {"attractor": -3}"#,
            None,
            Some(Field::attractor(-3.0)),
        ),
        (
            r#""field": {"attractor": 9, "radius": 4}, "sensor": true"#,
            None,
            Some(planet),
        ),
    ];
    for (keys, fluid, field) in cases {
        let world = load(with_keys(keys));
        for world in [reopened(&world), world] {
            let material = named(&world, "zone").colliders()[0].material();
            assert_eq!(
                (material.sensor, material.fluid, material.field),
                (true, fluid, field)
            );
        }
    }
}

#[test]
fn a_solid_collider_does_not_take_its_bodys_fluid() {
    let island = r#""colliders": [{"shape": {"circle": 1}, "sensor": false}]"#;
    let world = reopened(&load(with_keys(&format!(
        r#""fluid": {{"density": 2}}, {island}"#
    ))));
    let colliders = named(&world, "zone").colliders().iter();
    let fluids: Vec<_> = colliders.map(|it| it.material().fluid).collect();
    assert_eq!(fluids, [Some(Fluid::new(2.0)), None]);
}

#[test]
fn a_bad_fluid_or_field_is_refused_with_its_cause() {
    let chain = r#""colliders": [{"shape": {"chain": [[0, 0], [1, 0]]}, "fluid": {"density": 1}}]"#;
    let cases = [
        (r#""fluid": {}"#, "density"),
        (r#""fluid": true"#, "fluid"),
        (r#""fluid": {"density": 0}"#, "must be positive"),
        (r#""fluid": {"density": 1, "darg": 1}"#, "drag"),
        (
            r#""fluid": {"density": 1}, "sensor": false"#,
            "stop nothing",
        ),
        (r#""field": {}"#, "attractor"),
        (r#""field": {"wind": [1, 0]}"#, "drag"),
        (
            r#""field": {"gravity": [0, 1], "attractor": 2}"#,
            "attractor",
        ),
        (r#""field": {"attractor": 2, "radius": 0}"#, "radius"),
        (chain, "chain"),
    ];
    for (keys, cause) in cases {
        assert_refused(with_keys(keys), &["line 1", "zone", cause]);
    }
}
