//! A scene or a recording in a window.

use std::sync::mpsc;

use tickframe::prelude::*;
use tickframe::{Loop, Online, Recording, Report, Rewind, RoomUrl, Setup, Watcher};

use crate::args::{Args, Size, WindowArgs};
use crate::drawing::SceneDrawing;
use crate::exit::{Exit, Outcome};
use crate::gallery::{Gallery, RunKind};
use crate::game::SceneGame;
#[cfg(not(web))]
use crate::interrupt::on_interrupt;
use crate::look_around::LookAround;
use crate::source::Source;
use crate::{keys, output};

/// The shape of the samples' window, and how much of the screen it takes.
const GALLERY_SIZE: (u32, u32) = (1152, 720);
const GALLERY_SHARE: f32 = 0.8;
/// A room keeps its first tick rate for every sample, and joints need this much.
const LEAST_ROOM_HZ: f64 = 30.0;

/// Where a window's input comes from.
enum Players {
    Local,
    Room(RoomUrl),
    Recorded,
}

pub fn play(args: &Args) -> Outcome<()> {
    let (mut source, window) = (Source::from_args(&args.scene)?, &args.window);
    if args.watch && source.sample.is_some() {
        return Err(Exit::refused(
            "--watch needs a scene file or a map, not a sample",
        ));
    }
    if let Some(sample) = source.sample.as_ref().filter(|_| args.room.is_some()) {
        let about = sample.about();
        if let Some(why) = about.why_solo {
            let name = about.name;
            return Err(Exit::refused(format_args!(
                "`{name}` cannot be shared in a room: {why}"
            )));
        }
        if source.tick_hz().is_none() && source.world.tick_hz() < LEAST_ROOM_HZ {
            source.set_tick_hz(LEAST_ROOM_HZ)?;
        }
    }
    if args.room.is_some() && !matches!(window.run_loop, Loop::Threaded | Loop::Fixed) {
        return Err(Exit::refused("--room needs the threaded or the fixed loop"));
    }
    if args.room.is_some() && !(1.0..=240.0).contains(&source.world.tick_hz()) {
        return Err(Exit::refused("--room needs a tick rate from 1 to 240"));
    }
    let record = args.scene.record.as_deref();
    let outputs = [record, window.report.as_deref(), window.trace.as_deref()];
    output::check_paths(&source, &outputs)?;
    let app = App::new(source.world.clone()).record(source.recorder(record)?);
    let watch = || Watcher::start(&args.scene.scene, &source.map_options(), app.remote());
    let _watcher = args.watch.then(watch).transpose().map_err(Exit::failed)?;
    run(
        app,
        &source,
        args.size,
        window,
        options(window),
        args.room.clone().map_or(Players::Local, Players::Room),
    )
    .map(drop)
}

/// Returns the tick that the replay reached. The paths in `args` must have been checked.
pub fn replay(
    source: &Source,
    recording: &Recording,
    from: Option<u64>,
    size: Option<Size>,
    args: &WindowArgs,
) -> Outcome<u64> {
    let app = App::new(source.world.clone()).replay(recording.clone());
    let mut options = options(args);
    if let Some(tick) = from {
        if args.rewind_budget == 0 {
            return Err(Exit::refused("--from needs a --rewind-budget above 0"));
        }
        let controls = [
            Control::Paused(true),
            Control::Seek(tick),
            Control::Viewer(true),
        ];
        options = controls.into_iter().fold(options, RunOptions::control);
    }
    run(app, source, size, args, options, Players::Recorded)
}

/// Returns the number of the last tick.
fn run(
    app: App,
    source: &Source,
    size: Option<Size>,
    args: &WindowArgs,
    options: RunOptions,
    players: Players,
) -> Outcome<u64> {
    let (sender, written) = mpsc::channel();
    let (report_path, trace_path) = (args.report.clone(), args.trace.clone());
    // Not after the run, since Cmd+Q on macOS ends the process first.
    let write = move |report: &Report| {
        let written = output::write_report(report, report_path.as_deref(), trace_path.as_deref());
        sender.send(written.map(|()| report.ticks)).ok();
    };
    let mut app = dress(app, source, size).options(options).on_exit(write);
    if let Some(seconds) = args.seconds {
        app = app.close_after(seconds);
    }
    #[cfg(not(web))]
    {
        let remote = app.remote();
        // Quitting is never refused.
        on_interrupt(move || _ = remote.control(Control::Quit));
    }

    let (mut drawing, mut load) = (SceneDrawing::default(), args.frame_load.clone());
    let (is_in_room, mut look_around) =
        (matches!(players, Players::Room(_)), LookAround::default());
    let game = SceneGame::new(source, args.tick_load.clone());
    let run = RunKind {
        is_in_room,
        is_replay: matches!(players, Players::Recorded),
        has_history: !is_in_room && args.rewind_budget > 0,
        is_shown: !args.no_hud,
    };
    let mut gallery = Gallery::new(run, game.shared_load());
    let draw = |frame: &Frame<SceneGame>| {
        if let Some(load) = &mut load {
            load.burn();
        }
        keys::handle(frame, is_in_room)?;
        if let Some(sample) = &frame.status().sample {
            gallery.show(frame, sample, || drawing.draw(frame))?;
        } else {
            drawing.draw(frame)?;
            if !args.no_hud && !frame.settings().hud && !frame.settings().viewer {
                keys::draw_hint(frame, is_in_room);
            }
        }
        if is_in_room {
            look_around.send(frame)?;
        } else if source.sample.is_some() {
            LookAround::send_stage(frame)?;
        }
        Ok(())
    };
    let mut setup = Setup::new(game).worker();
    if let Players::Room(url) = players {
        let online = Online::new("tickframe", env!("CARGO_PKG_VERSION"));
        setup = setup.online(online.level(source.name()).room(url));
    } else if run.has_history {
        setup = setup.rewind(Rewind::new().budget(args.rewind_budget << 20));
    }
    app.run(setup, draw).map_err(Exit::run_failed)?;
    written.try_recv().unwrap_or(Ok(0))
}

/// Gives the window its title, its size and the HUD's list of keys.
fn dress(app: App, source: &Source, size: Option<Size>) -> App {
    if source.sample.is_none() {
        let Size { width, height } = size.unwrap_or(Size::DEFAULT);
        let app = app.title(format!("Tickframe: {}", source.name()));
        return app.physical_size(width, height).hud_note(keys::HELP);
    }
    let help = format!("{}\n{}", keys::HELP, keys::SAMPLES_HELP);
    let app = app.title("Tickframe samples").hud_note(help);
    match size {
        Some(Size { width, height }) => app.physical_size(width, height),
        None => app
            .size(GALLERY_SIZE.0, GALLERY_SIZE.1)
            .fit_screen(GALLERY_SHARE),
    }
}

fn options(args: &WindowArgs) -> RunOptions {
    RunOptions::new()
        .link(args.link)
        .publish_every(args.publish_every)
        .idle(true)
        .trace(args.trace.is_some())
        .control(Control::Loop(args.run_loop))
        .control(Control::Smoothing(args.smoothing))
        .control(Control::Delay(args.delay))
        .control(Control::Fps(args.fps))
        .control(Control::DrawOnChange(!args.always_draw))
        .control(Control::PartialRedraw(!args.full_redraw))
        .control(Control::DynamicResolution(!args.full_resolution))
}
