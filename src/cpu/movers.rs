//! A batch that moves entities, from its swept AABBs to what its lines sense.

use std::sync::Arc;

use super::landing::Landing;
use super::schedule::{Batch, Job};
use super::stage::{Collector, Stage};
use super::workers::LIGHT_TASK;
use super::{Cpu, note_moving_sensors, sensor_pass};
use crate::answers::Answers;
use crate::motion::rotate::{NO_POSE, Pose};
use crate::motion::swept_aabb::{CERTAIN, widened};
use crate::operation::{Operation, RequestKind, is_worth_another_guess, optimism_for};
use crate::records::NONE;
use crate::scene::Scene;
use crate::scene::changes::movers;
use crate::scene::entities::Entities;
use crate::shapes::aabb::Aabb;
use crate::shapes::entity_aabb::entity_aabb;

impl Cpu {
    /// Works out the requests. The caller applies them to the scene, and then notes them as moved.
    pub fn run<O: Operation>(&mut self, scene: &Scene, requests: &[O], answers: &mut Answers) {
        self.enlist(scene, requests);
        answers.prepare(requests.len(), 1 + O::KIND.contact_room(&scene.rules));
        let mut optimism = optimism_for(&scene.entities.records, requests);
        self.fit_swept_aabbs(scene, requests, optimism, &mut answers.places);
        for failed in 1.. {
            let strays = self.attempt(scene, requests, optimism, answers);
            if strays.is_empty() {
                break;
            }
            answers.events.clear();
            self.enlist(scene, requests);
            if !is_worth_another_guess(optimism, failed, strays.len(), requests.len()) {
                optimism = CERTAIN;
                self.fit_swept_aabbs(scene, requests, optimism, &mut answers.places);
                continue;
            }
            self.jobs.iter_mut().for_each(|job| job.done = false);
            let bvh = Arc::make_mut(&mut self.entity_bvh.get_mut().bvh);
            for (entity, footprint) in strays {
                bvh.fit_one(entity, &widened(&bvh.bounds_of(entity), &footprint));
            }
        }
        for entity in movers(requests) {
            self.landings[entity as usize] = Landing::new(NONE);
        }
    }

    /// Enters each mover in the BVH with its swept AABB, and gives it a job. `places` gets the
    /// place of each request's job.
    fn fit_swept_aabbs<O: Operation>(
        &mut self,
        scene: &Scene,
        requests: &[O],
        optimism: u32,
        places: &mut Vec<u32>,
    ) {
        let Self { simd, facets, landings, targets, .. } = self;
        let stage = Stage { simd: *simd, scene, facets, landings, targets };
        let records = &scene.entities.records;
        let entity_bvh = self.entity_bvh.get_mut();
        entity_bvh.changes.note(movers(requests), records.len(), 0.0);
        let is_wholesale = entity_bvh.catch_up(records, requests.len(), &self.workers, |entity| {
            let still = || entity_aabb(&scene.geometry.pool, &records[entity as usize]);
            stage.swept_aabb(requests, entity, optimism).unwrap_or_else(still)
        });
        self.jobs.clear();
        self.jobs.reserve_exact(requests.len());
        places.resize(requests.len(), 0);
        let assign = |request: u32| {
            places[request as usize] = self.jobs.len() as u32;
            self.jobs.push(Job { request, done: false });
        };
        if is_wholesale {
            let by_place = entity_bvh.bvh.order.iter().map(|&entity| stage.request_of(entity));
            by_place.filter(|&request| request != NONE).for_each(assign);
        } else {
            (0..requests.len() as u32).for_each(assign);
        }
    }

    /// Returns the movers that left their swept AABBs, with their footprints. If there are any, the
    /// answers are void.
    fn attempt<O: Operation>(
        &mut self,
        scene: &Scene,
        requests: &[O],
        optimism: u32,
        answers: &mut Answers,
    ) -> Vec<(u32, Aabb)> {
        let Self { simd, facets, landings, targets, workers, jobs, .. } = self;
        let stage = Stage { simd: *simd, scene, facets, landings, targets };
        let mut strays = Vec::new();
        let batch = Batch {
            stage,
            bvh: &self.entity_bvh.get_mut().bvh,
            requests,
            stride: answers.stride,
            events: &Collector::new(&mut answers.events),
            optimism,
            strays: &Collector::new(&mut strays),
        };
        batch.run(workers, jobs, &mut answers.rows, &mut self.waiting);

        if requests.iter().any(|request| scene.has_sensors_for(request.filtering())) {
            let sensors = self.sensors.get_mut();
            note_moving_sensors(sensors, scene, movers(requests), 0.0);
            sensors.catch_up(&scene.entities.records, requests.len(), workers, |entity| {
                sensor_pass::bounds_during_batch(&stage, entity)
            });
            Batch { bvh: &sensors.bvh, ..batch }.sense(workers, jobs, &mut answers.rows);
        }
        strays
    }

    fn enlist<O: Operation>(&mut self, scene: &Scene, requests: &[O]) {
        self.landings.resize_with(scene.entities.records.len(), || Landing::new(NONE));
        for (entity, number) in movers(requests).zip(0..) {
            self.landings[entity as usize] = Landing::new(number);
        }
        self.targets
            .resize(if O::KIND == RequestKind::Rotate { requests.len() } else { 0 }, NO_POSE);
        let Entities { records, stances, .. } = &scene.entities;
        let aim = |first: usize, targets: &mut [Pose]| {
            for (target, request) in targets.iter_mut().zip(&requests[first..]) {
                let entity = request.entity() as usize;
                let pose = request.aim(&records[entity].obb, &stances[entity], scene.rules.up);
                *target = pose.unwrap_or(NO_POSE);
            }
        };
        self.workers.for_chunks(&mut self.targets, LIGHT_TASK, aim);
    }
}
