//! The five guarantees of a move, checked in `f64` on random scenes.

use hullcast::glam::{DVec3, Quat, Vec3, vec3};
use hullcast::{Entity, EntityId, Hull, Mesh, Move, MoveResult, World};

use crate::reference::{Shape, distance_to_triangle};
use crate::scenes::{Dice, ROOM, at_each_site, cpu_world, populate, quad};

tests![
    a_dense_crowd_is_never_in_the_level_or_each_other,
    a_straight_move_is_free_all_the_way_and_stops_close,
    no_speed_gets_through_a_wall,
    a_hull_placed_on_a_tiled_plane_slides_along_it_and_leaves,
    gliding_over_a_tiled_plane_meets_one_plane,
    sliding_for_long_never_sinks,
    a_move_never_gains_or_bounces_back,
    pushed_into_a_corner_it_rests_and_pulled_out_it_leaves,
    a_crease_is_followed_at_full_speed,
    an_overlap_with_polygons_never_deepens,
    an_overlap_with_boxes_never_deepens,
    the_centre_never_crosses_a_polygon,
    gliding_leaves_an_overlap_by_bounded_pushes,
    seams_stay_invisible_in_an_overlap,
];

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
fn assert_free(shape: &Shape, start: Vec3, level: &Mesh) {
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

fn a_dense_crowd_is_never_in_the_level_or_each_other() {
    at_each_site(1, |dice| {
        let level = dice.room();
        let mut world = cpu_world(&level);
        let ids = populate(&mut world, &dice.free_crowd(&level, ROOM - 50.0, 300));
        let mut contacts = 0;
        for _ in 0..100 {
            let before: Vec<_> = ids.iter().map(|&id| shape_in(&world, id)).collect();
            let results = world.move_batch(&dice.requests(&ids)).unwrap();
            contacts += results
                .iter()
                .flat_map(MoveResult::contacts)
                .filter(|contact| contact.entity.is_some())
                .count();
            let shapes: Vec<_> = ids.iter().map(|&id| shape_in(&world, id)).collect();
            for (index, shape) in shapes.iter().enumerate() {
                assert_free(shape, before[index].origin.as_vec3(), &level);
                for (other, other_before) in shapes[..index].iter().zip(&before) {
                    if shape.centre().distance(other.centre())
                        <= shape.half.length() + other.half.length()
                    {
                        let epsilon =
                            shape.box_epsilon(other).max(before[index].box_epsilon(other_before));
                        assert!(
                            shape.box_gap(other) >= -epsilon,
                            "{} ε: {shape:?} in {other:?}",
                            shape.box_gap(other) / epsilon
                        );
                    }
                }
            }
        }
        assert!(contacts > 20 * ids.len(), "the crowd is not dense: {contacts} contacts");
    });
}

fn a_straight_move_is_free_all_the_way_and_stops_close() {
    at_each_site(2, |dice| {
        let level = dice.room();
        let mut world = cpu_world(&level);
        let ids = populate(&mut world, &dice.free_crowd(&level, ROOM - 50.0, 40));
        for &id in ids.iter().cycle().take(200) {
            let (start, by) = (shape_in(&world, id), dice.displacement(20.0, 10_000.0));
            let result = go(&mut world, id, by);
            let (from, end) = (start.origin.as_vec3(), start.at(result.position));
            for triangle in level
                .triangles()
                .iter()
                .filter(|triangle| start.may_reach(result.position, *triangle, 0.0))
            {
                let closest = start.closest_on_way(result.position, triangle);
                assert!(
                    closest.gap(triangle)
                        >= -end.epsilon(&[from, triangle[0], triangle[1], triangle[2]])
                );
            }
            for other in
                ids.iter().filter(|&&other| other != id).map(|&other| shape_in(&world, other))
            {
                let epsilon = start.box_epsilon(&other).max(end.epsilon(&[]));
                assert!(start.least_box_gap_on_way(result.position, &other) >= -epsilon);
            }

            let [contact] = result.contacts() else {
                assert!(
                    result.position.as_dvec3().distance(start.origin + by.as_dvec3())
                        <= 3.0 * end.epsilon(&[from])
                );
                continue;
            };
            let (gap, off_surface, epsilon) =
                if let Some(other) = contact.entity.map(|other| shape_in(&world, other)) {
                    let epsilon = start.box_epsilon(&other).max(end.epsilon(&[]));
                    assert!(
                        end.beyond_box(contact.point) <= 8.0 * epsilon,
                        "the contact is not on the mover"
                    );
                    (end.box_gap(&other), other.beyond_box(contact.point).abs(), epsilon)
                } else {
                    let triangle = &level.triangles()[contact.triangle.unwrap() as usize];
                    let epsilon = end.epsilon(&[from, triangle[0], triangle[1], triangle[2]]);
                    (end.gap(triangle), distance_to_triangle(contact.point, triangle), epsilon)
                };
            assert!(
                gap <= end.half.max_element() / 500.0 + epsilon,
                "a gap of {} ε",
                gap / epsilon
            );
            assert!(
                off_surface <= 4.0 * epsilon,
                "the contact is {} ε off its surface: {end:?}",
                off_surface / epsilon
            );
            assert!((contact.normal.length() - 1.0).abs() < 1e-5 && contact.normal.dot(by) < 0.0);
        }
    });
}

fn no_speed_gets_through_a_wall() {
    at_each_site(2, |dice| {
        let level = dice.room();
        let mut world = cpu_world(&level);
        let ids = populate(&mut world, &dice.free_crowd(&level, ROOM - 50.0, 40));
        for _ in 0..40 {
            let moves: Vec<_> = ids
                .iter()
                .map(|&id| Move::new(id).absolute(dice.displacement(100.0, 1e10)).glide())
                .collect();
            world.move_batch(&moves).unwrap();
            for shape in ids.iter().map(|&id| shape_in(&world, id)) {
                let from_middle = (shape.centre().as_vec3() - dice.site.centre).abs().max_element();
                assert!(from_middle < ROOM * dice.site.unit, "{shape:?} left the room");
                assert_free(&shape, dice.site.centre.abs() + ROOM * dice.site.unit, &level);
            }
        }
    });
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
    at_each_site(20, |dice| {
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

fn a_move_never_gains_or_bounces_back() {
    at_each_site(2, |dice| {
        let level = dice.room();
        let mut world = cpu_world(&level);
        let ids = populate(&mut world, &dice.free_crowd(&level, ROOM - 50.0, 200));
        let mut checked = 0;
        for &id in ids.iter().cycle().take(4000) {
            let (start, wish) = (
                shape_in(&world, id),
                dice.displacement(0.01, 300.0) + Vec3::NEG_Z * dice.length(1.0, 20.0),
            );
            // The push out of an overlap is not counted, so starts that may need one are left out.
            if !matches!(glide(&mut world, id, Vec3::ZERO).distance, 0.0) {
                continue;
            }
            let result = glide(&mut world, id, wish);
            let (made, wish) = (result.position.as_dvec3() - start.origin, wish.as_dvec3());
            let epsilon = start.epsilon(&[result.position]);
            assert!(made.length() <= wish.length() + epsilon, "{made} for {wish}");
            assert!(made.dot(wish.normalize()) >= -epsilon, "{made} for {wish}");
            assert!((f64::from(result.distance) - made.length()).abs() <= epsilon);
            checked += 1;
        }
        assert!(checked > 3800, "{checked}");
    });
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

fn pushed_into_a_corner_it_rests_and_pulled_out_it_leaves() {
    at_each_site(40, |dice| {
        let (sides, width) = (dice.random.u32(3..8), dice.between(500.0, 3000.0));
        let rim = |side: u32| {
            (Quat::from_rotation_z(std::f32::consts::TAU * (side % sides) as f32 / sides as f32)
                * Vec3::X
                * width)
                .with_z(900.0)
        };
        let funnel: Vec<_> =
            (0..sides).map(|side| [Vec3::ZERO, rim(side), rim(side + 1)]).collect();
        let (mut world, id, turn, level) = turned_scene(dice, &funnel, vec3(10.0, 5.0, 400.0));
        let push = turn * (Vec3::NEG_Z + dice.direction() * 0.1);

        for _ in 0..200 {
            glide(&mut world, id, push * 100.0 * dice.site.unit);
        }
        let settled = shape_in(&world, id);
        let epsilon = settled.epsilon(level.triangles().as_flattened());
        let push = push * dice.length(0.001, 100.0);
        for _ in 0..100 {
            let drift = glide(&mut world, id, push).position.as_dvec3().distance(settled.origin);
            assert!(
                drift <= settled.half.max_element() / 500.0 + 4.0 * epsilon,
                "{} ε {settled:?} {push}",
                drift / epsilon
            );
        }
        assert_free(&shape_in(&world, id), Vec3::ZERO, &level);
        assert!(glide(&mut world, id, push).distance <= epsilon as f32);

        let pull = turn * Vec3::Z * 20.0 * dice.site.unit;
        let result = glide(&mut world, id, pull);
        assert!(
            result.contacts().is_empty()
                && f64::from((result.distance - pull.length()).abs()) <= 2.0 * epsilon
        );
    });
}

fn a_crease_is_followed_at_full_speed() {
    at_each_site(40, |dice| {
        // From a narrow groove to a valley that is almost flat.
        let rise = 900.0 * (dice.length(0.001, 4.0) / dice.site.unit);
        let slope = |y: f32| {
            quad([
                vec3(-900.0, 0.0, 0.0),
                vec3(900.0, 0.0, 0.0),
                vec3(900.0, y, rise),
                vec3(-900.0, y, rise),
            ])
        };
        let (mut world, id, turn, level) =
            turned_scene(dice, &[slope(900.0), slope(-900.0)].concat(), vec3(-400.0, 1.0, 400.0));
        let unit = dice.site.unit;
        glide(&mut world, id, turn * Vec3::NEG_Z * 2000.0 * unit);
        let by = vec3(dice.length(1.0, 4.0), 0.0, -dice.length(1.0, 20.0));
        for _ in 0..150 {
            let start = shape_in(&world, id);
            let result = glide(&mut world, id, turn * by);
            let forward =
                (result.position.as_dvec3() - start.origin).dot((turn * Vec3::X).as_dvec3());
            let epsilon = start.epsilon(level.triangles().as_flattened());
            assert!(
                (forward - f64::from(by.x)).abs() <= 2.0 * epsilon,
                "{forward} of {by}: {result:?}"
            );
            assert_free(&shape_in(&world, id), start.origin.as_vec3(), &level);
        }
    });
}

fn an_overlap_with_polygons_never_deepens() {
    at_each_site(3, |dice| {
        let level = dice.room();
        let mut world = cpu_world(&level);
        let greatest_share = |shape: &Shape| {
            level
                .triangles()
                .iter()
                .map(|triangle| 1.0 - shape.scale_to_touch(triangle))
                .fold(0.0, f64::max)
        };
        let mut overlapping = 0;
        for entity in dice.heap(ROOM, 100) {
            let id = world.add(entity).unwrap();
            overlapping += usize::from(greatest_share(&Shape::of(&entity)) > 0.0);
            for _ in 0..6 {
                let before = shape_in(&world, id);
                let end = before.at(world.move_entity(dice.request(id)).unwrap().position);
                let allowed = greatest_share(&before);
                for triangle in level.triangles() {
                    let beyond = -end.gap(triangle) - allowed * end.thickness(end.normal(triangle));
                    let epsilon = before.epsilon(triangle).max(end.epsilon(&[]));
                    assert!(
                        beyond <= epsilon,
                        "{} ε deeper: {before:?} to {}",
                        beyond / epsilon,
                        end.origin
                    );
                }
            }
            world.remove(id).unwrap();
        }
        assert!(overlapping > 10);
    });
}

fn an_overlap_with_boxes_never_deepens() {
    at_each_site(3, |dice| {
        let mut world = cpu_world(&Mesh::new());
        let ids = populate(&mut world, &dice.heap(70.0, 40));
        for &id in ids.iter().cycle().take(300) {
            let others: Vec<_> = ids
                .iter()
                .filter(|&&other| other != id)
                .map(|&other| shape_in(&world, other))
                .collect();
            let before = shape_in(&world, id);
            let greatest = others.iter().map(|other| -before.box_gap(other)).fold(0.0, f64::max);
            let end = before.at(world.move_entity(dice.request(id)).unwrap().position);
            for other in &others {
                let epsilon = before.box_epsilon(other).max(end.epsilon(&[]));
                assert!(-end.box_gap(other) <= greatest + epsilon);
            }
        }
    });
}

fn the_centre_never_crosses_a_polygon() {
    at_each_site(40, |dice| {
        let wall = quad(
            [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
                .map(|(x, y)| vec3(x, y, 0.0) * 2000.0),
        );
        let (mut world, id, turn, level) = turned_scene(dice, &wall, Vec3::ZERO);
        let [a, b, c] = level.triangles()[0].map(Vec3::as_dvec3);
        let normal = (b - a).cross(c - a).normalize();
        let mut entity = world.entity(id).unwrap();
        let shape = Shape::of(&entity);
        let height = shape.epsilon(&level.triangles()[0]) * f64::from(dice.between(1.0, 4.0));
        entity.position =
            ((a + c) / 2.0 * 0.6 + b * 0.4 + normal * height - shape.offset).as_vec3();
        world.set(id, entity).unwrap();

        let by = turn
            * (vec3(1.0, 0.3, 0.0) * dice.length(0.001, 1.0)
                - Vec3::Z * if dice.one_in(2) { 0.0 } else { dice.length(1e-7, 10.0) });
        for _ in 0..300 {
            let centre = shape.at(go(&mut world, id, by).position).centre();
            assert!((centre - a).dot(normal) > 0.0, "{by} {shape:?}");
        }
    });
}

fn gliding_leaves_an_overlap_by_bounded_pushes() {
    at_each_site(20, |dice| {
        let share = f64::from(dice.between(0.05, 0.25));
        let mut tiling = Tiling::new(dice, share);
        let limit = shape_in(&tiling.world, tiling.mover).half.min_element() / 4.0;
        for _ in 0..1000 {
            let before = tiling.gap();
            if before >= -tiling.epsilon {
                return;
            }
            let result = glide(&mut tiling.world, tiling.mover, Vec3::ZERO);
            assert!(
                f64::from(result.distance) <= limit + tiling.epsilon
                    && result.contacts().is_empty()
            );
            assert!(
                tiling.gap() >= (before + limit).min(0.0) - tiling.epsilon,
                "{before} to {}",
                tiling.gap()
            );
        }
        panic!("it is still {} deep", -tiling.gap());
    });
}

fn seams_stay_invisible_in_an_overlap() {
    at_each_site(20, |dice| {
        let share = f64::from(dice.between(0.05, 0.25));
        let mut tiling = Tiling::new(dice, share);
        for _ in 0..10 {
            tiling.assert_slides(tiling.stroll(dice));
        }
        tiling.assert_slides(tiling.normal * f64::from(dice.length(20.0, 100.0)));
    });
}
