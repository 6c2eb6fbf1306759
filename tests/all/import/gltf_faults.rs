//! glTF files that cannot be read, are damaged, or claim more than the limits.

use hullcast::Up;
use hullcast::import::load_frames;
use serde_json::{Value, json};

use super::model::{F32, Model};
use super::{own_file, refused};

tests![
    what_cannot_be_read_names_the_remedy,
    damage_is_named_with_its_place,
    damaged_draco_data_are_named,
    a_file_that_is_cut_short_gives_no_level,
    nodes_must_form_a_tree,
    files_past_a_limit_are_refused,
];

#[track_caller]
fn refused_with(mut model: Model, pointer: &str, value: Value, cause: &str) {
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    model.json.pointer_mut(parent).unwrap()[key] = value;
    refused("bad.glb", model.glb(), cause);
}

fn what_cannot_be_read_names_the_remedy() {
    for (pointer, value, cause) in [
        ("/extensionsRequired", json!(["ACME_nurbs"]), "needs the extension \"ACME_nurbs\""),
        ("/accessors/0/bufferView", json!(null), "have no data; export it without compression"),
        ("/accessors/1/bufferView", json!(null), "have no data"),
    ] {
        refused_with(Model::square(), pointer, value, cause);
    }
    refused("old.gltf", r#"{"asset": {"version": "1.0"}, "nodes": {}}"#, "export it as glTF 2.0");
    for (uri, cause) in [
        ("gone.bin", "gone.bin"),
        ("gone.bin", "keep it with the model"),
        (".", "no regular file"),
        ("file:///level.bin", "is no file name"),
        ("data:;base64,!", "its data URI is damaged"),
    ] {
        refused("bad.gltf", Model::square().with_uri(uri), cause);
    }
}

fn damage_is_named_with_its_place() {
    for (pointer, value, cause) in [
        ("/scene", json!(1), "scene 1 does not exist"),
        ("/nodes/0/mesh", json!(1), "mesh 1 does not exist"),
        ("/nodes/0/children", json!([7]), "node 0: node 7 does not exist"),
        ("/nodes/0/scale", json!([1, 1]), "no valid glTF: nodes[0].scale: invalid length 2"),
        ("/nodes/0/scale", json!([1e300, 1, 1]), "node 0: a corner is scaled to [inf, 0, 0]"),
        ("/meshes/0/primitives/0/attributes", json!({}), "it holds no triangles"),
        ("/meshes/0/primitives/0/indices", json!(9), "mesh 0: accessor 9 does not exist"),
        ("/meshes/0/primitives/0/mode", json!(7), "7 is no primitive mode"),
        (
            "/accessors/0/count",
            json!(3),
            "index 3 is out of range for the 3 elements of accessor 0",
        ),
        ("/accessors/0/type", json!("VEC2"), "accessor 0: its type must be VEC3"),
        ("/accessors/0/byteOffset", json!(u64::MAX), "its buffer view holds 0"),
        ("/accessors/1/componentType", json!(5122), "indices must be unsigned integers"),
        ("/bufferViews/0/byteStride", json!(4), "take 12 bytes, but their stride is 4"),
        ("/bufferViews/0/byteLength", json!(u64::MAX), "runs past the 60 bytes of buffer 0"),
    ] {
        refused_with(Model::square(), pointer, value, cause);
    }
    refused("bad.gltf", r#"{"a\u001b\nb": ]}"#, "no valid glTF: a  b: expected value");
    for places in [[2, 1], [1, 1], [1, 4]] {
        let mut model = Model::square();
        model.patch(0, &places, &[[0.0; 3]; 2]);
        refused("bad.glb", model.glb(), "its sparse indices must rise, and stay below its count");
    }
    for (view, key, value) in [(0, "byteLength", 9), (0, "byteStride", 6), (1, "count", 5)] {
        let mut model = Model::packed(0, "TRIANGLES");
        model.meshopt(view)[key] = json!(value);
        refused(
            "bad.glb",
            model.glb(),
            &format!("buffer view {view}: its meshopt data are damaged"),
        );
    }
}

fn damaged_draco_data_are_named() {
    let draco = "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression";
    let damaged = "buffer view 2: its Draco data are damaged";
    for (pointer, value, cause) in [
        (format!("{draco}/bufferView"), json!(null), "a Draco primitive has no buffer view"),
        (format!("{draco}/attributes"), json!({}), "its Draco data have no POSITION"),
        (format!("{draco}/attributes"), json!({"POSITION": 3}), "no attribute 3 of 3 components"),
        ("/accessors/1/count".to_owned(), json!(0), damaged),
    ] {
        refused_with(Model::draco(false), &pointer, value, cause);
    }
    for length in 0..Model::draco(false).json["bufferViews"][2]["byteLength"].as_u64().unwrap() {
        refused_with(Model::draco(false), "/bufferViews/2/byteLength", json!(length), damaged);
    }
    let mut vast = Model::draco(false);
    vast.data[60 + 11..][..4].copy_from_slice(&[0xff, 0xff, 0xff, 0x7f]);
    refused("bad.glb", vast.glb(), damaged);
}

fn a_file_that_is_cut_short_gives_no_level() {
    let whole = Model::square().glb();
    let blob = whole.len() - Model::square().data.len();
    for length in 4..whole.len() {
        let cause = if (blob - 8..blob).contains(&length) { "it has no data" } else { "cut short" };
        refused("short.glb", &whole[..length], cause);
    }
}

fn nodes_must_form_a_tree() {
    let doubling = (1..=64).map(|next| json!({"children": [next, next]}));
    for nodes in [
        json!([{"mesh": 0, "children": [0]}]),
        json!([{"children": [1]}, {"mesh": 0, "children": [2]}, {"children": [1]}]),
        json!([{"mesh": 0}, {"children": [2]}, {"mesh": 0, "children": [1]}]),
        doubling.chain([json!({"mesh": 0})]).collect(),
    ] {
        refused_with(Model::square(), "/nodes", nodes, "but nodes must form a tree");
    }
    refused_with(Model::square(), "/scenes/0/nodes", json!([0, 0]), "node 0 is reached twice");
}

fn files_past_a_limit_are_refused() {
    let too_many = "triangles are more than the limit of 50000000";
    refused_with(Model::square(), "/accessors/0/count", json!(u64::MAX), "its buffer view holds 4");

    let nodes = format!(r#"{{"nodes": [{}{{}}]}}"#, "{},".repeat(16_000_000));
    refused("many.gltf", nodes, "passes the limit of 16000000 JSON objects");
    let nested = format!(r#"{{"extras": {}"#, "[".repeat(1_000_000));
    refused("bad.gltf", nested, "EOF while parsing a list");

    let mut hollow = Model::square();
    hollow.json["accessors"][0] = json!({"componentType": F32, "count": 3_000_000, "type": "VEC3"});
    hollow.patch(0, &[1], &[[1.0; 3]]);
    hollow.primitive()["indices"] = json!(null);
    hollow.json["scenes"] = json!([]);
    refused_with(hollow.clone(), "/accessors/0/count", json!(u64::MAX), too_many);
    refused_with(hollow.clone(), "/nodes", json!(vec![json!({"mesh": 0}); 51]), too_many);
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 0}}});
    refused_with(hollow.clone(), "/nodes/0/extensions", instancing, too_many);
    let targets = |count| json!(vec![json!({}); count]);
    refused_with(
        hollow.clone(),
        "/meshes/0/primitives/0/targets",
        targets(4097),
        "4096 morph targets",
    );
    hollow.primitive()["targets"] = targets(51);
    let error = load_frames(own_file("frames.glb", hollow.glb()), Up::Z, Up::Z, 1.0).unwrap_err();
    assert!(error.to_string().contains(too_many), "{error}");
    refused_with(hollow, "/meshes/0/weights", json!(vec![1; 51]), too_many);

    for (count, cause) in [(300_000_000, "meshopt data are damaged"), (u64::MAX, "limit of 4 GiB")]
    {
        let mut packed = Model::packed(0, "TRIANGLES");
        packed.meshopt(0)["count"] = json!(count);
        refused("bad.glb", packed.glb(), cause);
    }
}
