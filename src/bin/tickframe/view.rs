//! What the program draws over a scene's bodies, in a window and in a picture alike.

use tickframe::prelude::*;

use crate::hand;
use crate::player::Player;
use crate::scenes::LessonView;

#[derive(Debug, Default)]
pub struct View {
    lesson: LessonView,
}

impl View {
    pub fn draw(&mut self, frame: &Frame<Player>) -> tickframe::Result<()> {
        let (before, now) = (frame.previous_status(), frame.status());
        hand::draw(frame, &before.pointers, &now.pointers);
        self.lesson.draw(frame, &before.lesson, &now.lesson)
    }
}
