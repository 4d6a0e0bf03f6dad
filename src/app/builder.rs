//! A game in a window: how it is set up and started.

use std::fmt;
use std::time::Duration;

use winit::dpi::{LogicalSize, PhysicalSize};

use super::config::{Closer, Config};
use super::display;
use super::handler::Handler;
use super::input_source::InputSource;
use super::setup::Setup;
use crate::draw::Frame;
use crate::error::Result;
use crate::files::{Recorder, Recording, Store};
use crate::graphics::Image;
use crate::history::Rewind;
use crate::math::check;
use crate::runner::{Remote, Report, RunOptions};
use crate::sim::{FnGame, Game, Tick};
use crate::world::World;

/// A game in a window.
///
/// The game's tick runs on the physics thread, and its drawing on this one. It keeps every key for
/// itself. A process can run one app, on its main thread.
///
/// In a browser, the window is the page's canvas, and a [worker](Setup::worker) takes the thread's place.
/// The calls that run it never return there: the page shows how the run ended.
///
/// ```no_run
/// use tickframe::prelude::*;
///
/// let mut world = World::new();
/// world.spawn(Body::dynamic(Shape::circle(0.5)))?;
/// App::new(world).title("Drop").run_fn(|tick| {
///     if tick.input.pressed(Key::Escape) {
///         tick.quit();
///     }
///     Ok(())
/// })?;
/// # Ok::<(), tickframe::Error>(())
/// ```
#[must_use]
pub struct App {
    world: World,
    config: Config,
    input: InputSource,
    store: Option<Store>,
}

impl App {
    /// An app that shows `world` in a window of 800 by 600.
    pub fn new(world: World) -> Self {
        Self {
            world,
            config: Config {
                title: "Tickframe".to_owned(),
                icon: None,
                size: LogicalSize::new(800, 600).into(),
                min_size: None,
                screen_share: None,
                options: RunOptions::new(),
                close_after: None,
                pause_when_hidden: false,
                hud_note: String::new(),
                on_exit: None,
                closer: Closer::new(),
                remote: Remote::new(),
            },
            input: InputSource::default(),
            store: None,
        }
    }

    /// The window's title.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.config.title = title.into();
        self
    }

    /// The window's icon, on X11 and Windows. A square of 64 to 256 pixels is best.
    pub fn icon(mut self, image: &Image) -> Self {
        self.config.icon = Some(image.clone());
        self
    }

    /// The window's first size, in logical pixels, which a HiDPI screen magnifies. A page sets its own.
    pub fn size(mut self, width: u32, height: u32) -> Self {
        self.config.size = LogicalSize::new(width, height).into();
        self
    }

    /// The window's first size, in the screen's own pixels.
    pub fn physical_size(mut self, width: u32, height: u32) -> Self {
        self.config.size = PhysicalSize::new(width, height).into();
        self
    }

    /// The least size to which the player can shrink the window, in logical pixels. By default it is 160
    /// by 120, or the first size if that is less.
    pub fn min_size(mut self, width: u32, height: u32) -> Self {
        self.config.min_size = Some(LogicalSize::new(width, height));
        self
    }

    /// Scales the window's first [size](Self::size), keeping its shape, until it takes `share` of the
    /// screen's width or height, from 0.1 to 1. If the screen's size is not known, it stays as it is.
    pub fn fit_screen(mut self, share: f32) -> Self {
        self.config.screen_share = Some(share);
        self
    }

    /// The loop, the link, idling and the first settings.
    pub fn options(mut self, options: RunOptions) -> Self {
        self.config.options = options;
        self
    }

    /// Records the run. Without this, [`Recorder::on_failure`] does.
    pub fn record(mut self, recorder: Recorder) -> Self {
        self.input.recorder = Some(recorder);
        self
    }

    /// Plays `recording` in place of the user's input, and closes at its end. The world and the
    /// game must start as they did when it was made.
    ///
    /// A game needs no code for this: any app plays the file that the environment variable
    /// `TICKFRAME_REPLAY` names.
    pub fn replay(mut self, recording: Recording) -> Self {
        self.input.recording = Some(recording);
        self
    }

    /// Keeps the game's [saved values](Tick::save) in `store`.
    pub fn store(mut self, store: Store) -> Self {
        self.store = Some(store);
        self
    }

    /// Closes the window this long after its first frame.
    pub fn close_after(mut self, time: Duration) -> Self {
        self.config.close_after = Some(time);
        self
    }

    /// Whether the game pauses while its window is minimised or covered, and falls silent. By
    /// default it runs on, except in a browser.
    pub fn pause_when_hidden(mut self, pause: bool) -> Self {
        self.config.pause_when_hidden = pause;
        self
    }

    /// Lines of your own at the foot of the [HUD](crate::Control::Hud), such as the keys.
    pub fn hud_note(mut self, note: impl Into<String>) -> Self {
        self.config.hud_note = note.into();
        self
    }

    /// Is given the report when the run has ended, even if it failed.
    pub fn on_exit(mut self, on_exit: impl FnOnce(&Report) + 'static) -> Self {
        self.config.on_exit = Some(Box::new(on_exit));
        self
    }

    /// A handle with which any thread can send the game input, commands and controls.
    /// [`Control::Quit`](crate::Control::Quit) closes the window, even while a tick hangs.
    pub fn remote(&self) -> Remote {
        self.config.remote.clone()
    }

    /// Like [`run`](Self::run) with [`Setup::rewind`], for which it is a shorthand.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_with_rewind<G: Game + Clone>(
        self,
        game: G,
        rewind: Rewind,
        draw: impl FnMut(&Frame<'_, G>) -> Result<()>,
    ) -> Result<()> {
        self.run(Setup::new(game).rewind(rewind), draw)
    }

    /// Runs a game that is one closure, and draws only the bodies. In a browser it runs in a
    /// [worker](Setup::worker), where it shares nothing with the page. To keep it on the page, start
    /// in [`Loop::Fixed`](crate::Loop::Fixed).
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_fn(
        self,
        tick: impl FnMut(&mut Tick<'_>) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.run(Setup::new(FnGame(Box::new(tick))).worker(), |_| Ok(()))
    }

    /// Runs `game` until it quits or the window is closed. It is a [`Game`], or a [`Setup`] of one.
    /// `draw` adds to each [`Frame`].
    ///
    /// If the environment variable `TICKFRAME_RESUME` names a file, the game first runs the input that
    /// is recorded there, and then goes on recording to it.
    ///
    /// # Errors
    /// There is no display, a setting is out of range, or a tick or `draw` fails.
    pub fn run<G: Game>(
        self,
        game: impl Into<Setup<G>>,
        mut draw: impl FnMut(&Frame<'_, G>) -> Result<()>,
    ) -> Result<()> {
        let (mut config, mut input) = (self.config, self.input);
        let size = config.size.to_physical::<u32>(1.0);
        Image::check_size(size.width, size.height)?;
        if let Some(LogicalSize { width, height }) = config.min_size {
            check::within("the window's least width", width, 1..=Image::MAX_SIDE)?;
            check::within("the window's least height", height, 1..=Image::MAX_SIDE)?;
        }
        if let Some(share) = config.screen_share {
            check::within("the window's share of the screen", share.into(), 0.1..=1.0)?;
        }
        config.options.validate()?;
        #[cfg(not(web))]
        input.follow_environment()?;
        let mut game = game.into().prepare(self.world)?;
        let simulation = &mut game.simulation;
        if let Some(store) = self.store {
            simulation.set_store(store)?;
        }
        input.start_replay(simulation)?;
        #[cfg(worker)]
        if crate::page::worker::scope().is_some() {
            input.start_recording(simulation)?;
            let worker = (game.worker).ok_or_else(|| display::cannot_open("this is a worker"))?;
            return Err(worker.serve(game.simulation, config.options, config.remote));
        }
        let event_loop = display::connect(&config.closer)?;
        input.start_recording(simulation)?;
        #[cfg(worker)]
        if let Some(worker) = &game.worker {
            let closer = config.closer.clone();
            worker.launch(simulation, &config.options, move || closer.wake());
        }

        let proxy = event_loop.create_proxy();
        config.options = config.options.on_publish(move || {
            // It fails only once the window has closed.
            proxy.send_event(()).ok();
        });
        #[cfg(all(feature = "watch", not(web)))]
        let _assets = {
            let closer = config.closer.clone();
            crate::files::assets::watch(move || closer.wake())
        };
        let mut handler = Handler::new(config, game, &mut draw);
        let ran = event_loop.run_app(&mut handler).map_err(display::lost);
        let ended = handler.finish();
        ran.and(ended)
    }
}

impl fmt::Debug for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("App")
            .field("title", &self.config.title)
            .field("options", &self.config.options)
            .finish_non_exhaustive()
    }
}
