//! Damages a file at random.

use tickframe::Rng;

/// `original` with one or two faults. `words` are what may be typed in place of a word.
pub fn mutate(original: &[u8], words: &[&str], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..=rng.below(2) {
        let at = rng.below(bytes.len() as u32) as usize;
        let end = bytes.len().min(at + 1 + rng.below(40) as usize);
        let word = words[rng.below(words.len() as u32) as usize];
        match rng.below(8) {
            0 => bytes[at] = rng.below(256) as u8,
            1 => drop(bytes.drain(at..end)),
            2 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
            3 => drop(bytes.splice(at..at, word.bytes())),
            // A changed number keeps the syntax, and so reaches farthest.
            _ => {
                let digit = bytes[at..].iter().position(u8::is_ascii_digit);
                let start = at + digit.unwrap_or(0);
                let in_number = |byte: &&u8| byte.is_ascii_digit() || **byte == b'.';
                let length = bytes[start..].iter().take_while(in_number).count();
                bytes.splice(start..start + length, word.bytes());
            }
        }
    }
    bytes
}
