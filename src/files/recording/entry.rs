//! One line of a recording after its header, and how it is spelled.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::header::MAX_ATTACHMENTS;
use crate::files::value;
use crate::id::{BodyId, Lineage};
use crate::input::{
    ActionNames, Command, FingerId, InputEvent, Message, PackedAction, Player, SeatEvent,
    TouchControlId,
};
use crate::math::{Vec2, vec2};
use crate::sim::LONGEST_DT;
use crate::time::Rate;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Entry {
    /// Holds from the next tick on.
    Rate(Rate),
    /// Holds from the next tick on.
    Dt(Duration),
    /// Belongs to the next tick.
    Event(InputEvent),
    /// Belongs to the next tick.
    Message(Message),
    /// As it is read: so many files follow, which are a `Message`.
    Reload(usize),
    /// Runs every tick up to this one.
    Tick(u64),
    /// The state after the ticks so far.
    Hash(u64),
    /// The same, for a large world.
    Digest(u64),
    /// The game's own state. It follows a `Hash` or a `Digest`.
    Game(u64),
    /// The checksums of the world apart from its bodies, and of the game, after some earlier tick.
    Sums {
        tick: u64,
        world: u64,
        game: u64,
    },
    /// That of one body, after the tick of the last `Sums`.
    BodySum(BodyId, u64),
    /// The run went back to this tick, and those after it no longer count.
    Back(u64),
    End,
    /// The run ended inside the last tick.
    Failed,
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Rate(rate) => write!(f, "rate {}", rate.hz()),
            Self::Dt(dt) => write!(f, "dt {}", dt.as_nanos()),
            Self::Event(event) => write_event(f, event),
            Self::Message(ref message) => match message {
                Message::Command(command) => write_command(f, "command", command),
                Message::Save(save) => write_command(f, "save", save),
                Message::Reload(files) => Self::Reload(files.list.len()).fmt(f),
                Message::Online(actions) => write!(f, "online {}", serde_json::json!(&**actions)),
                Message::Offline => f.write_str("offline"),
                Message::Seat(player, event) => {
                    write!(f, "seat {player} ")?;
                    write_seat_event(f, event)
                }
            },
            Self::Reload(count) => write!(f, "reload {count}"),
            Self::Tick(number) => write!(f, "tick {number}"),
            Self::Hash(hash) => write!(f, "hash {hash:016x}"),
            Self::Digest(digest) => write!(f, "digest {digest:016x}"),
            Self::Game(hash) => write!(f, "game {hash:016x}"),
            Self::Sums { tick, world, game } => write!(f, "sums {tick} {world:016x} {game:016x}"),
            Self::BodySum(id, sum) => write!(f, "body {sum:016x} {} {}", id.slot, id.generation),
            Self::Back(number) => write!(f, "back {number}"),
            Self::End => f.write_str("end"),
            Self::Failed => f.write_str("failed"),
        }
    }
}

fn write_command(f: &mut fmt::Formatter<'_>, word: &str, command: &Command) -> fmt::Result {
    let json = serde_json::json!([&*command.name, value::to_json(&command.value)]);
    write!(f, "{word} {json}")
}

fn write_seat_event(f: &mut fmt::Formatter<'_>, event: &SeatEvent) -> fmt::Result {
    match event {
        SeatEvent::Joined => f.write_str("joined"),
        SeatEvent::Left => f.write_str("left"),
        SeatEvent::Away => f.write_str("away"),
        SeatEvent::Action(index, state) => {
            write!(f, "action {index} {} {}", state.flags, state.level)
        }
        SeatEvent::Pointer(at) => write_event(f, InputEvent::Pointer(*at)),
        SeatEvent::Picked(body) => write_event(f, InputEvent::Picked(*body)),
        SeatEvent::Command(command) => write_command(f, "command", command),
    }
}

fn write_event(f: &mut fmt::Formatter<'_>, event: InputEvent) -> fmt::Result {
    match event {
        InputEvent::KeyDown(key) => write!(f, "key-down {key}"),
        InputEvent::KeyUp(key) => write!(f, "key-up {key}"),
        InputEvent::ButtonDown(button) => write!(f, "button-down {button}"),
        InputEvent::ButtonUp(button) => write!(f, "button-up {button}"),
        InputEvent::Text(character) => write!(f, "text {}", u32::from(character)),
        InputEvent::Pointer(at) => write!(f, "pointer {} {}", at.x, at.y),
        InputEvent::ScreenPointer(at) => write!(f, "screen-pointer {} {}", at.x, at.y),
        InputEvent::ScreenSize(size) => write!(f, "screen-size {} {}", size.x, size.y),
        InputEvent::Picked(Some(id)) => write!(f, "picked {} {}", id.slot, id.generation),
        InputEvent::Picked(None) => f.write_str("picked none"),
        InputEvent::Wheel(turn) => write!(f, "wheel {} {}", turn.x, turn.y),
        InputEvent::FocusLost => f.write_str("focus-lost"),
        InputEvent::PadConnected(player) => write!(f, "pad-connected {player}"),
        InputEvent::PadDisconnected(player) => write!(f, "pad-disconnected {player}"),
        InputEvent::PadDown(player, button) => write!(f, "pad-down {player} {button}"),
        InputEvent::PadUp(player, button) => write!(f, "pad-up {player} {button}"),
        InputEvent::PadAxis(player, axis, value) => write!(f, "pad-axis {player} {axis} {value}"),
        InputEvent::Held(player, binding) => write!(f, "held {player} {binding}"),
        InputEvent::FingerDown(id, at) => write!(f, "finger-down {id} {} {}", at.x, at.y),
        InputEvent::FingerMoved(id, at) => write!(f, "finger-moved {id} {} {}", at.x, at.y),
        InputEvent::FingerUp(id) => write!(f, "finger-up {id}"),
        InputEvent::FingerInWorld(id, at) => write!(f, "finger-in-world {id} {} {}", at.x, at.y),
        InputEvent::TouchControl(id, to) => write!(f, "touch-control {id} {} {}", to.x, to.y),
        InputEvent::TouchControlHeld(id, to) => {
            write!(f, "touch-control-held {id} {} {}", to.x, to.y)
        }
    }
}

impl Entry {
    pub(super) fn is_press(&self) -> bool {
        match self {
            Self::Event(event) => event.is_press(),
            Self::Message(message) => message.is_press(),
            Self::Reload(_) => true,
            _ => false,
        }
    }

    /// Whether it belongs to a tick whose `tick` line is still to come.
    pub(super) fn is_for_next_tick(&self) -> bool {
        matches!(
            self,
            Self::Rate(_) | Self::Dt(_) | Self::Event(_) | Self::Message(_) | Self::Reload(_)
        )
    }

    /// `None` if the line is not an entry, or its value is out of range.
    pub(super) fn parse(line: &str) -> Option<Self> {
        let (word, value) = line.split_once(' ').unwrap_or((line, ""));
        Some(match (word, value) {
            ("rate", _) => Self::Rate(Rate::from_hz("rate", value.parse().ok()?).ok()?),
            ("dt", _) => {
                let dt = Duration::from_nanos(value.parse().ok()?);
                Self::Dt((dt <= LONGEST_DT).then_some(dt)?)
            }
            ("tick", _) => Self::Tick(value.parse().ok()?),
            ("back", _) => Self::Back(value.parse().ok()?),
            ("hash", _) => Self::Hash(hex(value)?),
            ("digest", _) => Self::Digest(hex(value)?),
            ("game", _) => Self::Game(hex(value)?),
            ("command", _) => Self::Message(Message::Command(parse_command(value)?)),
            ("save", _) => Self::Message(Message::Save(parse_command(value)?)),
            ("reload", _) => {
                let count = value.parse().ok();
                Self::Reload(count.filter(|count| (1..=MAX_ATTACHMENTS).contains(count))?)
            }
            ("online", _) => Self::Message(Message::Online(parse_actions(value)?)),
            ("offline", "") => Self::Message(Message::Offline),
            ("seat", _) => {
                let (seat, event) = value.split_once(' ')?;
                let player = Player::new(seat.parse().ok()?)?;
                Self::Message(Message::Seat(player, parse_seat_event(event)?))
            }
            ("sums", _) => {
                let (tick, sums) = value.split_once(' ')?;
                let (world, game) = sums.split_once(' ')?;
                Self::Sums {
                    tick: tick.parse().ok()?,
                    world: hex(world)?,
                    game: hex(game)?,
                }
            }
            ("body", _) => {
                let (sum, id) = value.split_once(' ')?;
                Self::BodySum(BodyId::new(pair(id)?, Lineage::UNBOUND), hex(sum)?)
            }
            ("end", "") => Self::End,
            ("failed", "") => Self::Failed,
            _ => Self::Event(parse_event(word, value).filter(|event| event.is_finite())?),
        })
    }
}

fn parse_command(json: &str) -> Option<Command> {
    let (name, json): (String, serde_json::Value) = serde_json::from_str(json).ok()?;
    Command::new(&name, value::from_json(&json)?).ok()
}

fn parse_actions(json: &str) -> Option<ActionNames> {
    let names: Vec<Box<str>> = serde_json::from_str(json).ok()?;
    (names.len() <= usize::from(u8::MAX)).then(|| names.into())
}

fn parse_seat_event(text: &str) -> Option<SeatEvent> {
    let (word, value) = text.split_once(' ').unwrap_or((text, ""));
    Some(match (word, value) {
        ("joined", "") => SeatEvent::Joined,
        ("left", "") => SeatEvent::Left,
        ("away", "") => SeatEvent::Away,
        ("action", _) => {
            let (index, state) = value.split_once(' ')?;
            let (flags, level) = pair(state)?;
            SeatEvent::Action(index.parse().ok()?, PackedAction::new(flags, level)?)
        }
        ("command", _) => SeatEvent::Command(parse_command(value)?),
        _ => match parse_event(word, value).filter(|event| event.is_finite())? {
            InputEvent::Pointer(at) => SeatEvent::Pointer(at),
            InputEvent::Picked(body) => SeatEvent::Picked(body),
            _ => return None,
        },
    })
}

fn parse_event(word: &str, value: &str) -> Option<InputEvent> {
    let (key, button) = (|| value.parse().ok(), || value.parse().ok());
    let (seat, on_pad) = value.split_once(' ').unwrap_or((value, ""));
    let player = || Player::new(seat.parse().ok()?);
    Some(match (word, value) {
        ("key-down", _) => InputEvent::KeyDown(key()?),
        ("key-up", _) => InputEvent::KeyUp(key()?),
        ("button-down", _) => InputEvent::ButtonDown(button()?),
        ("button-up", _) => InputEvent::ButtonUp(button()?),
        ("text", _) => InputEvent::Text(char::from_u32(value.parse().ok()?)?),
        ("pointer", _) => InputEvent::Pointer(vector(value)?),
        ("screen-pointer", _) => InputEvent::ScreenPointer(vector(value)?),
        ("screen-size", _) => InputEvent::ScreenSize(vector(value)?),
        ("picked", "none") => InputEvent::Picked(None),
        ("picked", _) => InputEvent::Picked(Some(BodyId::new(pair(value)?, Lineage::UNBOUND))),
        ("wheel", _) => InputEvent::Wheel(vector(value)?),
        ("focus-lost", "") => InputEvent::FocusLost,
        ("pad-connected", _) if on_pad.is_empty() => InputEvent::PadConnected(player()?),
        ("pad-disconnected", _) if on_pad.is_empty() => InputEvent::PadDisconnected(player()?),
        ("pad-down", _) => InputEvent::PadDown(player()?, on_pad.parse().ok()?),
        ("pad-up", _) => InputEvent::PadUp(player()?, on_pad.parse().ok()?),
        ("held", _) => InputEvent::Held(player()?, on_pad.parse().ok()?),
        ("pad-axis", _) => {
            let (axis, value) = pair(on_pad)?;
            InputEvent::PadAxis(player()?, axis, value)
        }
        ("finger-up", _) => InputEvent::FingerUp(FingerId::from_index(value.parse().ok()?)?),
        _ => return parse_touch(word, value),
    })
}

/// The events that have an index and a point.
fn parse_touch(word: &str, value: &str) -> Option<InputEvent> {
    let (index, point) = value.split_once(' ')?;
    let (index, point) = (index.parse().ok()?, vector(point)?);
    Some(match word {
        "finger-down" => InputEvent::FingerDown(FingerId::from_index(index)?, point),
        "finger-moved" => InputEvent::FingerMoved(FingerId::from_index(index)?, point),
        "finger-in-world" => InputEvent::FingerInWorld(FingerId::from_index(index)?, point),
        "touch-control" => InputEvent::TouchControl(TouchControlId::from_index(index)?, point),
        "touch-control-held" => {
            InputEvent::TouchControlHeld(TouchControlId::from_index(index)?, point)
        }
        _ => return None,
    })
}

fn pair<A: FromStr, B: FromStr>(value: &str) -> Option<(A, B)> {
    let (first, second) = value.split_once(' ')?;
    Some((first.parse().ok()?, second.parse().ok()?))
}

fn vector(value: &str) -> Option<Vec2> {
    pair(value).map(|(x, y)| vec2(x, y))
}

fn hex(value: &str) -> Option<u64> {
    u64::from_str_radix(value, 16).ok()
}
