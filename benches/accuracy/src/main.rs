//! Prints the table of docs/accuracy.md: each law, its right value, and what three engines give.
//! With the argument `speed`, prints the times of their steps for docs/performance.md.

mod box2d;
mod contacts;
mod flight;
mod joints;
mod law;
mod ours;
mod rapier;
mod scene;
mod speed;

fn main() {
    match std::env::args().nth(1).as_deref() {
        None => print_laws(),
        Some("speed") => speed::print_table(),
        Some(other) => eprintln!("no table is called {other}; give `speed`, or nothing"),
    }
}

fn print_laws() {
    let (rapier, box2d) = (rapier2d::VERSION, box2d::name());
    println!("| Law | Right | Tickframe | rapier {rapier} | {box2d} |");
    println!("| --- | --: | --: | --: | --: |");
    let groups = [
        flight::slow_laws(),
        contacts::laws(),
        joints::laws(),
        flight::fast_laws(),
    ];
    for law in groups.into_iter().flatten() {
        let [ours, rapier] = [ours::build, rapier::build].map(&law.measure);
        let box2d = match law.box2d_refuses {
            true => "refused".into(),
            false => (law.measure)(box2d::build),
        };
        println!(
            "| {} | {} | {ours} | {rapier} | {box2d} |",
            law.name, law.right
        );
    }
}
