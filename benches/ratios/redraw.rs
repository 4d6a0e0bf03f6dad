//! A full redraw beside vello_cpu, on the same instruction set, and beside a plain fill.

use std::time::Duration;

use crate::drawing::{self, Fill, Ours, Scene, Vello};
use crate::table::{Row, Target, grouped, median};

const TURNS: usize = 15;
/// The median of a turn is then a frame that follows one of its own kind.
const FRAMES_A_TURN: usize = 3;

pub fn rows() -> tickframe::Result<Vec<Row>> {
    let (mut rows, mut fill, set) = (Vec::new(), Fill::default(), drawing::instruction_set());
    for scene in Scene::ALL {
        let mut ours = Ours::new(scene, set)?;
        let mut vello = Vello::new(&ours, set);
        let [ours, vello, fill] =
            in_turns([&mut || ours.frame(), &mut || vello.frame(), &mut || {
                fill.frame()
            }]);
        let least = match scene {
            Scene::Bodies(..2_000) => 2.5,
            Scene::Bodies(..10_000) => 4.5,
            Scene::Bodies(50_000..) => 7.0,
            _ => 6.0,
        };
        let (count, things) = scene.things();
        rows.push(Row {
            note: format!("{:.1}× a plain fill", ours.div_duration_f64(fill)),
            ..beside_vello(
                &format!("{} {things}", grouped(count)),
                [ours, vello],
                least,
            )
        });
    }
    Ok(rows)
}

pub fn beside_vello(things: &str, [ours, vello]: [Duration; 2], least: f64) -> Row {
    let work = format!("Redraw, {things}");
    Row::timed(work, ours, ("vello_cpu", vello), Target::AsFast(least))
}

/// The median frame of each side. Each draws one, and returns the time that it took.
pub fn in_turns<const N: usize>(mut sides: [&mut dyn FnMut() -> Duration; N]) -> [Duration; N] {
    let turns = [(); TURNS]
        .map(|()| (sides.each_mut()).map(|frame| median((0..FRAMES_A_TURN).map(|_| frame()))));
    std::array::from_fn(|side| median(turns.map(|turn| turn[side])))
}
