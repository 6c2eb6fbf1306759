//! Some drivers end a thread's loops after 65,535 iterations, as lavapipe 22 does. The engine then
//! reports that it could not finish. Tests accept that from such a driver alone, and count how often.

use std::sync::LazyLock;

use hullcast::internals::buffers::Buffers;
use hullcast::internals::compile::Shader;
use hullcast::internals::{CUT_SHORT, TestHooks, open_device};
use hullcast::{Backend, Error};

const COUNTER: &str = "
@group(0) @binding(0) var<uniform> fence: u32;
@group(0) @binding(12) var<storage, read_write> count: u32;

@compute @workgroup_size(1)
fn count_up() {
    var done = 0u;
    while done < 100000u {
        done = (done ^ fence) + 1u;
    }
    count = done;
}";

/// Whether the first adapter ends a long loop early, by a trial that shares no kernel with the engine.
pub fn caps_loops() -> bool {
    static CAPS: LazyLock<bool> = LazyLock::new(|| {
        let gpu = open_device(Backend::Gpu, 0, &TestHooks::none()).unwrap();
        let shader = Shader::new(COUNTER, gpu.exactness).unwrap();
        let mut kernel = shader.compile(&gpu, "count_up").unwrap();
        kernel.run(&gpu, &mut Buffers::new(&gpu), 1, 4).unwrap() != 100_000_u32.to_ne_bytes()
    });
    *CAPS
}

/// The batches of one test that such a driver may still leave unfinished.
pub struct Skips {
    left: usize,
}

impl Skips {
    pub fn at_most(count: usize) -> Self {
        Self { left: count }
    }

    #[track_caller]
    pub fn count_one(&mut self) {
        assert!(caps_loops(), "a batch was cut short, though this driver finishes long loops");
        assert!(self.left > 0, "more batches were cut short than this test can do without");
        self.left -= 1;
        eprintln!(
            "skipped a batch that the driver cut short, at {}",
            std::panic::Location::caller()
        );
    }

    /// `None` if the batch was cut short, which is counted.
    #[track_caller]
    pub fn unless_cut_short<T>(&mut self, outcome: Result<T, Error>) -> Option<T> {
        if outcome.as_ref().is_err_and(|error| *error == Error::Gpu(CUT_SHORT.to_owned())) {
            self.count_one();
            return None;
        }
        Some(outcome.unwrap())
    }
}
