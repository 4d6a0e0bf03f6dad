//! Sound files in a build without the `sound` feature.

use tickframe::Sound;

use super::support::*;

#[test]
fn a_file_must_exist_and_plays_as_silence() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("jump.wav");
    let missing = Sound::open(&path).unwrap_err().to_string();
    assert!(missing.contains("jump.wav: no such file"), "{missing}");

    std::fs::write(&path, "RIFF").unwrap();
    let sound = Sound::open(&path).unwrap();
    let refusal = sound.to_frames().unwrap_err().to_string();
    assert!(refusal.contains("`sound` feature"), "{refusal}");
    let [left, _] = render(10, move |tick| {
        if tick.number == 1 {
            tick.play(&sound).looped(true);
        }
        Ok(())
    });
    assert_eq!(peak(&left), 0.0);
}
