//! A relay on real sockets. One thread serves all its rooms.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, ErrorKind, Write};
use std::net::{IpAddr, SocketAddr};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use mio::net::TcpListener;
use mio::{Events, Interest, Poll, Token, Waker};
use rustc_hash::FxHashMap;

use super::hub::{Hub, PeerId, subscriber};
use super::peer_socket::{PeerSocket, SocketStatus};
use crate::error::{Error, Result, panic_message, warn};
use crate::time::Instant;

const MOST_CONNECTIONS: usize = 8192;
/// The most connections from one address, unless that is this machine's own, as a proxy's is.
const MOST_FROM_ONE: usize = 256;
const LONGEST_HANDSHAKE: Duration = Duration::from_secs(5);
const ADVANCE_EVERY: Duration = Duration::from_millis(4);
const TIDY_EVERY: Duration = Duration::from_millis(500);
/// The most connections that are accepted before the open ones are served again.
const ACCEPTS_A_TURN: usize = 64;
const TOO_MANY: &[u8] = b"HTTP/1.1 503 Too Many Connections\r\nContent-Length: 0\r\n\r\n";

const LISTENER: Token = Token(0);
const STOP: Token = Token(1);

/// A relay that runs on a thread of this process, until it is dropped. It serves any game, as
/// `tickframe relay` does.
///
/// ```
/// use tickframe::{Relay, RoomUrl};
///
/// // For the machines of a local network, listen on 0.0.0.0.
/// let relay = Relay::start(([127, 0, 0, 1], 0).into())?;
/// let room = RoomUrl::generate(&relay.url())?;
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Debug)]
pub struct Relay {
    address: SocketAddr,
    stop: Waker,
    thread: Option<JoinHandle<io::Result<()>>>,
}

impl Relay {
    /// Listens at `address`. Port 0 takes a free one.
    ///
    /// # Errors
    /// The address is in use or is not this machine's, or no thread can be started.
    pub fn start(address: SocketAddr) -> Result<Self> {
        Self::listen(address)
            .map_err(|why| Error::Online(format!("cannot listen on {address}: {why}")))
    }

    fn listen(address: SocketAddr) -> io::Result<Self> {
        let (mut listener, poll) = (TcpListener::bind(address)?, Poll::new()?);
        poll.registry()
            .register(&mut listener, LISTENER, Interest::READABLE)?;
        let (address, stop) = (listener.local_addr()?, Waker::new(poll.registry(), STOP)?);
        let server = Server {
            listener,
            poll,
            start: Instant::now(),
            hub: Hub::default(),
            sockets: FxHashMap::default(),
            by_address: HashMap::new(),
            last_token: STOP,
            may_accept: false,
            wanting_more: BTreeSet::new(),
        };
        let run = move || {
            let ended = server.run();
            ended.inspect_err(|why| warn(format_args!("the relay has stopped: {why}")))
        };
        let thread = Some(thread::Builder::new().name("relay".to_owned()).spawn(run)?);
        Ok(Self {
            address,
            stop,
            thread,
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The same as a URL, such as `ws://127.0.0.1:7420`.
    pub fn url(&self) -> String {
        format!("ws://{}", self.address)
    }

    /// Blocks for as long as it runs.
    ///
    /// # Errors
    /// The system has failed it, which is the only way that it ends.
    pub fn wait(mut self) -> Result<()> {
        let why = match self.thread.take().map(JoinHandle::join) {
            Some(Ok(Err(why))) => why.to_string(),
            Some(Err(payload)) => panic_message(&*payload),
            Some(Ok(Ok(()))) | None => return Ok(()),
        };
        Err(Error::Online(format!("the relay has stopped: {why}")))
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        if let Some(thread) = self.thread.take().filter(|_| self.stop.wake().is_ok()) {
            // A panic has been printed already.
            thread.join().ok();
        }
    }
}

struct Server {
    listener: TcpListener,
    poll: Poll,
    start: Instant,
    hub: Hub,
    sockets: FxHashMap<Token, PeerSocket>,
    /// How many connections each address has.
    by_address: HashMap<IpAddr, usize>,
    last_token: Token,
    /// Whether connections may be waiting to be accepted.
    may_accept: bool,
    /// The connections that have more to be sent, and whose sockets would take it.
    wanting_more: BTreeSet<PeerId>,
}

impl Server {
    fn run(mut self) -> io::Result<()> {
        let mut events = Events::with_capacity(256);
        let (mut next_advance, mut next_tidy) = (Duration::ZERO, Duration::ZERO);
        loop {
            let wait = if !self.wanting_more.is_empty() {
                Some(Duration::ZERO)
            } else if self.sockets.is_empty() && self.hub.is_idle() && !self.may_accept {
                None
            } else {
                Some(next_advance.saturating_sub(self.start.elapsed()))
            };
            match self.poll.poll(&mut events, wait) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                polled => polled?,
            }
            for event in &events {
                match event.token() {
                    STOP => return Ok(()),
                    LISTENER => self.may_accept = true,
                    token => self.read(token, event.is_writable()),
                }
            }
            self.accept();
            let now = self.start.elapsed();
            if now >= next_advance {
                next_advance = now + ADVANCE_EVERY;
                self.hub.advance(now);
            }
            if now >= next_tidy {
                next_tidy = now + TIDY_EVERY;
                self.end_slow_handshakes(now);
            }
            self.write();
        }
    }

    fn accept(&mut self) {
        for _ in 0..ACCEPTS_A_TURN * usize::from(self.may_accept) {
            let (mut stream, address) = match self.listener.accept() {
                Ok((stream, from)) => (stream, from.ip()),
                // After any other error, such as a lack of file descriptors, the next turn tries again.
                Err(error) => {
                    self.may_accept = error.kind() != ErrorKind::WouldBlock;
                    return;
                }
            };
            let from_there = self
                .by_address
                .get(&subscriber(address))
                .copied()
                .unwrap_or(0);
            let is_greedy = from_there >= MOST_FROM_ONE && !address.to_canonical().is_loopback();
            if is_greedy || self.sockets.len() >= MOST_CONNECTIONS {
                // It is turned away whether or not it hears why.
                stream.write_all(TOO_MANY).ok();
                continue;
            }
            self.last_token.0 += 1;
            let (token, both) = (self.last_token, Interest::READABLE | Interest::WRITABLE);
            if stream
                .set_nodelay(true)
                .and(self.poll.registry().register(&mut stream, token, both))
                .is_ok()
            {
                self.by_address.insert(subscriber(address), from_there + 1);
                self.sockets
                    .insert(token, PeerSocket::new(stream, address, self.start));
            }
        }
    }

    fn read(&mut self, token: Token, is_writable: bool) {
        let Some(socket) = self.sockets.get_mut(&token) else {
            return;
        };
        if is_writable && std::mem::take(&mut socket.is_blocked) {
            self.wanting_more.insert(PeerId(token.0));
        }
        let status = socket.read(PeerId(token.0), &mut self.hub, self.start.elapsed());
        self.follow(token, status);
    }

    fn write(&mut self) {
        let mut ready = self.hub.take_ready();
        ready.append(&mut self.wanting_more);
        let now = self.start.elapsed();
        for id in ready {
            if let Some(socket) = self.sockets.get_mut(&Token(id.0)) {
                let status = socket.write(id, &mut self.hub, now);
                self.follow(Token(id.0), status);
            }
        }
    }

    fn end_slow_handshakes(&mut self, now: Duration) {
        let slow = self
            .sockets
            .iter()
            .filter(|(_, it)| !it.is_open() && now >= it.accepted + LONGEST_HANDSHAKE);
        for token in Vec::from_iter(slow.map(|(token, _)| *token)) {
            self.follow(token, SocketStatus::Closed { has_left: false });
        }
    }

    fn follow(&mut self, token: Token, status: SocketStatus) {
        match status {
            SocketStatus::Open => {}
            SocketStatus::WantsMore => _ = self.wanting_more.insert(PeerId(token.0)),
            SocketStatus::Closed { has_left } => {
                self.hub
                    .disconnect(PeerId(token.0), has_left, self.start.elapsed());
                let address = self
                    .sockets
                    .remove(&token)
                    .map(|socket| subscriber(socket.address));
                let count = address
                    .and_then(|it| self.by_address.remove(&it))
                    .filter(|count| *count > 1);
                self.by_address
                    .extend(address.zip(count.map(|count| count - 1)));
            }
        }
    }
}
