//! Lost bodies are saved, and stay lost.

use super::*;

#[test]
fn hundreds_of_bodies_lost_at_one_point_are_saved_and_stay_lost() {
    let mut world = World::new();
    world.set_fall_limit(0.1).unwrap();
    let mut simulation = Simulation::new(world, ());
    for _ in 0..500 {
        let stone = Body::dynamic(Shape::circle(1.0)).velocity(0.0, -20.0);
        simulation.world_mut().spawn(stone).unwrap();
        simulation.step(&[]).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.json");
    simulation.world().save(&path).unwrap();

    let later = run(World::open(&path).unwrap(), 10);
    assert_eq!(later.body_count(), 500);
    for (before, after) in simulation.world().bodies().zip(later.bodies()) {
        assert!(after.is_lost());
        assert_eq!(after.position(), before.position());
    }
}

#[test]
fn bodies_that_drift_out_of_range_are_saved_with_their_joint_and_camera() {
    for kind in ["revolute", "prismatic", "weld", "rope", "spring", "wheel"] {
        let mut world = load(format!(
            r#"{{"gravity": [0, 0], "camera": {{"follow": "tug", "offset": [5, 0]}}, "bodies": [
                {{"name": "tug", "shape": {{"circle": 1}}, "position": [999990, 0], "velocity": [120, 0]}},
                {{"name": "barge", "shape": {{"circle": 1}}, "position": [999980, 0], "velocity": [120, 0]}}
            ], "joints": [{{"type": "{kind}", "a": "tug", "b": "barge"}}]}}"#
        ));
        for tick in 1..=30 {
            world = run(world, 1);
            let again = reopened(&world);
            let lost = |world: &World| Vec::from_iter(world.bodies().map(|body| body.is_lost()));
            assert_eq!(lost(&again), lost(&world), "{kind} at tick {tick}");
            assert_eq!(again.joints().count(), 1);
            assert_eq!(again.camera().follow, again.find("tug"));
        }
        assert!(named(&world, "tug").is_lost(), "{kind}");
    }
}

#[test]
fn a_lost_body_at_the_edge_of_the_range_does_not_hold_the_origin() {
    let mut world =
        load(r#"{"bodies": [{"shape": {"circle": 1}, "position": [990000, 0], "lost": true}]}"#);
    world.set_camera(Camera::new(Vec2::ZERO, 10.0)).unwrap();
    world.shift_origin(vec2(-50_000.0, 0.0)).unwrap();
    assert!(reopened(&world).bodies().all(|body| body.is_lost()));
}
