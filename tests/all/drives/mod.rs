//! The rules of a drive, for hulls from a ball to a person and at any speed. Lengths are in metres.

mod agreement;
mod pushing;
mod riding;

use hullcast::glam::{Vec2, Vec3};
use hullcast::{Drive, DriveResult, Entity, EntityId, Events, Kind, Mesh, Walk, World};

use crate::characters::Frame;
use crate::reference::Shape;
use crate::scenes::{Dice, mapped};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    [agreement::tests(), pushing::tests(), riding::tests()].into_iter().flatten().collect()
}

/// A level with one driven block in it.
#[derive(Debug)]
struct Works {
    world: World,
    frame: Frame,
    level: Mesh,
    block: EntityId,
    mesh: Mesh,
}

impl Works {
    /// The block is met as polygons or as a box. Its origin starts at the frame's.
    fn new(dice: &mut Dice, level: &Mesh, min: [f32; 3], max: [f32; 3]) -> Self {
        let frame = Frame::new(dice);
        let mut world = frame.world(level);
        let [min, max] = [min, max].map(|corner| Vec3::from_array(corner) * frame.metre);
        let mesh = Mesh::cuboid(min, max).unwrap();
        let block = match dice.one_in(3) {
            true => Entity::at(frame.centre).hull(hullcast::Hull::custom(min, max)),
            false => Entity::new(Kind::Map, world.add_mesh(&mesh).unwrap(), frame.centre),
        };
        let block = world.add(block.angles([frame.pan, 0.0, 0.0])).unwrap();
        Self { world, frame, level: mapped(level, |at| frame.point(at)), block, mesh }
    }

    /// It has fallen from `feet` to whatever is below.
    fn add_standing(&mut self, size: Vec2, feet: Vec3) -> EntityId {
        let actor = self.frame.actor(size, feet + Vec3::Z * 0.02).events(Events::IMPACT);
        let id = self.world.add(actor).unwrap();
        assert!(self.ground_of(id, 1.0).is_some(), "{self:?}");
        id
    }

    fn ground_of(&mut self, actor: EntityId, fall: f32) -> Option<Option<EntityId>> {
        let walk = Walk::new(actor).fall(fall * self.frame.metre);
        self.world.walk(walk).unwrap().ground.map(|ground| ground.entity)
    }

    fn drive(&mut self, to: Vec3, [pan, tilt, roll]: [f32; 3]) -> DriveResult {
        let drive = Drive::new(self.block).to(self.frame.point(to));
        self.world.drive(drive.facing([self.frame.pan + pan, tilt, roll])).unwrap()
    }

    fn feet(&self, entity: EntityId) -> Vec3 {
        self.frame.local(self.world.entity(entity).unwrap().position)
    }

    /// By the reference's geometry, nobody is in the level, in the block or in anyone else.
    #[track_caller]
    fn assert_all_clear(&self, actors: &[EntityId]) {
        let shape_of = |id| Shape::of(&self.world.entity(id).unwrap());
        let block = self.world.entity(self.block).unwrap();
        let turn = block.orientation.to_quat(hullcast::Up::Z);
        let mut polygons = self.level.clone();
        let mut boxes = actors.to_vec();
        match block.kind {
            Kind::Map => {
                polygons.append(&mapped(&self.mesh, |at| block.position + turn * at)).unwrap()
            }
            _ => boxes.push(self.block),
        }
        for &actor in actors {
            let shape = shape_of(actor);
            for triangle in polygons.triangles() {
                let (gap, epsilon) = (shape.gap(triangle), shape.epsilon(triangle));
                assert!(gap >= -2.0 * epsilon, "{} ε in {triangle:?}: {shape:?}", -gap / epsilon);
            }
            for other in boxes.iter().filter(|&&other| other != actor).map(|&id| shape_of(id)) {
                let (gap, epsilon) = (shape.box_gap(&other), shape.box_epsilon(&other));
                assert!(gap >= -2.0 * epsilon, "{} ε in {other:?}: {shape:?}", -gap / epsilon);
            }
        }
    }
}

/// The frames that something takes: those of a second at 30 to 240 Hz, a few, or just one.
fn any_frames(dice: &mut Dice) -> u32 {
    dice.random.choice([1, 1, 3, 30, 60, 144, 240]).unwrap()
}

fn shares(frames: u32) -> impl Iterator<Item = f32> {
    (1..=frames).map(move |frame| frame as f32 / frames as f32)
}
