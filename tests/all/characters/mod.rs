//! The rules of a walk as a game meets them: hulls from a ball to a person, under gravity, at 30 to
//! 240 Hz. Lengths are in metres.

mod feet;
mod ground;
mod heaps;
mod pace;
mod rest;

use hullcast::glam::{Quat, Vec2, Vec3, vec3};
use hullcast::{Entity, EntityId, Hull, Mesh, Walk, WalkResult, World};
use libtest_mimic::Trial;

use crate::scenes::{Dice, Site, cpu_world, mapped, quad};

pub fn tests() -> Vec<Trial> {
    [feet::tests(), ground::tests(), heaps::tests(), pace::tests(), rest::tests()]
        .into_iter()
        .flatten()
        .collect()
}

pub const PERSON: Vec2 = Vec2::new(0.25, 0.9);
const GRAVITY: f32 = 9.81;

/// How a level that is given in metres, around the origin, lies at a site.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub centre: Vec3,
    pub metre: f32,
    pub pan: f32,
    /// Lengths that differ by less are the same.
    pub rounding: f32,
}

impl Frame {
    pub fn new(dice: &mut Dice) -> Self {
        let Site { centre, unit } = dice.site;
        let pan = if dice.one_in(3) { 0.0 } else { dice.between(-180.0, 180.0) };
        Self { centre, metre: 32.0 * unit, pan, rounding: dice.step() / unit + 1e-4 }
    }

    pub fn vector(&self, v: Vec3) -> Vec3 {
        Quat::from_rotation_z(self.pan.to_radians()) * v * self.metre
    }

    pub fn point(&self, at: Vec3) -> Vec3 {
        self.centre + self.vector(at)
    }

    pub fn local(&self, at: Vec3) -> Vec3 {
        Quat::from_rotation_z(-self.pan.to_radians()) * (at - self.centre) / self.metre
    }

    pub fn world(&self, level: &Mesh) -> World {
        cpu_world(&mapped(level, |at| self.point(at)))
    }

    /// An actor with its origin at its feet. `size` is its radius and half its height.
    pub fn actor(&self, size: Vec2, feet: Vec3) -> Entity {
        let [min, max] = [vec3(-size.x, -size.x, 0.0), vec3(size.x, size.x, 2.0 * size.y)];
        let hull = Hull::custom(min * self.metre, max * self.metre);
        Entity::at(self.point(feet)).hull(hull).angles([self.pan, 0.0, 0.0])
    }
}

/// A radius and half a height.
pub fn any_size(dice: &mut Dice) -> Vec2 {
    let radius = dice.between(0.2, 0.5);
    let sizes = [PERSON, Vec2::splat(0.5), Vec2::new(radius, dice.between(radius, 0.95))];
    dice.random.choice(sizes).unwrap()
}

fn usual_step(size: Vec2) -> f32 {
    0.75 * (size.x * size.y).sqrt()
}

#[derive(Debug)]
struct Character {
    world: World,
    id: EntityId,
    frame: Frame,
    size: Vec2,
    seconds: f32,
    step_height: Option<f32>,
    feet: Vec3,
    /// Its vertical speed.
    rising: f32,
}

impl Character {
    fn new(dice: &mut Dice, level: &Mesh, size: Vec2, feet: Vec3) -> Self {
        let frame = Frame::new(dice);
        let mut world = frame.world(level);
        let id = world.add(frame.actor(size, feet)).unwrap();
        let seconds = 1.0 / dice.random.choice([30.0, 60.0, 60.0, 144.0, 240.0]).unwrap();
        Self { world, id, frame, size, seconds, step_height: None, feet, rising: 0.0 }
    }

    /// It has fallen from `feet` to whatever is below.
    fn standing(dice: &mut Dice, level: &Mesh, size: Vec2, feet: Vec3) -> Self {
        let mut character = Self::new(dice, level, size, feet);
        assert!(character.walk(Vec3::ZERO, 9.0).ground.is_some(), "{character:?}");
        character
    }

    fn step(&self) -> f32 {
        self.step_height.unwrap_or(usual_step(self.size))
    }

    /// A displacement for one frame, from a stroll to a dash, that rounding does not swamp.
    fn stride(&self, dice: &mut Dice, heading: Vec2) -> Vec3 {
        let speed = 0.5 * 30f32.powf(dice.between(0.0, 1.0));
        heading.normalize().extend(0.0) * (speed * self.seconds).max(self.frame.rounding * 8.0)
    }

    fn walk(&mut self, by: Vec3, fall: f32) -> WalkResult {
        let metre = self.frame.metre;
        let mut walk = Walk::new(self.id).absolute(self.frame.vector(by)).fall(fall * metre);
        if let Some(height) = self.step_height {
            walk = walk.step_height(height * metre);
        }
        let result = self.world.walk(walk).unwrap();
        self.feet = self.frame.local(result.position);
        result
    }

    /// One frame under gravity. Returns whether it ends on the ground.
    fn go(&mut self, by: Vec3) -> bool {
        self.rising -= GRAVITY * self.seconds;
        let rise = self.rising * self.seconds;
        let is_grounded = self.walk(by.with_z(rise.max(0.0)), (-rise).max(0.0)).ground.is_some();
        if is_grounded {
            self.rising = 0.0;
        }
        is_grounded
    }

    /// Returns whether it ends on the ground.
    fn go_for(&mut self, by: Vec3, seconds: f32) -> bool {
        (0..(seconds / self.seconds) as usize).fold(false, |_, _| self.go(by))
    }

    #[track_caller]
    fn assert_keeps_pace(&mut self, by: Vec3, walks: usize, case: &str) {
        for _ in 0..walks {
            let from = self.feet;
            assert!(self.go(by), "in the air: {by} from {from}, {case}, {self:?}");
            let error = (self.feet - from - by).truncate().length();
            let allowed = self.frame.rounding * (1.0 + by.length() / self.size.x);
            assert!(error <= allowed, "{error} off: {by} from {from}, {case}, {self:?}");
        }
    }
}

pub fn blocks(corners: &[([f32; 3], [f32; 3])]) -> Mesh {
    let mut level = Mesh::new();
    for &(min, max) in corners {
        level.append(&Mesh::cuboid(min, max).unwrap()).unwrap();
    }
    level
}

pub const FLOOR: ([f32; 3], [f32; 3]) = ([-18.0, -18.0, -1.0], [18.0, 18.0, 0.0]);

/// The surface that has this cross section in x and z.
fn extruded(profile: &[Vec2]) -> Mesh {
    let strip = |pair: &[Vec2]| {
        let corners = [(0, -18.0), (1, -18.0), (1, 18.0), (0, 18.0)];
        quad(corners.map(|(end, y): (usize, f32)| vec3(pair[end].x, y, pair[end].y)))
    };
    Mesh::from_triangles(profile.windows(2).flat_map(strip)).unwrap()
}

/// Straight along x, or up to 50 degrees off.
fn forward(dice: &mut Dice) -> Vec2 {
    Vec2::new(1.0, if dice.one_in(2) { 0.0 } else { dice.between(-1.2, 1.2) })
}
