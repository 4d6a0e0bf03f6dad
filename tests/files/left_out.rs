//! Formats whose features are off. Run these with `--no-default-features --features speaker`.

#[cfg(not(any(feature = "bmp", feature = "gif", feature = "jpeg")))]
#[test]
fn a_picture_is_refused_with_the_name_of_its_feature() {
    let starts: [(&[u8], &str); 3] = [
        (b"\xff\xd8\xff\xe0", "`jpeg` feature"),
        (b"GIF89a", "`gif` feature"),
        (b"BM", "`bmp` feature"),
    ];
    for (start, feature) in starts {
        let refusal = tickframe::Image::from_png(start).unwrap_err().to_string();
        assert!(refusal.contains(feature), "{refusal}");
    }
}

#[cfg(all(feature = "speaker", not(any(feature = "flac", feature = "mp3"))))]
#[test]
fn a_sound_is_refused_with_the_name_of_its_feature() {
    let starts: [(&[u8], &str); 4] = [
        (b"fLaC", "`flac` feature"),
        (b"ID3\x04", "`mp3` feature"),
        (b"\xff\xfb\x90\x00", "`mp3` feature"),
        (b"junk before the first frame", "`mp3` and `flac` features"),
    ];
    for (start, feature) in starts {
        let file = [start, &[0; 500]].concat();
        let refusal = tickframe::Sound::from_bytes(file).unwrap_err().to_string();
        assert!(refusal.contains(feature), "{refusal}");
    }
}
