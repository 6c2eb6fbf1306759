//! Every kernel translates for Vulkan, Metal and DirectX, without a device.

use std::collections::HashSet;
use std::process::Command;

use hullcast::Exactness;
use hullcast::internals::RequestKind;
use hullcast::internals::compile::Shader;
use hullcast::internals::shaders::{
    Dialect, Needs, Program, arithmetic_test, language_test, ray_test,
};
use naga::back::{hlsl, msl};

use crate::program::scratch_file;

tests![
    every_kernel_is_valid_spirv,
    every_kernel_translates_to_msl_and_hlsl,
    a_fence_casts_no_packed_vector_on_metal,
    no_kernel_asks_for_its_number_of_workgroups,
    each_float_operation_forbids_contraction,
];

const DIALECTS: [(&str, Dialect); 3] = [
    ("plain", Dialect { casts_rays: false, has_subgroups: false }),
    ("subgroups", Dialect { casts_rays: false, has_subgroups: true }),
    ("rays", Dialect { casts_rays: true, has_subgroups: true }),
];

/// Each with a name.
pub fn sources(dialect: Dialect) -> Vec<(String, String)> {
    let mut programs = vec![Program::TRACES, Program::BODIES, Program::BODIES.embedded()];
    programs.extend([Program::DRIVES, Program::DRIVES.embedded()]);
    for kind in [RequestKind::Scan, RequestKind::Probe, RequestKind::Steer] {
        let program = Program::new(kind, 3, Needs::Polygons);
        programs.extend([program, program.embedded()]);
    }
    programs.push(Program::new(RequestKind::Probe, 3, Needs::Shapes));
    for (kind, contact_room) in
        [(RequestKind::Move, 3), (RequestKind::Walk, 7), (RequestKind::Rotate, 3)]
    {
        let all_needs = [Needs::Boxes, Needs::Polygons, Needs::Trails];
        programs.extend(all_needs.map(|needs| Program::new(kind, contact_room, needs)));
        programs.push(Program::new(kind, contact_room, Needs::Polygons).embedded());
    }
    let named = |program: Program| {
        let suffix = if program.is_embedded { "-Embedded" } else { "" };
        (format!("{:?}-{:?}{suffix}", program.kind, program.needs), program.source(dialect))
    };
    let self_test = if dialect.casts_rays { ray_test() } else { arithmetic_test() };
    let self_tests = [("Test".to_owned(), self_test), ("Language".to_owned(), language_test())];
    programs.into_iter().map(named).chain(self_tests).collect()
}

/// Leaves each kernel in the build's scratch folder, for tools that inspect them.
fn every_kernel_is_valid_spirv() {
    let shared: HashSet<_> = entry_points(
        &Shader::new(&Program::TRACES.source(DIALECTS[0].1), Exactness::Fences).unwrap(),
    );
    for (dialect_name, dialect) in DIALECTS {
        for (name, source) in sources(dialect) {
            for exactness in [Exactness::Fences, Exactness::NoContraction] {
                let shader = Shader::new(&source, exactness).unwrap();
                let is_own = |entry: &String| {
                    if name.ends_with("Embedded") {
                        return !["move_queued", "enlist", "commit", "query_all", "collide_all"]
                            .contains(&entry.as_str())
                            && !shared.contains(entry);
                    }
                    name == "Trace-Polygons"
                        || ["sense_all", "query_all"].contains(&entry.as_str())
                        || !shared.contains(entry)
                };
                for entry in entry_points(&shader).into_iter().filter(is_own) {
                    let words = shader.spirv(&entry, dialect.spirv_version()).unwrap();
                    let file = scratch_file(
                        &format!("{entry}-{name}-{dialect_name}-{exactness}.spv"),
                        bytemuck::cast_slice(&words),
                    );
                    let vulkan = match dialect.spirv_version() {
                        (1, 0) => "vulkan1.0",
                        (1, 3) => "vulkan1.1",
                        _ => "vulkan1.1spv1.4",
                    };
                    let output = Command::new("spirv-val")
                        .args(["--target-env", vulkan, &file])
                        .output()
                        .unwrap();
                    assert!(
                        output.status.success(),
                        "{file}: {}",
                        String::from_utf8_lossy(&output.stderr)
                    );
                }
            }
        }
    }
}

fn entry_points(shader: &Shader) -> HashSet<String> {
    shader.module.entry_points.iter().map(|entry| entry.name.clone()).collect()
}

fn every_kernel_translates_to_msl_and_hlsl() {
    for (name, source) in DIALECTS[..2].iter().flat_map(|&(_, dialect)| sources(dialect)) {
        let Shader { module, info, .. } = Shader::new(&source, Exactness::Fences).unwrap();
        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();

        assert!(metal.entry_point_names.iter().all(Result::is_ok), "{name}");
        assert_eq!(metal.entry_point_names.len(), module.entry_points.len(), "{name}");

        let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, ..Default::default() };
        let mut text = String::new();
        let direct = hlsl::Writer::new(&mut text, &options, &Default::default())
            .write(&module, &info, None)
            .unwrap();
        assert!(direct.entry_point_names.iter().all(Result::is_ok), "{name}");
        assert_eq!(direct.entry_point_names.len(), module.entry_points.len(), "{name}");
        // naga writes one for each type, and takes an array with an alias for a type of its own.
        let mut seen = HashSet::new();
        let mut constructors = text.lines().filter(|line| line.starts_with("typedef"));
        assert_eq!(constructors.find(|&line| !seen.insert(line)), None, "{name}");
        scratch_file(&format!("{name}.hlsl"), text);
    }
}

fn a_fence_casts_no_packed_vector_on_metal() {
    let source = "
        struct Ball { centre: vec3f, radius: f32 }
        @group(0) @binding(0) var<uniform> fence: u32;
        fn gap(a: Ball, b: Ball) -> vec3f { return a.centre - b.centre; }";
    let Shader { module, info, .. } = Shader::new(source, Exactness::Fences).unwrap();
    let options = msl::Options { lang_version: (2, 1), ..Default::default() };
    let (text, _) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
    assert!(text.contains("packed_float3 centre"), "{text}");
    let cast = "as_type<metal::uint3>(metal::float3(a.centre).xyz - metal::float3(b.centre).xyz)";
    assert!(text.contains(cast), "{text}");
}

/// On DirectX 12 an indirect dispatch has that only if wgpu validates it, which a host may turn off.
fn no_kernel_asks_for_its_number_of_workgroups() {
    for (name, source) in DIALECTS.iter().flat_map(|&(_, dialect)| sources(dialect)) {
        assert!(!source.contains("@builtin(num_workgroups)"), "{name}");
    }
}

fn each_float_operation_forbids_contraction() {
    let source = "
        @group(0) @binding(0) var<uniform> fence: u32;
        @group(0) @binding(12) var<storage, read_write> v: vec4f;
        @compute @workgroup_size(1) fn main() { v = (v * v.x + v * v - v) * bitcast<f32>(fence * 3u + 1u); }";
    let words =
        Shader::new(source, Exactness::NoContraction).unwrap().spirv("main", (1, 0)).unwrap();
    let is_decoration = |words: &&[u32]| {
        words[0] == 3 << 16 | spirv::Op::Decorate as u32
            && words[2] == spirv::Decoration::NoContraction as u32
    };
    assert_eq!(
        words.windows(3).filter(is_decoration).map(|words| words[1]).collect::<HashSet<_>>().len(),
        5
    );
}
