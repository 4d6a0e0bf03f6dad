//! Values as bytes, for a browser's page and its workers, which share no memory.
//!
//! Both ends run the same program, so the form of the bytes is no format and may change freely. An
//! [`Encoder`] and a [`Decoder`] are a pair: each message must be decoded once, and in order.

#[cfg(any(web, test))]
mod codec;
pub(crate) mod shared;

#[cfg(any(web, test))]
pub(crate) use codec::{Decoder, Encoder};
