use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;
use tickframe::{Rng, Sound};

use super::support::*;

const FORMATS: [&str; 4] = ["wav", "ogg", "mp3", "flac"];

/// A file that sox has encoded, with 440 Hz on the left and 660 Hz on the right.
fn encoded(folder: &TempDir, name: &str, options: &str, seconds: u32) -> PathBuf {
    let path = folder.path().join(name);
    let mut sox = Command::new("sox");
    sox.args(["-R", "-n"]).args(options.split(' ')).arg(&path);
    sox.args(format!("synth {seconds} sine 440 sine 660 vol 0.5").split(' '));
    assert!(sox.status().expect("`scripts/test` installs sox").success());
    path
}

#[test]
fn every_format_gives_the_tones_that_went_in() {
    let folder = TempDir::new().unwrap();
    let usual = FORMATS.map(|format| (format, "-r 44100 -c 2"));
    let others = [
        "-r 8000 -c 1 -b 8",
        "-r 96000 -c 2 -b 24",
        "-r 48000 -c 2 -e float -b 32",
        "-r 22050 -c 1 -e ima-adpcm",
    ];
    for (format, options) in usual
        .into_iter()
        .chain(others.map(|options| ("wav", options)))
    {
        let path = encoded(&folder, &format!("tones.{format}"), options, 2);
        let sound = Sound::open(&path).unwrap();
        let (frames, rate) = (sound.to_frames().unwrap(), sound.rate());
        assert_eq!(
            Sound::from_bytes(fs::read(&path).unwrap())
                .unwrap()
                .to_frames()
                .unwrap(),
            frames
        );
        assert!((sound.duration().as_secs_f32() - 2.0).abs() < 0.06);
        for (side, hz) in [(0, 440.0), (1, 660.0)] {
            let samples = Vec::from_iter(frames[4000..][..rate as usize].iter().map(|it| it[side]));
            let wanted = if options.contains("-c 1") { 0.25 } else { 0.5 };
            let heard = level(&samples, rate, hz);
            assert!(
                (heard / wanted - 1.0).abs() < 0.06,
                "{format} {options}: {heard}"
            );
        }
    }
}

#[test]
fn long_music_is_streamed_and_loops_with_no_gap() {
    let folder = TempDir::new().unwrap();
    let path = encoded(&folder, "long.flac", "-r 48000 -c 2 -b 16", 25);
    let music = Sound::open(&path).unwrap();
    assert_eq!(music.duration().as_secs(), 25);
    let played = music.clone();
    let [left, _] = render(28 * 60, move |tick| {
        if tick.number == 1 {
            tick.play(&played).music(true).looped(true);
        }
        Ok(())
    });
    let wanted =
        |index: usize| 0.5 * (index as f64 * 440.0 / 48_000.0 * std::f64::consts::TAU).sin() as f32;
    assert!((0..27 * 48_000).all(|index| (left[TICK + index] - wanted(index)).abs() < 1e-3));
    fs::remove_file(&path).unwrap();
    assert!(
        music
            .to_frames()
            .unwrap_err()
            .to_string()
            .contains("long.flac")
    );
}

#[test]
fn a_file_that_is_cut_off_foreign_or_too_large_is_refused_by_name() {
    let folder = TempDir::new().unwrap();
    let refusal = |path: &PathBuf, cause: &str| {
        let message = Sound::open(path).unwrap_err().to_string();
        assert!(
            message.contains(path.to_str().unwrap()) && message.contains(cause),
            "{message}"
        );
    };
    for (name, seconds) in [("cut.wav", 2), ("cut.flac", 2), ("long.flac", 60)] {
        let path = encoded(&folder, name, "-r 44100 -c 2", seconds);
        let bytes = fs::read(&path).unwrap();
        fs::write(&path, &bytes[..bytes.len() * 3 / 4]).unwrap();
        refusal(&path, "cut off");
    }
    refusal(
        &encoded(&folder, "six.wav", "-r 44100 -c 6", 1),
        "6 channels",
    );
    let path = folder.path().join("other.ogg");
    refusal(&path, "no such file");
    fs::write(&path, "<html>Not found</html>").unwrap();
    refusal(&path, "is not a WAV");
    fs::File::create(&path).unwrap().set_len(600 << 20).unwrap();
    refusal(&path, "512 MB");
}

#[test]
fn no_damage_causes_a_panic_or_a_wild_length() {
    let (folder, mut rng) = (TempDir::new().unwrap(), Rng::new(1));
    for format in FORMATS {
        let original =
            fs::read(encoded(&folder, &format!("a.{format}"), "-r 8000 -c 2", 1)).unwrap();
        for _ in 0..300 {
            let mut bytes = original.clone();
            for reach in [100, bytes.len()] {
                bytes[rng.below(reach as u32) as usize] = rng.below(256) as u8;
            }
            if let Ok(sound) = Sound::from_bytes(bytes) {
                assert!(sound.to_frames().unwrap().len() < 100_000);
            }
        }
    }
}
