// The separating plane of two convex shapes, and their distance from each other.
// Twin: `src/shapes/separation.rs`.

const TOUCHING: f32 = 4.0;
const FACE_MARGIN: f32 = 1.0;
const PARALLEL: f32 = 1.0 - 0x1p-15f;

struct Separation {
    normal: vec3f,
    gap: f32,
    nearest: vec3f,
    thickness: f32,
    lead: f32,
    on_face: bool,
}
