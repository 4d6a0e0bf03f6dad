//! The page's end. It takes the ticker's place on the page, and gives the frames what the ticker in
//! the worker reports.

use std::collections::VecDeque;
use std::mem;

use super::changes::SnapshotChanges;
use super::message::{Crosses, Ending, ToWorker, Update, cannot_cross};
use crate::control::Request;
use crate::error::{Error, Result};
use crate::files::StoreWriter;
use crate::input::{Command, Save};
use crate::runner::Report;
use crate::runner::message::ToSession;
use crate::runner::port::Port;
use crate::runner::ticker::Ticker;
use crate::sample::Packet;
use crate::snapshot::Snapshot;
use crate::time::Forecast;
use crate::wire::{Decoder, Encoder};

/// How many messages may be on their way, apart from those that acknowledge an update. A key must not
/// wait for a long tick to answer the pointer's moves before it.
pub(super) const MOST_MESSAGES: usize = 32;

pub(super) struct PageEnd<G: Crosses> {
    port: Port<G>,
    snapshot: Snapshot,
    store: Option<StoreWriter>,
    encoder: Encoder,
    decoder: Decoder,
    /// The requests of each message that no update accounts for yet, less the events.
    in_flight: VecDeque<Vec<Request>>,
    unacknowledged: usize,
    sent_forecast: Option<Forecast>,
    /// As the last update had it.
    dropped_in_worker: u64,
    /// The first ending that arrived, without its saves.
    ending: Option<Ending>,
}

impl<G: Crosses> PageEnd<G> {
    /// Takes the place of a ticker that has run no tick. Also gives the values in its store.
    pub(super) fn new(mut ticker: Ticker<G>) -> (Self, Option<Vec<Command>>) {
        let session = &mut ticker.simulation.session;
        // A replay writes nothing, not even once it has been taken over.
        let store = session.take_store().filter(|_| !session.is_replay());
        let stored = store.as_ref().map(|_| session.saved().values().to_vec());
        let page_end = Self {
            port: ticker.port,
            snapshot: Snapshot::default(),
            store,
            encoder: Encoder::default(),
            decoder: Decoder::default(),
            in_flight: VecDeque::new(),
            unacknowledged: 0,
            sent_forecast: None,
            dropped_in_worker: 0,
            ending: None,
        };
        (page_end, stored)
    }

    /// The next message, if there is something to say and the worker has kept up.
    pub(super) fn message(&mut self) -> Result<Option<Vec<u8>>> {
        self.follow_store();
        if self.in_flight.len() >= MOST_MESSAGES && self.unacknowledged == 0 && !self.has_ended() {
            return Ok(None);
        }
        let mut taken = ToSession::default();
        self.port.receive(&mut taken);
        if self.has_ended() {
            self.write(taken.requests.into_iter().filter_map(into_save));
            return Ok(None);
        }
        let has_forecast = mem::replace(&mut self.sent_forecast, taken.forecast) != taken.forecast;
        if taken.requests.is_empty() && !has_forecast && self.unacknowledged == 0 {
            return Ok(None);
        }
        let mut message = ToWorker {
            acknowledged: mem::take(&mut self.unacknowledged),
            requests: taken.requests,
            forecast: taken.forecast,
        };
        let encoded = self.encoder.encode(&message).map_err(cannot_cross);
        (message.requests).retain(|request| !matches!(request, Request::Event(_)));
        self.in_flight.push_back(message.requests);
        encoded.map(Some)
    }

    pub(super) fn receive(&mut self, bytes: &[u8]) -> Result<()> {
        let mut update: Update<G::Status, G::Cue> =
            self.decoder.decode(bytes).map_err(cannot_cross)?;
        if self.has_ended() {
            // The page has failed first, and the worker has yet to hear of it.
            self.write(update.saves.drain());
            return Ok(());
        }
        self.unacknowledged += 1;
        self.in_flight.drain(..update.acknowledged);
        for request in self.in_flight.iter().flatten() {
            update.state.anticipate(request);
        }
        // Frames hear of the end together with its outcome.
        update.state.has_ended = false;
        self.port.mailbox.with(|mailbox| {
            update.state.save_error = mailbox.state.save_error.take();
            mailbox.cues.append(update.cues);
            mailbox.rumbles.append(update.rumbles);
            mailbox.set_state(&update.state);
        });
        self.write(update.saves.drain());

        let dropped = mem::replace(&mut self.dropped_in_worker, update.snapshots_dropped);
        (self.port.snapshots).count_dropped(update.snapshots_dropped - dropped);
        for (packet, changes) in update.packets {
            self.publish(packet, changes);
        }
        Ok(())
    }

    /// The first ending is the outcome: a panic is followed by the browser's own report of it.
    pub(super) fn end(&mut self, mut ending: Ending) {
        self.write_unseen_saves();
        self.write(ending.saves.drain());
        if self.has_ended() {
            return;
        }
        self.ending = Some(ending);
        self.port.mailbox.with(|mailbox| {
            let mut state = mailbox.state.clone();
            state.has_ended = true;
            mailbox.set_state(&state);
        });
        self.port.wake_host();
    }

    fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    /// Whether a write that failed will be tried again, which may change what frames are to show.
    #[cfg(worker)]
    pub(super) fn is_saving(&self) -> bool {
        self.store.as_ref().is_some_and(StoreWriter::is_writing)
    }

    /// Completes `report`, and says how the run ended. A worker that has not ended by now has hung.
    pub(super) fn finish(&mut self, report: &mut Report) -> Result<()> {
        let Some(ending) = &mut self.ending else {
            self.end(Ending::default());
            // That writes the saves that still wait in the mailbox.
            self.message()?;
            let tick = report.ticks + 1;
            return Err(Error::Hung { tick });
        };
        if let Some(ticks_report) = ending.ticks_report.take() {
            ticks_report.add_to(report);
        }
        let stored = self.store.as_mut().map_or(Ok(()), StoreWriter::finish);
        (ending.failure.take()).map_or(stored, |failure| Err(Error::game(failure)))
    }

    fn publish(&mut self, mut packet: Box<Packet<G::Status>>, changes: SnapshotChanges) {
        changes.apply_to(&mut self.snapshot);
        if let Some(recycled) = self.port.snapshots.recycled() {
            packet.snapshot = recycled.snapshot;
        }
        packet.snapshot.update_from(&self.snapshot);
        self.port.publish(packet);
    }

    /// Writes the saves that frames have sent to the worker, which may end before it takes them.
    fn write_unseen_saves(&mut self) {
        let unseen = mem::take(&mut self.in_flight).into_iter().flatten();
        self.write(unseen.filter_map(into_save));
    }

    fn write(&mut self, saves: impl Iterator<Item = Save>) {
        if let Some(store) = &mut self.store {
            saves.for_each(|save| store.save(save));
        }
        self.follow_store();
    }

    fn follow_store(&self) {
        let error = self.store.as_ref().and_then(StoreWriter::error);
        let before =
            (self.port.mailbox).with(|it| mem::replace(&mut it.state.save_error, error.clone()));
        if before != error {
            self.port.wake_host();
        }
    }
}

fn into_save(request: Request) -> Option<Save> {
    match request {
        Request::Save(save) => Some(save),
        _ => None,
    }
}
