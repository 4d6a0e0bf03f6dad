//! `#[serde(with = "crate::wire::shared")]` on an `Arc` sends its contents once, and names them by
//! an id after that. So a picture crosses once, and its clones are still clones on the other side.
//!
//! It works only inside an encoder or a decoder. That also keeps these types out of users' files.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

const NOT_FOR_FILES: &str =
    "pictures, looks, sounds and bindings can be serialised only on their way to or from a worker";

thread_local! {
    /// serde has no way to pass a context down, so the table of the message in hand is put here.
    pub(super) static SENT: RefCell<Option<Sent>> = const { RefCell::new(None) };
    pub(super) static RECEIVED: RefCell<Option<Received>> = const { RefCell::new(None) };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct SharedId(u64);

/// What the other side has been sent.
#[derive(Default)]
pub(super) struct Sent {
    /// The weak handle keeps the address from being reused, and makes `Arc::make_mut` move a value
    /// that it changes.
    pub by_address: FxHashMap<(usize, TypeId), (SharedId, Box<dyn Watched>)>,
    last_id: SharedId,
}

/// Each value is an `Arc`.
pub(super) type Received = FxHashMap<SharedId, Box<dyn Any>>;

pub(super) trait Watched: Send {
    #[cfg_attr(not(any(web, test)), expect(dead_code))]
    fn is_dropped(&self) -> bool;
}

impl<T: ?Sized + Send + Sync> Watched for Weak<T> {
    fn is_dropped(&self) -> bool {
        self.strong_count() == 0
    }
}

impl Sent {
    /// The id of `value`, and whether it is a new one.
    fn id_of<T: ?Sized + Send + Sync + 'static>(&mut self, value: &Arc<T>) -> (SharedId, bool) {
        // Empty slices of different types may have one address.
        let key = (Arc::as_ptr(value).cast::<()>().addr(), TypeId::of::<T>());
        if let Some((id, _)) = self.by_address.get(&key) {
            return (*id, false);
        }
        self.last_id.0 += 1;
        let watched = Box::new(Arc::downgrade(value));
        self.by_address.insert(key, (self.last_id, watched));
        (self.last_id, true)
    }
}

pub(crate) fn serialize<T, S>(value: &Arc<T>, serializer: S) -> Result<S::Ok, S::Error>
where
    T: ?Sized + Serialize + Send + Sync + 'static,
    S: Serializer,
{
    let found = SENT.with_borrow_mut(|sent| Some(sent.as_mut()?.id_of(value)));
    let (id, is_new) = found.ok_or_else(|| ser::Error::custom(NOT_FOR_FILES))?;
    (id, is_new.then_some(&**value)).serialize(serializer)
}

pub(crate) fn deserialize<'de, T, D>(deserializer: D) -> Result<Arc<T>, D::Error>
where
    T: ?Sized + 'static,
    Arc<T>: Deserialize<'de>,
    D: Deserializer<'de>,
{
    if RECEIVED.with_borrow(Option::is_none) {
        return Err(de::Error::custom(NOT_FOR_FILES));
    }
    let (id, contents) = <(SharedId, Option<Arc<T>>)>::deserialize(deserializer)?;
    let found = RECEIVED.with_borrow_mut(|received| {
        let received = received.as_mut()?;
        if let Some(contents) = contents {
            received.insert(id, Box::new(contents));
        }
        received.get(&id)?.downcast_ref().cloned()
    });
    found.ok_or_else(|| de::Error::custom("a shared value is named, but was never sent"))
}
