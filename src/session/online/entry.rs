//! Entering a room, and leaving it. Both start the game again from its first state.

use std::hash::Hasher;
use std::time::Duration;

use fnv::FnvHasher;

use super::checks::Checks;
use super::rollback::Rollback;
use crate::control::{Connection, ConnectionState, RoomRequest};
use crate::error::{Error, Result, warn};
use crate::files::Recorder;
use crate::history::History;
use crate::input::{ActionNames, InputEvent, PLAYERS, Player};
use crate::math::check;
use crate::online::{Client, Identity, Online, RoomUrl, TICK_RATES};
use crate::session::play::Play;
use crate::session::present::Session;
use crate::session::rooms::{Pace, Rooms};
use crate::session::simulation::Simulation;
use crate::sim::{Game, State};
use crate::snapshot::Snapshot;
use crate::world::physics_version;

/// The names of all actions together must fit on one line of a recording.
const MOST_ACTIONS: usize = 100;
const LONGEST_ACTION_NAME: usize = 50;

/// The room that a session is in, if any, and what it needs to enter another.
struct OnlineRooms<G: Game> {
    options: Online,
    /// The state before tick 1.
    first: State<G>,
    actions: ActionNames,
    identity: Identity,
    wanted: Option<RoomRequest>,
    /// Whether the run ends if its room fails. A game that chose the room in a menu goes back to that.
    ends_with_room: bool,
    room: Option<Box<Rollback<G>>>,
    /// A room cannot be rewound, so the session's history waits here.
    history: Option<Box<History<G>>>,
    /// Whether a recording has ended with an earlier room, so that the next needs one of its own.
    has_recorded: bool,
}

impl<G: Game + Clone> Simulation<G> {
    /// Lets a [`Runner`](crate::Runner) or a [`Harness`](crate::Harness) play this simulation in a room.
    /// Call it last, when the first world and the game are complete. A replay ignores it.
    ///
    /// When the run ends, the simulation that it hands back stands at the last final tick, offline.
    ///
    /// # Errors
    /// A tick has already run, the tick rate is not from 1 to 240, the number of seats is out of range
    /// or beyond the players who have bindings, or there are over 100 actions.
    pub fn set_online(&mut self, options: Online) -> Result<()> {
        if self.ticks() > 0 {
            return Err(Error::invalid(
                "playing online",
                "must be set before tick 1",
            ));
        }
        if self.session.is_replay() {
            return Ok(());
        }
        self.session.state.world.refresh_snapshot();
        let first = self.session.state.clone();
        let actions = checked_actions(&options, &first)?;
        let invitation = options.invitation().and_then(|url| url.map_err(warn).ok());
        let url = options.room.clone().or(invitation).map(|url| url.text());
        self.session.shown.connection = url.clone().map(Connection::new);
        self.session.rooms = Some(Box::new(OnlineRooms {
            identity: identity(&options, &first, &actions),
            wanted: url.map(|url| RoomRequest::Enter {
                url,
                may_open: true,
            }),
            ends_with_room: options.room.is_some(),
            options,
            first,
            actions,
            room: None,
            history: None,
            has_recorded: false,
        }));
        Ok(())
    }
}

fn checked_actions<G>(options: &Online, first: &State<G>) -> Result<ActionNames> {
    check::within("the tick rate of a room", first.world.tick_hz(), TICK_RATES)?;
    check::within(
        "the most players of a room",
        options.max_players,
        1..=PLAYERS,
    )?;
    check::within(
        "the number of seats",
        options.seats,
        0..=options.max_players,
    )?;
    let bindings = first.saved.bindings();
    let mut local = Player::all().take(options.seats);
    if let Some(player) = local.find(|player| !bindings.players().contains(*player)) {
        let what = format!("player {player} of this machine");
        return Err(Error::invalid(what, "has nothing in `Game::bindings`"));
    }
    let mut names = Vec::from_iter(bindings.actions().map(Box::<str>::from));
    names.sort_unstable();
    names.dedup();
    check::within(
        "the number of actions of an online game",
        names.len(),
        0..=MOST_ACTIONS,
    )?;
    for name in &names {
        check::within(
            "the length of an online action's name",
            name.len(),
            0..=LONGEST_ACTION_NAME,
        )?;
    }
    Ok(names.into())
}

fn identity<G: Game>(options: &Online, first: &State<G>, actions: &ActionNames) -> Identity {
    let mut names = FnvHasher::default();
    names.write(actions.join("\n").as_bytes());
    Identity {
        game: options.game.clone(),
        version: options.version.clone(),
        physics: physics_version(),
        tick_hz: first.world.tick_hz(),
        max_players: options.max_players as u8,
        actions: names.finish(),
        level: options.level.clone(),
        level_checksum: Checks::default().note(first),
    }
}

impl<G: Game + Clone> OnlineRooms<G> {
    fn carry_out(&mut self, request: RoomRequest, session: &mut Session<G>) -> Result<()> {
        self.leave(session)?;
        if session.shown.connection.is_some() && session.state.tick > 0 {
            // Starting again would take back all that the recording has of the room.
            self.has_recorded |= session.journal.recorder.is_some();
            session.journal.finish(&session.state).unwrap_or_else(warn);
        }
        if let Some(history) = session.journal.history.take() {
            self.history = Some(history);
        }
        self.restart(session);
        session.shown.connection = None;
        if let RoomRequest::Enter { url, may_open } = request {
            let url: RoomUrl = url.parse()?;
            self.options.invite_to(Some(&url));
            self.prepare_recorder(session)?;
            session.shown.connection = Some(Connection::new(url.text()));
            let rate = self.first.world.rate();
            let client = Client::new(&self.options, url, self.identity.clone(), rate, may_open);
            let room = Rollback::new(
                client,
                &self.first,
                self.actions.clone(),
                self.options.sends_pointer,
            );
            self.room = Some(Box::new(room));
        } else {
            self.options.invite_to(None);
            self.restore_history(session);
        }
        Ok(())
    }

    fn prepare_recorder(&self, session: &mut Session<G>) -> Result<()> {
        if self.has_recorded && session.journal.recorder.is_none() {
            let recorder = session
                .journal
                .recorder
                .insert(Recorder::on_failure().start()?);
            recorder.after_tick(&session.state);
        }
        if let Some(recorder) = &session.journal.recorder {
            recorder.raise_memory_limit();
        }
        Ok(())
    }

    fn restore_history(&mut self, session: &mut Session<G>) {
        if let Some(mut history) = self.history.take() {
            history.restart(&session.state);
            session.journal.history = Some(history);
        }
    }

    fn restart(&self, session: &mut Session<G>) {
        session.jump_to(self.first.clone());
        if let Some(recorder) = &mut session.journal.recorder {
            recorder.back(&session.state);
        }
        (session.play, session.is_paused_alone, session.ends_paused) =
            (Play::Playing, false, false);
        session.viewer.is_open = false;
        session.viewer.forget_after(0);
        session.shown.continuity.interrupt();
        session.shown.has_news = true;
    }

    /// Gives up the seats, if there are any. The last final tick is then the present.
    fn leave(&mut self, session: &mut Session<G>) -> Result<()> {
        self.room.take().map_or(Ok(()), |room| room.leave(session))
    }

    fn fail(&mut self, reason: &str, session: &mut Session<G>) -> Result<Pace> {
        self.leave(session)?;
        let has_played = session.state.tick > 0;
        let whereabouts = has_played.then(|| session.journal.keep_recording(&session.state));
        let reason = format!("{reason}{}", whereabouts.unwrap_or_default());
        let Some(connection) = &mut session.shown.connection else {
            return Ok(Pace::Offline);
        };
        connection.state = ConnectionState::Failed(reason.as_str().into());
        session.shown.has_news = true;
        if !self.ends_with_room {
            return Ok(Pace::Failed);
        }
        let failure = Error::Online(format!("{}: {reason}", connection.url));
        session.has_ended = true;
        session.finish().unwrap_or_else(warn);
        Err(failure)
    }
}

impl<G: Game + Clone> Rooms<Session<G>> for OnlineRooms<G> {
    fn request(&mut self, request: RoomRequest) {
        (self.wanted, self.ends_with_room) = (Some(request), false);
    }

    fn poll(&mut self, session: &mut Session<G>, now: Duration, due: Duration) -> Result<Pace> {
        let is_in_room = session.shown.connection.is_some();
        if let Some(request) = self
            .wanted
            .take()
            .filter(|it| is_in_room || *it != RoomRequest::Leave)
        {
            self.carry_out(request, session)?;
        }
        match self.room.as_mut().map(|room| room.poll(session, now, due)) {
            Some(Ok(pace)) => Ok(pace),
            Some(Err(reason)) => self.fail(&reason, session),
            None if session.shown.connection.is_some() => Ok(Pace::Failed),
            None => Ok(Pace::Offline),
        }
    }

    fn tick(&mut self, session: &mut Session<G>, events: &[InputEvent]) -> Result<()> {
        self.room
            .as_mut()
            .map_or(Ok(()), |room| room.tick(session, events))
    }

    fn catch_up(&mut self, session: &mut Session<G>) -> Result<()> {
        self.room
            .as_mut()
            .map_or(Ok(()), |room| room.catch_up(session))
    }

    fn end(mut self: Box<Self>, session: &mut Session<G>) -> Result<()> {
        self.leave(session)?;
        self.restore_history(session);
        Ok(())
    }

    fn picture(&self) -> Option<&Snapshot> {
        Some(&self.room.as_ref()?.picture.snapshot)
    }
}
