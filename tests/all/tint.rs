//! Tint, the WGSL compiler of Chromium, accepts every program with its fences. It is stricter than naga,
//! above all about barriers in control flow that may not be uniform.

use std::process::Command;

use hullcast::Exactness;
use hullcast::internals::compile::Shader;
use hullcast::internals::shaders::Dialect;
use naga::back::wgsl;

use crate::program::scratch_file;
use crate::translation::sources;

tests![chromium_accepts_every_program];

/// Logs the errors of each program, and closes the browser.
const PAGE: &str = "<script type=module>
try {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    for (const [name, code] of PROGRAMS) {
        const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
        const errors = messages.filter(message => message.type == 'error');
        console.log(`verdict on ${name}: ${errors.map(error => error.message).join() || 'accepted'}`);
    }
} finally {
    window.close();
}
</script>";

const DIVERGENT: &str =
    "@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) thread: u32) {
    if thread == 0u { workgroupBarrier(); }
}";

fn chromium_accepts_every_program() {
    let fenced = |(name, source): (String, String)| {
        let Shader { module, info, .. } = Shader::new(&source, Exactness::Fences).unwrap();
        (name, wgsl::write_string(&module, &info, wgsl::WriterFlags::empty()).unwrap())
    };
    let mut programs: Vec<_> = sources(Dialect::default()).into_iter().map(fenced).collect();
    programs.push(("Divergent".to_owned(), DIVERGENT.to_owned()));
    let page = PAGE.replace("PROGRAMS", &serde_json::to_string(&programs).unwrap());

    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--enable-logging=stderr", "--no-first-run"]);
    chromium.args(["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"]);
    chromium.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    chromium.arg(concat!("--user-data-dir=", env!("CARGO_TARGET_TMPDIR"), "/chromium"));
    chromium.args(is_root().then_some("--no-sandbox")).env_remove("VK_ICD_FILENAMES");
    let output = chromium.arg(scratch_file("tint.html", page)).output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    for (name, _) in &programs {
        let verdict = if name == "Divergent" { "'workgroupBarrier' must only" } else { "accepted" };
        assert!(log.contains(&format!("verdict on {name}: {verdict}")), "{name}\n{log}");
    }
}

/// Chromium's sandbox does not start for root.
fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout == b"0\n")
}
