//! What the program draws around a scene's bodies, in a window and in a picture alike.

use tickframe::prelude::*;

use crate::backdrop::Backdrop;
use crate::game::SceneGame;
use crate::hand;

#[derive(Debug, Default)]
pub struct SceneDrawing {
    backdrop: Backdrop,
}

impl SceneDrawing {
    pub fn draw(&mut self, frame: &Frame<SceneGame>) -> tickframe::Result<()> {
        let (before, now) = (frame.previous_status(), frame.status());
        if let Some(sample) = &now.sample {
            self.backdrop.draw(frame);
            sample.draw(frame, before.sample.as_ref().unwrap_or(sample))?;
        }
        hand::draw(frame, &before.pointers, &now.pointers);
        Ok(())
    }
}
