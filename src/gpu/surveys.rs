//! Runs scans or probes, and reads their lists. Counterpart: `shaders/passes/surveys.wgsl`.
//!
//! All lists of a submission have the same room. Those that need more are made again with more.

use super::batches::{Batches, CUT_SHORT, Guess};
use super::device::Device;
use super::parts::longest_part;
use super::planner::Planner;
use super::rays::survey_radii;
use super::workload::Workload;
use crate::records::{FINISHED, Finding};
use crate::scene::Scene;
use crate::survey::Survey;

const USUAL_ROOM: u32 = 16;

impl Batches {
    /// Shows `read` the number and the findings of each request, in any order.
    pub fn survey<S: Survey>(
        &mut self,
        device: &Device,
        scene: &Scene,
        requests: &[S],
        mut read: impl FnMut(usize, &[Finding]),
    ) -> Result<(), String> {
        self.prepare_rays(device, scene, survey_radii(scene, requests))?;
        let mut room = requests.iter().map(S::most).max().unwrap_or(0).min(USUAL_ROOM) as usize;
        let mut open: Vec<usize> = (0..requests.len()).collect();
        while !open.is_empty() {
            let size = size_of::<S>().max((room + 1) * size_of::<Finding>());
            let mut least_needed = usize::MAX;
            for part in std::mem::take(&mut open).chunks(longest_part(device, size)) {
                let own: Vec<S> = part.iter().map(|&number| requests[number]).collect();
                let rows = self.list_findings(device, scene, &own, room)?;
                for (&number, rows) in part.iter().zip(rows.chunks(room + 1)) {
                    let count = rows[0].count as usize;
                    match rows[1..].get(..count) {
                        _ if rows[0].status != FINISHED => return Err(CUT_SHORT.to_owned()),
                        Some(findings) => read(number, findings),
                        None => {
                            open.push(number);
                            least_needed = least_needed.min(count);
                        }
                    }
                }
            }
            // Each room takes a place among the dispatches' parameters for good, so there are few.
            room = least_needed.checked_next_power_of_two().unwrap_or(0).max(4 * room);
        }
        Ok(())
    }

    fn list_findings<S: Survey>(
        &mut self,
        device: &Device,
        scene: &Scene,
        requests: &[S],
        room: usize,
    ) -> Result<Vec<Finding>, String> {
        self.upload(device, scene, requests, requests.len(), Guess::default())?;
        let work = Workload { finding_room: room, ..Workload::of_surveys(scene, requests) };
        let mut planner = Planner::new(&mut self.replica.bvh, scene, work);
        planner.queries(device);
        let (plan, mut rows) =
            (planner.plan, vec![Finding::default(); requests.len() * (room + 1)]);
        self.submit(device, plan, true, &mut rows)?;
        Ok(rows)
    }
}
