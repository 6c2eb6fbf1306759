//! Each twin function gives the same bits in WGSL and in Rust, on a million inputs.

mod bodies;
mod geometry;
mod movers;

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use hullcast::glam::Vec3;
use hullcast::internals::buffers::{Binding, Buffers};
use hullcast::internals::compile::Shader;
use hullcast::internals::*;
use hullcast::{Backend, Entity, Exactness, Mesh, World};
use libtest_mimic::Trial;

use crate::scenes::{Dice, SITES, cpu_world};

const CHUNK: usize = 1 << 18;
const CHUNKS: usize = 4;

/// The functions by which the rules see the world. `probes.wgsl` has its own, over a single input.
const WORLD: [&str; 8] = [
    "begin_search",
    "next_obstacle",
    "level_field",
    "pool_triangle",
    "position_of",
    "obb_of",
    "mesh_of",
    "scale_of",
];

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct Input {
    triangle: Triangle,
    hull: EntityRecord,
    other: EntityRecord,
    delta: Float3,
    ulp: f32,
    numbers: [f32; 2],
    index: u32,
    padding: [u32; 9],
}

type Output = [Float3; 5];

/// A name, the body of `probe` in `probes.wgsl`, and the same in Rust.
type Twin = (&'static str, &'static str, fn(&Input) -> Output);

pub fn tests() -> Vec<Trial> {
    let exact = |twin: Twin| {
        crate::trial(&format!("gpu_twins::{}", twin.0), move || {
            assert_eq!(differences(twin, true), 0)
        })
    };
    // Only a driver that fuses or reorders shows this, so it runs on request: lavapipe 26 does.
    let unfenced = crate::trial("gpu_twins::differ_if_nothing_keeps_them_exact", || {
        let counts = geometry::TWINS.map(|twin| (twin.0, differences(twin, false)));
        println!("of {} inputs, these many differ: {counts:?}", CHUNK * CHUNKS);
        assert!(counts.iter().any(|&(_, count)| count > 0));
    });
    let twins = geometry::TWINS.into_iter().chain(movers::TWINS).chain(bodies::TWINS);
    twins.map(exact).chain([unfenced.with_ignored_flag(true)]).collect()
}

fn vectors(some: &[Float3]) -> Output {
    std::array::from_fn(|index| some.get(index).copied().unwrap_or_default())
}

fn up_of(input: &Input) -> Float3 {
    if input.index < 6 { float3(0.0, 0.0, 1.0) } else { float3(0.0, 1.0, 0.0) }
}

fn entity_record(world: &mut World, entity: Entity) -> EntityRecord {
    let id = world.add(entity).unwrap();
    let record = scene_of(world).entities.records[id.index()];
    world.remove(id).unwrap();
    record
}

/// A hull near a triangle and another hull, and a displacement aimed near both.
fn random_input(dice: &mut Dice, world: &mut World) -> Input {
    let corners = dice.triangle(20.0);
    let [at, other_at] = [dice.point(60.0), dice.point(10.0)];
    let aim = corners[0]
        .lerp(corners[1], dice.between(0.0, 0.4))
        .lerp(corners[2], dice.between(-0.1, 0.3));
    let delta: Vec3 = (aim - at) * dice.between(0.5, 3.0) + dice.displacement(1.0, 2.0);
    // Floats of either sign from 2⁻²⁰ to 2²⁰, some with mantissas that are nearly all zeros or ones.
    let numbers = [(); 2].map(|()| {
        let mantissa =
            if dice.one_in(8) { dice.random.i32(-4..4) as u32 } else { dice.random.u32(..) };
        f32::from_bits(
            dice.random.u32(..2) << 31 | dice.random.u32(108..147) << 23 | mantissa & 0x7f_ffff,
        )
    });
    let [hull, other] = [at, other_at].map(|at| entity_record(world, dice.entity(at)));
    Input {
        triangle: triangle_record(corners.map(|corner| corner.to_array().into())),
        hull,
        other,
        delta: delta.to_array().into(),
        ulp: obb::obb_ulp(&hull.obb, hull.position),
        numbers,
        index: dice.random.u32(..12),
        padding: [0; 9],
    }
}

static INPUTS: LazyLock<Vec<Input>> = LazyLock::new(|| {
    let mut dice = SITES.map(|site| Dice::new(site.unit.to_bits().into(), site));
    let mut world = cpu_world(&Mesh::new());
    (0..CHUNK * CHUNKS)
        .map(|index| random_input(&mut dice[index % SITES.len()], &mut world))
        .collect()
});

/// Counts the inputs whose outputs differ. Both sides are flushed to zero, as every result of the
/// engine is.
fn differences((_, body, twin): Twin, is_exact: bool) -> usize {
    let probes = include_str!("probes.wgsl");
    let mut source = shaders::Program::BODIES.source(Default::default());
    for name in WORLD {
        source = source.replace(&format!("fn {name}("), &format!("fn unused_{name}("));
    }
    source += &format!("{probes}fn probe(input: Input) -> Output {{ {body} }}");
    let gpu = open_device(Backend::Gpu, 0, &TestHooks::none()).unwrap();
    let shader = if is_exact {
        Shader::new(&source, gpu.exactness).unwrap_or_else(|error| panic!("{error}"))
    } else {
        Shader {
            exactness: Exactness::Fences,
            ..Shader::new(&source, Exactness::NoContraction).unwrap()
        }
    };
    let (mut kernel, mut buffers) =
        (shader.compile(&gpu, "run_probes").unwrap(), Buffers::new(&gpu));
    let mut run = |inputs: &[Input]| -> Vec<Output> {
        buffers.upload(&gpu, Binding::Requests, inputs).unwrap();
        let size = size_of::<[[f32; 4]; 5]>();
        let bytes =
            kernel.run(&gpu, &mut buffers, inputs.len() as u32 / 64, inputs.len() * size).unwrap();
        let padded = bytes.chunks(size).map(bytemuck::pod_read_unaligned::<[[f32; 4]; 5]>);
        padded.map(|rows| rows.map(|[x, y, z, _]| float3(x, y, z))).collect()
    };
    let bits = |output: Output| output.map(|vector| flush3(vector).to_array().map(f32::to_bits));
    let differing = |inputs: &[Input]| {
        inputs
            .iter()
            .zip(run(inputs))
            .filter(|(input, got)| bits(*got) != bits(twin(input)))
            .count()
    };
    INPUTS.chunks(CHUNK).map(differing).sum()
}
