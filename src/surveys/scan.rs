//! Scans: the entities whose origins are near a point. Twin: `shaders/surveys/scan.wgsl`.

use super::findings::{Findings, add_finding, clear_findings, farthest_finding, is_full};
use super::lookout::Lookout;
use super::reach::{begin_reach, keeps_looking, must_look_again};
use crate::math::{
    Float3, dot3, flush, flush3, length3, max, max_norm, min, normalize3, sine_cosine, ulp_of,
};
use crate::motion::filter::{Sight, is_seen};
use crate::motion::obstacle::Surroundings;
use crate::motion::sensors::is_content;
use crate::motion::trace::trace_ray;
use crate::records::{
    ALL_AROUND, AT_ENTITY, CONTACT_COUNT, ContactRecord, Finding, IN_SIGHT, NONE, PASSABLE,
    ScanRecord,
};
use crate::shapes::aabb::{PADDING, line_path};

pub fn run_scan(world: &impl Lookout, request: &ScanRecord, findings: &mut Findings) {
    let (all, mode) = (world.everything(), request.filtering.mode);
    let start = if mode & AT_ENTITY != 0 { all.record(request.me).position } else { request.start };
    let (toward, cosine) = (normalize3(request.toward), sine_cosine(0.5 * request.angle).1);
    let mut reach = begin_reach(request.range, request.most);
    loop {
        clear_findings(findings, request.most);
        world.origins_within(&line_path(start, Float3::ZERO, reach.radius).start, |entity| {
            let (origin, traits) = (all.record(entity).position, all.record(entity).traits);
            let way = flush3(origin - start);
            let distance = flush(length3(way));
            if distance <= min(reach.radius, farthest_finding(findings))
                && is_listed(world.sight(), entity, traits)
                && (request.angle >= ALL_AROUND
                    || flush(dot3(way, toward) - cosine * distance) >= 0.0)
                && (mode & IN_SIGHT == 0 || is_in_sight(all, entity, start, way))
            {
                let contact =
                    ContactRecord { point: origin, entity, normal: Float3::ZERO, triangle: NONE };
                add_finding(findings, Finding { contact, distance, ..Finding::default() });
            }
            keeps_looking(&mut reach)
        });
        if !must_look_again(&mut reach, is_full(findings)) {
            break;
        }
    }
}

#[inline]
fn is_listed(sight: &Sight, entity: u32, traits: u32) -> bool {
    is_seen(sight, entity, traits) && (traits & PASSABLE == 0 || is_content(sight, entity, traits))
}

/// An entity does not hide its own origin, and nor does the surface that this lies on.
fn is_in_sight(world: &impl Surroundings, entity: u32, start: Float3, way: Float3) -> bool {
    let hit = trace_ray(world, start, way, false);
    let beyond = dot3((start - hit.contact.point) + way, hit.contact.normal).abs();
    hit.status & CONTACT_COUNT == 0
        || hit.contact.entity == entity
        || beyond <= PADDING * ulp_of(max(max_norm(start), max_norm(way)))
}
