//! Advances a state by one tick.

use super::{Game, State, Tick, TickInput, TickOutput};
use crate::control::Control;
use crate::error::{Error, Result, catch_panic};
use crate::input::{InputEvent, Message};

/// Applies `input`, runs the game's rules and then the physics, and leaves in `output` what the
/// rules asked for.
///
/// After an error, which includes a panic, the state is half done and must not be stepped again.
pub(crate) fn step<G: Game>(
    state: &mut State<G>,
    input: &TickInput,
    output: &mut TickOutput<G::Cue>,
) -> Result<()> {
    output.clear();
    state.tick += 1;
    state.dt = input.timing.dt;
    state.world.set_rate(input.timing.rate);
    catch_panic(|| {
        apply_input(state, input)?;
        run_game(state, output)?;
        check_online_rules(state, input)?;
        remember_output(state, output)?;
        state.world.step(state.dt)
    })
}

fn apply_input<G>(state: &mut State<G>, input: &TickInput) -> Result<()> {
    // The body that was picked in an earlier tick may be gone by now.
    let last_pick = InputEvent::Picked(state.input.picked());
    state.input.begin();
    for &event in std::iter::once(&last_pick).chain(&input.events) {
        state.input.apply(state.resolve_pick(event));
    }
    for message in &input.messages {
        match message {
            Message::Command(command) => state.input.commands.push(command.clone()),
            Message::Save(save) => _ = state.saved.set(save)?,
            Message::Reload(files) => state.input.reloaded = Some(files.clone()),
            Message::Online(actions) => state.input.go_online(actions),
            Message::Offline => state.input.go_offline(),
            Message::Seat(player, event) => state.input.apply_seat_event(*player, event),
        }
    }
    state.resolve_seats_picks();
    state.input.set_bindings(state.saved.bindings());
    Ok(())
}

fn run_game<G: Game>(state: &mut State<G>, output: &mut TickOutput<G::Cue>) -> Result<()> {
    let mut events = std::mem::take(&mut output.scratch);
    events.clear();
    // They wait for a tick in which time passes, since a game may skip its rules in any other.
    if !state.dt.is_zero() {
        events.extend_from(state.world.events());
    }
    let epoch = state.world.snapshot().epoch();
    state.game.tick(&mut Tick {
        world: &mut state.world,
        input: &state.input,
        contacts: &events.contacts,
        lost: &events.lost,
        broken: &events.broken,
        number: state.tick,
        dt: state.dt,
        saved: &mut state.saved,
        output,
    })?;
    state.is_cut = state.world.snapshot().epoch() != epoch;
    output.scratch = events;
    output.sounds.refused.take().map_or(Ok(()), Err)
}

/// Fails if an online tick did what would not come out the same on every machine.
fn check_online_rules<G>(state: &State<G>, input: &TickInput) -> Result<()> {
    let Some(seats) = &state.input.seats else {
        return Ok(());
    };
    seats.check_reads()?;
    if state.world.rate() != input.timing.rate {
        let problem = format!(
            "cannot change in a room; give every world of the game the first one's {} Hz",
            input.timing.rate.hz()
        );
        return Err(Error::invalid("the tick rate", problem));
    }
    Ok(())
}

/// Some outputs hold until a later tick changes them. Those are part of the state too.
fn remember_output<G: Game>(state: &mut State<G>, output: &TickOutput<G::Cue>) -> Result<()> {
    if !output.sounds.list.is_empty() {
        state.loops.follow(&output.sounds.list);
    }
    for control in &output.controls {
        match *control {
            Control::TickHz(hz) => state.world.set_tick_hz(hz)?,
            Control::TimeScale(scale) => state.time_scale = Some(scale),
            _ => {}
        }
    }
    Ok(())
}
