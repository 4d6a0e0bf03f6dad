//! Commands and reloads on their way to a tick.

use super::{Command, Message};
use crate::error::{Error, Result};

const CAPACITY: usize = 2048;

#[derive(Clone, Debug, Default)]
pub(crate) struct MessageQueue(Vec<Message>);

impl MessageQueue {
    pub(crate) fn push(&mut self, message: Message) -> Result<()> {
        self.push_behind(0, message)
    }

    /// Adds `message`, when so many others wait further `ahead` in another queue.
    /// A reload replaces one that waits here.
    pub(crate) fn push_behind(&mut self, ahead: usize, message: Message) -> Result<()> {
        if let Message::Reload(_) = message {
            self.0.retain(|old| !matches!(old, Message::Reload(_)));
        }
        if ahead + self.0.len() >= CAPACITY {
            let problem = format!("cannot be sent: {CAPACITY} are waiting for a tick");
            return Err(Error::invalid("a command", problem));
        }
        self.0.push(message);
        Ok(())
    }

    /// Adds `message` for a tick that may be long in coming, and says whether an older command had
    /// to give way. That is the oldest of the same name, if there is one.
    ///
    /// Half of the queue stays free, for what is sent between the end of the wait and that tick.
    pub(crate) fn push_or_replace(&mut self, message: Message) -> Result<bool> {
        let mut dropped = None;
        if let Message::Command(new) = &message
            && self.0.len() >= CAPACITY / 2
        {
            let oldest = |is_wanted: &dyn Fn(&Command) -> bool| {
                let mut waiting = self.0.iter();
                waiting.position(|it| matches!(it, Message::Command(old) if is_wanted(old)))
            };
            let index = oldest(&|old| old.name == new.name).or_else(|| oldest(&|_| true));
            dropped = index.map(|index| self.0.remove(index));
        }
        self.push(message)?;
        Ok(dropped.is_some())
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[cfg(feature = "online")]
    pub(crate) fn take_first(&mut self) -> Option<Message> {
        (!self.is_empty()).then(|| self.0.remove(0))
    }

    pub(crate) fn drain(&mut self) -> impl Iterator<Item = Message> {
        self.0.drain(..)
    }
}
