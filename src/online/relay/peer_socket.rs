//! One client's socket at the relay, from its HTTP request on. Nothing here blocks.

use std::io::{self, ErrorKind, Read, Write};
use std::net::IpAddr;
use std::time::Duration;

use mio::net::TcpStream;
use tungstenite::handshake::server::{Callback, ErrorResponse, Request, Response, ServerHandshake};
use tungstenite::handshake::{HandshakeError, MidHandshake};
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::{Message, WebSocket};

use super::hub::{Hub, PeerId};
use crate::control::last_segment;
use crate::link::Shared;
use crate::online::bucket::Bucket;
use crate::online::protocol::BYTES_A_SECOND;
use crate::online::socket::{self, would_block};
use crate::online::url;
use crate::time::Instant;

/// The most that is read from a socket at once, and in a second. It is what eight seats may send at
/// once, and also bounds frames that never become a message.
const MOST_BYTES: f64 = 16.0 * BYTES_A_SECOND;
/// The most messages that one client is sent before the others have had their turn.
const MESSAGES_A_TURN: usize = 4;

/// How the connection stands after a read or a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SocketStatus {
    Open,
    /// It has more to be sent, and would take it.
    WantsMore,
    Closed {
        has_left: bool,
    },
}

const CUT: SocketStatus = SocketStatus::Closed { has_left: false };

pub(super) struct PeerSocket {
    pub address: IpAddr,
    pub accepted: Duration,
    stage: Stage,
    /// Whether the socket has refused the last bytes, and has not been ready since.
    pub is_blocked: bool,
}

enum Stage {
    Greeting(
        Box<MidHandshake<ServerHandshake<Metered, Greeter>>>,
        Greeter,
    ),
    Open(Box<WebSocket<Metered>>),
    Closed,
}

impl PeerSocket {
    pub(super) fn new(stream: TcpStream, address: IpAddr, start: Instant) -> Self {
        let allowance = Bucket::new(MOST_BYTES, MOST_BYTES);
        let (stream, greeter) = (
            Metered {
                stream,
                allowance,
                start,
            },
            Greeter::default(),
        );
        let handshake = ServerHandshake::start(stream, greeter.clone(), Some(socket::config()));
        Self {
            address,
            accepted: start.elapsed(),
            stage: Stage::Greeting(Box::new(handshake), greeter),
            is_blocked: false,
        }
    }

    pub(super) fn is_open(&self) -> bool {
        matches!(self.stage, Stage::Open(_))
    }

    /// Hands `hub` all that has come.
    pub(super) fn read(&mut self, id: PeerId, hub: &mut Hub, now: Duration) -> SocketStatus {
        self.shake_hands(id, hub, now);
        let socket = match &mut self.stage {
            Stage::Open(socket) => socket,
            Stage::Greeting(..) => return SocketStatus::Open,
            Stage::Closed => return CUT,
        };
        while !hub.is_closing(id) {
            match socket.read() {
                Ok(Message::Ping(_) | Message::Pong(_)) => {}
                // A browser says this when its tab is closed.
                Ok(Message::Close(frame)) => {
                    let has_left = frame.is_some_and(|it| it.code == CloseCode::Away);
                    return SocketStatus::Closed { has_left };
                }
                Ok(message) => hub.receive(id, &message.into_data(), now),
                Err(error) if would_block(&error) => break,
                Err(_) => return CUT,
            }
        }
        SocketStatus::Open
    }

    /// Sends some of what `hub` has for this client.
    pub(super) fn write(&mut self, id: PeerId, hub: &mut Hub, now: Duration) -> SocketStatus {
        let Stage::Open(socket) = &mut self.stage else {
            return SocketStatus::Open;
        };
        let mut count = 0;
        let mut send = || {
            socket.flush()?;
            while count < MESSAGES_A_TURN
                && let Some(message) = hub.transmit(id, now)
            {
                count += 1;
                socket.write(Message::binary(message))?;
            }
            socket.flush()
        };
        let sent = if self.is_blocked { Ok(()) } else { send() };
        match sent {
            _ if hub.is_closing(id) => CUT,
            Ok(()) if count == MESSAGES_A_TURN => SocketStatus::WantsMore,
            Ok(()) => SocketStatus::Open,
            Err(error) if would_block(&error) => {
                self.is_blocked = true;
                SocketStatus::Open
            }
            Err(_) => CUT,
        }
    }

    fn shake_hands(&mut self, id: PeerId, hub: &mut Hub, now: Duration) {
        self.stage = match std::mem::replace(&mut self.stage, Stage::Closed) {
            Stage::Greeting(handshake, greeter) => match handshake.handshake() {
                Ok(socket) => {
                    let (code, forwarded) = greeter.0.with(std::mem::take);
                    // Only a proxy on this machine is believed.
                    let is_local = self.address.to_canonical().is_loopback();
                    hub.connect(
                        id,
                        forwarded.filter(|_| is_local).unwrap_or(self.address),
                        &code,
                        now,
                    );
                    Stage::Open(Box::new(socket))
                }
                Err(HandshakeError::Interrupted(rest)) => Stage::Greeting(Box::new(rest), greeter),
                Err(HandshakeError::Failure(_)) => Stage::Closed,
            },
            other => other,
        };
    }
}

/// Keeps the room's code from a request, and the address that a proxy gives for its client.
#[derive(Clone, Default)]
struct Greeter(Shared<(String, Option<IpAddr>)>);

impl Callback for Greeter {
    fn on_request(self, request: &Request, response: Response) -> Result<Response, ErrorResponse> {
        let code = last_segment(request.uri().path());
        if !url::is_code(code) {
            let mut refusal =
                ErrorResponse::new(Some("The path must end in a room's code.\n".to_owned()));
            *refusal.status_mut() = http::StatusCode::NOT_FOUND;
            return Err(refusal);
        }
        let forwarded = request.headers().get("x-real-ip");
        let forwarded = forwarded.and_then(|it| it.to_str().ok()?.parse().ok());
        self.0.with(|kept| *kept = (code.to_owned(), forwarded));
        Ok(response)
    }
}

/// A socket that fails once its client floods it.
struct Metered {
    stream: TcpStream,
    allowance: Bucket,
    start: Instant,
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        if self.allowance.take(count as f64, self.start.elapsed()) {
            Ok(count)
        } else {
            Err(ErrorKind::QuotaExceeded.into())
        }
    }
}

impl Write for Metered {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
