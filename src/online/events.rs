//! Seats' events to and from the network, and the rule that gives them their tick.

use super::protocol::{self, Event};
use crate::id::{BodyId, Lineage};
use crate::input::{Command, PackedAction, Player, SeatEvent, Value};
use crate::math::check;

/// What the players at one machine did in one tick.
pub(crate) type Batch = Vec<(Player, SeatEvent)>;

/// The tick of a batch that was stamped with `stamp`. It cannot be a final one, nor one before
/// `open_from`, which this moves on. So late input keeps its order, and no press hides another.
pub(super) fn place(batch: &Batch, stamp: u64, last_final: u64, open_from: &mut u64) -> u64 {
    let tick = stamp.max(last_final + 1).max(*open_from);
    *open_from = tick + u64::from(batch.iter().any(|(_, event)| event.is_edge()));
    tick
}

pub(super) fn pack(batch: &Batch) -> Vec<(u8, Event)> {
    let events = batch.iter();
    events
        .map(|(player, event)| (player.index() as u8, pack_event(event)))
        .collect()
}

/// `None` if any value is out of range.
pub(super) fn unpack(events: &[(u8, Event)]) -> Option<Batch> {
    let unpack = |(seat, event): &(u8, Event)| {
        Some((Player::new(usize::from(*seat) + 1)?, unpack_event(event)?))
    };
    events.iter().map(unpack).collect()
}

fn pack_event(event: &SeatEvent) -> Event {
    match *event {
        SeatEvent::Joined => Event::Joined,
        SeatEvent::Left => Event::Left,
        SeatEvent::Away => Event::Away,
        SeatEvent::Action(index, PackedAction { flags, level }) => Event::Action {
            index,
            flags,
            level,
        },
        SeatEvent::Pointer(point) => Event::Pointer(point.into()),
        SeatEvent::Picked(body) => Event::Picked(body.map(|id| (id.slot, id.generation))),
        SeatEvent::Command(ref command) => {
            Event::Command(command.name.to_string(), pack_value(&command.value))
        }
    }
}

fn unpack_event(event: &Event) -> Option<SeatEvent> {
    Some(match *event {
        Event::Joined => SeatEvent::Joined,
        Event::Left => SeatEvent::Left,
        Event::Away => SeatEvent::Away,
        Event::Action {
            index,
            flags,
            level,
        } => SeatEvent::Action(index, PackedAction::new(flags, level)?),
        Event::Pointer(point) => SeatEvent::Pointer(check::vector("a pointer", point.into()).ok()?),
        Event::Picked(body) => SeatEvent::Picked(body.map(|it| BodyId::new(it, Lineage::UNBOUND))),
        Event::Command(ref name, ref value) => {
            SeatEvent::Command(Command::new(name, unpack_value(value)).ok()?)
        }
    })
}

fn pack_value(value: &Value) -> protocol::Value {
    match value {
        Value::None => protocol::Value::None,
        Value::Flag(flag) => protocol::Value::Flag(*flag),
        Value::Number(number) => protocol::Value::Number(*number),
        Value::Whole(whole) => protocol::Value::Whole(*whole),
        Value::Text(text) => protocol::Value::Text(text.to_string()),
        Value::Point(point) => protocol::Value::Point(point.to_array()),
    }
}

fn unpack_value(value: &protocol::Value) -> Value {
    match value {
        protocol::Value::None => Value::None,
        protocol::Value::Flag(flag) => (*flag).into(),
        protocol::Value::Number(number) => (*number).into(),
        protocol::Value::Whole(whole) => (*whole).into(),
        protocol::Value::Text(text) => text.as_str().into(),
        protocol::Value::Point(point) => (*point).into(),
    }
}
