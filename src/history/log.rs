//! The input of every tick that can be run again. A tick with none costs nothing.

use std::collections::VecDeque;

use crate::input::{InputEvent, Message, SeatEvent, Value};
use crate::memory::{Claim, Ledger};
use crate::sim::{TickInput, TickTiming};

/// Entries in the order of their ticks.
type Column<T> = VecDeque<(u64, T)>;

#[derive(Debug, Default)]
pub(crate) struct Log {
    /// The last tick.
    pub end: u64,
    /// Each holds from its tick on.
    timings: Column<TickTiming>,
    events: Column<InputEvent>,
    messages: Column<Message>,
    /// The ticks with a press or a command.
    presses: Column<()>,
    /// What the commands and the saves hold on the heap.
    heap_bytes: usize,
    /// The files of the reloads, which share those that did not change.
    files: Ledger,
    reloads: Column<Claim>,
}

impl Log {
    pub(super) fn starting_after(tick: u64) -> Self {
        Self {
            end: tick,
            ..Self::default()
        }
    }

    pub(crate) fn push(&mut self, input: &TickInput) {
        self.end += 1;
        let (tick, timing) = (self.end, input.timing);
        if self.timings.back().is_none_or(|(_, last)| *last != timing) {
            self.timings.push_back((tick, timing));
        }
        // A game that builds its next world in a tick builds an unrelated one when run again.
        (self.events).extend(input.events.iter().map(|event| (tick, event.unbound())));
        (self.messages).extend(input.messages.iter().map(|it| (tick, it.clone())));
        self.heap_bytes += input.messages.iter().map(heap_bytes).sum::<usize>();
        for message in &input.messages {
            if let Message::Reload(files) = message {
                let claim = self.files.claim(tick, |census| files.count_shared(census));
                self.reloads.push_back((tick, claim));
            }
        }
        if input.events.iter().any(|it| it.is_press())
            || input.messages.iter().any(Message::is_press)
        {
            self.presses.push_back((tick, ()));
        }
    }

    /// Fills `input` with that of `tick`, which must be in the log.
    pub(crate) fn read(&self, tick: u64, input: &mut TickInput) {
        input.clear();
        (_, input.timing) = self.timings[after(&self.timings, tick) - 1];
        input.events.extend(of_tick(&self.events, tick));
        input.messages.extend(of_tick(&self.messages, tick));
    }

    /// The first tick after `tick` with a press.
    pub(crate) fn next_press(&self, tick: u64) -> Option<u64> {
        Some(self.presses.get(after(&self.presses, tick))?.0)
    }

    pub(super) fn forget_after(&mut self, tick: u64) {
        self.end = tick;
        self.timings.truncate(after(&self.timings, tick));
        self.events.truncate(after(&self.events, tick));
        self.presses.truncate(after(&self.presses, tick));
        self.reloads.truncate(after(&self.reloads, tick));
        let messages = self.messages.drain(after(&self.messages, tick)..);
        self.heap_bytes -= messages.map(|(_, it)| heap_bytes(&it)).sum::<usize>();
    }

    pub(super) fn forget_up_to(&mut self, tick: u64) {
        let messages = self.messages.range(..after(&self.messages, tick));
        self.heap_bytes -= messages.map(|(_, it)| heap_bytes(it)).sum::<usize>();
        forget(
            after(&self.timings, tick).saturating_sub(1),
            &mut self.timings,
        );
        forget(after(&self.events, tick), &mut self.events);
        forget(after(&self.reloads, tick), &mut self.reloads);
        forget(after(&self.messages, tick), &mut self.messages);
        forget(after(&self.presses, tick), &mut self.presses);
    }

    pub(super) fn bytes(&self) -> usize {
        bytes(&self.timings)
            + bytes(&self.events)
            + bytes(&self.messages)
            + bytes(&self.presses)
            + bytes(&self.reloads)
            + self.heap_bytes
            + self.files.bytes()
    }
}

/// The index of the first entry after `tick`.
fn after<T>(column: &Column<T>, tick: u64) -> usize {
    column.partition_point(|(at, _)| *at <= tick)
}

fn of_tick<T: Clone>(column: &Column<T>, tick: u64) -> impl Iterator<Item = T> {
    let entries = column.range(after(column, tick - 1)..after(column, tick));
    entries.map(|(_, entry)| entry.clone())
}

fn forget<T>(count: usize, column: &mut Column<T>) {
    column.drain(..count);
    column.shrink_to(2 * column.len());
}

fn bytes<T>(column: &Column<T>) -> usize {
    column.capacity() * size_of::<(u64, T)>()
}

fn heap_bytes(message: &Message) -> usize {
    /// The counts of two `Arc`s.
    const HEADERS: usize = 32;
    match message {
        Message::Command(command)
        | Message::Save(command)
        | Message::Seat(_, SeatEvent::Command(command)) => {
            HEADERS + command.name.len() + Value::text(&command.value).map_or(0, str::len)
        }
        _ => 0,
    }
}
