//! Random meshes, entities and requests, in a small arena where much meets.

use hullcast::glam::{Vec3, vec3};
use hullcast::{
    Entity, EntityId, Events, Heights, Hull, Kind, Mesh, MeshId, Move, Rotate, Trace, Up, Walk,
};

use super::brute::Choices;
use crate::scenes::{Dice, mapped};

const ARENA: f32 = 200.0;
const KINDS: [Kind; 4] = [Kind::Model, Kind::Sprite, Kind::Map, Kind::Terrain];

pub struct Draws {
    pub dice: Dice,
    pub up: Up,
}

impl Draws {
    /// From the arena's own space, which has z up, to the world's size and direction.
    fn upright(&self, v: Vec3) -> Vec3 {
        (if self.up == Up::Y { vec3(v.x, v.z, -v.y) } else { v }) * self.dice.site.unit
    }

    fn spot(&mut self, height: f32) -> Vec3 {
        let [x, y] = [(); 2].map(|()| self.dice.between(-ARENA, ARENA));
        vec3(x, y, self.dice.between(0.0, height))
    }

    fn position(&mut self, height: f32) -> Vec3 {
        let spot = self.spot(height);
        self.dice.site.centre + self.upright(spot)
    }

    /// Walls around a floor with low and high blocks, some of them passable. Also lists the
    /// triangles that are obstacles.
    pub fn level(&mut self) -> (Mesh, Vec<u32>) {
        let side = ARENA + 60.0;
        let mut blocks = vec![(vec3(-side, -side, 0.0), Vec3::splat(side))];
        for _ in 0..10 {
            let (corner, height) = (self.spot(0.0), self.dice.between(1.0, 5.0).powi(2));
            blocks.push((corner, corner + self.spot(0.0).abs().with_z(height)));
        }
        let (mut level, mut solid) = (Mesh::new(), Vec::new());
        for (number, (min, max)) in (0..).zip(blocks) {
            let block = mapped(&Mesh::cuboid(min, max).unwrap(), |at| {
                self.dice.site.centre + self.upright(at)
            });
            if number % 4 == 3 {
                level.append(&block.passable()).unwrap();
            } else {
                level.append(&block).unwrap();
                solid.extend(12 * number..12 * (number + 1));
            }
        }
        (level, solid)
    }

    /// A block with stray triangles around it, not centred on its origin.
    pub fn mesh(&mut self) -> Mesh {
        let size = Vec3::from_array([(); 3].map(|()| self.dice.length(20.0, 80.0)));
        let mut mesh = Mesh::cuboid(-0.3 * size, 0.7 * size).unwrap();
        let strays = [(); 4].map(|()| [(); 3].map(|()| self.dice.displacement(10.0, 50.0)));
        mesh.append(&Mesh::from_triangles(strays).unwrap()).unwrap();
        mesh
    }

    /// Of 60 triangles.
    pub fn heights(&mut self) -> Heights {
        let rows = [(); 6].map(|()| [(); 7].map(|()| self.dice.length(8.0, 30.0)));
        Heights::new(&rows, self.dice.length(15.0, 30.0)).unwrap()
    }

    pub fn entity(&mut self, meshes: &[MeshId]) -> Entity {
        let position = self.position(60.0);
        let dice = &mut self.dice;
        let Entity { hull, orientation, .. } = dice.entity(position);
        let kind = if dice.one_in(2) { Kind::Model } else { dice.random.choice(KINDS).unwrap() };
        let mesh = dice.random.choice(meshes).copied().filter(|_| dice.one_in(2));
        let mut entity = Entity::new(kind, mesh, position)
            .hull(hull)
            .group(dice.random.choice([0, 1, 5, 31]).unwrap());
        if dice.one_in(2) {
            entity.orientation = orientation;
        }
        if mesh.is_some() && dice.one_in(2) {
            entity.hull = Hull::Mesh;
        }
        if dice.one_in(2) {
            entity.scale = Vec3::from_array(
                [(); 3].map(|()| dice.random.choice([1.0, -1.0, 0.7, -1.3]).unwrap()),
            );
        }
        if dice.one_in(3) {
            entity.push = dice.random.choice([-1.0, 0.0, 1.0]).unwrap();
        }
        if dice.one_in(4) {
            entity.trigger_range = dice.length(10.0, 200.0);
        }
        (entity.polygon, entity.passable) = (dice.one_in(6), dice.one_in(8));
        if entity.passable && dice.one_in(2) {
            let half = Vec3::splat(dice.length(50.0, 100.0));
            entity.hull = Hull::custom(-half, half);
        }
        entity.events(Events::from_bits_truncate(dice.random.u32(..) | dice.random.u32(..)))
    }

    fn choices(&mut self, ids: &[EntityId]) -> Choices {
        let dice = &mut self.dice;
        Choices {
            you: dice.random.choice(ids).copied().filter(|_| dice.one_in(3)),
            ignored_kinds: KINDS.into_iter().filter(|_| dice.one_in(8)).collect(),
            ignored_groups: [0, 1, 5, 31].into_iter().filter(|_| dice.one_in(8)).collect(),
            ignores_level: dice.one_in(30),
            ignores_content: dice.one_in(6),
            ignores_passable_models: dice.one_in(4),
            uses_polygons: dice.one_in(5),
            activates_triggers: dice.one_in(2),
        }
    }

    fn way(&mut self) -> Vec3 {
        if self.dice.one_in(10) {
            self.dice.displacement(0.01, 600.0)
        } else {
            self.dice.displacement(4.0, 50.0)
        }
    }

    /// Also says whether the trace meets everything as polygons.
    pub fn trace(&mut self, ids: &[EntityId]) -> (Trace, Choices, bool) {
        let (from, to, choices) = (self.position(150.0), self.position(40.0), self.choices(ids));
        let me = *self.dice.random.choice(ids).unwrap();
        let (trace, as_polygons) = match self.dice.random.u32(..4) {
            0 => (Trace::ray(from, to), true),
            1 => (Trace::ray(from, to).me(me), true),
            2 => (Trace::ellipsoid(me, from, to), true),
            _ => (Trace::obb(me, from, to), false),
        };
        (trace.filter(choices.filter()), choices, as_polygons)
    }

    pub fn moving(&mut self, id: EntityId, ids: &[EntityId]) -> (Move, Choices) {
        let (choices, fall) = (self.choices(ids), self.up.vector() * -self.dice.length(1.0, 30.0));
        let plain = Move::new(id).relative(self.way()).absolute(fall).filter(choices.filter());
        let (glide, share) = (plain.glide(), self.dice.between(0.0, 1.0));
        let modes =
            [plain, glide, glide, glide.friction(share), glide.min_up(share), glide.keep_height()];
        (self.dice.random.choice(modes).unwrap(), choices)
    }

    pub fn walking(&mut self, id: EntityId, ids: &[EntityId]) -> (Walk, Choices) {
        let (choices, way) = (self.choices(ids), self.way());
        let plain = Walk::new(id).fall(self.dice.length(2.0, 100.0)).filter(choices.filter());
        let level = plain.absolute(way.reject_from(self.up.vector()));
        let (step, share) = (self.dice.length(2.0, 40.0), self.dice.between(0.0, 1.0));
        let modes = [
            plain.relative(way),
            level,
            level.step_height(step),
            level.step_height(step).min_up(share),
        ];
        (self.dice.random.choice(modes).unwrap(), choices)
    }

    pub fn rotating(&mut self, id: EntityId, ids: &[EntityId]) -> (Rotate, Choices) {
        let choices = Choices { ignores_content: true, ..self.choices(ids) };
        let angles = self.dice.direction() * self.dice.between(0.0, 13.0).powi(2);
        let modes = [
            Rotate::by(id, angles * Vec3::X),
            Rotate::by(id, angles),
            Rotate::about_world(id, angles.to_array()),
            Rotate::about_self(id, self.dice.rotation()),
        ];
        let plain = self.dice.random.choice(modes).unwrap().filter(choices.filter());
        (if self.dice.one_in(3) { plain } else { plain.glide() }, choices)
    }
}
