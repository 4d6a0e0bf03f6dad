//! What a menu, or any thread, tells the game.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Player;
use crate::error::{Error, Result};
use crate::math::{Vec2, check, vec2};

const MAX_NAME_BYTES: usize = 128;
const MAX_TEXT_BYTES: usize = 4096;

/// What a [`Command`] carries, or a [`Store`](crate::Store) keeps. Numbers must be finite, and
/// text at most 4,096 bytes long.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// Nothing. It is made from `()`.
    #[default]
    None,
    /// True or false.
    Flag(bool),
    /// A number.
    Number(f64),
    /// A whole number above 2⁵³, which a `Number` would round. [`whole`](Self::whole) reads either.
    Whole(u64),
    /// Text.
    Text(Arc<str>),
    /// A point.
    Point(Vec2),
}

impl Value {
    /// Up to here an `f64` holds every whole number.
    pub(crate) const MOST_EXACT: u64 = 1 << 53;

    /// The flag, if it is one.
    pub fn flag(&self) -> Option<bool> {
        match self {
            Self::Flag(flag) => Some(*flag),
            _ => None,
        }
    }

    /// The number, if it is one.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Whole(whole) => Some(*whole as f64),
            _ => None,
        }
    }

    /// The number, exactly, if it is whole and not negative: for a seed or an id.
    pub fn whole(&self) -> Option<u64> {
        match *self {
            Self::Whole(whole) => Some(whole),
            Self::Number(number) => {
                let is_whole = number.fract() == 0.0 && (0.0..u64::MAX as f64).contains(&number);
                is_whole.then_some(number as u64)
            }
            _ => None,
        }
    }

    /// Whether it is the higher score. Any number is above a value that is not a number.
    pub(crate) fn is_above(&self, other: &Self) -> bool {
        match (self.whole(), other.whole()) {
            (Some(own), Some(other)) => own > other,
            _ => self.number() > other.number(),
        }
    }

    /// The text, if it is text.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The point, if it is one.
    pub fn point(&self) -> Option<Vec2> {
        match self {
            Self::Point(point) => Some(*point),
            _ => None,
        }
    }
}

macro_rules! value_from {
    ($($source:ty: $pattern:pat => $value:expr,)*) => {$(
        impl From<$source> for Value {
            fn from($pattern: $source) -> Self {
                $value
            }
        }
    )*};
}

value_from! {
    (): () => Self::None,
    bool: flag => Self::Flag(flag),
    f64: number => Self::Number(number),
    f32: number => Self::Number(number.into()),
    i32: number => Self::Number(number.into()),
    u32: number => Self::Number(number.into()),
    u64: whole => match whole {
        0..=Self::MOST_EXACT => Self::Number(whole as f64),
        _ => Self::Whole(whole),
    },
    usize: whole => Self::from(whole as u64),
    &str: text => Self::Text(text.into()),
    String: text => Self::Text(text.into()),
    Vec2: point => Self::Point(point),
    [f32; 2]: [x, y] => Self::Point(vec2(x, y)),
}

/// A name and a value, sent to the game from outside a tick. It is recorded like a key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Command {
    /// From 1 to 128 bytes.
    pub name: Arc<str>,
    /// What goes with it.
    pub value: Value,
    /// Who sent it: online, the first player of its machine, and otherwise [`Player::ONE`].
    pub player: Player,
}

impl Command {
    pub(crate) fn new(name: &str, value: impl Into<Value>) -> Result<Self> {
        let value = match value.into() {
            // A small one reads back from a file as a `Number`, so it must be one from the start.
            Value::Whole(whole) => whole.into(),
            other => other,
        };
        let what = || format!("the value of \"{name:.40}\"");
        if !(1..=MAX_NAME_BYTES).contains(&name.len()) {
            let what = format!("the length of the name \"{name:.40}\"");
            check::within(&what, name.len(), 1..=MAX_NAME_BYTES)?;
        }
        match &value {
            Value::Number(number) if !number.is_finite() => Err(not_finite(what(), number)),
            Value::Point(point) if !point.is_finite() => Err(not_finite(what(), point)),
            Value::Text(text) if text.len() > MAX_TEXT_BYTES => {
                let problem = format!("is longer than the limit of {MAX_TEXT_BYTES} bytes");
                Err(Error::invalid(what(), problem))
            }
            _ => Ok(Self {
                name: name.into(),
                value,
                player: Player::ONE,
            }),
        }
    }
}

fn not_finite(what: String, value: impl fmt::Display) -> Error {
    Error::invalid(what, format!("must be finite, but is {value}"))
}
