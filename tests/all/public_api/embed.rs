//! The engine on a host's device. `embedding::layouts` pins what its shaders see.

use hullcast::embed::{
    self, Batch, Capacity, ContactBatch, ContactResults, Engine, POSE_SIZE, Poses, Refusal,
    Request, Results, Ticket,
};
use hullcast::wgpu::{self, Buffer, BufferUsages};
use hullcast::{
    Backend, BackendInfo, ContactQuery, ContactResult, Convex, ConvexId, Entity, EntityId, Error,
    Events, Fault, Heights, MeshId, Move, MoveResult, PreparedMesh, Rotate, RotateResult, Settings,
    Shape, Subject, Trace, TraceResult, Walk, WalkResult, World,
};

use super::errors::flaw;
use super::{floor, implements};
use crate::embedding::host::{Host, take};

tests![
    a_hosts_shader_moves_an_actor_on_a_gpu,
    each_request_is_recorded_beside_a_gpu,
    misuse_is_named_beside_a_gpu,
];

implements!([Sized]: Batch<Move>, ContactBatch, Engine, Poses);
implements!([Future<Output = Result<Poses, Error>> + Unpin]: Ticket<Poses>);
implements!([Copy + Eq]: Capacity);
implements!([Copy + Eq + std::error::Error]: Refusal);
implements!([Clone + PartialEq]: ContactResults, Results<MoveResult>);

const _: fn(&wgpu::Adapter) -> wgpu::Features = embed::features;
const _: fn(&wgpu::Adapter) -> wgpu::Limits = embed::limits;
const _: &str = embed::WGSL;
const _: [Refusal; 7] = {
    use Refusal::{FlatHull, NamedTwice, NoEntity, NoShape, OutOfRange, Skipped, Unfinished};
    [NoEntity, NamedTwice, OutOfRange, FlatHull, NoShape, Unfinished, Skipped]
};

const STEERING: &str = "
@group(0) @binding(0) var<storage, read_write> moves: array<HullcastMove>;

@compute @workgroup_size(2)
fn steer(@builtin(local_invocation_index) entity: u32) {
    moves[entity] = hullcast_move(entity);
    moves[entity].relative = vec3f(5.0, 0.0, 0.0);
}";

fn engine(host: &Host, backend: Backend) -> Engine {
    Engine::new(&floor(), Settings::on(backend), &host.device, &host.queue).unwrap()
}

fn a_hosts_shader_moves_an_actor_on_a_gpu() {
    let host = Host::generous(Backend::Gpu);
    let mut engine = engine(&host, Backend::Gpu);
    let info: BackendInfo = engine.backend();
    assert_eq!(info.backend, Backend::Gpu);
    let id: EntityId = engine.add(Entity::at([0.0; 3])).unwrap();
    engine.place(id, [0.0, 0.0, 50.0], [90.0, 0.0, 0.0]).unwrap();
    engine.change(id, |entity: Entity| entity.group(2)).unwrap();
    engine.set_seed(0_u32);
    host.run(|encoder| engine.update(encoder).unwrap());
    let (poses, edition): (Buffer, u64) = (engine.poses().clone(), engine.poses_edition());

    let capacity: Capacity = Capacity::new(2).events(4).rounds(8);
    assert_eq!([capacity.requests, capacity.events, capacity.rounds], [2_usize, 4, 8]);
    let mut batch: Batch<Move> = engine.batch(capacity).unwrap();
    let requests = host.storage(&[0; 2 * Move::SIZE as usize]);
    let (mut results, ticket): (Ticket<Results<MoveResult>>, Ticket<Poses>) = host.run(|encoder| {
        host.kernel(STEERING, &[&requests]).record(encoder, 1);
        engine.record_buffer(encoder, &mut batch, requests.slice(..)).unwrap();
        (engine.read_results(encoder, &batch).unwrap(), engine.read_poses(encoder).unwrap())
    });
    let Results { each, event_overflow, .. } = results.try_take().unwrap().unwrap();
    let ends: Vec<_> = each.into_iter().map(|one| Ok(one?.position.to_array())).collect();
    assert_eq!(ends, [Ok([0.0, 5.0, 50.0]), Err(Refusal::NoEntity)]);
    assert_eq!((event_overflow, results.try_take()), (None::<usize>, Some(Err(Error::VoidTicket))));
    assert_eq!((engine.pose_count(), engine.poses_edition()), (1_u32, edition));
    for buffer in [&poses, batch.results(), batch.contacts(), batch.events()] {
        assert!(buffer.usage().contains(BufferUsages::STORAGE | BufferUsages::VERTEX));
    }
    let sizes: [u64; 5] = [POSE_SIZE, Move::SIZE, Walk::SIZE, Rotate::SIZE, Trace::SIZE];
    assert_eq!(sizes, [96, 48, 64, 32, 48]);

    engine.catch_up(&pollster::block_on(ticket).unwrap()).unwrap();
    assert_eq!(engine.world().entity(id).unwrap().position.y, 5.0);
    let world: World = engine.into_world();
    assert_eq!(world.entity(id).unwrap().group, 2);
}

fn record<R: Request>(host: &Host, engine: &mut Engine, request: R) -> R::Result {
    let mut batch = engine.batch::<R>(Capacity::new(1)).unwrap();
    host.run(|encoder| engine.record(encoder, &mut batch, &[request]).unwrap());
    host.results(engine, &batch).each.remove(0).unwrap()
}

fn each_request_is_recorded_beside_a_gpu() {
    let host = Host::plain();
    let mut engine = engine(&host, Backend::Cpu);
    let heights = Heights::new(&[[0.0; 2]; 2], 1.0).unwrap();
    let meshes: [Result<MeshId, Error>; 3] =
        [engine.add_mesh(&floor()), engine.add_frames(&[floor()]), engine.add_heights(&heights)];
    assert_eq!(meshes.map(|id| engine.remove_mesh(id?)), [Ok(()), Ok(()), Ok(())]);
    let prepared: MeshId = engine.add_prepared(&PreparedMesh::new(&floor())).unwrap();
    assert_eq!(engine.remove_mesh(prepared), Ok(()));
    let convex: ConvexId = engine.add_convex(&Convex::from_mesh(&floor()).unwrap()).unwrap();
    engine.remove_convex(convex).unwrap();

    let ball = Entity::at([0.0, 0.0, 50.0]).shape(Shape::sphere(8.0)).events(Events::FRICTION);
    let id = engine.add(ball).unwrap();
    let traced: TraceResult = record(&host, &mut engine, Trace::ray([0.0, 0.0, 64.0], [0.0; 3]));
    let turned: RotateResult = record(&host, &mut engine, Rotate::by(id, [90.0, 0.0, 0.0]));
    let moved: MoveResult = record(&host, &mut engine, Move::new(id).relative([5.0, 0.0, 0.0]));
    let walked: WalkResult = record(&host, &mut engine, Walk::new(id).fall(99.0));
    assert_eq!((traced.hit.unwrap().distance, turned.turned, moved.position.y), (6.0, true, 5.0));
    assert!(walked.ground.is_some());

    let mut batch: ContactBatch = engine.contact_batch(4_usize, 0_usize).unwrap();
    let ticket: Ticket<ContactResults> = host.run(|encoder| {
        engine.record_contacts(encoder, &mut batch, ContactQuery::new()).unwrap();
        engine.read_contacts(encoder, &batch).unwrap()
    });
    let ContactResults { found, manifold_overflow, event_overflow, .. } = take(ticket);
    let found: Result<ContactResult, Refusal> = found;
    assert_eq!(found.unwrap().manifolds[0].a, id);
    assert_eq!([manifold_overflow, event_overflow], [None, Some(1_usize)]);
    assert_eq!([batch.manifolds(), batch.events()].map(|list| host.words(list)[0]), [1, 0]);
    assert_eq!((engine.remove(id), engine.world().entity_count()), (Ok(()), 0));
}

fn misuse_is_named_beside_a_gpu() {
    let host = Host::plain();
    let [mut engine, mut other] = [(); 2].map(|()| engine(&host, Backend::Cpu));
    let id = engine.add(Entity::at([0.0; 3])).unwrap();
    let moved = engine.change(id, |entity| entity.position([1.0; 3]));
    assert_eq!(flaw(moved), (Subject::Entity, Fault::PoseChanged));
    let poses = take(host.run(|encoder| other.read_poses(encoder).unwrap()));
    assert_eq!(flaw(engine.catch_up(&poses)), (Subject::Poses, Fault::OtherEngine));

    let (mut batch, mut encoder) = (engine.batch(Capacity::new(1)).unwrap(), host.encoder());
    assert!(matches!(
        flaw(engine.record(&mut encoder, &mut batch, &[Move::new(id); 2])),
        (Subject::Batch, Fault::TooMany { what: "requests", count: 2_usize, limit: 1_usize, .. })
    ));
    let ragged = engine.record_buffer(&mut encoder, &mut batch, host.storage(&[0; 52]).slice(..));
    assert_eq!(flaw(ragged), (Subject::Batch, Fault::BadBuffer("ends in the middle of a request")));
}
