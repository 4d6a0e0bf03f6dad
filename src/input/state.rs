//! The sum of the events since the last tick.

use super::bindings::Sign;
use super::finger::{FINGERS, FingerPlace};
use super::pad::{Axes, PLAYERS, PlayerSet};
use super::rebinding::Rebinding;
use super::switches::Switches;
use super::touch_control::{Push, TOUCH_CONTROLS};
use super::{
    Action, ActionNames, Binding, Bindings, Button, Command, Files, Finger, FingerId, InputEvent,
    Key, PadAxis, Player, SeatEvent, Seats, TouchControlId, Value,
};
use crate::error::{Error, Result};
use crate::id::BodyId;
use crate::math::Vec2;
use crate::memory::Census;

const USE_ACTION: &str = "bind it to an action in `Game::bindings`, and read `Input::action_of`";
const USE_COMMAND: &str =
    "read it from `Frame::input`, and send what it means with `Frame::command`";

/// The keyboard, the mouse, the pads, the fingers and the commands as one tick, or one frame, sees them.
///
/// Each press and each release is seen exactly once. A key that went down and up between two
/// ticks is both `pressed` and `released` in the next. One that went down behind a menu, or while
/// the run was in the past, is `held` afterwards without being `pressed`.
///
/// An [online](crate::Tick::is_online) tick can read each player's actions, pointer, picked body and
/// commands. Reading a device or the screen fails it, since those differ from machine to machine.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    held: Switches,
    pressed: Switches,
    released: Switches,
    text: String,
    pointer: Vec2,
    screen_pointer: Vec2,
    screen_size: Vec2,
    picked: Option<BodyId>,
    wheel: Vec2,
    /// `None` while unplugged.
    pads: [Option<Axes>; PLAYERS],
    fingers: [FingerPlace; FINGERS],
    /// How far apart the first two fingers were before this tick's events.
    spread_before: Option<f32>,
    /// The value of each touch control, by its index.
    touch_controls: [Vec2; TOUCH_CONTROLS],
    pub(crate) commands: Vec<Command>,
    pub(crate) reloaded: Option<Files>,
    pub(crate) bindings: Bindings,
    rebinding: Rebinding,
    /// Whether the latest press was on the keyboard or the mouse.
    is_at_desk: bool,
    /// `None` unless it is that of an online tick.
    pub(crate) seats: Option<Box<Seats>>,
    /// In the first tick that goes on offline from a room, the players that the room had.
    pub(crate) former_players: Option<PlayerSet>,
}

impl Input {
    /// Whether `key` went down since the last tick.
    #[track_caller]
    pub fn pressed(&self, key: Key) -> bool {
        self.note_local_read("a key", USE_ACTION);
        self.pressed.meets(Switches::of(Player::ONE, key))
    }

    /// Whether `key` is down.
    #[track_caller]
    pub fn held(&self, key: Key) -> bool {
        self.note_local_read("a key", USE_ACTION);
        self.held.meets(Switches::of(Player::ONE, key))
    }

    /// Whether `key` came up since the last tick.
    #[track_caller]
    pub fn released(&self, key: Key) -> bool {
        self.note_local_read("a key", USE_ACTION);
        self.released.meets(Switches::of(Player::ONE, key))
    }

    /// -1 while only `negative` is held, 1 while only `positive` is, else 0.
    #[track_caller]
    pub fn axis(&self, negative: Key, positive: Key) -> f32 {
        f32::from(self.held(positive)) - f32::from(self.held(negative))
    }

    /// Whether `button` went down since the last tick.
    #[track_caller]
    pub fn button_pressed(&self, button: Button) -> bool {
        self.note_local_read("a mouse button", USE_ACTION);
        self.pressed.meets(Switches::of(Player::ONE, button))
    }

    /// Whether `button` is down.
    #[track_caller]
    pub fn button_held(&self, button: Button) -> bool {
        self.note_local_read("a mouse button", USE_ACTION);
        self.held.meets(Switches::of(Player::ONE, button))
    }

    /// Whether `button` came up since the last tick.
    #[track_caller]
    pub fn button_released(&self, button: Button) -> bool {
        self.note_local_read("a mouse button", USE_ACTION);
        self.released.meets(Switches::of(Player::ONE, button))
    }

    /// What was typed since the last tick.
    #[track_caller]
    pub fn text(&self) -> &str {
        self.note_local_read("typed text", USE_COMMAND);
        &self.text
    }

    /// The pointer in the world, in metres, by the picture that the user saw.
    #[track_caller]
    pub fn pointer(&self) -> Vec2 {
        self.note_local_read("the pointer", "read `Input::pointer_of`");
        self.pointer
    }

    /// The pointer on the screen, in logical pixels from the top left.
    #[track_caller]
    pub fn screen_pointer(&self) -> Vec2 {
        self.note_local_read("the pointer's place on the screen", USE_COMMAND);
        self.screen_pointer
    }

    /// The screen's width and height in logical pixels, or zero where there is no screen.
    #[track_caller]
    pub fn screen_size(&self) -> Vec2 {
        self.note_local_read("the screen's size", USE_COMMAND);
        self.screen_size
    }

    /// The body that was drawn under the pointer at the latest click, if it still exists.
    #[track_caller]
    pub fn picked(&self) -> Option<BodyId> {
        self.note_local_read("the picked body", "read `Input::picked_of`");
        self.picked
    }

    /// The [pointer](Self::pointer) of any player. Offline, all players share one.
    pub fn pointer_of(&self, player: Player) -> Vec2 {
        (self.seats.as_ref()).map_or(self.pointer, |seats| seats.pointers[player.index()])
    }

    /// The body that any player [picked](Self::picked). Offline, all players share one.
    pub fn picked_of(&self, player: Player) -> Option<BodyId> {
        (self.seats.as_ref()).map_or(self.picked, |seats| seats.picks[player.index()])
    }

    /// Notches that the wheel turned since the last tick; positive y is away from the user.
    #[track_caller]
    pub fn wheel(&self) -> Vec2 {
        self.note_local_read("the wheel", USE_COMMAND);
        self.wheel
    }

    /// The fingers that are on the screen, or were lifted since the last tick, in the order of their ids.
    /// Those on a [touch control](crate::TouchControl) are left out, and for a tick those on a menu too.
    #[track_caller]
    pub fn fingers(&self) -> impl Iterator<Item = Finger> + Clone {
        let remedy = "add a `TouchControl` to `Game::bindings`, or read `Input::pointer_of`";
        self.note_local_read("the fingers", remedy);
        let all = FingerId::all().zip(&self.fingers).map(|(id, place)| {
            let switch = Switches::of_finger(id);
            Finger {
                id,
                position: place.world,
                screen_position: place.screen,
                pressed: self.pressed.meets(switch),
                held: self.held.meets(switch),
                released: self.released.meets(switch),
            }
        });
        all.filter(|finger| finger.held || finger.released)
    }

    /// By what factor the first two fingers have moved apart on the screen since the last tick: to zoom
    /// by. It is 1 unless two were down all that time.
    #[track_caller]
    pub fn pinch(&self) -> f32 {
        let is_steady = self.fingers().all(|it| !it.pressed && !it.released);
        match (self.spread_before, self.spread()) {
            (Some(before), Some(now)) if is_steady => now / before,
            _ => 1.0,
        }
    }

    /// The first player's `action`.
    ///
    /// # Errors
    /// The game's [bindings](crate::Game::bindings) do not name it.
    pub fn action(&self, action: &str) -> Result<Action> {
        self.action_of(Player::ONE, action)
    }

    /// Any player's `action`. Online, it is whatever that player's own machine has bound to it, and that
    /// of an empty seat is at rest.
    ///
    /// # Errors
    /// The game's [bindings](crate::Game::bindings) do not name it: for that player, or online for any.
    pub fn action_of(&self, player: Player, action: &str) -> Result<Action> {
        let Some(seats) = &self.seats else {
            let bound = self.bound_action(player, action);
            return bound.ok_or_else(|| self.bindings.unknown(player, action));
        };
        // A recording of a room may be older than the action.
        let is_known = || self.bindings.actions().any(|known| known == action);
        let found = seats
            .action(player, action)
            .or_else(|| is_known().then(Action::default));
        found.ok_or_else(|| {
            let problem = "is not in `Game::bindings`, or is only the negative side of an action";
            Error::invalid(format!("the action \"{action}\""), problem)
        })
    }

    /// What is bound to each action now.
    pub fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    /// Something that went down since the last tick, on any device.
    #[track_caller]
    pub fn any_pressed(&self) -> Option<Binding> {
        self.note_local_read("a key", USE_ACTION);
        let mut all = Binding::all().take_while(|_| self.pressed != Switches::NONE);
        all.find(|it| Player::all().any(|player| self.pressed.meets(Switches::of(player, *it))))
    }

    /// Whether `player` has a pad plugged in.
    #[track_caller]
    pub fn has_pad(&self, player: Player) -> bool {
        self.note_local_read("a pad", USE_ACTION);
        self.pads[player.index()].is_some()
    }

    /// A button or a trigger of `player`'s pad.
    #[track_caller]
    pub fn pad(&self, player: Player, button: impl Into<Binding>) -> Action {
        self.note_local_read("a pad", USE_ACTION);
        self.sum(
            [player].into_iter(),
            [&[button.into()], &[]],
            std::iter::empty(),
            Switches::NONE,
        )
    }

    /// The left stick of `player`'s pad, with y up and a length of at most 1. Its dead zone is
    /// round, and 15% of its reach.
    #[track_caller]
    pub fn left_stick(&self, player: Player) -> Vec2 {
        self.note_local_read("a pad", USE_ACTION);
        self.axes(player).stick(PadAxis::LeftX, PadAxis::LeftY)
    }

    /// The same for the right stick.
    #[track_caller]
    pub fn right_stick(&self, player: Player) -> Vec2 {
        self.note_local_read("a pad", USE_ACTION);
        self.axes(player).stick(PadAxis::RightX, PadAxis::RightY)
    }

    /// The value of the last command of this name that came since the last tick. A frame sees none.
    pub fn command(&self, name: &str) -> Option<&Value> {
        let command = self.commands.iter().rfind(|command| *command.name == *name);
        command.map(|command| &command.value)
    }

    /// The same, of those that `player` sent.
    pub fn command_of(&self, player: Player, name: &str) -> Option<&Value> {
        let mut own = self
            .commands
            .iter()
            .filter(|command| command.player == player);
        own.rfind(|command| *command.name == *name)
            .map(|command| &command.value)
    }

    /// Every command that came since the last tick, in order.
    pub fn commands(&self) -> &[Command] {
        &self.commands
    }

    /// The scene or the map that a `Watcher` has found saved since the last tick. It is recorded like
    /// a command. [`World::reload`](crate::World::reload) takes it.
    pub fn reloaded(&self) -> Option<&Files> {
        self.reloaded.as_ref()
    }

    /// What this machine's devices say of `action`, if `player` has it.
    pub(crate) fn bound_action(&self, player: Player, action: &str) -> Option<Action> {
        let sides = self.bindings.sides(player, action)?;
        let pads = self.bindings.pads_of(player);
        let pushes = self.bindings.pushes(player, action);
        let mut state = self.sum(pads, sides, pushes, self.rebinding.ignored());
        state.released |=
            (state.pressed || !state.held) && self.rebinding.has_released(player, action);
        Some(state)
    }

    /// To be called once for each tick, before or after its events.
    pub(crate) fn set_bindings(&mut self, bindings: &Bindings) {
        self.rebinding.change(&self.bindings, bindings);
        self.bindings.clone_from(bindings);
    }

    /// Whether `player` seems to play with a pad. One who plays alone does not, if the latest press
    /// was on the keyboard or the mouse.
    pub(crate) fn is_using_pad(&self, player: Player) -> bool {
        let mut pads = self.bindings.pads_of(player);
        let is_alone = pads.clone().count() > 1;
        !(is_alone && self.is_at_desk) && pads.any(|pad| self.pads[pad.index()].is_some())
    }

    pub(crate) fn is_finger_down(&self, finger: FingerId) -> bool {
        self.held.meets(Switches::of_finger(finger))
    }

    /// Fails the tick, if that is online.
    #[track_caller]
    pub(crate) fn note_local_read(&self, what: &'static str, remedy: &'static str) {
        if let Some(seats) = &self.seats {
            seats.note_local_read(what, remedy);
        }
    }

    pub(crate) fn go_online(&mut self, actions: &ActionNames) {
        self.seats = Some(Box::new(Seats::new(actions.clone())));
    }

    pub(crate) fn go_offline(&mut self) {
        self.former_players = self.seats.take().map(|seats| seats.taken);
    }

    pub(crate) fn apply_seat_event(&mut self, player: Player, event: &SeatEvent) {
        if let Some(seats) = &mut self.seats {
            seats.apply(player, event, &mut self.commands);
        }
    }

    /// The logical pixels between the first two fingers that are down. It is never zero or infinite.
    fn spread(&self) -> Option<f32> {
        let down = FingerId::all().filter(|id| self.is_finger_down(*id));
        let mut places = down.map(|id| self.fingers[id.index()].screen);
        Some(places.next()?.distance(places.next()?).clamp(1.0, 1e6))
    }

    fn axes(&self, player: Player) -> Axes {
        self.pads[player.index()].unwrap_or_default()
    }

    /// `sides` are the positive bindings and the negative ones. What is `ignored` counts only if it is pressed anew.
    fn sum(
        &self,
        pads: impl Iterator<Item = Player>,
        sides: [&[Binding]; 2],
        pushes: impl Iterator<Item = (Push, Sign)>,
        ignored: Switches,
    ) -> Action {
        let stale = ignored.without(self.pressed);
        let (mut switches, mut values) = (Switches::NONE, [0.0_f32; 2]);
        for pad in pads {
            for (bindings, most) in sides.iter().zip(&mut values) {
                for &binding in *bindings {
                    let switch = Switches::of(pad, binding);
                    if stale.meets(switch) {
                        continue;
                    }
                    switches = switches.with(switch);
                    *most = most.max(match binding {
                        Binding::Positive(axis) => self.axes(pad).value(axis),
                        Binding::Negative(axis) => -self.axes(pad).value(axis),
                        _ => f32::from(self.held.meets(switch)),
                    });
                }
            }
        }
        for (push, sign) in pushes {
            switches = switches.with(Switches::of_push(push));
            let share = (push.direction).share_of(self.touch_controls[push.control.index()]);
            values[sign as usize] = values[sign as usize].max(share);
        }
        let (pressed, held) = (self.pressed.meets(switches), self.held.meets(switches));
        Action {
            pressed,
            held,
            released: (self.released.without(ignored).meets(switches) && (pressed || !held))
                || (pressed && !held),
            // `max` may give either zero, by the platform.
            value: values[0].abs() - values[1].abs(),
        }
    }

    pub(crate) fn any_held(&self) -> bool {
        self.held != Switches::NONE
            || self.pads.iter().flatten().any(|axes| !axes.is_resting())
            || self.touch_controls != [Vec2::ZERO; TOUCH_CONTROLS]
    }

    /// Appends the events after which the devices stand as they do in `target`. None of them is a
    /// press: what is down there is only [held](InputEvent::Held).
    pub(crate) fn events_to(&self, target: &Self, events: &mut Vec<InputEvent>) {
        let screen = Some(target.screen_size).filter(|size| *size != Vec2::ZERO);
        if let Some(size) = screen.filter(|size| *size != self.screen_size) {
            events.push(InputEvent::ScreenSize(size));
        }
        if (self.pointer, self.screen_pointer) != (target.pointer, target.screen_pointer) {
            events.push(InputEvent::ScreenPointer(target.screen_pointer));
            events.push(InputEvent::Pointer(target.pointer));
        }
        for player in Player::all() {
            match (self.has_pad(player), target.has_pad(player)) {
                (false, true) => events.push(InputEvent::PadConnected(player)),
                (true, false) => events.push(InputEvent::PadDisconnected(player)),
                _ => {}
            }
            // The keyboard and the mouse count as the first player's.
            let has_device = |binding: &Binding| {
                if binding.is_on_pad() {
                    target.has_pad(player)
                } else {
                    player == Player::ONE
                }
            };
            for binding in Binding::all().filter(has_device) {
                let switch = Switches::of(player, binding);
                match (self.held.meets(switch), target.held.meets(switch)) {
                    (false, true) => events.push(InputEvent::Held(player, binding)),
                    (true, false) => events.extend(InputEvent::release_of(player, binding)),
                    _ => {}
                }
            }
            for &axis in PadAxis::ALL.iter().filter(|_| target.has_pad(player)) {
                let value = target.axes(player).raw(axis);
                if value != self.axes(player).raw(axis) {
                    events.push(InputEvent::PadAxis(player, axis, value));
                }
            }
        }
        self.touch_events_to(target, events);
    }

    fn touch_events_to(&self, target: &Self, events: &mut Vec<InputEvent>) {
        for (id, place) in FingerId::all().zip(target.fingers) {
            if !target.is_finger_down(id) {
                events.extend(self.is_finger_down(id).then_some(InputEvent::FingerUp(id)));
            } else if !self.is_finger_down(id) || place != self.fingers[id.index()] {
                events.push(InputEvent::FingerInWorld(id, place.world));
                events.push(InputEvent::FingerMoved(id, place.screen));
            }
        }
        for (id, value) in TouchControlId::all().zip(target.touch_controls) {
            if value != self.touch_controls[id.index()] {
                events.push(InputEvent::TouchControlHeld(id, value));
            }
        }
    }

    /// Forgets what lasts for one tick.
    pub(crate) fn begin(&mut self) {
        self.rebinding.begin(self.held, self.released);
        self.pressed = Switches::NONE;
        self.released = Switches::NONE;
        self.text.clear();
        self.commands.clear();
        self.reloaded = None;
        self.former_players = None;
        self.wheel = Vec2::ZERO;
        self.spread_before = self.spread();
        if let Some(seats) = &mut self.seats {
            seats.begin();
        }
    }

    pub(crate) fn apply(&mut self, event: InputEvent) {
        let (down, up) = self.held.edges(event);
        self.held = self.held.with(down).without(up);
        if !event.is_late() {
            self.pressed = self.pressed.with(down);
        }
        self.released = self.released.with(up);
        if down != Switches::NONE {
            self.is_at_desk = down.meets(Switches::DESK);
        }
        match event {
            InputEvent::Text(character) => self.text.push(character),
            InputEvent::Pointer(point) => self.pointer = point,
            InputEvent::ScreenPointer(point) => self.screen_pointer = point,
            InputEvent::ScreenSize(size) => self.screen_size = size,
            InputEvent::Picked(body) => self.picked = body,
            InputEvent::Wheel(notches) => self.wheel += notches,
            InputEvent::PadConnected(player) | InputEvent::PadDown(player, _) => {
                self.pads[player.index()].get_or_insert_default();
            }
            InputEvent::PadAxis(player, axis, value) => {
                (self.pads[player.index()].get_or_insert_default()).set(axis, value);
            }
            InputEvent::PadDisconnected(player) => self.pads[player.index()] = None,
            InputEvent::FingerDown(id, point) | InputEvent::FingerMoved(id, point) => {
                self.fingers[id.index()].screen = point;
            }
            InputEvent::FingerInWorld(id, point) => self.fingers[id.index()].world = point,
            InputEvent::TouchControl(id, value) | InputEvent::TouchControlHeld(id, value) => {
                self.touch_controls[id.index()] = value;
            }
            InputEvent::FocusLost => self.touch_controls = Default::default(),
            _ => {}
        }
    }

    pub(crate) fn count_shared(&self, census: &mut Census<'_>) {
        if let Some(files) = &self.reloaded {
            files.count_shared(census);
        }
    }
}
