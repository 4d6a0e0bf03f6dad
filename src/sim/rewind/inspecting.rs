//! Answering the viewer.

use super::keyframes::Kind;
use crate::error::{Error, Result};
use crate::inspection::{Ask, BodyFacts, Inspection, STRETCHES, Trail};
use crate::sim::{Game, Simulation};

impl<G: Game> Simulation<G> {
    pub(crate) fn ask(&mut self, ask: Ask) {
        let Some(past) = &mut self.past else {
            return;
        };
        past.has_news = true;
        match ask {
            Ask::Select(body) => past.trail = body.map(Trail::new),
            Ask::Save(save) => past.save_scene = Some(save),
        }
        self.note_trail();
    }

    /// Whether something that a frame shows has changed outside a tick, since this was last asked.
    pub(crate) fn take_news(&mut self) -> bool {
        (self.past.as_mut()).is_some_and(|past| std::mem::take(&mut past.has_news))
    }

    /// `None` unless the viewer is open.
    pub(crate) fn inspect(&self, number: u64) -> Option<Inspection> {
        let past = self.past.as_ref().filter(|_| self.has_viewer)?;
        let (status, trail) = (self.rewind_status()?, past.trail.as_ref());
        let body = trail.and_then(|trail| trail.body(&self.world));
        let next_press = |after: u64| match &self.replayer {
            Some(replayer) => replayer.next_press(after),
            None => past.log.next_press(after),
        };
        let end_of = |stretch: usize| {
            status.first + (status.last - status.first) * stretch as u64 / STRETCHES as u64
        };
        Some(Inspection {
            number,
            presses: std::array::from_fn(|stretch| {
                next_press(end_of(stretch)).is_some_and(|tick| tick <= end_of(stretch + 1))
            }),
            divergence: match self.divergence() {
                Some(Error::Diverged { tick, .. }) => Some(*tick),
                _ => None,
            },
            notice: past.too_large.clone().or_else(|| past.notice.clone()),
            has_selection: trail.is_some(),
            body: body.map(|body| BodyFacts::of(body, &self.world)),
            trail: trail.map_or_else(Vec::new, |trail| trail.up_to(self.ticks, &self.world)),
            game_lines: self.game.inspect(body.map(|body| body.id())),
        })
    }

    pub(in crate::sim) fn note_trail(&mut self) {
        if let Some(trail) = self.past.as_mut().and_then(|past| past.trail.as_mut()) {
            trail.note(self.ticks, &self.world);
        }
    }

    pub(super) fn missing_from_trail(&self) -> Option<u64> {
        let past = self.past.as_ref().filter(|_| self.has_viewer)?;
        (past.trail.as_ref()?).missing(past.keyframes.first()?, self.ticks)
    }

    /// Gets one tick nearer to a whole trail.
    pub(super) fn extend_trail(&mut self) -> Result<()> {
        let (Some(tick), Some(past)) = (self.missing_from_trail(), &mut self.past) else {
            return Ok(());
        };
        match (past.keyframes.get(tick), &mut past.trail) {
            (Some((state, _)), Some(trail)) => trail.note(tick, &state.world),
            _ => self.run_towards(tick, Kind::Passing)?,
        }
        Ok(())
    }
}
