//! Finding who stands on a driven entity, and carrying them. Twin: `shaders/drives/riders.wgsl`.

use super::context::{DriveContext, DriveWorld, LEEWAY, Participant, QUEUED, RIDES};
use super::route::{posed, turned, way_of};
use super::scope::Scope;
use super::shove::look_around;
use crate::math::{Float3, HUGE, dot3, flush, flush3, length3, max};
use crate::motion::footing::{FIRM, Feeler, Footing, NO_GRIP, find_footing};
use crate::motion::overlap::{Deepest, Shortlist};
use crate::motion::rotate::{pose_at, within_ten_turns};
use crate::motion::sweep::SKIN;
use crate::records::{ContactRecord, NONE, Placement, WAS_GROUNDED};
use crate::shapes::ellipsoid::ellipsoid_in;
use crate::shapes::obb::{half_sizes, obb_thickness, obb_ulp, to_local};
use crate::shapes::separation::TOUCHING;

/// The default slope limit of a walk. On steeper ground only those ride whose walks ended grounded.
const RIDABLE: f32 = 0.7;

impl<T: DriveWorld> DriveContext<'_, T> {
    /// Marks who stands on the driven entity, or on one of those.
    pub fn find_riders(&mut self) {
        self.participants.enqueue(self.sight.me, 0);
        while let Some((_, carrier)) = self.participants.dequeue() {
            self.participants.of(carrier).flags &= !QUEUED;
            for actor in self.gather(carrier) {
                if self.participants.of(actor).flags & RIDES != 0 {
                    continue;
                }
                let Footing { obstacle, point, contact_normal, .. } = self.seat_of(actor);
                if obstacle.entity == carrier {
                    let participant = self.participants.of(actor);
                    participant.flags |= RIDES;
                    participant.contact = ContactRecord {
                        point: flush3(point),
                        entity: actor,
                        normal: flush3(-contact_normal),
                        triangle: obstacle.triangle,
                    };
                    self.participants.enqueue(actor, 0);
                }
            }
        }
    }

    /// What an actor stands on. The footing's entity is [`NONE`] unless that is an entity.
    fn seat_of(&self, actor: u32) -> Footing {
        let record = self.world.record(actor);
        let hull = ellipsoid_in(&record.obb);
        let feeler = Feeler {
            position: record.position - self.up * (LEEWAY * hull.radius),
            toward: self.up,
            up: self.up,
            min_z: RIDABLE,
            limit: HUGE,
            ignores_boxes: false,
        };
        let world = self.view(actor, Scope::Everything);
        let mut footing = find_footing(&world, &hull, &Shortlist::default(), &feeler);
        if footing.grip != FIRM && (footing.grip == NO_GRIP || record.traits & WAS_GROUNDED == 0) {
            footing.obstacle.entity = NONE;
        }
        footing
    }

    /// Takes a rider along with the point that it stands on. Returns whether nothing held it back.
    pub fn carry(&mut self, rider: u32, pan: f32) -> bool {
        let Participant { before, contact: seat, .. } = *self.participants.of(rider);
        let has_panned = pan == 0.0 || self.try_pan(rider, &before, pan);
        let way = self.carried_way(&before, &self.placement_of(rider), &seat);
        self.sweep_actor(rider, Scope::Bystanders, way) && has_panned
    }

    /// A rider pans about its hull's centre, which therefore crosses nothing.
    fn try_pan(&mut self, rider: u32, before: &Placement, pan: f32) -> bool {
        let angles = Float3 { x: flush(within_ten_turns(before.angles.x + pan)), ..before.angles };
        let pose = pose_at(&before.obb, self.world.stance(rider), angles, self.up);
        let after = posed(flush3(before.position + (before.obb.offset - pose.obb.offset)), &pose);
        let [old, new] = [before, &after].map(|at| {
            look_around(&self.view(rider, Scope::Bystanders), &ellipsoid_in(&at.obb), at.position)
        });
        let has_room = is_no_deeper(&new.polygon, old.polygon.depth)
            && is_no_deeper(&new.boxes, old.boxes.depth);
        if has_room {
            self.world.put(rider, &after);
        }
        has_room
    }

    fn carried_way(&mut self, before: &Placement, now: &Placement, seat: &ContactRecord) -> Float3 {
        let (from, to) =
            (self.participants.of(self.sight.me).before, self.placement_of(self.sight.me));
        let arm = flush3((before.position - seat.point) + before.obb.offset);
        let swung = turned(before, now, arm);
        let way = way_of(&from, &to, flush3(seat.point - from.position));
        // Seating the rider anew follows a tilt, and keeps rounding from adding up.
        let normal = turned(&from, &to, -seat.normal);
        let thickness = match seat.triangle {
            NONE => obb_thickness(&now.obb, normal),
            _ => length3(flush3(to_local(&now.obb, normal)) * half_sizes(&now.obb)),
        };
        let ulp = max(obb_ulp(&now.obb, now.position + way), obb_ulp(&to.obb, to.position));
        let rise = flush((thickness + SKIN * ulp) - dot3(swung, normal));
        flush3(way + ((swung - arm) + normal * rise))
    }
}

fn is_no_deeper(now: &Deepest, before: f32) -> bool {
    now.depth <= max(before, TOUCHING * now.ulp)
}
