use hullcast::{Entity, Error, Hull, Mesh, NavGrid, Steer, World};

fn main() -> Result<(), Error> {
    // In metres: a floor, and across it a wall with a door.
    let mut level = Mesh::cuboid([-12.0, -6.0, -1.0], [6.0, 6.0, 0.0])?;
    level.append(&Mesh::cuboid([0.0, -6.0, 0.0], [0.3, -0.5, 2.5])?)?;
    level.append(&Mesh::cuboid([0.0, 0.5, 0.0], [0.3, 6.0, 2.5])?)?;
    let mut world = World::new(&level)?;

    let hull = Hull::custom([-0.2, -0.2, 0.0], [0.2, 0.2, 1.75]);
    let person = Entity::at([0.0; 3]).hull(hull).round();
    let exit = world.add_goal(&NavGrid::new(person).flow_to(&world, [[4.0, 0.0, 0.0]])?)?;
    for n in 0..100_u8 {
        world.add(person.position([f32::from(n / 10) - 11.0, f32::from(n % 10) - 4.5, 0.0]))?;
    }

    // At 1.3 m/s and 20 steps a second, all queue at the door and leave.
    let mut steps = 0;
    while world.entity_count() > 0 {
        let steers: Vec<Steer> =
            world.entities().map(|(id, _)| Steer::new(id, exit, 1.3, 0.05)).collect();
        for result in world.steer_batch(&steers)? {
            if result.way.is_some_and(|way| way.length < 1.0) {
                world.remove(result.walk.entity)?;
            }
        }
        steps += 1;
    }
    println!("All are out after {} s.", steps / 20);
    Ok(())
}
