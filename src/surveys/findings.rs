//! The list of a survey, which keeps the first few of all that is found.
//! Twin: `shaders/scene/findings.wgsl`.

use std::cmp::Ordering;

use crate::math::HUGE;
use crate::records::Finding;

/// It is in order once it is full, and after [`sort_findings`].
#[derive(Default)]
pub struct Findings {
    pub list: Vec<Finding>,
    most: usize,
}

#[inline]
pub fn clear_findings(findings: &mut Findings, most: u32) {
    findings.list.clear();
    findings.most = most as usize;
}

/// The nearest first, then the deepest, then the level, and then by entity.
#[inline]
fn order_of(a: &Finding, b: &Finding) -> Ordering {
    let id = |finding: &Finding| finding.contact.entity.wrapping_add(1);
    a.distance.total_cmp(&b.distance).then(b.depth.total_cmp(&a.depth)).then(id(a).cmp(&id(b)))
}

#[inline]
pub fn add_finding(findings: &mut Findings, finding: Finding) {
    if !is_full(findings) {
        findings.list.push(finding);
        if is_full(findings) {
            sort_findings(findings);
        }
        return;
    }
    let place = findings.list.partition_point(|known| order_of(known, &finding).is_lt());
    if place < findings.most {
        findings.list.pop();
        findings.list.insert(place, finding);
    }
}

#[inline]
pub fn is_full(findings: &Findings) -> bool {
    findings.list.len() == findings.most
}

/// Nothing further than this can still be listed.
#[inline]
pub fn farthest_finding(findings: &Findings) -> f32 {
    findings.list.get(findings.most - 1).map_or(HUGE, |last| last.distance)
}

pub fn sort_findings(findings: &mut Findings) {
    findings.list.sort_unstable_by(order_of);
}
