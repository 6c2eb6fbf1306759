//! The standard situations of crowd research, for people of radius 0.2 m who want to walk at 1.3 m/s.
//! Lengths are in metres, and z is up.

use fastrand::Rng;
use glam::{Vec2, Vec3, vec2, vec3};

use crate::{Entity, Error, GoalId, Hull, Mesh, NavGrid, Settings, Steer, SteerResult, World};

const RADIUS: f32 = 0.2;
pub const SPEED: f32 = 1.3;

/// The length of a step, unless a drill is given another.
pub const SECONDS: f32 = 0.05;

/// A drill that takes more seconds than this has jammed.
const GIVE_UP: f32 = 400.0;

/// Its low x and y, and its high ones.
type Area = [f32; 4];

/// People who start in one area and share a goal.
struct Stream {
    area: Area,
    count: usize,
    goal: Vec2,
}

pub struct Drill {
    walls: Vec<Area>,
    floor: Area,
    streams: Vec<Stream>,
    /// People leave once they have less way than this left.
    within: f32,
    pub seconds: f32,
}

/// A drill under way.
pub struct Crowd {
    pub world: World,
    pub steers: Vec<Steer>,
    pub results: Vec<SteerResult>,
    /// The time at which each who has left did so, in order.
    pub departures: Vec<f32>,
    pub time: f32,
    within: f32,
    seconds: f32,
}

pub fn person(position: Vec3) -> Entity {
    Entity::at(position).hull(Hull::custom([-RADIUS, -RADIUS, 0.0], [RADIUS, RADIUS, 1.75])).round()
}

impl Drill {
    /// 150 leave a room of 10 × 10 m by a passage 1 m long, and count as out at its end.
    pub fn door(width: f32) -> Self {
        let stream = Stream { area: [-10.0, -5.0, 0.0, 5.0], count: 150, goal: vec2(4.0, 0.0) };
        Self::new(room(width), [-10.5, -5.5, 6.0, 5.5], vec![stream], 3.0)
    }

    /// 40 on each side of that passage change sides.
    pub fn two_way_door(width: f32) -> Self {
        let east = Stream { area: [-7.0, -5.0, 0.0, 5.0], count: 40, goal: vec2(9.0, 0.0) };
        let west = Stream { area: [1.0, -5.0, 8.0, 5.0], count: 40, goal: vec2(-9.0, 0.0) };
        Self::new(room(width), [-10.5, -5.5, 11.0, 5.5], vec![east, west], 1.0)
    }

    /// 80 from each end of a corridor of 50 × 4 m, who start 2 to 22 m from its middle.
    pub fn opposing_streams() -> Self {
        let east = Stream { area: [-22.0, -2.0, -2.0, 2.0], count: 80, goal: vec2(27.0, 0.0) };
        let west = Stream { area: [2.0, -2.0, 22.0, 2.0], count: 80, goal: vec2(-27.0, 0.0) };
        let walls = vec![[-29.0, 2.0, 29.0, 3.0], [-29.0, -3.0, 29.0, -2.0]];
        Self::new(walls, [-29.0, -3.0, 29.0, 3.0], vec![east, west], 2.0)
    }

    /// 80 along each of two corridors, 4 m wide, that cross.
    pub fn crossing_streams() -> Self {
        let east = Stream { area: [-22.0, -2.0, -3.0, 2.0], count: 80, goal: vec2(22.0, 0.0) };
        let north = Stream { area: [-2.0, -22.0, 2.0, -3.0], count: 80, goal: vec2(0.0, 22.0) };
        let block = |[x, y]: [f32; 2]| [x, y, x + 22.0, y + 22.0];
        let walls = [[2.0, 2.0], [-24.0, 2.0], [2.0, -24.0], [-24.0, -24.0]].map(block);
        Self::new(walls.to_vec(), [-24.0, -24.0, 24.0, 24.0], vec![east, north], 2.0)
    }

    /// 80 from each arm of a T, 2.4 m wide, who merge into its stem.
    pub fn t_junction() -> Self {
        let stream = |area: Area| Stream { area, count: 80, goal: vec2(0.0, -12.0) };
        let walls =
            vec![[-24.0, 2.4, 24.0, 3.0], [-24.0, -14.0, -1.2, 0.0], [1.2, -14.0, 24.0, 0.0]];
        let streams = vec![stream([-22.0, 0.0, -3.0, 2.4]), stream([3.0, 0.0, 22.0, 2.4])];
        Self::new(walls, [-24.0, -14.0, 24.0, 3.0], streams, 2.0)
    }

    /// This many persons a square metre along 80 m of a corridor that is 1.8 m wide.
    pub fn corridor(density: f32) -> Self {
        // Stretch by stretch, so that the middle has that density too.
        let stretch = |number: u8| {
            let [from, to] = [number, number + 1].map(|end| 5.0 * f32::from(end));
            let count = (density * 1.8 * to).round() - (density * 1.8 * from).round();
            Stream { area: [from, -0.9, to, 0.9], count: count as usize, goal: vec2(118.0, 0.0) }
        };
        let walls = vec![[-2.0, 0.9, 120.0, 1.5], [-2.0, -1.5, 120.0, -0.9]];
        Self::new(walls, [-2.0, -1.5, 120.0, 1.5], (0..16).map(stretch).collect(), 2.0)
    }

    /// One person a square metre in a square hall, who all head for the middle of one side.
    pub fn hall(count: usize) -> Self {
        let side = (count as f32).sqrt();
        let stream =
            Stream { area: [-side, -0.5 * side, 0.0, 0.5 * side], count, goal: vec2(9.0, 0.0) };
        Self::new(
            Vec::new(),
            [-side - 1.0, -0.5 * side - 1.0, 10.0, 0.5 * side + 1.0],
            vec![stream],
            2.0,
        )
    }

    /// The same, with a wall across their way that has a passage of 2.5 m.
    pub fn hall_with_door(count: usize) -> Self {
        let Self { floor: [_, low, _, high], .. } = Self::hall(count);
        Self { walls: vec![[0.0, low, 1.0, -1.25], [0.0, 1.25, 1.0, high]], ..Self::hall(count) }
    }

    fn new(walls: Vec<Area>, floor: Area, streams: Vec<Stream>, within: f32) -> Self {
        Self { walls, floor, streams, within, seconds: SECONDS }
    }

    /// The seed places the people, and shifts all against the navigation grid.
    pub fn start(&self, seed: u64, settings: Settings) -> Result<Crowd, Error> {
        let mut random = Rng::with_seed(seed);
        let shift = vec3(random.f32(), random.f32(), 0.0) * 0.25;
        let block = |&[x, y, to_x, to_y]: &Area, [low, high]: [f32; 2]| {
            Mesh::cuboid(vec3(x, y, low) + shift, vec3(to_x, to_y, high) + shift)
        };
        let mut level = block(&self.floor, [-1.0, 0.0])?;
        self.walls.iter().try_for_each(|wall| level.append(&block(wall, [0.0, 2.5])?))?;

        let mut world = World::with_settings(&level, settings)?;
        let (mut grid, mut steers) = (NavGrid::new(person(Vec3::ZERO)), Vec::new());
        let mut goals: Vec<(Vec2, GoalId)> = Vec::new();
        for stream in &self.streams {
            if goals.last().is_none_or(|&(point, _)| point != stream.goal) {
                let field = grid.flow_to(&world, [stream.goal.extend(0.0) + shift])?;
                goals.push((stream.goal, world.add_goal(&field)?));
            }
            for spot in stream.spots(&mut random) {
                let id = world.add(person(spot.extend(0.0) + shift))?;
                steers.push(Steer::new(id, goals[goals.len() - 1].1, SPEED, self.seconds));
            }
        }
        let Self { within, seconds, .. } = *self;
        Ok(Crowd {
            world,
            steers,
            results: Vec::new(),
            departures: Vec::new(),
            time: 0.0,
            within,
            seconds,
        })
    }
}

fn room(door: f32) -> Vec<Area> {
    let sides = [[-10.5, 5.0, 0.0, 5.5], [-10.5, -5.5, 0.0, -5.0], [-10.5, -5.0, -10.0, 5.0]];
    [&sides[..], &[[0.0, 0.5 * door, 1.0, 5.5], [0.0, -5.5, 1.0, -0.5 * door]]].concat()
}

impl Stream {
    /// Random points that are further apart than people are wide, in rows.
    fn spots(&self, random: &mut Rng) -> Vec<Vec2> {
        const APART: f32 = 2.05 * RADIUS;
        let [x, y, to_x, to_y] = self.area;
        let (low, size) = (vec2(x, y) + 0.5 * APART, vec2(to_x - x, to_y - y) - APART);
        let mut taken: rstar::RTree<[f32; 2]> = rstar::RTree::new();
        while taken.size() < self.count {
            let spot = (low + size * vec2(random.f32(), random.f32())).to_array();
            if taken.locate_within_distance(spot, APART * APART).next().is_none() {
                taken.insert(spot);
            }
        }
        let mut spots: Vec<Vec2> = taken.into_iter().map(Vec2::from).collect();
        spots.sort_by(|a, b| {
            a.y.floor().total_cmp(&b.y.floor()).then(a.x.total_cmp(&b.x)).then(a.y.total_cmp(&b.y))
        });
        spots
    }
}

impl Crowd {
    pub fn step(&mut self) -> Result<(), Error> {
        self.world.steer_batch_into(&self.steers, &mut self.results)?;
        self.time += self.seconds;
        let is_out = |result: &SteerResult| result.way.is_some_and(|way| way.length < self.within);
        for result in self.results.iter().filter(|result| is_out(result)) {
            self.world.remove(result.walk.entity)?;
            self.departures.push(self.time);
        }
        let mut results = self.results.iter();
        self.steers.retain(|_| !results.next().is_some_and(is_out));
        Ok(())
    }

    /// The seconds until all have left, or `None` if they jam.
    pub fn clear(&mut self) -> Result<Option<f32>, Error> {
        while !self.steers.is_empty() && self.time < GIVE_UP {
            self.step()?;
        }
        Ok(self.steers.is_empty().then_some(self.time))
    }

    /// Persons a second, from the 15th to the 85th per cent of those who have left.
    pub fn flow(&self) -> f32 {
        let [first, last] = [15, 85].map(|share| self.departures.len() * share / 100);
        (last - first) as f32 / (self.departures[last] - self.departures[first])
    }

    /// The mean density and speed in the middle of [`Drill::corridor`], from the 5th to the 20th second.
    /// Neither end of the crowd is felt there by then.
    pub fn density_and_speed(&mut self) -> Result<[f32; 2], Error> {
        const MIDDLE: std::ops::Range<f32> = 30.0..55.0;
        let (mut way, mut samples, mut steps): (f64, u32, u32) = (0.0, 0, 0);
        while self.time < 20.0 {
            let before: Vec<f32> =
                self.world.entities().map(|(_, entity)| entity.position.x).collect();
            self.step()?;
            if self.time > 5.0 {
                for (x, result) in
                    before.iter().zip(&self.results).filter(|(x, _)| MIDDLE.contains(x))
                {
                    (way, samples) = (way + f64::from(result.walk.position.x - x), samples + 1);
                }
                steps += 1;
            }
        }
        let area = 1.8 * (MIDDLE.end - MIDDLE.start);
        Ok([samples as f32 / (steps as f32 * area), way as f32 / (samples as f32 * self.seconds)])
    }
}
