// A compute shader steers a crowd, whose poses stay on the device until the very end.

use hullcast::embed::{self, Batch, Capacity, Engine, Request};
use hullcast::{Entity, EntityId, Mesh, Settings, Walk, wgpu};

const ACTORS: u32 = 64;

const STEERING: &str = "
@group(0) @binding(0) var<storage> poses: array<HullcastPose>;
@group(0) @binding(1) var<storage, read_write> walks: array<HullcastWalk>;

@compute @workgroup_size(64)
fn steer(@builtin(global_invocation_id) id: vec3u) {
    var walk: HullcastWalk = hullcast_walk(id.x);
    walk.absolute = -0.02 * vec3f(poses[id.x].position.xy, 0.0);
    walk.fall = 4.0;
    walks[id.x] = walk;
}";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The device is yours.
    let instance = wgpu::Instance::default();
    let adapter: wgpu::Adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue): (wgpu::Device, wgpu::Queue) =
        pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: embed::features(&adapter),
            required_limits: embed::limits(&adapter),
            ..Default::default()
        }))?;

    // The engine, its actors, and room for their results.
    let floor = Mesh::cuboid([-900.0, -900.0, -9.0], [900.0, 900.0, 0.0])?;
    let mut engine = Engine::new(&floor, Settings::default(), &device, &queue)?;
    let spot = |n: u32| [n % 8, n / 8, 4].map(|cell| 100.0 * cell as f32 - 350.0);
    let actors: Vec<EntityId> =
        (0..ACTORS).map(|n| engine.add(Entity::at(spot(n)))).collect::<Result<_, _>>()?;
    let mut batch: Batch<Walk> = engine.batch(Capacity::new(actors.len()))?;

    // Your shader, and the buffer that it fills with requests.
    let walks = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(ACTORS) * Walk::SIZE,
        usage: wgpu::BufferUsages::STORAGE,
        mapped_at_creation: false,
    });
    let source: wgpu::ShaderSource =
        wgpu::ShaderSource::Wgsl([embed::WGSL, STEERING].concat().into());
    let steering: wgpu::ComputePipeline =
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device
                .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });

    // The poses are in their buffer from here on, until more entities need a larger one.
    let mut encoder: wgpu::CommandEncoder = device.create_command_encoder(&Default::default());
    engine.update(&mut encoder)?;
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &steering.get_bind_group_layout(0),
        entries: &[
            wgpu::BindGroupEntry { binding: 0, resource: engine.poses().as_entire_binding() },
            wgpu::BindGroupEntry { binding: 1, resource: walks.as_entire_binding() },
        ],
    });

    for _frame in 0..100 {
        let mut pass: wgpu::ComputePass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&steering);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(ACTORS / 64, 1, 1);
        drop(pass);
        engine.record_buffer(&mut encoder, &mut batch, walks.slice(..))?;
        // Draw here, with `engine.poses()` as instance data.
        queue.submit([encoder.finish()]);
        encoder = device.create_command_encoder(&Default::default());
    }

    // A renderer would not wait, but call `try_take` in each later frame.
    let ticket = engine.read_poses(&mut encoder)?;
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    engine.catch_up(&pollster::block_on(ticket)?)?;
    println!("the first actor has come to {:.1}", engine.world().entity(actors[0])?.position);
    Ok(())
}
