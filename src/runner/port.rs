//! The session's end of the exchange with the frames. It is all that a ticker knows of them.

use std::thread::Thread;

use super::mailbox::Mailbox;
use super::message::{FromSession, ToSession};
use super::options::Callback;
use crate::link::{Sender, Shared};
use crate::sample::Packet;
use crate::sim::Game;

pub(super) struct Port<G: Game> {
    pub mailbox: Shared<Mailbox<G::Cue>>,
    pub snapshots: Sender<Packet<G::Status>>,
    pub on_publish: Option<Callback>,
}

impl<G: Game> Port<G> {
    pub(super) fn receive(&self, message: &mut ToSession) {
        self.mailbox.with(|mailbox| mailbox.take(message));
    }

    pub(super) fn send(&self, message: &mut FromSession<G::Cue>) {
        self.mailbox.with(|mailbox| mailbox.deliver(message));
    }

    /// Sends a snapshot, and wakes a host that has seen all the earlier ones.
    pub(super) fn publish(&mut self, packet: Box<Packet<G::Status>>) {
        let queued = self.snapshots.send(packet);
        let wants_wake = self.mailbox.with(|mailbox| {
            mailbox.snapshots_dropped = self.snapshots.dropped();
            mailbox.max_queued = mailbox.max_queued.max(queued);
            std::mem::take(&mut mailbox.wants_wake)
        });
        if wants_wake {
            self.wake_host();
        }
    }

    pub(super) fn wake_host(&self) {
        if let Some(wake) = &self.on_publish {
            wake();
        }
    }

    /// Says which thread a [`Remote`](super::Remote) is to wake for a request, if any.
    pub(super) fn set_thread(&self, thread: Option<Thread>) {
        self.mailbox.with(|mailbox| mailbox.thread = thread);
    }
}
