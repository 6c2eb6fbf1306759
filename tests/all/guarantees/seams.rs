//! A surface of many pieces acts as one plane, for a hull that touches it or is sunk in it.

use hullcast::glam::{DVec3, Quat, Vec3, vec3};
use hullcast::{Entity, EntityId, Hull, Mesh, Move, World};

use super::{glide, go, shape_in};
use crate::reference::Shape;
use crate::scenes::{Dice, SITES, at_each_site, cpu_world, quad};

tests![
    a_hull_placed_on_a_tiled_plane_slides_along_it_and_leaves,
    gliding_over_a_tiled_plane_meets_one_plane,
    sliding_for_long_never_sinks,
    gliding_leaves_an_overlap_by_bounded_pushes,
    seams_stay_invisible_in_an_overlap
];

/// The usual seeds, and some that are known to be hard far from the origin.
fn with_pinned_seeds(seeds: &[u64], check: impl Fn(&mut Dice)) {
    seeds.iter().for_each(|&seed| check(&mut Dice::new(seed, SITES[4])));
    at_each_site(20, check);
}

/// A flat surface of triangles, blocks or entities' boxes, level or at any slant, and a hull on it.
struct Tiling {
    world: World,
    mover: EntityId,
    normal: DVec3,
    along: [DVec3; 2],
    /// The height of the mover's origin over the site's centre when it touches.
    rest_height: f64,
    centre: DVec3,
    epsilon: f64,
    is_slanted: bool,
}

impl Tiling {
    /// The hull is sunk by `sunk_share` of its thickness.
    fn new(dice: &mut Dice, sunk_share: f64) -> Self {
        let is_slanted = !dice.one_in(3);
        let turn = if is_slanted { dice.rotation() } else { Quat::IDENTITY };
        let (centre, tile) = (dice.site.centre.as_dvec3(), dice.length(30.0, 60.0));
        let place =
            |local: Vec3| (centre + turn.as_dquat().normalize() * local.as_dvec3()).as_vec3();
        let cells = || (-7..7).flat_map(|i| (-7..7).map(move |j| [(i, j), (i + 1, j + 1)]));
        let corner = |(i, j): (i32, i32), z| vec3(i as f32 * tile, j as f32 * tile, z);
        let depth = 200.0 * dice.site.unit;

        let kind = dice.random.u32(..3);
        let blocks = cells()
            .map(|[low, high]| Mesh::cuboid(corner(low, -depth), corner(high, 0.0)).unwrap());
        let local: Vec<[Vec3; 3]> = match kind {
            0 => cells()
                .flat_map(|[a, c]| quad([a, (c.0, a.1), c, (a.0, c.1)].map(|at| corner(at, 0.0))))
                .collect(),
            1 => blocks.flat_map(|block| block.triangles().to_vec()).collect(),
            _ => Vec::new(),
        };
        let mut world = cpu_world(
            &Mesh::from_triangles(local.iter().map(|corners| corners.map(place))).unwrap(),
        );
        for [low, _] in cells().filter(|_| kind == 2) {
            let hull = Hull::custom(corner((0, 0), -depth), corner((1, 1), 0.0));
            world.add(Entity::at(place(corner(low, 0.0))).orientation(turn).hull(hull)).unwrap();
        }

        let [x, y, normal] = DVec3::AXES.map(|axis| turn.as_dquat().normalize() * axis);
        let mut entity = dice.entity(Vec3::ZERO);
        if kind == 2 && sunk_share > 0.0 {
            // A corner sunk into a seam is less deep in each box than in the surface they make.
            let half = Vec3::splat(16.0 * dice.site.unit);
            entity = entity
                .hull(Hull::custom(-half, half))
                .orientation(turn * Quat::from_rotation_z(dice.between(0.0, 2.0)));
        }
        if kind == 1 && is_slanted {
            entity = blunted(entity, 2.0 * 4.0 * dice.step());
        }
        let shape = Shape::of(&entity);
        let thickness =
            if kind == 2 { shape.box_thickness(normal) } else { shape.thickness(normal) };
        let rest_height = thickness - shape.offset.dot(normal);
        entity.position = (centre + normal * (rest_height - sunk_share * thickness)).as_vec3();
        let epsilon = shape.epsilon(&[dice.site.centre.abs() + 10.0 * tile]);
        Self {
            mover: world.add(entity).unwrap(),
            world,
            normal,
            along: [x, y],
            rest_height,
            centre,
            epsilon,
            is_slanted,
        }
    }

    fn position(&self) -> DVec3 {
        shape_in(&self.world, self.mover).origin
    }

    fn gap(&self) -> f64 {
        (self.position() - self.centre).dot(self.normal) - self.rest_height
    }

    /// A displacement along the surface that stays on it.
    fn stroll(&self, dice: &mut Dice) -> DVec3 {
        let to_goal = self.along.map(|axis| {
            let goal = f64::from(dice.between(-100.0, 100.0) * dice.site.unit);
            axis * (goal - (self.position() - self.centre).dot(axis))
        });
        (to_goal[0] + to_goal[1]) * if dice.one_in(2) { 1.0 } else { 0.03 }
    }

    fn assert_slides(&mut self, by: DVec3) {
        let start = self.position();
        let result = go(&mut self.world, self.mover, by.as_vec3());
        assert_eq!(
            result.contacts(),
            [],
            "gap {} ε, {:?}",
            self.gap() / self.epsilon,
            shape_in(&self.world, self.mover)
        );
        assert!(self.position().distance(start + by) <= 2.0 * self.epsilon);
    }
}

/// Widens a hull until no tip of its ellipsoid has a smaller radius of curvature than `tip`.
fn blunted(entity: Entity, tip: f32) -> Entity {
    let Hull::Custom { min, max } = entity.hull else { unreachable!("all drawn hulls are custom") };
    let (centre, half) = ((min + max) / 2.0, (max - min) / 2.0);
    let half = half.max(Vec3::splat((tip * half.max_element()).sqrt()));
    entity.hull(Hull::custom(centre - half, centre + half))
}

fn a_hull_placed_on_a_tiled_plane_slides_along_it_and_leaves() {
    at_each_site(20, |dice| {
        let mut tiling = Tiling::new(dice, 0.0);
        for _ in 0..20 {
            tiling.assert_slides(tiling.stroll(dice));
        }
        tiling.assert_slides(tiling.normal * f64::from(dice.length(1.0, 100.0)));
    });
}

fn gliding_over_a_tiled_plane_meets_one_plane() {
    // With these, a pointed hull meets the ridge between two slanted blocks.
    with_pinned_seeds(&[223, 301], |dice| {
        let mut tiling = Tiling::new(dice, 0.0);
        for _ in 0..40 {
            let (start, along) = (tiling.position(), tiling.stroll(dice));
            let down = tiling.normal
                * along.length().max(20.0 * tiling.epsilon)
                * -f64::from(dice.between(0.1, 1.0));
            let result = glide(&mut tiling.world, tiling.mover, (along + down).as_vec3());
            // Rounding the corners of slanted tiles tilts each by a little.
            let tilt = if tiling.is_slanted {
                tiling.epsilon / f64::from(30.0 * dice.site.unit)
            } else {
                0.0
            };
            let error = tiling.position().distance(start + along);
            assert!(
                error <= 2.0 * tiling.epsilon + tilt * (along + down).length(),
                "{} ε off: {result:?} {:?} {:?}",
                error / tiling.epsilon,
                tiling.normal,
                shape_in(&tiling.world, tiling.mover)
            );
            assert_eq!(result.contacts().len(), 1, "{result:?}");
            assert!(
                result.contacts()[0].normal.as_dvec3().distance(tiling.normal) <= 1e-6 + tilt,
                "{result:?} {:?}",
                tiling.normal
            );
        }
    });
}

fn sliding_for_long_never_sinks() {
    at_each_site(6, |dice| {
        let mut tiling = Tiling::new(dice, 0.0);
        // The same small move rounds the same way each time.
        let by = (tiling.along[0] + tiling.along[1] * f64::from(dice.between(-1.0, 1.0)))
            * f64::from(0.2 * dice.site.unit);
        let request = Move::new(tiling.mover).absolute(by.as_vec3());
        let request = if dice.one_in(2) { request } else { request.glide() };
        for _ in 0..500 {
            tiling.world.move_entity(request).unwrap();
            assert!(tiling.gap() >= -tiling.epsilon, "{} ε", tiling.gap() / tiling.epsilon);
        }
        assert!(tiling.position().distance(tiling.centre) > 300.0 * by.length(), "it stuck");
    });
}

fn gliding_leaves_an_overlap_by_bounded_pushes() {
    at_each_site(20, |dice| {
        let share = f64::from(dice.between(0.05, 0.25));
        let mut tiling = Tiling::new(dice, share);
        let radii = shape_in(&tiling.world, tiling.mover).half;
        for _ in 0..1000 {
            let before = tiling.gap();
            if before >= -tiling.epsilon {
                return;
            }
            let result = glide(&mut tiling.world, tiling.mover, Vec3::ZERO);
            assert!(
                f64::from(result.distance) <= radii.length() + tiling.epsilon
                    && result.contacts().is_empty()
            );
            assert!(
                tiling.gap() >= (before + radii.min_element() / 4.0).min(0.0) - tiling.epsilon,
                "{before} to {}",
                tiling.gap()
            );
        }
        panic!("it is still {} deep", -tiling.gap());
    });
}

fn seams_stay_invisible_in_an_overlap() {
    // Here a cube is as deep in the side of one box as in the top of the next.
    with_pinned_seeds(&[356], |dice| {
        let share = f64::from(dice.between(0.05, 0.25));
        let mut tiling = Tiling::new(dice, share);
        for _ in 0..10 {
            tiling.assert_slides(tiling.stroll(dice));
        }
        tiling.assert_slides(tiling.normal * f64::from(dice.length(20.0, 100.0)));
    });
}
