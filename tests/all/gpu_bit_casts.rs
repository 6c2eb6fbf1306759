//! No kernel casts bits to a NaN or an infinity, not even to discard it: WGSL lets a compiler assume
//! that there are none.

use hullcast::internals::{TestHooks, world_with_hooks};
use hullcast::{Backend, Entity, Error, Events, Filter, Kind, Mesh, Move, Settings, Trace};

use crate::scenes::{Dice, HOME, ROOM, populate};

tests![give_only_finite_floats, are_watched];

/// Casts that spoil the serial number of the readback if they meet such bits.
const WATCHED_CASTS: &str = "
fn watched4(bits: vec4u) -> vec4f {
    if any((bits & vec4u(0x7f800000u)) == vec4u(0x7f800000u)) {
        serials.readback = 0u;
    }
    return bitcast<vec4f>(bits);
}

fn watched3(bits: vec3u) -> vec3f {
    return watched4(bits.xyzz).xyz;
}

fn watched1(bits: u32) -> f32 {
    return watched4(vec4u(bits)).x;
}";

fn watch(source: String) -> String {
    let source =
        source.replace("bitcast<vec4f>(", "watched4(").replace("bitcast<vec3f>(", "watched3(");
    source.replace("bitcast<f32>(", "watched1(") + WATCHED_CASTS
}

/// Moves and traces among actors, triggers, bodies and a mesh.
fn play(instrument: fn(String) -> String, moves: bool) -> Result<(), Error> {
    let limit = |limits: &mut wgpu::Limits| limits.max_storage_buffers_per_shader_stage += 1;
    let hooks = TestHooks { instrument, limit, ..TestHooks::default() };
    let mut dice = Dice::new(0, HOME);
    let mut world = world_with_hooks(&dice.room(), Settings::on(Backend::Gpu), &hooks)?;
    let ids = populate(&mut world, &dice.heap(ROOM, 60));
    let block = world.add_mesh(&Mesh::cuboid([-50.0; 3], [50.0; 3])?)?;
    world.add(Entity::new(Kind::Map, block, dice.point(100.0)))?;
    world.add(Entity::at(dice.point(100.0)).trigger_range(40.0).events(Events::all()))?;
    dice.bodies(ROOM, 30).iter().for_each(|body| _ = body.add_to(&mut world));
    let filter = Filter::new().activate_triggers();
    let traces = [(); 200].map(|()| Trace::ray(dice.point(ROOM), dice.point(ROOM)).filter(filter));
    world.trace_batch(&traces)?;
    if moves {
        let step = |&id| Move::new(id).absolute(dice.displacement(1.0, 50.0)).filter(filter);
        world.move_batch(&ids.iter().map(step).collect::<Vec<_>>())?;
    }
    Ok(())
}

fn give_only_finite_floats() {
    play(watch, true).unwrap();
}

fn are_watched() {
    let careless = |source: String| watch(source.replace("landing.xyz == vec3u(0u)", "false"));
    let message = play(careless, false).unwrap_err().to_string();
    assert!(message.contains("dropped a submission"), "{message}");
}
