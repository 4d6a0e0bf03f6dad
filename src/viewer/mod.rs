//! The viewer: a timeline to scrub, and the facts about a body. It is made of the public widgets, and
//! steers the run by the public controls. Only selecting and saving are private requests.

mod buttons;
mod inspector;
mod lens;
mod shell;
mod timeline;

pub(crate) use shell::Viewer;
