//! Tries out a hull's walks, without moving anything.

use smallvec::SmallVec;

use crate::cpu::explorer::Explorer;
use crate::math::{Float3, dot3, float3, flush3, from_z_up, length3, max, max_norm, to_z_up};
use crate::motion::move_state::{MoveState, begin_move};
use crate::motion::obstacle::{
    Solid, Surroundings, search_around, separation_from, solid_of, solid_ulp,
};
use crate::motion::trace::trace_ray;
use crate::motion::walk::run_walk;
use crate::motion::walk_settings::walk_settings;
use crate::records::{
    CONTACT_COUNT, ContactRecord, EntityRecord, GROUNDED, Rules, TERRAIN, WAS_GROUNDED,
    WORLD_LIMIT, WalkRecord,
};
use crate::shapes::aabb::{Aabb, bounds_around};
use crate::shapes::ellipsoid::{ellipsoid_in, normal_to_round};
use crate::shapes::obb::{axes_of, half_sizes, turned_hull};

/// A cell's side in radii. Under √2, no cell has room on both sides of a wall.
const CELL: f32 = 1.25;

/// A walk that glides along something needs another to get there.
const TRIES: usize = 3;

/// A walk has reached a node if it ends within this share of a cell.
pub const NEAR_ENOUGH: f32 = 0.25;

/// The share of the step height that an easy climb needs. The risers of ordinary stairs are within it.
const EASY_STEP: f32 = 0.75;
const SHORT_STRIDES: usize = 8;

/// Ground may be smooth up to this slope, as the least upward part of its normal.
const SMOOTH_SLOPE: f32 = 0.8;

/// An upright hull with a round outline, and how it walks.
#[derive(Clone)]
pub struct Gait {
    pub walker: EntityRecord,
    pub walk: WalkRecord,
    pub radius: f32,
    pub half_height: f32,
    pub cell: f32,
}

impl Gait {
    pub fn new(walker: EntityRecord, walk: WalkRecord, rules: &Rules) -> Self {
        let half = to_z_up(half_sizes(&walker.obb), rules.up).abs();
        let step_height = walk_settings(&ellipsoid_in(&walker.obb), &walk, rules).step_height;
        let walk = WalkRecord { step_height, ..walk };
        Self { walker, walk, radius: half.x, half_height: half.z, cell: CELL * half.x }
    }

    pub fn has_reached(&self, end: Float3, place: Float3) -> bool {
        length3(level(end - place)) <= NEAR_ENOUGH * self.cell
            && (end.z - place.z).abs() <= self.half_height
    }

    /// How far a walk from a node may take the hull, along each axis.
    pub fn reach(&self) -> f32 {
        self.walker.obb.span + 2.0 * self.walk.step_height + 8.0 * self.cell
    }
}

/// The entities that a walk meets, besides the level.
pub type Company = SmallVec<[u32; 8]>;

pub struct Scout<'a> {
    pub gait: &'a Gait,
    explorer: Explorer<'a>,
    rules: &'a Rules,
    state: MoveState,
    step_height: f32,
}

/// Where a walk has ended on the ground.
#[derive(Clone, Copy)]
pub struct Foothold {
    pub position: Float3,
    /// The point that holds it.
    ground: Float3,
}

impl<'a> Scout<'a> {
    pub fn new(gait: &'a Gait, explorer: Explorer<'a>, rules: &'a Rules) -> Self {
        Self {
            gait,
            explorer,
            rules,
            state: MoveState::default(),
            step_height: gait.walk.step_height,
        }
    }

    /// All that a walk from here may meet.
    pub fn company_at(&self, position: Float3) -> Company {
        self.explorer.within(&bounds_around(
            self.in_world(position),
            Float3::ZERO,
            self.gait.reach(),
        ))
    }

    /// Those that will never be out of the way.
    pub fn terrain_among(&self, company: &Company) -> Company {
        let is_terrain =
            |&entity: &u32| self.explorer.view(&[]).record(entity).traits & TERRAIN != 0;
        company.iter().copied().filter(is_terrain).collect()
    }

    /// Walks as near to `target` as it can. `None` if it loses the ground.
    pub fn walk(&mut self, company: &Company, from: Float3, target: Float3) -> Option<Foothold> {
        let (mut position, mut end) = (from, None);
        for _ in 0..TRIES {
            let wish = level(target - position);
            end = Some(self.stride(company, position, wish, 0.0)?);
            position = end?.position;
            let left = length3(level(target - position));
            if left < 0.05 * self.gait.cell || left > 0.9 * length3(wish) {
                break;
            }
        }
        end
    }

    /// Whether the climb between two linked places leaves some of the step height to spare, and can be
    /// made in the short strides of a high frame rate.
    pub fn is_easy(&mut self, company: &Company, [a, b]: [Float3; 2]) -> bool {
        let (low, high) = if a.z < b.z { (a, b) } else { (b, a) };
        let spare = EASY_STEP * self.gait.walk.step_height;
        if high.z - low.z <= 0.5 * spare {
            return true;
        }
        let usual = std::mem::replace(&mut self.step_height, spare);
        let wish = level(high - low) * (1.0 / SHORT_STRIDES as f32);
        let end = (0..SHORT_STRIDES)
            .try_fold(low, |from, _| Some(self.stride(company, from, wish, 0.0)?.position));
        self.step_height = usual;
        end.is_some_and(|end| self.gait.has_reached(end, high))
    }

    /// Where the hull stands on the ground at or below a point.
    pub fn stand_at(&mut self, point: Float3) -> Option<Float3> {
        let above = point + UP * (0.5 * max(self.gait.walk.step_height, self.gait.radius));
        let shaft = Aabb { low: Float3 { z: -WORLD_LIMIT, ..above }, high: above };
        let [a, b] = [shaft.low, shaft.high].map(|corner| self.in_world(corner));
        let company = self.explorer.within(&Aabb { low: a.min(b), high: a.max(b) });
        let ground = self.ground_under(&company, above, above.z + WORLD_LIMIT)?;
        // A long ray's hit is coarse.
        let ground = self.ground_under(
            &company,
            ground.point + UP * self.gait.radius,
            2.0 * self.gait.radius,
        )?;
        let mut end = Foothold { position: self.resting_on(&ground)?, ground: ground.point };
        let company = self.company_at(end.position);
        for _ in 0..TRIES {
            end = self.stride(&company, end.position, Float3::ZERO, self.gait.half_height)?;
        }
        Some(end.position)
    }

    /// Whether the hull has ground under its middle, and does not merely hang on an edge.
    pub fn is_supported(
        &self,
        company: &Company,
        &Foothold { position, ground }: &Foothold,
    ) -> bool {
        let &Gait { radius, half_height, ref walk, .. } = self.gait;
        let depth = half_height + walk.step_height + 0.5 * radius;
        length3(level(ground - position)) <= 0.25 * radius
            || self.ground_under(company, position + self.centre(), depth).is_some()
    }

    /// For a hull that hangs on the edge of a step: the nearest places on top of that and at its foot.
    pub fn places_off_edge(
        &self,
        &Foothold { position, ground }: &Foothold,
    ) -> Option<[Float3; 2]> {
        let (to_edge, radius) = (level(ground - position), self.gait.radius);
        let distance = length3(to_edge);
        let at = |left: f32| position + to_edge * (1.0 - left / distance);
        (distance > 0.4 * radius).then(|| [at(0.2 * radius), at(radius)])
    }

    /// Where the hull rests below `position`, if all that is near it there is one gentle sheet of
    /// ground. Between such places, no walk needs to be tried.
    pub fn smooth_place(&self, company: &Company, position: Float3) -> Option<Float3> {
        let &Gait { radius, half_height, cell, ref walk, ref walker } = self.gait;
        let ground =
            self.ground_under(company, position + self.centre(), half_height + 2.0 * cell)?;
        let place = self.resting_on(&ground)?;
        let half = float3(radius + cell, radius + cell, half_height + 0.5 * radius);
        let half = self.in_world(half).abs();
        let wide = turned_hull(&Aabb { low: -half, high: half }, &axes_of(&walker.obb));
        let (wide, view) = (ellipsoid_in(&wide), self.explorer.view(company));
        let (centre, foot) = (self.in_world(place + self.centre()), self.in_world(ground.point));
        let mut is_smooth = true;
        view.search(&search_around(&wide, centre, Float3::splat(0.01 * radius)), |obstacle| {
            let mut spare = None;
            let solid = solid_of(&view, obstacle, &mut spare);
            let is_ground = matches!(solid, Solid::Triangle(triangle)
                if dot3(triangle.normal, self.rules.up).abs() >= max(walk.min_z, SMOOTH_SLOPE)
                    && dot3(triangle.normal, foot - triangle.a).abs() <= 0.5 * walk.step_height.min(radius));
            is_smooth &= is_ground || separation_from(&wide, solid, centre, Float3::ZERO, solid_ulp(solid)).gap > 0.0;
            if is_smooth { 0.0 } else { -1.0 }
        });
        (is_smooth && ground.normal.z >= max(walk.min_z, SMOOTH_SLOPE)).then_some(place)
    }

    fn stride(
        &mut self,
        company: &Company,
        from: Float3,
        wish: Float3,
        fall: f32,
    ) -> Option<Foothold> {
        let position = flush3(self.in_world(from));
        let walker = EntityRecord {
            position,
            traits: self.gait.walker.traits | WAS_GROUNDED,
            ..self.gait.walker
        };
        let walk = WalkRecord {
            absolute: flush3(self.in_world(wish)),
            fall,
            step_height: self.step_height,
            ..self.gait.walk
        };
        begin_move(&mut self.state, position);
        let outcome =
            run_walk(&self.explorer.view(company), &walker, &walk, self.rules, &mut self.state);
        let ground = self.state.contacts.last().filter(|_| outcome.status & GROUNDED != 0)?;
        Some(Foothold {
            position: self.upright(outcome.position),
            ground: self.upright(ground.point),
        })
    }

    fn ground_under(&self, company: &Company, from: Float3, depth: f32) -> Option<ContactRecord> {
        let down = flush3(self.rules.up * -depth);
        let hit = trace_ray(&self.explorer.view(company), self.in_world(from), down, false);
        let ContactRecord { point, normal, .. } = hit.contact;
        let ground = ContactRecord {
            point: self.upright(point),
            normal: self.upright(normal),
            ..hit.contact
        };
        (hit.status & CONTACT_COUNT != 0).then_some(ground)
    }

    /// The origin of a hull that rests on the plane, straight over its point.
    fn resting_on(&self, ground: &ContactRecord) -> Option<Float3> {
        let hull = ellipsoid_in(&self.gait.walker.obb);
        let thickness = length3(normal_to_round(&hull, self.in_world(ground.normal)));
        let position = ground.point + UP * (thickness / max(ground.normal.z, 0.1)) - self.centre();
        (max_norm(position) <= WORLD_LIMIT).then_some(flush3(position))
    }

    fn centre(&self) -> Float3 {
        self.upright(self.gait.walker.obb.offset)
    }

    fn in_world(&self, v: Float3) -> Float3 {
        from_z_up(v, self.rules.up)
    }

    fn upright(&self, v: Float3) -> Float3 {
        flush3(to_z_up(v, self.rules.up))
    }
}

const UP: Float3 = float3(0.0, 0.0, 1.0);

pub fn level(v: Float3) -> Float3 {
    Float3 { z: 0.0, ..v }
}
