//! What the solver knows of a body and the engine does not: its mass and its motion.

use hullcast::glam::{Mat3, Quat, Vec3};
use hullcast::{Entity, EntityId, Shape};

/// A kind of body.
#[derive(Clone, Copy)]
pub struct Model {
    pub shape: Shape,
    /// The half sizes of a solid box that weighs and spins about as the shape does.
    pub half_sizes: Vec3,
    /// The lever with which the ground resists its rolling.
    pub rolling_lever: f32,
    /// The colour, in linear light.
    pub colour: Vec3,
}

pub struct Body {
    pub id: EntityId,
    pub model: Model,
    pub position: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    pub spin: Vec3,
}

impl Model {
    pub fn entity(&self, position: Vec3, rotation: Quat) -> Entity {
        Entity::at(position).orientation(rotation).shape(self.shape)
    }
}

impl Body {
    pub fn top_speed(&self) -> f32 {
        self.velocity.length() + self.spin.length() * self.model.half_sizes.length()
    }

    pub fn motion(&self) -> Motion {
        let (half, axes) = (self.model.half_sizes, Mat3::from_quat(self.rotation));
        let mass = half.element_product();
        let inertia = (half.length_squared() - half * half) * mass / 3.0;
        Motion {
            inverse_mass: mass.recip(),
            inverse_inertia: axes * Mat3::from_diagonal(inertia.recip()) * axes.transpose(),
            velocity: self.velocity,
            spin: self.spin,
            ..Motion::FIXED
        }
    }
}

/// A body during one step, along the world's axes.
#[derive(Clone, Copy)]
pub struct Motion {
    pub inverse_mass: f32,
    pub inverse_inertia: Mat3,
    pub velocity: Vec3,
    pub spin: Vec3,
    /// How far the body has moved since the step began.
    pub shift: Vec3,
    pub turn: Quat,
}

impl Motion {
    pub const FIXED: Self = Self {
        inverse_mass: 0.0,
        inverse_inertia: Mat3::ZERO,
        velocity: Vec3::ZERO,
        spin: Vec3::ZERO,
        shift: Vec3::ZERO,
        turn: Quat::IDENTITY,
    };

    pub fn velocity_at(&self, arm: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(arm)
    }

    pub fn shift_at(&self, arm: Vec3) -> Vec3 {
        self.shift + self.turn * arm - arm
    }

    /// The speed that a unit impulse along `direction` gives the point at `arm`.
    pub fn response(&self, arm: Vec3, direction: Vec3) -> f32 {
        let lever = arm.cross(direction);
        self.inverse_mass + lever.dot(self.inverse_inertia * lever)
    }

    pub fn push(&mut self, arm: Vec3, impulse: Vec3) {
        self.velocity += impulse * self.inverse_mass;
        self.twist(arm.cross(impulse));
    }

    pub fn twist(&mut self, impulse: Vec3) {
        self.spin += self.inverse_inertia * impulse;
    }

    pub fn advance(&mut self, time: f32) {
        let half_turn = Quat::from_vec4((self.spin * time / 2.0).extend(1.0));
        self.shift += self.velocity * time;
        self.turn = (half_turn * self.turn).normalize();
    }
}
