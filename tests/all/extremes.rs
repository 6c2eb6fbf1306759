//! Valid input at the limits: denormals, zeros of both signs, the edge of the range, and many ties.

use hullcast::glam::Vec3;
use hullcast::{
    Entity, EntityId, Events, Filter, Hull, Kind, Mesh, MeshId, Move, Rotate, Trace, Walk, World,
};

use crate::loop_cap::Skips;
use crate::scenes::Dice;

#[derive(Default)]
pub struct Batches {
    traces: Vec<Trace>,
    moves: Vec<Move>,
    walks: Vec<Walk>,
    rotations: Vec<Rotate>,
}

impl Batches {
    /// Returns every result as text. The walks are left out, now and later, if they are cut short.
    pub fn run(&mut self, world: &mut World, skips: &mut Skips) -> Vec<String> {
        fn texts<T: std::fmt::Debug>(results: Vec<T>) -> Vec<String> {
            results.iter().map(|result| format!("{result:?}")).collect()
        }
        let traced = texts(world.trace_batch(&self.traces).unwrap());
        let moved = texts(world.move_batch(&self.moves).unwrap());
        let walked = skips.unless_cut_short(world.walk_batch(&self.walks)).unwrap_or_default();
        self.walks.truncate(walked.len());
        [traced, moved, texts(walked), texts(world.rotate_batch(&self.rotations).unwrap())].concat()
    }
}

impl Dice {
    fn extreme_point(&mut self) -> Vec3 {
        let sizes = [0.0, 0.0, 1e-42, 1e-25, 1e-12, 2e-12, 1e-9, 1e-6, 1.0, 16.0, 32.0, 1e6];
        Vec3::from_array(
            [(); 3].map(|()| {
                self.random.choice(sizes).unwrap() * if self.one_in(2) { 1.0 } else { -1.0 }
            }),
        )
    }

    pub fn extreme_level(&mut self) -> Mesh {
        Mesh::from_triangles([(); 30].map(|()| [(); 3].map(|()| self.extreme_point()))).unwrap()
    }

    fn extreme_size(&mut self) -> f32 {
        self.extreme_point().x.abs()
    }

    /// `mesh` must stay in range when it is scaled by 100.
    pub fn extreme_entity(&mut self, mesh: MeshId) -> Entity {
        let half = self.random.choice([1e-6, 1e-3, 16.0, 1e4]).unwrap();
        let half =
            Vec3::from_array([(); 3].map(|()| if self.one_in(4) { 100.0 * half } else { half }));
        let angles = self.extreme_point() * if self.one_in(2) { 90.0 } else { 0.0 };
        let kind = if self.one_in(8) { Kind::Terrain } else { Kind::Model };
        let mut entity = Entity::new(kind, self.one_in(3).then_some(mesh), self.extreme_point())
            .hull(Hull::custom(-half, half))
            .angles(angles)
            .scale([(); 3].map(|()| self.random.choice([1e-6, -1e-6, 1.0, -100.0]).unwrap()))
            .push(self.random.choice([0.0, -0.0, 1e-42, 1.0, f32::MIN]).unwrap())
            .trigger_range(self.extreme_size())
            .events(Events::all());
        entity.passable = self.one_in(8);
        entity
    }

    pub fn extreme_batches(&mut self, ids: &[EntityId]) -> Batches {
        let mut batches = Batches::default();
        let filter = Filter::new().activate_triggers();
        for &id in ids {
            let [from, to, by] = [(); 3].map(|()| self.extreme_point());
            let rays =
                [Trace::ray(from, to), Trace::ellipsoid(id, from, to), Trace::obb(id, from, to)];
            batches.traces.extend(rays.map(|trace| trace.filter(filter)));

            let factor = if self.one_in(20) { 1e6 } else { 1e-5 };
            let min_up = self.random.choice([-1.0, 0.0, 1e-42, 0.7, 1.0]).unwrap();
            let plain = Move::new(id).relative(by * factor).min_up(min_up).filter(filter);
            let modes =
                [plain, plain.glide(), plain.glide().keep_height(), plain.glide().friction(1.0)];
            batches.moves.push(self.random.choice(modes).unwrap());

            let walk = Walk::new(id).absolute(by * factor).min_up(min_up).filter(filter);
            batches
                .walks
                .push(walk.fall(self.extreme_size() * factor).step_height(self.extreme_size()));

            let turns = [
                Rotate::by(id, to * factor),
                Rotate::about_self(id, to.to_array()),
                Rotate::about_world(id, (by * 90.0).to_array()),
            ];
            let turn = self.random.choice(turns).unwrap().filter(filter);
            batches.rotations.push(if self.one_in(3) { turn } else { turn.glide() });
        }
        batches
    }
}
