//! A client's WebSocket on a desktop. A thread of its own does all that can block.

use std::error::Error;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, TryRecvError};
use mio::{Events, Interest, Poll, Token, Waker};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{HandshakeError, Message, WebSocket};

use super::RoomUrl;
use super::protocol::MOST_MESSAGE_BYTES;
use super::transport::{Received, Transport};
use crate::time::Instant;

/// For each address of a host.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(8);
/// With so many messages waiting to be taken, the thread stops reading.
const MOST_WAITING: usize = 512;
/// How long a client that leaves waits for its last message to go.
const LINGER: Duration = Duration::from_millis(100);

type Failure = Box<dyn Error>;
/// A message and when it came, or why the connection ended.
type Arrival = Result<(Vec<u8>, Instant), String>;

trait Stream: Read + Write {}
impl<S: Read + Write> Stream for S {}

struct Socket {
    incoming: Receiver<Arrival>,
    outgoing: Outgoing,
}

/// Dropping it ends the thread, once that has sent what waits.
struct Outgoing {
    messages: Option<Sender<Vec<u8>>>,
    waker: Option<Arc<Waker>>,
}

/// A desktop game has no link to be invited by.
pub(super) fn invitation() -> Option<String> {
    None
}

pub(super) fn set_invitation(_: Option<&str>) {}

pub(super) fn config() -> WebSocketConfig {
    (WebSocketConfig::default().read_buffer_size(2048))
        .max_message_size(Some(MOST_MESSAGE_BYTES))
        .max_frame_size(Some(MOST_MESSAGE_BYTES))
}

pub(super) fn would_block(error: &tungstenite::Error) -> bool {
    matches!(error, tungstenite::Error::Io(error) if error.kind() == ErrorKind::WouldBlock)
}

pub(super) fn connect(url: &RoomUrl) -> Box<dyn Transport> {
    let (arrivals, incoming) = crossbeam_channel::bounded(MOST_WAITING);
    let (messages, unsent) = crossbeam_channel::unbounded();
    let waker = spawn(url.clone(), unsent, arrivals.clone());
    let waker = waker
        .map_err(|why| arrivals.send(Err(why.to_string())))
        .ok();
    let outgoing = Outgoing {
        messages: Some(messages),
        waker,
    };
    Box::new(Socket { incoming, outgoing })
}

fn spawn(
    url: RoomUrl,
    unsent: Receiver<Vec<u8>>,
    arrivals: Sender<Arrival>,
) -> io::Result<Arc<Waker>> {
    let mut poll = Poll::new()?;
    let waker = Arc::new(Waker::new(poll.registry(), Token(0))?);
    // A waker that is dropped may take its last wake with it.
    let kept = Arc::clone(&waker);
    thread::Builder::new()
        .name("socket".to_owned())
        .spawn(move || {
            let ended = open(&url, &mut poll)
                .and_then(|socket| pump(socket, &mut poll, &unsent, &arrivals));
            if let Err(why) = ended {
                // The client may have been dropped by now.
                arrivals.send(Err(why.to_string())).ok();
            }
            drop(kept);
        })?;
    Ok(waker)
}

fn open(url: &RoomUrl, poll: &mut Poll) -> Result<WebSocket<Box<dyn Stream>>, Failure> {
    let is_secure = url.uri.scheme_str() == Some("wss");
    let host = url.uri.host().unwrap_or_default().trim_matches(['[', ']']);
    let port = url
        .uri
        .port_u16()
        .unwrap_or(if is_secure { 443 } else { 80 });
    let mut stream = mio::net::TcpStream::from_std(dial(host, port)?);
    poll.registry().register(
        &mut stream,
        Token(1),
        Interest::READABLE | Interest::WRITABLE,
    )?;
    let stream: Box<dyn Stream> = if is_secure {
        Box::new(StreamOwned::new(tls_to(host)?, stream))
    } else {
        Box::new(stream)
    };
    let mut progress = tungstenite::client::client_with_config(&url.uri, stream, Some(config()));
    let (began, mut events) = (Instant::now(), Events::with_capacity(4));
    loop {
        match progress {
            Ok((socket, _)) => return Ok(socket),
            Err(HandshakeError::Failure(why)) => return Err(why.into()),
            Err(HandshakeError::Interrupted(rest)) => {
                let left = HANDSHAKE_TIMEOUT
                    .checked_sub(began.elapsed())
                    .ok_or("it does not answer")?;
                wait(poll, &mut events, Some(left))?;
                progress = rest.handshake();
            }
        }
    }
}

fn dial(host: &str, port: u16) -> io::Result<TcpStream> {
    let mut dialled = Err(io::Error::other("its name has no address"));
    for address in (host, port).to_socket_addrs()? {
        dialled = dialled.or_else(|_| TcpStream::connect_timeout(&address, CONNECT_TIMEOUT));
    }
    let stream = dialled?;
    stream.set_nodelay(true)?;
    stream.set_nonblocking(true)?;
    Ok(stream)
}

/// It trusts what the system does, or the certificates that `SSL_CERT_FILE` names.
fn tls_to(host: &str) -> Result<ClientConnection, Failure> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    #[allow(
        deprecated,
        reason = "it lacks only post-quantum keys, and the other takes minutes to build"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    let config = config.with_root_certificates(roots).with_no_client_auth();
    Ok(ClientConnection::new(
        Arc::new(config),
        host.to_owned().try_into()?,
    )?)
}

/// Passes messages both ways, until the client is dropped.
fn pump(
    mut socket: WebSocket<Box<dyn Stream>>,
    poll: &mut Poll,
    unsent: &Receiver<Vec<u8>>,
    arrivals: &Sender<Arrival>,
) -> Result<(), Failure> {
    let mut events = Events::with_capacity(4);
    // A socket that would block has kept the bytes, for the next flush.
    let tolerate = |sent: tungstenite::Result<()>| {
        sent.or_else(|why| would_block(&why).then_some(()).ok_or(why))
    };
    loop {
        // Reading comes first, since a relay that has hung up may have said why.
        loop {
            match socket.read() {
                Ok(Message::Binary(bytes)) => _ = arrivals.send(Ok((bytes.into(), Instant::now()))),
                Ok(Message::Close(_)) => return Err("it closed the connection".into()),
                Ok(_) => {}
                Err(error) if would_block(&error) => break,
                Err(error) => return Err(error.into()),
            }
        }
        let is_dropped = loop {
            match unsent.try_recv() {
                Ok(message) => tolerate(socket.write(Message::binary(message)))?,
                Err(why) => break why == TryRecvError::Disconnected,
            }
        };
        tolerate(socket.flush())?;
        if is_dropped {
            return Ok(());
        }
        wait(poll, &mut events, None)?;
    }
}

fn wait(poll: &mut Poll, events: &mut Events, longest: Option<Duration>) -> io::Result<()> {
    match poll.poll(events, longest) {
        Err(error) if error.kind() == ErrorKind::Interrupted => Ok(()),
        polled => polled,
    }
}

impl Transport for Socket {
    fn send(&mut self, message: Vec<u8>) {
        // If the thread has ended, `receive` says why.
        (self.outgoing.messages.as_ref()).and_then(|messages| messages.send(message).ok());
        self.outgoing.wake();
    }

    fn receive(&mut self) -> Result<Option<Received>, String> {
        let arrival = self.incoming.try_recv().ok().transpose()?;
        Ok(arrival.map(|(bytes, at)| Received {
            bytes,
            age: at.elapsed(),
        }))
    }

    fn close(self: Box<Self>) {
        let deadline = Instant::now() + LINGER;
        drop(self.outgoing);
        while Instant::now() < deadline && self.incoming.recv_deadline(deadline).is_ok() {}
    }
}

impl Outgoing {
    fn wake(&self) {
        self.waker.as_ref().and_then(|waker| waker.wake().ok());
    }
}

impl Drop for Outgoing {
    fn drop(&mut self) {
        self.messages = None;
        self.wake();
    }
}
