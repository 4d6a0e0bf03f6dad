//! Loads a real `tickframe relay` with rooms of four players, and times input from one to the others.

use std::io::{BufRead, BufReader};
use std::net::{SocketAddr, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use hdrhistogram::Histogram;
use mio::{Events, Interest, Poll, Token};
use tickframe::{Error, Result, Rng};
use tungstenite::client::ClientRequestBuilder;
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

use crate::protocol::{self, Entry, Event, Hello, Identity, MemberId, ToClient, ToRelay};

const TICK: Duration = Duration::from_nanos(16_666_667);
const WARM_UP: Duration = Duration::from_secs(1);
const LENGTH: Duration = Duration::from_secs(10);
/// The players of a room run the same tick at about the same moment, within so many microseconds.
const SPREAD: u32 = 8000;

type Failure = Box<dyn std::error::Error + Send + Sync>;

struct Relay(Child);

impl Drop for Relay {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

impl Relay {
    /// Its memory in kB, and its time on a processor. Only Linux tells.
    fn usage(&self) -> Option<(f64, Duration)> {
        let folder = format!("/proc/{}", self.0.id());
        let status = std::fs::read_to_string(format!("{folder}/status")).ok()?;
        let memory = status
            .split("VmRSS:")
            .nth(1)?
            .split_whitespace()
            .next()?
            .parse()
            .ok()?;
        let threads = std::fs::read_dir(format!("{folder}/task")).ok()?.flatten();
        let times = threads
            .filter_map(|thread| std::fs::read_to_string(thread.path().join("schedstat")).ok());
        let nanos = times.filter_map(|text| text.split(' ').next()?.parse::<u64>().ok());
        Some((memory, Duration::from_nanos(nanos.sum())))
    }
}

struct Player {
    socket: WebSocket<mio::net::TcpStream>,
    member: Option<(MemberId, u8)>,
}

pub fn load() -> Result<()> {
    println!(
        "\n| Rooms | Each player's input changes | Median | 99th percentile | Of one core | Memory a room |"
    );
    println!("| --: | --- | --: | --: | --: | --: |");
    for (rooms, share) in [(20, 1.0), (200, 1.0 / 6.0), (200, 0.5), (200, 1.0)] {
        print_row(rooms, share).map_err(Error::game)?;
    }
    Ok(())
}

/// Each player sends input in this `share` of the ticks.
fn print_row(rooms: usize, share: f32) -> Result<(), Failure> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tickframe"));
    let mut relay = Relay(
        command
            .args(["relay", "--listen", "127.0.0.1:0"])
            .stdout(Stdio::piped())
            .spawn()?,
    );
    let mut url = String::new();
    BufReader::new(relay.0.stdout.take().ok_or("no output")?).read_line(&mut url)?;
    let address: SocketAddr = url.trim().trim_start_matches("ws://").parse()?;
    let (empty, _) = relay.usage().unwrap_or_default();

    let (mut poll, mut events, mut rng) = (Poll::new()?, Events::with_capacity(64), Rng::new(1));
    let players = (0..4 * rooms).map(|index| join(address, index, &poll));
    let mut players = players.collect::<Result<Vec<_>, _>>()?;
    let mut turns = Vec::new();
    for room in 0..rooms {
        let phase = rng.below(TICK.as_micros() as u32);
        let phases = (0..4).map(|seat| {
            (
                (phase + rng.below(SPREAD)) % TICK.as_micros() as u32,
                4 * room + seat,
            )
        });
        turns.extend(phases);
    }
    turns.sort_unstable();

    let (start, mut delays) = (Instant::now(), Histogram::<u64>::new(3)?);
    let (_, worked_before) = relay.usage().unwrap_or_default();
    let mut next = 0;
    while start.elapsed() < LENGTH {
        let due = |turn: usize| {
            TICK * (turn / turns.len()) as u32
                + Duration::from_micros(turns[turn % turns.len()].0.into())
        };
        while due(next) <= start.elapsed() {
            let (tick, player) = (
                next / turns.len(),
                &mut players[turns[next % turns.len()].1],
            );
            player.play(tick as u64, rng.chance(share), start)?;
            next += 1;
        }
        poll.poll(&mut events, Some(Duration::ZERO))?;
        for event in &events {
            players[event.token().0].listen(start, &mut delays)?;
        }
    }
    let (full, worked) = relay.usage().unwrap_or_default();
    let [median, worst] = [0.5, 0.99].map(|share| delays.value_at_quantile(share) as f64 / 1e3);
    let (busy, memory) = (
        100.0 * (worked - worked_before).div_duration_f64(LENGTH),
        (full - empty) / rooms as f64,
    );
    println!(
        "| {rooms} | {:.0} times a second | {median:.2} ms | {worst:.2} ms | {busy:.0}% | {memory:.0} kB |",
        60.0 * share
    );
    Ok(())
}

fn join(address: SocketAddr, index: usize, poll: &Poll) -> Result<Player, Failure> {
    let stream = TcpStream::connect(address)?;
    stream.set_nodelay(true)?;
    let request = ClientRequestBuilder::new(format!("ws://{address}/room-{}", index / 4).parse()?);
    let (socket, _) = tungstenite::client(request, stream).map_err(|why| why.to_string())?;
    let stream = socket.into_inner();
    stream.set_nonblocking(true)?;
    let mut stream = mio::net::TcpStream::from_std(stream);
    poll.registry()
        .register(&mut stream, Token(index), Interest::READABLE)?;
    let config = WebSocketConfig::default().read_buffer_size(1024);
    let mut player = Player {
        socket: WebSocket::from_raw_socket(stream, Role::Client, Some(config)),
        member: None,
    };

    let [game, version, physics, level] = [(); 4].map(|()| String::new());
    let identity = Identity {
        game,
        version,
        physics,
        level,
        tick_hz: 60.0,
        max_players: 4,
        actions: 0,
        level_checksum: 0,
    };
    let hello = Hello {
        identity,
        seats: 1,
        may_open: true,
        resume: None,
    };
    player.send(&ToRelay::Hello {
        version: protocol::VERSION,
        hello,
    })?;
    Ok(player)
}

impl Player {
    fn send(&mut self, message: &ToRelay) -> Result<(), Failure> {
        Ok(self
            .socket
            .send(Message::binary(protocol::encode(message)))?)
    }

    /// Sends what a real client would in one tick. The input is a pointer, which holds the time.
    fn play(&mut self, tick: u64, has_input: bool, start: Instant) -> Result<(), Failure> {
        let Some((_, seat)) = self.member else {
            return Ok(());
        };
        if (tick + u64::from(seat) * 3).is_multiple_of(12) {
            self.send(&ToRelay::Ping { sent: 0 })?;
        }
        if has_input {
            let now = start.elapsed();
            let pointer = Event::Pointer([now.as_secs() as f32, now.subsec_micros() as f32 / 1e3]);
            self.send(&ToRelay::Input {
                tick,
                events: vec![(seat, pointer)],
            })?;
        }
        Ok(())
    }

    fn listen(&mut self, start: Instant, delays: &mut Histogram<u64>) -> Result<(), Failure> {
        loop {
            let message = match self.socket.read() {
                Err(tungstenite::Error::Io(error))
                    if error.kind() == std::io::ErrorKind::WouldBlock =>
                {
                    return Ok(());
                }
                message => message?,
            };
            match postcard::from_bytes(&message.into_data())? {
                ToClient::Welcome(welcome) => {
                    self.member = Some((welcome.member, welcome.seats.trailing_zeros() as u8))
                }
                ToClient::Log { bytes, .. } => {
                    self.time_entries(&bytes, start.elapsed(), delays)?
                }
                ToClient::Refused { reason } => return Err(reason.into()),
                ToClient::Pong { .. } | ToClient::Desync { .. } => {}
            }
        }
    }

    fn time_entries(
        &self,
        mut bytes: &[u8],
        now: Duration,
        delays: &mut Histogram<u64>,
    ) -> Result<(), Failure> {
        while !bytes.is_empty() {
            let entry: Entry;
            (entry, bytes) = postcard::take_from_bytes(bytes)?;
            let is_own = entry.from == self.member.map(|(member, _)| member);
            if let [(_, Event::Pointer([seconds, millis]))] = entry.events[..]
                && !is_own
                && now > WARM_UP
            {
                let sent = Duration::from_secs_f64(f64::from(seconds) + f64::from(millis) / 1e3);
                delays.record(now.saturating_sub(sent).as_micros() as u64)?;
            }
        }
        Ok(())
    }
}
