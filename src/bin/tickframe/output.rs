//! What the program prints and writes. Scripts depend on these names.

use std::collections::HashMap;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use tickframe::prelude::*;
use tickframe::{BodyRef, JointRef, Percentiles, Report};

use crate::exit::{Exit, Outcome};
use crate::samples;
use crate::source::Source;

#[derive(Serialize)]
struct BodyJson<'a> {
    name: Option<&'a str>,
    r#type: &'static str,
    position: [f32; 2],
    angle: f32,
    velocity: [f32; 2],
    spin: f32,
    asleep: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    lost: bool,
}

impl<'a> From<BodyRef<'a>> for BodyJson<'a> {
    fn from(body: BodyRef<'a>) -> Self {
        Self {
            name: body.name(),
            r#type: match body.body_type() {
                BodyType::Fixed => "fixed",
                BodyType::Kinematic => "kinematic",
                _ => "dynamic",
            },
            position: body.position().into(),
            angle: body.angle(),
            velocity: body.velocity().into(),
            spin: body.spin(),
            asleep: body.is_asleep(),
            lost: body.is_lost(),
        }
    }
}

#[derive(Serialize)]
struct JointJson {
    joint: Option<usize>,
    r#type: &'static str,
    position: f32,
    speed: f32,
    force: [f32; 2],
    torque: f32,
}

impl JointJson {
    fn new(joint: JointRef<'_>, numbers: &JointNumbers) -> Self {
        Self {
            joint: numbers.get(joint.id()),
            r#type: joint.joint_type().name(),
            position: joint.position(),
            speed: joint.speed(),
            force: joint.force().into(),
            torque: joint.torque(),
        }
    }
}

/// Each joint's index in the world as it began. It keeps that when an older joint breaks.
#[derive(Debug)]
pub struct JointNumbers(HashMap<JointId, usize>);

impl JointNumbers {
    pub fn of(world: &World) -> Self {
        Self(world.joints().map(|joint| joint.id()).zip(0..).collect())
    }

    pub fn get(&self, joint: JointId) -> Option<usize> {
        self.0.get(&joint).copied()
    }
}

pub fn print_state<G: Game>(simulation: &Simulation<G>, numbers: &JointNumbers) -> Outcome<()> {
    let (ticks, world) = (simulation.ticks(), simulation.world());
    print(|out| {
        let hash = hex(world.state_hash());
        write!(out, r#"{{"ticks": {ticks}, "hash": "{hash}", "bodies": "#)?;
        write_list(out, world.bodies().map(BodyJson::from))?;
        write!(out, r#", "joints": "#)?;
        write_list(
            out,
            world.joints().map(|joint| JointJson::new(joint, numbers)),
        )?;
        writeln!(out, "}}")
    })
}

/// One item a line.
fn write_list(out: &mut dyn Write, items: impl Iterator<Item = impl Serialize>) -> io::Result<()> {
    write!(out, "[")?;
    for (index, item) in items.enumerate() {
        write!(out, "{}\n  ", if index == 0 { "" } else { "," })?;
        serde_json::to_writer(&mut *out, &item)?;
    }
    write!(out, "\n]")
}

pub fn print_samples() -> Outcome<()> {
    print(|out| {
        let mut samples = samples::ALL.iter();
        samples.try_for_each(|sample| writeln!(out, "{:15}{}", sample.name, sample.hint))
    })
}

pub fn write_report(report: &Report, json: Option<&Path>, trace: Option<&Path>) -> Outcome<()> {
    let write = |path: Option<&Path>, fill: &dyn Fn(File) -> io::Result<()>| {
        let Some(path) = path else {
            return Ok(());
        };
        let written = File::create(path).and_then(fill);
        written.map_err(|cause| Exit::failed(cannot_write(path, &cause)))
    };
    let wrote_json = write(json, &|mut file| {
        writeln!(file, "{:#}", report_json(report))
    });
    wrote_json.and(write(trace, &|file| report.write_trace(file)))
}

/// Refuses, before the run, an output that cannot be written or that would overwrite the input or
/// another output. It leaves every file as it was.
pub fn check_paths(source: &Source, outputs: &[Option<&Path>]) -> Outcome<()> {
    let input = source
        .paths
        .iter()
        .filter_map(|path| path.canonicalize().ok());
    let mut taken: Vec<PathBuf> = input.collect();
    for path in outputs.iter().flatten() {
        // Opening a pipe would wait for its reader, and closing it would end that reader's input.
        let existing = fs::metadata(path).ok();
        if existing
            .as_ref()
            .is_some_and(|kind| !kind.is_file() && !kind.is_dir())
        {
            continue;
        }
        let opened = OpenOptions::new().append(true).create(true).open(path);
        let probe = opened.and_then(|file| Ok((file, path.canonicalize()?)));
        let (file, real) = probe.map_err(|cause| Exit::refused(cannot_write(path, &cause)))?;
        // Another run may have begun to record to it since it was found missing.
        if existing.is_none() && !matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            fs::remove_file(&real).ok();
        }
        if taken.contains(&real) {
            let cause = io::Error::other("the run reads or writes that file already");
            return Err(Exit::refused(cannot_write(path, &cause)));
        }
        taken.push(real);
    }
    Ok(())
}

fn report_json(report: &Report) -> serde_json::Value {
    let ms = |time: Duration| time.as_nanos() as f64 / 1e6;
    let spread = |times: Percentiles| serde_json::json!({"p50": ms(times.p50), "p99": ms(times.p99), "max": ms(times.max)});
    let (stats, uneven) = (report.stats, report.uneven_frames);
    let mut json = serde_json::json!({
        "seconds": report.duration.as_secs_f64(),
        "ticks": report.ticks,
        "frames": report.frames,
        "hash": report.hash.map(hex),
        "snapshots_dropped": stats.snapshots_dropped,
        "max_queued": stats.max_queued,
        "time_dropped_ms": ms(stats.time_dropped),
        "input_dropped": stats.input_dropped,
        "tick_ms": spread(report.tick_time),
        "draw_ms": spread(report.draw_time),
        "frame_ms": spread(report.frame_time),
        "delay_ms": spread(report.delay),
        "lag_ms": spread(report.lag),
        "uneven_frames": {
            "tick_late": uneven.tick_late,
            "frame_slow": uneven.frame_slow,
            "woke_late": uneven.woke_late,
        },
    });
    if let Some(online) = &report.online {
        json["online"] = serde_json::json!({
            "rollbacks": online.rollbacks,
            "ticks_rerun": online.ticks_rerun,
            "round_trip_ms": ms(online.round_trip),
            "bytes_sent": online.bytes_sent,
            "stalls": online.stalls,
            "desync": online.desync.is_some(),
        });
    }
    json
}

fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}

pub fn cannot_write(path: &Path, cause: &io::Error) -> String {
    format!("cannot write {}: {cause}", path.display())
}

/// A reader that has closed the pipe, as `head` does, has all that it wanted.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(Exit::failed(format_args!(
            "cannot write to stdout: {cause}"
        ))),
        _ => Ok(()),
    }
}
