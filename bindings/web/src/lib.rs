//! The engine of the page in `page/`: a crowd on WebGPU or the CPU. `docs/web.md` is its manual.
#![cfg(target_family = "wasm")]

mod app;
mod camera;
mod comparison;
mod crowd;
mod golden;
mod gpu;
mod painter;
mod processor;
mod scenery;
mod site;

pub use app::App;
