//! Typed views of a buffer. Elements are decoded when they are asked for, so a count that a file
//! merely claims costs nothing.

use std::borrow::Cow;

use super::schema::{self, Sparse, SparsePart, find};
use super::storage::Storage;
use crate::import::within;

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn new(code: u32) -> Result<Self, String> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(format!("{code} is no component type")),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// What stands for 1 in a normalized accessor.
    fn unit(self) -> f64 {
        match self {
            Self::I8 => i8::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::U32 => u32::MAX.into(),
            Self::F32 => 1.0,
        }
    }

    fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32)
    }

    fn read(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => bytes[0].cast_signed().into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }
}

/// Elements of `N` components, all of which lie within `bytes`.
struct Elements<'a, const N: usize> {
    bytes: Cow<'a, [u8]>,
    stride: usize,
    component: Component,
}

impl<'a, const N: usize> Elements<'a, N> {
    fn new(
        (view, stride): (&'a [u8], Option<usize>),
        offset: usize,
        count: usize,
        component: Component,
    ) -> Result<Self, String> {
        let size = N * component.size();
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(format!("its elements take {size} bytes, but their stride is {stride}"));
        }
        let bytes = view.get(offset..).unwrap_or_default();
        let room = bytes.len().checked_sub(size).map_or(0, |rest| rest / stride + 1);
        if count > room {
            return Err(format!("it claims {count} elements, but its buffer view holds {room}"));
        }
        Ok(Self { bytes: bytes.into(), stride, component })
    }

    fn of_words(words: impl Iterator<Item = [u8; 4]>, component: Component) -> Self {
        Self { bytes: words.flatten().collect(), stride: 4 * N, component }
    }

    fn get(&self, index: usize) -> [f64; N] {
        let element = &self.bytes[index * self.stride..];
        std::array::from_fn(|part| self.component.read(&element[part * self.component.size()..]))
    }
}

/// The elements that a sparse accessor replaces.
struct Patch<'a, const N: usize> {
    /// The indices of those elements, in rising order.
    places: Vec<u32>,
    values: Elements<'a, N>,
}

impl<'a, const N: usize> Patch<'a, N> {
    fn new(storage: &'a Storage, sparse: &Sparse, of: &schema::Accessor) -> Result<Self, String> {
        let Sparse { count, indices, values } = sparse;
        let packed = |part: &SparsePart| Ok::<_, String>((storage.view(part.buffer_view)?.0, None));
        let index_type = Component::new(indices.component_type)?;
        let places: Elements<1> =
            Elements::new(packed(indices)?, indices.byte_offset, *count, index_type)?;
        storage.spend(count * size_of::<u32>())?;
        let places: Vec<u32> = (0..*count).map(|index| places.get(index)[0] as u32).collect();
        let is_sound = index_type.is_unsigned()
            && places.is_sorted_by(|a, b| a < b)
            && places.last().is_none_or(|&last| (last as usize) < of.count);
        if !is_sound {
            return Err("its sparse indices must rise, and stay below its count".to_owned());
        }
        let value_type = Component::new(of.component_type)?;
        Ok(Self {
            places,
            values: Elements::new(packed(values)?, values.byte_offset, *count, value_type)?,
        })
    }

    fn get(&self, index: usize) -> Option<[f64; N]> {
        Some(self.values.get(self.places.binary_search(&u32::try_from(index).ok()?).ok()?))
    }
}

pub struct Accessor<'a, const N: usize> {
    number: usize,
    pub count: usize,
    component: Component,
    is_normalized: bool,
    /// The accessor's own elements. Without them, what is not patched is zero.
    elements: Option<Elements<'a, N>>,
    patch: Option<Patch<'a, N>>,
}

impl Accessor<'_, 1> {
    /// Decompressed indices. They are all there, so no message needs their number.
    pub fn of_indices(indices: impl ExactSizeIterator<Item = u32>) -> Self {
        let (count, component) = (indices.len(), Component::U32);
        let elements = Some(Elements::of_words(indices.map(u32::to_le_bytes), component));
        Self { number: 0, count, component, is_normalized: false, elements, patch: None }
    }
}

impl<'a, const N: usize> Accessor<'a, N> {
    pub fn open(storage: &'a Storage, number: usize) -> Result<Self, String> {
        let entry = find("accessor", &storage.document.accessors, number)?;
        Self::from_entry(storage, number, entry).map_err(within("accessor", number))
    }

    pub fn open_any(storage: &'a Storage, number: Option<usize>) -> Result<Option<Self>, String> {
        number.map(|number| Self::open(storage, number)).transpose()
    }

    /// Takes decompressed values in place of its own. Only integers are still to be normalized.
    pub fn fill(&mut self, values: &[f32], is_real: bool) {
        let words = values.iter().map(|value| value.to_le_bytes());
        self.elements = Some(Elements::of_words(words, Component::F32));
        self.count = values.len() / N;
        self.is_normalized &= !is_real;
    }

    pub fn has_data(&self) -> bool {
        self.elements.is_some() || self.patch.is_some()
    }

    /// Refuses what cannot be an index.
    pub fn whole(self) -> Result<Self, String> {
        if !self.component.is_unsigned() || self.is_normalized {
            return Err(format!("accessor {}: indices must be unsigned integers", self.number));
        }
        Ok(self)
    }

    pub fn get(&self, index: usize) -> Result<[f64; N], String> {
        let Self { number, count, component, .. } = self;
        if index >= *count {
            return Err(format!(
                "index {index} is out of range for the {count} elements of accessor {number}"
            ));
        }
        let raw: [f64; N] = (self.patch.as_ref().and_then(|patch| patch.get(index)))
            .or_else(|| self.elements.as_ref().map(|elements| elements.get(index)))
            .unwrap_or([0.0; N]);
        let normalize = |value: f64| (value / component.unit()).max(-1.0);
        Ok(if self.is_normalized { raw.map(normalize) } else { raw })
    }

    fn from_entry(
        storage: &'a Storage,
        number: usize,
        entry: &schema::Accessor,
    ) -> Result<Self, String> {
        let shape = match N {
            1 => "SCALAR",
            3 => "VEC3",
            4 => "VEC4",
            _ => "MAT4",
        };
        if entry.shape != shape {
            return Err(format!("its type must be {shape}"));
        }
        let component = Component::new(entry.component_type)?;
        let elements = |view: usize| {
            Elements::new(storage.view(view)?, entry.byte_offset, entry.count, component)
        };
        let patch = |sparse: &Sparse| Patch::new(storage, sparse, entry);
        Ok(Self {
            number,
            count: entry.count,
            component,
            is_normalized: entry.normalized && component != Component::F32,
            elements: entry.buffer_view.map(elements).transpose()?,
            patch: entry.sparse.as_ref().map(patch).transpose()?,
        })
    }
}
