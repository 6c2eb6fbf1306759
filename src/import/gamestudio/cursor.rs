//! Reads little-endian records. A count is held against the bytes that are left before anything is
//! done for it.

use encoding_rs::WINDOWS_1252;
use glam::Vec3;

pub const DAMAGED: &str = "copy or save the file again";

/// The bytes that are yet to be read.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    /// `what` names the record, for the message.
    pub fn record(&mut self, what: &str, size: usize) -> Result<Record<'a>, String> {
        let bytes = self.0.split_off(..size);
        bytes.map(Record).ok_or_else(|| format!("it is cut short in {what}; {DAMAGED}"))
    }

    /// `what` names the records in the plural.
    pub fn array(&mut self, what: &str, count: usize, size: usize) -> Result<Array<'a>, String> {
        let bytes = self.0.split_off(..count.saturating_mul(size)).ok_or_else(|| {
            format!("it claims {count} {what}, but has room for {}; {DAMAGED}", self.0.len() / size)
        })?;
        Ok(Array { bytes, size })
    }

    pub fn u32(&mut self, what: &str) -> Result<usize, String> {
        Ok(self.record(what, 4)?.u32(0))
    }

    /// A cursor this much further on. Past the end, it is empty.
    pub fn at(self, offset: usize) -> Self {
        Self(self.0.get(offset..).unwrap_or_default())
    }
}

/// Records of one size.
#[derive(Clone, Copy)]
pub struct Array<'a> {
    bytes: &'a [u8],
    size: usize,
}

impl<'a> Array<'a> {
    pub fn len(self) -> usize {
        self.iter().len()
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = Record<'a>> {
        // An empty array may have records of no size.
        self.bytes.chunks_exact(self.size.max(1)).map(Record)
    }
}

/// Its fields are read by their offsets, which must lie within the size that was asked for.
#[derive(Clone, Copy)]
pub struct Record<'a>(pub &'a [u8]);

impl Record<'_> {
    pub fn u8(self, offset: usize) -> usize {
        self.0[offset].into()
    }

    pub fn u16(self, offset: usize) -> usize {
        u16::from_le_bytes(self.bytes(offset)).into()
    }

    /// A negative count comes out as one that no file has room for.
    pub fn u32(self, offset: usize) -> usize {
        u32::from_le_bytes(self.bytes(offset)) as usize
    }

    pub fn f32(self, offset: usize) -> f32 {
        f32::from_le_bytes(self.bytes(offset))
    }

    pub fn vec3(self, offset: usize) -> Vec3 {
        [0, 4, 8].map(|part| self.f32(offset + part)).into()
    }

    /// Text of at most `size` bytes, up to the first zero.
    pub fn text(self, offset: usize, size: usize) -> String {
        let text =
            self.0[offset..offset + size].split(|&byte| byte == 0).next().unwrap_or_default();
        WINDOWS_1252.decode_without_bom_handling(text).0.into_owned()
    }

    fn bytes<const N: usize>(self, offset: usize) -> [u8; N] {
        std::array::from_fn(|index| self.0[offset + index])
    }
}
