//! Keeps the draw lists of the particles up to date.

use std::time::Duration;

use super::basis::Space;
use super::figures;
use super::pane::Pane;
use crate::graphics::{ParticleView, Sprite};
use crate::math::Pose;
use crate::raster::draw_list::{Blend, DrawList, Item, Primitive, Sink};
use crate::sample::{Interpolation, Viewport};
use crate::snapshot::Epoch;

#[derive(Debug, Default)]
pub(super) struct ParticleLists {
    pub behind: DrawList,
    pub front: DrawList,
    /// In a view with lights, the additive ones of `front`. They shine in the dark.
    pub glowing: DrawList,
    built: Option<Built>,
}

/// What the lists show.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Built {
    epoch: Epoch,
    time: Duration,
    viewport: Viewport,
    has_lights: bool,
}

impl Built {
    /// `None` if no particles are about.
    fn of(interpolation: Interpolation<'_>, pane: &Pane, has_lights: bool) -> Option<Self> {
        let (after, time) = (interpolation.after, interpolation.time());
        let has_some = pane.view.particles && after.emissions.iter().any(|it| time < it.end());
        has_some.then_some(Self {
            epoch: after.epoch(),
            time,
            viewport: pane.inner,
            has_lights,
        })
    }
}

impl ParticleLists {
    pub(super) fn is_current(
        &self,
        interpolation: Interpolation<'_>,
        pane: &Pane,
        has_lights: bool,
    ) -> bool {
        self.built == Built::of(interpolation, pane, has_lights)
    }

    pub(super) fn update(
        &mut self,
        interpolation: Interpolation<'_>,
        pane: &Pane,
        has_lights: bool,
    ) {
        let wanted = Built::of(interpolation, pane, has_lights);
        if std::mem::replace(&mut self.built, wanted) == wanted {
            return;
        }
        self.behind.clear();
        self.front.clear();
        self.glowing.clear();
        let Some(Built { viewport, .. }) = wanted else {
            return;
        };
        let (scale, area) = (viewport.scale(), viewport.area());
        interpolation.particles().for_each(|(particle, sprite)| {
            let list = match particle {
                ParticleView { behind: true, .. } => &mut self.behind,
                ParticleView { additive: true, .. } if has_lights => &mut self.glowing,
                _ => &mut self.front,
            };
            let blend = if particle.additive {
                Blend::Add
            } else {
                Blend::Over
            };
            let (center, radius) = (
                viewport.to_screen(particle.position),
                particle.radius * scale,
            );
            let reach = sprite.map_or(radius, |it| {
                it.reach() * 2.0 * radius / it.size.max_element()
            });
            if (center + reach).cmplt(area.min).any() || (center - reach).cmpgt(area.max).any() {
                return;
            }
            let color = particle.color;
            let mut put = |primitive| {
                list.put(Item {
                    primitive,
                    color,
                    blend,
                })
            };
            match sprite {
                Some(sprite) => as_sprite(&particle, sprite, viewport, put),
                None => put(Primitive::Circle { center, radius }),
            }
        });
    }
}

/// The sprite's longer side is the particle's diameter.
#[inline(never)]
fn as_sprite(
    particle: &ParticleView,
    sprite: &Sprite,
    viewport: Viewport,
    mut put: impl FnMut(Primitive),
) {
    let pose = Pose::new(particle.position, particle.angle);
    let mut basis = Space::World(viewport).basis(pose.into());
    basis.scale *= 2.0 * particle.radius / sprite.size.max_element();
    figures::sprite(sprite, &basis, particle.age(), &mut |image, _| put(image));
}
