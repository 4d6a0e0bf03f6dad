//! The ready menu that opens, joins and leaves a room, and the calls that it makes for that.

use std::sync::Arc;
use std::time::Duration;

use super::{Online, RoomUrl};
use crate::control::{Connection, ConnectionState, Request, RoomRequest};
use crate::draw::Frame;
use crate::error::Result;
use crate::sim::Game;
use crate::ui::{Menu, Ui};

/// Where `tickframe relay` listens unless it is told otherwise.
const LOCAL_RELAY: &str = "ws://127.0.0.1:7420";

/// A menu that opens a room, joins one by its code, and leaves it. The game plays on behind it.
///
/// ```no_run
/// use tickframe::prelude::*;
/// use tickframe::{Lobby, Online, Setup, Ui};
///
/// let online = Online::new("pong", "1").relay("wss://example.org");
/// let (mut lobby, mut ui) = (Lobby::new(&online), Ui::new());
/// App::new(World::new()).run(Setup::new(()).online(online), |frame| {
///     lobby.is_open |= frame.input().pressed(Key::Tab);
///     lobby.show(frame, &mut ui)
/// })?;
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Debug)]
pub struct Lobby {
    /// Whether [`show`](Self::show) shows it. It starts closed, closes when a room has been joined by
    /// its code, and opens when a room fails.
    pub is_open: bool,
    relay: String,
    /// Whether the player names the relay, because the game does not.
    asks_for_relay: bool,
    code: String,
    /// What is wrong with what was typed.
    problem: Option<String>,
    closes_on_arrival: bool,
    has_failed: bool,
}

impl Lobby {
    /// It uses the [relay](Online::relay) of `online`. If that has none, it asks the player for one.
    pub fn new(online: &Online) -> Self {
        Self {
            is_open: false,
            relay: online.relay.as_deref().unwrap_or(LOCAL_RELAY).to_owned(),
            asks_for_relay: online.relay.is_none(),
            code: String::new(),
            problem: None,
            closes_on_arrival: false,
            has_failed: false,
        }
    }

    /// Call it in every frame.
    ///
    /// # Errors
    /// What [`Ui::show`] returns.
    pub fn show<G: Game>(&mut self, frame: &Frame<'_, G>, ui: &mut Ui) -> Result<()> {
        let state = frame.connection.map(|it| &it.state);
        let has_failed = matches!(state, Some(ConnectionState::Failed(_)));
        self.is_open |= has_failed && !self.has_failed;
        self.has_failed = has_failed;
        if state == Some(&ConnectionState::Playing) && std::mem::take(&mut self.closes_on_arrival) {
            self.is_open = false;
        }
        if !self.is_open {
            return Ok(());
        }
        ui.show(frame, "Play online", |menu| {
            let is_done = match frame.connection {
                Some(connection) if !has_failed => show_room(frame, menu, connection),
                _ => {
                    self.show_choices(frame, menu);
                    menu.button("Back")
                }
            };
            if is_done || menu.back() {
                self.is_open = false;
                frame.redraw_after(Duration::ZERO);
                if has_failed {
                    frame.leave_room();
                }
            }
            Ok(())
        })
    }

    fn show_choices<G: Game>(&mut self, frame: &Frame<'_, G>, menu: &mut Menu<'_, G>) {
        if self.asks_for_relay {
            menu.text_field("Relay", &mut self.relay);
        }
        if menu.button("Open a room") {
            let url = RoomUrl::generate(&self.relay);
            self.problem = url
                .map(|url| frame.join_or_open_room(&url))
                .err()
                .map(|_| bad_relay());
            // It stays open, to show the code.
            self.closes_on_arrival = false;
        }
        menu.text_field("Code", &mut self.code);
        if menu.button("Join") {
            self.problem = match RoomUrl::from_code(&self.relay, &self.code) {
                Ok(url) => {
                    frame.join_room(&url);
                    None
                }
                Err(_) if RoomUrl::at(&self.relay, "code").is_err() => Some(bad_relay()),
                Err(_) => Some("Type the room's code first,\nsuch as K7QX2-M9RTD.".to_owned()),
            };
            self.closes_on_arrival = true;
        }
        if let Some(problem) = &self.problem {
            menu.label(problem);
        }
    }
}

fn bad_relay() -> String {
    format!("A relay's address is like\n{LOCAL_RELAY}")
}

/// Says whether the player wants to get on with the game.
fn show_room<G: Game>(
    frame: &Frame<'_, G>,
    menu: &mut Menu<'_, G>,
    connection: &Connection,
) -> bool {
    let code = connection.code();
    menu.label(format!("The room's code is\n{code}"));
    if cfg!(web) {
        menu.label("Or send this page's link.");
    }
    menu.label(format!("Players: {}", connection.players().count()));
    let plays = menu.button("Play");
    if menu.button("Leave the room") {
        frame.leave_room();
    }
    plays
}

impl<G: Game> Frame<'_, G> {
    /// Joins the room at `url` after this frame, and opens it if nobody has. The game starts again from
    /// its first world. [`connection`](crate::Sample::connection) then says how it goes.
    ///
    /// A run that was given no [`Online`] ends, with an error that says so.
    pub fn join_or_open_room(&self, url: &RoomUrl) {
        self.request_room(url.text(), true);
    }

    /// Like [`join_or_open_room`](Self::join_or_open_room), but it fails if there is no such room.
    pub fn join_room(&self, url: &RoomUrl) {
        self.request_room(url.text(), false);
    }

    /// Gives up this machine's seats after this frame. The game starts again, offline.
    pub fn leave_room(&self) {
        self.request(Request::Room(RoomRequest::Leave));
    }

    fn request_room(&self, url: Arc<str>, may_open: bool) {
        self.request(Request::Room(RoomRequest::Enter { url, may_open }));
    }
}
