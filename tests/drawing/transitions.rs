//! Fades and wipes between two screens.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Harness, Result, Transition};

use crate::support::*;

const LENGTH: Duration = Duration::from_millis(600);

/// Changes from a red screen to a blue one during a pause. Gives the pixels at the left and the right
/// edge after each 50 ms, and how often the screen changed.
fn edges(mut screens: Transition<Color>) -> Result<(Vec<[u32; 2]>, u32)> {
    let options = RunOptions::new().control(Control::Paused(true));
    let mut harness = Harness::new(Simulation::new(stage(), ()), options)?;
    harness.set_screen_size(WIDTH, HEIGHT)?;
    screens.go_to(Color::BLUE);
    let (mut edges, mut changes) = (Vec::new(), 0);
    for _ in 0..14 {
        harness.play(Duration::from_millis(50), |frame| {
            (frame.screen()).shape(&Shape::circle(999.0), Vec2::ZERO, *screens.current());
            changes += u32::from(screens.draw(frame));
            Ok(())
        })?;
        let shot = harness.screenshot().unwrap();
        edges.push([0, WIDTH - 1].map(|x| at(shot.pixels(), x, 50) & 0xff_ffff));
    }
    assert!(!screens.is_running());
    harness.play(LENGTH, |_| unreachable!("nothing moves any more"))?;
    Ok((edges, changes))
}

#[test]
fn a_fade_darkens_one_screen_and_brightens_the_next() -> Result<()> {
    let (edges, changes) = edges(Transition::fade(Color::RED, LENGTH))?;
    assert_eq!(changes, 1);
    let reds = Vec::from_iter(edges.iter().map(|[left, _]| left >> 16));
    let blues = Vec::from_iter(edges.iter().map(|[left, _]| left & 0xff));
    assert!(reds.is_sorted_by(|a, b| a >= b) && blues.is_sorted());
    assert!(
        reds[0] > 230 && (100..190).contains(&reds[2]) && reds[6] == 0,
        "{reds:?}"
    );
    assert!(
        blues[5] == 0 && (70..160).contains(&blues[8]) && blues[13] == 255,
        "{blues:?}"
    );
    Ok(())
}

#[test]
fn a_wipe_crosses_the_screen_one_way() -> Result<()> {
    let (edges, changes) =
        edges(Transition::wipe(Color::RED, LENGTH, Vec2::X).color(Color::WHITE))?;
    let (red, blue, white) = (0xff0000, 0x0000ff, 0xffffff);
    assert_eq!(
        [edges[2], edges[8], edges[13]],
        [[white, red], [blue, white], [blue, blue]]
    );
    assert_eq!(changes, 1);
    Ok(())
}
