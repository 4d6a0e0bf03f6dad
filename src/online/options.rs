//! What a game says about itself to go online.

use std::fmt;
use std::sync::Arc;

use super::transport::Connector;
use super::{Line, RoomUrl, platform};
use crate::input::PLAYERS;

/// Lets a game be played in a room. Give it to `Setup::online`, or to
/// [`Simulation::set_online`](crate::Simulation::set_online). `docs/online.md` is the manual.
///
/// ```
/// use tickframe::Online;
///
/// let at_once = Online::new("pong", "1.2").room("ws://127.0.0.1:7420/friday".parse()?);
/// let by_menu = Online::new("pong", "1.2").relay("wss://example.org/play").max_players(2);
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Online {
    pub(crate) game: String,
    pub(crate) version: String,
    pub(crate) level: String,
    pub(super) relay: Option<String>,
    pub(crate) room: Option<RoomUrl>,
    pub(crate) seats: usize,
    pub(crate) max_players: usize,
    pub(crate) sends_pointer: bool,
    pub(super) connector: Connector,
}

impl Online {
    /// A room lets in only games of the same name and `version`. Change that whenever the rules change.
    pub fn new(game: impl Into<String>, version: impl Into<String>) -> Self {
        Self {
            game: game.into(),
            version: version.into(),
            level: String::new(),
            relay: None,
            room: None,
            seats: 1,
            max_players: PLAYERS,
            sends_pointer: true,
            connector: Arc::new(platform::connect),
        }
    }

    /// Joins this room as the run starts, or opens it. If that fails, or the room is lost for good, the
    /// run ends with [`Error::Online`](crate::Error::Online).
    pub fn room(mut self, url: RoomUrl) -> Self {
        self.room = Some(url);
        self
    }

    /// The relay that a [`Lobby`](crate::Lobby) uses, such as `wss://example.org`. A page's link then
    /// holds only a room's code, and cannot send the game anywhere else.
    pub fn relay(mut self, address: impl Into<String>) -> Self {
        self.relay = Some(address.into());
        self
    }

    /// How many players are at this machine, or 0 for a spectator. The default is 1. They play with the
    /// bindings of players 1, 2 and so on, whichever seats they get.
    pub fn local_players(mut self, count: usize) -> Self {
        self.seats = count;
        self
    }

    /// How many seats a room has, from 1 to the default of 8.
    pub fn max_players(mut self, count: usize) -> Self {
        self.max_players = count;
        self
    }

    /// The name of the first level, for the message to a player who brings another.
    pub fn level(mut self, name: impl Into<String>) -> Self {
        self.level = name.into();
        self
    }

    /// Whether the pointer and what it picks are sent. Each move makes the other machines correct their
    /// guess, so a game that never reads them turns this off.
    pub fn send_pointer(mut self, sends: bool) -> Self {
        self.sends_pointer = sends;
        self
    }

    /// Connects over a line of a [`Network`](crate::Network), and opens no socket.
    pub fn over(mut self, line: &Line) -> Self {
        let line = line.clone();
        self.connector = Arc::new(move |url| line.connect(url));
        self
    }

    /// In a browser, the room that the page's link invites to.
    pub(crate) fn invitation(&self) -> Option<crate::Result<RoomUrl>> {
        let text = platform::invitation()?;
        Some(match &self.relay {
            Some(relay) => RoomUrl::at(relay, &text),
            None => text.parse(),
        })
    }

    /// In a browser, makes the page's link an invitation to `room`, or with `None` to none.
    pub(crate) fn invite_to(&self, room: Option<&RoomUrl>) {
        let text = room.map(|url| match self.relay {
            Some(_) => url.code().to_owned(),
            None => url.to_string(),
        });
        platform::set_invitation(text.as_deref());
    }
}

impl fmt::Debug for Online {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Online")
            .field("game", &self.game)
            .field("version", &self.version)
            .field("room", &self.room)
            .field("seats", &self.seats)
            .finish_non_exhaustive()
    }
}
