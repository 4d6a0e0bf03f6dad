//! One line of a recording after its header, and how it is spelled.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::id::{BodyId, Lineage};
use crate::input::{Button, InputEvent, Key};
use crate::math::{Vec2, vec2};
use crate::sim::LONGEST_DT;
use crate::time::Rate;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Entry {
    /// Holds from the next tick on.
    Rate(Rate),
    /// Holds from the next tick on.
    Dt(Duration),
    /// Belongs to the next tick.
    Event(InputEvent),
    /// Runs every tick up to this one.
    Tick(u64),
    /// The state after the ticks so far.
    Hash(u64),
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
            Self::Tick(number) => write!(f, "tick {number}"),
            Self::Hash(hash) => write!(f, "hash {hash:016x}"),
            Self::End => f.write_str("end"),
            Self::Failed => f.write_str("failed"),
        }
    }
}

fn write_event(f: &mut fmt::Formatter<'_>, event: InputEvent) -> fmt::Result {
    match event {
        InputEvent::KeyDown(key) => write!(f, "key-down {}", key.name()),
        InputEvent::KeyUp(key) => write!(f, "key-up {}", key.name()),
        InputEvent::ButtonDown(button) => write!(f, "button-down {}", button.name()),
        InputEvent::ButtonUp(button) => write!(f, "button-up {}", button.name()),
        InputEvent::Text(character) => write!(f, "text {}", u32::from(character)),
        InputEvent::Pointer(at) => write!(f, "pointer {} {}", at.x, at.y),
        InputEvent::ScreenPointer(at) => write!(f, "screen-pointer {} {}", at.x, at.y),
        InputEvent::ScreenSize(size) => write!(f, "screen-size {} {}", size.x, size.y),
        InputEvent::Picked(Some(id)) => write!(f, "picked {} {}", id.slot, id.generation),
        InputEvent::Picked(None) => f.write_str("picked none"),
        InputEvent::Wheel(turn) => write!(f, "wheel {} {}", turn.x, turn.y),
        InputEvent::FocusLost => f.write_str("focus-lost"),
    }
}

impl Entry {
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
            ("hash", _) => Self::Hash(u64::from_str_radix(value, 16).ok()?),
            ("end", "") => Self::End,
            ("failed", "") => Self::Failed,
            _ => Self::Event(parse_event(word, value).filter(|event| event.is_finite())?),
        })
    }
}

fn parse_event(word: &str, value: &str) -> Option<InputEvent> {
    let key = || Key::ALL.iter().copied().find(|key| key.name() == value);
    let button = || Button::ALL.iter().copied().find(|b| b.name() == value);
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
        _ => return None,
    })
}

fn pair<T: FromStr>(value: &str) -> Option<(T, T)> {
    let (first, second) = value.split_once(' ')?;
    Some((first.parse().ok()?, second.parse().ok()?))
}

fn vector(value: &str) -> Option<Vec2> {
    pair(value).map(|(x, y)| vec2(x, y))
}
