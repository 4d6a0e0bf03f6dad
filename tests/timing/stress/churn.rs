//! A hundred bodies come and a hundred go in every tick.

use std::collections::{HashSet, VecDeque};
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Error, Harness, Renderer, Result, Surface};

use crate::heap;

const BATCH: usize = 100;
const BATCHES_ALIVE: usize = 3;
const LANES: u64 = 1_000;
const TICK_HZ: u32 = 60;
/// A hash table under churn doubles once, after some hundreds of ticks, and then stays as it is.
const WARM_UP_TICKS: u32 = 1_200;

/// A body's tag says where it stands, so one that is taken for another is out of place.
fn lane(tag: u64) -> f32 {
    (tag % LANES) as f32
}

struct Churn {
    floor: BodyId,
    spawned: u64,
    batches: VecDeque<Vec<(BodyId, u64)>>,
    on_the_floor: HashSet<BodyId>,
}

impl Churn {
    /// Removes in a random order, so that the slots are dealt out anew.
    fn remove_oldest(&mut self, world: &mut World) -> Result<Vec<BodyId>> {
        let full = self.batches.len() == BATCHES_ALIVE;
        let mut batch = self.batches.pop_front_if(|_| full).unwrap_or_default();
        let mut removed = Vec::new();
        while !batch.is_empty() {
            let (id, _) = batch.swap_remove(world.rng().below(batch.len() as u32) as usize);
            world.remove(id)?;
            removed.push(id);
        }
        Ok(removed)
    }

    fn spawn(&mut self, world: &mut World) -> Result<(BodyId, u64)> {
        self.spawned += 1;
        let tag = self.spawned;
        let body = Body::dynamic(Shape::circle(0.25)).at(lane(tag), 0.25);
        Ok((world.spawn(body.tag(tag).name(tag.to_string()))?, tag))
    }
}

impl Game for Churn {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        for contact in tick.contacts {
            let body = contact.other(self.floor).expect("lanes do not touch");
            let is_news = match contact.began {
                true => self.on_the_floor.insert(body),
                false => self.on_the_floor.remove(&body),
            };
            assert!(is_news, "{contact:?} came twice, or without its beginning");
        }
        assert_eq!(self.on_the_floor.len(), self.batches.len() * BATCH);

        let removed = self.remove_oldest(tick.world)?;
        let batch = (0..BATCH).map(|_| self.spawn(tick.world));
        let batch = batch.collect::<Result<_>>()?;
        self.batches.push_back(batch);
        for id in removed {
            assert!(matches!(tick.world.body(id), Err(Error::StaleBody { .. })));
        }
        for &(id, tag) in self.batches.iter().flatten() {
            assert_eq!(tick.world.body(id)?.tag(), tag);
        }
        Ok(())
    }

    fn status(&self) {}
}

fn check(ticks: u32) -> Result<()> {
    let mut world = World::new();
    world.set_tick_hz(TICK_HZ.into())?;
    let length = 2.0 * LANES as f32;
    let floor = world.spawn(Body::fixed(Shape::rect(2.0 * length, 2.0)).at(0.0, -1.0))?;
    let game = Churn {
        floor,
        spawned: 0,
        batches: VecDeque::new(),
        // With room to spare, this never grows and is no part of what is measured.
        on_the_floor: HashSet::with_capacity(8 * BATCH * BATCHES_ALIVE),
    };
    // Frames this slow blend across dropped snapshots.
    let options = RunOptions::new().control(Control::Fps(Some(11.0)));
    let mut harness = Harness::new(Simulation::new(world, game), options)?;
    let (mut renderer, mut pixels) = (Renderer::new(), vec![0; 256 * 16]);
    let mut run = |ticks: u32| {
        harness.run(Duration::from_secs(1) * ticks / TICK_HZ, |sample| {
            for body in sample.bodies().filter(|body| body.id != floor) {
                let astray = (body.pose.position.x - lane(body.tag)).abs();
                assert!(astray < 0.01, "{body:?} is blended with another");
            }
            let surface = Surface::new(&mut pixels, 256, 16).expect("the size is valid");
            (renderer.draw(sample, surface, |_| Ok(()))).expect("nothing more is drawn");
        })
    };

    let (outcome, warm_up) = heap::measure(|| run(WARM_UP_TICKS));
    outcome?;
    let (outcome, rest) = heap::measure(|| run(ticks));
    outcome?;
    // In the shortest run, a byte lost for each body would be more than this.
    assert!(rest.held_bytes < 50_000, "{warm_up:?}, and then {rest:?}");
    assert!(harness.simulation().ticks() >= u64::from(ticks));
    assert_eq!(
        harness.simulation().world().body_count(),
        BATCH * BATCHES_ALIVE + 1
    );
    Ok(())
}

#[test]
fn memory_is_flat_and_no_id_is_confused_as_bodies_come_and_go() -> Result<()> {
    check(600)
}

#[test]
#[ignore = "long"]
fn memory_is_flat_and_no_id_is_confused_for_100_000_ticks() -> Result<()> {
    check(100_000)
}
