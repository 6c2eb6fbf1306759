//! The examples that embed the engine run, and the viewer shows a crowd that moves.

use std::io::Cursor;

use crate::program::{run_example, scratch_file};

tests![the_least_host_runs_on_a_gpu, the_viewer_draws_a_moving_crowd_on_a_gpu];

fn the_least_host_runs_on_a_gpu() {
    let text = run_example("embed", &[]);
    let numbers: Vec<f32> =
        text.split(['[', ',', ']']).filter_map(|part| part.trim().parse().ok()).collect();
    // It started at -350, -350, 50, and the others are in its way to the middle.
    assert!(numbers[..2].iter().all(|at| (-200.0..-50.0).contains(at)), "{text}");
    assert_eq!(numbers[2], 16.0);
}

fn screenshot(name: &str, arguments: &[&str]) -> Vec<[u8; 4]> {
    let file = scratch_file(name, []);
    run_example("viewer", &[&["--actors", "1100", "--screenshot", &file], arguments].concat());
    let bytes = Cursor::new(std::fs::read(file).unwrap());
    let mut reader = png::Decoder::new(bytes).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    bytemuck::cast_slice(&pixels).to_vec()
}

fn the_viewer_draws_a_moving_crowd_on_a_gpu() {
    let start = screenshot("start.png", &["--frames", "0"]);
    let later = screenshot("later.png", &["--frames", "30", "--hulls"]);
    // Nothing in the town is as red as an actor, or as blue as a hull.
    let is_actor = |&[red, green, _, _]: &[u8; 4]| red > 100 && green < red / 3;
    let is_hull = |&[red, _, blue, _]: &[u8; 4]| blue > 230 && red < 60;
    let count =
        |pixels: &[[u8; 4]], is: fn(&[u8; 4]) -> bool| pixels.iter().filter(|p| is(p)).count();
    let (before, after) = (count(&start, is_actor), count(&later, is_actor));
    let stayed = start.iter().zip(&later).filter(|(a, b)| is_actor(a) && is_actor(b)).count();
    assert!(
        before > 10_000 && after > before / 2 && stayed < after / 3,
        "{before} {after} {stayed}"
    );
    assert!(count(&start, is_hull) == 0 && count(&later, is_hull) > 2000);
}
