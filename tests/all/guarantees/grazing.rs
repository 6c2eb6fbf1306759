//! A move across the whole level, at an angle of a few ULPs to a surface, neither sinks nor stops.

use hullcast::glam::{DQuat, DVec3, Quat, Vec3, dvec3, vec3};
use hullcast::{Backend, Entity, EntityId, Hull, Mesh, MoveResult, World};

use super::{glide, go, shape_in};
use crate::reference::Shape;
use crate::scenes::{Dice, HOME, Site, assert_same_bits, at_each_site, quad, world_on};

tests![a_long_move_along_a_surface_neither_sinks_nor_stops, the_gpu_agrees, rt_agrees];

/// A slab, a gutter, a tight slot or a floor that spans the origin, and a hull that rests on one end of it.
struct Track {
    world: World,
    level: Mesh,
    slab: Option<EntityId>,
    mover: EntityId,
    turn: DQuat,
    length: f64,
}

impl Track {
    fn new(dice: &mut Dice, backend: Backend) -> Self {
        // Only across the origin is a move about as long as the largest coordinate.
        dice.site = Site { centre: Vec3::ZERO, ..dice.site };
        let orientation = if dice.one_in(3) { Quat::IDENTITY } else { dice.rotation() };
        let (turn, half) = (orientation.as_dquat().normalize(), dice.length(600.0, 1200.0));
        let place = |at: Vec3| (turn * (at * half).as_dvec3()).as_vec3();
        let strip = |[(y0, z0), (y1, z1)]: [(f32, f32); 2]| {
            quad([vec3(-1.0, y0, z0), vec3(1.0, y0, z0), vec3(1.0, y1, z1), vec3(-1.0, y1, z1)])
                .map(|corners| corners.map(place))
        };
        let mut entity = dice.entity(place(vec3(-0.8, 0.0, 0.25)));
        let (floor, bank) = ([(-0.3, 0.0), (0.3, 0.0)], dice.between(0.1, 0.5));
        let strips = match dice.random.u32(..4) {
            0 => Vec::new(),
            1 => vec![[(-0.3, bank), (0.0, 0.0)], [(0.0, 0.0), (0.3, bank)]],
            // Rounding makes a slanted slot narrower than the hull in places.
            2 if orientation == Quat::IDENTITY => {
                let shape = Shape::of(&entity);
                let radius = shape.thickness(DVec3::Z);
                entity.position.z = (radius - shape.offset.z) as f32;
                vec![floor, floor.map(|(y, _)| (y, 2.0 * radius as f32 / half))]
            }
            _ => vec![floor],
        };
        let level = Mesh::from_triangles(strips.iter().copied().flat_map(strip)).unwrap();
        let mut world = world_on(backend, &level);
        let slab = strips.is_empty().then(|| {
            let hull = Hull::custom(vec3(-1.0, -0.3, -0.1) * half, vec3(1.0, 0.3, 0.0) * half);
            world.add(Entity::at(Vec3::ZERO).orientation(orientation).hull(hull)).unwrap()
        });
        let mover = world.add(entity).unwrap();
        glide(&mut world, mover, place(vec3(0.0, 0.0, -0.5)));
        Self { world, level, slab, mover, turn, length: 1.6 * f64::from(half) }
    }

    /// There and back, plain and gliding, each time up to 2⁻²² radians into the surface.
    fn run(&mut self, dice: &mut Dice) -> Vec<(DVec3, MoveResult)> {
        let lap = |lap: u32| {
            let dip = f64::from(dice.between(0.0, 0.5)) * 0.5_f64.powi(21);
            let ahead = if lap.is_multiple_of(2) { 1.0 } else { -1.0 };
            let wish = (self.turn * dvec3(ahead, 0.0, -dip) * self.length).as_vec3();
            let goal = shape_in(&self.world, self.mover).origin + wish.as_dvec3();
            (goal, if lap < 4 { go } else { glide }(&mut self.world, self.mover, wish))
        };
        (0..8).map(lap).collect()
    }

    /// The least gap to the surface, and ε.
    fn gap(&self, shape: &Shape) -> (f64, f64) {
        if let Some(slab) = self.slab.map(|slab| shape_in(&self.world, slab)) {
            return (shape.box_gap(&slab), shape.box_epsilon(&slab));
        }
        let gaps = self.level.triangles().iter().map(|triangle| shape.gap(triangle));
        (gaps.fold(f64::MAX, f64::min), shape.epsilon(self.level.triangles().as_flattened()))
    }
}

fn a_long_move_along_a_surface_neither_sinks_nor_stops() {
    at_each_site(100, |dice| {
        let mut track = Track::new(dice, Backend::Cpu);
        let hull = shape_in(&track.world, track.mover);
        for (goal, result) in track.run(dice) {
            let (gap, epsilon) = track.gap(&hull.at(result.position));
            assert!(gap >= -epsilon, "{} ε deep", -gap / epsilon);
            let off = result.position.as_dvec3().distance(goal);
            assert!(off <= 8.0 * epsilon, "{} ε from its goal: {result:?}", off / epsilon);
        }
    });
}

fn the_gpu_agrees() {
    agrees(Backend::Gpu);
}

fn rt_agrees() {
    agrees(Backend::Rt);
}

fn agrees(backend: Backend) {
    for seed in 0..24 {
        let [got, want] = [backend, Backend::Cpu].map(|backend| {
            let mut dice = Dice::new(seed, HOME);
            Track::new(&mut dice, backend).run(&mut dice)
        });
        assert_same_bits(&got, &want);
    }
}
