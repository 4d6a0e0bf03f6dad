//! The command line. Scripts depend on these names.

use std::fmt::Display;
use std::net::{SocketAddr, ToSocketAddrs};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Parser, Subcommand};
use tickframe::{Delay, Link, Loop, RoomUrl, Smoothing};

use crate::load::Load;
use crate::samples::MOST_BODIES;

const LONGEST_SIDE: u32 = 16_384;
const MOST_PIXELS: u32 = 1 << 26;

const EXAMPLES: &str = "\
Examples:
  tickframe                                  open the samples, at a pile of 150 bodies
  tickframe timing                           see slow ticks on one thread and on two
  tickframe pile --bodies 2000 --size 1280x720
  tickframe my-scene.json --record run.tfr   play a scene file, and record it
  tickframe level.tmx --solid walls --watch  open a Tiled map, and again at each save
  tickframe world.ldtk --level Cave          open one level of an LDtk project
  tickframe --tick-load 3..20 --delay tick   see what late ticks do to a fixed delay
  tickframe sim pile --ticks 600 --png pile.png
  tickframe sim my-scene.json --ticks 600 --track bodies.csv --gif run.gif
  tickframe replay run.tfr
  tickframe replay run.tfr --window --from 4300   inspect one tick
  tickframe relay                            let others play with you, and then:
  tickframe pile --room ws://127.0.0.1:7420/friday

Keys: Up and Down choose a sample, Space pauses, . steps, R restarts, F9 opens the viewer, H opens
the HUD, Esc quits. The HUD lists the rest.";

/// A 2D engine with fixed-rate physics on its own thread. With no command, it opens a window.
#[derive(Debug, Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub scene: SceneArgs,
    /// The window's size in physical pixels [default: for a sample, one that suits the screen; else 640x480]
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    /// Load the scene file or the map again whenever it, or a file that it names, is saved
    #[arg(long)]
    pub watch: bool,
    /// Play with others in this room, such as ws://127.0.0.1:7420/friday. The first to arrive opens it
    #[arg(long, value_name = "URL", conflicts_with = "watch")]
    pub room: Option<RoomUrl>,
    #[command(flatten)]
    pub window: WindowArgs,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Run as fast as possible with no window, and print the bodies and joints as JSON
    Sim(SimArgs),
    /// Rerun a recording, check it, and print the bodies and joints as JSON
    Replay(ReplayArgs),
    /// Name the samples
    List,
    /// Run a relay, in whose rooms any game can be played, and print its address
    Relay(RelayArgs),
    /// Name the first tick and body in which two recordings of one room differ
    Compare {
        /// One machine's recording
        first: PathBuf,
        /// Another's
        second: PathBuf,
    },
}

#[derive(Debug, clap::Args)]
pub struct RelayArgs {
    /// Where to listen. 0.0.0.0 lets other machines in, and port 0 takes a free one
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:7420", value_parser = address)]
    pub listen: SocketAddr,
}

#[derive(Debug, clap::Args)]
pub struct SceneArgs {
    /// A sample, a scene file (.json), a Tiled map (.tmx, .tmj, .json) or an LDtk project (.ldtk)
    #[arg(default_value = "pile")]
    pub scene: PathBuf,
    /// Ticks a second [default: the scene's, else 60]
    #[arg(long, value_name = "N", value_parser = rate, allow_negative_numbers = true)]
    pub tick_hz: Option<f64>,
    /// How many bodies the pile has [default: 150]
    #[arg(long, value_name = "N", allow_negative_numbers = true,
          value_parser = |text: &str| within(text, 0..=MOST_BODIES))]
    pub bodies: Option<u32>,
    /// The seed of a sample [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<u64>,
    /// Make solid a map's layers or IntGrid values of this name, and the tiles on which such a property is true
    #[arg(long, value_name = "NAME")]
    pub solid: Vec<String>,
    /// Open only this level, or this world, of an LDtk project [default: all of its first world]
    #[arg(long, value_name = "NAME")]
    pub level: Option<String>,
    /// Write a recording, for `tickframe replay`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

#[derive(Debug, clap::Args)]
pub struct SimArgs {
    #[command(flatten)]
    pub scene: SceneArgs,
    /// How many ticks to run
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub ticks: u64,
    /// Write a picture of the last tick
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
    /// The size of the picture and the GIF [default: a map's own, else 640x480]
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    #[command(flatten)]
    pub data: DataArgs,
}

#[derive(Debug, clap::Args)]
#[command(group = ArgGroup::new("picture").args(["window", "gif"]).multiple(true))]
pub struct ReplayArgs {
    /// A file that --record wrote
    pub file: PathBuf,
    /// Play all the input whatever the hashes say, and note the first difference
    #[arg(long)]
    pub unchecked: bool,
    /// Stop after this tick
    #[arg(long, value_name = "TICK", allow_negative_numbers = true)]
    pub to: Option<u64>,
    /// Show it in a window, at its own speed
    #[arg(long)]
    pub window: bool,
    /// Open the window paused at this tick, with the viewer
    #[arg(
        long,
        value_name = "TICK",
        requires = "window",
        allow_negative_numbers = true
    )]
    pub from: Option<u64>,
    /// The size of the window and the GIF [default: as for a live run and for `sim`]
    #[arg(long, value_name = "WxH", requires = "picture")]
    pub size: Option<Size>,
    #[command(flatten)]
    pub data: DataArgs,
    #[command(flatten)]
    pub window_args: WindowArgs,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Data out")]
pub struct DataArgs {
    /// Write CSV, with a row for each body that is not fixed, each tick
    #[arg(long, value_name = "FILE")]
    pub track: Option<PathBuf>,
    /// Write CSV, with a row for each joint, each tick
    #[arg(long, value_name = "FILE")]
    pub track_joints: Option<PathBuf>,
    /// Write an animation of the run
    #[arg(long, value_name = "FILE")]
    pub gif: Option<PathBuf>,
    /// Put only every Nth tick into those files [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true,
          value_parser = |text: &str| within(text, 1..=u64::MAX))]
    pub every: Option<u64>,
}

impl DataArgs {
    pub fn paths(&self) -> [Option<&Path>; 3] {
        [&self.track, &self.track_joints, &self.gif].map(Option::as_deref)
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "In a window")]
pub struct WindowArgs {
    /// Frames a second [default: the monitor's rate, else 60]
    #[arg(long, value_name = "N", value_parser = rate, allow_negative_numbers = true)]
    pub fps: Option<f64>,
    /// How ticks and frames take turns
    #[arg(long = "loop", value_name = "LOOP", default_value = "threaded", value_parser = one_of(LOOPS))]
    pub run_loop: Loop,
    /// How a frame is made from the snapshots
    #[arg(long, default_value = "interpolate", value_parser = one_of(SMOOTHINGS))]
    pub smoothing: Smoothing,
    /// How far behind the physics the picture is
    #[arg(long, default_value = "adaptive", value_parser = one_of(DELAYS))]
    pub delay: Delay,
    /// How snapshots reach the picture
    #[arg(long, default_value = "channel", value_parser = one_of(LINKS))]
    pub link: Link,
    /// Publish every Nth tick, and always the last before a pause or idling
    #[arg(long, value_name = "N", default_value_t = 1,
          value_parser = |text: &str| within(text, 1..=10_000_u32))]
    pub publish_every: u32,
    /// The most memory that the history takes, in megabytes; 0 keeps none
    #[arg(long, value_name = "MB", default_value_t = 256, allow_negative_numbers = true,
          value_parser = |text: &str| within(text, 0..=usize::MAX >> 20))]
    pub rewind_budget: usize,
    /// Close after this many seconds
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    pub seconds: Option<Duration>,
    /// Draw the scene alone
    #[arg(long)]
    pub no_hud: bool,
    /// Draw every frame, even if nothing changed
    #[arg(long)]
    pub always_draw: bool,
    /// Redraw all of a frame, not only what changed
    #[arg(long)]
    pub full_redraw: bool,
    /// Keep the full resolution, even if frames are then too slow
    #[arg(long)]
    pub full_resolution: bool,
    /// On exit, write statistics as JSON
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// On exit, write a Chrome trace, which Perfetto opens
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Burn this much CPU in each tick
    #[arg(long, value_name = "MS[..MS]", allow_negative_numbers = true)]
    pub tick_load: Option<Load>,
    /// Burn this much CPU in each frame
    #[arg(long, value_name = "MS[..MS]", allow_negative_numbers = true)]
    pub frame_load: Option<Load>,
}

pub type Choices<T> = &'static [(&'static str, T)];

pub const LOOPS: Choices<Loop> = &[
    ("threaded", Loop::Threaded),
    ("fixed", Loop::Fixed),
    ("variable", Loop::Variable),
    ("simple", Loop::Simple),
];
pub const SMOOTHINGS: Choices<Smoothing> = &[
    ("interpolate", Smoothing::Interpolate),
    ("extrapolate", Smoothing::Extrapolate),
    ("none", Smoothing::None),
];
pub const DELAYS: Choices<Delay> = &[("adaptive", Delay::Adaptive), ("tick", Delay::Tick)];
const LINKS: Choices<Link> = &[("channel", Link::Channel), ("triple", Link::Triple)];

#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub const DEFAULT: Self = Self {
        width: 640,
        height: 480,
    };

    pub fn new(width: u32, height: u32) -> Result<Self, String> {
        let sides = 1..=LONGEST_SIDE;
        if sides.contains(&width) && sides.contains(&height) && width * height <= MOST_PIXELS {
            return Ok(Self { width, height });
        }
        Err(format!(
            "each side must be from 1 to {LONGEST_SIDE}, with at most {MOST_PIXELS} pixels in all"
        ))
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (width, height) = text
            .split_once(['x', 'X'])
            .ok_or("expected a width and a height, such as 640x480")?;
        let side = |text: &str| within(text, 1..=LONGEST_SIDE);
        Self::new(side(width)?, side(height)?)
    }
}

impl FromStr for Load {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const HOUR_MS: f32 = 3_600_000.0;
        let (least, most) = text.split_once("..").unwrap_or((text, text));
        let least_ms = within(least, 0.0..=HOUR_MS)?;
        Ok(Self::new(least_ms, within(most, least_ms..=HOUR_MS)?))
    }
}

fn within<T: FromStr + PartialOrd + Display>(
    text: &str,
    range: RangeInclusive<T>,
) -> Result<T, String> {
    let value = text
        .trim()
        .parse()
        .ok()
        .filter(|value| range.contains(value));
    value.ok_or_else(|| {
        format!(
            "expected a number from {} to {}",
            range.start(),
            range.end()
        )
    })
}

fn rate(text: &str) -> Result<f64, String> {
    within(text, 0.1..=10_000.0)
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text
        .trim()
        .to_socket_addrs()
        .ok()
        .and_then(|mut all| all.next());
    found.ok_or_else(|| "expected an address and a port, such as 127.0.0.1:7420".to_owned())
}

fn seconds(text: &str) -> Result<Duration, String> {
    within(text, 0.0..=1e9).map(Duration::from_secs_f64)
}

fn one_of<T: Copy + Send + Sync>(choices: Choices<T>) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(name, _)| name)).try_map(move |chosen| {
        let choice = choices.iter().find(|(name, _)| *name == chosen);
        choice.map(|(_, value)| *value).ok_or("no such choice")
    })
}
