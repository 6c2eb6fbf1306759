//! The nodes and links that are known so far. They are found as the ways to goals need them.

use rustc_hash::FxHashMap;

use super::scout::{Company, Gait, NEAR_ENOUGH, Scout, level};
use crate::math::{Float3, float3, length3, whole_number};
use crate::records::{NONE, TILE_SIDE};
use crate::shapes::aabb::{Aabb, bounds_meet};
use crate::steering::course::compass_point;
use crate::steering::flow::cell_number;

pub const SIDES: usize = 8;

type Cell = [u32; 2];

/// Each mask has a bit for each side, numbered as by [`compass_point`].
#[derive(Clone)]
pub struct ChartNode {
    /// The middle of its cell, or as near to that as the hull gets.
    pub position: Float3,
    pub links: [u32; SIDES],
    /// The next node in its cell.
    next: u32,
    tried: u8,
    /// The links that an entity blocks.
    pub barred: u8,
    /// The links that take most of a step's height. They may fail a little to one side.
    pub hard: u8,
    pub drop_offs: u8,
    pub is_smooth: bool,
}

#[derive(Clone, Default)]
pub struct Chart {
    pub nodes: Vec<ChartNode>,
    /// The first node of each cell, tile by tile.
    tiles: FxHashMap<Cell, Box<[u32; (TILE_SIDE * TILE_SIDE) as usize]>>,
    unused: Vec<u32>,
}

enum Crossing {
    /// Both ways can be walked, to this place, which may have a node.
    Open(Float3, Option<u32>),
    DropOff,
    Wall,
}

impl Chart {
    /// A node from which the hull can walk straight to `place`, where it stands.
    pub fn node_beside(&mut self, scout: &mut Scout, place: Float3) -> u32 {
        let (cell, company) = (cell_of(scout.gait, place), scout.company_at(place));
        let middle = scout.walk(&company, place, middle_of(scout.gait, cell));
        let middle = middle.filter(|end| {
            cell_of(scout.gait, end.position) == cell && scout.is_supported(&company, end)
        });
        let position = middle.map_or(place, |end| end.position);
        self.node_near(cell, position.z, scout.gait.half_height)
            .unwrap_or_else(|| self.add(scout, &company, position))
    }

    /// Finds a node's links, and the nodes that they lead to.
    pub fn explore(&mut self, scout: &mut Scout, node: u32) {
        if self.nodes[node as usize].tried == u8::MAX {
            return;
        }
        let company = scout.company_at(self.nodes[node as usize].position);
        for side in 0..SIDES {
            if self.nodes[node as usize].tried & 1 << side == 0
                && !self.skip_across(scout, &company, node, side)
            {
                self.walk_across(scout, &company, node, side);
            }
        }
        self.nodes[node as usize].tried = u8::MAX;
    }

    /// Forgets the nodes within `bounds`, so that they are found again.
    pub fn forget(&mut self, gait: &Gait, bounds: &Aabb) {
        let [low, high] = [bounds.low, bounds.high].map(|corner| tile_of(cell_of(gait, corner)).0);
        let spans = [0, 1].map(|axis| low[axis]..=high[axis]);
        let mut tiles: Vec<Cell> = self
            .tiles
            .keys()
            .copied()
            .filter(|[x, y]| spans[0].contains(x) && spans[1].contains(y))
            .collect();
        tiles.sort_unstable();
        for tile in tiles {
            let Some(mut heads) = self.tiles.remove(&tile) else { continue };
            for head in heads.iter_mut() {
                let mut node = std::mem::replace(head, NONE);
                while let Some(&ChartNode { position, next, .. }) = self.nodes.get(node as usize) {
                    if bounds_meet(bounds, &Aabb { low: position, high: position }) {
                        self.unlink(node);
                    } else {
                        self.nodes[node as usize].next = std::mem::replace(head, node);
                    }
                    node = next;
                }
            }
            self.tiles.insert(tile, heads);
        }
    }

    fn unlink(&mut self, node: u32) {
        let links = std::mem::replace(&mut self.nodes[node as usize].links, [NONE; SIDES]);
        for (side, other) in links.into_iter().enumerate() {
            if let Some(other) = self.nodes.get_mut(other as usize) {
                other.links[opposite(side)] = NONE;
                other.tried &= !(1 << opposite(side));
                other.barred &= !(1 << opposite(side));
                other.hard &= !(1 << opposite(side));
            }
        }
        self.unused.push(node);
    }

    /// Links two smooth places, and returns whether that is what they are.
    fn skip_across(&mut self, scout: &Scout, company: &Company, node: u32, side: usize) -> bool {
        let ChartNode { position, is_smooth, .. } = self.nodes[node as usize];
        let (gait, cell) = (scout.gait, beside(cell_of(scout.gait, position), side));
        let other = match self.node_near(cell, position.z, 1.5 * gait.cell) {
            _ if !is_smooth => return false,
            Some(known) => known,
            None => {
                let place =
                    scout.smooth_place(company, Float3 { z: position.z, ..middle_of(gait, cell) });
                let is_new = |place: &Float3| {
                    cell_of(gait, *place) == cell
                        && self.node_near(cell, place.z, gait.half_height).is_none()
                };
                let Some(place) = place.filter(is_new).filter(|&place| is_gentle(position, place))
                else {
                    return false;
                };
                self.insert(cell, place, true)
            }
        };
        let theirs = &self.nodes[other as usize];
        theirs.is_smooth
            && is_gentle(position, theirs.position)
            && self.link(node, side, other, false)
    }

    fn walk_across(&mut self, scout: &mut Scout, company: &Company, node: u32, side: usize) {
        let position = self.nodes[node as usize].position;
        let as_it_is = self.cross(scout, company, position, side);
        let terrain = scout.terrain_among(company);
        let (crossing, is_barred) = match as_it_is {
            Crossing::Wall if terrain.len() < company.len() => {
                (self.cross(scout, &terrain, position, side), true)
            }
            _ => (as_it_is, false),
        };
        match crossing {
            Crossing::Open(place, known) => {
                let other = known.unwrap_or_else(|| self.add(scout, company, place));
                let met = if is_barred { &terrain } else { company };
                if self.link(node, side, other, is_barred) && !scout.is_easy(met, [position, place])
                {
                    self.nodes[node as usize].hard |= 1 << side;
                    self.nodes[other as usize].hard |= 1 << opposite(side);
                }
            }
            Crossing::DropOff if !is_barred => self.nodes[node as usize].drop_offs |= 1 << side,
            _ => {}
        }
    }

    fn cross(&self, scout: &mut Scout, company: &Company, from: Float3, side: usize) -> Crossing {
        let (gait, cell) = (scout.gait, beside(cell_of(scout.gait, from), side));
        let place_of = |node: u32| self.nodes[node as usize].position;
        let likely = self.node_near(cell, from.z, gait.walk.step_height + 1.5 * gait.cell);
        let Some(mut end) =
            scout.walk(company, from, likely.map_or(middle_of(gait, cell), place_of))
        else {
            return Crossing::DropOff;
        };
        // No actor could get to a node that hangs beside a step from the ground just below it.
        if likely.is_none()
            && let Some(places) = scout.places_off_edge(&end)
            && scout.is_supported(company, &end)
        {
            let mut in_cell = places.into_iter().filter(|&place| cell_of(gait, place) == cell);
            end = in_cell.find_map(|place| scout.walk(company, from, place)).unwrap_or(end);
        }
        let known = self.node_near(cell, end.position.z, gait.half_height);
        let place = known.map_or(end.position, place_of);
        let has_arrived = cell_of(gait, place) == cell && gait.has_reached(end.position, place);
        let is_at_node = has_arrived && known.is_some();
        if !is_at_node && !scout.is_supported(company, &end) {
            return Crossing::DropOff;
        }
        if !has_arrived {
            return Crossing::Wall;
        }
        match scout.walk(company, place, from) {
            Some(back) if gait.has_reached(back.position, from) => Crossing::Open(place, known),
            _ if place.z < from.z - 0.5 * gait.walk.step_height => Crossing::DropOff,
            _ => Crossing::Wall,
        }
    }

    /// Returns whether the other's side was free.
    fn link(&mut self, node: u32, side: usize, other: u32, is_barred: bool) -> bool {
        let is_free = self.nodes[other as usize].links[opposite(side)] == NONE;
        for (from, side, to) in
            [(node, side, other), (other, opposite(side), node)].into_iter().filter(|_| is_free)
        {
            let from = &mut self.nodes[from as usize];
            from.links[side] = to;
            from.tried |= 1 << side;
            from.barred |= u8::from(is_barred) << side;
            from.drop_offs &= !(1 << side);
        }
        is_free
    }

    fn add(&mut self, scout: &Scout, company: &Company, position: Float3) -> u32 {
        let (gait, cell) = (scout.gait, cell_of(scout.gait, position));
        let middle = Float3 { z: position.z, ..middle_of(gait, cell) };
        let is_here = |place: Float3| length3(place - position) <= NEAR_ENOUGH * gait.cell;
        self.insert(cell, position, scout.smooth_place(company, middle).is_some_and(is_here))
    }

    fn insert(&mut self, cell: Cell, position: Float3, is_smooth: bool) -> u32 {
        let number = self.unused.pop().unwrap_or(self.nodes.len() as u32);
        let (tile, place) = tile_of(cell);
        let heads = self.tiles.entry(tile).or_insert_with(|| Box::new([NONE; _]));
        let next = std::mem::replace(&mut heads[place], number);
        let node = ChartNode {
            position,
            links: [NONE; SIDES],
            next,
            tried: 0,
            barred: 0,
            hard: 0,
            drop_offs: 0,
            is_smooth,
        };
        match self.nodes.get_mut(number as usize) {
            Some(unused) => *unused = node,
            None => self.nodes.push(node),
        }
        number
    }

    /// The cell's node that is nearest to this height, if it is within `margin`.
    fn node_near(&self, cell: Cell, height: f32, margin: f32) -> Option<u32> {
        let (tile, place) = tile_of(cell);
        let (mut node, mut best, mut least) = (self.tiles.get(&tile)?[place], None, margin);
        while let Some(ChartNode { position, next, .. }) = self.nodes.get(node as usize) {
            if (position.z - height).abs() <= least {
                (best, least) = (Some(node), (position.z - height).abs());
            }
            node = *next;
        }
        best
    }
}

pub fn opposite(side: usize) -> usize {
    (side + SIDES / 2) % SIDES
}

fn is_gentle(a: Float3, b: Float3) -> bool {
    (a.z - b.z).abs() <= 0.75 * length3(level(a - b))
}

fn cell_of(gait: &Gait, position: Float3) -> Cell {
    [position.x, position.y].map(|coordinate| cell_number(coordinate, 1.0 / gait.cell))
}

fn middle_of(gait: &Gait, [x, y]: Cell) -> Float3 {
    let zero = whole_number(cell_number(0.0, 1.0));
    float3(whole_number(x) - zero, whole_number(y) - zero, 0.0) * gait.cell
}

fn beside([x, y]: Cell, side: usize) -> Cell {
    let way = compass_point(side as u32);
    [x.wrapping_add_signed(way.x as i32), y.wrapping_add_signed(way.y as i32)]
}

/// A cell's tile, and its place in that.
fn tile_of([x, y]: Cell) -> (Cell, usize) {
    ([x / TILE_SIDE, y / TILE_SIDE], (y % TILE_SIDE * TILE_SIDE + x % TILE_SIDE) as usize)
}
