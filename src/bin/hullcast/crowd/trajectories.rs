//! Writes where each actor is at each step, as the text that PedPy reads.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use hullcast::demo::METRE;
use hullcast::demo::crowd::{Crowd, STEPS_PER_SECOND};
use hullcast::glam::Vec3;

pub struct Trajectories {
    path: PathBuf,
    file: BufWriter<File>,
}

impl Trajectories {
    pub fn new(path: &Path) -> anyhow::Result<Self> {
        let create = || -> std::io::Result<BufWriter<File>> {
            let mut file = BufWriter::new(File::create(path)?);
            writeln!(file, "# framerate: {STEPS_PER_SECOND}\n# id\tframe\tx/m\ty/m\tz/m")?;
            Ok(file)
        };
        Ok(Self {
            path: path.to_owned(),
            file: create().with_context(|| path.display().to_string())?,
        })
    }

    /// Call before the first step and after each. The height is that of the feet.
    pub fn watch(&mut self, crowd: &Crowd) -> anyhow::Result<()> {
        let mut present = crowd.actors.iter().zip(1_u32..).filter(|(actor, _)| !actor.has_left);
        present
            .try_for_each(|(actor, number)| {
                let Vec3 { x, y, z } =
                    (actor.position - Vec3::Z * crowd.figure.half_height) / METRE;
                writeln!(self.file, "{number}\t{}\t{x:.3}\t{y:.3}\t{z:.3}", crowd.steps)
            })
            .with_context(|| self.path.display().to_string())
    }

    pub fn finish(mut self) -> anyhow::Result<()> {
        self.file.flush().with_context(|| self.path.display().to_string())
    }
}
