//! A map as a game sees it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::build::world::{self, Built};
use super::format;
use super::images::Images;
use super::info::{LayerInfo, LevelInfo};
use super::limits::MAX_GID;
use super::loader::Loader;
use super::object::MapObject;
use super::options::MapOptions;
use super::sources::{self, NamedFile, Sources};
use crate::error::{Error, Result};
use crate::graphics::{DecodedImages, TileId};
use crate::math::{Rect, vec2};
use crate::world::World;

/// An orthogonal map from the [Tiled](https://www.mapeditor.org) editor, or the levels of an
/// [LDtk](https://ldtk.io) project, with all the files that it names.
///
/// The editor's origin is the world's, and y points up, so a map lies at negative y. One metre is one
/// tile's width, unless the map has a `pixelsPerMeter` property. `docs/levels.md` says what is drawn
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
    built: Built,
    files: Vec<NamedFile>,
}

impl Map {
    /// Reads a Tiled map, in XML or JSON, or an LDtk project, and the files that it names.
    /// [`MapOptions`] has more choices.
    ///
    /// # Errors
    /// A file is missing, damaged or past a limit, the map is not orthogonal, or a physics property
    /// has a bad value. The error names the file and the place.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        MapOptions::new().open(path)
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
        MapOptions::new().from_files(files)
    }

    /// Whether the content of a file is Tiled's or LDtk's and not a scene's, whatever its name ends in.
    pub fn is_map(content: &[u8]) -> bool {
        format::is_map(content)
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
        self.built.world.clone()
    }

    /// What the map has that is not drawn or simulated as in its editor, such as a blend mode, or walls
    /// that are not solid.
    pub fn warnings(&self) -> &[String] {
        &self.built.warnings
    }

    /// Its width and height in its own pixels. An infinite map ends where its tiles do, and an LDtk
    /// project is the box around its open levels.
    pub fn pixel_size(&self) -> (u32, u32) {
        let size = self.built.area.size();
        (size.x as u32, size.y as u32)
    }

    /// The same area in the world.
    pub fn bounds(&self) -> Rect {
        let scale = vec2(1.0, -1.0) / self.pixels_per_meter();
        Rect::new(self.built.area.min * scale, self.built.area.max * scale)
    }

    /// How many of its pixels make a metre.
    pub fn pixels_per_meter(&self) -> f32 {
        self.built.pixels_per_meter
    }

    /// One of the map's own properties, spelled as by [`MapObject::property`]. Those of an LDtk
    /// project are the fields of its first open level.
    pub fn property(&self, name: &str) -> Option<&str> {
        self.built.properties.get(name)
    }

    /// The [`Look::z`](crate::Look::z) that draws a body over the first layer or group of this name,
    /// and under the next. With the default of 0, a body is drawn over the whole map.
    pub fn layer_z(&self, name: &str) -> Option<i32> {
        let layer = self.layers().find(|layer| layer.name() == name);
        layer.map(LayerInfo::z)
    }

    /// Every layer and group, hidden ones too, from the bottom up. A layer of LDtk is listed once,
    /// however many levels are open.
    pub fn layers(&self) -> impl Iterator<Item = &LayerInfo> {
        self.built.layers.iter()
    }

    /// Every level of an LDtk project, open or not, in the order of the file. A Tiled map has none.
    pub fn levels(&self) -> impl Iterator<Item = &LevelInfo> {
        self.built.levels.iter()
    }

    /// The level of this name.
    pub fn level(&self, name: &str) -> Option<&LevelInfo> {
        self.levels().find(|level| level.name() == name)
    }

    /// Every object, hidden ones too, in the order of the file.
    pub fn objects(&self) -> impl Iterator<Item = &MapObject> {
        self.built.objects.iter()
    }

    /// The first object of this name.
    pub fn object(&self, name: &str) -> Option<&MapObject> {
        self.objects().find(|object| object.name() == name)
    }

    /// The object that a property refers to, by that property's value: an ID of Tiled, or an `iid`
    /// of LDtk. An entity in a level that is not open is not found.
    pub fn referenced_object(&self, id: &str) -> Option<&MapObject> {
        let number = id.parse().ok();
        (self.objects()).find(|it| Some(it.id) == number || it.property("iid") == Some(id))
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

    /// The tile with the `id` that the editor shows for it, in the first tileset of this name. The
    /// values of an IntGrid layer are a tileset with that layer's name.
    pub fn tile_id(&self, tileset: &str, id: u32) -> Option<TileId> {
        let tilesets = &self.built.tilesets;
        let index = tilesets.iter().position(|(name, _)| name == tileset)?;
        let end = tilesets
            .get(index + 1)
            .map_or(MAX_GID + 1, |(_, first)| *first);
        let gid = tilesets[index].1.checked_add(id).filter(|gid| *gid < end);
        gid.map(TileId::from_gid)
    }

    #[cfg(feature = "watch")]
    pub(crate) fn images(&self) -> &DecodedImages {
        &self.built.world.map_images
    }
}

impl MapOptions {
    /// Like [`Map::open`].
    ///
    /// # Errors
    /// The same.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Map> {
        self.try_open(path.as_ref(), &DecodedImages::default()).0
    }

    /// Like [`Map::from_files`].
    ///
    /// # Errors
    /// The same.
    pub fn from_files(
        &self,
        files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    ) -> Result<Map> {
        let files = (files.into_iter())
            .map(|(path, bytes)| (path.as_ref().to_owned(), Arc::from(bytes.as_ref())));
        self.reopen(&Vec::from_iter(files), &DecodedImages::default())
    }

    /// Like [`Self::from_files`], but does not decode the images that are among `earlier`.
    pub(crate) fn reopen(&self, files: &[NamedFile], earlier: &DecodedImages) -> Result<Map> {
        let resolved = |(path, bytes): &NamedFile| (sources::resolve("", path), Arc::clone(bytes));
        let files = Vec::from_iter(files.iter().map(resolved));
        let Some((name, _)) = files.first().cloned() else {
            return Err(Error::invalid("a map", "needs at least one file"));
        };
        self.load(Sources::in_memory(files), &name, earlier).0
    }

    /// Also gives every path that it read or tried to.
    pub(crate) fn try_open(
        &self,
        path: &Path,
        earlier: &DecodedImages,
    ) -> (Result<Map>, Vec<PathBuf>) {
        let refuse = |problem: &str| (Err(Error::file(path, problem)), Vec::new());
        match path
            .parent()
            .zip(path.file_name().map(|name| name.to_str()))
        {
            Some((folder, Some(name))) => self.load(Sources::in_folder(folder), name, earlier),
            Some((_, None)) => refuse("its name is not Unicode; rename it"),
            None => refuse("is a folder, not a file"),
        }
    }

    fn load(
        &self,
        sources: Sources,
        name: &str,
        earlier: &DecodedImages,
    ) -> (Result<Map>, Vec<PathBuf>) {
        let mut loader = Loader {
            sources,
            images: Images::reusing(earlier),
            ..Loader::default()
        };
        let built = format::read(&mut loader, name, self).and_then(|model| {
            let built = world::build(model, &mut loader, self);
            built.map_err(|problem| Error::file(&loader.sources.path(name), problem))
        });
        let Sources {
            read: files, tried, ..
        } = loader.sources;
        (built.map(|built| Map { built, files }), tried)
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Map")
            .field("name", &self.files[0].0)
            .field("pixel_size", &self.pixel_size())
            .field("objects", &self.built.objects.len())
            .field("warnings", &self.built.warnings)
            .finish_non_exhaustive()
    }
}
