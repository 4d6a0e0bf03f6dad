//! What frames show of a room: even motion, one's own input at once, and no jump at a correction.

use std::time::Duration;

use tickframe::Result;
use tickframe::prelude::*;

use super::crowd;
use super::toy::*;

#[test]
fn four_players_on_ordinary_lines_never_stall_and_see_even_motion_and_their_input_at_once()
-> Result<()> {
    let time = Duration::from_secs(3);
    let offline = crowd::play(None, time)?;
    let online = crowd::play(Some((80 * MS..=120 * MS, 0.01)), time)?;
    assert!(online.stalls == 0 && online.even >= 0.99, "{online:?}");
    assert!(
        online.lag <= offline.lag + 2 * Duration::from_secs(1) / 60,
        "{online:?} {offline:?}"
    );
    assert!(
        online.ticks_rerun > 4.0 && online.bytes_a_second < 3000.0,
        "{online:?}"
    );
    Ok(())
}

#[test]
fn a_correction_is_eased_in_the_picture_and_in_a_camera_that_follows_it() {
    let mut table = Table::of(2, |toy, tick| {
        let followed = toy.pucks[1].filter(|_| tick.joined().next().is_some());
        let camera = |puck: BodyId| Camera::new(Vec2::ZERO, 10.0).follow(puck).ease(MS);
        followed.map_or(Ok(()), |puck| {
            tick.world.set_camera_for(player(1), camera(puck))
        })
    });
    table.run(500);
    table.lines[1].stall(200 * MS);
    table.machines[1].send(InputEvent::KeyDown(Key::A));
    table.lines[0].stall(500 * MS);
    let mut places = Vec::new();
    table.watch(1800, |machine, frame| {
        if let Some(puck) = frame.status()[1]
            .and_then(|it| frame.body(it))
            .filter(|_| machine == 0)
        {
            places.push((
                puck.pose.position.x,
                frame.viewport(100, 100).visible().center().x,
            ));
        }
    });
    // The puck had gone most of a metre before the first machine heard of it.
    let steps = places
        .windows(2)
        .map(|pair| (pair[0].0 - pair[1].0, pair[0].1 - pair[1].1));
    for (puck, camera) in steps {
        assert!(
            (-1e-4..0.25).contains(&puck) && (camera - puck).abs() < 0.06,
            "{puck} {camera}"
        );
    }
    let last = places[places.len() - 1].0 - places[places.len() - 2].0;
    assert!((last * 60.0 + SPEED).abs() < 0.15, "{last}");
    let simulation = table.machines[0].simulation();
    let truth = simulation
        .world()
        .body(simulation.game().pucks[1].unwrap())
        .unwrap();
    assert!((places[places.len() - 1].0 - truth.position().x).abs() < 3.0 * SPEED / 60.0);
    // The second player has no camera of their own, and so has the world's.
    assert!(
        table.machines[1]
            .last_sample()
            .viewport(100, 100)
            .visible()
            .center()
            .x
            > 1.0
    );
}
