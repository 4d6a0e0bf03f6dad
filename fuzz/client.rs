//! Damaged messages to a client.
#![no_main]

mod room;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| room::play(bytes, tickframe::Line::tamper_received));
