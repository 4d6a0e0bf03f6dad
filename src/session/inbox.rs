//! What the user has done that no tick has seen yet. None of it goes back in time.

use crate::input::{Input, InputEvent, Message, MessageQueue, Saved};
use crate::sim::{State, TickInput, TickTiming};

#[derive(Clone, Debug)]
pub(super) struct Inbox {
    /// Commands and reloads, which wait for the next live tick.
    pub messages: MessageQueue,
    /// How many commands gave way to newer ones while no tick took any.
    pub commands_dropped: u64,
    /// The player's saved values. The next live tick is sent whatever its state's differ in.
    pub saved: Saved,
    /// How the devices really stand, from when ticks stop taking the user's input until they take it
    /// again.
    pub devices: Option<Input>,
}

impl Inbox {
    pub(super) fn new(saved: Saved) -> Self {
        Self {
            messages: MessageQueue::default(),
            commands_dropped: 0,
            saved,
            devices: None,
        }
    }

    /// Follows events that no tick will see. `last_seen` is the input of the present state.
    pub(super) fn skip(&mut self, events: &[InputEvent], last_seen: &Input) {
        let devices = self.devices.get_or_insert_with(|| last_seen.clone());
        events.iter().for_each(|event| devices.apply(*event));
        devices.begin();
    }

    /// Fills `input` for a live tick of `state`: what brings it up to date, and then `events`.
    pub(super) fn take<G>(
        &mut self,
        state: &State<G>,
        timing: TickTiming,
        events: &[InputEvent],
        input: &mut TickInput,
    ) {
        input.clear();
        input.timing = timing;
        if let Some(mut devices) = self.devices.take() {
            // The key that held a rewind must not go down only to come up again.
            let releases = events.iter().filter(|event| event.is_release());
            releases.for_each(|event| devices.apply(*event));
            state.input.events_to(&devices, &mut input.events);
        }
        // A recording cannot tell worlds apart, so a pick in another world is dropped before it.
        let events = events.iter().map(|event| state.resolve_pick(*event));
        input.events.extend(events);
        if state.input.seats.is_some() {
            input.messages.push(Message::Offline);
        }
        if !state.saved.is_same(&self.saved) {
            let saves = state.saved.saves_to(&self.saved);
            input.messages.extend(saves.map(Message::Save));
        }
        input.messages.extend(self.messages.drain());
    }
}
