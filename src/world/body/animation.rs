//! Steering and reading the animation of a body's look.

use crate::graphics::SpriteView;
use crate::graphics::animation::AnimationClock;
use crate::math::check;
use crate::world::rapier::slot_of;
use crate::world::{BodyMut, BodyRef};

impl<'a> BodyRef<'a> {
    /// What the first animation of its look shows now, with its `frame` and whether it `has_ended`.
    /// A look with no animation gives its first picture, and one with no sprite gives `None`.
    pub fn animation(&self) -> Option<SpriteView<'a>> {
        let info = self.world.writer.info(slot_of(self.handle));
        let animated = info.look.sprites().find(|it| it.animation().is_some());
        let sprite = animated.or_else(|| info.look.sprites().next())?;
        Some(sprite.view(info.animation.age(self.world.time())))
    }

    /// See [`BodyMut::set_animation_speed`].
    pub fn animation_speed(&self) -> f32 {
        self.world.writer.info(slot_of(self.handle)).animation.speed
    }
}

impl BodyMut<'_> {
    /// Starts the animations of its look again.
    pub fn restart_animation(&mut self) -> &mut Self {
        let (slot, now) = (slot_of(self.handle), self.world.time());
        (self.world.writer).change_info(slot, |info| info.animation.restart(now));
        self
    }

    /// How fast its animations run on from where they are, up to 1,000. The default is 1, and 0 pauses
    /// them. It holds for later looks too.
    pub fn set_animation_speed(&mut self, speed: f32) -> &mut Self {
        let (slot, now) = (slot_of(self.handle), self.world.time());
        let checked = check::within("animation speed", speed, 0.0..=AnimationClock::MAX_SPEED);
        if self.world.writer.info(slot).animation.speed != speed && self.accepts(checked) {
            (self.world.writer).change_info(slot, |info| info.animation.set_speed(speed, now));
        }
        self
    }
}
