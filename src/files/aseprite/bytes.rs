//! Little-endian numbers from a slice that may be too short.

use glam::{IVec2, UVec2};

use super::Outcome;

pub(super) struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub(super) fn take(&mut self, count: usize) -> Outcome<&'a [u8]> {
        let taken = self.0.split_off(..count);
        taken.ok_or_else(|| "the file is cut off or damaged".to_owned())
    }

    pub(super) fn array<const N: usize>(&mut self) -> Outcome<[u8; N]> {
        self.take(N)
            .map(|bytes| std::array::from_fn(|at| bytes[at]))
    }

    pub(super) fn u8(&mut self) -> Outcome<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub(super) fn u16(&mut self) -> Outcome<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub(super) fn i16(&mut self) -> Outcome<i16> {
        self.array().map(i16::from_le_bytes)
    }

    pub(super) fn u32(&mut self) -> Outcome<u32> {
        self.array().map(u32::from_le_bytes)
    }

    /// A width and a height of 16 bits each.
    pub(super) fn size(&mut self) -> Outcome<UVec2> {
        Ok(UVec2::new(self.u16()?.into(), self.u16()?.into()))
    }

    /// An x and a y of 32 bits each.
    pub(super) fn point(&mut self) -> Outcome<IVec2> {
        Ok(UVec2::new(self.u32()?, self.u32()?).as_ivec2())
    }

    pub(super) fn text(&mut self) -> Outcome<String> {
        let length = self.u16()?;
        Ok(String::from_utf8_lossy(self.take(length.into())?).into_owned())
    }

    /// A frame or a chunk, which begins with a length that counts itself.
    pub(super) fn block(&mut self) -> Outcome<Self> {
        let length = self.u32()? as usize;
        self.take(length.saturating_sub(4)).map(Self)
    }
}
