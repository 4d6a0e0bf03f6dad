//! The latest events of one thread, and their form as a Chrome trace.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// About 13 MB, and half an hour of ticks at 120 Hz.
const CAPACITY: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Track {
    /// A tick is due, and waits for more input.
    Hold,
    Tick,
    Draw,
    Present,
    /// A counter, whose value is the span's length.
    Lag,
    /// An uneven frame, by its cause.
    Uneven(#[serde(skip)] &'static str),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Span {
    track: Track,
    time: Range<Duration>,
    tick: u64,
}

/// It holds nothing unless tracing is on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Trace(Option<VecDeque<Span>>);

impl Trace {
    pub(super) fn new(on: bool) -> Self {
        Self(on.then(|| VecDeque::with_capacity(CAPACITY)))
    }

    /// When the latest span ended.
    pub(super) fn last_end(&self) -> Duration {
        let last = self.0.as_ref().and_then(VecDeque::back);
        last.map_or(Duration::ZERO, |span| span.time.end)
    }

    pub(super) fn span(&mut self, track: Track, time: Range<Duration>, tick: u64) {
        if let Some(spans) = &mut self.0 {
            if spans.len() >= CAPACITY {
                spans.pop_front();
            }
            spans.push_back(Span { track, time, tick });
        }
    }
}

pub(super) fn write(threads: [(&str, &Trace); 2], out: &mut impl Write) -> io::Result<()> {
    let micros = |time: Duration| time.as_nanos() as f64 / 1000.0;
    write!(out, r#"{{"displayTimeUnit":"ms","traceEvents":["#)?;
    write!(
        out,
        r#"{{"name":"process_name","ph":"M","pid":1,"args":{{"name":"tickframe"}}}}"#
    )?;
    for (id, (thread, trace)) in (1..).zip(threads) {
        let place = format!(r#""pid":1,"tid":{id}"#);
        writeln!(out, ",")?;
        write!(
            out,
            r#"{{"name":"thread_name","ph":"M",{place},"args":{{"name":"{thread}"}}}}"#
        )?;
        for Span { track, time, tick } in trace.0.iter().flatten() {
            let name = match track {
                Track::Hold => "hold",
                Track::Lag => "lag",
                Track::Tick => "tick",
                Track::Draw => "draw",
                Track::Present => "present",
                Track::Uneven(cause) => cause,
            };
            let (start, length) = (micros(time.start), micros(time.end - time.start));
            writeln!(out, ",")?;
            write!(out, r#"{{"name":"{name}",{place},"ts":{start},"#)?;
            match track {
                Track::Lag => {
                    write!(out, r#""ph":"C","args":{{"ms":{}}}}}"#, length / 1000.0)?;
                    continue;
                }
                Track::Uneven(_) => write!(out, r#""ph":"i","s":"t","#)?,
                _ => write!(out, r#""ph":"X","dur":{length},"#)?,
            }
            write!(out, r#""args":{{"tick":{tick}}}}}"#)?;
        }
    }
    writeln!(out, "]}}")
}
