//! Turns a batch into one submission, and reads its results.

use bytemuck::{Pod, Zeroable};
use wgpu::CommandEncoder;

use super::buffers::{Batch, Binding, Buffers, HEAVY, LIGHT, MAX_ROUNDS, QueueHead};
use super::device::Device;
use super::entity_tree::EntityTree;
use super::events::{Attempt, EventQueue};
use super::geometry::GeometryCopy;
use super::kernels::{Groups, Kernels, Plan};
use super::shaders::Program;
use crate::answers::Answers;
use crate::operation::Operation;
use crate::records::{ContactRecord, EventRecord, FINISHED, TraceOutcome, TraceRecord};
use crate::scene::Scene;

/// Keeps a dispatch of traces within the default limits on workgroups and buffers.
const MAX_TRACES: usize = 1 << 20;

/// Rounds planned beyond those that the last batch used. An empty round costs two dispatches.
const SPARE_ROUNDS: usize = 3;

const CUT_SHORT: &str =
    "the driver ended a shader early, as some do when a query meets very many obstacles";

pub struct Batches {
    pub tree: EntityTree,
    pub geometry: GeometryCopy,
    pub events: EventQueue,
    buffers: Buffers,
    kernels: Kernels,
    rounds: usize,
}

/// What a submission reports beside its answers.
struct Tally {
    queue: QueueHead,
    events: usize,
}

impl Batches {
    /// Uploads the level.
    pub fn new(device: &Device, scene: &Scene) -> Result<Self, String> {
        let mut buffers: Buffers = Buffers::new(device);
        let mut geometry: GeometryCopy = GeometryCopy::default();
        geometry.upload(device, &mut buffers, &scene.geometry, 0)?;
        Ok(Self {
            tree: EntityTree::default(),
            geometry,
            events: EventQueue::new(device),
            buffers,
            kernels: Kernels::default(),
            rounds: MAX_ROUNDS,
        })
    }

    /// After a failure: what the device holds may be half of an upload or of a batch.
    pub fn forget_scene(&mut self, device: &Device) {
        (self.tree, self.geometry) = (EntityTree::default(), GeometryCopy::default());
        self.buffers.discard(device, Binding::Movers);
    }

    pub fn trace(
        &mut self,
        device: &Device,
        scene: &Scene,
        requests: &[TraceRecord],
        outcomes: &mut [TraceOutcome],
        events: &mut Vec<EventRecord>,
    ) -> Result<(), String> {
        for (part, outcomes) in outcomes.chunks_mut(MAX_TRACES).enumerate() {
            let (first, first_event): (usize, usize) = (part * MAX_TRACES, events.len());
            self.trace_part(device, scene, &requests[first..][..outcomes.len()], outcomes, events)?;
            for event in &mut events[first_event..] {
                event.request += first as u32;
            }
        }
        Ok(())
    }

    fn trace_part(
        &mut self,
        device: &Device,
        scene: &Scene,
        requests: &[TraceRecord],
        outcomes: &mut [TraceOutcome],
        events: &mut Vec<EventRecord>,
    ) -> Result<(), String> {
        let senses: bool =
            requests.iter().any(|request: &TraceRecord| scene.has_sensors_for(&request.filtering));
        self.events.begin(requests.len());
        while let Some(attempt) = self.events.next_attempt(&self.buffers) {
            self.upload(device, scene, requests, &attempt, senses)?;
            let mut plan: Plan = Plan::default();
            self.tree.plan_upkeep(&mut plan, requests.len(), scene.entities.records.len());
            plan.add("trace_all", Groups::Count(requests.len().div_ceil(HEAVY)), &[]);
            if senses {
                self.plan_sensing(&mut plan, Program::TRACES, requests.len());
            }
            let tally: Tally = self.submit(device, &plan, true, outcomes)?;
            if outcomes.iter().any(|outcome: &TraceOutcome| outcome.status & FINISHED == 0) {
                return Err(CUT_SHORT.to_owned());
            }
            self.events.collect(device, &mut self.buffers, attempt, tally.events, events)?;
        }
        Ok(())
    }

    pub fn run<O: Operation>(
        &mut self,
        device: &Device,
        scene: &Scene,
        requests: &[O],
        answers: &mut Answers,
    ) -> Result<(), String> {
        let pushes = |request: &O| -> bool {
            scene.entities.records[request.entity() as usize].push > scene.rules.lowest_push
        };
        let program: Program = Program {
            verb: O::VERB,
            contact_room: O::VERB.contact_room(&scene.rules),
            keeps_trail: scene.rules.lowest_push < f32::MAX && requests.iter().any(pushes),
        };
        let senses: bool =
            requests.iter().any(|request: &O| scene.has_sensors_for(request.filtering()));
        answers.prepare(requests.len(), program.answer_rows());
        self.events.begin(requests.len());
        while let Some(attempt) = self.events.next_attempt(&self.buffers) {
            self.upload(device, scene, requests, &attempt, senses)?;
            let events: usize = self.run_laps(device, scene, program, senses, &mut answers.rows)?;
            if (0..requests.len())
                .any(|request: usize| answers.of(request).0.status & FINISHED == 0)
            {
                return Err(CUT_SHORT.to_owned());
            }
            self.events.collect(device, &mut self.buffers, attempt, events, &mut answers.events)?;
        }
        Ok(())
    }

    /// One lap is the rule. Only a heap of hundreds, all waiting for each other, needs more.
    /// Returns the number of events.
    fn run_laps(
        &mut self,
        device: &Device,
        scene: &Scene,
        program: Program,
        senses: bool,
        rows: &mut [ContactRecord],
    ) -> Result<usize, String> {
        let requests: usize = rows.len() / program.answer_rows();
        let each_request: Groups = Groups::Count(requests.div_ceil(LIGHT));
        let mut plan: Plan = Plan::default();
        plan.add_from(program, "enlist", each_request, &[]);
        self.tree.plan_upkeep(&mut plan, requests, scene.entities.records.len());
        plan.add("find_neighbours", self.tree.each_slot(), &[]);

        let mut unfinished: u32 = requests as u32;
        let mut is_first_lap: bool = true;
        loop {
            let rounds: usize = self.rounds_for(requests);
            self.plan_rounds(&mut plan, program, rounds);
            if senses {
                self.plan_sensing(&mut plan, program, requests);
            }
            plan.add_from(program, "commit", each_request, &[]);
            self.buffers.upload(device, Binding::Queue, &[QueueHead::zeroed()])?;
            self.buffers.upload(device, Binding::RoundGroups, &[[0_u32, 1, 1]; MAX_ROUNDS])?;
            let Tally { queue, events }: Tally = self.submit(device, &plan, is_first_lap, rows)?;
            if queue.unfinished >= unfinished {
                return Err(CUT_SHORT.to_owned());
            }
            self.learn_rounds(&queue, rounds);
            if queue.unfinished == 0 {
                return Ok(events);
            }
            (unfinished, is_first_lap, plan) = (queue.unfinished, false, Plan::default());
        }
    }

    /// The longest chain of waiting movers grows with the logarithm of a crowd's size.
    fn rounds_for(&self, movers: usize) -> usize {
        self.rounds.max(movers.ilog2() as usize + SPARE_ROUNDS).min(movers + 1)
    }

    fn plan_rounds(&self, plan: &mut Plan, program: Program, rounds: usize) {
        for round in 0..rounds {
            let parameters: [usize; 2] = [round, usize::from(round + 1 == rounds)];
            plan.add("queue_ready", self.tree.each_slot(), &parameters);
            plan.add_from(program, "move_queued", Groups::OfRound(round), &parameters);
        }
    }

    /// The next batch is likely to be much like this one.
    fn learn_rounds(&mut self, queue: &QueueHead, planned: usize) {
        let used: usize = queue.lengths.iter().take_while(|&&length: &&u32| length > 0).count();
        let wanted: usize = if used == planned { 2 * used } else { used + SPARE_ROUNDS };
        self.rounds = wanted.max(self.rounds - 1).min(MAX_ROUNDS);
    }

    fn plan_sensing(&self, plan: &mut Plan, program: Program, requests: usize) {
        self.tree.plan_fit(plan, true);
        plan.add_from(program, "sense_all", Groups::Count(requests.div_ceil(HEAVY)), &[]);
    }

    fn upload<T: Pod>(
        &mut self,
        device: &Device,
        scene: &Scene,
        requests: &[T],
        attempt: &Attempt,
        senses: bool,
    ) -> Result<(), String> {
        self.tree.upload(device, &mut self.buffers, &scene.entities)?;
        // Both trees are refitted for each batch, so they can go wherever the meshes' nodes end.
        let tree_nodes: usize = self.tree.node_count * (1 + usize::from(senses));
        self.geometry.upload(device, &mut self.buffers, &scene.geometry, tree_nodes)?;
        let batch: Batch = Batch {
            rules: scene.rules,
            request_count: requests.len() as u32,
            entity_count: scene.entities.records.len() as u32,
            entity_root: scene.geometry.nodes.len() as u32,
            sensor_root: (scene.geometry.nodes.len() + self.tree.node_count) as u32,
            first_reporter: attempt.reporters.start as u32,
            end_reporter: attempt.reporters.end as u32,
            event_capacity: attempt.capacity as u32,
            applies: attempt.is_last.into(),
        };
        self.buffers.upload(device, Binding::Batch, &[batch])?;
        self.buffers.upload(device, Binding::Events, &[0_u32])?;
        self.buffers.upload(device, Binding::Requests, requests)
    }

    /// Runs the plan and reads the answers. Clearing them first keeps one that was never written from
    /// passing as finished.
    fn submit<T: Pod>(
        &mut self,
        device: &Device,
        plan: &Plan,
        clears: bool,
        answers: &mut [T],
    ) -> Result<Tally, String> {
        let (size, head_size): (usize, usize) = (size_of_val(answers), size_of::<QueueHead>());
        self.buffers.reserve(device, Binding::Answers, size)?;
        let mut encoder: CommandEncoder = device.device.create_command_encoder(&Default::default());
        if clears {
            encoder.clear_buffer(self.buffers.get(Binding::Answers), 0, Some(size as u64));
        }
        self.kernels.record(device, &mut self.buffers, plan, &mut encoder)?;

        let starts: [(Binding, usize); 3] = [
            (Binding::Answers, size),
            (Binding::Queue, head_size),
            (Binding::Events, size_of::<u32>()),
        ];
        self.buffers.read_back(device, encoder, &starts, |bytes: &[u8]| {
            bytemuck::cast_slice_mut(answers).copy_from_slice(&bytes[..size]);
            let (queue, events): (&[u8], &[u8]) = bytes[size..].split_at(head_size);
            Tally {
                queue: bytemuck::pod_read_unaligned(queue),
                events: bytemuck::pod_read_unaligned::<u32>(events) as usize,
            }
        })
    }
}
