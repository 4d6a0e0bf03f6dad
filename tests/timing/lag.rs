//! The thread answers input about as soon as one thread would, and stays even while it does.

use std::ops::RangeInclusive;
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Harness, Link, Loop, Result, Rng};

use crate::support::*;
use crate::zigzag::{self, Shown, Zigzag};

const LIGHT: RangeInclusive<Duration> = Duration::from_micros(200)..=Duration::from_micros(200);

struct Player {
    harness: Harness<Zigzag>,
    fps: f64,
    /// How long each of a frame's ticks holds it up.
    wait: f64,
    rng: Rng,
    keys: Vec<f64>,
    frames: Vec<Shown>,
}

impl Player {
    fn new(
        (tick_hz, fps): (f64, f64),
        cost: RangeInclusive<Duration>,
        run_loop: Loop,
        link: Link,
    ) -> Result<Self> {
        let options = at_fps(fps).link(link).control(Control::Loop(run_loop));
        let simulation = Simulation::new(weightless(tick_hz)?, Zigzag::default());
        let mut harness = Harness::new(simulation, options)?;
        let mean_cost = (*cost.start() + *cost.end()).as_secs_f64() / 2.0;
        harness.set_tick_cost(cost);
        Ok(Self {
            harness,
            fps,
            wait: mean_cost * f64::from(u8::from(run_loop == Loop::Fixed)),
            rng: Rng::new(1),
            keys: Vec::new(),
            frames: Vec::new(),
        })
    }

    fn watch(&mut self, time: Duration) -> Result<()> {
        let mut ticks = self.harness.simulation().ticks();
        self.harness.run(time, |frame| {
            let before = std::mem::replace(&mut ticks, frame.stats().ticks);
            let ran = ticks.saturating_sub(before);
            let due = self.frames.len() as f64 / self.fps;
            (self.frames).push(Shown::new(frame, due + ran as f64 * self.wait));
        })
    }

    fn turn(&mut self) {
        self.keys.push(self.harness.now().as_secs_f64());
        self.harness.send(zigzag::TURN);
    }

    fn play(mut self, turns: usize) -> Result<Self> {
        for _ in 0..turns {
            let leg = Duration::from_secs_f32(self.rng.range(zigzag::LEG));
            self.watch(leg)?;
            self.turn();
        }
        Ok(self)
    }

    fn lag_ms(&self) -> f64 {
        1000.0 * zigzag::lag(&self.keys, &self.frames)
    }

    fn advances(&self) -> Vec<f64> {
        let pairs = self.frames.windows(2);
        pairs.map(|pair| pair[1].time - pair[0].time).collect()
    }
}

/// How much longer the thread takes to answer than the fixed loop, in milliseconds.
fn extra_lag(rates: (f64, f64), cost: RangeInclusive<Duration>, link: Link) -> Result<f64> {
    let [threaded, fixed] = [Loop::Threaded, Loop::Fixed]
        .map(|run_loop| Player::new(rates, cost.clone(), run_loop, link)?.play(1000));
    let (threaded, fixed) = (threaded?.lag_ms(), fixed?.lag_ms());
    println!("{rates:?}, {cost:?}, {link:?}: {threaded:.2} ms, and {fixed:.2} ms on one thread");
    Ok(threaded - fixed)
}

#[test]
fn light_ticks_lag_as_little_as_on_one_thread() -> Result<()> {
    let mut worst = f64::MIN;
    for tick_hz in [30.0, 60.0] {
        for fps in [59.0, 60.0, 144.0] {
            for link in [Link::Channel, Link::Triple] {
                worst = worst.max(extra_lag((tick_hz, fps), LIGHT, link)?);
            }
        }
    }
    assert!(worst <= 1.5, "{worst} ms");
    Ok(())
}

#[test]
fn ticks_that_vary_add_little_lag() -> Result<()> {
    for link in [Link::Channel, Link::Triple] {
        let extra = extra_lag((60.0, 59.0), ms(2)..=ms(6), link)?;
        assert!(extra <= 3.0, "{link:?}: {extra} ms");
    }
    Ok(())
}

#[test]
fn held_ticks_keep_the_picture_even() -> Result<()> {
    for (rates, cost) in [
        ((30.0, 60.0), ms(3)..=ms(20)),
        ((30.0, 59.0), ms(3)..=ms(20)),
        ((60.0, 144.0), ms(2)..=ms(10)),
        ((240.0, 60.0), ms(1)..=ms(4)),
        ((240.0, 59.0), LIGHT),
    ] {
        for link in [Link::Channel, Link::Triple] {
            let player = Player::new(rates, cost.clone(), Loop::Threaded, link)?.play(1000)?;
            let advances = player.advances();
            let even = even_share(&advances, 1.0 / rates.1);
            assert!(even >= 0.999, "{rates:?}, {link:?}: {even}");
            assert_no_jump(&advances, 1.0 / rates.1);
        }
    }
    Ok(())
}

#[test]
fn one_slow_tick_in_200_seldom_shows() -> Result<()> {
    for is_regular in [true, false] {
        for fps in [59.0, 60.0, 144.0] {
            let mut player = Player::new((60.0, fps), LIGHT, Loop::Threaded, Link::Channel)?;
            player.turn();
            let mut rng = Rng::new(3);
            for tick in 0..36_000 {
                let is_slow = match is_regular {
                    true => tick % 200 == 0,
                    false => rng.range(0.0..200.0) < 1.0,
                };
                (player.harness).set_tick_cost(if is_slow { ms(8)..=ms(8) } else { LIGHT });
                while player.harness.simulation().ticks() <= tick {
                    player.watch(ms(2))?;
                }
            }
            let even = even_share(&player.advances(), 1.0 / fps);
            println!("{fps} fps, regular {is_regular}: {even:.4}");
            assert!(even >= 0.995, "{fps} fps, regular {is_regular}: {even}");
        }
    }
    Ok(())
}

#[test]
fn holds_neither_lose_ticks_nor_wait_for_stalled_frames() -> Result<()> {
    let mut player = Player::new((60.0, 59.0), LIGHT, Loop::Threaded, Link::Channel)?;
    player.turn();
    player.watch(secs(3600))?;
    // Frames that stop let the last hold run out.
    player.harness.stall_frames(secs(10));
    player.watch(ms(5008))?;
    assert_eq!(player.harness.simulation().ticks(), 60 * 3605);
    Ok(())
}

#[test]
fn the_reported_lag_is_the_measured_one() -> Result<()> {
    for (rates, cost, run_loop) in [
        ((60.0, 59.0), LIGHT, Loop::Threaded),
        ((60.0, 144.0), LIGHT, Loop::Threaded),
        ((30.0, 59.0), ms(3)..=ms(20), Loop::Threaded),
        ((60.0, 59.0), ms(2)..=ms(6), Loop::Fixed),
    ] {
        let player = Player::new(rates, cost, run_loop, Link::Channel)?.play(1000)?;
        let reported = 1000.0 * player.harness.report().lag.p50.as_secs_f64();
        let measured = player.lag_ms();
        assert!(
            (reported - measured).abs() < 1.5,
            "{rates:?}, {run_loop:?}: {reported} ms for {measured}"
        );
    }
    Ok(())
}
