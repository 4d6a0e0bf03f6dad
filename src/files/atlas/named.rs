//! An atlas as a game uses it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::contents::{self, Contents};
use super::read::read;
use crate::error::{Error, Result};
use crate::files::{assets, disk, spelling};
use crate::graphics::replacement::Replacement;
use crate::graphics::{Sampling, Sprite};
use crate::math::check;

/// Sprites and animations by name, from an Aseprite file or from the JSON that Aseprite and
/// TexturePacker export. Clones share the pictures.
///
/// ```no_run
/// use tickframe::prelude::*;
/// use tickframe::{Atlas, asset};
///
/// let hero = Atlas::open(asset("hero.aseprite"))?.pixel_size(1.0 / 16.0);
/// let running = Look::sprite(hero.animation("run")?.pivot(0.5, 1.0));
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Atlas {
    contents: Arc<Contents>,
    path: Arc<Path>,
    pixel_size: Option<f32>,
    sampling: Sampling,
}

impl Atlas {
    /// Reads an `.aseprite` file, or a JSON atlas and the picture that it names. The content tells
    /// which it is.
    ///
    /// # Errors
    /// A file cannot be read, is damaged or in another format, or is past a limit.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (mut contents, paths) = read(path, &disk::read)?;
        if assets::is_watched(path) {
            follow_saves(&mut contents, path, &paths);
        }
        Ok(Self::new(contents, path))
    }

    /// Reads files in memory, such as those of `include_bytes!`, each with its name. The atlas comes
    /// first.
    ///
    /// # Errors
    /// As for [`Self::open`].
    pub fn from_files(
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
    ) -> Result<Self> {
        let files = Vec::from_iter(files);
        let (first, _) =
            (files.first()).ok_or_else(|| Error::invalid("an atlas", "needs a file"))?;
        let source = |path: &Path, limit: u64| {
            let found = files.iter().find(|(name, _)| name.as_ref() == path);
            let (_, bytes) =
                found.ok_or_else(|| Error::file(path, "is not among the files given"))?;
            if bytes.as_ref().len() as u64 > limit {
                return Err(disk::too_large(path, limit));
            }
            Ok(bytes.as_ref().to_vec())
        };
        let (contents, _) = read(first.as_ref(), &source)?;
        Ok(Self::new(contents, first.as_ref()))
    }

    fn new(contents: Contents, path: &Path) -> Self {
        Self {
            sampling: if contents.is_pixel_art {
                Sampling::Nearest
            } else {
                Sampling::Bilinear
            },
            contents: Arc::new(contents),
            path: path.into(),
            pixel_size: None,
        }
    }

    /// Gives all its sprites this [size of a pixel](Sprite::pixel_size). Without it, each is one unit high.
    #[must_use]
    pub fn pixel_size(mut self, size: f32) -> Self {
        self.pixel_size = Some(size);
        self
    }

    /// How all its sprites are sampled. The default is nearest for Aseprite's files, and else bilinear.
    #[must_use]
    pub fn sampling(mut self, sampling: Sampling) -> Self {
        self.sampling = sampling;
        self
    }

    /// The frame or the slice of that name. An extension such as `.png` can be left out.
    ///
    /// # Errors
    /// There is none.
    pub fn sprite(&self, name: &str) -> Result<Sprite> {
        let missing = || self.missing("frame or slice", name, self.sprite_names());
        Ok(self.of_pictures(&[self.contents.find(name).ok_or_else(missing)?]))
    }

    /// The frame at this place in the file, counting from 0.
    ///
    /// # Errors
    /// There is none.
    pub fn frame(&self, index: usize) -> Result<Sprite> {
        let checked = check::within("a frame's index", index, 0..=self.contents.frame_count - 1);
        Ok(self.of_pictures(&[checked.map_err(|error| Error::file(&self.path, error))?]))
    }

    /// The animation of that name, with each frame's own duration. That is a tag of Aseprite, with its
    /// direction and its repeats, or the frames whose names are `name` and a number.
    ///
    /// # Errors
    /// There is none.
    pub fn animation(&self, name: &str) -> Result<Sprite> {
        let found = self.contents.animations.iter().find(|it| it.name == name);
        let animation =
            found.ok_or_else(|| self.missing("animation", name, self.animation_names()))?;
        let mut sprite = self.of_pictures(&animation.frames);
        sprite.order = animation.order;
        Ok(sprite)
    }

    /// All its frames as one animation, for a file that has no tags.
    pub fn all_frames(&self) -> Sprite {
        self.of_pictures(&Vec::from_iter(0..self.contents.frame_count))
    }

    /// The names of its frames, and then of its slices.
    pub fn sprite_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.contents.pictures.iter().map(|it| it.name.as_str())
    }

    /// The names of its animations.
    pub fn animation_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.contents.animations.iter().map(|it| it.name.as_str())
    }

    fn of_pictures(&self, indices: &[usize]) -> Sprite {
        let pictures = &self.contents.pictures;
        let cels = indices.iter().map(|index| pictures[*index].cel.clone());
        let mut sprite = Sprite::from_cels(cels.collect()).sampling(self.sampling);
        sprite.border = pictures[indices[0]].border;
        match self.pixel_size {
            Some(size) => sprite.pixel_size(size),
            None => sprite,
        }
    }

    fn missing<'a>(
        &self,
        what: &str,
        name: &str,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> Error {
        const MOST_LISTED: usize = 20;
        let advice = match spelling::nearest(name, known.clone().map(contents::stem)) {
            Some(nearest) => format!("did you mean \"{nearest:.60}\"?"),
            None if known.clone().next().is_none() => {
                "it has none, but `all_frames` plays it".to_owned()
            }
            None => format!(
                "it has {:.400}",
                Vec::from_iter(known.take(MOST_LISTED)).join(", ")
            ),
        };
        Error::file(
            &self.path,
            format!("has no {what} \"{name:.60}\"; {advice}"),
        )
    }
}

/// After each save, every picture is drawn as the one that now has its name.
fn follow_saves(contents: &mut Contents, path: &Path, paths: &[PathBuf]) {
    let replacement = Arc::new(Replacement::new());
    for (index, picture) in contents.pictures.iter_mut().enumerate() {
        picture.cel.replacement = Some((Arc::clone(&replacement), index));
    }
    let names = Vec::from_iter(contents.pictures.iter().map(|it| it.name.clone()));
    let (path, count) = (path.to_owned(), contents.frame_count);
    let paths = Vec::from_iter(paths.iter().map(PathBuf::as_path));
    assets::on_save(&paths, &replacement, move |replacement| {
        let (newer, _) = read(&path, &disk::read)?;
        // Aseprite names a frame by its place, so one more or less would shift the others.
        if newer.is_pixel_art && newer.frame_count != count {
            return Err(Error::file(
                &path,
                "has another number of frames, which needs a new start",
            ));
        }
        let cel = |name: &String| Some(newer.pictures[newer.find(name)?].cel.clone());
        replacement.set(names.iter().map(cel).collect());
        Ok(())
    });
}
