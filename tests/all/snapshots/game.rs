//! A game that does a little of everything at random, and tells all that comes of it.

use hullcast::glam::{Vec3, vec3};
use hullcast::{
    Backend, ContactQuery, Convex, ConvexId, Drive, Entity, EntityId, Events, GoalId, Heights,
    Hull, Kind, Mesh, MeshId, Move, NavGrid, Rotate, Shape, Steer, Trace, Walk, World,
};

use crate::scenes::{Dice, HOME, world_on};

/// The handles that a game keeps, and must roll back with its world.
#[derive(Clone, Default)]
pub struct Game {
    meshes: Vec<MeshId>,
    hulls: Vec<ConvexId>,
    goals: Vec<GoalId>,
}

pub fn level() -> Mesh {
    let mut level = Mesh::cuboid([-200.0, -200.0, -8.0], [200.0, 200.0, 0.0]).unwrap();
    level.append(&Mesh::cuboid([-90.0, 40.0, 0.0], [60.0, 70.0, 10.0]).unwrap()).unwrap();
    level
}

pub fn world(backend: Backend) -> World {
    world_on(backend, &level())
}

impl Game {
    /// What happens depends on `frame` and the world alone.
    pub fn play(&mut self, world: &mut World, frame: u64) -> String {
        let dice = &mut Dice::new(frame, HOME);
        world.set_seed(frame as u32 / 3);
        let changes = [self.change_assets(world, dice), self.change_cast(world, dice)];
        format!("{changes:?} {} {:x}", self.act(world, dice), world.checksum())
    }

    fn change_assets(&mut self, world: &mut World, dice: &mut Dice) -> String {
        let block = Mesh::cuboid(Vec3::splat(-dice.between(5.0, 20.0)), Vec3::splat(12.0)).unwrap();
        match dice.between(0.0, 7.0) as u32 {
            0 => {
                let mut hit = Mesh::from_triangles([dice.triangle(20.0)]).unwrap().passable();
                hit.append(&block).unwrap();
                self.meshes.push(world.add_frames(&[hit, block]).unwrap());
            }
            1 => {
                let rows = [(); 3].map(|()| [(); 4].map(|()| dice.between(0.0, 9.0)));
                self.meshes.push(world.add_heights(&Heights::new(&rows, 15.0).unwrap()).unwrap());
            }
            2 => self.hulls.push(
                world
                    .add_convex(&Convex::from_points([(); 12].map(|()| dice.point(15.0))).unwrap())
                    .unwrap(),
            ),
            3 => {
                let mut grid = NavGrid::new(Entity::at(Vec3::ZERO))
                    .filter(hullcast::Filter::new().ignore_kind(Kind::Map));
                let field = grid.flow_to(world, [dice.point(150.0).with_z(30.0)]).unwrap();
                match self.goals.first().filter(|_| dice.one_in(2)) {
                    Some(&goal) => world.set_goal(goal, &field).unwrap(),
                    None => self.goals.push(world.add_goal(&field).unwrap()),
                }
            }
            4 => self.meshes.retain(|&id| world.remove_mesh(id).is_err()),
            5 => self.hulls.retain(|&id| world.remove_convex(id).is_err()),
            _ => self.goals.pop().into_iter().for_each(|id| world.remove_goal(id).unwrap()),
        }
        format!("{:?}", (&self.meshes, &self.hulls, &self.goals))
    }

    fn change_cast(&self, world: &mut World, dice: &mut Dice) -> String {
        for (id, _) in world.entities().collect::<Vec<_>>() {
            if dice.one_in(12) {
                world.remove(id).unwrap();
            }
        }
        let newcomer = |dice: &mut Dice| {
            let at = dice.point(120.0).with_z(dice.between(14.0, 30.0));
            let plain = Entity::at(at).user_data(u64::MAX - dice.between(0.0, 99.0) as u64);
            match (dice.between(0.0, 7.0) as u32, self.meshes.last(), self.hulls.last()) {
                (0, Some(&mesh), _) => Entity::new(Kind::Map, mesh, at).scale([1.0, -1.5, 1.0]),
                (1, _, Some(&hull)) => {
                    plain.shape(Shape::Convex(hull)).orientation(dice.rotation())
                }
                (2, ..) => {
                    plain.shape(Shape::capsule(9.0, 4.0)).events(Events::all()).trigger_range(30.0)
                }
                (3, ..) => plain
                    .hull(Hull::custom([-9.0, -7.0, -12.0], [11.0, 7.0, 20.0]))
                    .group(5)
                    .push(1.0),
                (4, ..) => plain.shape(Shape::cuboid([9.0, 8.0, 7.0])).passable(),
                _ => plain.round(),
            }
        };
        let added: Vec<EntityId> = (0..dice.between(0.0, 5.0) as u32)
            .map(|_| world.add(newcomer(dice)).unwrap())
            .collect();
        format!("{added:?}")
    }

    fn act(&self, world: &mut World, dice: &mut Dice) -> String {
        let (maps, actors): (Vec<_>, Vec<_>) =
            world.entities().partition(|(_, entity)| entity.kind == Kind::Map);
        let (mut moves, mut turns, mut walks, mut steers) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (id, _) in actors {
            let way = dice.displacement(1.0, 12.0).with_z(0.0);
            match (id.index() % 4, self.goals.last()) {
                (0, _) => moves.push(Move::new(id).absolute(way).glide()),
                (1, Some(&goal)) | (2, Some(&goal)) => steers.push(Steer::new(id, goal, 60.0, 0.1)),
                _ => walks.push(Walk::new(id).absolute(way).fall(6.0)),
            }
            turns.extend(dice.one_in(3).then(|| Rotate::by(id, way * 3.0)));
        }
        let drive =
            |&(id, map): &(EntityId, Entity)| Drive::new(id).to(map.position + vec3(1.0, 0.0, 0.5));
        let look = Trace::ray(dice.point(150.0).with_z(20.0), Vec3::Z * 9.0);
        format!(
            "{:?}",
            (
                world.drive_batch(&maps.iter().map(drive).collect::<Vec<_>>()).unwrap(),
                world.rotate_batch(&turns).unwrap(),
                world.move_batch(&moves).unwrap(),
                world.walk_batch(&walks).unwrap(),
                world.steer_batch(&steers).unwrap(),
                world.contacts(ContactQuery::new()).unwrap(),
                world.trace(look).unwrap(),
                world.entities().collect::<Vec<_>>(),
            )
        )
    }
}
