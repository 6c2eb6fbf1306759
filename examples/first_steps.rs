use hullcast::{Entity, EntityId, Error, Mesh, Move, World};

fn main() -> Result<(), Error> {
    let floor: [[f32; 3]; 3] = [[-900.0, -900.0, 0.0], [900.0, -900.0, 0.0], [0.0, 900.0, 0.0]];
    let mut world = World::new(&Mesh::from_triangles([floor])?)?;
    let left = world.add(Entity::at([-100.0, 0.0, 40.0]))?;
    let right = world.add(Entity::at([100.0, 0.0, 40.0]).angles([180.0, 0.0, 0.0]))?;

    // Both walk forward and fall, until they stand face to face on the floor.
    let walk =
        |id: EntityId| Move::new(id).relative([4.0, 0.0, 0.0]).absolute([0.0, 0.0, -2.0]).glide();
    for _ in 0..50 {
        world.move_batch(&[walk(left), walk(right)])?;
    }
    println!("{:.1} {:.1}", world.entity(left)?.position, world.entity(right)?.position);
    Ok(())
}
