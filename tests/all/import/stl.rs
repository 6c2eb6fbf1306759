//! STL files, binary and ASCII.

use super::{refused, square, triangles};
use crate::program::encodings;

tests![binary_files_may_start_like_text, text_files_give_the_same, damaged_files_say_where];

pub fn binary(header: &str, count: u32) -> Vec<u8> {
    let mut bytes = [format!("{header:80}").as_bytes(), &count.to_le_bytes()].concat();
    for triangle in square() {
        let floats = [f32::NAN; 3].into_iter().chain(triangle.into_iter().flatten());
        bytes.extend(floats.flat_map(f32::to_le_bytes).chain([0xff, 0x7f]));
    }
    bytes
}

pub fn ascii() -> String {
    let facet = |triangle: [[f32; 3]; 3]| {
        let vertices = triangle.map(|[x, y, z]| format!("\t\tvertex {x:e} {y:e} {z:e}\n")).concat();
        format!("facet normal 0 0 1\n\touter loop\n{vertices}\tendloop\nendfacet\n")
    };
    format!("solid a vertex\n{}endsolid\n", square().into_iter().map(facet).collect::<String>())
}

fn binary_files_may_start_like_text() {
    for header in ["", "solid floor"] {
        assert_eq!(triangles("binary.STL", binary(header, 2)), square());
        assert_eq!(triangles("padded.stl", [binary(header, 2), vec![0; 9]].concat()), square());
    }
}

fn text_files_give_the_same() {
    for bytes in encodings(&ascii()).into_iter().chain([ascii().to_uppercase().into()]) {
        assert_eq!(triangles("text.stl", bytes), square());
    }
    assert_eq!(triangles("two.stl", ascii().repeat(2)), square().repeat(2));
}

fn damaged_files_say_where() {
    refused("bad.stl", binary("solid", u32::MAX), "claims 4294967295 triangles, but holds 2");
    refused("bad.stl", binary("", 1), "claims 1 triangles, but holds 2");
    refused("bad.stl", &binary("", 2)[..150], "claims 2 triangles, but holds 1");
    let mut unbounded = binary("", 2);
    unbounded[146..150].copy_from_slice(&f32::INFINITY.to_le_bytes());
    refused("bad.stl", unbounded, "triangle 1: a corner is [inf, 0, 0]");
    for (right, wrong, cause) in [
        ("1e0", "1,0", "line 5: \"1,0\" has a comma"),
        ("endsolid", "", "it ends before `endsolid`"),
        ("\t\tvertex 0e0 0e0 0e0\n", "", "line 6: a facet needs three vertices"),
        ("\tendloop\n", "", "line 7: \"endfacet\" does not belong here"),
        ("loop\n", "loop ", "line 3: each vertex needs a line of its own"),
    ] {
        refused("bad.stl", ascii().replacen(right, wrong, 1), cause);
    }
}
