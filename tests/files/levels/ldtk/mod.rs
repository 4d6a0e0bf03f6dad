//! LDtk projects.

mod drawing;
mod entities;
mod layout;
mod refusals;
mod walls;

use serde_json::Value;
use tickframe::{Map, MapOptions};

use super::open_as;

fn open(project: &Value) -> Map {
    open_with(&MapOptions::new(), project)
}

fn open_with(options: &MapOptions, project: &Value) -> Map {
    open_as(options, &project.to_string()).unwrap()
}
