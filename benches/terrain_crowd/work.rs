//! The terrain crowd: 10,000 actors of radius 16 glide over rolling ground, and meet each other.

use fastrand::Rng;

pub const CELLS: usize = 256;
pub const CELL: f32 = 64.0;
pub const RADIUS: f32 = 16.0;
pub const STEPS: usize = 100;

const ACTORS_PER_SIDE: usize = 100;
const SPACING: f32 = 48.0;

pub struct Actor {
    pub start: [f32; 3],
    /// The same at every step.
    pub displacement: [f32; 3],
}

pub struct Work {
    /// By row along y, then along x.
    pub heights: Vec<Vec<f32>>,
    pub actors: Vec<Actor>,
}

fn height(x: f32, y: f32) -> f32 {
    48.0 * (x / 400.0).sin() * (y / 300.0).cos()
}

impl Work {
    pub fn new() -> Self {
        let row = |j: usize| -> Vec<f32> {
            (0..=CELLS).map(|i: usize| height(i as f32 * CELL, j as f32 * CELL)).collect()
        };
        let corner: f32 = (CELLS as f32 * CELL - ACTORS_PER_SIDE as f32 * SPACING) / 2.0;
        let mut random: Rng = Rng::with_seed(1);
        let actor = |index: usize| -> Actor {
            let [x, y]: [f32; 2] = [index % ACTORS_PER_SIDE, index / ACTORS_PER_SIDE]
                .map(|place: usize| corner + place as f32 * SPACING);
            let heading: f32 = random.f32() * std::f32::consts::TAU;
            Actor {
                start: [x, y, height(x, y) + RADIUS + 2.0],
                displacement: [1.5 * heading.cos(), 1.5 * heading.sin(), -2.0],
            }
        };
        Self {
            heights: (0..=CELLS).map(row).collect(),
            actors: (0..ACTORS_PER_SIDE.pow(2)).map(actor).collect(),
        }
    }

    /// How far the actors got on average, to show that the engines did like work.
    pub fn mean_travel(&self, ends: &[[f32; 3]]) -> f32 {
        let travel = |(actor, end): (&Actor, &[f32; 3])| -> f32 {
            (end[0] - actor.start[0]).hypot(end[1] - actor.start[1])
        };
        self.actors.iter().zip(ends).map(travel).sum::<f32>() / ends.len() as f32
    }
}
