//! Steps over the skins of models and terrain, which lie before the geometry.

use super::cursor::{Cursor, Record};

/// The size of a head: the type, the width and the height.
pub const HEAD_SIZE: usize = 12;

// The bits of a skin's type.
const FORMAT: usize = 7;
const HAS_MIPMAPS: usize = 8;
const HAS_MATERIAL: usize = 16;
const HAS_EFFECT: usize = 32;

/// The size of a material in files that do not say.
const MATERIAL_SIZE: usize = 68;

pub struct Skin {
    pub kind: usize,
    pub width: usize,
    pub height: usize,
    pub material_size: usize,
}

impl Skin {
    pub fn new(kind: usize, width: usize, height: usize) -> Self {
        Self { kind, width, height, material_size: MATERIAL_SIZE }
    }

    pub fn of_head(head: Record) -> Self {
        Self::new(head.u8(0), head.u32(4), head.u32(8))
    }

    /// Moves the cursor past all that follows the skin's head.
    pub fn skip(&self, cursor: &mut Cursor) -> Result<(), String> {
        let area = self.width.saturating_mul(self.height);
        let levels: usize = if self.kind & HAS_MIPMAPS == 0 { 1 } else { 4 };
        let pixels = (0..levels).map(|level| area >> (2 * level)).fold(0, usize::saturating_add);
        let size: usize = match self.kind & FORMAT {
            0 => pixels,
            // A reference to another skin.
            1 => 0,
            2 | 3 => pixels.saturating_mul(2),
            4 => pixels.saturating_mul(3),
            5 => pixels.saturating_mul(4),
            // A picture file, or the name of one.
            6 => self.width,
            _ => cursor.0.iter().take_while(|&&byte| byte != 0).count() + 1,
        };
        cursor.record("a skin", size)?;
        if self.kind & HAS_MATERIAL != 0 {
            cursor.record("a material", self.material_size)?;
        }
        if self.kind & HAS_EFFECT != 0 {
            let length = cursor.u32("an effect")?;
            cursor.record("an effect", length)?;
        }
        Ok(())
    }
}
