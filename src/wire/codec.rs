//! The two ends of a stream of messages. A message is its value, followed by the ids of the shared
//! values that the sender has dropped.

use std::mem;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::shared::{RECEIVED, Received, SENT, Sent, SharedId};

/// A search for dropped values looks at every one, so it waits until this many bytes have been sent
/// for each. Its cost is then a small share of the sending, and a large picture is freed at once.
const BYTES_BETWEEN_SWEEPS: usize = 64;

#[derive(Default)]
pub(crate) struct Encoder {
    sent: Sent,
    unswept_bytes: usize,
}

#[derive(Default)]
pub(crate) struct Decoder {
    received: Received,
}

impl Encoder {
    /// It fails only where a game's own type refuses. No later message can be decoded then.
    pub(crate) fn encode(&mut self, value: &impl Serialize) -> postcard::Result<Vec<u8>> {
        SENT.set(Some(mem::take(&mut self.sent)));
        let bytes = postcard::to_allocvec(value);
        self.sent = SENT.take().unwrap_or_default();
        self.append_dropped(bytes?)
    }

    fn append_dropped(&mut self, bytes: Vec<u8>) -> postcard::Result<Vec<u8>> {
        self.unswept_bytes += bytes.len();
        let mut dropped = Vec::new();
        if self.unswept_bytes >= BYTES_BETWEEN_SWEEPS * self.sent.by_address.len() {
            self.unswept_bytes = 0;
            let gone = (self.sent.by_address).extract_if(|_, (_, value)| value.is_dropped());
            dropped.extend(gone.map(|(_, (id, _))| id));
        }
        postcard::to_extend(&dropped, bytes)
    }
}

impl Decoder {
    pub(crate) fn decode<T: DeserializeOwned>(&mut self, bytes: &[u8]) -> postcard::Result<T> {
        RECEIVED.set(Some(mem::take(&mut self.received)));
        let taken = postcard::take_from_bytes(bytes);
        self.received = RECEIVED.take().unwrap_or_default();
        let (value, rest) = taken?;
        self.forget(rest)?;
        Ok(value)
    }

    fn forget(&mut self, dropped: &[u8]) -> postcard::Result<()> {
        for id in postcard::from_bytes::<Vec<SharedId>>(dropped)? {
            self.received.remove(&id);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use serde::Deserialize;

    use super::*;

    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Block(#[serde(with = "crate::wire::shared")] Arc<Vec<u8>>);

    fn block(length: usize) -> Block {
        Block(Arc::new(vec![7; length]))
    }

    #[derive(Default)]
    struct Pair(Encoder, Decoder);

    impl Pair {
        /// What arrives, and how many bytes that took.
        fn send(&mut self, block: &Block) -> (Block, usize) {
            let bytes = self.0.encode(block).unwrap();
            (self.1.decode(&bytes).unwrap(), bytes.len())
        }
    }

    #[test]
    fn a_shared_value_crosses_once_and_its_clones_stay_clones() {
        let (mut pair, sent) = (Pair::default(), block(1000));
        let (first, first_bytes) = pair.send(&sent);
        let (second, second_bytes) = pair.send(&sent.clone());
        assert_eq!(first.0, sent.0);
        assert!(Arc::ptr_eq(&first.0, &second.0));
        assert!(first_bytes > 1000 && second_bytes < 10);
    }

    #[test]
    fn a_value_that_is_changed_in_place_crosses_again() {
        let (mut pair, mut sent) = (Pair::default(), block(3));
        pair.send(&sent);
        Arc::make_mut(&mut sent.0)[1] = 9;
        assert_eq!(*pair.send(&sent).0.0, [7, 9, 7]);
    }

    #[test]
    fn the_receiver_lets_go_of_what_the_sender_has_dropped() {
        let (mut pair, kept) = (Pair::default(), block(10));
        pair.send(&kept);
        for length in 0..500 {
            assert_eq!(pair.send(&block(length)).0.0.len(), length);
        }
        assert_eq!(pair.1.received.len(), 2);
        assert_eq!(pair.send(&kept).0.0, kept.0);
    }

    #[test]
    fn a_shared_value_is_refused_by_any_other_format() {
        let written = serde_json::to_string(&block(1)).unwrap_err();
        let read = serde_json::from_str::<Block>("[1, [7]]").unwrap_err();
        for refusal in [written, read] {
            assert!(refusal.to_string().contains("to or from a worker"));
        }
    }
}
