//! Unpacks primitives that Draco compressed.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder};

use super::accessor::Accessor;
use super::schema::Draco;
use super::storage::Storage;
use crate::import::within;
use crate::limits::MAX_TRIANGLES;

/// Room for all attributes of a triangle's three corners, which Draco decodes together.
const MOST_BYTES_PER_TRIANGLE: u64 = 1024;

pub struct DracoMesh<'a, 'file> {
    storage: &'a Storage<'file>,
    mesh: draco_core::Mesh,
}

impl<'a, 'file> DracoMesh<'a, 'file> {
    /// `corners` is how many the primitive's accessors claim. It bounds what the decoder may make,
    /// since a few bytes can stand for any number of equal values.
    pub fn unpack(
        storage: &'a Storage<'file>,
        draco: &Draco,
        corners: usize,
    ) -> Result<Self, String> {
        let view = draco.buffer_view.ok_or("a Draco primitive has no buffer view")?;
        // Without indices, the claim is of vertices, and a closed mesh has two triangles for each.
        let most_triangles = corners.saturating_mul(2).min(MAX_TRIANGLES) as u64;
        let usual = DecodeLimits::default();
        let limits = usual.with_max_faces(most_triangles).with_max_decoded_bytes(
            usual.max_decoded_bytes.min(most_triangles * MOST_BYTES_PER_TRIANGLE),
        );
        let bytes = storage.view(view)?.0;
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)
            .map_err(|error| within("buffer view", view)(damaged(error.message())))?;
        let sizes = (0..mesh.num_attributes()).map(|id| mesh.attribute(id).buffer().data_size());
        storage.spend(bytes.len() + size_of_val(mesh.faces()) + sizes.sum::<usize>())?;
        Ok(Self { storage, mesh })
    }

    /// The corners of a list of triangles.
    pub fn indices(&self) -> Accessor<'static, 1> {
        Accessor::of_indices(self.mesh.faces().as_flattened().iter().map(|point| point.0))
    }

    /// Gives an accessor the values of the attribute with this id.
    pub fn fill<const N: usize>(
        &self,
        accessor: &mut Accessor<N>,
        id: usize,
    ) -> Result<(), String> {
        let attribute = (u32::try_from(id).ok())
            .and_then(|id| self.mesh.attribute_by_unique_id(id))
            .filter(|attribute| usize::from(attribute.num_components()) == N)
            .ok_or_else(|| damaged(&format!("no attribute {id} of {N} components")))?;
        let points = self.mesh.num_points();
        self.storage.spend(points.saturating_mul(size_of::<[f32; N]>()))?;
        let is_real = matches!(attribute.data_type(), DataType::Float32 | DataType::Float64);
        accessor.fill(&attribute.read_f32s(points, N), is_real);
        Ok(())
    }
}

fn damaged(cause: &str) -> String {
    format!("its Draco data are damaged ({cause:.200}); copy or export the model again")
}
