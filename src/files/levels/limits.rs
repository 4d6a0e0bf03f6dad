//! What a map may cost. The limits hold for a map and all the files that it names, together.

pub(crate) use crate::graphics::map_layer::MAX_PIXEL;

pub(crate) const MAX_DOCUMENT_BYTES: u64 = 64 << 20;
pub(crate) const MAX_NESTING: usize = 64;
/// In JSON each nested element takes two levels: its object, and the list that it is in.
pub(crate) const MAX_JSON_DEPTH: usize = 2 * MAX_NESTING + 8;
/// The highest tile number. The bits of a gid above it are the tile's flips.
pub(crate) const MAX_GID: u32 = (1 << 28) - 1;
/// A map, a template, its tileset and a template among that tileset's collision shapes.
pub(crate) const MAX_FILE_DEPTH: usize = 4;
/// Tiles along one side of a layer or a chunk.
pub(crate) const MAX_SIDE: i64 = 1 << 16;
pub(crate) const MAX_FRAMES: usize = 4096;
const MAX_WARNINGS: usize = 100;

/// Something that is counted, and refused past its limit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tally {
    what: &'static str,
    limit: u64,
    count: u64,
}

impl Tally {
    const fn new(what: &'static str, limit: u64) -> Self {
        let count = 0;
        Self { what, limit, count }
    }

    pub(crate) fn count(&self) -> usize {
        self.count as usize
    }

    pub(crate) fn add(&mut self, amount: u64) -> Result<(), String> {
        self.count = self.count.saturating_add(amount);
        if self.count <= self.limit {
            return Ok(());
        }
        let Self { what, limit, .. } = self;
        Err(format!("the map is past the limit of {limit} {what}"))
    }
}

#[derive(Debug)]
pub(crate) struct Budget {
    pub files: Tally,
    pub file_bytes: Tally,
    /// A template counts once for each of its instances, since each gets a copy.
    pub elements: Tally,
    /// Counted as `elements` is.
    pub text_bytes: Tally,
    pub tilesets: Tally,
    pub levels: Tally,
    pub layers: Tally,
    pub objects: Tally,
    pub cells: Tally,
    /// LDtk lists its tiles one by one. Each counts once for each cell that it reaches into.
    pub listed_tiles: Tally,
    /// A picture that repeats counts once for each copy.
    pub pictures: Tally,
    pub blocks: Tally,
    /// Different tiles in each layer; a flipped one counts again.
    pub decals: Tally,
    /// The same without their flips, counted before any image is decoded.
    pub checked_tiles: Tally,
    pub image_pixels: Tally,
    pub pieces: Tally,
    pub merge_steps: Tally,
    pub colliders: Tally,
    pub points: Tally,
}

impl Budget {
    /// Counts elements or fields, and the bytes of their text.
    pub(crate) fn charge(&mut self, elements: usize, text_bytes: usize) -> Result<(), String> {
        self.elements.add(elements as u64)?;
        self.text_bytes.add(text_bytes as u64)
    }
}

impl Default for Budget {
    fn default() -> Self {
        let decals = Tally::new("different tiles, counted in each layer", 1 << 18);
        Self {
            files: Tally::new("files", 20_000),
            file_bytes: Tally::new("bytes in all its files", 128 << 20),
            elements: Tally::new("elements and fields, with templates expanded", 500_000),
            text_bytes: Tally::new(
                "bytes of attributes and fields, with templates expanded",
                32 << 20,
            ),
            tilesets: Tally::new("tilesets", 1024),
            levels: Tally::new("levels", 4096),
            layers: Tally::new("layers", 4096),
            objects: Tally::new("objects", 100_000),
            cells: Tally::new("cells in all its tile layers", 1 << 26),
            listed_tiles: Tally::new("tiles, counted in each cell that they cover", 1 << 22),
            pictures: Tally::new("pictures of entities and backgrounds", 1 << 18),
            blocks: Tally::new("blocks of 16 by 16 cells that hold a tile", 1 << 16),
            decals,
            checked_tiles: decals,
            image_pixels: Tally::new("pixels in all its images", 1 << 27),
            pieces: Tally::new("collision shapes before merging", 2_000_000),
            merge_steps: Tally::new("steps to merge its solid tiles", 50_000_000),
            colliders: Tally::new("colliders", 500_000),
            points: Tally::new("corners in its colliders", 1_000_000),
        }
    }
}

/// The first warnings, each once.
#[derive(Debug, Default)]
pub(crate) struct Warnings(pub Vec<String>);

impl Warnings {
    pub(crate) fn add(&mut self, warning: String) {
        if self.0.len() > MAX_WARNINGS || self.0.contains(&warning) {
            return;
        }
        self.0.push(match self.0.len() {
            MAX_WARNINGS => "further warnings are left out".to_owned(),
            _ => warning,
        });
    }
}
