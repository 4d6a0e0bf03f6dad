//! The worker's end. It takes the sampler's place in the worker, and sends the page the snapshots,
//! the cues and the state of the run.

use std::mem;
use std::time::Duration;

use super::changes::Copied;
use super::message::{Crosses, Ending, ToWorker, Update, cannot_cross};
use crate::control::Control;
use crate::error::{Error, Result, warn};
use crate::files::StoreWriter;
use crate::input::{Command, Saves};
use crate::link::Shared;
use crate::runner::RunOptions;
use crate::runner::ticker::{self, Next, Snapshots, Ticker};
use crate::session::Simulation;
use crate::time::Loop;
use crate::wire::{Decoder, Encoder};

/// How many updates may be on their way. With only one, a tick that ends while the page draws would
/// wait for that frame's end, and then for the answer.
pub(super) const MOST_UPDATES: usize = 4;
/// The page's messages are acknowledged with the next update, or once there are this many.
const MOST_UNACKNOWLEDGED: usize = 8;

pub(super) struct WorkerEnd<G: Crosses> {
    pub ticker: Box<Ticker<G>>,
    /// What the run has saved since the last update.
    pub saves: Shared<Saves>,
    snapshots: Snapshots<G>,
    copied: Copied,
    encoder: Encoder,
    decoder: Decoder,
    updates_in_flight: usize,
    unacknowledged: usize,
    /// A request was refused here. The page has anticipated its effect, so it needs an update.
    has_refused: bool,
}

impl<G: Crosses> WorkerEnd<G> {
    /// `stored` has the values in the page's store, if it has one.
    pub(super) fn new(
        mut simulation: Simulation<G>,
        options: RunOptions,
        stored: Option<Vec<Command>>,
    ) -> Result<Self> {
        let saves = Shared::<Saves>::default();
        if let Some(values) = stored {
            simulation.save_to(StoreWriter::forwarding(saves.clone()), &values)?;
        }
        let (ticker, snapshots) = ticker::start_ticker(simulation, options)?;
        Ok(Self {
            ticker,
            saves,
            snapshots,
            copied: Copied::default(),
            encoder: Encoder::default(),
            decoder: Decoder::default(),
            updates_in_flight: 0,
            unacknowledged: 0,
            has_refused: false,
        })
    }

    pub(super) fn receive(&mut self, bytes: &[u8]) -> Result<()> {
        let message: ToWorker = self.decoder.decode(bytes).map_err(cannot_cross)?;
        self.updates_in_flight -= message.acknowledged;
        self.unacknowledged += 1;
        let mailbox = &self.ticker.port.mailbox;
        mailbox.with(|mailbox| mailbox.forecast = message.forecast);
        for request in message.requests {
            if let Err(why) = mailbox.with(|mailbox| mailbox.request(request)) {
                self.has_refused = true;
                warn(why);
            }
        }
        Ok(())
    }

    /// As for a thread, but never [`Next::HandOver`]: the game's state cannot leave the worker.
    pub(super) fn next(&mut self, now: Duration) -> Next {
        loop {
            match self.ticker.next_on_thread(now) {
                Next::HandOver => {
                    self.ticker.settings.apply(Control::Loop(Loop::Threaded));
                    self.ticker.send();
                }
                next => return next,
            }
        }
    }

    /// The next update, if there is news and the page has kept up.
    pub(super) fn update(&mut self) -> Result<Option<Vec<u8>>> {
        if self.updates_in_flight >= MOST_UPDATES {
            return Ok(None);
        }
        let has_news = (self.ticker.port.mailbox).with(|it| it.has_report || !it.wants_wake);
        let is_wanted = has_news || self.has_refused || self.unacknowledged >= MOST_UNACKNOWLEDGED;
        is_wanted.then(|| self.encode_update()).transpose()
    }

    /// Ends the run, and gives the last update and the ending. `failure` is an error from outside
    /// the ticker.
    pub(super) fn end(mut self, failure: Option<Error>) -> (Option<Vec<u8>>, Ending) {
        self.ticker.end();
        let update = failure.map_or_else(|| self.encode_update(), Err);
        let report = self.ticker.report();
        let finished = self.ticker.finish();
        let failure = finished.as_ref().err().or(update.as_ref().err());
        let ending = Ending {
            failure: failure.map(Error::to_string),
            saves: self.saves.with(mem::take),
            ticks_report: Some(report),
        };
        (update.ok(), ending)
    }

    fn encode_update(&mut self) -> Result<Vec<u8>> {
        let packets = self.snapshots.drain().map(|packet| {
            let changes = self.copied.advance_to(&packet.snapshot);
            (packet, changes)
        });
        let packets = packets.collect();
        let update = self.ticker.port.mailbox.with(|mailbox| {
            (mailbox.has_report, mailbox.wants_wake) = (false, true);
            let mut state = mailbox.state.clone();
            state.input_dropped += mailbox.input.dropped();
            Update {
                acknowledged: mem::take(&mut self.unacknowledged),
                state,
                cues: mailbox.cues.take(),
                rumbles: mailbox.rumbles.take(),
                saves: self.saves.with(mem::take),
                packets,
                snapshots_dropped: mailbox.snapshots_dropped,
            }
        });
        self.updates_in_flight += 1;
        self.has_refused = false;
        let encoded = self.encoder.encode(&update);
        if encoded.is_err() {
            // They then go with the ending.
            self.saves.with(|saves| *saves = update.saves);
        }
        for (packet, _) in update.packets {
            self.snapshots.recycle(packet);
        }
        encoded.map_err(cannot_cross)
    }
}
