//! The name and the caller's line in the message about a stale id.
//!
//! The errors' variants hold nothing but the id, and programs match on them so. The rest is kept
//! here, for the latest few errors of the process, and the id carries its number.

use std::collections::VecDeque;
use std::fmt;
use std::panic::Location;
use std::sync::{Arc, Mutex, PoisonError};

use crate::id::NoteId;

const KEPT: usize = 256;

struct Note {
    number: u32,
    name: Option<Arc<str>>,
    caller: &'static Location<'static>,
}

/// The latest first.
static NOTES: Mutex<VecDeque<Note>> = Mutex::new(VecDeque::new());

#[track_caller]
pub(super) fn take_down(name: Option<Arc<str>>) -> NoteId {
    let mut notes = NOTES.lock().unwrap_or_else(PoisonError::into_inner);
    let number = notes
        .front()
        .map_or(1, |latest| latest.number.wrapping_add(1));
    notes.truncate(KEPT - 1);
    let caller = Location::caller();
    notes.push_front(Note {
        number,
        name,
        caller,
    });
    NoteId(number)
}

/// `id` with its name and the place where it was used, as far as those are still known.
pub(super) fn describe(id: impl fmt::Display, note: NoteId) -> String {
    let notes = NOTES.lock().unwrap_or_else(PoisonError::into_inner);
    match notes.iter().find(|kept| kept.number == note.0) {
        Some(Note {
            name: Some(name),
            caller,
            ..
        }) => format!("{id} \"{name}\", used at {caller},"),
        Some(Note { caller, .. }) => format!("{id}, used at {caller},"),
        None => id.to_string(),
    }
}
