//! A 2D engine whose physics runs on its own thread at a fixed rate, and whose picture stays even
//! whatever that thread does.
//!
//! Build a [`World`] of [`Body`]s, write the rules as a [`Game`] or a closure, and run them in one
//! of three layers:
//!
//! | Layer | Has | For |
//! | --- | --- | --- |
//! | [`Simulation`] | a world, a game and `step`; no thread and no clock | tests, servers, replays |
//! | [`Runner`] | the physics thread and `sample(now)`; no window | your own renderer |
//! | `App` (feature `app` or `window`) | a window, input, drawing and a HUD | a game in one file |
//!
//! ```
//! use tickframe::prelude::*;
//!
//! let mut world = World::new();
//! world.spawn(Body::fixed(Shape::rect(20.0, 1.0)).at(0.0, -4.0))?;
//! let ball = world.spawn(Body::dynamic(Shape::circle(0.5)))?;
//!
//! let mut simulation = Simulation::new(world, ());
//! while !simulation.world().body(ball)?.is_asleep() {
//!     simulation.step(&[])?;
//! }
//! assert!((simulation.world().body(ball)?.position().y + 3.0).abs() < 0.01);
//! # Ok::<(), tickframe::Error>(())
//! ```
//!
//! Units are metres, seconds, kilograms and radians, and y points up. `docs/guide.md` in the
//! source builds a whole game.
//!
//! # By subject
//!
//! | Subject | Start with | Then |
//! | --- | --- | --- |
//! | Bodies | [`World`], [`Body`], [`Shape`] | [`BodyId`], [`BodyRef`], [`BodyMut`], [`BodyType`], [`Collider`], [`Material`], [`CombineRule`], [`Layers`] |
//! | Joints | [`Joint`] | [`JointId`], [`JointRef`], [`JointType`], [`BrokenJoint`] |
//! | Contacts and queries | [`Contact`], [`Impact`] | [`Touch`], [`Filter`], [`Hit`] |
//! | Water, wind and planets | [`Fluid`], [`Field`] | |
//! | Characters | [`Character`] | [`Stride`] |
//! | Rules | [`Game`], [`Tick`] | `Setup` (feature `app` or `window`), [`FnGame`], [`Control`], [`Settings`], [`Error`], [`Result`] |
//! | Input | [`Input`], [`Bindings`] | [`Key`], [`Button`], [`PadButton`], [`PadAxis`], [`Player`], [`Action`], [`Binding`], [`InputEvent`], [`TouchControl`], [`TouchControlId`], [`Corner`], [`Finger`], [`FingerId`], [`Rumble`], `Gamepads` (feature `gamepad`) |
//! | Commands and saves | [`Command`], [`Store`] | [`Value`], [`Remote`] |
//! | Looks | [`Look`], [`Color`], [`Image`] | [`Sprite`], [`Atlas`], [`Sheet`], [`Sampling`], [`Fill`], [`Stroke`], [`LineCap`], [`LineJoin`], [`Particles`] |
//! | Drawing | [`Frame`], [`Canvas`], [`Camera`] | [`TextStyle`], [`Font`], [`Align`], [`Viewport`], [`View`], [`Light`], [`RenderTarget`], [`Cursor`] |
//! | Menus | [`Ui`], [`Menu`] | [`Panel`], [`Anchor`], [`Style`], [`Transition`] |
//! | Sound | [`Sound`], [`Voice`] | [`VoiceId`], [`Bus`] |
//! | Assets | [`asset`] | |
//! | Levels | [`Map`], [`World::open`] | [`MapOptions`], [`MapObject`], [`LayerInfo`], [`LayerKind`], [`LevelInfo`], [`Tile`], [`TileId`], [`Files`], `Watcher` (feature `watch`) |
//! | Replay and rewind | [`Recorder`], [`Recording`], [`Rewind`] | [`RewindStatus`], [`Checkpoint`], [`check_determinism`], [`StateHasher`] |
//! | Online (feature `online`) | `Online`, `Lobby` | `RoomUrl`, `Relay`, `Network`, `Line`, [`Connection`], [`ConnectionState`], [`Difference`] |
//! | Timing | [`RunOptions`], [`Harness`] | [`Loop`], [`Smoothing`], [`Delay`], [`Link`], [`Stats`], [`Report`], [`Percentiles`], [`UnevenFrames`] |
//! | Pictures with no window | [`Renderer`] | [`Surface`], [`Gif`], [`InstructionSet`] |
//! | Your own renderer | [`Runner`], [`Sample`] | [`BodyView`], [`Part`], [`Figure`], [`Paint`], [`SpriteView`], [`TileView`], [`ParticleView`], [`TimedCue`] |
//! | Maths | [`Vec2`], [`Pose`], [`Rect`] | [`Rng`], [`Ease`], [`portable`] |

// Each module imports only from the groups above it.
mod id;
mod memory;
#[cfg(web)]
mod page;
mod wire;

mod error;

mod math;

mod graphics;

mod model;

mod input;
mod link;
mod time;

mod sound;

mod control;
mod snapshot;

mod world;

mod inspection;

mod sim;

mod history;

mod sample;

mod raster;

mod draw;

mod files;
mod ui;

#[cfg(feature = "online")]
mod online;

mod session;
mod viewer;

mod runner;

#[cfg(feature = "gamepad")]
mod gamepad;
#[cfg(feature = "watch")]
mod watcher;

#[cfg(feature = "window")]
mod app;

#[cfg(feature = "window")]
pub use app::{App, Setup};
pub use control::{Connection, ConnectionState, Control, Settings};
pub use draw::{
    Align, Canvas, Font, Frame, Light, RenderTarget, Renderer, Surface, TextStyle, View,
};
pub use error::{Error, Result};
pub use files::{
    Atlas, Difference, Gif, LayerInfo, LayerKind, LevelInfo, Map, MapObject, MapOptions, Recorder,
    Recording, Store, asset,
};
#[cfg(feature = "gamepad")]
pub use gamepad::Gamepads;
pub use graphics::{Color, Cursor, Figure, Image, Look, Part, Sampling, Sheet, Sprite, SpriteView};
pub use graphics::{Fill, LineCap, LineJoin, Paint, ParticleView, Particles, Stroke, TileId};
pub use history::{Rewind, RewindStatus};
pub use id::{BodyId, JointId};
pub use input::{
    Action, Binding, Bindings, Button, Command, Corner, Files, Finger, FingerId, Input, InputEvent,
    Key, PadAxis, PadButton, Player, Rumble, TouchControl, TouchControlId, Value,
};
pub use link::Link;
pub use math::{Ease, Pose, Rect, Rng, Shape, Vec2, portable, vec2};
pub use model::{
    Body, BodyType, Camera, Collider, CombineRule, Field, Fluid, Joint, JointType, Layers, Material,
};
#[cfg(all(feature = "online", not(web)))]
pub use online::Relay;
#[cfg(feature = "online")]
pub use online::{Line, Lobby, Network, Online, RoomUrl};
pub use raster::InstructionSet;
pub use runner::{Harness, Percentiles, Remote, Report, RunOptions, Runner, UnevenFrames};
pub use sample::{BodyView, Sample, Stats, TileView, TimedCue, Viewport};
pub use session::{Checkpoint, Simulation, check_determinism};
pub use sim::{FnGame, Game, StateHasher, Tick};
pub use sound::{Bus, Sound, Voice, VoiceId};
pub use time::{Delay, Loop, Smoothing};
pub use ui::{Anchor, Menu, Panel, Style, Transition, Ui};
#[cfg(feature = "watch")]
pub use watcher::Watcher;
pub use world::{
    BodyMut, BodyRef, BrokenJoint, Character, Contact, Filter, Hit, Impact, JointRef, Stride, Tile,
    Touch, World,
};

/// What a game needs: `use tickframe::prelude::*;`.
pub mod prelude {
    #[cfg(feature = "window")]
    pub use crate::App;
    pub use crate::{
        Align, Body, BodyId, BodyType, Button, Camera, Character, Collider, Color, Contact,
        Control, Filter, Frame, Game, Image, InputEvent, Joint, JointId, Key, Layers, Look, Map,
        Pose, Recorder, Recording, Rect, RunOptions, Runner, Sampling, Shape, Sheet, Simulation,
        Sprite, TextStyle, Tick, Vec2, World, vec2,
    };
}

/// The manual's code is compiled and run with the doc tests.
#[cfg(all(doctest, feature = "app"))]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/guide.md")]
    struct Guide;
    #[doc = include_str!("../docs/physics.md")]
    struct Physics;
    #[doc = include_str!("../docs/input.md")]
    struct Input;
    #[doc = include_str!("../docs/touch.md")]
    struct Touch;
    #[doc = include_str!("../docs/window.md")]
    struct Window;
    #[doc = include_str!("../docs/rewind.md")]
    struct Rewind;
    #[doc = include_str!("../docs/sound.md")]
    struct Sound;
    #[doc = include_str!("../docs/assets.md")]
    struct Assets;
    #[doc = include_str!("../docs/drawing.md")]
    struct Drawing;
    #[doc = include_str!("../docs/sprites.md")]
    struct Sprites;
    #[doc = include_str!("../docs/matter.md")]
    struct Matter;
    #[doc = include_str!("../docs/views.md")]
    struct Views;
    #[doc = include_str!("../docs/camera.md")]
    struct Camera;
    #[doc = include_str!("../docs/loops.md")]
    struct Loops;
    #[doc = include_str!("../docs/text.md")]
    struct Text;
    #[doc = include_str!("../docs/levels.md")]
    struct Levels;
    #[doc = include_str!("../docs/fluids.md")]
    struct Fluids;
    #[doc = include_str!("../docs/web.md")]
    struct Web;
    #[cfg(feature = "online")]
    #[doc = include_str!("../docs/online.md")]
    struct Online;
}
