//! A map as a game sees it.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::build::level::{self, Level};
use super::object::MapObject;
use super::parse;
use super::parse::sources::{self, File, Sources};
use crate::error::{Error, Result};
use crate::math::{Rect, vec2};
use crate::world::World;

/// An orthogonal map from the [Tiled](https://www.mapeditor.org) editor, with its tilesets,
/// templates and images.
///
/// The map's top left corner is the world's origin, so the map lies at negative y. One metre is one
/// tile's width, unless the map has a `pixelsPerMeter` property. `docs/tiled.md` says what is drawn
/// and what is solid.
///
/// ```
/// use tickframe::prelude::*;
///
/// let level = r#"
///     <map orientation="orthogonal" width="20" height="10" tilewidth="16" tileheight="16">
///       <objectgroup name="things">
///         <object name="start" x="48" y="32"><point/></object>
///         <object y="144" width="320" height="16">
///           <properties><property name="bodyType" value="static"/></properties>
///         </object>
///       </objectgroup>
///     </map>"#;
/// let map = Map::from_files([("level.tmx", level)])?; // Or Map::open("level.tmx").
/// let start = map.object("start").unwrap().position();
/// assert_eq!(start, vec2(3.0, -2.0));
///
/// let mut world = map.world();
/// let hero = world.spawn(Body::dynamic(Shape::circle(0.5)).pose(start))?;
/// world.set_camera(Camera::new(Vec2::ZERO, 8.0).follow(hero).bounds(map.bounds()))?;
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Clone)]
pub struct Map {
    level: Level,
    files: Vec<File>,
    warnings: Vec<String>,
}

impl Map {
    /// Reads a `.tmx` file and the files that it names.
    ///
    /// # Errors
    /// A file is missing, damaged or past a limit, the map is not orthogonal, or a physics property
    /// has a bad value. The error names the file and the place.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return Err(Error::file(path, "is a folder, not a file"));
        };
        let name = name.to_str();
        let name = name.ok_or_else(|| Error::file(path, "its name is not Unicode; rename it"))?;
        Self::load(Sources::in_folder(folder), name)
    }

    /// Opens a map from `(path, content)` pairs, without touching the disk: from `include_bytes!`,
    /// or from [`Self::files`]. The first is the map. The paths need only be right relative to each
    /// other.
    ///
    /// # Errors
    /// As for [`Self::open`]; or `files` is empty.
    pub fn from_files(
        files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    ) -> Result<Self> {
        let files: Vec<File> = files
            .into_iter()
            .map(|(path, bytes)| {
                (
                    sources::resolve("", path.as_ref()),
                    Arc::from(bytes.as_ref()),
                )
            })
            .collect();
        let Some((name, _)) = files.first().cloned() else {
            return Err(Error::invalid("a map", "needs at least one file"));
        };
        Self::load(Sources::in_memory(files), &name)
    }

    /// Every file that was read, the map first, as [`Self::from_files`] takes them.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let files = self.files.iter();
        files.map(|(name, bytes)| (name.as_str(), &bytes[..]))
    }

    /// A new world with the map's layers, bodies and background, and a camera that shows all of it.
    ///
    /// Each call gives the same world, in which [`MapObject::body`] is valid.
    pub fn world(&self) -> World {
        self.level.world.clone()
    }

    /// What the map has that is not drawn or simulated as in Tiled, such as a blend mode.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Its width and height in its own pixels. An infinite map ends where its tiles do.
    pub fn pixel_size(&self) -> (u32, u32) {
        let size = self.level.area.size();
        (size.x as u32, size.y as u32)
    }

    /// The same area in the world.
    pub fn bounds(&self) -> Rect {
        let scale = vec2(1.0, -1.0) / self.pixels_per_meter();
        Rect::new(self.level.area.min * scale, self.level.area.max * scale)
    }

    /// How many of its pixels make a metre.
    pub fn pixels_per_meter(&self) -> f32 {
        self.level.pixels_per_meter
    }

    /// One of the map's own properties, spelled as by [`MapObject::property`].
    pub fn property(&self, name: &str) -> Option<&str> {
        self.level.properties.get(name)
    }

    /// The [`Look::z`](crate::Look::z) that draws a body over the first layer or group of this name,
    /// and under the next. With the default of 0, a body is drawn over the whole map.
    pub fn layer_z(&self, name: &str) -> Option<i32> {
        let mut layer_zs = self.level.layer_zs.iter();
        layer_zs
            .find(|(layer, _)| **layer == *name)
            .map(|(_, z)| *z)
    }

    /// Every object, hidden ones too, in the order of the file.
    pub fn objects(&self) -> impl Iterator<Item = &MapObject> {
        self.level.objects.iter()
    }

    /// The first object of this name.
    pub fn object(&self, name: &str) -> Option<&MapObject> {
        self.objects().find(|object| object.name() == name)
    }

    /// The objects of this class.
    pub fn objects_of_class(&self, class: &str) -> impl Iterator<Item = &MapObject> {
        self.objects().filter(move |object| object.class() == class)
    }

    /// The objects that have or inherit this property, each with its value.
    pub fn objects_with(&self, property: &str) -> impl Iterator<Item = (&MapObject, &str)> {
        self.objects()
            .filter_map(move |object| Some((object, object.property(property)?)))
    }

    fn load(sources: Sources, name: &str) -> Result<Self> {
        let (mut documents, parsed) = parse::map(sources, name)?;
        let level = level::build(&parsed, &mut documents);
        let level = level.map_err(|problem| Error::file(&documents.sources.path(name), problem))?;
        Ok(Self {
            level,
            files: documents.sources.read,
            warnings: documents.warnings.0,
        })
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Map")
            .field("name", &self.files[0].0)
            .field("pixel_size", &self.pixel_size())
            .field("objects", &self.level.objects.len())
            .field("warnings", &self.warnings)
            .finish_non_exhaustive()
    }
}
