//! A device that computes wrongly is not used. Drivers are made wrong by rewriting the self-test.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use hullcast::internals::buffers::{Binding, Buffers, create_apart};
use hullcast::internals::{TestHooks, device_of, engine_with_hooks, world_with_hooks};
use hullcast::{Backend, Exactness, Mesh, Operations, Settings};

use crate::embedding::host::Host;
use crate::scenes::world_on;

tests![
    a_gpu_that_another_thread_polls_is_still_read,
    the_cheapest_exactness_is_taken_unless_told_otherwise,
    each_kind_of_wrong_answer_is_named_and_refused,
    fences_are_tried_if_no_contraction_fails,
    a_real_kernel_that_is_wrong_or_refused_fails_it,
];

type Instrument = fn(String) -> String;
pub type Tamper = fn(String, Exactness) -> String;

pub fn rewritten(source: String, right: &str, wrong: &str) -> String {
    let helpers = "
        fn estimate_fused(a: f32, b: f32, c: f32) -> f32 {
            let high = bitcast<f32>(bitcast<u32>(a) & 0xfffff000u);
            return bitcast<f32>(bitcast<u32>(high * b - c) ^ fence) + (a - high) * b;
        }
        fn estimate_inverse(a: f32) -> f32 { return bitcast<f32>(bitcast<u32>(1.0 / a) ^ fence); }";
    source.replace(right, wrong) + helpers
}

fn the_cheapest_exactness_is_taken_unless_told_otherwise() {
    let adapter = &hullcast::adapters()[0];
    let can_decorate = adapter.api == "vulkan" && !TestHooks::default().is_portable;
    let want = if can_decorate { Exactness::NoContraction } else { Exactness::Fences };
    assert_eq!(adapter.self_test(), Ok(want));
    assert_eq!(device_of(&world_on(Backend::Gpu, &Mesh::new())).unwrap().exactness, want);
}

fn each_kind_of_wrong_answer_is_named_and_refused() {
    let drivers: [(Tamper, &str); 12] = [
        (
            |text, _| rewritten(text, "a * b - c,", "estimate_fused(a, b, c),"),
            "it fuses a product and a sum",
        ),
        (
            |text, _| rewritten(text, "a.y * b.y + a.z * b.z", "(a.y * b.y + a.z * b.z)"),
            "reorders a dot product",
        ),
        (|text, _| rewritten(text, "(a + 1000.0) + (b - 1000.0)", "a + b"), "it reorders sums"),
        (|text, _| rewritten(text, "(x + ROUNDER) - ROUNDER", "x"), "it cancels a rounding"),
        (
            |text, _| rewritten(text, "divide(a, b),", "a * estimate_inverse(b),"),
            "it divides wrongly",
        ),
        (
            |text, _| rewritten(text, "flush(small * -small)", "bitcast<f32>(fence + 512u)"),
            "it lets a denormal into a result",
        ),
        (|text, _| rewritten(text, "(small * 0x1p-55f)", "flush(small)"), "it flushes numbers"),
        (
            |text, _| rewritten(text, "var<storage> cases", "var<uniform> cases"),
            "failed its self-test",
        ),
        (|text, _| text.replace("thread == 30u", "false"), "it leaves out workgroups"),
        (|text, _| text.replace("centre.xy, ball.radius", "centre"), "copies a struct wrongly"),
        (|text, _| text.replace("- b.centre", "- b.centre.xyy"), "with a packed vector"),
        (|text, _| text.replace("height % 8u", "height % 4u"), "indexes an array in a struct"),
    ];
    for (tamper, cause) in drivers {
        let open = |backend| {
            world_with_hooks(
                &Mesh::new(),
                Settings::on(backend),
                &TestHooks { tamper, trusts_software: true, ..TestHooks::default() },
            )
        };
        let error = open(Backend::Gpu).expect_err(cause).to_string();
        assert!(error.contains("failed its self-test") && error.contains(cause), "{error}");
        let auto = open(Backend::Auto).unwrap();
        auto.warm_up(Operations::TRACES).unwrap();
        let info = auto.backend_for(1_000_000);
        assert!(info.backend == Backend::Cpu && info.fallback.unwrap().contains(cause));
    }
}

fn fences_are_tried_if_no_contraction_fails() {
    let tamper: Tamper = |text, exactness| match exactness {
        Exactness::Fences => text,
        _ => rewritten(text, "a * b - c,", "estimate_fused(a, b, c),"),
    };
    let hooks = TestHooks { tamper, is_portable: false, ..TestHooks::default() };
    let world = world_with_hooks(&Mesh::new(), Settings::on(Backend::Gpu), &hooks).unwrap();
    assert_eq!(device_of(&world).unwrap().exactness, Exactness::Fences);
}

fn a_real_kernel_that_is_wrong_or_refused_fails_it() {
    let wrong = |text: String| {
        text.replace(
            "return run_trace(request);",
            "return Answer(ContactRecord(), 0.0, 0.0, FINISHED, 0u);",
        )
    };
    let refused = |text: String| text.replace("fn query_all(", "fn query_none(");
    let drivers: [(Instrument, &str); 2] =
        [(wrong, "its traces differ from the CPU's"), (refused, "no kernel `query_all`")];
    let host = Host::plain();
    for (instrument, cause) in drivers {
        let hooks = TestHooks { instrument, ..TestHooks::default() };
        let error = world_with_hooks(&Mesh::new(), Settings::on(Backend::Gpu), &hooks).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        let info = engine_with_hooks(Settings::default(), &host.device, &hooks).unwrap().backend();
        assert!(info.backend == Backend::Cpu && info.fallback.unwrap().contains(cause));
    }
}

fn a_gpu_that_another_thread_polls_is_still_read() {
    let gpu = hullcast::internals::open_device(Backend::Gpu, 0, &TestHooks::default()).unwrap();
    let (mut buffers, is_done) = (Buffers::new(&gpu), AtomicBool::new(false));
    let mut echo = |number: u32| {
        buffers.upload(&gpu, Binding::Answers, &[number])?;
        // The host maps a buffer of its own first, and its slow callback holds ours up.
        let hosts = create_apart(&gpu, Binding::Readback, 1 << 23)?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.clear_buffer(&hosts, 0, None);
        let dawdle = |_| std::thread::sleep(Duration::from_millis(5));
        encoder.map_buffer_on_submit(&hosts, wgpu::MapMode::Read, .., dawdle);
        buffers.read_back(&gpu, encoder, &[(Binding::Answers, 4)], bytemuck::pod_read_unaligned)
    };
    let wrong = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                gpu.device.poll(wgpu::PollType::Poll).unwrap();
            }
        });
        let wrong = (0..300).map(|number| (Ok(number), echo(number))).find(|(a, b)| a != b);
        is_done.store(true, Ordering::Relaxed);
        wrong
    });
    assert_eq!(wrong, None);
}
