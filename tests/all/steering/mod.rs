//! Steering, for people in metres with default settings.

mod agreement;
mod drills;
mod giving_way;
mod scenes;
mod ways;

use hullcast::demo::drills::{SECONDS, SPEED, person};
use hullcast::glam::Vec3;
use hullcast::{EntityId, GoalId, Mesh, NavGrid, Steer, World};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let modules = [agreement::tests, drills::tests, giving_way::tests, scenes::tests, ways::tests];
    modules.into_iter().flat_map(|tests| tests()).collect()
}

type Block = ([f32; 3], [f32; 3]);

const FLOOR: Block = ([-10.0, -10.0, -1.0], [10.0, 10.0, 0.0]);

fn level_of(blocks: &[Block]) -> Mesh {
    let mut level = Mesh::new();
    blocks.iter().for_each(|&(min, max)| level.append(&Mesh::cuboid(min, max).unwrap()).unwrap());
    level
}

/// A hall with a gallery 3 m up, and open stairs to it that are 1.2 m wide.
fn two_storeys() -> Mesh {
    let stair = |step: u8| {
        let (x, top) = (-5.0 + 0.28 * f32::from(step), 3.0 * f32::from(step + 1) / 18.0);
        ([x, 2.0, top - 0.1], [x + 0.3, 3.2, top])
    };
    let mut blocks: Vec<_> = (0..18).map(stair).collect();
    blocks.extend([FLOOR, ([0.0, -6.0, 2.8], [6.0, 6.0, 3.0])]);
    level_of(&blocks)
}

fn grid() -> NavGrid {
    NavGrid::new(person(Vec3::ZERO))
}

fn goal_at(world: &mut World, point: [f32; 3]) -> GoalId {
    let field = grid().flow_to(world, [point]).unwrap();
    world.add_goal(&field).unwrap()
}

/// In rows of five, 0.6 m apart.
fn people(world: &mut World, corner: [f32; 3], count: u8) -> Vec<EntityId> {
    let spot =
        |n: u8| Vec3::from(corner) + Vec3::new(f32::from(n / 5), f32::from(n % 5), 0.0) * 0.6;
    (0..count).map(|n| world.add(person(spot(n))).unwrap()).collect()
}

/// Removes each who arrives, and returns the seconds until all have. Nobody may fall.
#[track_caller]
fn evacuate(world: &mut World, ids: &[EntityId], goal: GoalId, seconds: f32) -> f32 {
    let (mut ids, mut time) = (ids.to_vec(), 0.0);
    while !ids.is_empty() {
        assert!(
            time < 200.0,
            "{:?}",
            ids.iter().map(|&id| world.entity(id).unwrap().position).collect::<Vec<_>>()
        );
        let steers: Vec<_> = ids.iter().map(|&id| Steer::new(id, goal, SPEED, seconds)).collect();
        for result in world.steer_batch(&steers).unwrap() {
            assert!(result.walk.ground.is_some() || result.walk.position.z < 0.2, "{result:?}");
            if result.way.unwrap().length < 0.3 {
                world.remove(result.walk.entity).unwrap();
                ids.retain(|&id| id != result.walk.entity);
            }
        }
        time += seconds;
    }
    time
}

fn steer_for(world: &mut World, steers: &[Steer], seconds: f32) -> Vec<hullcast::SteerResult> {
    let steps = (0..(seconds / SECONDS) as usize).map(|_| world.steer_batch(steers).unwrap());
    steps.reduce(|_, last| last).unwrap()
}
