//! A client's WebSocket in a browser, and the page's link as an invitation.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};

use wasm_bindgen::prelude::*;
use web_sys::js_sys::{ArrayBuffer, Uint8Array, decode_uri_component};
use web_sys::{BinaryType, MessageEvent, WebSocket};

use super::RoomUrl;
use super::protocol::{MOST_LOG_BYTES, MOST_MESSAGE_BYTES};
use super::transport::{Received, Transport};
use crate::link::Shared;
use crate::page;
use crate::time::Instant;

const FRAGMENT: &str = "#room=";
/// Not the code with which a browser closes a tab's sockets, which a relay takes for leaving.
const CLOSE_CODE: u16 = 4000;
/// What each waiting message is charged, besides its bytes.
const OVERHEAD_BYTES: usize = 64;

thread_local! {
    /// A transport must be `Send`, which no object of the browser's is. So it holds a key to this.
    static SOCKETS: RefCell<BTreeMap<SocketId, Handles>> = const { RefCell::new(BTreeMap::new()) };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct SocketId(u64);

struct Handles {
    socket: WebSocket,
    _listeners: [Closure<dyn FnMut(JsValue)>; 3],
}

#[derive(Default)]
struct Queues {
    /// What was sent before the socket opened.
    early: Vec<Vec<u8>>,
    incoming: VecDeque<(Vec<u8>, Instant)>,
    incoming_bytes: usize,
    failure: Option<String>,
}

struct Socket {
    /// `None` if the browser refused to make one.
    id: Option<SocketId>,
    queues: Shared<Queues>,
}

pub(super) fn invitation() -> Option<String> {
    let fragment = page::location().hash().ok()?;
    decode_uri_component(fragment.strip_prefix(FRAGMENT)?)
        .ok()
        .map(String::from)
}

pub(super) fn set_invitation(text: Option<&str>) {
    let link = text.map_or_else(|| "#".to_owned(), |text| format!("{FRAGMENT}{text}"));
    page::set_link(&link);
}

pub(super) fn connect(url: &RoomUrl) -> Box<dyn Transport> {
    let queues = Shared::<Queues>::default();
    let id = match WebSocket::new(&url.to_string()) {
        Ok(socket) => Some(listen(socket, &queues)),
        Err(thrown) => {
            queues.with(|it| it.failure = Some(page::refusal(thrown).to_string()));
            None
        }
    };
    Box::new(Socket { id, queues })
}

fn listen(socket: WebSocket, queues: &Shared<Queues>) -> SocketId {
    let listener = |handle: fn(&mut Queues, &WebSocket, JsValue)| {
        let (queues, socket) = (queues.clone(), socket.clone());
        Closure::<dyn FnMut(JsValue)>::new(move |event| {
            queues.with(|it| handle(it, &socket, event))
        })
    };
    let opened = listener(|queues, socket, _| {
        // A failure closes the socket, which is reported.
        (queues.early.drain(..)).for_each(|message| _ = socket.send_with_u8_array(&message));
    });
    let received =
        listener(|queues, _, event| queues.add(&event.unchecked_into::<MessageEvent>().data()));
    let closed = listener(|queues, _, _| {
        // A browser does not tell a page why.
        (queues.failure).get_or_insert_with(|| "the connection failed or was closed".to_owned());
    });
    socket.set_binary_type(BinaryType::Arraybuffer);
    socket.set_onopen(Some(opened.as_ref().unchecked_ref()));
    socket.set_onmessage(Some(received.as_ref().unchecked_ref()));
    socket.set_onclose(Some(closed.as_ref().unchecked_ref()));
    let _listeners = [opened, received, closed];
    SOCKETS.with_borrow_mut(|sockets| {
        let id = SocketId(sockets.last_key_value().map_or(0, |(last, _)| last.0 + 1));
        sockets.insert(id, Handles { socket, _listeners });
        id
    })
}

impl Queues {
    /// A page cannot make the relay wait, so what it has no room for ends the connection.
    fn add(&mut self, data: &JsValue) {
        let bytes = data
            .dyn_ref::<ArrayBuffer>()
            .map(|buffer| Uint8Array::new(buffer));
        let bytes = bytes.filter(|it| it.length() as usize <= MOST_MESSAGE_BYTES);
        match bytes.filter(|_| self.failure.is_none() && self.incoming_bytes <= MOST_LOG_BYTES) {
            Some(bytes) => {
                self.incoming_bytes += bytes.length() as usize + OVERHEAD_BYTES;
                self.incoming.push_back((bytes.to_vec(), Instant::now()));
            }
            None => {
                _ = self
                    .failure
                    .get_or_insert_with(|| "it sent too much".to_owned())
            }
        }
    }
}

impl Transport for Socket {
    fn send(&mut self, message: Vec<u8>) {
        SOCKETS.with_borrow(|sockets| match self.id.and_then(|id| sockets.get(&id)) {
            Some(it) if it.socket.ready_state() == WebSocket::OPEN => {
                _ = it.socket.send_with_u8_array(&message)
            }
            _ => self.queues.with(|it| it.early.push(message)),
        });
    }

    fn receive(&mut self) -> Result<Option<Received>, String> {
        self.queues
            .with(|queues| match queues.incoming.pop_front() {
                Some((bytes, at)) => {
                    queues.incoming_bytes -= bytes.len() + OVERHEAD_BYTES;
                    Ok(Some(Received {
                        bytes,
                        age: at.elapsed(),
                    }))
                }
                None => queues.failure.clone().map_or(Ok(None), Err),
            })
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        if let Some(Handles { socket, .. }) = self
            .id
            .and_then(|id| SOCKETS.with_borrow_mut(|it| it.remove(&id)))
        {
            socket.set_onopen(None);
            socket.set_onmessage(None);
            socket.set_onclose(None);
            socket.close_with_code(CLOSE_CODE).ok();
        }
    }
}
