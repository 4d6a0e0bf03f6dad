//! Compares the words that people type with those that are known, and suggests the nearest.

/// Letter case, `_`, `-` and spaces do not count, so `oneWay` is `one_way`.
pub(crate) fn same_word(a: &str, b: &str) -> bool {
    fn letters(word: &str) -> impl Iterator<Item = u8> {
        word.bytes()
            .filter(|byte| !matches!(byte, b'_' | b'-' | b' '))
            .map(|byte| byte.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// Whether one letter of `word` is missing, extra, wrong or swapped. A short word is near too many.
pub(crate) fn is_slip(written: &str, word: &str) -> bool {
    let could_be = word.len() >= 4 && written.len().abs_diff(word.len()) <= 1;
    could_be && strsim::osa_distance(written, word) == 1
}

/// The one of `known` that `written` is most like, unless all are far from it.
pub(crate) fn nearest<'k>(written: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    // Comparing costs the product of the lengths.
    let short = |word: &str| word[..word.floor_char_boundary(24)].to_lowercase();
    let written = short(written);
    known
        .map(|word| (strsim::jaro_winkler(&written, &short(word)), word))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, word)| word)
}

/// What to say about a word that is not among `known`.
pub(crate) fn advise<'k>(written: &str, known: impl Iterator<Item = &'k str> + Clone) -> String {
    match nearest(written, known.clone()) {
        Some(word) => format!("did you mean \"{word}\"?"),
        None => format!("expected one of: {}", known.collect::<Vec<_>>().join(", ")),
    }
}
