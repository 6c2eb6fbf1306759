//! Random sequences of all operations give the same bits as a brute-force, serial model.

pub mod brute;
pub mod draws;
pub mod fine_meshes;
pub mod grazes;
mod serial;
pub mod wide;

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Debug;

use hullcast::internals::{Operation, Request, TestHooks, set_least_gpu_batch, world_with_hooks};
use hullcast::{Backend, EntityId, Error, MeshId, Settings, Up, World};

use crate::loop_cap::Skips;
use crate::scenes::{Dice, HOME, SITES, assert_same_bits, at_each_site};
use brute::Choices;
use draws::Draws;
use serial::Model;

tests![
    the_cpu_follows_the_model,
    the_gpu_follows_the_model,
    rt_follows_the_model,
    a_small_gpu_and_the_cpu_in_turns_follow_the_model,
];

/// Every one of these must turn up in the results, or the scenes have become too dull.
const SIGHTS: [&str; 11] = [
    "kind: Block",
    "kind: Entity",
    "kind: Impact",
    "kind: Push",
    "kind: Trigger",
    "Inside(",
    "Entered(",
    "ground: Some",
    "ground: None",
    "turned: true",
    "turned: false",
];

pub fn assert_lively(log: &str) {
    for sight in SIGHTS {
        assert!(log.matches(sight).count() >= 5, "too few of {sight}");
    }
}

fn the_cpu_follows_the_model() {
    let log = RefCell::new(String::new());
    at_each_site(2, |dice| {
        let mut settings =
            Settings::on(Backend::Cpu).with_up(dice.random.choice([Up::Y, Up::Z]).unwrap());
        settings.max_collisions = dice.random.choice([1, 2, 3, 3, 8]).unwrap();
        settings.push_out = dice.random.choice([0.25, 1.5]).unwrap();
        let game =
            Game::new(Dice::new(dice.random.u64(..), dice.site), settings, TestHooks::none());
        *log.borrow_mut() += &game.play(150);
    });
    assert_lively(&log.take());
}

fn the_gpu_follows_the_model() {
    assert_lively(
        &Game::new(Dice::new(1, HOME), Settings::on(Backend::Gpu), TestHooks::none()).play(600),
    );
}

fn rt_follows_the_model() {
    assert_lively(
        &Game::new(Dice::new(3, SITES[2]), Settings::on(Backend::Rt), TestHooks::none()).play(600),
    );
}

/// With 128 requests at a time, the whole crowd takes two parts.
fn a_small_gpu_and_the_cpu_in_turns_follow_the_model() {
    let hooks = TestHooks {
        limit: |limits| limits.max_compute_workgroups_per_dimension = 2,
        ..TestHooks::default()
    };
    let mut game =
        Game::new(Dice::new(2, SITES[3]), Settings::on(Backend::Gpu).with_up(Up::Y), hooks);
    (0..90).for_each(|_| game.add());
    set_least_gpu_batch(&mut game.world, 15);
    assert_lively(&game.play(120));
}

struct Game {
    world: World,
    model: Model,
    draws: Draws,
    meshes: Vec<MeshId>,
    /// All results so far.
    log: String,
    skips: Skips,
}

impl Game {
    fn new(dice: Dice, settings: Settings, hooks: TestHooks) -> Self {
        let mut draws = Draws { dice, up: settings.up() };
        let (level, solid) = draws.level();
        let keeper = World::with_settings(&level, {
            let mut settings = settings.clone();
            settings.backend = Backend::Cpu;
            settings
        });
        let model = Model {
            keeper: keeper.unwrap(),
            ids: Vec::new(),
            solid: HashMap::from([(None, solid)]),
        };
        let world = world_with_hooks(&level, settings, &hooks).unwrap();
        Self {
            world,
            model,
            draws,
            meshes: Vec::new(),
            log: String::new(),
            skips: Skips::at_most(1),
        }
    }

    /// Returns all results as text.
    fn play(mut self, operations: usize) -> String {
        (0..3).for_each(|_| self.add_mesh());
        (0..45).for_each(|_| self.add());
        for _ in 0..operations {
            match self.draws.dice.random.u32(..14) {
                0 => self.add(),
                1 => self.remove(),
                2 | 3 => (0..3).for_each(|_| self.replace()),
                4 => self.swap_mesh(),
                5 => self.traces(),
                6 | 7 => self.batch(Draws::moving, World::move_batch),
                8 | 9 => self.batch(Draws::rotating, World::rotate_batch),
                _ => self.batch(Draws::walking, World::walk_batch),
            }
        }
        for &id in &self.model.ids {
            assert_same_bits(&[self.world.entity(id)], &[self.model.keeper.entity(id)]);
        }
        self.log
    }

    fn in_both<T: Debug + PartialEq>(
        &mut self,
        change: impl Fn(&mut World) -> Result<T, Error>,
    ) -> T {
        let done = change(&mut self.world).unwrap();
        assert_eq!(done, change(&mut self.model.keeper).unwrap());
        done
    }

    fn add_mesh(&mut self) {
        let (id, triangles) = if self.draws.dice.one_in(3) {
            let heights = self.draws.heights();
            (self.in_both(|world| world.add_heights(&heights)), 60)
        } else {
            let mesh = self.draws.mesh();
            (self.in_both(|world| world.add_mesh(&mesh)), mesh.triangles().len() as u32)
        };
        self.model.solid.insert(Some(id), (0..triangles).collect());
        self.meshes.push(id);
    }

    /// Later meshes take the place in the pools that this frees.
    fn swap_mesh(&mut self) {
        let old = self.meshes.remove(0);
        self.add_mesh();
        for id in self.model.ids.clone() {
            let mut entity = self.world.entity(id).unwrap();
            if entity.mesh == Some(old) {
                entity.mesh = self.meshes.last().copied();
                self.in_both(|world| world.set(id, entity));
            }
        }
        self.in_both(|world| world.remove_mesh(old));
    }

    fn add(&mut self) {
        let entity = self.draws.entity(&self.meshes);
        let id = self.in_both(|world| world.add(entity));
        self.model.ids.push(id);
    }

    fn remove(&mut self) {
        let id = self.model.ids.swap_remove(self.draws.dice.random.usize(..self.model.ids.len()));
        self.in_both(|world| world.remove(id));
    }

    fn replace(&mut self) {
        let id = *self.draws.dice.random.choice(&self.model.ids).unwrap();
        let entity = self.draws.entity(&self.meshes);
        self.in_both(|world| world.set(id, entity));
    }

    fn traces(&mut self) {
        let count = self.draws.dice.random.usize(1..60);
        let drawn: Vec<_> = (0..count).map(|_| self.draws.trace(&self.model.ids)).collect();
        let want: Vec<_> = drawn
            .iter()
            .map(|(trace, choices, as_polygons)| self.model.trace(trace, choices, *as_polygons))
            .collect();
        let traces: Vec<_> = drawn.iter().map(|drawn| drawn.0).collect();
        assert_same_bits(&self.world.trace_batch(&traces).unwrap(), &want);
    }

    fn batch<R: Request<Record: Operation, Result: Debug>>(
        &mut self,
        draw: fn(&mut Draws, EntityId, &[EntityId]) -> (R, Choices),
        run: impl Fn(&mut World, &[R]) -> Result<Vec<R::Result>, Error>,
    ) {
        let random = &mut self.draws.dice.random;
        let seed = random.u32(..);
        self.world.set_seed(seed);
        self.model.keeper.set_seed(seed);
        random.shuffle(&mut self.model.ids);
        let ids = &self.model.ids;
        let movers = &ids[..ids.len() / random.choice([1, 1, 2, 12]).unwrap()];
        let drawn: Vec<_> = movers.iter().map(|&id| draw(&mut self.draws, id, ids)).collect();
        let requests: Vec<_> = drawn.iter().map(|drawn| drawn.0).collect();
        let Some(got) = self.skips.unless_cut_short(run(&mut self.world, &requests)) else {
            return;
        };
        assert_same_bits(&got, &self.model.batch(&drawn));
        self.log += &format!("{got:?}");
    }
}
