//! Prints the table of docs/accuracy.md: each law, its right value, and what three engines give.
//! With the argument `speed`, prints the times of their steps for docs/performance.md. With
//! `run`, steps one scene in one engine, so that its instructions can be counted.

mod box2d;
mod contacts;
mod crowds;
mod flight;
mod joints;
mod law;
mod linkages;
mod ours;
mod rapier;
mod scene;
mod speed;

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    match words.split_first() {
        None => print_laws(),
        Some((table, keys)) if table == "speed" => speed::print_table(keys),
        Some((word, [key, engine])) if word == "run" && speed::run(key, engine).is_some() => {}
        Some(_) => eprintln!("give nothing, `speed [ROW]...`, or `run ROW ours|rapier|box2d`"),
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
        linkages::laws(),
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
