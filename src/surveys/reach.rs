//! How far to look for the nearest few. Twin: `shaders/surveys/reach.wgsl`.
//!
//! A look that meets far more than is wanted is given up for a narrower one, which is then widened
//! until it has enough. So the work depends on the list's length, and not on the range. No result
//! depends on any of this.

use crate::math::{min, power_of_two};
use crate::records::NONE;

/// The candidates that a look may meet, besides four for each place in the list.
const SPARE_VISITS: u32 = 64;

/// A look at this share of the range is never given up.
const NARROWEST: f32 = power_of_two(-24);

pub struct Reach {
    pub radius: f32,
    range: f32,
    /// The look is given up after this many visits, or for [`NONE`] never.
    patience: u32,
    visits: u32,
}

#[inline]
pub fn begin_reach(range: f32, most: u32) -> Reach {
    let patience = if most == NONE { NONE } else { SPARE_VISITS + 4 * most };
    Reach { radius: range, range, patience, visits: 0 }
}

/// Counts a visit, and returns whether the look goes on.
#[inline]
pub fn keeps_looking(reach: &mut Reach) -> bool {
    reach.visits += 1;
    reach.visits <= reach.patience
}

/// Call after each look. `has_enough` says that its list is full.
#[inline]
pub fn must_look_again(reach: &mut Reach, has_enough: bool) -> bool {
    let has_given_up = reach.visits > reach.patience;
    let is_done = !has_given_up && (has_enough || reach.radius >= reach.range);
    reach.radius =
        if has_given_up { 0.25 * reach.radius } else { min(2.0 * reach.radius, reach.range) };
    if !has_given_up || reach.radius <= NARROWEST * reach.range {
        reach.patience = NONE;
    }
    reach.visits = 0;
    !is_done
}
