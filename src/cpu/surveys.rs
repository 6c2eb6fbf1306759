//! Shares a batch of scans or probes among the threads. Counterpart: `shaders/passes/surveys.wgsl`.

use super::Cpu;
use super::culling::SummaryCuller;
use super::entity_bvh::EntityBvh;
use super::traversal::traverse_bounds;
use super::view::View;
use crate::math::Float3;
use crate::motion::filter::Sight;
use crate::motion::obstacle::Surroundings;
use crate::motion::summary::{obstacle_interest, scanner_interest};
use crate::operation::RequestKind;
use crate::records::{EntityRecord, Finding, IGNORE_LEVEL, NONE, Stance};
use crate::scene::Scene;
use crate::shapes::aabb::{Aabb, NO_BOUNDS, Path};
use crate::survey::Survey;
use crate::surveys::findings::{Findings, sort_findings};
use crate::surveys::lookout::Lookout;

const SURVEYS_PER_TASK: usize = 128;

pub struct Outlook<'a> {
    pub view: View<'a>,
    pub origins: &'a EntityBvh,
}

impl Cpu {
    /// Shows `read` the findings of each request, with its result.
    pub fn survey<S: Survey, T: Send>(
        &self,
        scene: &Scene,
        requests: &[S],
        results: &mut [T],
        read: impl Fn(&[Finding], &mut T) + Sync,
    ) {
        let records = &scene.entities.records;
        let entity_bvh = self.current_bvh(scene, requests.len());
        let origins = (S::KIND == RequestKind::Scan)
            .then(|| self.origins.current(records, requests.len(), origin_bounds));
        let (stage, origins) = (self.still_stage(scene), origins.as_ref().unwrap_or(&entity_bvh));
        self.workers.for_chunks(results, SURVEYS_PER_TASK, |first, results| {
            let mut findings = Findings::default();
            for (result, request) in results.iter_mut().zip(&requests[first..]) {
                let view = View::still(stage, &entity_bvh, request.sight(records));
                request.survey(&Outlook { view, origins }, &mut findings);
                sort_findings(&mut findings);
                read(&findings.list, result);
            }
        });
    }
}

fn origin_bounds(&EntityRecord { position, traits, .. }: &EntityRecord) -> Aabb {
    if traits == 0 { NO_BOUNDS } else { Aabb { low: position, high: position } }
}

impl Lookout for Outlook<'_> {
    fn up(&self) -> Float3 {
        self.view.stage.scene.rules.up
    }

    fn sight(&self) -> &Sight {
        &self.view.sight
    }

    fn stance(&self, entity: u32) -> &Stance {
        &self.view.stage.scene.entities.stances[entity as usize]
    }

    fn everything(&self) -> &impl Surroundings {
        &self.view
    }

    fn alone<'a>(&'a self, entity: &'a u32) -> impl Surroundings {
        if *entity == NONE {
            return View { neighbours: Some(&[]), ..self.view };
        }
        let sight = Sight { mode: self.view.sight.mode | IGNORE_LEVEL, ..self.view.sight };
        View { sight, neighbours: Some(std::slice::from_ref(entity)), ..self.view }
    }

    fn owners_along(&self, path: &Path, limit: f32, mut visit: impl FnMut(u32) -> f32) {
        let View { bvh, sight, .. } = &self.view;
        let culler = SummaryCuller::new(bvh, obstacle_interest(sight, false));
        self.view.traverse(&bvh.nodes, (path, &culler), limit.min(visit(NONE)), visit);
    }

    fn origins_within(&self, bounds: &Aabb, visit: impl FnMut(u32) -> bool) {
        let culler = SummaryCuller::new(self.origins, scanner_interest(&self.view.sight));
        traverse_bounds(self.view.stage.simd, &self.origins.nodes, (bounds, &culler), visit);
    }
}
