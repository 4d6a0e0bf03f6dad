//! The budget, against the real heap.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use tickframe::prelude::*;
use tickframe::{Fill, MapOptions, Renderer, Result, Rewind, Rng, Sound, TileId, VoiceId};

use super::support::*;
use crate::{heap, pile};

fn chain() -> Result<World> {
    let mut world = World::new();
    let mut last = world.spawn(Body::fixed(Shape::circle(0.1)))?;
    for link in 1..100 {
        let at = vec2(link as f32 * 0.3, 0.0);
        let next = world.spawn(Body::dynamic(Shape::circle(0.1)).pose(at))?;
        world.join(Joint::revolute(
            std::mem::replace(&mut last, next),
            next,
            at,
        ))?;
    }
    Ok(world)
}

fn tiles() -> Result<World> {
    let mut world = level()?;
    for x in -200..200 {
        world.spawn(Body::fixed(Shape::rect(1.0, 1.0)).at(x as f32, 1.0))?;
    }
    Ok(world)
}

#[test]
fn the_heap_stays_within_the_budget_and_uses_over_half_of_it() -> Result<()> {
    const BUDGET: usize = 8 << 20;
    for world in [pile::world(150, 1)?, chain()?, tiles()?] {
        let mut game = Simulation::new(world, ());
        run(&mut game, 100)?;
        let (ran, usage) = heap::measure(|| -> Result<()> {
            game.set_rewind(Rewind::new().budget(BUDGET));
            run(&mut game, 3000)?;
            [900, 2500, 101]
                .into_iter()
                .try_for_each(|to| game.seek(to))
        });
        ran?;
        let counted = game.rewind_status().unwrap().bytes;
        let held = usage.held_bytes as usize;
        assert!(counted <= BUDGET && held <= counted, "{held} of {counted}");
        let peak = usage.peak_bytes as usize;
        assert!((BUDGET / 2..=BUDGET).contains(&peak), "{usage:?}");
    }
    Ok(())
}

#[test]
fn input_that_outgrows_the_budget_takes_the_oldest_ticks_with_it() -> Result<()> {
    const BUDGET: usize = 400_000;
    let mut game = rewinding(Toy::default(), Rewind::new().budget(BUDGET));
    let mut states = vec![state(&game)];
    for tick in 0..5000 {
        let flood = [InputEvent::Pointer(vec2(tick as f32, 0.0)); 10];
        game.step(&flood)?;
        states.push(state(&game));
    }
    let status = game.rewind_status().unwrap();
    assert!(
        status.bytes <= BUDGET && (1..4990).contains(&status.first),
        "{status:?}"
    );
    game.seek(status.first + 1)?;
    assert_eq!(state(&game), states[status.first as usize + 1]);
    Ok(())
}

#[test]
fn a_world_that_outgrows_the_budget_runs_on_and_is_kept_again_when_it_shrinks() -> Result<()> {
    let mut game = Simulation::new(level()?, ());
    game.set_rewind(Rewind::new().budget(1 << 20));
    *game.world_mut() = tiles()?;
    run(&mut game, 300)?;
    assert!(game.seek(299).unwrap_err().to_string().contains("1.0 MB"));
    *game.world_mut() = level()?;
    run(&mut game, 50)?;
    game.seek(310)?;
    assert_eq!(game.rewind_status().unwrap().first, 300);
    Ok(())
}

/// Counts the ticks that it and its clones run.
#[derive(Clone, Default)]
struct Odometer(Arc<AtomicU64>);

impl Game for Odometer {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, _: &mut Tick) -> Result<()> {
        self.0.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    fn status(&self) {}

    fn heap_bytes(&self) -> usize {
        8 << 20
    }
}

#[test]
fn seeks_in_a_full_budget_do_not_wear_its_keyframes_away() -> Result<()> {
    // There is room for 30, so evenly spread they would be 1,000 ticks apart.
    let mut game = Simulation::new(World::new(), Odometer::default());
    game.set_rewind(Rewind::new());
    run(&mut game, 30_000)?;
    let mut rng = Rng::new(1);
    for _ in 0..200 {
        game.game().0.store(0, Ordering::Relaxed);
        game.seek(rng.below(30_000).into())?;
        let cost = game.game().0.load(Ordering::Relaxed);
        assert!(cost < 4000, "{cost}");
    }
    Ok(())
}

/// The budget of the tests of shared data.
const BUDGET: usize = 4 << 20;
const SIDE: u32 = 256;
const PICTURE_BYTES: usize = (4 * SIDE * SIDE) as usize;
const LEVEL_TICKS: u64 = 30;

/// A game that is one function, and so has no memory of its own.
#[derive(Clone)]
struct Script(fn(&mut Tick) -> Result<()>);

impl Game for Script {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        self.0(tick)
    }

    fn status(&self) {}
}

/// Noise, so that its file is about as large as its pixels.
fn picture(side: u32, seed: u64) -> Result<Image> {
    let mut rng = Rng::new(seed);
    Image::from_fn(side, side, |_, _| Color::hex(rng.below(1 << 24)))
}

fn level_with(look: Look) -> Result<World> {
    let mut world = level()?;
    world.spawn(Body::fixed(Shape::circle(0.1)).at(0.0, 2.0).look(look))?;
    Ok(world)
}

/// Replaces the world in the first tick of each level.
fn change_level(tick: &mut Tick, make: fn(u64) -> Result<World>) -> Result<()> {
    if tick.number % LEVEL_TICKS == 1 {
        *tick.world = make(tick.number)?;
    }
    Ok(())
}

/// Plays `levels` more with a history, and calls `between` after each. Levels are alike in size, so
/// whatever the heap gains is the history's. It must fill the budget, and be within what is reported.
#[track_caller]
fn assert_bounded<G: Game + Clone>(
    game: &mut Simulation<G>,
    levels: u64,
    mut between: impl FnMut(&mut Simulation<G>) -> Result<()>,
) -> Result<()> {
    run(game, LEVEL_TICKS)?;
    between(game)?;
    game.set_rewind(Rewind::new().budget(BUDGET));
    let (mut held, mut most_held) = (0, 0);
    for level in 0..levels {
        let (ran, usage) = heap::measure(|| run(game, LEVEL_TICKS).and_then(|()| between(game)));
        ran?;
        held += usage.held_bytes;
        most_held = most_held.max(held);
        let counted = game.rewind_status().unwrap().bytes;
        assert!(
            held <= counted as isize && counted <= BUDGET,
            "level {level}: {held} of {counted}"
        );
    }
    assert!(most_held as usize > BUDGET / 3, "{most_held}");
    Ok(())
}

fn sprite_levels() -> Simulation<Script> {
    let script = Script(|tick| {
        change_level(tick, |seed| {
            level_with(Look::sprite(Sprite::new(&picture(SIDE, seed)?)))
        })
    });
    Simulation::new(World::new(), script)
}

#[test]
fn levels_with_their_own_pictures_stay_within_the_budget_and_can_all_be_reached() -> Result<()> {
    let mut game = sprite_levels();
    assert_bounded(&mut game, 60, |_| Ok(()))?;
    let (status, hash) = (game.rewind_status().unwrap(), game.world().state_hash());
    assert_eq!(status.first, LEVEL_TICKS);

    // A seek builds the levels on its way again, and so makes new pictures.
    let targets = [1000, 100, 1500, 700, status.last];
    let (sought, usage) = heap::measure(|| targets.into_iter().try_for_each(|to| game.seek(to)));
    sought?;
    assert!(usage.peak_bytes as usize <= 4 * PICTURE_BYTES, "{usage:?}");
    assert!(game.rewind_status().unwrap().bytes <= BUDGET);
    assert_eq!(game.world().state_hash(), hash);
    Ok(())
}

#[test]
fn the_copies_that_drawing_makes_of_a_picture_count_too() -> Result<()> {
    let script = Script(|tick| {
        change_level(tick, |seed| {
            let image = picture(SIDE, seed)?;
            let fill = |size| Look::fill(Shape::rect(4.0, 4.0), Fill::image(&image, size));
            level_with(fill(Vec2::splat(1000.0)).with(fill(Vec2::ONE)))
        })
    });
    assert_bounded(&mut Simulation::new(World::new(), script), 30, |game| {
        let shot = Renderer::new().screenshot(&game.sample(), 64, 64, |_| Ok(()));
        shot.map(drop)
    })
}

/// Loops a new tune in each level.
#[derive(Clone, Default)]
struct Jukebox(Option<VoiceId>);

impl Game for Jukebox {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        if tick.number % LEVEL_TICKS == 1 {
            let tune = Sound::from_fn(SECOND / 2, f32::sin)?;
            if let Some(old) = self.0.replace(tick.play(&tune).looped(true).id()) {
                tick.voice(old).stop();
            }
        }
        Ok(())
    }

    fn status(&self) {}
}

#[test]
fn levels_with_their_own_looping_sounds_stay_within_the_budget() -> Result<()> {
    let mut game = Simulation::new(World::new(), Jukebox::default());
    // A run keeps its loops only while it has a history, and the first level's tune must be kept.
    game.set_rewind(Rewind::new());
    assert_bounded(&mut game, 40, |_| Ok(()))
}

#[test]
fn levels_of_simple_bodies_stay_within_the_budget() -> Result<()> {
    let script = Script(|tick| {
        change_level(tick, |_| {
            let mut world = World::new();
            for x in 0..100 {
                world.spawn(
                    Body::fixed(Shape::circle(0.1))
                        .at(x as f32, 0.0)
                        .name("peg"),
                )?;
            }
            Ok(world)
        })
    });
    assert_bounded(&mut Simulation::new(World::new(), script), 40, |_| Ok(()))
}

#[test]
fn levels_with_their_own_large_shapes_stay_within_the_budget() -> Result<()> {
    let script = Script(|tick| {
        change_level(tick, |_| {
            let teeth = (0..300).map(|x| vec2(x as f32, 1.0 + (x % 2) as f32));
            let saw = Vec::from_iter(teeth.chain([vec2(299.0, 0.0), Vec2::ZERO]));
            let mut world = World::new();
            world.spawn(Body::fixed(Shape::chain(saw[..100].to_vec())).at(0.0, 9.0))?;
            world.spawn(Body::fixed(Shape::polygon(saw)))?;
            Ok(world)
        })
    });
    assert_bounded(&mut Simulation::new(World::new(), script), 40, |_| Ok(()))
}

/// A map of `side` by `side` cells of the first tile of `sheet.png`.
fn tmx(side: usize) -> String {
    let cells = vec!["1"; side * side].join(",");
    format!(
        r#"<map orientation="orthogonal" width="{side}" height="{side}" tilewidth="4" tileheight="4">
        <tileset firstgid="1" name="sheet" tilewidth="4" tileheight="4"><image source="sheet.png"/></tileset>
        <layer name="ground"><data encoding="csv">{cells}</data></layer></map>"#
    )
}

fn png(image: &Image) -> Result<Vec<u8>> {
    let (_folder, path) = scratch();
    image.save_png(&path)?;
    Ok(fs::read(path).unwrap())
}

#[test]
fn the_cells_that_edits_replace_stay_within_the_budget() -> Result<()> {
    let sheet = png(&picture(8, 0)?)?;
    let files = [("level.tmx", tmx(160).into_bytes()), ("sheet.png", sheet)];
    let world = MapOptions::new().editable(true).from_files(files)?.world();
    let script = Script(|tick| {
        if tick.number % LEVEL_TICKS == 1 {
            let tile = TileId::from_gid(2 + (tick.number / LEVEL_TICKS % 2) as u32);
            for block in 0..100 {
                let corner = 16.0 * vec2((block % 10) as f32, -(block / 10) as f32);
                (tick.world).set_tile("ground", corner + vec2(0.5, -0.5), Some(tile))?;
            }
        }
        Ok(())
    });
    assert_bounded(&mut Simulation::new(world, script), 60, |_| Ok(()))
}

/// Replays a run in which a map is saved in the first tick of each level, with each of `sheets` in
/// turn. `None` leaves the tileset as it was.
fn reloads(path: &Path, sheets: &[Option<Vec<u8>>]) -> Result<Simulation<Script>> {
    let header = "tickframe recording 1\nengine 0.1.0\nphysics any\nstart\nrate 60\ndt 16666666\n";
    let mut text = Vec::from(header);
    let attach = |text: &mut Vec<u8>, name: &str, content: &[u8]| {
        writeln!(text, "attach {} \"{name}\"", content.len()).unwrap();
        text.extend([content, b"\n"].concat());
    };
    for (level, sheet) in (1..).zip(sheets) {
        text.extend(b"reload 2\n");
        attach(&mut text, "level.tmx", tmx(64).as_bytes());
        match sheet {
            Some(sheet) => attach(&mut text, "sheet.png", sheet),
            None => text.extend(b"same \"sheet.png\"\n"),
        }
        writeln!(text, "tick {}\nhash 0", level * LEVEL_TICKS).unwrap();
    }
    text.extend(b"end\n");
    fs::write(path, text).unwrap();
    let script = Script(|tick| match tick.input.reloaded() {
        Some(files) => tick.world.reload(files, &MapOptions::new()),
        None => Ok(()),
    });
    let mut game = Simulation::new(World::new(), script);
    game.replay(Recording::open(path)?.unchecked())?;
    Ok(game)
}

fn tileset_of(game: &mut Simulation<Script>) -> Image {
    let (sample, mut image) = (game.sample(), None);
    sample.for_each_tile(&sample.viewport(64, 64), |tile| {
        image = Some(tile.sprite.image.clone());
    });
    image.expect("the map is in view")
}

#[test]
fn reloads_of_a_map_whose_tileset_changes_stay_within_the_budget() -> Result<()> {
    let (_folder, path) = scratch();
    // The files are small, so that it is the decoded pixels that fill the budget.
    let sheet = |shade| png(&Image::from_fn(SIDE, SIDE, |_, _| Color::hex(shade))?).map(Some);
    let sheets = (0..=40).map(sheet).collect::<Result<Vec<_>>>()?;
    let mut game = reloads(&path, &sheets)?;
    assert_bounded(&mut game, 40, |_| Ok(()))?;
    assert_eq!(tileset_of(&mut game).pixels()[0], 0xff00_0000 + 40);
    Ok(())
}

#[test]
fn reloads_share_an_unchanged_tileset_even_when_a_seek_runs_them_again() -> Result<()> {
    let (_folder, path) = scratch();
    // Its pixels alone take the whole budget, and its file more than the input may.
    let sheet = png(&picture(4 * SIDE, 0)?)?;
    let mut sheets = vec![None; 21];
    sheets[0] = Some(sheet);
    let mut game = reloads(&path, &sheets)?;
    run(&mut game, LEVEL_TICKS)?;
    let tileset = tileset_of(&mut game);
    let (ran, usage) = heap::measure(|| -> Result<()> {
        game.set_rewind(Rewind::new().budget(BUDGET));
        run(&mut game, 20 * LEVEL_TICKS)?;
        assert_eq!(tileset_of(&mut game), tileset);
        game.seek(LEVEL_TICKS)?;
        run(&mut game, 2 * LEVEL_TICKS)
    });
    ran?;
    assert_eq!(tileset_of(&mut game), tileset);
    assert!((usage.peak_bytes as usize) < BUDGET, "{usage:?}");
    Ok(())
}

#[test]
fn a_picture_larger_than_the_budget_costs_no_history_while_the_game_shows_it() -> Result<()> {
    let status_with = |side: u32| {
        let look = Look::sprite(Sprite::new(&picture(side, 0)?));
        let mut game = Simulation::new(level_with(look)?, ());
        game.set_rewind(Rewind::new().budget(BUDGET));
        run(&mut game, 3000)?;
        game.seek(1000).map(|()| game.rewind_status().unwrap())
    };
    let large = status_with(5 * SIDE)?;
    assert_eq!((large.first, large), (0, status_with(1)?));
    Ok(())
}

#[test]
fn a_seek_through_a_recording_with_much_input_stays_within_the_budget() -> Result<()> {
    const BUDGET: usize = 1 << 20;
    let (_folder, path) = scratch();
    let (mut recorded, text) = (plain(Toy::default()), "x".repeat(4000));
    recorded.record(Recorder::create(&path)?)?;
    for _ in 0..2000 {
        recorded.command("chat", text.as_str())?;
        recorded.step(&[])?;
    }
    recorded.finish()?;

    let mut replay = rewinding(Toy::default(), Rewind::new().budget(BUDGET));
    replay.replay(Recording::open(&path)?)?;
    let (sought, usage) = heap::measure(|| replay.seek(2000));
    assert!(usage.peak_bytes as usize <= BUDGET, "{usage:?}");
    assert_eq!(state(&replay), state(&recorded));
    sought
}
