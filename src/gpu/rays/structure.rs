//! An acceleration structure over the leaves of one BVH, grown for one class of hulls. Counterpart:
//! `shaders/search/leaves_by_ray.wgsl`.
//!
//! Each structure is scaled into a cube of its own, its *cell*. So one top-level structure holds
//! them all, a ray that stays in a cell meets only that mesh, and moving an entity changes nothing
//! here.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};
use wgpu::{
    AccelerationStructureFlags, AccelerationStructureGeometryFlags,
    AccelerationStructureUpdateMode, Blas, BlasAABBGeometrySizeDescriptor, BlasAabbGeometry,
    BlasBuildEntry, BlasGeometries, BlasGeometrySizeDescriptors, BufferDescriptor, BufferUsages,
    CommandEncoder, CreateBlasDescriptor, CreateTlasDescriptor, Tlas, TlasInstance,
};

use crate::gpu::device::Device;
use crate::math::{Float3, TINY, largest, max_norm, power_of_two};
use crate::records::Node;
use crate::shapes::aabb::Aabb;

/// A cell reaches 1 from its centre, and the centres are this far apart.
const CELL_SPACING: f64 = 4.0;

/// For the rounding of a ray in its cell and in the hardware, as a share of the cell's coordinates.
const CELL_PADDING: f32 = power_of_two(-19);

/// Even a line has some width. These are shares of the mesh's coordinates and of a usual leaf.
const ROUNDING_GROWTH: f32 = power_of_two(-16);
const LEAF_GROWTH: f32 = power_of_two(-4);

const FLAGS: AccelerationStructureFlags = AccelerationStructureFlags::PREFER_FAST_TRACE;

/// The lowest and the highest corner.
pub type Corners = [[f32; 3]; 2];

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct StructureRecord {
    /// The bounds of the BVH.
    pub low: Float3,
    pub root: u32,
    pub high: Float3,
    /// From the mesh's space to the cell's.
    pub scale: f32,
    pub growth: Float3,
    pub _after_growth: u32,
    pub cell: Float3,
    pub _after_cell: u32,
}

pub struct Structure {
    pub record: StructureRecord,
    pub blas: Blas,
}

impl Structure {
    /// Builds the structure. `None` if the BVH has no leaves, or too many for the device.
    pub fn build(
        device: &Device,
        encoder: &mut CommandEncoder,
        (root, nodes): (usize, &[Node]),
        radii: Float3,
        cell: u32,
    ) -> Option<Self> {
        let leaves = || nodes.iter().flat_map(Node::leaves);
        let count = leaves().map(|(leaf, _)| leaf + 1).max()?;
        let limits = device.device.limits();
        if count > limits.max_blas_primitive_count
            || u64::from(count) * size_of::<Corners>() as u64 > limits.max_buffer_size
        {
            return None;
        }

        let Aabb { low, high } = nodes[0].bounds();
        let usual_leaf: f32 =
            median(leaves().map(|(_, leaf)| largest(leaf.high - leaf.low)).collect());
        let least =
            ROUNDING_GROWTH * max_norm(low.abs().max(high.abs())) + LEAF_GROWTH * usual_leaf + TINY;
        let growth = radii + Float3::splat(least);
        let scale = 1.0 / largest((high - low) * 0.5 + growth);
        let centre = centre_of(cell);

        let wide = |v: Float3| Vec3::from(v.to_array()).as_dvec3();
        let middle = wide((low + high) * 0.5);
        let margin = wide(growth) * f64::from(scale)
            + f64::from(CELL_PADDING) * (centre.max_element() + 1.0);
        let in_cell = |at: Float3| (wide(at) - middle) * f64::from(scale) + centre;
        // Passable triangles have no leaves, and wait between the cells.
        let mut boxes: Vec<Corners> =
            vec![[(centre + CELL_SPACING / 2.0).as_vec3().into(); 2]; count as usize];
        for (leaf, bounds) in leaves() {
            boxes[leaf as usize] = [in_cell(bounds.low) - margin, in_cell(bounds.high) + margin]
                .map(|at| at.as_vec3().into());
        }
        let cell: Float3 = centre.as_vec3().to_array().into();
        Some(Self {
            record: StructureRecord {
                low,
                root: root as u32,
                high,
                scale,
                growth,
                cell,
                ..Default::default()
            },
            blas: build_bottom(device, encoder, &boxes),
        })
    }
}

fn median(mut values: Vec<f32>) -> f32 {
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f32::total_cmp).1
}

/// Deals the number's bits to the three axes, so that early cells have small coordinates.
fn centre_of(cell: u32) -> DVec3 {
    let place =
        |axis: u32| -> u32 { (0..10).map(|bit| (cell >> (3 * bit + axis) & 1) << bit).sum() };
    DVec3::from([0, 1, 2].map(|axis| f64::from(place(axis)))) * CELL_SPACING
}

pub fn build_bottom(device: &Device, encoder: &mut CommandEncoder, boxes: &[Corners]) -> Blas {
    let size = BlasAABBGeometrySizeDescriptor {
        primitive_count: boxes.len() as u32,
        flags: AccelerationStructureGeometryFlags::OPAQUE,
    };
    let blas = device.device.create_blas(
        &CreateBlasDescriptor {
            label: None,
            flags: FLAGS,
            update_mode: AccelerationStructureUpdateMode::Build,
        },
        BlasGeometrySizeDescriptors::AABBs { descriptors: vec![size.clone()] },
    );
    let buffer = device.device.create_buffer(&BufferDescriptor {
        label: None,
        size: size_of_val(boxes) as u64,
        usage: BufferUsages::BLAS_INPUT | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    device.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(boxes));
    let geometry = BlasAabbGeometry {
        size: &size,
        stride: size_of::<Corners>() as u64,
        aabb_buffer: &buffer,
        primitive_offset: 0,
    };
    let entry =
        BlasBuildEntry { blas: &blas, geometry: BlasGeometries::AabbGeometries(vec![geometry]) };
    encoder.build_acceleration_structures([&entry], []);
    blas
}

/// Each instance's custom data is its place in `bottoms`.
pub fn build_top(device: &Device, encoder: &mut CommandEncoder, bottoms: &[&Blas]) -> Tlas {
    let mut tlas = device.device.create_tlas(&CreateTlasDescriptor {
        label: None,
        max_instances: bottoms.len().max(1) as u32,
        flags: FLAGS,
        update_mode: AccelerationStructureUpdateMode::Build,
    });
    for (place, blas) in bottoms.iter().enumerate() {
        let mut instance = TlasInstance::from_blas_untransformed(blas);
        instance.custom_data = place as u32;
        tlas[place] = Some(instance);
    }
    encoder.build_acceleration_structures([], [&tlas]);
    tlas
}
