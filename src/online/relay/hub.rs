//! All the rooms of a relay, and the clients that are connected to them. It does no I/O.
//!
//! Tell it of each [connection](Hub::connect), [message](Hub::receive) and
//! [drop](Hub::disconnect), and call [`Hub::advance`] every few milliseconds. Then, for each of
//! [`Hub::take_ready`], send what [`Hub::transmit`] gives for as long as the socket takes it.
//!
//! A client has no queue, only a place in its room's log. So one that stalls costs no memory.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;
use std::time::Duration;

use super::room::{Room, allowance, too_fast};
use crate::online::bucket::Bucket;
use crate::online::protocol::{
    self, Hello, MOST_MESSAGE_BYTES, MemberId, ToClient, ToRelay, Token, Welcome,
};

const MOST_ROOMS: usize = 4096;
const MOST_ROOMS_OF_ONE: usize = 256;
/// The most that all logs together may take. Beyond it, the largest room is closed.
const MOST_BYTES: usize = 2 << 30;
/// How often one address may open a room or miss one: in a second, and at once.
const ATTEMPTS_A_SECOND: f64 = 2.0;
const MOST_ATTEMPTS: f64 = 300.0;
/// Joining a room that exists counts as this share of an attempt, since it is sent the whole log.
const JOINING_COUNTS: f64 = 0.125;
/// A client that has been sent nothing for so long is told which tick is final.
const HEARTBEAT: Duration = Duration::from_millis(30);
/// A client is cut off once it has sent nothing, or taken nothing, for so long.
const LONGEST_STALL: Duration = Duration::from_secs(6);
const TIDY_EVERY: Duration = Duration::from_secs(1);
const CHUNK_BYTES: usize = MOST_MESSAGE_BYTES / 2;

/// Names one connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PeerId(pub usize);

#[derive(Debug, Default)]
pub(crate) struct Hub {
    /// By code, each with the connections of its members.
    rooms: HashMap<Arc<str>, (Room, Vec<PeerId>)>,
    peers: BTreeMap<PeerId, Peer>,
    /// By address.
    attempts: HashMap<IpAddr, Bucket>,
    ready: BTreeSet<PeerId>,
    next_tidy: Duration,
}

#[derive(Debug)]
struct Peer {
    address: IpAddr,
    code: Arc<str>,
    /// `None` before its greeting, and once it is to be closed.
    member: Option<MemberId>,
    is_player: bool,
    /// How much of the log it has been sent.
    cursor: usize,
    /// At most one of each kind, to be sent before more of the log.
    replies: Vec<ToClient>,
    knows_of_desync: bool,
    is_closing: bool,
    heard: Duration,
    told: Duration,
    allowance: Bucket,
}

impl Peer {
    fn reply(&mut self, message: ToClient) {
        let kind = std::mem::discriminant(&message);
        self.replies
            .retain(|old| std::mem::discriminant(old) != kind);
        self.replies.push(message);
    }
}

impl Hub {
    /// A client at `address` has connected to the room of this `code`, which may not exist.
    pub(crate) fn connect(&mut self, id: PeerId, address: IpAddr, code: &str, now: Duration) {
        let peer = Peer {
            address: subscriber(address),
            code: code.into(),
            member: None,
            is_player: false,
            cursor: 0,
            replies: Vec::new(),
            knows_of_desync: false,
            is_closing: false,
            heard: now,
            told: now,
            allowance: allowance(1),
        };
        self.peers.insert(id, peer);
    }

    pub(crate) fn receive(&mut self, id: PeerId, bytes: &[u8], now: Duration) {
        let Some(peer) = self.peers.get_mut(&id).filter(|peer| !peer.is_closing) else {
            return;
        };
        peer.heard = now;
        let handled = match peer.member {
            None => self.greet(id, bytes, now),
            Some(member) => (self.handle(id, member, bytes, now))
                .map_err(|why| format!("the relay dropped this machine, because {why}")),
        };
        if let Err(reason) = handled {
            self.expel(id, reason, now);
        }
    }

    /// The connection is gone. Its seats are kept for a while, unless its player `has_left`.
    pub(crate) fn disconnect(&mut self, id: PeerId, has_left: bool, now: Duration) {
        self.close(id, has_left, now);
        self.peers.remove(&id);
        self.ready.remove(&id);
    }

    pub(crate) fn advance(&mut self, now: Duration) {
        let waiting = self
            .peers
            .iter()
            .filter(|(_, it)| it.member.is_some() && now >= it.told + HEARTBEAT);
        self.ready.extend(waiting.map(|(id, _)| *id));
        if now >= self.next_tidy {
            self.next_tidy = now + TIDY_EVERY;
            self.tidy(now);
        }
    }

    /// Whether time can pass without a call of [`Self::advance`].
    #[cfg(not(web))]
    pub(crate) fn is_idle(&self) -> bool {
        self.peers.is_empty() && self.rooms.is_empty()
    }

    /// The connections that have something to be sent, or are to be closed.
    pub(crate) fn take_ready(&mut self) -> BTreeSet<PeerId> {
        std::mem::take(&mut self.ready)
    }

    /// Whether a connection is to be closed, once what is left for it has been tried.
    pub(crate) fn is_closing(&self, id: PeerId) -> bool {
        self.peers.get(&id).is_some_and(|peer| peer.is_closing)
    }

    pub(crate) fn transmit(&mut self, id: PeerId, now: Duration) -> Option<Vec<u8>> {
        let peer = self.peers.get_mut(&id)?;
        if !peer.replies.is_empty() {
            return Some(protocol::encode(&peer.replies.remove(0)));
        }
        let (room, _) = self
            .rooms
            .get(&peer.code)
            .filter(|_| peer.member.is_some())?;
        let unsent = &room.log[peer.cursor..];
        if unsent.is_empty() && now < peer.told + HEARTBEAT {
            return None;
        }
        let bytes = unsent[..unsent.len().min(CHUNK_BYTES)].to_vec();
        let last_final = (bytes.len() == unsent.len()).then(|| room.last_final(now));
        (peer.cursor, peer.told) = (peer.cursor + bytes.len(), now);
        Some(protocol::encode(&ToClient::Log { bytes, last_final }))
    }

    fn greet(&mut self, id: PeerId, bytes: &[u8], now: Duration) -> Result<(), String> {
        let hello = read_hello(bytes)?;
        let (address, code) = (self.peers[&id].address, self.peers[&id].code.clone());
        let (welcome, cursor) = match hello.resume {
            Some((token, cursor)) => self.resume(&code, token, cursor, now),
            None => self
                .admit(address, &code, &hello, now)
                .map(|welcome| (welcome, 0)),
        }?;
        if let (Some(peer), Some((_, connected))) =
            (self.peers.get_mut(&id), self.rooms.get_mut(&code))
        {
            (peer.member, peer.is_player) = (Some(welcome.member), welcome.seats != 0);
            (peer.cursor, peer.allowance) = (cursor, allowance(welcome.seats.count_ones()));
            peer.reply(ToClient::Welcome(welcome));
            connected.push(id);
            self.ready.extend(connected.iter());
        }
        Ok(())
    }

    fn admit(
        &mut self,
        address: IpAddr,
        code: &Arc<str>,
        hello: &Hello,
        now: Duration,
    ) -> Result<Welcome, String> {
        let attempts = self
            .attempts
            .entry(address)
            .or_insert(Bucket::new(ATTEMPTS_A_SECOND, MOST_ATTEMPTS));
        // This holds for a room that exists too, or someone who guesses codes could still tell
        // which are right.
        if !attempts.has(1.0, now) {
            return Err("this address has tried too many rooms; wait a minute".to_owned());
        }
        let mut token = Token::default();
        getrandom::fill(&mut token)
            .map_err(|why| format!("the relay has no random numbers: {why}"))?;
        if let Some((room, _)) = self.rooms.get_mut(code) {
            attempts.take(JOINING_COUNTS, now);
            return room.join(hello, token, now);
        }
        attempts.take(1.0, now);
        if !hello.may_open {
            return Err(format!("there is no room with the code {code}"));
        }
        if self.rooms.len() >= MOST_ROOMS {
            return Err(format!("the relay has its limit of {MOST_ROOMS} rooms"));
        }
        if self
            .rooms
            .values()
            .filter(|(room, _)| room.opener == address)
            .count()
            >= MOST_ROOMS_OF_ONE
        {
            return Err(format!(
                "this address has its limit of {MOST_ROOMS_OF_ONE} open rooms"
            ));
        }
        let mut room = Room::open(hello.identity.clone(), address, now)?;
        let welcome = room.join(hello, token, now)?;
        self.rooms.insert(code.clone(), (room, Vec::new()));
        Ok(welcome)
    }

    /// Gives a member its seats back, and its place in the log.
    fn resume(
        &mut self,
        code: &str,
        token: Token,
        cursor: u64,
        now: Duration,
    ) -> Result<(Welcome, usize), String> {
        // One answer for both, so that it does not tell which rooms exist.
        let gone = || "the room has closed, or has given this machine's seats up".to_owned();
        let (room, connected) = self.rooms.get(code).ok_or_else(gone)?;
        let member = room.member_with(token).ok_or_else(gone)?;
        let cursor = usize::try_from(cursor)
            .ok()
            .filter(|it| *it <= room.log.len())
            .ok_or_else(gone)?;
        // The relay may not have noticed that the last connection broke.
        if let Some(old) = connected
            .iter()
            .find(|it| self.peers[it].member == Some(member))
        {
            self.close(*old, false, now);
        }
        let welcome = self
            .rooms
            .get_mut(code)
            .and_then(|(room, _)| room.resume(member, now));
        Ok((welcome.ok_or_else(gone)?, cursor))
    }

    fn handle(
        &mut self,
        id: PeerId,
        member: MemberId,
        bytes: &[u8],
        now: Duration,
    ) -> Result<(), String> {
        let message = postcard::from_bytes(bytes)
            .ok()
            .filter(|_| bytes.len() <= MOST_MESSAGE_BYTES);
        let message: ToRelay = message.ok_or("it sent something unreadable")?;
        let peer = self.peers.get_mut(&id).ok_or("it is not connected")?;
        let (room, connected) = self
            .rooms
            .get_mut(&peer.code)
            .ok_or("its room has closed")?;
        let cost = protocol::cost(bytes.len(), message.event_count());
        if !peer.allowance.take(cost, now) {
            return Err(too_fast());
        }
        match message {
            ToRelay::Input { tick, events } => {
                room.add_input(member, tick, &events, now)?;
                // The sender knows its own input, so that can wait for the next message to it.
                self.ready
                    .extend(connected.iter().filter(|other| **other != id));
            }
            ToRelay::Ping { sent } => {
                let clock = now.saturating_sub(room.opened).as_micros() as u64;
                peer.reply(ToClient::Pong { sent, clock });
                self.ready.insert(id);
            }
            ToRelay::Check { tick, checksum } => {
                if !room.check(tick, checksum, peer.is_player, now)? {
                    let concerned = if peer.is_player {
                        connected.clone()
                    } else {
                        vec![id]
                    };
                    concerned
                        .into_iter()
                        .for_each(|it| self.tell_of_desync(it, tick));
                }
            }
            ToRelay::Leave => self.close(id, true, now),
            ToRelay::Hello { .. } => return Err("it greeted twice".to_owned()),
        }
        Ok(())
    }

    fn tell_of_desync(&mut self, id: PeerId, tick: u64) {
        if let Some(peer) = self.peers.get_mut(&id).filter(|it| !it.knows_of_desync) {
            peer.knows_of_desync = true;
            peer.reply(ToClient::Desync { tick });
            self.ready.insert(id);
        }
    }

    fn expel(&mut self, id: PeerId, reason: String, now: Duration) {
        self.close(id, true, now);
        if let Some(peer) = self.peers.get_mut(&id) {
            peer.reply(ToClient::Refused { reason });
        }
    }

    /// Takes a connection out of its room. Its member stays, unless it `has_left`.
    fn close(&mut self, id: PeerId, has_left: bool, now: Duration) {
        let Some(peer) = self.peers.get_mut(&id) else {
            return;
        };
        peer.is_closing = true;
        self.ready.insert(id);
        let Some((member, (room, connected))) =
            peer.member.take().zip(self.rooms.get_mut(&peer.code))
        else {
            return;
        };
        if has_left {
            room.remove(member, now);
        } else {
            room.note_away(member, now);
        }
        connected.retain(|other| *other != id);
        self.ready.extend(connected.iter());
        if room.is_empty() {
            self.rooms.remove(&peer.code);
        }
    }

    /// Enforces the limits that depend on time, or on all rooms together.
    fn tidy(&mut self, now: Duration) {
        let stalled = self
            .peers
            .iter()
            .filter(|(_, it)| now >= it.heard.min(it.told) + LONGEST_STALL);
        for id in Vec::from_iter(stalled.map(|(id, _)| *id)) {
            self.close(id, false, now);
        }
        self.attempts.retain(|_, attempts| !attempts.is_full(now));
        self.rooms.retain(|_, (room, _)| {
            room.expire(now);
            !room.is_empty()
        });
        let rooms = self.rooms.iter().map(|(code, (room, _))| (code, room));
        let mut doomed = Vec::from_iter(
            rooms
                .clone()
                .filter_map(|(code, room)| Some((code.clone(), room.exhaustion(now)?))),
        );
        if rooms.clone().map(|(_, room)| room.log.len()).sum::<usize>() > MOST_BYTES {
            let largest = rooms.max_by_key(|(_, room)| room.log.len());
            let reason = format!(
                "the relay's logs have reached their limit of {} GB",
                MOST_BYTES >> 30
            );
            doomed.extend(largest.map(|(code, _)| (code.clone(), reason)));
        }
        for (code, reason) in doomed {
            for id in self
                .rooms
                .remove(&code)
                .into_iter()
                .flat_map(|(_, connected)| connected)
            {
                self.expel(id, reason.clone(), now);
            }
        }
    }
}

fn read_hello(bytes: &[u8]) -> Result<Hello, String> {
    // The number of the first variant, and its first field.
    if let Ok(((0_u32, version), _)) = postcard::take_from_bytes::<(u32, u32)>(bytes)
        && version != protocol::VERSION
    {
        let own = protocol::VERSION;
        return Err(format!(
            "the relay speaks protocol {own}, and this game speaks {version}"
        ));
    }
    match postcard::from_bytes(bytes) {
        Ok(ToRelay::Hello { hello, .. }) => Ok(hello),
        _ => Err("the relay could not read the greeting".to_owned()),
    }
}

/// The part of an address that names one household. Each has a whole /64 of IPv6.
pub(super) fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        four => four,
    }
}
