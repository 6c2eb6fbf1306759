//! Seeded levels, hulls and crowds.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use fastrand::Rng;
use hullcast::glam::{Quat, Vec3, vec3};
use hullcast::{Backend, Entity, EntityId, Heights, Hull, Mesh, Move, Settings, Trace, Up, World};

use crate::reference::Shape;

/// A place and a unit of length. No rule may depend on either.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub centre: Vec3,
    pub unit: f32,
}

pub const HOME: Site = Site { centre: Vec3::ZERO, unit: 1.0 };

pub const SITES: [Site; 5] = [
    HOME,
    Site { centre: vec3(3.0, -7.0, 1.0), unit: 0.025 },
    Site { centre: vec3(9000.0, 500.0, -20_000.0), unit: 40.0 },
    Site { centre: vec3(-6000.0, 11_000.0, 300.0), unit: 1.0 },
    Site { centre: vec3(700_000.0, -400_000.0, 90_000.0), unit: 1.0 },
];

/// Half the side of the room that [`Dice::room`] builds.
pub const ROOM: f32 = 300.0;

pub struct Dice {
    pub random: Rng,
    pub site: Site,
}

/// Runs a check with `rounds` seeds at each site. `HULLCAST_ROUNDS` multiplies them for a longer hunt.
pub fn at_each_site(rounds: u64, check: impl Fn(&mut Dice)) {
    let factor: u64 = std::env::var("HULLCAST_ROUNDS").map_or(1, |text| text.parse().unwrap());
    for seed in 0..rounds * factor {
        for site in SITES {
            let outcome = catch_unwind(AssertUnwindSafe(|| check(&mut Dice::new(seed, site))));
            outcome.unwrap_or_else(|panic| {
                eprintln!("with seed {seed} at {site:?}");
                resume_unwind(panic)
            });
        }
    }
}

pub fn world_on(backend: Backend, level: &Mesh) -> World {
    World::with_settings(level, Settings::on(backend)).unwrap()
}

pub fn cpu_world(level: &Mesh) -> World {
    world_on(Backend::Cpu, level)
}

pub fn populate(world: &mut World, entities: &[Entity]) -> Vec<EntityId> {
    entities.iter().map(|&entity| world.add(entity).unwrap()).collect()
}

pub fn quad([a, b, c, d]: [Vec3; 4]) -> [[Vec3; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

pub fn floor() -> Mesh {
    Mesh::cuboid([-1000.0, -1000.0, -50.0], [1000.0, 1000.0, 0.0]).unwrap()
}

pub fn with_floor(blocks: &[([f32; 3], [f32; 3])]) -> Mesh {
    let mut level = floor();
    for &(min, max) in blocks {
        level.append(&Mesh::cuboid(min, max).unwrap()).unwrap();
    }
    level
}

pub fn ground(rows: &[impl AsRef<[f32]>], cell: f32) -> Mesh {
    Heights::new(rows, cell).unwrap().to_mesh(Up::Z).unwrap()
}

/// A plane through the y axis that rises along x.
pub fn slope(degrees: f32) -> Mesh {
    let along = Quat::from_rotation_y(-degrees.to_radians()) * Vec3::X * 900.0;
    let across = Vec3::Y * 900.0;
    Mesh::quad([-along - across, along - across, along + across, across - along]).unwrap()
}

pub fn mapped(mesh: &Mesh, map: impl Fn(Vec3) -> Vec3) -> Mesh {
    Mesh::from_triangles(mesh.triangles().iter().map(|corners| corners.map(&map))).unwrap()
}

#[track_caller]
pub fn assert_near(got: Vec3, want: impl Into<Vec3>) {
    let want = want.into();
    assert!(got.abs_diff_eq(want, 0.002), "{got} is not {want}");
}

/// Debug output spells out every bit of a float, the sign of zero included.
#[track_caller]
pub fn assert_same_bits<T: std::fmt::Debug>(got: &[T], want: &[T]) {
    assert_eq!(got.len(), want.len());
    for (index, (got, want)) in got.iter().zip(want).enumerate() {
        assert_eq!(format!("{got:?}"), format!("{want:?}"), "result {index}");
    }
}

impl Dice {
    pub fn new(seed: u64, site: Site) -> Self {
        Self { random: Rng::with_seed(seed), site }
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.random.f32()
    }

    /// A length in the site's unit, with each order of magnitude about as likely as the next.
    pub fn length(&mut self, low: f32, high: f32) -> f32 {
        let bits = self.random.u32(low.to_bits()..=high.to_bits());
        f32::from_bits(bits) * self.site.unit
    }

    fn in_cube(&mut self) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.between(-1.0, 1.0)))
    }

    pub fn direction(&mut self) -> Vec3 {
        self.in_cube().normalize()
    }

    pub fn displacement(&mut self, low: f32, high: f32) -> Vec3 {
        self.direction() * self.length(low, high)
    }

    pub fn point(&mut self, within: f32) -> Vec3 {
        self.site.centre + self.in_cube() * within * self.site.unit
    }

    pub fn rotation(&mut self) -> Quat {
        Quat::from_vec4(self.in_cube().extend(self.between(-1.0, 1.0))).normalize()
    }

    /// The ULP at the site.
    pub fn step(&self) -> f32 {
        let largest = self.site.centre.abs().max_element() + ROOM * self.site.unit;
        largest.next_up() - largest
    }

    /// Spheres, off-centre hulls, discs and needles; unturned, panned or turned any way.
    pub fn entity(&mut self, position: Vec3) -> Entity {
        let unit = self.site.unit;
        let half = match self.random.u32(..8) {
            0..=2 => Vec3::splat(16.0 * unit),
            3 => vec3(40.0, 0.4, 40.0) * unit,
            4 => vec3(50.0, 0.5, 0.5) * unit,
            _ => Vec3::from_array([(); 3].map(|()| self.length(5.0, 32.0))),
        };
        // Radii under 16ε carry no guarantee.
        let half = half.max(Vec3::splat(64.0 * self.step()));
        let offset = if self.one_in(3) { self.in_cube() * 0.5 * half } else { Vec3::ZERO };
        let entity = Entity::at(position).hull(Hull::custom(offset - half, offset + half));
        match self.random.u32(..5) {
            0 => entity,
            1 | 2 => entity.angles([self.between(-360.0, 360.0), 0.0, 0.0]),
            3 => entity.angles(self.in_cube() * 180.0),
            _ => entity.orientation(self.rotation()),
        }
    }

    /// Fat, thin and degenerate triangles.
    pub fn triangle(&mut self, within: f32) -> [Vec3; 3] {
        let a = self.point(within);
        let b = a + self.displacement(10.0, 300.0);
        let c = match self.random.u32(..12) {
            0 => a,
            1 | 2 => a.lerp(b, self.between(0.0, 1.0)) + self.displacement(1e-4, 1.0),
            _ => a + self.displacement(10.0, 300.0),
        };
        [a, b, c]
    }

    /// A closed room with no thickness to its walls, rough ground, blocks and stray triangles.
    pub fn room(&mut self) -> Mesh {
        let Site { centre, unit } = self.site;
        let mut level = Mesh::cuboid(centre - ROOM * unit, centre + ROOM * unit).unwrap();
        let heights = [(); 9].map(|()| [(); 9].map(|()| self.between(0.0, 40.0) * unit));
        let ground = ground(&heights, ROOM / 4.0 * unit);
        let mut triangles = mapped(&ground, |at| at + (centre - ROOM * unit)).triangles().to_vec();
        triangles.extend([(); 40].map(|()| self.triangle(ROOM)));
        level.append(&Mesh::from_triangles(triangles).unwrap()).unwrap();
        for _ in 0..4 {
            let corner = self.point(ROOM);
            level
                .append(
                    &Mesh::cuboid(corner, corner + self.displacement(50.0, 200.0).abs()).unwrap(),
                )
                .unwrap();
        }
        level
    }

    /// Entities clear of the level and of each other, as many as `tries` yield.
    pub fn free_crowd(&mut self, level: &Mesh, within: f32, tries: usize) -> Vec<Entity> {
        let mut crowd: Vec<(Entity, Shape)> = Vec::new();
        for _ in 0..tries {
            let position = self.point(within);
            let entity = self.entity(position);
            let shape = Shape::of(&entity);
            let clear_of = |triangle: &[Vec3; 3]| {
                !shape.may_reach(position, triangle, 0.0) || shape.gap(triangle) > 0.0
            };
            if level.triangles().iter().all(clear_of)
                && crowd.iter().all(|(_, other)| shape.box_gap(other) > 0.0)
            {
                crowd.push((entity, shape));
            }
        }
        crowd.into_iter().map(|(entity, _)| entity).collect()
    }

    /// Entities anywhere, overlapping or not.
    pub fn heap(&mut self, within: f32, count: usize) -> Vec<Entity> {
        let positions: Vec<_> = (0..count).map(|_| self.point(within)).collect();
        positions.into_iter().map(|position| self.entity(position)).collect()
    }

    /// Mostly short gliding moves that pull toward the floor, and now and then a wild one.
    pub fn request(&mut self, id: EntityId) -> Move {
        let by = if self.one_in(20) {
            self.displacement(1e-4, 5000.0)
        } else {
            self.displacement(1.0, 20.0)
        };
        let request = Move::new(id).relative(by).absolute(Vec3::NEG_Z * self.length(1.0, 20.0));
        if self.one_in(5) { request } else { request.glide() }
    }

    pub fn requests(&mut self, ids: &[EntityId]) -> Vec<Move> {
        ids.iter().map(|&id| self.request(id)).collect()
    }

    pub fn trace(&mut self, ids: &[EntityId]) -> Trace {
        let (me, from) = (ids[self.random.usize(..ids.len())], self.point(ROOM));
        let to = from + self.displacement(1.0, 2000.0);
        [Trace::ray(from, to), Trace::ellipsoid(me, from, to), Trace::obb(me, from, to)]
            [self.random.usize(..3)]
    }
}
