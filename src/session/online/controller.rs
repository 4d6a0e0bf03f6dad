//! Turns this machine's devices into its seats' events. No key, and nothing typed, goes any further.

use crate::id::Lineage;
use crate::input::{
    Action, ActionNames, Input, InputEvent, Message, PackedAction, Player, PlayerSet, SeatEvent,
};
use crate::math::{Vec2, check};
use crate::online::{Batch, Client};
use crate::session::inbox::Inbox;

/// A tick takes commands until it has so many, or so many bytes of them. The rest wait for the next.
const MOST_COMMANDS: usize = 64;
const MOST_COMMAND_BYTES: usize = 4096;

#[derive(Debug)]
pub(super) struct Controller {
    actions: ActionNames,
    sends_pointer: bool,
    /// What the room was last told of each action, seat after seat, and of the pointer. `None` if
    /// that is not known.
    told: Vec<Option<PackedAction>>,
    told_pointer: Option<Vec2>,
}

impl Controller {
    pub(super) fn new(actions: ActionNames, sends_pointer: bool) -> Self {
        Self {
            actions,
            sends_pointer,
            told: Vec::new(),
            told_pointer: None,
        }
    }

    /// Sends what has changed, as input for `tick`.
    pub(super) fn send(
        &mut self,
        client: &mut Client,
        tick: u64,
        inbox: &mut Inbox,
        events: &[InputEvent],
    ) {
        let devices = inbox.devices.get_or_insert_default();
        devices.set_bindings(inbox.saved.bindings());
        events.iter().for_each(|event| devices.apply(*event));
        if std::mem::take(&mut client.was_away) {
            self.told.fill(None);
        }
        let (seats, _) = client.seats().unwrap_or_default();
        // A move can wait for the next tick, whose own replaces it. A press cannot.
        let may_move = client.has_allowance();
        let mut batch = Batch::new();
        self.add_actions(devices, seats, may_move, &mut batch);
        if let Some(seat) = seats.iter().next().filter(|_| self.sends_pointer) {
            let has_picked = events
                .iter()
                .any(|event| matches!(event, InputEvent::Picked(_)));
            let pointer = check::vector("a pointer", devices.pointer()).ok();
            if let Some(point) =
                pointer.filter(|_| pointer != self.told_pointer && (may_move || has_picked))
            {
                self.told_pointer = pointer;
                batch.push((seat, SeatEvent::Pointer(point)));
            }
            let picked = devices
                .picked()
                .map(|body| body.in_lineage(Lineage::UNBOUND));
            batch.extend(has_picked.then_some((seat, SeatEvent::Picked(picked))));
        }
        devices.begin();
        match seats.iter().next() {
            Some(seat) if may_move => add_commands(inbox, seat, &mut batch),
            Some(_) => {}
            None => inbox.messages.drain().for_each(drop),
        }
        if !batch.is_empty() {
            client.send_input(tick, batch);
        }
    }

    fn add_actions(
        &mut self,
        devices: &Input,
        seats: PlayerSet,
        may_move: bool,
        batch: &mut Batch,
    ) {
        self.told.resize(
            seats.iter().count() * self.actions.len(),
            Some(PackedAction::default()),
        );
        let mut told = self.told.iter_mut();
        for (local, seat) in Player::all().zip(seats.iter()) {
            for ((index, name), told) in (0..).zip(self.actions.iter()).zip(&mut told) {
                let action = devices.bound_action(local, name).unwrap_or_default();
                let state = PackedAction::from(action);
                if state.has_edge() || (may_move && Some(state) != *told) {
                    *told = Some(PackedAction::from(Action {
                        pressed: false,
                        released: false,
                        ..action
                    }));
                    batch.push((seat, SeatEvent::Action(index, state)));
                }
            }
        }
    }
}

fn add_commands(inbox: &mut Inbox, seat: Player, batch: &mut Batch) {
    let mut bytes = 0;
    for _ in 0..MOST_COMMANDS {
        match (bytes < MOST_COMMAND_BYTES)
            .then(|| inbox.messages.take_first())
            .flatten()
        {
            Some(Message::Command(command)) => {
                bytes += command.name.len() + command.value.text().map_or(0, str::len);
                batch.push((seat, SeatEvent::Command(command)));
            }
            // A reload would change one machine's world alone.
            Some(_) => {}
            None => break,
        }
    }
}
