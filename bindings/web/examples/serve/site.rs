//! Compiles the crate for the browser, and puts it into one folder with the files of `page/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use wasm_bindgen_cli_support::Bindgen;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");
const TARGET: &str = "wasm32-unknown-unknown";

/// Returns the folder.
pub fn build() -> anyhow::Result<PathBuf> {
    let workspace = Path::new(CRATE).ancestors().nth(2).context("the crate has no workspace")?;
    let target = workspace.join("target");
    let status = Command::new(env!("CARGO"))
        .args(["build", "--locked", "--profile", "web", "--target", TARGET, "--target-dir"])
        .arg(&target)
        .current_dir(CRATE)
        .status()
        .context("cargo could not be started")?;
    ensure!(status.success(), "the build failed; it needs `rustup target add {TARGET}`");

    let site = target.join("site");
    if site.exists() {
        fs::remove_dir_all(&site)?;
    }
    Bindgen::new()
        .input_path(target.join(TARGET).join("web/hullcast_web.wasm"))
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .omit_default_module_path(false)
        .generate(&site)?;
    for file in fs::read_dir(Path::new(CRATE).join("page"))? {
        let file = file?;
        fs::copy(file.path(), site.join(file.file_name()))?;
    }
    Ok(site)
}
