//! The build profile that the guide recommends is the one that the tests inherit.

#[test]
fn the_guide_recommends_our_own_profile() {
    let guide = include_str!("../../docs/guide.md");
    let (_, profile) = guide.split_once("```toml\n").unwrap();
    let (profile, _) = profile.split_once("```").unwrap();
    let manifest = include_str!("../../Cargo.toml");
    assert!(profile.starts_with("[profile.dev]") && manifest.contains(&format!("{profile}\n")));
}
