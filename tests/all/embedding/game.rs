//! Random changes and batches, many in each encoder, give what they give in a `World`. The CPU and
//! the GPU fill the host's buffers alike.

use std::fmt::Debug;

use hullcast::embed::{Batch, Capacity, Engine, POSE_SIZE, Poses, Request, Ticket};
use hullcast::internals::ResultRecord;
use hullcast::{Backend, EntityId, Error, MeshId, Settings, Up, World};
use wgpu::CommandEncoder;

use super::host::{Host, take};
use crate::model::assert_lively;
use crate::model::brute::Choices;
use crate::model::draws::Draws;
use crate::scenes::{Dice, HOME, SITES, Site, assert_same_bits};

tests![the_gpu_and_the_cpu_follow_a_world, rt_and_the_cpu_follow_a_world];

fn the_gpu_and_the_cpu_follow_a_world() {
    Game::new(Backend::Gpu, HOME, Up::Z).play(400);
}

fn rt_and_the_cpu_follow_a_world() {
    Game::new(Backend::Rt, SITES[2], Up::Y).play(200);
}

type Batches<R> = [Batch<R>; 2];

struct Game {
    host: Host,
    world: World,
    /// The second is on the CPU.
    engines: [Engine; 2],
    encoder: CommandEncoder,
    /// For when the encoder has run.
    checks: Vec<Box<dyn FnOnce()>>,
    /// Poses that arrive late, after other changes.
    late: Option<Ticket<Poses>>,
    draws: Draws,
    ids: Vec<EntityId>,
    meshes: Vec<MeshId>,
    log: String,
}

impl Game {
    fn new(backend: Backend, site: Site, up: Up) -> Self {
        let mut draws = Draws { dice: Dice::new(5, site), up };
        let (host, (level, _)) = (Host::generous(backend), draws.level());
        let settings = |backend| Settings::on(backend).with_up(up);
        Self {
            world: World::with_settings(&level, settings(Backend::Cpu)).unwrap(),
            engines: [backend, Backend::Cpu].map(|backend| host.engine(&level, settings(backend))),
            encoder: host.encoder(),
            checks: Vec::new(),
            late: None,
            host,
            draws,
            ids: Vec::new(),
            meshes: Vec::new(),
            log: String::new(),
        }
    }

    fn play(mut self, operations: usize) {
        let (mut moves, mut walks) = (self.batches(), self.batches());
        let (mut turns, mut traces) = (self.batches(), self.batches());
        (0..2).for_each(|_| self.add_mesh());
        (0..45).for_each(|_| self.add());
        for operation in 0..operations {
            match self.draws.dice.random.u32(..18) {
                0 => self.add(),
                1 => self.remove(),
                2 | 3 => (0..3).for_each(|_| self.change()),
                4 | 5 => (0..3).for_each(|_| self.place()),
                6 => self.add_mesh(),
                7 => self.submit(),
                8 | 9 => self.movers(&mut moves, Draws::moving, World::move_batch),
                10 | 11 => self.movers(&mut turns, Draws::rotating, World::rotate_batch),
                12 | 13 => {
                    let drawn = [(); 40].map(|()| self.draws.trace(&self.ids).0);
                    let want = self.world.trace_batch(&drawn).unwrap();
                    self.record(&mut traces, &drawn, want);
                }
                _ => self.movers(&mut walks, Draws::walking, World::walk_batch),
            }
            if operation == operations / 2 {
                self.outgrow_the_buffers();
            }
        }
        self.submit();
        self.host.catch_up(&mut self.engines[0]);
        for engine in &self.engines {
            for &id in &self.ids {
                assert_same_bits(&[engine.world().entity(id)], &[self.world.entity(id)]);
            }
        }
        assert_lively(&self.log);
    }

    fn batches<R: Request>(&self) -> Batches<R> {
        self.engines.each_ref().map(|engine| engine.batch(Capacity::new(99).events(999)).unwrap())
    }

    fn in_engines<T: Debug + PartialEq>(
        &mut self,
        want: Result<T, Error>,
        change: impl Fn(&mut Engine) -> Result<T, Error>,
    ) -> T {
        self.engines.iter_mut().for_each(|engine| assert_eq!(change(engine), want));
        want.unwrap()
    }

    fn add_mesh(&mut self) {
        let mesh = self.draws.mesh();
        let want = self.world.add_mesh(&mesh);
        let id = self.in_engines(want, |engine| engine.add_mesh(&mesh));
        self.meshes.push(id);
    }

    fn add(&mut self) {
        let entity = self.draws.entity(&self.meshes);
        let want = self.world.add(entity);
        let id = self.in_engines(want, |engine| engine.add(entity));
        self.ids.push(id);
    }

    fn remove(&mut self) {
        let id = self.ids.swap_remove(self.draws.dice.random.usize(..self.ids.len()));
        let want = self.world.remove(id);
        self.in_engines(want, |engine| engine.remove(id));
    }

    fn outgrow_the_buffers(&mut self) {
        let edition = self.engines[0].poses_edition();
        (0..600).for_each(|_| self.add());
        (0..600).for_each(|_| self.remove());
        self.submit();
        assert_ne!(self.engines[0].poses_edition(), edition);
    }

    fn change(&mut self) {
        let id = *self.draws.dice.random.choice(&self.ids).unwrap();
        let new = self.draws.entity(&self.meshes);
        let change =
            |old: hullcast::Entity| new.position(old.position).orientation(old.orientation);
        let want = self.world.set(id, change(self.world.entity(id).unwrap()));
        self.in_engines(want, |engine| engine.change(id, change));
    }

    fn place(&mut self) {
        let id = *self.draws.dice.random.choice(&self.ids).unwrap();
        let new = self.draws.entity(&self.meshes);
        let placed = self.world.entity(id).unwrap().position(new.position);
        let want = self.world.set(id, placed.orientation(new.orientation));
        self.in_engines(want, |engine| engine.place(id, new.position, new.orientation));
    }

    fn movers<R: Request<Result: Debug>>(
        &mut self,
        batches: &mut Batches<R>,
        draw: fn(&mut Draws, EntityId, &[EntityId]) -> (R, Choices),
        run: impl Fn(&mut World, &[R]) -> Result<Vec<R::Result>, Error>,
    ) {
        let seed = self.draws.dice.random.u32(..);
        self.world.set_seed(seed);
        self.engines.iter_mut().for_each(|engine| engine.set_seed(seed));
        self.draws.dice.random.shuffle(&mut self.ids);
        let count = self.ids.len() / self.draws.dice.random.choice([1, 1, 2, 12, 999]).unwrap();
        let requests: Vec<_> =
            self.ids[..count].iter().map(|&id| draw(&mut self.draws, id, &self.ids).0).collect();
        let want = run(&mut self.world, &requests).unwrap();
        self.record(batches, &requests, want);
    }

    fn record<R: Request<Result: Debug>>(
        &mut self,
        batches: &mut Batches<R>,
        requests: &[R],
        want: Vec<R::Result>,
    ) {
        self.log += &format!("{want:?}");
        let mut tickets = Vec::new();
        for (engine, batch) in self.engines.iter_mut().zip(batches.iter_mut()) {
            engine.record(&mut self.encoder, batch, requests).unwrap();
            tickets.push(engine.read_results(&mut self.encoder, batch).unwrap());
        }
        self.checks.push(Box::new(move || {
            for results in tickets.into_iter().map(take) {
                assert_eq!(results.event_overflow, None);
                let got: Vec<_> = results.each.into_iter().map(Result::unwrap).collect();
                assert_same_bits(&got, &want);
            }
        }));
        if self.draws.dice.one_in(3) {
            self.submit();
            let [gpu, cpu] = batches.each_ref().map(|batch| self.words(batch, requests.len()));
            assert_eq!(gpu, cpu);
        }
    }

    /// Those of the results, contacts and events that are in use.
    fn words<R: Request>(&self, batch: &Batch<R>, count: usize) -> Vec<u32> {
        let [results, contacts, events] =
            [batch.results(), batch.contacts(), batch.events()].map(|all| self.host.words(all));
        let mut words = events[..4 + 12 * events[0] as usize].to_vec();
        for result in results.chunks(size_of::<ResultRecord>() / 4).take(count) {
            let record: &ResultRecord = &bytemuck::cast_slice(result)[0];
            words.extend(result);
            let own = &contacts[8 * record.first_contact as usize..];
            words.extend(&own[..8 * record.contact_count as usize]);
        }
        words
    }

    fn submit(&mut self) {
        let mut encoder = std::mem::replace(&mut self.encoder, self.host.encoder());
        self.engines[1].update(&mut encoder).unwrap();
        let poses = self.engines[0].read_poses(&mut encoder).unwrap();
        self.host.finish(encoder);
        self.checks.drain(..).for_each(|check| check());
        if let Some(late) = self.late.replace(poses) {
            self.engines[0].catch_up(&take(late)).unwrap();
        }
        let [gpu, cpu] = self.engines.each_ref().map(|engine| {
            let used = engine.pose_count() as usize * POSE_SIZE as usize / 4;
            self.host.words(engine.poses())[..used].to_vec()
        });
        assert_eq!(gpu, cpu);
    }
}
