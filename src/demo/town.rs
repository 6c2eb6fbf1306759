//! The built-in level: squares with courts, terraces, colonnades and pyramids, among rolling hills.
//!
//! It uses no sine or cosine, whose last bits differ between systems.

use glam::{Vec2, Vec3, vec2, vec3};

use super::fixtures::{Fixture, Role};
use super::level::{Level, Material};
use crate::{Error, Heights, Mesh, Up};

/// The side of a plot, which holds one building on a flat square.
const PLOT: f32 = 1280.0;
const CELLS_PER_PLOT: usize = 20;
const ACTORS_PER_PLOT: f64 = 280.0;

/// With more plots along a side, the triangles outgrow a GPU's default buffer. So the town gets
/// crowded first.
const PLOTS_IN_A_BUFFER: usize = 40;
const MOST_ACTORS_PER_PLOT: f64 = 640.0;

/// From a plot's middle to the edge of its square.
const SQUARE: f32 = 384.0;

const RISER: f32 = 8.0;
const TREAD: f32 = 16.0;

#[derive(Default)]
struct Builder {
    triangles: Vec<[Vec3; 3]>,
    materials: Vec<Material>,
    fixtures: Vec<Fixture>,
    /// The middle of the plot being built, and its quarter turns.
    origin: Vec2,
    quarter_turns: usize,
}

/// A town with room for this many actors.
pub fn town(actors: usize) -> Result<Level, Error> {
    let plots_at = |density: f64| (actors as f64 / density).sqrt().ceil() as usize;
    let plots =
        plots_at(ACTORS_PER_PLOT).clamp(2, PLOTS_IN_A_BUFFER).max(plots_at(MOST_ACTORS_PER_PLOT));
    let side = plots as f32 * PLOT;
    let mut builder = Builder::default();
    builder.ground(plots * CELLS_PER_PLOT)?;

    builder.origin = Vec2::splat(side / 2.0);
    for quarter_turns in 0..4 {
        builder.quarter_turns = quarter_turns;
        let edge = side / 2.0;
        builder.block(
            vec3(-edge - 32.0, edge, -80.0),
            vec3(edge, edge + 32.0, 160.0),
            Material::Stone,
        );
    }
    for row in 0..plots {
        for column in 0..plots {
            builder.origin = (vec2(column as f32, row as f32) + 0.5) * PLOT;
            builder.quarter_turns = (row / 2 + column / 2 * 3) % 4;
            [Builder::court, Builder::terrace, Builder::pyramid, Builder::colonnade]
                [row % 2 * 2 + column % 2](&mut builder);
        }
    }
    let middle = (plots / 2) as f32 * PLOT;
    Ok(Level {
        mesh: Mesh::from_triangles(builder.triangles)?,
        materials: builder.materials,
        fixtures: builder.fixtures,
        focus: Some((vec3(middle, middle, 0.0), 2.75 * PLOT)),
    })
}

/// Rises and falls between −1 and 1, once for each unit of `x`.
fn wave(x: f32) -> f32 {
    smooth((2.0 * (x - x.floor()) - 1.0).abs()) * 2.0 - 1.0
}

fn smooth(x: f32) -> f32 {
    let x = x.clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}

/// How far a point lies outside the nearest square.
fn beyond_square(x: f32, y: f32) -> f32 {
    (x % PLOT - PLOT / 2.0).abs().max((y % PLOT - PLOT / 2.0).abs()) - SQUARE
}

fn height(x: f32, y: f32) -> f32 {
    let hills =
        16.0 + 56.0 * wave(x / 830.0 + 0.2) * wave(y / 710.0) + 14.0 * wave((x + y) / 590.0);
    hills * smooth(beyond_square(x, y) / 230.0)
}

impl Builder {
    fn ground(&mut self, cells: usize) -> Result<(), Error> {
        let cell = PLOT / CELLS_PER_PLOT as f32;
        let row = |j: usize| -> Vec<f32> {
            (0..=cells).map(|i| height(i as f32 * cell, j as f32 * cell)).collect()
        };
        let rows: Vec<Vec<f32>> = (0..=cells).map(row).collect();
        for &corners in Heights::new(&rows, cell)?.to_mesh(Up::Z)?.triangles() {
            let is_paved = corners.iter().all(|at| beyond_square(at.x, at.y) <= 0.0);
            self.triangles.push(corners);
            self.materials.push(if is_paved { Material::Paving } else { Material::Grass });
        }
        Ok(())
    }

    /// Four walls, each with a door, around a pool with steps on both sides of its rim.
    fn court(&mut self) {
        for _ in 0..4 {
            self.block(vec3(-320.0, 296.0, -8.0), vec3(-56.0, 320.0, 104.0), Material::Brick);
            self.block(vec3(56.0, 296.0, -8.0), vec3(296.0, 320.0, 104.0), Material::Brick);
            self.block(vec3(-72.0, 290.0, 76.0), vec3(72.0, 326.0, 120.0), Material::Stone);
            self.fixture(Role::Door, vec2(0.0, 308.0), vec3(112.0, 12.0, 76.0));
            for step in [0.0, 1.0, 2.0] {
                let (inner, outer) = (112.0 + step * TREAD, 192.0 - step * TREAD);
                self.block(
                    vec3(-outer, inner, step * RISER),
                    vec3(inner, outer, (step + 1.0) * RISER),
                    Material::Stone,
                );
            }
            self.quarter_turns += 1;
        }
        self.fixture(Role::Pool, Vec2::ZERO, vec3(300.0, 300.0, 3.0 * RISER - 2.0));
    }

    /// An upper storey on posts, with stairs on one side, and a ramp and a lift on the other.
    fn terrace(&mut self) {
        const STEPS: usize = 11;
        let top = STEPS as f32 * RISER;
        self.block(vec3(-144.0, -300.0, top - 10.0), vec3(144.0, 300.0, top), Material::Timber);
        for step in 1..STEPS {
            let start = -144.0 - (STEPS - step) as f32 * TREAD;
            self.block(
                vec3(start, -200.0, -8.0),
                vec3(start + TREAD, 40.0, step as f32 * RISER),
                Material::Stone,
            );
        }
        let ramp = [vec2(144.0, -40.0), vec2(380.0, -40.0), vec2(380.0, 200.0), vec2(144.0, 200.0)];
        self.prism(&ramp, -8.0, |at| top * (380.0 - at.x) / 236.0, Material::Stone);
        self.fixture(Role::Lift, vec2(214.0, -180.0), vec3(140.0, 160.0, top));
        for _ in 0..2 {
            self.block(vec3(-144.0, 290.0, top), vec3(144.0, 300.0, top + 24.0), Material::Brick);
            self.pillar(vec2(-124.0, 276.0), 14.0, top - 10.0, Material::Timber);
            self.pillar(vec2(124.0, 276.0), 14.0, top - 10.0, Material::Timber);
            self.quarter_turns += 2;
        }
    }

    /// Steps on all sides, up to an obelisk.
    fn pyramid(&mut self) {
        for step in 0..10 {
            let (half, top) = (320.0 - step as f32 * TREAD, (step + 1) as f32 * RISER);
            self.block(vec3(-half, -half, top - RISER), vec3(half, half, top), Material::Stone);
        }
        self.pillar(Vec2::ZERO, 30.0, 260.0, Material::Brick);
    }

    /// Rows of pillars that carry beams.
    fn colonnade(&mut self) {
        for y in [-270.0, -90.0, 90.0, 270.0] {
            for x in [-280.0, -140.0, 0.0, 140.0, 280.0] {
                self.pillar(vec2(x, y), 22.0, 130.0, Material::Stone);
            }
            self.block(
                vec3(-312.0, y - 16.0, 130.0),
                vec3(312.0, y + 16.0, 146.0),
                Material::Timber,
            );
        }
    }

    fn fixture(&mut self, role: Role, middle: Vec2, size: Vec3) {
        let size = self.turned(size.truncate()).abs().extend(size.z);
        self.fixtures.push(Fixture::new(
            role,
            (self.origin + self.turned(middle)).extend(0.0),
            size,
        ));
    }

    fn turned(&self, at: Vec2) -> Vec2 {
        (0..self.quarter_turns % 4).fold(at, |at, _| at.perp())
    }

    fn block(&mut self, min: Vec3, max: Vec3, material: Material) {
        let outline =
            [vec2(min.x, min.y), vec2(max.x, min.y), vec2(max.x, max.y), vec2(min.x, max.y)];
        self.prism(&outline, min.z, |_| max.z, material);
    }

    fn pillar(&mut self, at: Vec2, radius: f32, top: f32, material: Material) {
        let mut outline = vec![vec2(1.0, 0.0), vec2(0.866, 0.5), vec2(0.5, 0.866)];
        for earlier in 0..9 {
            outline.push(outline[earlier].perp());
        }
        outline.iter_mut().for_each(|corner| *corner = at + *corner * radius);
        self.prism(&outline, -8.0, |_| top, material);
    }

    /// A solid over a convex outline that runs anticlockwise.
    fn prism(
        &mut self,
        outline: &[Vec2],
        bottom: f32,
        top: impl Fn(Vec2) -> f32,
        material: Material,
    ) {
        let ends: Vec<[Vec3; 2]> = outline
            .iter()
            .map(|&at| [bottom, top(at)].map(|z| (self.origin + self.turned(at)).extend(z)))
            .collect();
        for (index, &[low, high]) in ends.iter().enumerate() {
            let [next_low, next_high] = ends[(index + 1) % ends.len()];
            self.triangles.extend([[low, next_low, next_high], [low, next_high, high]]);
            if 0 < index && index + 1 < ends.len() {
                self.triangles.extend([[ends[0][1], high, next_high], [ends[0][0], next_low, low]]);
            }
        }
        self.materials.resize(self.triangles.len(), material);
    }
}
