//! A client's connection to its room: greeting, pinging, and coming back after a drop.
//!
//! Call [`Client::poll`] often. An error from it is final, and is in words for the player.

use std::time::Duration;

use super::clock::Clock;
use super::feed::Feed;
use crate::input::PlayerSet;
use crate::online::bucket::Bucket;
use crate::online::events::{self, Batch};
use crate::online::protocol::{
    self, BYTES_A_SECOND, Hello, Identity, LONGEST_RUN, ToClient, ToRelay, Welcome,
};
use crate::online::transport::{Connector, Received, Transport};
use crate::online::{Online, RoomUrl};
use crate::time::Rate;

const PING_EVERY: Duration = Duration::from_millis(200);
/// A connection counts as lost after so long with no message, or with no answer to its greeting.
const LONGEST_SILENCE: Duration = Duration::from_secs(3);
const LONGEST_GREETING: Duration = Duration::from_secs(8);
const RETRY_AFTER: Duration = Duration::from_millis(500);
/// So many tries take at least 20 s. They are counted, not timed, for a machine that wakes from sleep.
const MOST_RETRIES: u32 = 40;
/// A try that is never answered takes longer, so it counts as this many retries.
const UNANSWERED_COUNTS: u32 = 10;
/// A relay that floods must not keep a poll from returning.
const MOST_MESSAGES_A_POLL: usize = 256;
const LONGEST_REASON: usize = 400;

pub(crate) struct Client {
    pub url: RoomUrl,
    pub feed: Feed,
    pub clock: Clock,
    /// The relay's latest welcome, once it has let us in.
    welcome: Option<Welcome>,
    /// Set when we return after a drop. The relay has released our actions meanwhile, so all must
    /// be sent again.
    pub was_away: bool,
    /// The first tick for which the relay got different checksums.
    pub desync: Option<u64>,
    pub bytes_sent: u64,
    hello: Hello,
    /// The last tick that a room can have.
    last_tick: u64,
    connector: Connector,
    transport: Option<Box<dyn Transport>>,
    /// Whether the relay has welcomed this transport.
    pub is_connected: bool,
    /// With a transport: when it was made, or last had a message. Without: when the last was lost.
    heard: Duration,
    next_ping: Duration,
    retries: u32,
    /// Half of what the relay allows, which leaves room for messages that a stall has bunched.
    allowance: Bucket,
    now: Duration,
}

impl Client {
    pub(crate) fn new(
        options: &Online,
        url: RoomUrl,
        identity: Identity,
        rate: Rate,
        may_open: bool,
    ) -> Self {
        let allowed = BYTES_A_SECOND / 2.0 * options.seats.max(1) as f64;
        Self {
            url,
            feed: Feed::default(),
            clock: Clock::default(),
            welcome: None,
            was_away: false,
            desync: None,
            bytes_sent: 0,
            hello: Hello {
                identity,
                seats: options.seats as u8,
                may_open,
                resume: None,
            },
            last_tick: rate.count(LONGEST_RUN),
            connector: options.connector.clone(),
            transport: None,
            is_connected: false,
            heard: Duration::ZERO,
            next_ping: Duration::ZERO,
            retries: 0,
            allowance: Bucket::new(allowed, allowed),
            now: Duration::ZERO,
        }
    }

    /// Our seats and the tick from which they are ours, once we are in the room.
    pub(crate) fn seats(&self) -> Option<(PlayerSet, u64)> {
        self.welcome.map(|it| (PlayerSet(it.seats), it.since))
    }

    /// Takes what has come, and sends what is due. The feed is decoded as far as tick `horizon`.
    pub(crate) fn poll(&mut self, now: Duration, horizon: u64) -> Result<(), String> {
        self.now = self.now.max(now);
        if self.transport.is_none() && (self.retries == 0 || self.now >= self.heard + RETRY_AFTER) {
            self.greet();
        }
        self.receive()?;
        self.feed
            .decode(horizon, self.last_tick)
            .ok_or_else(nonsense)?;
        let silence = self.now.saturating_sub(self.heard);
        if self.is_connected && silence > LONGEST_SILENCE {
            self.lose("it has fallen silent", 1)?;
        } else if self.transport.is_some() && silence > LONGEST_GREETING {
            self.lose("it does not answer", UNANSWERED_COUNTS)?;
        } else if self.is_connected && self.now >= self.next_ping {
            self.next_ping = self.now + PING_EVERY;
            let sent = self.now.as_micros() as u64;
            self.send(&ToRelay::Ping { sent });
        }
        Ok(())
    }

    /// Whether input that can wait, such as a stick's move or a command, may be sent now.
    pub(crate) fn has_allowance(&self) -> bool {
        self.allowance.has(0.0, self.now)
    }

    pub(crate) fn send_input(&mut self, tick: u64, batch: Batch) {
        if self.is_connected {
            let events = events::pack(&batch);
            self.send(&ToRelay::Input { tick, events });
        }
        self.feed.unlogged.push_back((tick, batch));
    }

    pub(crate) fn send_check(&mut self, tick: u64, checksum: u64) {
        if self.is_connected {
            self.send(&ToRelay::Check { tick, checksum });
        }
    }

    fn send(&mut self, message: &ToRelay) {
        if let Some(transport) = &mut self.transport {
            let bytes = protocol::encode(message);
            let cost = protocol::cost(bytes.len(), message.event_count());
            self.allowance.take(cost, self.now);
            self.bytes_sent += framed_length(bytes.len());
            transport.send(bytes);
        }
    }

    fn greet(&mut self) {
        (self.transport, self.heard) = (Some((self.connector)(&self.url)), self.now);
        let resume = self.welcome.map(|it| (it.token, self.feed.received as u64));
        let hello = Hello {
            resume,
            ..self.hello.clone()
        };
        self.send(&ToRelay::Hello {
            version: protocol::VERSION,
            hello,
        });
    }

    fn receive(&mut self) -> Result<(), String> {
        for _ in 0..MOST_MESSAGES_A_POLL {
            match self.transport.as_mut().map(|it| it.receive()) {
                Some(Ok(Some(message))) => self.handle(&message)?,
                Some(Err(why)) => return self.lose(&why, 1),
                _ => break,
            }
        }
        Ok(())
    }

    fn handle(&mut self, message: &Received) -> Result<(), String> {
        self.heard = self.now;
        match postcard::from_bytes(&message.bytes).map_err(|_| nonsense())? {
            ToClient::Refused { reason } => return Err(plain(&reason)),
            ToClient::Welcome(welcome) if !self.is_connected => {
                self.enter(welcome).ok_or_else(nonsense)?
            }
            ToClient::Log { bytes, last_final } if self.is_connected => {
                self.feed.receive(&bytes, last_final).ok_or_else(nonsense)?;
            }
            ToClient::Pong { sent, clock } if self.is_connected => {
                let [sent, clock] = [sent, clock].map(Duration::from_micros);
                self.clock
                    .note_ping(sent, clock, self.now.saturating_sub(message.age));
            }
            ToClient::Desync { tick } => _ = self.desync.get_or_insert(tick),
            _ => return Err(nonsense()),
        }
        Ok(())
    }

    /// Sends again whatever an earlier connection lost. `None` if `welcome` cannot be right.
    fn enter(&mut self, welcome: Welcome) -> Option<()> {
        let seats = (PlayerSet(welcome.seats), welcome.since);
        let is_as_asked = welcome.seats.count_ones() == u32::from(self.hello.seats);
        (is_as_asked && self.seats().is_none_or(|old| old == seats)).then_some(())?;
        let arrived = usize::try_from(welcome.accepted.checked_sub(self.feed.logged)?).ok()?;
        let lost = self.feed.unlogged.iter().skip(arrived);
        let lost = Vec::from_iter(lost.map(|(tick, batch)| (*tick, events::pack(batch))));
        for (tick, events) in lost {
            self.send(&ToRelay::Input { tick, events });
        }
        self.was_away = self.welcome.replace(welcome).is_some();
        self.feed.member = Some(welcome.member);
        self.clock.forget_pings();
        (self.is_connected, self.retries, self.next_ping) = (true, 0, self.now);
        Some(())
    }

    /// Gives the transport up, which counts as so many `tries`.
    fn lose(&mut self, why: &str, tries: u32) -> Result<(), String> {
        (self.transport, self.is_connected, self.heard) = (None, false, self.now);
        self.retries += tries;
        match self.welcome {
            None => Err(format!("the relay cannot be reached: {}", plain(why))),
            Some(_) if self.retries > MOST_RETRIES => {
                Err(format!("the relay is lost: {}", plain(why)))
            }
            Some(_) => Ok(()),
        }
    }
}

impl Drop for Client {
    /// Gives up our seats, which a connection that is merely cut would keep for a while.
    fn drop(&mut self) {
        self.send(&ToRelay::Leave);
        if let Some(transport) = self.transport.take() {
            transport.close();
        }
    }
}

fn nonsense() -> String {
    "the relay sent something that this game cannot read".to_owned()
}

/// Text from the network, with nothing in it that a terminal would obey.
fn plain(text: &str) -> String {
    let letters = text.chars().filter(|letter| !letter.is_control());
    letters.take(LONGEST_REASON).collect()
}

/// With the header of a client's WebSocket frame.
fn framed_length(bytes: usize) -> u64 {
    (bytes + if bytes < 126 { 6 } else { 8 }) as u64
}
