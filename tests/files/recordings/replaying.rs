//! Recording and replaying through the library.

use super::*;

use crate::heap;

#[test]
fn a_replay_sees_the_same_input_and_reaches_the_same_state() {
    let (_folder, path) = scratch();
    for (seed, ticks) in [(0, 0), (1, 1), (2, 30), (3, 200), (4, 333)] {
        let run = record(&path, seed, ticks);
        let replayed = replay(toy(), &path).unwrap();
        assert_eq!(replayed.ticks(), ticks);
        assert_eq!(replayed.game().seen, run.game().seen);
        assert_eq!(replayed.world().tick_hz(), run.world().tick_hz());
        assert_eq!(replayed.world().state_hash(), run.world().state_hash());
    }
}

#[test]
fn attachments_come_back_byte_for_byte() {
    let (_folder, path) = scratch();
    let all_bytes: Vec<u8> = (0..=255).collect();
    let recorder = Recorder::create(&path)
        .unwrap()
        .attach("a \"map\"\n/é.png", all_bytes.clone())
        .attach("empty", "")
        .attach("trap", "\nstart\nend\n");
    let mut simulation = toy();
    simulation.record(recorder).unwrap();
    simulation.finish().unwrap();

    let recording = Recording::open(&path).unwrap();
    let expected: [(&str, &[u8]); 3] = [
        ("a \"map\"\n/é.png", &all_bytes),
        ("empty", b""),
        ("trap", b"\nstart\nend\n"),
    ];
    assert_eq!(Vec::from_iter(recording.attachments()), expected);
    assert_eq!(recording.attachment("other"), None);
    assert_eq!(recording.engine_version(), env!("CARGO_PKG_VERSION"));
    assert!(recording.is_complete());
}

#[test]
fn a_divergence_names_the_first_checked_tick_after_it() {
    let (_folder, path) = scratch();
    record(&path, 1, 100);
    for (from, checked) in [(1, 30), (60, 60), (61, 90), (95, 100)] {
        let changed = toy_with(Toy {
            changed_from: Some(from),
            ..Toy::default()
        });
        let error = replay(changed, &path).unwrap_err();
        assert!(matches!(error, Error::Diverged { tick, .. } if tick == checked));
        assert!(!error.to_string().contains("physics version"), "{error}");
    }
}

#[test]
fn another_physics_version_replays_and_is_named_if_it_diverges() {
    let (_folder, path) = scratch();
    record(&path, 1, 40);
    edit(&path, |text| text.replace("physics ", "physics older "));
    assert_eq!(replay(toy(), &path).unwrap().ticks(), 40);

    let error = replay(Simulation::new(World::new(), ()), &path).unwrap_err();
    assert!(matches!(error, Error::Diverged { tick: 0, .. }));
    assert!(error.to_string().contains("physics version: older"));
}

#[test]
fn a_divergence_under_another_revision_of_our_physics_is_not_blamed_on_the_game() {
    let (_folder, path) = scratch();
    record(&path, 1, 40);
    edit(&path, |text| text.replace(", revision ", ", revision 10"));
    let changed = toy_with(Toy {
        changed_from: Some(1),
        ..Toy::default()
    });
    let message = replay(changed, &path).unwrap_err().to_string();
    assert!(message.contains("physics") && !message.contains("The game"));
}

#[test]
fn an_unchecked_replay_plays_all_the_input_and_keeps_the_first_difference() {
    let (_folder, path) = scratch();
    let run = record(&path, 1, 100);
    for (changed_from, first) in [(None, None), (Some(31), Some(60))] {
        let mut replayed = toy_with(Toy {
            changed_from,
            ..Toy::default()
        });
        let recording = Recording::open(&path).unwrap().unchecked();
        replayed.replay(recording).unwrap();
        while !replayed.is_finished() {
            replayed.step(&[]).unwrap();
        }
        assert_eq!(replayed.game().seen.len(), run.game().seen.len());
        let found = replayed.divergence().map(|error| match error {
            Error::Diverged { tick, .. } => *tick,
            other => panic!("{other}"),
        });
        assert_eq!((replayed.ticks(), found), (100, first));
    }
}

#[test]
fn a_panic_leaves_a_recording_that_replays_to_the_same_panic() {
    let (_folder, path) = scratch();
    for recorder in [Recorder::on_failure(), Recorder::create(&path).unwrap()] {
        let mut simulation = toy();
        simulation.record(recorder).unwrap();
        play(&mut simulation, 5, 77);
        let error = simulation.step(&[InputEvent::KeyDown(Key::X)]).unwrap_err();
        let Error::Tick { recording, .. } = &error else {
            panic!("{error}");
        };
        let written = recording.as_deref().unwrap();
        assert!(error.to_string().contains(written.to_str().unwrap()));

        let again = replay(toy(), written).unwrap_err().to_string();
        std::fs::remove_file(written).unwrap();
        assert_eq!(again, "tick 78 failed: panicked: X was pressed");
    }
}

#[test]
fn a_failure_says_why_no_recording_leads_to_it() {
    let mut simulation = toy();
    simulation.record(Recorder::on_failure()).unwrap();
    let flood = vec![InputEvent::Pointer(Vec2::splat(1.0 / 3.0)); 1 << 20];
    simulation.step(&flood).unwrap();
    let error = simulation.step(&[InputEvent::KeyDown(Key::X)]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "tick 2 failed: panicked: X was pressed\nNo recording leads to it: the run had too much \
         input to keep in memory; record it to a file"
    );
}

#[test]
fn a_run_that_goes_idle_is_on_disk_without_being_finished() {
    let (_folder, path) = scratch();
    let mut simulation = toy();
    simulation.record(Recorder::create(&path).unwrap()).unwrap();
    for total in [45, 90] {
        play(&mut simulation, total, 45);
        wait_until(|| Recording::open(&path).is_ok_and(|so_far| so_far.ticks() == total));
        assert!(!Recording::open(&path).unwrap().is_complete());
        let replayed = replay(toy(), &path).unwrap();
        let hash = simulation.world().state_hash();
        assert_eq!(replayed.world().state_hash(), hash);
    }
}

#[test]
fn a_dropped_simulation_has_written_every_tick() {
    let (_folder, path) = scratch();
    let mut simulation = toy();
    simulation.record(Recorder::create(&path).unwrap()).unwrap();
    play(&mut simulation, 1, 50);
    drop(simulation);
    assert_eq!(replay(toy(), &path).unwrap().ticks(), 50);
}

#[test]
fn recording_adds_no_allocation_to_a_tick() {
    let (_folder, path) = scratch();
    let allocations = |recorder: Option<Recorder>| {
        let mut simulation = Simulation::new(toy().world().clone(), ());
        if let Some(recorder) = recorder {
            simulation.record(recorder).unwrap();
        }
        let ((), usage) = heap::measure(|| {
            for tick in 0..10_000 {
                let pointer = InputEvent::Pointer(vec2(tick as f32, 0.0));
                simulation.step(&[pointer]).unwrap();
            }
        });
        usage.allocations
    };
    let unrecorded = allocations(None);
    assert!(allocations(Some(Recorder::on_failure())) <= unrecorded);
    assert!(allocations(Recorder::create(&path).ok()) <= unrecorded);
}

#[test]
fn a_minute_without_input_takes_a_few_kilobytes() {
    let (_folder, path) = scratch();
    let mut simulation = toy();
    simulation.record(Recorder::create(&path).unwrap()).unwrap();
    (0..3600).for_each(|_| simulation.step(&[]).unwrap());
    simulation.finish().unwrap();
    assert!(std::fs::metadata(&path).unwrap().len() < 8000);
}

#[test]
fn an_unwritable_path_is_refused_before_the_run() {
    let (folder, _) = scratch();
    let error = Recorder::create(folder.path().join("gone/run.tfr")).unwrap_err();
    assert!(matches!(error, Error::Write { .. }));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_does_not_stop_the_run_and_is_reported_at_its_end() {
    let mut simulation = toy();
    let recorder = Recorder::create("/dev/full").unwrap();
    simulation.record(recorder).unwrap();
    play(&mut simulation, 1, 50);
    assert!(matches!(simulation.finish(), Err(Error::Write { .. })));
}

#[test]
fn neither_recording_nor_replay_can_begin_in_mid_run() {
    let (_folder, path) = scratch();
    let mut simulation = record(&path, 1, 1);
    assert!(simulation.record(Recorder::on_failure()).is_err());
    assert!(simulation.replay(Recording::open(&path).unwrap()).is_err());
}

#[test]
fn a_large_world_is_checked_by_digests_that_notice_any_change() {
    let crowded = |game: Toy| {
        let mut simulation = toy_with(game);
        for index in 0..1100_u16 {
            let post = Body::fixed(Shape::circle(0.1)).at(f32::from(index), -5.0);
            let post = post.name(format!("post {index}"));
            simulation.world_mut().spawn(post).unwrap();
        }
        simulation
    };
    let (_folder, path) = scratch();
    let mut run = crowded(Toy::default());
    run.record(Recorder::create(&path).unwrap()).unwrap();
    play(&mut run, 5, 100);
    run.finish().unwrap();
    let text = std::fs::read_to_string(&path).unwrap();
    assert_eq!(text.matches("\ndigest ").count(), 3);
    let replayed = replay(crowded(Toy::default()), &path).unwrap();
    assert_eq!(replayed.world().state_hash(), run.world().state_hash());

    let changes: [fn(&mut World, BodyId); 3] = [
        |world, post| world.remove(post).unwrap(),
        |world, post| _ = world.body_mut(post).unwrap().teleport(vec2(7.0, -6.0)),
        |world, _| _ = world.rng().chance(0.5),
    ];
    for change in changes {
        let mut simulation = crowded(Toy::default());
        simulation.replay(Recording::open(&path).unwrap()).unwrap();
        (0..40).for_each(|_| simulation.step(&[]).unwrap());
        let post = simulation.world().find("post 700").unwrap();
        change(simulation.world_mut(), post);
        let error = (0..60).find_map(|_| simulation.step(&[]).err());
        assert!(matches!(error, Some(Error::Diverged { tick: 60, .. })));
    }
}

/// Recordings store digests, so another value means that they no longer replay.
#[test]
fn the_digest_keeps_its_definition() {
    let mut world = World::new();
    for index in 0..1100_u16 {
        let post = Body::fixed(Shape::circle(0.1)).at(f32::from(index), -5.0);
        world.spawn(post).unwrap();
    }
    let drifter = Body::kinematic(Shape::circle(0.1)).velocity(3.0, 0.5);
    world.spawn(drifter).unwrap();
    let (_folder, path) = scratch();
    let mut run = Simulation::new(world, ());
    run.record(Recorder::create(&path).unwrap()).unwrap();
    (0..40).for_each(|_| run.step(&[]).unwrap());
    run.finish().unwrap();
    let text = std::fs::read_to_string(&path).unwrap();
    assert!(text.contains("\ntick 30\ndigest 66c8e4b30af939b1\n"));
}

#[test]
fn a_recording_in_memory_keeps_to_its_24_megabytes_whatever_its_input() -> Result<()> {
    let (mut simulation, text) = (Simulation::new(World::new(), ()), "x".repeat(4000));
    let (ran, usage) = crate::heap::measure(|| {
        simulation.record(Recorder::on_failure())?;
        (0..10_000).try_for_each(|_| {
            simulation.command("chat", text.as_str())?;
            simulation.step(&[])
        })
    });
    assert!(usage.peak_bytes < (24 << 20) + 100_000, "{usage:?}");
    ran
}

#[test]
fn a_second_run_cannot_record_to_a_file_until_the_first_has_ended() -> Result<()> {
    let (_folder, path) = scratch();
    let mut first = toy();
    first.record(Recorder::create(&path)?)?;
    play(&mut first, 1, 50);
    let refusal = Recorder::create(&path).unwrap_err().to_string();
    assert!(refusal.starts_with(&format!("cannot write {}", path.display())));
    assert!(toy().record_sound(&path).is_err());
    play(&mut first, 2, 50);
    first.finish()?;
    assert_eq!(replay(toy(), &path)?.game().seen, first.game().seen);
    Recorder::create(&path).map(drop)
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_the_recording_of_a_failure() -> Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let mut simulation = toy();
    simulation.record(Recorder::on_failure())?;
    let Err(Error::Tick {
        recording: Some(path),
        ..
    }) = simulation.step(&[InputEvent::KeyDown(Key::X)])
    else {
        panic!("no recording was written");
    };
    let mode = std::fs::metadata(&path).unwrap().permissions().mode();
    std::fs::remove_file(path).unwrap();
    assert_eq!(mode & 0o777, 0o600);
    Ok(())
}
