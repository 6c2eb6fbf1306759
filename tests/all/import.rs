//! Level files give the triangles that they describe, or an error that says why not.

use base64::Engine;
use hullcast::glam::vec3;
use hullcast::import::{load, load_heights};
use hullcast::{Heights, Up};
use png::{BitDepth, ColorType};
use serde_json::{Value, json};

use crate::program::scratch_file;

tests![
    obj_faces_are_turned_upright_and_scaled,
    gltf_nodes_place_their_meshes,
    gltf_strips_and_fans_keep_their_winding,
    glb_and_separate_buffers_give_the_same,
    unreadable_files_name_their_cause,
    pictures_give_heights_at_any_depth,
    pictures_that_are_no_height_maps_say_why,
];

const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];

fn triangles(name: &str, contents: impl AsRef<[u8]>) -> Vec<[[f32; 3]; 3]> {
    let mesh = load(scratch_file(name, contents), Up::Z, Up::Z, 1.0).unwrap();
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
    let file = scratch_file("upright.obj", "v 1 2 3\nv 0 0 0\nv 1 0 0\nf 1 2 3");
    let corner =
        |file_up, world_up| load(&file, file_up, world_up, 10.0).unwrap().triangles()[0][0];
    assert_eq!(corner(Up::Y, Up::Z), vec3(10.0, -30.0, 20.0));
    assert_eq!(corner(Up::Z, Up::Y), vec3(10.0, 30.0, -20.0));
    assert_eq!(corner(Up::Y, Up::Y), vec3(10.0, 20.0, 30.0));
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
        let message =
            load(scratch_file(name, contents), Up::Y, Up::Z, scale).unwrap_err().to_string();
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

/// A PNG file that is two pixels wide.
pub fn picture(name: &str, colour: ColorType, depth: BitDepth, samples: &[u8]) -> String {
    let rows = 4 * samples.len() / (colour.samples() * depth as usize);
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, rows as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    scratch_file(name, bytes)
}

fn pictures_give_heights_at_any_depth() {
    let heights = |colour, depth, samples: &[u8]| {
        load_heights(picture("heights.png", colour, depth, samples), 8.0, 65_535.0).unwrap()
    };
    let greys = [0, 255, 1, 2];
    let from_bytes = Heights::new(&[[257.0, 514.0], [0.0, 65_535.0]], 8.0).unwrap();
    assert_eq!(heights(ColorType::Grayscale, BitDepth::Eight, &greys), from_bytes);
    let painted = greys.map(|grey| [grey, grey, grey, 9]);
    assert_eq!(heights(ColorType::Rgba, BitDepth::Eight, painted.as_flattened()), from_bytes);
    assert_eq!(
        heights(ColorType::Grayscale, BitDepth::Sixteen, &[0, 0, 255, 255, 0, 1, 1, 0]),
        Heights::new(&[[1.0, 256.0], [0.0, 65_535.0]], 8.0).unwrap()
    );
}

fn pictures_that_are_no_height_maps_say_why() {
    let grey = |name, samples: &[u8]| picture(name, ColorType::Grayscale, BitDepth::Eight, samples);
    let colourful =
        picture("colour.png", ColorType::Rgb, BitDepth::Eight, &[[1, 1, 2]; 4].concat());
    for (file, height, cause) in [
        (colourful, 1.0, "it has colour"),
        (grey("line.png", &[0, 0]), 1.0, "at least two rows"),
        (grey("tall.png", &[255; 4]), f32::NAN, "a height has the value NaN"),
        (scratch_file("text.png", "no picture"), 1.0, "no readable PNG"),
    ] {
        let message = load_heights(&file, 8.0, height).unwrap_err().to_string();
        assert!(message.starts_with(&file) && message.contains(cause), "{message}");
    }
}
