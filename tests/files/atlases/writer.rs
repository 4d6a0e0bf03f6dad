//! Writes Aseprite files, from the format's specification.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;

pub const VISIBLE: u16 = 1;
pub const BACKGROUND: u16 = 8;
pub const REFERENCE: u16 = 64;

pub type Chunk = (u16, Vec<u8>);

pub struct File {
    pub size: [u16; 2],
    pub bits: u16,
    pub flags: u32,
    pub transparent: u8,
    /// Each has its milliseconds.
    pub frames: Vec<(u16, Vec<Chunk>)>,
}

impl File {
    /// In full colour, with one frame.
    pub fn new(size: [u16; 2], chunks: Vec<Chunk>) -> Self {
        Self {
            size,
            bits: 32,
            flags: 1,
            transparent: 0,
            frames: vec![(100, chunks)],
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let [width, height] = self.size;
        let mut file = words(&[0xa5e0, self.frames.len() as u16, width, height, self.bits]);
        file.extend(self.flags.to_le_bytes());
        file.resize(24, 0);
        file.push(self.transparent);
        file.resize(124, 0);
        for (milliseconds, chunks) in &self.frames {
            let mut frame = words(&[0xf1fa, chunks.len() as u16, *milliseconds, 0, 0, 0]);
            for (kind, data) in chunks {
                frame.extend(block([words(&[*kind]), data.clone()].concat()));
            }
            file.extend(block(frame));
        }
        block(file)
    }
}

#[derive(Clone, Copy)]
pub struct Layer {
    pub flags: u16,
    /// 0 has pixels, 1 is a group, and 2 has the tiles of tileset 0.
    pub kind: u16,
    pub level: u16,
    pub blend_mode: u16,
    pub opacity: u8,
}

pub const LAYER: Layer = Layer {
    flags: VISIBLE,
    kind: 0,
    level: 0,
    blend_mode: 0,
    opacity: 255,
};

impl Layer {
    pub fn chunk(self) -> Chunk {
        let head = words(&[self.flags, self.kind, self.level, 0, 0, self.blend_mode]);
        let tail = [vec![self.opacity, 0, 0, 0], text("Ink"), numbers(&[0])];
        (0x2004, [head, tail.concat()].concat())
    }
}

#[derive(Clone, Copy)]
pub struct Cel {
    pub layer: u16,
    pub at: [i16; 2],
    pub opacity: u8,
    pub z_index: i16,
}

pub fn cel(layer: u16) -> Cel {
    Cel {
        layer,
        at: [0, 0],
        opacity: 255,
        z_index: 0,
    }
}

impl Cel {
    pub fn at(self, x: i16, y: i16) -> Self {
        Self { at: [x, y], ..self }
    }

    pub fn raw(self, size: [u16; 2], samples: &[u8]) -> Chunk {
        self.chunk(0, [words(&size), samples.to_vec()].concat())
    }

    pub fn linked(self, frame: u16) -> Chunk {
        self.chunk(1, words(&[frame]))
    }

    pub fn packed(self, size: [u16; 2], samples: &[u8]) -> Chunk {
        self.chunk(2, [words(&size), zlib(samples)].concat())
    }

    /// A cell's top three bits flip it in x, in y and along its diagonal.
    pub fn tiles(self, [width, height]: [u16; 2], cells: &[u32]) -> Chunk {
        let bits = numbers(&[0x1fff_ffff, 1 << 31, 1 << 30, 1 << 29]);
        let parts = [
            words(&[width, height, 32]),
            bits,
            vec![0; 10],
            zlib(&numbers(cells)),
        ];
        self.chunk(3, parts.concat())
    }

    fn chunk(self, kind: u16, content: Vec<u8>) -> Chunk {
        let place = words(&[self.layer, self.at[0] as u16, self.at[1] as u16]);
        let rest = words(&[kind, self.z_index as u16]);
        (
            0x2005,
            [place, vec![self.opacity], rest, vec![0; 5], content].concat(),
        )
    }
}

pub fn palette(first: u32, colors: &[[u8; 4]]) -> Chunk {
    let end = first + colors.len() as u32;
    let entries = colors
        .iter()
        .flat_map(|color| [0, 0].into_iter().chain(*color));
    (
        0x2019,
        [numbers(&[end, first, end - 1, 0, 0]), entries.collect()].concat(),
    )
}

pub fn old_palette(colors: &[[u8; 3]]) -> Chunk {
    (
        0x0004,
        [vec![1, 0, 0, colors.len() as u8], colors.concat()].concat(),
    )
}

pub fn tag(name: &str, [from, to]: [u16; 2], direction: u8, repeat: u16) -> Chunk {
    let head = words(&[1, 0, 0, 0, 0, from, to]);
    (
        0x2018,
        [
            head,
            vec![direction],
            words(&[repeat, 0, 0, 0, 0, 0]),
            text(name),
        ]
        .concat(),
    )
}

/// On the first frame, with a middle and a pivot.
pub fn slice(name: &str, area: [u32; 4], center: [u32; 4], pivot: [u32; 2]) -> Chunk {
    let key = [&[0][..], &area, &center, &pivot].concat();
    (
        0x2022,
        [numbers(&[1, 3, 0]), text(name), numbers(&key)].concat(),
    )
}

pub fn tileset(count: u32, tile_size: [u16; 2], samples: &[u8]) -> Chunk {
    let packed = zlib(samples);
    let head = [
        numbers(&[0, 6, count]),
        words(&tile_size),
        vec![0; 16],
        text("Tiles"),
    ];
    (
        0x2023,
        [head.concat(), numbers(&[packed.len() as u32]), packed].concat(),
    )
}

fn block(content: Vec<u8>) -> Vec<u8> {
    [numbers(&[content.len() as u32 + 4]), content].concat()
}

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn numbers(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn text(text: &str) -> Vec<u8> {
    [words(&[text.len() as u16]), text.into()].concat()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
