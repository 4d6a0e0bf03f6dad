//! A sequential impulse solver for an impact among a few bodies. It runs in rounds, called waves.
//!
//! In each wave, all closing contacts with restitution rebound together, while joints and inelastic
//! contacts stay rigid. That may set the next contact closing, so an impact travels along a row of
//! balls as in Newton's cradle.

use crate::math::Vec2;
use crate::world::jacobian::{InverseMass, Jacobian};
use crate::world::velocity::Velocity;

/// The budget of constraint updates for one wave. A small group thus gets enough iterations to
/// converge.
const WORK_A_WAVE: usize = 1600;

#[derive(Clone, Copy, Debug)]
pub(super) struct SolverBody {
    pub inverse_mass: InverseMass,
    pub velocity: Velocity,
    pub gravity: Vec2,
    /// How far it is to be moved, to undo an overlap.
    pub shift: Vec2,
}

/// The kind of a constraint.
#[derive(Clone, Copy, Debug)]
pub(super) enum Law {
    Contact {
        restitution: f32,
        /// The separation in metres, negative for penetration.
        gap: f32,
    },
    /// Must come directly after its contact in the list of constraints.
    Friction {
        coefficient: f32,
        surface_speed: f32,
    },
    /// Holds the speed along the Jacobian constant, with a total impulse within `bounds`.
    Joint { bounds: [f32; 2] },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Constraint {
    pub bodies: [usize; 2],
    pub jacobian: Jacobian,
    pub law: Law,
    /// The sum of its impulses in all waves.
    pub total: f32,
    /// Its greatest closing speed in any wave.
    pub closing: f32,
    /// The effective mass along the Jacobian.
    mass: f32,
    /// In this wave: its speed at the start, the speed that it must reach, and its impulse.
    before: f32,
    target: f32,
    impulse: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Solver {
    pub bodies: Vec<SolverBody>,
    pub constraints: Vec<Constraint>,
    /// The constraints that take part in this wave.
    active: Vec<usize>,
}

impl Solver {
    pub(super) fn clear(&mut self) {
        self.bodies.clear();
        self.constraints.clear();
    }

    pub(super) fn add(&mut self, bodies: [usize; 2], jacobian: Jacobian, law: Law) {
        let response =
            jacobian.response(jacobian, bodies.map(|body| self.bodies[body].inverse_mass));
        self.constraints.push(Constraint {
            bodies,
            jacobian,
            law,
            total: 0.0,
            closing: 0.0,
            mass: if response > 0.0 {
                response.recip()
            } else {
                0.0
            },
            before: 0.0,
            target: 0.0,
            impulse: 0.0,
        });
    }

    /// Runs waves until nothing bounces, up to a limit. A contact does not bounce if it closes
    /// slower than `least_speed`, or would take longer than `horizon` seconds to touch.
    pub(super) fn solve(&mut self, least_speed: f32, horizon: f32) {
        self.back_out(least_speed);
        for _ in 0..16 + 2 * self.bodies.len() {
            let Some((fastest, restitution)) = self.begin_wave(least_speed, horizon) else {
                return;
            };
            for _ in 0..(WORK_A_WAVE / self.active.len()).max(8) {
                if self.relax() < 1e-6 * fastest {
                    break;
                }
            }
            self.end_wave(restitution);
        }
    }

    /// Moves each penetrating body back to the surface that it hit, with the speed that it had
    /// there. rapier would push the bodies apart, which adds energy and jostles those behind.
    fn back_out(&mut self, least_speed: f32) {
        for index in 0..self.constraints.len() {
            let Constraint {
                bodies,
                jacobian,
                law,
                ..
            } = self.constraints[index];
            let Law::Contact { restitution, gap } = law else {
                continue;
            };
            let depth = -self.after_shifts(index, gap);
            if restitution == 0.0 || depth <= 0.0 || -self.speed(index) <= least_speed {
                continue;
            }
            let inwards = [jacobian.linear, -jacobian.linear];
            let speeds = [0, 1].map(|end| {
                let body = &self.bodies[bodies[end]];
                if body.inverse_mass.linear > 0.0 {
                    body.velocity.linear.dot(inwards[end]).max(0.0)
                } else {
                    0.0
                }
            });
            for end in [0, 1].into_iter().filter(|end| speeds[*end] > least_speed) {
                let (body, speed) = (&mut self.bodies[bodies[end]], speeds[end]);
                let way = depth * speed / (speeds[0] + speeds[1]);
                let squared = speed * speed - 2.0 * body.gravity.dot(inwards[end]) * way;
                if squared > 0.0 {
                    body.shift -= inwards[end] * way;
                    body.velocity.linear += inwards[end] * (squared.sqrt() - speed);
                }
            }
        }
    }

    /// A contact's `gap` once its bodies have been moved by their `shift`.
    fn after_shifts(&self, index: usize, gap: f32) -> f32 {
        let Constraint {
            bodies: [a, b],
            jacobian,
            ..
        } = self.constraints[index];
        gap + jacobian
            .linear
            .dot(self.bodies[b].shift - self.bodies[a].shift)
    }

    /// Chooses the wave's constraints and their target speeds. Returns the greatest closing speed
    /// and restitution, or `None` if nothing bounces.
    fn begin_wave(&mut self, least_speed: f32, horizon: f32) -> Option<(f32, f32)> {
        self.active.clear();
        let (mut fastest, mut bounciest, mut bounces) = (0.0_f32, 0.0_f32, false);
        for index in 0..self.constraints.len() {
            let speed = self.speed(index);
            let Constraint {
                bodies: [a, b],
                jacobian,
                law,
                total,
                ..
            } = self.constraints[index];
            let target = match law {
                Law::Contact { restitution, gap } => {
                    let gap = self.after_shifts(index, gap);
                    // The least closing speed that crosses the gap within `horizon`.
                    let slack = gap.max(0.0) / horizon;
                    bounces = restitution > 0.0 && -speed > least_speed.max(slack);
                    if bounces {
                        (fastest, bounciest) = (fastest.max(-speed), bounciest.max(restitution));
                        let closing = &mut self.constraints[index].closing;
                        *closing = closing.max(-speed);
                        let pull =
                            (self.bodies[a].gravity - self.bodies[b].gravity).dot(jacobian.linear);
                        let fall = if total == 0.0 {
                            pull.max(0.0) * gap
                        } else {
                            0.0
                        };
                        Some(rebound(speed, restitution, fall))
                    } else {
                        (restitution == 0.0).then_some(speed.min(-slack))
                    }
                }
                Law::Friction { surface_speed, .. } => bounces.then_some(surface_speed),
                Law::Joint { .. } => Some(speed),
            };
            if let Some(target) = target {
                let constraint = &mut self.constraints[index];
                (constraint.before, constraint.target, constraint.impulse) = (speed, target, 0.0);
                self.active.push(index);
            }
        }
        (fastest > 0.0).then_some((fastest, bounciest))
    }

    /// One pass of projected Gauss-Seidel. Returns the greatest change of speed that it made.
    fn relax(&mut self) -> f32 {
        let mut greatest = 0.0_f32;
        for place in 0..self.active.len() {
            let index = self.active[place];
            let constraint = self.constraints[index];
            let [least, most] = match constraint.law {
                Law::Contact { .. } => [0.0, f32::MAX],
                Law::Friction { coefficient, .. } => {
                    let most = coefficient * self.constraints[index - 1].impulse;
                    [-most, most]
                }
                Law::Joint { bounds } => bounds.map(|bound| bound - constraint.total),
            };
            let wanted =
                constraint.impulse + (constraint.target - self.speed(index)) * constraint.mass;
            let change = wanted.max(least).min(most) - constraint.impulse;
            if change != 0.0 {
                self.apply(index, change);
                greatest = greatest.max(change.abs() / constraint.mass);
            }
        }
        greatest
    }

    /// Adds the wave's impulses to the totals. Restitution at several points at once can create
    /// energy, so they are first scaled down until it does not. A restitution above 1 is allowed
    /// its gain.
    fn end_wave(&mut self, restitution: f32) {
        // With its impulses scaled by s, the wave adds s * work + s² * curve / 2 of energy.
        let (mut work, mut curve) = (0.0, 0.0);
        for &index in &self.active {
            let Constraint {
                law,
                before,
                impulse,
                ..
            } = self.constraints[index];
            work += impulse
                * match law {
                    Law::Contact { .. } => before,
                    Law::Friction { surface_speed, .. } => before - surface_speed,
                    Law::Joint { .. } => 0.0,
                };
            curve += impulse * (self.speed(index) - before);
        }
        let most = (1.0 + restitution.max(1.0)) * -work / curve;
        let scale = if most < 1.0 { most.max(0.0) } else { 1.0 };
        for place in 0..self.active.len() {
            let index = self.active[place];
            self.apply(index, self.constraints[index].impulse * (scale - 1.0));
            self.constraints[index].total += self.constraints[index].impulse;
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
        constraint.impulse += impulse;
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
