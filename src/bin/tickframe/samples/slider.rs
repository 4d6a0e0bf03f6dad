//! A sample's sliders, and where they stand.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

const MOST_SLIDERS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slider {
    /// Recordings name the slider by this.
    pub label: &'static str,
    pub unit: &'static str,
    pub least: f32,
    pub most: f32,
    pub step: f32,
    pub start: f32,
    /// Whether moving it builds the sample again.
    pub rebuilds: bool,
    /// The setting of the run that it stands for. Any other slider is a part of the game's state.
    pub setting: Option<Setting>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    TickRate,
    FrameRate,
    Threads,
}

impl Slider {
    pub const TICK_RATE: Self =
        Self::of(Setting::TickRate, "Tick rate", 1.0..=120.0, 60.0).unit("Hz");
    pub const FRAME_RATE: Self =
        Self::of(Setting::FrameRate, "Frame rate", 10.0..=144.0, 60.0).unit("Hz");
    pub const THREADS: Self = Self::of(Setting::Threads, "Threads", 1.0..=2.0, 2.0);

    /// It moves in steps of 1.
    pub const fn new(label: &'static str, range: RangeInclusive<f32>, start: f32) -> Self {
        Self {
            label,
            unit: "",
            least: *range.start(),
            most: *range.end(),
            step: 1.0,
            start,
            rebuilds: false,
            setting: None,
        }
    }

    const fn of(
        setting: Setting,
        label: &'static str,
        range: RangeInclusive<f32>,
        start: f32,
    ) -> Self {
        let setting = Some(setting);
        Self {
            setting,
            ..Self::new(label, range, start)
        }
    }

    pub const fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub const fn step(self, step: f32) -> Self {
        Self { step, ..self }
    }

    pub const fn rebuilds(self) -> Self {
        let rebuilds = true;
        Self { rebuilds, ..self }
    }

    /// The nearest value that it can have.
    pub fn snap(&self, value: f32) -> f32 {
        // Adding zero clears the sign of a zero, which would be shown.
        ((value / self.step).round() * self.step).clamp(self.least, self.most) + 0.0
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sliders {
    #[serde(skip)]
    pub(super) list: &'static [Slider],
    values: [f32; MOST_SLIDERS],
    /// The values that the sample's tick has been told of.
    known: [f32; MOST_SLIDERS],
}

impl Sliders {
    pub fn new(list: &'static [Slider]) -> Self {
        let values = std::array::from_fn(|index| list.get(index).map_or(0.0, |it| it.start));
        Self {
            list,
            values,
            known: values,
        }
    }

    pub fn get(&self, slider: &Slider) -> f32 {
        (self.index_of(slider)).map_or(slider.start, |index| self.values[index])
    }

    /// Its value, if that is new in this tick. A new world knows only the `start`.
    pub fn moved(&self, slider: &Slider) -> Option<f32> {
        let index = self.index_of(slider)?;
        Some(self.values[index]).filter(|value| *value != self.known[index])
    }

    pub(super) fn set(&mut self, slider: &Slider, value: f32) {
        if let Some(index) = self.index_of(slider) {
            self.values[index] = slider.snap(value);
        }
    }

    pub(super) fn end_tick(&mut self) {
        self.known = self.values;
    }

    pub(super) fn begin_world(&mut self) {
        self.known = Self::new(self.list).values;
    }

    fn index_of(&self, slider: &Slider) -> Option<usize> {
        self.list.iter().position(|it| it.label == slider.label)
    }
}
