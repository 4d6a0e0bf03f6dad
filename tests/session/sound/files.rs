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
    for (name, seconds) in [
        ("cut.wav", 2),
        ("cut.flac", 2),
        ("long.flac", 60),
        ("cut.ogg", 20),
    ] {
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
    let aiff = encoded(&folder, "tones.aiff", "-r 8000 -c 2", 1);
    refusal(&aiff, "it is AIFF");
    let ogg = fs::read(encoded(&folder, "whole.ogg", "-r 44100 -c 2", 5)).unwrap();
    let last_page = ogg.windows(4).rposition(|it| it == b"OggS").unwrap();
    for end in [last_page, last_page + 10, ogg.len() - 1] {
        fs::write(&path, &ogg[..end]).unwrap();
        refusal(&path, "cut off");
    }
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

fn frames_of(bytes: impl Into<Vec<u8>>) -> Vec<[f32; 2]> {
    let sound = Sound::from_bytes(bytes).unwrap();
    let frames = sound.to_frames().unwrap();
    let stated = sound.duration().as_secs_f64() * f64::from(sound.rate());
    assert_eq!(stated.round() as usize, frames.len());
    frames
}

/// The level of 440 Hz on the left, in the tenth of a second from `second`.
fn tone_at(frames: &[[f32; 2]], second: f32) -> f32 {
    let frames = &frames[(second * 44_100.0) as usize..][..4410];
    level(
        &Vec::from_iter(frames.iter().map(|it| it[0])),
        44_100,
        440.0,
    )
}

/// Where each frame of an MP3 at 44.1 kHz begins.
fn mp3_frames(mp3: &[u8]) -> Vec<usize> {
    const KILOBITS: [usize; 15] = [
        0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320,
    ];
    let next = |at: &usize| {
        let rates = usize::from(mp3[at + 2]);
        Some(at + 144_000 * KILOBITS[rates >> 4] / 44_100 + (rates >> 1 & 1))
    };
    std::iter::successors(Some(0), |at| next(at).filter(|it| *it < mp3.len())).collect()
}

/// An MP3 of variable bit rate. Its first frame is LAME's header, which states its length.
fn variable_mp3(folder: &TempDir, format: &str, seconds: u32) -> Vec<u8> {
    let options = format!("{format} -C -4.2");
    fs::read(encoded(folder, "variable.mp3", &options, seconds)).unwrap()
}

fn without_header(mp3: &[u8]) -> Vec<u8> {
    mp3[mp3_frames(mp3)[1]..].to_vec()
}

#[test]
fn an_mp3_that_does_not_state_its_length_is_heard_to_its_end() {
    let folder = TempDir::new().unwrap();
    // A start with many bytes in each frame makes the file look short.
    let dense = fs::read(encoded(&folder, "dense.mp3", "-r 44100 -c 2 -C 320", 1)).unwrap();
    for seconds in [5, 30] {
        let sparse = variable_mp3(&folder, "-r 44100 -c 2", seconds);
        let mp3 = [without_header(&dense), without_header(&sparse)].concat();
        let frames = frames_of(&*mp3);
        assert_eq!(frames.len(), 1152 * mp3_frames(&mp3).len());
        assert!((tone_at(&frames, seconds as f32 + 0.8) - 0.5).abs() < 0.03);
    }
}

#[test]
fn joined_mp3s_play_one_after_the_other() {
    let (folder, mut rng) = (TempDir::new().unwrap(), Rng::new(2));
    let stereo = variable_mp3(&folder, "-r 44100 -c 2", 2);
    let mono = variable_mp3(&folder, "-r 44100 -c 1", 1);
    let long = variable_mp3(&folder, "-r 44100 -c 2", 25);
    // An ID3 tag with a picture of 16 kB.
    let mut tag = b"ID3\x03\0\0\0\x01\0\x0aXPIC\0\0\x40\0\0\0".to_vec();
    tag.extend((0..1 << 14).map(|_| rng.below(256) as u8));
    assert_eq!(frames_of(&*stereo).len(), 2 * 44_100);
    for second in [&stereo, &mono, &long] {
        let apart = [frames_of(&*stereo), frames_of(&**second)].concat();
        assert!(frames_of([&*tag, &stereo, &tag, second].concat()) == apart);
    }

    let bare = frames_of([without_header(&stereo), tag, mono].concat());
    assert!((tone_at(&bare, 1.5) - 0.5).abs() < 0.03);
    assert!((tone_at(&bare, 2.8) - 0.25).abs() < 0.03);

    let other_rate = variable_mp3(&folder, "-r 22050 -c 2", 1);
    for first in [without_header(&stereo), stereo] {
        let refusal = Sound::from_bytes([&*first, &other_rate].concat()).unwrap_err();
        assert!(refusal.to_string().contains("44100 and 22050"), "{refusal}");
    }
}

#[test]
fn a_wav_plays_whole_whatever_its_writer_put_for_lengths_that_it_did_not_know() {
    let folder = TempDir::new().unwrap();
    let whole = fs::read(encoded(&folder, "a.wav", "-r 8000 -c 2 -b 16", 1)).unwrap();
    let size = whole.len() as u32;
    for (riff, data) in [
        (0x7fff_f024, 0x7fff_f000),
        (0x8000_0024, 0x8000_0000),
        (u32::MAX, u32::MAX),
        (0, 0),
        (36, 0),
        (size - 16, size - 44),
        (size, size - 44),
    ] {
        let mut bytes = whole.clone();
        bytes[4..8].copy_from_slice(&riff.to_le_bytes());
        bytes[40..44].copy_from_slice(&data.to_le_bytes());
        assert!(frames_of(bytes) == frames_of(&*whole), "{riff} {data}");
    }
}

#[test]
fn music_goes_on_in_time_after_a_bad_frame_but_one_of_mostly_bad_frames_is_refused() {
    let folder = TempDir::new().unwrap();
    let spoil = |mp3: &[u8], frames: &[usize]| {
        let mut bytes = mp3.to_vec();
        // Side information that promises more values than a frame can have.
        frames
            .iter()
            .for_each(|at| bytes[at + 6..][..30].fill(0xff));
        bytes
    };
    let mp3 = variable_mp3(&folder, "-r 44100 -c 2", 30);
    let starts = mp3_frames(&mp3);
    let whole = frames_of(&*mp3);
    let frames = frames_of(spoil(&mp3, &[starts[400], starts[1000]]));
    assert_eq!(frames.len(), 30 * 44_100);
    assert!(frames != whole && frames[28 * 44_100..] == whole[28 * 44_100..]);

    let refusal = Sound::from_bytes(spoil(&mp3, &starts[1..])).unwrap_err();
    assert!(refusal.to_string().contains("is damaged"), "{refusal}");

    for name in ["long.flac", "long.ogg"] {
        let mut bytes = fs::read(encoded(&folder, name, "-r 44100 -c 2", 30)).unwrap();
        let at = bytes.len() * 7 / 8;
        bytes[at..][..16].fill(0x55);
        let frames = frames_of(bytes);
        assert!(frames.len() > 27 * 44_100, "{name}");
        assert!((tone_at(&frames[frames.len() - 8820..], 0.0) - 0.5).abs() < 0.03);
    }
}
