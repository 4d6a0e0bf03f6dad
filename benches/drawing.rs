//! A full redraw at 1920x1080 on one thread, beside vello_cpu and a plain fill.

use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, criterion_group, criterion_main};

#[path = "support/drawing.rs"]
mod drawing;

use drawing::{Fill, Ours, Scene, Vello};

fn measure(
    group: &mut BenchmarkGroup<'_, WallTime>,
    name: &str,
    mut frame: impl FnMut() -> Duration,
) {
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function(name, |bencher| {
        bencher.iter_custom(|frames| (0..frames).map(|_| frame()).sum());
    });
}

fn full_redraw(criterion: &mut Criterion) {
    let mut fill = Fill::default();
    measure(&mut criterion.benchmark_group("plain"), "fill", || {
        fill.frame()
    });

    for scene in Scene::ALL {
        let mut group = criterion.benchmark_group(scene.to_string());
        let set = drawing::instruction_set();
        let mut ours = Ours::new(scene, set).expect("the scene is valid");
        let mut vello = Vello::new(&ours, set);
        measure(&mut group, &format!("tickframe, {set}"), || ours.frame());
        measure(&mut group, &format!("vello_cpu, {set}"), || vello.frame());
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2));
    targets = full_redraw
}
criterion_main!(benches);
