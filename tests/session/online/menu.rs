//! The ready menu, clicked as a player would.

use tickframe::prelude::*;
use tickframe::{ConnectionState, Harness, Lobby, Network, Online, Result, Rewind, Ui};

use super::toy::*;

struct Machine {
    harness: Harness<Toy>,
    lobby: Lobby,
    ui: Ui,
}

struct Party {
    network: Network,
    machines: Vec<Machine>,
}

impl Party {
    fn add(&mut self, mut simulation: Simulation<Toy>) -> Result<()> {
        let line = self.network.line(20 * MS..=30 * MS, 0.0);
        let online = Online::new("toy", "1").relay("ws://relay").over(&line);
        let mut lobby = Lobby::new(&online);
        lobby.is_open = true;
        simulation.set_online(online)?;
        let mut harness = Harness::new(simulation, RunOptions::new())?;
        harness.set_screen_size(320, 400)?;
        self.machines.push(Machine {
            harness,
            lobby,
            ui: Ui::new(),
        });
        self.run(100)
    }

    fn run(&mut self, millis: u32) -> Result<()> {
        self.network.run_with(millis * MS, |slice| {
            (self.machines.iter_mut()).try_for_each(|it| {
                it.harness
                    .play(slice, |frame| it.lobby.show(frame, &mut it.ui))
            })
        })
    }

    fn click(&mut self, machine: usize, label: &str) -> Result<()> {
        let Machine { harness, ui, .. } = &mut self.machines[machine];
        harness.send(InputEvent::ScreenPointer(
            ui.find(label).expect(label).center(),
        ));
        harness.send(InputEvent::ButtonDown(Button::Left));
        harness.send(InputEvent::ButtonUp(Button::Left));
        self.run(400)
    }

    fn type_code(&mut self, machine: usize, code: &str) -> Result<()> {
        self.click(machine, "Code")?;
        code.chars().for_each(|letter| {
            self.machines[machine]
                .harness
                .send(InputEvent::Text(letter))
        });
        self.run(100)
    }

    fn state(&self, machine: usize) -> Option<ConnectionState> {
        self.machines[machine]
            .harness
            .report()
            .online
            .map(|it| it.state)
    }
}

#[test]
fn one_player_opens_a_room_and_another_joins_it_by_its_code_and_leaves_again() -> Result<()> {
    let mut party = Party {
        network: Network::new(1),
        machines: Vec::new(),
    };
    let (folder, mut guest) = (tempfile::tempdir().unwrap(), toy(world(), plain));
    guest.set_rewind(Rewind::new());
    guest.record(Recorder::create(folder.path().join("guest.tfr"))?)?;
    party.add(toy(world(), plain))?;
    party.add(guest)?;
    party.click(0, "Open a room")?;
    let url = party.machines[0].harness.report().online.unwrap().url;
    let code = url.strip_prefix("ws://relay/").unwrap();
    assert_eq!(code.len(), 11);

    party.type_code(1, &code[..10].to_lowercase())?;
    party.click(1, "Join")?;
    assert!(
        matches!(party.state(1), Some(ConnectionState::Failed(why)) if why.contains("no room"))
    );
    party.type_code(1, &code[10..])?;
    party.click(1, "Join")?;
    assert_eq!(party.state(1), Some(ConnectionState::Playing));
    assert!(!party.machines[1].lobby.is_open);
    let comings = |party: &Party, machine: usize| {
        party.machines[machine]
            .harness
            .simulation()
            .game()
            .tally
            .comings
            .clone()
    };
    assert_eq!(comings(&party, 0), [(player(1), true), (player(2), true)]);

    party.machines[1].lobby.is_open = true;
    party.machines[1]
        .harness
        .send(InputEvent::KeyDown(Key::Tab));
    party.run(100)?;
    let last_in_room = party.machines[1].harness.simulation().ticks();
    party.click(1, "Leave the room")?;
    assert_eq!(
        (party.state(1), comings(&party, 0).pop()),
        (None, Some((player(2), false)))
    );
    // Offline again, it has started anew, and can be rewound. Its recording is still that of the room.
    let guest = &mut party.machines[1].harness;
    assert!(guest.simulation().ticks() < 30 && guest.control(Control::Seek(u64::MAX)).is_ok());
    party.machines.remove(1).harness.stop()?;
    let mut replay = toy(world(), plain);
    replay.replay(Recording::open(folder.path().join("guest.tfr"))?)?;
    while !replay.is_finished() {
        replay.step(&[])?;
    }
    assert!(replay.ticks().abs_diff(last_in_room) < 10);
    assert_eq!(
        replay.game().tally.comings,
        [(player(1), true), (player(2), true)]
    );
    Ok(())
}
