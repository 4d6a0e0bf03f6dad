//! What is read and written: scenes, maps, recordings, atlases, images and animations.

mod assets;
mod atlases;
mod gif;
mod images;
mod left_out;
mod levels;
mod profile;
mod recordings;
mod scenes;

#[path = "../support/animation.rs"]
mod animation;
#[path = "../support/heap.rs"]
mod heap;
#[path = "../support/maps.rs"]
mod maps;
#[path = "../support/mutation.rs"]
mod mutation;
#[path = "../support/projects.rs"]
mod projects;
#[path = "../support/wait.rs"]
mod wait;
