//! A relay and the lines to it, in virtual time.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::net::Ipv4Addr;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::RoomUrl;
use super::relay::{Hub, PeerId};
use super::transport::{Received, Transport};
use crate::link::Shared;
use crate::math::Rng;

type Tamper = Box<dyn FnMut(&mut Vec<u8>) + Send>;

/// A relay and its clients' lines in virtual time, for a test of several players in one process. It runs
/// the real protocol, and opens no socket. `docs/online.md` has an example.
#[derive(Clone)]
pub struct Network(Shared<Wiring>);

/// One machine's way to a [`Network`]'s relay. Give it to [`Online::over`](crate::Online::over).
#[derive(Clone)]
pub struct Line {
    wiring: Shared<Wiring>,
    index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Direction {
    ToRelay,
    FromRelay,
}

struct Wiring {
    now: Duration,
    /// `None` once the relay has been stopped.
    hub: Option<Hub>,
    rng: Rng,
    routes: Vec<Route>,
    pipes: BTreeMap<PeerId, Pipe>,
    connections: usize,
}

/// How a line behaves.
struct Route {
    round_trip: RangeInclusive<Duration>,
    loss: f32,
    stalled_until: Duration,
    tamper_sent: Option<Tamper>,
    tamper_received: Option<Tamper>,
}

/// One connection over a line.
struct Pipe {
    route: usize,
    /// Nothing crosses until the handshake is over.
    opens_at: Duration,
    /// The room's code, until the relay has heard of the connection.
    code: Option<String>,
    /// Messages, each with when it arrives. `None` is the sender's hanging up.
    to_relay: VecDeque<(Duration, Option<Vec<u8>>)>,
    from_relay: VecDeque<(Duration, Option<Vec<u8>>)>,
}

/// A client's end of a pipe.
struct Plug {
    wiring: Shared<Wiring>,
    id: PeerId,
}

impl Network {
    /// A relay with no rooms. Every delay and loss is drawn from `seed`.
    pub fn new(seed: u64) -> Self {
        Self(Shared::new(Wiring {
            now: Duration::ZERO,
            hub: Some(Hub::default()),
            rng: Rng::new(seed),
            routes: Vec::new(),
            pipes: BTreeMap::new(),
            connections: 0,
        }))
    }

    /// A line on which each message takes half of a time drawn from `round_trip`. It loses the share
    /// `loss` of them, as TCP shows that: such a message, and all behind it, come a round trip later.
    pub fn line(&self, round_trip: RangeInclusive<Duration>, loss: f32) -> Line {
        let route = Route {
            round_trip,
            loss,
            stalled_until: Duration::ZERO,
            tamper_sent: None,
            tamper_received: None,
        };
        let index = self.0.with(|wiring| {
            wiring.routes.push(route);
            wiring.routes.len() - 1
        });
        Line {
            wiring: self.0.clone(),
            index,
        }
    }

    /// Kills the relay, with its rooms.
    pub fn stop_relay(&self) {
        self.0.with(|wiring| {
            wiring.hub = None;
            wiring.pipes.clear();
        });
    }

    pub(crate) fn advance(&self, time: Duration) {
        self.0.with(|wiring| {
            wiring.now += time;
            if let Some(mut hub) = wiring.hub.take() {
                wiring.deliver_to(&mut hub);
                hub.advance(wiring.now);
                wiring.send_from(&mut hub);
                wiring.hub = Some(hub);
            }
        });
    }
}

impl Line {
    /// Lets nothing cross for the next `time`. After some seconds, both ends give the connection up.
    pub fn stall(&self, time: Duration) {
        (self.wiring).with(|it| it.routes[self.index].stalled_until = it.now + time);
    }

    /// Breaks the connection, and loses all that was on its way. The machine then makes another.
    pub fn cut(&self) {
        self.wiring.with(|wiring| {
            for (id, _) in wiring
                .pipes
                .extract_if(.., |_, pipe| pipe.route == self.index)
            {
                if let Some(hub) = &mut wiring.hub {
                    hub.disconnect(id, false, wiring.now);
                }
            }
        });
    }

    /// Lets `change` see and alter each message that the machine sends from now on, as a broken or
    /// dishonest one would. It must not use the network.
    pub fn tamper_sent(&self, change: impl FnMut(&mut Vec<u8>) + Send + 'static) {
        (self.wiring).with(|it| it.routes[self.index].tamper_sent = Some(Box::new(change)));
    }

    /// The same for each message that the relay sends it.
    pub fn tamper_received(&self, change: impl FnMut(&mut Vec<u8>) + Send + 'static) {
        (self.wiring).with(|it| it.routes[self.index].tamper_received = Some(Box::new(change)));
    }

    pub(super) fn connect(&self, url: &RoomUrl) -> Box<dyn Transport> {
        let id = self.wiring.with(|wiring| {
            wiring.connections += 1;
            let pipe = Pipe {
                route: self.index,
                opens_at: wiring.now + 2 * *wiring.routes[self.index].round_trip.end(),
                code: Some(url.code().to_owned()),
                to_relay: VecDeque::new(),
                from_relay: VecDeque::new(),
            };
            let id = PeerId(wiring.connections);
            wiring
                .pipes
                .extend(wiring.hub.is_some().then_some((id, pipe)));
            id
        });
        Box::new(Plug {
            wiring: self.wiring.clone(),
            id,
        })
    }
}

impl Wiring {
    fn post(&mut self, id: PeerId, direction: Direction, mut message: Option<Vec<u8>>) {
        let Some(pipe) = self.pipes.get_mut(&id) else {
            return;
        };
        let route = &mut self.routes[pipe.route];
        let tamper = match direction {
            Direction::ToRelay => &mut route.tamper_sent,
            Direction::FromRelay => &mut route.tamper_received,
        };
        if let Some((tamper, message)) = tamper.as_mut().zip(message.as_mut()) {
            tamper(message);
        }
        let round_trip = self.rng.duration(&route.round_trip);
        let resending = round_trip * u32::from(self.rng.chance(route.loss));
        let arrival = self.now.max(pipe.opens_at) + round_trip / 2 + resending;
        let queue = match direction {
            Direction::ToRelay => &mut pipe.to_relay,
            Direction::FromRelay => &mut pipe.from_relay,
        };
        let behind = queue.back().map_or(Duration::ZERO, |(at, _)| *at);
        queue.push_back((arrival.max(behind), message));
    }

    fn deliver_to(&mut self, hub: &mut Hub) {
        let now = self.now;
        self.pipes.retain(|id, pipe| {
            let is_flowing = now >= self.routes[pipe.route].stalled_until;
            while let Some((_, message)) = pipe
                .to_relay
                .pop_front_if(|(at, _)| is_flowing && *at <= now)
            {
                if let Some(code) = pipe.code.take() {
                    hub.connect(
                        *id,
                        Ipv4Addr::from_bits(pipe.route as u32).into(),
                        &code,
                        now,
                    );
                }
                let Some(message) = message else {
                    hub.disconnect(*id, false, now);
                    return false;
                };
                hub.receive(*id, &message, now);
            }
            true
        });
    }

    fn send_from(&mut self, hub: &mut Hub) {
        for id in hub.take_ready() {
            while let Some(message) = hub.transmit(id, self.now) {
                self.post(id, Direction::FromRelay, Some(message));
            }
            if hub.is_closing(id) {
                hub.disconnect(id, false, self.now);
                self.post(id, Direction::FromRelay, None);
            }
        }
    }
}

impl Transport for Plug {
    fn send(&mut self, message: Vec<u8>) {
        (self.wiring).with(|it| it.post(self.id, Direction::ToRelay, Some(message)));
    }

    fn receive(&mut self) -> Result<Option<Received>, String> {
        self.wiring.with(|wiring| {
            let pipe = wiring
                .pipes
                .get_mut(&self.id)
                .ok_or("the connection was cut")?;
            let stalled_until = wiring.routes[pipe.route].stalled_until;
            let Some((at, message)) = pipe
                .from_relay
                .pop_front_if(|(at, _)| stalled_until.max(*at) <= wiring.now)
            else {
                return Ok(None);
            };
            let bytes = message.ok_or("it closed the connection")?;
            Ok(Some(Received {
                bytes,
                age: wiring.now - stalled_until.max(at),
            }))
        })
    }
}

impl Drop for Plug {
    fn drop(&mut self) {
        (self.wiring).with(|it| it.post(self.id, Direction::ToRelay, None));
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").finish_non_exhaustive()
    }
}

impl fmt::Debug for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Line").field(&self.index).finish()
    }
}
