//! Turns a batch into one submission, and reads its results.

use bytemuck::{Pod, Zeroable};
use wgpu::CommandEncoder;

use super::buffers::{Batch, Binding, Buffers, HEAVY, LIGHT, MAX_ROUNDS, QueueHead};
use super::device::Device;
use super::entity_tree::EntityTree;
use super::kernels::{Groups, Kernels, Plan};
use crate::records::{FINISHED, MoveOutcome, MoveRecord, TraceOutcome, TraceRecord};
use crate::scene::Scene;

/// Keeps a dispatch of traces within the default limits on workgroups and buffers.
const MAX_TRACES: usize = 1 << 20;

/// Rounds planned beyond those that the last batch used. An empty round costs two dispatches.
const SPARE_ROUNDS: usize = 3;

const CUT_SHORT: &str =
    "the driver ended a shader early, as some do when a query meets very many obstacles";

pub struct Batches {
    pub tree: EntityTree,
    buffers: Buffers,
    kernels: Kernels,
    rounds: usize,
}

impl Batches {
    /// Uploads the level.
    pub fn new(device: &Device, scene: &Scene) -> Result<Self, String> {
        let mut buffers: Buffers = Buffers::new(device);
        buffers.upload(device, Binding::LevelNodes, &scene.level.nodes)?;
        buffers.upload(device, Binding::LevelTriangles, &scene.level.triangles)?;
        Ok(Self {
            tree: EntityTree::default(),
            buffers,
            kernels: Kernels::new(device)?,
            rounds: MAX_ROUNDS,
        })
    }

    /// After a failure: what the device holds of the entities may be half of a batch.
    pub fn forget_entities(&mut self, device: &Device) {
        self.tree = EntityTree::default();
        self.buffers.discard(device, Binding::Movers);
    }

    pub fn trace(
        &mut self,
        device: &Device,
        scene: &Scene,
        requests: &[TraceRecord],
        outcomes: &mut [TraceOutcome],
    ) -> Result<(), String> {
        for (requests, outcomes) in requests.chunks(MAX_TRACES).zip(outcomes.chunks_mut(MAX_TRACES))
        {
            self.upload(device, scene, Binding::TraceRequests, requests)?;
            let mut plan: Plan = Plan::default();
            self.tree.plan_upkeep(&mut plan, requests.len(), scene.entities.records.len());
            plan.add("trace_all", Groups::Count(requests.len().div_ceil(HEAVY)), &[]);
            self.submit(device, &plan, Binding::TraceOutcomes, true, outcomes)?;
            if outcomes.iter().any(|outcome: &TraceOutcome| outcome.status & FINISHED == 0) {
                return Err(CUT_SHORT.to_owned());
            }
        }
        Ok(())
    }

    pub fn run_moves(
        &mut self,
        device: &Device,
        scene: &Scene,
        requests: &[MoveRecord],
        outcomes: &mut [MoveOutcome],
    ) -> Result<(), String> {
        self.upload(device, scene, Binding::MoveRequests, requests)?;
        let each_request: Groups = Groups::Count(requests.len().div_ceil(LIGHT));
        let mut plan: Plan = Plan::default();
        plan.add("enlist", each_request, &[]);
        self.tree.plan_upkeep(&mut plan, requests.len(), scene.entities.records.len());
        plan.add("find_neighbours", self.tree.each_slot(), &[]);

        // One lap is the rule. Only a heap of hundreds, all waiting for each other, needs more.
        let mut unfinished: u32 = requests.len() as u32;
        let mut is_first_lap: bool = true;
        while unfinished > 0 {
            let rounds: usize = self.rounds_for(requests.len());
            self.plan_rounds(&mut plan, rounds);
            plan.add("commit", each_request, &[]);
            self.buffers.upload(device, Binding::Queue, &[QueueHead::zeroed()])?;
            self.buffers.upload(device, Binding::RoundGroups, &[[0_u32, 1, 1]; MAX_ROUNDS])?;
            let queue: QueueHead =
                self.submit(device, &plan, Binding::MoveOutcomes, is_first_lap, outcomes)?;
            if queue.unfinished >= unfinished {
                return Err(CUT_SHORT.to_owned());
            }
            self.learn_rounds(&queue, rounds);
            (unfinished, is_first_lap, plan) = (queue.unfinished, false, Plan::default());
        }
        if outcomes.iter().any(|outcome: &MoveOutcome| outcome.status & FINISHED == 0) {
            return Err(CUT_SHORT.to_owned());
        }
        Ok(())
    }

    /// The longest chain of waiting movers grows with the logarithm of a crowd's size.
    fn rounds_for(&self, movers: usize) -> usize {
        self.rounds.max(movers.ilog2() as usize + SPARE_ROUNDS).min(movers + 1)
    }

    fn plan_rounds(&self, plan: &mut Plan, rounds: usize) {
        for round in 0..rounds {
            let parameters: [usize; 2] = [round, usize::from(round + 1 == rounds)];
            plan.add("queue_ready", self.tree.each_slot(), &parameters);
            plan.add("move_queued", Groups::OfRound(round), &parameters);
        }
    }

    /// The next batch is likely to be much like this one.
    fn learn_rounds(&mut self, queue: &QueueHead, planned: usize) {
        let used: usize = queue.lengths.iter().take_while(|&&length: &&u32| length > 0).count();
        let wanted: usize = if used == planned { 2 * used } else { used + SPARE_ROUNDS };
        self.rounds = wanted.max(self.rounds - 1).min(MAX_ROUNDS);
    }

    fn upload<T: Pod>(
        &mut self,
        device: &Device,
        scene: &Scene,
        binding: Binding,
        requests: &[T],
    ) -> Result<(), String> {
        let batch: Batch = Batch {
            request_count: requests.len() as u32,
            entity_count: scene.entities.records.len() as u32,
            seed: scene.seed,
            push_out: scene.push_out,
        };
        self.tree.upload(device, &mut self.buffers, &scene.entities.records)?;
        self.buffers.upload(device, Binding::Batch, &[batch])?;
        self.buffers.upload(device, binding, requests)
    }

    /// Runs the plan and reads the outcomes from `binding`. Clearing them first keeps one that was
    /// never written from passing as finished.
    fn submit<T: Pod>(
        &mut self,
        device: &Device,
        plan: &Plan,
        binding: Binding,
        clears: bool,
        outcomes: &mut [T],
    ) -> Result<QueueHead, String> {
        let (size, head_size): (usize, usize) = (size_of_val(outcomes), size_of::<QueueHead>());
        self.buffers.reserve(device, binding, size)?;
        self.buffers.reserve(device, Binding::Readback, size + head_size)?;
        let mut encoder: CommandEncoder = device.device.create_command_encoder(&Default::default());
        if clears {
            encoder.clear_buffer(self.buffers.get(binding), 0, Some(size as u64));
        }
        self.kernels.record(device, &mut self.buffers, plan, &mut encoder)?;

        let readback: &wgpu::Buffer = self.buffers.get(Binding::Readback);
        encoder.copy_buffer_to_buffer(self.buffers.get(binding), 0, readback, 0, size as u64);
        encoder.copy_buffer_to_buffer(
            self.buffers.get(Binding::Queue),
            0,
            readback,
            size as u64,
            head_size as u64,
        );
        device.queue.submit([encoder.finish()]);
        device.read(readback, (size + head_size) as u64, |bytes: &[u8]| {
            bytemuck::cast_slice_mut(outcomes).copy_from_slice(&bytes[..size]);
            bytemuck::pod_read_unaligned(&bytes[size..])
        })
    }
}
