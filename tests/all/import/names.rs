//! A hit's triangle tells the object and the material that its file gave it.

use hullcast::import::load;
use hullcast::{Mesh, Trace, Up};
use serde_json::json;

use super::model::Model;
use super::{own_file, stl};
use crate::level_fields::hills;
use crate::program::encodings;
use crate::scenes::cpu_world;

tests![
    obj_faces_have_their_object_or_group_and_their_material,
    gltf_triangles_have_their_node_or_mesh_and_their_material,
    stl_facets_have_their_solid,
    names_follow_their_triangles_into_a_level,
];

fn mesh(name: &str, contents: impl AsRef<[u8]>) -> Mesh {
    load(own_file(name, contents), Up::Z, Up::Z, 1.0).unwrap()
}

/// `object/material` for each triangle.
pub fn names(mesh: &Mesh) -> Vec<String> {
    let both = |triangle| {
        [mesh.object_name(triangle), mesh.material_name(triangle)].map(|name| name.unwrap_or("-"))
    };
    (0..mesh.triangles().len() as u32).map(|triangle| both(triangle).join("/")).collect()
}

const OBJ: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\ng unused\no Old door\nusemtl \toak # dark\n\
                   f 1 2 3 4\nusemtl Material #25\nf 1 2\nf 1 2 3\ng Tür\nf 1 2 3\ng\nf 1 2 3\no last\n";

fn obj_faces_have_their_object_or_group_and_their_material() {
    for bytes in encodings(OBJ) {
        assert_eq!(
            names(&mesh("named.obj", bytes)),
            [
                "-/-",
                "Old door/oak",
                "Old door/oak",
                "Old door/Material #25",
                "Tür/Material #25",
                "-/Material #25"
            ]
        );
    }
}

fn gltf_triangles_have_their_node_or_mesh_and_their_material() {
    let mut model = Model::square();
    let triangle = |material| json!({"attributes": {"POSITION": 0}, "material": material});
    let points = json!({"attributes": {"POSITION": 0}, "mode": 0, "material": 0});
    model.json["meshes"] =
        json!([{"name": "plank", "primitives": [points, triangle(1.0), triangle(9.0)]}]);
    model.json["nodes"] = json!([{"mesh": 0, "name": "bridge", "children": [1]}, {"mesh": 0}]);
    model.json["materials"] = json!([{"name": "dust"}, {"name": "oak"}]);
    assert_eq!(
        names(&mesh("named.glb", model.glb())),
        ["bridge/oak", "bridge/-", "plank/oak", "plank/-"]
    );
    model.json["materials"] = json!("damaged");
    assert_eq!(names(&mesh("named.glb", model.glb())), ["-/-"; 4]);
}

fn stl_facets_have_their_solid() {
    let text = stl::ascii() + &stl::ascii().replace(" a vertex", "");
    assert_eq!(names(&mesh("named.stl", text)), ["a vertex/-", "a vertex/-", "-/-", "-/-"]);
}

fn names_follow_their_triangles_into_a_level() {
    let roof = mesh("roof.obj", "o roof\nusemtl slate\nv 0 0 50\nv 9 0 50\nv 0 9 50\nf 1 2 3\n");
    let mut level = mesh("named.obj", OBJ).passable();
    for part in [&hills(371).to_mesh(Up::Z).unwrap(), &roof] {
        level.append(part).unwrap();
    }
    let world = cpu_world(&level);
    let below = |x: f32| {
        let hit = world.trace(Trace::ray([x, 1.0, 99.0], [x, 1.0, -99.0])).unwrap().hit.unwrap();
        hit.contact.triangle.unwrap()
    };
    let materials = [1, below(1.0), below(20.0), below(1.0) + 1].map(|it| level.material_name(it));
    assert_eq!(materials, [Some("oak"), Some("slate"), None, None]);
    assert_eq!(level.object_name(below(1.0)), Some("roof"));
}
