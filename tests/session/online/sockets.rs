//! A real relay on loopback, with real clients and with rude ones.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use tickframe::prelude::*;
use tickframe::{ConnectionState, Online, Relay, Result};
use tungstenite::{Message, WebSocket};

use super::protocol::{self, Hello, Identity, ToClient, ToRelay};
use super::toy::*;
use crate::wait::wait_until;

fn relay() -> Relay {
    Relay::start(([127, 0, 0, 1], 0).into()).unwrap()
}

fn runner(relay: &Relay) -> Result<Runner<Toy>> {
    let mut simulation = toy(world(), |toy, tick| {
        Ok(_ = (toy.tally.presses[..2] == [1, 1]).then(|| tick.quit()))
    });
    simulation.set_online(Online::new("toy", "1").room(format!("{}/toy", relay.url()).parse()?))?;
    let mut runner = Runner::start(simulation, RunOptions::new().mute(true))?;
    wait_until(|| {
        runner
            .sample(Instant::now())
            .connection()
            .is_some_and(|it| it.state == ConnectionState::Playing)
    });
    Ok(runner)
}

fn dial(relay: &Relay) -> TcpStream {
    let stream = TcpStream::connect(relay.address()).unwrap();
    // The limit only turns a hang into a failure.
    stream
        .set_read_timeout(Some(Duration::from_secs(60)))
        .unwrap();
    stream
}

/// A client that speaks for itself, once it has greeted the room of this `code`.
fn visitor(relay: &Relay, code: &str, may_open: bool) -> WebSocket<TcpStream> {
    let (mut socket, _) =
        tungstenite::client(format!("{}/{code}", relay.url()), dial(relay)).unwrap();
    let [game, version, physics, level] = [(); 4].map(|()| String::new());
    let identity = Identity {
        game,
        version,
        physics,
        level,
        tick_hz: 60.0,
        max_players: 8,
        actions: 0,
        level_checksum: 0,
    };
    let hello = Hello {
        identity,
        seats: 1,
        may_open,
        resume: None,
    };
    let hello = protocol::encode(&ToRelay::Hello {
        version: protocol::VERSION,
        hello,
    });
    socket.send(Message::binary(hello)).unwrap();
    socket
}

/// Reads until the relay hangs up, and gives its reason if that arrived.
fn last_words(mut socket: WebSocket<TcpStream>) -> Option<String> {
    loop {
        match socket
            .read()
            .map(|message| postcard::from_bytes(&message.into_data()))
        {
            Ok(Ok(ToClient::Refused { reason })) => return Some(reason),
            Ok(_) => {}
            Err(tungstenite::Error::Io(error))
                if error.kind() == std::io::ErrorKind::WouldBlock =>
            {
                panic!("it stays connected")
            }
            Err(_) => return None,
        }
    }
}

#[test]
fn two_runners_play_through_a_relay_while_it_drops_clients_that_stall_flood_or_talk_nonsense()
-> Result<()> {
    let relay = relay();
    let runners = [runner(&relay)?, runner(&relay)?];

    let (mut mute, silent) = (dial(&relay), visitor(&relay, "other", true));
    let mut stranger = dial(&relay);
    stranger
        .write_all(b"GET / HTTP/1.1\r\nHost: relay\r\n\r\n")
        .unwrap();
    let mut babbler = visitor(&relay, "other", true);
    babbler.send(Message::text("hello?")).unwrap();
    assert!(last_words(babbler).unwrap().contains("unreadable"));
    let mut giant = visitor(&relay, "other", true);
    giant.send(Message::binary(vec![0; 1 << 20])).ok();
    last_words(giant);
    for message in [
        Message::binary(protocol::encode(&ToRelay::Ping { sent: 0 })),
        Message::Pong(vec![0; 100].into()),
    ] {
        let mut flooder = visitor(&relay, "other", true);
        assert!((0..10_000_000).any(|_| flooder.write(message.clone()).is_err()));
    }
    assert_eq!(last_words(silent), None);
    assert_eq!(
        [
            mute.read(&mut [0]).unwrap(),
            stranger.read(&mut [0]).unwrap()
        ],
        [0, 0]
    );

    runners
        .iter()
        .for_each(|runner| runner.send(InputEvent::KeyDown(Key::Space)));
    wait_until(|| runners.iter().all(Runner::is_finished));
    let [first, second] = runners.map(|runner| runner.stop().unwrap().1);
    assert_eq!((first.ticks, first.hash), (second.ticks, second.hash));
    assert_eq!(first.online.unwrap().desync, None);
    Ok(())
}

#[test]
fn an_address_that_keeps_guessing_codes_is_turned_away() {
    let relay = relay();
    let guess =
        |attempt: u32| last_words(visitor(&relay, &format!("guess-{attempt}"), false)).unwrap();
    assert!(guess(0).contains("there is no room"));
    let tries = (1..2000).position(|attempt| guess(attempt).contains("too many rooms"));
    assert!(tries.is_some_and(|tries| tries >= 200), "{tries:?}");
}

#[test]
fn a_relay_that_is_not_there_or_a_port_in_use_is_named() -> Result<()> {
    let relay = relay();
    let refusal = Relay::start(relay.address()).unwrap_err().to_string();
    assert!(
        refusal.contains(&format!("cannot listen on {}", relay.address())),
        "{refusal}"
    );
    let url = format!("{}/toy", relay.url());
    drop(relay);
    let mut simulation = toy(world(), plain);
    simulation.set_online(Online::new("toy", "1").room(url.parse()?))?;
    let runner = Runner::start(simulation, RunOptions::new().mute(true))?;
    wait_until(|| runner.is_finished());
    let failure = runner.stop().unwrap_err().to_string();
    assert!(
        failure.starts_with(&format!("{url}: the relay cannot be reached")),
        "{failure}"
    );
    Ok(())
}
