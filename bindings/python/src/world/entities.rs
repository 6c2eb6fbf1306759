//! Adding, changing, reading and removing entities, and the geometry that they share.

use hullcast::glam::Vec3;
use hullcast::{Convex, Entity, EntityId, Hull, Kind};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::{State, World};
use crate::error::{Error, Result};
use crate::ids::{check_distinct, number};
use crate::input::{self, Array, Batch, Vector};
use crate::mesh::{Mesh, MeshId};
use crate::properties::Properties;
use crate::shape::Shape;
use crate::table::Table;
use crate::{names, results};

/// A person's size in metres, as steering is calibrated for.
const RADIUS: f32 = 0.2;
const HEIGHT: f32 = 1.75;

#[pymethods]
impl World {
    /// Adds an entity at each position, and returns their ids. Nothing checks for overlaps.
    ///
    /// They need a `hull`, a `mesh` or a `shape`. With a mesh they are maps unless `kind` says
    /// otherwise, and without one they are models. `Properties` lists the other keywords.
    #[pyo3(signature = (position, *, kind = None, mesh = None, shape = None, **properties))]
    fn add<'py>(
        &self,
        py: Python<'py>,
        position: &Array,
        kind: Option<&str>,
        mesh: Option<&MeshId>,
        shape: Option<&Shape>,
        properties: Option<&Bound<PyDict>>,
    ) -> Result<Bound<'py, PyArray1<i64>>> {
        let mut batch = Batch::default();
        let position = batch.read::<Vector>("position", position)?;
        let properties = Properties::read(&mut batch, properties)?;
        let usual_kind = if mesh.is_some() { Kind::Map } else { Kind::Model };
        let kind = kind.map_or(Ok(usual_kind), names::kind)?;
        let plain = Entity::new(kind, mesh.map(|mesh| mesh.0), Vec3::ZERO);
        let plain = match (shape, mesh) {
            (Some(shape), _) => plain.shape(shape.0),
            (None, Some(_)) => plain.hull(Hull::Mesh),
            (None, None) => plain,
        };

        let mut entities = batch.collect(position.each().map(|at| plain.position(at)));
        properties.apply(&mut entities);
        // The library's default hull is 32 wide, which nobody who works in metres means.
        if entities.iter().any(|entity| entity.hull == Hull::Narrow) {
            return Err(Error::type_("add needs a hull, a mesh or a shape; see also add_people"));
        }
        Ok(self.write(py, |state| state.add_all(&entities))?.into_pyarray(py))
    }

    /// Adds round, upright actors with their feet at each position, and returns their ids.
    ///
    /// The default sizes are a person's, in metres. `Properties` lists the other keywords.
    #[pyo3(
        signature = (position, *, radius = None, height = None, **properties),
        text_signature = "($self, position, *, radius=0.2, height=1.75, **properties)"
    )]
    fn add_people<'py>(
        &self,
        py: Python<'py>,
        position: &Array,
        radius: Option<&Array>,
        height: Option<&Array>,
        properties: Option<&Bound<PyDict>>,
    ) -> Result<Bound<'py, PyArray1<i64>>> {
        let mut batch = Batch::default();
        let position = batch.read::<Vector>("position", position)?;
        let radius = batch.read("radius", radius)?.try_map(|it| positive("radius", it))?;
        let height = batch.read("height", height)?.try_map(|it| positive("height", it))?;
        let properties = Properties::read(&mut batch, properties)?;

        let up = self.up.vector();
        let person = |(at, (radius, height)): (Vector, (f32, f32))| {
            let side = (Vec3::ONE - up) * radius;
            Entity::at(at).hull(Hull::custom(-side, side + up * height)).round()
        };
        let sizes = radius.each_or(RADIUS).zip(height.each_or(HEIGHT));
        let mut entities = batch.collect(position.each().zip(sizes).map(person));
        properties.apply(&mut entities);
        Ok(self.write(py, |state| state.add_all(&entities))?.into_pyarray(py))
    }

    /// Changes entities directly. Nothing checks for overlaps. `Properties` lists the keywords.
    #[pyo3(signature = (ids, *, position = None, **properties))]
    fn set(
        &self,
        py: Python,
        ids: &Array,
        position: Option<&Array>,
        properties: Option<&Bound<PyDict>>,
    ) -> Result<()> {
        let mut batch = Batch::default();
        let ids = batch.read("ids", ids)?;
        let position = batch.read::<Vector>("position", position)?;
        let properties = Properties::read(&mut batch, properties)?;
        self.write(py, |state| {
            let ids: Vec<EntityId> = batch.collect(state.ids.all(&ids)?.each());
            check_distinct(&ids)?;
            let mut entities: Vec<Entity> =
                ids.iter().map(|&id| Ok(state.world.entity(id)?)).collect::<Result<_>>()?;
            position.apply(&mut entities, Entity::position);
            properties.apply(&mut entities);
            all_or_none(&mut state.world, &entities, |world, row, entity| {
                world.set(ids[row], entity)
            })
            .map(drop)
        })
    }

    /// Removes entities. Using their ids is then an error.
    fn remove(&self, py: Python, ids: &Array) -> Result<()> {
        let numbers: Vec<i64> = input::rows("ids", ids)?;
        self.write(py, |State { world, ids }| {
            let leaving: Vec<EntityId> =
                numbers.iter().map(|&number| ids.get(number)).collect::<Result<_>>()?;
            check_distinct(&leaving)?;
            for id in leaving {
                world.remove(id)?;
                ids.remove(id);
            }
            Ok(())
        })
    }

    /// Where these entities are now, or all of them.
    #[pyo3(signature = (ids = None))]
    fn entities(&self, py: Python, ids: Option<&Array>) -> Result<Table> {
        let numbers: Option<Vec<i64>> = ids.map(|ids| input::rows("ids", ids)).transpose()?;
        self.read(py, |State { world, ids }| {
            let look_up = |number: i64| ids.get(number).and_then(|id| Ok((id, world.entity(id)?)));
            let rows: Vec<(EntityId, Entity)> = match numbers {
                Some(numbers) => numbers.into_iter().map(look_up).collect::<Result<_>>()?,
                None => world.entities().collect(),
            };
            Ok(results::entities(&rows, self.up))
        })
    }

    fn __len__(&self, py: Python) -> Result<usize> {
        self.read(py, |state| Ok(state.world.entity_count()))
    }

    /// Stores a mesh, for any number of entities to share.
    fn add_mesh(&self, py: Python, mesh: &Mesh) -> Result<MeshId> {
        self.write(py, |state| Ok(MeshId(state.world.add_mesh(&mesh.0)?)))
    }

    /// Frees a mesh that no entity has.
    fn remove_mesh(&self, py: Python, mesh: &MeshId) -> Result<()> {
        self.write(py, |state| Ok(state.world.remove_mesh(mesh.0)?))
    }

    /// Stores the convex hull of some points, as a shape for this world's bodies.
    fn add_convex(&self, py: Python, points: &Array) -> Result<Shape> {
        let points: Vec<Vector> = input::rows("points", points)?;
        self.write(py, |state| {
            let id = state.world.add_convex(&Convex::from_points(points)?)?;
            Ok(Shape(hullcast::Shape::Convex(id)))
        })
    }
}

impl State {
    fn add_all(&mut self, entities: &[Entity]) -> Result<Vec<i64>> {
        let added = all_or_none(&mut self.world, entities, |world, _, entity| world.add(entity))?;
        added.iter().for_each(|&id| self.ids.insert(id));
        Ok(added.into_iter().map(number).collect())
    }
}

/// Makes a change for each row. The library takes entities one at a time, so if it refuses one, a
/// snapshot takes back those before it.
fn all_or_none<T>(
    world: &mut hullcast::World,
    entities: &[Entity],
    change: impl Fn(&mut hullcast::World, usize, Entity) -> std::result::Result<T, hullcast::Error>,
) -> Result<Vec<T>> {
    let before = (entities.len() > 1).then(|| world.save());
    let mut done: Vec<T> = Vec::with_capacity(entities.len());
    for (row, &entity) in entities.iter().enumerate() {
        match change(world, row, entity) {
            Ok(result) => done.push(result),
            Err(error) => {
                before.map(|snapshot| world.restore(&snapshot)).transpose()?;
                return Err(Error::value(format!("row {row}: {error}")));
            }
        }
    }
    Ok(done)
}

fn positive(name: &str, size: f32) -> Result<f32> {
    (size > 0.0 && size.is_finite())
        .then_some(size)
        .ok_or_else(|| Error::value(format!("{name} is {size}, but must be a positive number")))
}
