//! Geometry of single shapes and of pairs. Each file has a twin in `shaders/shapes`.

pub mod aabb;
pub mod body;
pub mod box_box;
pub mod box_contact;
pub mod cylinder;
pub mod ellipsoid;
pub mod ellipsoid_triangle;
pub mod entity_aabb;
pub mod heights;
pub mod mesh;
pub mod obb;
pub mod ray_body;
pub mod ray_triangle;
pub mod separation;
pub mod volume;
pub mod wide_boxes;
pub mod wide_triangles;
