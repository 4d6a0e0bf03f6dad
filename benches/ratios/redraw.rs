//! A full redraw beside vello_cpu, on the same instruction set, and beside a plain fill.

use std::time::Duration;

use crate::drawing::{self, Fill, Ours, Scene, Vello};
use crate::table::{Row, Target, grouped, median};

pub const TURNS: usize = 7;
/// The median of a turn is then a frame that follows one of its own kind.
const FRAMES_A_TURN: usize = 5;

pub fn rows() -> tickframe::Result<Vec<Row>> {
    let mut rows = Vec::new();
    let mut fill = Fill::default();
    for set in drawing::instruction_sets() {
        for scene in Scene::ALL {
            let mut ours = Ours::new(scene, set)?;
            let mut vello = Vello::new(&ours, set);
            let turns = [(); TURNS].map(|()| {
                [
                    turn(|| ours.frame()),
                    turn(|| vello.frame()),
                    turn(|| fill.frame()),
                ]
            });
            let [ours, vello, fill] = [0, 1, 2].map(|side| median(turns.map(|turn| turn[side])));
            let (count, things, least) = match scene {
                Scene::Bodies(count @ ..2_000) => (count, "bodies", 1.5),
                Scene::Bodies(count @ ..50_000) => (count, "bodies", 3.0),
                Scene::Bodies(count) => (count, "bodies", 4.0),
                Scene::Sprites(count) => (count, "sprites", 3.0),
            };
            let work = format!("Redraw, {} {things}, {set}", grouped(count));
            rows.push(Row {
                note: format!("{:.1}× a plain fill", ours.div_duration_f64(fill)),
                ..Row::timed(work, ours, ("vello_cpu", vello), Target::AsFast(least))
            });
        }
    }
    Ok(rows)
}

pub fn turn(mut frame: impl FnMut() -> Duration) -> Duration {
    median((0..FRAMES_A_TURN).map(|_| frame()))
}
