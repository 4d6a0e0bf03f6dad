//! A sequential impulse solver that follows an impact outwards in rounds, called waves.
//!
//! In each wave, the closing contacts with restitution rebound together, while the joints and
//! inelastic contacts around them stay rigid. That may set the next contact closing, so an impact
//! travels along a row of balls as in Newton's cradle. What is left when it fades goes to rapier.

use super::graph::{Constraint, GraphInput, ImpactGraph, Law, SolverBody};

/// The budget of constraint updates for an elastic wave, in which one that changes nothing counts an eighth.
/// A small wave thus gets enough passes to converge.
const WORK_A_WAVE: f32 = 1600.0;
const LEAST_PASSES: usize = 8;
/// A wave reaches on through rigid constraints until it has so many. Its passes carry an impulse no
/// farther than that.
const WAVE_SIZE: usize = 128;
/// The most times that a contact point bounces in a step.
const MOST_BOUNCES: u32 = 16;

/// Which closing contacts bounce.
#[derive(Clone, Copy)]
pub(super) struct Threshold {
    /// A bounce must leave faster than this, in metres a second.
    pub least_speed: f32,
    /// The contact must be made within so many seconds.
    pub horizon: f32,
}

/// A contact point that is about to bounce.
#[derive(Clone, Copy)]
pub(super) struct Bounce {
    pub closing: f32,
    pub restitution: f32,
    pub gap: f32,
}

impl ImpactGraph {
    /// The bounces of the open body at `place`.
    pub(super) fn bounces_of(
        &self,
        place: usize,
        threshold: Threshold,
    ) -> impl Iterator<Item = Bounce> {
        let first = self.bodies[place].first;
        let constraints = std::iter::successors(first, move |index| self.next_of(place, *index));
        constraints.filter_map(move |index| self.bounce_of(index as usize, threshold))
    }

    /// Runs waves from the body at `start` until nothing bounces.
    pub(super) fn solve(&mut self, start: usize, threshold: Threshold, source: GraphInput<'_>) {
        self.active.clear();
        self.front.clear();
        self.wave += 1;
        self.reach(start);
        while self.gather_wave(threshold, source) {
            let (fastest, restitution) = self.aim(threshold);
            // The more of an impact is kept, the more exactly it must be solved.
            let tolerance = fastest * (1e-4 * (1.0 - restitution)).max(1e-6);
            let (mut passes, mut work) = (0, 0);
            while passes < LEAST_PASSES || (work as f32) < WORK_A_WAVE * restitution.min(1.0) {
                let (changes, greatest) = self.relax();
                (passes, work) = (passes + 1, work + changes + self.active.len() / 8);
                if greatest <= tolerance {
                    break;
                }
            }
            self.end_wave(restitution);
        }
    }

    fn next_of(&self, place: usize, index: u32) -> Option<u32> {
        let constraint = &self.constraints[index as usize];
        constraint.next[usize::from(constraint.bodies[1] == place)]
    }

    fn bounce_of(&self, index: usize, threshold: Threshold) -> Option<Bounce> {
        let Law::Contact { restitution, .. } = self.constraints[index].law else {
            return None;
        };
        let (closing, gap) = (-self.speed(index), self.gap(index));
        let bounces = closing * restitution > threshold.least_speed
            && gap < closing * threshold.horizon
            && self.constraints[index].progress.bounces < MOST_BOUNCES;
        bounces.then_some(Bounce {
            closing,
            restitution,
            gap,
        })
    }

    /// Adds a body to the wave's front, if it is dynamic and not yet there.
    fn reach(&mut self, place: usize) {
        let body = &mut self.bodies[place];
        if body.inverse_mass.linear > 0.0
            && std::mem::replace(&mut body.wave, self.wave) != self.wave
        {
            self.front.push(place);
        }
    }

    /// Chooses the constraints of the wave, outwards from its front. Says whether any bounces.
    fn gather_wave(&mut self, threshold: Threshold, source: GraphInput<'_>) -> bool {
        let (mut next, mut bounces) = (0, false);
        let set_out = self.front.len();
        while let Some(&place) = self.front.get(next).filter(|_| bounces || next < set_out) {
            self.open(place, source);
            let mut link = self.bodies[place].first;
            while let Some(index) = link.map(|index| index as usize) {
                link = self.next_of(place, index as u32);
                if std::mem::replace(&mut self.constraints[index].progress.wave, self.wave)
                    == self.wave
                {
                    continue;
                }
                let Constraint { bodies, law, .. } = self.constraints[index];
                let is_rigid = matches!(
                    law,
                    Law::Joint { .. }
                        | Law::Contact {
                            restitution: 0.0,
                            ..
                        }
                );
                if self.bounce_of(index, threshold).is_some() {
                    bounces = true;
                    self.active.extend([index, index + 1]);
                } else if is_rigid && self.active.len() < WAVE_SIZE {
                    self.active.push(index);
                } else {
                    continue;
                }
                bodies.into_iter().for_each(|body| self.reach(body));
            }
            next += 1;
        }
        bounces
    }

    /// Sets the target speeds of the wave. Returns its greatest closing speed and restitution.
    fn aim(&mut self, threshold: Threshold) -> (f32, f32) {
        for place in 0..self.active.len() {
            self.back_out(self.active[place], threshold);
        }
        let (mut fastest, mut bounciest) = (0.0_f32, 0.0_f32);
        for &index in &self.active {
            let (speed, gap) = (self.speed(index), self.gap(index));
            let Constraint {
                bodies: [a, b],
                jacobian,
                law,
                progress,
                ..
            } = &mut self.constraints[index];
            progress.target = match *law {
                // It may close as fast as crosses its gap within the horizon.
                Law::Contact {
                    restitution: 0.0, ..
                } => speed.min(-gap.max(0.0) / threshold.horizon),
                Law::Contact { restitution, .. } => {
                    (fastest, bounciest) = (fastest.max(-speed), bounciest.max(restitution));
                    let pull =
                        (self.bodies[*a].gravity - self.bodies[*b].gravity).dot(jacobian.linear);
                    let fall = if progress.bounces == 0 {
                        pull.max(0.0) * gap
                    } else {
                        0.0
                    };
                    progress.closing = progress.closing.max(-speed);
                    progress.bounces += 1;
                    rebound(speed, restitution, fall)
                }
                Law::Friction { surface_speed, .. } => surface_speed,
                Law::Joint { .. } => speed,
            };
            (progress.before, progress.impulse) = (speed, 0.0);
        }
        (fastest, bounciest)
    }

    /// Moves the bodies of a bouncing contact back to where they met, with the speed that they had
    /// there. rapier would push them apart, which adds energy and jostles those behind. Moving a
    /// jointed body would open its joints.
    fn back_out(&mut self, index: usize, threshold: Threshold) {
        let Some(Bounce {
            closing,
            restitution,
            gap,
        }) = self.bounce_of(index, threshold)
        else {
            return;
        };
        // An overlap that is deeper than a step's travel did not come from this impact.
        if gap >= 0.0 || -gap > 2.0 * closing * threshold.horizon {
            return;
        }
        let Constraint {
            bodies, jacobian, ..
        } = self.constraints[index];
        // In a heap that loses most of each impact it is not worth what a move costs rapier.
        if restitution < 0.5 && bodies.iter().all(|it| self.bodies[*it].is_open) {
            return;
        }
        let inwards = [jacobian.linear, -jacobian.linear];
        // Only a body that came here by its own motion, and not by this step's bounces, goes back.
        let speeds = [0, 1].map(|end| {
            let body = &self.bodies[bodies[end]];
            let is_free = body.is_open && !body.is_jointed && !body.has_bounced;
            if is_free {
                body.velocity.linear.dot(inwards[end]).max(0.0)
            } else {
                0.0
            }
        });
        for end in [0, 1]
            .into_iter()
            .filter(|end| speeds[*end] > threshold.least_speed)
        {
            let (body, speed) = (&mut self.bodies[bodies[end]], speeds[end]);
            let way = -gap * speed / (speeds[0] + speeds[1]);
            let squared = speed * speed - 2.0 * body.gravity.dot(inwards[end]) * way;
            if squared > 0.0 {
                body.shift -= inwards[end] * way;
                body.velocity.linear += inwards[end] * (squared.sqrt() - speed);
            }
        }
    }

    /// A contact's gap once its bodies have been moved by their `shift`. Other constraints have none.
    fn gap(&self, index: usize) -> f32 {
        let Constraint {
            bodies: [a, b],
            jacobian,
            law,
            ..
        } = &self.constraints[index];
        let Law::Contact { gap, .. } = law else {
            return 0.0;
        };
        gap + jacobian
            .linear
            .dot(self.bodies[*b].shift - self.bodies[*a].shift)
    }

    /// One pass of projected Gauss-Seidel. Returns how many speeds it changed, and the greatest change.
    fn relax(&mut self) -> (usize, f32) {
        let (mut changes, mut greatest) = (0, 0.0_f32);
        for place in 0..self.active.len() {
            let index = self.active[place];
            let Constraint {
                law,
                mass,
                progress,
                ..
            } = self.constraints[index];
            let [least, most] = match law {
                Law::Contact { .. } => [0.0, f32::MAX],
                Law::Friction { coefficient, .. } => {
                    let most = coefficient * self.constraints[index - 1].progress.impulse;
                    [-most, most]
                }
                Law::Joint { bounds } => bounds.map(|bound| bound - progress.total),
            };
            let wanted = progress.impulse + (progress.target - self.speed(index)) * mass;
            let change = wanted.max(least).min(most) - progress.impulse;
            if change != 0.0 {
                self.apply(index, change);
                (changes, greatest) = (changes + 1, greatest.max(change.abs() / mass));
            }
        }
        (changes, greatest)
    }

    /// Adds the wave's impulses to the totals, and makes the bodies that they moved the next front.
    /// Restitution at several points at once can create energy, so they are first scaled down until
    /// it does not. A restitution above 1 is allowed its gain.
    fn end_wave(&mut self, restitution: f32) {
        // With its impulses scaled by s, the wave adds s * work + s² * curve / 2 of energy.
        let (mut work, mut curve) = (0.0, 0.0);
        for &index in &self.active {
            let Constraint { law, progress, .. } = self.constraints[index];
            work += progress.impulse
                * match law {
                    Law::Contact { .. } => progress.before,
                    Law::Friction { surface_speed, .. } => progress.before - surface_speed,
                    Law::Joint { .. } => 0.0,
                };
            curve += progress.impulse * (self.speed(index) - progress.before);
        }
        let most = (1.0 + restitution.max(1.0)) * -work / curve;
        let scale = if most < 1.0 { most.max(0.0) } else { 1.0 };
        self.front.clear();
        self.wave += 1;
        while let Some(index) = self.active.pop() {
            let Constraint {
                bodies, progress, ..
            } = self.constraints[index];
            if progress.impulse != 0.0 {
                self.apply(index, progress.impulse * (scale - 1.0));
                self.constraints[index].progress.total += progress.impulse * scale;
                for body in bodies {
                    self.bodies[body].has_bounced = true;
                    self.reach(body);
                }
            }
        }
    }

    fn speed(&self, index: usize) -> f32 {
        let Constraint {
            bodies, jacobian, ..
        } = &self.constraints[index];
        jacobian.speed(bodies.map(|body| self.bodies[body].velocity))
    }

    fn apply(&mut self, index: usize, impulse: f32) {
        let constraint = &mut self.constraints[index];
        constraint.progress.impulse += impulse;
        for (end, impulse) in [-impulse, impulse].into_iter().enumerate() {
            let SolverBody {
                inverse_mass,
                velocity,
                ..
            } = &mut self.bodies[constraint.bodies[end]];
            velocity.linear += constraint.jacobian.linear * (impulse * inverse_mass.linear);
            velocity.angular += constraint.jacobian.levers[end] * impulse * inverse_mass.angular;
        }
    }
}

/// The separating speed that has the same effect as a bounce at the surface, for a body that is not
/// exactly there. `fall` is the energy per kilogram that gravity adds on the way to the surface.
fn rebound(speed: f32, restitution: f32, fall: f32) -> f32 {
    let gained = (2.0 * fall).max(-speed * speed);
    let kept = restitution * restitution * (speed * speed + gained);
    (kept - gained).max(0.0).sqrt()
}
