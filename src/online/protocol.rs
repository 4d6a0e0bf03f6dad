//! The messages between a client and a relay, as postcard encodes them.
//!
//! A client says `Hello` and is welcomed or refused. It then sends its players' input, stamped with a
//! tick. The relay appends that to the room's log, and streams the log to every client from wherever
//! that client has got to. Nothing here is checked; `events` does that.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Goes up with every change to how these messages are encoded, or to what a checksum covers.
pub const VERSION: u32 = 1;
/// The largest message in either direction, which also bounds one entry of a log.
pub const MOST_MESSAGE_BYTES: usize = 32 << 10;
pub const MOST_LOG_BYTES: usize = 128 << 20;
pub const LONGEST_RUN: Duration = Duration::from_secs(24 * 3600);
/// In ticks a second.
pub const TICK_RATES: RangeInclusive<f64> = 1.0..=240.0;
/// A client reports a checksum of each final tick whose number is a multiple of this.
pub const CHECK_EVERY: u64 = 30;
/// A client may send so many bytes a second for each seat, and twice that at once.
pub const BYTES_A_SECOND: f64 = 32_768.0;
/// A message and an event each count as this many bytes more, for the work that they cause.
const OVERHEAD_BYTES: usize = 16;

/// The secret by which a client gets its seats back.
pub type Token = [u8; 16];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct MemberId(pub u32);

#[derive(Clone, Debug, Deserialize, Serialize)]
pub enum ToRelay {
    /// Its first field must stay first, so that a relay can refuse any other version by name.
    Hello {
        version: u32,
        hello: Hello,
    },
    Input {
        tick: u64,
        events: Vec<(u8, Event)>,
    },
    /// `sent` is the client's time in microseconds.
    Ping {
        sent: u64,
    },
    Check {
        tick: u64,
        checksum: u64,
    },
    Leave,
}

impl ToRelay {
    /// How many events it carries, for its [`cost`].
    pub fn event_count(&self) -> usize {
        match self {
            Self::Input { events, .. } => events.len(),
            _ => 0,
        }
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Hello {
    pub identity: Identity,
    /// How many players are at this machine.
    pub seats: u8,
    /// Whether to open the room if it does not exist.
    pub may_open: bool,
    /// For a client that returns: its token, and how many bytes of the log it has.
    pub resume: Option<(Token, u64)>,
}

/// What all machines of a room must share.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Identity {
    pub game: String,
    pub version: String,
    pub physics: String,
    pub tick_hz: f64,
    pub max_players: u8,
    /// A hash of the names of the actions.
    pub actions: u64,
    /// The level's name is only for a message. Its checksum is that of the first world and game.
    pub level: String,
    pub level_checksum: u64,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub enum ToClient {
    /// It stays first, so that a client of any version can read it. The relay then hangs up.
    Refused {
        reason: String,
    },
    Welcome(Welcome),
    /// More of the log, which may end inside an entry. If it reaches the end of the log, `last_final` is
    /// the last final tick.
    Log {
        bytes: Vec<u8>,
        last_final: Option<u64>,
    },
    /// `clock` is the room's age when the ping came, in microseconds.
    Pong {
        sent: u64,
        clock: u64,
    },
    /// Two machines reported different checksums for this tick.
    Desync {
        tick: u64,
    },
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct Welcome {
    pub member: MemberId,
    pub token: Token,
    /// One bit for each seat.
    pub seats: u8,
    /// The tick from which those seats are this client's.
    pub since: u64,
    /// How many of this client's `Input` messages the relay has had.
    pub accepted: u64,
}

/// One `Input`, or a change of who is there. Entries are in the order of their arrival.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Entry {
    /// The last final tick as it arrived. No entry from here on is for that tick, or an earlier one.
    pub last_final: u64,
    /// How many ticks after that its own is.
    pub ahead: u16,
    /// `None` for the relay itself.
    pub from: Option<MemberId>,
    /// Each with the index of its seat.
    pub events: Vec<(u8, Event)>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub enum Event {
    Joined,
    Left,
    Away,
    Action {
        index: u8,
        flags: u8,
        level: i8,
    },
    Pointer([f32; 2]),
    /// A body's slot and generation.
    Picked(Option<(u32, u32)>),
    Command(String, Value),
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub enum Value {
    None,
    Flag(bool),
    Number(f64),
    Whole(u64),
    Text(String),
    Point([f32; 2]),
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("every message has a known length")
}

/// What a message of so many bytes and events counts against [`BYTES_A_SECOND`].
pub fn cost(bytes: usize, events: usize) -> f64 {
    (bytes + OVERHEAD_BYTES * (1 + events)) as f64
}
