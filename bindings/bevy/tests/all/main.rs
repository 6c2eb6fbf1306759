//! Headless apps that use the plugin as a game would. One binary, since each links Bevy.

mod actors;
mod golden;
mod levels;
mod platforms;
mod refusals;

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, Assets};
use bevy_ecs::prelude::*;
use bevy_hullcast::{Actor, HullcastPlugin, Level, Walker};
use bevy_math::Vec3;
use bevy_mesh::{Mesh, Mesh3d, MeshPlugin};
use bevy_shape::Cuboid;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;

/// Bevy's default.
const STEPS_PER_SECOND: usize = 64;

/// An app in which each update makes one fixed step.
struct Game(App);

impl Game {
    fn empty() -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default()))
            .add_plugins((MeshPlugin, HullcastPlugin))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        // The first update only starts the clock.
        app.update();
        Self(app)
    }

    /// With a floor of 40 by 40 m whose top is at zero.
    fn with_floor() -> Self {
        let mut game = Self::empty();
        game.block(Level, [40.0, 1.0, 40.0], [0.0, -0.5, 0.0]);
        game
    }

    fn mesh(&mut self, mesh: impl Into<Mesh>) -> Mesh3d {
        Mesh3d(self.0.world_mut().resource_mut::<Assets<Mesh>>().add(mesh))
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.0.world_mut().spawn(bundle).id()
    }

    fn block(&mut self, role: impl Bundle, size: [f32; 3], middle: [f32; 3]) -> Entity {
        let mesh = self.mesh(Cuboid::from_size(size.into()));
        self.spawn((role, mesh, Transform::from_translation(middle.into())))
    }

    fn person(&mut self, at: [f32; 3], velocity: Vec3) -> Entity {
        let walker = Walker { velocity, ..Walker::default() };
        self.spawn((Actor::default(), walker, Transform::from_translation(at.into())))
    }

    fn get<C: Component + Copy>(&self, entity: Entity) -> C {
        *self.0.world().get(entity).unwrap()
    }

    fn set(&mut self, entity: Entity, bundle: impl Bundle) {
        self.0.world_mut().entity_mut(entity).insert(bundle);
    }

    fn position(&self, entity: Entity) -> Vec3 {
        self.get::<Transform>(entity).translation
    }

    #[track_caller]
    fn assert_at(&self, entity: Entity, expected: [f32; 3]) {
        let position = self.position(entity);
        assert!(position.distance(expected.into()) < 0.01, "{position} is not {expected:?}");
    }

    fn run(&mut self, seconds: usize) {
        (0..seconds * STEPS_PER_SECOND).for_each(|_| self.0.update());
    }

    /// Makes some steps, and returns their messages of one type.
    fn messages<M: Message>(&mut self, steps: usize) -> Vec<M> {
        let mut all = Vec::new();
        for _ in 0..steps {
            self.0.update();
            all.extend(self.0.world_mut().resource_mut::<Messages<M>>().drain());
        }
        all
    }
}
