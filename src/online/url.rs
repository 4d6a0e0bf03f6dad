//! A room's URL: the relay's address, a slash and a code.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use http::Uri;

use crate::control::last_segment;
use crate::error::{Error, Result};

const LONGEST_CODE: usize = 64;
/// Crockford's, which has no letter that looks like a digit.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// A generated code is two groups of so many letters, which makes 50 random bits.
const GROUP: usize = 5;

/// Where a room is: a relay's address, a slash and a code, such as `ws://127.0.0.1:7420/K7QX2-M9RTD`.
/// A code is 1 to 64 letters, digits, `-` and `_`.
///
/// ```
/// let url: tickframe::RoomUrl = "wss://example.org/play/friday".parse()?;
/// assert_eq!((url.relay(), url.code()), ("wss://example.org/play", "friday"));
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoomUrl {
    text: Arc<str>,
    pub(super) uri: Uri,
}

impl RoomUrl {
    /// A room at `relay` with a new code, which is short enough to type and cannot be guessed.
    ///
    /// # Errors
    /// `relay` is not a `ws://` or `wss://` address, or the system has no random numbers.
    pub fn generate(relay: &str) -> Result<Self> {
        let mut random = [0; 2 * GROUP];
        getrandom::fill(&mut random)
            .map_err(|why| Error::invalid("a room's code", format!("cannot be made: {why}")))?;
        let letters = random.map(|byte| char::from(ALPHABET[usize::from(byte) % ALPHABET.len()]));
        Self::at(relay, &grouped(&String::from_iter(letters)))
    }

    /// The address of its relay.
    pub fn relay(&self) -> &str {
        &self.text[..self.text.len() - self.code().len() - 1]
    }

    /// Its code.
    pub fn code(&self) -> &str {
        last_segment(&self.text)
    }

    pub(crate) fn text(&self) -> Arc<str> {
        self.text.clone()
    }

    pub(super) fn at(relay: &str, code: &str) -> Result<Self> {
        format!("{}/{code}", relay.trim().trim_end_matches('/')).parse()
    }

    /// What a player typed: a whole URL, or a code at `relay`. A generated code may have any letter
    /// case, a space for its hyphen, and letters for the digits that they look like.
    ///
    /// # Errors
    /// It is no room's URL.
    pub fn from_code(relay: &str, text: &str) -> Result<Self> {
        if text.contains("://") {
            return text.parse();
        }
        let letters = text.chars().filter(|it| !it.is_whitespace() && *it != '-');
        let letters = String::from_iter(letters.map(|letter| match letter.to_ascii_uppercase() {
            'O' => '0',
            'I' | 'L' => '1',
            other => other,
        }));
        if letters.len() == 2 * GROUP && letters.bytes().all(|it| ALPHABET.contains(&it)) {
            Self::at(relay, &grouped(&letters))
        } else {
            Self::at(relay, text.trim())
        }
    }
}

fn grouped(letters: &str) -> String {
    format!("{}-{}", &letters[..GROUP], &letters[GROUP..])
}

pub(super) fn is_code(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    (1..=LONGEST_CODE).contains(&text.len()) && text.bytes().all(is_allowed)
}

impl FromStr for RoomUrl {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let refuse = |problem: &str| {
            let what = format!(
                "the room's URL \"{:.100}\"",
                text.escape_debug().to_string()
            );
            Error::invalid(
                what,
                format!("{problem}, as in ws://127.0.0.1:7420/my-room"),
            )
        };
        let uri = text.parse::<Uri>().ok();
        let uri = uri.filter(|uri| matches!(uri.scheme_str(), Some("ws" | "wss")));
        let uri = uri.ok_or_else(|| refuse("must be ws:// or wss://, a host and a code"))?;
        let (host, authority) = (uri.host().unwrap_or_default(), uri.authority());
        let port = uri
            .port()
            .map(|port| format!(":{}", port.as_str()))
            .unwrap_or_default();
        if host.is_empty() || authority.is_none_or(|it| it.as_str() != format!("{host}{port}")) {
            return Err(refuse(
                "must have a host, and may have a port from 0 to 65535",
            ));
        }
        if !is_code(last_segment(uri.path())) || text.contains(['?', '#']) {
            return Err(refuse(
                "must end in a slash and a code of 1 to 64 letters, digits, - and _",
            ));
        }
        let text = text.into();
        Ok(Self { text, uri })
    }
}

impl fmt::Display for RoomUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generated_code_is_found_however_it_is_typed() {
        for typed in [
            "K7QX0-M9RT1",
            " k7qxo m9rtl ",
            "K7QXOM9RTI",
            "ws://host/K7QX0-M9RT1",
        ] {
            let url = RoomUrl::from_code("ws://host/", typed).unwrap();
            assert_eq!(url.to_string(), "ws://host/K7QX0-M9RT1");
        }
        assert_eq!(
            RoomUrl::from_code("ws://host", "party").unwrap().code(),
            "party"
        );
        let [a, b] = [0; 2].map(|_| RoomUrl::generate("wss://host:8/a").unwrap());
        assert_ne!(a, b);
        assert_eq!(
            RoomUrl::from_code(a.relay(), &a.code().to_lowercase()).unwrap(),
            a
        );
    }

    #[test]
    fn what_is_no_url_of_a_room_is_refused() {
        let long = format!("ws://host/{}", "a".repeat(65));
        let bad = [
            "",
            "room",
            "http://host/a",
            "ws://host",
            "ws://host/",
            "ws:///a",
            "ws://host/a b",
        ];
        let worse = [
            "ws://host:99999/a",
            "ws://me@host/a",
            "ws://host/a?b",
            "ws://host/a#b",
            "ws://host/é",
        ];
        for text in bad.into_iter().chain(worse).chain([long.as_str()]) {
            assert!(text.parse::<RoomUrl>().is_err(), "{text}");
        }
        assert!("ws://[::1]:7420/a_B-9".parse::<RoomUrl>().is_ok());
    }
}
