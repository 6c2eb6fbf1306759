//! Writes a kernel as SPIR-V in which no float operation may be fused or reordered.

use naga::back::spv::{self, BindingInfo, Options, PipelineOptions, WriterFlags};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::ModuleInfo;
use naga::{Module, ResourceBinding, ShaderStage};
use spirv::{Decoration, Op};

const HEADER_WORDS: usize = 5;

/// wgpu numbers the bindings of a Vulkan layout from zero, so `bindings` must be all that the
/// layout has, in rising order.
pub fn translate(
    module: &Module,
    info: &ModuleInfo,
    entry_point: &str,
    bindings: impl Iterator<Item = u32>,
    version: (u8, u8),
) -> Result<Vec<u32>, String> {
    let renumbered = |(binding, place): (u32, u32)| {
        (
            ResourceBinding { group: 0, binding },
            BindingInfo {
                descriptor_set: 0,
                binding: place,
                binding_array_size: None,
                external_texture: false,
            },
        )
    };
    let options: Options = Options {
        lang_version: version,
        flags: WriterFlags::empty(),
        binding_map: bindings.zip(0..).map(renumbered).collect(),
        fake_missing_bindings: false,
        // wgpu opens each Vulkan device with robust buffer access.
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            ..Default::default()
        },
        // Every loop ends by itself, and a counter in each would cost registers.
        force_loop_bounding: false,
        ..Options::default()
    };
    let kernel =
        PipelineOptions { shader_stage: ShaderStage::Compute, entry_point: entry_point.to_owned() };
    spv::write_vec(module, info, &options, Some(&kernel)).map_err(|error| error.to_string())
}

pub fn forbid_contraction(words: &mut Vec<u32>) {
    let mut decorations: Vec<u32> = Vec::new();
    let mut first_decoration: Option<usize> = None;
    let mut place = HEADER_WORDS;
    while let Some(&head) = words.get(place) {
        match Op::from_u32(head & 0xffff) {
            Some(Op::FAdd | Op::FSub | Op::FMul | Op::VectorTimesScalar) => {
                let result = words[place + 2];
                decorations.extend([
                    3 << 16 | Op::Decorate as u32,
                    result,
                    Decoration::NoContraction as u32,
                ]);
            }
            Some(Op::Decorate) => first_decoration = first_decoration.or(Some(place)),
            _ => {}
        }
        place += (head >> 16) as usize;
    }
    // A kernel without a decoration has no buffer to write to.
    if let Some(place) = first_decoration {
        words.splice(place..place, decorations);
    }
}
