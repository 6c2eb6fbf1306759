//! Height maps in PNG files.

use hullcast::Heights;
use hullcast::import::load_heights;
use png::{BitDepth, ColorType};

use crate::program::scratch_file;

tests![pictures_give_heights_at_any_depth, pictures_that_are_no_height_maps_say_why];

/// A PNG file that is two pixels wide.
pub fn picture(name: &str, colour: ColorType, depth: BitDepth, samples: &[u8]) -> String {
    let rows = 4 * samples.len() / (colour.samples() * depth as usize);
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, rows as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    scratch_file(name, bytes)
}

fn pictures_give_heights_at_any_depth() {
    let heights = |colour, depth, samples: &[u8]| {
        load_heights(picture("heights.png", colour, depth, samples), 8.0, 65_535.0).unwrap()
    };
    let greys = [0, 255, 1, 2];
    let from_bytes = Heights::new(&[[257.0, 514.0], [0.0, 65_535.0]], 8.0).unwrap();
    assert_eq!(heights(ColorType::Grayscale, BitDepth::Eight, &greys), from_bytes);
    let painted = greys.map(|grey| [grey, grey, grey, 9]);
    assert_eq!(heights(ColorType::Rgba, BitDepth::Eight, painted.as_flattened()), from_bytes);
    assert_eq!(
        heights(ColorType::Grayscale, BitDepth::Sixteen, &[0, 0, 255, 255, 0, 1, 1, 0]),
        Heights::new(&[[1.0, 256.0], [0.0, 65_535.0]], 8.0).unwrap()
    );
}

fn pictures_that_are_no_height_maps_say_why() {
    let grey = |name, samples: &[u8]| picture(name, ColorType::Grayscale, BitDepth::Eight, samples);
    let colourful =
        picture("colour.png", ColorType::Rgb, BitDepth::Eight, &[[1, 1, 2]; 4].concat());
    let mut vast = Vec::new();
    let header = png::Encoder::new(&mut vast, 100_000, 100_000).write_header();
    header.unwrap().write_chunk(png::chunk::IDAT, &[0]).unwrap();
    for (file, height, cause) in [
        (scratch_file("vast.png", vast), 1.0, "more than the limit of 70000000"),
        (colourful, 1.0, "it has colour"),
        (grey("line.png", &[0, 0]), 1.0, "at least two rows"),
        (grey("tall.png", &[255; 4]), f32::NAN, "a height has the value NaN"),
        (scratch_file("text.png", "no picture"), 1.0, "no readable PNG"),
    ] {
        let message = load_heights(&file, 8.0, height).unwrap_err().to_string();
        assert!(message.starts_with(&file) && message.contains(cause), "{message}");
    }
}
