//! One room: who has which seats, and the log of what they did.
//!
//! A tick is final once the room's clock has passed it, whoever is late. An error is in words for the
//! player whom it turns away.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

use crate::input::{PLAYERS, Player, PlayerSet, SeatEvent};
use crate::online::bucket::Bucket;
use crate::online::events::{self, Batch};
use crate::online::protocol::{
    self, BYTES_A_SECOND, CHECK_EVERY, Entry, Event, Hello, Identity, LONGEST_RUN, MOST_LOG_BYTES,
    MemberId, TICK_RATES, Token, Welcome,
};
use crate::time::Rate;

const MOST_SPECTATORS: usize = 64;
/// How long seats are kept for a client whose connection has dropped.
const SEATS_ARE_KEPT: Duration = Duration::from_secs(60);
/// Input that is stamped further ahead than this is brought back.
const MOST_LEAD: Duration = Duration::from_secs(2);
/// A client whose presses queue up further ahead than this is flooding.
const LONGEST_QUEUE: Duration = Duration::from_secs(10);
/// Each seat has its share of the log, so that no one client can fill it.
const MOST_BYTES_A_SEAT: usize = MOST_LOG_BYTES / (PLAYERS + 1);
/// The room closes with this much of its log to spare, which one more round of entries cannot fill.
const SPARE_BYTES: usize = 4 << 20;
const LONGEST_NAME: usize = 256;

#[derive(Debug)]
pub(super) struct Room {
    identity: Identity,
    rate: Rate,
    pub opened: Duration,
    /// The address that opened it.
    pub opener: IpAddr,
    /// Entries, one after another.
    pub log: Vec<u8>,
    members: Vec<Member>,
    joins: u32,
    seats: [Seat; PLAYERS],
    /// By tick: the first checksum that a player reported.
    checksums: BTreeMap<u64, u64>,
}

/// What a seat has used up. It outlasts its players, so that nobody gains by leaving and coming back.
#[derive(Clone, Copy, Debug)]
struct Seat {
    /// See [`events::place`].
    open_from: u64,
    logged_bytes: usize,
    allowance: Bucket,
}

/// A client that has been let in. It outlasts a connection.
#[derive(Debug)]
struct Member {
    welcome: Welcome,
    away_since: Option<Duration>,
}

impl Room {
    pub(super) fn open(identity: Identity, opener: IpAddr, now: Duration) -> Result<Self, String> {
        let rate = Rate::from_hz("", identity.tick_hz)
            .ok()
            .filter(|rate| TICK_RATES.contains(&rate.hz()));
        let names = [
            &identity.game,
            &identity.version,
            &identity.physics,
            &identity.level,
        ];
        if names.iter().any(|name| name.len() > LONGEST_NAME) {
            return Err(format!(
                "a game's name, version and level can have at most {LONGEST_NAME} bytes each"
            ));
        }
        Ok(Self {
            rate: rate.ok_or("a room's tick rate must be from 1 to 240")?,
            identity,
            opened: now,
            opener,
            log: Vec::new(),
            members: Vec::new(),
            joins: 0,
            seats: [Seat {
                open_from: 0,
                logged_bytes: 0,
                allowance: allowance(1),
            }; PLAYERS],
            checksums: BTreeMap::new(),
        })
    }

    /// The latest tick that the clock has passed.
    pub(super) fn last_final(&self, now: Duration) -> u64 {
        self.rate
            .count(now.saturating_sub(self.opened).min(LONGEST_RUN))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Why the room must close, if it must.
    pub(super) fn exhaustion(&self, now: Duration) -> Option<String> {
        if self.log.len() + SPARE_BYTES > MOST_LOG_BYTES {
            return Some(format!(
                "the room's log has reached its limit of {} MB",
                MOST_LOG_BYTES >> 20
            ));
        }
        let hours = LONGEST_RUN.as_secs() / 3600;
        (now >= self.opened + LONGEST_RUN)
            .then(|| format!("the room has reached its limit of {hours} hours"))
    }

    pub(super) fn join(
        &mut self,
        hello: &Hello,
        token: Token,
        now: Duration,
    ) -> Result<Welcome, String> {
        difference(&self.identity, &hello.identity).map_or(Ok(()), Err)?;
        let seats = self.free_seats(hello.seats.into(), now)?;
        let member = MemberId(self.joins);
        self.joins = self
            .joins
            .checked_add(1)
            .ok_or("the room has had too many visitors")?;
        let since = self.announce(seats, &SeatEvent::Joined, now);
        let welcome = Welcome {
            member,
            token,
            seats: seats.0,
            since,
            accepted: 0,
        };
        self.members.push(Member {
            welcome,
            away_since: None,
        });
        Ok(welcome)
    }

    fn free_seats(&self, count: usize, now: Duration) -> Result<PlayerSet, String> {
        let spectators = self.members.iter().filter(|it| it.welcome.seats == 0);
        if count == 0 && spectators.count() >= MOST_SPECTATORS {
            return Err(format!(
                "the room has its limit of {MOST_SPECTATORS} spectators"
            ));
        }
        let taken = PlayerSet(
            self.members
                .iter()
                .fold(0, |bits, it| bits | it.welcome.seats),
        );
        let all = Player::all().take(self.identity.max_players.into());
        let free = all
            .clone()
            .filter(|seat| !taken.contains(*seat) && self.has_recovered(*seat, now));
        match free.clone().count() {
            enough if enough >= count => Ok(free.take(count).collect()),
            0 => Err(format!("the room is full, with {} players", all.count())),
            few => Err(format!(
                "the room has seats for {few} more, and not for {count}"
            )),
        }
    }

    /// Whether a newcomer in this seat would not suffer for a flood of the last player's.
    fn has_recovered(&self, seat: Player, now: Duration) -> bool {
        let seat = &self.seats[seat.index()];
        seat.open_from <= self.last_final(now) + self.rate.count(MOST_LEAD)
            && seat.logged_bytes < MOST_BYTES_A_SEAT
            && seat.allowance.has(BYTES_A_SECOND, now)
    }

    pub(super) fn member_with(&self, token: Token) -> Option<MemberId> {
        let mut welcomes = self.members.iter().map(|member| member.welcome);
        welcomes.find(|it| it.token == token).map(|it| it.member)
    }

    /// Notes that a member is back, unless it has come and gone without end.
    pub(super) fn resume(&mut self, id: MemberId, now: Duration) -> Option<Welcome> {
        let seats = PlayerSet(self.member(id)?.welcome.seats);
        self.check_use(seats, now).ok()?;
        let member = self.member(id)?;
        member.away_since = None;
        Some(member.welcome)
    }

    pub(super) fn note_away(&mut self, id: MemberId, now: Duration) {
        if let Some(member) = self.member(id).filter(|it| it.away_since.is_none()) {
            member.away_since = Some(now);
            let seats = PlayerSet(member.welcome.seats);
            self.announce(seats, &SeatEvent::Away, now);
        }
    }

    pub(super) fn remove(&mut self, id: MemberId, now: Duration) {
        if let Some(index) = self.members.iter().position(|it| it.welcome.member == id) {
            let seats = PlayerSet(self.members.remove(index).welcome.seats);
            self.announce(seats, &SeatEvent::Left, now);
        }
    }

    /// Frees the seats of those who have been away for too long.
    pub(super) fn expire(&mut self, now: Duration) {
        let is_gone = |it: &&Member| {
            it.away_since
                .is_some_and(|since| now >= since + SEATS_ARE_KEPT)
        };
        while let Some(member) = self.members.iter().find(is_gone) {
            self.remove(member.welcome.member, now);
        }
    }

    pub(super) fn add_input(
        &mut self,
        id: MemberId,
        stamp: u64,
        events: &[(u8, Event)],
        now: Duration,
    ) -> Result<(), String> {
        let batch = events::unpack(events).filter(|batch| !batch.is_empty());
        let batch = batch.ok_or("its input was out of range")?;
        let seats = PlayerSet(self.member(id).ok_or("it has no seat")?.welcome.seats);
        let is_own = |(seat, event): &(Player, SeatEvent)| {
            seats.contains(*seat)
                && !matches!(event, SeatEvent::Joined | SeatEvent::Left | SeatEvent::Away)
        };
        if !batch.iter().all(is_own) {
            return Err("it sent input for a seat that is not its own".to_owned());
        }
        self.check_use(seats, now)?;
        let stamp = stamp.min(self.last_final(now) + self.rate.count(MOST_LEAD));
        self.append(Some(id), seats, &batch, stamp, now);
        self.member(id).ok_or("it has no seat")?.welcome.accepted += 1;
        Ok(())
    }

    /// Fails if these seats have had more than their share.
    fn check_use(&self, seats: PlayerSet, now: Duration) -> Result<(), String> {
        for seat in seats.iter().map(|seat| &self.seats[seat.index()]) {
            if seat.open_from > self.last_final(now) + self.rate.count(LONGEST_QUEUE) {
                return Err("it sent more presses than there are ticks".to_owned());
            }
            if seat.logged_bytes > MOST_BYTES_A_SEAT {
                let megabytes = MOST_BYTES_A_SEAT >> 20;
                return Err(format!(
                    "it has used its seat's share of the log, which is {megabytes} MB"
                ));
            }
            if !seat.allowance.has(0.0, now) {
                return Err(too_fast());
            }
        }
        Ok(())
    }

    /// Says whether `checksum` is that of the first player to report this tick.
    pub(super) fn check(
        &mut self,
        tick: u64,
        checksum: u64,
        is_player: bool,
        now: Duration,
    ) -> Result<bool, String> {
        if tick > self.last_final(now) || !tick.is_multiple_of(CHECK_EVERY) {
            return Err("it reported a tick that is not checked".to_owned());
        }
        if is_player {
            self.checksums.entry(tick).or_insert(checksum);
        }
        Ok(self
            .checksums
            .get(&tick)
            .is_none_or(|first| *first == checksum))
    }

    fn member(&mut self, id: MemberId) -> Option<&mut Member> {
        self.members.iter_mut().find(|it| it.welcome.member == id)
    }

    /// Logs `event` for each of `seats`, and returns its tick.
    fn announce(&mut self, seats: PlayerSet, event: &SeatEvent, now: Duration) -> u64 {
        let batch = Batch::from_iter(seats.iter().map(|seat| (seat, event.clone())));
        self.append(None, seats, &batch, 0, now)
    }

    fn append(
        &mut self,
        from: Option<MemberId>,
        seats: PlayerSet,
        batch: &Batch,
        stamp: u64,
        now: Duration,
    ) -> u64 {
        let (last_final, count) = (self.last_final(now), seats.iter().count());
        let queues = seats.iter().map(|seat| self.seats[seat.index()].open_from);
        let mut open_from = queues.max().unwrap_or(0);
        let tick = events::place(batch, stamp, last_final, &mut open_from);
        if batch.is_empty() {
            return tick;
        }
        // `LONGEST_QUEUE` keeps a tick far nearer than a `u16` can count.
        let (ahead, events) = ((tick - last_final) as u16, events::pack(batch));
        let entry = protocol::encode(&Entry {
            last_final,
            ahead,
            from,
            events,
        });
        for seat in seats.iter() {
            let seat = &mut self.seats[seat.index()];
            seat.open_from = open_from;
            seat.logged_bytes += entry.len().div_ceil(count);
            seat.allowance
                .take(protocol::cost(entry.len(), batch.len()) / count as f64, now);
        }
        self.log.extend(entry);
        tick
    }
}

/// What a client with so many seats may send.
pub(super) fn allowance(seats: u32) -> Bucket {
    let rate = BYTES_A_SECOND * f64::from(seats.max(1));
    Bucket::new(rate, 2.0 * rate)
}

pub(super) fn too_fast() -> String {
    format!(
        "it sent over {} kB a second for each seat",
        BYTES_A_SECOND / 1024.0
    )
}

/// The first thing in which a newcomer's game differs from the `room`'s.
fn difference(room: &Identity, own: &Identity) -> Option<String> {
    let differs = |what: &str, room: &dyn std::fmt::Display, own: &dyn std::fmt::Display| {
        Some(format!(
            "the room runs another {what}: {room:.80}, where this is {own:.80}"
        ))
    };
    let level = |it: &Identity| {
        format!("{:.60} ({:08x})", it.level, it.level_checksum >> 32)
            .trim_start()
            .to_owned()
    };
    if room.game != own.game {
        differs("game", &room.game, &own.game)
    } else if room.version != own.version {
        differs("version of the game", &room.version, &own.version)
    } else if room.physics != own.physics {
        differs("physics revision", &room.physics, &own.physics)
    } else if room.level_checksum != own.level_checksum {
        differs("level", &level(room), &level(own))
    } else if room.tick_hz != own.tick_hz {
        differs(
            "tick rate",
            &room.tick_hz.to_string(),
            &own.tick_hz.to_string(),
        )
    } else if room.max_players != own.max_players {
        differs("number of seats", &room.max_players, &own.max_players)
    } else {
        (room.actions != own.actions).then(|| {
            "the room runs a game with other actions, though of the same version".to_owned()
        })
    }
}
