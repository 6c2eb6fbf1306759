//! Runs the `hullcast` command.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

/// `HULLCAST_COMMAND` can name another build, with the words that start it.
pub fn command(arguments: &[&str]) -> Command {
    let other = std::env::var("HULLCAST_COMMAND").unwrap_or_default();
    let mut words = other.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or(env!("CARGO_BIN_EXE_hullcast")));
    command.args(words);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn feed(mut command: Command, input: &str) -> Output {
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

/// Standard output of a run that must succeed.
pub fn succeed(arguments: &[&str], input: &str) -> String {
    let output = feed(command(arguments), input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Writes a file of this name in the build's scratch folder.
pub fn scratch_file(name: &str, contents: impl AsRef<[u8]>) -> String {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, contents).unwrap();
    path.to_str().unwrap().to_owned()
}

#[track_caller]
pub fn assert_refused(output: &Output, cause: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(), "{output:?}");
    assert!(message.contains(cause), "{message}");
}

/// Square floors, 10 wide and 3 apart, with y up.
pub fn storeys(count: usize) -> String {
    let storey = |index| {
        let y = 3 * index;
        format!("v 0 {y} 0\nv 0 {y} 10\nv 10 {y} 10\nv 10 {y} 0\nf -4 -3 -2 -1\n")
    };
    (0..count).map(storey).collect()
}

/// The same text as editors on several systems save it.
pub fn encodings(text: &str) -> [Vec<u8>; 5] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ]
}

/// A file of this many zeros, which takes no room on most disks.
pub fn hollow_file(name: &str, size: u64) -> String {
    let path = scratch_file(name, "");
    std::fs::File::create(&path).unwrap().set_len(size).unwrap();
    path
}

/// Cargo tells a test nothing about examples, and builds them only for a plain `cargo test`.
pub fn run_example(example: &str, arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--example", example, "--"])
        .args(arguments)
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
