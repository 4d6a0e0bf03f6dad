//! Prints the table of docs/accuracy.md: each law, its right value, and what three engines give.

mod box2d;
mod contacts;
mod flight;
mod joints;
mod law;
mod ours;
mod rapier;
mod scene;

fn main() {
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
