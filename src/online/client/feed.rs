//! The input of each tick, as far as a client knows it: the room's log, and its own input that is not
//! in that yet.

use std::collections::{BTreeMap, VecDeque};

use crate::input::Message;
use crate::online::events::{self, Batch};
use crate::online::protocol::{Entry, MOST_LOG_BYTES, MOST_MESSAGE_BYTES, MemberId};

/// No honest relay leaves more events undecided, or more of a client's input unanswered.
const MOST_EVENTS: usize = 1 << 20;
const MOST_UNLOGGED: usize = 4096;
/// An entry that has not ended within so many bytes is damaged.
const MOST_ENTRY_BYTES: usize = 2 * MOST_MESSAGE_BYTES;

#[derive(Debug, Default)]
pub(crate) struct Feed {
    /// The log's bytes that have come and are not decoded. A late joiner holds hours of play this way.
    backlog: VecDeque<u8>,
    /// How many bytes have come in all.
    pub(super) received: usize,
    /// The last tick that is final by the end of the backlog, once the relay has said so.
    pub announced: Option<u64>,
    /// The last tick that is final, and decoded.
    pub last_final: u64,
    by_tick: BTreeMap<u64, Batch>,
    events: usize,
    pub(super) member: Option<MemberId>,
    /// Our batches that have not come back in the log, each with its stamp.
    pub(super) unlogged: VecDeque<(u64, Batch)>,
    /// How many of our batches have come back in the log.
    pub(super) logged: u64,
    /// The first tick that our next batch can get, after those. See [`events::place`].
    open_from: u64,
}

impl Feed {
    /// `None` if the log is longer than any can be.
    pub(super) fn receive(&mut self, bytes: &[u8], last_final: Option<u64>) -> Option<()> {
        self.received += bytes.len();
        (self.received <= MOST_LOG_BYTES).then_some(())?;
        self.backlog.extend(bytes);
        self.announced = self.announced.max(last_final);
        Some(())
    }

    /// Decodes entries until `horizon` is final, or there are no more. `None` if they make no sense, as
    /// when they are past the `last` tick that a room can have.
    pub(super) fn decode(&mut self, horizon: u64, last: u64) -> Option<()> {
        while self.last_final < horizon {
            let bytes = self.backlog.make_contiguous();
            let bytes = &bytes[..bytes.len().min(MOST_ENTRY_BYTES)];
            match postcard::take_from_bytes::<Entry>(bytes) {
                Ok((entry, rest)) => {
                    let used = bytes.len() - rest.len();
                    self.backlog.drain(..used);
                    (self.last_final..=last)
                        .contains(&entry.last_final)
                        .then_some(())?;
                    self.add(&entry)?;
                }
                Err(postcard::Error::DeserializeUnexpectedEnd)
                    if bytes.len() < MOST_ENTRY_BYTES =>
                {
                    self.last_final = self.last_final.max(self.announced.unwrap_or(0));
                    break;
                }
                Err(_) => return None,
            }
        }
        let is_bounded = self.events <= MOST_EVENTS && self.unlogged.len() <= MOST_UNLOGGED;
        (is_bounded && self.last_final <= last).then_some(())
    }

    fn add(&mut self, entry: &Entry) -> Option<()> {
        let batch = events::unpack(&entry.events).filter(|_| self.events <= MOST_EVENTS)?;
        let tick = entry.last_final + u64::from(entry.ahead);
        (tick > entry.last_final && !batch.is_empty()).then_some(())?;
        self.last_final = entry.last_final;
        if entry.from.is_some() && entry.from == self.member {
            self.unlogged.pop_front()?;
            self.logged += 1;
            events::place(&batch, tick, 0, &mut self.open_from);
        }
        self.events += batch.len();
        self.by_tick.entry(tick).or_default().extend(batch);
        Some(())
    }

    /// Whether every final tick that the relay has told of is decoded.
    pub(crate) fn is_up_to_date(&self) -> bool {
        self.announced
            .is_some_and(|announced| announced <= self.last_final)
    }

    /// Appends the input of `tick`. Unless that is final, it is a guess: that the others do no more than
    /// the log says, and that the relay puts our own input where it would if that arrived now.
    pub(crate) fn read(&self, tick: u64, messages: &mut Vec<Message>) {
        let mut open_from = self.open_from;
        let own = self.unlogged.iter().filter(|(stamp, batch)| {
            events::place(batch, *stamp, self.last_final, &mut open_from) == tick
        });
        let batches = self
            .by_tick
            .get(&tick)
            .into_iter()
            .chain(own.map(|(_, batch)| batch));
        // By player, so that a guess is right whoever's input arrived first.
        let mut all = Vec::from_iter(batches.flatten());
        all.sort_by_key(|(player, _)| *player);
        messages.extend(
            all.into_iter()
                .map(|(player, event)| Message::Seat(*player, event.clone())),
        );
    }

    /// To be called for each final tick, once it has run.
    pub(crate) fn forget(&mut self, tick: u64) {
        self.events -= self.by_tick.remove(&tick).map_or(0, |batch| batch.len());
    }
}
