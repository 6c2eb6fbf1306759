//! The shortest ways to a goal from all nodes, by Dijkstra's method.
//!
//! As in Field D*, a way may pass between two neighbours. So it runs at any angle, and a crowd does not
//! bunch up along the grid's lines.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::chart::{Chart, ChartNode, SIDES, opposite};
use super::scout::{Scout, level};
use crate::limits::MAX_NAV_CELLS;
use crate::math::{Float3, HUGE, dot3, float3, flush3, length3, max, min, normalize3};
use crate::records::{CLEARANCE, CLEARANCE_UNIT, IS_ROUGH, LEADS_TO_GOAL, NONE, WAY_IS_BARRED};
use crate::steering::course::compass_point;
use crate::steering::flow::FlowNode;

/// What a way counts beside a wall, and beside a drop-off. That keeps crowds off both.
const RIM_COST: f32 = 1.05;
const EDGE_COST: f32 = 1.5;

/// How many times a link counts that is hard to climb.
const HARD_COST: f32 = 20.0;

/// In the open an actor heads for a point this many cells away, so that neighbours walk in parallel.
const LEAD: f32 = 8.0;

#[derive(Clone, Copy)]
struct Label {
    /// The barred links on the way. Any way with fewer is better.
    bars: u32,
    cost: f32,
    length: f32,
    /// The point that the way passes next.
    via: [f32; 2],
    is_settled: bool,
    clearance: u8,
}

const UNREACHED: Label = Label {
    bars: u32::MAX,
    cost: HUGE,
    length: 0.0,
    via: [0.0; 2],
    is_settled: false,
    clearance: 0,
};

impl Label {
    /// Floats from zero up sort as their bits do.
    fn key(&self) -> u64 {
        u64::from(self.bars) << 32 | u64::from(self.cost.to_bits())
    }
}

pub struct Flood {
    labels: Vec<Label>,
    /// No way was left out for its length.
    pub is_whole: bool,
}

/// The chart would need more than [`MAX_NAV_CELLS`] nodes.
pub struct TooLarge;

impl Flood {
    /// Finds the ways of up to `range` to the nearest of `places`.
    pub fn new(
        chart: &mut Chart,
        scout: &mut Scout,
        places: &[Float3],
        range: f32,
    ) -> Result<Self, TooLarge> {
        let mut flood = Self { labels: Vec::new(), is_whole: true };
        let mut open: BinaryHeap<Reverse<(u64, u32)>> = BinaryHeap::new();
        for &place in places {
            let node = chart.node_beside(scout, place);
            chart.explore(scout, node);
            // In the open its neighbours see the place too, which spares every way a bend.
            let own = &chart.nodes[node as usize];
            let around = if is_on_rim(own) { [NONE; SIDES] } else { own.links };
            for node in around.into_iter().filter(|&other| other != NONE).chain([node]) {
                chart.explore(scout, node);
                flood.labels.resize(chart.nodes.len(), UNREACHED);
                let length = length3(level(place - chart.nodes[node as usize].position));
                let label =
                    Label { bars: 0, cost: length, length, via: [place.x, place.y], ..UNREACHED };
                flood.offer(&mut open, node, label);
            }
        }
        while let Some(Reverse((_, node))) = open.pop() {
            let label = &mut flood.labels[node as usize];
            if label.is_settled || label.length > range {
                flood.is_whole &= label.is_settled;
                continue;
            }
            label.is_settled = true;
            for side in 0..SIDES {
                let other = chart.nodes[node as usize].links[side];
                if other == NONE || flood.labels[other as usize].is_settled {
                    continue;
                }
                chart.explore(scout, other);
                flood.labels.resize(chart.nodes.len(), UNREACHED);
                // The best way passes beside this node, or through it.
                for turn in [0, 1, SIDES - 1] {
                    if let Some(label) = flood.way_between(
                        chart,
                        other,
                        opposite(side),
                        (opposite(side) + turn) % SIDES,
                    ) {
                        flood.offer(&mut open, other, label);
                    }
                }
            }
            if chart.nodes.len() > MAX_NAV_CELLS {
                return Err(TooLarge);
            }
        }
        flood.measure_clearance(chart);
        Ok(flood)
    }

    fn offer(&mut self, open: &mut BinaryHeap<Reverse<(u64, u32)>>, node: u32, label: Label) {
        if label.key() < self.labels[node as usize].key() {
            self.labels[node as usize] = label;
            open.push(Reverse((label.key(), node)));
        }
    }

    /// The best way from `node` over the line between the settled neighbours on two of its sides.
    fn way_between(&self, chart: &Chart, node: u32, first: usize, second: usize) -> Option<Label> {
        let own = &chart.nodes[node as usize];
        let neighbour = |side: usize| -> Option<(Float3, Label)> {
            let label = *self.labels.get(own.links[side] as usize)?;
            let label = Label {
                bars: label.bars.saturating_add(u32::from(own.barred >> side & 1)),
                ..label
            };
            label
                .is_settled
                .then(|| (chart.nodes[own.links[side] as usize].position - own.position, label))
        };
        let ((to_a, a), (to_b, b)) = (neighbour(first)?, neighbour(second)?);
        let (effort, edge) =
            (max(effort_of(chart, own, first)?, effort_of(chart, own, second)?), to_b - to_a);
        let weight = effort
            * if own.drop_offs != 0 {
                EDGE_COST
            } else if is_on_rim(own) {
                RIM_COST
            } else {
                1.0
            };
        let mut share: f32 = 0.0;
        if first != second {
            let width = length3(edge);
            let sine = (b.cost - a.cost) / (weight * width);
            if effort > 1.0 || a.bars != b.bars || sine.is_nan() || sine.abs() >= 1.0 {
                return None;
            }
            let along = -dot3(to_a, edge) / width;
            let aside = max(dot3(to_a, to_a) - along * along, 0.0).sqrt();
            share = min(max((along - sine * aside / (1.0 - sine * sine).sqrt()) / width, 0.0), 1.0);
        }
        let way = to_a + edge * share;
        Some(Label {
            bars: a.bars,
            cost: a.cost + (b.cost - a.cost) * share + weight * length3(way),
            length: a.length + (b.length - a.length) * share + length3(way),
            via: [own.position.x + way.x, own.position.y + way.y],
            ..UNREACHED
        })
    }

    fn measure_clearance(&mut self, chart: &Chart) {
        const MOST: u8 = (CLEARANCE / CLEARANCE_UNIT) as u8;
        let mut front: Vec<u32> = Vec::new();
        for ((label, node), number) in self.labels.iter_mut().zip(&chart.nodes).zip(0..) {
            let is_at_edge = label.is_settled && node.drop_offs != 0;
            label.clearance = if is_at_edge { 0 } else { MOST };
            front.extend(is_at_edge.then_some(number));
        }
        for clearance in 1..MOST {
            for other in std::mem::take(&mut front)
                .into_iter()
                .flat_map(|node| chart.nodes[node as usize].links)
            {
                if let Some(label) =
                    self.labels.get_mut(other as usize).filter(|label| label.clearance == MOST)
                {
                    label.clearance = clearance;
                    front.push(other);
                }
            }
        }
    }

    /// The nodes that have a way.
    pub fn nodes(&self, chart: &Chart, cell: f32) -> impl Iterator<Item = FlowNode> + Clone {
        let settled = self.labels.iter().zip(&chart.nodes).filter(|(label, _)| label.is_settled);
        settled.map(move |(label, node)| {
            let mut lead = float3(label.via[0], label.via[1], 0.0);
            let is_rough = is_rough(chart, node);
            if !is_on_rim(node) && !is_rough && label.length > cell {
                lead = node.position
                    + normalize3(level(lead - node.position)) * min(LEAD * cell, label.length);
            }
            let flags = LEADS_TO_GOAL
                | u32::from(node.drop_offs)
                | (u32::from(label.clearance) * CLEARANCE_UNIT)
                | if is_rough { IS_ROUGH } else { 0 }
                | if label.bars > 0 { WAY_IS_BARRED } else { 0 };
            FlowNode {
                position: node.position,
                flags,
                lead: flush3(Float3 { z: label.length, ..lead }),
            }
        })
    }
}

fn is_on_rim(node: &ChartNode) -> bool {
    node.barred | node.hard != 0 || node.links.contains(&NONE)
}

/// It has a hard link or a drop-off, or lies on uneven ground beside a node that has.
fn is_rough(chart: &Chart, node: &ChartNode) -> bool {
    let is_sharp = |node: &ChartNode| node.hard | node.drop_offs != 0;
    let mut around = node.links.iter().filter_map(|&other| chart.nodes.get(other as usize));
    is_sharp(node) || (!node.is_smooth && around.any(is_sharp))
}

/// How many times its length a link counts. `None` if actors could not follow it.
///
/// An actor on a diagonal strays into the cells beside it, which should lead on and not back. On level
/// ground only walls are in the way, and it glides along those.
fn effort_of(chart: &Chart, node: &ChartNode, side: usize) -> Option<f32> {
    let beside = |side: usize| chart.nodes.get(node.links[side] as usize);
    beside(side).filter(|next| !leads_over_edge(node, next.position))?;
    let is_plain =
        |node: &ChartNode, side: usize| node.links[side] != NONE && node.hard >> side & 1 == 0;
    let effort: f32 = if is_plain(node, side) { 1.0 } else { HARD_COST };
    let (left, right) = ((side + 1) % SIDES, (side + SIDES - 1) % SIDES);
    let leads_round = |first: usize, then: usize| {
        is_plain(node, first) && beside(first).is_some_and(|it| is_plain(it, then))
    };
    if side.is_multiple_of(2) || (leads_round(left, right) && leads_round(right, left)) {
        return Some(effort);
    }
    let is_level = (0..SIDES).filter_map(beside).all(|other| {
        let way = other.position - node.position;
        way.z.abs() <= 0.125 * length3(way)
    });
    (is_level || (beside(left).is_none() && beside(right).is_none())).then_some(effort)
}

/// A steered actor never passes its node toward a drop-off, so it cannot take a link that does.
fn leads_over_edge(node: &ChartNode, to: Float3) -> bool {
    let way = normalize3(level(to - node.position));
    let mut edges = (0..SIDES).step_by(2).filter(|side| node.drop_offs >> side & 1 != 0);
    edges.any(|side| dot3(way, compass_point(side as u32)) > 0.1)
}
