//! Scans and probes in a recorded batch. Counterpart: `shaders/embed/surveys.wgsl`.

use super::Request;
use super::listing::Listing;
use super::reader::Reader;
use super::requests::Recordable;
use crate::operation::RequestKind;
use crate::records::Finding;
use crate::world::surveys::SurveyRequest;
use crate::{EntityId, Error, Probe, ProbeResult, Scan, ScanResult, World};

impl Request for Scan {
    type Result = ScanResult;
    const SIZE: u64 = 64;
}

impl Recordable<ScanResult> for Scan {
    const KIND: RequestKind = RequestKind::Scan;

    fn host_requests(world: &mut World, requests: &[Self]) -> Result<Vec<u8>, Error> {
        Ok(bytemuck::cast_slice(&world.check_surveys(requests)?).to_vec())
    }

    fn run(world: &mut World, requests: &[Self], listing: &mut Listing) -> Result<(), Error> {
        list_surveys(world, requests, |scan| scan.me, listing)
    }

    fn read(from: &Reader) -> Option<ScanResult> {
        Some(read_survey::<Self>(from))
    }
}

impl Request for Probe {
    type Result = ProbeResult;
    const SIZE: u64 = 96;
}

impl Recordable<ProbeResult> for Probe {
    const KIND: RequestKind = RequestKind::Probe;

    fn host_requests(world: &mut World, requests: &[Self]) -> Result<Vec<u8>, Error> {
        Ok(bytemuck::cast_slice(&world.check_surveys(requests)?).to_vec())
    }

    fn run(world: &mut World, requests: &[Self], listing: &mut Listing) -> Result<(), Error> {
        list_surveys(world, requests, |probe| probe.trace.me, listing)
    }

    fn read(from: &Reader) -> Option<ProbeResult> {
        Some(read_survey::<Self>(from))
    }
}

fn list_surveys<S: SurveyRequest>(
    world: &World,
    requests: &[S],
    me_of: fn(&S) -> Option<EntityId>,
    listing: &mut Listing,
) -> Result<(), Error> {
    let mut lists: Vec<Vec<Finding>> = vec![Vec::new(); requests.len()];
    let keep = |findings: &[Finding], list: &mut Vec<Finding>| findings.clone_into(list);
    world.engines.survey(&world.scene, &world.check_surveys(requests)?, &mut lists, keep)?;
    for (request, list) in requests.iter().zip(&lists) {
        listing.add_findings(me_of(request), list);
    }
    Ok(())
}

fn read_survey<S: SurveyRequest>(from: &Reader) -> S::Result {
    let mut result = S::Result::default();
    S::read(from.own_part(), &from.recording.generations, &mut result);
    result
}
