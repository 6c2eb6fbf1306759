//! Seeded bodies, each with its counterpart in parry's `f64` geometry.

use hullcast::glam::{Quat, Vec3};
use hullcast::{ContactQuery, Convex, Entity, EntityId, Events, Manifold, Shape, World};
use parry3d_f64::math::{Pose, Rotation, Vector};
use parry3d_f64::shape::SharedShape;

use crate::loop_cap::caps_loops;
use crate::scenes::Dice;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Sphere,
    Capsule,
    Cuboid,
    Convex,
}

pub const FORMS: [Form; 4] = [Form::Sphere, Form::Capsule, Form::Cuboid, Form::Convex];

#[derive(Clone, Debug)]
pub enum Model {
    Plain(Shape),
    Points(Vec<Vec3>),
}

#[derive(Clone, Debug)]
pub struct Body {
    pub model: Model,
    pub position: Vec3,
    pub rotation: Quat,
}

pub fn wide(v: Vec3) -> Vector {
    v.as_dvec3().to_array().into()
}

pub fn manifolds(world: &World, margin: f32) -> Vec<Manifold> {
    world.contacts(ContactQuery::new().margin(margin)).unwrap().manifolds
}

impl Body {
    /// A heap of large convex hulls needs more iterations than a driver with a cap on loops allows.
    pub fn suit_the_driver(&mut self) {
        if let Model::Points(points) = &mut self.model
            && caps_loops()
        {
            points.drain(..points.len().saturating_sub(9));
        }
    }

    pub fn entity(&self, store: impl FnOnce(&Convex) -> hullcast::ConvexId) -> Entity {
        let shape = match &self.model {
            Model::Plain(shape) => *shape,
            Model::Points(points) => {
                Shape::Convex(store(&Convex::from_points(points.iter().copied()).unwrap()))
            }
        };
        Entity::at(self.position).orientation(self.rotation).shape(shape).events(Events::FRICTION)
    }

    pub fn add_to(&self, world: &mut World) -> EntityId {
        let entity = self.entity(|convex| world.add_convex(convex).unwrap());
        world.add(entity).unwrap()
    }

    pub fn shape(&self) -> SharedShape {
        match &self.model {
            &Model::Plain(Shape::Sphere { radius }) => SharedShape::ball(radius.into()),
            &Model::Plain(Shape::Capsule { radius, half_length }) => {
                SharedShape::capsule_z(half_length.into(), radius.into())
            }
            &Model::Plain(Shape::Cuboid { half_sizes }) => {
                let half = wide(half_sizes);
                SharedShape::cuboid(half.x, half.y, half.z)
            }
            Model::Points(points) => {
                let points: Vec<_> = points.iter().copied().map(wide).collect();
                SharedShape::convex_hull(&points).unwrap()
            }
            Model::Plain(other) => panic!("{other:?} is no plain shape"),
        }
    }

    pub fn pose(&self) -> Pose {
        let rotation = Rotation::from_array(self.rotation.to_array().map(f64::from)).normalize();
        Pose::from_parts(wide(self.position), rotation)
    }

    /// The greatest product of `direction` with any of its points.
    pub fn reach(&self, direction: Vector) -> f64 {
        self.shape().as_support_map().unwrap().support_point(&self.pose(), direction).dot(direction)
    }
}

impl Dice {
    /// A third are unturned or turned by quarters, so that faces and edges are parallel.
    pub fn body(&mut self, form: Form, position: Vec3) -> Body {
        let model = match form {
            Form::Sphere => Model::Plain(Shape::sphere(self.length(8.0, 30.0))),
            Form::Capsule => {
                Model::Plain(Shape::capsule(self.length(6.0, 16.0), self.length(2.0, 30.0)))
            }
            Form::Cuboid => Model::Plain(Shape::cuboid([(); 3].map(|()| self.length(6.0, 30.0)))),
            Form::Convex => {
                let count = [6, 9, 14, 60][self.random.usize(..4)];
                let size = Vec3::from_array([(); 3].map(|()| self.length(12.0, 30.0)));
                let tetrahedron = [[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]
                    .map(|signs| Vec3::from_array(signs.map(|sign| sign as f32 * 0.55)));
                let mut points: Vec<_> = (4..count).map(|_| self.direction()).collect();
                points.extend(tetrahedron);
                Model::Points(points.into_iter().map(|point| point * size).collect())
            }
        };
        let quarters = [Quat::IDENTITY, Quat::from_xyzw(0.5, 0.5, 0.5, 0.5)];
        let rotation = match self.random.usize(..6) {
            quarter @ 0..2 => quarters[quarter],
            _ => self.rotation(),
        };
        Body { model, position, rotation }
    }

    pub fn bodies(&mut self, within: f32, count: usize) -> Vec<Body> {
        let body = |number: usize| {
            let position = self.point(within);
            self.body(FORMS[number % 4], position)
        };
        (0..count).map(body).collect()
    }
}
