//! The five guarantees of a move, checked in `f64` on random scenes.

mod free;
mod grazing;
mod overlaps;
mod seams;

use hullcast::glam::{Quat, Vec3};
use hullcast::{EntityId, Mesh, Move, MoveResult, World};
use libtest_mimic::Trial;

use crate::reference::Shape;
use crate::scenes::{Dice, cpu_world};

pub fn tests() -> Vec<Trial> {
    [free::tests(), grazing::tests(), overlaps::tests(), seams::tests()]
        .into_iter()
        .flatten()
        .collect()
}

fn shape_in(world: &World, id: EntityId) -> Shape {
    Shape::of(&world.entity(id).unwrap())
}

fn go(world: &mut World, id: EntityId, by: Vec3) -> MoveResult {
    world.move_entity(Move::new(id).absolute(by)).unwrap()
}

fn glide(world: &mut World, id: EntityId, by: Vec3) -> MoveResult {
    world.move_entity(Move::new(id).absolute(by).glide()).unwrap()
}

/// `start` is where the move began, since that counts toward ε.
#[track_caller]
pub fn assert_free(shape: &Shape, start: Vec3, level: &Mesh) {
    for triangle in level
        .triangles()
        .iter()
        .filter(|triangle| shape.may_reach(shape.origin.as_vec3(), *triangle, 0.0))
    {
        let (gap, epsilon) =
            (shape.gap(triangle), shape.epsilon(&[start, triangle[0], triangle[1], triangle[2]]));
        assert!(gap >= -epsilon, "{} ε deep: {shape:?} in {triangle:?}", -gap / epsilon);
    }
}

/// A world whose level is `local`, turned any way, and an entity at `start` in it.
fn turned_scene(
    dice: &mut Dice,
    local: &[[Vec3; 3]],
    start: Vec3,
) -> (World, EntityId, Quat, Mesh) {
    let (turn, site) = (dice.rotation(), dice.site);
    let place = |at: Vec3| site.centre + turn * at * site.unit;
    let level = Mesh::from_triangles(local.iter().map(|corners| corners.map(place))).unwrap();
    let mut world = cpu_world(&level);
    let id = world.add(dice.entity(place(start))).unwrap();
    (world, id, turn, level)
}
