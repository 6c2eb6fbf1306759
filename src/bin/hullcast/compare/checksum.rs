//! A number that depends on every bit of some results.

use std::hash::{DefaultHasher, Hash, Hasher};

use hullcast::glam::Vec3;
use hullcast::{Contact, Hit, Manifold, MoveResult, SteerResult, TraceResult, WalkResult};

pub trait Checked {
    fn feed(&self, hasher: &mut DefaultHasher);
}

pub fn checksum(results: &[impl Checked]) -> u64 {
    let mut hasher: DefaultHasher = DefaultHasher::new();
    for result in results {
        result.feed(&mut hasher);
    }
    hasher.finish()
}

impl Checked for TraceResult {
    fn feed(&self, hasher: &mut DefaultHasher) {
        let bits_of =
            |hit: Hit| (hit.distance.to_bits(), hit.depth.to_bits(), bits_of_contact(&hit.contact));
        self.hit.map(bits_of).hash(hasher);
    }
}

impl Checked for MoveResult {
    fn feed(&self, hasher: &mut DefaultHasher) {
        (self.turn, bits(self.position), self.distance.to_bits(), self.bounce.map(bits))
            .hash(hasher);
        self.contacts().iter().for_each(|contact| bits_of_contact(contact).hash(hasher));
    }
}

impl Checked for WalkResult {
    fn feed(&self, hasher: &mut DefaultHasher) {
        let ground =
            self.ground.map(|ground| (bits(ground.normal), ground.entity, ground.triangle));
        (self.turn, bits(self.position), ground).hash(hasher);
        self.contacts().iter().for_each(|contact| bits_of_contact(contact).hash(hasher));
    }
}

impl Checked for SteerResult {
    fn feed(&self, hasher: &mut DefaultHasher) {
        self.pan.to_bits().hash(hasher);
        self.walk.feed(hasher);
    }
}

impl Checked for Manifold {
    fn feed(&self, hasher: &mut DefaultHasher) {
        (self.a, self.b, bits(self.normal)).hash(hasher);
        for point in self.points() {
            (bits(point.position), point.depth.to_bits(), point.id).hash(hasher);
        }
    }
}

fn bits_of_contact(contact: &Contact) -> impl Hash + use<> {
    (bits(contact.point), bits(contact.normal), contact.entity, contact.triangle)
}

fn bits(vector: Vec3) -> [u32; 3] {
    vector.to_array().map(f32::to_bits)
}
