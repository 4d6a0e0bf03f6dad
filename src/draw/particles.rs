//! Keeps the draw lists of the particles up to date.

use std::time::Duration;

use crate::raster::draw_list::{Blend, DrawList, Item, Primitive, Sink};
use crate::sample::{Interpolation, Viewport};
use crate::snapshot::Epoch;

#[derive(Debug, Default)]
pub(super) struct ParticleLists {
    pub behind: DrawList,
    pub front: DrawList,
    /// What the lists show, unless no particles are about.
    built: Option<(Epoch, Duration, Viewport)>,
}

impl ParticleLists {
    /// Returns whether the lists may have changed.
    pub(super) fn update(&mut self, interpolation: Interpolation<'_>, viewport: Viewport) -> bool {
        let (after, time) = (interpolation.after, interpolation.time());
        let has_some = after.emissions.iter().any(|it| time < it.end());
        let wanted = has_some.then_some((after.epoch(), time, viewport));
        if std::mem::replace(&mut self.built, wanted) == wanted {
            return false;
        }
        self.behind.clear();
        self.front.clear();
        let (scale, surface) = (viewport.scale(), viewport.surface);
        interpolation.particles().for_each(|particle| {
            let (center, radius) = (
                viewport.to_screen(particle.position),
                particle.radius * scale,
            );
            if (center + radius).min_element() < 0.0 || (center - radius).cmpgt(surface).any() {
                return;
            }
            let list = match particle.behind {
                true => &mut self.behind,
                false => &mut self.front,
            };
            list.put(Item {
                primitive: Primitive::Circle { center, radius },
                color: particle.color,
                blend: if particle.additive {
                    Blend::Add
                } else {
                    Blend::Over
                },
            });
        });
        true
    }
}
