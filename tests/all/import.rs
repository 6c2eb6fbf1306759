//! Level files give the triangles that they describe, or an error that says why not.

use base64::Engine;
use hullcast::glam::vec3;
use hullcast::import::{Up, load};
use serde_json::{Value, json};

use crate::program::scratch_file;

tests![
    obj_faces_are_turned_upright_and_scaled,
    gltf_nodes_place_their_meshes,
    gltf_strips_and_fans_keep_their_winding,
    glb_and_separate_buffers_give_the_same,
    unreadable_files_name_their_cause,
];

const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];

fn triangles(name: &str, contents: impl AsRef<[u8]>) -> Vec<[[f32; 3]; 3]> {
    let mesh = load(scratch_file(name, contents), Up::Z, 1.0).unwrap();
    mesh.triangles().iter().map(|corners| corners.map(Into::into)).collect()
}

fn of_square(faces: &[[usize; 3]]) -> Vec<[[f32; 3]; 3]> {
    faces.iter().map(|face| face.map(|corner| SQUARE[corner])).collect()
}

/// One node with the corners of the square, in this primitive mode.
fn gltf(mode: u32) -> Value {
    let data = base64::prelude::BASE64_STANDARD.encode(bytemuck::cast_slice(&SQUARE));
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": mode}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}],
        "buffers": [{"byteLength": 48, "uri": format!("data:application/octet-stream;base64,{data}")}],
    })
}

fn obj_faces_are_turned_upright_and_scaled() {
    let text = "\u{feff}v 0 0 0\r\nv 1 0 0\r\nv 1 1 0\r\nv 0 1 0\r\nmtllib gone.mtl\r\nl 1 2\r\nf 1 2 3 -1\r\n";
    assert_eq!(triangles("square.OBJ", text), of_square(&[[0, 1, 2], [0, 2, 3]]));
    let upright =
        load(scratch_file("upright.obj", "v 1 2 3\nv 0 0 0\nv 1 0 0\nf 1 2 3"), Up::Y, 10.0)
            .unwrap();
    assert_eq!(upright.triangles()[0][0], vec3(10.0, -30.0, 20.0));
}

fn gltf_nodes_place_their_meshes() {
    let mut file = gltf(4);
    file["nodes"] = json!([{"translation": [10, 0, 0], "children": [1, 2]}, {"mesh": 0}, {"mesh": 0, "scale": [-2, 1, 1]}]);
    let plain = [[10.0, 0.0, 0.0], [11.0, 0.0, 0.0], [11.0, 1.0, 0.0]];
    let mirrored = [[10.0, 0.0, 0.0], [8.0, 1.0, 0.0], [8.0, 0.0, 0.0]];
    assert_eq!(triangles("nodes.gltf", file.to_string()), [plain, mirrored]);
}

fn gltf_strips_and_fans_keep_their_winding() {
    assert_eq!(triangles("strip.gltf", gltf(5).to_string()), of_square(&[[0, 1, 2], [1, 3, 2]]));
    assert_eq!(triangles("fan.gltf", gltf(6).to_string()), of_square(&[[0, 1, 2], [0, 2, 3]]));
}

fn glb_and_separate_buffers_give_the_same() {
    let (mut file, data): (_, &[u8]) = (gltf(4), bytemuck::cast_slice(&SQUARE));
    scratch_file("two words.bin", data);
    file["buffers"][0]["uri"] = json!("two%20words.bin");
    assert_eq!(triangles("separate.gltf", file.to_string()), of_square(&[[0, 1, 2]]));

    file["buffers"] = json!([{"byteLength": 48}]);
    let text = format!("{:1000}", file.to_string());
    let word = u32::to_le_bytes;
    let glb = [
        b"glTF",
        &word(2)[..],
        &word(1076),
        &word(1000),
        b"JSON",
        text.as_bytes(),
        &word(48),
        b"BIN\0",
        data,
    ]
    .concat();
    assert_eq!(triangles("binary.glb", glb), of_square(&[[0, 1, 2]]));
}

fn unreadable_files_name_their_cause() {
    let refused = |name: &str, contents: &str, scale, cause: &str| {
        let message = load(scratch_file(name, contents), Up::Y, scale).unwrap_err().to_string();
        assert!(message.contains(name) && message.contains(cause), "{message}");
    };
    let triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    refused("bad.txt", triangle, 1.0, "must end in .obj");
    refused("bad.obj", triangle, 0.0, "the scale is 0");
    refused("bad.obj", triangle, 1e7, "triangle 0: a corner has the value 10000000");
    refused("bad.obj", "v 0 0 0\nv 1,5 0 0\nv 0 1 0\n", 1.0, "line 2");
    refused("bad.obj", "v 0 0 0\nf 1 2 3\n", 1.0, "out of bounds");
    refused("bad.obj", "", 1.0, "no triangles");
    for (pointer, value, cause) in [
        ("/nodes/0", json!({"mesh": 0, "children": [0]}), "must form a tree"),
        ("/accessors/0/count", json!(400), "outside their buffer"),
        ("/accessors/0/count", json!(0), "wrong type, count or stride"),
        ("/accessors/0/componentType", json!(5123), "wrong type, count or stride"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "accessor 9"),
        ("/buffers/0/uri", json!("gone.bin"), "gone.bin"),
    ] {
        let mut file = gltf(4);
        *file.pointer_mut(pointer).unwrap() = value;
        refused("bad.gltf", &file.to_string(), 1.0, cause);
    }
    let mut compressed = gltf(4);
    compressed["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    refused("bad.gltf", &compressed.to_string(), 1.0, "it needs KHR_draco_mesh_compression");
}
