//! Each form of glTF gives the triangles of the plain one.

use hullcast::Up;
use hullcast::glam::Vec3;
use hullcast::import::load_frames;
use serde_json::json;

use super::model::{F32, I8, I16, Model, U8, U16, U32};
use super::{SQUARE, Triangle, corners, moved, of_square, own_file, refused, square, triangles};
use crate::program::{encodings, json_lines, scratch_file, succeed};

tests![
    buffers_may_lie_anywhere,
    each_encoding_gives_the_same,
    integers_may_have_a_point,
    nodes_place_their_meshes_and_mirrors_keep_the_front,
    nodes_may_be_nested_to_any_depth,
    only_the_default_scene_counts,
    indices_may_have_any_width,
    strips_and_fans_keep_their_winding,
    accessors_may_be_interleaved_or_sparse,
    faults_in_looks_do_not_matter,
    positions_may_be_quantized,
    views_may_be_compressed_by_meshopt,
    primitives_may_be_compressed_by_draco,
    a_primitive_without_positions_is_skipped,
    extensions_that_move_no_triangle_may_be_required,
    every_set_of_joints_counts,
    instances_are_copies,
    a_skin_follows_its_joints,
    morph_targets_are_frames,
    a_scene_takes_a_hull_from_a_morph_target,
];

#[track_caller]
fn read(model: &Model) -> Vec<Triangle> {
    triangles("model.glb", model.glb())
}

/// With corner 2 at this height.
fn lifted(height: f32) -> Vec<Triangle> {
    moved(|at| at.with_z(at.x * at.y * height))
}

fn buffers_may_lie_anywhere() {
    let model = Model::square();
    assert_eq!(triangles("embedded.GLTF", model.gltf()), square());
    assert_eq!(triangles("binary.GLB", model.glb()), square());
    assert_eq!(triangles("misnamed.gltf", model.glb()), square());
    scratch_file("två ord.bin", &model.data);
    scratch_file("100%25.bin", &model.data);
    let escaped: String = model.data.iter().map(|byte| format!("%{byte:02x}")).collect();
    for uri in [
        "tv%C3%A5%20ord.bin",
        "två ord.bin",
        ".\\två ord.bin",
        "100%25.bin",
        &format!("data:,{escaped}"),
    ] {
        assert_eq!(triangles("separate.gltf", model.with_uri(uri)), square(), "{uri}");
    }
}

fn each_encoding_gives_the_same() {
    for bytes in encodings(&Model::square().gltf()) {
        assert_eq!(triangles("encoded.gltf", bytes), square());
    }
}

fn integers_may_have_a_point() {
    let text = Model::square().gltf().replace(": 0", ": 0.0").replace("5126", "5.126e3");
    assert_eq!(triangles("points.gltf", &text), square());
    refused("points.gltf", text.replace("5.126e3", "5.5"), "accessors[0].componentType: invalid");
}

fn nodes_place_their_meshes_and_mirrors_keep_the_front() {
    let mut model = Model::square();
    model.json["nodes"] = json!([
        {"translation": [10, 0, 0], "children": [1, 2, 4]},
        {"mesh": 0, "rotation": [0, 0, 0.707, 0.707], "scale": [3, 1, 1]},
        {"mesh": 0, "scale": [-2, 1, 1], "children": [3]},
        {"mesh": 0, "scale": [-1, 1, 1]},
        {"mesh": 0, "matrix": [1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 5, 1]},
    ]);
    let mirrored = moved(|at| at.with_x(10.0 - 2.0 * at.x));
    let wanted = [
        moved(|at| Vec3::new(10.0 - at.y, 3.0 * at.x, 0.0)),
        mirrored.into_iter().map(|[a, b, c]| [a, c, b]).collect(),
        moved(|at| at.with_x(10.0 + 2.0 * at.x)),
        moved(|at| Vec3::new(10.0 + at.x, 0.0, 5.0 + at.y)),
    ];
    assert_eq!(read(&model), wanted.concat());
}

fn nodes_may_be_nested_to_any_depth() {
    let mut model = Model::square();
    let chain = (1..=50_000).map(|next| json!({"translation": [0, 0, 1], "children": [next]}));
    model.json["nodes"] = chain.chain([json!({"mesh": 0})]).collect();
    assert_eq!(read(&model), moved(|at| at.with_z(50_000.0)));
}

fn only_the_default_scene_counts() {
    let mut model = Model::square();
    model.json["nodes"] = json!([{"mesh": 0}, {"mesh": 0, "translation": [0, 0, 1]}]);
    model.json["scenes"] = json!([{"nodes": [0]}, {"nodes": [1]}]);
    assert_eq!(read(&model), square());
    model.json["scene"] = json!(1);
    assert_eq!(read(&model), moved(|at| at.with_z(1.0)));
    (model.json["scene"], model.json["scenes"]) = (json!(null), json!([]));
    assert_eq!(read(&model), [square(), moved(|at| at.with_z(1.0))].concat());
}

fn indices_may_have_any_width() {
    let mut model = Model::square();
    for accessor in [
        model.accessor(&[0_u8, 1, 2, 0, 2, 3], U8, "SCALAR"),
        model.accessor(&[0_u16, 1, 2, 0, 2, 3], U16, "SCALAR"),
        model.accessor(&[0_u32, 1, 2, 0, 2, 3], U32, "SCALAR"),
    ] {
        model.primitive()["indices"] = json!(accessor);
        assert_eq!(read(&model), square());
    }
    let unindexed = model.accessor(square().as_flattened(), F32, "VEC3");
    *model.primitive() = json!({"attributes": {"POSITION": unindexed}});
    assert_eq!(read(&model), square());
}

fn strips_and_fans_keep_their_winding() {
    let mut model = Model::square();
    let zigzag = model.accessor(&[1_u8, 2, 0, 3], U8, "SCALAR");
    let primitive = |mode| json!({"attributes": {"POSITION": 0}, "mode": mode});
    model.json["meshes"][0]["primitives"] = json!([6, 0, 1, 2, 3].map(primitive));
    assert_eq!(read(&model), square());
    *model.primitive() = primitive(5);
    assert_eq!(read(&model), of_square(&[[0, 1, 2], [1, 3, 2]]));
    model.primitive()["indices"] = json!(zigzag);
    assert_eq!(read(&model), of_square(&[[1, 2, 0], [2, 3, 0]]));
}

fn accessors_may_be_interleaved_or_sparse() {
    let mut model = Model::square();
    let view = model.view(&SQUARE.map(|at| [[7.0; 3], at]));
    model.json["bufferViews"][view]["byteStride"] = json!(24);
    model.json["accessors"][0]["bufferView"] = json!(view);
    model.json["accessors"][0]["byteOffset"] = json!(12);
    assert_eq!(read(&model), square());
    model.patch(0, &[2], &[[1.0, 1.0, 5.0]]);
    assert_eq!(read(&model), lifted(5.0));
    model.json["accessors"][0] = json!({"componentType": F32, "count": 4, "type": "VEC3"});
    model.patch(0, &[1, 2, 3], &SQUARE[1..]);
    assert_eq!(read(&model), square());
}

fn faults_in_looks_do_not_matter() {
    let mut model = Model::square();
    model.json["images"] = json!([{"uri": "gone.png"}]);
    model.json["textures"] = json!([{"source": 0}, {"source": 9}, {}]);
    model.json["materials"] = json!([{"normalTexture": {"index": 0}, "alphaMode": "odd"}]);
    model.json["buffers"] = json!([{}, {"uri": "gone.bin", "byteLength": 9}]);
    model.json["extensionsRequired"] = json!(["KHR_texture_basisu", "KHR_materials_unlit"]);
    model.primitive()["material"] = json!(0);
    // Draco data that come with a plain copy are not needed.
    model.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": {"bufferView": 9}});
    assert_eq!(read(&model), square());
}

fn positions_may_be_quantized() {
    let mut model = Model::square();
    model.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    let padded = SQUARE.map(|[x, y, z]| [x, y, z, 0.0]);
    for (accessor, stride, sign, unit) in [
        (
            model.accessor(&padded.map(|at| at.map(|x| (x * -127.0) as i8)), I8, "VEC3"),
            4,
            -1.0,
            127.0,
        ),
        (
            model.accessor(&padded.map(|at| at.map(|x| (x * 255.0) as u8)), U8, "VEC3"),
            4,
            1.0,
            255.0,
        ),
        (
            model.accessor(&padded.map(|at| at.map(|x| (x * -32767.0) as i16)), I16, "VEC3"),
            8,
            -1.0,
            32767.0,
        ),
        (
            model.accessor(&padded.map(|at| at.map(|x| (x * 65535.0) as u16)), U16, "VEC3"),
            8,
            1.0,
            65535.0,
        ),
    ] {
        model.json["bufferViews"][accessor]["byteStride"] = json!(stride);
        model.primitive()["attributes"]["POSITION"] = json!(accessor);
        for (is_normalized, scale) in [(true, sign), (false, sign / unit)] {
            model.json["accessors"][accessor]["normalized"] = json!(is_normalized);
            model.json["nodes"][0]["scale"] = json!([scale, scale, 1]);
            assert_eq!(read(&model), square());
        }
    }
}

fn views_may_be_compressed_by_meshopt() {
    assert_eq!(read(&Model::packed(0, "TRIANGLES")), square());
    let newer = Model::packed(1, "INDICES").gltf().replace("EXT_meshopt", "KHR_meshopt");
    assert_eq!(triangles("newer.gltf", newer), square());

    let mut model = Model::packed(0, "TRIANGLES");
    model.meshopt(1)["byteStride"] = json!(4);
    model.json["accessors"][1]["componentType"] = json!(U32);
    // A mantissa of 4, and an exponent of -2.
    model.pack_vertices(0, &SQUARE.map(|at| at.map(|x| 0xfe00_0000 + 4 * x as u32)), 0);
    model.meshopt(0)["filter"] = json!("EXPONENTIAL");
    assert_eq!(read(&model), square());
}

fn instances_are_copies() {
    let mut model = Model::packed(0, "TRIANGLES");
    let places = model.accessor(&[[0.0_f32, 0.0, 1.0], [0.0, 0.0, 2.0]], F32, "VEC3");
    let scales = model.accessor(&[[1.0_f32; 3], [3.0; 3]], F32, "VEC3");
    let mut packed_turns = [[0_i16; 4]; 2];
    let quaternions = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0];
    optimesh::vertexfilter::encode_filter_quat(packed_turns.as_flattened_mut(), 12, &quaternions);
    let turns = model.accessor(&packed_turns, I16, "VEC4");
    model.json["accessors"][turns]["normalized"] = json!(true);
    model.pack_vertices(turns, &packed_turns, 0);
    model.meshopt(turns)["filter"] = json!("QUATERNION");
    let attributes = json!({"TRANSLATION": places, "ROTATION": turns, "SCALE": scales});
    model.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    model.json["nodes"][0]["scale"] = json!([1, 1, 10]);
    assert_eq!(
        read(&model),
        [moved(|at| at.with_z(10.0)), moved(|at| (-3.0 * at).with_z(20.0))].concat()
    );
}

fn a_skin_follows_its_joints() {
    let mut model = Model::square();
    model.skin();
    assert_eq!(read(&model), lifted(4.0));
}

fn morph_targets_are_frames() {
    let frames = |model: &Model| -> Vec<_> {
        let file = own_file("frames.glb", model.glb());
        load_frames(file, Up::Z, Up::Z, 1.0).unwrap().iter().map(corners).collect()
    };
    let mut model = Model::square();
    assert_eq!(frames(&model), [square()]);
    model.morph(&[4.0, 8.0]);
    assert_eq!(frames(&model), [0.0, 4.0, 8.0].map(lifted));
    model.json["meshes"][0]["weights"] = json!([0.25, 0.25]);
    assert_eq!(frames(&model), [3.0, 4.0, 8.0].map(lifted));
    model.json["nodes"][0]["weights"] = json!([0.5, 0]);
    assert_eq!(read(&model), lifted(2.0));
}

fn a_scene_takes_a_hull_from_a_morph_target() {
    let mut model = Model::square();
    model.morph(&[4.0, 8.0]);
    let mesh = json!({"file": own_file("actor.glb", model.glb()), "up": "z", "scale": 10});
    let scene = json!({
        "entities": [{"mesh": mesh, "hull": {"frame": 2}}, {"name": "probe"}],
        "steps": [{"trace": {"from": [5, 5, 200], "to": [5, 5, 0], "me": "probe", "mode": ["use_obb"]}}],
    });
    let lines = json_lines(&succeed(&["run", "-", "--backend", "cpu"], &scene.to_string()));
    assert_eq!(lines[0]["hit"]["point"], json!([5.0, 5.0, 80.0]));
}

fn primitives_may_be_compressed_by_draco() {
    let mut model = Model::draco(false);
    assert_eq!(read(&model), square());
    // Draco gives a list, whatever went in, and may merge or split vertices.
    model.primitive()["mode"] = json!(5);
    model.json["accessors"][0]["count"] = json!(3);
    assert_eq!(read(&model), square());
    assert_eq!(read(&Model::draco(true)), lifted(4.0));
}

fn a_primitive_without_positions_is_skipped() {
    let mut model = Model::square();
    let solid = model.primitive().clone();
    model.json["meshes"][0]["primitives"] =
        json!([{"attributes": {"NORMAL": 0}, "indices": 1}, solid, {"attributes": {}}]);
    assert_eq!(read(&model), square());
}

fn extensions_that_move_no_triangle_may_be_required() {
    let mut model = Model::square();
    model.json["materials"] = json!([{"normalTexture": {"extensions": {"ACME_glow": {}}}}]);
    model.json["extensionsRequired"] = json!([
        "KHR_technique_webgl",
        "KHR_techniques_webgl",
        "KHR_blend",
        "KHR_interactivity",
        "KHR_node_visibility",
        "EXT_structural_metadata",
        "EXT_mesh_features",
        "MSFT_lod",
        "MSFT_packing_normalRoughnessMetallic",
        "CESIUM_primitive_outline",
        "ACME_glow",
    ]);
    assert_eq!(read(&model), square());
    model.primitive()["extensions"] = json!({"ACME_glow": {}});
    refused("glow.glb", model.glb(), "needs the extension \"ACME_glow\"");
}

fn every_set_of_joints_counts() {
    let mut model = Model::square();
    model.skin();
    let [low, high] = [0_u8, 1].map(|joint| model.accessor(&[[joint; 4]; 4], U8, "VEC4"));
    let weights = model.accessor(&[[0.0625_f32; 4]; 4], F32, "VEC4");
    for (set, joints) in [(0, low), (1, low), (2, high), (10, high)] {
        model.primitive()["attributes"][format!("JOINTS_{set}")] = json!(joints);
        model.primitive()["attributes"][format!("WEIGHTS_{set}")] = json!(weights);
    }
    assert_eq!(read(&model), moved(|at| at.with_z(4.0)));
    for set in 0..65 {
        model.primitive()["attributes"][format!("JOINTS_{set}")] = json!(low);
    }
    refused("joints.glb", model.glb(), "the limit of 64 sets of joints");
}
