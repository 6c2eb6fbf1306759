//! A player walks along a quay: a door opens, a coin is picked up, and the way ends in the water.

use hullcast::{
    Content, Drive, Entity, Error, EventKind, Events, Filter, Hull, Kind, Mesh, Settings, Walk,
    WalkResult, World,
};

fn main() -> Result<(), Error> {
    let mut level = Mesh::cuboid([-2.0, -3.0, -2.0], [12.0, 0.0, 2.0])?;
    level.append(&Mesh::cuboid([12.0, -4.0, -9.0], [40.0, -3.0, 9.0])?)?;
    let mut world = World::with_settings(&level, Settings::y_up_metres())?;

    // A door is a map entity, so movers meet its polygons. Its origin is its hinge.
    let leaf = world.add_mesh(&Mesh::cuboid([-0.05, 0.0, 0.0], [0.05, 2.2, 2.0])?)?;
    let door = Entity::new(Kind::Map, leaf, [5.0, 0.0, -1.0]);
    let door = world.add(door.trigger_range(2.0).events(Events::TRIGGER))?;
    // The coin's push is lower than the player's, so it is no obstacle, but it learns who came by.
    let coin = Entity::at([9.0, 0.5, 0.0]).hull(Hull::custom([-0.1; 3], [0.1; 3]));
    world.add(coin.push(-1.0).events(Events::PUSH))?;
    let sea = Hull::custom([12.0, -3.0, -9.0], [40.0, -0.5, 9.0]);
    world.add(Entity::at([0.0; 3]).hull(sea).passable())?;
    let player = world.add(Entity::at([0.0, 0.5, 0.0]))?;

    let forward = Walk::new(player).relative([0.05, 0.0, 0.0]).fall(0.1);
    let mut door_opens = false;
    let mut pan: f32 = 0.0;
    for step in 0..400 {
        let result: WalkResult = world.walk(forward.filter(Filter::new().activate_triggers()))?;
        for event in &result.events {
            if event.kind == EventKind::Trigger && !door_opens {
                println!("step {step}: the door opens");
                door_opens = true;
            } else if event.kind == EventKind::Push {
                println!("step {step}: the player takes the coin");
                world.remove(event.receiver)?;
            }
        }
        if door_opens {
            // A drive pushes whoever is behind the door, and stops short of crushing them.
            pan = world.drive(Drive::new(door).facing([pan + 3.0, 0.0, 0.0]))?.angles[0];
        }
        if door_opens && pan >= 90.0 {
            world.set(door, world.entity(door)?.events(Events::empty()))?;
            door_opens = false;
        }
        if let Some(Content::Entered(_)) = result.content {
            println!("step {step}: splash, at {:.1}", result.position);
        }
    }
    Ok(())
}
