//! Commands and saves on their way to a tick.

use crate::error::{Error, Result};
use crate::input::Message;

/// Room for a whole store, and as many commands again.
const CAPACITY: usize = 2048;

#[derive(Debug, Default)]
pub(crate) struct Messages(pub Vec<Message>);

impl Messages {
    /// A save replaces a waiting one of its name, so a dragged slider cannot fill the queue. A
    /// reload replaces a waiting one too.
    pub(crate) fn push(&mut self, message: Message) -> Result<()> {
        if let Message::Save(new) = &message {
            (self.0).retain(|old| !matches!(old, Message::Save(old) if old.name == new.name));
        }
        if let Message::Reload(_) = message {
            self.0.retain(|old| !matches!(old, Message::Reload(_)));
        }
        if self.0.len() >= CAPACITY {
            let problem = format!("cannot be sent: {CAPACITY} are waiting for a tick");
            return Err(Error::invalid("a command", problem));
        }
        self.0.push(message);
        Ok(())
    }
}
