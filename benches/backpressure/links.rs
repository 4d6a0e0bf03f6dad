//! The links under test, behind one pair of traits. Every one of them reuses its buffers.

use std::time::Instant;

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use crate::link::{self, Link};

/// As large as what a snapshot holds of a moving body.
pub type Motion = [f32; 9];

/// As many as the engine's channel holds.
const CAPACITY: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// When its tick ended.
    pub made: Option<Instant>,
    pub motions: Vec<Motion>,
}

pub trait Producer {
    fn publish(&mut self, source: &Snapshot);

    fn dropped(&self) -> u64 {
        0
    }
}

pub trait Reader: Send {
    /// When the snapshot that a frame would now show was made, if there is a new one.
    fn read(&mut self) -> Option<Instant>;
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Ours(Link),
    TripleBufferCrate,
    Blocking,
    Unbounded,
    /// Its reader takes one snapshot a frame, where the others take all that wait.
    UnboundedInOrder,
}

impl Kind {
    pub const ALL: [(&str, Self); 6] = [
        ("Link::Channel", Self::Ours(Link::Channel)),
        ("Link::Triple", Self::Ours(Link::Triple)),
        ("triple_buffer crate", Self::TripleBufferCrate),
        ("blocking", Self::Blocking),
        ("unbounded", Self::Unbounded),
        ("unbounded, one a frame", Self::UnboundedInOrder),
    ];

    pub fn connect(self) -> (Box<dyn Producer>, Box<dyn Reader>) {
        let plain = |(sender, receiver), most| -> (Box<dyn Producer>, Box<dyn Reader>) {
            let (returns, returned) = unbounded();
            let reader = PlainReader {
                receiver,
                returns,
                most,
            };
            (Box::new(Plain { sender, returned }), Box::new(reader))
        };
        match self {
            Self::Ours(link) => {
                let (sender, receiver) = link::connect::<Snapshot>(link);
                (Box::new(sender), Box::new(receiver))
            }
            Self::TripleBufferCrate => {
                let (input, output) = triple_buffer::triple_buffer(&Snapshot::default());
                (Box::new(Triple { input, dropped: 0 }), Box::new(output))
            }
            Self::Blocking => plain(bounded(CAPACITY), usize::MAX),
            Self::Unbounded => plain(unbounded(), usize::MAX),
            Self::UnboundedInOrder => plain(unbounded(), 1),
        }
    }
}

impl Snapshot {
    fn fill(&mut self, source: &Self) {
        self.made = source.made;
        self.motions.clone_from(&source.motions);
    }
}

impl Producer for link::Sender<Snapshot> {
    fn publish(&mut self, source: &Snapshot) {
        let mut buffer = self.recycled().unwrap_or_default();
        buffer.fill(source);
        self.send(buffer);
    }

    fn dropped(&self) -> u64 {
        link::Sender::dropped(self)
    }
}

impl Reader for link::Receiver<Snapshot> {
    fn read(&mut self) -> Option<Instant> {
        let mut newest = None;
        for buffer in self.drain() {
            newest = buffer.made;
            self.recycle(buffer);
        }
        newest
    }
}

struct Triple {
    input: triple_buffer::Input<Snapshot>,
    dropped: u64,
}

impl Producer for Triple {
    fn publish(&mut self, source: &Snapshot) {
        self.input.input_buffer_mut().fill(source);
        self.dropped += u64::from(self.input.publish());
    }

    fn dropped(&self) -> u64 {
        self.dropped
    }
}

impl Reader for triple_buffer::Output<Snapshot> {
    fn read(&mut self) -> Option<Instant> {
        self.update().then(|| self.output_buffer().made)?
    }
}

struct Plain {
    sender: Sender<Snapshot>,
    returned: Receiver<Snapshot>,
}

impl Producer for Plain {
    fn publish(&mut self, source: &Snapshot) {
        let mut buffer = self.returned.try_recv().unwrap_or_default();
        buffer.fill(source);
        self.sender.send(buffer).expect("the reader outlives this");
    }
}

struct PlainReader {
    receiver: Receiver<Snapshot>,
    returns: Sender<Snapshot>,
    most: usize,
}

impl Reader for PlainReader {
    fn read(&mut self) -> Option<Instant> {
        let waiting = self.receiver.len().min(self.most);
        let mut newest = None;
        for buffer in self.receiver.try_iter().take(waiting) {
            newest = buffer.made;
            self.returns.send(buffer).ok();
        }
        newest
    }
}
