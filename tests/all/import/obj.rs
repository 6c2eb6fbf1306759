//! OBJ files, as exporters and editors save them.

use std::f32::consts::TAU;

use fastrand::Rng;
use hullcast::glam::{Quat, Vec2, Vec3, vec2};

use super::{Triangle, of_square, refused, square, triangles};
use crate::program::encodings;

tests![
    each_way_to_write_a_square_gives_it,
    each_encoding_gives_the_same,
    an_l_gains_no_triangle_across_its_notch,
    a_face_keeps_its_hole,
    concave_faces_keep_their_area_and_their_front,
    a_warped_face_is_split_as_seen_from_its_front,
    a_quad_is_split_along_its_inner_diagonal,
    unclear_files_name_the_line_and_the_remedy,
];

const VERTICES: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

fn each_way_to_write_a_square_gives_it() {
    for faces in [
        "f 1 2 3 4",
        "f 1 2 3\nf 1 3 4\n",
        "f -4 -3 -2 -1\nv 9 9 9\n",
        "vt 0 0\nvn 0 0 1\nf 1/1 2//1 3/1/1 4/9/9\n",
        "p 1\nl 1 2 3\nf 1 2\nf 1 2 3 4\ncurv2 1 2\n",
        "f 1 2 3 4 # 5\n# f 1 2 3\n",
        "f 1 2 3 4#5\n",
        "f 1 \\\n 2\\ \r\n3 \\\n4\n",
        "# saved in C:\\\nf 1 2 3\ng C:\\\nf 1 3 4\n",
        "\t f\t1  2\u{a0}3\t4 \t\n\n\u{1a}",
        "mtllib gone.mtl\nusemtl gone\no\ng a b\ns off\nf 1 2 3 4\n\0\0",
        "\u{feff}F 1 2 3 4\n",
    ] {
        assert_eq!(triangles("square.obj", [VERTICES, faces].concat()), square(), "{faces:?}");
    }
    for text in [
        "v 0 0 0 1 0 0\nv 1 0 0 0.5 0.5 0.5 1\nv 1 1 0 1\nv 0 1 0 255 255 255\nf 1 2 3 4\n",
        "v -0 0. .0\nv +1 0 0\nv 1e0 10E-1 0 # top\nv 0 \\\n1 0\nf 1 2 3 4\n",
        "f 1 2 3 4\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n",
    ] {
        assert_eq!(triangles("square.obj", text), square(), "{text:?}");
    }
}

fn each_encoding_gives_the_same() {
    for bytes in encodings(&format!("{VERTICES}g Küche\nf 1 2 \\\n3 4\n")) {
        assert_eq!(triangles("encoded.obj", bytes), square());
    }
    let latin = [b"o K\xfcche\xe9\n", VERTICES.as_bytes(), b"usemtl caf\xe9\nf 1 2 3 4\n"].concat();
    assert_eq!(triangles("latin.obj", latin), square());
}

fn face(corners: impl IntoIterator<Item = Vec3>) -> String {
    let vertices: Vec<_> =
        corners.into_iter().map(|at| format!("v {} {} {}\n", at.x, at.y, at.z)).collect();
    let indices: String = (1..=vertices.len()).map(|index| format!(" {index}")).collect();
    format!("{}f{indices}\n", vertices.concat())
}

fn flat_face(corners: &[[i8; 2]]) -> String {
    face(corners.iter().map(|&[x, y]| Vec3::new(x.into(), y.into(), 0.0)))
}

fn area(triangle: &Triangle) -> Vec3 {
    let [a, b, c] = triangle.map(Vec3::from);
    (b - a).cross(c - a) / 2.0
}

fn covers(triangles: &[Triangle], point: Vec2) -> bool {
    triangles.iter().any(|triangle| {
        let [a, b, c] = triangle.map(|[x, y, _]| vec2(x, y) - point);
        let sides = [a.perp_dot(b), b.perp_dot(c), c.perp_dot(a)];
        sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0)
    })
}

fn an_l_gains_no_triangle_across_its_notch() {
    let mut corners = [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]];
    for front in [1.0, -1.0] {
        for _ in 0..corners.len() {
            let parts = triangles("l.obj", flat_face(&corners));
            assert!(parts.iter().all(|part| area(part).z * front >= 0.0));
            assert_eq!(parts.iter().map(|part| area(part).z).sum::<f32>(), 3.0 * front);
            assert!(!covers(&parts, vec2(1.1, 1.2)) && covers(&parts, vec2(0.9, 1.2)));
            corners.rotate_left(1);
        }
        corners.reverse();
    }
}

/// Modelling programs join a hole to the rim by an edge that they walk both ways.
fn a_face_keeps_its_hole() {
    let corners = [[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]];
    let parts = triangles("hole.obj", flat_face(&corners));
    assert_eq!(parts.iter().map(|part| area(part).z.abs()).sum::<f32>(), 8.0);
    assert!(!covers(&parts, vec2(1.4, 1.5)));
}

fn concave_faces_keep_their_area_and_their_front() {
    let mut random = Rng::with_seed(1);
    for _ in 0..200 {
        let count = random.usize(4..120);
        let spoke =
            |n| Vec2::from_angle(TAU * n as f32 / count as f32) * (1.0 + 9.0 * random.f32());
        let star: Vec<_> = (0..count).map(spoke).collect();
        let wanted: f32 = (0..count).map(|n| star[n].perp_dot(star[(n + 1) % count]) / 2.0).sum();
        let turn = Quat::from_array([(); 4].map(|()| random.f32() - 0.5)).normalize();
        let parts = triangles("star.obj", face(star.iter().map(|at| turn * at.extend(50.0))));
        let areas = parts.iter().map(|part| area(part).dot(turn * Vec3::Z));
        assert!(areas.clone().all(|area| area > -1e-4));
        assert!((areas.sum::<f32>() / wanted - 1.0).abs() < 1e-4);
    }
}

/// Seen along the nearest axis, its outline crosses itself.
fn a_warped_face_is_split_as_seen_from_its_front() {
    let comb = [
        [0, 0, 0],
        [9, 0, 0],
        [9, 4, 0],
        [2, 4, 0],
        [2, 5, 2],
        [5, 5, -2],
        [9, 5, 2],
        [9, 9, 0],
        [0, 9, 0],
    ];
    let turn = Quat::from_rotation_x(0.7);
    let corners = comb.map(|at| turn * Vec3::from(at.map(|x: i8| f32::from(x))));
    let parts = triangles("warped.obj", face(corners));
    let seen: f32 = parts.iter().map(|part| area(part).dot(turn * Vec3::Z).abs()).sum();
    assert!((seen - 74.0).abs() < 1e-3, "{seen}");
}

fn a_quad_is_split_along_its_inner_diagonal() {
    let dart = triangles("dart.obj", flat_face(&[[0, 0], [2, 1], [4, 0], [2, 4]]));
    assert_eq!(dart.iter().map(|part| area(part).z).collect::<Vec<_>>(), [3.0, 3.0]);
    let twisted = triangles("twisted.obj", [VERTICES, "f 1 2 4 3\n"].concat());
    assert_eq!(twisted, of_square(&[[0, 1, 3], [0, 3, 2]]));
}

fn unclear_files_name_the_line_and_the_remedy() {
    for (rest, cause) in [
        ("v 1,5 0 0\n", "\"1,5\" has a comma, which may mark decimals or part numbers; write"),
        ("v 1,0,0\n", "\"1,0,0\" has a comma"),
        ("v 1 0\n", "a vertex needs three numbers, but has 2"),
        ("v 1 nan 0\n", "\"nan\" is no finite number"),
        ("v 0 0 -1.#IND00\n", "\"-1.#IND00\" is no finite number"),
        ("v 0 0 0 v 1 1 1\n", "\"v\" is no finite number"),
        ("v1 0 0\n", "\"v1\" starts no OBJ statement"),
        ("4 1\n", "\"4\" starts no OBJ statement"),
        ("f 0 1 2\n", "\"0\" is no vertex index; they count from 1"),
        ("f 1 2 5\n", "vertex index 5 is out of range for 4 vertices"),
        ("f 1 2 -5\n", "vertex index \"-5\" is out of range for 4 vertices"),
        ("f 1 2 4294967297\n", "vertex index \"4294967297\" is out of range"),
        ("f 1 2", "the file ends within a face"),
        ("surf 0 1 0 1 1 2 3 4\n", "a free-form surface cannot be read; export it as polygons"),
        ("call annex.obj\n", "`call` cannot be read"),
    ] {
        refused("bad.obj", [VERTICES, "f 1 2 3\n", rest].concat(), &format!("line 6: {cause}"));
    }
    refused("bad.obj", b"v\0 \x001\0", "save it as UTF-8");
    refused("bad.obj", [VERTICES, "l 1 2 3\n"].concat(), "points and lines cannot be hit");
    let crossed = flat_face(&[[0, 0], [4, 0], [4, 2], [-3, -3], [0, -3]]);
    refused("bad.obj", crossed, "line 6: a face crosses itself");
    let saw = (0..10_001).map(|n| Vec2::from_angle(TAU * n as f32 / 10_001.0) * (9 + n % 2) as f32);
    refused("bad.obj", face(saw.map(|at| at.extend(0.0))), "passes the limit of 10000 corners");
}
